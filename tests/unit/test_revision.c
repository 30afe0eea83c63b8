/* Following lines from one version of a source to the next. */
#include "compiler/store/revision.h"

#include <check.h>

static TsArena *arena;

static void set_up(void)
{
    arena = ts_arena_new();
}

static void tear_down(void)
{
    ts_arena_free(arena);
}

static const TsRevision *between(const char *path, const char *before, const char *after)
{
    return ts_revision_new(arena, path, &(TsText){before, strlen(before), NULL},
                           &(TsText){after, strlen(after), NULL});
}

START_TEST(the_way_of_saving_is_no_change)
{
    const TsRevision *revision =
        between("a.f90", "do i = 1, n\n  a(i) = 0\nend do\n",
                "\xEF\xBB\xBF! caf\xE9\r\nDO I=1,N\r\n\r\n\ta(i) = 0 ! it's\r\nENDDO");
    ck_assert(!ts_revision_changes_anything(revision));
    ck_assert_int_eq(ts_revision_line(revision, 2), 4);
    ck_assert(ts_revision_keeps(revision, 1, 3));
}
END_TEST

START_TEST(directives_and_strings_count)
{
    ck_assert(
        ts_revision_changes_anything(between("a.f90", "x = 1\n", "!HPF$ INDEPENDENT\nx = 1\n")));
    ck_assert(ts_revision_changes_anything(between("a.f90", "s = 'a ! b'\n", "s = 'a ! B'\n")));
    ck_assert(ts_revision_changes_anything(between("a.f90", "call f\n", "call g\n")));
    ck_assert(!ts_revision_changes_anything(between("a.F", "call f\n", "Call g\n")));
    ck_assert(ts_revision_changes_anything(between("a.f", "C\n", "CHPF$ INDEPENDENT\n")));
}
END_TEST

START_TEST(an_added_line_changes_only_what_holds_it)
{
    const TsRevision *revision =
        between("a.f90", "do\na=1\nend do\nb=2\n", "do\na=1\nc=3\nend do\nb=2\n");
    ck_assert(!ts_revision_keeps(revision, 1, 3));
    ck_assert(ts_revision_keeps(revision, 2, 2));
    ck_assert(ts_revision_keeps(revision, 4, 4));
}
END_TEST

START_TEST(changed_lines_have_replacements_and_deleted_ones_none)
{
    const TsRevision *revision = between("a.f90", "a=1\nb=2\nc=3\nd=4\n", "a=1\nx=2\ny=2\nc=3\n");
    int first = 0;
    int last = 0;
    ts_revision_replacement(revision, 2, &first, &last);
    ck_assert_int_eq(first, 2);
    ck_assert_int_eq(last, 3);
    ts_revision_replacement(revision, 4, &first, &last);
    ck_assert_int_lt(last, first);
    ck_assert_int_eq(ts_revision_line(revision, 99), 0);
    ck_assert(!ts_revision_keeps(between("a.f90", "a=1\n", ""), 1, 1));
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("revision");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_way_of_saving_is_no_change);
    tcase_add_test(tests, directives_and_strings_count);
    tcase_add_test(tests, an_added_line_changes_only_what_holds_it);
    tcase_add_test(tests, changed_lines_have_replacements_and_deleted_ones_none);

    Suite *suite = suite_create("revision");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed_count = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

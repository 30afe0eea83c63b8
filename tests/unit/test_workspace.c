/* Incremental analysis on the real engines: an edit recomputes only what depends on it, and leaves
 * every fact as a fresh analysis would. */
#include "compiler/workspace.h"
#include "engines/table.h"
#include "ir/given.h"

#include <check.h>

static const char fields[] = "module fields\n"
                             "  implicit none\n"
                             "  integer, parameter :: n = 40\n"
                             "  real :: u(n, n), v(n, n), total\n"
                             "!HPF$ DISTRIBUTE (*, BLOCK) :: u, v\n"
                             "contains\n"
                             "  subroutine fill\n"
                             "    u = 1\n"
                             "  end subroutine\n"
                             "  subroutine measure\n"
                             "    total = sum(v)\n"
                             "  end subroutine\n"
                             "end module\n";
static const char solver[] = "subroutine relax\n"
                             "  use fields\n"
                             "  integer :: j\n"
                             "  do j = 2, n\n"
                             "    v(:, j) = 0.5 * u(:, j-1)\n"
                             "  end do\n"
                             "end subroutine\n"
                             "subroutine sweep\n"
                             "  use fields\n"
                             "  integer :: j\n"
                             "  include 'step.inc'\n"
                             "  do j = 2, n\n"
                             "    u(:, j) = u(:, j-1) + step\n"
                             "  end do\n"
                             "end subroutine\n"
                             "program main\n"
                             "  use fields\n"
                             "  call fill\n"
                             "  call sweep\n"
                             "  call relax\n"
                             "  call measure\n"
                             "  print *, total\n"
                             "end program\n";

static const char *files[] = {"solver.f90", "fields.f90", "step.inc"};
static GString *texts[G_N_ELEMENTS(files)];
static TsWorkspace *workspace;

static void send_text(TsWorkspace *receiver, gsize index)
{
    g_autoptr(GBytes) bytes = g_bytes_new(texts[index]->str, texts[index]->len);
    ts_workspace_set_buffer(receiver, files[index], bytes);
}

static TsWorkspace *fresh_workspace(int worker_count)
{
    TsWorkspace *fresh = ts_workspace_new(worker_count, NULL);
    TsOptions options = ts_options_default();
    options.files = (TsNames){.items = files, .count = 2};
    ts_workspace_set_options(fresh, &options);
    for (gsize index = 0; index < G_N_ELEMENTS(files); index++) {
        send_text(fresh, index);
    }
    return fresh;
}

static void set_up(void)
{
    texts[0] = g_string_new(solver);
    texts[1] = g_string_new(fields);
    texts[2] = g_string_new("real, parameter :: step = 2\n");
    workspace = fresh_workspace(8);
    g_autoptr(TsSnapshot) first = ts_workspace_analyse(workspace, TS_GOAL_BUILD, NULL);
    ck_assert_int_eq(ts_snapshot_count(first, TS_SEVERITY_ERROR), 0);
}

static void tear_down(void)
{
    ts_workspace_unref(workspace);
    for (gsize index = 0; index < G_N_ELEMENTS(files); index++) {
        g_string_free(texts[index], TRUE);
    }
}

static char *dump_kind(TsSnapshot *snapshot, TsFactKind kind)
{
    GString *text = g_string_new(NULL);
    TsFacts facts = ts_snapshot_facts(snapshot, kind);
    TS_FOR_EACH (fact, facts) {
        g_string_append_printf(text, "== %s\n", fact->name.key);
        ts_fact_dump(fact, text);
    }
    return g_string_free(text, FALSE);
}

/* Replaces the first `old` in the program, and checks the analysis against a fresh one. */
static TsSnapshot *edit(const char *old, const char *new)
{
    gsize index = 0;
    while (g_string_replace(texts[index], old, new, 1) == 0) {
        ck_assert_uint_lt(++index, G_N_ELEMENTS(files));
    }
    send_text(workspace, index);
    TsSnapshot *snapshot = ts_workspace_analyse(workspace, TS_GOAL_BUILD, NULL);

    g_autoptr(TsWorkspace) fresh = fresh_workspace(1);
    g_autoptr(TsSnapshot) reference = ts_workspace_analyse(fresh, TS_GOAL_BUILD, NULL);
    for (TsFactKind kind = 0; kind < TS_FACT_KIND_COUNT; kind++) {
        g_autofree char *actual = dump_kind(snapshot, kind);
        g_autofree char *expected = dump_kind(reference, kind);
        ck_assert_msg(g_str_equal(actual, expected), "%s differs after '%s' became '%s'",
                      ts_fact_kind_name(kind), old, new);
    }
    return snapshot;
}

static bool has_run(const TsSnapshot *snapshot, TsFactKind kind, const char *key)
{
    const GArray *runs = ts_snapshot_runs(snapshot);
    for (guint index = 0; index < runs->len; index++) {
        TsRun run = g_array_index(runs, TsRun, index);
        if (run.engine->output == kind && g_str_equal(run.key, key)) {
            return true;
        }
    }
    return false;
}

/* Of the work done for each unit, only that on `edited` may be done again. A unit's place and
 * syntax are cut from its file's parse, so they are looked at again, and come out unchanged. Its
 * remedies rest on its callees' bodies and on the whole program's workload. */
static void expect_confined(const TsSnapshot *snapshot, const char *edited)
{
    const GArray *runs = ts_snapshot_runs(snapshot);
    for (guint index = 0; index < runs->len; index++) {
        TsRun run = g_array_index(runs, TsRun, index);
        bool is_cut_from_parse =
            run.engine->output == TS_FACT_PLACE || run.engine->output == TS_FACT_SYNTAX;
        bool is_wide = run.engine->scope == TS_SCOPE_PROGRAM ||
                       run.engine->scope == TS_SCOPE_FILE || run.engine->output == TS_FACT_REMEDIES;
        ck_assert_msg(is_wide || is_cut_from_parse || strstr(run.key, edited) != NULL,
                      "%s ran again on %s", run.engine->name, run.key);
    }
}

START_TEST(the_table_is_sound)
{
    g_autofree char *fault = ts_table_find_fault(ts_table());
    ck_assert_pstr_eq(fault, NULL);
    for (TsFactKind kind = TS_FACT_PARSE; kind < TS_FACT_KIND_COUNT; kind++) {
        ck_assert_msg(ts_table_producer(ts_table(), kind) != NULL, "nothing produces %s",
                      ts_fact_kind_name(kind));
    }
}
END_TEST

START_TEST(no_edit_recomputes_nothing)
{
    g_autoptr(TsSnapshot) snapshot = edit("0.5", "0.5");
    ck_assert_uint_eq(ts_snapshot_runs(snapshot)->len, 0);
}
END_TEST

START_TEST(an_edit_stays_in_its_procedure)
{
    g_autoptr(TsSnapshot) snapshot = edit("0.5", "0.25");
    ck_assert(has_run(snapshot, TS_FACT_FORM, "relax"));
    ck_assert(!has_run(snapshot, TS_FACT_PARSE, "fields.f90"));
    expect_confined(snapshot, "relax");
}
END_TEST

START_TEST(an_edit_stays_in_its_module_procedure)
{
    g_autoptr(TsSnapshot) snapshot = edit("u = 1", "u = 3");
    ck_assert(has_run(snapshot, TS_FACT_PARSE, "fields.f90"));
    expect_confined(snapshot, "fill");
}
END_TEST

START_TEST(an_edit_of_an_included_file_reaches_its_user)
{
    g_autoptr(TsSnapshot) snapshot = edit("step = 2", "step = 3");
    ck_assert(has_run(snapshot, TS_FACT_FORM, "sweep"));
    expect_confined(snapshot, "sweep");
}
END_TEST

START_TEST(a_line_above_a_procedure_only_moves_it)
{
    g_autoptr(TsSnapshot) snapshot = edit("subroutine sweep", "! a remark\nsubroutine sweep");
    const TsPlace *place = ts_snapshot_value(snapshot, TS_FACT_PLACE, "main");
    ck_assert_int_eq(place->line, 17);
    /* Only the text of the units that moved changes, as it names their lines. */
    for (TsFactKind kind = TS_FACT_SYMBOLS; kind <= TS_FACT_CODE; kind++) {
        TsFacts facts = ts_snapshot_facts(snapshot, kind);
        TS_FOR_EACH (fact, facts) {
            const char *key = fact->name.key;
            bool has_moved = g_str_has_prefix(key, "sweep") || g_str_has_prefix(key, "main");
            ck_assert_msg(has_run(snapshot, kind, key) == (kind == TS_FACT_CODE && has_moved),
                          "%s:%s", ts_fact_kind_name(kind), key);
        }
    }
}
END_TEST

START_TEST(wide_edits_equal_a_fresh_analysis)
{
    static const char *const edits[][2] = {
        {"n = 40", "n = 50"},
        {"(*, BLOCK)", "(BLOCK, *)"},
        {"  call sweep\n", ""},
        {"u(:, j-1) + step", "u(:, j) + step"},
        {"  end do\n", "  end\n"},
        {"  end\n", "  end do\n"},
        {"module fields", "module renamed"},
        {"module renamed", "module fields"},
        {"total = sum(v)", "total = sum(v) + missing"},
        {" + missing", ""},
        {"call measure", "call measure; call sweep"},
    };
    for (gsize index = 0; index < G_N_ELEMENTS(edits); index++) {
        ts_snapshot_free(edit(edits[index][0], edits[index][1]));
    }
}
END_TEST

START_TEST(a_snapshot_keeps_its_lines)
{
    g_autoptr(TsSnapshot) before = edit("sum(v)", "missing");
    g_autoptr(TsSnapshot) after = edit("contains\n", "contains\n\n\n");
    ck_assert_int_eq(ts_snapshot_messages(before).items[0].location.line, 11);
    ck_assert_int_eq(ts_snapshot_messages(after).items[0].location.line, 13);
}
END_TEST

START_TEST(a_cancelled_analysis_spoils_no_later_one)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    ck_assert_ptr_null(ts_workspace_analyse(workspace, TS_GOAL_CHECK, cancellable));
    g_autoptr(TsSnapshot) snapshot = ts_workspace_analyse(workspace, TS_GOAL_CHECK, NULL);
    ck_assert_ptr_nonnull(ts_snapshot_value(snapshot, TS_FACT_REPORT, ""));
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("workspace");
    tcase_set_timeout(tests, 60);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_table_is_sound);
    tcase_add_test(tests, no_edit_recomputes_nothing);
    tcase_add_test(tests, an_edit_stays_in_its_procedure);
    tcase_add_test(tests, an_edit_stays_in_its_module_procedure);
    tcase_add_test(tests, an_edit_of_an_included_file_reaches_its_user);
    tcase_add_test(tests, a_line_above_a_procedure_only_moves_it);
    tcase_add_test(tests, wide_edits_equal_a_fresh_analysis);
    tcase_add_test(tests, a_snapshot_keeps_its_lines);
    tcase_add_test(tests, a_cancelled_analysis_spoils_no_later_one);

    Suite *suite = suite_create("workspace");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed_count = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Locating, ordering and rendering diagnostics, on facts made by hand. */
#include "compiler/render.h"
#include "compiler/translate/json.h"
#include "ir/given.h"

#include <check.h>
#include <json-glib/json-glib.h>

static TsOutcome *outcome;
static TsSnapshot *snapshot;
static TsDiagnostics *diagnostics;

static TsFact *add_fact(TsFact *fact)
{
    g_hash_table_insert(outcome->facts, &fact->name, fact);
    return fact;
}

static void add_text(const char *path, const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    add_fact(ts_given_text(ts_intern(path), bytes));
}

static TsFact *add_place(const char *key, const char *file, int line)
{
    TsFact *fact = add_fact(ts_fact_new((TsFactName){TS_FACT_PLACE, ts_intern(key)}, NULL));
    TsPlace place = {ts_intern(file), line};
    fact->value = ts_arena_duplicate(fact->diagnostics.arena, &place, sizeof place);
    return fact;
}

static void set_up(void)
{
    outcome = g_new(TsOutcome, 1);
    outcome->facts = g_hash_table_new_full(ts_fact_name_hash, ts_fact_name_equal, NULL,
                                           (GDestroyNotify)ts_fact_unref);
    outcome->runs = g_array_new(FALSE, FALSE, sizeof(TsRun));
    TsOptions options = ts_options_default();
    options.files = (TsNames){.items = (const char *[]){"z.f90", "a.f90"}, .count = 2};
    add_fact(ts_given_options(&options));
    diagnostics = &add_place("smooth", "z.f90", 2)->diagnostics;
}

static void tear_down(void)
{
    g_clear_pointer(&snapshot, ts_snapshot_free);
}

static TsSpan span(const char *anchor, int line, int column, int end_column)
{
    return (TsSpan){ts_intern(anchor), line, column, line, end_column};
}

static TsDiagnostic *say(TsSeverity severity, TsSpan where, const char *message)
{
    return ts_diagnose(diagnostics, severity, "code", where, "%s", message);
}

static void expect_rendering(const char *expected)
{
    snapshot = ts_snapshot_new(outcome);
    g_autoptr(GString) text = g_string_new(NULL);
    TsMessages messages = ts_snapshot_messages(snapshot);
    TS_FOR_EACH (message, messages) {
        ts_render_diagnostic(snapshot, message.diagnostic, false, text);
    }
    ck_assert_msg(g_str_equal(text->str, expected), "rendered:\n%s", text->str);
}

START_TEST(renders_labels_cost_and_help)
{
    add_text("z.f90",
             "\nsubroutine smooth\n  do i = 2, n\r\n    level(i) = 0.9*level(i-1) + rain(i)");
    TsDiagnostic *obstacle =
        say(TS_SEVERITY_OBSTACLE, span("smooth", 1, 3, 13), "this loop is serial");
    ts_diagnostic_label(diagnostics, obstacle, span("smooth", 2, 5, 12), "written here");
    ts_diagnostic_label(diagnostics, obstacle, span("smooth", 2, 20, 29), "read here");
    obstacle->cost = "most of the time";
    obstacle->help = "split the loop\nor not";
    expect_rendering("z.f90:3:3: obstacle: this loop is serial [code]\n"
                     "  4 |     level(i) = 0.9*level(i-1) + rain(i)\n"
                     "    |     ^^^^^^^^       ---------- read here\n"
                     "    |     written here\n"
                     "  cost: most of the time\n"
                     "  help: split the loop\n"
                     "        or not\n");
}
END_TEST

START_TEST(shows_labels_in_other_files)
{
    add_text("z.f90", "call s(1)\n");
    add_text("a.f90", "subroutine s\n");
    TsDiagnostic *error = say(TS_SEVERITY_ERROR, span("z.f90", 1, 8, 8), "too many");
    ts_diagnostic_label(diagnostics, error, span("z.f90", 1, 8, 8), "%s", "");
    ts_diagnostic_label(diagnostics, error, span("a.f90", 1, 12, 12), "defined here");
    expect_rendering("z.f90:1:8: error: too many [code]\n"
                     "  1 | call s(1)\n"
                     "    |        ^\n"
                     "  in a.f90:1:12:\n"
                     "  1 | subroutine s\n"
                     "    |            - defined here\n");
}
END_TEST

START_TEST(keeps_carets_under_tabs_and_odd_bytes)
{
    add_text("z.f90", "\tx = '\xe6\x97\xa5\xff\033' + bad\n");
    say(TS_SEVERITY_ERROR, span("z.f90", 1, 16, 18), "byte \xff");
    say(TS_SEVERITY_ERROR, span("z.f90", 1, 19, 19), "at the end");
    expect_rendering("z.f90:1:16: error: byte \uFFFD [code]\n"
                     "  1 |         x = '\u65e5\uFFFD\uFFFD' + bad\n"
                     "    |                      ^^^\n"
                     "z.f90:1:19: error: at the end [code]\n"
                     "  1 |         x = '\u65e5\uFFFD\uFFFD' + bad\n"
                     "    |                         ^\n");
}
END_TEST

START_TEST(shortens_a_long_line)
{
    g_autofree char *line = g_strnfill(100000, 'x');
    line[50000] = '?';
    add_text("z.f90", line);
    say(TS_SEVERITY_ERROR, span("z.f90", 1, 50001, 50001), "odd");
    g_autofree char *expected = g_strdup_printf(
        "z.f90:1:50001: error: odd [code]\n  1 | ...%.200s...\n    | %43s\n", line + 49961, "^");
    expect_rendering(expected);
}
END_TEST

START_TEST(orders_and_merges)
{
    say(TS_SEVERITY_WARNING, span("z.f90", 1, 1, 1), "early");
    say(TS_SEVERITY_ERROR, (TsSpan){0}, "nowhere");
    say(TS_SEVERITY_ERROR, span("a.inc", 1, 1, 1), "included");
    say(TS_SEVERITY_ERROR, span("a.f90", 1, 1, 1), "second file");
    say(TS_SEVERITY_ERROR, span("smooth", 5, 9, 9), "right");
    say(TS_SEVERITY_OBSTACLE, span("smooth", 5, 1, 1), "premature");
    diagnostics = &add_place("other", "z.f90", 6)->diagnostics;
    say(TS_SEVERITY_ERROR, span("other", 1, 9, 9), "right");
    say(TS_SEVERITY_ERROR, span("other", 1, 2, 2), "left");
    expect_rendering("z.f90:7:2: error: left [code]\n"
                     "z.f90:7:9: error: right [code]\n"
                     "a.f90:1:1: error: second file [code]\n"
                     "a.inc:1:1: error: included [code]\n"
                     "tessera: error: nowhere [code]\n"
                     "z.f90:1:1: warning: early [code]\n");
}
END_TEST

START_TEST(writes_valid_json_for_any_bytes)
{
    char bytes[256] = {0};
    for (int index = 0; index < 255; index++) {
        bytes[index] = (char)(index + 1);
    }
    say(TS_SEVERITY_ERROR, span("\xff\".f90", 1, 1, 1), bytes);
    snapshot = ts_snapshot_new(outcome);
    g_autofree char *json = ts_json_check(snapshot);
    ck_assert(g_utf8_validate(json, -1, NULL));
    for (const char *byte = json; *byte != '\0'; byte++) {
        ck_assert((guchar)*byte >= ' ' || *byte == '\n');
    }
    g_autoptr(JsonNode) root = json_from_string(json, NULL);
    JsonArray *list = json_object_get_array_member(json_node_get_object(root), "diagnostics");
    ck_assert_str_eq(json_object_get_string_member(json_array_get_object_element(list, 0), "file"),
                     "\uFFFD\".f90");
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("snapshot");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, renders_labels_cost_and_help);
    tcase_add_test(tests, shows_labels_in_other_files);
    tcase_add_test(tests, keeps_carets_under_tabs_and_odd_bytes);
    tcase_add_test(tests, shortens_a_long_line);
    tcase_add_test(tests, orders_and_merges);
    tcase_add_test(tests, writes_valid_json_for_any_bytes);

    Suite *suite = suite_create("snapshot");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed_count = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

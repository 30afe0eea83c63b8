/* The soundness test of verdicts: builds a program as it stands, and again with each loop that is
 * called parallel reversed, and compares what the two print. It works in the present folder. */
#include "compiler/program/program.h"
#include "tests/harness/compare.h"
#include "tests/reversed/reversal.h"

#include <gio/gio.h>
#include <locale.h>
#include <stdio.h>

enum {
    STATUS_SAME,
    STATUS_DIFFERENT,
    STATUS_TROUBLE
};

static const char REVERSED_SOURCE[] = "reversed.f90";

typedef struct Request {
    Plant plant;
    double tolerance;
    gboolean reuses_original;
    char **arguments; /* sources, objects, and gfortran's flags */
} Request;

static bool is_object(const char *argument)
{
    return g_str_has_suffix(argument, ".o") || g_str_has_suffix(argument, ".c");
}

static TsSnapshot *analyse(TsArena *arena, const Request *request, GError **error)
{
    TsNames words = {0};
    TS_PUSH(arena, &words, "check");
    for (char **argument = request->arguments; *argument != NULL; argument++) {
        if (!is_object(*argument)) {
            TS_PUSH(arena, &words, *argument);
        }
    }
    TS_PUSH(arena, &words, NULL);
    const TsCommandLine *line = ts_command_line_parse(arena, words.items, error);
    g_autoptr(TsProgram) program = line != NULL ? ts_program_new(line, error) : NULL;
    if (program == NULL || ts_program_complete(program, error) < 0) {
        return NULL;
    }
    g_autoptr(TsSnapshot) snapshot =
        ts_program_analyse(program, TS_INPUT(PLACE) | TS_INPUT(FORM) | TS_INPUT(EFFECTS));
    if (ts_snapshot_count(snapshot, TS_SEVERITY_ERROR) > 0) {
        ts_usage_error(error, "the program has errors, which `tessera check` shows");
        return NULL;
    }
    return g_steal_pointer(&snapshot);
}

/* All that it printed; NULL if it could not be started. */
static char *run(const char *const *command, bool *has_succeeded, GError **error)
{
    g_autoptr(GSubprocess) child = g_subprocess_newv(
        command, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, error);
    g_autoptr(GBytes) output = NULL;
    if (child == NULL || !g_subprocess_communicate(child, NULL, NULL, &output, NULL, error)) {
        return NULL;
    }
    *has_succeeded = g_subprocess_get_successful(child);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(output, &size);
    return g_utf8_make_valid(size > 0 ? bytes : "", (gssize)size);
}

/* With a `source`, that takes the place of the request's. */
static bool build(const Request *request, const char *source, const char *executable,
                  GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "gfortran", "-O0", "-w", "-fallow-argument-mismatch",
                            "-ffpe-summary=none", "-o", executable, source, NULL);
    for (char **argument = request->arguments; *argument != NULL; argument++) {
        if (source == NULL || **argument == '-' || is_object(*argument)) {
            g_strv_builder_add(builder, *argument);
        }
    }
    g_auto(GStrv) command = g_strv_builder_end(builder);
    bool has_succeeded = false;
    g_autofree char *output = run((const char *const *)command, &has_succeeded, error);
    return has_succeeded ||
           (output != NULL && ts_usage_error(error, "%s was not built:\n%s", executable, output));
}

/* The limit ends a loop that poison has made endless. */
static char *output_of(const char *executable, bool *has_succeeded, GError **error)
{
    return run((const char *const[]){"timeout", "60", executable, NULL}, has_succeeded, error);
}

static int compare_runs(const Request *request, GError **error)
{
    bool has_succeeded[2] = {false, false};
    g_autofree char *expected = output_of("./original", &has_succeeded[0], error);
    g_autofree char *actual =
        expected != NULL ? output_of("./reversed", &has_succeeded[1], error) : NULL;
    if (actual == NULL) {
        return STATUS_TROUBLE;
    }
    if (*expected == '\0') {
        ts_usage_error(error, "the program prints nothing that could be compared");
        return STATUS_TROUBLE;
    }
    g_autofree char *difference = compare_outputs(expected, actual, request->tolerance);
    if (difference == NULL && has_succeeded[0] == has_succeeded[1]) {
        printf("the same output\n");
        return STATUS_SAME;
    }
    printf("a different output: %s\n", difference != NULL ? difference : "only one run fails");
    return STATUS_DIFFERENT;
}

static int test(const Request *request, GError **error)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(TsSnapshot) snapshot = analyse(arena, request, error);
    if (snapshot == NULL) {
        return STATUS_TROUBLE;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) left_out = g_string_new(NULL);
    Tally tally = {.left_out = left_out};
    print_reversed_program(snapshot, request->plant, &tally, text);
    printf("%s%d loops reversed\n", left_out->str, tally.reversed);
    bool is_built = g_file_set_contents(REVERSED_SOURCE, text->str, -1, error) &&
                    (request->reuses_original || build(request, NULL, "original", error)) &&
                    build(request, REVERSED_SOURCE, "reversed", error);
    return is_built ? compare_runs(request, error) : STATUS_TROUBLE;
}

int main(int count, char **arguments)
{
    setlocale(LC_CTYPE, "");
    Request request = {.tolerance = 1e-9};
    gboolean plants_private = FALSE;
    const GOptionEntry entries[] = {
        {"tolerance", 0, 0, G_OPTION_ARG_DOUBLE, &request.tolerance, "Relative; 1e-9", "X"},
        {"plant", 0, 0, G_OPTION_ARG_INT, &request.plant.line, "Call this loop parallel", "LINE"},
        {"private", 0, 0, G_OPTION_ARG_NONE, &plants_private, "And its blockers private", NULL},
        {"again", 0, 0, G_OPTION_ARG_NONE, &request.reuses_original, "Reuse ./original", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&request.arguments, NULL,
         NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("-- FILES AND FLAGS");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    int status = STATUS_TROUBLE;
    bool is_parsed = g_option_context_parse(context, &count, &arguments, &error);
    request.plant.is_private = plants_private;
    if (is_parsed && request.arguments != NULL) {
        status = test(&request, &error);
    } else if (is_parsed) {
        ts_usage_error(&error, "no files are given");
    }
    if (error != NULL) {
        fprintf(stderr, "reversed: %s\n", error->message);
    }
    g_strfreev(request.arguments);
    return status;
}

/* Calling the Fortran compiler, and passing on what it says. */
#include "compiler/executable/making.h"

#include "compiler/output.h"
#include "compiler/program/arithmetic.h"
#include "compiler/system/child.h"
#include "compiler/system/progress.h"

#include <stdio.h>
#include <string.h>

/* The user's flags follow these, and so override them. */
static const char *const default_flags[] = {
    "-O3",
    "-march=native",
    "-w",
#ifdef TS_NARROW_MOVES
    /* With wider ones, GCC 12.2 for AVX-512 stores the constants [2, 2, 0, 0] as [2, 2, 2, 2]. */
    "-mmove-max=128",
    "-mstore-max=128",
#endif
};
static const char *const fortran_flags[] = {"-fopenmp-simd", "-ffree-line-length-none",
                                            "-std=legacy", "-fdiagnostics-plain-output"};

void ts_making_add(const TsMaking *making, TsNames *arguments, const char *argument)
{
    TS_PUSH(making->arena, arguments, argument);
}

void ts_making_add_all(const TsMaking *making, TsNames *arguments, TsNames more)
{
    TS_FOR_EACH (argument, more) {
        ts_making_add(making, arguments, argument);
    }
}

const char *ts_making_absolute(const TsMaking *making, const char *path)
{
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? path : ts_arena_printf(making->arena, "%s/%s", here, path);
}

const char *ts_making_temporary_file(const TsMaking *making, const char *name)
{
    return ts_arena_printf(making->arena, "%s/%s", making->folder, name);
}

TsNames ts_making_tuning_flags(const TsMaking *making)
{
    TsNames flags = {0};
    for (gsize index = 0; index < G_N_ELEMENTS(default_flags); index++) {
        ts_making_add(making, &flags, default_flags[index]);
    }
    return flags;
}

TsNames ts_making_needed_flags(const TsMaking *making)
{
    TsNames flags = {0};
    for (gsize index = 0; index < G_N_ELEMENTS(fortran_flags); index++) {
        ts_making_add(making, &flags, fortran_flags[index]);
    }
    ts_arithmetic_add_flags(making->arena, making->options, &flags);
    return flags;
}

TsNames ts_making_begin_command(const TsMaking *making, TsNames flags)
{
    TsNames arguments = {0};
    ts_making_add(making, &arguments, making->line->wrapper);
    ts_making_add_all(making, &arguments, ts_making_tuning_flags(making));
    TS_FOR_EACH (flag, flags) {
        const char *equals = strchr(flag, '=');
        if (g_str_has_prefix(flag, "-fopt-info") && equals != NULL &&
            !g_str_has_prefix(equals, "=std")) {
            flag = ts_arena_printf(making->arena, "%.*s=%s", (int)(equals - flag), flag,
                                   ts_making_absolute(making, equals + 1));
        }
        ts_making_add(making, &arguments, flag);
    }
    return arguments;
}

/* The whole of a line but its outer blanks, as gfortran's columns are those of the node program. */
static TsSpan line_span(TsSnapshot *snapshot, const char *file, int line)
{
    gsize end = 0;
    const char *bytes = ts_snapshot_line(snapshot, file, line, &end);
    gsize start = 0;
    while (start < end && g_ascii_isspace(bytes[start])) {
        start++;
    }
    while (start < end && g_ascii_isspace(bytes[end - 1])) {
        end--;
    }
    return (TsSpan){ts_intern(file), line, (int)start + 1, line, (int)end};
}

static void print_compiler_error(const TsMaking *making, const GMatchInfo *match)
{
    g_autofree char *file = g_match_info_fetch(match, 1);
    g_autofree char *line = g_match_info_fetch(match, 2);
    g_autofree char *text = g_match_info_fetch(match, 3);
    /* An error with two places comes as two lines, the first with only this text. */
    if (strcmp(text, "(1)") == 0) {
        return;
    }
    g_autoptr(GString) message = g_string_new(text);
    g_string_replace(message, " at (1) and (2)", "", 0);
    g_string_replace(message, " at (1)", "", 0);
    g_string_replace(message, " at (2)", "", 0);
    TsDiagnostic diagnostic = {
        .severity = TS_SEVERITY_ERROR,
        .code = "gfortran",
        .span = line_span(making->snapshot, g_strchomp(file), (int)g_ascii_strtoll(line, NULL, 10)),
        .message = message->str,
    };
    ts_output_diagnostic(making->snapshot, &diagnostic);
}

/* Prints gfortran's errors as Tessera's, each once though a procedure has several clones. */
static void print_compiler_output(const TsMaking *making, const char *output)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(.+?):([0-9]+):(?:[0-9-]+:)? (?:Fatal )?Error: (.*)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(pattern, *line, 0, &match)) {
            if (g_hash_table_add(printed, *line)) {
                print_compiler_error(making, match);
            }
        } else if (**line != '\0') {
            fprintf(stderr, "%s\n", *line);
        }
    }
}

/* What is wrong around the program, in one sentence; or NULL. */
static const char *trouble_in(const TsMaking *making, const char *output)
{
    if (strstr(output, "No space left on device") != NULL) {
        return ts_intern_printf("the disk is full; the build writes to %s and %s", g_get_tmp_dir(),
                                making->executable);
    }
    if (g_regex_match_simple("gfortran\\S*: (command )?not found", output, G_REGEX_RAW, 0)) {
        return ts_intern_printf("%s cannot find gfortran; install it, or put it on PATH",
                                making->line->wrapper);
    }
    return NULL;
}

/* A complaint about the command is the user's mistake, but not the program's. */
static int status_of_tool(int status, const char *output)
{
    if (status <= 0) {
        return status;
    }
    bool is_trouble =
        status != 1 ||
        g_regex_match_simple("^(\\S*gfortran\\S*|f951): (fatal )?error: |cannot open output file",
                             output, G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return is_trouble ? TS_STATUS_TROUBLE : TS_STATUS_WRONG_PROGRAM;
}

int ts_making_run_tool(const TsMaking *making, TsNames arguments, const char *folder,
                       const char *activity, GError **error)
{
    g_autoptr(GString) output = g_string_new(NULL);
    ts_progress_begin((TsProgressSource)g_strdup, (gpointer)activity);
    int status = ts_child_run_tool(arguments, folder, output, error);
    ts_progress_end();
    if (status > 0 && !ts_child_may_start(error)) {
        return -1;
    }
    const char *trouble = status > 0 ? trouble_in(making, output->str) : NULL;
    if (status > 0 && output->len == 0) {
        trouble = ts_intern_printf("%s ended with status %d", arguments.items[0], status);
    }
    if (trouble != NULL) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, trouble);
        return -1;
    }
    print_compiler_output(making, output->str);
    return status_of_tool(status, output->str);
}

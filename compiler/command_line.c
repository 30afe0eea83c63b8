/* Reading the command line. GOption cannot, since gfortran's flags mix freely with Tessera's. */
#include "compiler/command_line.h"

#include "compiler/options.h"
#include "compiler/project.h"
#include "ir/given.h"

#include <string.h>

enum {
    DEFAULT_RANK_COUNT = 4,
};

/* In the order of TsCommand. */
static const char *const commands[] = {
    "check", "build", "run",       "gui",     "verify", "fix", "transform", "explain",
    "debug", "plan",  "calibrate", "profile", "report", "lsp", "help",      NULL};

const char *ts_command_name(TsCommand command)
{
    return commands[g_bit_nth_lsf(command, -1)];
}

bool ts_usage_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

static bool add_file(TsCommandLine *line, const char *path, GError **error)
{
    if (line->command == TS_COMMAND_REPORT) {
        return line->report.run == 0
                   ? ts_option_read_run(path, &line->report.run, error)
                   : ts_usage_error(error, "name one run, and another with --compare");
    }
    bool takes_subject =
        line->command == TS_COMMAND_TRANSFORM || line->command == TS_COMMAND_EXPLAIN;
    if (takes_subject && line->subject == NULL && strpbrk(path, "./") == NULL) {
        line->subject = ts_intern(path);
        return true;
    }
    g_autofree char *lowered = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lowered, TS_PROJECT_SUFFIX)) {
        return ts_project_read(line, path, error);
    }
    if (g_regex_match_simple("\\.(o|a|c|so(\\.[0-9]+)*)$", path, G_REGEX_RAW, 0)) {
        TS_PUSH(line->arena, &line->link_arguments, ts_intern(path));
    } else {
        ts_names_add(line->arena, &line->options.files, ts_intern(path));
    }
    return true;
}

/* NULL for an option. A file whose name starts like one is spelt so that no tool mistakes it. */
static const char *file_named_by(const char *argument)
{
    if (argument[0] != '-') {
        return argument;
    }
    bool is_file = strchr(argument, '.') != NULL && g_file_test(argument, G_FILE_TEST_IS_REGULAR);
    return is_file ? ts_intern_printf("./%s", argument) : NULL;
}

static bool read_arguments(TsCommandLine *line, const char *const *cursor, GError **error)
{
    for (; *cursor != NULL && strcmp(*cursor, "--") != 0; cursor++) {
        const char *file = file_named_by(*cursor);
        if (file != NULL ? !add_file(line, file, error)
                         : !ts_command_line_read_option(line, &cursor, error)) {
            return false;
        }
    }
    while (*cursor != NULL && *++cursor != NULL) {
        if ((line->command & TS_RUNNING) != 0) {
            TS_PUSH(line->arena, &line->program_arguments, ts_intern(*cursor));
        } else if (!g_file_test(*cursor, G_FILE_TEST_IS_REGULAR) ||
                   file_named_by(*cursor) == NULL) {
            return ts_usage_error(
                error,
                "only 'tessera run', 'verify', 'profile' and 'debug' take arguments after --");
        } else if (!add_file(line, file_named_by(*cursor), error)) {
            return false;
        }
    }
    return true;
}

static bool read_command(TsCommandLine *line, const char *word, GError **error)
{
    if (word == NULL) {
        return ts_usage_error(error, "name a command, such as check, build, run or fix");
    }
    for (int index = 0; commands[index] != NULL; index++) {
        if (strcmp(commands[index], word) == 0) {
            line->command = 1 << index;
            return true;
        }
    }

    return ts_usage_error(
        error, "'%s' is not a command; begin with one such as check, build, run or fix", word);
}

static bool check_language(const TsCommandLine *line, GError **error)
{
    const char *equations = ts_options_equations_file(&line->options);
    if (equations == NULL) {
        return (!line->evaluates && line->graph_file == NULL) ||
               ts_usage_error(error, "%s is for a program of equations, in a .luc file",
                              line->evaluates ? "--sequential" : "--dot");
    }
    if (line->writes_plan || line->options.reconsiders ||
        (line->command == TS_COMMAND_PLAN && line->rewrite.wants_diff)) {
        return ts_usage_error(error, "%s holds equations, which take no directives", equations);
    }
    return (line->command & TS_REWRITING) == 0 || line->rewrite.undoes ||
           ts_usage_error(error, "rules rewrite Fortran, and %s holds equations", equations);
}

static bool check_complete(const TsCommandLine *line, GError **error)
{
    const TsRewriteRequest *rewrite = &line->rewrite;
    bool needs_no_source = rewrite->undoes || rewrite->lists_rules || rewrite->lists_words ||
                           rewrite->lists_interactions;
    if ((line->command & TS_ANALYSING) != 0 && !needs_no_source && line->options.files.count == 0 &&
        line->link_arguments.count == 0) {
        return ts_usage_error(error, "name at least one Fortran source file");
    }
    if (line->command == TS_COMMAND_BUILD && line->output == NULL) {
        return ts_usage_error(error, "name the executable with -o");
    }
    if (line->command == TS_COMMAND_CALIBRATE &&
        line->options.files.count + line->link_arguments.count > 0) {
        return ts_usage_error(error, "'tessera calibrate' takes no files; name its result with -o");
    }
    if (line->command == TS_COMMAND_BUILD && line->profile.events != NULL &&
        !line->options.is_profiled) {
        return ts_usage_error(error, "--events goes with --profile");
    }
    if (line->wants_sarif && (line->wants_json || line->dumps.count > 0)) {
        return ts_usage_error(
            error, "--sarif writes to standard output, as --json and --dump do; choose one");
    }
    if (line->wants_json && line->rewrite.wants_diff) {
        return ts_usage_error(error, "--json and --diff both write to standard output; choose one");
    }
    if (line->wants_json && line->dumps.count > 0) {
        return ts_usage_error(error, "--json and --dump both write to standard output; choose one");
    }
    return check_language(line, error);
}

/* --help and --version win wherever they stand. */
static bool asks_about_tessera(TsCommandLine *line, const char *const *cursor)
{
    for (; *cursor != NULL && strcmp(*cursor, "--") != 0; cursor++) {
        if (strcmp(*cursor, "--help") == 0 || strcmp(*cursor, "-h") == 0) {
            line->command = TS_COMMAND_HELP;
        } else if (strcmp(*cursor, "--version") == 0) {
            line->command = TS_COMMAND_VERSION;
        }
    }
    return line->command != 0;
}

const char *ts_command_line_words_after(const char *command)
{
    g_autoptr(GString) words = g_string_new(NULL);
    TsCommandLine line = {0};
    bool is_command = read_command(&line, command, NULL);
    for (int index = 0; !is_command && commands[index] != NULL; index++) {
        g_string_append_printf(words, "%s\n", commands[index]);
    }
    ts_option_names_append(words, line.command);
    return ts_intern(words->str);
}

TsCommandLine *ts_command_line_new(TsArena *arena, TsCommand command)
{
    TsCommandLine *line = TS_NEW(arena, TsCommandLine);
    line->arena = arena;
    line->command = command;
    line->options = ts_options_default();
    line->rank_count = DEFAULT_RANK_COUNT;
    line->wrapper = ts_intern("mpifort");
    return line;
}

TsCommandLine *ts_command_line_parse(TsArena *arena, const char *const *arguments, GError **error)
{
    TsCommandLine *line = ts_command_line_new(arena, 0);
    if (g_strcmp0(arguments[0], "--words-after") == 0) {
        line->command = TS_COMMAND_WORDS;
        line->subject = ts_intern(arguments[1]);
        return line;
    }
    if (asks_about_tessera(line, arguments)) {
        return line;
    }
    if (!read_command(line, arguments[0], error)) {
        return NULL;
    }
    if (line->command == TS_COMMAND_HELP) {
        return line;
    }
    return read_arguments(line, arguments + 1, error) && check_complete(line, error) ? line : NULL;
}

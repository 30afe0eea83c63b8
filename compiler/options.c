/* Tessera's own options: which commands take each, and what it sets. */
#include "compiler/options.h"

#include "ir/given.h"

#include <string.h>

enum {
    MOST_WORKERS = 256,
    MOST_WAYS = 1000,
    MOST_RANKS = 1 << 24,
};

typedef enum OptionId {
    OPTION_JSON,
    OPTION_SARIF,
    OPTION_HOSTS,
    OPTION_OUTPUT,
    OPTION_EMIT,
    OPTION_WRAPPER,
    OPTION_LAUNCHER,
    OPTION_RANKS,
    OPTION_WORKERS,
    OPTION_DUMP,
    OPTION_TRACE,
    OPTION_PROGRAM,
    OPTION_OPTIMIZATIONS,
    OPTION_SCHEDULE,
    OPTION_DOT,
    OPTION_SEQUENTIAL,
    OPTION_PLANNING,
    OPTION_WRITE,
    OPTION_RECONSIDER,
    OPTION_RELATIVE_TOLERANCE,
    OPTION_ABSOLUTE_TOLERANCE,
    OPTION_WORK_FOLDER,
    OPTION_REFERENCE,
    OPTION_KEEP,
    OPTION_STUB,
    OPTION_LINE,
    OPTION_SET,
    OPTION_WAY,
    OPTION_DIFF,
    OPTION_UNDO,
    OPTION_YES,
    OPTION_LIST,
    OPTION_WORDS,
    OPTION_INTERACTIONS,
    OPTION_RULES,
    OPTION_DEBUGGED_RANK,
    OPTION_DEBUGGER,
    OPTION_PROFILE,
    OPTION_EVENTS,
    OPTION_USE_PROFILE,
    OPTION_IMPORT,
    OPTION_COMPARE,
    OPTION_HTML,
    OPTION_CSV,
    OPTION_ALL,
} OptionId;

typedef struct Option {
    const char *name;
    OptionId id;
    bool takes_value;
    int commands;
} Option;

static const Option options[] = {
    {"--json", OPTION_JSON, false, TS_COMMAND_CHECK | TS_COMMAND_PLAN | TS_COMMAND_REPORT},
    {"--sarif", OPTION_SARIF, false, TS_COMMAND_CHECK},
    {"--hostfile", OPTION_HOSTS, true, TS_RUNNING | TS_COMMAND_CALIBRATE},
    {"-o", OPTION_OUTPUT, true, TS_COMMAND_BUILD | TS_COMMAND_CALIBRATE},
    {"--emit", OPTION_EMIT, true, TS_COMPILING},
    {"--fc", OPTION_WRAPPER, true, TS_ANALYSING | TS_COMMAND_CALIBRATE},
    {"--mpiexec", OPTION_LAUNCHER, true, TS_RUNNING | TS_COMMAND_CALIBRATE},
    {"-n", OPTION_RANKS, true, TS_ANALYSING | TS_COMMAND_CALIBRATE | TS_EDITING},
    {"-j", OPTION_WORKERS, true, TS_ANALYSING},
    {"--dump", OPTION_DUMP, true, TS_ANALYSING},
    {"--trace", OPTION_TRACE, true, TS_ANALYSING | TS_COMMAND_REPORT},
    {"--general-layer", OPTION_PROGRAM, false, TS_ANALYSING},
    {"--with", OPTION_OPTIMIZATIONS, true, TS_ANALYSING | TS_EDITING},
    {"--without", OPTION_OPTIMIZATIONS, true, TS_ANALYSING | TS_EDITING},
    {"--auto", OPTION_PROGRAM, false, TS_ANALYSING | TS_EDITING},
    {"--auto=always", OPTION_PROGRAM, false, TS_ANALYSING | TS_EDITING},
    {"--no-auto", OPTION_PROGRAM, false, TS_ANALYSING | TS_EDITING},
    {"--schedule", OPTION_SCHEDULE, true, TS_ANALYSING | TS_EDITING},
    {"--dot", OPTION_DOT, true, TS_COMMAND_PLAN},
    {"--sequential", OPTION_SEQUENTIAL, false, TS_COMMAND_RUN},
    {"--machine", OPTION_PLANNING, true, TS_ANALYSING | TS_EDITING},
    {"--latency", OPTION_PLANNING, true, TS_ANALYSING | TS_EDITING},
    {"--bandwidth", OPTION_PLANNING, true, TS_ANALYSING | TS_EDITING},
    {"--assume", OPTION_PLANNING, true, TS_ANALYSING | TS_EDITING},
    {"--pin", OPTION_PLANNING, true, TS_ANALYSING},
    {"--write", OPTION_WRITE, false, TS_COMMAND_PLAN},
    {"--reconsider", OPTION_RECONSIDER, false, TS_COMMAND_PLAN},
    {"--sequential-mpi", OPTION_PROGRAM, false, TS_ANALYSING | TS_EDITING},
    {"--share", OPTION_PROGRAM, false, TS_ANALYSING | TS_EDITING},
    {"--share=check", OPTION_PROGRAM, false, TS_ANALYSING | TS_EDITING},
    {"--reproducible", OPTION_PROGRAM, false, TS_ANALYSING | TS_EDITING},
    {"--rtol", OPTION_RELATIVE_TOLERANCE, true, TS_COMMAND_VERIFY},
    {"--atol", OPTION_ABSOLUTE_TOLERANCE, true, TS_COMMAND_VERIFY},
    {"--workdir", OPTION_WORK_FOLDER, true, TS_COMMAND_VERIFY},
    {"--against", OPTION_REFERENCE, true, TS_COMMAND_VERIFY},
    {"--keep", OPTION_KEEP, true, TS_COMMAND_VERIFY},
    {"--stub", OPTION_STUB, true, TS_ANALYSING | TS_EDITING},
    {"--line", OPTION_LINE, true, TS_REWRITING},
    {"--set", OPTION_SET, true, TS_COMMAND_TRANSFORM},
    {"--way", OPTION_WAY, true, TS_COMMAND_TRANSFORM},
    {"--diff", OPTION_DIFF, false, TS_REWRITING | TS_COMMAND_PLAN},
    {"--undo", OPTION_UNDO, false, TS_REWRITING},
    {"--yes", OPTION_YES, false, TS_REWRITING},
    {"--list", OPTION_LIST, false, TS_COMMAND_TRANSFORM | TS_COMMAND_EXPLAIN | TS_COMMAND_REPORT},
    {"--words", OPTION_WORDS, false, TS_COMMAND_TRANSFORM},
    {"--interactions", OPTION_INTERACTIONS, false, TS_COMMAND_TRANSFORM},
    {"--rules", OPTION_RULES, true, TS_ANALYSING | TS_EDITING},
    {"--rank", OPTION_DEBUGGED_RANK, true, TS_COMMAND_DEBUG},
    {"--gdb", OPTION_DEBUGGER, true, TS_COMMAND_DEBUG},
    {"--profile", OPTION_PROFILE, false, TS_COMMAND_BUILD},
    {"--events", OPTION_EVENTS, true, TS_COMMAND_BUILD | TS_COMMAND_PROFILE},
    {"--use-profile", OPTION_USE_PROFILE, false, TS_ANALYSING & ~TS_REWRITING},
    {"--import", OPTION_IMPORT, true, TS_COMMAND_REPORT},
    {"--compare", OPTION_COMPARE, true, TS_COMMAND_REPORT},
    {"--html", OPTION_HTML, true, TS_COMMAND_REPORT},
    {"--csv", OPTION_CSV, true, TS_COMMAND_REPORT},
    {"--all", OPTION_ALL, false, TS_COMMAND_REPORT},
};

static bool read_count(const char *name, const char *text, int most, int *count, GError **error)
{
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text, 10, 1, most, &number, NULL)) {
        return ts_usage_error(error, "%s takes a number from 1 to %d, not '%s'", name, most, text);
    }
    *count = (int)number;
    return true;
}

static bool add_dump(TsCommandLine *line, const char *value, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(value, ":", 2);
    TsDumpRequest request = {ts_fact_kind_from_name(parts[0]), ts_intern(parts[1])};
    if (request.kind == TS_FACT_KIND_COUNT) {
        g_autoptr(GString) known = g_string_new(NULL);
        for (TsFactKind kind = 0; kind < TS_FACT_KIND_COUNT; kind++) {
            g_string_append_printf(known, " %s", ts_fact_kind_name(kind));
        }
        return ts_usage_error(error, "there is no fact '%s'; --dump takes one of:%s", parts[0],
                              known->str);
    }
    TS_PUSH(line->arena, &line->dumps, request);
    return true;
}

bool ts_option_read_run(const char *text, int *run, GError **error)
{
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL)) {
        return ts_usage_error(
            error, "'%s' is not the number of a run; 'tessera report --list' shows them", text);
    }
    *run = (int)number;
    return true;
}

bool ts_command_line_rank_counts(const TsCommandLine *line, const char *defaults,
                                 TsRankCounts *counts, GError **error)
{
    const char *text = line->rank_counts != NULL ? line->rank_counts : defaults;
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word != NULL; word++) {
        int count = 0;
        if (!read_count("-n", *word, MOST_RANKS, &count, NULL)) {
            return ts_usage_error(error, "-n takes numbers of ranks, as in -n %s, not '%s'",
                                  defaults, text);
        }
        bool is_new = true;
        TS_FOR_EACH (listed, *counts) {
            is_new = is_new && listed != count;
        }
        if (is_new) {
            TS_PUSH(line->arena, counts, count);
        }
    }
    return true;
}

static bool apply_profile_option(TsCommandLine *line, const Option *option, const char *value,
                                 GError **error)
{
    switch (option->id) {
    case OPTION_PROFILE:
        line->options.is_profiled = true;
        break;
    case OPTION_EVENTS:
        line->profile.events = value;
        break;
    case OPTION_USE_PROFILE:
        line->profile.is_used = true;
        return value == NULL || ts_option_read_run(value, &line->profile.used_run, error);
    case OPTION_IMPORT:
        line->report.import_file = value;
        break;
    case OPTION_COMPARE:
        return ts_option_read_run(value, &line->report.compared_run, error);
    case OPTION_HTML:
        line->report.html_file = value;
        break;
    case OPTION_CSV:
        line->report.csv_file = value;
        break;
    default:
        line->report.shows_all = true;
        break;
    }
    return true;
}

static bool apply_option(TsCommandLine *line, const Option *option, const char *value,
                         GError **error)
{
    switch (option->id) {
    case OPTION_JSON:
        line->wants_json = true;
        break;
    case OPTION_SARIF:
        line->wants_sarif = true;
        break;
    case OPTION_HOSTS:
        line->host_file = value;
        break;
    case OPTION_OUTPUT:
        line->output = value;
        break;
    case OPTION_EMIT:
        line->emit_folder = value;
        break;
    case OPTION_WRAPPER:
        line->wrapper = value;
        break;
    case OPTION_LAUNCHER:
        line->launcher = value;
        break;
    case OPTION_RANKS:
        if ((line->command & (TS_COMMAND_VERIFY | TS_COMMAND_PROFILE)) != 0) {
            line->rank_counts = value;
            break;
        }
        line->has_rank_count = true;
        return read_count(option->name, value, MOST_RANKS, &line->rank_count, error);
    case OPTION_WORKERS:
        return read_count(option->name, value, MOST_WORKERS, &line->worker_count, error);
    case OPTION_DUMP:
        return add_dump(line, value, error);
    case OPTION_TRACE:
        line->trace_file = value;
        break;
    case OPTION_PROGRAM:
        ts_options_set_own(line->arena, &line->options, option->name);
        break;
    case OPTION_OPTIMIZATIONS:
        return ts_optimizations_choose(&line->options.optimizations, value,
                                       strcmp(option->name, "--with") == 0) ||
               ts_usage_error(error, "%s takes 'all' or some of %s, not '%s'", option->name,
                              ts_optimizations_list(G_MAXUINT), value);
    case OPTION_SCHEDULE:
        return ts_options_set_own(line->arena, &line->options,
                                  ts_intern_printf("--schedule=%s", value)) ||
               ts_usage_error(error, "--schedule takes auto, static or dynamic, not '%s'", value);
    case OPTION_DOT:
        line->graph_file = value;
        break;
    case OPTION_SEQUENTIAL:
        line->evaluates = true;
        break;
    case OPTION_PLANNING:
        return ts_command_line_read_plan_option(line, option->name, value, error);
    case OPTION_WRITE:
        line->writes_plan = true;
        break;
    case OPTION_RECONSIDER:
        line->options.reconsiders = true;
        break;
    case OPTION_RELATIVE_TOLERANCE:
        line->verify.relative_tolerance = value;
        break;
    case OPTION_ABSOLUTE_TOLERANCE:
        line->verify.absolute_tolerance = value;
        break;
    case OPTION_WORK_FOLDER:
        line->verify.work_folder = value;
        break;
    case OPTION_REFERENCE:
        line->verify.reference = value;
        break;
    case OPTION_KEEP:
        line->verify.keep_folder = value;
        break;
    case OPTION_STUB:
        ts_names_add(line->arena, &line->options.stub_files, value);
        break;
    case OPTION_LINE:
        line->rewrite.line = value;
        break;
    case OPTION_SET:
        TS_PUSH(line->arena, &line->rewrite.settings, value);
        break;
    case OPTION_WAY:
        return read_count(option->name, value, MOST_WAYS, &line->rewrite.way, error);
    case OPTION_DIFF:
        line->rewrite.wants_diff = true;
        break;
    case OPTION_UNDO:
        line->rewrite.undoes = true;
        break;
    case OPTION_YES:
        line->rewrite.confirms = true;
        break;
    case OPTION_LIST:
        line->rewrite.lists_rules = line->report.lists_runs = true;
        break;
    case OPTION_WORDS:
        line->rewrite.lists_words = true;
        break;
    case OPTION_INTERACTIONS:
        line->rewrite.lists_interactions = true;
        break;
    case OPTION_RULES:
        ts_names_add(line->arena, &line->rule_folders, value);
        break;
    case OPTION_DEBUGGED_RANK:
        line->debugged_rank = value;
        break;
    case OPTION_DEBUGGER:
        TS_PUSH(line->arena, &line->debugger_arguments, value);
        break;
    default:
        return apply_profile_option(line, option, value, error);
    }
    return true;
}

/* Sets `*joined` to the value in "-j8" or "--emit=out". */
static const Option *find_option(const char *argument, const char **joined)
{
    for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
        if (!g_str_has_prefix(argument, option->name)) {
            continue;
        }
        const char *rest = argument + strlen(option->name);
        bool is_long = option->name[1] == '-';
        if (*rest == '\0') {
            return option;
        }
        bool is_word = option->id == OPTION_RANKS && g_ascii_isalpha(*rest); /* as in -nocpp */
        bool may_have_value = option->takes_value || option->id == OPTION_USE_PROFILE;
        if (may_have_value && (is_long ? *rest == '=' : !is_word)) {
            *joined = is_long ? rest + 1 : rest;
            return option;
        }
    }
    return NULL;
}

bool ts_command_line_read_option(TsCommandLine *line, const char *const **cursor, GError **error)
{
    const char *value = NULL;
    const Option *option = find_option(**cursor, &value);
    if (option == NULL) {
        return ts_command_line_read_flag(line, cursor, error);
    }
    if ((option->commands & line->command) == 0) {
        return ts_usage_error(error, "%s is not an option of 'tessera %s'", option->name,
                              ts_command_name(line->command));
    }
    if (option->takes_value && value == NULL && (*cursor)[1] != NULL) {
        value = *++*cursor;
    }
    if (option->takes_value && (value == NULL || *value == '\0')) {
        return ts_usage_error(error, "%s needs a value", option->name);
    }
    return apply_option(line, option, ts_intern(value), error);
}

void ts_option_names_append(GString *words, TsCommand command)
{
    for (gsize index = 0; index < G_N_ELEMENTS(options); index++) {
        if ((options[index].commands & command) != 0) {
            g_string_append_printf(words, "%s\n", options[index].name);
        }
    }
}

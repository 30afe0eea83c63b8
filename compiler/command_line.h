/* What the user asked for on the command line. */
#pragma once

#include "ir/fact.h"

typedef enum TsCommand {
    TS_COMMAND_CHECK = 1 << 0,
    TS_COMMAND_BUILD = 1 << 1,
    TS_COMMAND_RUN = 1 << 2,
    TS_COMMAND_GUI = 1 << 3,
    TS_COMMAND_VERIFY = 1 << 4,
    TS_COMMAND_FIX = 1 << 5,
    TS_COMMAND_TRANSFORM = 1 << 6,
    TS_COMMAND_EXPLAIN = 1 << 7,
    TS_COMMAND_DEBUG = 1 << 8,
    TS_COMMAND_PLAN = 1 << 9,
    TS_COMMAND_CALIBRATE = 1 << 10,
    TS_COMMAND_PROFILE = 1 << 11,
    TS_COMMAND_REPORT = 1 << 12,
    TS_COMMAND_LSP = 1 << 13,
    TS_COMMAND_HELP = 1 << 14,
    TS_COMMAND_VERSION = 1 << 15,
    TS_COMMAND_WORDS = 1 << 16, /* --words-after, for shell completion */
} TsCommand;

typedef enum TsStatus {
    TS_STATUS_SUCCESS = 0,
    TS_STATUS_WRONG_PROGRAM = 1,
    TS_STATUS_TROUBLE = 2, /* wrong usage, or a failing environment */
} TsStatus;

typedef struct TsDumpRequest {
    TsFactKind kind;
    const char *key; /* NULL for all */
} TsDumpRequest;

/* The options of `verify`, as they were typed; NULL where absent. */
typedef struct TsVerifyRequest {

    const char *relative_tolerance;
    const char *absolute_tolerance;
    const char *work_folder;
    const char *reference; /* --against */
    const char *keep_folder;
} TsVerifyRequest;

/* The options of `fix` and `transform`. */
typedef struct TsRewriteRequest {
    const char *line; /* N or FILE:N, as it was typed; or NULL */
    TsNames settings; /* NAME=VALUE */
    int way;          /* which of the ways in which a rule applies, from 1; or 0 */
    bool wants_diff;
    bool undoes;
    bool confirms; /* the user answers yes to the remedy's questions */
    bool lists_rules;
    bool lists_words;
    bool lists_interactions;
} TsRewriteRequest;

typedef struct TsProfileRequest {
    const char *events; /* PAPI's names, with commas between them; or NULL */
    bool is_used;       /* --use-profile */
    int used_run;       /* 0 for the program's latest */
} TsProfileRequest;

/* The options of `report`. Runs are 0 and files NULL where absent. */
typedef struct TsReportRequest {
    int run;
    int compared_run;
    const char *import_file;
    const char *html_file;
    const char *csv_file;
    bool lists_runs;
    bool shows_all;
} TsReportRequest;

typedef struct TsProjectSource {
    const char *path;
    TsNames flags; /* its own, which come before the command's */
} TsProjectSource;

/* Strings are interned, and lists live in the arena. */
typedef struct TsCommandLine {
    TsArena *arena;
    TsCommand command;
    TsOptions options; /* as the command's own flags make them; `files` holds a project's too */
    TsNames flags;     /* gfortran's, each as one word, but for those that only the link takes */
    TS_LIST(TsProjectSource) project_sources;
    const char *project_file; /* or NULL */
    int worker_count;         /* 0 for the default */
    int rank_count;
    bool has_rank_count;
    const char *rank_counts; /* of `verify` and `profile`, as they were typed; or NULL */
    double latency;          /* these two overrule the machine's; 0 if not given */
    double bandwidth;
    bool writes_plan;
    const char *graph_file; /* --dot */
    bool evaluates;         /* --sequential */
    bool wants_json;
    bool wants_sarif;
    TsVerifyRequest verify;
    TsRewriteRequest rewrite;
    TsProfileRequest profile;
    TsReportRequest report;
    const char *subject; /* the rule of `transform`, or the code of `explain`; or NULL */
    TsNames rule_folders;
    const char *debugged_rank;  /* as it was typed, or NULL */
    TsNames debugger_arguments; /* from --gdb */
    TS_LIST(TsDumpRequest) dumps;
    const char *trace_file;
    const char *output;
    const char *emit_folder;
    const char *wrapper;  /* MPI's for Fortran */
    const char *launcher; /* NULL for the mpiexec that goes with the wrapper */
    const char *host_file;
    TsNames compiler_flags;    /* for compiling and for linking */
    TsNames link_arguments;    /* files and flags, in the user's order */
    TsNames program_arguments; /* after -- */
} TsCommandLine;

/* `arguments` ends with NULL and omits the program's name. Fails with a G_OPTION_ERROR. */
TsCommandLine *ts_command_line_parse(TsArena *arena, const char *const *arguments, GError **error);
const char *ts_command_line_help(void);
/* The options of a command, or the commands if it is none; one to a line. */
const char *ts_command_line_words_after(const char *command);
/* With every default, and no files. */
TsCommandLine *ts_command_line_new(TsArena *arena, TsCommand command);
/* These read the option at `*cursor`, and move on to its value if that is a separate argument. The
 * second takes only gfortran's flags. */
bool ts_command_line_read_option(TsCommandLine *line, const char *const **cursor, GError **error);
bool ts_command_line_read_flag(TsCommandLine *line, const char *const **cursor, GError **error);

typedef TS_LIST(int) TsRankCounts;

/* Those that -n lists, or else `defaults`, each once. */
bool ts_command_line_rank_counts(const TsCommandLine *line, const char *defaults,
                                 TsRankCounts *counts, GError **error);

/* --machine, --latency, --bandwidth, --pin or --assume. */
bool ts_command_line_read_plan_option(TsCommandLine *line, const char *option, const char *value,
                                      GError **error);
TsMachine ts_command_line_machine(const TsCommandLine *line);

/* Tessera's options that change the program, each as one word and with absolute paths. */
TsNames ts_command_line_own_options(const TsCommandLine *line);
/* Applies one of those; false if it is none. */
bool ts_options_set_own(TsArena *arena, TsOptions *options, const char *option);

/* Honours one of gfortran's flags, with any value joined to it, or fails with the reason. */
bool ts_command_line_add_flag(TsCommandLine *line, const char *flag, GError **error);
/* Sets a G_OPTION_ERROR and returns false. */
bool ts_usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

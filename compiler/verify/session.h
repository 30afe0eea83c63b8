/* What the parts of `verify` share: the request, and its builds and runs. Private to this folder.
 * Strings live in the command line's arena. */
#pragma once

#include "compiler/command_line.h"
#include "compiler/verify/compare.h"

/* The rank count that stands for the sequential build. */
enum {
    TS_SEQUENTIAL = 0
};

typedef struct TsSession {
    TsCommandLine *line;
    TsArena *arena;
    TS_LIST(int) rank_counts;
    int reference; /* the rank count of the run that is recorded */
    TsTolerances tolerances;
    bool has_equations; /* so the evaluator stands for the sequential build */
    bool has_blamed;    /* an INDEPENDENT has been named as the cause */
    const char *folder; /* absolute; holds all that the session makes */
} TsSession;

typedef struct TsTrial {
    int ranks;
    int told_processors; /* what it gets as NUMBER_OF_PROCESSORS, or 0 for the truth */
    bool is_reference;   /* others are compared with it, so it takes notes on its output */
    const char *name;    /* such as "2 ranks" */
    const char *folder;  /* holds the files `output` and `errors`, and the folder `work` */
    int status;
} TsTrial;

/* ---- request.c ---- */

bool ts_session_read_request(TsSession *session, GError **error);

/* ---- session.c ---- */

const char *ts_session_path(const TsSession *session, const char *folder, const char *name);
/* Makes the parallel build and perhaps the sequential one, unless they exist. Returns an exit
 * status, or -1 with an error. */
int ts_session_build(TsSession *session, bool with_sequential, bool is_traced, GError **error);
/* Names the trial, and gives it a folder with the staged files. `role` tells it from others that
 * are alike. */
bool ts_trial_prepare(const TsSession *session, TsTrial *trial, const char *role, GError **error);
/* Starts it on the first run's input and clock values. `settings` are names and values for its
 * environment, ending with NULL; a value of NULL removes one. Returns 0 with an error. */
GPid ts_trial_start(const TsSession *session, const TsTrial *trial, bool is_traced,
                    const char *const *settings, GError **error);
/* Prepares it and runs it to its end. The session's first run reads this process's input. */
bool ts_trial_run(const TsSession *session, TsTrial *trial, GError **error);
/* Whether a reference left the note of that name. */
bool ts_trial_noted(const TsSession *session, const TsTrial *trial, const char *name);
/* Removes its files, unless they are to be kept. */
void ts_trial_discard(const TsSession *session, const TsTrial *trial);
/* The last lines of its standard error, indented. */
const char *ts_trial_errors(const TsSession *session, const TsTrial *trial);

/* ---- match.c ---- */

/* How the run on `ranks` compares with a reference. */
typedef struct TsMatch {
    TsTrial reference;
    int ranks;
    int status;
    TsComparison comparison;
    const char *report;
} TsMatch;

/* May run the reference again. */
bool ts_trials_match(const TsSession *session, const TsTrial *reference, const TsTrial *trial,
                     TsTolerances tolerances, TsMatch *match, GError **error);
void ts_match_print(const TsMatch *match);
TsNames ts_trial_written_files(const TsSession *session, const TsTrial *trial);
/* Prints to standard output at once, since runs can be long. */
void ts_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* ---- lockstep.c ---- */

typedef enum TsFindingKind {
    TS_FINDING_LOST,     /* the two runs parted ways, or could not be traced */
    TS_FINDING_NONE,     /* every statement agrees */
    TS_FINDING_ROUNDING, /* as NONE, but for a sum that is beyond the tolerances */
    TS_FINDING_ENDED,    /* the parallel run ended inside a statement */
    TS_FINDING_WRONG,
} TsFindingKind;

/* Spans that are not known are zeroed. Indexed by run, the reference is first. */
typedef struct TsFinding {
    TsFindingKind kind;
    const char *names[2];
    TsSpan statement;
    gint64 visit; /* how often the statement had been started */
    const char *variable;
    const char *element; /* the variable with its subscripts */
    const char *values[2];
    gint64 differing; /* elements */
    TsSpan write;
    TsSpan assertion;
    TsSpan dependent;
} TsFinding;

/* Runs the two side by side, and compares what each statement defines. */
bool ts_lockstep_run(TsSession *session, const TsMatch *match, TsFinding *finding, GError **error);

/* ---- finding.c ---- */

/* Prints one that has a statement, as a diagnostic. No job can be started after this. */
bool ts_finding_print(const TsSession *session, const TsFinding *finding, GError **error);
/* Likewise prints what the sequential run noted of a false INDEPENDENT, if anything. Returns an
 * exit status, or -1 with an error. */
int ts_false_assertion_print(const TsSession *session, const TsTrial *sequential, GError **error);
/* A span as the runtime writes it. */
TsSpan ts_span_read(const char *text);

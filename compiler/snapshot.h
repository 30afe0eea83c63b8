/* The result of one analysis, with its diagnostics located in the user's files.
 *
 * A snapshot holds its facts, so it outlives edits and the workspace. It belongs to one thread at
 * a time, and all that it returns lasts as long as it does. */
#pragma once

#include "engines/obstacles/obstacles.h"
#include "engines/pool.h"

typedef struct TsSnapshot TsSnapshot;

/* Lines and columns count from 1, columns in bytes, and the end is included. */
typedef struct TsLocation {
    const char *file; /* interned; NULL for nowhere */
    int line;
    int column;
    int end_line;
    int end_column;
} TsLocation;

typedef struct TsMessage {
    const TsDiagnostic *diagnostic;
    TsLocation location;
    const TsObstacle *obstacle; /* its predicted cost and its fixes; or NULL */
} TsMessage;

typedef TS_LIST(TsMessage) TsMessages;
typedef TS_LIST(const TsFact *) TsFacts;

/* Takes the outcome. */
TsSnapshot *ts_snapshot_new(TsOutcome *outcome);
void ts_snapshot_free(TsSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSnapshot, ts_snapshot_free)

/* Those of every fact reached, each once: errors, then the rest, each by file, line and column.
 * If there is an error, obstacles and notes are left out. Where costs were predicted, warnings come
 * first, then obstacles from the costliest down, then notes. */
TsMessages ts_snapshot_messages(const TsSnapshot *snapshot);
int ts_snapshot_count(const TsSnapshot *snapshot, TsSeverity severity);

/* The words that name the program to a command, by default its source files. The help of each
 * obstacle with a fix ends in such a command. */
void ts_snapshot_name_program(TsSnapshot *snapshot, TsNames words);
const char *ts_snapshot_fix_command(const TsSnapshot *snapshot, const TsFix *fix);
/* As a shell would read it back. Interned. */
const char *ts_word_quoted(const char *word);

TsLocation ts_snapshot_locate(const TsSnapshot *snapshot, TsSpan span);
/* Orders by file as the options list them, then by line and column. */
int ts_snapshot_compare_locations(const TsSnapshot *snapshot, TsLocation first, TsLocation second);
/* The line as it was analysed, without its ending and not ended by NUL; or NULL. */
const char *ts_snapshot_line(TsSnapshot *snapshot, const char *file, int line, gsize *length);

/* The value of a fact, or NULL if the analysis did not reach it. */
const void *ts_snapshot_value(const TsSnapshot *snapshot, TsFactKind kind, const char *key);
/* All that were reached of one kind: units in the outline's order, others by key. */
TsFacts ts_snapshot_facts(TsSnapshot *snapshot, TsFactKind kind);
/* Of TsRun: what this analysis had to compute. */
const GArray *ts_snapshot_runs(const TsSnapshot *snapshot);
/* How many UTF-16 units the first `count` bytes of that line make, as editors count columns. */
int ts_snapshot_characters(TsSnapshot *snapshot, const char *file, int line, gsize count);

/* The pool of threads that runs engines, on demand and only where their inputs have changed.
 *
 * Any thread may call these functions, several at once. Changing the options or a buffer makes a
 * new revision, which cancels every computation under way. */
#pragma once

#include "engines/engine.h"
#include "ir/store.h"

#include <gio/gio.h>

typedef struct TsPool TsPool;

/* One run of one engine. Times are microseconds since the computation began. */
typedef struct TsRun {
    const TsEngine *engine;
    const char *key;
    int worker;
    gint64 start;
    gint64 duration;
} TsRun;

/* What a computation reached. It is the caller's, and outlives edits and the pool. */
typedef struct TsOutcome {
    GHashTable *facts; /* TsFactName to TsFact: all that the goal needs, directly or not */
    GArray *runs;      /* of TsRun: the facts that were not reused */
} TsOutcome;

void ts_outcome_free(TsOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsOutcome, ts_outcome_free)
/* `key` need not be interned. NULL if the fact was not reached. */
const TsFact *ts_outcome_find(const TsOutcome *outcome, TsFactKind kind, const char *key);

/* Names the wanted facts, of any kind, as an engine's gather names its inputs. */
typedef void (*TsGoalFunction)(TsJob *job, void *data);

/* `table` ends with NULL and outlives the pool. Fails if not even one thread can be started. */
TsPool *ts_pool_new(const TsEngine *const *table, int worker_count, GError **error);
/* No computation may be under way. */
void ts_pool_free(TsPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsPool, ts_pool_free)

void ts_pool_set_options(TsPool *pool, const TsOptions *options);
/* Makes `text` stand for the file, however its path is spelt; NULL goes back to the disk. */
void ts_pool_set_buffer(TsPool *pool, const char *path, GBytes *text);

/* Brings the goal up to date with the options, the buffers and the disk, then forgets the facts
 * that it did not reach. Returns NULL if `cancellable` or a new revision cancelled it; the facts
 * finished by then are kept for next time. */
TsOutcome *ts_pool_compute(TsPool *pool, TsGoalFunction goal, void *data,
                           GCancellable *cancellable);
/* The same for a first step toward a larger goal: it forgets nothing. */
TsOutcome *ts_pool_compute_part(TsPool *pool, TsGoalFunction goal, void *data,
                                GCancellable *cancellable);
/* How many facts the pool remembers. */
int ts_pool_fact_count(TsPool *pool);
/* Of the computations under way: the facts that have been made, and those asked for so far. */
void ts_pool_count_jobs(TsPool *pool, int *done, int *known);

/* What the calling thread works on, for the last words of a crash. NULL where it is not known. */
typedef struct TsWhereabouts {
    const char *engine;
    const char *file;
    int line;
} TsWhereabouts;

TsWhereabouts ts_pool_whereabouts(void);

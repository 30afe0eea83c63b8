/* The workspace: turns a client's goal into facts for the pool to compute. */
#include "compiler/workspace.h"

#include "engines/table.h"
#include "ir/outline.h"

enum {
    MOST_DEFAULT_WORKERS = 16,
};

struct TsWorkspace {
    TsPool *pool;
};

TsWorkspace *ts_workspace_new(int worker_count, GError **error)
{
    if (worker_count == 0) {
        worker_count = MIN((int)g_get_num_processors(), MOST_DEFAULT_WORKERS);
    }
    TsPool *pool = ts_pool_new(ts_table(), worker_count, error);
    if (pool == NULL) {
        return NULL;
    }
    TsWorkspace *workspace = g_atomic_rc_box_new(TsWorkspace);
    workspace->pool = pool;
    return workspace;
}

TsWorkspace *ts_workspace_ref(TsWorkspace *workspace)
{
    return g_atomic_rc_box_acquire(workspace);
}

static void clear_workspace(gpointer data)
{
    TsWorkspace *workspace = data;
    ts_pool_free(workspace->pool);
}

void ts_workspace_unref(TsWorkspace *workspace)
{
    g_atomic_rc_box_release_full(workspace, clear_workspace);
}

void ts_workspace_set_options(TsWorkspace *workspace, const TsOptions *options)
{
    ts_pool_set_options(workspace->pool, options);
}

void ts_workspace_set_buffer(TsWorkspace *workspace, const char *path, GBytes *text)
{
    ts_pool_set_buffer(workspace->pool, path, text);
}

static void need_in_each_file(TsJob *job, TsFactKind kind)
{
    const TsOptions *options = ts_job_need(job, TS_FACT_OPTIONS, "");
    TS_FOR_EACH (file, options->files) {
        ts_job_need(job, kind, file);
    }
}

static void need_in_each_unit(TsJob *job, TsFactKind kind)
{
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    if (outline != NULL) {
        TS_FOR_EACH (unit, outline->units) {
            ts_job_need(job, kind, unit->key);
        }
    }
}

/* Only engines know the keys of components and clones, so those are reached through their users. */
static void need_all(TsJob *job, const TsEngine *engine)
{
    switch (engine->scope) {
    case TS_SCOPE_FILE:
        need_in_each_file(job, engine->output);
        break;
    case TS_SCOPE_UNIT:
        need_in_each_unit(job, engine->output);
        break;
    case TS_SCOPE_COMPONENT:
        need_in_each_unit(job, TS_FACT_EFFECTS);
        break;
    case TS_SCOPE_CLONE:
        ts_job_need(job, TS_FACT_NODE_PROGRAM, "");
        break;
    case TS_SCOPE_PROGRAM:
        ts_job_need(job, engine->output, "");
        break;
    }
}

static void gather_goal(TsJob *job, void *data)
{
    /* A snapshot needs the texts and the places to locate diagnostics. */
    TsGoal goal = *(const TsGoal *)data | TS_INPUT(PLACE);
    need_in_each_file(job, TS_FACT_TEXT);
    /* So the places are made early, for an internal error to name. */
    if (ts_job_need(job, TS_FACT_OUTLINE, "") == NULL) {
        return;
    }
    for (const TsEngine *const *engine = ts_table(); *engine != NULL; engine++) {
        if ((goal >> (*engine)->output & 1) != 0) {
            need_all(job, *engine);
        }
    }
}

TsSnapshot *ts_workspace_analyse(TsWorkspace *workspace, TsGoal goal, GCancellable *cancellable)
{
    TsOutcome *outcome =
        (goal & TS_GOAL_IS_PARTIAL) != 0
            ? ts_pool_compute_part(workspace->pool, gather_goal, &goal, cancellable)
            : ts_pool_compute(workspace->pool, gather_goal, &goal, cancellable);
    return outcome != NULL ? ts_snapshot_new(outcome) : NULL;
}

static void gather_forms(TsJob *job, void *files)
{
    gather_goal(job, &(TsGoal){0});
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    if (outline == NULL) {
        return;
    }
    TS_FOR_EACH (unit, outline->units) {
        if (ts_names_contain(files, unit->file)) {
            ts_job_need(job, TS_FACT_FORM, unit->key);
        }
    }
}

TsSnapshot *ts_workspace_analyse_forms(TsWorkspace *workspace, TsNames files)
{
    TsOutcome *outcome = ts_pool_compute(workspace->pool, gather_forms, &files, NULL);
    return outcome != NULL ? ts_snapshot_new(outcome) : NULL;
}

char *ts_workspace_progress(TsWorkspace *workspace)
{
    int done = 0;
    int known = 0;
    ts_pool_count_jobs(workspace->pool, &done, &known);
    return g_strdup_printf("analysing: %d of at least %d steps", done, known);
}

/* Analysing in stages, and summing up. */
#include "compiler/live/overview.h"

#include "compiler/equations/equations.h"

static TsGoal goal_of(TsStage stage)
{
    TsGoal goal = TS_INPUT(DEPENDENCE);
    if (stage >= TS_STAGE_LAYOUTS) {
        goal |= TS_INPUT(REPORT) | TS_INPUT(PLAN) | TS_INPUT(ATLAS) | TS_INPUT(NODE_PROGRAM);
    }
    return stage == TS_STAGE_COSTS ? goal | TS_GOAL_CHECK : goal | TS_GOAL_IS_PARTIAL;
}

static const char *counted(TsArena *arena, int count, const char *noun)
{
    return ts_arena_printf(arena, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *summarize(const TsOverview *overview)
{
    TsArena *arena = overview->arena;
    if (overview->has_errors) {
        return counted(arena, ts_snapshot_count(overview->snapshot, TS_SEVERITY_ERROR), "error");
    }
    const TsObstacleReport *report = ts_snapshot_value(overview->snapshot, TS_FACT_OBSTACLES, "");
    if (report != NULL && report->is_predicted) {
        int count = ts_snapshot_count(overview->snapshot, TS_SEVERITY_OBSTACLE);
        return ts_arena_printf(arena, "%s of the work %s parallel · %s",
                               ts_share_text(arena, report->parallel_share),
                               report->assumes_blocks ? "could be" : "is",
                               count > 0 ? counted(arena, count, "obstacle") : "no obstacles");
    }
    int loop_count = 0;
    int parallel_count = 0;
    TS_FOR_EACH (landmark, overview->landmarks) {
        loop_count += landmark.mark != TS_MARK_NONE;
        parallel_count += landmark.mark >= TS_MARK_INDEPENDENT;
    }
    const char *noun = ts_snapshot_equations(overview->snapshot) != NULL ? "equation" : "loop";
    return loop_count == 0 ? "No errors"
                           : ts_arena_printf(arena, "%d of %s parallel", parallel_count,
                                             counted(arena, loop_count, noun));
}

TsOverview *ts_overview_make(TsWorkspace *workspace, TsStage stage, GCancellable *cancellable)
{
    TsSnapshot *snapshot = ts_workspace_analyse(workspace, goal_of(stage), cancellable);
    if (snapshot == NULL) {
        return NULL;
    }
    TsOverview *overview = g_atomic_rc_box_new0(TsOverview);
    overview->snapshot = snapshot;
    overview->arena = ts_arena_new();
    overview->stage = stage;
    overview->has_errors = ts_snapshot_count(snapshot, TS_SEVERITY_ERROR) > 0;
    ts_landmarks_list(overview);
    ts_crossings_list(overview);
    overview->summary = summarize(overview);
    return overview;
}

TsOverview *ts_overview_ref(TsOverview *overview)
{
    return g_atomic_rc_box_acquire(overview);
}

static void clear_overview(gpointer data)
{
    const TsOverview *overview = data;
    ts_arena_free(overview->arena);
    ts_snapshot_free(overview->snapshot);
}

void ts_overview_unref(TsOverview *overview)
{
    g_atomic_rc_box_release_full(overview, clear_overview);
}

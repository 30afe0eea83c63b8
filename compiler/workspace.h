/* The workspace: one program under analysis, as both front ends see it.
 *
 * Any thread may call these functions. Changing the options or a buffer cancels the analyses under
 * way. Files without a buffer are read again by each analysis. */
#pragma once

#include "compiler/snapshot.h"

typedef struct TsWorkspace TsWorkspace;

/* A set of TS_INPUT bits: every fact of these kinds is wanted. */
typedef guint64 TsGoal;
#define TS_GOAL_CHECK (TS_INPUT(REPORT) | TS_INPUT(OBSTACLES))
#define TS_GOAL_BUILD (TS_GOAL_CHECK | TS_INPUT(NODE_PROGRAM))
/* With this bit the workspace keeps the facts that the goal does not need, for a larger one. */
#define TS_GOAL_IS_PARTIAL (G_GUINT64_CONSTANT(1) << TS_FACT_KIND_COUNT)

/* With a `worker_count` of 0, there is one for each processor. */
TsWorkspace *ts_workspace_new(int worker_count, GError **error);
TsWorkspace *ts_workspace_ref(TsWorkspace *workspace);
void ts_workspace_unref(TsWorkspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsWorkspace, ts_workspace_unref)

/* Copies the options, which name the program's files. */
void ts_workspace_set_options(TsWorkspace *workspace, const TsOptions *options);
/* Makes `text` stand for the file; NULL goes back to the disk. */
void ts_workspace_set_buffer(TsWorkspace *workspace, const char *path, GBytes *text);

/* Returns NULL if it was cancelled. */
TsSnapshot *ts_workspace_analyse(TsWorkspace *workspace, TsGoal goal, GCancellable *cancellable);
/* Goes as far as the forms of the units in these files. Returns NULL if it was cancelled. */
TsSnapshot *ts_workspace_analyse_forms(TsWorkspace *workspace, TsNames files);
/* How far the analyses under way have come. The caller frees it. */
char *ts_workspace_progress(TsWorkspace *workspace);

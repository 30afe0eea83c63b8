/* The command `plan`. */
#pragma once

#include "compiler/command_line.h"
#include "compiler/snapshot.h"
#include "engines/distribution/plan.h"

/* Returns the exit status, or -1 with an error. */
int ts_plan(TsCommandLine *line, GError **error);

/* The PLAN fact of `snapshot`, for people and as JSON. With --reconsider, `directed` is the plan
 * that the user's directives give; else it is NULL. */
void ts_plan_print(const TsSnapshot *snapshot, const TsLayoutPlan *directed, GString *out);
char *ts_plan_json(const TsSnapshot *snapshot, const TsLayoutPlan *directed);
/* One phase, under the user's directives and under another plan. */
typedef struct TsPlanGain {
    const TsPlannedPhase *directed;
    const TsPlannedPhase *planned;
} TsPlanGain;

typedef TS_LIST(TsPlanGain) TsPlanGains;

/* The phases in which the plan saves a telling part of the time. */
TsPlanGains ts_plan_gains(TsArena *arena, const TsLayoutPlan *plan, const TsLayoutPlan *directed);
/* Whether the plan is predicted to be enough faster than the directives to take their place. */
bool ts_plan_improves_on(const TsLayoutPlan *plan, const TsLayoutPlan *directed);

/* Giving what a run measured back to the analysis. */
#pragma once

#include "compiler/program/program.h"
#include "compiler/store/store.h"

/* What a run says about the text of a snapshot. */
TsMeasurements ts_feedback_measurements(TsArena *arena, const TsMeasuredRun *run,
                                        TsSnapshot *snapshot);
/* With --use-profile, sets the program's measurements. */
bool ts_feedback_load(TsProgram *program, GError **error);
/* What runs call the program of a snapshot; NULL if it has no main program. */
const char *ts_profile_program_name(const TsSnapshot *snapshot);

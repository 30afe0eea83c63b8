/* Reaching mappings across calls, for the DYNAMIC arrays and templates of modules and hosts. */
#pragma once

#include "ir/form.h"

typedef struct TsRemapSurvey TsRemapSurvey;

/* Of all the units of a program. NULL if it has nothing of that kind. */
const TsRemapSurvey *ts_remaps_survey(TsArena *arena, const TsUnit *const *units, int count);
void ts_remaps_survey_dump(const TsRemapSurvey *survey, GString *out);

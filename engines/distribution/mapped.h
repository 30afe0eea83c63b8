/* The MAPPED fact: a unit as if the plan's directives stood in its source. The engines that make
 * the node program read forms and effects through these functions, and declare MAPPED as an input.
 */
#pragma once

#include "engines/dependence/effects.h"
#include "engines/engine.h"

/* In gather. */
void ts_mapped_need_form(TsJob *job, const char *unit);
void ts_mapped_need_effects(TsJob *job, const char *unit);
/* In run. */
const TsUnit *ts_mapped_form(TsJob *job, const char *unit);
const TsEffects *ts_mapped_effects(TsJob *job, const char *unit);

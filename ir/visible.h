/* The names that mean something in a unit, so that a new one hides none.
 *
 * Those of a module are a *roll*: one interned string of sorted names, each followed by a blank.
 * All the module's users share it, so a unit's size does not grow with the modules that it uses. */
#pragma once

#include "ir/form.h"

/* `names` are sorted. */
const char *ts_roll_new(TsNames names);
bool ts_unit_sees(const TsUnit *unit, const char *name);
/* `name` is interned. */
void ts_unit_add_visible(TsArena *arena, TsUnit *unit, const char *name);
bool ts_unit_sees_prefix(const TsUnit *unit, const char *prefix);

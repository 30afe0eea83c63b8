/* Whether generating a clone's code could give a diagnostic. Most of a large program cannot, and
 * `check` then need not generate it. */
#pragma once

#include "engines/distribution/distribution.h"

/* `unit` is that of the clone's VECTOR fact. */
bool ts_code_may_object(const TsUnit *unit, const TsStorage *storage);

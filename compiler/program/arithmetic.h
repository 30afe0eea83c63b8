/* The flags that keep gfortran's arithmetic the same wherever a loop is cut. */
#pragma once

#include "ir/fact.h"

/* Appends them if the options ask for --reproducible or for a trace. They must follow the user's
 * flags. */
void ts_arithmetic_add_flags(TsArena *arena, const TsOptions *options, TsNames *arguments);

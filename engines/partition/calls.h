/* Calls that pass distributed arrays. */
#pragma once

#include "engines/partition/context.h"

/* The clone that a call should reach, as a symbol to call instead; NULL keeps the plain version. */
typedef TsSymbol *(*TsCloneFinder)(TsSymbol *callee, TsSignature signature, void *data);

/* Points the calls outside regions that pass distributed arrays at clones. */
void ts_calls_retarget(TsPartitioner *partitioner, TsCloneFinder find, void *data);

/* The plain sequential evaluator, which `verify` holds the schedules against.
 *
 * It follows the definitions as the language defines them, left to right, and keeps every value. It
 * uses none of the rewriting, the analysis or the generated code. */
#pragma once

#include "engines/equations/terms.h"

/* Calls the Fortran function with this position among the system's granules. */
typedef void (*TsGranuleCaller)(int position, int argument_count, const TsDatum *arguments,
                                TsDatum *result);

typedef struct TsEvaluation {
    TsDatum value;
    const char *failure; /* in the arena; NULL if there is a value */
    TsSpan span;         /* of the failure */
} TsEvaluation;

/* `caller` may be NULL for a system with no granules. */
TsEvaluation ts_system_evaluate(TsArena *arena, const TsEquationSystem *system,
                                TsGranuleCaller caller, gsize most_bytes);

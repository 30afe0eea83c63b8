/* Trials: the partitioner and the vectorizer, asked about one nest under layouts that nothing has
 * published. A trial belongs to one thread. */
#pragma once

#include "engines/cost/workload.h"

typedef struct TsTrials TsTrials;

typedef struct TsTriedArray {
    const TsSymbol *symbol; /* a variable or a component of the FORM */
    guint axes;             /* that are spread */
} TsTriedArray;

typedef struct TsTrialQuestion {
    const TsProcedure *procedure;
    const TsStatement *loop;
    TS_LIST(TsTriedArray) arrays;
    TsNames collective_callees; /* the keys of those that would use distributed arrays */
} TsTrialQuestion;

/* For the nests of one FORM. The arguments must outlive it. */
TsTrials *ts_trials_new(const TsUnit *unit, const TsEffects *effects, const TsOptions *options);
void ts_trials_free(TsTrials *trials);
/* Fills the tables of `answer`, which start empty. */
void ts_trials_run(TsTrials *trials, const TsTrialQuestion *question, const TsTrialAnswer *answer);

/* What the partitioner and the vectorizer made of each loop, in the cost model's terms. */
#pragma once

#include "engines/cost/workload.h"

/* `outcomes` takes the id of a DO statement to its TsOutcomeOfLoop. Where a loop has several
 * copies, the best outcome stays. */
void ts_outcomes_note(GHashTable *outcomes, const TsStatements *partitioned);

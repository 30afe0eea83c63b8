/* A sample of the phases, for a program that has too many to price under every layout.
 *
 * A phase is taken with a chance in proportion to its time (systematic sampling), and then stands
 * for those that were passed over. */
#include "engines/distribution/selection/selector.h"

enum {
    MOST_PRICED_PHASES = 2000,
    SAMPLE_SIZE = 1000,
};

/* Without one of its own, nothing would speak for or against an array's layout. */
static void take_costliest_phase(const TsCandidate *array)
{
    TsPhase *costliest = NULL;
    TS_FOR_EACH (phase, array->phases) {
        if (phase->weight > 0) {
            return;
        }
        if (costliest == NULL || phase->sequential_seconds > costliest->sequential_seconds) {
            costliest = phase;
        }
    }
    if (costliest != NULL) {
        costliest->weight = 1;
    }
}

void ts_sample_take(TsSelector *selector)
{
    double total = 0;
    TS_FOR_EACH (phase, selector->phases) {
        total += phase->sequential_seconds;
    }
    selector->is_sampled = selector->phases.count > MOST_PRICED_PHASES && total > 0;
    if (!selector->is_sampled) {
        return;
    }
    double stride = total / SAMPLE_SIZE;
    double passed = stride / 2;
    TS_FOR_EACH (phase, selector->phases) {
        double seconds = phase->sequential_seconds;
        passed += seconds < stride ? seconds : 0;
        phase->weight = seconds >= stride ? 1 : 0;
        if (passed >= stride) {
            phase->weight = stride / seconds;
            passed -= stride;
        }
    }
    TS_FOR_EACH (array, selector->candidates) {
        take_costliest_phase(array);
    }
    ts_names_add(selector->arena, &selector->doubts,
                 "The program has thousands of phases. Layouts were compared on a sample of them, "
                 "and no redistribution was tried.");
}

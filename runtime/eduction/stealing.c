/* Work stealing along lifelines (Saraswat and others, 2011). A rank that runs short tells the ranks
 * at distances 1, 2, 4 and so on, once. Each of those lends it work whenever it next has some to
 * spare. A lent value comes back as if it had been demanded of the thief. */
#include "runtime/eduction/machine.h"

#include <string.h>

enum {
    MOST_LIFELINES = 31,
    MOST_LENT_AT_ONCE = 1024,
    STEPS_BETWEEN_BRANCHES = 4096, /* so that lending small branches cannot cost much */
};

static const double least_lent_seconds = 5e-5;

static struct {
    bool has_asked[MOST_LIFELINES]; /* the rank at that distance above */
    bool is_hungry[MOST_LIFELINES]; /* and below */
    int hungry_count;
    int64_t next_branch_step;
} stealing;

static int rank_at(int64_t distance)
{
    return (int)((ts_eduction.rank + distance + ts_eduction.rank_count) % ts_eduction.rank_count);
}

static int lifeline_of(int distance)
{
    return __builtin_ctz((unsigned)((distance + ts_eduction.rank_count) % ts_eduction.rank_count));
}

void ts_stealing_start(void)
{
    memset(&stealing, 0, sizeof stealing);
}

void ts_stealing_ask(void)
{
    for (int line = 0; ts_eduction.has_lendable && (INT64_C(1) << line) < ts_eduction.rank_count;
         line++) {
        if (!stealing.has_asked[line]) {
            stealing.has_asked[line] = true;
            ts_exchange_post(rank_at(INT64_C(1) << line), TS_RECORD_HUNGER, NULL, 0);
        }
    }
}

void ts_stealing_hear(int thief)
{
    bool *is_hungry = &stealing.is_hungry[lifeline_of(ts_eduction.rank - thief)];

    stealing.hungry_count += !*is_hungry;
    *is_hungry = true;
}

void ts_stealing_was_served(int victim)
{
    stealing.has_asked[lifeline_of(victim - ts_eduction.rank)] = false;
}

static bool can_lend(const TsTaskFrame *frame)
{
    return frame != NULL && ts_eduction.variables[frame->entry->variable].is_lendable &&
           !frame->was_taken_back && !frame->awaits_checkpoint;
}

static void lend(TsTaskFrame *frame, int thief)
{
    ts_queue_leave(frame);
    frame->state = TS_FRAME_ASKED;
    frame->peer = thief;
    ts_exchange_post(thief, TS_RECORD_LOAN, frame->entry, frame->depth);
}

/* Every other costly task, since neighbours tend to cost alike; or else the oldest branch of a
 * tree, which is likely the largest. */
static bool lend_to(int thief)
{
    TsTaskFrame *newest = ts_queue_newest(&ts_eduction.costly);
    int64_t half = ts_eduction.costly.count / 2;

    if (half > 0 && can_lend(newest) &&
        (double)half * ts_eduction.variables[newest->entry->variable].seconds >
            least_lent_seconds) {
        for (int count = 0; count < half && count < MOST_LENT_AT_ONCE; count++) {
            TsTaskFrame *kept = (TsTaskFrame *)newest->link.previous;
            TsTaskFrame *next = (TsTaskFrame *)kept->link.previous;

            if (can_lend(newest)) {
                lend(newest, thief);
            }
            newest = next;
        }
        return true;
    }
    if (ts_eduction.step_count < stealing.next_branch_step ||
        !can_lend(ts_queue_oldest(&ts_eduction.lendable))) {
        return false;
    }
    lend(ts_queue_oldest(&ts_eduction.lendable), thief);
    stealing.next_branch_step = ts_eduction.step_count + STEPS_BETWEEN_BRANCHES;
    return true;
}

void ts_stealing_lend(void)
{
    for (int line = 0; stealing.hungry_count > 0 && line < MOST_LIFELINES; line++) {
        if (stealing.is_hungry[line]) {
            if (!lend_to(rank_at(-(INT64_C(1) << line)))) {
                return;
            }
            stealing.is_hungry[line] = false;
            stealing.hungry_count--;
        }
    }
}

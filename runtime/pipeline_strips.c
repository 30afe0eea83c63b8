/* Choosing the strips of a pipeline.
 *
 * With S strips, P ranks in a row, W of work and a cost of C for each strip, a sweep takes
 * (S + P - 1)(W/(S P) + C), which is least near S = sqrt(W/C). Strips of length L across
 * columns of N elements also pay B for each column, and (1 + (P - 1) L/N)(1 + B/L) is least at
 * L = sqrt(N B/(P - 1)). */
#include "pipeline.h"

#include <math.h>

enum {
    STRIP_COST = 2500,        /* as much as the work on this many elements */
    COLUMN_COST = 128,        /* likewise, of breaking off a column: the memory must start anew */
    STRIPS_PER_PROCESSOR = 4, /* that a loop should have room for */
    JAMMED_ITERATIONS = 4,    /* that a nest of two loops may take at a time */
    LEAST_STRIPS = 2          /* for each processor, however short they get */
};

static bool is_chain(const TsSchedule *schedule, const TsDescription *description, int loop)
{
    return description->loops[loop].reach > 0 && schedule->loops[loop].grid.processors > 1;
}

static TsIndex count_iterations(const TsLoopUse *loop)
{
    return ts_run_of_triplet(loop->first, loop->last, loop->step).count;
}

/* A loop that is not divided is cut for free, and one of a later axis keeps columns whole. */
static int choose_loop(const TsSchedule *schedule, const TsDescription *description, int chain)
{
    int best = -1;
    int best_merit = -1;
    for (int loop = 0; loop < schedule->loop_count; loop++) {
        const TsLoopSchedule *candidate = &schedule->loops[loop];
        if (loop == chain || candidate->is_unbounded) {
            continue;
        }
        TsIndex own = count_iterations(&description->loops[loop]) / candidate->grid.processors;
        bool is_long = own >= STRIPS_PER_PROCESSOR * schedule->loops[chain].grid.processors;
        int merit = (is_long ? 2 * TS_RANK_LIMIT : 0) +
                    (candidate->grid.processors == 1 ? TS_RANK_LIMIT : 0) +
                    description->loops[loop].axis;
        if (merit > best_merit) {
            best = loop;
            best_merit = merit;
        }
    }
    return best;
}

static TsIndex strip_length(const TsDescription *description, int loop, int processors)
{
    TsIndex work = 1;
    for (int axis = 0; axis < description->home->rank; axis++) {
        work *= description->home->extent[axis];
    }
    TsIndex strips = 2;
    while (strips * strips * STRIP_COST < work) {
        strips++;
    }
    TsIndex iterations = count_iterations(&description->loops[loop]);
    TsIndex length = ts_ceiling_divide(iterations, strips);
    if (description->home->rank == 2 &&
        iterations >= (TsIndex)JAMMED_ITERATIONS * STRIPS_PER_PROCESSOR * processors) {
        length = JAMMED_ITERATIONS * ts_ceiling_divide(length, JAMMED_ITERATIONS);
    }
    if (description->loops[loop].axis == 0) {
        double best = sqrt((double)iterations * COLUMN_COST / (processors - 1));
        length = ts_max(length, ts_min((TsIndex)best, iterations / (LEAST_STRIPS * processors)));
        length = ts_ceiling_divide(iterations, ts_max(iterations / ts_max(length, 1), 1));
    }
    return ts_max(length, 1);
}

static TsTiles cut_tiles(TsPile *pile, TsTiles tiles, TsIndex step, TsIndex length)
{
    TsTiles strips = {0};
    for (const TsSpan *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        TsRun iterations = step > 0 ? ts_run_of_triplet(tile->first, tile->last, step)
                                    : ts_run_of_triplet(tile->last, tile->first, step);
        for (TsIndex done = 0; done < iterations.count; done += length) {
            TsIndex first = ts_run_at(iterations, done);
            TsIndex last = ts_run_at(iterations, ts_min(done + length, iterations.count) - 1);
            TsSpan strip = {ts_min(first, last), ts_max(first, last)};
            TS_PILE_APPEND(pile, strips.items, strips.count, strip);
        }
    }
    return strips;
}

void ts_pipeline_cut(TsPile *pile, TsSchedule *schedule, const TsDescription *description)
{
    int chain = schedule->loop_count - 1;
    while (chain >= 0 && !is_chain(schedule, description, chain)) {
        chain--;
    }
    int loop = chain >= 0 ? choose_loop(schedule, description, chain) : -1;
    if (loop < 0) {
        return;
    }
    TsLoopSchedule *cut = &schedule->loops[loop];
    TsIndex length = strip_length(description, loop, schedule->loops[chain].grid.processors);
    for (int processor = 0; processor < cut->grid.processors; processor++) {
        cut->tiles[processor] =
            cut_tiles(pile, cut->tiles[processor], description->loops[loop].step, length);
    }
}

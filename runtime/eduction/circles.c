/* Finding a value that needs itself, once all ranks are quiet with a goal still open. Each waiting
 * frame then waits for another, so following them, from rank to rank, comes back to one. */
#include "runtime/eduction/machine.h"

#include "runtime/messages.h"

#include <string.h>

enum {
    VISITED = -1 /* as a depth */
};

typedef struct Trail {
    int rank; /* that goes on from here */
    int variable;
    TsWord context[TS_MOST_CONTEXT_AXES];
} Trail;

static Trail trail_at(const TsWarehouseEntry *entry, int rank)
{
    Trail trail = {rank, entry->variable, {0}};

    memcpy(trail.context, entry->context,
           (size_t)ts_eduction.variables[entry->variable].rank * sizeof(TsWord));
    return trail;
}

static Trail follow(Trail trail)
{
    TsTaskFrame *frame = ts_warehouse_peek(trail.variable, trail.context)->frame;

    while (frame->state != TS_FRAME_ASKED) {
        if (frame->depth == VISITED) {
            ts_entry_fail(frame->entry, "a circular demand: ", " needs its own value");
        }
        frame->depth = VISITED;
        frame = ts_frame_first_missing(frame);
    }
    return trail_at(frame->entry, frame->peer);
}

/* The rank that finds the circle ends the run, while the others wait for its broadcast. */
void ts_circle_report(const TsWarehouseEntry *blocked)
{
    int holder = ts_all_greatest(blocked != NULL ? ts_eduction.rank : 0);
    Trail trail = blocked != NULL ? trail_at(blocked, holder) : (Trail){0};

    for (;;) {
        if (holder == ts_eduction.rank) {
            trail = follow(trail);
        }
        ts_all_broadcast(&trail, sizeof trail, holder);
        holder = trail.rank;
    }
}

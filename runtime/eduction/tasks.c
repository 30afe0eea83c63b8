/* The life of a task: it is wanted, runs, demands, waits, runs again, and gives its value.
 *
 * A task runs from its start each time; its slots hold what has come. The first operand that a
 * waiting frame misses is never left among the spare ones, so each demand from outside always has a
 * step to take, as in a sequential evaluation, unless it has run into a circle. */
#include "runtime/eduction/machine.h"

#include "runtime/observer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct {
    TsWord value;
    bool has_value;
} result;

static inline TsVariable *variable_of(const TsTaskFrame *frame)
{
    return &ts_eduction.variables[frame->entry->variable];
}

static void make_runnable(TsTaskFrame *frame)
{
    bool is_costly = variable_of(frame)->is_costly && frame->peer == ts_eduction.rank;

    ts_queue_add(is_costly ? &ts_eduction.costly : &ts_eduction.urgent, frame);
}

static void promote(TsTaskFrame *frame)
{
    if (frame->state == TS_FRAME_WANTED && frame->queue != &ts_eduction.costly) {
        make_runnable(frame);
    }
}

static void ask(TsTaskFrame *frame)
{
    frame->state = TS_FRAME_ASKED;
    ts_exchange_post(frame->peer, TS_RECORD_DEMAND, frame->entry, frame->depth);
}

/* Work for other ranks, and work that they can steal, should not wait for its turn. */
static void set_aside(TsTaskFrame *frame)
{
    const TsVariable *variable = variable_of(frame);
    bool has_room = ts_eduction.rank_count > 1 && ts_eduction.frame_count < TS_MOST_EAGER_FRAMES;

    if (has_room && frame->peer != ts_eduction.rank) {
        ask(frame);
    } else if (has_room && variable->is_costly) {
        make_runnable(frame);
    } else {
        bool is_lendable = variable->is_lendable && !variable->is_costly;

        ts_queue_add(is_lendable ? &ts_eduction.lendable : &ts_eduction.spare, frame);
    }
}

static void answer_outside(TsTaskFrame *outside)
{
    const TsWarehouseEntry *entry = outside->slots[0].operand;

    if (outside->goal != NULL) {
        *outside->goal = entry->value;
        ts_eduction.open_goals--;
    } else {
        ts_exchange_post(outside->peer, TS_RECORD_VALUE, entry, entry->value);
    }
    ts_frame_free(outside, true);
}

static void complete(TsWarehouseEntry *entry, TsWord value)
{
    TsOperandSlot *waiters = entry->frame->waiters;

    ts_frame_free(entry->frame, true);
    entry->value = value;
    entry->is_known = true;
    for (const TsOperandSlot *slot = waiters; slot != NULL; slot = slot->next_waiter) {
        entry->holders++;
        slot->frame->missing--;
    }
    while (waiters != NULL) {
        TsTaskFrame *frame = waiters->frame;

        waiters = waiters->next_waiter;
        if (frame->entry == NULL) {
            answer_outside(frame);
        } else if (frame->missing == 0) {
            make_runnable(frame);
        } else {
            promote(ts_frame_first_missing(frame));
        }
    }
}

static TsWord from_table(const TsVariable *variable, const TsWord *context)
{
    const TsContextBox *box = &variable->table_box;
    TsWord position = 0;

    if (!ts_box_holds_context(box, context, variable->rank)) {
        ts_process_fail(variable->place, "a fault in Tessera: its loops did not cover a demand");
    }
    for (int axis = variable->rank - 1; axis >= 0; axis--) {
        position =
            position * (box->upper[axis] - box->lower[axis] + 1) + context[axis] - box->lower[axis];
    }
    return variable->table[position];
}

/* For tasks. Slots count from 1. */
int ts_eduction_demand(int slot_number, int variable, const TsWord *context, TsWord *value)
{
    TsTaskFrame *frame = ts_eduction.running;
    TsOperandSlot *slot = &frame->slots[slot_number - 1];

    if (slot->operand == NULL) {
        if (ts_eduction.variables[variable].table != NULL) {
            *value = from_table(&ts_eduction.variables[variable], context);
            return true;
        }
        TsWarehouseEntry *entry = ts_warehouse_find(variable, context);

        if (!entry->is_known && entry->frame == NULL) {
            ts_frame_new(entry, frame->depth + 1, frame->span + 1, ts_home_of(variable, context));
        }
        ts_slot_attach(slot, entry);
    }
    *value = slot->operand->value;
    return slot->operand->is_known;
}

void ts_yield(const TsWord *value)
{
    result.value = *value;
    result.has_value = true;
}

static void await_operands(TsTaskFrame *frame)
{
    TsTaskFrame *first = ts_frame_first_missing(frame);

    for (int index = ts_frame_slot_count(frame) - 1; index >= 0; index--) {
        const TsWarehouseEntry *operand = frame->slots[index].operand;

        if (operand != NULL && !operand->is_known && operand->frame != first &&
            operand->frame->state == TS_FRAME_WANTED && operand->frame->queue == NULL) {
            set_aside(operand->frame);
        }
    }
    promote(first);
}

static void run(TsTaskFrame *frame)
{
    TsVariable *variable = variable_of(frame);
    double start = variable->is_costly ? ts_progress_clock() : 0;

    ts_eduction.running = frame;
    result.has_value = false;
    TS_OBSERVE(begin_task(frame->entry->variable));
    ts_process_set_place(variable->place);
    variable->task(frame->entry->context);
    if (!result.has_value) {
        await_operands(frame);
        return;
    }
    if (variable->is_costly) {
        double seconds = ts_progress_clock() - start;

        variable->seconds =
            variable->seconds == 1 ? seconds : (3 * variable->seconds + seconds) / 4;
    }
    ts_eduction.computed_count++;
    complete(frame->entry, result.value);
}

static _Noreturn void fail_for_depth(const TsWarehouseEntry *entry)
{
    char before[128];

    snprintf(before, sizeof before, "a chain of %" PRId64 " demands has not ended by ",
             ts_eduction.most_depth);
    ts_entry_fail(entry, before, "; if it does end, raise TESSERA_DEMAND_DEPTH");
}

void ts_task_step(TsTaskFrame *frame)
{
    ts_queue_leave(frame);
    ts_eduction.step_count++;
    if (frame->peer != ts_eduction.rank) {
        ask(frame);
        return;
    }
    if (frame->depth > ts_eduction.most_depth) {
        fail_for_depth(frame->entry);
    }
    if (frame->state == TS_FRAME_WANTED && frame->span >= TS_LONGEST_SPAN) {
        ts_checkpoint_make(frame);
    }
    if (frame->awaits_checkpoint) {
        frame->awaits_checkpoint = false;
        ts_slot_detach(&frame->slots[0], false);
    }
    frame->state = TS_FRAME_STARTED;
    run(frame);
}

void ts_task_want(int variable, const TsWord *context, int64_t depth, int peer, TsWord *goal,
                  bool is_loan)
{
    TsWarehouseEntry *entry = ts_warehouse_find(variable, context);
    TsTaskFrame *outside = ts_frame_new_outside(peer);

    outside->goal = goal;
    if (!entry->is_known && entry->frame == NULL) {
        ts_frame_new(entry, depth, 0, ts_eduction.rank);
    }
    ts_slot_attach(&outside->slots[0], entry);
    if (entry->is_known) {
        answer_outside(outside);
        return;
    }
    TsTaskFrame *frame = entry->frame;

    /* The lender may be the very rank that this one is waiting for. */
    if (is_loan && frame->peer != ts_eduction.rank) {
        frame->peer = ts_eduction.rank;
        frame->state = TS_FRAME_WANTED;
        frame->was_taken_back = true;
    }
    if (frame->state == TS_FRAME_WANTED && frame->queue != &ts_eduction.urgent) {
        ts_queue_add(variable_of(frame)->is_costly ? &ts_eduction.costly : &ts_eduction.arrived,
                     frame);
    }
}

void ts_task_receive_value(int variable, const TsWord *context, TsWord value)
{
    TsWarehouseEntry *entry = ts_warehouse_peek(variable, context);

    if (entry != NULL && !entry->is_known && entry->frame->state == TS_FRAME_ASKED) {
        complete(entry, value);
    }
}

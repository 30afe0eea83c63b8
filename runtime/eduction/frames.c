/* Frames, the queues that they stand in, and the slots that tie them to their operands. */
#include "runtime/eduction/machine.h"

void ts_queue_start(TsFrameQueue *queue)
{
    queue->head = (TsQueueLink){&queue->head, &queue->head};
}

void ts_queue_leave(TsTaskFrame *frame)
{
    if (frame->queue != NULL) {
        frame->link.previous->next = frame->link.next;
        frame->link.next->previous = frame->link.previous;
        frame->queue->count--;
        frame->queue = NULL;
    }
}

void ts_queue_add(TsFrameQueue *queue, TsTaskFrame *frame)
{
    ts_queue_leave(frame);
    frame->link = (TsQueueLink){queue->head.previous, &queue->head};
    queue->head.previous->next = &frame->link;
    queue->head.previous = &frame->link;
    frame->queue = queue;
    queue->count++;
}

TsTaskFrame *ts_queue_newest(const TsFrameQueue *queue)
{
    return queue->count > 0 ? (TsTaskFrame *)queue->head.previous : NULL;
}

TsTaskFrame *ts_queue_oldest(const TsFrameQueue *queue)
{
    return queue->count > 0 ? (TsTaskFrame *)queue->head.next : NULL;
}

int ts_frame_slot_count(const TsTaskFrame *frame)
{
    return frame->entry != NULL ? ts_eduction.variables[frame->entry->variable].slot_count : 1;
}

static TsTaskFrame *new_frame(const TsTaskFrame *model)
{
    int count = ts_frame_slot_count(model);
    TsTaskFrame *frame = ts_pool_take(sizeof *frame + (size_t)count * sizeof(TsOperandSlot));

    *frame = *model;
    for (int index = 0; index < count; index++) {
        frame->slots[index].operand = NULL;
        frame->slots[index].frame = frame;
    }
    ts_eduction.frame_count++;
    return frame;
}

TsTaskFrame *ts_frame_new(TsWarehouseEntry *entry, int64_t depth, int span, int peer)
{
    entry->frame =
        new_frame(&(TsTaskFrame){.entry = entry, .depth = depth, .span = span, .peer = peer});
    return entry->frame;
}

TsTaskFrame *ts_frame_new_outside(int peer)
{
    return new_frame(&(TsTaskFrame){.peer = peer, .state = TS_FRAME_STARTED});
}

void ts_frame_free(TsTaskFrame *frame, bool has_used_operands)
{
    int count = ts_frame_slot_count(frame);

    for (int index = 0; index < count; index++) {
        ts_slot_detach(&frame->slots[index], has_used_operands);
    }
    ts_queue_leave(frame);
    ts_pool_give(frame, sizeof *frame + (size_t)count * sizeof(TsOperandSlot));
    ts_eduction.frame_count--;
}

void ts_slot_attach(TsOperandSlot *slot, TsWarehouseEntry *operand)
{
    slot->operand = operand;
    if (operand->is_known) {
        operand->holders++;
        return;
    }
    slot->link = &operand->frame->waiters;
    slot->next_waiter = *slot->link;
    if (slot->next_waiter != NULL) {
        slot->next_waiter->link = &slot->next_waiter;
    }
    *slot->link = slot;
    slot->frame->missing++;
}

TsTaskFrame *ts_slot_detach(TsOperandSlot *slot, bool was_used)
{
    TsWarehouseEntry *operand = slot->operand;

    slot->operand = NULL;
    if (operand == NULL) {
        return NULL;
    }
    if (operand->is_known) {
        ts_warehouse_release(operand, was_used);
        return NULL;
    }
    *slot->link = slot->next_waiter;
    if (slot->next_waiter != NULL) {
        slot->next_waiter->link = slot->link;
    }
    slot->frame->missing--;
    return operand->frame;
}

TsTaskFrame *ts_frame_first_missing(const TsTaskFrame *frame)
{
    const TsOperandSlot *slot = frame->slots;

    while (slot->operand == NULL || slot->operand->is_known) {
        slot++;
    }
    return slot->operand->frame;
}

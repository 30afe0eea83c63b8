/* Long chains of demands in little memory.
 *
 * When a chain has grown by a full span, its newest frame becomes a checkpoint. The checkpoint
 * above lets go of its operands and waits for that one alone, on which it truly depends; the frames
 * between are then wanted by nobody, and go. Once the value is there, the upper one demands its way
 * down again, and this time finds it. So each demand is made twice, and no value is computed twice.
 */
#include "runtime/eduction/machine.h"

/* The waiter through which the chain came, or NULL. */
static TsTaskFrame *frame_above(const TsTaskFrame *frame)
{
    for (const TsOperandSlot *slot = frame->waiters; slot != NULL; slot = slot->next_waiter) {
        if (slot->frame->entry != NULL && slot->frame->span < frame->span) {
            return slot->frame;
        }
    }
    return NULL;
}

static void let_go(TsTaskFrame *frame, const TsTaskFrame *spared, TsFrameQueue *unwanted)
{
    for (int index = 0; index < ts_frame_slot_count(frame); index++) {
        TsTaskFrame *operand = ts_slot_detach(&frame->slots[index], false);

        if (operand != NULL && operand != spared && operand->waiters == NULL &&
            operand->state != TS_FRAME_ASKED) {
            ts_queue_add(unwanted, operand);
        }
    }
}

void ts_checkpoint_make(TsTaskFrame *frame)
{
    TsTaskFrame *upper = frame;
    TsFrameQueue unwanted = {0};

    for (TsTaskFrame *above = frame_above(upper); above != NULL; above = frame_above(upper)) {
        upper = above;
    }
    int length = frame->span - upper->span;

    frame->span = 0;
    if (length < 2 || upper->waiters == NULL) {
        return;
    }
    ts_queue_start(&unwanted);
    let_go(upper, frame, &unwanted);
    ts_slot_attach(&upper->slots[0], frame->entry);
    upper->awaits_checkpoint = true;
    while (unwanted.count > 0) {
        TsTaskFrame *dropped = ts_queue_newest(&unwanted);
        TsWarehouseEntry *entry = dropped->entry;

        ts_queue_leave(dropped);
        let_go(dropped, upper, &unwanted);
        ts_frame_free(dropped, false);
        ts_warehouse_remove(entry);
    }
}

/* The eduction machine: evaluation by demand, on all ranks, with no master. docs/equations.md
 * defines it. Private to this folder.
 *
 * Every value that is wanted or known on a rank has an entry in that rank's warehouse. While it is
 * wanted, the entry has a frame, and each frame that needs it has a slot that points to it. */
#pragma once

#include "runtime/process.h"

#include <stdint.h>

enum {
    TS_MOST_CONTEXT_AXES = 12,
    TS_MOST_EAGER_FRAMES = 1 << 17, /* with more, a rank starts only what is needed next */
};

/* An index, or the bits of a value. */
typedef int64_t TsWord;

typedef enum TsVariableHoming {
    TS_AT_DEMANDER,
    TS_IN_BLOCKS,
    TS_IN_TURNS,
    TS_BY_HASH,
} TsVariableHoming;

typedef struct TsContextBox {
    TsWord lower[TS_MOST_CONTEXT_AXES];
    TsWord upper[TS_MOST_CONTEXT_AXES];
} TsContextBox;

/* A node of the dependence graph. */
typedef struct TsVariable {
    void (*task)(const TsWord *context);
    int rank;
    int slot_count;
    const char *place;
    const char *subject; /* as ts_context_print() takes it */
    TsVariableHoming homing;
    int home_axis;
    TsWord home_start;
    TsWord home_block;
    bool is_costly;
    bool is_lendable;
    int use_count;      /* 0 if unknown */
    TsContextBox *kept; /* where that does not hold; or NULL */
    TsWord *table;      /* all that can be demanded of it, if loops have computed that */
    TsContextBox table_box;
    double seconds; /* that a costly task has lately taken */
} TsVariable;

typedef struct TsTaskFrame TsTaskFrame;

typedef struct TsWarehouseEntry {
    struct TsWarehouseEntry *next;
    union {
        TsWord value;
        TsTaskFrame *frame;
    };
    uint32_t holders; /* slots that point to a known value; it stays while there are any */
    uint16_t variable;
    uint8_t uses_left; /* 0 if they are not counted */
    uint8_t is_known : 1;
    uint8_t epoch : 7; /* of its last use */
    TsWord context[];
} TsWarehouseEntry;

typedef struct TsOperandSlot {
    TsWarehouseEntry *operand; /* NULL until it is demanded */
    struct TsOperandSlot *next_waiter;
    struct TsOperandSlot **link; /* that points here, while the operand is not known */
    TsTaskFrame *frame;
} TsOperandSlot;

typedef enum TsFrameState {
    TS_FRAME_WANTED, /* not started */
    TS_FRAME_STARTED,
    TS_FRAME_ASKED, /* of `peer`, which is its home or a thief */
} TsFrameState;

/* A doubly linked ring with a head that is no frame. */
typedef struct TsQueueLink {
    struct TsQueueLink *previous;
    struct TsQueueLink *next;
} TsQueueLink;

typedef struct TsFrameQueue {
    TsQueueLink head;
    int64_t count;
} TsFrameQueue;

/* One without an entry stands for a demand from outside: from `peer`, or else for `goal`. */
struct TsTaskFrame {
    TsQueueLink link; /* must be first */
    TsFrameQueue *queue;
    TsWarehouseEntry *entry;
    union {
        TsOperandSlot *waiters;
        TsWord *goal;
    };
    int64_t depth; /* of the chain of demands that leads here */
    int32_t span;  /* of its part since a checkpoint, or since it came to this rank */
    int32_t missing;
    int32_t peer; /* this rank, where the task is to run here */
    uint8_t state;
    bool awaits_checkpoint; /* in its first slot, in place of its operands */
    bool was_taken_back;    /* and is not lent again */
    TsOperandSlot slots[];
};

typedef struct TsEduction {
    TsVariable *variables; /* from 1 */
    int variable_count;
    int rank;
    int rank_count;
    bool is_guided; /* by the graph; otherwise values are hashed, and each record is a message */
    bool has_lendable;
    int64_t most_depth;

    TsFrameQueue urgent;   /* the next step of some demand, newest first */
    TsFrameQueue arrived;  /* demands from outside, oldest first */
    TsFrameQueue spare;    /* needed too, but started early only while there is room */
    TsFrameQueue lendable; /* the same, for which other ranks may ask */
    TsFrameQueue costly;   /* run when nothing else is to do, oldest first */
    int64_t frame_count;
    int64_t open_goals;
    int64_t step_count;
    int64_t computed_count;
    TsTaskFrame *running;
} TsEduction;

extern TsEduction ts_eduction;

static inline uint64_t ts_word_mix(uint64_t hash, TsWord word)
{
    hash = (hash * 31 + (uint64_t)word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

/* ---- variables.c ---- */

uint64_t ts_context_hash(int variable, const TsWord *context);
int ts_home_of(int variable, const TsWord *context);
bool ts_box_holds_context(const TsContextBox *box, const TsWord *context, int rank);
/* A whole number from the environment. */
int64_t ts_eduction_setting(const char *name, int64_t otherwise);
/* `format` has %i, %r or %l for each word, as an integer, a real or a logical; %p skips one. */
void ts_context_print(char *text, size_t size, const char *format, const TsWord *words);
/* Ends the run with `before`, the entry's name and context, and `after`. */
_Noreturn void ts_entry_fail(const TsWarehouseEntry *entry, const char *before, const char *after);

/* ---- pools.c ---- */

void *ts_pool_take(size_t size) __attribute__((returns_nonnull));
void ts_pool_give(void *memory, size_t size);
/* Of what has been taken and not given back. */
size_t ts_pool_bytes(void);

/* ---- warehouse.c ---- */

void ts_warehouse_start(void);
/* Makes the entry if there is none, with no frame and no value. */
TsWarehouseEntry *ts_warehouse_find(int variable, const TsWord *context)
    __attribute__((returns_nonnull));
TsWarehouseEntry *ts_warehouse_peek(int variable, const TsWord *context);
void ts_warehouse_remove(TsWarehouseEntry *entry);
/* A slot lets go of a known value, which may then be retired. */
void ts_warehouse_release(TsWarehouseEntry *entry, bool was_used);
/* Retires old values if memory is short. `current` is blamed if that does not help. */
void ts_warehouse_tidy(const TsWarehouseEntry *current);

/* ---- places.c ---- */

size_t ts_places_bytes(void);

/* ---- frames.c ---- */

void ts_queue_start(TsFrameQueue *queue);
/* Takes it out of any other. */
void ts_queue_add(TsFrameQueue *queue, TsTaskFrame *frame);
void ts_queue_leave(TsTaskFrame *frame);
/* NULL if it is empty. */
TsTaskFrame *ts_queue_newest(const TsFrameQueue *queue);
TsTaskFrame *ts_queue_oldest(const TsFrameQueue *queue);

int ts_frame_slot_count(const TsTaskFrame *frame);
/* Gives a new entry its frame, which is in no queue. */
TsTaskFrame *ts_frame_new(TsWarehouseEntry *entry, int64_t depth, int span, int peer);
/* One that stands for a demand from outside. */
TsTaskFrame *ts_frame_new_outside(int peer);
/* Lets go of its operands first. */
void ts_frame_free(TsTaskFrame *frame, bool has_used_operands);
void ts_slot_attach(TsOperandSlot *slot, TsWarehouseEntry *operand);
/* Returns the frame of an operand that is not known, or NULL. */
TsTaskFrame *ts_slot_detach(TsOperandSlot *slot, bool was_used);
/* The frame of the operand that it waits for first. */
TsTaskFrame *ts_frame_first_missing(const TsTaskFrame *frame);

/* ---- tasks.c ---- */

/* Another rank wants the value, or, with a `goal`, this one. Under a loan this rank computes it,
 * whichever its home is. */
void ts_task_want(int variable, const TsWord *context, int64_t depth, int peer, TsWord *goal,
                  bool is_loan);
void ts_task_receive_value(int variable, const TsWord *context, TsWord value);
/* Starts or resumes it. */
void ts_task_step(TsTaskFrame *frame);

/* ---- checkpoints.c ---- */

enum {
    TS_LONGEST_SPAN = 1 << 15
};

/* Forgets the frames between this one and the checkpoint above it. */
void ts_checkpoint_make(TsTaskFrame *frame);

/* ---- exchange.c ---- */

typedef enum TsRecordKind {
    TS_RECORD_DEMAND, /* with the depth */
    TS_RECORD_LOAN,   /* likewise */
    TS_RECORD_VALUE,
    TS_RECORD_HUNGER, /* with no entry */
} TsRecordKind;

void ts_exchange_start(void);
void ts_exchange_stop(void);
void ts_exchange_post(int peer, TsRecordKind kind, const TsWarehouseEntry *entry, TsWord word);
/* Sends what has been posted, and acts on what has come. Returns whether anything had. */
bool ts_exchange_serve(void);
void ts_exchange_flush(void);
/* For a rank with nothing to do. True once that holds for all, with no message under way; then
 * `open_goals` is the sum over the ranks. */
bool ts_exchange_is_quiet(int64_t *open_goals);

/* ---- stealing.c ---- */

void ts_stealing_start(void);
/* Tells the neighbours that this rank will soon be out of work. */
void ts_stealing_ask(void);
void ts_stealing_hear(int thief);
void ts_stealing_was_served(int victim);
/* Lends to those that have asked, if there is enough. */
void ts_stealing_lend(void);

/* ---- circles.c ---- */

/* Collective, when all are quiet. `blocked` is a goal of this rank that is still open, or NULL. */
_Noreturn void ts_circle_report(const TsWarehouseEntry *blocked);

/* ---- progress.c ---- */

double ts_progress_clock(void);
void ts_progress_show_tasks(void);
void ts_progress_clear(void);

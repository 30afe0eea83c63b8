/* Records between ranks, in batches, and finding that all ranks are quiet.
 *
 * A record is a word for its kind and variable, one for a depth or a value, and the context. Quiet
 * is found by Mattern's four counters: two sums in a row, to which only idle ranks add, that agree
 * in the messages sent and received. */
#include "runtime/eduction/machine.h"

#include "runtime/messages.h"

#include <stdlib.h>
#include <string.h>

enum {
    BATCH_WORDS = 1000,
    HEADER_WORDS = 2,
    KIND_BITS = 2,
    TAG = TS_TAG_FAILURE - 1,
    MOST_BATCHES_AT_ONCE = 16,
};

typedef struct Batch {
    struct Batch *next;
    MPI_Request request;
    int peer;
    int length;
    TsWord words[BATCH_WORDS];
} Batch;

enum {
    SENT,
    RECEIVED,
    OPEN_GOALS,
    TALLIES
};

static struct {
    Batch **open; /* by peer */
    Batch *filling;
    Batch *under_way; /* the oldest first */
    Batch **under_way_end;
    Batch *unused;
    TsWord inbox[BATCH_WORDS];
    MPI_Request receipt;
    int64_t tallies[TALLIES];
    int64_t sums[TALLIES];
    int64_t earlier_sums[TALLIES];
    MPI_Request wave;
    bool is_in_wave;
} exchange;

static void await_batch(void)
{
    MPI_Irecv(exchange.inbox, sizeof exchange.inbox, MPI_BYTE, MPI_ANY_SOURCE, TAG,
              ts_process_world(), &exchange.receipt);
}

void ts_exchange_start(void)
{
    if (exchange.open == NULL) {
        exchange.open = ts_process_allocate((size_t)ts_eduction.rank_count, sizeof(Batch *));
        exchange.under_way_end = &exchange.under_way;
    }
    exchange.earlier_sums[SENT] = -1;
    if (ts_eduction.rank_count > 1) {
        await_batch();
    }
}

static void recycle(bool waits)
{
    while (exchange.under_way != NULL) {
        Batch *batch = exchange.under_way;
        int is_done = waits;

        if (waits) {
            ts_process_wait(1, &batch->request);
        } else {
            MPI_Test(&batch->request, &is_done, MPI_STATUS_IGNORE);
        }
        if (!is_done) {
            return;
        }
        exchange.under_way = batch->next;
        batch->next = exchange.unused;
        exchange.unused = batch;
    }
    exchange.under_way_end = &exchange.under_way;
}

/* The barrier keeps the next evaluation's records from a rank that is still listening for this one.
 */
void ts_exchange_stop(void)
{
    if (ts_eduction.rank_count > 1) {
        recycle(true);
        MPI_Cancel(&exchange.receipt);
        ts_process_wait(1, &exchange.receipt);
        ts_all_greatest(0);
    }
}

void ts_exchange_flush(void)
{
    if (exchange.filling == NULL) {
        return;
    }
    TS_OBSERVE(begin(TS_ACTIVITY_FETCH));
    while (exchange.filling != NULL) {
        Batch *batch = exchange.filling;

        exchange.filling = batch->next;
        exchange.open[batch->peer] = NULL;
        ts_message_send(batch->words, batch->length * (int)sizeof(TsWord), batch->peer, TAG,
                        &batch->request);
        exchange.tallies[SENT]++;
        batch->next = NULL;
        *exchange.under_way_end = batch;
        exchange.under_way_end = &batch->next;
    }
    recycle(false);
    TS_OBSERVE(end());
}

static Batch *batch_for(int peer, int length)
{
    if (exchange.open[peer] != NULL && exchange.open[peer]->length + length > BATCH_WORDS) {
        ts_exchange_flush();
    }
    if (exchange.open[peer] == NULL) {
        Batch *batch =
            exchange.unused != NULL ? exchange.unused : ts_process_allocate(1, sizeof *batch);

        exchange.unused = batch->next;
        batch->next = exchange.filling;
        batch->peer = peer;
        batch->length = 0;
        exchange.filling = exchange.open[peer] = batch;
    }
    return exchange.open[peer];
}

void ts_exchange_post(int peer, TsRecordKind kind, const TsWarehouseEntry *entry, TsWord word)
{
    int variable = entry != NULL ? entry->variable : 0;
    int rank = ts_eduction.variables[variable].rank;
    Batch *batch = batch_for(peer, HEADER_WORDS + rank);

    batch->words[batch->length++] = variable << KIND_BITS | (int)kind;
    batch->words[batch->length++] = word;
    for (int axis = 0; entry != NULL && axis < rank; axis++) {
        batch->words[batch->length++] = entry->context[axis];
    }
    if (!ts_eduction.is_guided) {
        ts_exchange_flush();
    }
}

static void act_on(const TsWord *record, const TsWord *end, int peer)
{
    while (record < end) {
        TsRecordKind kind = (TsRecordKind)(record[0] & ((1 << KIND_BITS) - 1));
        int variable = (int)(record[0] >> KIND_BITS);

        if (kind == TS_RECORD_HUNGER) {
            ts_stealing_hear(peer);
        } else if (kind == TS_RECORD_VALUE) {
            ts_task_receive_value(variable, record + HEADER_WORDS, record[1]);
        } else {
            ts_task_want(variable, record + HEADER_WORDS, record[1], peer, NULL,
                         kind == TS_RECORD_LOAN);
        }
        if (kind == TS_RECORD_LOAN) {
            ts_stealing_was_served(peer);
        }
        record += HEADER_WORDS + ts_eduction.variables[variable].rank;
    }
}

bool ts_exchange_serve(void)
{
    int count = 0;

    for (; ts_eduction.rank_count > 1 && count < MOST_BATCHES_AT_ONCE; count++) {
        int has_come = 0;
        int size = 0;
        MPI_Status status;

        MPI_Test(&exchange.receipt, &has_come, &status);
        if (!has_come) {
            break;
        }
        MPI_Get_count(&status, MPI_BYTE, &size);
        exchange.tallies[RECEIVED]++;
        act_on(exchange.inbox, exchange.inbox + (size_t)size / sizeof(TsWord), status.MPI_SOURCE);
        await_batch();
    }
    ts_stealing_lend();
    ts_exchange_flush();
    return count > 0;
}

bool ts_exchange_is_quiet(int64_t *open_goals)
{
    int is_done = 0;

    *open_goals = ts_eduction.open_goals;
    if (ts_eduction.rank_count == 1) {
        return true;
    }
    if (!exchange.is_in_wave) {
        exchange.tallies[OPEN_GOALS] = ts_eduction.open_goals;
        memcpy(exchange.sums, exchange.tallies, sizeof exchange.sums);
        MPI_Iallreduce(MPI_IN_PLACE, exchange.sums, TALLIES, MPI_INT64_T, MPI_SUM,
                       ts_process_world(), &exchange.wave);
        TS_OBSERVE(send(TS_ALL_OTHER_RANKS, sizeof exchange.sums));
        exchange.is_in_wave = true;
    }
    MPI_Test(&exchange.wave, &is_done, MPI_STATUS_IGNORE);
    if (!is_done) {
        return false;
    }
    bool is_quiet = exchange.sums[SENT] == exchange.sums[RECEIVED] &&
                    memcmp(exchange.sums, exchange.earlier_sums, sizeof exchange.sums) == 0;

    memcpy(exchange.earlier_sums, exchange.sums, sizeof exchange.sums);
    exchange.is_in_wave = false;
    *open_goals = exchange.sums[OPEN_GOALS];
    return is_quiet;
}

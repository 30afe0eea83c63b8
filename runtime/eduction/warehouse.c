/* This rank's part of the warehouse: a chained hash table, and the retirement of its values.
 *
 * A value goes after its last use, where the graph tells which that is. Others go when they have
 * long been unused and memory passes a soft limit. A sample of the retired keys is remembered; if
 * one is demanded again, retiring was a mistake, and the soft limit rises toward the real one. */
#include "runtime/eduction/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BUCKETS = 1 << 10,
    NEIGHBOUR_BITS = 4, /* contexts that differ only in these get neighbouring buckets */
    EPOCH_MASK = 127,
    EPOCHS_IN_LIMIT = 4,
    FIRST_SOFT_MEGABYTES = 48,
    DEFAULT_MEGABYTES = 2048,
    SAMPLED_ONE_IN = 256,
    GHOST_COUNT = 1 << 16,
    MOST_RECOMPUTATIONS = 16, /* of each value, on average */
    LEAST_HOPELESS_REGRETS = 4096,
};

static struct {
    TsWarehouseEntry **buckets;
    size_t mask;
    size_t count;
    size_t soft_limit;
    size_t limit;
    size_t made_in_epoch; /* bytes */
    uint8_t epoch;
    uint64_t *ghosts; /* hashes of the sampled keys that were retired */
    bool has_swept;   /* since the soft limit last rose */
    int64_t regrets;
    int64_t samples;
} warehouse;

void ts_warehouse_start(void)
{
    warehouse.buckets = ts_process_allocate(FIRST_BUCKETS, sizeof(TsWarehouseEntry *));
    warehouse.mask = FIRST_BUCKETS - 1;
    warehouse.ghosts = ts_process_allocate(GHOST_COUNT, sizeof(uint64_t));
    warehouse.limit = (size_t)ts_eduction_setting("TESSERA_WAREHOUSE_MB", DEFAULT_MEGABYTES) << 20;
    warehouse.soft_limit = (size_t)FIRST_SOFT_MEGABYTES << 20;
    if (warehouse.soft_limit > warehouse.limit) {
        warehouse.soft_limit = warehouse.limit;
    }
}

static inline int rank_of(int variable)
{
    return ts_eduction.variables[variable].rank;
}

static inline size_t size_of(int variable)
{
    return sizeof(TsWarehouseEntry) + (size_t)rank_of(variable) * sizeof(TsWord);
}

static inline uint64_t hash_of(int variable, const TsWord *context)
{
    uint64_t hash = (uint64_t)variable;
    uint64_t nearby = 0;

    for (int axis = 0; axis < rank_of(variable); axis++) {
        hash = ts_word_mix(hash, context[axis] >> NEIGHBOUR_BITS);
        nearby = nearby * 17 + ((uint64_t)context[axis] & ((1 << NEIGHBOUR_BITS) - 1));
    }
    return hash + nearby;
}

/* Where a sampled key is remembered; NULL for the others. */
static inline uint64_t *ghost_of(uint64_t hash)
{
    return hash % SAMPLED_ONE_IN == 0 ? &warehouse.ghosts[hash / SAMPLED_ONE_IN % GHOST_COUNT]
                                      : NULL;
}

static inline TsWarehouseEntry *find_in(TsWarehouseEntry *entry, int variable,
                                        const TsWord *context)
{
    for (; entry != NULL; entry = entry->next) {
        int axis = entry->variable == variable ? rank_of(variable) : -1;

        while (axis > 0 && entry->context[axis - 1] == context[axis - 1]) {
            axis--;
        }
        if (axis == 0) {
            break;
        }
    }
    return entry;
}

static void add_buckets(void)
{
    size_t mask = 2 * warehouse.mask + 1;
    TsWarehouseEntry **buckets = ts_process_allocate(mask + 1, sizeof(TsWarehouseEntry *));

    for (size_t bucket = 0; bucket <= warehouse.mask; bucket++) {
        TsWarehouseEntry *next = NULL;

        for (TsWarehouseEntry *entry = warehouse.buckets[bucket]; entry != NULL; entry = next) {
            TsWarehouseEntry **head = &buckets[hash_of(entry->variable, entry->context) & mask];

            next = entry->next;
            entry->next = *head;
            *head = entry;
        }
    }
    free((void *)warehouse.buckets);
    warehouse.buckets = buckets;
    warehouse.mask = mask;
}

static void raise_soft_limit(void)
{
    warehouse.soft_limit =
        warehouse.soft_limit < warehouse.limit / 4 ? 4 * warehouse.soft_limit : warehouse.limit;
    warehouse.has_swept = false;
}

static _Noreturn void fail_for_memory(const TsWarehouseEntry *entry)
{
    char advice[128];

    snprintf(advice, sizeof advice, "; TESSERA_WAREHOUSE_MB sets that limit, which is %zu",
             warehouse.limit >> 20);
    ts_entry_fail(entry, "the warehouse is too small for ", advice);
}

/* With the first mistake the counts of uses end too: a value that is computed again uses its
 * operands again. */
static void note_sample(const TsWarehouseEntry *entry, bool was_retired)
{
    warehouse.samples++;
    if (!was_retired) {
        return;
    }
    warehouse.regrets++;
    if (warehouse.has_swept && warehouse.soft_limit < warehouse.limit) {
        raise_soft_limit();
    }
    if (warehouse.has_swept && warehouse.regrets > LEAST_HOPELESS_REGRETS &&
        warehouse.regrets > MOST_RECOMPUTATIONS * (warehouse.samples - warehouse.regrets)) {
        fail_for_memory(entry);
    }
}

TsWarehouseEntry *ts_warehouse_peek(int variable, const TsWord *context)
{
    return find_in(warehouse.buckets[hash_of(variable, context) & warehouse.mask], variable,
                   context);
}

TsWarehouseEntry *ts_warehouse_find(int variable, const TsWord *context)
{
    uint64_t hash = hash_of(variable, context);
    TsWarehouseEntry **head = &warehouse.buckets[hash & warehouse.mask];
    TsWarehouseEntry *entry = find_in(*head, variable, context);

    if (entry != NULL) {
        entry->epoch = warehouse.epoch;
        return entry;
    }
    const TsVariable *described = &ts_eduction.variables[variable];
    bool is_kept =
        warehouse.regrets > 0 || (described->kept != NULL &&
                                  ts_box_holds_context(described->kept, context, described->rank));

    entry = ts_pool_take(size_of(variable));
    *entry = (TsWarehouseEntry){.next = *head,
                                .variable = (uint16_t)variable,
                                .uses_left = is_kept ? 0 : (uint8_t)described->use_count,
                                .epoch = warehouse.epoch};
    for (int axis = 0; axis < described->rank; axis++) {
        entry->context[axis] = context[axis];
    }
    *head = entry;
    warehouse.made_in_epoch += size_of(variable) + sizeof(TsWarehouseEntry *);
    if (ghost_of(hash) != NULL) {
        note_sample(entry, *ghost_of(hash) == hash);
    }
    if (++warehouse.count > warehouse.mask) {
        add_buckets();
    }
    return entry;
}

static void unlink_entry(TsWarehouseEntry **link, uint64_t hash)
{
    TsWarehouseEntry *entry = *link;

    if (entry->is_known && ghost_of(hash) != NULL) {
        *ghost_of(hash) = hash;
    }
    *link = entry->next;
    warehouse.count--;
    ts_pool_give(entry, size_of(entry->variable));
}

void ts_warehouse_remove(TsWarehouseEntry *entry)
{
    uint64_t hash = hash_of(entry->variable, entry->context);
    TsWarehouseEntry **link = &warehouse.buckets[hash & warehouse.mask];

    while (*link != entry) {
        link = &(*link)->next;
    }
    unlink_entry(link, hash);
}

void ts_warehouse_release(TsWarehouseEntry *entry, bool was_used)
{
    entry->holders--;
    entry->epoch = warehouse.epoch;
    if (was_used && entry->uses_left > 0 && --entry->uses_left == 0 && entry->holders == 0) {
        ts_warehouse_remove(entry);
    }
}

static size_t bytes_in_use(void)
{
    return ts_pool_bytes() + (warehouse.mask + 1) * sizeof(TsWarehouseEntry *) + ts_places_bytes();
}

static void sweep(int least_age, bool spares_costly)
{
    for (size_t bucket = 0; bucket <= warehouse.mask; bucket++) {
        TsWarehouseEntry **link = &warehouse.buckets[bucket];

        while (*link != NULL) {
            TsWarehouseEntry *entry = *link;

            if (entry->is_known && entry->holders == 0 &&
                ((warehouse.epoch - entry->epoch) & EPOCH_MASK) >= least_age &&
                !(spares_costly && ts_eduction.variables[entry->variable].is_costly)) {
                unlink_entry(link, hash_of(entry->variable, entry->context));
            } else {
                link = &entry->next;
            }
        }
    }
    warehouse.has_swept = true;
}

static bool is_crowded(void)
{
    return bytes_in_use() > warehouse.soft_limit - warehouse.soft_limit / 8;
}

void ts_warehouse_tidy(const TsWarehouseEntry *current)
{
    if (warehouse.made_in_epoch > warehouse.soft_limit / EPOCHS_IN_LIMIT) {
        warehouse.made_in_epoch = 0;
        warehouse.epoch = (warehouse.epoch + 1) & EPOCH_MASK;
    }
    if (bytes_in_use() <= warehouse.soft_limit) {
        return;
    }
    sweep(2, true);
    if (is_crowded() && warehouse.soft_limit < warehouse.limit) {
        raise_soft_limit();
        return;
    }
    for (int least_age = 1; least_age >= 0 && is_crowded(); least_age--) {
        sweep(least_age, false);
    }
    if (is_crowded()) {
        fail_for_memory(current);
    }
}

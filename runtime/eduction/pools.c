/* Memory for entries and frames: a free list for each size. */
#include "runtime/eduction/machine.h"

#include <stdlib.h>

enum {
    GRAIN = 8,
    LARGEST_POOLED = 1024,
    CHUNK_BYTES = 1 << 18,
};

static struct {
    void *free_lists[LARGEST_POOLED / GRAIN + 1];
    char *next;
    size_t room;
    size_t bytes;
} pools;

void *ts_pool_take(size_t size)
{
    pools.bytes += size;
    if (size > LARGEST_POOLED) {
        return ts_process_allocate(size, 1);
    }
    void *memory = pools.free_lists[size / GRAIN];

    if (memory != NULL) {
        pools.free_lists[size / GRAIN] = *(void **)memory;
        return memory;
    }
    if (pools.room < size) {
        pools.next = ts_process_allocate(CHUNK_BYTES, 1);
        pools.room = CHUNK_BYTES;
    }
    pools.next += size;
    pools.room -= size;
    return pools.next - size;
}

void ts_pool_give(void *memory, size_t size)
{
    pools.bytes -= size;
    if (size > LARGEST_POOLED) {
        free(memory);
        return;
    }
    *(void **)memory = pools.free_lists[size / GRAIN];
    pools.free_lists[size / GRAIN] = memory;
}

size_t ts_pool_bytes(void)
{
    return pools.bytes;
}

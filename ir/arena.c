/* Bump allocation in chunks, and string interning. */
#include "ir/arena.h"

#include <stdalign.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CHUNK_BYTES = 1024,
    LARGEST_CHUNK_BYTES = 1 << 14,
    GROWTH_DIVISOR = 8, /* slowly, since most arenas are small and keep their last chunk's rest */
    FIRST_LIST_CAPACITY = 4,
    RECENT_STRINGS = 4093,
};

struct TsArena {
    GPtrArray *chunks;
    char *next;
    gsize room;
    gsize chunk_bytes;
};

TsArena *ts_arena_new(void)
{
    TsArena *arena = g_new0(TsArena, 1);
    arena->chunks = g_ptr_array_new_with_free_func(g_free);
    arena->chunk_bytes = FIRST_CHUNK_BYTES;
    return arena;
}

void ts_arena_free(TsArena *arena)
{
    if (arena == NULL) {
        return;
    }
    g_ptr_array_unref(arena->chunks);
    g_free(arena);
}

void *ts_arena_allocate(TsArena *arena, gsize size)
{
    const gsize alignment = alignof(double);
    gsize padded = (MAX(size, 1) + alignment - 1) / alignment * alignment;
    if (padded > arena->room && padded > arena->chunk_bytes / 4) {
        void *large = g_malloc0(padded);
        g_ptr_array_add(arena->chunks, large);
        return large;
    }
    if (padded > arena->room) {
        arena->room = MAX(padded, arena->chunk_bytes);
        arena->next = g_malloc0(arena->room);
        arena->chunk_bytes =
            MIN(arena->chunk_bytes + arena->room / GROWTH_DIVISOR, (gsize)LARGEST_CHUNK_BYTES);
        g_ptr_array_add(arena->chunks, arena->next);
    }
    void *memory = arena->next;
    arena->next += padded;
    arena->room -= padded;
    return memory;
}

void *ts_arena_duplicate(TsArena *arena, const void *bytes, gsize size)
{
    void *copy = ts_arena_allocate(arena, size);
    if (size > 0) {
        memcpy(copy, bytes, size);
    }
    return copy;
}

char *ts_arena_string(TsArena *arena, const char *text)
{
    return text == NULL ? NULL : ts_arena_duplicate(arena, text, strlen(text) + 1);
}

char *ts_arena_printf(TsArena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ts_arena_string(arena, text);
}

/* Not g_intern_string(), whose table leaks by design as it grows, and so would hide real leaks. */
const char *ts_intern(const char *text)
{
    static GMutex lock;
    static GStringChunk *strings;
    static _Thread_local const char *recent[RECENT_STRINGS]; /* so that threads seldom meet here */
    if (text == NULL) {
        return NULL;
    }
    const char **copy = &recent[g_str_hash(text) % RECENT_STRINGS];
    if (*copy == text || (*copy != NULL && strcmp(*copy, text) == 0)) {
        return *copy;
    }
    g_mutex_lock(&lock);
    if (strings == NULL) {
        strings = g_string_chunk_new(1 << 16);
    }
    *copy = g_string_chunk_insert_const(strings, text);
    g_mutex_unlock(&lock);
    return *copy;
}

const char *ts_intern_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ts_intern(text);
}

void *ts_list_grow(TsArena *arena, void *items, int count, int *capacity, gsize item_size)
{
    if (count < *capacity) {
        return items;
    }
    *capacity = MAX(2 * count, FIRST_LIST_CAPACITY);
    void *larger = ts_arena_allocate(arena, (gsize)*capacity * item_size);
    if (count > 0) {
        memcpy(larger, items, (gsize)count * item_size);
    }
    return larger;
}

bool ts_names_contain(const TsNames *names, const char *name)
{
    TS_FOR_EACH (present, *names) {
        if (present == name) {
            return true;
        }
    }
    return false;
}

bool ts_names_add(TsArena *arena, TsNames *names, const char *name)
{
    if (ts_names_contain(names, name)) {
        return false;
    }
    TS_PUSH(arena, names, name);
    return true;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void ts_names_sort(TsNames *names)
{
    if (names->count > 1) {
        qsort((void *)names->items, (size_t)names->count, sizeof(const char *), compare_names);
    }
}

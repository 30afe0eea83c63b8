/* The linker's table of cross references: for each symbol the object that defines it, and then
 * those that want it. */
#include "compiler/program/link.h"

#include <string.h>

struct TsCrossReferences {
    TsArena *arena;
    GHashTable *objects; /* a symbol to the TsNames of the objects that mention it */
    GHashTable *symbols; /* an object to the TsNames that it mentions */
};

static TsNames entry(GHashTable *entries, const char *key)
{
    const TsNames *names = g_hash_table_lookup(entries, ts_intern(key));
    return names != NULL ? *names : (TsNames){0};
}

static const char *definer_of(const TsCrossReferences *table, const char *symbol)
{
    TsNames objects = entry(table->objects, symbol);
    return objects.count > 0 ? objects.items[0] : "";
}

static void add_entry(TsArena *arena, GHashTable *entries, const char *key, const char *name)
{
    TsNames *names = g_hash_table_lookup(entries, key);
    if (names == NULL) {
        names = TS_NEW(arena, TsNames);
        g_hash_table_insert(entries, (gpointer)key, names);
    }
    TS_PUSH(arena, names, name);
}

TsCrossReferences *ts_cross_references_new(const char *map)
{
    TsCrossReferences *table = g_new(TsCrossReferences, 1);
    *table = (TsCrossReferences){ts_arena_new(), g_hash_table_new(NULL, NULL),
                                 g_hash_table_new(NULL, NULL)};
    const char *start = strstr(map, "Cross Reference Table");
    const char *symbol = NULL;
    for (const char *next = start != NULL ? start : ""; *next != '\0';) {
        const char *end = strchrnul(next, '\n');
        g_autofree char *line = g_strndup(next, (gsize)(end - next));
        int length = (int)strcspn(line, " ");
        symbol = length > 0 ? ts_intern_printf("%.*s", length, line) : symbol;
        const char *object = ts_intern(g_strstrip(line + length));
        if (*object != '\0') {
            add_entry(table->arena, table->objects, symbol, object);
            add_entry(table->arena, table->symbols, object, symbol);
        }
        next = *end != '\0' ? end + 1 : end;
    }
    return table;
}

void ts_cross_references_free(TsCrossReferences *table)
{
    g_hash_table_unref(table->objects);
    g_hash_table_unref(table->symbols);
    ts_arena_free(table->arena);
    g_free(table);
}

static bool is_outside(const TsCrossReferences *table, const char *object)
{
    TsNames ours = entry(table->objects, TS_GUARD_SYMBOL);
    return !ts_names_contain(&ours, object);
}

static int count_outside(const TsCrossReferences *table, TsNames objects)
{
    int count = 0;
    TS_FOR_EACH (object, objects) {
        count += is_outside(table, object) ? 1 : 0;
    }
    return count;
}

bool ts_cross_references_is_outside(const TsCrossReferences *table, const char *symbol)
{
    return count_outside(table, entry(table->objects, symbol)) > 0;
}

bool ts_cross_references_is_defined_outside(const TsCrossReferences *table, const char *symbol)
{
    /* The table does not say that a symbol is undefined, but then one object alone mentions it. */
    TsNames objects = entry(table->objects, symbol);
    return objects.count > 1 && is_outside(table, objects.items[0]);
}

int ts_cross_references_count(const TsCrossReferences *table, const char *object)
{
    return entry(table->symbols, object).count;
}

static void reach_users(const TsCrossReferences *table, TsArena *arena, const char *symbol,
                        TsNames *reached)
{
    TsNames objects = entry(table->objects, symbol);
    TS_FOR_EACH (object, objects) {
        if (object_index > 0 && is_outside(table, object)) {
            ts_names_add(arena, reached, object);
        }
    }
}

TsNames ts_cross_references_callers(const TsCrossReferences *table, TsArena *arena, TsNames targets)
{
    TsNames reached = {0};
    TsNames callers = {0};
    TS_FOR_EACH (target, targets) {
        reach_users(table, arena, target, &reached);
    }
    TS_FOR_EACH (object, reached) {
        TsNames symbols = entry(table->symbols, object);
        TS_FOR_EACH (symbol, symbols) {
            TsNames objects = entry(table->objects, symbol);
            if (definer_of(table, symbol) != object) {
                continue;
            }
            reach_users(table, arena, symbol, &reached);
            if (count_outside(table, objects) < objects.count || strcmp(symbol, "main") == 0) {
                TS_PUSH(arena, &callers, symbol);
            }
        }
    }
    return callers;
}

static const char *const system_clocks[] = {"clock", "clock_gettime", "getrusage", "gettimeofday",
                                            "time",  "times",         NULL};

static const char *clock_of(const TsCrossReferences *table, const char *object)
{
    static const char *const harmless[] = {"_GLOBAL_OFFSET_TABLE_", "__stack_chk_fail", "sysconf",
                                           NULL};
    const char *offered = NULL;
    bool reads_clock = false;
    TsNames symbols = entry(table->symbols, object);
    TS_FOR_EACH (symbol, symbols) {
        g_autofree char *name = g_strndup(symbol, strcspn(symbol, "@")); /* less its version */
        if (g_strv_contains(system_clocks, name)) {
            reads_clock = true;
        } else if (!g_strv_contains(harmless, name)) {
            if (offered != NULL || definer_of(table, symbol) != object) {
                return NULL;
            }
            offered = symbol;
        }
    }
    return reads_clock ? offered : NULL;
}

TsNames ts_cross_references_clocks(const TsCrossReferences *table, TsArena *arena)
{
    TsNames clocks = {0};
    TsNames ours = entry(table->objects, TS_GUARD_SYMBOL);
    TS_FOR_EACH (object, ours) {
        TsNames symbols = entry(table->symbols, object);
        TS_FOR_EACH (symbol, symbols) {
            const char *definer = definer_of(table, symbol);
            if (is_outside(table, definer) && clock_of(table, definer) == symbol) {
                ts_names_add(arena, &clocks, symbol);
            }
        }
    }
    return clocks;
}

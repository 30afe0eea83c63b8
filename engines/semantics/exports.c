/* Building, searching and dumping the SYMBOLS fact. */
#include "engines/semantics/exports.h"

#include <stdlib.h>
#include <string.h>

#include "ir/tree.h"
#include "ir/visible.h"

#define SOURCELESS_PREFIX "<module>"

const char *ts_exports_sourceless_key(const char *module)
{
    return ts_intern_printf(SOURCELESS_PREFIX "%s", module);
}

const char *ts_exports_sourceless_module(const char *key)
{
    if (!g_str_has_prefix(key, SOURCELESS_PREFIX)) {
        return NULL;
    }
    return ts_intern(key + strlen(SOURCELESS_PREFIX));
}

TsExports *ts_exports_new_module(TsArena *arena, const char *module)
{
    TsProcedure *procedure = TS_NEW(arena, TsProcedure);
    procedure->kind = TS_PROCEDURE_MODULE;
    procedure->name = module;
    procedure->key = module;
    procedure->scope = TS_NEW(arena, TsScope);
    procedure->scope->procedure = procedure;

    TsExports *exports = TS_NEW(arena, TsExports);
    exports->key = ts_exports_sourceless_key(module);
    exports->unit = TS_NEW(arena, TsUnit);
    exports->unit->key = module;
    exports->unit->procedure = procedure;
    return exports;
}

void ts_exports_add(TsArena *arena, TsExports *exports, const char *name, TsSymbol *symbol)
{
    TS_PUSH(arena, &exports->names, ((TsExport){name, symbol}));
}

static int compare_exports(const void *left, const void *right)
{
    const TsExport *first = left;
    const TsExport *second = right;
    int order = strcmp(first->name, second->name);
    return order != 0 ? order : first->symbol->id - second->symbol->id;
}

void ts_exports_sort(TsExports *exports)
{
    if (exports->names.count > 1) {
        qsort(exports->names.items, exports->names.count, sizeof(TsExport), compare_exports);
    }
    ts_names_sort(&exports->exceptions);
    g_autoptr(TsArena) scratch = ts_arena_new();
    TsNames all = {0};
    TsNames offered = {0};
    TS_FOR_EACH (entry, exports->names) {
        TS_PUSH(scratch, &all, entry.name);
        if (ts_exports_is_public(exports, entry.name)) {
            TS_PUSH(scratch, &offered, entry.name);
        }
    }
    exports->roll = ts_roll_new(all);
    exports->public_roll = ts_roll_new(offered);
}

int ts_exports_position(const TsExports *exports, const char *name)
{
    int low = 0;
    int high = exports->names.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (strcmp(exports->names.items[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool ts_exports_is_public(const TsExports *exports, const char *name)
{
    const TsNames *listed = &exports->exceptions;
    bool is_listed =
        listed->count > 0 && bsearch((const void *)&name, (const void *)listed->items,
                                     listed->count, sizeof(const char *), compare_names) != NULL;
    return is_listed == exports->private_by_default;
}

static void dump_use(const TsDeclaration *use, GString *out)
{
    g_string_append_printf(out, "use %s%s%s", use->name, use->intrinsic_module ? " intrinsic" : "",
                           use->only ? " only" : "");
    TS_FOR_EACH (rename, use->renames) {
        g_string_append_printf(out, " %s=>%s", rename.local, rename.original);
    }
    g_string_append_c(out, '\n');
}

static void dump_implicit_types(const TsExports *exports, GString *out)
{
    g_string_append(out, "implicit");
    for (int letter = 0; letter < TS_LETTER_COUNT; letter++) {
        TsType type = exports->implicit[letter];
        g_string_append_printf(out, " %d/%d/%d/%d", type.category, type.kind,
                               type.derived ? type.derived->id : -1, type.polymorphic);
        if (type.length) {
            ts_expression_dump(type.length, out);
        }
    }
    g_string_append_c(out, '\n');
}

void ts_exports_dump(const void *fact, GString *out)
{
    const TsExports *exports = fact;
    g_string_append_printf(out, "symbols of %s%s\n", exports->key,
                           exports->is_incomplete ? " (incomplete)" : "");
    if (!exports->unit) {
        g_string_append_printf(out, "missing: %s\n",
                               exports->failure ? exports->failure : "not found");
        return;
    }
    if (exports->parent) {
        g_string_append_printf(out, "parent %s\n", exports->parent);
    }
    TS_FOR_EACH (use, exports->uses) {
        dump_use(use, out);
    }
    g_string_append(out, exports->private_by_default ? "private except" : "public except");
    TS_FOR_EACH (name, exports->exceptions) {
        g_string_append_printf(out, " %s", name);
    }
    g_string_append_c(out, '\n');
    dump_implicit_types(exports, out);
    TS_FOR_EACH (entry, exports->names) {
        g_string_append_printf(out, "name %s #%d\n", entry.name, entry.symbol->id);
    }
    ts_unit_dump(exports->unit, out);
}

/* Finding units in the outline, by binary search on their keys and those of their entries. */
#include "ir/outline.h"

#include <stdlib.h>
#include <string.h>

static const char stub_prefix[] = "<stub>";

static int compare_keys(const void *first, const void *second)
{
    return strcmp(((const TsOutlineKey *)first)->key, ((const TsOutlineKey *)second)->key);
}

void ts_outline_index(TsArena *arena, TsOutline *outline)
{
    outline->keys.count = 0;
    TS_FOR_EACH (unit, outline->units) {
        TS_PUSH(arena, &outline->keys, ((TsOutlineKey){unit->key, unit}));
        TS_FOR_EACH (entry, unit->entries) {
            const char *key =
                unit->module != NULL ? ts_intern_printf("%s::%s", unit->module, entry) : entry;
            TS_PUSH(arena, &outline->keys, ((TsOutlineKey){key, unit}));
        }
    }
    TS_FOR_EACH (stub, outline->stubs) {
        TS_PUSH(arena, &outline->keys, ((TsOutlineKey){stub->key, stub}));
    }
    if (outline->keys.count > 0) {
        qsort(outline->keys.items, (gsize)outline->keys.count, sizeof(TsOutlineKey), compare_keys);
    }
}

static const TsOutlineUnit *find_unit_or_entry(const TsOutline *outline, const char *key)
{
    if (key == NULL || outline->keys.count == 0) {
        return NULL;
    }
    TsOutlineKey wanted = {key, NULL};
    const TsOutlineKey *found = bsearch(&wanted, outline->keys.items, (gsize)outline->keys.count,
                                        sizeof(TsOutlineKey), compare_keys);
    return found != NULL ? found->unit : NULL;
}

const TsOutlineUnit *ts_outline_find(const TsOutline *outline, const char *key)
{
    const TsOutlineUnit *unit = find_unit_or_entry(outline, key);
    return unit != NULL && strcmp(unit->key, key) == 0 ? unit : NULL;
}

const TsOutlineUnit *ts_outline_find_external(const TsOutline *outline, const char *name)
{
    const TsOutlineUnit *unit = find_unit_or_entry(outline, name);
    if (unit == NULL || unit->module != NULL) {
        return NULL;
    }
    bool is_procedure =
        unit->kind == TS_PROCEDURE_SUBROUTINE || unit->kind == TS_PROCEDURE_FUNCTION;
    return is_procedure ? unit : NULL;
}

const char *ts_outline_stub_key(const char *name)
{
    return ts_intern_printf("%s%s", stub_prefix, name);
}

bool ts_outline_is_stub_key(const char *key)
{
    return g_str_has_prefix(key, stub_prefix);
}

const TsOutlineUnit *ts_outline_find_stub(const TsOutline *outline, const char *name)
{
    g_autofree char *key = g_strconcat(stub_prefix, name, NULL);
    return find_unit_or_entry(outline, key);
}

const TsOutlineUnit *ts_outline_find_owner(const TsOutline *outline, const char *procedure_key)
{
    const TsOutlineUnit *unit = find_unit_or_entry(outline, procedure_key);
    if (unit != NULL || procedure_key == NULL) {
        return unit;
    }
    const char *separator = g_strrstr(procedure_key, "::");
    if (separator == NULL) {
        return NULL;
    }
    g_autofree char *host_key = g_strndup(procedure_key, (gsize)(separator - procedure_key));
    const TsOutlineUnit *host = ts_outline_find_owner(outline, host_key);
    if (host == NULL || host->kind == TS_PROCEDURE_MODULE || host->kind == TS_PROCEDURE_SUBMODULE) {
        return NULL;
    }
    return host;
}

static void dump_names(const char *heading, const TsNames *names, GString *out)
{
    if (names->count > 0) {
        g_string_append_printf(out, "; %s", heading);
    }
    TS_FOR_EACH (name, *names) {
        g_string_append_printf(out, " %s", name);
    }
}

void ts_outline_dump(const TsOutline *outline, GString *out)
{
    static const char *const kind_names[] = {
        [TS_PROCEDURE_PROGRAM] = "program",     [TS_PROCEDURE_SUBROUTINE] = "subroutine",
        [TS_PROCEDURE_FUNCTION] = "function",   [TS_PROCEDURE_MODULE] = "module",
        [TS_PROCEDURE_SUBMODULE] = "submodule", [TS_PROCEDURE_BLOCK_DATA] = "block data",
    };
    if (outline->has_errors) {
        g_string_append(out, "has errors\n");
    }
    TS_FOR_EACH (unit, outline->units) {
        g_string_append_printf(out, "%s %s in %s", kind_names[unit->kind], unit->key, unit->file);
        if (unit->module != NULL) {
            g_string_append_printf(out, "; within %s", unit->module);
        }
        dump_names("uses", &unit->uses, out);
        dump_names("uses intrinsic", &unit->intrinsic_uses, out);
        dump_names("entries", &unit->entries, out);
        g_string_append_c(out, '\n');
    }
    const char *file = NULL;
    TS_FOR_EACH (stub, outline->stubs) {
        if (stub->file != file) {
            file = stub->file;
            g_string_append_printf(out, "%sstubs in %s:", stub_index > 0 ? "\n" : "", file);
        }
        g_string_append_printf(out, " %s", stub->name);
        dump_names("uses", &stub->uses, out);
        dump_names("uses intrinsic", &stub->intrinsic_uses, out);
    }
    g_string_append(out, file != NULL ? "\n" : "");
}

TsProcedureKind ts_outline_kind_of(const TsSyntax *unit)
{
    switch (unit->kind) {
    case TS_SYNTAX_PROGRAM:
        return TS_PROCEDURE_PROGRAM;
    case TS_SYNTAX_FUNCTION:
        return TS_PROCEDURE_FUNCTION;
    case TS_SYNTAX_MODULE:
        return TS_PROCEDURE_MODULE;
    case TS_SYNTAX_SUBMODULE:
        return TS_PROCEDURE_SUBMODULE;
    case TS_SYNTAX_BLOCK_DATA:
        return TS_PROCEDURE_BLOCK_DATA;
    default:
        return TS_PROCEDURE_SUBROUTINE;
    }
}

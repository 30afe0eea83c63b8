/* Keeps the unit's list of visible names, and makes sure that each imported symbol is visible by
 * its `name`, since the node program spells a symbol in one way only. */
#include "engines/semantics/names.h"
#include "ir/library.h"
#include "ir/visible.h"

void ts_visibility_add(TsSemantics *semantics, const char *name)
{
    ts_unit_add_visible(semantics->builder.arena, semantics->builder.unit, name);
}

static void add_roll(TsSemantics *semantics, const char *roll)
{
    if (roll != NULL) {
        ts_names_add(semantics->builder.arena, &semantics->builder.unit->visible_rolls, roll);
    }
}

/* May add a name that a module on the way makes private, which does no harm. */
static void add_use(TsSemantics *semantics, const TsDeclaration *use)
{
    TS_FOR_EACH (rename, use->renames) {
        ts_visibility_add(semantics, rename.local);
    }
    const TsExports *module = use->only ? NULL : ts_imports_module(semantics, use);
    if (!module || !g_hash_table_add(semantics->names->listed, (gpointer)module)) {
        return;
    }
    ts_visibility_add(semantics, use->name);
    add_roll(semantics, module->public_roll);
    TS_FOR_EACH (inner, module->uses) {
        add_use(semantics, inner);
    }
}

void ts_visibility_add_use(TsSemantics *semantics, const TsDeclaration *use)
{
    ts_visibility_add(semantics, use->name);
    add_use(semantics, use);
}

void ts_visibility_add_host(TsSemantics *semantics, const TsExports *host)
{
    ts_visibility_add(semantics, host->unit->procedure->name);
    add_roll(semantics, host->roll);
    TS_FOR_EACH (use, host->uses) {
        add_use(semantics, use);
    }
}

/* Settling names. */

/* Puts `use module, only:` first in the scope. */
static TsDeclaration *add_only(TsSemantics *semantics, TsScope *scope, const char *module)
{
    TsArena *arena = semantics->builder.arena;
    TsDeclaration *use = TS_NEW(arena, TsDeclaration);
    use->kind = TS_DECLARATION_USE;
    use->name = module;
    use->only = true;
    TS_PUSH(arena, &scope->declarations, use);
    for (int index = scope->declarations.count - 1; index > 0; index--) {
        scope->declarations.items[index] = scope->declarations.items[index - 1];
    }
    scope->declarations.items[0] = use;
    return use;
}

static void add_rename(TsSemantics *semantics, TsDeclaration *use, const char *local,
                       const char *original)
{
    TS_PUSH(semantics->builder.arena, &use->renames, ((TsRename){local, original, false}));
}

static bool is_module_scope(const TsScope *scope)
{
    return scope->procedure->kind == TS_PROCEDURE_MODULE;
}

/* Makes the symbol's new name visible wherever the mention's name is. */
static void add_alias(TsSemantics *semantics, const TsMention *mention)
{
    TsScope *scope = mention->scope->scope;
    bool is_own_use = scope != NULL;
    if (!is_own_use) {
        scope = semantics->names->top->scope;
    }
    TsDeclaration *use = add_only(semantics, scope, mention->use->name);
    use->intrinsic_module = mention->use->intrinsic_module;
    add_rename(semantics, use, mention->symbol->name, mention->original);
    if (is_own_use) {
        /* The rename alone would hide the original name. */
        add_rename(semantics, use, mention->local, mention->original);
    }
    if (is_module_scope(scope)) {
        TsDeclaration *access = TS_NEW(semantics->builder.arena, TsDeclaration);
        *access = (TsDeclaration){
            .kind = TS_DECLARATION_ACCESS, .name = mention->symbol->name, .is_private = true};
        TS_PUSH(semantics->builder.arena, &scope->declarations, access);
    }
}

static bool is_printed_by_name(const TsSymbol *symbol)
{
    return symbol->kind != TS_SYMBOL_GENERIC && symbol->kind != TS_SYMBOL_TEMPLATE &&
           symbol->kind != TS_SYMBOL_PROCESSORS &&
           (symbol->kind != TS_SYMBOL_INTRINSIC || ts_library_find(symbol->module_name) == NULL);
}

/* An entity that the source calls by several names gets a new one, which all scopes share. */
static void settle_mentioned(TsSemantics *semantics)
{
    const TsNameState *state = semantics->names;
    g_autoptr(GHashTable) renamed = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (mention, state->mentions) {
        TsSymbol *symbol = mention.symbol;
        if (mention.local != symbol->name && is_printed_by_name(symbol) &&
            g_hash_table_add(renamed, symbol)) {
            symbol->name = ts_build_fresh_name(&semantics->builder, symbol->name);
        }
    }
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (mention, state->mentions) {
        if (!mention.use || !g_hash_table_contains(renamed, mention.symbol)) {
            continue;
        }
        bool is_in_module = mention.scope->scope && is_module_scope(mention.scope->scope);
        if (!is_in_module || g_hash_table_add(done, mention.symbol)) {
            add_alias(semantics, &mention);
        }
    }
}

/* Whether the symbol's name means it in every scope of the unit. */
static bool is_visible_everywhere(TsSemantics *semantics, const TsSymbol *symbol)
{
    const TsNameState *state = semantics->names;
    bool is_visible = false;
    TS_FOR_EACH (scope, state->scopes) {
        if (scope->is_summary || scope->is_interface_body) {
            continue;
        }
        if (g_hash_table_contains(scope->symbols, symbol->name)) {
            return false;
        }
        const TsSymbol *meant = ts_imports_peek_scope(semantics, scope, symbol->name);
        if (meant && (meant->module != symbol->module || meant->module_name != symbol->name)) {
            return false;
        }
        is_visible = is_visible || (meant && (scope == state->top || scope->host));
    }
    return is_visible;
}

/* Whether a USE of the symbol's own module can be added, and would give it. */
static bool can_be_used(TsSemantics *semantics, const TsSymbol *symbol)
{
    TsDeclaration use = {.name = symbol->module};
    const TsExports *module = ts_imports_module(semantics, &use);
    for (const TsNameScope *scope = semantics->names->top; scope; scope = scope->parent) {
        if (module && scope->host == module) {
            return false;
        }
    }
    return module && ts_imports_peek(semantics, module, symbol->module_name);
}

/* A type, bound or value of something that the source names may need a name as well. */
static void settle_unmentioned(TsSemantics *semantics, TsSymbol *symbol)
{
    if (is_visible_everywhere(semantics, symbol)) {
        return;
    }
    symbol->name = ts_build_fresh_name(&semantics->builder, symbol->name);
    if (can_be_used(semantics, symbol)) {
        TsDeclaration *use = add_only(semantics, semantics->names->top->scope, symbol->module);
        add_rename(semantics, use, symbol->name, symbol->module_name);
    }
}

void ts_visibility_settle(TsSemantics *semantics)
{
    const TsNameState *state = semantics->names;
    settle_mentioned(semantics);
    g_autoptr(GHashTable) mentioned = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (mention, state->mentions) {
        g_hash_table_add(mentioned, mention.symbol);
    }
    bool has_statements = !is_module_scope(state->top->scope) &&
                          state->top->scope->procedure->kind != TS_PROCEDURE_SUBMODULE;
    TS_FOR_EACH (symbol, semantics->builder.unit->symbols) {
        bool is_data = symbol->kind == TS_SYMBOL_TYPE || symbol->kind == TS_SYMBOL_CONSTANT ||
                       symbol->kind == TS_SYMBOL_VARIABLE;
        if (TS_HAS(symbol, CONSTRUCT_INDEX) && symbol->scope) {
            symbol->name = ts_build_fresh_name(&semantics->builder, symbol->name);
        } else if (has_statements && is_data && symbol->module && !symbol->scope &&
                   !g_hash_table_contains(mentioned, symbol)) {
            settle_unmentioned(semantics, symbol);
        }
    }
}

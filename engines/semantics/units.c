/* The engines of semantics: SYMBOLS, what other units can see of a unit, and FORM. */
#include <string.h>

#include "engines/equations/equations.h"
#include "engines/semantics/declarations.h"
#include "engines/semantics/outside/outside.h"
#include "engines/semantics/purity.h"
#include "ir/given.h"
#include "ir/tree.h"

#define INPUTS (TS_INPUT(OPTIONS) | TS_INPUT(OUTLINE) | TS_INPUT(SYNTAX) | TS_INPUT(SYMBOLS))

/* Which other units are needed. */

typedef struct Needs {
    TsArena *arena;
    const TsOutline *outline;
    TsNames modules;
    TsNames externals;
    GHashTable *seen; /* the names that were looked up in the outline */
} Needs;

static void need_uses(Needs *needs, const TsOutlineUnit *unit)
{
    TS_FOR_EACH (name, unit->uses) {
        if (g_hash_table_add(needs->seen, (gpointer)name)) {
            ts_names_add(needs->arena, &needs->modules,
                         ts_imports_module_key(needs->outline, name, false));
        }
    }
    TS_FOR_EACH (name, unit->intrinsic_uses) {
        ts_names_add(needs->arena, &needs->modules, ts_exports_sourceless_key(name));
    }
    if (unit->module) {
        ts_names_add(needs->arena, &needs->modules, unit->module);
    }
}

static void need_modules(Needs *needs, const TsOutlineUnit *unit)
{
    need_uses(needs, unit);
    TS_FOR_EACH (key, needs->modules) {
        const TsOutlineUnit *module = ts_outline_find(needs->outline, key);
        if (module) {
            need_uses(needs, module);
        }
    }
    /* Submodules that are each other's parents must not wait for themselves. */
    if (ts_names_contain(&needs->modules, unit->key)) {
        needs->modules.count = 0;
    }
}

/* Any name may turn out to be a procedure. An explicit stack, since expressions can be deep. */
static void need_externals(Needs *needs, const TsSyntax *root)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_ptr_array_add(stack, (gpointer)root);
    while (stack->len > 0) {
        const TsSyntax *node = g_ptr_array_steal_index_fast(stack, stack->len - 1);
        if ((node->kind == TS_SYNTAX_NAME || node->kind == TS_SYNTAX_ENTITY) &&
            g_hash_table_add(needs->seen, (gpointer)node->text)) {
            const TsOutlineUnit *unit = ts_outline_find_external(needs->outline, node->text);
            if (unit) {
                ts_names_add(needs->arena, &needs->externals, unit->key);
            }
        }
        TS_FOR_EACH (child, node->children) {
            if (child) {
                g_ptr_array_add(stack, child);
            }
        }
    }
}

static bool is_module_kind(TsProcedureKind kind)
{
    return kind == TS_PROCEDURE_MODULE || kind == TS_PROCEDURE_SUBMODULE;
}

static Needs find_needs(TsArena *arena, const TsOutline *outline, const TsOutlineUnit *unit,
                        const TsSyntax *root, bool is_form)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Needs needs = {.arena = arena, .outline = outline, .seen = seen};
    need_modules(&needs, unit);
    if (is_form && !is_module_kind(unit->kind)) {
        g_hash_table_remove_all(seen);
        need_externals(&needs, root);
    }
    needs.seen = NULL;
    return needs;
}

static void gather(TsJob *job, bool is_form)
{
    const char *key = ts_job_key(job);
    ts_job_need(job, TS_FACT_OPTIONS, "");
    if (ts_exports_sourceless_module(key)) {
        return;
    }
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    const TsUnitSyntax *syntax = ts_job_need(job, TS_FACT_SYNTAX, key);
    const TsOutlineUnit *unit = outline ? ts_outline_find(outline, key) : NULL;
    if (!unit || !syntax || !syntax->root) {
        return;
    }
    g_autoptr(TsArena) arena = ts_arena_new();
    Needs needs = find_needs(arena, outline, unit, syntax->root, is_form);
    TS_FOR_EACH (module, needs.modules) {
        ts_job_need(job, TS_FACT_SYMBOLS, module);
    }
    TS_FOR_EACH (external, needs.externals) {
        ts_job_need(job, TS_FACT_SYMBOLS, external);
    }
    ts_outside_need(job, outline, syntax->root, is_form);
}

/* Reading a unit. */

static TsType import_type(TsSemantics *semantics, const TsExports *host, TsType type)
{
    gint64 length = 1;
    if (type.derived) {
        type.derived = ts_imports_copy(semantics, host, type.derived);
    }
    if (type.length && ts_expression_constant(type.length, &length)) {
        type.length = ts_build_integer(&semantics->builder, length);
    } else if (type.length) {
        type.length = ts_build_expression(&semantics->builder, TS_EXPRESSION_STAR);
    }
    return type;
}

/* Opens a scope for the host module with this key, inside those of its own hosts. */
static void open_host(TsSemantics *semantics, const char *key)
{
    TsNameState *state = semantics->names;
    const TsExports *host = ts_names_contain(&state->module_keys, key)
                                ? ts_job_input(state->job, TS_FACT_SYMBOLS, key)
                                : NULL;
    if (ts_imports_are_incomplete(host)) {
        ts_names_give_up(semantics);
    }
    if (!host || !host->unit) {
        return;
    }
    if (host->parent) {
        open_host(semantics, host->parent);
    }
    TsNameScope *scope = ts_names_new_scope(semantics, state->current, NULL);
    scope->host = host;
    TS_FOR_EACH (use, host->uses) {
        TS_PUSH(state->scratch, &scope->uses, use);
    }
    for (int letter = 0; letter < TS_LETTER_COUNT; letter++) {
        scope->implicit[letter] = import_type(semantics, host, host->implicit[letter]);
    }
    ts_names_enter(semantics, scope);
    ts_visibility_add_host(semantics, host);
}

/* An external procedure and its entries are names in a scope around it. */
static void read_external(TsSemantics *semantics, const TsSyntax *root, bool is_summary)
{
    const char *key = semantics->builder.unit->key;
    TsNameScope *around = ts_names_new_scope(semantics, NULL, NULL);
    ts_names_enter(semantics, around);
    TsEntity *entity = ts_procedure_declare(semantics, root, key);
    ts_procedure_read(semantics, root, key, entity, is_summary);
    TS_FOR_EACH (entry, around->entities) {
        ts_entity_complete(semantics, entry->symbol);
    }
}

static void check_parent(TsSemantics *semantics, const TsOutlineUnit *unit, const TsSyntax *root)
{
    const TsOutlineUnit *parent =
        unit->module ? ts_outline_find(semantics->names->outline, unit->module) : NULL;
    if (unit->kind == TS_PROCEDURE_SUBMODULE &&
        (!parent || !is_module_kind(parent->kind) ||
         !ts_names_contain(&semantics->names->module_keys, parent->key))) {
        TS_ERROR(semantics, "missing-module", root->span,
                 "the submodule '%s' has no usable parent among the source files", root->text);
        ts_names_give_up(semantics);
    }
}

static void read_unit(TsSemantics *semantics, const TsOutlineUnit *unit, const TsSyntax *root,
                      bool is_form)
{
    bool is_procedure = root->kind == TS_SYNTAX_SUBROUTINE || root->kind == TS_SYNTAX_FUNCTION;
    bool is_summary = !is_form && !is_module_kind(unit->kind);
    semantics->builder.origin = root->span;
    check_parent(semantics, unit, root);
    if (unit->module) {
        open_host(semantics, unit->module);
    }
    if (is_procedure && !unit->module) {
        read_external(semantics, root, is_summary);
    } else {
        ts_procedure_read(semantics, root, unit->key, NULL, is_summary);
    }
    if (!is_summary) {
        ts_procedure_read_bodies(semantics, semantics->names->top);
    }
}

/* A summary leaves behind the symbols of local names that it had no use for. */
static void drop_unread_symbols(TsSemantics *semantics)
{
    TsSymbols *symbols = &semantics->builder.unit->symbols;
    int kept = 0;
    TS_FOR_EACH (symbol, *symbols) {
        const TsEntity *entity = ts_names_entity(semantics, symbol);
        if (!entity || entity->is_started || !entity->scope->is_summary) {
            symbol->id = kept;
            symbols->items[kept++] = symbol;
        }
    }
    symbols->count = kept;
}

/* Returns false if the program has no such unit. Otherwise the caller frees `names`. */
static bool analyse(TsJob *job, TsSemantics *semantics, bool is_form)
{
    const char *key = ts_job_key(job);
    const TsOutline *outline = ts_job_input(job, TS_FACT_OUTLINE, "");
    const TsUnitSyntax *syntax = ts_job_input(job, TS_FACT_SYNTAX, key);
    const TsOutlineUnit *unit = ts_outline_find(outline, key);
    if (!unit || !syntax->root) {
        return false;
    }
    TsNameState *state = ts_names_new(job, outline);
    Needs needs = find_needs(state->scratch, outline, unit, syntax->root, is_form);
    state->module_keys = needs.modules;
    state->external_keys = needs.externals;
    state->diagnostics = is_form ? ts_job_diagnostics(job) : &state->muted;

    TsUnit *form = TS_NEW(ts_job_arena(job), TsUnit);
    form->key = key;
    form->module = unit->module;
    form->has_errors = is_form && syntax->has_errors;
    *semantics = (TsSemantics){
        .builder = {.arena = ts_job_arena(job), .unit = form},
        .diagnostics = state->diagnostics,
        .options = ts_options_of_file(ts_job_input(job, TS_FACT_OPTIONS, ""), unit->file),
        .names = state,
    };
    read_unit(semantics, unit, syntax->root, is_form);
    drop_unread_symbols(semantics);
    return true;
}

/* FORM. */

/* Errors that no lost declaration can have caused. */
static bool stands_alone(const TsDiagnostic *diagnostic)
{
    static const char *const codes[] = {
        "missing-module",  "not-in-module",        "mapped-twice",    "align-cycle", "align-dummy",
        "block-too-small", "align-outside-target", "processors-rank", NULL};
    return g_strv_contains(codes, diagnostic->code);
}

/* Drops what may follow from an earlier error, and what one directive caused for each array. */
static void prune_diagnostics(TsNameState *state)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TsDiagnostics *diagnostics = state->diagnostics;
    int kept = 0;
    TS_FOR_EACH (diagnostic, diagnostics->list) {
        GString *text = g_string_new(diagnostic->message);
        ts_span_dump(diagnostic->span, text);
        bool is_new = g_hash_table_add(seen, g_string_free(text, FALSE));
        bool is_trusted = !state->is_unreliable || diagnostic_index < state->reliable_count;
        if (is_new && (is_trusted || stands_alone(diagnostic))) {
            diagnostics->list.items[kept++] = diagnostic;
        }
    }
    diagnostics->list.count = kept;
}

static void check_purity(TsSemantics *semantics)
{
    TsNameState *state = semantics->names;
    TsProcedures procedures = {0};
    TS_FOR_EACH (scope, state->scopes) {
        if (scope->syntax && !scope->is_summary && !scope->is_interface_body) {
            TS_PUSH(state->scratch, &procedures, scope->scope->procedure);
        }
    }
    ts_purity_check(&procedures, state->diagnostics);
}

static TsUnit *missing_unit(TsJob *job)
{
    TsUnit *unit = ts_exports_new_module(ts_job_arena(job), ts_job_key(job))->unit;
    unit->has_errors = true;
    return unit;
}

static bool comes_from_equations(const TsOutline *outline, const char *key)
{
    const TsOutlineUnit *unit = outline != NULL ? ts_outline_find(outline, key) : NULL;
    return unit != NULL && ts_file_holds_equations(unit->file);
}

static const void *run_form(TsJob *job)
{
    if (comes_from_equations(ts_job_input(job, TS_FACT_OUTLINE, ""), ts_job_key(job))) {
        const TsEquations *equations = ts_job_input(job, TS_FACT_EQUATIONS, "");
        return ts_unit_copy(ts_job_arena(job), equations->main);
    }
    TsSemantics semantics;
    if (ts_exports_sourceless_module(ts_job_key(job)) || !analyse(job, &semantics, true)) {
        return missing_unit(job);
    }
    TsNameState *state = semantics.names;
    TsUnit *unit = semantics.builder.unit;
    ts_names_enter(&semantics, state->top);
    ts_visibility_settle(&semantics);
    check_purity(&semantics);
    ts_outside_apply(&semantics, true);
    prune_diagnostics(state);
    unit->has_errors =
        unit->has_errors || state->is_unreliable || ts_diagnostics_have_error(state->diagnostics);
    ts_names_free(state);
    return unit;
}

static void gather_form(TsJob *job)
{
    gather(job, true);
    if (comes_from_equations(ts_job_need(job, TS_FACT_OUTLINE, ""), ts_job_key(job))) {
        ts_job_need(job, TS_FACT_EQUATIONS, "");
    }
}

static void dump_form(const void *fact, GString *out)
{
    ts_unit_dump(fact, out);
}

const TsEngine ts_engine_form = {
    .name = "form",
    .scope = TS_SCOPE_UNIT,
    .inputs = INPUTS | TS_INPUT(EQUATIONS),
    .output = TS_FACT_FORM,
    .gather = gather_form,
    .run = run_form,
    .dump = dump_form,
};

/* SYMBOLS. */

/* A number needs no name, so a user need not see the constants that a declaration mentions. */
static bool fold_constant(TsExpression **place, void *data)
{
    (void)data;
    TsExpression *expression = *place;
    gint64 value = 0;
    if (expression->rank != 0 || expression->type.category != TS_TYPE_INTEGER ||
        !ts_expression_constant(expression, &value)) {
        return true;
    }
    *expression = (TsExpression){.kind = TS_EXPRESSION_INTEGER,
                                 .span = expression->span,
                                 .type = expression->type,
                                 .keyword = expression->keyword,
                                 .value = value};
    return false;
}

static void export_names(TsArena *arena, TsExports *exports, const TsNameScope *scope)
{
    TS_FOR_EACH (entity, scope->entities) {
        TsSymbol *symbol = entity->symbol;
        ts_exports_add(arena, exports, symbol->name, symbol);
        if (exports->private_by_default ? TS_HAS(symbol, PUBLIC) : TS_HAS(symbol, PRIVATE)) {
            TS_PUSH(arena, &exports->exceptions, symbol->name);
        }
    }
}

static void export_module(TsArena *arena, TsExports *exports, const TsNameScope *scope)
{
    exports->private_by_default = scope->scope->private_by_default;
    exports->parent = scope->parent ? exports->unit->module : NULL;
    export_names(arena, exports, scope);
    const TsNames *listed =
        exports->private_by_default ? &scope->public_names : &scope->private_names;
    TS_FOR_EACH (name, *listed) {
        TS_PUSH(arena, &exports->exceptions, name);
    }
    TS_FOR_EACH (use, scope->uses) {
        TS_PUSH(arena, &exports->uses, use);
    }
    memcpy(exports->implicit, scope->implicit, sizeof exports->implicit);
}

static const TsExports *read_sourceless(TsJob *job, const char *module)
{
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    const TsExports *exports = ts_intrinsic_module_build(ts_job_arena(job), module, options);
    return exports ? exports : ts_module_file_read(job, module, options);
}

static const void *run_symbols(TsJob *job)
{
    TsArena *arena = ts_job_arena(job);
    const char *module = ts_exports_sourceless_module(ts_job_key(job));
    const TsExports *sourceless = module ? read_sourceless(job, module) : NULL;
    if (sourceless) {
        return sourceless;
    }
    TsExports *exports = TS_NEW(arena, TsExports);
    TsSemantics semantics;
    exports->key = ts_job_key(job);
    if (module || !analyse(job, &semantics, false)) {
        return exports;
    }
    TsNameState *state = semantics.names;
    ts_outside_apply(&semantics, false);
    exports->unit = semantics.builder.unit;
    exports->unit->visible_names = exports->unit->visible_rolls = (TsNames){0};
    exports->is_incomplete = state->is_unreliable;
    if (is_module_kind(exports->unit->procedure->kind)) {
        export_module(arena, exports, state->top);
    } else if (state->top->parent) {
        export_names(arena, exports, state->top->parent);
    }
    TS_FOR_EACH (symbol, exports->unit->symbols) {
        ts_symbol_walk_expressions(symbol, fold_constant, NULL);
        if (symbol->mapping) {
            ts_mapping_walk_expressions(symbol->mapping, fold_constant, NULL);
        }
    }
    ts_exports_sort(exports);
    ts_names_free(state);
    return exports;
}

static void gather_symbols(TsJob *job)
{
    gather(job, false);
}

const TsEngine ts_engine_symbols = {
    .name = "symbols",
    .scope = TS_SCOPE_UNIT,
    .inputs = INPUTS | TS_INPUT(TEXT),
    .output = TS_FACT_SYMBOLS,
    .gather = gather_symbols,
    .run = run_symbols,
    .dump = ts_exports_dump,
};

/* The STORAGE engine: which module and COMMON arrays are distributed, and which dummies can
 * receive a distributed actual. One unit's objection holds for all. */
#include "engines/distribution/plan.h"
#include "engines/distribution/refusal.h"

#include "ir/extent.h"
#include "ir/tree.h"

#include <stdlib.h>
#include <string.h>

typedef struct Planner {
    TsArena *arena;
    TsArena *scratch;
    TsStorage *storage;
    GHashTable *called;
    TsNames handles;
} Planner;

bool ts_symbol_is_global(const TsSymbol *symbol)
{
    return symbol->kind == TS_SYMBOL_VARIABLE && symbol->storage != NULL &&
           (symbol->module != NULL || symbol->storage[0] == '/');
}

bool ts_symbol_has_initial_values(const TsSymbol *array)
{
    return array->initial != NULL || TS_HAS(array, IN_DATA);
}

static TsGlobalArray *find_global(const TsStorage *storage, const TsSymbol *symbol)
{
    TS_FOR_EACH (global, storage->globals) {
        if (global->storage == symbol->storage && global->offset == symbol->storage_offset) {
            return global;
        }
    }
    return NULL;
}

const TsGlobalArray *ts_storage_global(const TsStorage *storage, const TsSymbol *symbol)
{
    return ts_symbol_is_global(symbol) ? find_global(storage, symbol) : NULL;
}

const char **ts_storage_refusals(TsArena *arena, const TsStorage *storage, const TsUnit *unit)
{
    const char **refusals = ts_refusals_find(arena, storage->objects, unit);
    const char **keys = ts_object_keys(arena, unit);
    TS_FOR_EACH (symbol, unit->symbols) {
        const TsObjectArray *array = ts_objects_array(storage->objects, keys[symbol->id]);
        if (array != NULL && array->refusal != NULL) {
            refusals[symbol->id] = array->refusal;
        }
    }
    for (int id = 0; storage->distributes_nothing && id < unit->symbols.count; id++) {
        refusals[id] = "the program is not distributed";
    }
    return refusals;
}

static int compare_procedures(const void *left, const void *right)
{
    return strcmp((*(TsProcedurePlan *const *)left)->key, (*(TsProcedurePlan *const *)right)->key);
}

const TsProcedurePlan *ts_storage_procedure(const TsStorage *storage, const char *key)
{
    if (key == NULL || storage->procedures.count == 0) {
        return NULL;
    }
    const TsProcedurePlan wanted = {.key = key};
    const TsProcedurePlan *handle = &wanted;
    TsProcedurePlan **found =
        bsearch(&handle, storage->procedures.items, (size_t)storage->procedures.count,
                sizeof(TsProcedurePlan *), compare_procedures);
    return found != NULL ? *found : NULL;
}

static const char *describe_view(const TsSymbol *symbol)
{
    g_autoptr(GString) view = g_string_new(NULL);
    g_string_append_printf(view, "%d*%d", symbol->type.category, symbol->type.kind);
    for (int axis = 0; axis < symbol->rank; axis++) {
        gint64 lower = 0;
        gint64 upper = 0;
        ts_symbol_constant_bounds(symbol, axis, &lower, &upper);
        g_string_append_printf(view, ",%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT, lower, upper);
    }
    return ts_intern(view->str);
}

static const char *name_handle(Planner *planner, const TsSymbol *symbol)
{
    int length = (int)strlen(symbol->storage) - 2;
    const char *stem = length > 0 ? ts_intern_printf("%.*s_%.28s", MIN(length, 28),
                                                     symbol->storage + 1, symbol->name)
                                  : ts_intern_printf("blank_%.28s", symbol->name);
    const char *name = stem;
    for (int number = 2; !ts_names_add(planner->scratch, &planner->handles, name); number++) {
        name = ts_intern_printf("%s_%d", stem, number);
    }
    return name;
}

static void collect_globals(Planner *planner, const TsUnit *unit)
{
    TS_FOR_EACH (symbol, unit->symbols) {
        if (!ts_symbol_is_global(symbol) || !ts_symbol_is_mapped(symbol) ||
            TS_HAS(symbol, POINTER)) {
            continue;
        }
        TsGlobalArray *global = find_global(planner->storage, symbol);
        if (global == NULL) {
            global = TS_NEW(planner->arena, TsGlobalArray);
            global->storage = symbol->storage;
            global->offset = symbol->storage_offset;
            global->size = symbol->storage_size;
            global->view = describe_view(symbol);
            global->handle = symbol->in_common ? name_handle(planner, symbol) : NULL;
            TS_PUSH(planner->arena, &planner->storage->globals, global);
        }
        global->axes |= ts_layout_axes(symbol);
    }
}

static bool shares_bytes(const TsGlobalArray *global, const TsSymbol *symbol)
{
    if (global->storage != symbol->storage) {
        return false;
    }
    return global->offset == symbol->storage_offset || global->size < 0 ||
           symbol->storage_size < 0 ||
           (symbol->storage_offset < global->offset + global->size &&
            global->offset < symbol->storage_offset + symbol->storage_size);
}

static const char *objection(const TsGlobalArray *global, const TsSymbol *symbol,
                             const char *refusal)
{
    if (global->handle != NULL &&
        (symbol->storage_offset != global->offset || symbol->storage_size != global->size ||
         describe_view(symbol) != global->view)) {
        return "the declarations of its COMMON block disagree about it";
    }
    return refusal;
}

static void object_to_globals(Planner *planner, const TsUnit *unit, const char **refusals)
{
    TS_FOR_EACH (symbol, unit->symbols) {
        if (!ts_symbol_is_global(symbol)) {
            continue;
        }
        TS_FOR_EACH (global, planner->storage->globals) {
            if (global->refusal == NULL && shares_bytes(global, symbol)) {
                global->refusal = ts_intern(objection(global, symbol, refusals[symbol->id]));
                if (global->handle != NULL && ts_symbol_has_initial_values(symbol)) {
                    global->initial_block = ts_intern_printf("ts_%.60s", global->handle);
                }
            }
        }
    }
}

static bool note_expression(TsExpression **place, void *data)
{
    Planner *planner = data;
    const TsExpression *expression = *place;
    if (expression->symbol != NULL && expression->symbol->definition != NULL) {
        g_hash_table_add(planner->called, (gpointer)expression->symbol->definition);
    }
    if (ts_expression_is_intrinsic(expression, "cshift") ||
        ts_expression_is_intrinsic(expression, "eoshift")) {
        planner->storage->has_circular_shifts = true;
    }
    return true;
}

static void plan_procedure(Planner *planner, const TsUnit *unit, const TsProcedure *procedure,
                           const char **refusals)
{
    TsProcedurePlan *plan = TS_NEW(planner->arena, TsProcedurePlan);
    plan->key = procedure->key;
    plan->is_separate = procedure->is_separate;
    bool can_be_cloned = ts_procedure_can_be_cloned(procedure);
    TS_FOR_EACH (dummy, procedure->dummies) {
        bool accepts = refusals[dummy->id] == NULL && !TS_HAS(dummy, POINTER) && can_be_cloned;
        TsDummyPlan dummy_plan = {
            .rank = accepts ? dummy->rank : 0,
            .has_own_mapping = ts_symbol_is_mapped(dummy) && !ts_dummy_starts_as_actual(dummy),
            .is_allocatable = TS_HAS(dummy, ALLOCATABLE),
        };
        TS_PUSH(planner->arena, &plan->dummies, dummy_plan);
    }
    TS_PUSH(planner->arena, &planner->storage->procedures, plan);
    planner->storage->has_other_lower_bounds |= !ts_procedure_allocates_from_one(procedure);
    TS_FOR_EACH (statement, procedure->body) {
        ts_statement_walk_all_expressions(statement, note_expression, planner);
    }
    TS_FOR_EACH (contained, procedure->contained) {
        plan_procedure(planner, unit, contained, refusals);
    }
}

static void collect_common(Planner *planner, const TsUnit *unit, GHashTable *done)
{
    TsStorage *storage = planner->storage;
    g_autoptr(GHashTable) imported = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (symbol, unit->symbols) {
        const TsGlobalArray *global = ts_storage_global(storage, symbol);
        if (global == NULL || global->handle == NULL || global->refusal != NULL ||
            !ts_symbol_is_mapped(symbol) || !g_hash_table_add(done, (gpointer)global)) {
            continue;
        }
        if (storage->common == NULL) {
            storage->common = ts_common_module_new(planner->arena);
        }
        ts_common_module_add(planner->arena, storage->common, global, symbol, imported);
    }
}

static void plan_units(Planner *planner, TsUnits units, const TsOptions *options)
{
    TsStorage *storage = planner->storage;
    TS_FOR_EACH (unit, units) {
        collect_globals(planner, unit);
    }
    if (!storage->distributes_nothing) {
        storage->objects = ts_objects_survey(planner->arena, units);
    }
    TS_FOR_EACH (global, storage->globals) {
        if (ts_names_contain(&options->outside_uses, global->storage)) {
            global->refusal = ts_intern("an object without source uses its COMMON block");
        }
    }
    TS_FOR_EACH (unit, units) {
        const char **refusals = ts_storage_refusals(planner->scratch, storage, unit);
        object_to_globals(planner, unit, refusals);
        plan_procedure(planner, unit, unit->procedure, refusals);
    }
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (unit, units) {
        collect_common(planner, unit, done);
    }
    TS_FOR_EACH (plan, storage->procedures) {
        plan->is_called = g_hash_table_contains(planner->called, plan->key) &&
                          !ts_names_contain(&options->outside_uses, plan->key);
    }
    if (storage->procedures.count > 0) {
        qsort(storage->procedures.items, (size_t)storage->procedures.count,
              sizeof(TsProcedurePlan *), compare_procedures);
    }
}

TsStorage *ts_storage_plan(TsArena *arena, TsUnits units, const TsOptions *options,
                           const TsContexts *contexts)
{
    TsStorage *storage = TS_NEW(arena, TsStorage);
    storage->contexts = contexts;
    storage->calls_mpi = contexts->calls_mpi;
    storage->distributes_nothing = storage->calls_mpi || options->is_reference;
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    plan_units(&(Planner){arena, scratch, storage, called, {0}}, units, options);
    return storage;
}

static void gather(TsJob *job)
{
    ts_job_need(job, TS_FACT_OPTIONS, "");
    ts_job_need(job, TS_FACT_PLAN, "");
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    if (outline != NULL) {
        TS_FOR_EACH (unit, outline->units) {
            ts_mapped_need_form(job, unit->key);
        }
    }
}

static bool names_ieee_module(TsNames modules)
{
    TS_FOR_EACH (module, modules) {
        if (g_str_has_prefix(module, "ieee_")) {
            return true;
        }
    }
    return false;
}

static bool uses_ieee_modes(const TsOutline *outline)
{
    TS_FOR_EACH (unit, outline->units) {
        if (names_ieee_module(unit->uses) || names_ieee_module(unit->intrinsic_uses)) {
            return true;
        }
    }
    return false;
}

static const void *run(TsJob *job)
{
    TsArena *arena = ts_job_arena(job);
    g_autoptr(TsArena) scratch = ts_arena_new();
    const TsOutline *outline = ts_job_input(job, TS_FACT_OUTLINE, "");
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    bool has_errors = outline->has_errors;
    TsUnits units = {0};
    TS_FOR_EACH (listed, outline->units) {
        TS_PUSH(scratch, &units, ts_mapped_form(job, listed->key));
        has_errors = has_errors || units.items[listed_index]->has_errors;
    }
    if (has_errors) {
        TsStorage *storage = TS_NEW(arena, TsStorage);
        *storage = (TsStorage){.contexts = TS_NEW(arena, TsContexts), .has_errors = true};
        return storage;
    }
    TsStorage *storage = ts_storage_plan(
        arena, units, options, ts_contexts_survey(arena, units, options, ts_job_diagnostics(job)));
    storage->uses_ieee_modes = uses_ieee_modes(outline);
    const TsLayoutPlan *plan = ts_job_input(job, TS_FACT_PLAN, "");
    /* `verify` and the debugger expect every rank to take part. */
    storage->runs_alone = plan->runs_alone && !options->records_values && !options->is_debugged;
    return storage;
}

static void dump(const void *fact, GString *out)
{
    const TsStorage *storage = fact;
    g_string_append_printf(out, "errors %d, other lower bounds %d, circular shifts %d\n",
                           storage->has_errors, storage->has_other_lower_bounds,
                           storage->has_circular_shifts);
    g_string_append_printf(out, "calls MPI %d, distributes nothing %d, runs alone %d\n",
                           storage->calls_mpi, storage->distributes_nothing, storage->runs_alone);
    g_string_append_printf(out, "IEEE modes %d\n", storage->uses_ieee_modes);
    TS_FOR_EACH (global, storage->globals) {
        g_string_append_printf(
            out, "global %s+%" G_GINT64_FORMAT " bytes %" G_GINT64_FORMAT " %s axes %u %s: %s\n",
            global->storage, global->offset, global->size, global->view, global->axes,
            global->handle != NULL ? global->handle : "-",
            global->refusal != NULL ? global->refusal : "distributed");
        g_string_append(out, global->initial_block != NULL ? "  has initial values\n" : "");
    }
    TS_FOR_EACH (plan, storage->procedures) {
        g_string_append_printf(out, "procedure %s%s", plan->key, plan->is_called ? " called" : "");
        TS_FOR_EACH (dummy, plan->dummies) {
            g_string_append_printf(out, " %d%s%s", dummy.rank, dummy.has_own_mapping ? "m" : "",
                                   dummy.is_allocatable ? "a" : "");
        }
        g_string_append_c(out, '\n');
    }
    ts_objects_dump(storage->objects, out);
    ts_contexts_dump(storage->contexts, out);
    if (storage->common != NULL) {
        ts_unit_dump(storage->common, out);
    }
}

const TsEngine ts_engine_storage = {
    .name = "storage",
    .scope = TS_SCOPE_PROGRAM,
    .inputs =
        TS_INPUT(OPTIONS) | TS_INPUT(OUTLINE) | TS_INPUT(FORM) | TS_INPUT(PLAN) | TS_INPUT(MAPPED),
    .output = TS_FACT_STORAGE,
    .gather = gather,
    .run = run,
    .dump = dump,
};

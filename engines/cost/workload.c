/* The WORKLOAD engine: one walk of the whole program, from its main program or else from each
 * procedure that no other calls. */
#include "engines/cost/walker.h"

#include "engines/table.h"
#include "ir/outline.h"
#include "ir/tree.h"

#include <stdlib.h>
#include <string.h>

static const double unused_weight = 1e-9;

/* ---- Looking up ---- */

static int compare_procedures(const void *left, const void *right)
{
    return strcmp((*(TsProcedureLoad *const *)left)->key, (*(TsProcedureLoad *const *)right)->key);
}

static int compare_statements(const void *left, const void *right)
{
    return ((const TsStatementLoad *)left)->statement - ((const TsStatementLoad *)right)->statement;
}

const TsProcedureLoad *ts_workload_find(const TsCostContext *context, const char *procedure)
{
    const TsProcedureLoad *wanted = &(TsProcedureLoad){.key = procedure};
    if (context->procedures.count == 0) {
        return NULL;
    }
    TsProcedureLoad *const *found = (TsProcedureLoad *const *)bsearch(
        (const void *)&wanted, (const void *)context->procedures.items,
        (size_t)context->procedures.count, sizeof(TsProcedureLoad *), compare_procedures);
    return found != NULL ? *found : NULL;
}

const TsStatementLoad *ts_workload_find_statement(const TsCostContext *context,
                                                  const char *procedure, int statement)
{
    const TsProcedureLoad *load = ts_workload_find(context, procedure);
    if (load == NULL || load->statements.count == 0) {
        return NULL;
    }
    return bsearch(&(TsStatementLoad){.statement = statement}, load->statements.items,
                   (size_t)load->statements.count, sizeof(TsStatementLoad), compare_statements);
}

double ts_workload_runs(const TsCostContext *context, const char *procedure, int statement)
{
    const TsStatementLoad *load = ts_workload_find_statement(context, procedure, statement);
    return load != NULL ? load->runs : 0;
}

/* ---- From the walk to the fact ---- */

static TsStatementLoad scale_record(const TsRecord *record, double scale)
{
    TsStatementLoad load = record->load;
    load.cost = ts_work_to_cost((TsWork){load.cost.sequential_seconds, load.cost.seconds,
                                         load.cost.message_seconds, .parallel = record->parallel},
                                scale);
    load.runs *= scale;
    load.nested_seconds *= scale;
    load.imbalance_seconds *= scale;
    load.traffic_seconds *= scale;
    load.latency_seconds *= scale;
    return load;
}

static TsKnownVariable *copy_variable(TsArena *arena, const TsKnownVariable *known)
{
    TsKnownVariable *copy = TS_NEW(arena, TsKnownVariable);
    *copy = (TsKnownVariable){known->symbol, known->has_value, .value = known->value};
    TS_FOR_EACH (element, known->elements) {
        TS_PUSH(arena, &copy->elements, element);
    }
    if (known->shape != NULL) {
        copy->shape = ts_arena_duplicate(arena, known->shape, sizeof(TsArrayShape));
    }
    return copy;
}

static TsProcedureLoad *publish(TsArena *arena, const TsCallee *callee)
{
    double scale = callee->calls / callee->walked_calls;
    TsProcedureLoad *load = TS_NEW(arena, TsProcedureLoad);
    *load = (TsProcedureLoad){callee->procedure->key, callee->calls, scale * callee->local_calls,
                              .cost = ts_work_to_cost(callee->walked, 1 / callee->walked_calls)};
    g_autoptr(GList) records = g_hash_table_get_values(callee->loads);
    load->statements.capacity = (int)g_hash_table_size(callee->loads);
    load->statements.items =
        ts_arena_allocate(arena, (gsize)load->statements.capacity * sizeof(TsStatementLoad));
    for (const GList *link = records; link != NULL; link = link->next) {
        TS_PUSH(arena, &load->statements, scale_record(link->data, scale));
    }
    if (load->statements.count > 0) {
        qsort(load->statements.items, (size_t)load->statements.count, sizeof(TsStatementLoad),
              compare_statements);
    }
    TS_FOR_EACH (known, callee->variables) {
        TS_PUSH(arena, &load->variables, copy_variable(arena, known));
    }
    return load;
}

/* The calls that were not walked are taken to be like those that were. */
static void publish_all(TsArena *arena, const TsWalker *walker, TsCostContext *context)
{
    for (int index = walker->finished.count - 1; index >= 0; index--) {
        TsCallee *callee = walker->finished.items[index];
        if (callee->walked_calls <= 0) {
            continue;
        }
        callee->calls = MAX(callee->calls, callee->walked_calls);
        TS_FOR_EACH (edge, callee->edges) {
            edge.callee->calls += edge.calls * callee->calls / callee->walked_calls;
        }
        TS_PUSH(arena, &context->procedures, publish(arena, callee));
    }
    if (context->procedures.count > 0) {
        qsort((void *)context->procedures.items, (size_t)context->procedures.count,
              sizeof(TsProcedureLoad *), compare_procedures);
    }
}

/* ---- The walk ---- */

static bool mark_called(TsExpression **place, void *data)
{
    TsWalker *walker = data;
    const TsSymbol *symbol = (*place)->symbol;
    if (symbol != NULL && symbol->kind == TS_SYMBOL_BINDING && symbol->members.count > 0) {
        symbol = symbol->members.items[0];
    }
    TsCallee *callee =
        symbol != NULL ? g_hash_table_lookup(walker->callees, symbol->definition) : NULL;
    if (callee != NULL && callee != walker->current) {
        callee->is_called |= (*place)->kind == TS_EXPRESSION_CALL;
        callee->is_passed |= (*place)->kind != TS_EXPRESSION_CALL;
    }
    return true;
}

static void list_procedures(TsWalker *walker, const TsProcedure *procedure, TsCallees *all)
{
    TS_PUSH(walker->arena, all, g_hash_table_lookup(walker->callees, procedure->key));
    TS_FOR_EACH (internal, procedure->contained) {
        list_procedures(walker, internal, all);
    }
}

void ts_walker_add_unit(TsWalker *walker, const TsUnit *unit, const TsEffects *effects,
                        const TsLoopReport *verdicts, TsCallees *all)
{
    if (unit->procedure != NULL && !unit->has_errors &&
        unit->procedure->kind <= TS_PROCEDURE_FUNCTION) {
        ts_walker_add_callee(walker, unit, unit->procedure, effects, verdicts);
        list_procedures(walker, unit->procedure, all);
    }
}

/* The main program goes first, since it sets the sizes. A procedure that is passed as an argument
 * counts as called once, and so does each entry to a library. Unused ones count for next to
 * nothing. */
TsWork ts_walker_walk_program(TsWalker *walker, TsCallees all, bool has_main)
{
    TS_FOR_EACH (callee, all) {
        walker->current = callee;
        TS_FOR_EACH (statement, callee->procedure->body) {
            ts_statement_walk_all_expressions(statement, mark_called, walker);
        }
    }
    TsWork total = {0};

    TS_FOR_EACH (callee, all) {
        if (callee->procedure->kind == TS_PROCEDURE_PROGRAM) {
            ts_work_add(&total, 1, ts_cost_visit(walker, callee));
        }
    }
    TS_FOR_EACH (callee, all) {
        if (callee->steps == 0 && (!callee->is_called || callee->is_passed)) {
            walker->weight = !has_main || callee->is_passed ? 1 : unused_weight;
            ts_work_add(&total, walker->weight, ts_cost_visit(walker, callee));
        }
    }
    return total;
}

static bool distributes(const TsUnit *unit)
{
    TS_FOR_EACH (symbol, unit->symbols) {
        if (ts_mapping_spread_axes(symbol) != 0 || TS_HAS(symbol, DYNAMIC)) {
            return true;
        }
    }
    return false;
}

/* NULL if the sizes are toys. */
static TsCostContext *predict(TsJob *job, TsArena *arena, const TsForecast *forecast,
                              bool enlarges_defaults)
{
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    const TsOutline *outline = ts_job_input(job, TS_FACT_OUTLINE, "");
    TsCostContext *context = TS_NEW(arena, TsCostContext);
    const TsDecisions *decisions = forecast->decisions;
    context->ranks = forecast->ranks > 0 ? forecast->ranks : TS_DEFAULT_RANKS;
    g_autoptr(TsWalker) walker = ts_walker_new(&options->machine, context->ranks, false);
    walker->assumptions = options->assumptions;
    walker->measurements = forecast->measurements;
    walker->enlarges_defaults = enlarges_defaults;
    TsCallees all = {0};
    TS_FOR_EACH (entry, outline->units) {
        const TsUnit *unit = decisions != NULL ? decisions->find_unit(decisions->data, entry->key)
                                               : ts_job_input(job, TS_FACT_FORM, entry->key);
        context->has_mappings |= distributes(unit);
        context->has_main_program |= entry->kind == TS_PROCEDURE_PROGRAM;
        ts_walker_add_unit(walker, unit, ts_job_input(job, TS_FACT_EFFECTS, entry->key),
                           ts_job_input(job, TS_FACT_DEPENDENCE, entry->key), &all);
    }
    walker->assumes_blocks = !context->has_mappings;
    walker->decisions = decisions;
    context->total =
        ts_work_to_cost(ts_walker_walk_program(walker, all, context->has_main_program), 1);
    if (ts_cost_has_toy_sizes(walker)) {
        return NULL;
    }
    publish_all(arena, walker, context);
    return context;
}

TsCostContext *ts_workload_predict(TsJob *job, TsArena *arena, const TsForecast *forecast)
{
    TsCostContext *context = predict(job, arena, forecast, false);
    return context != NULL ? context : predict(job, arena, forecast, true);
}

void ts_workload_gather(TsJob *job)
{
    ts_job_need(job, TS_FACT_OPTIONS, "");
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    for (int index = 0; outline != NULL && index < outline->units.count; index++) {
        const char *key = outline->units.items[index]->key;
        ts_job_need(job, TS_FACT_FORM, key);
        ts_job_need(job, TS_FACT_EFFECTS, key);
        ts_job_need(job, TS_FACT_DEPENDENCE, key);
    }
}

static const void *run(TsJob *job)
{
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    return ts_workload_predict(job, ts_job_arena(job),
                               &(TsForecast){options->rank_count, &options->measurements, NULL});
}

const TsEngine ts_engine_workload = {
    .name = "workload",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_WORKLOAD_INPUTS,
    .output = TS_FACT_WORKLOAD,
    .gather = ts_workload_gather,
    .run = run,
    .dump = ts_workload_dump,
};

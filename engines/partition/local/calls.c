/* Finds the calls of EXTRINSIC procedures that are given parts of arrays, and gives each a
 * statement of its own, with what makes the parts around it. */
#include "engines/partition/local/lowering.h"

typedef struct Walk {
    TsPartitioner *partitioner;
    bool is_independent; /* inside such a loop */
    const char *barrier; /* names the place from which no call can be taken out, or NULL */
    TsStatements *out;
    bool *has_lowered;
} Walk;

static void lower_statements(Walk walk, TsStatements *statements);

static bool belongs_to_root(const Walk *walk, const TsExpression *call)
{
    const TsContexts *contexts = walk->partitioner->storage->contexts;
    return ts_call_extrinsic(contexts, call) == TS_EXTRINSIC_HPF_SERIAL &&
           ts_summary_has_own_storage(
               contexts, ts_effects_find(walk->partitioner->effects, call->symbol->definition));
}

/* A PURE procedure that is given columns in a loop means to be called by their owners, with the
 * whole of each. That is what an ordinary call does. */
static bool is_ordinary(const Walk *walk, const TsExpression *call, TsExtrinsic kind)
{
    bool is_pure = call->symbol->interface != NULL && call->symbol->interface->is_pure;
    if ((!is_pure && !walk->is_independent) ||
        (ts_call_actions(walk->partitioner->effects, call) & ~(guint)TS_ACTION_CLOCK) != 0 ||
        belongs_to_root(walk, call)) {
        return false;
    }
    TS_FOR_EACH (operand, call->operands) {
        if (ts_local_passes_part(call, kind, operand_index) &&
            (!ts_expression_is_view(operand) || ts_view_axes(operand) != 0 ||
             ts_mapping_spread_axes(ts_local_dummy(call, operand_index)) != 0)) {
            return false;
        }
    }
    return true;
}

static bool needs_parts(const Walk *walk, const TsExpression *call)
{
    TsExtrinsic kind = ts_call_extrinsic(walk->partitioner->storage->contexts, call);
    bool has_part = false;
    for (int index = 0; kind != TS_EXTRINSIC_HPF && index < call->operands.count; index++) {
        has_part = has_part || ts_local_passes_part(call, kind, index);
    }
    return has_part && !is_ordinary(walk, call, kind);
}

static void refuse(const Walk *walk, const TsExpression *call, const char *problem,
                   const char *help)
{
    TsDiagnostic *error =
        ts_diagnose(walk->partitioner->diagnostics, TS_SEVERITY_ERROR, "unsupported", call->span,
                    "the EXTRINSIC procedure `%s` %s", call->symbol->name, problem);
    error->help = help;
}

/* A local procedure that combines the ranks' results would count such an array once a rank. */
static void report_whole_arrays(const Walk *walk, const TsExpression *call, TsExtrinsic kind)
{
    TS_FOR_EACH (operand, call->operands) {
        const TsSymbol *dummy = ts_local_dummy(call, operand_index);
        if (operand != NULL && operand->rank > 0 && dummy != NULL &&
            dummy->shape == TS_SHAPE_ASSUMED && !ts_local_passes_part(call, kind, operand_index)) {
            ts_diagnose(
                walk->partitioner->diagnostics, TS_SEVERITY_NOTE, "whole-argument", operand->span,
                "`%s` gets all of `%s` on every rank, since it is not mapped here",
                call->symbol->name, ts_expression_text(walk->partitioner->builder.arena, operand));
        }
    }
}

static void check_call(const Walk *walk, const TsExpression *call)
{
    const TsPartitioner *partitioner = walk->partitioner;
    TsExtrinsic kind = ts_call_extrinsic(partitioner->storage->contexts, call);
    if (kind == TS_EXTRINSIC_HPF) {
        return;
    }
    if (kind != TS_EXTRINSIC_HPF_SERIAL && ts_call_actions(partitioner->effects, call) != 0) {
        report_whole_arrays(walk, call, kind);
    }
    const char *array = ts_call_reaches_distributed(partitioner->builder.unit, partitioner->storage,
                                                    partitioner->effects, call);
    if (array != NULL) {
        refuse(walk, call,
               ts_arena_printf(partitioner->builder.arena,
                               "uses the distributed array `%s` other than through an argument",
                               array),
               "pass the array as an argument");
    }
    if (belongs_to_root(walk, call) && walk->barrier == NULL) { /* so that no region holds it */
        TsBuilder *builder = &walk->partitioner->builder;
        TS_PUSH(builder->arena, walk->out,
                ts_collective_call(builder, TS_LOCAL_MODULE, "ts_local_meet", (TsExpressions){0}));
    }
}

static void lower_call(const Walk *walk, TsStatement *statement)
{
    TsBuilder *builder = &walk->partitioner->builder;
    g_autoptr(GHashTable) stand_ins = g_hash_table_new(NULL, NULL);
    TsLocalCall work = {
        .partitioner = walk->partitioner,
        .builder = builder,
        .call = statement->value,
        .kind = ts_call_extrinsic(walk->partitioner->storage->contexts, statement->value),
        .stand_ins = stand_ins,
    };
    TS_FOR_EACH (operand, work.call->operands) {
        if (operand != NULL && operand->kind == TS_EXPRESSION_LABEL) {
            refuse(walk, work.call, "is given both mapped arrays and alternate returns",
                   "return a status in an argument");
        }
    }
    ts_local_arguments_lower(&work);
    TS_FOR_EACH (step, work.around.before) {
        TS_PUSH(builder->arena, walk->out, step);
    }
    TS_PUSH(builder->arena, walk->out, statement);
    for (int index = work.around.after.count - 1; index >= 0; index--) {
        TS_PUSH(builder->arena, walk->out, work.around.after.items[index]);
    }
    *walk->has_lowered = true;
}

static bool hoist_function(TsExpression **place, void *data);

static void hoist_operands(Walk *walk, TsExpression *expression)
{
    ts_expression_walk(&expression->base, hoist_function, walk);
    for (int index = 0; index < expression->operands.count; index++) {
        ts_expression_walk(&expression->operands.items[index], hoist_function, walk);
    }
}

static bool hoist_function(TsExpression **place, void *data)
{
    Walk *walk = data;
    TsBuilder *builder = &walk->partitioner->builder;
    TsExpression *call = *place;
    if (call->kind == TS_EXPRESSION_IMPLIED_DO) {
        Walk inner = *walk;
        inner.barrier = "an implied DO";
        hoist_operands(&inner, call);
        return false;
    }
    check_call(walk, call);
    if (!needs_parts(walk, call)) {
        return true;
    }
    hoist_operands(walk, call);
    bool is_whole = call->rank == 0 || ts_call_extrinsic(walk->partitioner->storage->contexts,
                                                         call) == TS_EXTRINSIC_HPF_SERIAL;
    TsSymbol *result = is_whole ? ts_build_temporary(builder, "result", call) : NULL;
    if (walk->barrier != NULL) {
        refuse(walk, call,
               ts_arena_printf(builder->arena, "is given a mapped array inside %s", walk->barrier),
               "call it in a statement of its own");
    } else if (result == NULL) {
        refuse(walk, call, "is given a mapped array, and its result is no plain scalar",
               "make the result an argument");
    } else {
        *place = ts_build_name(builder, result);
        (*place)->keyword = call->keyword;
        call->keyword = NULL;
        lower_call(walk, ts_build_assignment(builder, ts_build_name(builder, result), call));
    }
    return false;
}

typedef struct Search {
    const Walk *walk;
    bool is_found;
} Search;

static bool find_call(TsExpression **place, void *data)
{
    Search *search = data;
    search->is_found = search->is_found || needs_parts(search->walk, *place);
    return !search->is_found;
}

static bool has_call(const Walk *walk, TsStatement *statement)
{
    Search search = {walk, false};
    ts_statement_walk_expressions(statement, find_call, &search);
    return search.is_found;
}

void ts_local_move_label(TsBuilder *builder, TsStatement *statement, TsStatements *out)
{
    if (statement->label != 0) {
        TsStatement *landing = ts_build_statement(builder, TS_STATEMENT_CONTINUE);
        landing->label = statement->label;
        statement->label = 0;
        TS_PUSH(builder->arena, out, landing);
    }
}

static void lower_statement(Walk walk, TsStatement *statement)
{
    TsBuilder *builder = &walk.partitioner->builder;
    builder->origin = statement->span;
    bool has_work = has_call(&walk, statement);
    if (has_work) {
        ts_local_move_label(builder, statement, walk.out);
    }
    if (has_work && statement->kind == TS_STATEMENT_WHILE) {
        ts_build_condition_into_body(builder, statement);
    }
    if (statement->kind == TS_STATEMENT_CALL && needs_parts(&walk, statement->value)) {
        check_call(&walk, statement->value);
        hoist_operands(&walk, statement->value);
        lower_call(&walk, statement);
        return;
    }
    if (statement->kind == TS_STATEMENT_FORALL) {
        walk.barrier = "a FORALL";
    } else if (statement->kind == TS_STATEMENT_IO && statement->text == ts_intern("read")) {
        walk.barrier = "a READ";
    }
    ts_statement_walk_expressions(statement, hoist_function, &walk);
    TS_PUSH(builder->arena, walk.out, statement);
    walk.barrier = statement->kind == TS_STATEMENT_WHERE ? "a WHERE" : walk.barrier;
    walk.is_independent =
        walk.is_independent || (statement->assertion != NULL && statement->assertion->independent);
    lower_statements(walk, &statement->body);
    lower_statements(walk, &statement->otherwise);
}

static void lower_statements(Walk walk, TsStatements *statements)
{
    TsStatements out = {0};
    walk.out = &out;
    TS_FOR_EACH (statement, *statements) {
        lower_statement(walk, statement);
    }
    *statements = out;
}

void ts_local_calls_lower(TsPartitioner *partitioner)
{
    const TsStorage *storage = partitioner->storage;
    TsProcedure *procedure = partitioner->builder.procedure;
    bool is_local = ts_procedure_is_local_only(storage->contexts, procedure);
    if (!storage->calls_mpi) {
        ts_local_mpi_lower(partitioner, partitioner->options->sequential_mpi && !is_local);
    }
    if (is_local || storage->distributes_nothing) {
        return;
    }
    bool has_lowered = false;
    lower_statements((Walk){.partitioner = partitioner, .has_lowered = &has_lowered},
                     &procedure->body);
    if (has_lowered) {
        ts_inquiries_simplify(&partitioner->builder, 0);
    }
}

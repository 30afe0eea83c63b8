/* Calls whose target only the run knows: through a binding, a dummy procedure or a pointer. Such a
 * call keeps its Fortran interface. It posts the views of its distributed actuals and passes empty
 * arrays, and the plain version of each possible target hands the views on to a clone. */
#include "engines/distribution/lowering/work.h"

#include "engines/distribution/lowering/collective.h"
#include "engines/distribution/lowering/copies.h"

typedef struct Posting {
    TsObjectWork *work;
    TsStatements before;
    TsStatements after;
    TsStatements releases; /* of the values that were computed for the latest call */
    bool takes_results;    /* distributed ones can outlast the call until the statement ends */
} Posting;

/* A candidate whose dummies differ in type or rank is not what this call reaches. */
static bool fits(const TsExpression *call, const TsObjectProcedure *target)
{
    TS_FOR_EACH (dummy, target->dummies) {
        TsExpression **actual = ts_call_actual(call, dummy_index);
        if (actual == NULL || (*actual)->rank == 0) {
            continue;
        }
        TsType type = (*actual)->type;
        if (dummy.rank == 0 || dummy.category != type.category || dummy.kind != type.kind ||
            (dummy.assumes_shape && dummy.rank != (*actual)->rank)) {
            return false;
        }
    }
    return true;
}

static bool list_targets(const TsObjectWork *work, const TsExpression *call, TsNames *targets)
{
    TsArena *arena = work->builder->arena;
    const TsSymbol *sole = ts_call_sole_target(work->objects, call);
    const TsObjectProcedure *known =
        sole != NULL ? ts_objects_procedure(work->objects, sole->definition) : NULL;
    TsNames candidates = {0};
    if ((sole != NULL && (known == NULL || !known->is_separate)) ||
        !ts_call_targets(arena, work->objects, call, &candidates)) {
        return false;
    }
    TS_FOR_EACH (key, candidates) {
        known = ts_objects_procedure(work->objects, key);
        if (known != NULL && !fits(call, known)) {
            continue;
        }
        if (known == NULL || !known->can_forward) {
            return false;
        }
        TS_PUSH(arena, targets, key);
    }
    return targets->count > 0;
}

static bool all_accept(const TsObjectWork *work, TsNames targets, int position,
                       const TsExpression *actual)
{
    TS_FOR_EACH (key, targets) {
        const TsProcedurePlan *plan = ts_storage_procedure(work->storage, key);
        if (position >= plan->dummies.count || plan->dummies.items[position].rank != actual->rank ||
            plan->dummies.items[position].is_allocatable) {
            return false;
        }
    }
    return actual->type.category != TS_TYPE_DERIVED && actual->type.category != TS_TYPE_CHARACTER;
}

static bool may_overlap(const TsObjectWork *work, const TsExpression *call, TsNames targets,
                        const TsExpression *actual)
{
    const TsSymbol *array = ts_distributed_variable(actual);
    TS_FOR_EACH (operand, call->operands) {
        const TsSymbol *other = ts_distributed_variable(operand);
        if (operand != actual && other != NULL &&
            (other == array || (TS_HAS(other, MAY_OVERLAP) && TS_HAS(array, MAY_OVERLAP)))) {
            return true;
        }
    }
    TS_FOR_EACH (key, targets) {
        const TsObjectProcedure *known = ts_objects_procedure(work->objects, key);
        if ((known->uses != NULL && ts_symbol_is_global(array)) ||
            (known->uses_held && (TS_HAS(array, ALIAS) || array->pointer_class != 0))) {
            return true;
        }
    }
    return false;
}

/* An expression of distributed arrays is computed where they lie, and goes as a view too. */
static bool can_be_computed(const TsObjectWork *work, const TsExpression *call, TsNames targets,
                            int position)
{
    TsExpression **actual = ts_call_actual(call, position);
    return actual != NULL && ts_designator_variable(*actual) == NULL &&
           ts_expression_anchor(*actual) != NULL && all_accept(work, targets, position, *actual) &&
           ts_extents_of(work->builder, *actual).count > 0;
}

static void compute_values(Posting *posting, TsExpression *call, TsNames targets)
{
    TsBuilder *builder = posting->work->builder;
    for (int position = 0; position < ts_call_actual_count(call); position++) {
        if (!can_be_computed(posting->work, call, targets, position)) {
            continue;
        }
        TsExpression **actual = ts_call_actual(call, position);
        TsExpression *value = ts_expression_copy(builder->arena, *actual);
        value->keyword = NULL;
        TsSurroundings around = {posting->before, posting->releases};
        ts_replace_node(actual, ts_temporary_of(builder, value, &around));
        posting->before = around.before;
        posting->releases = around.after;
    }
}

/* 0 unless every target can return a handle. */
static guint result_axes(const TsObjectWork *work, const TsExpression *call, TsNames targets)
{
    guint axes = 0;
    TS_FOR_EACH (key, targets) {
        guint own = ts_result_axes(ts_objects_procedure(work->objects, key), call);
        if (own == 0) {
            return 0;
        }
        axes |= own;
    }
    return axes;
}

static void report_copies(const TsObjectWork *work, TsNames targets, int position,
                          const TsExpression *view)
{
    TS_FOR_EACH (key, targets) {
        if (ts_storage_procedure(work->storage, key)->dummies.items[position].has_own_mapping) {
            ts_copy_report_possible(work->builder, work->diagnostics, key, view);
        }
    }
}

static TsSignature posted_signature(const TsObjectWork *work, const TsExpression *call,
                                    TsNames targets, guint returned_axes)
{
    TsSignature signature = {0};
    if (returned_axes != 0) {
        TS_PUSH(work->builder->arena, &signature, ((TsIncoming){-1, returned_axes, false}));
    }
    for (int position = 0; position < ts_call_actual_count(call); position++) {
        TsExpression **actual = ts_call_actual(call, position);
        if (actual != NULL && ts_expression_is_view(*actual) &&
            all_accept(work, targets, position, *actual)) {
            TsIncoming incoming = {position, ts_view_axes(*actual),
                                   may_overlap(work, call, targets, *actual)};
            TS_PUSH(work->builder->arena, &signature, incoming);
        }
    }
    return signature;
}

static TsExpression *empty_array(Posting *posting, const TsExpression *actual)
{
    TsBuilder *builder = posting->work->builder;
    TsExpression *empty =
        ts_build_name(builder, ts_build_variable(builder, "posted", actual->type, actual->rank));
    TsExpressions bounds = {0};
    for (int axis = 0; axis < actual->rank; axis++) {
        TS_PUSH(builder->arena, &bounds,
                ts_build_triplet(builder, ts_build_integer(builder, 1),
                                 ts_build_integer(builder, 0), NULL));
    }
    TsStatement *allocation = ts_build_statement(builder, TS_STATEMENT_ALLOCATE);
    allocation->items = TS_EXPRESSIONS(
        builder, ts_build_subscript(builder, ts_expression_copy(builder->arena, empty), bounds));
    TsExpression *is_missing =
        ts_build_unary(builder, TS_OPERATION_NOT, ts_ask(builder, "allocated", empty));
    ts_add_step(builder, &posting->before, ts_under(builder, is_missing, allocation));
    return empty;
}

/* No other procedure may start between the announcement and the call. */
static bool can_evaluate_ahead(const TsObjectWork *work, const TsExpression *call, TsNames targets)
{
    for (int position = 0; position < ts_call_actual_count(call); position++) {
        TsExpression **actual = ts_call_actual(call, position);
        const TsExpression *operand = actual != NULL ? *actual : NULL;
        if (operand != NULL && ts_expression_calls(operand) && !ts_expression_is_view(operand) &&
            !can_be_computed(work, call, targets, position) &&
            (ts_designator_variable(operand) != NULL || operand->type.derived != NULL ||
             operand->type.category == TS_TYPE_NONE || operand->rank > 0)) {
            return false;
        }
    }
    return call->base == NULL || !ts_expression_calls(call->base);
}

static void evaluate_calls_ahead(Posting *posting, TsExpression *call)
{
    TsBuilder *builder = posting->work->builder;
    TS_FOR_EACH (operand, call->operands) {
        if (ts_expression_calls(operand) && !ts_expression_is_view(operand)) {
            TsSymbol *value = ts_build_temporary(builder, "argument", operand);
            ts_replace_node(&call->operands.items[operand_index], ts_build_name(builder, value));
            operand->keyword = NULL;
            ts_add_step(builder, &posting->before,
                        ts_build_assignment(builder, ts_build_name(builder, value), operand));
        }
    }
}

/* For an array function, `returned_axes` gets those of its result. */
static bool post(Posting *posting, TsExpression *call, guint *returned_axes)
{
    TsObjectWork *work = posting->work;
    TsBuilder *builder = work->builder;
    TsNames targets = {0};
    if (!ts_expression_uses_distributed(call) || call->style == TS_CALL_ASSIGNMENT ||
        !list_targets(work, call, &targets)) {
        return false;
    }
    *returned_axes = call->rank > 0 ? result_axes(work, call, targets) : 0;
    if (call->rank > 0 && *returned_axes == 0) {
        return false;
    }
    if (!can_evaluate_ahead(work, call, targets)) {
        return false;
    }
    compute_values(posting, call, targets);
    TsSignature signature = posted_signature(work, call, targets, *returned_axes);
    if (signature.count == 0) {
        return false;
    }
    evaluate_calls_ahead(posting, call);
    TS_FOR_EACH (incoming, signature) {
        if (incoming.position < 0) {
            continue;
        }
        TsExpression **place = ts_call_actual(call, incoming.position);
        TsExpression *view = *place;
        report_copies(work, targets, incoming.position, view);
        ts_replace_node(place, empty_array(posting, view));
        view->keyword = NULL;
        ts_add_step(builder, &posting->before, TS_OBJECTS_CALL(builder, "ts_post", view));
    }
    ts_add_step(builder, &posting->before,
                TS_OBJECTS_CALL(builder, "ts_announce",
                                ts_build_string(builder, ts_posted_name(signature))));
    TS_FOR_EACH (key, targets) {
        ts_names_add(builder->arena, work->posted, ts_clone_key(key, signature));
    }
    return true;
}

const char *ts_posted_name(TsSignature signature)
{
    return ts_intern_printf("%s.", ts_clone_key("", signature));
}

/* What the plain version returns is never set; the clone's handle comes by way of the runtime. */
static void take_result(Posting *posting, TsExpression **place, guint axes)
{
    TsBuilder *builder = posting->work->builder;
    TsExpression *call = *place;
    TsSymbol *result = ts_result_replace(builder, place, axes);
    ts_add_step(builder, &posting->before,
                TS_OBJECTS_CALL(builder, "ts_take_returned", ts_build_name(builder, result), call));
    ts_add_step(builder, &posting->after,
                TS_OBJECTS_CALL(builder, "ts_take", ts_build_name(builder, result),
                                ts_null_handle(builder)));
}

static void release_values(Posting *posting, TsStatements *out)
{
    TS_FOR_EACH (release, posting->releases) {
        ts_add_step(posting->work->builder, out, release);
    }
    posting->releases = (TsStatements){0};
}

static bool post_functions(TsExpression **place, void *data)
{
    Posting *posting = data;
    TsBuilder *builder = posting->work->builder;
    TsExpression *call = *place;
    if (call->kind != TS_EXPRESSION_CALL || call->intrinsic != NULL) {
        return call->kind != TS_EXPRESSION_IMPLIED_DO;
    }
    for (int index = 0; index < call->operands.count; index++) {
        ts_expression_walk(&call->operands.items[index], post_functions, posting);
    }
    bool is_number =
        call->type.category >= TS_TYPE_INTEGER && call->type.category <= TS_TYPE_LOGICAL;
    guint axes = 0;
    if (!is_number || (call->rank > 0 && !posting->takes_results) || !post(posting, call, &axes)) {
        return false;
    }
    if (axes != 0) {
        take_result(posting, place, axes);
    } else {
        TsSymbol *value = ts_build_temporary(builder, "value", call);
        ts_replace_node(place, ts_build_name(builder, value));
        call->keyword = NULL;
        ts_add_step(builder, &posting->before,
                    ts_build_assignment(builder, ts_build_name(builder, value), call));
    }
    release_values(posting, &posting->before);
    return false;
}

static void post_statement(TsObjectWork *work, TsStatement *statement, TsStatements *out)
{
    Posting posting = {.work = work, .takes_results = statement->kind != TS_STATEMENT_ASSOCIATE};
    guint no_axes = 0;
    if (statement->kind != TS_STATEMENT_FORALL &&
        (statement->kind != TS_STATEMENT_IO || statement->text != ts_intern("read"))) {
        ts_statement_walk_expressions(statement, post_functions, &posting);
    }
    if (statement->kind == TS_STATEMENT_CALL && statement->value->intrinsic == NULL) {
        post(&posting, statement->value, &no_axes);
        release_values(&posting, &posting.after);
    }
    ts_surround(work, posting.before, statement, posting.after, out);
}

void ts_posts_make(TsObjectWork *work)
{
    ts_rewrite_statements(work, &work->builder->procedure->body, post_statement);
}

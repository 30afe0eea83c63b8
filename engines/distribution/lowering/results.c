/* Calls of functions whose result is distributed. Each is made before its statement, by a clone
 * that returns a handle, and a temporary stands in its place. */
#include "engines/distribution/lowering/work.h"

#include "engines/distribution/lowering/collective.h"

typedef struct Hoisting {
    TsObjectWork *work;
    TsStatements before;
    TsStatements after;
    const char *hindrance; /* where no call can be taken out */
} Hoisting;

/* Without directives of its own, a result is spread as the argument whose shape it has. */
guint ts_result_axes(const TsObjectProcedure *callee, const TsExpression *call)
{
    if (callee == NULL || ts_call_actual_count(call) > callee->dummies.count) {
        return 0;
    }
    TsExpression **model =
        callee->result_model >= 0 ? ts_call_actual(call, callee->result_model) : NULL;
    if (callee->result_axes != 0 || model == NULL) {
        return callee->result_axes;
    }
    const TsExpression *anchor = ts_expression_anchor(*model);
    return anchor != NULL && anchor->rank == call->rank ? ts_view_axes(anchor) : 0;
}

static guint result_axes(const TsObjects *objects, const TsExpression *call)
{
    const TsSymbol *callee = ts_call_sole_target(objects, call);
    return callee != NULL ? ts_result_axes(ts_objects_procedure(objects, callee->definition), call)
                          : 0;
}

TsSymbol *ts_result_replace(TsBuilder *builder, TsExpression **place, guint axes)
{
    TsExpression *call = *place;
    TsSymbol *result = ts_new_array(builder, ts_intern_printf("%.50s_result", call->symbol->name),
                                    call->type, call->rank, axes);
    for (int axis = 0; axis < result->rank; axis++) {
        result->bounds[axis].lower = ts_build_integer(builder, 1);
    }
    ts_replace_node(place, ts_build_name(builder, result));
    (*place)->span = call->span;
    call->keyword = NULL;
    return result;
}

static void hoist(Hoisting *hoisting, TsExpression **place, guint axes)
{
    TsBuilder *builder = hoisting->work->builder;
    TsExpression *call = *place;
    TsSymbol *result = ts_result_replace(builder, place, axes);
    call->type = ts_handle_type(builder);
    call->rank = 0;
    call->value = axes;
    ts_add_step(builder, &hoisting->before,
                TS_OBJECTS_CALL(builder, "ts_take", ts_build_name(builder, result), call));
    ts_add_step(builder, &hoisting->after,
                TS_OBJECTS_CALL(builder, "ts_take", ts_build_name(builder, result),
                                ts_null_handle(builder)));
}

static void report_hindrance(const Hoisting *hoisting, const TsExpression *call)
{
    TsDiagnostic *obstacle =
        ts_diagnose(hoisting->work->diagnostics, TS_SEVERITY_OBSTACLE, "replicated-array",
                    call->span, "the result of `%s` stays replicated because the call stands in %s",
                    call->symbol->name, hoisting->hindrance);
    obstacle->cost = "every rank holds all of it, and computes all of it";
}

static bool hoist_calls(TsExpression **place, void *data)
{
    Hoisting *hoisting = data;
    TsExpression *call = *place;
    const char *outer = hoisting->hindrance;
    if (call->kind != TS_EXPRESSION_IMPLIED_DO &&
        (call->kind != TS_EXPRESSION_CALL || call->intrinsic != NULL)) {
        return true;
    }
    hoisting->hindrance = call->kind == TS_EXPRESSION_IMPLIED_DO ? "an implied DO" : outer;
    for (int index = 0; index < call->operands.count; index++) {
        ts_expression_walk(&call->operands.items[index], hoist_calls, hoisting);
    }
    hoisting->hindrance = outer;
    guint axes = call->kind == TS_EXPRESSION_CALL && call->rank > 0
                     ? result_axes(hoisting->work->objects, call)
                     : 0;
    if (axes != 0 && outer == NULL) {
        hoist(hoisting, place, axes);
    } else if (axes != 0 && ts_symbol_is_mapped(ts_call_interface(call)->result)) {
        report_hindrance(hoisting, call);
    }
    return false;
}

static void hoist_from_statement(TsObjectWork *work, TsStatement *statement, TsStatements *out)
{
    Hoisting hoisting = {.work = work};
    if (statement->kind == TS_STATEMENT_FORALL || statement->kind == TS_STATEMENT_ASSOCIATE ||
        (statement->kind == TS_STATEMENT_IO && statement->text == ts_intern("read"))) {
        hoisting.hindrance = "FORALL, ASSOCIATE or READ";
    }
    ts_statement_walk_expressions(statement, hoist_calls, &hoisting);
    for (int part = 0; part < 2 && ts_statement_is_masking(statement); part++) {
        TS_FOR_EACH (masked, part == 0 ? statement->body : statement->otherwise) {
            bool is_first = part == 0 && masked_index == 0 && masked->kind != TS_STATEMENT_WHERE;
            hoisting.hindrance = hoisting.hindrance != NULL || is_first
                                     ? hoisting.hindrance
                                     : "a later statement of a WHERE construct";
            ts_statement_walk_all_expressions(masked, hoist_calls, &hoisting);
        }
    }
    ts_surround(work, hoisting.before, statement, hoisting.after, out);
}

void ts_results_hoist(TsObjectWork *work)
{
    ts_rewrite_statements(work, &work->builder->procedure->body, hoist_from_statement);
}

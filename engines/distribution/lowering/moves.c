/* MOVE_ALLOC, and assignments that may reallocate an array which has other names. */
#include "engines/distribution/lowering/work.h"

#include "engines/distribution/lowering/reshape.h"

static bool is_whole_distributed(const TsExpression *expression)
{
    return expression != NULL && expression->kind == TS_EXPRESSION_NAME &&
           expression->symbol->is_distributed;
}

/* Where the owners stay the same, this moves nothing. */
static void remap(TsBuilder *builder, const TsSymbol *from, TsSymbol *to, TsStatements *out)
{
    if (to->mapper != NULL ? to->mapper == from->mapper : to->mapping == NULL) {
        return;
    }
    TsSymbol *routine = ts_build_symbol(builder, TS_SYMBOL_PROCEDURE, TS_REMAP_CALL);
    routine->attributes = TS_ATTRIBUTE(GENERATED) | TS_ATTRIBUTE(COLLECTIVE);
    ts_add_step(builder, out,
                ts_build_call_statement(builder, routine,
                                        TS_EXPRESSIONS(builder, ts_build_name(builder, to))));
}

static void lower_move(TsObjectWork *work, TsStatement *statement, TsStatements *out)
{
    TsBuilder *builder = work->builder;
    TsSymbol *from = ts_call_operand(statement->value, 0)->symbol;
    TsSymbol *to = ts_call_operand(statement->value, 1)->symbol;
    statement->value = TS_OBJECTS_CALL(builder, "ts_move", ts_build_name(builder, from),
                                       ts_build_name(builder, to))
                           ->value;
    ts_add_step(builder, out, statement);
    remap(builder, from, to, out);
}

typedef struct Meeting {
    const TsObjectWork *work;
    const TsSymbol *target;
    bool is_found;
} Meeting;

static bool find_other_name(TsExpression **place, void *data)
{
    Meeting *meeting = data;
    meeting->is_found |= is_whole_distributed(*place) && (*place)->symbol != meeting->target &&
                         ts_arrays_may_meet(meeting->work, (*place)->symbol, meeting->target);
    return true;
}

static bool has_other_names(const TsObjectWork *work, TsStatement *assignment)
{
    const TsSymbol *target = assignment->target->symbol;
    Meeting meeting = {work, target, target->pointer_class != 0};
    ts_expression_walk(&assignment->value, find_other_name, &meeting);
    return meeting.is_found;
}

/* NULL if the shape of the value is known only once it has been computed. */
static TsExpression *keeps_shape(TsBuilder *builder, const TsStatement *assignment)
{
    TsExpression *test = ts_ask(builder, "allocated", assignment->target);
    for (int axis = 0; axis < assignment->target->rank; axis++) {
        TsExpression *extent = ts_expression_extent(builder, assignment->value, axis);
        if (extent == NULL || ts_expression_calls(extent)) {
            return NULL;
        }
        test = ts_both(builder, test,
                       ts_build_binary(builder, TS_OPERATION_EQUAL,
                                       ts_whole_extent(builder, assignment->target, axis), extent));
    }
    return test;
}

/* The old array must outlast the reading of the value, and stay where it is if it keeps its shape.
 */
static void lower_assignment(TsObjectWork *work, TsStatement *assignment, TsStatements *out)
{
    TsBuilder *builder = work->builder;
    TsSymbol *target = assignment->target->symbol;
    TsSymbol *fresh = ts_new_array(builder, ts_intern_printf("%.50s_anew", target->name),
                                   target->type, target->rank, target->distributed_axes);
    TsStatement *choice = ts_build_if(builder, keeps_shape(builder, assignment), (TsStatements){0});
    choice->label = assignment->label;
    assignment->label = 0;
    ts_add_step(builder, &choice->otherwise,
                ts_build_assignment(builder, ts_build_name(builder, fresh),
                                    ts_expression_copy(builder->arena, assignment->value)));
    ts_add_step(builder, &choice->otherwise,
                TS_OBJECTS_CALL(builder, "ts_replace", ts_build_name(builder, target),
                                ts_build_name(builder, fresh)));
    remap(builder, fresh, target, &choice->otherwise);
    if (choice->condition == NULL) {
        choice->condition = ts_build_logical(builder, true);
        choice->body = choice->otherwise;
        choice->otherwise = (TsStatements){0};
    } else {
        assignment->target = ts_all_elements(builder, assignment->target);
        ts_add_step(builder, &choice->body, assignment);
    }
    ts_add_step(builder, out, choice);
}

static void lower_statement(TsObjectWork *work, TsStatement *statement, TsStatements *out)
{
    const TsExpression *call = statement->kind == TS_STATEMENT_CALL ? statement->value : NULL;
    if (ts_expression_is_intrinsic(call, "move_alloc") &&
        is_whole_distributed(ts_call_operand(call, 0)) &&
        is_whole_distributed(ts_call_operand(call, 1))) {
        lower_move(work, statement, out);
    } else if (ts_statement_may_reallocate(statement) && has_other_names(work, statement)) {
        lower_assignment(work, statement, out);
    } else {
        ts_add_step(work->builder, out, statement);
    }
}

void ts_moves_lower(TsObjectWork *work)
{
    ts_rewrite_statements(work, &work->builder->procedure->body, lower_statement);
}

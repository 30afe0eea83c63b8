/* Allocation that Fortran implies, spelt out, so that the values can then be assigned in parallel.
 */
#include "engines/distribution/lowering/reshape.h"

#include "ir/linear.h"

bool ts_expression_conforms_to(const TsExpression *expression, const TsSymbol *whole)
{
    if (expression == NULL || expression->rank == 0) {
        return false;
    }
    if (expression->kind == TS_EXPRESSION_NAME) {
        return expression->symbol == whole;
    }
    if (ts_expression_is_intrinsic(expression, "cshift") ||
        ts_expression_is_intrinsic(expression, "eoshift")) {
        return ts_expression_conforms_to(ts_call_operand(expression, 0), whole);
    }
    for (int index = 0; index < expression->operands.count; index++) {
        if (ts_expression_is_elemental(expression) &&
            ts_expression_conforms_to(expression->operands.items[index], whole)) {
            return true;
        }
    }
    return false;
}

bool ts_statement_may_reallocate(const TsStatement *statement)
{
    if (statement->kind != TS_STATEMENT_ASSIGNMENT) {
        return false;
    }
    const TsExpression *target = statement->target;
    return target->kind == TS_EXPRESSION_NAME && target->symbol->is_distributed &&
           TS_HAS(target->symbol, ALLOCATABLE) && statement->value->rank > 0 &&
           !ts_expression_conforms_to(statement->value, target->symbol);
}

bool ts_statement_is_copy(const TsStatement *statement)
{
    if (statement->kind != TS_STATEMENT_ASSIGNMENT || !ts_expression_is_view(statement->target) ||
        !ts_expression_is_view(statement->value) || ts_statement_may_reallocate(statement)) {
        return false;
    }
    TsType to = statement->target->type;
    TsType from = statement->value->type;
    gint64 difference = 0;
    return to.category == from.category && to.kind == from.kind && to.derived == from.derived &&
           (to.category != TS_TYPE_CHARACTER ||
            (to.length != NULL && from.length != NULL &&
             ts_linear_difference(to.length, from.length, &difference) && difference == 0));
}

/* target(bounds of `value`), as an item of ALLOCATE; NULL if they are not known. */
static TsExpression *shaped_like(TsBuilder *builder, const TsExpression *target,
                                 const TsExpression *value)
{
    bool is_whole = (value->kind == TS_EXPRESSION_NAME || value->kind == TS_EXPRESSION_COMPONENT) &&
                    value->symbol != NULL && value->symbol->rank > 0;
    TsExpressions bounds = {0};
    for (int axis = 0; axis < target->rank; axis++) {
        TsExpression *extent = ts_expression_extent(builder, value, axis);
        if (extent == NULL) {
            return NULL;
        }
        TsExpression *lower =
            is_whole ? ts_whole_lower(builder, value, axis) : ts_build_integer(builder, 1);
        TsExpression *upper = is_whole ? ts_whole_upper(builder, value, axis) : extent;
        TS_PUSH(builder->arena, &bounds, ts_build_triplet(builder, lower, upper, NULL));
    }
    return ts_build_subscript(builder, ts_expression_copy(builder->arena, target), bounds);
}

static TsExpression *is_allocated(TsBuilder *builder, const TsExpression *target)
{
    return ts_build_intrinsic(builder, "allocated", ts_type(TS_TYPE_LOGICAL, 4),
                              TS_EXPRESSIONS(builder, ts_expression_copy(builder->arena, target)));
}

static TsStatement *guarded(TsBuilder *builder, TsExpression *condition, TsStatementKind kind,
                            TsExpression *item)
{
    TsStatement *action = ts_build_statement(builder, kind);
    action->items = TS_EXPRESSIONS(builder, item);
    TsStatements body = {0};
    TS_PUSH(builder->arena, &body, action);
    return ts_build_if(builder, condition, body);
}

bool ts_reshape_for_assignment(TsBuilder *builder, const TsExpression *target,
                               const TsExpression *value, TsStatements *out)
{
    TsExpression *item = shaped_like(builder, target, value);
    if (item == NULL) {
        return false;
    }
    TsExpression *differs =
        ts_build_unary(builder, TS_OPERATION_NOT, is_allocated(builder, target));
    for (int axis = 0; axis < target->rank; axis++) {
        TsExpression *unequal =
            ts_build_binary(builder, TS_OPERATION_NOT_EQUAL, ts_whole_extent(builder, target, axis),
                            ts_expression_extent(builder, value, axis));
        differs = ts_build_binary(builder, TS_OPERATION_OR, differs, unequal);
    }
    TsStatement *reshape = guarded(builder, differs, TS_STATEMENT_ALLOCATE, item);
    TsStatement *allocation = reshape->body.items[0];
    reshape->body.items[0] =
        guarded(builder, is_allocated(builder, target), TS_STATEMENT_DEALLOCATE,
                ts_expression_copy(builder->arena, target));
    TS_PUSH(builder->arena, &reshape->body, allocation);
    TS_PUSH(builder->arena, out, reshape);
    return true;
}

static TsExpression *find_control(const TsStatement *statement, const char *keyword)
{
    TS_FOR_EACH (control, statement->controls) {
        if (control->keyword == ts_intern(keyword)) {
            return control;
        }
    }
    return NULL;
}

/* The source in a variable of its own, unless it can be evaluated again and again. */
static TsExpression *stable_source(TsBuilder *builder, const TsExpression *source,
                                   TsStatements *out)
{
    TsExpression *value = ts_expression_copy(builder->arena, source);
    value->keyword = NULL;
    bool has_shape = value->rank == 0 || ts_expression_extent(builder, value, 0) != NULL;
    TsSymbol *temporary = has_shape && !ts_expression_calls(value)
                              ? NULL
                              : ts_build_temporary(builder, "source", value);
    if (temporary == NULL) {
        return value;
    }
    TS_PUSH(builder->arena, out,
            ts_build_assignment(builder, ts_build_name(builder, temporary), value));
    return ts_build_name(builder, temporary);
}

static TsStatement *filling(TsBuilder *builder, const TsExpression *item, const TsExpression *value,
                            const TsExpression *status)
{
    TsExpressions colons = {0};
    for (int axis = 0; axis < item->base->rank; axis++) {
        TS_PUSH(builder->arena, &colons, ts_build_triplet(builder, NULL, NULL, NULL));
    }
    TsStatement *assignment = ts_build_assignment(
        builder,
        ts_build_subscript(builder, ts_expression_copy(builder->arena, item->base), colons),
        ts_expression_copy(builder->arena, value));
    if (status == NULL) {
        return assignment;
    }
    TsExpression *code = ts_expression_copy(builder->arena, status);
    code->keyword = NULL;
    TsStatements body = {0};
    TS_PUSH(builder->arena, &body, assignment);
    return ts_build_if(
        builder, ts_build_binary(builder, TS_OPERATION_EQUAL, code, ts_build_integer(builder, 0)),
        body);
}

bool ts_reshape_allocation(TsBuilder *builder, TsStatement *statement, TsStatements *out)
{
    const TsExpression *source = find_control(statement, "source");
    const TsExpression *model = source != NULL ? source : find_control(statement, "mold");
    bool has_distributed = false;
    TS_FOR_EACH (item, statement->items) {
        has_distributed = has_distributed || ts_distributed_variable(item) != NULL;
    }
    if (model == NULL || !has_distributed) {
        return false;
    }
    const TsExpression *value = stable_source(builder, model, out);
    TS_PUSH(builder->arena, out, statement);
    TS_FOR_EACH (item, statement->items) {
        if (ts_distributed_variable(item) == NULL) {
            continue;
        }
        TsExpression *shaped =
            item->kind == TS_EXPRESSION_SUBSCRIPT ? item : shaped_like(builder, item, value);
        if (shaped != NULL) {
            statement->items.items[item_index] = shaped;
        }
        if (shaped != NULL && source != NULL) {
            TS_PUSH(builder->arena, out,
                    filling(builder, shaped, value, find_control(statement, "stat")));
        }
    }
    TS_FOR_EACH (control, statement->controls) {
        if (control == model) {
            statement->controls.items[control_index] = ts_expression_copy(builder->arena, value);
            statement->controls.items[control_index]->keyword = model->keyword;
        }
    }
    return true;
}

/* Inquiries about distributed arrays, answered without their elements. One that cannot be reduced
 * stays as it is, and the general layer gathers its operand. */
#include "engines/distribution/distribution.h"

#include "ir/extent.h"
#include "ir/intrinsic.h"
#include "ir/linear.h"
#include "ir/tree.h"

static bool asks_for_bounds(const TsExpression *call)
{
    return ts_expression_is_intrinsic(call, "size") || ts_expression_is_intrinsic(call, "lbound") ||
           ts_expression_is_intrinsic(call, "ubound");
}

bool ts_inquiry_is_direct(const TsExpression *expression)
{
    if (expression->kind != TS_EXPRESSION_CALL || expression->intrinsic == NULL) {
        return false;
    }
    const TsExpression *array = ts_call_operand(expression, 0);
    if (array == NULL || array->kind != TS_EXPRESSION_NAME || !array->symbol->is_distributed) {
        return false;
    }
    return ts_expression_is_intrinsic(expression, "allocated") ||
           ts_expression_is_intrinsic(expression, "present") ||
           (asks_for_bounds(expression) && ts_call_operand(expression, 1) != NULL);
}

static TsExpression *answer_for_axis(TsBuilder *builder, const TsExpression *call, int axis)
{
    const TsExpression *array = ts_call_operand(call, 0);
    bool is_lower = ts_expression_is_intrinsic(call, "lbound");
    if (array->kind == TS_EXPRESSION_NAME &&
        (is_lower || ts_expression_is_intrinsic(call, "ubound"))) {
        return ts_whole_inquiry(builder, call->intrinsic, array, axis);
    }
    /* The bounds of an array component are its own, not those of a section. */
    if (array->kind == TS_EXPRESSION_COMPONENT && array->symbol->rank > 0 &&
        !ts_expression_is_intrinsic(call, "size") && !ts_expression_is_intrinsic(call, "shape")) {
        return NULL;
    }
    TsExpression *extent = ts_expression_extent(builder, array, axis);
    return extent != NULL && is_lower ? ts_build_integer(builder, 1) : extent;
}

static TsExpression *answer_for_all_axes(TsBuilder *builder, const TsExpression *call)
{
    TsExpression *list = ts_build_expression(builder, TS_EXPRESSION_ARRAY_CONSTRUCTOR);
    list->type = call->type;
    list->rank = 1;
    list->has_type_specification = true;
    for (int axis = 0; axis < ts_call_operand(call, 0)->rank; axis++) {
        TsExpression *answer = answer_for_axis(builder, call, axis);
        if (answer == NULL) {
            return NULL;
        }
        TS_PUSH(builder->arena, &list->operands, answer);
    }
    if (!ts_expression_is_intrinsic(call, "size")) {
        return list;
    }
    TsExpression *product = ts_build_converted(builder, list->operands.items[0], 8);
    for (int axis = 1; axis < list->operands.count; axis++) {
        product = ts_linear_product(builder, product, list->operands.items[axis]);
    }
    return product;
}

static TsExpression *answer_shape(TsBuilder *builder, const TsExpression *call)
{
    const TsExpression *dim = asks_for_bounds(call) ? ts_call_operand(call, 1) : NULL;
    TsExpression *answer = dim != NULL ? answer_for_axis(builder, call, ts_dim_axis(dim))
                                       : answer_for_all_axes(builder, call);
    if (answer == NULL) {
        return NULL;
    }
    answer = ts_build_converted(builder, answer, call->type.kind);
    if (answer->kind != TS_EXPRESSION_BINARY) {
        return answer;
    }
    TsExpression *enclosed = ts_build_expression(builder, TS_EXPRESSION_PARENTHESES);
    enclosed->type = answer->type;
    enclosed->operands = TS_EXPRESSIONS(builder, answer);
    return enclosed;
}

/* HUGE, EPSILON and their kin look only at the type, so a zero of that type does as well. */
static void ask_about_zero(TsBuilder *builder, TsExpression *call)
{
    static const char *const names[] = {"huge",  "tiny",        "epsilon",     "digits",    "radix",
                                        "range", "minexponent", "maxexponent", "precision", NULL};
    TsExpression *operand = ts_call_operand(call, 0);
    if (!g_strv_contains(names, call->intrinsic)) {
        return;
    }
    bool is_integer = operand->type.category == TS_TYPE_INTEGER;
    TsExpression *zero = ts_build_expression(builder, TS_EXPRESSION_LITERAL);
    zero->type = ts_type(is_integer ? TS_TYPE_INTEGER : TS_TYPE_REAL, operand->type.kind);
    zero->text = ts_intern_printf("%s_%d", is_integer ? "0" : "0.0", operand->type.kind);
    call->operands.items[0] = zero;
}

static bool simplify(TsExpression **place, void *data)
{
    TsBuilder *builder = data;
    TsExpression *call = *place;
    const TsIntrinsic *intrinsic =
        call->intrinsic != NULL ? ts_intrinsic_find(call->intrinsic) : NULL;
    if (intrinsic == NULL || intrinsic->class != TS_INTRINSIC_INQUIRY ||
        !ts_expression_uses_distributed(ts_call_operand(call, 0))) {
        return true;
    }
    builder->origin = call->span;
    gint64 value = 0;
    TsExpression *answer = NULL;
    if (call->rank == 0 && ts_expression_constant(call, &value)) {
        answer = ts_build_converted(builder, ts_build_integer(builder, value), call->type.kind);
    } else if (ts_inquiry_is_direct(call)) {
        return true;
    } else if (asks_for_bounds(call) || ts_expression_is_intrinsic(call, "shape")) {
        answer = answer_shape(builder, call);
    } else {
        ask_about_zero(builder, call);
    }
    if (answer != NULL) {
        answer->keyword = call->keyword;
        *place = answer;
    }
    return true;
}

void ts_inquiries_simplify_in(TsBuilder *builder, TsStatement *statement)
{
    ts_statement_walk_all_expressions(statement, simplify, builder);
}

void ts_inquiries_simplify(TsBuilder *builder, int first_symbol)
{
    int count = builder->unit->symbols.count;
    for (int id = first_symbol; id < count; id++) {
        TsSymbol *symbol = builder->unit->symbols.items[id];
        if (symbol->scope != NULL && symbol->scope->procedure == builder->procedure) {
            ts_symbol_walk_expressions(symbol, simplify, builder);
            ts_mapping_walk_expressions(symbol->mapping, simplify, builder);
        }
    }
    TS_FOR_EACH (statement, builder->procedure->body) {
        ts_inquiries_simplify_in(builder, statement);
    }
}

/* Evaluating integer and logical expressions, with their changes from iteration to iteration. */
#include "engines/cost/walker.h"

#include "ir/extent.h"
#include "ir/tree.h"

#include <math.h>
#include <string.h>

static const double largest_number = 1e15;
static const double unlikely = 0.1;
static const double against_a_guess = 0.001;
static const double even = 0.5;

TsNumber ts_number(TsCertainty certainty, double value)
{
    bool fits = fabs(value) <= largest_number;
    return (TsNumber){.certainty = fits ? certainty : TS_UNKNOWN, .value = fits ? value : 0};
}

guint ts_number_loops(const TsNumber *number)
{
    guint loops = number->irregular;
    for (int level = 0; level < TS_COST_DEPTH; level++) {
        loops |= number->slopes[level] != 0 ? 1U << level : 0;
    }
    return loops;
}

TsNumber ts_number_add(TsNumber left, double factor, TsNumber right)
{
    TsNumber sum =
        ts_number(MIN(left.certainty, right.certainty), left.value + factor * right.value);
    sum.irregular = left.irregular | right.irregular;
    for (int level = 0; level < TS_COST_DEPTH; level++) {
        double slope = left.slopes[level] + factor * right.slopes[level];
        sum.slopes[level] = (float)CLAMP(slope, -largest_number, largest_number);
    }
    return sum;
}

/* The result of an operation that keeps no slope. */
static TsNumber irregular(double value, TsNumber left, TsNumber right)
{
    TsNumber result = ts_number(MIN(left.certainty, right.certainty), value);
    result.irregular = ts_number_loops(&left) | ts_number_loops(&right);
    return result;
}

static TsNumber unknown_from(TsNumber operand)
{
    return irregular(0, operand, ts_number(TS_UNKNOWN, 0));
}

static TsNumber multiply(TsNumber left, TsNumber right)
{
    if (ts_number_loops(&left) != 0 && ts_number_loops(&right) != 0) {
        return irregular(left.value * right.value, left, right);
    }
    TsNumber factor = ts_number_loops(&left) == 0 ? left : right;
    TsNumber other = ts_number_loops(&left) == 0 ? right : left;
    double scale = factor.certainty == TS_UNKNOWN ? ts_default_extent(2) : factor.value;
    return ts_number_add(ts_number(factor.certainty, 0), scale, other);
}

static TsNumber divide(TsNumber left, TsNumber right)
{
    if (right.value == 0 || ts_number_loops(&right) != 0) {
        return right.value == 0 ? unknown_from(irregular(0, left, right))
                                : irregular(trunc(left.value / right.value), left, right);
    }
    TsNumber quotient = ts_number_add(ts_number(right.certainty, 0), 1 / right.value, left);
    quotient.value = trunc(left.value / right.value);
    return quotient;
}

static TsNumber evaluate_binary(TsWalker *walker, const TsExpression *expression)
{
    TsNumber left = ts_cost_evaluate(walker, expression->operands.items[0]);
    double guess = walker->guess;
    /* In n - k and n/k, only the first is likely to be a size. */
    if (guess != 0 && left.certainty != TS_UNKNOWN && fabs(left.value) > TS_SHORT_AXIS &&
        expression->operation != TS_OPERATION_MULTIPLY) {
        walker->guess = 1;
    }
    TsNumber right = ts_cost_evaluate(walker, expression->operands.items[1]);
    walker->guess = guess;
    switch (expression->operation) {
    case TS_OPERATION_ADD:
        return ts_number_add(left, 1, right);
    case TS_OPERATION_SUBTRACT:
        return ts_number_add(left, -1, right);
    case TS_OPERATION_MULTIPLY:
        return multiply(left, right);
    case TS_OPERATION_DIVIDE:
        return divide(left, right);
    case TS_OPERATION_POWER:
        return irregular(trunc(pow(left.value, right.value)), left, right);
    default:
        return irregular(ts_operation_decide(expression->operation, left.value, right.value), left,
                         right);
    }
}

/* Keeps the slopes of the operand that wins; an unknown one is taken to lose. */
static TsNumber evaluate_extreme(TsWalker *walker, const TsExpression *call, double sign)
{
    TsNumber best = ts_cost_evaluate(walker, call->operands.items[0]);
    for (int index = 1; index < call->operands.count; index++) {
        TsNumber other = ts_cost_evaluate(walker, call->operands.items[index]);
        TsCertainty certainty = MIN(MAX(best.certainty, other.certainty),
                                    MAX(MIN(best.certainty, other.certainty), TS_GUESSED));
        if (other.certainty != TS_UNKNOWN &&
            (best.certainty == TS_UNKNOWN || sign * other.value > sign * best.value)) {
            best = other;
        }
        best.certainty = certainty;
    }
    return best;
}

static TsNumber evaluate_inquiry(TsWalker *walker, const TsExpression *call)
{
    TsArrayShape shape = ts_cost_shape_of(walker, call->operands.items[0]);
    const TsExpression *dim = ts_call_operand(call, 1);
    if (dim == NULL) {
        TsCertainty certainty = TS_KNOWN;
        for (int axis = 0; axis < shape.rank; axis++) {
            certainty = MIN(certainty, shape.axes[axis].certainty);
        }
        return ts_number(certainty, ts_shape_elements(&shape));
    }
    int position = ts_dim_axis(dim);
    if (position < 0 || position >= shape.rank) {
        return ts_number(TS_UNKNOWN, 0);
    }
    TsArrayAxis axis = shape.axes[position];
    double upper = axis.lower + axis.extent - 1;
    double bound = ts_expression_is_intrinsic(call, "lbound") ? axis.lower : upper;
    return ts_number(axis.certainty,
                     ts_expression_is_intrinsic(call, "size") ? axis.extent : bound);
}

/* A remainder nearly always wraps an index around, so it moves as the index does. */
static TsNumber evaluate_remainder(TsWalker *walker, const TsExpression *call)
{
    TsNumber left = ts_cost_evaluate(walker, call->operands.items[0]);
    TsNumber right = ts_cost_evaluate(walker, call->operands.items[1]);
    left.certainty = right.value == 0 ? TS_UNKNOWN : MIN(left.certainty, right.certainty);
    left.value = right.value == 0 ? 0 : fmod(left.value, right.value);
    if (left.value * right.value < 0 && ts_expression_is_intrinsic(call, "modulo")) {
        left.value += right.value;
    }
    left.irregular |= ts_number_loops(&right);
    return left;
}

static TsNumber evaluate_opaque(TsWalker *walker, const TsExpression *expression)
{
    double guess = walker->guess;
    walker->guess = 0;
    TsNumber result = ts_number(TS_UNKNOWN, 0);
    TS_FOR_EACH (operand, expression->operands) {
        result = irregular(0, result, ts_cost_evaluate(walker, operand));
    }
    walker->guess = guess;
    return result;
}

static TsNumber evaluate_call(TsWalker *walker, const TsExpression *call)
{
    const char *name = call->intrinsic != NULL ? call->intrinsic : "";
    const double *returned = g_hash_table_lookup(walker->results, call);
    if (returned != NULL) {
        TsNumber number = evaluate_opaque(walker, call);
        return (TsNumber){TS_GUESSED, *returned, .irregular = number.irregular};
    }
    if (strcmp(name, "number_of_processors") == 0) {
        return ts_number(TS_KNOWN, walker->ranks);
    }
    if (ts_call_operand(call, 0) == NULL) {
        return evaluate_opaque(walker, call);
    }
    if (strcmp(name, "min") == 0 || strcmp(name, "max") == 0) {
        return evaluate_extreme(walker, call, strcmp(name, "max") == 0 ? 1 : -1);
    }
    if (strcmp(name, "size") == 0 || strcmp(name, "lbound") == 0 || strcmp(name, "ubound") == 0) {
        return evaluate_inquiry(walker, call);
    }
    if (strcmp(name, "mod") == 0 || strcmp(name, "modulo") == 0) {
        return evaluate_remainder(walker, call);
    }
    if (strcmp(name, "int") == 0 || strcmp(name, "abs") == 0) {
        TsNumber operand = ts_cost_evaluate(walker, call->operands.items[0]);
        bool flips = operand.value < 0 && strcmp(name, "abs") == 0;
        return ts_number_add(ts_number(TS_KNOWN, 0), flips ? -1 : 1, operand);
    }
    return evaluate_opaque(walker, call);
}

static TsNumber evaluate_unary(TsWalker *walker, const TsExpression *expression)
{
    TsNumber operand = ts_cost_evaluate(walker, expression->operands.items[0]);
    if (expression->operation == TS_OPERATION_NOT) {
        return irregular(operand.value == 0, operand, operand);
    }
    double sign = expression->operation == TS_OPERATION_NEGATE ? -1 : 1;
    return ts_number_add(ts_number(TS_KNOWN, 0), sign, operand);
}

TsNumber ts_cost_evaluate(TsWalker *walker, const TsExpression *expression)
{
    if (expression == NULL || expression->rank != 0) {
        return ts_number(TS_UNKNOWN, 0);
    }
    if (!ts_type_is_counted(expression->type)) {
        return evaluate_opaque(walker, expression);
    }
    gint64 constant = 0;
    switch (expression->kind) {
    case TS_EXPRESSION_INTEGER:
        return ts_number(TS_KNOWN, (double)expression->value);
    case TS_EXPRESSION_LITERAL:
        return ts_number(expression->type.category == TS_TYPE_LOGICAL ? TS_KNOWN : TS_UNKNOWN,
                         g_ascii_strncasecmp(expression->text, ".t", 2) == 0);
    case TS_EXPRESSION_NAME:
    case TS_EXPRESSION_COMPONENT:
    case TS_EXPRESSION_SUBSCRIPT:
        return ts_cost_load(walker, expression);
    case TS_EXPRESSION_UNARY:
    case TS_EXPRESSION_PARENTHESES:
    case TS_EXPRESSION_WRAPPED:
        return evaluate_unary(walker, expression);
    case TS_EXPRESSION_BINARY:
        return evaluate_binary(walker, expression);
    case TS_EXPRESSION_CALL:
        return ts_expression_constant(expression, &constant) ? ts_number(TS_KNOWN, (double)constant)
                                                             : evaluate_call(walker, expression);
    default:
        return evaluate_opaque(walker, expression);
    }
}

TsNumber ts_cost_estimate(TsWalker *walker, const TsExpression *expression, double guess)
{
    double outer = walker->guess;
    walker->guess = guess;
    TsNumber number = ts_cost_evaluate(walker, expression);
    walker->guess = outer;
    if (number.certainty == TS_UNKNOWN) {
        number.certainty = TS_GUESSED;
        number.value = guess;
    }
    return number;
}

/* That two numbers are equal, where they are not known or change between the samples. */
static double probability_of_equality(TsWalker *walker, const TsExpression *comparison, guint loops)
{
    const TsExpression *left = comparison->operands.items[0];
    if (ts_expression_is_intrinsic(left, "mod") || ts_expression_is_intrinsic(left, "modulo")) {
        TsNumber period = ts_cost_evaluate(walker, ts_call_operand(left, 1));
        return period.certainty != TS_UNKNOWN && period.value >= 2 ? 1 / period.value : unlikely;
    }
    TsNumber difference = ts_number_add(ts_cost_evaluate(walker, left), -1,
                                        ts_cost_evaluate(walker, comparison->operands.items[1]));
    for (int level = MIN(walker->depth, TS_COST_DEPTH) - 1; level >= 0; level--) {
        if ((loops >> level & 1U) != 0 && difference.slopes[level] != 0) {
            return 1 / MAX(walker->levels[level].trips, 2);
        }
    }
    return unlikely;
}

static double probability_of_test(TsWalker *walker, const TsExpression *condition)
{
    TsNumber truth = ts_cost_evaluate(walker, condition);
    guint loops = ts_number_loops(&truth) & walker->sampled;
    if (truth.certainty != TS_UNKNOWN && loops == 0) {
        double doubt = truth.certainty == TS_KNOWN ? 0 : against_a_guess;
        return truth.value != 0 ? 1 - doubt : doubt;
    }
    if (condition->operation == TS_OPERATION_EQUAL) {
        return probability_of_equality(walker, condition, loops);
    }
    if (condition->operation == TS_OPERATION_NOT_EQUAL) {
        return 1 - probability_of_equality(walker, condition, loops);
    }
    return even;
}

double ts_cost_probability(TsWalker *walker, const TsExpression *condition)
{
    TsExpression *const *operands = condition->operands.items;
    if (condition->kind == TS_EXPRESSION_PARENTHESES) {
        return ts_cost_probability(walker, operands[0]);
    }
    switch (condition->operation) {
    case TS_OPERATION_NOT:
        return 1 - ts_cost_probability(walker, operands[0]);
    case TS_OPERATION_AND:
        return ts_cost_probability(walker, operands[0]) * ts_cost_probability(walker, operands[1]);
    case TS_OPERATION_OR:
        return 1 - (1 - ts_cost_probability(walker, operands[0])) *
                       (1 - ts_cost_probability(walker, operands[1]));
    default:
        return probability_of_test(walker, condition);
    }
}

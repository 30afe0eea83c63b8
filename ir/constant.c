/* Evaluating constant expressions: operations, named constants, constructors and subscripts. */
#include "ir/evaluator.h"

#include <string.h>

enum {
    DEEPEST_EVALUATION = 4000,
    MOST_WORK = 1 << 22
};

/* The value of an implied DO's index. */
typedef struct TsIndexValue {
    const TsSymbol *index;
    gint64 value;
    const struct TsIndexValue *outer;
} TsIndexValue;

static gint64 element(const TsEvaluator *evaluator, guint position)
{
    return g_array_index(evaluator->stack, gint64, position);
}

bool ts_evaluate_push(TsEvaluator *evaluator, gint64 value)
{
    g_array_append_val(evaluator->stack, value);
    return ++evaluator->work < MOST_WORK;
}

bool ts_evaluate_push_truncated(TsEvaluator *evaluator, double value)
{
    return value > (double)G_MININT64 && value < (double)G_MAXINT64 &&
           ts_evaluate_push(evaluator, (gint64)value);
}

bool ts_evaluate_scalar(TsEvaluator *evaluator, const TsExpression *expression, gint64 *value)
{
    guint start = evaluator->stack->len;
    bool is_known = expression != NULL && expression->rank == 0 &&
                    ts_evaluate(evaluator, expression) && evaluator->stack->len == start + 1;
    if (is_known) {
        *value = element(evaluator, start);
    }
    g_array_set_size(evaluator->stack, start);
    return is_known;
}

bool ts_evaluate_trip_count(gint64 first, gint64 last, gint64 step, gint64 *count)
{
    gint64 distance = 0;
    if (step == 0 || __builtin_sub_overflow(last, first, &distance) ||
        __builtin_add_overflow(distance, step, &distance) || distance == G_MININT64) {
        return false;
    }
    *count = MAX(distance / step, 0);
    return true;
}

static bool fits_kind(TsType type, gint64 value)
{
    if (type.category != TS_TYPE_INTEGER || type.kind <= 0 || type.kind >= 8) {
        return true;
    }
    gint64 limit = G_GINT64_CONSTANT(1) << (8 * type.kind - 1);
    return value >= -limit && value < limit;
}

/* Replaces the `count` operands on the stack, the first of which is there already from `start`,
 * by the result. A scalar operand goes with every element of the others. */
static bool apply(TsEvaluator *evaluator, const TsExpression *node, guint start, int count,
                  TsElementFunction function)
{
    g_autoptr(GArray) start_list = g_array_sized_new(FALSE, FALSE, sizeof(guint), count + 1);
    g_autoptr(GArray) operand_list = g_array_sized_new(FALSE, FALSE, sizeof(gint64), count);
    guint *starts = &g_array_index(g_array_set_size(start_list, count + 1), guint, 0);
    gint64 *operands = &g_array_index(g_array_set_size(operand_list, count), gint64, 0);
    starts[0] = start;
    guint size = 1;
    for (int i = 0; i < count; i++) {
        const TsExpression *operand = i < node->operands.count ? node->operands.items[i] : NULL;
        if (i > 0 &&
            !(operand != NULL ? ts_evaluate(evaluator, operand) : ts_evaluate_push(evaluator, 0))) {
            return false;
        }
        starts[i + 1] = evaluator->stack->len;
        guint own_size = starts[i + 1] - starts[i];
        if (own_size != 1 && size != 1 && own_size != size) {
            return false;
        }
        size = own_size != 1 ? own_size : size;
    }
    for (guint position = 0; position < size; position++) {
        for (int i = 0; i < count; i++) {
            bool is_scalar = starts[i + 1] - starts[i] == 1;
            operands[i] = element(evaluator, starts[i] + (is_scalar ? 0 : position));
        }
        gint64 result = 0;
        if (!function(node, operands, &result) || !fits_kind(node->type, result) ||
            !ts_evaluate_push(evaluator, result)) {
            return false;
        }
    }
    g_array_remove_range(evaluator->stack, start, starts[count] - start);
    return true;
}

bool ts_evaluate_elemental(TsEvaluator *evaluator, const TsExpression *node, int count,
                           TsElementFunction function)
{
    guint start = evaluator->stack->len;
    return count > 0 && node->operands.count > 0 &&
           ts_evaluate(evaluator, node->operands.items[0]) &&
           apply(evaluator, node, start, count, function);
}

static bool raise_to_power(gint64 base, gint64 exponent, gint64 *result)
{
    if (base == 1 || base == -1) {
        *result = exponent % 2 == 0 ? 1 : base;
        return true;
    }
    if (base == 0 || exponent < 0) {
        *result = exponent == 0;
        return base != 0 || exponent >= 0;
    }
    *result = 1;
    for (gint64 i = 0; i < exponent; i++) {
        if (__builtin_mul_overflow(*result, base, result)) {
            return false;
        }
    }
    return true;
}

bool ts_operation_decide(TsOperation operation, long double left, long double right)
{
    switch (operation) {
    case TS_OPERATION_EQUAL:
    case TS_OPERATION_EQUIVALENT:
        return left == right;
    case TS_OPERATION_LESS:
        return left < right;
    case TS_OPERATION_LESS_EQUAL:
        return left <= right;
    case TS_OPERATION_GREATER:
        return left > right;
    case TS_OPERATION_GREATER_EQUAL:
        return left >= right;
    case TS_OPERATION_AND:
        return left != 0 && right != 0;
    case TS_OPERATION_OR:
        return left != 0 || right != 0;
    default:
        return left != right;
    }
}

static bool operate(const TsExpression *node, const gint64 *operands, gint64 *result)
{
    switch (node->operation) {
    case TS_OPERATION_PLUS:
        *result = operands[0];
        return true;
    case TS_OPERATION_NEGATE:
        return !__builtin_sub_overflow(0, operands[0], result);
    case TS_OPERATION_NOT:
        *result = operands[0] == 0;
        return true;
    case TS_OPERATION_ADD:
        return !__builtin_add_overflow(operands[0], operands[1], result);
    case TS_OPERATION_SUBTRACT:
        return !__builtin_sub_overflow(operands[0], operands[1], result);
    case TS_OPERATION_MULTIPLY:
        return !__builtin_mul_overflow(operands[0], operands[1], result);
    case TS_OPERATION_DIVIDE:
        if (operands[1] == 0 || (operands[1] == -1 && operands[0] == G_MININT64)) {
            return false;
        }
        *result = operands[0] / operands[1];
        return true;
    case TS_OPERATION_POWER:
        return raise_to_power(operands[0], operands[1], result);
    default:
        *result = ts_operation_decide(node->operation, (long double)operands[0],
                                      (long double)operands[1]);
        return true;
    }
}

/* Goes down the left operands in a loop, since a long sum is as deep as it is long. */
static bool evaluate_binary(TsEvaluator *evaluator, const TsExpression *node)
{
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (; node->kind == TS_EXPRESSION_BINARY; node = node->operands.items[0]) {
        g_ptr_array_add(chain, (void *)node);
    }
    guint start = evaluator->stack->len;
    bool is_known = ts_evaluate(evaluator, node);
    for (guint i = chain->len; is_known && i > 0; i--) {
        is_known = apply(evaluator, g_ptr_array_index(chain, i - 1), start, 2, operate);
    }
    return is_known;
}

static bool evaluate_literal(TsEvaluator *evaluator, const TsExpression *literal)
{
    const char *text = literal->text;
    if (literal->type.category == TS_TYPE_LOGICAL) {
        return ts_evaluate_push(evaluator, g_ascii_tolower(text[1]) == 't');
    }
    char letter = g_ascii_tolower(text[0]);
    if (letter == '\0' || strchr("boz", letter) == NULL || (text[1] != '\'' && text[1] != '"')) {
        return false;
    }
    guint base = letter == 'b' ? 2 : (letter == 'o' ? 8 : 16);
    guint64 value = g_ascii_strtoull(text + 2, NULL, base);
    return value <= G_MAXINT64 && ts_evaluate_push(evaluator, (gint64)value);
}

static bool axis_bounds(TsEvaluator *evaluator, const TsSymbol *array, int axis, gint64 *lower,
                        gint64 *extent)
{
    gint64 upper = 0;
    return array->bounds != NULL && axis < array->rank &&
           ts_evaluate_scalar(evaluator, array->bounds[axis].lower, lower) &&
           ts_evaluate_scalar(evaluator, array->bounds[axis].upper, &upper) &&
           ts_evaluate_trip_count(*lower, upper, 1, extent);
}

/* Repeats the scalar on top of the stack for each element of `array`. */
static bool broadcast(TsEvaluator *evaluator, const TsSymbol *array)
{
    gint64 value = element(evaluator, evaluator->stack->len - 1);
    g_array_set_size(evaluator->stack, evaluator->stack->len - 1);
    gint64 size = 1;
    for (int axis = 0; axis < array->rank; axis++) {
        gint64 lower = 0;
        gint64 extent = 0;
        if (!axis_bounds(evaluator, array, axis, &lower, &extent) ||
            __builtin_mul_overflow(size, extent, &size)) {
            return false;
        }
    }
    bool is_known = size < MOST_WORK;
    for (gint64 i = 0; is_known && i < size; i++) {
        is_known = ts_evaluate_push(evaluator, value);
    }
    return is_known;
}

static bool evaluate_initial_value(TsEvaluator *evaluator, const TsSymbol *constant)
{
    const TsExpression *initial = constant->initial;
    double real = 0;
    bool is_known = initial->type.category == TS_TYPE_REAL
                        ? ts_evaluate_real(evaluator, initial, &real) &&
                              ts_evaluate_push_truncated(evaluator, real)
                        : ts_evaluate(evaluator, initial);
    return is_known && (initial->rank > 0 || constant->rank == 0 || broadcast(evaluator, constant));
}

/* The elements of a named constant, worked out once; NULL if they are not known. */
static const GArray *constant_elements(TsEvaluator *evaluator, const TsSymbol *symbol)
{
    if (symbol->kind != TS_SYMBOL_CONSTANT || symbol->initial == NULL) {
        return NULL;
    }
    GArray *elements = g_hash_table_lookup(evaluator->constants, symbol);
    guint start = evaluator->stack->len;
    if (elements != NULL || !evaluate_initial_value(evaluator, symbol)) {
        return elements;
    }
    elements = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = start; i < evaluator->stack->len; i++) {
        g_array_append_val(elements, g_array_index(evaluator->stack, gint64, i));
    }
    g_array_set_size(evaluator->stack, start);
    g_hash_table_insert(evaluator->constants, (void *)symbol, elements);
    return elements;
}

static bool evaluate_name(TsEvaluator *evaluator, const TsSymbol *symbol)
{
    for (const TsIndexValue *known = evaluator->indices; known != NULL; known = known->outer) {
        if (known->index == symbol) {
            return ts_evaluate_push(evaluator, known->value);
        }
    }
    const GArray *elements = constant_elements(evaluator, symbol);
    bool is_known = elements != NULL;
    for (guint i = 0; is_known && i < elements->len; i++) {
        is_known = ts_evaluate_push(evaluator, g_array_index(elements, gint64, i));
    }
    return is_known;
}

/* `values` holds the defaults for first, last and step, and gets those that are given. */
static bool evaluate_triplet(TsEvaluator *evaluator, const TsExpression *triplet, gint64 values[3],
                             gint64 *count)
{
    for (int i = 0; i < MIN(triplet->operands.count, 3); i++) {
        const TsExpression *part = triplet->operands.items[i];
        if (part != NULL && !ts_evaluate_scalar(evaluator, part, &values[i])) {
            return false;
        }
    }
    return ts_evaluate_trip_count(values[0], values[1], values[2], count);
}

static bool evaluate_indices(TsEvaluator *evaluator, const TsExpression *subscript, gint64 lower,
                             gint64 extent)
{
    if (subscript->kind != TS_EXPRESSION_TRIPLET) {
        return ts_evaluate(evaluator, subscript);
    }
    gint64 values[3] = {lower, lower + extent - 1, 1};
    gint64 count = 0;
    bool is_known = evaluate_triplet(evaluator, subscript, values, &count);
    for (gint64 i = 0; is_known && i < count; i++) {
        is_known = ts_evaluate_push(evaluator, values[0] + i * values[2]);
    }
    return is_known;
}

/* Replaces the offsets from `start` on by one set of them for each index along `axis`. */
static bool spread_offsets(TsEvaluator *evaluator, const TsExpression *reference, int axis,
                           guint start, gint64 *stride)
{
    guint middle = evaluator->stack->len;
    gint64 lower = 0;
    gint64 extent = 0;
    if (!axis_bounds(evaluator, reference->base->symbol, axis, &lower, &extent) ||
        extent > MOST_WORK || *stride > MOST_WORK ||
        !evaluate_indices(evaluator, reference->operands.items[axis], lower, extent)) {
        return false;
    }
    guint end = evaluator->stack->len;
    for (guint i = middle; i < end; i++) {
        gint64 index = element(evaluator, i);
        if (index < lower || index > lower + (extent - 1)) {
            return false;
        }
        for (guint j = start; j < middle; j++) {
            if (!ts_evaluate_push(evaluator, element(evaluator, j) + (index - lower) * *stride)) {
                return false;
            }
        }
    }
    g_array_remove_range(evaluator->stack, start, end - start);
    *stride *= extent;
    return true;
}

static bool evaluate_subscript(TsEvaluator *evaluator, const TsExpression *reference)
{
    const TsExpression *base = reference->base;
    const GArray *elements =
        base->kind == TS_EXPRESSION_NAME ? constant_elements(evaluator, base->symbol) : NULL;
    guint start = evaluator->stack->len;
    gint64 stride = 1;
    bool is_known = elements != NULL && ts_evaluate_push(evaluator, 0);
    for (int axis = 0; is_known && axis < reference->operands.count; axis++) {
        is_known = spread_offsets(evaluator, reference, axis, start, &stride);
    }
    if (!is_known || stride != elements->len) {
        return false;
    }
    for (guint i = start; i < evaluator->stack->len; i++) {
        gint64 *slot = &g_array_index(evaluator->stack, gint64, i);
        *slot = g_array_index(elements, gint64, *slot);
    }
    return true;
}

static bool evaluate_operands(TsEvaluator *evaluator, const TsExpression *node)
{
    TS_FOR_EACH (operand, node->operands) {
        if (!ts_evaluate(evaluator, operand)) {
            return false;
        }
    }
    return true;
}

static bool evaluate_implied_do(TsEvaluator *evaluator, const TsExpression *loop)
{
    gint64 values[3] = {0, 0, 1};
    gint64 count = 0;
    bool is_known = evaluate_triplet(evaluator, loop->base, values, &count);
    TsIndexValue index = {.index = loop->symbol, .outer = evaluator->indices};
    evaluator->indices = &index;
    for (gint64 i = 0; is_known && i < count; i++) {
        index.value = values[0] + i * values[2];
        is_known = ++evaluator->work < MOST_WORK && evaluate_operands(evaluator, loop);
    }
    evaluator->indices = index.outer;
    return is_known;
}

static bool evaluate_node(TsEvaluator *evaluator, const TsExpression *node)
{
    switch (node->kind) {
    case TS_EXPRESSION_INTEGER:
        return ts_evaluate_push(evaluator, node->value);
    case TS_EXPRESSION_LITERAL:
        return evaluate_literal(evaluator, node);
    case TS_EXPRESSION_NAME:
        return evaluate_name(evaluator, node->symbol);
    case TS_EXPRESSION_SUBSCRIPT:
        return evaluate_subscript(evaluator, node);
    case TS_EXPRESSION_UNARY:
        return ts_evaluate_elemental(evaluator, node, 1, operate);
    case TS_EXPRESSION_BINARY:
        return evaluate_binary(evaluator, node);
    case TS_EXPRESSION_PARENTHESES:
    case TS_EXPRESSION_ARRAY_CONSTRUCTOR:
        return evaluate_operands(evaluator, node);
    case TS_EXPRESSION_IMPLIED_DO:
        return evaluate_implied_do(evaluator, node);
    case TS_EXPRESSION_CALL:
        return node->intrinsic != NULL && ts_evaluate_intrinsic(evaluator, node);
    default:
        return false;
    }
}

bool ts_evaluate_descend(TsEvaluator *evaluator)
{
    return ++evaluator->depth <= DEEPEST_EVALUATION && ++evaluator->work < MOST_WORK;
}

bool ts_evaluate(TsEvaluator *evaluator, const TsExpression *expression)
{
    if (expression == NULL) {
        return false;
    }
    TsCategory category = expression->type.category;
    if (category != TS_TYPE_INTEGER && category != TS_TYPE_LOGICAL && category != TS_TYPE_NONE) {
        return false;
    }
    bool is_known = ts_evaluate_descend(evaluator) && evaluate_node(evaluator, expression);
    evaluator->depth--;
    return is_known;
}

static void free_elements(void *elements)
{
    g_array_unref(elements);
}

bool ts_expression_constant(const TsExpression *expression, gint64 *value)
{
    if (expression == NULL || expression->type.category == TS_TYPE_LOGICAL ||
        (expression->kind == TS_EXPRESSION_NAME &&
         expression->symbol->kind != TS_SYMBOL_CONSTANT)) {
        return false;
    }
    if (expression->kind == TS_EXPRESSION_INTEGER) {
        *value = expression->value;
        return true;
    }
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GHashTable) constants = g_hash_table_new_full(NULL, NULL, NULL, free_elements);
    TsEvaluator evaluator = {.stack = stack, .constants = constants};
    return ts_evaluate_scalar(&evaluator, expression, value);
}

/* Sums of integer expressions in which only literal numbers are folded. */
#include "engines/transform/vocabulary/loops/sums.h"

#include "ir/linear.h"
#include "ir/tree.h"
#include "ir/visible.h"

#include <string.h>

enum {
    DEFAULT_KIND = 4,
    MOST_ALTERNATIVES = 16,
    SMALL_FACTOR = 8,
    SMALL_OFFSET = 1 << 20
};

typedef struct Term {
    gint64 coefficient;
    const TsExpression *atom;
} Term;

typedef struct Sum {
    TsBuilder *builder;
    bool keeps_wide_literals; /* they widen a narrower term, which might overflow without them */
    gint64 constant;
    TS_LIST(Term) terms;
} Sum;

static Sum sum_of(const Sum *like, const TsExpression *expression);
static TsExpression *build(const Sum *sum);

static bool is_small(gint64 number)
{
    return number >= -G_MAXINT32 && number <= G_MAXINT32;
}

static Sum empty_like(const Sum *like)
{
    return (Sum){like->builder, like->keeps_wide_literals, 0, {0}};
}

static Sum of_atom(const Sum *like, const TsExpression *atom)
{
    Sum sum = empty_like(like);
    TS_PUSH(like->builder->arena, &sum.terms, ((Term){1, atom}));
    return sum;
}

static gint64 coefficient_of(const Sum *sum, const TsExpression *atom)
{
    TS_FOR_EACH (term, sum->terms) {
        if (ts_expression_equal(term.atom, atom)) {
            return term.coefficient;
        }
    }
    return 0;
}

/* Returns whether all numbers have stayed small; so none of the next step overflows. */
static bool accumulate(Sum *sum, gint64 factor, const Sum *other)
{
    Sum total = empty_like(sum);
    total.constant = sum->constant + factor * other->constant;
    bool fits = is_small(total.constant);
    for (int position = 0; position < sum->terms.count + other->terms.count; position++) {
        bool is_own = position < sum->terms.count;
        const TsExpression *atom = is_own ? sum->terms.items[position].atom
                                          : other->terms.items[position - sum->terms.count].atom;
        gint64 own = coefficient_of(sum, atom);
        gint64 coefficient = own + factor * coefficient_of(other, atom);
        if (coefficient != 0 && (is_own || own == 0)) {
            TS_PUSH(sum->builder->arena, &total.terms, ((Term){coefficient, atom}));
            fits &= is_small(coefficient);
        }
    }
    *sum = total;
    return fits;
}

static bool divide_exactly(Sum *sum, gint64 divisor)
{
    bool is_exact = sum->terms.count == 0 || sum->constant % divisor == 0;
    TS_FOR_EACH (term, sum->terms) {
        is_exact &= term.coefficient % divisor == 0;
    }
    for (int position = 0; is_exact && position < sum->terms.count; position++) {
        sum->terms.items[position].coefficient /= divisor;
    }
    sum->constant /= is_exact ? divisor : 1;
    return is_exact;
}

static Sum of_operation(const Sum *left, TsOperation operation, const Sum *right)
{
    return of_atom(left, ts_build_binary(left->builder, operation, build(left), build(right)));
}

static Sum quotient(Sum left, Sum right)
{
    if (right.terms.count > 0 || right.constant == 0) {
        return of_operation(&left, TS_OPERATION_DIVIDE, &right);
    }
    if (right.constant < 0) {
        divide_exactly(&left, -1);
        divide_exactly(&right, -1);
    }
    return divide_exactly(&left, right.constant) ? left
                                                 : of_operation(&left, TS_OPERATION_DIVIDE, &right);
}

/* The parts of c*(i - first) may overflow where the whole does not. */
static bool may_multiply_out(gint64 factor, const Sum *sum)
{
    return ABS(factor) <= SMALL_FACTOR || sum->terms.count == 0 ||
           (sum->terms.count == 1 && ABS(factor * sum->constant) <= SMALL_OFFSET);
}

static Sum of_binary(const Sum *like, const TsExpression *expression)
{
    TsOperation operation = expression->operation;
    Sum left = sum_of(like, expression->operands.items[0]);
    Sum right = sum_of(like, expression->operands.items[1]);
    Sum result = empty_like(like);
    bool fits = true;
    if (operation == TS_OPERATION_DIVIDE) {
        result = quotient(left, right);
    } else if (operation != TS_OPERATION_MULTIPLY) {
        result = left;
        fits = accumulate(&result, operation == TS_OPERATION_ADD ? 1 : -1, &right);
    } else if (left.terms.count == 0 && may_multiply_out(left.constant, &right)) {
        fits = accumulate(&result, left.constant, &right);
    } else if (right.terms.count == 0 && may_multiply_out(right.constant, &left)) {
        fits = accumulate(&result, right.constant, &left);
    } else {
        result = of_operation(&left, operation, &right);
    }
    return fits ? result : of_atom(like, expression);
}

static Sum sum_of(const Sum *like, const TsExpression *expression)
{
    Sum sum = empty_like(like);
    if (expression->kind == TS_EXPRESSION_INTEGER && is_small(expression->value) &&
        (!like->keeps_wide_literals || expression->type.kind <= DEFAULT_KIND)) {
        sum.constant = expression->value;
        return sum;
    }
    if (expression->kind == TS_EXPRESSION_PARENTHESES || expression->kind == TS_EXPRESSION_UNARY) {
        Sum operand = sum_of(like, expression->operands.items[0]);
        accumulate(&sum, expression->operation == TS_OPERATION_NEGATE ? -1 : 1, &operand);
        return sum;
    }
    bool is_arithmetic = expression->kind == TS_EXPRESSION_BINARY &&
                         expression->operation >= TS_OPERATION_ADD &&
                         expression->operation <= TS_OPERATION_DIVIDE;
    return is_arithmetic ? of_binary(like, expression) : of_atom(like, expression);
}

/* total + term or total - term, where `total` may be NULL. */
static TsExpression *extend(TsBuilder *builder, TsExpression *total, bool is_negative,
                            TsExpression *term)
{
    if (total == NULL) {
        return is_negative ? ts_build_unary(builder, TS_OPERATION_NEGATE, term) : term;
    }
    return ts_build_binary(builder, is_negative ? TS_OPERATION_SUBTRACT : TS_OPERATION_ADD, total,
                           term);
}

static TsExpression *extend_by_terms(const Sum *sum, TsExpression *total, bool is_negative)
{
    TsBuilder *builder = sum->builder;
    TS_FOR_EACH (term, sum->terms) {
        if ((term.coefficient < 0) != is_negative) {
            continue;
        }
        TsExpression *part = ts_expression_copy(builder->arena, term.atom);
        part->keyword = NULL;
        if (ABS(term.coefficient) != 1) {
            part = ts_build_binary(builder, TS_OPERATION_MULTIPLY,
                                   ts_build_integer(builder, ABS(term.coefficient)), part);
        }
        total = extend(builder, total, is_negative, part);
    }
    return total;
}

static TsExpression *build(const Sum *sum)
{
    gint64 constant = sum->constant;
    TsExpression *total = extend_by_terms(sum, NULL, false);
    if (total == NULL && (constant > 0 || sum->terms.count == 0)) {
        total = ts_build_integer(sum->builder, constant);
        constant = 0;
    }
    total = extend_by_terms(sum, total, true);
    return constant == 0 ? total
                         : extend(sum->builder, total, constant < 0,
                                  ts_build_integer(sum->builder, ABS(constant)));
}

static bool find_narrow_name(TsExpression **place, void *is_found)
{
    const TsExpression *node = *place;
    bool is_operation = node->kind == TS_EXPRESSION_BINARY || node->kind == TS_EXPRESSION_UNARY ||
                        node->kind == TS_EXPRESSION_PARENTHESES;
    *(bool *)is_found |=
        !is_operation && node->kind != TS_EXPRESSION_INTEGER && node->type.kind <= DEFAULT_KIND;
    return is_operation;
}

static Sum analyse(TsBuilder *builder, const TsExpression *expression)
{
    Sum like = {.builder = builder};
    ts_expression_walk((TsExpression **)&expression, find_narrow_name, &like.keeps_wide_literals);
    return sum_of(&like, expression);
}

TsExpression *ts_sum_simplify(TsBuilder *builder, const TsExpression *expression)
{
    Sum sum = analyse(builder, expression);
    return ts_build_converted(builder, build(&sum), expression->type.kind);
}

TsExpression *ts_sum_operate(TsBuilder *builder, TsOperation operation, const TsExpression *left,
                             const TsExpression *right)
{
    TsExpression *result =
        ts_build_binary(builder, operation, ts_expression_copy(builder->arena, left),
                        ts_expression_copy(builder->arena, right));
    TS_FOR_EACH (operand, result->operands) {
        operand->keyword = NULL;
    }
    return result->type.category == TS_TYPE_INTEGER ? ts_sum_simplify(builder, result) : result;
}

TsExpression *ts_sum_add(TsBuilder *builder, const TsExpression *left, gint64 factor,
                         const TsExpression *right, gint64 constant)
{
    TsExpression *total = ts_build_integer(builder, constant);
    if (left != NULL) {
        total = ts_build_binary(builder, TS_OPERATION_ADD, total, (TsExpression *)left);
    }
    if (right != NULL) {
        total = ts_build_binary(builder, TS_OPERATION_ADD, total,
                                ts_build_binary(builder, TS_OPERATION_MULTIPLY,
                                                ts_build_integer(builder, factor),
                                                (TsExpression *)right));
    }
    return ts_sum_simplify(builder, total);
}

TsExpression *ts_sum_function(TsBuilder *builder, const char *name, TsExpressions operands)
{
    const char *spelling = ts_intern(name);
    int kind = 0;
    TS_FOR_EACH (operand, operands) {
        kind = MAX(kind, operand->type.kind);
    }
    bool has_old_name = strcmp(name, "min") == 0 || strcmp(name, "max") == 0;
    if (ts_unit_sees(builder->unit, spelling) && has_old_name && kind == DEFAULT_KIND) {
        spelling = ts_intern_printf("%s0", name);
    }
    if (ts_unit_sees(builder->unit, spelling)) {
        return NULL;
    }
    TsExpressions arguments = {0};
    TS_FOR_EACH (operand, operands) {
        TsExpression *copy = ts_expression_copy(builder->arena, operand);
        copy->keyword = NULL;
        TS_PUSH(builder->arena, &arguments, ts_build_converted(builder, copy, kind));
    }
    TsExpression *call =
        ts_build_intrinsic(builder, spelling, ts_type(TS_TYPE_INTEGER, kind), arguments);
    call->intrinsic = ts_intern(name);
    return call;
}

bool ts_sum_is_literal(const TsExpression *expression, gint64 *value)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    Sum sum = sum_of(&(Sum){.builder = &(TsBuilder){.arena = scratch}}, expression);
    *value = sum.constant;
    return sum.terms.count == 0;
}

TsExpression *ts_sum_split(TsBuilder *builder, const TsExpression *expression,
                           const TsSymbol *variable, gint64 *coefficient)
{
    Sum sum = analyse(builder, expression);
    Sum rest = empty_like(&sum);
    rest.constant = sum.constant;
    *coefficient = 0;
    TS_FOR_EACH (term, sum.terms) {
        if (term.atom->kind == TS_EXPRESSION_NAME && term.atom->symbol == variable) {
            *coefficient = term.coefficient;
        } else if (ts_expression_mentions(term.atom, variable)) {
            return NULL;
        } else {
            TS_PUSH(builder->arena, &rest.terms, term);
        }
    }
    return build(&rest);
}

static void add_alternatives(TsBuilder *builder, const TsExpression *expression, TsExpressions *out)
{
    Sum sum = analyse(builder, expression);
    TS_FOR_EACH (term, sum.terms) {
        if (out->count < MOST_ALTERNATIVES &&
            ts_expression_is_intrinsic(term.atom, term.coefficient > 0 ? "min" : "max")) {
            TsExpression *rest = ts_sum_add(builder, expression, -term.coefficient, term.atom, 0);
            TS_FOR_EACH (operand, term.atom->operands) {
                if (operand != NULL) {
                    add_alternatives(builder,
                                     ts_sum_add(builder, rest, term.coefficient, operand, 0), out);
                }
            }
            return;
        }
    }
    TS_PUSH(builder->arena, out, build(&sum));
}

TsExpressions ts_sum_alternatives(TsBuilder *builder, const TsExpression *expression)
{
    TsExpressions alternatives = {0};
    add_alternatives(builder, expression, &alternatives);
    return alternatives;
}

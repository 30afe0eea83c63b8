/* Tests for overflow and the like, where intervals do not rule it out.
 *
 * A task that fails one ends the run. Loops only note it and go on, since nothing may demand that
 * context; their results are then thrown away, and tasks give the answer or the error. */
#include "engines/equations/lowering/lowering.h"

#include "ir/tree.h"

typedef struct Checker {
    TsValueWriter *writer;
    TsBuilder *builder;
    const TsTerm *term;
    const TsWritten *operands;
    TsRisks risks;
} Checker;

static TsExpression *operand(const Checker *checker, int position)
{
    return ts_expression_copy(checker->builder->arena, checker->operands[position].value);
}

static TsExpression *compared(const Checker *checker, int position, TsOperation relation,
                              gint64 bound)
{
    return ts_build_binary(checker->builder, relation, operand(checker, position),
                           ts_build_integer(checker->builder, bound));
}

static TsExpression *either(const Checker *checker, TsExpression *too_high, TsExpression *too_low)
{
    return ts_write_joined(checker->builder, TS_OPERATION_OR,
                           checker->risks.too_high ? too_high : NULL,
                           checker->risks.too_low ? too_low : NULL);
}

static TsExpression *outside(const Checker *checker, int position, gint64 low, gint64 high)
{
    return either(checker, compared(checker, position, TS_OPERATION_GREATER, high),
                  compared(checker, position, TS_OPERATION_LESS, low));
}

/* The limit of the integers, less the part of the second operand that leads toward it. */
static TsExpression *room(const Checker *checker, gint64 limit, bool subtracts)
{
    TsBuilder *builder = checker->builder;
    const TsTerm *second = checker->term->operands.items[1];
    bool takes_positive = (limit > 0) != subtracts;
    if (second->kind == TS_TERM_CONSTANT) {
        gint64 part =
            takes_positive ? MAX(second->datum.integer, 0) : MIN(second->datum.integer, 0);
        return ts_write_wide(builder, subtracts ? limit + part : limit - part);
    }
    TsExpression *part =
        ts_build_intrinsic(builder, takes_positive ? "max" : "min", ts_write_type(TS_VALUE_INTEGER),
                           TS_EXPRESSIONS(builder, operand(checker, 1), ts_write_wide(builder, 0)));
    return ts_build_binary(builder, subtracts ? TS_OPERATION_ADD : TS_OPERATION_SUBTRACT,
                           ts_write_wide(builder, limit), part);
}

static TsExpression *sum_overflows(const Checker *checker, bool subtracts)
{
    TsBuilder *builder = checker->builder;
    return either(checker,
                  ts_build_binary(builder, TS_OPERATION_GREATER, operand(checker, 0),
                                  room(checker, G_MAXINT64, subtracts)),
                  ts_build_binary(builder, TS_OPERATION_LESS, operand(checker, 0),
                                  room(checker, G_MININT64, subtracts)));
}

static TsExpression *is_too_large(TsBuilder *builder, TsExpression *value, const char *limit)
{
    TsExpression *bound = ts_build_expression(builder, TS_EXPRESSION_LITERAL);
    bound->type = value->type;
    bound->text = ts_intern(limit);
    TsExpression *magnitude =
        ts_build_intrinsic(builder, "abs", value->type, TS_EXPRESSIONS(builder, value));
    return ts_build_unary(builder, TS_OPERATION_NOT,
                          ts_build_binary(builder, TS_OPERATION_LESS, magnitude, bound));
}

static TsExpression *product_overflows(const Checker *checker)
{
    TsBuilder *builder = checker->builder;
    TS_FOR_EACH (factor, checker->term->operands) {
        if (factor->kind == TS_TERM_CONSTANT && factor->datum.integer > 0) {
            return outside(checker, 1 - factor_index, G_MININT64 / factor->datum.integer,
                           G_MAXINT64 / factor->datum.integer);
        }
    }
    if (checker->writer->doubt == NULL) {
        return ts_build_call(builder, ts_write_routine(builder, "ts_product_overflows"),
                             ts_write_type(TS_VALUE_LOGICAL),
                             TS_EXPRESSIONS(builder, operand(checker, 0), operand(checker, 1)));
    }
    /* This errs toward doubt, and needs no call. */
    TsType real = ts_write_type(TS_VALUE_REAL);
    TsExpression *left = ts_build_intrinsic(
        builder, "real", real,
        TS_EXPRESSIONS(builder, operand(checker, 0), ts_build_integer(builder, real.kind)));
    return is_too_large(builder,
                        ts_build_binary(builder, TS_OPERATION_MULTIPLY, left, operand(checker, 1)),
                        "9.2e18_8");
}

/* NULL if it cannot. */
static TsExpression *leaves_range(const Checker *checker)
{
    const TsPrimitive *primitive = checker->term->primitive;
    if (!checker->risks.too_high && !checker->risks.too_low) {
        return NULL;
    }
    switch (primitive->code) {
    case TS_PRIMITIVE_ADD:
    case TS_PRIMITIVE_SUBTRACT:
    case TS_PRIMITIVE_EXCESS:
        return sum_overflows(checker, primitive->code != TS_PRIMITIVE_ADD);
    case TS_PRIMITIVE_MULTIPLY:
        return product_overflows(checker);
    case TS_PRIMITIVE_DIVIDE:
    case TS_PRIMITIVE_REMAINDER:
    case TS_PRIMITIVE_MODULO:
        return ts_build_binary(checker->builder, TS_OPERATION_AND,
                               compared(checker, 1, TS_OPERATION_EQUAL, -1),
                               compared(checker, 0, TS_OPERATION_LESS, -G_MAXINT64));
    case TS_PRIMITIVE_ROUND:
        return is_too_large(checker->builder, operand(checker, 0), "9223372036854775808.0_8");
    case TS_PRIMITIVE_POSITIONAL:
        return outside(checker, 1, primitive->least_position, primitive->most_position);
    case TS_PRIMITIVE_NARROW:
        return outside(checker, 0, checker->term->values.low, checker->term->values.high);
    default:
        return compared(checker, 0, TS_OPERATION_LESS, -G_MAXINT64);
    }
}

static void write_failure(const Checker *checker, TsExpression *condition, TsFault fault,
                          TsStatements *out)
{
    TsValueWriter *writer = checker->writer;
    TsBuilder *builder = checker->builder;
    if (condition == NULL) {
        return;
    }
    if (writer->doubt != NULL) {
        ts_write_assignment(builder, out, writer->doubt,
                            ts_build_binary(builder, TS_OPERATION_OR,
                                            ts_build_name(builder, writer->doubt), condition));
        writer->doubt_count++;
        return;
    }
    out = ts_write_if(builder, out, condition);
    const TsTerm *origin = checker->term->origin;
    TsExpressions context = {0};
    TsSymbols flags = {0};
    for (int axis = 0; origin != NULL && axis < origin->operands.count; axis++) {
        TsWritten index = ts_write_term(writer, origin->operands.items[axis], out);
        TS_PUSH(builder->arena, &context, index.value);
        flags = ts_flags_join(writer, flags, index.flags);
    }
    const char *subject =
        origin != NULL
            ? ts_equation_subject(builder->arena, &writer->unit->program->system, origin->equation)
            : "an index";
    ts_write_call(
        builder, ts_write_under(writer, flags, out), "ts_fail",
        TS_EXPRESSIONS(
            builder, ts_write_place(builder, checker->term->span),
            ts_build_string(builder, ts_intern_printf("%s in %s", ts_fault_text(fault), subject)),
            ts_write_list(builder, context)));
}

/* A constant stays one where gfortran has no reason to refuse it. */
static void name_operands(TsValueWriter *writer, const TsTerm *term, TsWritten *operands,
                          TsStatements *out)
{
    TsPrimitiveCode code = term->primitive->code;
    int count = code == TS_PRIMITIVE_NARROW ? 1 : term->operands.count;
    bool takes_constants = count == 2 && code <= TS_PRIMITIVE_MULTIPLY;
    for (int position = 0; position < count; position++) {
        if (!takes_constants || term->operands.items[position]->kind != TS_TERM_CONSTANT ||
            (position == 0 && term->operands.items[1]->kind == TS_TERM_CONSTANT)) {
            operands[position] =
                ts_write_named(writer, operands[position], position == 0 ? "left" : "right", out);
        }
    }
}

void ts_write_checks(TsValueWriter *writer, const TsTerm *term, TsWritten *operands,
                     TsStatements *out)
{
    TsBuilder *builder = writer->builder;
    TsPrimitiveCode code = term->primitive->code;
    Checker checker = {writer, builder, term, operands, term->risks};
    bool may_trap = writer->doubt != NULL && code >= TS_PRIMITIVE_DIVIDE &&
                    code <= TS_PRIMITIVE_MODULO && term->type == TS_VALUE_INTEGER;
    /* After an overflow in loops, stored values no longer keep to their intervals. */
    if (may_trap && term->operands.items[1]->kind != TS_TERM_CONSTANT &&
        (term->demand_count > 0 || term->may_fail)) {
        checker.risks.zero_divisor = checker.risks.too_high = true;
    }
    if (!checker.risks.too_high && !checker.risks.too_low && !checker.risks.zero_divisor) {
        return;
    }
    name_operands(writer, term, operands, out);
    TsSymbols flags = ts_flags_join(writer, operands[0].flags, operands[1].flags);
    TsExpression *is_zero =
        checker.risks.zero_divisor ? compared(&checker, 1, TS_OPERATION_EQUAL, 0) : NULL;
    if (may_trap) {
        TsWritten fails = {
            ts_write_joined(builder, TS_OPERATION_OR, is_zero, leaves_range(&checker)), {0}};
        fails = ts_write_named(writer, fails, "fails", out);
        write_failure(&checker, ts_expression_copy(builder->arena, fails.value),
                      TS_FAULT_ZERO_DIVISOR, out);
        operands[1].value = ts_build_intrinsic(
            builder, "merge", operands[1].value->type,
            TS_EXPRESSIONS(builder, ts_write_wide(builder, 1), operands[1].value, fails.value));
        return;
    }
    out = ts_write_under(writer, flags, out);
    write_failure(&checker, is_zero, TS_FAULT_ZERO_DIVISOR, out);
    write_failure(&checker, leaves_range(&checker),
                  code == TS_PRIMITIVE_POSITIONAL ? TS_FAULT_POSITION : TS_FAULT_OVERFLOW, out);
}

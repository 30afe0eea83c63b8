/* A body as statements and expressions, for a task or for loops.
 *
 * A task makes every demand that it can, and computes what the values at hand allow. Flags say
 * which values those are. */
#include "engines/equations/lowering/lowering.h"

#include "ir/tree.h"

#include <math.h>
#include <string.h>

enum {
    WIDE_KIND = 8,
    CHEAPER_THAN_A_BRANCH = 12, /* in operations */
};

TsSymbols ts_flags_join(const TsValueWriter *writer, TsSymbols first, TsSymbols second)
{
    TsSymbols both = {0};
    TS_FOR_EACH (flag, first) {
        TS_PUSH(writer->builder->arena, &both, flag);
    }
    TS_FOR_EACH (flag, second) {
        bool is_new = true;
        TS_FOR_EACH (known, first) {
            is_new = is_new && known != flag;
        }
        if (is_new) {
            TS_PUSH(writer->builder->arena, &both, flag);
        }
    }
    return both;
}

TsStatements *ts_write_under(TsValueWriter *writer, TsSymbols flags, TsStatements *out)
{
    TsExpression *condition = NULL;
    TS_FOR_EACH (flag, flags) {
        condition = ts_write_joined(writer->builder, TS_OPERATION_AND, condition,
                                    ts_build_name(writer->builder, flag));
    }
    TsStatement *last = out->count > 0 ? out->items[out->count - 1] : NULL;
    if (condition != NULL && last != NULL && last->kind == TS_STATEMENT_IF &&
        ts_expression_equal(last->condition, condition)) {
        return &last->body;
    }
    return ts_write_if(writer->builder, out, condition);
}

TsWritten ts_write_named(TsValueWriter *writer, TsWritten written, const char *stem,
                         TsStatements *out)
{
    if (written.value->kind == TS_EXPRESSION_NAME) {
        return written;
    }
    TsSymbol *variable = ts_build_variable(writer->builder, stem, written.value->type, 0);
    ts_write_assignment(writer->builder, ts_write_under(writer, written.flags, out), variable,
                        written.value);
    return (TsWritten){ts_build_name(writer->builder, variable), written.flags};
}

/* ---- Constants and conversions ---- */

static TsExpression *real_literal(TsBuilder *builder, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", value);
    if (g_ascii_strtod(digits, NULL) != value) {
        g_ascii_dtostr(digits, sizeof digits, value);
    }
    TsExpression *literal = ts_build_expression(builder, TS_EXPRESSION_LITERAL);
    literal->type = ts_write_type(TS_VALUE_REAL);
    literal->text = ts_intern_printf("%s%s_8", digits, strpbrk(digits, ".e") == NULL ? ".0" : "");
    return literal;
}

static TsExpression *as_integer(TsBuilder *builder, TsExpression *value)
{
    TsType integer = ts_write_type(TS_VALUE_INTEGER);
    if (value->type.category == TS_TYPE_LOGICAL) {
        return ts_build_intrinsic(
            builder, "merge", integer,
            TS_EXPRESSIONS(builder, ts_write_wide(builder, 1), ts_write_wide(builder, 0), value));
    }
    return value->type.category == TS_TYPE_INTEGER
               ? value
               : ts_build_intrinsic(builder, "transfer", integer,
                                    TS_EXPRESSIONS(builder, value, ts_write_wide(builder, 0)));
}

static TsExpression *from_integer(TsBuilder *builder, TsExpression *bits, TsValueType type)
{
    if (type == TS_VALUE_LOGICAL) {
        return ts_build_binary(builder, TS_OPERATION_NOT_EQUAL, bits, ts_build_integer(builder, 0));
    }
    return type == TS_VALUE_INTEGER
               ? bits
               : ts_build_intrinsic(builder, "transfer", ts_write_type(type),
                                    TS_EXPRESSIONS(builder, bits, real_literal(builder, 0)));
}

static TsExpression *constant(TsBuilder *builder, TsValueType type, TsDatum datum)
{
    if (type == TS_VALUE_LOGICAL) {
        return ts_build_logical(builder, datum.integer != 0);
    }
    if (type == TS_VALUE_REAL && (isnormal(datum.real) || datum.real == 0)) {
        return real_literal(builder, datum.real);
    }
    return from_integer(builder, ts_write_wide(builder, datum.integer), type);
}

static TsExpression *with_kind(TsBuilder *builder, const char *name, TsExpression *value,
                               TsType type)
{
    return ts_build_intrinsic(builder, name, type,
                              TS_EXPRESSIONS(builder, value, ts_build_integer(builder, type.kind)));
}

static TsExpression *converted(TsBuilder *builder, TsExpression *value, TsType type)
{
    if (value->type.kind == type.kind) {
        return value;
    }
    const char *name = type.category == TS_TYPE_REAL ? "real" : "int";
    return with_kind(builder, type.category == TS_TYPE_LOGICAL ? "logical" : name, value, type);
}

/* ---- Primitives ---- */

static TsExpression *infix(TsBuilder *builder, TsOperation operation, TsExpression *left,
                           TsExpression *right)
{
    if (left->type.category == TS_TYPE_LOGICAL) {
        operation =
            operation == TS_OPERATION_EQUAL ? TS_OPERATION_EQUIVALENT : TS_OPERATION_NOT_EQUIVALENT;
    }
    if (right->kind == TS_EXPRESSION_INTEGER && left->kind != TS_EXPRESSION_INTEGER) {
        bool subtracts =
            operation == TS_OPERATION_ADD && right->value < 0 && right->value != G_MININT64;
        operation = subtracts ? TS_OPERATION_SUBTRACT : operation;
        right = ts_build_integer(builder, subtracts ? -right->value : right->value);
    }
    return ts_build_binary(builder, operation, left, right);
}

static TsExpression *applied(TsBuilder *builder, const TsTerm *term, TsExpressions operands)
{
    const TsPrimitive *primitive = term->primitive;
    TsType type = ts_write_type(term->type);
    g_assert(operands.items != NULL);
    TsExpression *first = operands.items[0];
    if (primitive->operation != TS_OPERATION_NONE) {
        return operands.count == 1 ? ts_build_unary(builder, primitive->operation, first)
                                   : infix(builder, primitive->operation, first, operands.items[1]);
    }
    switch (primitive->code) {
    case TS_PRIMITIVE_REAL:
        return with_kind(builder, "real", first, type);
    case TS_PRIMITIVE_ROUND:
        return with_kind(builder, primitive->name, first, type);
    case TS_PRIMITIVE_IS_NAN:
        return ts_build_binary(builder, TS_OPERATION_NOT_EQUAL, first,
                               ts_expression_copy(builder->arena, first));
    case TS_PRIMITIVE_NARROW:
        return first;
    case TS_PRIMITIVE_RECAST:
        return from_integer(builder, as_integer(builder, first), term->type);
    case TS_PRIMITIVE_PACK:
        return ts_build_call(builder, ts_write_routine(builder, "ts_pack"), type,
                             TS_EXPRESSIONS(builder, ts_write_list(builder, operands)));
    case TS_PRIMITIVE_UNPACK:
        return ts_build_call(builder, ts_write_routine(builder, "ts_place_item"), type, operands);
    default:
        break;
    }
    bool counts_bits = primitive->code == TS_PRIMITIVE_BITWISE && operands.count == 1;
    TsType result = counts_bits ? ts_build_integer(builder, 0)->type : type;
    return converted(builder, ts_build_intrinsic(builder, primitive->name, result, operands), type);
}

static TsWritten *write_operands(TsValueWriter *writer, const TsTerm *term, TsStatements *out)
{
    TsWritten *operands = ts_arena_allocate(writer->builder->arena,
                                            (gsize)(term->operands.count + 1) * sizeof *operands);
    TS_FOR_EACH (operand, term->operands) {
        operands[operand_index] = ts_write_term(writer, operand, out);
    }
    return operands;
}

static TsExpressions values_of(const TsValueWriter *writer, const TsWritten *operands, int count,
                               TsSymbols *flags)
{
    TsExpressions values = {0};
    for (int index = 0; index < count; index++) {
        TS_PUSH(writer->builder->arena, &values, operands[index].value);
        *flags = ts_flags_join(writer, *flags, operands[index].flags);
    }
    return values;
}

static TsWritten write_primitive(TsValueWriter *writer, const TsTerm *term, TsStatements *out)
{
    TsWritten *operands = write_operands(writer, term, out);
    ts_write_checks(writer, term, operands, out);
    TsWritten result = {0};
    TsExpressions values = values_of(writer, operands, term->operands.count, &result.flags);
    result.value = applied(writer->builder, term, values);
    return result;
}

static TsWritten write_granule(TsValueWriter *writer, const TsTerm *term, TsStatements *out)
{
    TsBuilder *builder = writer->builder;
    TsWritten *operands = write_operands(writer, term, out);
    for (int index = 0; index < term->operands.count; index++) {
        TsType dummy = term->granule->dummies.items[index];
        /* gfortran refuses a constant that the kind cannot hold. */
        if (dummy.category == TS_TYPE_REAL && dummy.kind != WIDE_KIND) {
            operands[index] = ts_write_named(writer, operands[index], "argument", out);
        }
        operands[index].value = converted(builder, operands[index].value, dummy);
    }
    TsWritten result = {0};
    TsExpressions arguments = values_of(writer, operands, term->operands.count, &result.flags);
    TS_FOR_EACH (granule, writer->unit->program->system.granules) {
        if (granule == term->granule) {
            result.value = ts_build_call(builder, writer->unit->granules.items[granule_index],
                                         granule->result, arguments);
        }
    }
    g_assert(result.value != NULL);
    result.value = converted(builder, result.value, ts_write_type(term->type));
    return result;
}

static TsWritten write_reference(TsValueWriter *writer, const TsTerm *term, TsStatements *out)
{
    TsSymbols flags = {0};
    TsExpressions context =
        values_of(writer, write_operands(writer, term, out), term->operands.count, &flags);
    TsWritten result = writer->fetch(writer, term, context, flags, out);
    if (term->type == TS_VALUE_LOGICAL) {
        result.value = from_integer(writer->builder, result.value, term->type);
    }
    return result;
}

/* ---- Branches and bindings ---- */

/* Returns the flags that the LET's own value adds. */
static TsSymbols bind(TsValueWriter *writer, const TsTerm *let, TsStatements *out)
{
    const TsTerm *value = let->operands.items[0];
    TsWritten local = ts_write_named(writer, ts_write_term(writer, value, out), "at", out);
    g_hash_table_insert(writer->locals, (gpointer)value,
                        ts_arena_duplicate(writer->builder->arena, &local, sizeof local));
    return local.flags;
}

static bool may_be_evaluated_anyway(const TsTerm *term)
{
    return term->demand_count == 0 && !term->may_fail && term->cost <= CHEAPER_THAN_A_BRANCH &&
           !ts_term_uses_places(term);
}

static bool is_selection(const TsTerm *term)
{
    return may_be_evaluated_anyway(term->operands.items[1]) &&
           may_be_evaluated_anyway(term->operands.items[2]);
}

static bool is_truth(const TsTerm *term, bool truth)
{
    return term->kind == TS_TERM_CONSTANT && term->type == TS_VALUE_LOGICAL &&
           (term->datum.integer != 0) == truth;
}

static TsWritten write_selection(TsValueWriter *writer, const TsTerm *term, TsStatements *out)
{
    TsBuilder *builder = writer->builder;
    TsWritten result = {0};
    TsExpression **parts =
        values_of(writer, write_operands(writer, term, out), 3, &result.flags).items;
    g_assert(parts != NULL);
    if (is_truth(term->operands.items[1], true)) {
        result.value = ts_build_binary(builder, TS_OPERATION_OR, parts[0], parts[2]);
    } else if (is_truth(term->operands.items[2], false)) {
        result.value = ts_build_binary(builder, TS_OPERATION_AND, parts[0], parts[1]);
    } else {
        result.value = ts_build_intrinsic(builder, "merge", ts_write_type(term->type),
                                          TS_EXPRESSIONS(builder, parts[1], parts[2], parts[0]));
    }
    return result;
}

static TsStatement *begin_branches(TsValueWriter *writer, TsWritten condition, TsStatements *out)
{
    TsStatement *branch = ts_build_if(writer->builder, condition.value, (TsStatements){0});
    TsStatements *within = ts_write_under(writer, condition.flags, out);
    TS_PUSH(writer->builder->arena, within, branch);
    return branch;
}

static TsWritten write_branches(TsValueWriter *writer, const TsTerm *term, TsStatements *out)
{
    TsBuilder *builder = writer->builder;
    TsWritten condition = ts_write_term(writer, term->operands.items[0], out);
    TsSymbol *variable = ts_build_variable(builder, "chosen", ts_write_type(term->type), 0);
    TsWritten result = {ts_build_name(builder, variable), {0}};
    if (writer->doubt == NULL) {
        TS_PUSH(builder->arena, &result.flags,
                ts_build_variable(builder, "has_chosen", ts_write_type(TS_VALUE_LOGICAL), 0));
        ts_write_assignment(builder, out, result.flags.items[0], ts_build_logical(builder, false));
    }
    TsStatement *branch = begin_branches(writer, condition, out);
    for (int side = 1; side <= 2; side++) {
        TsStatements *body = side == 1 ? &branch->body : &branch->otherwise;
        TsWritten chosen = ts_write_term(writer, term->operands.items[side], body);
        body = ts_write_under(writer, chosen.flags, body);
        ts_write_assignment(builder, body, variable, chosen.value);
        TS_FOR_EACH (flag, result.flags) {
            ts_write_assignment(builder, body, flag, ts_build_logical(builder, true));
        }
    }
    return result;
}

TsWritten ts_write_term(TsValueWriter *writer, const TsTerm *term, TsStatements *out)
{
    TsBuilder *builder = writer->builder;
    switch (term->kind) {
    case TS_TERM_INDEX:
        return (TsWritten){ts_build_name(builder, writer->indices[term->dimension]), {0}};
    case TS_TERM_IF:
        return is_selection(term) ? write_selection(writer, term, out)
                                  : write_branches(writer, term, out);
    case TS_TERM_PRIMITIVE:
        return write_primitive(writer, term, out);
    case TS_TERM_GRANULE:
        return write_granule(writer, term, out);
    case TS_TERM_REFERENCE:
        return write_reference(writer, term, out);
    case TS_TERM_LET: {
        TsSymbols flags = bind(writer, term, out);
        TsWritten body = ts_write_term(writer, term->operands.items[1], out);
        return (TsWritten){body.value, ts_flags_join(writer, flags, body.flags)};
    }
    case TS_TERM_LOCAL: {
        const TsWritten *local = g_hash_table_lookup(writer->locals, term->binding);
        return (TsWritten){ts_expression_copy(builder->arena, local->value), local->flags};
    }
    default:
        return (TsWritten){constant(builder, term->type, term->datum), {0}};
    }
}

/* `pending` are the flags of what must be evaluated, although the value may not need it. */
static void write_tail(TsValueWriter *writer, const TsTerm *term, TsSymbols pending,
                       TsStatements *out)
{
    if (term->kind == TS_TERM_LET) {
        pending = ts_flags_join(writer, pending, bind(writer, term, out));
        write_tail(writer, term->operands.items[1], pending, out);
    } else if (term->kind == TS_TERM_IF && !is_selection(term)) {
        TsStatement *branch =
            begin_branches(writer, ts_write_term(writer, term->operands.items[0], out), out);
        write_tail(writer, term->operands.items[1], pending, &branch->body);
        write_tail(writer, term->operands.items[2], pending, &branch->otherwise);
    } else {
        TsWritten result = ts_write_term(writer, term, out);
        if (term->type == TS_VALUE_LOGICAL) {
            result.value = as_integer(writer->builder, result.value);
        }
        writer->deliver(writer, result.value,
                        ts_write_under(writer, ts_flags_join(writer, pending, result.flags), out));
    }
}

void ts_write_body(TsValueWriter *writer, const TsTerm *body, TsStatements *out)
{
    write_tail(writer, body, (TsSymbols){0}, out);
}

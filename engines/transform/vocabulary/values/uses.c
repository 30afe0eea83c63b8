/* Finds the references that only stand for a value. */
#include "engines/transform/vocabulary/values/uses.h"

#include "ir/intrinsic.h"
#include "ir/tree.h"
#include "ir/visible.h"

typedef struct Reader {
    TsArena *arena;
    const TsEffects *effects;
    TsExpressions *reads;
} Reader;

TsValue ts_value_of_expressions(TsEvaluation *evaluation, TsExpressions expressions)
{
    TsValue list = ts_value_list(TS_SORT_EXPRESSION);
    TS_FOR_EACH (expression, expressions) {
        if (expression != NULL) {
            ts_value_append(evaluation, &list, ts_value_expression(expression));
        }
    }
    return list;
}

bool ts_intrinsic_is_free(const TsBuilder *builder, const char *name)
{
    return !ts_unit_sees(builder->unit, ts_intern(name));
}

static bool is_selection(const TsExpression *node)
{
    return node->kind == TS_EXPRESSION_SUBSCRIPT || node->kind == TS_EXPRESSION_COMPONENT ||
           node->kind == TS_EXPRESSION_SUBSTRING;
}

static bool takes_value(const Reader *reader, const TsExpression *call, int position)
{
    if (ts_call_argument_use(reader->effects, call, position).writes) {
        return false;
    }
    if (call->intrinsic != NULL) {
        const TsIntrinsic *intrinsic = ts_intrinsic_find(call->intrinsic);
        return intrinsic != NULL && (intrinsic->effects & TS_INTRINSIC_ADDRESSES) == 0 &&
               (intrinsic->class != TS_INTRINSIC_INQUIRY || position > 0);
    }
    const TsProcedure *interface = call->style != TS_CALL_BOUND ? call->symbol->interface : NULL;
    if (interface == NULL || position >= interface->dummies.count) {
        return false;
    }
    const TsSymbol *dummy = interface->dummies.items[position];
    const TsSymbol *actual = call->operands.items[position]->symbol;
    guint64 needs_variable = TS_ATTRIBUTE(INTENT_OUT) | TS_ATTRIBUTE(POINTER) |
                             TS_ATTRIBUTE(ALLOCATABLE) | TS_ATTRIBUTE(TARGET) |
                             TS_ATTRIBUTE(VOLATILE);
    return (dummy->attributes & needs_variable) == 0 &&
           (dummy->rank == 0 || call->operands.items[position]->rank != 0) &&
           !(actual != NULL && TS_HAS(actual, OPTIONAL) && TS_HAS(dummy, OPTIONAL));
}

static bool read_value(TsExpression **place, void *data);

/* Of a designator, only its subscripts are values. */
static void read_within(Reader *reader, TsExpression *designator)
{
    for (; designator != NULL && is_selection(designator); designator = designator->base) {
        TS_FOR_EACH (subscript, designator->operands) {
            ts_expression_walk(&subscript, read_value, reader);
        }
    }
    if (designator != NULL && designator->kind != TS_EXPRESSION_NAME) {
        ts_expression_walk(&designator, read_value, reader);
    }
}

static void read_as(Reader *reader, TsExpression *expression, bool is_value)
{
    if (is_value) {
        ts_expression_walk(&expression, read_value, reader);
    } else {
        read_within(reader, expression);
    }
}

static bool read_value(TsExpression **place, void *data)
{
    Reader *reader = data;
    TsExpression *node = *place;
    if (node->kind == TS_EXPRESSION_NAME || is_selection(node)) {
        if (ts_designator_variable(node) != NULL) {
            TS_PUSH(reader->arena, reader->reads, node);
        }
        read_within(reader, node);
        return false;
    }
    if (node->kind == TS_EXPRESSION_CALL || node->kind == TS_EXPRESSION_STRUCTURE) {
        TS_FOR_EACH (operand, node->operands) {
            read_as(reader, operand,
                    operand != NULL && node->kind == TS_EXPRESSION_CALL &&
                        takes_value(reader, node, operand_index));
        }
        return false;
    }
    return node->kind != TS_EXPRESSION_IMPLIED_DO && !node->has_type_specification;
}

static void read_transfer(Reader *reader, const TsStatement *statement)
{
    TS_FOR_EACH (control, statement->controls) {
        read_as(reader, control,
                control != NULL && control->type.category == TS_TYPE_INTEGER &&
                    (control->keyword == ts_intern("unit") ||
                     (control->keyword == ts_intern("rec") &&
                      statement->text != ts_intern("inquire"))));
    }
    TS_FOR_EACH (item, statement->items) {
        read_as(reader, item, statement->text == ts_intern("write"));
    }
}

void ts_statement_own_reads(TsArena *arena, const TsEffects *effects, const TsStatement *statement,
                            TsExpressions *reads)
{
    Reader reader = {arena, effects, reads};
    switch (statement->kind) {
    case TS_STATEMENT_IO:
        read_transfer(&reader, statement);
        break;
    case TS_STATEMENT_ALLOCATE:
        TS_FOR_EACH (item, statement->items) {
            read_within(&reader, item);
        }
        break;
    case TS_STATEMENT_ASSIGNMENT:
    case TS_STATEMENT_CALL:
    case TS_STATEMENT_IF:
    case TS_STATEMENT_DO:
    case TS_STATEMENT_WHILE:
    case TS_STATEMENT_WHERE:
    case TS_STATEMENT_SELECT_CASE:
    case TS_STATEMENT_COMPUTED_GOTO:
    case TS_STATEMENT_ARITHMETIC_IF:
        read_within(&reader, statement->target);
        read_as(&reader, statement->value, true);
        read_as(&reader, statement->condition, true);
        read_as(&reader, statement->first, true);
        read_as(&reader, statement->last, true);
        read_as(&reader, statement->step, true);
        break;
    default:
        break;
    }
}

bool ts_statement_has_names(const TsStatement *statement)
{
    return statement->scope != NULL || statement->symbols.count > 0 ||
           statement->kind == TS_STATEMENT_SELECT_TYPE ||
           (statement->kind == TS_STATEMENT_DO && statement->target->symbol != NULL &&
            TS_HAS(statement->target->symbol, CONSTRUCT_INDEX));
}

static bool read_statement(TsStatement *statement, void *data)
{
    Reader *reader = data;
    if (ts_statement_has_names(statement)) {
        return false;
    }
    ts_statement_own_reads(reader->arena, reader->effects, statement, reader->reads);
    return true;
}

void ts_statement_reads(TsArena *arena, const TsEffects *effects, const TsStatement *statement,
                        TsExpressions *reads)
{
    TsStatement *root = (TsStatement *)statement;
    ts_statements_walk(&(TsStatements){&root, 1, 0}, read_statement,
                       &(Reader){arena, effects, reads});
}

typedef struct Effect {
    const TsEffects *effects;
    bool is_found;
} Effect;

static bool find_side_effect(TsExpression **place, void *data)
{
    Effect *effect = data;
    effect->is_found = effect->is_found || ((*place)->kind == TS_EXPRESSION_CALL &&
                                            !ts_call_is_side_effect_free(effect->effects, *place));
    return !effect->is_found;
}

bool ts_expression_has_side_effect(const TsEffects *effects, const TsExpression *expression)
{
    Effect effect = {effects, false};
    TsExpression *root = (TsExpression *)expression;
    ts_expression_walk(&root, find_side_effect, &effect);
    return effect.is_found;
}

bool ts_statement_has_side_effect(const TsEffects *effects, const TsStatement *statement)
{
    Effect effect = {effects, false};
    ts_statement_walk_expressions((TsStatement *)statement, find_side_effect, &effect);
    return effect.is_found;
}

/* Square roots and quotients that a recurrence uses but does not influence. Once its iterations are
 * jammed, the divider sets their pace; so they are computed ahead, in vector code. Here each gets a
 * variable, which is assigned at the top of the loop. The code generator makes the strips. */
#include "engines/vectorizer/parts.h"

enum {
    MOST_OPERANDS = 4,
    DEFAULT_KIND = 4,
};

typedef struct Search {
    const TsVectorizer *vectorizer;
    const TsStatement *loop;
    int position; /* of the statement that is searched */
    TS_LIST(TsExpression **) found;
} Search;

typedef struct Plainness {
    const TsSymbol *index;
    bool is_plain;
} Plainness;

static bool is_vector_intrinsic(const TsExpression *call)
{
    static const char *const names[] = {"sqrt", "dsqrt", "abs", "real", "dble", "max", "min"};
    for (gsize index = 0; index < G_N_ELEMENTS(names); index++) {
        if (ts_expression_is_intrinsic(call, names[index])) {
            return true;
        }
    }
    return false;
}

static bool is_contiguous(const TsExpression *element, const TsSymbol *index)
{
    TS_FOR_EACH (subscript, element->operands) {
        if (subscript_index > 0 && ts_expression_mentions(subscript, index)) {
            return false;
        }
    }
    return element->base->kind == TS_EXPRESSION_NAME;
}

static bool judge_node(TsExpression **place, void *data)
{
    Plainness *plainness = data;
    const TsExpression *node = *place;
    bool is_number = node->type.category == TS_TYPE_REAL || node->type.category == TS_TYPE_INTEGER;
    switch (node->kind) {
    case TS_EXPRESSION_NAME:
        plainness->is_plain &= is_number && !TS_HAS(node->symbol, VOLATILE);
        break;
    case TS_EXPRESSION_SUBSCRIPT:
        plainness->is_plain &= node->rank == 0 && is_contiguous(node, plainness->index);
        break;
    case TS_EXPRESSION_CALL:
        plainness->is_plain &= node->rank == 0 && is_vector_intrinsic(node);
        break;
    case TS_EXPRESSION_INTEGER:
    case TS_EXPRESSION_LITERAL:
    case TS_EXPRESSION_UNARY:
    case TS_EXPRESSION_BINARY:
    case TS_EXPRESSION_PARENTHESES:
        plainness->is_plain &= is_number && node->rank == 0;
        break;
    default:
        plainness->is_plain = false;
    }
    return plainness->is_plain;
}

/* Whether only the iteration that reads the element writes it, and not before the read. */
static bool follows_read(const Search *search, const TsAccess *write, const TsAccess *read)
{
    if (write->variable != read->variable || write->subscript == NULL || read->subscript == NULL ||
        !ts_expression_equal(write->subscript, read->subscript)) {
        return false;
    }
    const TsExpression *first = read->subscript->operands.items[0];
    bool is_later = false;
    TS_FOR_EACH (statement, search->loop->body) {
        is_later |= statement == write->statement && statement_index >= search->position;
    }
    return is_later && first->kind == TS_EXPRESSION_NAME &&
           first->symbol == search->loop->target->symbol;
}

static bool is_known_ahead(const Search *search, const TsExpression *operand)
{
    const TsNest *nest = search->vectorizer->nest;
    TS_FOR_EACH (read, nest->accesses) {
        if (read->writes || read->statement != search->loop->body.items[search->position] ||
            !ts_expression_mentions(operand, read->variable)) {
            continue;
        }
        TS_FOR_EACH (write, nest->accesses) {
            if (write->writes && write->statement != search->loop &&
                ts_loop_holds(search->loop, write) &&
                (write->variable == read->variable ||
                 ts_symbols_may_alias(write->variable, read->variable)) &&
                !follows_read(search, write, read)) {
                return false;
            }
        }
    }
    return true;
}

static bool consider(TsExpression **place, void *data)
{
    Search *search = data;
    const TsExpression *node = *place;
    Plainness plainness = {search->loop->target->symbol, true};
    bool is_costly = ts_expression_is_intrinsic(node, "sqrt") ||
                     ts_expression_is_intrinsic(node, "dsqrt") ||
                     (node->kind == TS_EXPRESSION_BINARY && node->operation == TS_OPERATION_DIVIDE);
    if (is_costly && node->type.category == TS_TYPE_REAL && node->type.kind <= 8 &&
        node->keyword == NULL && search->found.count < MOST_OPERANDS &&
        ts_expression_mentions(node, plainness.index)) {
        ts_expression_walk(place, judge_node, &plainness);
        if (plainness.is_plain && is_known_ahead(search, node)) {
            TS_PUSH(search->vectorizer->arena, &search->found, place);
            return false;
        }
    }
    /* What MERGE does not choose may be invalid. */
    return node->kind != TS_EXPRESSION_CALL || is_vector_intrinsic(node);
}

static bool can_be_cut_into_strips(const TsVectorizer *vectorizer, TsStatement *loop)
{
    TS_FOR_EACH (statement, loop->body) {
        if (statement->kind != TS_STATEMENT_ASSIGNMENT &&
            statement->kind != TS_STATEMENT_CONTINUE) {
            return false;
        }
    }
    return (ts_linear_equals(loop->step, 1) || ts_linear_equals(loop->step, -1)) &&
           loop->directive == NULL && loop->target->type.category == TS_TYPE_INTEGER &&
           loop->target->type.kind >= DEFAULT_KIND &&
           ts_region_has_private(vectorizer->region, loop->target->symbol) &&
           !ts_region_clips(vectorizer->region, loop) &&
           vectorizer->region->inspectors.count == 0 &&
           ts_loop_can_repeat_bounds(vectorizer->nest, loop) &&
           !ts_nest_judge(vectorizer->nest, loop)->is_parallel;
}

void ts_ahead_choose(TsVectorizer *vectorizer, TsJam *jam, TsStatement *loop)
{
    if (!can_be_cut_into_strips(vectorizer, loop)) {
        return;
    }
    Search search = {.vectorizer = vectorizer, .loop = loop};
    TS_FOR_EACH (statement, loop->body) {
        search.position = statement_index;
        ts_expression_walk(&statement->value, consider, &search);
    }
    TsBuilder *builder = &vectorizer->builder;
    TsStatements body = {0};
    TS_FOR_EACH (place, search.found) {
        TsExpression *operand = *place;
        TsSymbol *variable = ts_build_variable(
            builder, operand->kind == TS_EXPRESSION_CALL ? "root" : "quotient", operand->type, 0);
        TsStatement *assignment =
            ts_build_assignment(builder, ts_build_name(builder, variable), operand);
        assignment->span = loop->span;
        *place = ts_build_name(builder, variable);
        TS_PUSH(vectorizer->arena, &body, assignment);
        TS_PUSH(vectorizer->arena, &jam->ahead, variable);
        TS_PUSH(vectorizer->arena, &jam->copied, variable);
        TS_PUSH(vectorizer->arena, &vectorizer->region->privates, variable);
    }
    TS_FOR_EACH (statement, loop->body) {
        TS_PUSH(vectorizer->arena, &body, statement);
    }
    loop->body = body;
}

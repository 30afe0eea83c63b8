/* What only computes, and calls procedures with source, gets no diagnostic from code generation. */
#include "engines/codegen/objections.h"

#include "engines/distribution/mpi/contexts.h"
#include "ir/intrinsic.h"
#include "ir/tree.h"

static bool is_plain_procedure(const TsSymbol *symbol)
{
    bool is_ours = TS_HAS(symbol, GENERATED) ||
                   (symbol->module != NULL && g_str_has_prefix(symbol->module, "tessera_"));
    return is_ours || (symbol->kind == TS_SYMBOL_PROCEDURE && symbol->definition != NULL &&
                       symbol->initial == NULL);
}

static bool find_in_expression(TsExpression **place, void *data)
{
    const TsExpression *expression = *place;
    const TsSymbol *symbol = expression->symbol;
    bool *is_found = data;
    if (expression->kind == TS_EXPRESSION_CALL && expression->intrinsic != NULL) {
        const TsIntrinsic *intrinsic = ts_intrinsic_find(expression->intrinsic);
        *is_found |= intrinsic == NULL || intrinsic->effects != 0;
    } else if (expression->kind == TS_EXPRESSION_CALL) {
        *is_found |= symbol == NULL || !is_plain_procedure(symbol) ||
                     ts_call_extrinsic(NULL, expression) != TS_EXTRINSIC_HPF;
    } else {
        *is_found |= symbol != NULL && symbol->kind == TS_SYMBOL_PROCEDURE;
    }
    return !*is_found;
}

static bool find_in_statement(TsStatement *statement, void *data)
{
    bool *is_found = data;
    switch (statement->kind) {
    case TS_STATEMENT_ASSIGNMENT:
    case TS_STATEMENT_CALL:
    case TS_STATEMENT_DO:
    case TS_STATEMENT_WHILE:
    case TS_STATEMENT_IF:
    case TS_STATEMENT_SELECT_CASE:
    case TS_STATEMENT_ARM:
    case TS_STATEMENT_WHERE:
    case TS_STATEMENT_FORALL:
    case TS_STATEMENT_REGION:
    case TS_STATEMENT_CONTINUE:
    case TS_STATEMENT_GOTO:
    case TS_STATEMENT_EXIT:
    case TS_STATEMENT_CYCLE:
    case TS_STATEMENT_RETURN:
        ts_statement_walk_expressions(statement, find_in_expression, is_found);
        break;
    default:
        *is_found = true;
        break;
    }
    return !*is_found;
}

bool ts_code_may_object(const TsUnit *unit, const TsStorage *storage)
{
    bool is_found =
        storage->contexts->extrinsics.count > 0 || storage->contexts->leave_requests.count > 0;
    ts_statements_walk(&unit->procedure->body, find_in_statement, &is_found);
    TS_FOR_EACH (contained, unit->procedure->contained) {
        ts_statements_walk(&contained->body, find_in_statement, &is_found);
    }
    return is_found;
}

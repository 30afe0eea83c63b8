/* Walking and comparing loop form. A long sum is as deep as it is long, so the walk of an
 * expression recurses only near its top, where that is the faster way. */
#include "ir/tree.h"

enum {
    DEEPEST_RECURSION = 64
};

static void walk_without_recursion(TsExpression **top, TsExpressionVisitor visit, void *data)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)top);
    while (pending->len > 0) {
        TsExpression **place = (TsExpression **)g_ptr_array_steal_index(pending, pending->len - 1);
        if (*place == NULL || !visit(place, data) || *place == NULL) {
            continue;
        }
        TsExpression *parent = *place;
        for (int i = parent->operands.count - 1; i >= 0; i--) {
            g_ptr_array_add(pending, (void *)&parent->operands.items[i]);
        }
        g_ptr_array_add(pending, (void *)&parent->base);
        if (parent->has_type_specification) {
            g_ptr_array_add(pending, (void *)&parent->type.length);
        }
    }
}

static void walk_at_depth(TsExpression **place, TsExpressionVisitor visit, void *data, int depth)
{
    if (depth == DEEPEST_RECURSION) {
        walk_without_recursion(place, visit, data);
        return;
    }
    if (*place == NULL || !visit(place, data) || *place == NULL) {
        return;
    }
    TsExpression *parent = *place;
    if (parent->has_type_specification) {
        walk_at_depth(&parent->type.length, visit, data, depth + 1);
    }
    if (parent->base != NULL) {
        walk_at_depth(&parent->base, visit, data, depth + 1);
    }
    TsExpressions operands = parent->operands;
    for (int i = 0; i < operands.count; i++) {
        walk_at_depth(&operands.items[i], visit, data, depth + 1);
    }
}

void ts_expression_walk(TsExpression **place, TsExpressionVisitor visit, void *data)
{
    walk_at_depth(place, visit, data, 0);
}

static void walk_list(TsExpressions *list, TsExpressionVisitor visit, void *data)
{
    for (int i = 0; i < list->count; i++) {
        ts_expression_walk(&list->items[i], visit, data);
    }
}

static void walk_bounds(TsBounds *bounds, int count, TsExpressionVisitor visit, void *data)
{
    for (int i = 0; bounds != NULL && i < count; i++) {
        ts_expression_walk(&bounds[i].lower, visit, data);
        ts_expression_walk(&bounds[i].upper, visit, data);
    }
}

void ts_mapping_walk_expressions(TsMapping *mapping, TsExpressionVisitor visit, void *data)
{
    if (mapping == NULL) {
        return;
    }
    for (int i = 0; i < mapping->formats.count; i++) {
        ts_expression_walk(&mapping->formats.items[i].size, visit, data);
    }
    for (int i = 0; i < mapping->axes.count; i++) {
        ts_expression_walk(&mapping->axes.items[i].stride, visit, data);
        ts_expression_walk(&mapping->axes.items[i].offset, visit, data);
    }
    walk_bounds(mapping->shadows.items, mapping->shadows.count, visit, data);
}

void ts_statement_walk_expressions(TsStatement *statement, TsExpressionVisitor visit, void *data)
{
    ts_expression_walk(&statement->type.length, visit, data);
    ts_expression_walk(&statement->target, visit, data);
    ts_expression_walk(&statement->value, visit, data);
    ts_expression_walk(&statement->condition, visit, data);
    ts_expression_walk(&statement->first, visit, data);
    ts_expression_walk(&statement->last, visit, data);
    ts_expression_walk(&statement->step, visit, data);
    walk_list(&statement->controls, visit, data);
    walk_list(&statement->items, visit, data);
    ts_mapping_walk_expressions(statement->mapping, visit, data);
}

void ts_statements_walk(const TsStatements *statements, TsStatementVisitor visit, void *data)
{
    TS_FOR_EACH (statement, *statements) {
        if (visit(statement, data)) {
            ts_statements_walk(&statement->body, visit, data);
            ts_statements_walk(&statement->otherwise, visit, data);
        }
    }
}

void ts_statement_walk_all_expressions(TsStatement *statement, TsExpressionVisitor visit,
                                       void *data)
{
    ts_statement_walk_expressions(statement, visit, data);
    TS_FOR_EACH (nested, statement->body) {
        ts_statement_walk_all_expressions(nested, visit, data);
    }
    TS_FOR_EACH (nested, statement->otherwise) {
        ts_statement_walk_all_expressions(nested, visit, data);
    }
}

void ts_symbol_walk_expressions(TsSymbol *symbol, TsExpressionVisitor visit, void *data)
{
    walk_bounds(symbol->bounds, symbol->rank, visit, data);
    ts_expression_walk(&symbol->type.length, visit, data);
    ts_expression_walk(&symbol->initial, visit, data);
}

static bool is_same_node(const TsExpression *left, const TsExpression *right)
{
    if (left->kind != right->kind || left->operation != right->operation ||
        left->value != right->value || left->intrinsic != right->intrinsic ||
        left->operands.count != right->operands.count ||
        left->has_type_specification != right->has_type_specification ||
        left->reads_old_value != right->reads_old_value) {
        return false;
    }
    bool is_same_type = left->type.category == right->type.category &&
                        left->type.kind == right->type.kind &&
                        left->type.derived == right->type.derived;
    if (left->intrinsic != NULL) {
        return is_same_type;
    }
    bool type_matters = left->kind == TS_EXPRESSION_INTEGER || left->has_type_specification;
    return left->symbol == right->symbol && left->text == right->text &&
           (is_same_type || !type_matters);
}

static void push_pair(GPtrArray *pending, const TsExpression *left, const TsExpression *right)
{
    if (left != right) {
        g_ptr_array_add(pending, (void *)left);
        g_ptr_array_add(pending, (void *)right);
    }
}

static bool has_same_keywords(const TsExpression *left, const TsExpression *right)
{
    /* Where the dummies are known the operands stand in their order, whatever the spelling. */
    if (left->intrinsic != NULL || (left->symbol != NULL && left->symbol->interface != NULL)) {
        return true;
    }
    for (int i = 0; i < left->operands.count; i++) {
        const TsExpression *first = left->operands.items[i];
        const TsExpression *second = right->operands.items[i];
        if (first != NULL && second != NULL && first->keyword != second->keyword) {
            return false;
        }
    }
    return true;
}

bool ts_expression_equal(const TsExpression *left, const TsExpression *right)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    push_pair(pending, left, right);
    while (pending->len > 0) {
        right = g_ptr_array_steal_index(pending, pending->len - 1);
        left = g_ptr_array_steal_index(pending, pending->len - 1);
        if (left == NULL || right == NULL || !is_same_node(left, right) ||
            !has_same_keywords(left, right)) {
            return false;
        }
        push_pair(pending, left->base, right->base);
        if (left->has_type_specification) {
            push_pair(pending, left->type.length, right->type.length);
        }
        for (int i = 0; i < left->operands.count; i++) {
            push_pair(pending, left->operands.items[i], right->operands.items[i]);
        }
    }
    return true;
}

typedef struct Search {
    const TsSymbol *symbol;
    bool is_found;
} Search;

static bool search_for_symbol(TsExpression **place, void *data)
{
    Search *search = data;
    search->is_found = search->is_found || (*place)->symbol == search->symbol;
    return !search->is_found;
}

bool ts_expression_mentions(const TsExpression *expression, const TsSymbol *symbol)
{
    Search search = {.symbol = symbol};
    TsExpression *root = (TsExpression *)expression;
    ts_expression_walk(&root, search_for_symbol, &search);
    return search.is_found;
}

TsSymbol *ts_designator_variable(const TsExpression *expression)
{
    while (expression != NULL && (expression->kind == TS_EXPRESSION_SUBSCRIPT ||
                                  expression->kind == TS_EXPRESSION_COMPONENT ||
                                  expression->kind == TS_EXPRESSION_SUBSTRING)) {
        expression = expression->base;
    }
    if (expression == NULL || expression->kind != TS_EXPRESSION_NAME) {
        return NULL;
    }
    return expression->symbol->kind == TS_SYMBOL_VARIABLE ? expression->symbol : NULL;
}

bool ts_expression_is_intrinsic(const TsExpression *expression, const char *name)
{
    return expression != NULL && expression->kind == TS_EXPRESSION_CALL &&
           g_strcmp0(expression->intrinsic, name) == 0;
}

static bool find_label(TsExpression **place, void *data)
{
    bool *found = data;
    const char *keyword = (*place)->keyword;
    *found = *found || ((*place)->kind == TS_EXPRESSION_LABEL && keyword != ts_intern("fmt"));
    return !*found;
}

static bool find_jump(TsStatement *statement, void *data)
{
    bool *found = data;
    *found = *found || statement->kind == TS_STATEMENT_EXIT ||
             statement->kind == TS_STATEMENT_CYCLE || statement->kind == TS_STATEMENT_ASSIGNED_GOTO;
    ts_statement_walk_expressions(statement, find_label, found);
    return !*found;
}

bool ts_statements_jump(const TsStatements *statements)
{
    bool found = false;
    ts_statements_walk(statements, find_jump, &found);
    return found;
}

static bool find_region(TsStatement *statement, void *data)
{
    bool *is_found = data;
    *is_found |= statement->kind == TS_STATEMENT_REGION;
    return !*is_found;
}

bool ts_statements_hold_region(const TsStatements *statements)
{
    bool is_found = false;
    ts_statements_walk(statements, find_region, &is_found);
    return is_found;
}

/* The five primitives: move, copy, add, delete and modify. */
#include "engines/transform/rewriter.h"

#include "ir/tree.h"

#include <string.h>

typedef struct Acting {
    TsEvaluation *evaluation;
    /* The expressions that `modify` has put in of late. What stands around them is simplified only
     * before a copy, a change of a property, or the end, so that a rule can replace several parts
     * of one sum in turn. */
    GHashTable *fresh;
    const TsClause *modification; /* the last of those actions */
} Acting;

static TsStanding site_of(const TsEvaluation *evaluation, const TsStatement *statement)
{
    return ts_draft_find(evaluation->draft, statement->id);
}

static void detach(const TsEvaluation *evaluation, const TsStatement *statement)
{
    TsStanding site = site_of(evaluation, statement);
    if (site.list != NULL) {
        site.list->count--;
        memmove(&site.list->items[site.position], &site.list->items[site.position + 1],
                (gsize)(site.list->count - site.position) * sizeof(TsStatement *));
    }
}

/* The list, with the position in it; no list if there is no such place. */
static TsStanding find_position(const TsEvaluation *evaluation, TsPlacing position, TsValue object)
{
    if (object.sort.is_list && object.items.count == 0) {
        return (TsStanding){0};
    }
    TsStatement *anchor =
        object.sort.is_list
            ? object.items.items[position == TS_PLACING_BEFORE ? 0 : object.items.count - 1]
                  .statement
            : object.statement;
    TsStanding site = site_of(evaluation, anchor);
    bool has_body = anchor->kind == TS_STATEMENT_DO || anchor->kind == TS_STATEMENT_WHILE ||
                    anchor->kind == TS_STATEMENT_IF || anchor->body.count > 0;
    if (position <= TS_PLACING_AFTER || site.list == NULL) {
        site.position += position == TS_PLACING_AFTER;
        return site;
    }
    if (!has_body || (position == TS_PLACING_ELSE && anchor->kind != TS_STATEMENT_IF)) {
        return (TsStanding){0};
    }
    site.list = position == TS_PLACING_ELSE ? &anchor->otherwise : &anchor->body;
    site.position = position == TS_PLACING_START ? 0 : site.list->count;
    return site;
}

static void insert(TsArena *arena, TsStanding site, TsStatements statements)
{
    TsStatements list = {0};
    for (int index = 0; index < site.position; index++) {
        TS_PUSH(arena, &list, site.list->items[index]);
    }
    TS_FOR_EACH (statement, statements) {
        TS_PUSH(arena, &list, statement);
    }
    for (int index = site.position; index < site.list->count; index++) {
        TS_PUSH(arena, &list, site.list->items[index]);
    }
    *site.list = list;
}

/* A CONTINUE takes over the statement's label, just before it. */
static void leave_label(TsEvaluation *evaluation, TsStatement *statement)
{
    TsStanding site = site_of(evaluation, statement);
    if (statement->label != 0 && statement->kind != TS_STATEMENT_FORMAT && site.list != NULL) {
        TsStatement *mark = ts_build_statement(&evaluation->builder, TS_STATEMENT_CONTINUE);
        mark->label = statement->label;
        mark->is_added = true;
        statement->label = 0;
        insert(evaluation->builder.arena, site, (TsStatements){&mark, 1, 0});
    }
}

/* What is put before some statements runs also when they are entered by a jump. That cannot be if
 * they jump to their own start as well. */
static bool redirect_entry(TsEvaluation *evaluation, TsStatements anchors)
{
    int label = anchors.count > 0 ? anchors.items[0]->label : 0;
    if (label == 0) {
        return true;
    }
    int own = ts_statements_count_jumps(&anchors, label);
    bool is_entered = ts_statements_count_jumps(&evaluation->builder.procedure->body, label) > own;
    if (is_entered && own == 0) {
        leave_label(evaluation, anchors.items[0]);
    }
    return !is_entered || own == 0;
}

static bool place(TsEvaluation *evaluation, const TsClause *clause, TsValue subject)
{
    TsStatements statements = ts_value_statements(evaluation, subject);
    TsValue object = ts_rule_term_evaluate(evaluation, clause->object);
    if (!ts_value_is_known(object)) {
        return false;
    }
    if (clause->kind == TS_CLAUSE_COPY) {
        statements = ts_statements_duplicate(&evaluation->builder, statements);
    }
    TS_FOR_EACH (statement, statements) {
        detach(evaluation, statement);
    }
    if (clause->position == TS_PLACING_BEFORE && statements.count > 0 &&
        !redirect_entry(evaluation, ts_value_statements(evaluation, object))) {
        return false;
    }
    TsStanding site = find_position(evaluation, clause->position, object);
    if (site.list == NULL) {
        return false;
    }
    insert(evaluation->builder.arena, site, statements);
    if (clause->name != NULL) {
        TsValue placed = ts_value_of_statements(evaluation, statements);
        evaluation->slots[clause->slot] =
            clause->subject->sort.is_list ? placed : placed.items.items[0];
    }
    return true;
}

/* ---- Replacing expressions ---- */

typedef struct Replacement {
    Acting *acting;
    GHashTable *targets;
    TsValue value;
    bool has_replaced;
} Replacement;

static bool replace(TsExpression **place, void *data)
{
    Replacement *replacement = data;
    if (!g_hash_table_contains(replacement->targets, *place)) {
        return true;
    }
    const char *keyword = (*place)->keyword;
    *place = ts_value_take(replacement->acting->evaluation, replacement->value);
    (*place)->keyword = keyword;
    g_hash_table_add(replacement->acting->fresh, *place);
    replacement->has_replaced = true;
    return false;
}

static bool replace_all(Acting *acting, TsValue expressions, TsValue value)
{
    TsEvaluation *evaluation = acting->evaluation;
    if (expressions.items.count == 0) {
        return true;
    }
    g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (item, expressions.items) {
        g_hash_table_add(targets, item.expression);
    }
    Replacement replacement = {acting, targets,
                               ts_value_expression(ts_value_take(evaluation, value)), false};
    TS_FOR_EACH (statement, evaluation->builder.procedure->body) {
        ts_statement_walk_all_expressions(statement, replace, &replacement);
    }
    return replacement.has_replaced;
}

static bool settle(Acting *acting)
{
    TsEvaluation *evaluation = acting->evaluation;
    const TsExpression *invalid =
        g_hash_table_size(acting->fresh) > 0
            ? ts_statements_settle(&evaluation->builder, &evaluation->builder.procedure->body,
                                   acting->fresh)
            : NULL;
    g_hash_table_remove_all(acting->fresh);
    if (invalid != NULL) {
        evaluation->culprit = invalid->span;
    }
    return invalid == NULL;
}

static bool modify(Acting *acting, const TsClause *clause)
{
    TsEvaluation *evaluation = acting->evaluation;
    const TsRuleTerm *subject = clause->subject;
    bool is_property = subject->kind == TS_RULE_TERM_CALL && subject->word->modify != NULL;
    if (is_property && !settle(acting)) {
        return false;
    }
    TsValue target =
        ts_rule_term_evaluate(evaluation, is_property ? subject->operands.items[0] : subject);
    TsValue value = ts_rule_term_evaluate(evaluation, clause->object);
    if (!ts_value_is_known(target) || !ts_value_is_known(value)) {
        return false;
    }
    acting->modification = clause;
    return is_property ? subject->word->modify(evaluation, target, value)
                       : replace_all(acting, target, value);
}

/* ---- Clauses ---- */

static const TsClause *run_all(Acting *acting, TsClauses actions);

static const TsClause *run_for_each(Acting *acting, const TsClause *clause, TsValue list)
{
    const TsClause *failed = NULL;
    for (int index = 0; index < list.items.count && failed == NULL; index++) {
        acting->evaluation->slots[clause->slot] = list.items.items[index];
        failed = run_all(acting, clause->body);
    }
    return failed;
}

static const TsClause *run_action(Acting *acting, const TsClause *clause)
{
    TsEvaluation *evaluation = acting->evaluation;
    if (clause->kind == TS_CLAUSE_MODIFY) {
        return modify(acting, clause) ? NULL : clause;
    }
    if (clause->kind == TS_CLAUSE_COPY && !settle(acting)) {
        return acting->modification;
    }
    TsValue subject = ts_rule_term_evaluate(evaluation, clause->subject);
    if (!ts_value_is_known(subject)) {
        return clause;
    }
    switch (clause->kind) {
    case TS_CLAUSE_LET:
        evaluation->slots[clause->slot] = subject;
        return NULL;
    case TS_CLAUSE_FOR:
        return run_for_each(acting, clause, subject);
    case TS_CLAUSE_IF:
        return run_all(acting, subject.truth ? clause->body : clause->otherwise);
    case TS_CLAUSE_DELETE:
        TS_FOR_EACH (item, subject.items) {
            leave_label(evaluation, item.statement);
            detach(evaluation, item.statement);
        }
        return NULL;
    default:
        return place(evaluation, clause, subject) ? NULL : clause;
    }
}

static const TsClause *run_all(Acting *acting, TsClauses actions)
{
    const TsClause *failed = NULL;
    for (int index = 0; index < actions.count && failed == NULL; index++) {
        failed = run_action(acting, actions.items[index]);
    }
    return failed;
}

const TsClause *ts_actions_run(TsEvaluation *evaluation, TsClauses actions)
{
    g_autoptr(GHashTable) fresh = g_hash_table_new(NULL, NULL);
    Acting acting = {evaluation, fresh, NULL};
    const TsClause *failed = run_all(&acting, actions);
    return failed != NULL || settle(&acting) ? failed : acting.modification;
}

/* Applies a rule: matches its pattern and tests its conditions, going back to the last choice after
 * each failure. */
#include "engines/transform/rewriter.h"

#include "ir/tree.h"

enum {
    /* Ways of matching and choosing that are tried at one place. */
    MOST_TRIALS = 2000
};

typedef struct Attempt {
    const TsRule *rule;
    TsDraft *draft;
    TsApplicationVisitor visit;
    void *data;
    TsRefusal refusal;
    int furthest; /* how many conditions held before that refusal */
    int trials;
    bool has_applied;
    bool is_over;
} Attempt;

/* What the conditions have gathered on the way to one of them. */
typedef struct Progress {
    bool has_acted;
    int position;
    TsNames questions;
    const char *description;
} Progress;

/* What is left to match once a list of statements is used up. */
typedef struct Remainder {
    const struct Remainder *next;
    TsPatterns patterns;
    TsStatements statements;
    bool may_leave_some;
} Remainder;

static TsDependence *keep_dependence(TsArena *arena, const TsDependence *dependence)
{
    TsDependence *kept = TS_NEW(arena, TsDependence);
    TsAccess *ends[] = {dependence->source, dependence->sink};
    for (gsize index = 0; index < G_N_ELEMENTS(ends); index++) {
        TsExpression *text = TS_NEW(arena, TsExpression);
        *text = (TsExpression){.kind = TS_EXPRESSION_LITERAL,
                               .span = ends[index]->designator->span,
                               .text = ts_expression_text(arena, ends[index]->designator)};
        TsAccess access = {
            .designator = text, .reads = ends[index]->reads, .writes = ends[index]->writes};
        ends[index] = ts_arena_duplicate(arena, &access, sizeof access);
    }
    *kept = (TsDependence){.kind = dependence->kind, .source = ends[0], .sink = ends[1]};
    TS_FOR_EACH (level, dependence->levels) {
        level.loop = NULL;
        TS_PUSH(arena, &kept->levels, level);
    }
    return kept;
}

static void refuse(Attempt *attempt, TsEvaluation *evaluation, const TsClause *clause,
                   Progress progress, const char *reason)
{
    TsArena *arena = attempt->draft->arena;
    int reached =
        progress.position + (progress.has_acted ? attempt->rule->preconditions.count + 1 : 0);
    if (attempt->refusal.matches_pattern && reached <= attempt->furthest) {
        return;
    }
    const TsDependence *dependence = evaluation->dependence;
    attempt->furthest = reached;
    attempt->refusal =
        (TsRefusal){true, reason, clause->text, clause->span, dependence, evaluation->culprit};
    if (dependence != NULL && progress.has_acted) { /* its draft is about to go */
        attempt->refusal.dependence = keep_dependence(arena, dependence);
    }
    if (clause->message != NULL) {
        attempt->refusal.reason = ts_rule_term_evaluate(evaluation, clause->message).text;
    }
}

static bool test_from(Attempt *attempt, TsEvaluation *evaluation, Progress progress);

/* A jump to a matched loop must lead to whatever stands in its place afterwards. So its label waits
 * on a CONTINUE, which this returns. */
static TsStatement *park_label(TsEvaluation *evaluation, TsStatement *loop)
{
    if (loop->label == 0) {
        return NULL;
    }
    TsStanding site = ts_draft_find(evaluation->draft, loop->id);
    TsStatement *holder = ts_build_statement(&evaluation->builder, TS_STATEMENT_CONTINUE);
    holder->is_added = true;
    holder->label = loop->label;
    loop->label = 0;
    TS_PUSH(evaluation->builder.arena, site.list, holder);
    for (int position = site.list->count - 1; position > site.position; position--) {
        site.list->items[position] = site.list->items[position - 1];
    }
    site.list->items[site.position] = holder;
    return holder;
}

static void return_label(const TsDraft *draft, TsStatement *holder, TsStatement *loop)
{
    TsStanding site = ts_draft_find(draft, loop->id);
    if (site.position > 0 && site.list->items[site.position - 1] == holder && loop->label == 0) {
        loop->label = holder->label;
        holder->label = 0;
    }
}

static const TsClause *run_actions(const TsRule *rule, TsEvaluation *evaluation)
{
    const TsPattern *start = rule->pattern.items[0];
    TsStatement *first = evaluation->slots[start->slot].statement;
    bool is_loop = !start->is_any && start->kind == TS_STATEMENT_DO;
    TsStatement *holder = is_loop ? park_label(evaluation, first) : NULL;
    const TsClause *failed = ts_actions_run(evaluation, rule->actions);
    if (holder != NULL) {
        return_label(evaluation->draft, holder, first);
    }
    return failed;
}

/* These return whether the evaluation's draft has gone to the visitor. */

static bool act(Attempt *attempt, const TsEvaluation *matched, Progress progress)
{
    const TsRule *rule = attempt->rule;
    TsEvaluation evaluation = *matched;
    TsDraft *copy = ts_draft_copy(matched->draft);
    bool had_stray_jump = ts_procedure_stray_jump(matched->builder.procedure) != NULL;
    ts_evaluation_move(&evaluation, rule->slot_count, copy);
    const TsClause *failed = run_actions(rule, &evaluation);
    const TsStatement *stray =
        had_stray_jump ? NULL : ts_procedure_stray_jump(evaluation.builder.procedure);
    ts_draft_tidy(copy);
    if (failed != NULL) {
        refuse(attempt, &evaluation, failed, progress, "this action cannot be carried out here");
    } else if (stray != NULL) {
        evaluation.culprit = stray->span;
        refuse(attempt, &evaluation, rule->actions.items[0], progress,
               "a jump would lose its target");
    }
    progress.has_acted = true;
    progress.position = 0;
    if (failed != NULL || stray != NULL || !test_from(attempt, &evaluation, progress)) {
        ts_draft_free(copy);
    }
    return false;
}

static bool deliver(Attempt *attempt, const TsEvaluation *evaluation, Progress progress)
{
    TsApplication application = {evaluation->draft,
                                 {0},
                                 progress.description != NULL ? progress.description
                                                              : attempt->rule->summary};
    TS_FOR_EACH (question, progress.questions) {
        TS_PUSH(evaluation->draft->arena, &application.questions, question);
    }
    attempt->has_applied = true;
    attempt->is_over = !attempt->visit(application, attempt->data);
    return true;
}

static bool choose(Attempt *attempt, TsEvaluation *evaluation, const TsClause *clause, TsValue list,
                   Progress progress)
{
    for (int index = 0;
         index < list.items.count && !attempt->is_over && ++attempt->trials < MOST_TRIALS;
         index++) {
        evaluation->slots[clause->slot] = list.items.items[index];
        if (test_from(attempt, evaluation, progress)) {
            return true;
        }
    }
    return false;
}

static void say(TsEvaluation *evaluation, const TsClause *clause, Progress *progress)
{
    const char *text = ts_rule_term_evaluate(evaluation, clause->message).text;
    if (clause->kind == TS_CLAUSE_REPORT) {
        progress->description = text;
        return;
    }
    TsNames questions = {0};
    TS_FOR_EACH (question, progress->questions) {
        TS_PUSH(evaluation->builder.arena, &questions, question);
    }
    TS_PUSH(evaluation->builder.arena, &questions, text);
    progress->questions = questions;
}

static bool test_from(Attempt *attempt, TsEvaluation *evaluation, Progress progress)
{
    TsClauses clauses =
        progress.has_acted ? attempt->rule->postconditions : attempt->rule->preconditions;
    while (progress.position < clauses.count) {
        const TsClause *clause = clauses.items[progress.position];
        evaluation->dependence = NULL;
        evaluation->culprit = (TsSpan){0};
        TsValue value = clause->subject != NULL ? ts_rule_term_evaluate(evaluation, clause->subject)
                                                : (TsValue){0};
        bool is_known = ts_value_is_known(value);
        if (clause->kind == TS_CLAUSE_ASK || clause->kind == TS_CLAUSE_REPORT) {
            if (!is_known || !value.truth) {
                say(evaluation, clause, &progress);
            }
        } else if (!is_known || (clause->kind == TS_CLAUSE_TEST && !value.truth) ||
                   (clause->kind == TS_CLAUSE_CHOOSE && value.items.count == 0)) {
            refuse(attempt, evaluation, clause, progress, "a precondition does not hold");
            return false;
        }
        progress.position++;
        if (clause->kind == TS_CLAUSE_CHOOSE) {
            return choose(attempt, evaluation, clause, value, progress);
        }
        if (clause->kind == TS_CLAUSE_LET) {
            evaluation->slots[clause->slot] = value;
        }
    }
    return progress.has_acted ? deliver(attempt, evaluation, progress)
                              : act(attempt, evaluation, progress);
}

/* ---- Patterns ---- */

static Remainder after(const Remainder *rest, int statements)
{
    Remainder later = *rest;
    later.patterns = (TsPatterns){rest->patterns.items + 1, rest->patterns.count - 1, 0};
    later.statements = (TsStatements){statements > 0 ? rest->statements.items + statements
                                                     : rest->statements.items,
                                      rest->statements.count - statements, 0};
    return later;
}

static void match(Attempt *attempt, TsEvaluation *evaluation, const Remainder *rest)
{
    if (attempt->is_over || attempt->trials >= MOST_TRIALS) {
        return;
    }
    if (rest == NULL) {
        attempt->trials++;
        test_from(attempt, evaluation, (Progress){0});
        return;
    }
    if (rest->patterns.count == 0) {
        if (rest->statements.count == 0 || rest->may_leave_some) {
            match(attempt, evaluation, rest->next);
        }
        return;
    }
    const TsPattern *pattern = rest->patterns.items[0];
    for (int count = 0; pattern->is_sequence && count <= rest->statements.count; count++) {
        Remainder later = after(rest, count);
        evaluation->slots[pattern->slot] =
            ts_value_of_statements(evaluation, (TsStatements){rest->statements.items, count, 0});
        match(attempt, evaluation, &later);
    }
    TsStatement *statement = rest->statements.count > 0 ? rest->statements.items[0] : NULL;
    if (!pattern->is_sequence && statement != NULL &&
        (pattern->is_any || pattern->kind == statement->kind)) {
        Remainder later = after(rest, 1);
        Remainder otherwise = {&later, pattern->otherwise, statement->otherwise, pattern->is_any};
        evaluation->slots[pattern->slot] = ts_value_statement(statement);
        match(attempt, evaluation,
              &(Remainder){&otherwise, pattern->body, statement->body, pattern->is_any});
    }
}

bool ts_rule_apply(TsDraft *draft, const TsRuleRequest *request, TsApplicationVisitor visit,
                   void *data, TsRefusal *refusal)
{
    const TsRule *rule = request->rule;
    TsStanding site = ts_draft_find(draft, request->statement);
    Attempt attempt = {
        rule, draft, visit, data,
        .refusal = {.reason = "the code does not have the shape that the rule matches",
                    .span = rule->pattern.items[0]->span}};
    if (site.statement != NULL) {
        TsEvaluation evaluation = {
            draft,
            {draft->arena, draft->unit, site.procedure, site.statement->span},
            .slots = ts_arena_allocate(draft->arena, (gsize)rule->slot_count * sizeof(TsValue))};
        TS_FOR_EACH (parameter, rule->parameters) {
            TS_FOR_EACH (setting, request->settings) {
                parameter.value = setting.name == parameter.name ? setting.value : parameter.value;
            }
            evaluation.slots[parameter_index] = ts_value_number(parameter.value);
        }
        TsStatements following = {site.list->items + site.position,
                                  site.list->count - site.position, 0};
        match(&attempt, &evaluation, &(Remainder){NULL, rule->pattern, following, true});
    }
    if (refusal != NULL) {
        *refusal = attempt.refusal;
    }
    return attempt.has_applied;
}

static bool keep_first(TsApplication application, void *first)
{
    *(TsApplication *)first = application;
    return false;
}

TsApplication ts_rule_apply_first(TsDraft *draft, const TsRuleRequest *request, TsRefusal *refusal)
{
    TsApplication first = {0};
    ts_rule_apply(draft, request, keep_first, &first, refusal);
    return first;
}

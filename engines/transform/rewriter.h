/* What the matcher and the rewriter share. Private to this folder. */
#pragma once

#include "engines/transform/vocabulary/word.h"

/* evaluate.c */

/* With the sort that its place wants, or not known. */
TsValue ts_rule_term_evaluate(TsEvaluation *evaluation, const TsRuleTerm *term);

/* draft.c */

TsDraft *ts_draft_copy(const TsDraft *draft);
/* Makes the slots of an evaluation name the same things in `copy`, and moves it there. */
void ts_evaluation_move(TsEvaluation *evaluation, int slot_count, TsDraft *copy);
/* Drops the labels that nothing refers to, and CONTINUE statements without one. */
void ts_draft_tidy(TsDraft *draft);

/* actions.c */

/* Returns the action that could not be carried out, or NULL. */
const TsClause *ts_actions_run(TsEvaluation *evaluation, TsClauses actions);

/* copies.c */

/* With ids of their own, and new labels. Jumps between them stay between the copies. */
TsStatements ts_statements_duplicate(TsBuilder *builder, TsStatements statements);
/* One that the builder's procedure does not use, after `near` if there is room. */
int ts_label_fresh(const TsBuilder *builder, int near, GHashTable *taken);
/* NULL if every jump of the procedure has its target in reach; else one that has not. */
const TsStatement *ts_procedure_stray_jump(const TsProcedure *procedure);
/* How many references to the label they hold, at any depth. An ASSIGN counts as very many. */
int ts_statements_count_jumps(const TsStatements *statements, int label);

/* settle.c */

/* Simplifies the index arithmetic around the `fresh` nodes, and puts in parentheses those whose
 * order of evaluation matters. Returns an expression that has become a constant that compilers
 * reject, such as 1/0, or NULL. */
const TsExpression *ts_statements_settle(TsBuilder *builder, const TsStatements *statements,
                                         GHashTable *fresh);

/* Evaluates terms. Logic has three values: what is not known is neither true nor false. */
#include "engines/transform/rewriter.h"

static bool is_truth(TsValue value, bool truth)
{
    return ts_value_is_known(value) && value.truth == truth;
}

static TsValue convert(TsEvaluation *evaluation, TsValue value, TsSort wanted)
{
    TsBuilder *builder = &evaluation->builder;
    if (!ts_value_is_known(value) ||
        (value.sort.kind == wanted.kind && value.sort.is_list == wanted.is_list)) {
        return value;
    }
    if (!wanted.is_list) {
        return ts_value_expression(value.sort.kind == TS_SORT_NUMBER
                                       ? ts_build_integer(builder, value.number)
                                       : ts_build_name(builder, value.variable));
    }
    TsValue list = ts_value_list(wanted.kind);
    TsValues items = value.sort.is_list ? value.items : (TsValues){&value, 1, 1};
    TS_FOR_EACH (item, items) {
        ts_value_append(evaluation, &list, convert(evaluation, item, (TsSort){wanted.kind, false}));
    }
    return list;
}

static TsValue join_text(TsEvaluation *evaluation, const TsRuleTerm *term)
{
    g_autoptr(GString) text = g_string_new(term->operands.count == 0 ? term->name : "");
    TS_FOR_EACH (part, term->operands) {
        ts_value_print(ts_rule_term_evaluate(evaluation, part), text);
    }
    return ts_value_text(ts_intern(text->str));
}

/* `known` and `when`. */
static TsValue call_lazily(TsEvaluation *evaluation, const TsRuleTerm *call)
{
    TsValue first = ts_rule_term_evaluate(evaluation, call->operands.items[0]);
    if (call->operands.count == 1) {
        return ts_value_truth(ts_value_is_known(first));
    }
    return ts_value_is_known(first)
               ? ts_rule_term_evaluate(evaluation, call->operands.items[first.truth ? 1 : 2])
               : first;
}

static TsValue call_word(TsEvaluation *evaluation, const TsRuleTerm *call)
{
    if (call->word->evaluate == NULL) {
        return call_lazily(evaluation, call);
    }
    TsValue *arguments = ts_arena_allocate(evaluation->builder.arena,
                                           (gsize)(call->operands.count + 1) * sizeof(TsValue));
    TS_FOR_EACH (operand, call->operands) {
        arguments[operand_index] = ts_rule_term_evaluate(evaluation, operand);
        if (!ts_value_is_known(arguments[operand_index])) {
            return (TsValue){0};
        }
    }
    return call->word->evaluate(evaluation, arguments);
}

static bool append_all(TsEvaluation *evaluation, TsValue *list, const TsRuleTerm *term)
{
    TsValue more = ts_rule_term_evaluate(evaluation, term);
    for (int index = 0; ts_value_is_known(more) && index < more.items.count; index++) {
        ts_value_append(evaluation, list, more.items.items[index]);
    }
    return ts_value_is_known(more);
}

static TsValue make_list(TsEvaluation *evaluation, const TsRuleTerm *term)
{
    TsValue list = ts_value_list(term->sort.kind);
    TS_FOR_EACH (item, term->operands) {
        if (!append_all(evaluation, &list, item)) {
            return (TsValue){0};
        }
    }
    return list;
}

static TsValue connect(TsEvaluation *evaluation, const TsRuleTerm *term)
{
    bool decisive = term->kind == TS_RULE_TERM_OR;
    TsValue result = ts_value_truth(!decisive);
    TS_FOR_EACH (operand, term->operands) {
        TsValue value = ts_rule_term_evaluate(evaluation, operand);
        if (is_truth(value, decisive)) {
            return value;
        }
        result = ts_value_is_known(value) ? result : value;
    }
    return result;
}

static TsValue test_item(TsEvaluation *evaluation, const TsRuleTerm *term, TsValue item)
{
    const TsRuleTerm *test = term->operands.items[1];
    evaluation->slots[term->slot] = item;
    return test != NULL ? ts_rule_term_evaluate(evaluation, test) : ts_value_truth(true);
}

static void blame(TsEvaluation *evaluation, TsValue witness)
{
    if (witness.sort.kind == TS_SORT_DEPENDENCE) {
        evaluation->dependence = witness.dependence;
    } else if (witness.sort.kind == TS_SORT_STATEMENT) {
        evaluation->culprit = witness.statement->span;
    } else if (witness.sort.kind == TS_SORT_EXPRESSION) {
        evaluation->culprit = witness.expression->span;
    }
}

static TsValue quantify(TsEvaluation *evaluation, const TsRuleTerm *term)
{
    TsValue list = ts_rule_term_evaluate(evaluation, term->operands.items[0]);
    TsValue result =
        ts_value_is_known(list) ? ts_value_truth(term->kind != TS_RULE_TERM_SOME) : list;
    for (int index = 0; ts_value_is_known(list) && index < list.items.count; index++) {
        TsValue value = test_item(evaluation, term, list.items.items[index]);
        if (is_truth(value, term->kind == TS_RULE_TERM_EVERY)) {
            continue;
        }
        blame(evaluation, list.items.items[index]);
        if (ts_value_is_known(value)) {
            return ts_value_truth(term->kind == TS_RULE_TERM_SOME);
        }
        result = value;
    }
    return result;
}

static TsValue collect(TsEvaluation *evaluation, const TsRuleTerm *term)
{
    TsValue list = ts_rule_term_evaluate(evaluation, term->operands.items[0]);
    TsValue result = ts_value_is_known(list) ? ts_value_list(term->sort.kind) : list;
    for (int index = 0; ts_value_is_known(list) && index < list.items.count; index++) {
        TsValue is_wanted = test_item(evaluation, term, list.items.items[index]);
        if (!ts_value_is_known(is_wanted) ||
            (is_wanted.truth && !append_all(evaluation, &result, term->operands.items[2]))) {
            return (TsValue){0};
        }
    }
    return result;
}

static TsValue negate(TsValue operand)
{
    return ts_value_is_known(operand) ? ts_value_truth(!operand.truth) : operand;
}

static TsValue evaluate(TsEvaluation *evaluation, const TsRuleTerm *term)
{
    switch (term->kind) {
    case TS_RULE_TERM_NUMBER:
        return ts_value_number(term->number);
    case TS_RULE_TERM_TEXT:
        return join_text(evaluation, term);
    case TS_RULE_TERM_NAME:
        return evaluation->slots[term->slot];
    case TS_RULE_TERM_CALL:
        return call_word(evaluation, term);
    case TS_RULE_TERM_LIST:
        return make_list(evaluation, term);
    case TS_RULE_TERM_NOT:
        return negate(ts_rule_term_evaluate(evaluation, term->operands.items[0]));
    case TS_RULE_TERM_AND:
    case TS_RULE_TERM_OR:
        return connect(evaluation, term);
    case TS_RULE_TERM_COLLECT:
        return collect(evaluation, term);
    default:
        return quantify(evaluation, term);
    }
}

TsValue ts_rule_term_evaluate(TsEvaluation *evaluation, const TsRuleTerm *term)
{
    return convert(evaluation, evaluate(evaluation, term), term->wanted);
}

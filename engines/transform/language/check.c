/* Checks a rule: binds its names to slots, and its calls to the words whose signatures they fit. */
#include "engines/transform/vocabulary/word.h"

#include <string.h>

enum {
    MOST_PARAMETERS = 8
};

typedef struct Binding {
    const char *name;
    TsSort sort;
    int slot;
    bool is_stale; /* a dependence of the program before the actions */
} Binding;

typedef struct Checker {
    TsArena *arena;
    TsRule *rule;
    TsDiagnostics *diagnostics;
    TS_LIST(Binding) bindings;
    TsPhase phase;
} Checker;

typedef struct Signature {
    TsSort parameters[MOST_PARAMETERS];
    int count;
    TsSort result;
} Signature;

static const char *const sort_names[] = {
#define X(name, spelling) spelling,
    TS_SORTS(X)
#undef X
};

static const TsSort truth = {TS_SORT_TRUTH, false};
static const TsSort one_statement = {TS_SORT_STATEMENT, false};
static const TsSort statements = {TS_SORT_STATEMENT, true};

#define REPORT(checker, code, span, ...)                                                           \
    ts_diagnose((checker)->diagnostics, TS_SEVERITY_ERROR, code, span, __VA_ARGS__)

const char *ts_sort_name(TsSort sort)
{
    return ts_intern_printf("%s%s", sort_names[sort.kind], sort.is_list ? "s" : "");
}

static TsSort sort_named(const char *name)
{
    for (gsize kind = 0; kind < G_N_ELEMENTS(sort_names); kind++) {
        if (g_str_has_prefix(name, sort_names[kind])) {
            return (TsSort){kind, name[strlen(sort_names[kind])] == 's'};
        }
    }
    g_assert_not_reached();
}

static Signature signature_of(const TsWord *word)
{
    Signature signature = {0};
    const char *arrow = strstr(word->signature, "-> ");
    for (const char *next = word->signature; next < arrow; next = strchr(next, ' ') + 1) {
        signature.parameters[signature.count++] = sort_named(next);
    }
    signature.result = sort_named(arrow + strlen("-> "));
    return signature;
}

static bool converts(TsSort given, TsSort wanted)
{
    bool is_operand = given.kind == TS_SORT_NUMBER || given.kind == TS_SORT_VARIABLE;
    return (wanted.is_list || !given.is_list) &&
           (given.kind == wanted.kind || (is_operand && wanted.kind == TS_SORT_EXPRESSION));
}

static int bind_name(Checker *checker, const char *name, TsSort sort, TsSpan span)
{
    TS_FOR_EACH (binding, checker->bindings) {
        if (binding.name == name) {
            REPORT(checker, "rule-name", span, "`%s` has a meaning already", name);
        }
    }
    TS_PUSH(checker->arena, &checker->bindings,
            ((Binding){name, sort, checker->rule->slot_count, false}));
    return checker->rule->slot_count++;
}

/* ---- Terms ---- */

static TsSort check_term(Checker *checker, TsRuleTerm *term);

static void expect_sort(Checker *checker, TsRuleTerm *term, TsSort wanted)
{
    TsSort given = check_term(checker, term);
    term->wanted = wanted;
    if (given.kind != TS_SORT_NOTHING && !converts(given, wanted)) {
        REPORT(checker, "rule-type", term->span, "this is of the type `%s`, where `%s` is needed",
               ts_sort_name(given), ts_sort_name(wanted));
    }
}

/* Returns the sort of its items. */
static TsSort check_list(Checker *checker, TsRuleTerm *term)
{
    TsSort sort = check_term(checker, term);
    term->wanted.is_list = true;
    return (TsSort){sort.kind, false};
}

static bool fits(TsRuleTerm *call, const TsWord *word)
{
    Signature signature = signature_of(word);
    TsSortKind any = TS_SORT_ANY;
    if (signature.count != call->operands.count) {
        return false;
    }
    TS_FOR_EACH (operand, call->operands) {
        TsSort wanted = signature.parameters[operand_index];
        if (wanted.kind == TS_SORT_ANY) {
            any = any == TS_SORT_ANY ? operand->sort.kind : any;
            wanted.kind = any;
        }
        if (!converts(operand->sort, wanted)) {
            return false;
        }
        operand->wanted = wanted;
    }
    call->word = word;
    call->sort = (TsSort){signature.result.kind == TS_SORT_ANY ? any : signature.result.kind,
                          signature.result.is_list};
    return true;
}

static void report_misfit(Checker *checker, const TsRuleTerm *call, const char *signatures)
{
    g_autoptr(GString) given = g_string_new(NULL);
    TS_FOR_EACH (operand, call->operands) {
        g_string_append_printf(given, "%s%s", operand_index > 0 ? ", " : "",
                               ts_sort_name(operand->sort));
    }
    if (*signatures == '\0') {
        TsDiagnostic *error = REPORT(checker, "rule-name", call->span,
                                     "`%s` is not a word of the rule language", call->name);
        ts_diagnostic_help(checker->diagnostics, error, "'tessera transform --words' lists them");
    } else {
        TsDiagnostic *error = REPORT(checker, "rule-type", call->span, "`%s` cannot be given (%s)",
                                     call->name, given->str);
        ts_diagnostic_help(checker->diagnostics, error, "it is %s", signatures);
    }
}

static void check_phase(Checker *checker, const TsRuleTerm *call)
{
    if (call->word->phase == TS_PHASE_CONDITIONS && checker->phase == TS_PHASE_ACTIONS) {
        TsDiagnostic *error =
            REPORT(checker, "rule-phase", call->span,
                   "`%s` analyses the program, so an action cannot use it", call->name);
        ts_diagnostic_help(checker->diagnostics, error,
                           "give its value a name with `let`, under `require`");
    } else if (call->word->phase == TS_PHASE_ACTIONS && checker->phase != TS_PHASE_ACTIONS) {
        REPORT(checker, "rule-phase", call->span,
               "`%s` adds to the program, so only an action can use it", call->name);
    }
}

static TsSort check_call(Checker *checker, TsRuleTerm *call)
{
    g_autoptr(GString) signatures = g_string_new(NULL);
    bool is_sound = true;
    TS_FOR_EACH (operand, call->operands) {
        is_sound = check_term(checker, operand).kind != TS_SORT_NOTHING && is_sound;
    }
    for (const TsWord *const *table = ts_vocabulary; is_sound && *table != NULL; table++) {
        for (const TsWord *word = *table; word->name != NULL; word++) {
            if (strcmp(word->name, call->name) != 0) {
                continue;
            }
            if (fits(call, word)) {
                check_phase(checker, call);
                return call->sort;
            }
            g_string_append_printf(signatures, "%s`%s`", signatures->len > 0 ? " or " : "",
                                   word->signature);
        }
    }
    if (is_sound) {
        report_misfit(checker, call, signatures->str);
    }
    return (TsSort){0};
}

static TsSort check_name(Checker *checker, TsRuleTerm *term)
{
    TS_FOR_EACH (binding, checker->bindings) {
        if (binding.name != term->name) {
            continue;
        }
        if (binding.is_stale) {
            REPORT(
                checker, "rule-phase", term->span,
                "`%s` is a dependence of the program before the actions; name its parts with `let`",
                term->name);
        }
        term->slot = binding.slot;
        return binding.sort;
    }
    if (strcmp(term->name, "true") == 0 || strcmp(term->name, "false") == 0) {
        term->kind = TS_RULE_TERM_CALL;
        return check_call(checker, term);
    }
    REPORT(checker, "rule-name", term->span,
           "`%s` is not named by the pattern, a parameter, `let` or `choose`", term->name);
    return (TsSort){0};
}

static TsSort check_quantifier(Checker *checker, TsRuleTerm *term)
{
    TsRuleTerm **operands = term->operands.items;
    TsSort sort = truth;
    term->slot = bind_name(checker, term->name, check_list(checker, operands[0]), term->span);
    if (operands[1] != NULL) {
        expect_sort(checker, operands[1], truth);
    }
    if (term->kind == TS_RULE_TERM_COLLECT) {
        sort = (TsSort){check_list(checker, operands[2]).kind, true};
    }
    checker->bindings.count--;
    return sort;
}

static TsSort check_items(Checker *checker, TsRuleTerm *list)
{
    TsSort sort = {TS_SORT_NOTHING, true};
    TS_FOR_EACH (item, list->operands) {
        TsSortKind kind = check_list(checker, item).kind;
        bool are_operands = converts(item->sort, (TsSort){TS_SORT_EXPRESSION, true}) &&
                            converts(sort, (TsSort){TS_SORT_EXPRESSION, true});
        if (item_index > 0 && kind != sort.kind && !are_operands && kind != TS_SORT_NOTHING &&
            sort.kind != TS_SORT_NOTHING) {
            REPORT(checker, "rule-type", item->span, "a list of %s cannot hold this",
                   ts_sort_name(sort));
        }
        sort.kind = are_operands && kind != sort.kind ? TS_SORT_EXPRESSION : kind;
    }
    TS_FOR_EACH (item, list->operands) {
        item->wanted = sort;
    }
    return sort;
}

static TsSort sort_of(Checker *checker, TsRuleTerm *term)
{
    switch (term->kind) {
    case TS_RULE_TERM_NUMBER:
        return (TsSort){TS_SORT_NUMBER, false};
    case TS_RULE_TERM_TEXT:
        TS_FOR_EACH (part, term->operands) {
            check_term(checker, part);
        }
        return (TsSort){TS_SORT_TEXT, false};
    case TS_RULE_TERM_NAME:
        return check_name(checker, term);
    case TS_RULE_TERM_CALL:
        return check_call(checker, term);
    case TS_RULE_TERM_LIST:
        return check_items(checker, term);
    case TS_RULE_TERM_NOT:
    case TS_RULE_TERM_AND:
    case TS_RULE_TERM_OR:
        TS_FOR_EACH (operand, term->operands) {
            expect_sort(checker, operand, truth);
        }
        return truth;
    default:
        return check_quantifier(checker, term);
    }
}

static TsSort check_term(Checker *checker, TsRuleTerm *term)
{
    term->sort = sort_of(checker, term);
    term->wanted = term->sort;
    return term->sort;
}

/* ---- Patterns and clauses ---- */

static void check_patterns(Checker *checker, TsPatterns patterns)
{
    TS_FOR_EACH (pattern, patterns) {
        pattern->slot = bind_name(checker, pattern->name,
                                  pattern->is_sequence ? statements : one_statement, pattern->span);
        check_patterns(checker, pattern->body);
        check_patterns(checker, pattern->otherwise);
    }
}

static void check_modification(Checker *checker, TsClause *clause)
{
    TsRuleTerm *subject = clause->subject;
    TsSort sort = check_term(checker, subject);
    if (subject->kind == TS_RULE_TERM_CALL && subject->word != NULL &&
        subject->word->modify != NULL) {
        expect_sort(checker, clause->object, sort);
        return;
    }
    subject->wanted.is_list = true;
    if (sort.kind != TS_SORT_NOTHING && sort.kind != TS_SORT_EXPRESSION) {
        REPORT(checker, "rule-type", subject->span,
               "only a property of a statement, or expressions in one, can be modified");
    }
    expect_sort(checker, clause->object, (TsSort){TS_SORT_EXPRESSION, false});
}

static void check_clauses(Checker *checker, TsClauses clauses);

static void check_block(Checker *checker, TsClause *clause)
{
    int outer_count = checker->bindings.count;
    if (clause->kind == TS_CLAUSE_FOR) {
        clause->slot =
            bind_name(checker, clause->name, check_list(checker, clause->subject), clause->span);
    } else {
        expect_sort(checker, clause->subject, truth);
    }
    check_clauses(checker, clause->body);
    checker->bindings.count = outer_count;
    check_clauses(checker, clause->otherwise);
    checker->bindings.count = outer_count;
}

/* Returns the sort of the name that it binds. */
static TsSort check_clause(Checker *checker, TsClause *clause)
{
    switch (clause->kind) {
    case TS_CLAUSE_LET:
        return check_term(checker, clause->subject);
    case TS_CLAUSE_CHOOSE:
        return check_list(checker, clause->subject);
    case TS_CLAUSE_MOVE:
    case TS_CLAUSE_COPY:
    case TS_CLAUSE_ADD:
        expect_sort(checker, clause->subject, statements);
        expect_sort(checker, clause->object,
                    clause->position <= TS_PLACING_AFTER ? statements : one_statement);
        return clause->subject->sort;
    case TS_CLAUSE_DELETE:
        expect_sort(checker, clause->subject, statements);
        break;
    case TS_CLAUSE_MODIFY:
        check_modification(checker, clause);
        break;
    case TS_CLAUSE_FOR:
    case TS_CLAUSE_IF:
        check_block(checker, clause);
        break;
    default:
        if (clause->subject != NULL) {
            expect_sort(checker, clause->subject, truth);
        }
    }
    return (TsSort){0};
}

static void check_clauses(Checker *checker, TsClauses clauses)
{
    TS_FOR_EACH (clause, clauses) {
        TsSort sort = check_clause(checker, clause);
        if (clause->message != NULL) {
            expect_sort(checker, clause->message, (TsSort){TS_SORT_TEXT, false});
        }
        if (clause->name != NULL && clause->kind != TS_CLAUSE_FOR) {
            clause->slot = bind_name(checker, clause->name, sort, clause->span);
        }
    }
}

void ts_rule_check(TsArena *arena, TsRule *rule, TsDiagnostics *diagnostics)
{
    Checker checker = {arena, rule, diagnostics, {0}, TS_PHASE_CONDITIONS};
    if (rule->pattern.count == 0 || rule->pattern.items[0]->is_sequence) {
        REPORT(&checker, "rule-syntax", rule->span,
               "the pattern of `%s` must begin with one statement", rule->name);
    }
    if (rule->actions.count == 0) {
        REPORT(&checker, "rule-syntax", rule->span, "`%s` has no action", rule->name);
    }
    TS_FOR_EACH (parameter, rule->parameters) {
        bind_name(&checker, parameter.name, (TsSort){TS_SORT_NUMBER, false}, rule->span);
    }
    check_patterns(&checker, rule->pattern);
    check_clauses(&checker, rule->preconditions);
    for (int index = 0; index < checker.bindings.count; index++) {
        checker.bindings.items[index].is_stale =
            checker.bindings.items[index].sort.kind == TS_SORT_DEPENDENCE;
    }
    checker.phase = TS_PHASE_ACTIONS;
    check_clauses(&checker, rule->actions);
    checker.phase = TS_PHASE_CONDITIONS;
    check_clauses(&checker, rule->postconditions);
}

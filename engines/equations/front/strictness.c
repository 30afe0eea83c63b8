/* Which arguments a recursive function needs: always, or under a condition that its caller can
 * test.
 *
 * The first is the greatest solution, in which a value that never comes needs everything. */
#include "engines/equations/front/reader.h"

enum {
    MOST_BRANCHES = 64
};

/* ---- Always ---- */

typedef struct Strictness {
    TsReader *reader;
    const TsExpansionOfCall *function;
    const TsEquation *formal;
    bool *spares; /* for each equation of the function: it may be evaluated without the formal */
} Strictness;

static bool equation_needs(const Strictness *strictness, const TsEquation *equation)
{
    const TsExpansionOfCall *function = strictness->function;
    return equation->serial >= function->first_serial && equation->serial < function->end_serial &&
           !strictness->spares[equation->serial - function->first_serial];
}

static bool needs(const Strictness *strictness, const TsTerm *term)
{
    TsTerm *const *operands = term->operands.items;
    if (term->kind == TS_TERM_VARIABLE) {
        return equation_needs(strictness, term->equation);
    }
    if (term->kind == TS_TERM_IF) {
        return needs(strictness, operands[0]) ||
               (needs(strictness, operands[1]) && needs(strictness, operands[2]));
    }
    bool is_call = term->kind == TS_TERM_CALL;
    if (is_call && term->callee != strictness->function) {
        return equation_needs(strictness, term->callee->result);
    }
    TS_FOR_EACH (operand, term->operands) {
        if ((!is_call || term->callee->formals.items[operand_index].is_strict) &&
            needs(strictness, operand)) {
            return true;
        }
    }
    return false;
}

static bool may_spare(const Strictness *strictness, const TsEquation *equation)
{
    if (g_hash_table_lookup(strictness->reader->owners, equation) == strictness->function) {
        return equation != strictness->formal;
    }
    bool spares = equation->definition != NULL && !needs(strictness, equation->definition);
    TsTerms actuals = ts_reader_actuals(strictness->reader, equation);
    TS_FOR_EACH (actual, actuals) {
        spares = spares || !needs(strictness, actual);
    }
    return spares;
}

static Strictness solve(TsReader *reader, const TsExpansionOfCall *function,
                        const TsEquation *formal)
{
    int count = function->end_serial - function->first_serial;
    Strictness strictness = {reader, function, formal,
                             ts_arena_allocate(reader->scratch, (gsize)count * sizeof(bool))};
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int index = count - 1; index >= 0; index--) {
            if (!strictness.spares[index] &&
                may_spare(&strictness,
                          reader->system->equations.items[function->first_serial + index])) {
                strictness.spares[index] = has_changed = true;
            }
        }
    }
    return strictness;
}

void ts_reader_find_strict_formals(TsReader *reader, TsExpansionOfCall *function)
{
    for (int index = 0; index < function->formals.count; index++) {
        function->formals.items[index].is_strict = true;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int index = 0; index < function->formals.count; index++) {
            TsFormal *formal = &function->formals.items[index];
            if (formal->is_strict && solve(reader, function, formal->equation).spares[0]) {
                formal->is_strict = false;
                has_changed = true;
            }
        }
    }
}

/* ---- Under a condition ---- */

typedef struct Search {
    Strictness strictness;
    GHashTable *visited; /* equations */
    int branch_count;
} Search;

static bool reaches(Search *search, const TsTerm *term, const TsEquation *formal);

static bool equation_reaches(Search *search, const TsEquation *equation, const TsEquation *formal)
{
    TsReader *reader = search->strictness.reader;
    const TsExpansionOfCall *function = search->strictness.function;
    if (g_hash_table_lookup(reader->owners, equation) == function) {
        return equation == formal;
    }
    if (equation->serial < function->first_serial || equation->serial >= function->end_serial ||
        !g_hash_table_add(search->visited, (gpointer)equation)) {
        return false;
    }
    /* A formal of an inner recursion has none; its arguments are met at the calls. */
    return equation->definition != NULL && reaches(search, equation->definition, formal);
}

static bool reaches(Search *search, const TsTerm *term, const TsEquation *formal)
{
    TS_FOR_EACH (operand, term->operands) {
        if (reaches(search, operand, formal)) {
            return true;
        }
    }
    if (term->kind == TS_TERM_CALL && term->callee != search->strictness.function) {
        return equation_reaches(search, term->callee->result, formal);
    }
    return term->kind == TS_TERM_VARIABLE && equation_reaches(search, term->equation, formal);
}

/* Whether evaluating the term may come upon that formal, in the same activation. */
static bool mentions(Search *search, const TsTerm *term, const TsEquation *formal)
{
    g_hash_table_remove_all(search->visited);
    return reaches(search, term, formal);
}

static bool caller_can_test(Search *search, const TsTerm *condition)
{
    TS_FOR_EACH (formal, search->strictness.function->formals) {
        if (formal.passing == TS_PASSING_BY_NAME && mentions(search, condition, formal.equation)) {
            return false;
        }
    }
    return true;
}

static TsTerm *truth(const Search *search, bool value, TsSpan span)
{
    return ts_term_constant(search->strictness.reader->arena, TS_VALUE_LOGICAL,
                            (TsDatum){.integer = value}, span);
}

/* When a choice needs the formal, given when each of its branches does. NULL stands for unknown. */
static TsTerm *need_of_choice(Search *search, TsTerm *condition, TsTerm *if_true, TsTerm *if_false)
{
    TsTerm *const *operands = condition->operands.items;
    if (++search->branch_count > MOST_BRANCHES) {
        return NULL;
    }
    if (condition->kind == TS_TERM_CONSTANT) {
        return condition->datum.integer != 0 ? if_true : if_false;
    }
    if (needs(&search->strictness, condition)) {
        return truth(search, true, condition->span);
    }
    if (caller_can_test(search, condition)) {
        return if_true != NULL && if_false != NULL
                   ? ts_term_if(search->strictness.reader->arena, condition, if_true, if_false)
                   : NULL;
    }
    if (condition->kind != TS_TERM_IF) {
        return NULL;
    }
    /* As `and` and `or` are. */
    TsTerm *after_true = need_of_choice(search, operands[1], if_true, if_false);
    TsTerm *after_false = need_of_choice(search, operands[2], if_true, if_false);
    return need_of_choice(search, operands[0], after_true, after_false);
}

static TsTerm *need_of(Search *search, TsTerm *term)
{
    TsTerm *const *operands = term->operands.items;
    if (!mentions(search, term, search->strictness.formal)) {
        return truth(search, false, term->span);
    }
    if (needs(&search->strictness, term)) {
        return truth(search, true, term->span);
    }
    if (term->kind != TS_TERM_IF || ++search->branch_count > MOST_BRANCHES) {
        return NULL;
    }
    TsTerm *if_true = need_of(search, operands[1]);
    TsTerm *if_false = need_of(search, operands[2]);
    return need_of_choice(search, operands[0], if_true, if_false);
}

TsTerm *ts_reader_need_of_formal(TsReader *reader, const TsExpansionOfCall *function, int position)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Search search = {solve(reader, function, function->formals.items[position].equation), visited,
                     0};
    return need_of(&search, function->result->definition);
}

/* Reads off a rule what it needs, and runs its actions on kinds of statement in place of a program
 * to find what it can change. */
#include "engines/transform/search/profile.h"

enum {
    STRUCTURE = TS_ASPECT_NESTING | TS_ASPECT_ORDER,
    /* What follows from any change to what a statement computes. */
    MEANING = TS_ASPECT_DEPENDENCES | TS_ASPECT_VALUES | TS_ASPECT_EFFECTS,
    OPERANDS = TS_ASPECT_BOUNDS | TS_ASPECT_EXPRESSIONS,
};

static const TsKinds simple_kinds =
    TS_KIND(ASSIGNMENT) | TS_KIND(CALL) | TS_KIND(IO) | TS_KIND(GOTO) | TS_KIND(CONTINUE);

/* Which value of a term helps the rule to apply. */
typedef enum Polarity {
    POLARITY_FALSE = -1,
    POLARITY_EITHER,
    POLARITY_TRUE,
} Polarity;

typedef struct Slot {
    TsKinds kinds;            /* 0 unless it is known to hold statements of only these */
    const TsPattern *pattern; /* that binds it, or NULL */
    bool has_moved;           /* on every path so far */
    bool is_spare; /* a copy into which nothing has been moved: its lines stand elsewhere too */
} Slot;

typedef struct Reader {
    TsArena *arena;
    const TsRule *rule;
    Slot *slots;
    TsRuleProfile profile;
} Reader;

/* ---- Needs ---- */

static TsKinds kinds_of_pattern(const TsPattern *pattern)
{
    return pattern->is_sequence || pattern->is_any ? TS_ANY_KIND
                                                   : G_GUINT64_CONSTANT(1) << pattern->kind;
}

static bool is_tight(TsPatterns patterns, bool is_top)
{
    bool follows_sequence = is_top;
    TS_FOR_EACH (pattern, patterns) {
        if (!pattern->is_sequence && !follows_sequence) {
            return true;
        }
        follows_sequence = pattern->is_sequence;
    }
    return !follows_sequence && !is_top;
}

static void read_patterns(Reader *reader, TsPatterns patterns, bool is_top)
{
    TsRuleNeeds *needs = &reader->profile.needs;
    needs->is_tight |= is_tight(patterns, is_top);
    TS_FOR_EACH (pattern, patterns) {
        TsKinds kinds = kinds_of_pattern(pattern);
        reader->slots[pattern->slot] = (Slot){.kinds = kinds, .pattern = pattern};
        if (is_top && pattern_index == 0) {
            needs->anchor = kinds;
        } else if (!pattern->is_sequence) {
            needs->others |= kinds;
        }
        if ((kinds & simple_kinds) == 0) {
            read_patterns(reader, pattern->body, false);
        }
        if (kinds == TS_KIND(IF)) {
            read_patterns(reader, pattern->otherwise, false);
        }
    }
}

static bool is_switch(const TsRuleTerm *term)
{
    return term->kind == TS_RULE_TERM_CALL && term->word->modify != NULL &&
           term->sort.kind == TS_SORT_TRUTH;
}

static Polarity polarity_of_operand(const TsRuleTerm *term, int position, Polarity polarity)
{
    switch (term->kind) {
    case TS_RULE_TERM_NOT:
        return -polarity;
    case TS_RULE_TERM_AND:
    case TS_RULE_TERM_OR:
        return polarity;
    case TS_RULE_TERM_NO:
        return position == 1 ? -polarity : POLARITY_EITHER;
    case TS_RULE_TERM_SOME:
    case TS_RULE_TERM_EVERY:
        return position == 1 ? polarity : POLARITY_EITHER;
    default:
        return POLARITY_EITHER;
    }
}

static void read_term(Reader *reader, const TsRuleTerm *term, Polarity polarity)
{
    TsRuleNeeds *needs = &reader->profile.needs;
    if (term == NULL) {
        return;
    }
    if (is_switch(term) && polarity != POLARITY_EITHER) {
        TS_PUSH(reader->arena, &needs->switches,
                ((TsSwitch){term->word, polarity == POLARITY_TRUE}));
    } else if (term->kind == TS_RULE_TERM_CALL && term->word->phase != TS_PHASE_ACTIONS) {
        needs->aspects |= term->word->aspects;
    } else if (term->kind == TS_RULE_TERM_NAME) {
        const TsPattern *pattern = reader->slots[term->slot].pattern;
        bool is_bound_by_position = pattern != NULL && pattern != reader->rule->pattern.items[0];
        needs->aspects |= is_bound_by_position ? STRUCTURE : 0;
    }
    TS_FOR_EACH (operand, term->operands) {
        read_term(reader, operand, polarity_of_operand(term, operand_index, polarity));
    }
}

/* A question or a report never stops a rule. */
static void read_conditions(Reader *reader, TsClauses clauses)
{
    TS_FOR_EACH (clause, clauses) {
        if (clause->kind != TS_CLAUSE_ASK && clause->kind != TS_CLAUSE_REPORT) {
            read_term(reader, clause->subject,
                      clause->kind == TS_CLAUSE_TEST ? POLARITY_TRUE : POLARITY_EITHER);
        }
    }
}

/* ---- Changes ---- */

static TsKinds kinds_of_constructor(const TsWord *word)
{
    guint telling = word->aspects & (TS_ASPECT_NESTING | TS_ASPECT_BOUNDS | TS_ASPECT_JUMPS |
                                     TS_ASPECT_EFFECTS | TS_ASPECT_EXPRESSIONS);
    switch (telling) {
    case TS_ASPECT_NESTING | TS_ASPECT_BOUNDS:
        return TS_KIND(DO);
    case TS_ASPECT_NESTING:
        return TS_KIND(IF) | TS_KIND(WHILE);
    default:
        return (telling & TS_ASPECT_NESTING) != 0 ? TS_ANY_KIND
                                                  : ~(TS_KIND(DO) | TS_KIND(WHILE) | TS_KIND(IF));
    }
}

static TsKinds kinds_of_term(Reader *reader, const TsRuleTerm *term)
{
    TsKinds kinds = 0;
    if (term->kind == TS_RULE_TERM_NAME) {
        kinds = reader->slots[term->slot].kinds;
    } else if (term->kind == TS_RULE_TERM_LIST) {
        TS_FOR_EACH (item, term->operands) {
            kinds |= kinds_of_term(reader, item);
        }
    } else if (term->kind == TS_RULE_TERM_CALL && term->word->phase == TS_PHASE_ACTIONS) {
        kinds = kinds_of_constructor(term->word);
    }
    return kinds != 0 ? kinds : TS_ANY_KIND;
}

/* A word of the actions' phase may do more than give its value, as far as its aspects say. */
static void note_constructors(Reader *reader, const TsRuleTerm *term)
{
    if (term == NULL) {
        return;
    }
    if (term->kind == TS_RULE_TERM_CALL && term->word->phase == TS_PHASE_ACTIONS) {
        reader->profile.changes.aspects |= term->word->aspects;
        if (term->sort.kind == TS_SORT_STATEMENT) {
            reader->profile.changes.created |= kinds_of_constructor(term->word);
        }
    }
    TS_FOR_EACH (operand, term->operands) {
        note_constructors(reader, operand);
    }
}

static TsKinds kinds_left_in(const Reader *reader, TsPatterns patterns)
{
    TS_FOR_EACH (pattern, patterns) {
        if (!reader->slots[pattern->slot].has_moved) {
            return TS_ANY_KIND;
        }
    }
    return 0;
}

static bool is_spare(const Reader *reader, const TsRuleTerm *term)
{
    return term->kind == TS_RULE_TERM_NAME && reader->slots[term->slot].is_spare;
}

/* What is placed beside or into statements that the rule finds may come to lie in any copy. */
static void note_destination(Reader *reader, const TsClause *clause)
{
    const TsRuleTerm *object = clause->object;
    bool is_beside_copy =
        object != NULL && clause->position <= TS_PLACING_AFTER && is_spare(reader, object);
    if (clause->kind == TS_CLAUSE_MOVE && !is_spare(reader, clause->subject) && !is_beside_copy) {
        for (int slot = 0; slot < reader->rule->slot_count; slot++) {
            reader->slots[slot].is_spare = false;
        }
    }
}

/* Those of the lines that go when the statements are deleted, with all that they still hold. */
static TsKinds kinds_within(Reader *reader, const TsRuleTerm *term)
{
    bool is_body = term->kind == TS_RULE_TERM_CALL && term->name == ts_intern("body");
    if (is_spare(reader, is_body ? term->operands.items[0] : term)) {
        return 0;
    }
    TsKinds kinds = kinds_of_term(reader, term);
    const TsPattern *pattern =
        term->kind == TS_RULE_TERM_NAME ? reader->slots[term->slot].pattern : NULL;
    if (pattern != NULL) {
        return kinds | kinds_left_in(reader, pattern->body) |
               kinds_left_in(reader, pattern->otherwise);
    }
    return (kinds & ~simple_kinds) == 0 ? kinds : TS_ANY_KIND;
}

static void run_modification(Reader *reader, const TsClause *clause)
{
    TsRuleChanges *changes = &reader->profile.changes;
    const TsRuleTerm *subject = clause->subject;
    const TsRuleTerm *value = clause->object;
    bool is_property = subject->kind == TS_RULE_TERM_CALL && subject->word->modify != NULL;
    if (is_switch(subject) && value->kind == TS_RULE_TERM_CALL && value->operands.count == 0) {
        TS_PUSH(reader->arena, &changes->switches,
                ((TsSwitch){subject->word, value->word->evaluate(NULL, NULL).truth}));
    } else {
        guint aspects = is_property ? subject->word->aspects : OPERANDS;
        changes->aspects |= aspects | ((aspects & ~(guint)TS_ASPECT_PROMISES) != 0 ? MEANING : 0);
    }
    read_term(reader, is_property ? subject->operands.items[0] : subject, POLARITY_EITHER);
}

static void run_rearrangement(Reader *reader, const TsClause *clause, bool is_certain)
{
    TsRuleChanges *changes = &reader->profile.changes;
    TsKinds kinds = kinds_of_term(reader, clause->subject);
    bool may_be_old =
        clause->kind != TS_CLAUSE_COPY && (clause->subject->kind != TS_RULE_TERM_CALL ||
                                           clause->subject->word->phase != TS_PHASE_ACTIONS);
    bool is_plain = (kinds & ~(TS_KIND(ASSIGNMENT) | TS_KIND(CALL))) == 0;
    changes->inserted |= clause->kind != TS_CLAUSE_DELETE ? kinds : 0;
    changes->removed |= may_be_old ? kinds : 0;
    changes->destroyed |=
        clause->kind == TS_CLAUSE_DELETE ? kinds_within(reader, clause->subject) : 0;
    changes->aspects |=
        STRUCTURE | MEANING | OPERANDS | (is_plain ? 0 : TS_ASPECT_JUMPS | TS_ASPECT_PROMISES);
    if (clause->kind == TS_CLAUSE_MOVE && clause->subject->kind == TS_RULE_TERM_NAME) {
        reader->slots[clause->subject->slot].has_moved |= is_certain;
    }
    note_destination(reader, clause);
    /* The rewriter refuses to cut a jump off from its target. */
    reader->profile.needs.aspects |= TS_ASPECT_JUMPS;
}

/* An action fails on a value that is not known, so what it reads is needed too. */
static void run_actions(Reader *reader, TsClauses actions, bool is_certain)
{
    TS_FOR_EACH (action, actions) {
        note_constructors(reader, action->subject);
        note_constructors(reader, action->object);
        read_term(reader, action->object, POLARITY_EITHER);
        if (action->kind == TS_CLAUSE_MODIFY) {
            run_modification(reader, action);
            continue;
        }
        read_term(reader, action->subject, POLARITY_EITHER);
        if (action->kind == TS_CLAUSE_MOVE || action->kind == TS_CLAUSE_COPY ||
            action->kind == TS_CLAUSE_ADD || action->kind == TS_CLAUSE_DELETE) {
            run_rearrangement(reader, action, is_certain);
        }
        if (action->name != NULL) {
            reader->slots[action->slot] = (Slot){.kinds = kinds_of_term(reader, action->subject),
                                                 .is_spare = action->kind == TS_CLAUSE_COPY};
        }
        run_actions(reader, action->body, false);
        run_actions(reader, action->otherwise, false);
    }
}

TsRuleProfile ts_rule_profile(TsArena *arena, const TsRule *rule)
{
    Reader reader = {.arena = arena,
                     .rule = rule,
                     .slots = ts_arena_allocate(arena, (gsize)rule->slot_count * sizeof(Slot))};
    read_patterns(&reader, rule->pattern, true);
    read_conditions(&reader, rule->preconditions);
    run_actions(&reader, rule->actions, true);
    read_conditions(&reader, rule->postconditions);
    return reader.profile;
}

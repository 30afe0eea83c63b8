/* From syntax to equations: resolves names, expands each call, and writes the operators on contexts
 * with `@`. */
#include "engines/equations/front/reader.h"

#include <string.h>

enum {
    MOST_EQUATIONS = 20000,
    MOST_PHRASES = 1000000,
    MOST_DEPTH = 20000,
    MOST_ERRORS = 100,
};

typedef struct Scope Scope;

/* A variable, a function or a dimension. */
typedef struct Meaning {
    TsToken name;
    TsEquation *equation;
    const TsDefinition *function;
    const Scope *scope;
    int dimension;
    bool is_called;
} Meaning;

typedef struct Names {
    GHashTable *exact;  /* to their Meaning */
    GHashTable *folded; /* the first of each spelling in lower case */
} Names;

struct Scope {
    const Scope *outer;
    Names values;
    Names dimensions;
};

typedef struct Expander {
    TsReader *reader;
    TsArena *arena;
    TsExpansionOfCall *expansion; /* the innermost, or NULL */
    int phrase_count;
    int depth;
    bool is_abandoned;
} Expander;

static TsTerm *expand(Expander *expander, const TsPhrase *phrase, const Scope *scope);

static TsTerm *unknown(const Expander *expander, TsSpan span)
{
    return ts_term_constant(expander->arena, TS_VALUE_UNKNOWN, (TsDatum){0}, span);
}

static bool is_within(Expander *expander, int count, int limit, const char *what, TsSpan span)
{
    if (count > limit && !expander->is_abandoned) {
        ts_diagnose(expander->reader->diagnostics, TS_SEVERITY_ERROR, "limit", span,
                    "more than %d %s, which is Tessera's limit", limit, what);
        expander->is_abandoned = true;
    }
    return !expander->is_abandoned;
}

/* ---- Names ---- */

static Scope open_scope(const Scope *outer)
{
    return (Scope){outer,
                   {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                   {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)}};
}

static void close_scope(Scope *scope)
{
    g_hash_table_unref(scope->values.exact);
    g_hash_table_unref(scope->values.folded);
    g_hash_table_unref(scope->dimensions.exact);
    g_hash_table_unref(scope->dimensions.folded);
}

static gpointer folded(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return (gpointer)ts_intern(lower);
}

static Meaning *declare(Expander *expander, const Names *names, Meaning meaning)
{
    TsDiagnostics *diagnostics = expander->reader->diagnostics;
    Meaning *declared = ts_arena_duplicate(expander->reader->scratch, &meaning, sizeof meaning);
    const Meaning *earlier = g_hash_table_lookup(names->exact, meaning.name.text);
    if (earlier != NULL) {
        TsDiagnostic *error =
            ts_diagnose(diagnostics, TS_SEVERITY_ERROR, "duplicate-name", meaning.name.span,
                        "'%s' is defined twice", meaning.name.text);
        ts_diagnostic_label(diagnostics, error, meaning.name.span, "defined again here");
        ts_diagnostic_label(diagnostics, error, earlier->name.span, "first defined here");
        return declared;
    }
    g_hash_table_insert(names->exact, (gpointer)meaning.name.text, declared);
    if (!g_hash_table_contains(names->folded, folded(meaning.name.text))) {
        g_hash_table_insert(names->folded, folded(meaning.name.text), declared);
    }
    return declared;
}

/* The same spelling counts first, and then one that differs in letter case. */
static Meaning *look_up(const Scope *innermost, const char *name, bool is_dimension)
{
    Meaning *meaning = NULL;
    for (const Scope *scope = innermost; scope != NULL && meaning == NULL; scope = scope->outer) {
        meaning =
            g_hash_table_lookup((is_dimension ? scope->dimensions : scope->values).exact, name);
    }
    for (const Scope *scope = innermost; scope != NULL && meaning == NULL; scope = scope->outer) {
        meaning = g_hash_table_lookup((is_dimension ? scope->dimensions : scope->values).folded,
                                      folded(name));
    }
    return meaning;
}

static TsDiagnostic *report_undefined(const Expander *expander, TsToken name, const char *what)
{
    return ts_diagnose(expander->reader->diagnostics, TS_SEVERITY_ERROR, "undefined-name",
                       name.span, "there is no %s '%s'", what, name.text);
}

static int new_dimension(Expander *expander, TsDimension dimension, TsSpan span)
{
    TsEquationSystem *system = expander->reader->system;
    if (!is_within(expander, system->dimensions.count + 1, TS_MOST_DIMENSIONS,
                   "dimensions, with those of each call and the arguments of recursive functions",
                   span)) {
        return 0;
    }
    TS_PUSH(expander->arena, &system->dimensions, dimension);
    for (TsExpansionOfCall *around = expander->expansion; around != NULL; around = around->outer) {
        around->own_dimensions |= TS_DIMENSION(system->dimensions.count - 1);
    }
    return system->dimensions.count - 1;
}

static TsEquation *new_equation(Expander *expander, TsToken name, const char *title)
{
    TsEquationSystem *system = expander->reader->system;
    is_within(expander, system->equations.count + 1, MOST_EQUATIONS,
              "equations, with those of each call", name.span);
    return ts_equation_new(system, name.text, title, name.span);
}

static TsEquation *new_written(Expander *expander, TsToken name)
{
    TsEquation *equation =
        new_equation(expander, name, ts_arena_printf(expander->arena, "'%s'", name.text));
    equation->is_written = true;
    return equation;
}

/* ---- Operators on contexts ---- */

typedef struct Along {
    Expander *expander;
    int dimension;
    const TsPhrase *phrase;
} Along;

static TsTerm *here(const Along *along)
{
    return ts_term_index(along->expander->arena, along->dimension, along->phrase->span);
}

static TsTerm *number(const Along *along, gint64 value)
{
    return ts_term_integer(along->expander->arena, value, along->phrase->span);
}

static TsTerm *plus(const Along *along, TsTerm *term, gint64 offset)
{
    return ts_term_apply(along->expander->arena, "+", TS_VALUE_UNKNOWN, term,
                         number(along, offset));
}

static TsTerm *at(const Along *along, TsTerm *body, TsTerm *index)
{
    if (along->expander->expansion != NULL) {
        along->expander->expansion->changed |= TS_DIMENSION(along->dimension);
    }
    return ts_term_at(along->expander->arena, body, along->dimension, index);
}

static TsTerm *choose(const Along *along, TsTerm *condition, TsTerm *chosen, TsTerm *otherwise)
{
    TsTerm *choice = ts_term_if(along->expander->arena, condition, chosen, otherwise);
    choice->type = TS_VALUE_UNKNOWN;
    choice->spelling = along->phrase->token.text;
    return choice;
}

static TsTerm *at_start(const Along *along)
{
    return ts_term_apply(along->expander->arena, "==", TS_VALUE_UNKNOWN, here(along),
                         number(along, 0));
}

static TsTerm *followed(const Along *along, TsTerm *first, TsTerm *rest)
{
    return choose(along, at_start(along), first, at(along, rest, plus(along, here(along), -1)));
}

static TsEquation *helper(const Along *along, const char *role, const char *title)
{
    TsToken name = along->phrase->token;
    title = ts_arena_printf(along->expander->arena, "%s of '%s'", title, name.text);
    name.text = ts_intern_printf("%s_%s", name.text, role);
    return new_equation(along->expander, name, title);
}

static TsTerm *use(const Along *along, TsEquation *equation)
{
    return ts_term_variable(along->expander->arena, equation, along->phrase->token.span);
}

/* The first place, from the present one on, where the condition holds. */
static TsEquation *search_for(const Along *along, TsTerm *condition)
{
    TsEquation *search = helper(along, "search", "the search");
    search->definition = choose(along, condition, here(along),
                                at(along, use(along, search), plus(along, here(along), 1)));
    return search;
}

static TsTerm *places_where(const Along *along, TsTerm *condition)
{
    TsEquation *search = search_for(along, condition);
    TsEquation *place = helper(along, "place", "the place");
    place->definition = followed(along, use(along, search),
                                 at(along, use(along, search), plus(along, use(along, place), 1)));
    return use(along, place);
}

static TsTerm *count_where(const Along *along, TsTerm *condition)
{
    TsEquation *count = helper(along, "count", "the count");
    TsTerm *next = choose(along, condition, plus(along, use(along, count), 1), use(along, count));
    count->definition = followed(along, number(along, 0), next);
    return use(along, count);
}

/* The index at which an operator takes its first operand. */
static TsTerm *index_for(const Along *along, const char *name, TsTerm *second)
{
    if (strcmp(name, "first") == 0) {
        return number(along, 0);
    }
    if (second == NULL) {
        return plus(along, here(along), strcmp(name, "next") == 0 ? 1 : -1);
    }
    if (strcmp(name, "wvr") == 0) {
        return places_where(along, second);
    }
    if (strcmp(name, "asa") == 0) {
        return at(along, use(along, search_for(along, second)), number(along, 0));
    }
    return strcmp(name, "upon") == 0 ? count_where(along, second) : second;
}

static TsTerm *expand_intension(Expander *expander, const TsPhrase *phrase, TsTerms operands,
                                const Scope *scope)
{
    const Meaning *meaning = look_up(scope, phrase->dimension.text, true);
    if (meaning == NULL) {
        ts_diagnostic_help(expander->reader->diagnostics,
                           report_undefined(expander, phrase->dimension, "dimension"),
                           "declare it after 'where', as in: dimension %s;",
                           phrase->dimension.text);
        return unknown(expander, phrase->span);
    }
    Along along = {expander, meaning->dimension, phrase};
    const char *name = phrase->token.text;
    if (operands.count == 0) {
        return here(&along);
    }
    TsTerm *second = operands.count > 1 ? operands.items[1] : NULL;
    TsTerm *term = second != NULL && strcmp(name, "fby") == 0
                       ? followed(&along, operands.items[0], second)
                       : at(&along, operands.items[0], index_for(&along, name, second));
    term->span = phrase->span;
    term->spelling = name;
    return term;
}

/* ---- Other operators ---- */

static TsTerm *expand_operation(const Expander *expander, const TsPhrase *phrase, TsTerms operands)
{
    TsArena *arena = expander->arena;
    const char *name = phrase->token.text;
    TsTerm *left = operands.items[0];
    TsTerm *right = operands.count > 1 ? operands.items[1] : NULL;
    bool is_or = strcmp(name, "or") == 0;
    TsTerm *term = NULL;
    if (operands.count == 3) {
        term = ts_term_if(arena, left, right, operands.items[2]);
    } else if (right != NULL && (is_or || strcmp(name, "and") == 0)) {
        TsTerm *decided =
            ts_term_constant(arena, TS_VALUE_LOGICAL, (TsDatum){.integer = is_or}, left->span);
        term = is_or ? ts_term_if(arena, left, decided, right)
                     : ts_term_if(arena, left, right, decided);
    } else if (right == NULL && strcmp(name, "-") == 0) {
        term = ts_term_apply(arena, "%negate", TS_VALUE_UNKNOWN, left, NULL);
    } else {
        term = ts_term_apply(arena, strcmp(name, "%") == 0 ? "mod" : name, TS_VALUE_UNKNOWN, left,
                             right);
    }
    term->type = TS_VALUE_UNKNOWN;
    term->span = term->kind == TS_TERM_IF ? phrase->span : phrase->token.span;
    term->spelling = name;
    return term;
}

/* ---- Calls ---- */

static void finish_recursion(Expander *expander, TsExpansionOfCall *expansion, TsSpan span)
{
    TsReader *reader = expander->reader;
    for (int index = 0; index < expansion->formals.count; index++) {
        TsFormal *formal = &expansion->formals.items[index];
        formal->dimension = new_dimension(
            expander, (TsDimension){formal->equation->name, TS_VALUE_INTEGER, false}, span);
        g_hash_table_insert(reader->owners, formal->equation, expansion);
    }
    const char *name = ts_intern_printf("%s_call", expansion->result->name);
    expansion->place = new_dimension(expander, (TsDimension){name, TS_VALUE_INTEGER, true}, span);
    expansion->end_serial = reader->system->equations.count;
    TS_PUSH(reader->scratch, &reader->recursions, expansion);
}

static void expand_function(Expander *expander, const Meaning *meaning, TsTerm *call)
{
    const TsDefinition *definition = meaning->function;
    TsExpansionOfCall *expansion = TS_NEW(expander->reader->scratch, TsExpansionOfCall);
    *expansion = (TsExpansionOfCall){.definition = definition,
                                     .outer = expander->expansion,
                                     .first_serial = expander->reader->system->equations.count};
    expansion->result = new_written(expander, definition->name);
    TS_PUSH(expander->reader->scratch, &expansion->calls, call);
    call->callee = expansion;
    Scope scope = open_scope(meaning->scope);
    TS_FOR_EACH (parameter, definition->parameters) {
        const char *title = ts_arena_printf(expander->arena, "the argument '%s' of '%s'",
                                            parameter.text, definition->name.text);
        TsFormal formal = {.equation = new_equation(expander, parameter, title)};
        TS_PUSH(expander->reader->scratch, &expansion->formals, formal);
        declare(expander, &scope.values, (Meaning){parameter, .equation = formal.equation});
    }
    expander->expansion = expansion;
    expansion->result->definition = expand(expander, definition->body, &scope);
    close_scope(&scope);
    if (expansion->calls.count > 1) {
        finish_recursion(expander, expansion, call->span);
    } else {
        TS_FOR_EACH (formal, expansion->formals) {
            g_assert(call->operands.items != NULL);
            formal.equation->definition = call->operands.items[formal_index];
            formal.equation->span = formal.equation->definition->span;
        }
        *call = *ts_term_variable(expander->arena, expansion->result, call->span);
    }
    expander->expansion = expansion->outer;
    if (expansion->outer != NULL) {
        expansion->outer->changed |= expansion->changed;
    }
}

static TsTerm *call_function(Expander *expander, Meaning *meaning, TsTerms arguments, TsSpan span)
{
    TsTerm *call = ts_term_new(expander->arena, TS_TERM_CALL, TS_VALUE_UNKNOWN, span);
    call->operands = arguments;
    meaning->is_called = true;
    for (TsExpansionOfCall *around = expander->expansion; around != NULL; around = around->outer) {
        if (around->definition == meaning->function) {
            call->callee = around;
            TS_PUSH(expander->reader->scratch, &around->calls, call);
            return call;
        }
    }
    expand_function(expander, meaning, call);
    return call;
}

static TsTerm *misuse(const Expander *expander, const TsPhrase *phrase, const Meaning *meaning,
                      const char *complaint)
{
    TsDiagnostics *diagnostics = expander->reader->diagnostics;
    TsDiagnostic *error = ts_diagnose(diagnostics, TS_SEVERITY_ERROR, "argument-count",
                                      phrase->span, "'%s' %s", phrase->token.text, complaint);
    ts_diagnostic_label(diagnostics, error, phrase->span, "used here");
    ts_diagnostic_label(diagnostics, error, meaning->name.span, "defined here");
    return unknown(expander, phrase->span);
}

static TsTerm *expand_call(Expander *expander, const TsPhrase *phrase, TsTerms arguments,
                           const Scope *scope)
{
    Meaning *meaning = look_up(scope, phrase->token.text, false);
    if (meaning != NULL && meaning->function != NULL) {
        int count = meaning->function->parameters.count;
        return count == arguments.count
                   ? call_function(expander, meaning, arguments, phrase->span)
                   : misuse(expander, phrase, meaning,
                            ts_intern_printf("takes %d argument%s, but is given %d", count,
                                             count == 1 ? "" : "s", arguments.count));
    }
    TsTerm *term = ts_reader_call_outside(expander->reader, phrase, arguments);
    if (term != NULL) {
        return term;
    }
    if (meaning != NULL) {
        return misuse(expander, phrase, meaning, "is a variable, and takes no arguments");
    }
    report_undefined(expander, phrase->token, "function")->help =
        "define it after 'where', or name the Fortran file whose module has it as a PURE function";
    return unknown(expander, phrase->span);
}

static TsTerm *expand_name(const Expander *expander, const TsPhrase *phrase, const Scope *scope)
{
    const Meaning *meaning = look_up(scope, phrase->token.text, false);
    if (meaning != NULL) {
        return meaning->equation != NULL
                   ? ts_term_variable(expander->arena, meaning->equation, phrase->span)
                   : misuse(expander, phrase, meaning, "is a function, and needs its arguments");
    }
    TsDiagnostic *error = report_undefined(expander, phrase->token, "variable");
    if (look_up(scope, phrase->token.text, true) != NULL) {
        ts_diagnostic_help(expander->reader->diagnostics, error,
                           "the index in that dimension is written #.%s", phrase->token.text);
    }
    return unknown(expander, phrase->span);
}

/* ---- Where ---- */

/* A function that nothing calls is expanded for the sake of its errors. */
static void check_unused(Expander *expander, Meaning *meaning)
{
    TsReader *reader = expander->reader;
    TsTerms arguments = {0};
    TS_FOR_EACH (parameter, meaning->function->parameters) {
        TS_PUSH(expander->arena, &arguments, unknown(expander, parameter.span));
    }
    TsEquation *holder =
        ts_equation_new(reader->system, meaning->name.text, "", meaning->name.span);
    holder->definition = call_function(expander, meaning, arguments, meaning->name.span);
}

static TsTerm *expand_where(Expander *expander, const TsPhrase *phrase, const Scope *outer)
{
    Scope scope = open_scope(outer);
    TsDimensionList dimensions = {0};
    TS_FOR_EACH (name, phrase->dimensions) {
        int dimension =
            new_dimension(expander, (TsDimension){name.text, TS_VALUE_INTEGER, false}, name.span);
        declare(expander, &scope.dimensions, (Meaning){name, .dimension = dimension});
        TS_PUSH(expander->reader->scratch, &dimensions, dimension);
    }
    TS_LIST(Meaning *) meanings = {0};
    TS_FOR_EACH (definition, phrase->definitions) {
        Meaning meaning = {definition->name, .scope = &scope};
        meaning.function = definition->is_function ? definition : NULL;
        meaning.equation = definition->is_function ? NULL : new_written(expander, definition->name);
        TS_PUSH(expander->reader->scratch, &meanings, declare(expander, &scope.values, meaning));
    }
    TsTerm *term = expand(expander, phrase->operands.items[0], &scope);
    TS_FOR_EACH (meaning, meanings) {
        if (meaning->equation != NULL) {
            meaning->equation->definition =
                expand(expander, phrase->definitions.items[meaning_index]->body, &scope);
        }
    }
    TS_FOR_EACH (meaning, meanings) {
        /* Within a function, such a check could add a call to that one. */
        if (meaning->function != NULL && !meaning->is_called && expander->expansion == NULL) {
            check_unused(expander, meaning);
        }
    }
    TS_FOR_EACH (dimension, dimensions) {
        Along along = {expander, dimension, phrase};
        term = at(&along, term, number(&along, 0));
    }
    close_scope(&scope);
    return term;
}

static TsTerm *expand_phrase(Expander *expander, const TsPhrase *phrase, const Scope *scope)
{
    if (phrase->kind == TS_PHRASE_WHERE) {
        return expand_where(expander, phrase, scope);
    }
    TsTerms operands = {0};
    TS_FOR_EACH (operand, phrase->operands) {
        TS_PUSH(expander->arena, &operands, expand(expander, operand, scope));
    }
    switch (phrase->kind) {
    case TS_PHRASE_LITERAL:
        return ts_term_constant(expander->arena, phrase->token.type, phrase->token.datum,
                                phrase->span);
    case TS_PHRASE_NAME:
        return expand_name(expander, phrase, scope);
    case TS_PHRASE_CALL:
        return expand_call(expander, phrase, operands, scope);
    case TS_PHRASE_INTENSION:
        return expand_intension(expander, phrase, operands, scope);
    default:
        return operands.count > 0 ? expand_operation(expander, phrase, operands)
                                  : unknown(expander, phrase->span);
    }
}

static TsTerm *expand(Expander *expander, const TsPhrase *phrase, const Scope *scope)
{
    TsSpan span = phrase->span;
    if (!is_within(expander, ++expander->phrase_count, MOST_PHRASES,
                   "operations, with those of each call", span) ||
        !is_within(expander, expander->depth, MOST_DEPTH, "levels of expressions and calls",
                   span) ||
        !is_within(expander, expander->reader->diagnostics->list.count, MOST_ERRORS, "errors",
                   span)) {
        return unknown(expander, span);
    }
    expander->depth++;
    TsTerm *term = expand_phrase(expander, phrase, scope);
    expander->depth--;
    return term;
}

void ts_reader_expand(TsReader *reader, const TsPhrase *program)
{
    Expander expander = {.reader = reader, .arena = reader->arena};
    TsEquation *result =
        ts_equation_new(reader->system, ts_intern("result"), "the result", program->span);
    reader->system->result = result;
    result->definition = expand(&expander, program, NULL);
}

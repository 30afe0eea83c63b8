/* Recursive functions as variables, after Yaghi, "An intensional implementation technique for
 * functional languages" (1984): a call sets a dimension that tells the activations apart, and an
 * argument that is passed by name goes back to its caller's.
 *
 * Wherever the result is the same, an argument is passed by value, as the index of a dimension of
 * its own. Equal calls then share their value, and any rank can compute one. */
#include "engines/equations/front/reader.h"

enum {
    LONGEST_ALIAS_CHAIN = 32
};

/* What a term stands for, through variables that only name another. */
static const TsTerm *resolved(const TsTerm *term)
{
    for (int step = 0; step < LONGEST_ALIAS_CHAIN && term->kind == TS_TERM_VARIABLE; step++) {
        const TsTerm *definition = term->equation->definition;
        if (definition == NULL || definition->kind != TS_TERM_VARIABLE) {
            break;
        }
        term = definition;
    }
    return term;
}

static bool is_passed_on(const TsExpansionOfCall *function, int position)
{
    TS_FOR_EACH (call, function->calls) {
        const TsTerm *argument = resolved(call->operands.items[position]);
        if (call_index > 0 && (argument->kind != TS_TERM_VARIABLE ||
                               argument->equation != function->formals.items[position].equation)) {
            return false;
        }
    }
    return true;
}

/* ---- Strictness: the greatest solution, in which a value that never comes needs everything ----
 */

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

static bool is_strict(TsReader *reader, const TsExpansionOfCall *function, const TsEquation *formal)
{
    int count = function->end_serial - function->first_serial;
    Strictness strictness = {reader, function, formal,
                             ts_arena_allocate(reader->scratch, (gsize)count * sizeof(bool))};
    for (bool has_changed = true; has_changed && !strictness.spares[0];) {
        has_changed = false;
        for (int index = count - 1; index >= 0; index--) {
            if (!strictness.spares[index] &&
                may_spare(&strictness,
                          reader->system->equations.items[function->first_serial + index])) {
                strictness.spares[index] = has_changed = true;
            }
        }
    }
    return !strictness.spares[0];
}

static void find_strict_formals(TsReader *reader, TsExpansionOfCall *function)
{
    for (int index = 0; index < function->formals.count; index++) {
        function->formals.items[index].is_strict = true;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int index = 0; index < function->formals.count; index++) {
            TsFormal *formal = &function->formals.items[index];
            if (formal->is_strict && !is_strict(reader, function, formal->equation)) {
                formal->is_strict = false;
                has_changed = true;
            }
        }
    }
}

/* ---- Choosing how each argument is passed ---- */

/* Whether evaluating it early is harmless: it only counts from an index or a constant. */
static bool is_harmless(TsReader *reader, const TsTerm *term, int depth)
{
    if (term->kind == TS_TERM_CONSTANT || term->kind == TS_TERM_INDEX) {
        return true;
    }
    if (ts_term_is(term, TS_PRIMITIVE_ADD) || ts_term_is(term, TS_PRIMITIVE_SUBTRACT)) {
        const TsTerm *step = term->operands.items[1];
        return step->kind == TS_TERM_CONSTANT && step->datum.integer <= G_MAXINT16 &&
               is_harmless(reader, term->operands.items[0], depth);
    }
    if (term->kind != TS_TERM_VARIABLE || depth == LONGEST_ALIAS_CHAIN) {
        return false;
    }
    const TsEquation *equation = term->equation;
    if (equation->definition != NULL) {
        return is_harmless(reader, equation->definition, depth + 1);
    }
    const TsExpansionOfCall *owner = g_hash_table_lookup(reader->owners, equation);
    return owner->formals.items[equation->serial - owner->first_serial - 1].passing ==
           TS_PASSING_BY_VALUE;
}

static bool may_go_by_value(TsReader *reader, const TsExpansionOfCall *function, int position)
{
    /* An argument may be evaluated within a call of any recursive function around this one. */
    TsDimensionSet changed = function->changed;
    for (const TsExpansionOfCall *around = function; around != NULL; around = around->outer) {
        changed |= around->calls.count > 1 ? around->changed : 0;
    }
    TS_FOR_EACH (call, function->calls) {
        const TsTerm *argument = call->operands.items[position];
        if ((argument->dimensions & ~function->own_dimensions & changed) != 0 ||
            (!function->formals.items[position].is_strict && !is_harmless(reader, argument, 0))) {
            return false;
        }
    }
    return true;
}

static void choose_passing(TsReader *reader, TsExpansionOfCall *function)
{
    find_strict_formals(reader, function);
    TS_FOR_EACH (formal, function->formals) {
        bool is_unchanged = is_passed_on(function, formal_index);
        function->formals.items[formal_index].passing =
            is_unchanged ? TS_PASSING_UNCHANGED : TS_PASSING_BY_VALUE;
        if (is_unchanged) {
            formal.equation->definition = function->calls.items[0]->operands.items[formal_index];
        }
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        TS_FOR_EACH (formal, function->formals) {
            if (formal.passing == TS_PASSING_BY_VALUE &&
                !may_go_by_value(reader, function, formal_index)) {
                function->formals.items[formal_index].passing = TS_PASSING_BY_NAME;
                has_changed = true;
            }
        }
    }
}

/* ---- Rewriting ---- */

static TsTerm *recast(TsArena *arena, TsTerm *term, TsValueType type)
{
    return term->type == type ? term : ts_term_apply(arena, "%recast", type, term, NULL);
}

static void define_by_value(TsReader *reader, TsFormal formal)
{
    TsEquation *equation = formal.equation;
    reader->system->dimensions.items[formal.dimension].type = equation->type;
    equation->definition =
        recast(reader->arena, ts_term_index(reader->arena, formal.dimension, equation->span),
               equation->type);
}

/* The dimensions of the caller's activation that a call's place keeps for its arguments. */
static TsDimensionSet saved_by(const TsTerm *call)
{
    TsDimensionSet saved = 0;
    TS_FOR_EACH (formal, call->callee->formals) {
        if (formal.passing == TS_PASSING_BY_NAME) {
            saved |= call->operands.items[formal_index]->dimensions & call->callee->own_dimensions;
        }
    }
    return saved;
}

static TsTerm *item_of_place(TsArena *arena, const TsTerm *call, int position)
{
    return ts_term_apply(arena, "%unpack", TS_VALUE_INTEGER,
                         ts_term_index(arena, call->callee->place, call->span),
                         ts_term_integer(arena, position, call->span));
}

static void add_change(TsArena *arena, TsTerm *at, int dimension, TsTerm *index)
{
    TS_PUSH(arena, &at->changed, dimension);
    TS_PUSH(arena, &at->operands, index);
}

static TsTerm *as_caller_sees(TsArena *arena, const TsTerm *call, TsTerm *argument)
{
    TsDimensionSet saved = saved_by(call);
    TsTerm *at = ts_term_new(arena, TS_TERM_AT, argument->type, argument->span);
    for (int axis = 0; axis < ts_dimensions_count(saved); axis++) {
        int dimension = ts_dimension_of_axis(saved, axis);
        if ((argument->dimensions & TS_DIMENSION(dimension)) != 0) {
            add_change(arena, at, dimension, item_of_place(arena, call, axis + 1));
        }
    }
    TS_PUSH(arena, &at->operands, argument);
    return at;
}

static TsTerm *by_name(TsArena *arena, const TsExpansionOfCall *function, int position)
{
    TsTerm *choice = NULL;
    TS_FOR_EACH (call, function->calls) {
        TsTerm *argument = as_caller_sees(arena, call, call->operands.items[position]);
        TsTerm *is_this_call =
            ts_term_apply(arena, "==", TS_VALUE_LOGICAL, item_of_place(arena, call, 0),
                          ts_term_integer(arena, call_index, call->span));
        choice = choice == NULL ? argument : ts_term_if(arena, is_this_call, argument, choice);
    }
    return choice;
}

static TsTerm *lowered_call(TsArena *arena, const TsTerm *call, int number)
{
    const TsExpansionOfCall *function = call->callee;
    TsTerm *at = ts_term_new(arena, TS_TERM_AT, call->type, call->span);
    TS_FOR_EACH (formal, function->formals) {
        if (formal.passing == TS_PASSING_BY_VALUE) {
            add_change(arena, at, formal.dimension,
                       recast(arena, call->operands.items[formal_index], TS_VALUE_INTEGER));
        }
    }
    if ((function->result->dimensions & TS_DIMENSION(function->place)) != 0) {
        TsTerm *place = ts_term_apply(arena, "%pack", TS_VALUE_INTEGER,
                                      ts_term_integer(arena, number, call->span), NULL);
        TsDimensionSet saved = saved_by(call);
        for (int axis = 0; axis < ts_dimensions_count(saved); axis++) {
            TS_PUSH(arena, &place->operands,
                    ts_term_index(arena, ts_dimension_of_axis(saved, axis), call->span));
        }
        add_change(arena, at, function->place, place);
    }
    TS_PUSH(arena, &at->operands, ts_term_variable(arena, function->result, call->span));
    at->dimensions = call->dimensions;
    return at;
}

static void lower(TsReader *reader, const TsExpansionOfCall *function)
{
    TS_FOR_EACH (formal, function->formals) {
        if (formal.passing == TS_PASSING_BY_NAME) {
            formal.equation->definition = by_name(reader->arena, function, formal_index);
        }
    }
    TS_FOR_EACH (call, function->calls) {
        *call = *lowered_call(reader->arena, call, call_index);
    }
}

void ts_reader_lower_recursion(TsReader *reader)
{
    if (reader->recursions.count == 0) {
        return;
    }
    ts_reader_infer_dimensions(reader);
    for (int index = reader->recursions.count - 1; index >= 0; index--) {
        choose_passing(reader, reader->recursions.items[index]);
    }
    TS_FOR_EACH (function, reader->recursions) {
        TS_FOR_EACH (formal, function->formals) {
            if (formal.passing == TS_PASSING_BY_VALUE) {
                define_by_value(reader, formal);
            }
        }
    }
    ts_reader_infer_dimensions(reader);
    TS_FOR_EACH (function, reader->recursions) {
        lower(reader, function);
    }
}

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

static bool is_alike_at_each_use(const TsExpansionOfCall *function, int position)
{
    /* An argument may be evaluated within a call of any recursive function around this one. */
    TsDimensionSet changed = function->changed;
    for (const TsExpansionOfCall *around = function; around != NULL; around = around->outer) {
        changed |= around->calls.count > 1 ? around->changed : 0;
    }
    TS_FOR_EACH (call, function->calls) {
        if ((call->operands.items[position]->dimensions & ~function->own_dimensions & changed) !=
            0) {
            return false;
        }
    }
    return true;
}

static bool may_go_by_value(TsReader *reader, const TsExpansionOfCall *function, int position)
{
    TS_FOR_EACH (call, function->calls) {
        if (!function->formals.items[position].is_strict &&
            !is_harmless(reader, call->operands.items[position], 0)) {
            return false;
        }
    }
    return is_alike_at_each_use(function, position);
}

/* Each call then tests whether its callee will need the argument. */
static bool pass_where_needed(TsReader *reader, TsExpansionOfCall *function, int turn)
{
    TS_FOR_EACH (formal, function->formals) {
        if (formal.passing != TS_PASSING_BY_NAME || !is_alike_at_each_use(function, formal_index)) {
            continue;
        }
        TsTerm *need = ts_reader_need_of_formal(reader, function, formal_index);
        TsFormal *changed = &function->formals.items[formal_index];
        changed->passing = TS_PASSING_BY_VALUE;
        bool is_always_safe = may_go_by_value(reader, function, formal_index);
        if (is_always_safe || need != NULL) {
            changed->need = is_always_safe ? NULL : need;
            changed->turn = turn;
            return true;
        }
        changed->passing = TS_PASSING_BY_NAME;
    }
    return false;
}

/* A caller's test has no place in the chain of calls, so either none stays by name or all do. */
static void avoid_passing_by_name(TsReader *reader, TsExpansionOfCall *function)
{
    int turn = 1;
    while (pass_where_needed(reader, function, turn)) {
        turn++;
    }
    bool has_failed = false;
    TS_FOR_EACH (formal, function->formals) {
        has_failed = has_failed || formal.passing == TS_PASSING_BY_NAME;
    }
    TS_FOR_EACH (formal, function->formals) {
        if (has_failed && formal.turn > 0) {
            function->formals.items[formal_index].passing = TS_PASSING_BY_NAME;
        }
    }
}

static void choose_passing(TsReader *reader, TsExpansionOfCall *function)
{
    ts_reader_find_strict_formals(reader, function);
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
    avoid_passing_by_name(reader, function);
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

/* An `@`, still without its body, that sets the arguments by value from before a turn. */
static TsTerm *with_arguments(TsArena *arena, const TsTerm *call, TsValueType type, int turn)
{
    TsTerm *at = ts_term_new(arena, TS_TERM_AT, type, call->span);
    TS_FOR_EACH (formal, call->callee->formals) {
        if (formal.passing == TS_PASSING_BY_VALUE && formal.turn < turn) {
            add_change(arena, at, formal.dimension,
                       recast(arena, call->operands.items[formal_index], TS_VALUE_INTEGER));
        }
    }
    return at;
}

/* An argument that will not be used is 0. It is an equation, since later tests use it too. */
static void guard_argument(TsReader *reader, TsTerm *call, int position)
{
    TsArena *arena = reader->arena;
    TsFormal formal = call->callee->formals.items[position];
    TsTerm *argument = call->operands.items[position];
    TsTerm *is_needed = with_arguments(arena, call, TS_VALUE_LOGICAL, formal.turn);
    TS_PUSH(arena, &is_needed->operands, formal.need);
    TsEquation *guarded = ts_equation_new(reader->system, formal.equation->name,
                                          formal.equation->title, argument->span);
    guarded->type = argument->type;
    guarded->definition =
        ts_term_if(arena, is_needed, argument,
                   ts_term_constant(arena, argument->type, (TsDatum){0}, argument->span));
    call->operands.items[position] = ts_term_variable(arena, guarded, argument->span);
}

static void guard_arguments(TsReader *reader, TsTerm *call)
{
    for (int turn = 1; turn <= call->callee->formals.count; turn++) {
        TS_FOR_EACH (formal, call->callee->formals) {
            if (formal.passing == TS_PASSING_BY_VALUE && formal.turn == turn &&
                formal.need != NULL) {
                guard_argument(reader, call, formal_index);
            }
        }
    }
}

static TsTerm *lowered_call(TsArena *arena, const TsTerm *call, int number)
{
    const TsExpansionOfCall *function = call->callee;
    TsTerm *at = with_arguments(arena, call, call->type, G_MAXINT);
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
        guard_arguments(reader, call);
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

/* The dimensions that each term varies in: those whose index can reach its value. */
#include "engines/equations/front/reader.h"

#include "ir/cycles.h"

TsTerms ts_reader_actuals(TsReader *reader, const TsEquation *equation)
{
    TsTerms actuals = {0};
    const TsExpansionOfCall *owner = g_hash_table_lookup(reader->owners, equation);
    if (owner != NULL && equation->definition == NULL) {
        TS_FOR_EACH (call, owner->calls) {
            /* The formals follow the result. */
            TS_PUSH(reader->scratch, &actuals,
                    call->operands.items[equation->serial - owner->first_serial - 1]);
        }
    }
    return actuals;
}

static void add_uses(TsArena *arena, const TsTerm *term, TsVertices *uses)
{
    if (term->kind == TS_TERM_VARIABLE) {
        TS_PUSH(arena, uses, term->equation->serial);
    } else if (term->kind == TS_TERM_CALL) {
        TS_PUSH(arena, uses, term->callee->result->serial);
    }
    TS_FOR_EACH (operand, term->operands) {
        add_uses(arena, operand, uses);
    }
}

TsEquationList ts_reader_order(TsReader *reader)
{
    TsArena *arena = reader->scratch;
    TsEquationList all = reader->system->equations;
    TsVertices *uses = ts_arena_allocate(arena, (gsize)all.count * sizeof(TsVertices));
    TS_FOR_EACH (equation, all) {
        TsTerms terms = ts_reader_actuals(reader, equation);
        if (equation->definition != NULL) {
            TS_PUSH(arena, &terms, equation->definition);
        }
        TS_FOR_EACH (term, terms) {
            add_uses(arena, term, &uses[equation_index]);
        }
    }
    TsEquationList order = {0};
    TsVertexGroups components = ts_strong_components(arena, uses, all.count);
    TS_FOR_EACH (component, components) {
        for (int index = component.count - 1; index >= 0; index--) {
            TS_PUSH(arena, &order, all.items[component.items[index]]);
        }
    }
    return order;
}

/* An argument by name is evaluated later, but with this activation's own dimensions as they are. */
static TsDimensionSet dimensions_of_call(const TsTerm *call)
{
    const TsExpansionOfCall *callee = call->callee;
    TsDimensionSet found = callee->result->dimensions & ~callee->own_dimensions;
    TS_FOR_EACH (formal, callee->formals) {
        TsDimensionSet argument = call->operands.items[formal_index]->dimensions;
        if (formal.passing == TS_PASSING_BY_VALUE) {
            found |= argument;
        } else if (formal.passing == TS_PASSING_BY_NAME) {
            found |= argument & callee->own_dimensions;
        }
    }
    return found;
}

static TsDimensionSet dimensions_of(TsTerm *term)
{
    TsDimensionSet found = 0;
    TS_FOR_EACH (operand, term->operands) {
        TsDimensionSet inner = dimensions_of(operand);
        if (term->kind == TS_TERM_AT && operand_index == term->changed.count) {
            TS_FOR_EACH (dimension, term->changed) {
                inner &= ~TS_DIMENSION(dimension);
            }
        }
        found |= inner;
    }
    if (term->kind == TS_TERM_INDEX) {
        found = TS_DIMENSION(term->dimension);
    } else if (term->kind == TS_TERM_VARIABLE) {
        found = term->equation->dimensions;
    } else if (term->kind == TS_TERM_CALL) {
        found = dimensions_of_call(term);
    }
    term->dimensions = found;
    return found;
}

static TsDimensionSet dimensions_of_equation(TsReader *reader, const TsEquation *equation)
{
    if (equation->definition != NULL) {
        return dimensions_of(equation->definition);
    }
    const TsExpansionOfCall *owner = g_hash_table_lookup(reader->owners, equation);
    TsDimensionSet found = TS_DIMENSION(owner->place);
    TsTerms actuals = ts_reader_actuals(reader, equation);
    TS_FOR_EACH (actual, actuals) {
        found |= dimensions_of(actual) & ~owner->own_dimensions;
    }
    return found;
}

void ts_reader_infer_dimensions(TsReader *reader)
{
    TsEquationList order = ts_reader_order(reader);
    TS_FOR_EACH (equation, order) {
        equation->dimensions = 0;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        TS_FOR_EACH (equation, order) {
            TsDimensionSet found = dimensions_of_equation(reader, equation);
            has_changed = has_changed || found != equation->dimensions;
            equation->dimensions = found;
        }
    }
}

static bool holds_function(const TsTerm *term)
{
    bool holds = ts_term_is(term, TS_PRIMITIVE_MATHEMATICAL);
    TS_FOR_EACH (operand, term->operands) {
        holds = holds || holds_function(operand);
    }
    return holds;
}

static void hoist(TsReader *reader, const TsEquation *holder, TsTerm **place, int rank)
{
    TsTerm *term = *place;
    int own_rank = ts_dimensions_count(term->dimensions);
    if (own_rank < rank && !holds_function(term)) {
        return;
    }
    for (int index = 0; index < term->operands.count; index++) {
        hoist(reader, holder, &term->operands.items[index], own_rank);
    }
    if (own_rank < rank) {
        TsEquation *part = ts_equation_new(
            reader->system, ts_intern_printf("%s_part", holder->name),
            ts_arena_printf(reader->arena, "a part of %s", holder->title), term->span);
        part->type = term->type;
        part->dimensions = term->dimensions;
        part->definition = term;
        *place = ts_term_variable(reader->arena, part, term->span);
        (*place)->dimensions = term->dimensions;
    }
}

void ts_reader_hoist(TsReader *reader)
{
    TsEquationList written = reader->system->equations;
    TS_FOR_EACH (equation, written) {
        hoist(reader, equation, &equation->definition, ts_equation_rank(equation));
    }
}

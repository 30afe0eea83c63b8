/* Making, comparing and printing terms. */
#include "engines/equations/terms.h"

#include <string.h>

TsTerm *ts_term_new(TsArena *arena, TsTermKind kind, TsValueType type, TsSpan span)
{
    TsTerm *term = TS_NEW(arena, TsTerm);
    *term = (TsTerm){.kind = kind, .type = type, .span = span, .size = 1};
    term->values = type == TS_VALUE_LOGICAL ? (TsInterval){0, 1} : TS_ALL_INTEGERS;
    return term;
}

TsTerm *ts_term_constant(TsArena *arena, TsValueType type, TsDatum datum, TsSpan span)
{
    TsTerm *term = ts_term_new(arena, TS_TERM_CONSTANT, type, span);
    term->datum = datum;
    if (type != TS_VALUE_REAL) {
        term->values = (TsInterval){datum.integer, datum.integer};
    }
    return term;
}

TsTerm *ts_term_integer(TsArena *arena, gint64 value, TsSpan span)
{
    return ts_term_constant(arena, TS_VALUE_INTEGER, (TsDatum){.integer = value}, span);
}

TsTerm *ts_term_index(TsArena *arena, int dimension, TsSpan span)
{
    TsTerm *term = ts_term_new(arena, TS_TERM_INDEX, TS_VALUE_INTEGER, span);
    term->dimension = dimension;
    return term;
}

TsTerm *ts_term_variable(TsArena *arena, TsEquation *equation, TsSpan span)
{
    TsTerm *term = ts_term_new(arena, TS_TERM_VARIABLE, equation->type, span);
    term->equation = equation;
    return term;
}

TsTerm *ts_term_apply(TsArena *arena, const char *primitive, TsValueType type, TsTerm *left,
                      TsTerm *right)
{
    TsTerm *term = ts_term_new(arena, TS_TERM_PRIMITIVE, type, left->span);
    term->primitive = ts_primitive_find(primitive);
    TS_PUSH(arena, &term->operands, left);
    if (right != NULL) {
        TS_PUSH(arena, &term->operands, right);
    }
    return term;
}

TsTerm *ts_term_if(TsArena *arena, TsTerm *condition, TsTerm *chosen, TsTerm *otherwise)
{
    TsTerm *term = ts_term_new(arena, TS_TERM_IF, chosen->type, condition->span);
    TS_PUSH(arena, &term->operands, condition);
    TS_PUSH(arena, &term->operands, chosen);
    TS_PUSH(arena, &term->operands, otherwise);
    return term;
}

TsTerm *ts_term_at(TsArena *arena, TsTerm *body, int dimension, TsTerm *index)
{
    TsTerm *term = ts_term_new(arena, TS_TERM_AT, body->type, body->span);
    TS_PUSH(arena, &term->changed, dimension);
    TS_PUSH(arena, &term->operands, index);
    TS_PUSH(arena, &term->operands, body);
    return term;
}

TsEquation *ts_equation_new(TsEquationSystem *system, const char *name, const char *title,
                            TsSpan span)
{
    TsEquation *equation = TS_NEW(system->arena, TsEquation);
    *equation = (TsEquation){.name = name,
                             .title = title,
                             .span = span,
                             .serial = system->equations.count,
                             .values = TS_ALL_INTEGERS};
    TS_PUSH(system->arena, &system->equations, equation);
    return equation;
}

bool ts_term_is(const TsTerm *term, TsPrimitiveCode code)
{
    return term->kind == TS_TERM_PRIMITIVE && term->primitive->code == code;
}

bool ts_terms_equal(const TsTerm *first, const TsTerm *second)
{
    if (first->kind != second->kind || first->type != second->type ||
        first->datum.integer != second->datum.integer || first->dimension != second->dimension ||
        first->primitive != second->primitive || first->granule != second->granule ||
        first->equation != second->equation || first->binding != second->binding ||
        first->operands.count != second->operands.count) {
        return false;
    }
    TS_FOR_EACH (operand, first->operands) {
        if (!ts_terms_equal(operand, second->operands.items[operand_index])) {
            return false;
        }
    }
    return true;
}

bool ts_term_offset(const TsTerm *term, int dimension, gint64 *offset)
{
    *offset = 0;
    if (ts_term_is(term, TS_PRIMITIVE_ADD) && term->operands.items[1]->kind == TS_TERM_CONSTANT) {
        *offset = term->operands.items[1]->datum.integer;
        term = term->operands.items[0];
    }
    return term->kind == TS_TERM_INDEX && term->dimension == dimension;
}

void ts_term_collect(TsArena *arena, TsTerm *term, TsTermKind kind, TsTerms *found)
{
    if (term->kind == kind) {
        TS_PUSH(arena, found, term);
    }
    TS_FOR_EACH (operand, term->operands) {
        ts_term_collect(arena, operand, kind, found);
    }
}

bool ts_term_uses_places(const TsTerm *term)
{
    bool uses = ts_term_is(term, TS_PRIMITIVE_PACK) || ts_term_is(term, TS_PRIMITIVE_UNPACK);
    TS_FOR_EACH (operand, term->operands) {
        uses = uses || ts_term_uses_places(operand);
    }
    return uses;
}

static bool is_infix(const TsTerm *term)
{
    return term->kind == TS_TERM_PRIMITIVE && term->primitive->operation != TS_OPERATION_NONE &&
           term->operands.count == 2;
}

static void print_operand(const TsEquationSystem *system, const TsTerm *term, GString *out)
{
    g_string_append(out, is_infix(term) ? "(" : "");
    ts_term_print(system, term, out);
    g_string_append(out, is_infix(term) ? ")" : "");
}

static void print_infix(const TsEquationSystem *system, const TsTerm *term, GString *out)
{
    const TsTerm *right = term->operands.items[1];
    print_operand(system, term->operands.items[0], out);
    if (ts_term_is(term, TS_PRIMITIVE_ADD) && right->kind == TS_TERM_CONSTANT &&
        right->values.high < 0) {
        g_string_append_printf(out, " - %" G_GUINT64_FORMAT, -(guint64)right->datum.integer);
        return;
    }
    g_string_append_printf(out, " %s ", term->primitive->name);
    print_operand(system, right, out);
}

static const char *head_of(const TsTerm *term)
{
    switch (term->kind) {
    case TS_TERM_PRIMITIVE:
        return term->primitive->code == TS_PRIMITIVE_NEGATE ? "-" : term->primitive->name;
    case TS_TERM_GRANULE:
        return term->granule->name;
    case TS_TERM_VARIABLE:
    case TS_TERM_REFERENCE:
        return term->equation->name;
    case TS_TERM_LET:
        return "let";
    default:
        return "?";
    }
}

void ts_term_print(const TsEquationSystem *system, const TsTerm *term, GString *out)
{
    if (term->kind == TS_TERM_CONSTANT) {
        ts_datum_print(term->type, term->datum, out);
    } else if (term->kind == TS_TERM_INDEX) {
        g_string_append(out, system->dimensions.items[term->dimension].name);
    } else if (term->kind == TS_TERM_IF) {
        static const char *const words[] = {"if ", " then ", " else "};
        TS_FOR_EACH (operand, term->operands) {
            g_string_append(out, words[operand_index]);
            ts_term_print(system, operand, out);
        }
        g_string_append(out, " fi");
    } else if (is_infix(term)) {
        print_infix(system, term, out);
    } else {
        g_string_append(out, head_of(term));
        TS_FOR_EACH (operand, term->operands) {
            g_string_append(out, operand_index == 0 ? "(" : ", ");
            ts_term_print(system, operand, out);
        }
        g_string_append(out, term->operands.count > 0 ? ")" : "");
    }
}

int ts_dimensions_count(TsDimensionSet set)
{
    return __builtin_popcountll(set);
}

int ts_dimension_of_axis(TsDimensionSet set, int axis)
{
    for (int dropped = 0; dropped < axis; dropped++) {
        set &= set - 1;
    }
    return __builtin_ctzll(set);
}

int ts_axis_of_dimension(TsDimensionSet set, int dimension)
{
    return ts_dimensions_count(set & (TS_DIMENSION(dimension) - 1));
}

int ts_equation_rank(const TsEquation *equation)
{
    return ts_dimensions_count(equation->dimensions);
}

const char *ts_dimensions_text(TsArena *arena, const TsEquationSystem *system, TsDimensionSet set)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int count = ts_dimensions_count(set);
    for (int axis = 0; axis < count; axis++) {
        if (axis > 0) {
            g_string_append(text, axis == count - 1 ? " and " : ", ");
        }
        g_string_append(text, system->dimensions.items[ts_dimension_of_axis(set, axis)].name);
    }
    return ts_arena_string(arena, text->str);
}

const char *ts_equation_subject(TsArena *arena, const TsEquationSystem *system,
                                const TsEquation *equation)
{
    g_autoptr(GString) text = g_string_new(equation->title);
    g_string_replace(text, "%", "", 0);
    const char *separator = " at ";
    for (int axis = 0; axis < ts_equation_rank(equation); axis++) {
        TsDimension dimension =
            system->dimensions.items[ts_dimension_of_axis(equation->dimensions, axis)];
        if (dimension.is_place) {
            g_string_append(text, "%p");
        } else {
            g_string_append_printf(text, "%s%s = %%%c", separator, dimension.name,
                                   ts_value_type_name(dimension.type)[0]);
            separator = ", ";
        }
    }
    return ts_arena_string(arena, text->str);
}

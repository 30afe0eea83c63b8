/* Types. A variable is real if any value that it can take is, so the types are the least solution
 * of the equations, with integer below real. */
#include "engines/equations/front/reader.h"

#include <string.h>

enum {
    BITS_IN_BYTE = 8,
    WIDE_KIND = 8,
    MOST_ERRORS = 100,
};

static bool is_number(TsValueType type)
{
    return type == TS_VALUE_INTEGER || type == TS_VALUE_REAL;
}

/* Of a number and a logical, which is an error, the first. */
static TsValueType joined(TsValueType first, TsValueType second)
{
    if (first == TS_VALUE_UNKNOWN || (first == TS_VALUE_INTEGER && second == TS_VALUE_REAL)) {
        return second;
    }
    return first;
}

static TsValueType of_fortran(TsType type)
{
    if (type.category == TS_TYPE_LOGICAL) {
        return TS_VALUE_LOGICAL;
    }
    return type.category == TS_TYPE_REAL ? TS_VALUE_REAL : TS_VALUE_INTEGER;
}

/* ---- Inference ---- */

static TsValueType operand_type(const TsTerm *term, int position)
{
    return term->operands.items[MIN(position, term->operands.count - 1)]->type;
}

static TsValueType primitive_type(const TsTerm *term)
{
    TsValueType common = joined(operand_type(term, 0), operand_type(term, 1));
    switch (term->primitive->typing) {
    case TS_TYPING_NUMBERS:
        return joined(TS_VALUE_INTEGER, joined(joined(TS_VALUE_INTEGER, operand_type(term, 0)),
                                               operand_type(term, 1)));
    case TS_TYPING_CHOICE:
        return common;
    case TS_TYPING_REALS:
        return TS_VALUE_REAL;
    case TS_TYPING_ROUNDING:
    case TS_TYPING_INTEGERS:
        return TS_VALUE_INTEGER;
    default:
        return TS_VALUE_LOGICAL;
    }
}

static bool is_connective(const TsTerm *term)
{
    return g_strcmp0(term->spelling, "and") == 0 || g_strcmp0(term->spelling, "or") == 0;
}

static TsValueType infer(TsTerm *term)
{
    TS_FOR_EACH (operand, term->operands) {
        infer(operand);
    }
    switch (term->kind) {
    case TS_TERM_IF:
        term->type = is_connective(term) ? TS_VALUE_LOGICAL
                                         : joined(operand_type(term, 1), operand_type(term, 2));
        break;
    case TS_TERM_PRIMITIVE:
        term->type = primitive_type(term);
        break;
    case TS_TERM_GRANULE:
        term->type = of_fortran(term->granule->result);
        break;
    case TS_TERM_VARIABLE:
        term->type = term->equation->type;
        break;
    case TS_TERM_AT:
        term->type = operand_type(term, term->changed.count);
        break;
    case TS_TERM_CALL:
        term->type = term->callee->result->type;
        break;
    default:
        break;
    }
    return term->type;
}

static void solve(TsReader *reader, TsEquationList order)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        TS_FOR_EACH (equation, order) {
            TsValueType type = equation->type;
            if (equation->definition != NULL) {
                type = joined(type, infer(equation->definition));
            }
            TsTerms actuals = ts_reader_actuals(reader, equation);
            TS_FOR_EACH (actual, actuals) {
                type = joined(type, infer(actual));
            }
            has_changed = has_changed || type != equation->type;
            equation->type = type;
        }
    }
}

/* ---- Checks ---- */

static const char *with_article(TsValueType type)
{
    static const char *const names[] = {"unknown", "an integer", "a real", "a logical"};
    return names[type];
}

/* A `wanted` real stands for any number. */
static void require(const TsReader *reader, const TsTerm *term, TsValueType wanted,
                    const char *role, const char *construct)
{
    if (term->type == TS_VALUE_UNKNOWN || term->type == wanted ||
        (wanted == TS_VALUE_REAL && is_number(term->type)) ||
        reader->diagnostics->list.count > MOST_ERRORS) {
        return;
    }
    TsDiagnostic *error = ts_diagnose(
        reader->diagnostics, TS_SEVERITY_ERROR, "type-mismatch", term->span,
        "%s of '%s' must be %s, but this is %s", role, construct != NULL ? construct : "@",
        wanted == TS_VALUE_REAL ? "a number" : with_article(wanted), with_article(term->type));
    if (wanted == TS_VALUE_INTEGER && term->type == TS_VALUE_REAL) {
        error->help = "int, nint, floor and ceiling make an integer of a real";
    } else if (wanted == TS_VALUE_LOGICAL) {
        error->help = "compare it, as in x != 0";
    }
}

static void require_alike(const TsReader *reader, const TsTerm *first, const TsTerm *second,
                          const char *roles, const char *construct)
{
    if (first->type == TS_VALUE_UNKNOWN || second->type == TS_VALUE_UNKNOWN ||
        is_number(first->type) == is_number(second->type) ||
        reader->diagnostics->list.count > MOST_ERRORS) {
        return;
    }
    TsDiagnostic *error =
        ts_diagnose(reader->diagnostics, TS_SEVERITY_ERROR, "type-mismatch", second->span,
                    "%s of '%s' must both be numbers, or both logicals", roles, construct);
    ts_diagnostic_label(reader->diagnostics, error, second->span, "%s", with_article(second->type));
    ts_diagnostic_label(reader->diagnostics, error, first->span, "%s", with_article(first->type));
}

static void check_primitive(const TsReader *reader, const TsTerm *term)
{
    TsTerm *const *operands = term->operands.items;
    TsTyping typing = term->primitive->typing;
    const char *name = term->spelling != NULL ? term->spelling : term->primitive->name;
    if (typing == TS_TYPING_EQUALITY || typing == TS_TYPING_CHOICE) {
        require_alike(reader, operands[0], operands[1], "the values", name);
        if (typing == TS_TYPING_CHOICE) {
            require(reader, operands[2], TS_VALUE_LOGICAL, "the mask", name);
        }
        return;
    }
    TsValueType wanted = typing == TS_TYPING_LOGICAL ? TS_VALUE_LOGICAL : TS_VALUE_REAL;
    if (typing == TS_TYPING_INTEGERS || typing == TS_TYPING_INTEGER_TEST) {
        wanted = TS_VALUE_INTEGER;
    }
    TS_FOR_EACH (operand, term->operands) {
        require(reader, operand, wanted, g_ascii_isalpha(name[0]) ? "an argument" : "an operand",
                name);
    }
}

static void check(const TsReader *reader, const TsTerm *term)
{
    TS_FOR_EACH (operand, term->operands) {
        check(reader, operand);
        if (term->kind == TS_TERM_GRANULE) {
            require(reader, operand, of_fortran(term->granule->dummies.items[operand_index]),
                    ts_intern_printf("argument %d", operand_index + 1), term->granule->name);
        } else if (term->kind == TS_TERM_AT && operand_index < term->changed.count) {
            require(reader, operand, TS_VALUE_INTEGER, "the index", term->spelling);
        } else if (term->kind == TS_TERM_IF && (operand_index == 0 || is_connective(term))) {
            require(reader, operand, TS_VALUE_LOGICAL,
                    is_connective(term) ? "an operand" : "the condition", term->spelling);
        } else if (term->kind == TS_TERM_IF && operand_index == 2) {
            require_alike(reader, term->operands.items[1], operand, "the values", term->spelling);
        } else if (term->kind == TS_TERM_CALL) {
            require_alike(reader, term->callee->calls.items[0]->operands.items[operand_index],
                          operand, "the arguments in two calls", term->callee->result->name);
        }
    }
    if (term->kind == TS_TERM_PRIMITIVE) {
        check_primitive(reader, term);
    }
}

/* ---- Conversions ---- */

/* The type that an operand is taken as. */
static TsValueType type_wanted(const TsTerm *term, int position)
{
    if (term->kind == TS_TERM_GRANULE) {
        return of_fortran(term->granule->dummies.items[position]);
    }
    if (term->kind == TS_TERM_CALL) {
        return term->callee->formals.items[position].equation->type;
    }
    if (term->kind == TS_TERM_IF) {
        return position == 0 ? TS_VALUE_LOGICAL : term->type;
    }
    if (term->kind == TS_TERM_AT) {
        return position < term->changed.count ? TS_VALUE_INTEGER : term->type;
    }
    switch (term->primitive->typing) {
    case TS_TYPING_REALS:
    case TS_TYPING_REAL_TEST:
        return TS_VALUE_REAL;
    case TS_TYPING_LOGICAL:
        return TS_VALUE_LOGICAL;
    default:
        return position == 2 ? TS_VALUE_LOGICAL
                             : joined(operand_type(term, 0), operand_type(term, 1));
    }
}

static TsTerm *convert(TsArena *arena, TsTerm *term, TsValueType wanted)
{
    TS_FOR_EACH (operand, term->operands) {
        TsTerm *converted = convert(arena, operand, type_wanted(term, operand_index));
        TsType dummy = term->kind == TS_TERM_GRANULE ? term->granule->dummies.items[operand_index]
                                                     : (TsType){0};
        if (dummy.category == TS_TYPE_INTEGER && dummy.kind < WIDE_KIND) {
            converted =
                ts_term_apply(arena, "%narrow", TS_VALUE_INTEGER, converted,
                              ts_term_integer(arena, dummy.kind * BITS_IN_BYTE, term->span));
        }
        term->operands.items[operand_index] = converted;
    }
    if ((ts_term_is(term, TS_PRIMITIVE_REAL) || ts_term_is(term, TS_PRIMITIVE_ROUND)) &&
        operand_type(term, 0) == term->type) {
        term = term->operands.items[0];
    }
    if (term->type == wanted) {
        return term;
    }
    /* Otherwise only a value that no evaluation can give has the wrong type. */
    bool is_promoted = term->type == TS_VALUE_INTEGER && wanted == TS_VALUE_REAL;
    return ts_term_apply(arena, is_promoted ? "real" : "%recast", wanted, term, NULL);
}

void ts_reader_infer_types(TsReader *reader)
{
    TsEquationList order = ts_reader_order(reader);
    solve(reader, order);
    TS_FOR_EACH (equation, reader->system->equations) {
        if (equation->definition != NULL) {
            check(reader, equation->definition);
        }
    }
    if (ts_diagnostics_have_error(reader->diagnostics)) {
        return;
    }
    TS_FOR_EACH (equation, order) {
        equation->type = joined(equation->type, TS_VALUE_INTEGER);
    }
    solve(reader, order);
    TS_FOR_EACH (equation, order) {
        if (equation->definition != NULL) {
            equation->definition = convert(reader->arena, equation->definition, equation->type);
        }
    }
}

/* Which values each equation can have, so that most tests for overflow can be left out: abstract
 * interpretation with intervals, and a bound on the growth along chains of demands. */
#include "engines/equations/analysis/analysis.h"

#include <math.h>

enum {
    PATIENT_ROUNDS = 2,
    NARROWING_ROUNDS = 2,
};

static const double largest_magnitude = 0x1p61; /* leaves room for the rounding of doubles */

static TsTerm *body_in_region(TsArena *arena, const TsEquation *equation)
{
    TsInterval ranges[TS_MOST_DIMENSIONS];
    ts_equation_ranges(equation, ranges);
    return ts_term_specialize(arena, equation->body, ranges);
}

static TsInterval values_of(const TsEquation *equation)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    return body_in_region(arena, equation)->values;
}

static bool grow_values(TsEquation *equation, int round)
{
    TsInterval old = equation->values;
    TsInterval values = ts_interval_join(old, values_of(equation));
    if (round > PATIENT_ROUNDS && !ts_interval_is_empty(old)) {
        if (values.low < old.low) {
            values.low = values.low >= 0 ? 0 : G_MININT64;
        }
        values.high = values.high > old.high ? G_MAXINT64 : values.high;
    }
    equation->values = values;
    return !ts_interval_covers(old, values);
}

/* ---- Growth ---- */

/* If no integer of the component that a term needs exceeds M in magnitude, the term does not exceed
 * both `base` and M + `step`. A step below 0 means that `base` alone bounds it. */
typedef struct Growth {
    double base;
    double step;
} Growth;

static Growth larger_of(Growth first, Growth second)
{
    return (Growth){MAX(first.base, second.base), MAX(first.step, second.step)};
}

static Growth sum_of(Growth first, Growth second)
{
    if (first.step >= 0 && second.step >= 0) {
        return (Growth){INFINITY, -1};
    }
    double step = first.step >= 0 ? first.step + second.base : second.step + first.base;
    return (Growth){first.base + second.base, MAX(first.step, second.step) >= 0 ? step : -1};
}

static Growth growth_of(const TsKnot *knot, const TsTerm *term)
{
    TsTerm *const *operands = term->operands.items;
    Growth own = {MAX(-(double)term->values.low, (double)term->values.high), -1};
    if (own.base < largest_magnitude) {
        return (Growth){MAX(own.base, 0), -1};
    }
    if (term->kind == TS_TERM_REFERENCE && term->equation->plan->knot == knot) {
        return (Growth){0, 0};
    }
    if (term->kind == TS_TERM_IF) {
        return larger_of(growth_of(knot, operands[1]), growth_of(knot, operands[2]));
    }
    if (ts_term_is(term, TS_PRIMITIVE_LEAST) || ts_term_is(term, TS_PRIMITIVE_GREATEST) ||
        ts_term_is(term, TS_PRIMITIVE_MERGE)) {
        return larger_of(growth_of(knot, operands[0]), growth_of(knot, operands[1]));
    }
    if (ts_term_is(term, TS_PRIMITIVE_ADD) || ts_term_is(term, TS_PRIMITIVE_SUBTRACT)) {
        return sum_of(growth_of(knot, operands[0]), growth_of(knot, operands[1]));
    }
    return term->kind == TS_TERM_LET ? growth_of(knot, operands[1]) : own;
}

/* No value needs itself, so a chain of demands visits each context of the component at most once.
 */
static void bound_growth(const TsKnot *knot)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    Growth growth = {0, 0};
    double longest_chain = 0;
    TS_FOR_EACH (equation, knot->equations) {
        longest_chain += ts_equation_volume(equation);
        if (equation->type == TS_VALUE_INTEGER) {
            growth = larger_of(growth, growth_of(knot, body_in_region(arena, equation)));
        }
    }
    double bound = 2 * (growth.base + growth.step * longest_chain);
    TS_FOR_EACH (equation, knot->equations) {
        if (equation->type == TS_VALUE_INTEGER && bound < largest_magnitude) {
            equation->values =
                ts_interval_meet(equation->values, (TsInterval){-(gint64)bound, (gint64)bound});
        }
    }
}

static void bound_in_knot(const TsKnot *knot)
{
    TS_FOR_EACH (equation, knot->equations) {
        equation->values = TS_NO_INTEGERS;
    }
    bool has_grown = true;
    for (int round = 0; has_grown; round++) {
        has_grown = false;
        for (int index = knot->equations.count - 1; index >= 0; index--) {
            has_grown =
                (grow_values(knot->equations.items[index], round) && knot->inner.count > 0) ||
                has_grown;
        }
    }
    for (int round = 0; round < NARROWING_ROUNDS && knot->inner.count > 0; round++) {
        TS_FOR_EACH (equation, knot->equations) {
            equation->values = ts_interval_meet(equation->values, values_of(equation));
        }
    }
    TS_FOR_EACH (equation, knot->equations) {
        if (ts_interval_is_empty(equation->values) || equation->type == TS_VALUE_REAL) {
            equation->values = TS_ALL_INTEGERS;
        }
    }
    if (knot->inner.count > 0) {
        bound_growth(knot);
    }
}

void ts_values_bound(TsGraphAnalysis *analysis)
{
    TS_FOR_EACH (knot, analysis->program->knots) {
        bound_in_knot(knot);
    }
}

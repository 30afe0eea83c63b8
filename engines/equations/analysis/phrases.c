/* The decisions about equations in words, for `check`, `plan` and the window. */
#include "engines/equations/equations.h"

enum {
    MOST_NAMED = 4
};

static const char *name_of(const TsEquations *program, int dimension)
{
    return program->system.dimensions.items[dimension].name;
}

const char *ts_demand_text(TsArena *arena, const TsEquations *program, const TsDemand *demand)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TS_FOR_EACH (index, demand->reference->operands) {
        int dimension = ts_dimension_of_axis(demand->to->dimensions, index_index);
        gint64 offset = 0;
        bool is_shift = ts_term_offset(index, dimension, &offset);
        if (is_shift && offset == 0) {
            continue;
        }
        g_string_append(text, text->len > 0 ? ", " : "");
        if (!is_shift) {
            g_string_append_printf(text, "%s = ", name_of(program, dimension));
        }
        ts_term_print(&program->system, index, text);
    }
    return ts_arena_string(arena, text->str);
}

const char *ts_shift_name(TsShift shift)
{
    static const char *const names[] = {"constant", "affine", "run-time"};
    return names[shift];
}

const char *ts_knot_title(TsArena *arena, const TsKnot *knot)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int count = knot->equations.count;
    int named = count > MOST_NAMED ? MOST_NAMED - 1 : count;
    for (int index = 0; index < named; index++) {
        if (index > 0) {
            g_string_append(text, index == count - 1 ? " and " : ", ");
        }
        g_string_append(text, knot->equations.items[index]->title);
    }
    if (named < count) {
        g_string_append_printf(text, " and %d more", count - named);
    }
    return ts_arena_string(arena, text->str);
}

static void add_clause(GString *text, const char *words, const char *dimensions)
{
    g_string_append_printf(text, "%s%s%s", text->len > 0 ? "; " : "", words, dimensions);
}

const char *ts_knot_parallelism(TsArena *arena, const TsEquations *program, const TsKnot *knot)
{
    const TsEquationSystem *system = &program->system;
    g_autoptr(GString) text = g_string_new(NULL);
    if (knot->uses_places) {
        return "on the rank of its first call";
    }
    if (knot->independent != 0) {
        add_clause(text, "independent along ",
                   ts_dimensions_text(arena, system, knot->independent));
    }
    if (knot->stepwise != 0) {
        add_clause(text,
                   ts_arena_printf(arena, "in each step of %s, independent along ",
                                   name_of(program, knot->order->dimension)),
                   ts_dimensions_text(arena, system, knot->stepwise));
    }
    if (knot->wavefront != 0) {
        add_clause(text, "a wavefront in ", ts_dimensions_text(arena, system, knot->wavefront));
    }
    if (text->len == 0 && knot->branches) {
        return "a tree of demands, whose branches are independent";
    }
    if (text->len == 0) {
        return knot->inner.count > 0 ? "one value after another" : "a single value";
    }
    return ts_arena_string(arena, text->str);
}

static void describe_loops(TsArena *arena, const TsEquations *program, const TsEquation *equation,
                           GString *text)
{
    const TsEquationPlan *plan = equation->plan;
    const TsPhaseOfLoops *phase = plan->phase;
    TsDimensionList loops = ts_order_dimensions(arena, phase->order, equation);
    g_string_append(text,
                    loops.count > 0 ? "static: loops over " : "static: computed on every rank");
    for (int index = loops.count - 1; index >= 0; index--) {
        g_string_append_printf(text, "%s%s", name_of(program, loops.items[index]),
                               index > 0 ? ", " : "");
    }
    if (phase->spread >= 0 && (equation->dimensions & TS_DIMENSION(phase->spread)) != 0) {
        g_string_append_printf(text, "; ranks divide %s%s", name_of(program, phase->spread),
                               phase->band > 0 ? ", as a pipeline" : "");
    } else if (loops.count > 0) {
        g_string_append(text, " on every rank");
    }
    if (plan->history >= 0) {
        gint64 steps = plan->history + MAX(phase->band, 1);
        g_string_append_printf(text, "; keeps %" G_GINT64_FORMAT " step%s of %s", steps,
                               steps == 1 ? "" : "s", name_of(program, phase->order->dimension));
    }
}

static void describe_tasks(const TsEquations *program, const TsEquation *equation, GString *text)
{
    const TsEquationPlan *plan = equation->plan;
    g_string_append(text, "dynamic: tasks ");
    if (plan->homing == TS_HOMING_BLOCKS) {
        g_string_append_printf(
            text, "placed %s %s",
            ts_interval_is_empty(plan->home_range) ? "in turns along" : "in blocks of",
            name_of(program, ts_dimension_of_axis(equation->dimensions, plan->home_axis)));
    } else {
        g_string_append(text, plan->homing == TS_HOMING_SCATTERED
                                  ? "scattered over the ranks"
                                  : "on the rank that demands them");
    }
    g_string_append(text, plan->is_lendable ? "; idle ranks steal them" : "");
    g_string_append(text, plan->phase != NULL
                              ? "; all are demanded at once, for the loops that read them"
                              : "");
    if (plan->use_count > 0) {
        g_string_append_printf(text, "; a value is retired after %d use%s", plan->use_count,
                               plan->use_count == 1 ? "" : "s");
    }
}

const char *ts_equation_schedule(TsArena *arena, const TsEquations *program,
                                 const TsEquation *equation)
{
    if (equation->plan->region.is_empty) {
        return "never demanded";
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (equation->plan->knot->is_static) {
        describe_loops(arena, program, equation, text);
    } else {
        describe_tasks(program, equation, text);
    }
    return ts_arena_string(arena, text->str);
}

const char *ts_equation_region(TsArena *arena, const TsEquations *program,
                               const TsEquation *equation)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int axis = 0; axis < ts_equation_rank(equation) && !equation->plan->region.is_empty;
         axis++) {
        TsInterval range = ts_hull_interval(&equation->plan->region, axis);
        const char *name = name_of(program, ts_dimension_of_axis(equation->dimensions, axis));
        g_string_append(text, axis > 0 ? ", " : "");
        if (range.low == G_MININT64 && range.high == G_MAXINT64) {
            g_string_append_printf(text, "any %s", name);
        } else if (range.low == G_MININT64 || range.high == G_MAXINT64) {
            bool is_upper = range.low == G_MININT64;
            g_string_append_printf(text, "%s %s %" G_GINT64_FORMAT, name,
                                   is_upper ? "<=" : ">=", is_upper ? range.high : range.low);
        } else {
            g_string_append_printf(text, "%s = %" G_GINT64_FORMAT, name, range.low);
            if (range.high > range.low) {
                g_string_append_printf(text, " to %" G_GINT64_FORMAT, range.high);
            }
        }
    }
    return ts_arena_string(arena, text->str);
}

const char *ts_equation_label(TsArena *arena, const TsEquations *program,
                              const TsEquation *equation)
{
    int namesakes = 0;
    TS_FOR_EACH (node, program->nodes) {
        namesakes += node->name == equation->name && node->serial < equation->serial;
    }
    return namesakes == 0 ? equation->name
                          : ts_arena_printf(arena, "%s (%d)", equation->name, namesakes + 1);
}

TsNames ts_equation_needs(TsArena *arena, const TsEquations *program, const TsEquation *equation)
{
    static const char *const remarks[] = {[TS_SHIFT_CONSTANT] = "",
                                          [TS_SHIFT_AFFINE] = "",
                                          [TS_SHIFT_RUN_TIME] = ", which only the run tells"};
    TsNames needs = {0};
    TS_FOR_EACH (demand, equation->plan->demands) {
        const char *change = ts_demand_text(arena, program, demand);
        ts_names_add(arena, &needs,
                     ts_intern_printf("%s%s%s%s", ts_equation_label(arena, program, demand->to),
                                      *change != '\0' ? " at " : "", change,
                                      remarks[demand->shift]));
    }
    return needs;
}

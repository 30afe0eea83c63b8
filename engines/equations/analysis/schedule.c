/* Which components become loops, and which are left to the machine.
 *
 * Loops cover a region that may hold contexts which nothing demands. That is harmless for
 * arithmetic, whose failures loops only note (see lowering/values.c). Whatever else could fail or
 * hang is evaluated only where it is surely demanded. */
#include "engines/equations/analysis/analysis.h"

static const double least_costly_volume = 1e5; /* below it, loops take no time to speak of */
static const double most_sparseness = 64;      /* about what a task costs beside an iteration */
static const double most_forced_volume = 1e10; /* of a sparse region, under --schedule=static */
static const double most_volume = 1e14;
static const double most_filled = 1 << 22;

static bool refuse(TsKnot *knot, TsSpan culprit, const char *reason)
{
    knot->is_static = false;
    knot->why_dynamic = reason;
    knot->culprit = culprit;
    return false;
}

static bool has_known_shape(const TsGraphAnalysis *analysis, TsKnot *knot)
{
    TS_FOR_EACH (equation, knot->equations) {
        if (knot->uses_places || ts_term_uses_places(equation->body)) {
            return refuse(knot, equation->span,
                          "it takes part in a recursion with arguments by name");
        }
        TS_FOR_EACH (demand, equation->plan->demands) {
            if (demand->shift == TS_SHIFT_RUN_TIME) {
                return refuse(knot, demand->reference->span,
                              "only the run tells which context it demands");
            }
        }
    }
    if (isl_ctx_last_error(analysis->context) == isl_error_quota) {
        return refuse(knot, knot->equations.items[0]->span,
                      "the program's conditions are too intricate to analyse");
    }
    TS_FOR_EACH (equation, knot->equations) {
        if (!ts_hull_is_bounded(&equation->plan->region)) {
            return refuse(knot, equation->span,
                          "no bound is known on the contexts that are demanded of it");
        }
    }
    return knot->order != NULL ||
           refuse(knot, knot->equations.items[0]->span,
                  knot->inner.count > 0 ? "no nest of loops follows its dependences"
                                        : "it is never demanded");
}

static bool is_worthwhile(const TsGraphAnalysis *analysis, TsKnot *knot)
{
    bool is_forced = analysis->options->schedule == TS_SCHEDULING_STATIC;
    double volume = 0;
    TS_FOR_EACH (equation, knot->equations) {
        volume += ts_equation_volume(equation);
    }
    TsSpan span = knot->equations.items[0]->span;
    if (knot->is_costly && !is_forced) {
        return refuse(knot, span, "its Fortran has loops, whose lengths may differ");
    }
    if (volume > most_volume || (volume > (is_forced ? most_forced_volume : least_costly_volume) &&
                                 ts_knot_sparseness(analysis, knot) > most_sparseness)) {
        return refuse(knot, span, "few of the contexts within its bounds are demanded");
    }
    return true;
}

/* A function that is not total gets only arguments that evaluation by demand would give it. */
static bool calls_safely(TsGraphAnalysis *analysis, TsKnot *knot)
{
    TS_FOR_EACH (equation, knot->equations) {
        if (equation->body->kind != TS_TERM_GRANULE || equation->body->granule->is_total) {
            continue;
        }
        TsInterval ranges[TS_MOST_DIMENSIONS];
        ts_equation_ranges(equation, ranges);
        if (knot->inner.count > 0 ||
            ts_term_specialize(analysis->scratch, equation->body, ranges)->may_fail ||
            !ts_contexts_are_certain(
                analysis, equation,
                ts_contexts_of_hull(analysis, equation, &equation->plan->region))) {
            return refuse(
                knot, equation->span,
                "its Fortran could fail, and loops might call it where nothing demands it");
        }
    }
    return true;
}

/* Whether the machine may evaluate, ahead of the loops, the box of all that they read of it. */
static bool can_fill(TsGraphAnalysis *analysis, const TsEquation *equation)
{
    TsInterval box[TS_MOST_AXES];
    int rank = ts_equation_rank(equation);
    for (int axis = 0; axis < rank; axis++) {
        box[axis] = TS_NO_INTEGERS;
    }
    TS_FOR_EACH (demand, equation->plan->users) {
        if (demand->from->plan->knot->is_static) {
            ts_box_extend(box, rank, ts_contexts_demanded(analysis, demand));
        }
    }
    return equation->plan->region.is_empty ||
           (ts_box_volume(box, rank) <= most_filled &&
            ts_contexts_are_certain(analysis, equation,
                                    ts_contexts_of_box(analysis, equation, box)));
}

static bool has_static_user(const TsEquation *equation)
{
    TS_FOR_EACH (demand, equation->plan->users) {
        if (demand->from->plan->knot->is_static) {
            return true;
        }
    }
    return false;
}

static bool gets_its_operands(TsGraphAnalysis *analysis, TsKnot *knot)
{
    TS_FOR_EACH (equation, knot->equations) {
        TS_FOR_EACH (demand, equation->plan->demands) {
            if (demand->to->plan->knot->is_static || demand->to->plan->region.is_empty) {
                continue;
            }
            bool gains = knot->inner.count > 0 || has_static_user(equation);
            if (!gains || !can_fill(analysis, demand->to)) {
                return refuse(knot, demand->reference->span,
                              ts_arena_printf(analysis->arena,
                                              "it needs %s, which is evaluated by demand",
                                              demand->to->title));
            }
        }
    }
    return true;
}

static void settle(TsGraphAnalysis *analysis)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        TS_FOR_EACH (knot, analysis->program->knots) {
            has_changed = (knot->is_static && !gets_its_operands(analysis, knot)) || has_changed;
        }
    }
}

void ts_knots_schedule(TsGraphAnalysis *analysis)
{
    TS_FOR_EACH (knot, analysis->program->knots) {
        if (has_known_shape(analysis, knot)) {
            knot->is_static = analysis->options->schedule == TS_SCHEDULING_DYNAMIC
                                  ? refuse(knot, (TsSpan){0}, "--schedule=dynamic says so")
                                  : is_worthwhile(analysis, knot) && calls_safely(analysis, knot);
        }
    }
    for (;;) {
        settle(analysis);
        TsKnot *greedy = ts_phases_plan(analysis);
        if (greedy == NULL) {
            return;
        }
        refuse(greedy, greedy->equations.items[0]->span, "its arrays would take too much memory");
    }
}

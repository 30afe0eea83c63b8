/* What the graph tells the machine: which rank computes a value, whether another may take that
 * over, and when the value has had its last use. Static equations get this too, in case their loops
 * meet a failure. */
#include "engines/equations/analysis/analysis.h"

enum {
    MOST_COUNTED_USES = 200
};

static TsDimensionSet common_dimensions(const TsKnot *knot)
{
    TsDimensionSet common = ~(TsDimensionSet)0;
    TS_FOR_EACH (equation, knot->equations) {
        common &= equation->dimensions;
    }
    return common;
}

static bool moves_steadily_along(const TsKnot *knot, int dimension)
{
    TS_FOR_EACH (demand, knot->inner) {
        gint64 offset = 0;
        int axis = ts_axis_of_dimension(demand->to->dimensions, dimension);
        if (!ts_term_offset(demand->reference->operands.items[axis], dimension, &offset)) {
            return false;
        }
    }
    return true;
}

static bool is_home_of_a_user(const TsKnot *knot, int dimension)
{
    TS_FOR_EACH (equation, knot->equations) {
        TS_FOR_EACH (demand, equation->plan->users) {
            const TsEquation *user = demand->from;
            if (user->plan->homing == TS_HOMING_BLOCKS &&
                ts_dimension_of_axis(user->dimensions, user->plan->home_axis) == dimension) {
                return true;
            }
        }
    }
    return false;
}

/* How good it is to divide the contexts along a dimension; 0 if not at all. */
static double merit_of(const TsKnot *knot, int dimension)
{
    TsInterval range = ts_equations_range(knot->equations, dimension);
    bool is_independent = (knot->independent & TS_DIMENSION(dimension)) != 0;
    bool is_bounded = range.low != G_MININT64 && range.high != G_MAXINT64;
    if (ts_interval_size(range) < 2 || !moves_steadily_along(knot, dimension) ||
        (!is_independent && !is_bounded)) {
        return 0;
    }
    double merit = is_independent ? 4 : 1;
    merit += (knot->stepwise & TS_DIMENSION(dimension)) != 0 ? 2 : 0;
    merit += is_home_of_a_user(knot, dimension) ? 4 : 0;
    return merit + 1 - 1 / ts_interval_size(range);
}

/* A tree of demands has no neighbours to keep together, and a single chain gains nothing from other
 * ranks. */
static int home_dimension(const TsKnot *knot)
{
    TsDimensionSet common = common_dimensions(knot);
    bool is_tree = knot->branches;
    TS_FOR_EACH (demand, knot->inner) {
        is_tree =
            is_tree && (knot->order == NULL || !ts_hull_is_bounded(&demand->to->plan->region));
    }
    if (knot->inner.count == 0 || knot->uses_places || is_tree || ts_dimensions_count(common) < 2) {
        return -1;
    }
    int best = -1;
    double best_merit = 0;
    for (int axis = 0; axis < ts_dimensions_count(common); axis++) {
        double merit = merit_of(knot, ts_dimension_of_axis(common, axis));
        if (merit > best_merit) {
            best = ts_dimension_of_axis(common, axis);
            best_merit = merit;
        }
    }
    return best;
}

static void place(const TsKnot *knot)
{
    int dimension = home_dimension(knot);
    TS_FOR_EACH (equation, knot->equations) {
        TsEquationPlan *plan = equation->plan;
        plan->is_lendable =
            !knot->uses_places && (plan->is_costly || (knot->branches && dimension < 0));
        if (dimension >= 0) {
            TsInterval range = ts_equations_range(knot->equations, dimension);
            bool is_bounded = range.low != G_MININT64 && range.high != G_MAXINT64;
            plan->homing = TS_HOMING_BLOCKS;
            plan->home_axis = ts_axis_of_dimension(equation->dimensions, dimension);
            plan->home_range = is_bounded && (knot->independent & TS_DIMENSION(dimension)) == 0
                                   ? range
                                   : TS_NO_INTEGERS;
        } else if (plan->is_costly && !knot->uses_places) {
            plan->homing = TS_HOMING_SCATTERED;
        }
    }
}

/* Whether the demand uses each value at most once. */
static bool is_counted(const TsDemand *demand)
{
    const TsEquationPlan *user = demand->from->plan;
    const TsEquationPlan *plan = demand->to->plan;
    return demand->shift == TS_SHIFT_CONSTANT &&
           demand->from->dimensions == demand->to->dimensions &&
           user->knot->is_static == plan->knot->is_static && !user->is_lendable &&
           (user->homing != TS_HOMING_WHERE_DEMANDED || plan->homing == TS_HOMING_WHERE_DEMANDED);
}

/* Equal references in one task share their demand. */
static bool repeats_earlier(const TsDemands *users, int position)
{
    const TsDemand *demand = users->items[position];
    for (int index = position - 1; index >= 0 && users->items[index]->from == demand->from;
         index--) {
        if (ts_terms_equal(users->items[index]->reference, demand->reference)) {
            return true;
        }
    }
    return false;
}

static void count_uses(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    TsEquationPlan *plan = equation->plan;
    int rank = ts_equation_rank(equation);
    if (plan->is_lendable || plan->is_costly || rank == 0 ||
        plan->users.count > MOST_COUNTED_USES) {
        return;
    }
    TsInterval *kept = ts_arena_allocate(analysis->arena, (gsize)rank * sizeof *kept);
    for (int axis = 0; axis < rank; axis++) {
        kept[axis] = TS_NO_INTEGERS;
    }
    TS_FOR_EACH (demand, plan->users) {
        if (!is_counted(demand)) {
            ts_box_extend(kept, rank, ts_contexts_demanded(analysis, demand));
        } else if (!repeats_earlier(&plan->users, demand_index)) {
            plan->use_count++;
        }
    }
    bool keeps_all = true;
    for (int axis = 0; axis < rank; axis++) {
        keeps_all =
            keeps_all && ts_interval_covers(kept[axis], ts_hull_interval(&plan->region, axis));
    }
    plan->use_count = keeps_all ? 0 : plan->use_count;
    plan->kept = plan->use_count > 0 && ts_box_volume(kept, rank) > 0 ? kept : NULL;
}

void ts_homes_choose(TsGraphAnalysis *analysis)
{
    const TsEquations *program = analysis->program;
    for (int number = program->knots.count - 1; number >= 0; number--) {
        place(program->knots.items[number]);
    }
    TS_FOR_EACH (node, program->nodes) {
        count_uses(analysis, node);
    }
}

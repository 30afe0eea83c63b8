/* How closely a region fits what is demanded: which contexts surely are, and how thinly they lie.
 */
#include "engines/equations/analysis/analysis.h"

#include <isl/space.h>

enum {
    MOST_ROUNDS = 6,
    PROBING_STEPS = 3,
    DENSE_GAP = 8,
};

static isl_set *certainly_demanded(const TsGraphAnalysis *analysis, const TsEquation *equation,
                                   isl_map *const *relations, bool from_within)
{
    isl_set *set = ts_contexts_none(analysis, equation);
    if (equation == analysis->program->system.result) {
        set = isl_set_complement(set);
    }
    TS_FOR_EACH (demand, equation->plan->users) {
        if (from_within || demand->from->plan->knot != equation->plan->knot) {
            set = isl_set_union(
                set, isl_set_apply(isl_set_copy(analysis->certain[demand->from->plan->number]),
                                   isl_map_copy(relations[demand->number])));
        }
    }
    return isl_set_coalesce(set);
}

/* Where the demands have an order, a set is certain if each of its contexts is demanded from
 * outside or by another of them. Drops the others from the region, as long as that soon ends. */
static bool settle(const TsGraphAnalysis *analysis, const TsKnot *knot, isl_map *const *relations)
{
    TS_FOR_EACH (equation, knot->equations) {
        analysis->certain[equation->plan->number] =
            ts_contexts_of_hull(analysis, equation, &equation->plan->region);
    }
    bool is_settled = false;
    for (int round = 0; round < MOST_ROUNDS && !is_settled; round++) {
        is_settled = true;
        TS_FOR_EACH (equation, knot->equations) {
            isl_set **certain = &analysis->certain[equation->plan->number];
            isl_set *supported = certainly_demanded(analysis, equation, relations, true);
            is_settled = is_settled && isl_set_is_subset(*certain, supported) == isl_bool_true;
            *certain = isl_set_coalesce(isl_set_intersect(*certain, supported));
        }
    }
    return is_settled;
}

static void find_certain(TsGraphAnalysis *analysis)
{
    const TsEquations *program = analysis->program;
    analysis->certain =
        ts_arena_allocate(analysis->scratch, (gsize)program->nodes.count * sizeof(isl_set *));
    isl_map **relations =
        ts_arena_allocate(analysis->scratch, (gsize)program->demands.count * sizeof(isl_map *));
    TS_FOR_EACH (node, program->nodes) {
        ts_relations_find(analysis, node, true, relations);
    }
    for (int number = program->knots.count - 1; number >= 0; number--) {
        const TsKnot *knot = program->knots.items[number];
        if (knot->inner.count > 0 && knot->order != NULL && settle(analysis, knot, relations)) {
            continue;
        }
        TS_FOR_EACH (equation, knot->equations) {
            isl_set_free(analysis->certain[equation->plan->number]);
            analysis->certain[equation->plan->number] =
                certainly_demanded(analysis, equation, relations, false);
        }
    }
    for (int number = 0; number < program->demands.count; number++) {
        isl_map_free(relations[number]);
    }
}

bool ts_contexts_are_certain(TsGraphAnalysis *analysis, const TsEquation *equation,
                             isl_set *contexts)
{
    if (analysis->certain == NULL) {
        find_certain(analysis);
    }
    bool are_certain =
        isl_set_is_subset(contexts, analysis->certain[equation->plan->number]) == isl_bool_true;
    isl_set_free(contexts);
    return are_certain;
}

/* ---- Sparseness ---- */

static bool has_close_indices(isl_set *contexts, int rank, int axis)
{
    isl_set *indices = isl_set_project_out(isl_set_copy(contexts), isl_dim_set, (unsigned)axis + 1,
                                           (unsigned)(rank - axis - 1));
    indices = isl_set_project_out(indices, isl_dim_set, 0, (unsigned)axis);
    isl_set *gaps = isl_map_deltas(isl_map_from_domain_and_range(isl_set_copy(indices), indices));
    gaps = isl_set_lower_bound_si(gaps, isl_dim_set, 0, 1);
    gaps = isl_set_upper_bound_si(gaps, isl_dim_set, 0, DENSE_GAP);
    bool has_close = isl_set_is_empty(gaps) == isl_bool_false;
    isl_set_free(gaps);
    return has_close;
}

/* Follows the demands for a few steps. An axis on which no two indices have then come close is
 * taken to be visited only here and there. */
double ts_knot_sparseness(const TsGraphAnalysis *analysis, const TsKnot *knot)
{
    isl_set **reached = ts_arena_allocate(analysis->scratch, (gsize)analysis->program->nodes.count *
                                                                 sizeof(isl_set *));
    TS_FOR_EACH (equation, knot->equations) {
        isl_set *set = ts_contexts_none(analysis, equation);
        TS_FOR_EACH (demand, equation->plan->users) {
            if (demand->from->plan->knot != knot) {
                set = isl_set_union(set, ts_contexts_demanded(analysis, demand));
            }
        }
        reached[equation->plan->number] = set;
    }
    for (int step = 0; step < PROBING_STEPS; step++) {
        TS_FOR_EACH (demand, knot->inner) {
            isl_set *next = isl_set_apply(isl_set_copy(reached[demand->from->plan->number]),
                                          isl_map_copy(analysis->relations[demand->number]));
            isl_set **known = &reached[demand->to->plan->number];
            *known = isl_set_coalesce(isl_set_union(*known, next));
        }
    }
    double most = 1;
    TS_FOR_EACH (equation, knot->equations) {
        double factor = 1;
        int rank = ts_equation_rank(equation);
        for (int axis = 0; axis < rank; axis++) {
            if (!has_close_indices(reached[equation->plan->number], rank, axis)) {
                factor *= ts_interval_size(ts_hull_interval(&equation->plan->region, axis));
            }
        }
        most = MAX(most, factor);
        isl_set_free(reached[equation->plan->number]);
    }
    return most;
}

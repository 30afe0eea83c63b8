/* Loops that follow the dependences, in the manner of Allen and Kennedy: a loop takes the
 * dependences that it carries out of the graph, and what is left falls into smaller components. */
#include "engines/equations/analysis/analysis.h"

#include "ir/cycles.h"

/* A demand as a set of pairs of contexts: the axes of its equation, then those of the demanded. */
typedef struct Link {
    const TsDemand *demand;
    isl_set *pairs;
} Link;

typedef TS_LIST(Link) Links;

typedef struct Candidate {
    int dimension;
    int direction; /* 0 if dependences point both ways */
    bool is_parallel;
    bool carries_all;
    double extent;
} Candidate;

static bool is_among(TsEquationList equations, const TsEquation *wanted)
{
    TS_FOR_EACH (equation, equations) {
        if (equation == wanted) {
            return true;
        }
    }
    return false;
}

static Link link_of(const TsGraphAnalysis *analysis, const TsDemand *demand)
{
    isl_map *relation = isl_map_intersect_domain(
        isl_map_copy(analysis->relations[demand->number]),
        ts_contexts_of_hull(analysis, demand->from, &demand->from->plan->region));
    return (Link){demand, isl_set_flatten(isl_map_wrap(relation))};
}

/* Takes the link. */
static void add_link(const TsGraphAnalysis *analysis, Links *links, Link link)
{
    if (isl_set_is_empty(link.pairs) == isl_bool_true) {
        isl_set_free(link.pairs);
    } else {
        TS_PUSH(analysis->scratch, links, link);
    }
}

static void free_links(Links links)
{
    TS_FOR_EACH (link, links) {
        isl_set_free(link.pairs);
    }
}

static TsFace difference_along(const TsDemand *demand, int dimension, int sign)
{
    return (TsFace){.axis = ts_axis_of_dimension(demand->from->dimensions, dimension),
                    .sign = sign,
                    .other = ts_equation_rank(demand->from) +
                             ts_axis_of_dimension(demand->to->dimensions, dimension),
                    .other_sign = -sign};
}

static TsInterval distance_of(Link link, int dimension)
{
    gint64 offset = 0;
    int axis = ts_axis_of_dimension(link.demand->to->dimensions, dimension);
    if (ts_term_offset(link.demand->reference->operands.items[axis], dimension, &offset) &&
        offset != G_MININT64) {
        return (TsInterval){-offset, -offset};
    }
    TsFace faces[] = {difference_along(link.demand, dimension, -1),
                      difference_along(link.demand, dimension, 1)};
    ts_face_fit(&faces[0], link.pairs);
    ts_face_fit(&faces[1], link.pairs);
    return ts_hull_interval(&(TsHull){false, {faces, 2, 2}}, 0);
}

TsInterval ts_demand_distance(const TsGraphAnalysis *analysis, const TsDemand *demand,
                              int dimension)
{
    Link link = link_of(analysis, demand);
    TsInterval distance = isl_set_is_empty(link.pairs) == isl_bool_true
                              ? TS_NO_INTEGERS
                              : distance_of(link, dimension);
    isl_set_free(link.pairs);
    return distance;
}

static Candidate candidate_for(TsEquationList equations, Links links, int dimension)
{
    TsInterval all = TS_NO_INTEGERS;
    TS_FOR_EACH (link, links) {
        all = ts_interval_join(all, distance_of(link, dimension));
    }
    Candidate candidate = {.dimension = dimension,
                           .is_parallel = all.low >= 0 && all.high <= 0,
                           .extent = ts_interval_size(ts_equations_range(equations, dimension))};
    if (all.low >= 0 || all.high <= 0) {
        candidate.direction = all.low >= 0 ? 1 : -1;
    }
    candidate.carries_all = !candidate.is_parallel && !ts_interval_holds(all, 0);
    return candidate;
}

/* The outermost loop should carry dependences, since only its steps can be forgotten. Within it,
 * parallel loops go outside, for the ranks to divide. */
static bool is_better(Candidate candidate, Candidate best, bool is_outermost)
{
    if (candidate.direction == 0 || best.direction == 0) {
        return candidate.direction != 0;
    }
    if (candidate.is_parallel != best.is_parallel) {
        return candidate.is_parallel != is_outermost;
    }
    if (candidate.carries_all != best.carries_all) {
        return candidate.carries_all;
    }
    return candidate.extent * 2 >= best.extent;
}

static TsOrder *order_within(const TsGraphAnalysis *analysis, TsEquationList equations, Links links,
                             TsDimensionSet looped);

static bool order_body(const TsGraphAnalysis *analysis, TsOrder *loop, Links links,
                       TsDimensionSet looped)
{
    TsArena *scratch = analysis->scratch;
    TsEquationList equations = loop->equations;
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (equation, equations) {
        g_hash_table_insert(positions, equation, GINT_TO_POINTER(equation_index));
    }
    TsVertices *successors =
        ts_arena_allocate(scratch, (gsize)equations.count * sizeof(TsVertices));
    TS_FOR_EACH (link, links) {
        int from = GPOINTER_TO_INT(g_hash_table_lookup(positions, link.demand->from));
        TS_PUSH(scratch, &successors[from],
                GPOINTER_TO_INT(g_hash_table_lookup(positions, link.demand->to)));
    }
    TsVertexGroups components = ts_strong_components(scratch, successors, equations.count);
    TS_FOR_EACH (component, components) {
        TsEquationList members = {0};
        TS_FOR_EACH (position, component) {
            TS_PUSH(analysis->arena, &members, equations.items[position]);
        }
        Links inner = {0};
        TS_FOR_EACH (link, links) {
            if (is_among(members, link.demand->from) && is_among(members, link.demand->to)) {
                TS_PUSH(scratch, &inner, link);
            }
        }
        TsOrder *part = order_within(analysis, members, inner, looped);
        if (part == NULL) {
            return false;
        }
        TS_PUSH(analysis->arena, &loop->body, part);
    }
    return true;
}

static bool is_permutable(const TsOrder *loop, Links links)
{
    for (const TsOrder *inner = ts_order_only_child(loop); inner != NULL;
         inner = ts_order_only_child(inner)) {
        TS_FOR_EACH (link, links) {
            TsInterval distance = distance_of(link, inner->dimension);
            if (inner->direction > 0 ? distance.low < 0 : distance.high > 0) {
                return false;
            }
        }
    }
    return true;
}

/* `links` are those among the equations that no loop over `looped` carries. */
static TsOrder *order_within(const TsGraphAnalysis *analysis, TsEquationList equations, Links links,
                             TsDimensionSet looped)
{
    g_assert(equations.items != NULL);
    TsOrder *order = TS_NEW(analysis->arena, TsOrder);
    order->equations = equations;
    TsDimensionSet common = ~looped;
    TS_FOR_EACH (equation, equations) {
        common &= equation->dimensions;
    }
    if (common == 0) {
        order->equation = equations.items[0];
        return equations.count == 1 && links.count == 0 ? order : NULL;
    }
    Candidate best = {0};
    for (int axis = 0; axis < ts_dimensions_count(common); axis++) {
        Candidate candidate = candidate_for(equations, links, ts_dimension_of_axis(common, axis));
        best = is_better(candidate, best, looped == 0) ? candidate : best;
    }
    if (best.direction == 0) {
        return NULL;
    }
    order->dimension = best.dimension;
    order->direction = best.direction;
    order->is_parallel = best.is_parallel;
    Links left = {0};
    TS_FOR_EACH (link, links) {
        TsFace same = difference_along(link.demand, best.dimension, 1);
        isl_set *pairs = isl_set_equate(isl_set_copy(link.pairs), isl_dim_set, same.axis,
                                        isl_dim_set, same.other);
        add_link(analysis, &left, (Link){link.demand, pairs});
    }
    bool is_ordered = order_body(analysis, order, left, looped | TS_DIMENSION(best.dimension));
    free_links(left);
    order->is_permutable = is_ordered && is_permutable(order, links);
    return is_ordered ? order : NULL;
}

TsOrder *ts_order_find(const TsGraphAnalysis *analysis, TsEquationList equations)
{
    TsEquationList demanded = {0};
    TS_FOR_EACH (equation, equations) {
        if (!equation->plan->region.is_empty) {
            TS_PUSH(analysis->arena, &demanded, equation);
        }
    }
    if (demanded.count == 0) {
        return NULL;
    }
    Links links = {0};
    TS_FOR_EACH (equation, demanded) {
        TS_FOR_EACH (demand, equation->plan->demands) {
            if (is_among(demanded, demand->to)) {
                add_link(analysis, &links, link_of(analysis, demand));
            }
        }
    }
    TsOrder *order = order_within(analysis, demanded, links, 0);
    free_links(links);
    return order;
}

/* ---- What is parallel ---- */

static TsDimensionSet parallel_loops(const TsOrder *order)
{
    TsDimensionSet found = order->is_parallel ? TS_DIMENSION(order->dimension) : 0;
    TS_FOR_EACH (inner, order->body) {
        found |= parallel_loops(inner);
    }
    return found;
}

static TsDimensionSet wavefront_of(const TsOrder *order)
{
    while (order != NULL && !(ts_order_carries(order) && order->is_permutable)) {
        order = ts_order_only_child(order);
    }
    TsDimensionSet found = 0;
    for (; order != NULL; order = ts_order_only_child(order)) {
        found |= order->is_parallel ? 0 : TS_DIMENSION(order->dimension);
    }
    return ts_dimensions_count(found) > 1 ? found : 0;
}

static TsDimensionSet unchanged_by(const TsDemand *demand)
{
    TsDimensionSet unchanged = 0;
    TS_FOR_EACH (index, demand->reference->operands) {
        int dimension = ts_dimension_of_axis(demand->to->dimensions, index_index);
        gint64 offset = 0;
        if (ts_term_offset(index, dimension, &offset) && offset == 0) {
            unchanged |= TS_DIMENSION(dimension);
        }
    }
    return unchanged;
}

/* The most demands within the component that one evaluation makes at once. */
static int breadth_of(const TsTerm *term, const TsKnot *knot)
{
    int breadth = term->kind == TS_TERM_REFERENCE && term->equation->plan->knot == knot;
    TS_FOR_EACH (operand, term->operands) {
        int inner = breadth_of(operand, knot);
        bool waits = term->kind == TS_TERM_IF || term->kind == TS_TERM_LET;
        breadth = waits ? MAX(breadth, inner) : breadth + inner;
    }
    return breadth;
}

static bool branches(const TsKnot *knot)
{
    bool is_uniform = true;
    TS_FOR_EACH (demand, knot->inner) {
        is_uniform = is_uniform && demand->shift == TS_SHIFT_CONSTANT;
    }
    bool is_broad = false;
    TS_FOR_EACH (equation, knot->equations) {
        is_broad = is_broad || breadth_of(equation->body, knot) > 1;
    }
    return is_broad && !is_uniform && !knot->uses_places;
}

void ts_knot_order(const TsGraphAnalysis *analysis, TsKnot *knot)
{
    knot->order = ts_order_find(analysis, knot->equations);
    knot->independent = knot->equations.items[0]->dimensions;
    TS_FOR_EACH (demand, knot->inner) {
        knot->independent &= unchanged_by(demand);
    }
    if (knot->order != NULL && !knot->uses_places) {
        knot->stepwise = parallel_loops(knot->order) & ~knot->independent;
        knot->wavefront = wavefront_of(knot->order);
    }
    knot->branches = branches(knot);
}

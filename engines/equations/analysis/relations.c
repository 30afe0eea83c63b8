/* Demands as integer relations between contexts, under the conditions that lead to them. */
#include "engines/equations/analysis/analysis.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>

/* Beyond this, a bound counts as none. Sums of a few such indices cannot overflow. */
static const gint64 largest_bound = G_GINT64_CONSTANT(1) << 56;

typedef struct Walk {
    const TsGraphAnalysis *analysis;
    const TsEquation *equation;
    bool is_certain;
    isl_map **relations;
    int demand_count; /* that the walk has passed */
} Walk;

static isl_space *space_of(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    return isl_space_set_alloc(analysis->context, 0, (unsigned)ts_equation_rank(equation));
}

static isl_val *number(const TsGraphAnalysis *analysis, gint64 value)
{
    return isl_val_int_from_si(analysis->context, value);
}

static isl_set *everywhere(const Walk *walk)
{
    return isl_set_universe(space_of(walk->analysis, walk->equation));
}

isl_set *ts_contexts_none(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    return isl_set_empty(space_of(analysis, equation));
}

/* ---- Affine terms ---- */

static isl_set *where_may_be(const Walk *walk, const TsTerm *condition, bool outcome);

static isl_pw_aff *function_of(const Walk *walk, const TsTerm *term);

static isl_pw_aff *function_of_primitive(const Walk *walk, const TsTerm *term)
{
    isl_pw_aff *left = function_of(walk, term->operands.items[0]);
    if (term->operands.count == 1) {
        isl_pw_aff *negated = isl_pw_aff_neg(isl_pw_aff_copy(left));
        if (ts_term_is(term, TS_PRIMITIVE_ABSOLUTE)) {
            return isl_pw_aff_max(left, negated);
        }
        isl_pw_aff_free(left);
        return negated;
    }
    if (ts_term_is(term, TS_PRIMITIVE_MODULO)) {
        return isl_pw_aff_mod_val(left,
                                  number(walk->analysis, term->operands.items[1]->datum.integer));
    }
    isl_pw_aff *right = function_of(walk, term->operands.items[1]);
    switch (term->primitive->code) {
    case TS_PRIMITIVE_ADD:
        return isl_pw_aff_add(left, right);
    case TS_PRIMITIVE_SUBTRACT:
        return isl_pw_aff_sub(left, right);
    case TS_PRIMITIVE_MULTIPLY:
        return isl_pw_aff_mul(left, right);
    case TS_PRIMITIVE_DIVIDE:
        return isl_pw_aff_tdiv_q(left, right);
    case TS_PRIMITIVE_REMAINDER:
        return isl_pw_aff_tdiv_r(left, right);
    case TS_PRIMITIVE_LEAST:
        return isl_pw_aff_min(left, right);
    default:
        return isl_pw_aff_max(left, right);
    }
}

static isl_pw_aff *function_of(const Walk *walk, const TsTerm *term)
{
    if (term->kind == TS_TERM_CONSTANT) {
        return isl_pw_aff_val_on_domain(everywhere(walk),
                                        number(walk->analysis, term->datum.integer));
    }
    if (term->kind == TS_TERM_INDEX) {
        return isl_pw_aff_var_on_domain(
            isl_local_space_from_space(space_of(walk->analysis, walk->equation)), isl_dim_set,
            (unsigned)ts_axis_of_dimension(walk->equation->dimensions, term->dimension));
    }
    if (term->kind == TS_TERM_PRIMITIVE) {
        return function_of_primitive(walk, term);
    }
    TsTerm *const *operands = term->operands.items;
    return isl_pw_aff_union_add(
        isl_pw_aff_intersect_domain(function_of(walk, operands[1]),
                                    where_may_be(walk, operands[0], true)),
        isl_pw_aff_intersect_domain(function_of(walk, operands[2]),
                                    where_may_be(walk, operands[0], false)));
}

static isl_set *where_compares(const Walk *walk, const TsTerm *comparison, bool outcome)
{
    isl_pw_aff *left = function_of(walk, comparison->operands.items[0]);
    isl_pw_aff *right = function_of(walk, comparison->operands.items[1]);
    switch (comparison->primitive->operation) {
    case TS_OPERATION_EQUAL:
        return (outcome ? isl_pw_aff_eq_set : isl_pw_aff_ne_set)(left, right);
    case TS_OPERATION_NOT_EQUAL:
        return (outcome ? isl_pw_aff_ne_set : isl_pw_aff_eq_set)(left, right);
    case TS_OPERATION_LESS:
        return (outcome ? isl_pw_aff_lt_set : isl_pw_aff_ge_set)(left, right);
    case TS_OPERATION_LESS_EQUAL:
        return (outcome ? isl_pw_aff_le_set : isl_pw_aff_gt_set)(left, right);
    case TS_OPERATION_GREATER:
        return (outcome ? isl_pw_aff_gt_set : isl_pw_aff_le_set)(left, right);
    default:
        return (outcome ? isl_pw_aff_ge_set : isl_pw_aff_lt_set)(left, right);
    }
}

/* Exact for an affine condition. */
static isl_set *where_may_be(const Walk *walk, const TsTerm *condition, bool outcome)
{
    TsTerm *const *operands = condition->operands.items;
    if (condition->kind == TS_TERM_CONSTANT && (condition->datum.integer != 0) != outcome) {
        return ts_contexts_none(walk->analysis, walk->equation);
    }
    if (ts_term_is(condition, TS_PRIMITIVE_NOT)) {
        return where_may_be(walk, operands[0], !outcome);
    }
    if (ts_term_is(condition, TS_PRIMITIVE_COMPARE) && ts_term_is_affine(condition)) {
        return where_compares(walk, condition, outcome);
    }
    if (condition->kind != TS_TERM_IF) {
        return everywhere(walk);
    }
    isl_set *found = ts_contexts_none(walk->analysis, walk->equation);
    for (int branch = 1; branch <= 2 && found != NULL; branch++) {
        isl_set *within = where_may_be(walk, operands[branch], outcome);
        /* That keeps a chain of `and` or `or` from being walked twice at each level. */
        if (isl_set_plain_is_empty(within) == isl_bool_false) {
            bool decides = operands[branch]->kind == TS_TERM_CONSTANT;
            bool other_decides = operands[3 - branch]->kind == TS_TERM_CONSTANT &&
                                 (operands[3 - branch]->datum.integer != 0) == outcome;
            if (decides || !other_decides) {
                within = isl_set_intersect(within, where_may_be(walk, operands[0], branch == 1));
            }
        }
        found = isl_set_union(found, within);
    }
    return isl_set_coalesce(found);
}

/* ---- Demands ---- */

static isl_set *within(const TsGraphAnalysis *analysis, isl_set *set, int axis, TsInterval interval)
{
    if (interval.low != G_MININT64) {
        set = isl_set_lower_bound_val(set, isl_dim_set, (unsigned)axis,
                                      number(analysis, interval.low));
    }
    if (interval.high != G_MAXINT64) {
        set = isl_set_upper_bound_val(set, isl_dim_set, (unsigned)axis,
                                      number(analysis, interval.high));
    }
    return set;
}

static isl_map *relation_of_index(const Walk *walk, const TsTerm *index)
{
    if (ts_term_is_affine(index)) {
        return isl_map_from_pw_aff(function_of(walk, index));
    }
    isl_space *space = isl_space_set_alloc(walk->analysis->context, 0, 1);
    isl_set *values = walk->is_certain ? isl_set_empty(space) : isl_set_universe(space);
    return isl_map_from_domain_and_range(everywhere(walk),
                                         within(walk->analysis, values, 0, index->values));
}

static isl_set *where_taken(const Walk *walk, const TsTerm *condition, bool outcome)
{
    if (!walk->is_certain || ts_term_is_affine(condition)) {
        return where_may_be(walk, condition, outcome);
    }
    return isl_set_complement(where_may_be(walk, condition, !outcome));
}

static void visit(Walk *walk, const TsTerm *term, isl_set *guard)
{
    if (term->kind == TS_TERM_REFERENCE) {
        isl_map *relation = isl_map_from_domain(isl_set_copy(guard));
        TS_FOR_EACH (index, term->operands) {
            relation = isl_map_flat_range_product(relation, relation_of_index(walk, index));
        }
        const TsDemand *demand = walk->equation->plan->demands.items[walk->demand_count++];
        walk->relations[demand->number] = relation;
        return;
    }
    TS_FOR_EACH (operand, term->operands) {
        if (operand->demand_count == 0) {
            continue;
        }
        isl_set *inner = isl_set_copy(guard);
        if (term->kind == TS_TERM_IF && operand_index > 0) {
            inner = isl_set_intersect(
                inner, where_taken(walk, term->operands.items[0], operand_index == 1));
        }
        visit(walk, operand, inner);
        isl_set_free(inner);
    }
}

void ts_relations_find(const TsGraphAnalysis *analysis, const TsEquation *equation, bool is_certain,
                       isl_map **relations)
{
    Walk walk = {analysis, equation, is_certain, relations, 0};
    isl_set *guard = everywhere(&walk);
    visit(&walk, equation->body, guard);
    isl_set_free(guard);
}

/* ---- Hulls ---- */

static isl_aff *direction_of(const TsFace *face, isl_space *space)
{
    isl_aff *direction = isl_aff_zero_on_domain(isl_local_space_from_space(space));
    direction = isl_aff_set_coefficient_si(direction, isl_dim_in, face->axis, face->sign);
    return face->other_sign == 0
               ? direction
               : isl_aff_set_coefficient_si(direction, isl_dim_in, face->other, face->other_sign);
}

isl_set *ts_contexts_of_hull(const TsGraphAnalysis *analysis, const TsEquation *equation,
                             const TsHull *hull)
{
    if (hull->is_empty) {
        return ts_contexts_none(analysis, equation);
    }
    isl_basic_set *set = isl_basic_set_universe(space_of(analysis, equation));
    TS_FOR_EACH (face, hull->faces) {
        if (face.is_bounded) {
            isl_aff *slack = isl_aff_neg(direction_of(&face, space_of(analysis, equation)));
            slack = isl_aff_set_constant_val(slack, number(analysis, face.most));
            set = isl_basic_set_add_constraint(set, isl_inequality_from_aff(slack));
        }
    }
    return isl_set_from_basic_set(isl_basic_set_remove_redundancies(set));
}

isl_set *ts_contexts_of_box(const TsGraphAnalysis *analysis, const TsEquation *equation,
                            const TsInterval *box)
{
    isl_set *set = isl_set_universe(space_of(analysis, equation));
    for (int axis = 0; axis < ts_equation_rank(equation); axis++) {
        set = within(analysis, set, axis, box[axis]);
    }
    return set;
}

isl_set *ts_contexts_demanded(const TsGraphAnalysis *analysis, const TsDemand *demand)
{
    return isl_set_apply(ts_contexts_of_hull(analysis, demand->from, &demand->from->plan->region),
                         isl_map_copy(analysis->relations[demand->number]));
}

void ts_face_fit(TsFace *face, isl_set *set)
{
    isl_aff *direction = direction_of(face, isl_set_get_space(set));
    isl_val *most = isl_set_max_val(set, direction);
    face->is_bounded =
        isl_val_is_int(most) == isl_bool_true && isl_val_cmp_si(most, largest_bound) < 0;
    face->most = 0;
    if (face->is_bounded) {
        face->most =
            isl_val_cmp_si(most, -largest_bound) > 0 ? isl_val_get_num_si(most) : -largest_bound;
    }
    isl_val_free(most);
    isl_aff_free(direction);
}

void ts_box_extend(TsInterval *box, int rank, isl_set *set)
{
    bool is_empty = isl_set_is_empty(set) == isl_bool_true;
    for (int axis = 0; axis < rank && !is_empty; axis++) {
        TsFace faces[] = {{.axis = axis, .sign = -1}, {.axis = axis, .sign = 1}};
        ts_face_fit(&faces[0], set);
        ts_face_fit(&faces[1], set);
        box[axis] =
            ts_interval_join(box[axis], ts_hull_interval(&(TsHull){false, {faces, 2, 2}}, 0));
    }
    isl_set_free(set);
}

/* The executing set of a nest: which loops follow which axes of its home, and whether the tiles
 * that this gives are independent of each other. */
#include "engines/partition/patterns/patterns.h"

#include "engines/partition/dealing.h"
#include "engines/partition/merges.h"

int ts_plan_coordinate_of(const TsPlan *plan, const TsStatement *loop)
{
    TS_FOR_EACH (coordinate, plan->region->coordinates) {
        TS_FOR_EACH (id, coordinate.loops) {
            if (id == loop->id) {
                return coordinate_index;
            }
        }
    }
    return -1;
}

TsStatement *ts_plan_loop_around(const TsPlan *plan, const TsAccess *access, int coordinate)
{
    TS_FOR_EACH (loop, access->loops) {
        if (ts_plan_coordinate_of(plan, loop) == coordinate) {
            return loop;
        }
    }
    return NULL;
}

bool ts_plan_covers(const TsPlan *plan, const TsAccess *access)
{
    TS_FOR_EACH (coordinate, plan->region->coordinates) {
        if (coordinate.loops.count > 0 &&
            ts_plan_loop_around(plan, access, coordinate_index) == NULL) {
            return false;
        }
    }
    return true;
}

static const TsSymbol *distributed_private(const TsVerdict *verdict)
{
    TS_FOR_EACH (private, verdict->privates) {
        if (private.variable->is_distributed) {
            return private.variable;
        }
    }
    return NULL;
}

static const TsSymbol *distributed_temporary(const TsVerdict *verdict)
{
    TS_FOR_EACH (reduction, verdict->reductions) {
        if (reduction.variable->is_distributed) {
            return reduction.variable;
        }
    }
    return distributed_private(verdict);
}

static bool has_integer_bounds(const TsStatement *loop)
{
    return loop->target->type.category == TS_TYPE_INTEGER &&
           loop->first->type.category == TS_TYPE_INTEGER &&
           loop->last->type.category == TS_TYPE_INTEGER;
}

bool ts_plan_loop_is_free(const TsPlan *plan, TsStatement *loop)
{
    const TsVerdict *verdict = ts_nest_judge(plan->nest, loop);
    return verdict->is_parallel && distributed_temporary(verdict) == NULL &&
           has_integer_bounds(loop);
}

/* What joins the iterations of a loop that is not free must be dealt with between the tiles. */
static bool can_be_clipped(const TsPlan *plan, TsStatement *loop)
{
    const TsVerdict *verdict = ts_nest_judge(plan->nest, loop);
    return has_integer_bounds(loop) && distributed_private(verdict) == NULL &&
           (verdict->is_parallel || (plan->may_order && ts_pipeline_can_order(plan, loop)));
}

static bool holds_all_accesses(const TsPlan *plan, const TsStatement *loop, const TsSymbol *array)
{
    TS_FOR_EACH (access, plan->nest->accesses) {
        if (access->variable == array && !ts_access_lies_in(access, loop)) {
            return false;
        }
    }
    return true;
}

bool ts_plan_reduces_into(const TsPlan *plan, const TsSymbol *array, TsReductionKind *kind)
{
    TS_FOR_EACH (loop, plan->nest->loops) {
        if (!holds_all_accesses(plan, loop, array)) {
            continue;
        }
        TS_FOR_EACH (reduction, ts_nest_judge(plan->nest, loop)->reductions) {
            if (reduction.variable == array) {
                *kind = reduction.kind;
                return true;
            }
        }
    }
    return false;
}

static void explain_serial_loop(TsPlan *plan, TsStatement *loop)
{
    const TsVerdict *verdict = ts_nest_judge(plan->nest, loop);
    const TsSymbol *temporary = distributed_temporary(verdict);
    if (verdict->blockers.count > 0 && verdict->blockers.items[0].source != NULL) {
        ts_plan_fail_by_dependence(plan, verdict->blockers.items[0].source,
                                   verdict->blockers.items[0].sink);
    } else if (temporary != NULL) {
        ts_plan_fail(plan, "carried-dependence", loop->span,
                     "its iterations update the same elements of the distributed array `%s`",
                     temporary->name);
    } else {
        ts_plan_fail(plan, "carried-dependence",
                     (verdict->ordered != NULL ? verdict->ordered : loop)->span,
                     "its iterations must run in order");
    }
}

bool ts_home_bind_axis(TsPlan *plan, int axis)
{
    const TsAccess *home = plan->home;
    const TsExpression *subscript = home->subscript->operands.items[axis];
    if (subscript->kind == TS_EXPRESSION_WRAPPED) {
        subscript = subscript->operands.items[0];
    }
    TsAffine affine = {0};
    if (subscript->kind != TS_EXPRESSION_TRIPLET && subscript->rank == 0) {
        affine = ts_nest_affine(plan->nest, home->statement, subscript);
    }
    TsAffineTerm moving = {0};
    int loop_terms = 0;
    TS_FOR_EACH (term, affine.terms) {
        if (term.loop != NULL) {
            moving = term;
            loop_terms++;
        }
    }
    TsCoordinate coordinate = {.axis = axis, .scale = moving.coefficient};
    if (affine.is_affine && loop_terms <= 1) {
        coordinate.offset = ts_plan_invariant_part(plan, affine, home->is_conditional);
    }
    if (coordinate.offset == NULL ||
        (moving.loop != NULL && ts_plan_coordinate_of(plan, moving.loop) >= 0)) {
        return ts_plan_fail(plan, "irregular-subscript", subscript->span,
                            "subscript %d of `%s` does not follow one loop index", axis + 1,
                            home->variable->name);
    }
    if (plan->keeps_lines && !ts_work_arrays_are_private_to(plan->work_arrays, moving.loop)) {
        return ts_plan_fail(plan, "carried-dependence", subscript->span,
                            "its work arrays go along axis %d of `%s`", axis + 1,
                            home->variable->name);
    }
    if (moving.loop != NULL && !can_be_clipped(plan, moving.loop)) {
        explain_serial_loop(plan, moving.loop);
        return false;
    }
    if (moving.loop != NULL) {
        coordinate.range = ts_plan_loop_range(plan, moving.loop);
        plan->exact[plan->region->coordinates.count] = coordinate.range.first != NULL;
        TS_PUSH(plan->partitioner->builder.arena, &coordinate.loops, moving.loop->id);
        plan->loop_count++;
    }
    TS_PUSH(plan->partitioner->builder.arena, &plan->region->coordinates, coordinate);
    return true;
}

void ts_home_bind(TsPlan *plan)
{
    TsSymbol *array = plan->home->variable;
    plan->region = TS_NEW(plan->partitioner->builder.arena, TsRegion);
    plan->region->home = array;
    for (int axis = 0; axis < array->rank; axis++) {
        if ((array->distributed_axes & (1U << axis)) != 0 && !ts_home_bind_axis(plan, axis)) {
            plan->idle_axis = axis;
        }
    }
    if (plan->may_order && plan->idle_axis < 0) {
        ts_pipeline_bind_strips(plan);
    }
}

/* ---- Sibling loops ---- */

static bool is_reduction(const TsPlan *plan, const TsSymbol *variable)
{
    TS_FOR_EACH (reduction, ts_nest_judge(plan->nest, plan->nest->root)->reductions) {
        if (reduction.variable == variable) {
            return true;
        }
    }
    return false;
}

/* Such a write must happen once, where a write to a private variable may happen in every tile. */
static bool has_lasting_effect(const TsPlan *plan, const TsAccess *access)
{
    return ts_guards_have_site(plan->guards, access->statement) ||
           (access->writes &&
            (ts_access_is_distributed(access) || is_reduction(plan, access->variable)));
}

static void widen_range(TsPlan *plan, int position, const TsStatement *loop)
{
    TsBuilder *builder = &plan->partitioner->builder;
    TsRange *range = &plan->region->coordinates.items[position].range;
    TsRange other = ts_plan_loop_range(plan, loop);
    plan->exact[position] = false;
    if (range->first == NULL || other.first == NULL || !ts_linear_equals(range->step, 1) ||
        !ts_linear_equals(other.step, 1)) {
        *range = (TsRange){0};
        return;
    }
    if (!ts_expression_equal(range->first, other.first)) {
        range->first = ts_build_index_function(builder, "min", range->first, other.first);
    }
    if (!ts_expression_equal(range->last, other.last)) {
        range->last = ts_build_index_function(builder, "max", range->last, other.last);
    }
}

/* A loop over the same variable beside the home's is clipped as that one is. */
static bool bind_sibling(TsPlan *plan, const TsAccess *access, int position)
{
    const TsSymbol *index = ts_plan_loop_around(plan, plan->home, position)->target->symbol;
    TS_FOR_EACH (loop, access->loops) {
        if (loop->target->symbol == index && ts_plan_loop_is_free(plan, loop)) {
            TS_PUSH(plan->partitioner->builder.arena,
                    &plan->region->coordinates.items[position].loops, loop->id);
            widen_range(plan, position, loop);
            return true;
        }
    }
    return false;
}

static bool cover_effects(TsPlan *plan)
{
    bool root_is_bound = ts_plan_coordinate_of(plan, plan->nest->root) >= 0;
    TS_FOR_EACH (access, plan->nest->accesses) {
        if (!has_lasting_effect(plan, access)) {
            continue;
        }
        for (int position = 0; position < plan->region->coordinates.count; position++) {
            bool is_pin = plan->region->coordinates.items[position].loops.count == 0;
            if (!is_pin && ts_plan_loop_around(plan, access, position) == NULL &&
                (!root_is_bound || !bind_sibling(plan, access, position))) {
                return ts_plan_fail(
                    plan, "mixed-owners", access->designator->span,
                    "`%s` is %s outside the loop that `%s` is divided by", access->variable->name,
                    access->writes ? "written" : "used for output", plan->home->variable->name);
            }
        }
    }
    return true;
}

/* ---- Dependences between tiles ---- */

bool ts_boxes_share_coordinate(const TsBox *left, const TsBox *right, int rank, int coordinate)
{
    for (int axis = 0; axis < rank; axis++) {
        const TsRange *one = &left->ranges[axis];
        const TsRange *other = &right->ranges[axis];
        if (left->coordinates[axis] == coordinate && right->coordinates[axis] == coordinate &&
            left->scales[axis] == right->scales[axis] &&
            ((left->periodic_axes | right->periodic_axes) & (1U << axis)) == 0 &&
            ts_expression_equal(one->first, one->last) &&
            ts_expression_equal(one->first, other->first) &&
            ts_expression_equal(one->first, other->last)) {
            return true;
        }
    }
    return false;
}

/* Two tiles can meet only in different iterations of the clipped loop or of one outside it. */
static bool kept_apart_by_loop(const TsPlan *plan, const TsAccess *write, const TsAccess *other,
                               int coordinate)
{
    const TsStatement *clipped = ts_plan_loop_around(plan, write, coordinate);
    if (clipped == NULL || !ts_access_lies_in(other, clipped)) {
        return false;
    }
    TS_FOR_EACH (loop, write->loops) {
        if (!ts_plan_loop_is_free(plan, loop) &&
            (ts_nest_may_carry(plan->nest, write, other, loop) ||
             ts_nest_may_carry(plan->nest, other, write, loop))) {
            return false;
        }
        if (loop == clipped) {
            break;
        }
    }
    return true;
}

static bool may_join_tiles(const TsPlan *plan, int write_position, int other_position)
{
    const TsAccess *write = plan->nest->accesses.items[write_position];
    const TsAccess *other = plan->nest->accesses.items[other_position];
    bool is_same_array = write->variable == other->variable;
    if (other->name->reads_old_value ||
        (!is_same_array && !ts_symbols_may_alias(write->variable, other->variable))) {
        return false;
    }
    TS_FOR_EACH (coordinate, plan->region->coordinates) {
        bool is_apart =
            coordinate.loops.count == 0 ||
            (is_same_array &&
             ts_boxes_share_coordinate(&plan->boxes[write_position], &plan->boxes[other_position],
                                       write->variable->rank, coordinate_index)) ||
            kept_apart_by_loop(plan, write, other, coordinate_index);
        if (!is_apart) {
            return ts_nest_may_overlap(plan->nest, write, other);
        }
    }
    return false;
}

/* The owners' rounding would depend on how the contributions are grouped. */
static bool accumulate(TsPlan *plan, const TsSymbol *array)
{
    TsReductionKind kind = TS_REDUCTION_SUM;
    TsCategory category = array->type.category;
    bool rounds = category == TS_TYPE_REAL || category == TS_TYPE_COMPLEX;
    if (category >= TS_TYPE_CHARACTER || !ts_plan_reduces_into(plan, array, &kind) ||
        (plan->partitioner->options->reproducible && rounds && kind != TS_REDUCTION_MAX &&
         kind != TS_REDUCTION_MIN)) {
        return false;
    }
    TS_FOR_EACH (access, plan->nest->accesses) {
        if (access->variable == array) {
            plan->roles[access_index] = TS_WINDOW_ACCUMULATED;
        }
    }
    return true;
}

static bool join_tiles(TsPlan *plan, int write_position, int other_position)
{
    const TsSymbol *array = plan->nest->accesses.items[write_position]->variable;
    return array == plan->nest->accesses.items[other_position]->variable &&
           (plan->roles[write_position] == TS_WINDOW_ACCUMULATED || accumulate(plan, array) ||
            (plan->may_order && ts_pipeline_connect(plan, write_position, other_position)));
}

static bool check_tiles(TsPlan *plan)
{
    TS_FOR_EACH (write, plan->nest->accesses) {
        if (!write->writes || !ts_access_is_distributed(write)) {
            continue;
        }
        TS_FOR_EACH (other, plan->nest->accesses) {
            if (ts_access_is_distributed(other) && may_join_tiles(plan, write_index, other_index) &&
                !join_tiles(plan, write_index, other_index)) {
                return ts_plan_fail_by_dependence(plan, write, other);
            }
        }
    }
    return true;
}

/* ---- Whether it pays ---- */

/* As `k` has after `k = n - 1` in the nest. */
static bool has_one_value(const TsPlan *plan, const TsAccess *access, const TsExpression *subscript)
{
    if (ts_nest_is_invariant(plan->nest, subscript)) {
        return true;
    }
    bool is_scalar = subscript->rank == 0 && subscript->kind != TS_EXPRESSION_WRAPPED;
    TsAffine affine =
        is_scalar ? ts_nest_affine(plan->nest, access->statement, subscript) : (TsAffine){0};
    TS_FOR_EACH (term, affine.terms) {
        affine.is_affine = affine.is_affine && term.loop == NULL;
    }
    return affine.is_affine;
}

static bool mentions_index(const TsPlan *plan, const TsAccess *access, int axis,
                           const TsStatement *loop)
{
    const TsExpression *subscript = access->subscript->operands.items[axis];
    return ts_access_lies_in(access, loop) &&
           (ts_expression_mentions(subscript, loop->target->symbol) ||
            (subscript->kind != TS_EXPRESSION_TRIPLET && plan->loop_count == 0 &&
             !has_one_value(plan, access, subscript)));
}

/* If the root is not divided and walks along a spread axis, one rank would fetch for all of its
 * iterations at once. It is better run by all ranks, around smaller regions. */
static bool check_root(TsPlan *plan)
{
    TsStatement *root = plan->nest->root;
    if (ts_plan_coordinate_of(plan, root) >= 0) {
        return true;
    }
    if (plan->idle_axis >= 0 && (plan->loop_count == 0 || !ts_plan_loop_is_free(plan, root))) {
        return false;
    }
    if (plan->loop_count > 0 && ts_plan_loop_is_free(plan, root)) {
        return true;
    }
    TS_FOR_EACH (access, plan->nest->accesses) {
        for (int axis = 0; ts_access_is_distributed(access) && axis < access->variable->rank;
             axis++) {
            bool is_spread = (access->variable->distributed_axes & (1U << axis)) != 0;
            bool is_smaller = access->variable->rank < plan->home->variable->rank;
            if (is_spread && !is_smaller && plan->boxes[access_index].coordinates[axis] < 0 &&
                mentions_index(plan, access, axis, root)) {
                explain_serial_loop(plan, root);
                return false;
            }
        }
    }
    return true;
}

bool ts_home_check(TsPlan *plan)
{
    ts_dealing_bind(plan);
    if (!cover_effects(plan)) {
        return false;
    }
    const TsAccesses *accesses = &plan->nest->accesses;
    plan->boxes = ts_arena_allocate(plan->scratch, (gsize)accesses->count * sizeof(TsBox));
    plan->roles = ts_arena_allocate(plan->scratch, (gsize)accesses->count * sizeof(TsWindowRole));
    TS_FOR_EACH (access, *accesses) {
        if (ts_access_is_distributed(access)) {
            plan->boxes[access_index] = ts_box_of(plan, access);
        }
    }
    return check_root(plan) && check_tiles(plan);
}

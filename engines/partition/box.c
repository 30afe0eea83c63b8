/* The box of elements that an access touches: along each axis a multiple of a tile's index, plus
 * a range that is known before the nest. */
#include "engines/partition/partitioner.h"

/* The values of one integer expression. */
typedef struct Reach {
    int coordinate;
    gint64 scale;
    TsRange range;           /* of NULLs when not known */
    const TsStatement *loop; /* the only one whose index it follows */
    bool is_exact;
} Reach;

static const Reach UNKNOWN_REACH = {.coordinate = -1};

static bool add_loop(const TsPlan *plan, Reach *reach, TsAffineTerm term)
{
    TsBuilder *builder = &plan->partitioner->builder;
    TsRange range = ts_plan_loop_range(plan, term.loop);
    gint64 step = 0;
    if (range.first == NULL || !ts_expression_constant(range.step, &step) || step == 0) {
        return false;
    }
    bool ascends = (step > 0) == (term.coefficient > 0);
    TsRange *sum = &reach->range;
    if (reach->loop == NULL && reach->is_exact && (ascends || ABS(step) == 1)) {
        sum->step = ts_build_integer(builder, ABS(step * term.coefficient));
    } else {
        sum->step = ts_build_integer(builder, 1);
        reach->is_exact = false;
    }
    sum->first =
        ts_linear_sum(builder, sum->first, term.coefficient, ascends ? range.first : range.last, 0);
    sum->last =
        ts_linear_sum(builder, sum->last, term.coefficient, ascends ? range.last : range.first, 0);
    reach->loop = term.loop;
    return true;
}

static Reach affine_reach(const TsPlan *plan, const TsAccess *access, TsAffine affine)
{
    TsBuilder *builder = &plan->partitioner->builder;
    TsExpression *offset =
        affine.is_affine ? ts_plan_invariant_part(plan, affine, access->is_conditional) : NULL;
    if (offset == NULL) {
        return UNKNOWN_REACH;
    }
    Reach reach = {
        .coordinate = -1,
        .range = {offset, ts_expression_copy(builder->arena, offset), ts_build_integer(builder, 1)},
        .is_exact = true,
    };
    TS_FOR_EACH (term, affine.terms) {
        int coordinate = term.loop != NULL ? ts_plan_coordinate_of(plan, term.loop) : -1;
        if (coordinate >= 0 && reach.coordinate < 0) {
            reach.coordinate = coordinate;
            reach.scale = term.coefficient;
            reach.is_exact = plan->exact[coordinate];
            reach.loop = term.loop;
        }
    }
    const TsStatement *followed = reach.loop;
    TS_FOR_EACH (term, affine.terms) {
        if (term.loop != NULL && term.loop != followed && !add_loop(plan, &reach, term)) {
            return UNKNOWN_REACH;
        }
    }
    return reach;
}

static Reach scalar_reach(const TsPlan *plan, const TsAccess *access, const TsExpression *subscript)
{
    return affine_reach(plan, access, ts_nest_affine(plan->nest, access->statement, subscript));
}

static Reach band_reach(const TsPlan *plan, const TsAccess *access, const TsExpression *subscript)
{
    TsBuilder *builder = &plan->partitioner->builder;
    gint64 width = 0;
    Reach reach =
        affine_reach(plan, access, ts_nest_band(plan->nest, access->statement, subscript, &width));
    if (reach.range.first != NULL) {
        reach.range.last = ts_linear_sum(builder, reach.range.last, 0, NULL, width);
        reach.range.step = ts_build_integer(builder, 1);
        reach.is_exact = false;
    }
    return reach;
}

static Reach triplet_reach(const TsPlan *plan, const TsAccess *access, const TsExpression *triplet)
{
    TsExpression *const *parts = triplet->operands.items;
    gint64 step = 1;
    if (parts[2] != NULL && !ts_expression_constant(parts[2], &step)) {
        return UNKNOWN_REACH;
    }
    Reach low = scalar_reach(plan, access, parts[step > 0 ? 0 : 1]);
    Reach high = scalar_reach(plan, access, parts[step > 0 ? 1 : 0]);
    if (low.range.first == NULL || high.range.first == NULL || low.coordinate != high.coordinate ||
        low.scale != high.scale) {
        return UNKNOWN_REACH;
    }
    low.range.last = high.range.last;
    low.range.step = ts_build_integer(&plan->partitioner->builder, 1);
    low.is_exact = false;
    return low;
}

static Reach reach_of(const TsPlan *plan, const TsAccess *access, const TsExpression *subscript)
{
    if (subscript->kind == TS_EXPRESSION_TRIPLET) {
        return triplet_reach(plan, access, subscript);
    }
    if (subscript->kind == TS_EXPRESSION_WRAPPED) {
        subscript = subscript->operands.items[0];
    }
    return subscript->rank == 0 ? scalar_reach(plan, access, subscript) : UNKNOWN_REACH;
}

TsBox ts_box_of(const TsPlan *plan, const TsAccess *access)
{
    TsBox box = {.is_exact = !access->is_conditional};
    TsStatements followed = {0};
    TS_FOR_EACH (subscript, access->subscript->operands) {
        Reach reach = reach_of(plan, access, subscript);
        if (reach.range.first == NULL &&
            (access->variable->distributed_axes >> subscript_index & 1U) != 0) {
            reach = band_reach(plan, access, subscript);
        }
        box.coordinates[subscript_index] = reach.coordinate;
        box.scales[subscript_index] = reach.scale;
        box.ranges[subscript_index] = reach.range;
        if (subscript->kind == TS_EXPRESSION_WRAPPED) {
            box.periodic_axes |= 1U << subscript_index;
        }
        box.is_exact = box.is_exact && reach.is_exact;
        TS_FOR_EACH (loop, followed) {
            box.is_exact = box.is_exact && loop != reach.loop;
        }
        if (reach.loop != NULL) {
            TS_PUSH(plan->scratch, &followed, (TsStatement *)reach.loop);
        }
    }
    /* A loop that no subscript follows may have no iterations. */
    box.is_exact = box.is_exact && followed.count == access->loops.count;
    return box;
}

/* An order as DO loops, each within the bounds of its equations' regions. */
#include "engines/equations/lowering/lowering.h"

#include "ir/linear.h"

static const double least_split_volume = 32;

TsExpression *ts_write_within(TsLoopWriter *writer, int dimension, TsInterval wanted,
                              TsInterval known)
{
    TsBuilder *builder = writer->values.builder;
    TsExpression *condition = NULL;
    if (wanted.low == wanted.high && known.low < known.high) {
        return ts_build_binary(builder, TS_OPERATION_EQUAL, ts_loop_index(writer, dimension),
                               ts_build_integer(builder, wanted.low));
    }
    if (wanted.low > known.low) {
        condition =
            ts_build_binary(builder, TS_OPERATION_GREATER_EQUAL, ts_loop_index(writer, dimension),
                            ts_build_integer(builder, wanted.low));
    }
    if (wanted.high < known.high) {
        condition = ts_write_joined(builder, TS_OPERATION_AND, condition,
                                    ts_build_binary(builder, TS_OPERATION_LESS_EQUAL,
                                                    ts_loop_index(writer, dimension),
                                                    ts_build_integer(builder, wanted.high)));
    }
    return condition;
}

/* ---- Slopes: the faces of a region that involve two dimensions ---- */

static gint64 highest(TsInterval range, int sign)
{
    return sign > 0 ? range.high : -range.low;
}

static bool is_implied(const TsLoopWriter *writer, const TsIndexRanges *ranges, TsSlope slope)
{
    TS_FOR_EACH (kept, writer->slopes) {
        if (kept.dimension == slope.dimension && kept.sign == slope.sign &&
            kept.outer == slope.outer && kept.outer_sign == slope.outer_sign &&
            kept.most <= slope.most) {
            return true;
        }
    }
    return highest(ranges->of[slope.dimension], slope.sign) +
               highest(ranges->of[slope.outer], slope.outer_sign) <=
           slope.most;
}

/* Sets the least bound that holds for all the equations; false if there is none. */
static bool fit_slope(TsEquationList equations, TsSlope *slope)
{
    int fitted = 0;
    slope->most = G_MININT64;
    TS_FOR_EACH (equation, equations) {
        int axis = ts_axis_of_dimension(equation->dimensions, slope->dimension);
        int outer = ts_axis_of_dimension(equation->dimensions, slope->outer);
        TS_FOR_EACH (face, equation->plan->region.faces) {
            bool is_it = (face.axis == axis && face.sign == slope->sign && face.other == outer &&
                          face.other_sign == slope->outer_sign) ||
                         (face.axis == outer && face.sign == slope->outer_sign &&
                          face.other == axis && face.other_sign == slope->sign);
            if (is_it && face.is_bounded) {
                slope->most = MAX(slope->most, face.most);
                fitted++;
            }
        }
    }
    return fitted == equations.count;
}

/* Adds those between a dimension and the outer ones that do not hold yet. */
static void add_slopes(TsLoopWriter *writer, TsEquationList equations, const TsIndexRanges *ranges,
                       int dimension, TsDimensionSet outers)
{
    for (int axis = 0; axis < ts_dimensions_count(outers); axis++) {
        for (int signs = 0; signs < 4; signs++) {
            TsSlope slope = {dimension, signs < 2 ? -1 : 1, ts_dimension_of_axis(outers, axis),
                             signs % 2 == 0 ? -1 : 1, 0};
            if (fit_slope(equations, &slope) && !is_implied(writer, ranges, slope)) {
                TS_PUSH(writer->values.builder->arena, &writer->slopes, slope);
            }
        }
    }
}

/* The upper bound that it puts on its dimension, or with a negative sign the lower one. */
static TsExpression *bound_of(TsLoopWriter *writer, TsSlope slope)
{
    return ts_linear_sum(writer->values.builder, NULL, -slope.sign * slope.outer_sign,
                         ts_loop_index(writer, slope.outer), slope.sign * slope.most);
}

/* ---- Statements ---- */

static void deliver(TsValueWriter *values, TsExpression *value, TsStatements *out)
{
    TsLoopWriter *writer = (TsLoopWriter *)values;
    TS_PUSH(values->builder->arena, out,
            ts_build_assignment(values->builder, ts_shelf_element(writer, writer->equation, false),
                                value));
}

static void write_evaluation(TsLoopWriter *writer, const TsOrder *leaf, const TsIndexRanges *ranges,
                             TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    int kept_count = writer->slopes.count;
    TsDimensionList loops =
        ts_order_dimensions(builder->arena, writer->phase->order, leaf->equation);
    TsDimensionSet outers = leaf->equation->dimensions;
    TS_FOR_EACH (dimension, loops) {
        outers &= ~TS_DIMENSION(dimension);
        add_slopes(writer, leaf->equations, ranges, dimension, outers);
    }
    TsExpression *condition = NULL;
    for (int index = kept_count; index < writer->slopes.count; index++) {
        TsSlope slope = writer->slopes.items[index];
        condition = ts_write_joined(
            builder, TS_OPERATION_AND, condition,
            ts_build_binary(builder,
                            slope.sign > 0 ? TS_OPERATION_LESS_EQUAL : TS_OPERATION_GREATER_EQUAL,
                            ts_loop_index(writer, slope.dimension), bound_of(writer, slope)));
    }
    writer->slopes.count = kept_count;
    writer->equation = leaf->equation;
    writer->values.deliver = deliver;
    ts_write_body(&writer->values,
                  ts_term_specialize(builder->arena, leaf->equation->body, ranges->of),
                  ts_write_if(builder, out, condition));
}

static void clip(TsBuilder *builder, TsExpression **end, int sign, TsExpression *bound)
{
    *end = ts_build_index_function(builder, sign > 0 ? "min" : "max", *end, bound);
}

TsStatement *ts_write_loop(TsLoopWriter *writer, int dimension, int direction, TsInterval range,
                           int first_slope, TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    const TsPhaseOfLoops *phase = writer->phase;
    TsExpression *ends[] = {ts_build_integer(builder, range.low),
                            ts_build_integer(builder, range.high)};
    for (int index = first_slope; index < writer->slopes.count; index++) {
        TsSlope slope = writer->slopes.items[index];
        clip(builder, &ends[slope.sign > 0], slope.sign, bound_of(writer, slope));
    }
    if (phase->band > 0 && dimension == phase->order->dimension) {
        int onward = phase->order->direction;
        TsExpression *start = ts_build_name(builder, writer->band_start);
        clip(builder, &ends[onward > 0], onward,
             ts_linear_sum(builder, start, 0, NULL, onward * (phase->band - 1)));
        clip(builder, &ends[onward < 0], -onward, start);
    }
    TsStatement *loop = ts_build_do(builder, ts_loop_index(writer, dimension)->symbol,
                                    ends[direction < 0], ends[direction > 0], (TsStatements){0});
    loop->step = direction < 0 ? ts_build_integer(builder, -1) : NULL;
    TS_PUSH(builder->arena, out, loop);
    return loop;
}

void ts_write_independent(const TsLoopWriter *writer, TsStatement *loop, bool sets_doubt)
{
    TsArena *arena = writer->values.builder->arena;
    loop->assertion = TS_NEW(arena, TsAssertion);
    *loop->assertion = (TsAssertion){.span = loop->span, .independent = true};
    if (sets_doubt) {
        TS_PUSH(arena, &loop->assertion->reductions, writer->values.doubt);
    }
}

/* Whether only one loop lies in each of these, and they are for the partitioner to take together.
 */
static bool is_one_nest(const TsLoopWriter *writer, const TsOrder *order)
{
    if (order == writer->phase->order && writer->phase->band > 0 && !order->is_permutable) {
        return false;
    }
    while (ts_order_only_child(order) != NULL) {
        order = ts_order_only_child(order);
    }
    TS_FOR_EACH (part, order->body) {
        if (part->equation == NULL) {
            return false;
        }
    }
    return true;
}

/* `ranges` limits this loop and those in it. The loops that are perfectly nested are not split. */
static void write_plain(TsLoopWriter *writer, const TsOrder *order, TsIndexRanges ranges,
                        TsStatements *out)
{
    TsInterval *range = &ranges.of[order->dimension];
    *range = ts_interval_meet(*range, ts_equations_range(order->equations, order->dimension));
    int kept_count = writer->slopes.count;
    int doubt_count = writer->values.doubt_count;
    add_slopes(writer, order->equations, &ranges, order->dimension, ranges.looped);
    ranges.looped |= TS_DIMENSION(order->dimension);
    TsStatement *loop =
        ts_write_loop(writer, order->dimension, order->direction, *range, kept_count, out);
    if (ts_order_only_child(order) != NULL && is_one_nest(writer, order)) {
        write_plain(writer, ts_order_only_child(order), ranges, &loop->body);
    } else {
        ts_write_parts(writer, order, ranges, &loop->body);
    }
    if (order->is_parallel) {
        ts_write_independent(writer, loop, writer->values.doubt_count > doubt_count);
    }
    writer->slopes.count = kept_count;
}

/* The borders of each loop come before and after its core, which suits any permutable nest. */
static void write_pieces(TsLoopWriter *writer, const TsOrder *nest, const TsOrder *loop,
                         TsIndexRanges ranges, const TsInterval *core, TsStatements *out)
{
    if (loop == NULL) {
        write_plain(writer, nest, ranges, out);
        return;
    }
    TsInterval whole = ranges.of[loop->dimension];
    TsInterval middle = core[loop->dimension];
    TsInterval parts[] = {{whole.low, middle.low - 1}, middle, {middle.high + 1, whole.high}};
    for (int index = 0; index < 3; index++) {
        ranges.of[loop->dimension] = parts[loop->direction > 0 ? index : 2 - index];
        if (!ts_interval_is_empty(ranges.of[loop->dimension])) {
            write_pieces(writer, nest, index == 1 ? ts_order_only_child(loop) : NULL, ranges, core,
                         out);
        }
    }
}

/* The part of the outer loops' ranges that lies outside the core, if that is one interval. */
static TsIndexRanges outside_of(TsIndexRanges ranges, const TsInterval *core)
{
    TsIndexRanges rest = ranges;
    int border_count = 0;
    for (int axis = 0; axis < ts_dimensions_count(ranges.looped); axis++) {
        int dimension = ts_dimension_of_axis(ranges.looped, axis);
        if (core[dimension].low > ranges.of[dimension].low) {
            rest.of[dimension].high = core[dimension].low - 1;
            border_count++;
        }
        if (core[dimension].high < ranges.of[dimension].high) {
            rest.of[dimension].low = core[dimension].high + 1;
            border_count++;
        }
    }
    return border_count == 1 ? rest : ranges;
}

/* Narrows the outer ranges to `wanted`, and returns the condition for that, or NULL. */
static TsExpression *narrow(TsLoopWriter *writer, TsIndexRanges *ranges, const TsInterval *wanted)
{
    TsExpression *condition = NULL;
    for (int axis = 0; axis < ts_dimensions_count(ranges->looped); axis++) {
        int dimension = ts_dimension_of_axis(ranges->looped, axis);
        condition = ts_write_joined(
            writer->values.builder, TS_OPERATION_AND, condition,
            ts_write_within(writer, dimension, wanted[dimension], ranges->of[dimension]));
        ranges->of[dimension] = wanted[dimension];
    }
    return condition;
}

static void write_nest(TsLoopWriter *writer, const TsOrder *nest, TsIndexRanges ranges,
                       TsStatements *out)
{
    TsDimensionSet split = ranges.looped;
    double volume = 1;
    for (const TsOrder *loop = nest; loop != NULL; loop = ts_order_only_child(loop)) {
        ranges.of[loop->dimension] = ts_equations_range(nest->equations, loop->dimension);
        volume *= ts_interval_size(ranges.of[loop->dimension]);
        split |= loop == nest || nest->is_permutable ? TS_DIMENSION(loop->dimension) : 0;
    }
    TsIndexRanges core = ranges;
    ts_find_core(nest->equations, volume >= least_split_volume ? split : 0, core.of);
    TsIndexRanges rest = outside_of(ranges, core.of);
    TsExpression *condition = narrow(writer, &ranges, core.of);
    write_pieces(writer, nest, nest, ranges, core.of,
                 ts_write_if(writer->values.builder, out, condition));
    if (condition != NULL) {
        write_plain(writer, nest, rest, &out->items[out->count - 1]->otherwise);
    }
}

void ts_write_order(TsLoopWriter *writer, const TsOrder *order, TsIndexRanges ranges,
                    TsStatements *out)
{
    writer->values.builder->origin = order->equations.items[0]->span;
    if (order->equation != NULL) {
        write_evaluation(writer, order, &ranges, out);
    } else if (is_one_nest(writer, order)) {
        write_nest(writer, order, ranges, out);
    } else {
        write_plain(writer, order, ranges, out);
    }
}

void ts_write_parts(TsLoopWriter *writer, const TsOrder *loop, TsIndexRanges ranges,
                    TsStatements *out)
{
    TS_FOR_EACH (part, loop->body) {
        TsIndexRanges wanted = ranges;
        bool is_reached = true;
        for (int axis = 0; axis < ts_dimensions_count(ranges.looped); axis++) {
            int dimension = ts_dimension_of_axis(ranges.looped, axis);
            wanted.of[dimension] = ts_interval_meet(ranges.of[dimension],
                                                    ts_equations_range(part->equations, dimension));
            is_reached = is_reached && !ts_interval_is_empty(wanted.of[dimension]);
        }
        if (is_reached) {
            TsIndexRanges inner = ranges;
            TsExpression *condition = narrow(writer, &inner, wanted.of);
            ts_write_order(writer, part, inner,
                           ts_write_if(writer->values.builder, out, condition));
        }
    }
}

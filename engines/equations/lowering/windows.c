/* A phase of loops with its outer one, which moves the windows on and saves what later phases read.
 */
#include "engines/equations/lowering/lowering.h"

#include "ir/linear.h"
#include "ir/tree.h"

static const double least_reported_volume = 2e8;
static const double values_between_reports = 1 << 24;

static bool is_windowed(const TsEquation *equation)
{
    return equation->plan->history >= 0;
}

/* Opens independent loops over a box of the equation's contexts, and returns their body. */
static TsStatements *open_box(TsLoopWriter *writer, const TsEquation *equation,
                              const TsInterval *box, int skipped, TsStatements *out)
{
    TsDimensionList loops =
        ts_order_dimensions(writer->values.builder->arena, writer->phase->order, equation);
    writer->values.builder->origin = equation->span;
    for (int index = loops.count - 1; index >= 0; index--) {
        int dimension = loops.items[index];
        if (dimension != skipped) {
            TsStatement *loop = ts_write_loop(
                writer, dimension, 1, box[ts_axis_of_dimension(equation->dimensions, dimension)],
                writer->slopes.count, out);
            ts_write_independent(writer, loop, false);
            out = &loop->body;
        }
    }
    return out;
}

static void write_copy(TsLoopWriter *writer, const TsEquation *equation, int skipped,
                       TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    out = open_box(writer, equation, equation->plan->wanted, skipped, out);
    TS_PUSH(builder->arena, out,
            ts_build_assignment(builder, ts_shelf_element(writer, equation, true),
                                ts_shelf_element(writer, equation, false)));
}

static TsInterval steps_wanted(const TsEquation *equation, int dimension)
{
    return equation->plan->wanted[ts_axis_of_dimension(equation->dimensions, dimension)];
}

/* Ends a step of the outer loop, which covers `steps` of its dimension. */
static void end_step(TsLoopWriter *writer, TsStatement *loop, gint64 steps, bool sets_doubt)
{
    TsBuilder *builder = writer->values.builder;
    const TsPhaseOfLoops *phase = writer->phase;
    builder->origin = loop->span;
    if (sets_doubt) {
        TsStatement *leave = ts_build_statement(builder, TS_STATEMENT_EXIT);
        leave->construct = loop->id;
        TsStatements *body =
            ts_write_if(builder, &loop->body, ts_build_name(builder, writer->values.doubt));
        TS_PUSH(builder->arena, body, leave);
    }
    double volume = 0;
    TS_FOR_EACH (equation, phase->equations) {
        volume += ts_equation_volume(equation);
    }
    if (volume < least_reported_volume) {
        return;
    }
    double count = ts_interval_size(ts_equations_range(phase->equations, phase->order->dimension));
    gint64 period = G_GINT64_CONSTANT(1)
                    << (g_bit_storage((gulong)(values_between_reports * count / volume) + 1) - 1);
    TsExpression *is_due = NULL;
    if (period > 1 && steps == 1) {
        TsExpression *rest = ts_build_index_function(
            builder, "iand", ts_expression_copy(builder->arena, loop->target),
            ts_write_wide(builder, period - 1));
        is_due = ts_build_binary(builder, TS_OPERATION_EQUAL, rest, ts_build_integer(builder, 0));
    }
    ts_write_call(builder, ts_write_if(builder, &loop->body, is_due), "ts_report_step",
                  TS_EXPRESSIONS(builder, ts_expression_copy(builder->arena, loop->target),
                                 ts_write_wide(builder, loop->first->value),
                                 ts_write_wide(builder, loop->last->value)));
}

static void write_ring(TsLoopWriter *writer, TsIndexRanges ranges, TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    const TsOrder *order = writer->phase->order;
    int dimension = order->dimension;
    int doubt_count = writer->values.doubt_count;
    TsInterval steps = ts_equations_range(order->equations, dimension);
    TsStatement *loop = ts_write_loop(writer, dimension, order->direction, steps, 0, out);
    ranges.of[dimension] = steps;
    ranges.looped = TS_DIMENSION(dimension);
    TsStatements body = {0};
    ts_write_parts(writer, order, ranges, &body);
    TS_FOR_EACH (equation, order->equations) {
        if (is_windowed(equation) && equation->plan->is_copied) {
            write_copy(writer, equation, dimension,
                       ts_write_if(builder, &body,
                                   ts_write_within(writer, dimension,
                                                   steps_wanted(equation, dimension), steps)));
        }
    }
    builder->origin = loop->span;
    TS_FOR_EACH (position, writer->positions) {
        TsExpression *step =
            ts_linear_sum(builder, ts_loop_index(writer, dimension), 0, NULL, position.offset);
        ts_write_assignment(builder, &loop->body, position.variable,
                            ts_build_index_function(builder, "modulo", step,
                                                    ts_write_wide(builder, position.ring)));
    }
    TS_FOR_EACH (statement, body) {
        TS_PUSH(builder->arena, &loop->body, statement);
    }
    end_step(writer, loop, 1, writer->values.doubt_count > doubt_count);
}

/* The last steps of this band become the history of the next. */
static void write_shift(TsLoopWriter *writer, const TsEquation *equation, TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    const TsPhaseOfLoops *phase = writer->phase;
    TsInterval box[TS_MOST_AXES];
    for (int axis = 0; axis < ts_equation_rank(equation); axis++) {
        box[axis] = ts_hull_interval(&equation->plan->region, axis);
    }
    out = open_box(writer, equation, box, phase->order->dimension, out);
    for (int back = 1; back <= equation->plan->history; back++) {
        TsExpression *places[] = {ts_shelf_element(writer, equation, false),
                                  ts_shelf_element(writer, equation, false)};
        for (int side = 0; side < 2; side++) {
            TsExpressions subscripts = places[side]->operands;
            subscripts.items[subscripts.count - 1] =
                ts_build_integer(builder, phase->order->direction * (side * phase->band - back));
        }
        TS_PUSH(builder->arena, out, ts_build_assignment(builder, places[0], places[1]));
    }
}

/* Copying may take a collective, which would drain the pipeline in each band. */
static TsExpression *band_meets(TsLoopWriter *writer, TsInterval steps)
{
    TsBuilder *builder = writer->values.builder;
    gint64 reach = writer->phase->band - 1;
    bool rises = writer->phase->order->direction > 0;
    return ts_build_binary(
        builder, TS_OPERATION_AND,
        ts_build_binary(builder, TS_OPERATION_GREATER_EQUAL,
                        ts_build_name(builder, writer->band_start),
                        ts_build_integer(builder, steps.low - (rises ? reach : 0))),
        ts_build_binary(builder, TS_OPERATION_LESS_EQUAL,
                        ts_build_name(builder, writer->band_start),
                        ts_build_integer(builder, steps.high + (rises ? 0 : reach))));
}

static void write_bands(TsLoopWriter *writer, TsIndexRanges ranges, TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    const TsPhaseOfLoops *phase = writer->phase;
    const TsOrder *order = phase->order;
    int doubt_count = writer->values.doubt_count;
    TsInterval steps = ts_equations_range(order->equations, order->dimension);
    gint64 ends[] = {steps.low, steps.high};
    writer->band_start = ts_build_variable(builder, "band", ts_write_type(TS_VALUE_INTEGER), 0);
    TsStatement *loop = ts_build_do(
        builder, writer->band_start, ts_build_integer(builder, ends[order->direction < 0]),
        ts_build_integer(builder, ends[order->direction > 0]), (TsStatements){0});
    loop->step = ts_build_integer(builder, order->direction * phase->band);
    TS_PUSH(builder->arena, out, loop);
    ts_write_order(writer, order, ranges, &loop->body);
    TS_FOR_EACH (equation, order->equations) {
        if (equation->plan->is_copied) {
            write_copy(writer, equation, -1,
                       ts_write_if(builder, &loop->body,
                                   band_meets(writer, steps_wanted(equation, order->dimension))));
        }
        if (equation->plan->history > 0) {
            write_shift(writer, equation, &loop->body);
        }
    }
    end_step(writer, loop, phase->band, writer->values.doubt_count > doubt_count);
}

void ts_write_phase(TsLoopWriter *writer, TsStatements *out)
{
    const TsPhaseOfLoops *phase = writer->phase;
    TsIndexRanges ranges = {0};
    for (int dimension = 0; dimension < TS_MOST_DIMENSIONS; dimension++) {
        ranges.of[dimension] = TS_ALL_INTEGERS;
    }
    bool has_window = false;
    TS_FOR_EACH (equation, phase->equations) {
        has_window = has_window || is_windowed(equation);
    }
    writer->positions.count = 0;
    writer->values.builder->origin = phase->equations.items[0]->span;
    if (phase->band > 0) {
        write_bands(writer, ranges, out);
        return;
    }
    if (has_window) {
        write_ring(writer, ranges, out);
    } else {
        ts_write_order(writer, phase->order, ranges, out);
    }
    TS_FOR_EACH (equation, phase->equations) {
        if (!is_windowed(equation) && equation->plan->is_copied) {
            write_copy(writer, equation, -1, out);
        }
    }
}

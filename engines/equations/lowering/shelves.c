/* The arrays that hold the values of static equations, and their elements.
 *
 * Along the outer loop of a phase an array may hold only a window of steps. It is a ring, or, in a
 * pipeline, a band with the history before it: there the partitioner must see the distances. */
#include "engines/equations/lowering/lowering.h"

#include "ir/linear.h"

static TsSymbol *declare(TsBuilder *builder, const char *stem, TsType type, const TsInterval *box,
                         int rank)
{
    TsSymbol *array = ts_build_variable(builder, stem, type, rank);
    array->attributes = 0;
    array->shape = rank > 0 ? TS_SHAPE_EXPLICIT : TS_SHAPE_SCALAR;
    for (int axis = 0; axis < rank; axis++) {
        array->bounds[axis] = (TsBounds){ts_build_integer(builder, box[axis].low),
                                         ts_build_integer(builder, box[axis].high)};
    }
    return array;
}

static TsSymbol *declare_template(TsLoopWriter *writer)
{
    TsBuilder *builder = writer->values.builder;
    const TsPhaseOfLoops *phase = writer->phase;
    TsInterval range = ts_equations_range(phase->equations, phase->spread);
    const char *name = writer->values.unit->program->system.dimensions.items[phase->spread].name;
    TsSymbol *template = declare(builder, ts_write_stem(name, "_blocks"), (TsType){0}, &range, 1);
    template->kind = TS_SYMBOL_TEMPLATE;
    template->mapping = TS_NEW(builder->arena, TsMapping);
    *template->mapping = (TsMapping){.kind = TS_MAPPING_DISTRIBUTE, .span = builder->origin};
    TS_PUSH(builder->arena, &template->mapping->formats, ((TsFormat){TS_FORMAT_BLOCK, NULL}));
    return template;
}

static void align(TsBuilder *builder, TsSymbol *array, int axis, TsSymbol *template)
{
    array->mapping = TS_NEW(builder->arena, TsMapping);
    *array->mapping =
        (TsMapping){.kind = TS_MAPPING_ALIGN, .span = builder->origin, .target = template};
    TsAlignAxis aligned = {TS_ALIGN_AXIS, axis, ts_build_integer(builder, 1),
                           ts_build_integer(builder, 0)};
    TS_PUSH(builder->arena, &array->mapping->axes, aligned);
}

static TsInterval window_of(const TsPhaseOfLoops *phase, const TsEquation *equation, TsShelf *shelf)
{
    int history = equation->plan->history;
    if (phase->band > 0) {
        return phase->order->direction > 0 ? (TsInterval){-history, phase->band - 1}
                                           : (TsInterval){1 - phase->band, history};
    }
    /* Single values take no room to speak of, and a power of two needs no division. */
    shelf->ring =
        shelf->axes.count == 1 && history > 0 ? 1 << g_bit_storage((gulong)history) : history + 1;
    return (TsInterval){0, shelf->ring - 1};
}

static void declare_own(TsLoopWriter *writer, const TsEquation *equation, TsSymbol *template)
{
    TsBuilder *builder = writer->values.builder;
    TsShelf *shelf = &writer->shelves[equation->plan->number];
    TsInterval box[TS_MOST_AXES] = {0};
    shelf->axes = ts_order_dimensions(builder->arena, writer->phase->order, equation);
    TS_FOR_EACH (dimension, shelf->axes) {
        bool is_window = equation->plan->history >= 0 && dimension_index == shelf->axes.count - 1;
        box[dimension_index] = is_window ? window_of(writer->phase, equation, shelf)
                                         : ts_equation_range(equation, dimension);
    }
    shelf->axes.count -= shelf->ring == 1;
    shelf->own = declare(builder, ts_write_stem(equation->name, ""),
                         ts_write_stored_type(equation->type), box, shelf->axes.count);
    TS_FOR_EACH (dimension, shelf->axes) {
        if (dimension == writer->phase->spread) {
            align(builder, shelf->own, dimension_index, template);
        }
    }
}

static TsSymbol *declare_copy(TsLoopWriter *writer, const TsEquation *equation, const char *suffix)
{
    TsSymbol *copy = declare(writer->values.builder, ts_write_stem(equation->name, suffix),
                             ts_write_stored_type(equation->type), equation->plan->wanted,
                             ts_equation_rank(equation));
    writer->shelves[equation->plan->number].copy = copy;
    return copy;
}

void ts_shelves_declare(TsLoopWriter *writer)
{
    const TsPhaseOfLoops *phase = writer->phase;
    TsBuilder *builder = writer->values.builder;
    if (phase->filled != NULL && phase->filled->plan->wanted != NULL) {
        declare_copy(writer, phase->filled, "");
    }
    TsSymbol *template = phase->spread >= 0 ? declare_template(writer) : NULL;
    TS_FOR_EACH (equation, phase->equations) {
        builder->origin = equation->span;
        declare_own(writer, equation, template);
        TsSymbol *copy = equation->plan->is_copied ? declare_copy(writer, equation, "_kept") : NULL;
        if (copy != NULL && equation->plan->is_copy_spread) {
            align(builder, copy, ts_axis_of_dimension(equation->dimensions, phase->spread),
                  template);
        }
    }
}

TsExpression *ts_loop_index(TsLoopWriter *writer, int dimension)
{
    TsValueWriter *values = &writer->values;
    if (values->indices[dimension] == NULL) {
        const char *name = values->unit->program->system.dimensions.items[dimension].name;
        values->indices[dimension] = ts_build_variable(values->builder, ts_write_stem(name, ""),
                                                       ts_write_type(TS_VALUE_INTEGER), 0);
    }
    return ts_build_name(values->builder, values->indices[dimension]);
}

static TsExpression *ring_position(TsLoopWriter *writer, gint64 ring, TsExpression *step)
{
    TsBuilder *builder = writer->values.builder;
    gint64 offset = 0;
    if (!ts_linear_difference(step, ts_loop_index(writer, writer->phase->order->dimension),
                              &offset)) {
        return ts_build_index_function(builder, "modulo", step, ts_write_wide(builder, ring));
    }
    TS_FOR_EACH (position, writer->positions) {
        if (position.ring == ring && position.offset == offset) {
            return ts_build_name(builder, position.variable);
        }
    }
    TsSymbol *variable = ts_build_variable(builder, offset == 0 ? "now" : "before",
                                           ts_write_type(TS_VALUE_INTEGER), 0);
    TS_PUSH(builder->arena, &writer->positions, ((TsRingPosition){ring, offset, variable}));
    return ts_build_name(builder, variable);
}

static TsExpression *element_of(TsBuilder *builder, TsSymbol *array, TsExpressions subscripts)
{
    TsExpression *whole = ts_build_name(builder, array);
    return subscripts.count > 0 ? ts_build_subscript(builder, whole, subscripts) : whole;
}

static TsExpression *own_element(TsLoopWriter *writer, const TsEquation *equation,
                                 TsExpressions context)
{
    TsBuilder *builder = writer->values.builder;
    const TsShelf *shelf = &writer->shelves[equation->plan->number];
    TsExpressions subscripts = {0};
    TS_FOR_EACH (dimension, shelf->axes) {
        g_assert(context.items != NULL);
        TsExpression *index = context.items[ts_axis_of_dimension(equation->dimensions, dimension)];
        if (equation->plan->history >= 0 && dimension == writer->phase->order->dimension) {
            index = shelf->ring > 0 ? ring_position(writer, shelf->ring, index)
                                    : ts_linear_sum(builder, index, -1,
                                                    ts_build_name(builder, writer->band_start), 0);
        }
        TS_PUSH(builder->arena, &subscripts, index);
    }
    return element_of(builder, shelf->own, subscripts);
}

TsWritten ts_shelves_fetch(TsValueWriter *values, const TsTerm *reference, TsExpressions context,
                           TsSymbols flags, TsStatements *out)
{
    TsLoopWriter *writer = (TsLoopWriter *)values;
    const TsEquation *equation = reference->equation;
    const TsEquationPlan *plan = equation->plan;
    const TsShelf *shelf = &writer->shelves[plan->number];
    if (plan->phase != writer->phase && plan->wanted == NULL) {
        /* No context of the region comes here. */
        TsTerm *nothing =
            ts_term_constant(values->builder->arena,
                             reference->type == TS_VALUE_REAL ? TS_VALUE_REAL : TS_VALUE_INTEGER,
                             (TsDatum){0}, reference->span);
        return ts_write_named(values, ts_write_term(values, nothing, out), "unused", out);
    }
    bool reads_copy = plan->phase != writer->phase && shelf->copy != NULL;
    return (TsWritten){reads_copy ? element_of(values->builder, shelf->copy, context)
                                  : own_element(writer, equation, context),
                       flags};
}

TsExpression *ts_shelf_element(TsLoopWriter *writer, const TsEquation *equation, bool of_copy)
{
    TsBuilder *builder = writer->values.builder;
    TsExpressions context = {0};
    for (int axis = 0; axis < ts_equation_rank(equation); axis++) {
        TS_PUSH(builder->arena, &context,
                ts_loop_index(writer, ts_dimension_of_axis(equation->dimensions, axis)));
    }
    return of_copy ? element_of(builder, writer->shelves[equation->plan->number].copy, context)
                   : own_element(writer, equation, context);
}

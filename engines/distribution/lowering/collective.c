/* Handing array values to the runtime. */
#include "engines/distribution/lowering/collective.h"

#include "ir/linear.h"

TsStatement *ts_collective_call(TsBuilder *builder, const char *module, const char *name,
                                TsExpressions arguments)
{
    TsSymbol *routine = ts_build_import(builder, module, name, TS_SYMBOL_PROCEDURE);
    routine->attributes |= TS_ATTRIBUTE(COLLECTIVE);
    return ts_build_call_statement(builder, routine, arguments);
}

TsExpression *ts_collective_place(TsBuilder *builder)
{
    return ts_build_intrinsic(builder, "%place", ts_type(TS_TYPE_CHARACTER, 1), (TsExpressions){0});
}

const TsExpression *ts_expression_anchor(const TsExpression *expression)
{
    if (expression == NULL || expression->rank == 0) {
        return NULL;
    }
    if (ts_expression_is_view(expression)) {
        return expression;
    }
    if (ts_expression_is_intrinsic(expression, "cshift") ||
        ts_expression_is_intrinsic(expression, "eoshift")) {
        return ts_expression_anchor(ts_call_operand(expression, 0));
    }
    const TsExpression *anchor = NULL;
    for (int index = 0; anchor == NULL && index < expression->operands.count &&
                        ts_expression_is_elemental(expression);
         index++) {
        anchor = ts_expression_anchor(expression->operands.items[index]);
    }
    return anchor;
}

/* ---- Frames ---- */

guint ts_frame_axes(TsFrame frame)
{
    guint axes = 0;
    for (int axis = 0; axis < TS_MAX_RANK; axis++) {
        if (frame.axes[axis] > 0) {
            guint spread = ts_designator_variable(frame.head)->distributed_axes;
            axes |= (spread >> (frame.axes[axis] - 1) & 1U) << axis;
        }
    }
    return axes;
}

TsFrame ts_frame_better(TsFrame first, TsFrame second)
{
    bool spreads_more =
        __builtin_popcount(ts_frame_axes(second)) > __builtin_popcount(ts_frame_axes(first));
    return spreads_more || first.head == NULL ? second : first;
}

TsFrame ts_frame_without(TsFrame frame, int axis)
{
    for (; axis + 1 < TS_MAX_RANK; axis++) {
        frame.axes[axis] = frame.axes[axis + 1];
    }
    frame.axes[axis] = 0;
    return frame;
}

static TsFrame frame_with_new_axis(TsFrame frame, int added)
{
    for (int axis = TS_MAX_RANK - 1; axis > added; axis--) {
        frame.axes[axis] = frame.axes[axis - 1];
    }
    frame.axes[added] = 0;
    return frame;
}

/* A vector subscript gives its axis the owners of the vector. */
static TsFrame designator_frame(const TsExpression *part)
{
    bool is_section = part->kind == TS_EXPRESSION_SUBSCRIPT;
    const TsExpression *whole = is_section ? part->base : part;
    bool is_distributed = whole->kind == TS_EXPRESSION_NAME && whole->symbol->is_distributed;
    TsFrame frame = {.head = is_distributed ? part : NULL};
    TsFrame of_vectors = {0};
    for (int axis = 0, own = 0; axis < whole->symbol->rank; axis++) {
        const TsExpression *subscript = is_section ? part->operands.items[axis] : NULL;
        if (subscript == NULL || subscript->kind == TS_EXPRESSION_TRIPLET) {
            frame.axes[own++] = is_distributed ? axis + 1 : 0;
        } else if (subscript->rank > 0) {
            TsFrame of_vector = ts_expression_frame(subscript);
            TsFrame moved = {.head = of_vector.head};
            moved.axes[own++] = of_vector.axes[0];
            of_vectors = ts_frame_better(of_vectors, moved);
        }
    }
    return ts_frame_better(frame, of_vectors);
}

static TsFrame intrinsic_frame(const TsExpression *call)
{
    TsFrame frame = ts_expression_frame(ts_call_operand(call, 0));
    if (ts_call_reduced_axis(call) >= 0) {
        return ts_frame_without(frame, ts_call_reduced_axis(call));
    }
    if (ts_expression_is_intrinsic(call, "cshift") || ts_expression_is_intrinsic(call, "eoshift")) {
        return frame;
    }
    if (ts_expression_is_intrinsic(call, "transpose")) {
        return (TsFrame){frame.head, {frame.axes[1], frame.axes[0]}};
    }
    if (ts_expression_is_intrinsic(call, "spread") && ts_dim_axis(ts_call_operand(call, 1)) >= 0) {
        return frame_with_new_axis(frame, ts_dim_axis(ts_call_operand(call, 1)));
    }
    return ts_expression_is_intrinsic(call, "unpack")
               ? ts_expression_frame(ts_call_operand(call, 1))
               : (TsFrame){0};
}

TsFrame ts_expression_frame(const TsExpression *expression)
{
    TsFrame frame = {0};
    if (expression == NULL || expression->rank == 0) {
        return frame;
    }
    TsExpression *root = (TsExpression *)expression;
    TsExpression **part = ts_designator_ranked_part(&root);
    if (part != NULL) {
        return designator_frame(*part);
    }
    if (!ts_expression_is_elemental(expression)) {
        return expression->intrinsic != NULL ? intrinsic_frame(expression) : frame;
    }
    TS_FOR_EACH (operand, expression->operands) {
        frame = ts_frame_better(frame, ts_expression_frame(operand));
    }
    return frame;
}

/* A frame that spreads nothing suits only a value that is no larger than its part of the array. */
static bool frame_suits(TsFrame frame, int rank)
{
    bool is_complete = true;
    for (int axis = 0; axis < rank; axis++) {
        is_complete = is_complete && frame.axes[axis] > 0;
    }
    return frame.head != NULL && !ts_expression_calls(frame.head) &&
           (is_complete || ts_frame_axes(frame) != 0);
}

static TsAlignAxis alignment_along(TsBuilder *builder, TsFrame frame, int axis)
{
    bool is_section = frame.head->kind == TS_EXPRESSION_SUBSCRIPT;
    const TsExpression *subscript = is_section ? frame.head->operands.items[axis] : NULL;
    if (subscript != NULL && subscript->rank == 0 && subscript->kind != TS_EXPRESSION_TRIPLET) {
        return (TsAlignAxis){TS_ALIGN_PINNED, 0, NULL,
                             ts_expression_copy(builder->arena, subscript)};
    }
    for (int own = 0; own < TS_MAX_RANK; own++) {
        if (frame.axes[own] == axis + 1) {
            TsRange range = ts_triplet_range(builder, is_section ? frame.head->base : frame.head,
                                             axis, subscript);
            return (TsAlignAxis){TS_ALIGN_AXIS, own, range.step,
                                 ts_linear_sum(builder, range.first, -1, range.step, 0)};
        }
    }
    return (TsAlignAxis){.kind = TS_ALIGN_REPLICATED};
}

static TsMapping *new_alignment(TsBuilder *builder, TsSymbol *target)
{
    TsMapping *mapping = TS_NEW(builder->arena, TsMapping);
    mapping->kind = TS_MAPPING_ALIGN;
    mapping->target = target;
    return mapping;
}

/* ---- Temporaries ---- */

bool ts_can_be_distributed(TsType type, int rank)
{
    gint64 length = 0;
    return rank > 0 && rank <= TS_MAX_DISTRIBUTED_RANK && type.category != TS_TYPE_NONE &&
           !ts_type_holds_addresses(type) &&
           (type.category != TS_TYPE_CHARACTER ||
            (type.length != NULL && ts_expression_constant(type.length, &length) && length > 0));
}

TsExpressions ts_extents_of(TsBuilder *builder, const TsExpression *value)
{
    TsExpressions extents = {0};
    for (int axis = 0; axis < value->rank; axis++) {
        TsExpression *extent = ts_expression_extent(builder, value, axis);
        if (extent == NULL || ts_expression_calls(extent)) {
            return (TsExpressions){0};
        }
        TS_PUSH(builder->arena, &extents, extent);
    }
    return extents;
}

TsExpression *ts_build_all_of(TsBuilder *builder, const TsExpression *array)
{
    TsExpression *copy = ts_expression_copy(builder->arena, array);
    copy->keyword = NULL;
    if (copy->kind != TS_EXPRESSION_NAME || copy->rank == 0) {
        return copy;
    }
    TsExpressions colons = {0};
    for (int axis = 0; axis < copy->rank; axis++) {
        TS_PUSH(builder->arena, &colons, ts_build_triplet(builder, NULL, NULL, NULL));
    }
    return ts_build_subscript(builder, copy, colons);
}

static TsStatement *statement_on(TsBuilder *builder, TsStatementKind kind, TsExpression *item)
{
    TsStatement *statement = ts_build_statement(builder, kind);
    statement->items = TS_EXPRESSIONS(builder, item);
    return statement;
}

/* `bounds` holds triplets. Only the lower bounds of a distributed array may be declared. */
static TsSymbol *new_temporary(TsBuilder *builder, const char *stem, TsType type,
                               TsExpressions bounds, bool is_distributed, TsSurroundings *around)
{
    gint64 constant = 0;
    if (type.category == TS_TYPE_CHARACTER && ts_expression_constant(type.length, &constant)) {
        type.length = ts_build_integer(builder, constant);
    }
    TsSymbol *array =
        ts_build_variable(builder, stem, ts_build_nameable_type(builder, type), bounds.count);
    array->is_distributed = is_distributed;
    TS_FOR_EACH (triplet, bounds) {
        if (is_distributed && ts_expression_constant(triplet->operands.items[0], &constant)) {
            array->bounds[triplet_index].lower = ts_build_integer(builder, constant);
        }
    }
    TS_PUSH(builder->arena, &around->before,
            statement_on(builder, TS_STATEMENT_ALLOCATE,
                         ts_build_subscript(builder, ts_build_name(builder, array), bounds)));
    TS_PUSH(builder->arena, &around->after,
            statement_on(builder, TS_STATEMENT_DEALLOCATE, ts_build_name(builder, array)));
    return array;
}

static TsExpressions bounds_from_one(TsBuilder *builder, TsExpressions extents)
{
    TsExpressions bounds = {0};
    TS_FOR_EACH (extent, extents) {
        TS_PUSH(builder->arena, &bounds,
                ts_build_triplet(builder, ts_build_integer(builder, 1),
                                 ts_expression_copy(builder->arena, extent), NULL));
    }
    return bounds;
}

TsSymbol *ts_temporary_in_blocks(TsBuilder *builder, const char *stem, TsType type,
                                 TsExpressions extents, guint spread_axes, TsSurroundings *around)
{
    TsSymbol *array = new_temporary(builder, stem, type, bounds_from_one(builder, extents),
                                    spread_axes != 0, around);
    array->distributed_axes = spread_axes;
    return array;
}

TsSymbol *ts_temporary_in_frame(TsBuilder *builder, const char *stem, TsType type,
                                TsExpressions extents, TsFrame frame, TsSurroundings *around)
{
    TsSymbol *array =
        ts_temporary_in_blocks(builder, stem, type, extents, 1U << (extents.count - 1), around);
    if (frame_suits(frame, extents.count)) {
        array->distributed_axes = ts_frame_axes(frame);
        array->mapping = new_alignment(builder, ts_designator_variable(frame.head));
        for (int axis = 0; axis < array->mapping->target->rank; axis++) {
            TS_PUSH(builder->arena, &array->mapping->axes, alignment_along(builder, frame, axis));
        }
    }
    return array;
}

TsSymbol *ts_distributed_temporary(TsBuilder *builder, const char *stem, TsType type,
                                   TsExpressions extents, const TsExpression *view,
                                   TsSurroundings *around)
{
    return ts_temporary_in_frame(builder, stem, type, extents, ts_expression_frame(view), around);
}

static void fill(TsBuilder *builder, TsSymbol *array, TsExpression *value, TsSurroundings *around)
{
    TsExpression *all = ts_build_all_of(builder, ts_build_name(builder, array));
    TS_PUSH(builder->arena, &around->before, ts_build_assignment(builder, all, value));
}

TsSymbol *ts_distributed_twin(TsBuilder *builder, const char *stem, TsSymbol *array,
                              TsSurroundings *around)
{
    TsExpression *whole = ts_build_name(builder, array);
    TsExpressions bounds = {0};
    TsMapping *alignment = new_alignment(builder, array);
    for (int axis = 0; axis < array->rank; axis++) {
        TsRange range = ts_triplet_range(builder, whole, axis, NULL);
        TS_PUSH(builder->arena, &bounds, ts_build_triplet(builder, range.first, range.last, NULL));
        TS_PUSH(builder->arena, &alignment->axes,
                ((TsAlignAxis){TS_ALIGN_AXIS, axis, range.step, ts_build_integer(builder, 0)}));
    }
    TsSymbol *twin = new_temporary(builder, stem, array->type, bounds, true, around);
    twin->mapping = array->is_distributed ? alignment : NULL;
    twin->distributed_axes =
        array->is_distributed ? array->distributed_axes : 1U << (array->rank - 1);
    fill(builder, twin, whole, around);
    return twin;
}

TsExpression *ts_temporary_of(TsBuilder *builder, TsExpression *value, TsSurroundings *around)
{
    TsExpressions extents = ts_extents_of(builder, value);
    if (!ts_can_be_distributed(value->type, extents.count)) {
        return NULL;
    }
    TsSymbol *array =
        ts_distributed_temporary(builder, "operand", value->type, extents, value, around);
    TsExpression *name = ts_build_name(builder, array);
    name->span = value->span;
    name->keyword = value->keyword;
    value->keyword = NULL;
    fill(builder, array, value, around);
    return name;
}

TsExpression *ts_view_of(TsBuilder *builder, TsExpression *value, TsSurroundings *around)
{
    return ts_expression_is_view(value) ? value : ts_temporary_of(builder, value, around);
}

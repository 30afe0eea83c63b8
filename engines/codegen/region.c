/* A region in the node program: its description for the runtime, then the loop over its tiles. */
#include "engines/codegen/kernel.h"

typedef struct Emitter {
    TsGenerator *generator;
    const TsRegion *region;
    TsSymbol *state;
    TsStatements *out;
} Emitter;

static TsExpression *number(const Emitter *emitter, gint64 value)
{
    return ts_build_integer(&emitter->generator->builder, value);
}

static TsExpression *state_of(const Emitter *emitter)
{
    return ts_build_name(&emitter->generator->builder, emitter->state);
}

static void emit(const Emitter *emitter, TsStatement *call)
{
    ts_generate_general(emitter->generator, call, emitter->out);
}

static TsStatement *pattern_call(const Emitter *emitter, const char *name, TsExpressions arguments)
{
    TsBuilder *builder = &emitter->generator->builder;
    return ts_build_call_statement(
        builder, ts_build_import(builder, TS_PATTERNS_MODULE, name, TS_SYMBOL_PROCEDURE),
        arguments);
}

#define PATTERN_CALL(emitter, name, ...)                                                           \
    pattern_call(emitter, name, TS_EXPRESSIONS(&(emitter)->generator->builder, __VA_ARGS__))

static void emit_list(const Emitter *emitter, const char *name, TsExpressions values)
{
    emit(emitter, TS_RUNTIME_CALL(emitter->generator, name, state_of(emitter),
                                  ts_runtime_indices(emitter->generator, values)));
}

static void push_range(const Emitter *emitter, TsExpressions *values, TsRange range)
{
    TsGenerator *generator = emitter->generator;
    TsBuilder *builder = &generator->builder;
    if (range.first == NULL) {
        range.last = ts_runtime_constant(generator, "ts_unbounded");
        range.first = ts_build_unary(builder, TS_OPERATION_NEGATE, range.last);
        range.step = number(emitter, 1);
    }
    TS_PUSH(builder->arena, values, ts_expression_copy(builder->arena, range.first));
    TS_PUSH(builder->arena, values, ts_expression_copy(builder->arena, range.last));
    TS_PUSH(builder->arena, values, ts_expression_copy(builder->arena, range.step));
}

static void describe_coordinates(const Emitter *emitter)
{
    TsBuilder *builder = &emitter->generator->builder;
    TS_FOR_EACH (coordinate, emitter->region->coordinates) {
        TsExpressions values = TS_EXPRESSIONS(builder, number(emitter, coordinate.axis + 1));
        bool is_pin = coordinate.loops.count == 0;
        if (!is_pin) {
            TS_PUSH(builder->arena, &values, number(emitter, coordinate.scale));
        }
        TS_PUSH(builder->arena, &values, coordinate.offset);
        if (!is_pin) {
            push_range(emitter, &values, coordinate.range);
        }
        emit_list(emitter, is_pin ? "ts_region_pin" : "ts_region_loop", values);
    }
}

static void describe_order(const Emitter *emitter, const TsStatement *root)
{
    const TsRegion *region = emitter->region;
    TsExpressions reaches = {0};
    int outermost = -1;
    TS_FOR_EACH (coordinate, region->coordinates) {
        if (coordinate.loops.count > 0) {
            TS_PUSH(emitter->generator->builder.arena, &reaches, number(emitter, coordinate.reach));
            outermost = coordinate.loops.items[0] == root->id ? coordinate_index : outermost;
        }
    }
    if (region->is_pipelined) {
        emit(emitter, PATTERN_CALL(emitter, "ts_region_pipeline", state_of(emitter),
                                   ts_runtime_indices(emitter->generator, reaches)));
    }
    if (region->has_guarded_calls) {
        emit(emitter, PATTERN_CALL(emitter, "ts_region_guard", state_of(emitter),
                                   number(emitter, ts_region_loop_number(region, outermost))));
    }
}

int ts_region_loop_number(const TsRegion *region, int coordinate)
{
    int loops = 0;
    for (int position = 0; position <= coordinate; position++) {
        loops += region->coordinates.items[position].loops.count > 0;
    }
    return loops;
}

static void push_arithmetic(const Emitter *emitter, TsExpressions *arguments, TsType type,
                            TsReductionKind kind)
{
    static const char *const operations[] = {
#define X(name, spelling) "TS_BY_" #name,
        TS_REDUCTIONS(X)
#undef X
    };
    static const char *const categories[] = {[TS_TYPE_INTEGER] = "ts_integer",
                                             [TS_TYPE_REAL] = "ts_real",
                                             [TS_TYPE_COMPLEX] = "ts_complex",
                                             [TS_TYPE_LOGICAL] = "ts_logical",
                                             [TS_TYPE_DERIVED] = "ts_binned"};
    TsGenerator *generator = emitter->generator;
    TsArena *arena = generator->builder.arena;
    g_autofree char *operation = g_ascii_strdown(operations[kind], -1);
    TS_PUSH(arena, arguments, ts_runtime_constant(generator, categories[type.category]));
    TS_PUSH(arena, arguments, number(emitter, type.kind));
    TS_PUSH(arena, arguments, ts_runtime_constant(generator, operation));
}

static void describe_role(const Emitter *emitter, const TsWindow *window)
{
    if (window->role == TS_WINDOW_FORWARDED && emitter->region->is_pipelined) {
        emit(emitter, PATTERN_CALL(emitter, "ts_region_forward", state_of(emitter)));
    } else if (window->role == TS_WINDOW_ACCUMULATED) {
        TsExpressions arguments = TS_EXPRESSIONS(&emitter->generator->builder, state_of(emitter));
        push_arithmetic(emitter, &arguments, window->array->type, window->reduction);
        emit(emitter, pattern_call(emitter, "ts_region_accumulate", arguments));
    }
    if (window->inspected_axes != 0) {
        emit(emitter, PATTERN_CALL(emitter, "ts_region_inspect", state_of(emitter),
                                   number(emitter, window->inspected_axes)));
    }
}

static void describe_window(const Emitter *emitter, const TsWindow *window)
{
    static const char *const verbs[] = {"ts_region_read", "ts_region_update", "ts_region_write"};
    TsGenerator *generator = emitter->generator;
    TsArena *arena = generator->builder.arena;
    TsExpressions follows = {0};
    for (int axis = 0; axis < window->array->rank; axis++) {
        int loop = ts_region_loop_number(emitter->region, window->coordinates[axis]);
        TS_PUSH(arena, &follows, number(emitter, loop));
        TS_PUSH(arena, &follows, number(emitter, window->scales[axis]));
    }
    emit(emitter, TS_RUNTIME_CALL(generator, "ts_region_window", state_of(emitter),
                                  ts_handle(generator, window->array),
                                  ts_runtime_indices(generator, follows),
                                  number(emitter, window->periodic_axes),
                                  number(emitter, window->is_snapshot)));
    TS_FOR_EACH (need, window->needs) {
        TsExpressions ranges = {0};
        for (int axis = 0; axis < window->array->rank; axis++) {
            push_range(emitter, &ranges, need.ranges[axis]);
        }
        emit_list(emitter, verbs[need.kind], ranges);
    }
}

static TsExpression *element_count(const Emitter *emitter, TsSymbol *variable)
{
    TsBuilder *builder = &emitter->generator->builder;
    if (variable->rank == 0) {
        return ts_build_converted(builder, number(emitter, 1), 8);
    }
    TsExpression *kind = number(emitter, 8);
    kind->keyword = ts_intern("kind");
    return ts_build_intrinsic(builder, "size", ts_index_type(),
                              TS_EXPRESSIONS(builder, ts_build_name(builder, variable), kind));
}

/* It is empty if the column lies outside the array, as it may where the nest does nothing. */
static TsExpression *column_of(TsBuilder *builder, TsReduction reduction)
{
    TsExpression *whole = ts_build_name(builder, reduction.variable);
    int last = reduction.variable->rank - 1;
    TsExpressions subscripts = {0};
    for (int axis = 0; axis < last; axis++) {
        TS_PUSH(builder->arena, &subscripts, ts_build_triplet(builder, NULL, NULL, NULL));
    }
    TsExpression *low =
        ts_build_index_function(builder, "max", ts_build_name(builder, reduction.column),
                                ts_whole_lower(builder, whole, last));
    TsExpression *high =
        ts_build_index_function(builder, "min", ts_build_name(builder, reduction.column),
                                ts_whole_upper(builder, whole, last));
    TS_PUSH(builder->arena, &subscripts, ts_build_triplet(builder, low, high, NULL));
    return ts_build_subscript(builder, whole, subscripts);
}

static void emit_reduction(const Emitter *emitter, TsReduction reduction, const char *name)
{
    TsBuilder *builder = &emitter->generator->builder;
    TsExpressions arguments = {0};
    if (!g_str_equal(name, "ts_reduce_begin")) {
        TS_PUSH(builder->arena, &arguments, state_of(emitter));
    }
    if (reduction.column != NULL) {
        TS_PUSH(builder->arena, &arguments, column_of(builder, reduction));
        TS_PUSH(builder->arena, &arguments,
                ts_expression_size(builder, column_of(builder, reduction)));
    } else {
        TS_PUSH(builder->arena, &arguments, ts_build_name(builder, reduction.variable));
        TS_PUSH(builder->arena, &arguments, element_count(emitter, reduction.variable));
    }
    push_arithmetic(emitter, &arguments, reduction.variable->type, reduction.kind);
    emit(emitter, ts_runtime_call(emitter->generator, name, arguments));
}

/* Several scalars travel together. */
static void emit_reduction_ends(const Emitter *emitter)
{
    TsGenerator *generator = emitter->generator;
    int scalar_count = 0;
    TS_FOR_EACH (reduction, emitter->region->reductions) {
        scalar_count += reduction.variable->rank == 0;
    }
    TS_FOR_EACH (reduction, emitter->region->reductions) {
        bool is_posted = scalar_count > 1 && reduction.variable->rank == 0;
        emit_reduction(emitter, reduction, is_posted ? "ts_reduce_post" : "ts_reduce_end");
    }
    TS_FOR_EACH (reduction, emitter->region->reductions) {
        if (scalar_count > 1 && reduction.variable->rank == 0) {
            emit(emitter, TS_RUNTIME_CALL(generator, "ts_reduce_take",
                                          ts_build_name(&generator->builder, reduction.variable)));
        }
    }
}

static TsExpression *byte_count(const Emitter *emitter, TsSymbol *variable)
{
    TsBuilder *builder = &emitter->generator->builder;
    return ts_build_byte_count(builder, ts_build_name(builder, variable));
}

static void emit_tiles(const Emitter *emitter, TsStatements body)
{
    TsGenerator *generator = emitter->generator;
    TsBuilder *builder = &generator->builder;
    TsStatement *loop = ts_build_statement(builder, TS_STATEMENT_WHILE);
    loop->condition =
        ts_build_call(builder, ts_runtime_symbol(generator, "ts_region_next", TS_SYMBOL_PROCEDURE),
                      ts_type(TS_TYPE_LOGICAL, 1), TS_EXPRESSIONS(builder, state_of(emitter)));
    loop->body = body;
    TS_PUSH(builder->arena, emitter->out, loop);
}

static void emit_inspector(const Emitter *emitter, const TsInspector *inspector, TsStatement *nest)
{
    TsGenerator *generator = emitter->generator;
    for (int index = 0; inspector->is_repeatable && index < inspector->inputs.count; index++) {
        emit(emitter, PATTERN_CALL(emitter, "ts_inspect_input", inspector->inputs.items[index]));
    }
    TsExpressions sources = {0};
    TS_FOR_EACH (source, inspector->sources) {
        TS_PUSH(generator->builder.arena, &sources, number(emitter, source + 1));
    }
    emit(emitter,
         PATTERN_CALL(emitter, "ts_inspect_begin", state_of(emitter),
                      number(emitter, inspector->window + 1), number(emitter, sources.count),
                      ts_runtime_indices(generator, sources),
                      number(emitter, inspector->is_repeatable)));
    TsStatements body = {0};
    TS_PUSH(generator->builder.arena, &body, nest);
    emit_tiles(emitter,
               ts_kernel_make(generator, emitter->region, emitter->state, "inspector", body));
    emit(emitter, PATTERN_CALL(emitter, "ts_inspect_end", state_of(emitter)));
}

static void push_handovers(const Emitter *emitter, const char *name, TsStatements *out)
{
    TsBuilder *builder = &emitter->generator->builder;
    TS_FOR_EACH (variable, emitter->region->carried) {
        TS_PUSH(builder->arena, out,
                PATTERN_CALL(emitter, name, state_of(emitter), ts_build_name(builder, variable),
                             byte_count(emitter, variable)));
    }
}

/* Clocks are rank 0's, unless each rank is on its own. */
static void push_isolation(const Emitter *emitter, const char *name, TsStatements *out)
{
    TsBuilder *builder = &emitter->generator->builder;
    if (emitter->region->reads_clocks) {
        TS_PUSH(builder->arena, out,
                ts_build_call_statement(
                    builder, ts_build_import(builder, "tessera_local", name, TS_SYMBOL_PROCEDURE),
                    (TsExpressions){0}));
    }
}

static void emit_nest(const Emitter *emitter, TsStatements nest)
{
    TsGenerator *generator = emitter->generator;
    const TsRegion *region = emitter->region;
    TsStatements tile = {0};
    push_handovers(emitter, "ts_region_take", &tile);
    push_isolation(emitter, "ts_local_begin", &tile);
    ts_append(generator, &tile, ts_kernel_make(generator, region, emitter->state, "nest", nest));
    push_isolation(emitter, "ts_local_end", &tile);
    push_handovers(emitter, "ts_region_give", &tile);
    emit_tiles(emitter, tile);
    if (region->has_guarded_calls) {
        emit(emitter, PATTERN_CALL(emitter, "ts_region_check_guards", state_of(emitter)));
    }
    if (region->defers) {
        emit(emitter, PATTERN_CALL(emitter, "ts_region_gather_deferred", state_of(emitter)));
    }
}

static void describe_cut(const Emitter *emitter, TsCut cut)
{
    TsBuilder *builder = &emitter->generator->builder;
    TsExpressions values =
        TS_EXPRESSIONS(builder, number(emitter, cut.axis + 1), cut.least, cut.greatest);
    TS_FOR_EACH (follower, cut.followers) {
        bool follows = follower.axis >= 0;
        TS_PUSH(builder->arena, &values, number(emitter, follower.axis + 1));
        TS_PUSH(builder->arena, &values, number(emitter, follower.scale));
        TS_PUSH(builder->arena, &values, follows ? follower.low : number(emitter, 0));
        TS_PUSH(builder->arena, &values, follows ? follower.high : number(emitter, 0));
    }
    emit_list(emitter, "ts_region_cut", values);
}

static void emit_detached_nest(const Emitter *emitter, TsStatements nest)
{
    TsGenerator *generator = emitter->generator;
    TsBuilder *builder = &generator->builder;
    TS_FOR_EACH (cut, emitter->region->cuts) {
        describe_cut(emitter, cut);
    }
    TsSymbol *kernel =
        ts_kernel_make_detached(generator, emitter->region, emitter->state, nest, emitter->out);
    TsExpression *address =
        ts_build_call(builder, ts_runtime_symbol(generator, "c_funloc", TS_SYMBOL_PROCEDURE),
                      ts_index_type(), TS_EXPRESSIONS(builder, ts_build_name(builder, kernel)));
    emit(emitter, TS_RUNTIME_CALL(generator, "ts_region_run", state_of(emitter), address));
}

void ts_generate_region(TsGenerator *generator, TsStatement *statement, TsStatements *out)
{
    TsBuilder *builder = &generator->builder;
    const TsRegion *region = statement->region;
    Emitter emitter = {
        generator, region,
        ts_shared_temporary(generator, "region", NULL, ts_runtime_type(generator, "ts_region"), 0),
        out};
    TsStatement *comment = ts_build_statement(builder, TS_STATEMENT_COMMENT);
    comment->text = ts_intern_printf("%s runs on the owners of %s.", ts_origin_text(generator),
                                     region->home->name);
    TS_PUSH(builder->arena, out, comment);

    emit(&emitter,
         TS_RUNTIME_CALL(generator, "ts_region_begin", state_of(&emitter),
                         ts_handle(generator, region->home), ts_runtime_place(generator)));
    describe_coordinates(&emitter);
    describe_order(&emitter, statement->body.items[0]);
    TS_FOR_EACH (window, region->windows) {
        describe_window(&emitter, &window);
        describe_role(&emitter, &window);
    }
    if (!region->is_detached) {
        emit(&emitter, TS_RUNTIME_CALL(generator, "ts_region_fetch", state_of(&emitter)));
    }
    TS_FOR_EACH (inspector, region->inspectors) {
        emit_inspector(&emitter, &inspector, statement->otherwise.items[inspector_index]);
    }
    TS_FOR_EACH (reduction, region->reductions) {
        emit_reduction(&emitter, reduction, "ts_reduce_begin");
    }
    if (region->is_detached) {
        emit_detached_nest(&emitter, statement->body);
    } else {
        emit_nest(&emitter, statement->body);
    }
    emit_reduction_ends(&emitter);
    TS_FOR_EACH (variable, region->last_values) {
        emit(&emitter,
             TS_RUNTIME_CALL(generator, "ts_region_share", state_of(&emitter),
                             ts_build_name(builder, variable), byte_count(&emitter, variable)));
    }
    emit(&emitter, TS_RUNTIME_CALL(generator, "ts_region_end", state_of(&emitter)));
}

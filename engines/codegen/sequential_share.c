/* Broadcasting one variable, or part of one, that rank 0 has defined. Replicated data is equal on
 * all ranks, so to broadcast more than was defined is never wrong. */
#include "engines/codegen/sequential_parts.h"

#include "ir/extent.h"

static TsType logical_type(void)
{
    return ts_type(TS_TYPE_LOGICAL, 4);
}

static bool is_assumed_size(const TsExpression *designator)
{
    return designator->kind == TS_EXPRESSION_NAME &&
           designator->symbol->shape == TS_SHAPE_ASSUMED_SIZE;
}

bool ts_sequential_can_share(const TsExpression *designator)
{
    return !is_assumed_size(designator) && !ts_type_holds_addresses(designator->type);
}

static void refuse_sharing(TsSequential *work, const TsExpression *designator)
{
    bool lacks_size = is_assumed_size(designator);
    const char *message = ts_arena_printf(
        work->arena, "one rank may define '%s' here, and cannot pass it to the others because %s",
        ts_expression_text(work->arena, designator),
        lacks_size ? "its size is not known" : "it holds addresses");

    ts_sequential_refuse(work, designator->span, message,
                         lacks_size ? "declare its last upper bound, or pass a section"
                                    : "name the components that are defined");
}

/* Fortran does not let such a type be passed to TYPE(*). */
static bool has_procedures(const TsSymbol *type)
{
    for (; type != NULL; type = type->parent_type) {
        if (type->finalizers.count > 0) {
            return true;
        }
        TS_FOR_EACH (member, type->members) {
            if (member->kind == TS_SYMBOL_BINDING) {
                return true;
            }
        }
    }
    return false;
}

/* An argument with a vector subscript would be a copy, so take the range that it spans. */
static void span_vector_subscripts(TsSequential *work, TsExpression *designator)
{
    for (TsExpression *part = designator; part != NULL; part = part->base) {
        TS_FOR_EACH (subscript, part->operands) {
            if (subscript != NULL && subscript->kind != TS_EXPRESSION_TRIPLET &&
                subscript->rank > 0) {
                part->operands.items[subscript_index] = ts_build_triplet(
                    work->builder,
                    ts_sequential_inquiry(work, "minval", subscript->type, subscript),
                    ts_sequential_inquiry(work, "maxval", subscript->type, subscript), NULL);
            }
        }
    }
}

/* To pass p%y, gfortran 12 overwrites the address in an allocatable p; p(:)%y is safe. */
static void spell_out_parent(TsSequential *work, TsExpression **designator)
{
    TsExpression **parent = ts_designator_ranked_part(designator);
    TsExpressions colons = {0};

    if (parent == NULL || parent == designator || (*parent)->kind == TS_EXPRESSION_SUBSCRIPT) {
        return;
    }
    while (colons.count < (*parent)->symbol->rank) {
        TS_PUSH(work->arena, &colons, ts_build_triplet(work->builder, NULL, NULL, NULL));
    }
    *parent = ts_build_subscript(work->builder, *parent, colons);
}

static TsStatements guard_by(TsSequential *work, const char *inquiry, const TsExpression *variable,
                             TsStatements body)
{
    TsExpression *exists = ts_sequential_inquiry(work, inquiry, logical_type(), variable);

    return ts_sequential_single(work, ts_build_if(work->builder, exists, body));
}

static void share_bytes(TsSequential *work, TsExpression *variable)
{
    TsExpression *size = ts_build_byte_count(work->builder, variable);
    const TsSymbol *whole = variable->symbol;
    TsOutput outer = ts_sequential_open(work);

    ts_sequential_emit_call(work, "ts_broadcast_bytes",
                            TS_EXPRESSIONS(work->builder, variable, size));
    TsStatements statements = ts_sequential_close(work, outer);

    if (whole != NULL && TS_HAS(whole, ALLOCATABLE)) {
        statements = guard_by(work, "allocated", variable, statements);
    }
    if (whole != NULL && TS_HAS(whole, POINTER)) {
        statements = guard_by(work, "associated", variable, statements);
    }
    if (whole != NULL && TS_HAS(whole, OPTIONAL)) {
        statements = guard_by(work, "present", variable, statements);
    }
    ts_sequential_emit(work, statements.items[0]);
}

/* Also x(:, :), which gfortran passes as it does x. */
static bool is_whole_allocatable(const TsExpression *variable)
{
    if (variable->kind != TS_EXPRESSION_SUBSCRIPT) {
        return variable->symbol != NULL && variable->symbol->rank > 0 &&
               TS_HAS(variable->symbol, ALLOCATABLE);
    }
    TS_FOR_EACH (subscript, variable->operands) {
        if (subscript->kind != TS_EXPRESSION_TRIPLET || subscript->operands.items[0] != NULL ||
            subscript->operands.items[1] != NULL || subscript->operands.items[2] != NULL) {
            return false;
        }
    }
    return is_whole_allocatable(variable->base);
}

void ts_sequential_share(TsSequential *work, const TsExpression *designator)
{
    if (!ts_sequential_can_share(designator)) {
        refuse_sharing(work, designator);
        return;
    }
    /* gfortran passes a copy of the real or imaginary parts of an array. */
    if (designator->kind == TS_EXPRESSION_COMPONENT &&
        designator->base->type.category == TS_TYPE_COMPLEX) {
        designator = designator->base;
    }
    TsExpression *variable = ts_expression_copy(work->arena, designator);

    variable->keyword = NULL;
    span_vector_subscripts(work, variable);
    spell_out_parent(work, &variable);
    if (variable->type.category == TS_TYPE_DERIVED && has_procedures(variable->type.derived)) {
        share_bytes(work, variable);
    } else {
        ts_sequential_emit_call(
            work, is_whole_allocatable(variable) ? "ts_broadcast_whole" : "ts_broadcast",
            TS_EXPRESSIONS(work->builder, variable));
    }
}

static TsExpression *share_extent(TsSequential *work, TsSymbol *array, int axis)
{
    TsBuilder *builder = work->builder;
    TsType type = ts_type(TS_TYPE_INTEGER, 8);
    TsSymbol *extent = ts_build_variable(builder, "ts_extent", type, 0);
    TsExpressions arguments =
        TS_EXPRESSIONS(builder, ts_build_name(builder, array), ts_build_integer(builder, axis + 1),
                       ts_build_integer(builder, type.kind));

    ts_sequential_emit_on_root(
        work, ts_build_assignment(builder, ts_build_name(builder, extent),
                                  ts_build_intrinsic(builder, "size", type, arguments)));
    ts_sequential_share(work, ts_build_name(builder, extent));
    return ts_build_name(builder, extent);
}

/* Allocates the array on the other ranks as rank 0 has it. */
static void share_shape(TsSequential *work, TsSymbol *array)
{
    TsBuilder *builder = work->builder;
    TsSymbol *rank = ts_build_import(builder, "tessera_runtime", "ts_rank", TS_SYMBOL_VARIABLE);
    TsStatement *release = ts_build_statement(builder, TS_STATEMENT_DEALLOCATE);
    TsExpressions extents = {0};

    for (int axis = 0; axis < array->rank; axis++) {
        TS_PUSH(work->arena, &extents, share_extent(work, array, axis));
    }
    rank->type = ts_type(TS_TYPE_INTEGER, 4);
    release->items = TS_EXPRESSIONS(builder, ts_build_name(builder, array));
    TsStatements body =
        guard_by(work, "allocated", release->items.items[0], ts_sequential_single(work, release));

    TS_PUSH(work->arena, &body, ts_sequential_allocation(work, array, extents));
    ts_sequential_emit(
        work,
        ts_build_if(builder, ts_sequential_binary(work, rank, TS_OPERATION_NOT_EQUAL, 0), body));
}

void ts_sequential_share_temporary(TsSequential *work, TsSymbol *temporary)
{
    TsExpression *name = ts_sequential_name(work, temporary);
    TsType type = temporary->type;

    if (type.category != TS_TYPE_CHARACTER || type.length->kind != TS_EXPRESSION_COLON) {
        if (temporary->rank > 0) {
            share_shape(work, temporary);
        }
        ts_sequential_share(work, name);
    } else if (temporary->rank == 0 && type.kind == 1) {
        ts_sequential_emit_call(work, "ts_broadcast_text", TS_EXPRESSIONS(work->builder, name));
    } else {
        ts_sequential_refuse(work, work->builder->origin,
                             "a function that only one rank may run gives strings of a length "
                             "that the others cannot know",
                             "give its result a constant length");
    }
}

bool ts_sequential_is_visible(const TsSequential *work, const TsSymbol *symbol)
{
    for (const TsScope *scope = work->scope; scope != NULL && scope != symbol->scope;
         scope = scope->parent) {
        TS_FOR_EACH (declaration, scope->declarations) {
            if (declaration->symbol != NULL && declaration->symbol != symbol &&
                declaration->symbol->name == symbol->name) {
                return false;
            }
        }
    }
    return true;
}

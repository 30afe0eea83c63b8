/* The handles that stand for distributed arrays and templates, and what they can be asked.
 *
 * A handle keeps its array's name, so USE, ONLY, renaming and PRIVATE hold as the user wrote them.
 */
#include "engines/codegen/generator.h"

static TsSymbol *new_handle(TsGenerator *generator, const TsSymbol *array, const char *name)
{
    TsSymbol *handle = ts_build_symbol(&generator->builder, TS_SYMBOL_VARIABLE, name);
    handle->type = ts_runtime_type(generator, "ts_array");
    handle->span = array->span;
    handle->scope = array->scope;
    handle->attributes =
        array->attributes & (TS_ATTRIBUTE(PRIVATE) | TS_ATTRIBUTE(PUBLIC) | TS_ATTRIBUTE(SAVE) |
                             TS_ATTRIBUTE(DUMMY) | TS_ATTRIBUTE(RESULT));
    return handle;
}

TsExpression *ts_handle(TsGenerator *generator, TsSymbol *array)
{
    TsBuilder *builder = &generator->builder;
    TsSymbol *handle = g_hash_table_lookup(generator->handles, array);
    if (handle == NULL && array->in_common) {
        handle = ts_build_import(builder, TS_COMMON_MODULE,
                                 ts_storage_global(generator->storage, array)->handle,
                                 TS_SYMBOL_VARIABLE);
        handle->type = ts_runtime_type(generator, "ts_array");
    } else if (handle == NULL) {
        handle = new_handle(generator, array, array->name);
    }
    g_hash_table_insert(generator->handles, array, handle);
    return ts_build_name(builder, handle);
}

static void replace_in(TsSymbols symbols, const TsSymbol *old, TsSymbol *new)
{
    TS_FOR_EACH (symbol, symbols) {
        if (symbol == old) {
            symbols.items[symbol_index] = new;
        }
    }
}

/* DATA and initializers keep their array, under another name, to be scattered from. */
static void set_aside(TsBuilder *builder, const TsScope *scope, TsSymbol *array)
{
    array->name = ts_build_fresh_name(builder, ts_intern_printf("%s_at_start", array->name));
    array->attributes &= ~(TS_ATTRIBUTE(PUBLIC) | TS_ATTRIBUTE(PROTECTED));
    if (scope->procedure->kind == TS_PROCEDURE_MODULE) {
        array->attributes |= TS_ATTRIBUTE(PRIVATE);
    }
}

/* One element stays in the block, so that the members after it stay aligned in every view. */
static void declare_common_remnant(TsGenerator *generator, TsScope *scope,
                                   TsDeclaration *declaration)
{
    TsSymbol *array = declaration->symbol;
    TsSymbol *remnant = ts_build_symbol(&generator->builder, TS_SYMBOL_VARIABLE, array->name);
    remnant->type = array->type;
    remnant->span = array->span;
    remnant->scope = scope;
    remnant->in_common = true;
    remnant->attributes = array->attributes & (TS_ATTRIBUTE(PRIVATE) | TS_ATTRIBUTE(PUBLIC));
    declaration->symbol = remnant;
    TS_FOR_EACH (other, scope->declarations) {
        if (other->kind == TS_DECLARATION_COMMON) {
            replace_in(other->symbols, array, remnant);
        }
    }
    if (ts_symbol_has_initial_values(array)) {
        ts_build_declare(&generator->builder, scope, array)->span = declaration->span;
        set_aside(&generator->builder, scope, array);
        ts_common_declare_initial(generator->builder.arena, scope,
                                  ts_storage_global(generator->storage, array), array);
    }
}

/* An allocatable dummy is its actual's handle. Any other has a handle of its own, for its bounds.
 */
static void declare_dummy(TsGenerator *generator, TsProcedure *procedure,
                          TsDeclaration *declaration)
{
    TsSymbol *array = declaration->symbol;
    TsSymbol *actual = new_handle(generator, array, array->name);
    declaration->symbol = actual;
    replace_in(procedure->dummies, array, actual);
    g_hash_table_insert(generator->actuals, array, actual);
    TsSymbol *handle = actual;
    if (!TS_HAS(array, ALLOCATABLE) && procedure == generator->builder.procedure) {
        handle = ts_build_variable(&generator->builder, ts_intern_printf("%s_here", array->name),
                                   actual->type, 0);
    }
    g_hash_table_insert(generator->handles, array, handle);
}

static void declare_array(TsGenerator *generator, TsScope *scope, TsDeclaration *declaration)
{
    TsBuilder *builder = &generator->builder;
    TsSymbol *array = declaration->symbol;
    TsSymbol *handle = ts_handle(generator, array)->symbol;
    if (scope->procedure->result == array) {
        scope->procedure->result = handle;
    }
    if (!ts_symbol_has_initial_values(array)) {
        declaration->symbol = handle;
        return;
    }
    ts_build_declare(builder, scope, handle);
    set_aside(builder, scope, array);
}

void ts_handles_declare(TsGenerator *generator, TsProcedure *procedure)
{
    TsScope *scope = procedure->scope;
    g_autoptr(TsArena) scratch = ts_arena_new();
    TS_LIST(TsDeclaration *) declarations = {0};
    TS_FOR_EACH (declaration, scope->declarations) {
        TS_PUSH(scratch, &declarations, declaration);
    }
    TS_FOR_EACH (declaration, declarations) {
        for (int index = 0; index < declaration->renames.count; index++) {
            declaration->renames.items[index].is_hpf_only = false;
        }
        TsSymbol *symbol = declaration->symbol;
        if (declaration->kind != TS_DECLARATION_SYMBOL) {
            continue;
        }
        bool is_directive_name =
            symbol->kind == TS_SYMBOL_TEMPLATE || symbol->kind == TS_SYMBOL_PROCESSORS;
        if (symbol->is_distributed && symbol->in_common) {
            declare_common_remnant(generator, scope, declaration);
        } else if (symbol->is_distributed && TS_HAS(symbol, DUMMY)) {
            declare_dummy(generator, procedure, declaration);
        } else if (symbol->is_distributed ||
                   (is_directive_name && (procedure->kind == TS_PROCEDURE_MODULE ||
                                          ts_template_is_used(generator->builder.unit, symbol)))) {
            declare_array(generator, scope, declaration);
        }
    }
}

/* ---- Inquiries ---- */

static const char *field_for(const TsExpression *inquiry)
{
    if (ts_expression_is_intrinsic(inquiry, "size")) {
        return "extent";
    }
    return ts_expression_is_intrinsic(inquiry, "lbound") ? "lower" : "upper";
}

static TsExpression *as_result_of(TsBuilder *builder, const TsExpression *inquiry,
                                  TsExpression *answer)
{
    if (inquiry->type.category == TS_TYPE_INTEGER) {
        answer = ts_build_converted(builder, answer, inquiry->type.kind);
    } else {
        answer = ts_build_intrinsic(
            builder, "logical", inquiry->type,
            TS_EXPRESSIONS(builder, answer, ts_build_integer(builder, inquiry->type.kind)));
    }
    answer->keyword = inquiry->keyword;
    return answer;
}

/* A dummy is distributed only in clones that are given it, so it is absent only if unallocated. */
TsExpression *ts_handles_answer(TsGenerator *generator, const TsExpression *inquiry)
{
    TsBuilder *builder = &generator->builder;
    TsSymbol *array = ts_call_operand(inquiry, 0)->symbol;
    if (inquiry->type.category == TS_TYPE_LOGICAL) {
        bool is_certain =
            ts_expression_is_intrinsic(inquiry, "present") && TS_HAS(array, ALLOCATABLE);
        return as_result_of(builder, inquiry,
                            is_certain ? ts_build_logical(builder, true)
                                       : ts_runtime_exists(generator, array));
    }
    TsExpression *dim = ts_call_operand(inquiry, 1);
    TsExpression *field =
        ts_runtime_field(generator, ts_handle(generator, array), field_for(inquiry), 0);
    field->operands.items[0] = ts_expression_copy(builder->arena, dim);
    field->operands.items[0]->keyword = NULL;
    return as_result_of(builder, inquiry, field);
}

static TsExpression *declared_extent(TsGenerator *generator, const TsSymbol *array, int axis)
{
    TsBuilder *builder = &generator->builder;
    if (array->bounds[axis].upper == NULL) {
        TsSymbol *actual = g_hash_table_lookup(generator->actuals, array);
        return ts_runtime_field(generator, ts_build_name(builder, actual), "extent", axis);
    }
    TsRange range = {array->bounds[axis].lower, array->bounds[axis].upper,
                     ts_build_integer(builder, 1)};
    return ts_range_count(builder, range);
}

/* An array's own handle is made only after the declarations have been evaluated. */
static bool answer_from_declaration(TsExpression **place, void *data)
{
    TsGenerator *generator = data;
    TsBuilder *builder = &generator->builder;
    const TsExpression *inquiry = *place;
    if (!ts_inquiry_is_direct(inquiry) || inquiry->type.category != TS_TYPE_INTEGER) {
        return true;
    }
    const TsSymbol *array = ts_call_operand(inquiry, 0)->symbol;
    int axis = ts_dim_axis(ts_call_operand(inquiry, 1));
    if (axis < 0 || axis >= array->rank || array->shape == TS_SHAPE_DEFERRED ||
        array->scope == NULL || array->scope != generator->specified) {
        return true;
    }
    const TsExpression *lower = array->bounds[axis].lower;
    TsExpression *answer = declared_extent(generator, array, axis);
    if (ts_expression_is_intrinsic(inquiry, "lbound")) {
        answer = ts_expression_copy(builder->arena, lower);
    } else if (ts_expression_is_intrinsic(inquiry, "ubound")) {
        answer = ts_linear_sum(builder, lower, 1, answer, -1);
    }
    *place = as_result_of(builder, inquiry, answer);
    return answer_from_declaration(place, data);
}

void ts_handles_rewrite_specifications(TsGenerator *generator, TsProcedure *procedure,
                                       int first_symbol)
{
    generator->specified = procedure->scope;
    int count = generator->builder.unit->symbols.count;
    for (int id = first_symbol; id < count; id++) {
        TsSymbol *symbol = generator->builder.unit->symbols.items[id];
        if (symbol->scope == procedure->scope) {
            ts_symbol_walk_expressions(symbol, answer_from_declaration, generator);
        }
    }
}

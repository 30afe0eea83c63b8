/* The last pass over expressions: inquiries go to handles, HPF's intrinsics to the runtime, and
 * calls of clones get a name and an interface that gfortran can see. */
#include "engines/codegen/generator.h"

#include "engines/distribution/lowering/lower.h"
#include "ir/intrinsic.h"

static void call_runtime_function(TsGenerator *generator, TsExpression *call)
{
    TsBuilder *builder = &generator->builder;
    TsSymbol *function =
        ts_build_import(builder, "tessera_runtime", ts_intern_printf("ts_%s", call->intrinsic),
                        TS_SYMBOL_PROCEDURE);
    function->type = call->type;
    call->symbol = function;
    call->intrinsic = NULL;
    call->text = NULL;
}

/* The plain version's interface, with handles for the dummies in the signature. */
static TsProcedure *clone_interface(TsGenerator *generator, const TsSymbol *callee)
{
    TsBuilder *builder = &generator->builder;
    g_autoptr(GHashTable) imported = g_hash_table_new(NULL, NULL);
    int first_symbol = builder->unit->symbols.count;
    TsProcedure *interface =
        ts_interface_import(builder->arena, builder->unit, callee->interface, imported);
    TsSignature signature = ts_clone_signature(builder->arena, callee->clone);
    TS_FOR_EACH (incoming, signature) {
        TsSymbol *receiver =
            incoming.position < 0 ? interface->result : interface->dummies.items[incoming.position];
        receiver->is_distributed = true;
    }
    TsBuilder inside = *builder;
    inside.procedure = interface;
    ts_inquiries_simplify(&inside, first_symbol);
    ts_handles_declare(generator, interface);
    ts_handles_rewrite_specifications(generator, interface, first_symbol);
    interface->is_pure = false;
    return interface;
}

static TsSymbol *external_clone(TsGenerator *generator, const TsSymbol *callee,
                                const TsClone *clone)
{
    TsBuilder *builder = &generator->builder;
    TsSymbol *symbol = ts_build_symbol(builder, TS_SYMBOL_PROCEDURE, clone->name);
    symbol->attributes = TS_ATTRIBUTE(GENERATED);
    symbol->type = callee->type;
    if (clone->key == generator->clone) {
        return symbol;
    }
    symbol->attributes |= TS_ATTRIBUTE(EXTERNAL);
    symbol->definition = callee->definition;
    symbol->interface = clone_interface(generator, callee);
    symbol->interface->name = clone->name;
    symbol->interface_is_inferred = true;
    ts_build_declare(builder, builder->unit->procedure->scope, symbol);
    return symbol;
}

static void call_clone(TsGenerator *generator, TsExpression *call)
{
    TsSymbol *callee = call->symbol;
    const TsClone *clone = ts_clones_find(generator->clones, callee->clone);
    if (clone == NULL || !clone->is_renamed) {
        return; /* an internal procedure, or the version that USE statements name */
    }
    TsSymbol *symbol = g_hash_table_lookup(generator->callees, clone->key);
    if (symbol == NULL) {
        symbol = clone->module != NULL ? ts_module_procedure(generator, clone->module, clone->name)
                                       : external_clone(generator, callee, clone);
        g_hash_table_insert(generator->callees, (gpointer)clone->key, symbol);
    }
    call->symbol = symbol;
}

/* The sequential pass leaves GENERATED procedures to all ranks. */
static void mark_collective(TsGenerator *generator, TsExpression *call)
{
    TsSymbol *callee = ts_arena_duplicate(generator->builder.arena, call->symbol, sizeof(TsSymbol));
    callee->attributes |= TS_ATTRIBUTE(GENERATED);
    call->symbol = callee;
}

static bool resolve(TsExpression **place, void *data)
{
    TsGenerator *generator = data;
    TsExpression *expression = *place;
    if (expression->kind != TS_EXPRESSION_CALL) {
        return true;
    }
    generator->builder.origin = expression->span;
    const TsIntrinsic *intrinsic = ts_intrinsic_find(expression->intrinsic);
    if (ts_inquiry_is_direct(expression)) {
        *place = ts_handles_answer(generator, expression);
    } else if (expression->intrinsic == ts_intern("%place")) {
        *place = ts_runtime_place(generator);
        (*place)->keyword = expression->keyword;
    } else if (intrinsic != NULL && (intrinsic->effects & TS_INTRINSIC_HPF) != 0) {
        call_runtime_function(generator, expression);
    } else if (expression->symbol->clone != NULL) {
        call_clone(generator, expression);
    } else if (expression->type.category != TS_TYPE_NONE &&
               ts_call_reaches_distributed(generator->builder.unit, generator->storage,
                                           generator->effects, expression) != NULL) {
        mark_collective(generator, expression);
    }
    ts_binding_restore(&generator->builder, expression);
    return true;
}

static void resolve_scope(TsGenerator *generator, const TsScope *scope)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    TsSymbols symbols = {0};
    TS_FOR_EACH (declaration, scope->declarations) {
        if (declaration->kind == TS_DECLARATION_SYMBOL &&
            (declaration->symbol->kind == TS_SYMBOL_VARIABLE ||
             declaration->symbol->kind == TS_SYMBOL_PROCEDURE)) {
            TS_PUSH(scratch, &symbols, declaration->symbol);
        }
    }
    TS_FOR_EACH (symbol, symbols) {
        ts_symbol_walk_expressions(symbol, resolve, generator);
    }
}

/* Older codes CALL the timer functions ETIME and DTIME and drop the result. gfortran's subroutines
 * of those names insist on an argument for it. */
static void supply_timer_result(TsGenerator *generator, TsExpression *call)
{
    TsBuilder *builder = &generator->builder;
    if ((!ts_expression_is_intrinsic(call, "etime") &&
         !ts_expression_is_intrinsic(call, "dtime")) ||
        ts_call_operand(call, 1) != NULL) {
        return;
    }
    TsSymbol *result =
        ts_shared_temporary(generator, "unused_time", NULL, ts_type(TS_TYPE_REAL, 4), 0);
    call->operands =
        TS_EXPRESSIONS(builder, ts_call_operand(call, 0), ts_build_name(builder, result));
}

static bool has_bindings(const TsSymbol *type)
{
    for (; type != NULL; type = type->parent_type) {
        TS_FOR_EACH (member, type->members) {
            if (member->kind == TS_SYMBOL_BINDING) {
                return true;
            }
        }
    }
    return false;
}

/* The routines that move elements take them as TYPE(*), which refuses a type that has bindings. */
static void pass_elements_as_bytes(TsBuilder *builder, TsExpression *call)
{
    static const char *const modules[] = {"tessera_arrays",
                                          "tessera_movement",
                                          "tessera_objects",
                                          "tessera_patterns",
                                          "tessera_streams",
                                          "tessera_watch",
                                          NULL};
    if (call->symbol->module == NULL || !g_strv_contains(modules, call->symbol->module) ||
        !g_str_has_prefix(call->symbol->module_name, "ts_")) {
        return;
    }
    TS_FOR_EACH (operand, call->operands) {
        if (operand == NULL || !has_bindings(operand->type.derived) ||
            ts_designator_variable(operand) == NULL) {
            continue;
        }
        TsExpression *address =
            ts_build_intrinsic(builder, "loc", ts_index_type(), TS_EXPRESSIONS(builder, operand));
        TsExpression *bytes = ts_build_call(
            builder,
            ts_build_import(builder, TS_OBJECTS_MODULE, "ts_bytes_at", TS_SYMBOL_PROCEDURE),
            ts_type(TS_TYPE_INTEGER, 1), TS_EXPRESSIONS(builder, address));
        bytes->keyword = operand->keyword;
        operand->keyword = NULL;
        call->operands.items[operand_index] = bytes;
    }
}

static bool resolve_statement(TsStatement *statement, void *data)
{
    ts_statement_walk_expressions(statement, resolve, data);
    if (statement->kind == TS_STATEMENT_CALL) {
        supply_timer_result(data, statement->value);
        pass_elements_as_bytes(&((TsGenerator *)data)->builder, statement->value);
    }
    if (statement->scope != NULL) {
        resolve_scope(data, statement->scope);
    }
    return true;
}

void ts_linkage_resolve(TsGenerator *generator, TsProcedure *procedure)
{
    resolve_scope(generator, procedure->scope);
    ts_statements_walk(&procedure->body, resolve_statement, generator);
}

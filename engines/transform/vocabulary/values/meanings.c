/* What the names of an inlined procedure become in its caller. */
#include "engines/transform/vocabulary/values/instance.h"

#include "ir/intrinsic.h"
#include "ir/temporary.h"
#include "ir/tree.h"
#include "ir/visible.h"

static bool is_same_entity(const TsSymbol *one, const TsSymbol *other)
{
    return one == other || (one->kind == other->kind && one->module != NULL &&
                            one->module == other->module && one->module_name == other->module_name);
}

static bool is_callers_scope(const TsInstance *instance, const TsScope *scope)
{
    const TsProcedure *caller = instance->builder->procedure;
    return scope != NULL &&
           (scope == caller->scope || (caller->host != NULL && scope == caller->host->scope));
}

/* Whether the name may mean something else anywhere in the caller. */
static bool is_shadowed(const TsInstance *instance, const char *name, const TsSymbol *meaning)
{
    const TsProcedure *caller = instance->builder->procedure;
    TS_FOR_EACH (symbol, instance->builder->unit->symbols) {
        bool is_near = symbol->scope != NULL
                           ? symbol->scope->procedure == caller ||
                                 (meaning->scope != symbol->scope && meaning->module != NULL &&
                                  is_callers_scope(instance, symbol->scope))
                           : symbol->module != NULL || TS_HAS(symbol, ASSOCIATE_NAME);
        if (symbol->name == name && is_near && symbol->kind != TS_SYMBOL_COMPONENT &&
            symbol->kind != TS_SYMBOL_BINDING && !is_same_entity(symbol, meaning)) {
            return true;
        }
    }
    return false;
}

static bool has_use(const TsScope *scope)
{
    TS_FOR_EACH (declaration, scope->declarations) {
        if (declaration->kind == TS_DECLARATION_USE) {
            return true;
        }
    }
    return false;
}

static bool use_gives(const TsDeclaration *use, const TsSymbol *entity)
{
    TS_FOR_EACH (rename, use->renames) {
        if (rename.original == entity->module_name) {
            return rename.local == entity->name;
        }
    }
    return !use->only && entity->name == entity->module_name && !TS_HAS(entity, PRIVATE);
}

static bool is_used(const TsProcedure *user, const TsSymbol *entity)
{
    TS_FOR_EACH (declaration, user->scope->declarations) {
        if (declaration->kind == TS_DECLARATION_USE && declaration->name == entity->module &&
            use_gives(declaration, entity)) {
            return true;
        }
    }
    return user->host != NULL && is_used(user->host, entity);
}

typedef struct Mention {
    const TsSymbol *entity;
    bool is_found;
} Mention;

static bool find_mention(TsExpression **place, void *data)
{
    Mention *mention = data;
    const TsSymbol *symbol = (*place)->symbol;
    mention->is_found |= symbol != NULL && (*place)->text == NULL &&
                         symbol->name == mention->entity->name &&
                         is_same_entity(symbol, mention->entity);
    return true;
}

/* Whether the caller can use an entity that lies outside the callee by the same name. */
static bool is_accessible(const TsInstance *instance, const TsSymbol *entity)
{
    const TsUnit *unit = instance->builder->unit;
    const TsProcedure *caller = instance->builder->procedure;
    if (!ts_unit_sees(unit, entity->name) || is_shadowed(instance, entity->name, entity)) {
        return false;
    }
    bool shares_host = instance->callee.unit == unit ||
                       (unit->module != NULL && unit->module == instance->callee.unit->module);
    if (is_callers_scope(instance, entity->scope) || is_used(caller, entity) ||
        (shares_host && !has_use(instance->callee.procedure->scope))) {
        return true;
    }
    Mention mention = {entity, entity->module != NULL && entity->name == entity->module_name &&
                                   ts_unit_lies_in(unit, entity->module)};
    TS_FOR_EACH (statement, caller->body) {
        ts_statement_walk_all_expressions(statement, find_mention, &mention);
    }
    return mention.is_found;
}

/* The caller's symbol for the entity, which need not be accessible. */
static TsSymbol *counterpart(TsInstance *instance, TsSymbol *entity)
{
    TsUnit *unit = instance->builder->unit;
    if (instance->callee.unit == unit) {
        return entity;
    }
    TS_FOR_EACH (symbol, unit->symbols) {
        if (is_same_entity(symbol, entity) &&
            (symbol->name == entity->name || entity->kind == TS_SYMBOL_TYPE)) {
            return symbol;
        }
    }
    if (entity->type.derived != NULL && entity->type.derived != entity) {
        g_hash_table_insert(instance->imported, entity->type.derived,
                            counterpart(instance, entity->type.derived));
    }
    return ts_symbol_import(instance->builder->arena, unit, entity, instance->imported);
}

TsType ts_instance_type(TsInstance *instance, TsType type)
{
    gint64 length = 0;
    if (type.derived != NULL) {
        if (type.derived->scope == instance->callee.procedure->scope) {
            ts_instance_hinder(instance, "it defines the type `%s`", type.derived->name);
        }
        type.derived = counterpart(instance, type.derived);
    }
    type.length = ts_expression_constant(type.length, &length)
                      ? ts_build_integer(instance->builder, length)
                      : NULL;
    return type;
}

TsSymbol *ts_instance_component(TsInstance *instance, TsType holder, TsSymbol *component)
{
    const TsUnit *unit = instance->builder->unit;
    if (instance->callee.unit == unit) {
        return component;
    }
    for (const TsSymbol *type = holder.derived; type != NULL; type = type->parent_type) {
        TS_FOR_EACH (member, type->members) {
            bool is_private = TS_HAS(member, PRIVATE) &&
                              (type->module == NULL || !ts_unit_lies_in(unit, type->module));
            if (member->name == component->name && !is_private) {
                return member;
            }
        }
    }
    ts_instance_hinder(instance, "its component `%s` cannot be named here", component->name);
    return component;
}

/* ---- Local entities ---- */

typedef struct Bound {
    const TsInstance *instance;
    bool varies;
} Bound;

/* Bounds are evaluated on entry, so they cannot use an array that is allocated after them. */
static bool find_local_array(TsExpression **place, void *data)
{
    Bound *bound = data;
    const TsSymbol *symbol = (*place)->symbol;
    bound->varies |= symbol != NULL && symbol->kind == TS_SYMBOL_VARIABLE &&
                     symbol->scope == bound->instance->callee.procedure->scope &&
                     !TS_HAS(symbol, DUMMY);
    return true;
}

static void translate_bounds(TsInstance *instance, const TsSymbol *local, TsBounds *bounds)
{
    for (int axis = 0; axis < local->rank; axis++) {
        Bound bound = {instance, false};
        TsExpression *upper = local->bounds[axis].upper;
        ts_expression_walk(&upper, find_local_array, &bound);
        if (bound.varies) {
            ts_instance_hinder(instance, "the size of `%s` follows another local array",
                               local->name);
        }
        bounds[axis] = (TsBounds){ts_instance_translate(instance, local->bounds[axis].lower),
                                  ts_instance_translate(instance, upper)};
    }
}

TsSymbol *ts_instance_declare(TsInstance *instance, const TsSymbol *local, TsType type)
{
    TsBuilder *builder = instance->builder;
    TsBounds bounds[TS_MAX_RANK];
    guint64 special = TS_ATTRIBUTE(ALLOCATABLE) | TS_ATTRIBUTE(POINTER) | TS_ATTRIBUTE(TARGET) |
                      TS_ATTRIBUTE(VOLATILE) | TS_ATTRIBUTE(ASYNCHRONOUS) |
                      TS_ATTRIBUTE(CONSTRUCT_INDEX);
    bool is_simple =
        (local->attributes & special) == 0 && ts_type_is_storable(type) &&
        (local->rank == 0 || (local->shape == TS_SHAPE_EXPLICIT && local->mapping == NULL));
    if (!is_simple) {
        ts_instance_hinder(instance, "its `%s` is not a plain variable of an intrinsic type",
                           local->name);
        return ts_build_variable(builder, local->name, ts_type(TS_TYPE_INTEGER, 4), 0);
    }
    translate_bounds(instance, local, bounds);
    bool is_result = local == instance->callee.procedure->result &&
                     local->name == instance->callee.procedure->name;
    TsSymbol *variable = ts_array_declare(
        builder, is_result ? ts_intern_printf("%s_value", local->name) : local->name, type,
        instance->callee.unit == builder->unit ? local->span : builder->origin, bounds,
        local->rank);
    if (TS_HAS(variable, ALLOCATABLE)) {
        TS_PUSH(builder->arena, &instance->prologue, ts_array_allocate(builder, variable, bounds));
        TS_PUSH(builder->arena, &instance->epilogue, ts_array_deallocate(builder, variable));
    }
    return variable;
}

static TsSymbol *declare_constant(TsInstance *instance, const TsSymbol *constant)
{
    gint64 values[2] = {0, 0};
    TS_FOR_EACH (declaration, instance->builder->procedure->scope->declarations) {
        TsSymbol *twin = declaration->symbol;
        if (twin != NULL && twin->name == constant->name && twin->kind == TS_SYMBOL_CONSTANT &&
            ts_types_agree(twin->type, constant->type) &&
            !is_shadowed(instance, twin->name, twin) &&
            ts_expression_constant(twin->initial, &values[0]) &&
            ts_expression_constant(constant->initial, &values[1]) && values[0] == values[1] &&
            twin->type.category == TS_TYPE_INTEGER && twin->rank == 0) {
            return twin;
        }
    }
    TsExpression *value = ts_instance_translate(instance, constant->initial);
    TsSymbol *copy = ts_instance_declare(instance, constant, constant->type);
    if (value == NULL || TS_HAS(copy, ALLOCATABLE)) {
        ts_instance_hinder(instance, "its constant `%s` cannot be declared here", constant->name);
    }
    copy->kind = TS_SYMBOL_CONSTANT;
    copy->initial = value;
    return copy;
}

/* ---- Global entities ---- */

static bool has_same_shape(const TsSymbol *one, const TsSymbol *other)
{
    for (int axis = 0; axis < one->rank && one->rank == other->rank; axis++) {
        gint64 bounds[4] = {0};
        if (!ts_expression_constant(one->bounds[axis].lower, &bounds[0]) ||
            !ts_expression_constant(other->bounds[axis].lower, &bounds[1]) ||
            !ts_expression_constant(one->bounds[axis].upper, &bounds[2]) ||
            !ts_expression_constant(other->bounds[axis].upper, &bounds[3]) ||
            bounds[0] != bounds[1] || bounds[2] != bounds[3]) {
            return false;
        }
    }
    return one->rank == other->rank;
}

static TsSymbol *find_in_common(const TsInstance *instance, const TsSymbol *member)
{
    TS_FOR_EACH (symbol, instance->builder->unit->symbols) {
        if (symbol->storage == member->storage &&
            symbol->storage_offset == member->storage_offset &&
            is_callers_scope(instance, symbol->scope) &&
            ts_types_agree(symbol->type, member->type) && has_same_shape(symbol, member) &&
            !is_shadowed(instance, symbol->name, symbol)) {
            return symbol;
        }
    }
    return NULL;
}

/* An external subroutine needs no declaration, and an intrinsic none either. */
static TsSymbol *find_procedure(TsInstance *instance, TsSymbol *procedure)
{
    TsUnit *unit = instance->builder->unit;
    bool needs_interface = procedure->interface != NULL && !procedure->interface_is_inferred;
    TS_FOR_EACH (symbol, unit->symbols) {
        bool is_twin = symbol->name == procedure->name && symbol->kind == procedure->kind &&
                       symbol->definition == procedure->definition && symbol->module == NULL &&
                       !TS_HAS(symbol, DUMMY) && !TS_HAS(symbol, POINTER) &&
                       symbol->initial == NULL;
        bool has_interface = symbol->interface != NULL && !symbol->interface_is_inferred;
        if (is_twin && is_callers_scope(instance, symbol->scope) &&
            (has_interface || !needs_interface) && !is_shadowed(instance, symbol->name, symbol)) {
            return symbol;
        }
    }
    bool needs_nothing =
        procedure->kind == TS_SYMBOL_INTRINSIC ||
        (procedure->type.category == TS_TYPE_NONE && !needs_interface &&
         !TS_HAS(procedure, POINTER) && ts_intrinsic_find(procedure->name) == NULL);
    bool is_free = !ts_unit_sees(unit, procedure->name);
    return needs_nothing && is_free ? counterpart(instance, procedure) : NULL;
}

static TsSymbol *find_meaning(TsInstance *instance, TsSymbol *symbol)
{
    bool is_local = symbol->scope == instance->callee.procedure->scope ||
                    symbol == instance->callee.procedure->result;
    if (symbol->kind == TS_SYMBOL_INTRINSIC && symbol->module == NULL) {
        return find_procedure(instance, symbol);
    }
    if (!is_local && is_accessible(instance, symbol)) {
        return counterpart(instance, symbol);
    }
    switch (symbol->kind) {
    case TS_SYMBOL_CONSTANT:
        return declare_constant(instance, symbol);
    case TS_SYMBOL_VARIABLE:
        if (symbol->in_common) {
            return find_in_common(instance, symbol);
        }
        if (is_local && (symbol->storage != NULL || TS_HAS(symbol, SAVE))) {
            ts_instance_hinder(instance, "its `%s` is saved, or shares storage", symbol->name);
        }
        return is_local ? ts_instance_declare(instance, symbol, symbol->type) : NULL;
    case TS_SYMBOL_PROCEDURE:
        return symbol->module == NULL && symbol->initial == NULL ? find_procedure(instance, symbol)
                                                                 : NULL;
    default:
        return NULL;
    }
}

TsSymbol *ts_instance_symbol(TsInstance *instance, TsSymbol *symbol)
{
    TsSymbol *meaning = g_hash_table_lookup(instance->symbols, symbol);
    if (meaning == NULL && instance->hindrance == NULL) {
        meaning = find_meaning(instance, symbol);
        g_hash_table_insert(instance->symbols, symbol, meaning);
    }
    if (meaning == NULL) {
        ts_instance_hinder(instance, "its `%s` cannot be named here", symbol->name);
    }
    return meaning != NULL ? meaning : symbol;
}

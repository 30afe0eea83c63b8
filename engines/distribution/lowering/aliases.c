/* Gives each HELD array that a statement uses a distributed name. Such an alias is a copy of the
 * handle. It is taken before the outermost loop or run of array assignments in which it cannot go
 * stale, and copied back after a statement that may allocate. */
#include "engines/distribution/lowering/work.h"

#include "engines/dependence/references.h"
#include "engines/distribution/lowering/reshape.h"

typedef struct Binder {
    TsObjectWork *work;
    TsSymbols bound; /* aliases that are valid here */
    TsStatements before;
    TsStatements after;
    TsStatement *loop;    /* around which they are to be bound, or NULL */
    TsExpressions steady; /* known not to change in it */
} Binder;

static void bind_statements(TsObjectWork *work, TsStatements *statements);
static bool bind_expression(TsExpression **place, void *data);

/* ---- Aliases ---- */

const TsExpression *ts_alias_designator(const TsObjectWork *work, const TsSymbol *symbol)
{
    TS_FOR_EACH (alias, work->aliases) {
        if (alias.symbol == symbol) {
            return alias.designator;
        }
    }
    return NULL;
}

static const char *alias_stem(const TsExpression *whole)
{
    if (whole->kind != TS_EXPRESSION_COMPONENT) {
        return ts_intern_printf("%.50s_target", whole->symbol->name);
    }
    const TsExpression *object = whole->base;
    object = object->kind == TS_EXPRESSION_SUBSCRIPT ? object->base : object;
    return ts_intern_printf("%.25s_%.25s", object->symbol->name, whole->symbol->name);
}

static TsSymbol *alias_of(TsObjectWork *work, const TsExpression *whole)
{
    TsBuilder *builder = work->builder;
    for (int index = 0; !ts_expression_calls(whole) && index < work->aliases.count; index++) {
        if (ts_expression_equal(work->aliases.items[index].designator, whole)) {
            return work->aliases.items[index].symbol;
        }
    }
    const TsSymbol *held = ts_held_symbol(whole);
    TsSymbol *symbol =
        ts_new_array(builder, alias_stem(whole), held->type, whole->rank, held->distributed_axes);
    symbol->attributes |= TS_ATTRIBUTE(ALIAS);
    symbol->span = whole->span;
    symbol->storage = ts_intern_printf("%s::%s", builder->procedure->key, symbol->name);
    symbol->pointer_class = held->pointer_class;
    symbol->mapped_in = held->mapped_in;
    symbol->mapper = held->mapper;
    symbol->mapping = held->mapper == NULL ? held->mapping : NULL;
    TsAlias alias = {symbol, ts_expression_copy(builder->arena, whole)};
    TS_PUSH(builder->arena, &work->aliases, alias);
    return symbol;
}

static bool is_bound(const Binder *binder, const TsSymbol *alias)
{
    TS_FOR_EACH (symbol, binder->bound) {
        if (symbol == alias) {
            return true;
        }
    }
    return false;
}

static TsExpression *within_bounds(TsBuilder *builder, const TsExpression *element)
{
    TsExpression *test = NULL;
    TS_FOR_EACH (subscript, element->operands) {
        const TsExpression *array = element->base;
        if (array->symbol->shape == TS_SHAPE_ASSUMED_SIZE) {
            continue;
        }
        TsExpression *index = ts_expression_copy(builder->arena, subscript);
        test = ts_both(builder, test,
                       ts_build_binary(builder, TS_OPERATION_GREATER_EQUAL, index,
                                       ts_whole_lower(builder, array, subscript_index)));
        index = ts_expression_copy(builder->arena, subscript);
        test = ts_both(builder, test,
                       ts_build_binary(builder, TS_OPERATION_LESS_EQUAL, index,
                                       ts_whole_upper(builder, array, subscript_index)));
    }
    return test;
}

/* A loop may never come to the reference, and the object may then not exist. */
static TsStatement *if_object_exists(TsBuilder *builder, const TsExpression *whole,
                                     TsStatement *step)
{
    for (const TsExpression *part = whole; part != NULL; part = part->base) {
        const TsSymbol *symbol = part->symbol;
        if (part->kind == TS_EXPRESSION_SUBSCRIPT) {
            step = ts_under(builder, within_bounds(builder, part), step);
            continue;
        }
        if (part != whole && (TS_HAS(symbol, POINTER) || TS_HAS(symbol, ALLOCATABLE))) {
            const char *inquiry = TS_HAS(symbol, POINTER) ? "associated" : "allocated";
            step = ts_under(builder, ts_ask(builder, inquiry, part), step);
        }
        if (TS_HAS(symbol, OPTIONAL)) {
            const TsExpression *dummy = part == whole ? ts_handle_of(builder, whole) : part;
            step = ts_under(builder, ts_ask(builder, "present", dummy), step);
        }
    }
    return step;
}

static void take(Binder *binder, TsSymbol *alias, const TsExpression *whole)
{
    TsBuilder *builder = binder->work->builder;
    TsExpression *handle = ts_handle_of(builder, whole);
    TsStatement *taking =
        TS_OBJECTS_CALL(builder, "ts_bind", ts_build_name(builder, alias), handle);
    bool may_be_missing =
        whole->kind == TS_EXPRESSION_NAME ? TS_HAS(whole->symbol, OPTIONAL) : binder->loop != NULL;
    TsStatement *step = may_be_missing ? if_object_exists(builder, whole, taking) : taking;
    ts_statement_walk_all_expressions(step, bind_expression, binder);
    if (step != taking) {
        ts_add_step(builder, &binder->before,
                    TS_OBJECTS_CALL(builder, "ts_nullify", ts_build_name(builder, alias)));
    }
    ts_add_step(builder, &binder->before, step);
    TS_PUSH(builder->arena, &binder->bound, alias);
}

static TsSymbol *bind_whole(Binder *binder, TsExpression **place)
{
    TsBuilder *builder = binder->work->builder;
    const TsExpression *whole = *place;
    TsSymbol *alias = alias_of(binder->work, whole);
    if (!is_bound(binder, alias)) {
        take(binder, alias, whole);
    }
    TsExpression *name = ts_build_name(builder, alias);
    name->span = whole->span;
    ts_replace_node(place, name);
    return alias;
}

/* ---- Statements that allocate ---- */

/* The handle is named again after the statement, which may change the subscripts. */
static void freeze_subscripts(Binder *binder, TsExpression *whole, TsStatement *statement)
{
    TsBuilder *builder = binder->work->builder;
    for (TsExpression *part = whole; part != NULL; part = part->base) {
        TS_FOR_EACH (subscript, part->operands) {
            if (ts_statement_may_change(binder->work, statement, subscript)) {
                TsSymbol *frozen = ts_build_temporary(builder, "selected", subscript);
                TsStatement *freezing =
                    ts_build_assignment(builder, ts_build_name(builder, frozen), subscript);
                ts_statement_walk_expressions(freezing, bind_expression, binder);
                ts_add_step(builder, &binder->before, freezing);
                part->operands.items[subscript_index] = ts_build_name(builder, frozen);
            }
        }
    }
}

static TsSymbol *bind_and_return(Binder *binder, TsExpression **place, TsStatement *statement,
                                 const char *returning)
{
    TsBuilder *builder = binder->work->builder;
    freeze_subscripts(binder, *place, statement);
    TsExpression *handle = ts_handle_of(builder, *place);
    TsSymbol *alias = bind_whole(binder, place);
    ts_expression_walk(&handle, bind_expression, binder);
    ts_add_step(builder, &binder->after,
                TS_OBJECTS_CALL(builder, returning, handle, ts_build_name(builder, alias)));
    return alias;
}

/* A component that is aligned with another follows that of the same object. */
static void align_with_sibling(Binder *binder, TsSymbol *alias, const TsExpression *whole)
{
    TsBuilder *builder = binder->work->builder;
    const TsMapping *mapping = whole->symbol->mapping;
    if (whole->kind != TS_EXPRESSION_COMPONENT || mapping == NULL ||
        mapping->kind != TS_MAPPING_ALIGN || mapping->target->kind != TS_SYMBOL_COMPONENT) {
        return;
    }
    const TsSymbol *target = mapping->target;
    bool is_plain =
        TS_HAS(target, HELD) && (!TS_HAS(target, PRIVATE) || target->mapped_in == NULL ||
                                 ts_unit_lies_in(builder->unit, target->mapped_in));
    TsMapping *aligned = ts_arena_duplicate(builder->arena, mapping, sizeof *mapping);
    aligned->axes = (__typeof__(aligned->axes)){0};
    aligned->shadows = (__typeof__(aligned->shadows)){0};
    TS_FOR_EACH (axis, mapping->axes) {
        gint64 stride = 0;
        gint64 offset = 0;
        is_plain = is_plain &&
                   (axis.stride == NULL || ts_expression_constant(axis.stride, &stride)) &&
                   (axis.offset == NULL || ts_expression_constant(axis.offset, &offset));
        axis.stride = ts_build_integer(builder, stride);
        axis.offset = ts_build_integer(builder, offset);
        TS_PUSH(builder->arena, &aligned->axes, axis);
    }
    if (is_plain) {
        TsExpression *sibling = ts_expression_copy(builder->arena, whole);
        sibling->symbol = mapping->target;
        sibling->type = target->type;
        sibling->rank = target->rank;
        aligned->target = bind_whole(binder, &sibling);
        alias->mapping = aligned;
    }
}

static void bind_allocated(Binder *binder, TsStatement *statement, TsExpression **place)
{
    TsBuilder *builder = binder->work->builder;
    const TsExpression *whole = *place;
    bool is_pointer = ts_held_is_pointer(whole->symbol);
    bool is_new = statement->kind != TS_STATEMENT_DEALLOCATE;
    TsSymbol *alias = bind_and_return(binder, place, statement,
                                      is_pointer && is_new ? "ts_point_at_new" : "ts_bind");
    if (is_new) {
        align_with_sibling(binder, alias, whole);
    }
    TsExpression *name = ts_build_name(builder, alias);
    if (is_pointer && is_new) {
        ts_add_step(builder, &binder->before, TS_OBJECTS_CALL(builder, "ts_nullify", name));
    } else if (is_pointer) {
        TsExpression *where = ts_build_intrinsic(builder, "%place", ts_type(TS_TYPE_CHARACTER, 1),
                                                 (TsExpressions){0});
        ts_add_step(builder, &binder->before,
                    TS_OBJECTS_CALL(builder, "ts_pointer_reclaim", name, where));
    }
}

static bool conforms(const TsExpression *value, const TsExpression *whole)
{
    if (value == NULL || value->rank == 0) {
        return false;
    }
    bool is_conforming = ts_expression_equal(value, whole);
    for (int index = 0; ts_expression_is_elemental(value) && index < value->operands.count;
         index++) {
        is_conforming = is_conforming || conforms(value->operands.items[index], whole);
    }
    return is_conforming;
}

static bool may_reallocate(const TsStatement *statement)
{
    return statement->kind == TS_STATEMENT_ASSIGNMENT &&
           ts_held_symbol(statement->target) != NULL && statement->value->rank > 0 &&
           !conforms(statement->value, statement->target);
}

typedef struct Reshaping {
    Binder *binder;
    TsStatement *statement;
} Reshaping;

static bool bind_reallocated(TsExpression **place, void *data)
{
    const Reshaping *reshaping = data;
    TsExpression *call = *place;
    for (int index = 0; call->kind == TS_EXPRESSION_CALL && index < call->operands.count; index++) {
        const TsSymbol *dummy = ts_call_operand_dummy(call, index);
        bool is_input = dummy != NULL && TS_HAS(dummy, INTENT_IN) && !TS_HAS(dummy, INTENT_OUT);
        if (ts_held_symbol(call->operands.items[index]) != NULL && !is_input &&
            ts_call_may_reallocate(call, index)) {
            bind_allocated(reshaping->binder, reshaping->statement, &call->operands.items[index]);
        }
    }
    return true;
}

static void bind_allocations(Binder *binder, TsStatement *statement)
{
    bool allocates =
        statement->kind == TS_STATEMENT_ALLOCATE || statement->kind == TS_STATEMENT_DEALLOCATE;
    for (int index = 0; allocates && index < statement->items.count; index++) {
        TsExpression **place = &statement->items.items[index];
        place = (*place)->kind == TS_EXPRESSION_SUBSCRIPT ? &(*place)->base : place;
        if (ts_held_symbol(*place) != NULL) {
            bind_allocated(binder, statement, place);
        }
    }
    if (may_reallocate(statement)) {
        bind_allocated(binder, statement, &statement->target);
    }
    ts_statement_walk_expressions(statement, bind_reallocated, &(Reshaping){binder, statement});
}

/* ---- What may make an alias stale ---- */

typedef struct Danger {
    const TsObjectWork *work;
    bool is_found;
} Danger;

static bool find_changing_call(TsExpression **place, void *data)
{
    Danger *danger = data;
    const TsExpression *call = *place;
    if (call->kind != TS_EXPRESSION_CALL) {
        return !danger->is_found;
    }
    const TsObjectProcedure *callee =
        ts_objects_procedure(danger->work->objects, call->symbol->definition);
    guint actions = ts_call_actions(danger->work->effects, call);
    bool is_own = call->symbol->module == ts_intern(TS_OBJECTS_MODULE);
    danger->is_found |= (is_own && call->type.category == TS_TYPE_NONE) ||
                        (actions & (TS_ACTION_INDIRECT | TS_ACTION_POINTERS)) != 0 ||
                        (callee != NULL && callee->uses != NULL);
    TS_FOR_EACH (operand, call->operands) {
        danger->is_found |=
            operand != NULL &&
            (ts_call_may_reallocate(call, operand_index) ||
             (ts_type_holds_addresses(operand->type) &&
              ts_call_argument_use(danger->work->effects, call, operand_index).writes));
    }
    return !danger->is_found;
}

static bool find_change(TsStatement *statement, void *data)
{
    Danger *danger = data;
    TsStatementKind kind = statement->kind;
    danger->is_found |=
        kind == TS_STATEMENT_ALLOCATE || kind == TS_STATEMENT_DEALLOCATE ||
        kind == TS_STATEMENT_POINTER_ASSIGNMENT || kind == TS_STATEMENT_NULLIFY ||
        kind == TS_STATEMENT_REMAP || may_reallocate(statement) ||
        ts_statement_may_reallocate(statement) ||
        (kind == TS_STATEMENT_ASSIGNMENT && ts_type_holds_addresses(statement->target->type));
    ts_statement_walk_expressions(statement, find_changing_call, danger);
    return !danger->is_found;
}

bool ts_statement_changes_handles(const TsObjectWork *work, TsStatement *statement)
{
    Danger danger = {work, false};
    ts_statements_walk(&(TsStatements){&statement, 1, 1}, find_change, &danger);
    return danger.is_found;
}

static bool declares(TsStatements statements, const TsSymbol *symbol)
{
    TS_FOR_EACH (statement, statements) {
        bool is_here = statement->scope != NULL && symbol->scope == statement->scope;
        TS_FOR_EACH (name, statement->symbols) {
            is_here = is_here || name == symbol;
        }
        if (is_here || declares(statement->body, symbol) ||
            declares(statement->otherwise, symbol)) {
            return true;
        }
    }
    return false;
}

typedef struct Locality {
    const TsStatement *loop;
    bool is_found;
} Locality;

static bool find_inner_name(TsExpression **place, void *data)
{
    Locality *locality = data;
    locality->is_found |=
        (*place)->kind == TS_EXPRESSION_NAME && declares(locality->loop->body, (*place)->symbol);
    return true;
}

static bool find_spread(TsExpression **place, void *data)
{
    bool *found = data;
    *found = *found || ts_held_symbol(*place) != NULL || ts_distributed_variable(*place) != NULL;
    return !*found;
}

static bool uses_spread_array(TsExpression *expression)
{
    bool found = false;
    ts_expression_walk(&expression, find_spread, &found);
    return found;
}

static bool is_invariant(Binder *binder, TsExpression *whole)
{
    TS_FOR_EACH (known, binder->steady) {
        if (ts_expression_equal(known, whole)) {
            return true;
        }
    }
    Locality locality = {binder->loop, ts_expression_calls(whole)};
    ts_expression_walk(&whole, find_inner_name, &locality);
    for (const TsExpression *part = whole; part != NULL; part = part->base) {
        TS_FOR_EACH (subscript, part->operands) {
            locality.is_found = locality.is_found || uses_spread_array(subscript) ||
                                ts_statement_may_change(binder->work, binder->loop, subscript);
        }
    }
    if (!locality.is_found) {
        TS_PUSH(binder->work->builder->arena, &binder->steady, whole);
    }
    return !locality.is_found;
}

/* ---- The walk ---- */

static bool bind_expression(TsExpression **place, void *data)
{
    Binder *binder = data;
    if (ts_held_symbol(*place) == NULL || (binder->loop != NULL && !is_invariant(binder, *place))) {
        return true;
    }
    bind_whole(binder, place);
    return false;
}

static bool bind_home(TsStatement *statement, void *data)
{
    if (statement->assertion != NULL) {
        ts_expression_walk(&statement->assertion->home, bind_expression, data);
    }
    return true;
}

/* A condition that may allocate is evaluated first, since control need not come back after it. */
static void evaluate_ahead(Binder *binder, TsStatement *statement)
{
    TsBuilder *builder = binder->work->builder;
    TsExpression **place = statement->condition != NULL ? &statement->condition : &statement->value;
    if (binder->after.count == 0 || statement->body.count + statement->otherwise.count == 0 ||
        *place == NULL) {
        return;
    }
    TsSymbol *value = ts_build_temporary(builder, "value", *place);
    ts_add_step(builder, &binder->before,
                ts_build_assignment(builder, ts_build_name(builder, value), *place));
    *place = ts_build_name(builder, value);
    TS_FOR_EACH (step, binder->after) {
        ts_add_step(builder, &binder->before, step);
    }
    binder->after = (TsStatements){0};
}

static Binder bind_statement(TsObjectWork *work, TsStatement *statement)
{
    Binder binder = {.work = work};
    work->builder->origin = statement->span;
    bind_allocations(&binder, statement);
    ts_statement_walk_evaluated(statement, bind_expression, &binder);
    evaluate_ahead(&binder, statement);
    if (statement->kind == TS_STATEMENT_DO && !ts_statement_changes_handles(work, statement)) {
        binder.loop = statement;
        ts_statement_walk_all_expressions(statement, bind_expression, &binder);
        ts_statements_walk(&(TsStatements){&statement, 1, 1}, bind_home, &binder);
    }
    if (statement->assertion != NULL &&
        ts_distributed_variable(statement->assertion->home) == NULL &&
        uses_spread_array(statement->assertion->home)) {
        statement->assertion->home = NULL;
    }
    if (!ts_statement_is_masking(statement)) {
        bind_statements(work, &statement->body);
        bind_statements(work, &statement->otherwise);
    }
    work->builder->origin = statement->span;
    return binder;
}

/* ---- Runs of array assignments, which stay next to each other so that they can share a nest ----
 */

typedef struct Run {
    Binder binder;
    TsStatements assignments;
} Run;

static bool find_handle(TsExpression **place, void *data)
{
    bool *found = data;
    *found =
        *found || ((*place)->type.derived != NULL && TS_HAS((*place)->type.derived, GENERATED));
    return !*found;
}

static bool is_plain_assignment(const Binder *binder, TsStatement *statement)
{
    if (statement->kind != TS_STATEMENT_ASSIGNMENT || statement->label != 0 ||
        statement->target->rank == 0 || ts_distributed_variable(statement->target) == NULL ||
        ts_expression_calls(statement->value) || binder->before.count != binder->bound.count) {
        return false;
    }
    TS_FOR_EACH (taking, binder->before) {
        if (taking->kind != TS_STATEMENT_CALL ||
            uses_spread_array(taking->value->operands.items[1]) ||
            ts_expression_calls(taking->value->operands.items[1])) {
            return false;
        }
    }
    return true;
}

/* Until the run ends, an array that it allocates is known only under one alias. */
static bool can_join(const Run *run, const Binder *binder, TsStatement *statement)
{
    bool reads_handle = false;
    ts_statement_walk_expressions(statement, find_handle, &reads_handle);
    TS_FOR_EACH (earlier, run->binder.bound) {
        TS_FOR_EACH (alias, binder->bound) {
            reads_handle |= alias != earlier && ts_arrays_may_meet(binder->work, alias, earlier);
        }
    }
    return !reads_handle || run->binder.after.count == 0;
}

static void join(Run *run, const Binder *binder, TsStatement *statement)
{
    TsBuilder *builder = binder->work->builder;
    TS_FOR_EACH (alias, binder->bound) {
        if (!is_bound(&run->binder, alias)) {
            TS_PUSH(builder->arena, &run->binder.bound, alias);
            ts_add_step(builder, &run->binder.before, binder->before.items[alias_index]);
        }
    }
    TS_FOR_EACH (returning, binder->after) {
        ts_add_step(builder, &run->binder.after, returning);
    }
    ts_add_step(builder, &run->assignments, statement);
}

static void end_run(TsBuilder *builder, Run *run, TsStatements *out)
{
    const TsStatements parts[] = {run->binder.before, run->assignments, run->binder.after};
    for (gsize index = 0; index < G_N_ELEMENTS(parts); index++) {
        TS_FOR_EACH (statement, parts[index]) {
            ts_add_step(builder, out, statement);
        }
    }
    *run = (Run){0};
}

static void bind_statements(TsObjectWork *work, TsStatements *statements)
{
    TsStatements out = {0};
    Run run = {0};
    TS_FOR_EACH (statement, *statements) {
        Binder binder = bind_statement(work, statement);
        bool is_plain = is_plain_assignment(&binder, statement);
        if (!is_plain || !can_join(&run, &binder, statement)) {
            end_run(work->builder, &run, &out);
        }
        if (is_plain) {
            join(&run, &binder, statement);
        } else {
            ts_surround(work, binder.before, statement, binder.after, &out);
        }
    }
    end_run(work->builder, &run, &out);
    *statements = out;
}

void ts_aliases_bind(TsObjectWork *work)
{
    bind_statements(work, &work->builder->procedure->body);
}

/* The order of the lowering's steps, and the tools that they share. */
#include "engines/distribution/lowering/work.h"

#include "engines/dependence/references.h"

void ts_add_step(TsBuilder *builder, TsStatements *out, TsStatement *statement)
{
    TS_PUSH(builder->arena, out, statement);
}

bool ts_statement_is_masking(const TsStatement *statement)
{
    return statement->kind == TS_STATEMENT_WHERE || statement->kind == TS_STATEMENT_FORALL;
}

void ts_statement_walk_evaluated(TsStatement *statement, TsExpressionVisitor visit, void *data)
{
    if (ts_statement_is_masking(statement)) {
        ts_statement_walk_all_expressions(statement, visit, data);
    } else {
        ts_statement_walk_expressions(statement, visit, data);
    }
}

void ts_rewrite_statements(TsObjectWork *work, TsStatements *statements, TsRewriter rewrite)
{
    TsStatements out = {0};
    TS_FOR_EACH (statement, *statements) {
        if (!ts_statement_is_masking(statement)) {
            ts_rewrite_statements(work, &statement->body, rewrite);
            ts_rewrite_statements(work, &statement->otherwise, rewrite);
        }
        work->builder->origin = statement->span;
        if (statement->kind == TS_STATEMENT_ARM) {
            ts_add_step(work->builder, &out, statement);
        } else {
            rewrite(work, statement, &out);
        }
    }
    *statements = out;
}

static void add_all(TsBuilder *builder, TsStatements *out, TsStatements statements)
{
    TS_FOR_EACH (statement, statements) {
        ts_add_step(builder, out, statement);
    }
}

static void surround_condition(TsBuilder *builder, TsStatements before, TsStatement *loop,
                               TsStatements after)
{
    TsStatement *leave = ts_build_statement(builder, TS_STATEMENT_EXIT);
    leave->construct = loop->id;
    TsStatements body = {0};
    add_all(builder, &body, before);
    ts_add_step(
        builder, &body,
        ts_under(builder, ts_build_unary(builder, TS_OPERATION_NOT, loop->condition), leave));
    add_all(builder, &body, after);
    add_all(builder, &body, loop->body);
    loop->condition = NULL;
    loop->body = body;
}

void ts_surround(TsObjectWork *work, TsStatements before, TsStatement *statement,
                 TsStatements after, TsStatements *out)
{
    TsBuilder *builder = work->builder;
    if (statement->kind == TS_STATEMENT_WHILE && before.count + after.count > 0) {
        surround_condition(builder, before, statement, after);
        ts_add_step(builder, out, statement);
        return;
    }
    if (statement->label != 0 && before.count > 0) {
        TsStatement *landing = ts_build_statement(builder, TS_STATEMENT_CONTINUE);
        landing->label = statement->label;
        statement->label = 0;
        ts_add_step(builder, out, landing);
    }
    add_all(builder, out, before);
    ts_add_step(builder, out, statement);
    add_all(builder, out, after);
}

static TsSymbol *routine(TsBuilder *builder, const char *name)
{
    TsSymbol *symbol = ts_build_import(builder, TS_OBJECTS_MODULE, name, TS_SYMBOL_PROCEDURE);
    symbol->attributes |= TS_ATTRIBUTE(COLLECTIVE);
    return symbol;
}

TsStatement *ts_objects_call(TsBuilder *builder, const char *name, TsExpressions arguments)
{
    return ts_build_call_statement(builder, routine(builder, name), arguments);
}

TsExpression *ts_objects_test(TsBuilder *builder, const char *name, TsExpressions arguments)
{
    TsExpression *call =
        ts_build_call(builder, routine(builder, name), ts_type(TS_TYPE_LOGICAL, 1), arguments);
    return ts_build_intrinsic(builder, "logical", ts_type(TS_TYPE_LOGICAL, 4),
                              TS_EXPRESSIONS(builder, call));
}

TsStatement *ts_under(TsBuilder *builder, TsExpression *condition, TsStatement *inner)
{
    if (condition == NULL) {
        return inner;
    }
    TsStatement *choice = ts_build_if(builder, condition, (TsStatements){0});
    ts_add_step(builder, &choice->body, inner);
    return choice;
}

TsExpression *ts_ask(TsBuilder *builder, const char *inquiry, const TsExpression *operand)
{
    TsExpression *copy = ts_expression_copy(builder->arena, operand);
    copy->keyword = NULL;
    return ts_build_intrinsic(builder, inquiry, ts_type(TS_TYPE_LOGICAL, 4),
                              TS_EXPRESSIONS(builder, copy));
}

TsExpression *ts_both(TsBuilder *builder, TsExpression *one, TsExpression *other)
{
    if (one == NULL || other == NULL) {
        return one != NULL ? one : other;
    }
    return ts_build_binary(builder, TS_OPERATION_AND, one, other);
}

TsExpression *ts_all_elements(TsBuilder *builder, TsExpression *whole)
{
    TsExpressions colons = {0};
    for (int axis = 0; axis < whole->rank; axis++) {
        TS_PUSH(builder->arena, &colons, ts_build_triplet(builder, NULL, NULL, NULL));
    }
    TsExpression *section = ts_build_subscript(builder, whole, colons);
    section->span = whole->span;
    return section;
}

void ts_replace_node(TsExpression **place, TsExpression *replacement)
{
    replacement->keyword = (*place)->keyword;
    *place = replacement;
}

TsSymbol *ts_new_array(TsBuilder *builder, const char *stem, TsType type, int rank, guint axes)
{
    gint64 length = 0;
    if (type.length != NULL && ts_expression_constant(type.length, &length)) {
        type.length = ts_build_integer(builder, length);
    }
    TsSymbol *array = ts_build_variable(builder, stem, ts_build_nameable_type(builder, type), rank);
    array->is_distributed = true;
    array->distributed_axes = axes;
    return array;
}

/* ---- What a statement changes ---- */

typedef struct Change {
    const TsObjectWork *work;
    TsExpressions definitions;
    bool has_hidden; /* a call may define what is no argument */
    bool is_found;
} Change;

static bool note_hidden_change(TsExpression **place, void *data)
{
    Change *change = data;
    const TsExpression *call = *place;
    if (call->kind != TS_EXPRESSION_CALL || call->intrinsic != NULL) {
        return true;
    }
    const TsSummary *summary = ts_call_summary(change->work->effects, call);
    change->has_hidden |= (ts_call_actions(change->work->effects, call) & TS_OPAQUE_ACTIONS) != 0;
    if (summary != NULL) {
        TS_FOR_EACH (use, summary->storage) {
            change->has_hidden |= use.writes;
        }
        TS_FOR_EACH (use, summary->host_variables) {
            change->has_hidden |= use.use.writes;
        }
    }
    return true;
}

static bool note_change(TsStatement *statement, void *data)
{
    Change *change = data;
    TsArena *arena = change->work->builder->arena;
    ts_statement_definitions(arena, change->work->effects, statement, &change->definitions);
    ts_statement_walk_expressions(statement, note_hidden_change, change);
    return true;
}

static bool is_private_to(const TsProcedure *procedure, const TsSymbol *variable)
{
    return variable->scope != NULL && variable->scope->procedure == procedure &&
           procedure->contained.count == 0 && !variable->in_common && !TS_HAS(variable, TARGET) &&
           !TS_HAS(variable, POINTER) && !TS_HAS(variable, ASSOCIATE_NAME);
}

/* Different components of an object, and values of different types, are different storage. */
static bool may_define(const TsExpression *definition, const TsExpression *read)
{
    const TsSymbol *defined = ts_designator_variable(definition);
    if (defined == NULL) {
        return true;
    }
    TsCategory category = definition->type.category;
    if (category != TS_TYPE_DERIVED && category != read->type.category &&
        !defined->in_equivalence) {
        return false;
    }
    const TsExpression *last =
        definition->kind == TS_EXPRESSION_SUBSCRIPT ? definition->base : definition;
    const TsExpression *wanted = read->kind == TS_EXPRESSION_SUBSCRIPT ? read->base : read;
    if (category != TS_TYPE_DERIVED && last->kind == TS_EXPRESSION_COMPONENT &&
        wanted->kind == TS_EXPRESSION_COMPONENT && last->symbol != wanted->symbol &&
        !TS_HAS(last->symbol, POINTER) && !TS_HAS(wanted->symbol, POINTER)) {
        return false;
    }
    return ts_symbols_may_alias(defined, ts_designator_variable(read));
}

static bool find_change(TsExpression **place, void *data)
{
    Change *change = data;
    TsExpression *read = *place;
    const TsSymbol *variable = ts_designator_variable(read);
    if (variable == NULL) {
        return true;
    }
    change->is_found |=
        change->has_hidden && !is_private_to(change->work->builder->procedure, variable);
    TS_FOR_EACH (definition, change->definitions) {
        change->is_found |= may_define(definition, read);
    }
    for (TsExpression *part = read; part != NULL; part = part->base) {
        for (int index = 0; index < part->operands.count; index++) {
            ts_expression_walk(&part->operands.items[index], find_change, change);
        }
    }
    return false;
}

bool ts_statement_may_change(const TsObjectWork *work, TsStatement *statement,
                             const TsExpression *expression)
{
    gint64 value = 0;
    if (expression == NULL || ts_expression_constant(expression, &value)) {
        return false;
    }
    Change change = {.work = work, .is_found = ts_expression_calls(expression)};
    ts_statements_walk(&(TsStatements){&statement, 1, 1}, note_change, &change);
    TsExpression *root = (TsExpression *)expression;
    ts_expression_walk(&root, find_change, &change);
    return change.is_found;
}

TsAliases ts_objects_lower(TsBuilder *builder, const TsStorage *storage, const TsEffects *effects,
                           TsDiagnostics *diagnostics, TsNames *posted)
{
    TsObjectWork work = {
        .builder = builder,
        .objects = storage->objects,
        .storage = storage,
        .posted = posted,
        .effects = effects,
        .diagnostics = diagnostics,
    };
    bool has_held = false;
    bool has_distributed = false;
    TS_FOR_EACH (symbol, builder->unit->symbols) {
        has_held = has_held || TS_HAS(symbol, HELD);
        has_distributed = has_distributed || symbol->is_distributed;
    }
    if (work.objects == NULL) {
        return work.aliases;
    }
    if (has_held || has_distributed) {
        ts_bindings_resolve(&work);
        ts_blocks_lift(&work);
        ts_associations_dissolve(&work);
        ts_outputs_initialize(&work);
    }
    if (has_held) {
        ts_tables_make(&work);
    }
    if (has_held || work.objects->types.count > 0) {
        ts_lifetimes_follow(&work);
    }
    if (has_held) {
        ts_pointers_lower(&work);
        ts_aliases_bind(&work);
    }
    ts_results_hoist(&work);
    ts_inquiries_simplify(builder, 0);
    ts_moves_lower(&work);
    ts_overlaps_test(&work);
    ts_posts_make(&work);
    builder->origin = builder->procedure->span;
    return work.aliases;
}

/* Names that only the run can tell apart: swapped pointers, t(n)%c against t(m)%c, dummies that a
 * call may overlap. Analysis takes them for distinct arrays, under a test that they are. Where the
 * test fails, a copy of the statement runs on twins that analysis knows to overlap. */
#include "engines/distribution/lowering/work.h"

#include "engines/distribution/lowering/reshape.h"

/* ---- Which names may meet ---- */

static bool is_own_local(const TsObjectWork *work, const TsSymbol *variable)
{
    return variable->scope != NULL && variable->scope->procedure == work->builder->procedure &&
           !TS_HAS(variable, DUMMY) && !variable->in_common;
}

static bool is_indirect(const TsExpression *part)
{
    for (; part != NULL; part = part->base) {
        if (part->kind == TS_EXPRESSION_CALL ||
            (part->symbol != NULL &&
             (TS_HAS(part->symbol, POINTER) || TS_HAS(part->symbol, ASSOCIATE_NAME)))) {
            return true;
        }
    }
    return false;
}

static const TsExpression *without_parent(const TsExpression *part)
{
    return part->kind == TS_EXPRESSION_COMPONENT && TS_HAS(part->symbol, GENERATED)
               ? without_parent(part->base)
               : part;
}

/* For designators that start from one variable. */
static bool paths_may_coincide(const TsExpression *one, const TsExpression *other)
{
    one = without_parent(one);
    other = without_parent(other);
    if (one->kind != other->kind || one->symbol != other->symbol) {
        return false;
    }
    TS_FOR_EACH (subscript, one->operands) {
        gint64 difference = 0;
        if (!ts_expression_calls(subscript) &&
            ts_linear_difference(subscript, other->operands.items[subscript_index], &difference) &&
            difference != 0) {
            return false;
        }
    }
    return one->base == NULL || paths_may_coincide(one->base, other->base);
}

static bool objects_may_coincide(const TsObjectWork *work, const TsExpression *one,
                                 const TsExpression *other)
{
    if (is_indirect(one) || is_indirect(other)) {
        return true;
    }
    const TsSymbol *left = ts_designator_variable(one);
    const TsSymbol *right = ts_designator_variable(other);
    if (left == right) {
        return paths_may_coincide(one, other);
    }
    return (TS_HAS(left, DUMMY) || TS_HAS(right, DUMMY)) && !is_own_local(work, left) &&
           !is_own_local(work, right);
}

static bool is_pointer_alias(const TsObjectWork *work, const TsSymbol *array)
{
    const TsExpression *designator = ts_alias_designator(work, array);
    return designator != NULL && ts_held_is_pointer(ts_held_symbol(designator));
}

static bool reaches(const TsObjectWork *work, const TsSymbol *one, const TsSymbol *other)
{
    if (one->pointer_class != 0 && one->pointer_class == other->pointer_class &&
        is_pointer_alias(work, one)) {
        return true;
    }
    if (!TS_HAS(one, IN_PLACE)) {
        return false;
    }
    bool is_outer = other->scope == NULL || other->scope->procedure != one->scope->procedure ||
                    other->in_common;
    return TS_HAS(other, IN_PLACE) || TS_HAS(other, ALIAS) ||
           (is_outer && !TS_HAS(other, GENERATED));
}

bool ts_arrays_may_meet(const TsObjectWork *work, const TsSymbol *one, const TsSymbol *other)
{
    if (one->type.category != other->type.category || one->type.kind != other->type.kind) {
        return false;
    }
    if (reaches(work, one, other) || reaches(work, other, one)) {
        return true;
    }
    const TsExpression *left = ts_alias_designator(work, one);
    const TsExpression *right = ts_alias_designator(work, other);
    return left != NULL && right != NULL && left->kind == TS_EXPRESSION_COMPONENT &&
           left->symbol == right->symbol && objects_may_coincide(work, left->base, right->base);
}

/* ---- One statement, or a run of array assignments ---- */

typedef struct Doubt {
    TsObjectWork *work;
    TsSymbols used;
    TsSymbols written;
    TsSymbols doubtful;
    TsExpression *test; /* that they are apart */
} Doubt;

static bool holds(TsSymbols symbols, const TsSymbol *symbol)
{
    TS_FOR_EACH (member, symbols) {
        if (member == symbol) {
            return true;
        }
    }
    return false;
}

static void include(TsArena *arena, TsSymbols *symbols, TsSymbol *symbol)
{
    if (symbol != NULL && !holds(*symbols, symbol)) {
        TS_PUSH(arena, symbols, symbol);
    }
}

static bool note_use(TsExpression **place, void *data)
{
    Doubt *doubt = data;
    if ((*place)->kind == TS_EXPRESSION_NAME) {
        include(doubt->work->builder->arena, &doubt->used, ts_distributed_variable(*place));
    }
    return !ts_inquiry_is_direct(*place);
}

static bool note_statement(TsStatement *statement, void *data)
{
    Doubt *doubt = data;
    TsArena *arena = doubt->work->builder->arena;
    TsExpressions definitions = {0};
    ts_statement_definitions(arena, doubt->work->effects, statement, &definitions);
    TS_FOR_EACH (definition, definitions) {
        include(arena, &doubt->written, ts_distributed_variable(definition));
    }
    ts_statement_walk_expressions(statement, note_use, doubt);
    return true;
}

static void find_doubts(Doubt *doubt)
{
    TsBuilder *builder = doubt->work->builder;
    TsSymbols done = {0};
    TS_FOR_EACH (written, doubt->written) {
        TS_PUSH(builder->arena, &done, written);
        TS_FOR_EACH (other, doubt->used) {
            if (holds(done, other) || !ts_arrays_may_meet(doubt->work, written, other)) {
                continue;
            }
            include(builder->arena, &doubt->doubtful, written);
            include(builder->arena, &doubt->doubtful, other);
            TsExpressions pair = TS_EXPRESSIONS(builder, ts_build_name(builder, written),
                                                ts_build_name(builder, other));
            doubt->test = ts_both(builder, doubt->test, ts_objects_test(builder, "ts_apart", pair));
        }
    }
}

static TsSymbol *twin_of(TsObjectWork *work, TsSymbol *array)
{
    TsBuilder *builder = work->builder;
    for (int index = 0; index < work->twins.count; index += 2) {
        if (work->twins.items[index] == array) {
            return work->twins.items[index + 1];
        }
    }
    TsSymbol *twin = ts_new_array(builder, ts_intern_printf("%.50s_shared", array->name),
                                  array->type, array->rank, array->distributed_axes);
    twin->attributes |= TS_ATTRIBUTE(ALIAS) | TS_ATTRIBUTE(MAY_OVERLAP);
    twin->storage = ts_intern_printf("%s::%s", builder->procedure->key, twin->name);
    TS_PUSH(builder->arena, &work->twins, array);
    TS_PUSH(builder->arena, &work->twins, twin);
    return twin;
}

static bool use_twin(TsExpression **place, void *data)
{
    const Doubt *doubt = data;
    TsExpression *expression = *place;
    if (expression->kind == TS_EXPRESSION_NAME && holds(doubt->doubtful, expression->symbol)) {
        expression->symbol = twin_of(doubt->work, expression->symbol);
    }
    return !ts_inquiry_is_direct(expression);
}

static bool use_twins(TsStatement *statement, void *data)
{
    const Doubt *doubt = data;
    const TsExpression *target = statement->target;
    if (statement->kind == TS_STATEMENT_ASSIGNMENT && target->kind == TS_EXPRESSION_NAME &&
        holds(doubt->doubtful, target->symbol)) {
        statement->target = ts_all_elements(doubt->work->builder, statement->target);
    }
    ts_statement_walk_expressions(statement, use_twin, data);
    if (statement->assertion != NULL) {
        ts_expression_walk(&statement->assertion->home, use_twin, data);
    }
    return true;
}

static TsStatements bind_twins(const Doubt *doubt)
{
    TsBuilder *builder = doubt->work->builder;
    TsStatements steps = {0};
    TS_FOR_EACH (array, doubt->doubtful) {
        ts_add_step(builder, &steps,
                    TS_OBJECTS_CALL(builder, "ts_bind",
                                    ts_build_name(builder, twin_of(doubt->work, array)),
                                    ts_build_name(builder, array)));
    }
    return steps;
}

/* The general layer gives each name a copy for the length of a construct, so its statements run
 * one by one. */
static void split_where(TsBuilder *builder, TsStatement *where, const TsExpression *outer,
                        TsStatements *out)
{
    TsSymbol *mask = ts_build_temporary(builder, "mask", where->condition);
    TsStatement *setting =
        ts_build_assignment(builder, ts_build_name(builder, mask), where->condition);
    if (outer != NULL) {
        ts_add_step(builder, out,
                    ts_build_assignment(builder, ts_build_name(builder, mask),
                                        ts_expression_copy(builder->arena, outer)));
        setting = ts_under(builder, ts_expression_copy(builder->arena, outer), setting);
        setting->kind = TS_STATEMENT_WHERE;
    }
    ts_add_step(builder, out, setting);
    for (int part = 0; part < 2; part++) {
        TsExpression *selected = ts_build_name(builder, mask);
        if (part == 1) {
            selected = ts_both(builder, ts_expression_copy(builder->arena, outer),
                               ts_build_unary(builder, TS_OPERATION_NOT, selected));
        }
        TS_FOR_EACH (masked, part == 0 ? where->body : where->otherwise) {
            if (masked->kind == TS_STATEMENT_WHERE) {
                split_where(builder, masked, selected, out);
                continue;
            }
            TsStatement *single =
                ts_under(builder, ts_expression_copy(builder->arena, selected), masked);
            single->kind = TS_STATEMENT_WHERE;
            ts_add_step(builder, out, single);
        }
    }
}

static void split_construct(TsObjectWork *work, TsStatement *statement, TsStatements *out)
{
    if (statement->kind == TS_STATEMENT_WHERE &&
        (statement->body.count + statement->otherwise.count > 1 ||
         (statement->body.count == 1 && statement->body.items[0]->kind == TS_STATEMENT_WHERE))) {
        TsStatement *landing = ts_build_statement(work->builder, TS_STATEMENT_CONTINUE);
        landing->label = statement->label;
        ts_add_step(work->builder, out, landing);
        split_where(work->builder, statement, NULL, out);
    } else {
        ts_add_step(work->builder, out, statement);
    }
}

static void make_versions(const Doubt *doubt, TsStatements statements, TsStatements *out)
{
    TsObjectWork *work = doubt->work;
    TsBuilder *builder = work->builder;
    TsStatement *first = statements.items[0];
    TsStatement *choice = ts_build_if(builder, doubt->test, statements);
    choice->label = first->label;
    first->label = 0;
    TsStatement *fallback =
        ts_build_if(builder, ts_build_logical(builder, true), bind_twins(doubt));
    fallback->is_fallback = true;
    TS_FOR_EACH (statement, statements) {
        ts_add_step(builder, &fallback->body,
                    ts_statement_duplicate(builder, work->labels, statement));
        ts_statements_walk(&(TsStatements){&fallback->body.items[fallback->body.count - 1], 1, 1},
                           use_twins, (void *)doubt);
    }
    ts_rewrite_statements(work, &fallback->body, split_construct);
    ts_add_step(builder, &choice->otherwise, fallback);
    ts_add_step(builder, out, choice);
    TsDiagnostic *note = ts_diagnose(
        work->diagnostics, TS_SEVERITY_NOTE, "overlap-test", first->span,
        "the run tests that `%s` shares no element with `%s`%s", doubt->doubtful.items[0]->name,
        doubt->doubtful.items[1]->name, doubt->doubtful.count > 2 ? ", and so on" : "");
    note->cost = "if they do share one, a slower version runs, perhaps with every rank going "
                 "through all of it";
}

static bool is_array_assignment(const TsStatement *statement)
{
    return statement->kind == TS_STATEMENT_ASSIGNMENT && statement->target->rank > 0 &&
           !ts_statement_may_reallocate(statement);
}

static void test_statements(TsObjectWork *work, TsStatements *statements);

static bool find_reallocation(TsExpression **place, void *data)
{
    bool *found = data;
    const TsExpression *call = *place;
    for (int index = 0; call->kind == TS_EXPRESSION_CALL && index < call->operands.count; index++) {
        *found = *found || call->symbol->module == ts_intern(TS_OBJECTS_MODULE) ||
                 (ts_distributed_variable(call->operands.items[index]) != NULL &&
                  ts_call_may_reallocate(call, index));
    }
    return true;
}

/* What acts on a handle must be given the array's own. */
static bool acts_on_handles(TsStatement *statement)
{
    bool found = statement->kind == TS_STATEMENT_ALLOCATE ||
                 statement->kind == TS_STATEMENT_DEALLOCATE ||
                 statement->kind == TS_STATEMENT_REMAP || ts_statement_may_reallocate(statement);
    ts_statement_walk_expressions(statement, find_reallocation, &found);
    return found;
}

/* Other statements gain nothing from a second version: a callee makes its own. */
static void test_single(TsObjectWork *work, TsStatement *statement, TsStatements *out)
{
    TsStatement own = *statement;
    own.body = (TsStatements){0};
    own.otherwise = (TsStatements){0};
    Doubt doubt = {.work = work};
    if (!acts_on_handles(&own)) {
        note_statement(&own, &doubt);
        find_doubts(&doubt);
    }
    if (doubt.test != NULL) {
        use_twins(statement, &doubt);
    }
    test_statements(work, &statement->body);
    test_statements(work, &statement->otherwise);
    work->builder->origin = statement->span;
    ts_surround(work, bind_twins(&doubt), statement, (TsStatements){0}, out);
}

static void test_group(TsObjectWork *work, TsStatements group, TsStatements *out)
{
    Doubt doubt = {.work = work};
    work->builder->origin = group.items[0]->span;
    ts_statements_walk(&group, note_statement, &doubt);
    find_doubts(&doubt);
    if (doubt.test != NULL) {
        make_versions(&doubt, group, out);
        return;
    }
    TS_FOR_EACH (statement, group) {
        ts_add_step(work->builder, out, statement);
    }
}

static bool find_distributed_local(TsStatement *statement, void *data)
{
    bool *found = data;
    for (int index = 0; statement->scope != NULL && index < statement->scope->declarations.count;
         index++) {
        const TsSymbol *symbol = statement->scope->declarations.items[index]->symbol;
        *found = *found || (symbol != NULL && (symbol->is_distributed || TS_HAS(symbol, SAVE)));
    }
    return true;
}

static bool can_be_copied(const TsObjectWork *work, TsStatement *loop)
{
    bool has_own_storage = false;
    ts_statements_walk(&loop->body, find_distributed_local, &has_own_storage);
    return !has_own_storage && !ts_statement_changes_handles(work, loop);
}

static void test_statements(TsObjectWork *work, TsStatements *statements)
{
    TsStatements out = {0};
    for (int index = 0; index < statements->count;) {
        TsStatement *first = statements->items[index++];
        TsStatements group = {0};
        ts_add_step(work->builder, &group, first);
        while (is_array_assignment(first) && index < statements->count &&
               is_array_assignment(statements->items[index]) &&
               statements->items[index]->label == 0) {
            ts_add_step(work->builder, &group, statements->items[index++]);
        }
        if (is_array_assignment(first) || ts_statement_is_masking(first) ||
            (first->kind == TS_STATEMENT_DO && can_be_copied(work, first))) {
            test_group(work, group, &out);
        } else {
            test_single(work, first, &out);
        }
    }
    *statements = out;
}

void ts_overlaps_test(TsObjectWork *work)
{
    TsStatements *body = &work->builder->procedure->body;
    bool has_doubt = work->aliases.count > 0;
    TS_FOR_EACH (symbol, work->builder->unit->symbols) {
        has_doubt = has_doubt || TS_HAS(symbol, IN_PLACE);
    }
    if (has_doubt) {
        g_autoptr(GHashTable) labels = ts_labels_in_use(body);
        work->labels = labels;
        test_statements(work, body);
    }
}

/* Finds the calls of hpf_library, and decides for each whether all ranks make it together before
 * its statement, or it stays an expression that a rank evaluates alone. */
#include "engines/partition/library/parts.h"

/* Where the current expression stands. */
typedef struct Site {
    TsPartitioner *partitioner;
    TsSurroundings *around;  /* NULL if nothing can be moved ahead of it */
    TsStatement *assignment; /* the statement, if it is a plain assignment */
    TsSymbols varying;       /* change between `before` and the expression */
    bool follows_a_write;    /* of the same WHERE or FORALL construct */
    bool is_in_loop;
    bool is_done; /* the assignment has been made in `before` */
} Site;

static bool lower_expression(TsExpression **place, void *data);

static bool find_call(TsExpression **place, void *data)
{
    bool *found = data;
    *found = *found || ts_library_find((*place)->intrinsic) != NULL;
    return !*found;
}

static bool calls_library(TsExpression *expression)
{
    bool found = false;
    ts_expression_walk(&expression, find_call, &found);
    return found;
}

/* ---- One call ---- */

typedef struct Survey {
    const Site *site;
    bool varies;
    bool has_effects;
    bool has_distributed_array;
    bool has_spread_array;
} Survey;

static bool survey_references(TsExpression **place, void *data)
{
    Survey *survey = data;
    const TsExpression *expression = *place;
    if (ts_inquiry_is_direct(expression)) {
        return false;
    }
    if (ts_distributed_variable(expression) == NULL) {
        return true;
    }
    if (expression->rank > 0) {
        survey->has_distributed_array = true;
        survey->has_spread_array = survey->has_spread_array || !ts_expression_is_view(expression) ||
                                   ts_view_axes(expression) != 0;
    }
    return false;
}

static bool survey_changes(TsExpression **place, void *data)
{
    Survey *survey = data;
    const TsExpression *expression = *place;
    if (expression->kind == TS_EXPRESSION_CALL) {
        survey->varies =
            survey->varies || (expression->intrinsic == NULL && survey->site->follows_a_write);
        survey->has_effects =
            survey->has_effects ||
            !ts_call_is_side_effect_free(survey->site->partitioner->effects, expression);
    }
    TS_FOR_EACH (symbol, survey->site->varying) {
        survey->varies =
            survey->varies ||
            (expression->kind == TS_EXPRESSION_NAME &&
             (expression->symbol == symbol || ts_symbols_may_alias(expression->symbol, symbol)));
    }
    return true;
}

static Survey survey_of(const Site *site, TsExpression *expression)
{
    Survey survey = {.site = site};
    ts_expression_walk(&expression, survey_references, &survey);
    ts_expression_walk(&expression, survey_changes, &survey);
    return survey;
}

/* In a loop, a call on parts that each lie on one rank is left for that loop's region. */
static bool works_together(const Site *site, TsExpression *call)
{
    Survey survey = survey_of(site, call);
    return site->around != NULL && !survey.varies && ts_library_can_work_together(call) &&
           (survey.has_spread_array || (survey.has_distributed_array && !site->is_in_loop));
}

/* The local form repeats one operand, whose side effects must happen once. */
static void evaluate_model_once(const Site *site, TsExpression *call)
{
    TsBuilder *builder = &site->partitioner->builder;
    TsExpression **model = &call->operands.items[ts_library_model_position(call)];
    Survey survey = survey_of(site, *model);
    bool is_repeated = call->rank > 1 || call->type.category == TS_TYPE_CHARACTER ||
                       call->type.category == TS_TYPE_DERIVED;
    if (!is_repeated || !survey.has_effects) {
        return;
    }
    if (site->around == NULL || survey.varies) {
        ts_diagnose(site->partitioner->diagnostics, TS_SEVERITY_ERROR, "unsupported",
                    (*model)->span, "here `%s` cannot take an array that has side effects",
                    call->intrinsic)
            ->help = "assign the argument to a variable first";
        return;
    }
    ts_expression_walk(model, lower_expression, (void *)site);
    *model = ts_library_evaluate(builder, *model, site->around);
}

static void lower_implied_do(Site *site, TsExpression *loop)
{
    ts_expression_walk(&loop->base, lower_expression, site);
    TS_PUSH(site->partitioner->builder.arena, &site->varying, loop->symbol);
    for (int index = 0; index < loop->operands.count; index++) {
        ts_expression_walk(&loop->operands.items[index], lower_expression, site);
    }
    site->varying.count--;
}

static bool lower_expression(TsExpression **place, void *data)
{
    Site *site = data;
    TsBuilder *builder = &site->partitioner->builder;
    TsExpression *call = *place;
    if (call->kind == TS_EXPRESSION_IMPLIED_DO) {
        lower_implied_do(site, call);
        return false;
    }
    if (ts_library_find(call->intrinsic) == NULL) {
        return true;
    }
    bool is_inquiry = ts_library_find(call->intrinsic)->family == TS_LIBRARY_INQUIRY;
    if (!is_inquiry && !works_together(site, call)) {
        evaluate_model_once(site, call);
        builder->origin = call->span;
        *place = ts_library_lower_local(builder, call);
        (*place)->keyword = call->keyword;
        return true;
    }
    for (int index = 0; index < call->operands.count; index++) {
        ts_expression_walk(&call->operands.items[index], lower_expression, site);
    }
    builder->origin = call->span;
    TsExpression *result = is_inquiry ? ts_library_lower_inquiry(builder, call, site->around)
                                      : ts_library_lower_together(site->partitioner, call,
                                                                  site->assignment, site->around);
    if (result == NULL) {
        site->is_done = true;
    } else {
        result->keyword = call->keyword;
        *place = result;
    }
    return false;
}

/* ---- One statement ---- */

static void append(TsBuilder *builder, TsStatements *out, TsStatements statements)
{
    TS_FOR_EACH (statement, statements) {
        TS_PUSH(builder->arena, out, statement);
    }
}

/* What is moved ahead of a WHERE or FORALL must not use its indices, nor what it has assigned. */
static bool lower_masked(TsStatement *statement, void *data)
{
    Site *site = data;
    TsArena *arena = site->partitioner->builder.arena;
    if (statement->kind == TS_STATEMENT_FORALL) {
        TS_FOR_EACH (index, statement->symbols) {
            TS_PUSH(arena, &site->varying, index);
        }
    }
    ts_statement_walk_expressions(statement, lower_expression, site);
    const TsExpression *target = statement->kind == TS_STATEMENT_CALL
                                     ? ts_call_operand(statement->value, 0)
                                     : statement->target;
    if (target != NULL && ts_designator_variable(target) != NULL) {
        TS_PUSH(arena, &site->varying, ts_designator_variable(target));
        site->follows_a_write = true;
    }
    return true;
}

/* Control does not come back from such a statement, so its scalars are evaluated ahead of it. */
static void lower_controlling(Site *site, TsExpression **place)
{
    TsBuilder *builder = &site->partitioner->builder;
    TsSurroundings *around = site->around;
    ts_expression_walk(place, lower_expression, site);
    if (around->after.count == 0) {
        return;
    }
    TsSymbol *value = ts_build_temporary(builder, "value", *place);
    TS_PUSH(builder->arena, &around->before,
            ts_build_assignment(builder, ts_build_name(builder, value), *place));
    *place = ts_build_name(builder, value);
    append(builder, &around->before, around->after);
    around->after = (TsStatements){0};
}

/* A condition that needs statements becomes the first of the loop's body. */
static void expose_condition(const Site *site, TsStatement *loop)
{
    if (calls_library(loop->condition)) {
        ts_build_condition_into_body(&site->partitioner->builder, loop);
    }
}

static void lower_own_expressions(Site *site, TsStatement *statement)
{
    TsExpression **scalars[] = {&statement->condition, &statement->value, &statement->first,
                                &statement->last, &statement->step};
    switch (statement->kind) {
    case TS_STATEMENT_WHILE:
        expose_condition(site, statement);
        return;
    case TS_STATEMENT_WHERE:
    case TS_STATEMENT_FORALL:
        ts_statements_walk(&(TsStatements){&statement, 1, 1}, lower_masked, site);
        return;
    case TS_STATEMENT_IF:
    case TS_STATEMENT_DO:
    case TS_STATEMENT_SELECT_CASE:
    case TS_STATEMENT_COMPUTED_GOTO:
    case TS_STATEMENT_ARITHMETIC_IF:
    case TS_STATEMENT_RETURN:
        for (gsize index = 0; index < G_N_ELEMENTS(scalars); index++) {
            lower_controlling(site, scalars[index]);
        }
        return;
    case TS_STATEMENT_ASSIGNMENT:
        site->assignment = statement;
        ts_expression_walk(&statement->target, lower_expression, site);
        ts_expression_walk(&statement->value, lower_expression, site);
        return;
    case TS_STATEMENT_CALL:
    case TS_STATEMENT_ALLOCATE:
    case TS_STATEMENT_STOP:
        break;
    default:
        if (statement->kind != TS_STATEMENT_IO || statement->text != ts_intern("write")) {
            site->around = NULL;
        }
    }
    ts_statement_walk_expressions(statement, lower_expression, site);
}

static bool may_jump(const TsStatement *statement)
{
    TsExpressions items =
        statement->kind == TS_STATEMENT_CALL ? statement->value->operands : statement->controls;
    TS_FOR_EACH (item, items) {
        if (item != NULL && item->kind == TS_EXPRESSION_LABEL &&
            item->keyword != ts_intern("fmt")) {
            return true;
        }
    }
    return false;
}

/* A jump passes over what follows a statement, so its temporaries may be left from the last time.
 */
static void release_leftovers(TsBuilder *builder, TsStatements releases, TsStatements *out)
{
    TS_FOR_EACH (release, releases) {
        TsStatement *copy = ts_statement_copy(builder->arena, release);
        TsExpression *array = ts_expression_copy(builder->arena, release->items.items[0]);
        TsStatement *guard =
            ts_build_if(builder,
                        ts_build_intrinsic(builder, "allocated", ts_type(TS_TYPE_LOGICAL, 4),
                                           TS_EXPRESSIONS(builder, array)),
                        (TsStatements){0});
        TS_PUSH(builder->arena, &guard->body, copy);
        TS_PUSH(builder->arena, out, guard);
    }
}

static void lower_statement(TsPartitioner *partitioner, TsStatement *statement, bool is_in_loop,
                            TsStatements *out)
{
    TsBuilder *builder = &partitioner->builder;
    TsSurroundings around = {0};
    Site site = {.partitioner = partitioner, .around = &around, .is_in_loop = is_in_loop};
    builder->origin = statement->span;
    lower_own_expressions(&site, statement);
    builder->origin = statement->span;
    if (statement->label != 0 && around.before.count > 0) {
        TsStatement *landing = ts_build_statement(builder, TS_STATEMENT_CONTINUE);
        landing->label = statement->label;
        statement->label = 0;
        TS_PUSH(builder->arena, out, landing);
    }
    if (may_jump(statement)) {
        release_leftovers(builder, around.after, out);
    }
    append(builder, out, around.before);
    if (!site.is_done) {
        TS_PUSH(builder->arena, out, statement);
    }
    append(builder, out, around.after);
}

static void lower_declarations(TsPartitioner *partitioner, const TsScope *scope)
{
    Site site = {.partitioner = partitioner};
    TsSymbols symbols = {0};
    TS_FOR_EACH (declaration, scope->declarations) {
        if (declaration->kind == TS_DECLARATION_SYMBOL) {
            TS_PUSH(partitioner->builder.arena, &symbols, declaration->symbol);
        }
    }
    TS_FOR_EACH (symbol, symbols) {
        if (calls_library(symbol->initial)) {
            ts_diagnose(
                partitioner->diagnostics, TS_SEVERITY_ERROR, "unsupported", symbol->initial->span,
                "a function of hpf_library cannot stand in the definition of `%s`", symbol->name);
        }
        ts_symbol_walk_expressions(symbol, lower_expression, &site);
        ts_mapping_walk_expressions(symbol->mapping, lower_expression, &site);
    }
}

static void lower_statements(TsPartitioner *partitioner, TsStatements *statements, bool is_in_loop)
{
    TsStatements out = {0};
    TS_FOR_EACH (original, *statements) {
        TsStatements steps = {0};
        if (ts_library_split_construct(partitioner, original, &steps)) {
            lower_statements(partitioner, &steps, is_in_loop);
            append(&partitioner->builder, &out, steps);
            continue;
        }
        TsStatement *statement = ts_library_loops_for(partitioner, original);
        lower_statement(partitioner, statement, is_in_loop, &out);
        if (statement->scope != NULL) {
            lower_declarations(partitioner, statement->scope);
        }
        if (statement->kind != TS_STATEMENT_WHERE && statement->kind != TS_STATEMENT_FORALL) {
            lower_statements(partitioner, &statement->body,
                             is_in_loop || statement->kind == TS_STATEMENT_DO);
            lower_statements(partitioner, &statement->otherwise, is_in_loop);
        }
    }
    *statements = out;
}

void ts_library_lower(TsPartitioner *partitioner)
{
    TsProcedure *procedure = partitioner->builder.procedure;
    ts_library_settle_declarations(partitioner);
    bool is_used = false;
    TS_FOR_EACH (symbol, partitioner->builder.unit->symbols) {
        is_used = is_used || symbol->module == ts_intern(TS_LIBRARY_MODULE);
    }
    if (is_used) {
        lower_declarations(partitioner, procedure->scope);
        lower_statements(partitioner, &procedure->body, false);
    }
}

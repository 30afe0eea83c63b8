/* The walk over a procedure's statements: the outermost nest that can be a region becomes one. */
#include "engines/partition/partitioner.h"

#include "engines/partition/columns/columns.h"
#include "engines/partition/extremes.h"
#include "engines/partition/intrinsics/intrinsics.h"
#include "engines/partition/remaps/remaps.h"
#include "engines/partition/searches.h"
#include "engines/partition/verify/verify.h"

void ts_partition_all(TsPartitioner *partitioner, TsStatements statements, TsStatements *out)
{
    TS_FOR_EACH (statement, statements) {
        ts_partition_into(partitioner, statement, out);
    }
}

static bool try_lowered(TsLowering *lowering, TsStatement *nest, const TsStatement *source,
                        TsStatements *out)
{
    if (nest == NULL) {
        return false;
    }
    TsPlan plan = {0};
    bool is_region = ts_plan_make(lowering->partitioner, nest, &plan);
    if (is_region) {
        ts_lowering_report(lowering);
        ts_plan_commit(&plan, lowering, out);
    } else if (source != NULL) {
        ts_obstacles_record(lowering->partitioner, source, plan.failure);
    }
    ts_plan_release(&plan);
    return is_region;
}

/* A condition that needs messages becomes a statement, so that there is a place for them. */
static void expose_condition(TsBuilder *builder, TsStatement *loop)
{
    if (loop->condition != NULL && ts_expression_uses_distributed(loop->condition)) {
        ts_build_condition_into_body(builder, loop);
    }
}

/* ---- Array statements ---- */

/* Through a window, a copy between different layouts would be made twice. The runtime's own copy
 * also follows any stride. */
static bool is_redistribution(const TsStatement *statement)
{
    return ts_statement_is_copy(statement) &&
           (ts_view_axes(statement->target) != ts_view_axes(statement->value) ||
            ts_view_has_unknown_stride(statement->target) ||
            ts_view_has_unknown_stride(statement->value));
}

static bool try_array_statements(TsPartitioner *partitioner, TsStatements group, TsStatements *out)
{
    if (group.count == 1 && is_redistribution(group.items[0])) {
        return false;
    }
    ts_remaps_enter(partitioner, group.items[0]);
    TsLowering lowering = {.partitioner = partitioner};
    TsStatement *nest = ts_lower_statements(&lowering, group, group.count == 1);
    return try_lowered(&lowering, nest, group.items[0], out);
}

static bool find_call(TsExpression **place, void *data)
{
    bool *found = data;
    *found = *found || ts_expression_calls(*place);
    return false;
}

/* A callee may read them too. */
static bool find_distributed_read(TsStatement *statement, void *data)
{
    bool *found = data;
    TsStatement own = *statement;
    own.body = (TsStatements){0};
    own.otherwise = (TsStatements){0};
    for (const TsExpression *part = own.target; part != NULL; part = part->base) {
        TS_FOR_EACH (subscript, part->operands) {
            *found = *found || ts_expression_uses_distributed(subscript);
        }
    }
    ts_statement_walk_expressions(&own, find_call, found);
    own.target = NULL;
    *found = *found || ts_statement_uses_distributed(&own);
    return true;
}

/* Storing elements one by one sends nothing, where the whole statement would gather its target. */
static bool try_by_elements(TsPartitioner *partitioner, TsStatement *statement, TsStatements *out)
{
    TsLowering lowering = {.partitioner = partitioner};
    TsStatement *nest = ts_lower_statements(&lowering, (TsStatements){&statement, 1, 1}, false);
    bool reads_distributed = false;
    if (nest != NULL) {
        ts_statements_walk(&(TsStatements){&nest, 1, 1}, find_distributed_read, &reads_distributed);
    }
    if (nest == NULL || reads_distributed) {
        return false;
    }
    ts_lowering_report(&lowering);
    ts_partition_all(partitioner, lowering.before, out);
    ts_partition_into(partitioner, nest, out);
    ts_partition_all(partitioner, lowering.after, out);
    return true;
}

static bool try_in_turn(TsPartitioner *partitioner, TsStatement *statement, TsStatements *out)
{
    TsStatements steps = {0};
    bool is_split = ts_construct_split(partitioner, statement, &steps);
    ts_partition_all(partitioner, steps, out);
    return is_split;
}

static bool try_loop(TsPartitioner *partitioner, TsStatement *loop, TsStatements *out)
{
    TsStatements steps = {0};
    bool is_worth_trying = ts_loop_prepare_intrinsics(partitioner, loop, &steps);
    ts_partition_all(partitioner, steps, out);
    partitioner->builder.origin = loop->span;
    return is_worth_trying && (ts_extremes_partition(partitioner, loop, out) ||
                               ts_partition_loop(partitioner, loop, out));
}

static bool try_fast_layer(TsPartitioner *partitioner, TsStatement *statement, TsStatements *out)
{
    TsStatements steps = {0};
    if (partitioner->options->general_layer_only) {
        /* Versions are no fast path: gfortran 12 may read through an absent MASK. */
        if (!ts_choices_split(partitioner, statement, &steps)) {
            return false;
        }
        ts_partition_all(partitioner, steps, out);
        return true;
    }
    if (statement->kind == TS_STATEMENT_DO && (try_loop(partitioner, statement, out) ||
                                               ts_search_partition(partitioner, statement, out) ||
                                               ts_columns_partition(partitioner, statement, out))) {
        return true;
    }
    if (ts_intrinsics_rewrite(partitioner, statement, TS_REWRITE_ALL, &steps)) {
        ts_partition_all(partitioner, steps, out);
        return true;
    }
    return ts_statement_is_data_parallel(statement) &&
           (try_array_statements(partitioner, (TsStatements){&statement, 1, 1}, out) ||
            try_in_turn(partitioner, statement, out) ||
            try_by_elements(partitioner, statement, out));
}

static bool try_allocation(TsPartitioner *partitioner, TsStatement *statement, TsStatements *out)
{
    TsStatements steps = {0};
    if (statement->kind != TS_STATEMENT_ALLOCATE ||
        !ts_reshape_allocation(&partitioner->builder, statement, &steps)) {
        return false;
    }
    TS_FOR_EACH (step, steps) {
        if (step == statement) {
            TS_PUSH(partitioner->builder.arena, out, step);
        } else {
            ts_partition_into(partitioner, step, out);
        }
    }
    return true;
}

/* The nests inside a lowered loop that all ranks run must not use its index. */
static void partition_bodies(TsPartitioner *partitioner, TsStatement *statement)
{
    TsSymbol **taken = NULL;
    for (int depth = 0; statement->kind == TS_STATEMENT_DO && depth < TS_MAX_RANK; depth++) {
        if (partitioner->indices[depth] == statement->target->symbol) {
            taken = &partitioner->indices[depth];
            *taken = NULL;
        }
    }
    ts_partition_statements(partitioner, &statement->body);
    ts_partition_statements(partitioner, &statement->otherwise);
    if (taken != NULL) {
        *taken = statement->target->symbol;
    }
}

void ts_partition_into(TsPartitioner *partitioner, TsStatement *statement, TsStatements *out)
{
    TsBuilder *builder = &partitioner->builder;
    if (!ts_statement_uses_distributed(statement)) {
        TS_PUSH(builder->arena, out, statement);
        return;
    }
    ts_remaps_enter(partitioner, statement);
    builder->origin = ts_present_span = statement->span;
    if (statement->label != 0) {
        TsStatement *landing = ts_build_statement(builder, TS_STATEMENT_CONTINUE);
        landing->label = statement->label;
        statement->label = 0;
        TS_PUSH(builder->arena, out, landing);
    }
    if (statement->kind == TS_STATEMENT_WHILE) {
        expose_condition(builder, statement);
    }
    if (try_allocation(partitioner, statement, out) ||
        try_fast_layer(partitioner, statement, out)) {
        return;
    }
    if (statement->kind != TS_STATEMENT_WHERE && statement->kind != TS_STATEMENT_FORALL) {
        builder->origin = statement->span;
        ts_lowering_unwrap(builder, statement);
        partition_bodies(partitioner, statement);
    }
    TS_PUSH(builder->arena, out, statement);
}

static bool can_be_fused(const TsPartitioner *partitioner, const TsStatement *statement)
{
    return !partitioner->options->general_layer_only &&
           statement->kind == TS_STATEMENT_ASSIGNMENT && statement->label == 0 &&
           ts_statement_is_data_parallel(statement) && !is_redistribution(statement);
}

static void partition_run(TsPartitioner *partitioner, TsStatements *run, TsStatements *out)
{
    TsGroups groups = ts_fusion_groups(partitioner, *run);
    TS_FOR_EACH (group, groups) {
        if (group.count == 1 || !try_array_statements(partitioner, group, out)) {
            ts_partition_all(partitioner, group, out);
        }
    }
    *run = (TsStatements){0};
}

void ts_partition_statements(TsPartitioner *partitioner, TsStatements *statements)
{
    TsStatements out = {0};
    TsStatements run = {0};
    ts_verify_mark(partitioner, statements);
    TS_FOR_EACH (statement, *statements) {
        TsStatements steps = {0};
        ts_remaps_enter(partitioner, statement);
        if (!can_be_fused(partitioner, statement)) {
            partition_run(partitioner, &run, &out);
            ts_partition_into(partitioner, statement, &out);
        } else if (ts_intrinsics_rewrite(partitioner, statement, TS_REWRITE_NEEDED, &steps)) {
            partition_run(partitioner, &run, &out);
            ts_partition_all(partitioner, steps, &out);
        } else {
            TS_PUSH(partitioner->builder.arena, &run, statement);
        }
    }
    partition_run(partitioner, &run, &out);
    *statements = out;
}

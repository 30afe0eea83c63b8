/* Replicated arrays of which each tile writes other elements, as in mean(j) = sum(a(:,j))/n. The
 * runtime merges the ranks' copies of the part that the nest may write. */
#include "engines/partition/merges.h"

static bool is_indirect(const TsSymbol *symbol)
{
    return TS_HAS(symbol, POINTER) || TS_HAS(symbol, OPTIONAL) || TS_HAS(symbol, ASSOCIATE_NAME);
}

/* The array that a designator subscripts or names whole, if it can be named before the nest. */
static const TsExpression *array_of(const TsExpression *designator)
{
    const TsExpression *array =
        designator->kind == TS_EXPRESSION_SUBSCRIPT ? designator->base : designator;
    const TsSymbol *symbol = array->symbol;
    for (const TsExpression *part = array; part != NULL; part = part->base) {
        bool is_named = part->kind == TS_EXPRESSION_NAME || part->kind == TS_EXPRESSION_COMPONENT;
        if (!is_named || part->symbol == NULL || is_indirect(part->symbol) ||
            (part != array && (part->rank > 0 || TS_HAS(part->symbol, ALLOCATABLE)))) {
            return NULL;
        }
    }
    bool is_sized =
        symbol->shape != TS_SHAPE_ASSUMED_SIZE && symbol->shape != TS_SHAPE_ASSUMED_RANK;
    bool is_plain = array->type.category < TS_TYPE_CHARACTER && symbol->rank > 0 &&
                    symbol->rank <= TS_MAX_DISTRIBUTED_RANK;
    return is_sized && is_plain ? array : NULL;
}

/* The box of one subscript, as its axis 0. */
static TsBox box_along(const TsPlan *plan, const TsAccess *access, int axis)
{
    const TsExpression *designator = access->designator;
    TsExpression *subscript =
        designator->kind == TS_EXPRESSION_SUBSCRIPT ? designator->operands.items[axis] : NULL;
    if (subscript == NULL ||
        (subscript->kind == TS_EXPRESSION_TRIPLET &&
         (subscript->operands.items[0] == NULL || subscript->operands.items[1] == NULL))) {
        return (TsBox){.coordinates = {-1}};
    }
    TsAccess one_axis = *access;
    one_axis.subscript = &(TsExpression){.operands = {&subscript, 1, 1}};
    return ts_box_of(plan, &one_axis);
}

/* ---- Whether tiles meet ---- */

static bool have_same_index(const TsPlan *plan, const TsAccess *write, const TsAccess *other,
                            int coordinate)
{
    const TsExpression *array = array_of(write->designator);
    if (other->is_hidden || other->starts_sequence ||
        !ts_expression_equal(array, array_of(other->designator))) {
        return false;
    }
    for (int axis = 0; axis < array->rank; axis++) {
        TsBox written = box_along(plan, write, axis);
        TsBox touched = box_along(plan, other, axis);
        if (ts_boxes_share_coordinate(&written, &touched, 1, coordinate)) {
            return true;
        }
    }
    return false;
}

/* Whether a loop is parallel with one copy of the variable, if only by the user's word. */
static bool shares_without_conflict(const TsVerdict *verdict, const TsSymbol *variable)
{
    TS_FOR_EACH (private, verdict->privates) {
        if (private.variable == variable) {
            return false;
        }
    }
    TS_FOR_EACH (reduction, verdict->reductions) {
        if (reduction.variable == variable) {
            return false;
        }
    }
    return verdict->is_parallel;
}

static bool are_kept_apart(const TsPlan *plan, const TsAccess *write, const TsAccess *other,
                           int coordinate)
{
    const TsStatement *clipped = ts_plan_loop_around(plan, write, coordinate);
    if (!ts_access_lies_in(other, clipped)) {
        return false;
    }
    TS_FOR_EACH (loop, write->loops) {
        if (!shares_without_conflict(ts_nest_judge(plan->nest, loop), write->variable) &&
            (ts_nest_may_carry(plan->nest, write, other, loop) ||
             ts_nest_may_carry(plan->nest, other, write, loop))) {
            return false;
        }
        if (loop == clipped) {
            break;
        }
    }
    return true;
}

static bool may_meet(const TsPlan *plan, const TsAccess *write, const TsAccess *other)
{
    if (other->variable != write->variable) {
        bool may_alias =
            other->variable == NULL || ts_symbols_may_alias(other->variable, write->variable);
        return may_alias && ts_nest_may_overlap(plan->nest, write, other);
    }
    if (other->name != NULL && other->name->reads_old_value) {
        return true;
    }
    TS_FOR_EACH (coordinate, plan->region->coordinates) {
        if (coordinate.loops.count > 0 && !have_same_index(plan, write, other, coordinate_index) &&
            !are_kept_apart(plan, write, other, coordinate_index)) {
            return ts_nest_may_overlap(plan->nest, write, other);
        }
    }
    return false;
}

static bool belongs_to_one_tile(const TsPlan *plan, const TsAccess *write)
{
    if (write->is_hidden || write->starts_sequence || array_of(write->designator) == NULL ||
        !ts_plan_covers(plan, write)) {
        return false;
    }
    TS_FOR_EACH (other, plan->nest->accesses) {
        if (may_meet(plan, write, other)) {
            return false;
        }
    }
    return true;
}

/* ---- What is merged ---- */

/* All that the nest may write through the access, within the array's bounds. `value` counts the
 * axes along which that is more than one index. */
static TsExpression *written_part(const TsPlan *plan, const TsAccess *write)
{
    TsBuilder *builder = &plan->partitioner->builder;
    const TsExpression *array = array_of(write->designator);
    TsPlan undivided = *plan;
    undivided.region = &(TsRegion){0};
    TsExpressions triplets = {0};
    int long_axes = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        TsRange range = box_along(&undivided, write, axis).ranges[0];
        if (range.first == NULL || ts_expression_uses_distributed(range.first) ||
            ts_expression_uses_distributed(range.last)) {
            range = (TsRange){0};
        }
        long_axes += range.first == NULL || !ts_expression_equal(range.first, range.last);
        if (range.first != NULL) {
            range.first = ts_build_index_function(builder, "max", range.first,
                                                  ts_whole_lower(builder, array, axis));
            range.last = ts_build_index_function(builder, "min", range.last,
                                                 ts_whole_upper(builder, array, axis));
        }
        TS_PUSH(builder->arena, &triplets,
                ts_build_triplet(builder, range.first, range.last, NULL));
    }
    TsExpression *whole = ts_expression_copy(builder->arena, array);
    whole->keyword = NULL;
    TsExpression *part = ts_build_subscript(builder, whole, triplets);
    part->value = long_axes;
    return part;
}

static TsStatement *merge_call(TsBuilder *builder, const char *name, const TsExpression *part)
{
    TsStatement *call = ts_build_call_statement(
        builder, ts_build_import(builder, TS_PATTERNS_MODULE, name, TS_SYMBOL_PROCEDURE),
        TS_EXPRESSIONS(builder, ts_expression_copy(builder->arena, part),
                       ts_build_byte_count(builder, part)));
    if (!TS_HAS(part->base->symbol, ALLOCATABLE)) {
        return call;
    }
    TsExpression *exists =
        ts_build_intrinsic(builder, "allocated", ts_type(TS_TYPE_LOGICAL, 4),
                           TS_EXPRESSIONS(builder, ts_expression_copy(builder->arena, part->base)));
    TsStatement *test = ts_build_if(builder, exists, (TsStatements){0});
    TS_PUSH(builder->arena, &test->body, call);
    return test;
}

/* The merges end in the reverse order, and before any index changes that their bounds name. */
static void bracket(TsPlan *plan, const TsExpression *part)
{
    TsBuilder *builder = &plan->partitioner->builder;
    TsStatements after = {0};
    TS_PUSH(builder->arena, &plan->before, merge_call(builder, "ts_merge_begin", part));
    TS_PUSH(builder->arena, &after, merge_call(builder, "ts_merge_end", part));
    TS_FOR_EACH (statement, plan->after) {
        TS_PUSH(builder->arena, &after, statement);
    }
    plan->after = after;
}

static bool is_listed(TsExpressions parts, const TsExpression *part)
{
    TS_FOR_EACH (listed, parts) {
        if (ts_expression_equal(listed, part)) {
            return true;
        }
    }
    return false;
}

/* It is cheaper to gather the home than to merge an array with more axes. */
bool ts_merges_add(TsPlan *plan, const TsSymbol *variable)
{
    TsExpressions parts = {0};
    TS_FOR_EACH (access, plan->nest->accesses) {
        if (access->variable != variable || !access->writes) {
            continue;
        }
        TsExpression *part = belongs_to_one_tile(plan, access) ? written_part(plan, access) : NULL;
        if (part == NULL || part->value > plan->home->variable->rank) {
            return false;
        }
        if (!is_listed(parts, part)) {
            TS_PUSH(plan->scratch, &parts, part);
        }
    }
    TS_FOR_EACH (part, parts) {
        bracket(plan, part);
    }
    return true;
}

/* ---- Telling the user ---- */

typedef struct Merged {
    const TsPlan *plan;
    TsNames names;
} Merged;

static bool report_merge(TsStatement *statement, void *data)
{
    Merged *merged = data;
    const TsPlan *plan = merged->plan;
    if (statement->kind != TS_STATEMENT_CALL ||
        !g_str_has_prefix(statement->value->symbol->name, "ts_merge_end")) {
        return true;
    }
    const TsExpression *part = statement->value->operands.items[0];
    const char *name = part->base->symbol->name;
    if (ts_names_contain(&merged->names, name)) {
        return false;
    }
    ts_names_add(plan->scratch, &merged->names, name);
    bool is_large = part->value == plan->home->variable->rank;
    TsDiagnostic *diagnostic = ts_diagnose(
        plan->partitioner->diagnostics, is_large ? TS_SEVERITY_OBSTACLE : TS_SEVERITY_NOTE,
        "replicated-write", plan->nest->root->span,
        "what this writes to `%s`, which is not distributed, is sent to every rank", name);
    if (is_large) {
        diagnostic->cost = "the work is divided, but every rank holds and receives all of it";
        diagnostic->help = ts_arena_printf(plan->partitioner->builder.arena, "align `%s` with `%s`",
                                           name, plan->home->variable->name);
    }
    return false;
}

void ts_merges_report(const TsPlan *plan)
{
    ts_statements_walk(&plan->after, report_merge, &(Merged){.plan = plan});
}

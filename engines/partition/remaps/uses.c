/* What comes after a remapping: whether anything uses the mapping, and whether anything reads the
 * values that it would move. */
#include "engines/distribution/reaching/reaching.h"

#include "engines/partition/partition.h"

#include "engines/dependence/nest.h"
#include "ir/extent.h"
#include "ir/tree.h"

enum {
    /* Larger loops are not searched for writes that fill an array. */
    MAX_FILLING_NODES = 400
};

static bool outlives(const TsProcedure *procedure, const TsSymbol *symbol)
{
    return procedure->kind != TS_PROCEDURE_PROGRAM &&
           (symbol->scope == NULL || symbol->scope->procedure != procedure ||
            symbol->storage != NULL || TS_HAS(symbol, SAVE) || TS_HAS(symbol, RESULT));
}

/* ---- Mappings ---- */

typedef struct Usage {
    const TsReaching *reaching;
    const TsNode *origin;
    int subject;
} Usage;

static bool is_moved(const Usage *usage, const TsSymbol *symbol)
{
    int subject = ts_reaching_find(usage->reaching, symbol);
    return subject == usage->subject ||
           (subject >= 0 && ts_reach_may_follow(usage->reaching->before[usage->origin->index],
                                                subject, usage->subject));
}

/* An array that does not exist yet may come to follow it. */
static bool is_aligned_with_moved(const Usage *usage, const TsMapping *mapping)
{
    return mapping != NULL && mapping->kind == TS_MAPPING_ALIGN &&
           (is_moved(usage, mapping->target) ||
            is_aligned_with_moved(usage, mapping->target->mapping));
}

static TsStep find_use(const TsNode *node, void *data)
{
    const Usage *usage = data;
    const TsReaching *reaching = usage->reaching;
    TsSubject subject = reaching->subjects.items[usage->subject];
    if (node == reaching->flow->exit) {
        return outlives(reaching->procedure, subject.symbol) ? TS_STEP_FOUND : TS_STEP_BLOCKED;
    }
    if (ts_node_is(node, TS_STATEMENT_REMAP)) {
        const TsStatement *remap = node->statement;
        if (is_aligned_with_moved(usage, remap->mapping)) {
            return TS_STEP_FOUND;
        }
        bool is_replaced = remap->target->symbol == subject.symbol &&
                           remap->mapping->kind == usage->origin->statement->mapping->kind;
        return is_replaced ? TS_STEP_BLOCKED : TS_STEP_ON;
    }
    TS_FOR_EACH (reference, node->references) {
        const TsSymbol *variable = reference->area.root;
        if (variable != NULL && !ts_node_is(node, TS_STATEMENT_DEALLOCATE) &&
            (is_moved(usage, variable) || is_aligned_with_moved(usage, variable->mapping))) {
            return TS_STEP_FOUND;
        }
    }
    bool is_shared = subject.key != NULL || TS_HAS(subject.symbol, SAVE);
    return is_shared && ts_node_calls(reaching->arena, node).count > 0 ? TS_STEP_FOUND : TS_STEP_ON;
}

bool ts_remap_is_used(const TsReaching *reaching, const TsNode *node)
{
    Usage usage = {reaching, node, ts_reaching_find(reaching, node->statement->target->symbol)};
    const TsSymbol *symbol = node->statement->target->symbol;
    return TS_HAS(symbol, TARGET) || TS_HAS(symbol, POINTER) ||
           ts_flow_search(reaching->flow, &node->successors, false, find_use, &usage);
}

/* ---- Values ---- */

typedef struct Reading {
    const TsLiveness *liveness;
    const TsSymbol *array;
    TsArea area;
} Reading;

/* A call may pass an array that the callee also names itself. */
static bool may_be_other_name(const Reading *reading, const TsSymbol *variable)
{
    const TsProcedure *procedure = reading->liveness->procedure;
    const TsSymbol *array = reading->array;
    if (variable == NULL || !variable->is_distributed) {
        return false;
    }
    if (TS_HAS(array, DUMMY) && TS_HAS(array, ALLOCATABLE)) {
        return TS_HAS(variable, DUMMY) || outlives(procedure, variable);
    }
    return TS_HAS(variable, DUMMY) && outlives(procedure, array);
}

static bool reads(const Reading *reading, const TsNode *node)
{
    if (ts_node_is(node, TS_STATEMENT_UNKNOWN) || ts_actions_reach(node->actions, &reading->area)) {
        return true;
    }
    TS_FOR_EACH (reference, node->references) {
        bool is_moved_only = ts_node_is(node, TS_STATEMENT_REMAP) &&
                             reference->access.designator == node->statement->target;
        if (reference->access.reads && !is_moved_only &&
            (ts_areas_overlap(&reference->area, &reading->area) ||
             may_be_other_name(reading, reference->area.root))) {
            return true;
        }
    }
    return false;
}

static bool is_written_in(const Reading *reading, const TsNode *construct)
{
    for (int index = construct->index; index <= construct->last; index++) {
        if (ts_node_may_write(reading->liveness->flow->nodes.items[index], &reading->area)) {
            return true;
        }
    }
    return false;
}

static bool loop_fills(const Reading *reading, const TsNode *loop)
{
    if (loop->last - loop->index > MAX_FILLING_NODES || loop->leaver != NULL ||
        reading->liveness->flow->intruder != NULL || !is_written_in(reading, loop)) {
        return false;
    }
    g_autoptr(TsArena) scratch = ts_arena_new();
    TsNest *nest =
        ts_nest_analyze(scratch, reading->liveness->effects, reading->liveness, loop->statement);
    TsReferences references = {0};
    bool fills = ts_coverage_gather(nest->state, reading->array, &references) &&
                 ts_coverage_fills(nest->state, NULL, &references) &&
                 ts_coverage_hides_reads(nest->state, NULL, &references);
    ts_nest_release(nest);
    return fills;
}

static bool spans_axis(const TsExpression *triplet, const TsSymbol *array, int axis)
{
    TsExpression *const *parts = triplet->operands.items;
    return parts[2] == NULL &&
           (parts[0] == NULL || ts_bounds_are_equal(array->bounds[axis].lower, parts[0])) &&
           (parts[1] == NULL || ts_bounds_are_equal(array->bounds[axis].upper, parts[1]));
}

/* Whether each axis of the target has an index of its own, or a triplet, that spans it. */
static bool forall_covers(const TsStatement *forall, const TsExpression *target)
{
    int used = 0;
    TS_FOR_EACH (subscript, target->operands) {
        const TsExpression *triplet = subscript->kind == TS_EXPRESSION_TRIPLET ? subscript : NULL;
        TS_FOR_EACH (index, forall->symbols) {
            if (subscript->kind == TS_EXPRESSION_NAME && subscript->symbol == index &&
                (used >> index_index & 1) == 0) {
                used |= 1 << index_index;
                triplet = forall->items.items[index_index];
            }
        }
        if (triplet == NULL || !spans_axis(triplet, target->base->symbol, subscript_index)) {
            return false;
        }
    }
    return used == (1 << forall->symbols.count) - 1;
}

static bool forall_fills(const Reading *reading, const TsNode *node)
{
    const TsStatement *forall = node->statement;
    if (forall->condition != NULL || forall->body.count == 0 ||
        forall->symbols.count > TS_MAX_RANK) {
        return false;
    }
    for (int index = node->index; index <= node->last; index++) {
        if (reads(reading, reading->liveness->flow->nodes.items[index])) {
            return false;
        }
    }
    TS_FOR_EACH (statement, forall->body) {
        const TsExpression *target = statement->target;
        if (statement->kind == TS_STATEMENT_ASSIGNMENT && target->kind == TS_EXPRESSION_SUBSCRIPT &&
            target->base->kind == TS_EXPRESSION_NAME && target->base->symbol == reading->array &&
            forall_covers(forall, target)) {
            return true;
        }
    }
    return false;
}

static bool overwrites(const Reading *reading, const TsNode *node)
{
    TS_FOR_EACH (reference, node->references) {
        if (reference->kills && reference->access.variable == reading->array) {
            return true;
        }
    }
    return (ts_node_is(node, TS_STATEMENT_DO) && loop_fills(reading, node)) ||
           (ts_node_is(node, TS_STATEMENT_FORALL) && !node->is_masked &&
            forall_fills(reading, node));
}

static TsStep find_read(const TsNode *node, void *data)
{
    const Reading *reading = data;
    const TsLiveness *liveness = reading->liveness;
    if (node == liveness->flow->exit) {
        bool is_live =
            outlives(liveness->procedure, reading->array) || TS_HAS(reading->array, DUMMY);
        return is_live ? TS_STEP_FOUND : TS_STEP_BLOCKED;
    }
    if (reads(reading, node)) {
        return TS_STEP_FOUND;
    }
    return overwrites(reading, node) ? TS_STEP_BLOCKED : TS_STEP_ON;
}

bool ts_values_are_dead(const TsLiveness *liveness, const TsNode *node, const TsSymbol *array)
{
    const guint64 aliased = TS_ATTRIBUTE(POINTER) | TS_ATTRIBUTE(TARGET) |
                            TS_ATTRIBUTE(MAY_OVERLAP) | TS_ATTRIBUTE(IN_PLACE) |
                            TS_ATTRIBUTE(ASSOCIATE_NAME);
    Reading reading = {liveness, array, ts_area_of_variable(array)};
    return (array->attributes & aliased) == 0 &&
           !ts_flow_search(liveness->flow, &node->successors, false, find_read, &reading);
}

bool ts_array_is_dead_before(const TsLiveness *liveness, int statement, const TsSymbol *array)
{
    TsNode *node = (TsNode *)ts_liveness_node(liveness, statement);
    return node != NULL &&
           ts_values_are_dead(liveness, &(TsNode){.successors = {&node, 1, 1}}, array);
}

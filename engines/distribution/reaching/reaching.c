/* Reaching mappings, after Hall, Hiranandani, Kennedy and Tseng's reaching decompositions for
 * Fortran D: a forward problem over the control-flow graph, with summaries at calls. */
#include "engines/distribution/reaching/reaching.h"

#include "ir/tree.h"

#include <string.h>

/* ---- Subjects ---- */

static bool is_dynamic(const TsSymbol *symbol)
{
    const TsMapping *mapping = symbol->mapping;
    return TS_HAS(symbol, DYNAMIC) ||
           (mapping != NULL && mapping->kind == TS_MAPPING_ALIGN && is_dynamic(mapping->target));
}

bool ts_symbol_is_subject(const TsSymbol *symbol)
{
    return (symbol->kind == TS_SYMBOL_VARIABLE || symbol->kind == TS_SYMBOL_TEMPLATE) &&
           symbol->rank > 0 && symbol->rank <= TS_MAX_DISTRIBUTED_RANK && is_dynamic(symbol);
}

const char *ts_subject_key(const TsSymbol *symbol)
{
    if (symbol->module != NULL) {
        return ts_intern_printf("%s::%s", symbol->module, symbol->module_name);
    }
    const TsProcedure *owner = symbol->scope != NULL ? symbol->scope->procedure : NULL;
    return owner != NULL && owner->contained.count > 0 && !TS_HAS(symbol, GENERATED)
               ? ts_intern_printf("%s::%s", owner->key, symbol->name)
               : NULL;
}

TsPassage *ts_passage_find(const TsRemapSurvey *survey, const char *key)
{
    for (int index = 0; survey != NULL && index < survey->passages.count; index++) {
        if (survey->passages.items[index]->key == key) {
            return survey->passages.items[index];
        }
    }
    return NULL;
}

static int shared_count(const TsReaching *reaching)
{
    return reaching->survey != NULL ? reaching->survey->shared.count : 0;
}

static bool is_own(const TsReaching *reaching, const TsSymbol *symbol)
{
    return symbol != NULL && symbol->scope != NULL &&
           symbol->scope->procedure == reaching->procedure;
}

static void add_symbol(TsReaching *reaching, TsSymbol *symbol)
{
    const char *key = ts_subject_key(symbol);
    for (int index = 0; key != NULL && index < shared_count(reaching); index++) {
        TsSubject *subject = &reaching->subjects.items[index];
        if (subject->key == key) {
            subject->symbol = subject->symbol != NULL ? subject->symbol : symbol;
            return;
        }
    }
    if (is_own(reaching, symbol)) {
        TS_PUSH(reaching->arena, &reaching->subjects, ((TsSubject){NULL, symbol, symbol->rank}));
    }
}

TsReaching ts_reaching_new(TsArena *arena, const TsRemapSurvey *survey, const TsUnit *unit,
                           const TsProcedure *procedure)
{
    TsReaching reaching = {.arena = arena, .survey = survey, .procedure = procedure};
    for (int index = 0; index < shared_count(&reaching); index++) {
        TS_PUSH(arena, &reaching.subjects, survey->shared.items[index]);
    }
    TS_FOR_EACH (symbol, unit->symbols) {
        if (ts_symbol_is_subject(symbol)) {
            add_symbol(&reaching, symbol);
        }
    }
    return reaching;
}

int ts_reaching_find(const TsReaching *reaching, const TsSymbol *symbol)
{
    TS_FOR_EACH (subject, reaching->subjects) {
        if (subject.symbol == symbol && symbol != NULL) {
            return subject_index;
        }
    }
    return -1;
}

/* ---- Values ---- */

bool ts_mappings_are_equal(const TsMapping *left, const TsMapping *right)
{
    if (left == NULL || right == NULL || left->kind != right->kind ||
        left->target != right->target || left->formats.count != right->formats.count) {
        return left == right;
    }
    bool are_equal = true;
    TS_FOR_EACH (format, left->formats) {
        TsFormat other = right->formats.items[format_index];
        are_equal =
            are_equal && format.kind == other.kind && ts_expression_equal(format.size, other.size);
    }
    TS_FOR_EACH (axis, left->axes) {
        TsAlignAxis other = right->axes.items[axis_index];
        are_equal = are_equal && axis.kind == other.kind && axis.axis == other.axis &&
                    ts_expression_equal(axis.stride, other.stride) &&
                    ts_expression_equal(axis.offset, other.offset);
    }
    return are_equal;
}

bool ts_reach_join(TsReach *into, const TsReach *other)
{
    if (!other->exists || !into->exists) {
        bool is_new = other->exists;
        *into = is_new ? *other : *into;
        return is_new;
    }
    TsReach former = *into;
    into->axes |= other->axes;
    for (int axis = 0; axis < TS_MAX_DISTRIBUTED_RANK; axis++) {
        into->follows[axis] |= other->follows[axis];
    }
    into->root = into->root == other->root ? into->root : TS_ROOT_ANY;
    into->mapping = ts_mappings_are_equal(into->mapping, other->mapping) ? into->mapping : NULL;
    into->is_certain = into->is_certain && other->is_certain && into->mapping != NULL;
    return into->axes != former.axes || into->root != former.root ||
           into->mapping != former.mapping || into->is_certain != former.is_certain ||
           memcmp(into->follows, former.follows, sizeof former.follows) != 0;
}

bool ts_reach_may_follow(const TsReach *state, int subject, int root)
{
    return subject != root && state[subject].exists &&
           (state[subject].root == root || state[subject].root == TS_ROOT_ANY);
}

static guint8 all_axes(const TsReaching *reaching, int subject)
{
    return (guint8)((1U << reaching->subjects.items[subject].rank) - 1);
}

static TsReach as_root(int subject, guint axes)
{
    TsReach reach = {.exists = true, .axes = (guint8)axes, .root = subject};
    for (int axis = 0; axis < TS_MAX_DISTRIBUTED_RANK; axis++) {
        reach.follows[axis] = (guint8)(1U << axis);
    }
    return reach;
}

static void move_followers(const TsReaching *reaching, TsReach *state, int root)
{
    for (int subject = 0; subject < reaching->subjects.count; subject++) {
        TsReach *reach = &state[subject];
        if (!ts_reach_may_follow(state, subject, root)) {
            continue;
        }
        reach->axes = reach->root == TS_ROOT_ANY ? all_axes(reaching, subject) : 0;
        for (int axis = 0; axis < reaching->subjects.items[root].rank; axis++) {
            reach->axes |= (state[root].axes >> axis & 1U) != 0 ? reach->follows[axis] : 0;
        }
    }
}

/* The alignee's axes that lie along some of the target's. */
static guint8 axes_along(const TsMapping *mapping, guint target_axes)
{
    guint axes = 0;
    TS_FOR_EACH (axis, mapping->axes) {
        if (axis.kind == TS_ALIGN_AXIS && (target_axes >> axis_index & 1U) != 0) {
            axes |= 1U << axis.axis;
        }
    }
    return (guint8)axes;
}

static TsReach aligned(const TsReaching *reaching, const TsReach *state, const TsMapping *mapping)
{
    int target = ts_reaching_find(reaching, mapping->target);
    TsReach reach = {.exists = true, .root = TS_ROOT_FIXED};
    if (target < 0 || !state[target].exists) {
        reach.axes = axes_along(mapping, ts_layout_axes(mapping->target));
        return reach;
    }
    reach.root = state[target].root;
    reach.axes = axes_along(mapping, state[target].axes);
    for (int axis = 0; axis < TS_MAX_DISTRIBUTED_RANK; axis++) {
        reach.follows[axis] = axes_along(mapping, state[target].follows[axis]);
    }
    return reach;
}

static TsReach mapped(const TsReaching *reaching, const TsReach *state, int subject,
                      const TsMapping *mapping)
{
    if (mapping == NULL || (mapping->kind != TS_MAPPING_ALIGN && mapping->formats.count == 0)) {
        return as_root(subject, 0);
    }
    guint axes = 0;
    TS_FOR_EACH (format, mapping->formats) {
        axes |= (guint)(format.kind != TS_FORMAT_UNDISTRIBUTED) << format_index;
    }
    TsReach reach = mapping->kind == TS_MAPPING_ALIGN ? aligned(reaching, state, mapping)
                                                      : as_root(subject, axes);
    reach.mapping = mapping;
    reach.is_certain = true;
    return reach;
}

/* ---- Entry ---- */

static bool has_mapping_of_actual(const TsSymbol *dummy)
{
    const TsMapping *mapping = dummy->mapping;
    return mapping == NULL || (mapping->kind != TS_MAPPING_ALIGN && mapping->formats.count == 0) ||
           TS_HAS(dummy, INHERIT) || TS_HAS(dummy, MAY_OVERLAP) || TS_HAS(dummy, IN_PLACE) ||
           TS_HAS(dummy, ALLOCATABLE);
}

static bool is_kept_between_calls(const TsReaching *reaching, const TsSymbol *symbol)
{
    return TS_HAS(symbol, SAVE) && symbol->module == NULL &&
           reaching->procedure->kind != TS_PROCEDURE_PROGRAM;
}

static void declare(const TsReaching *reaching, TsReach *state, int subject, bool own_only)
{
    const TsSymbol *symbol = subject >= 0 ? reaching->subjects.items[subject].symbol : NULL;
    if (symbol == NULL || state[subject].exists || (own_only && !is_own(reaching, symbol))) {
        return;
    }
    if ((TS_HAS(symbol, DUMMY) && has_mapping_of_actual(symbol)) || TS_HAS(symbol, POINTER) ||
        is_kept_between_calls(reaching, symbol)) {
        bool has_signature = TS_HAS(symbol, DUMMY) && symbol->is_distributed;
        state[subject] = as_root(subject, has_signature ? symbol->distributed_axes
                                                        : all_axes(reaching, subject));
    } else if (!TS_HAS(symbol, ALLOCATABLE)) {
        if (symbol->mapping != NULL) {
            declare(reaching, state, ts_reaching_find(reaching, symbol->mapping->target), own_only);
        }
        state[subject] = mapped(reaching, state, subject, symbol->mapping);
    }
}

static TsReach *new_state(const TsReaching *reaching)
{
    return ts_arena_allocate(reaching->arena, (gsize)reaching->subjects.count * sizeof(TsReach));
}

TsReach *ts_reaching_declared(const TsReaching *reaching)
{
    TsReach *state = new_state(reaching);
    for (int subject = 0; subject < reaching->subjects.count; subject++) {
        declare(reaching, state, subject, false);
    }
    return state;
}

static TsReach *state_on_entry(const TsReaching *reaching)
{
    const TsPassage *passage = ts_passage_find(reaching->survey, reaching->procedure->key);
    bool is_program = reaching->procedure->kind == TS_PROCEDURE_PROGRAM;
    TsReach *state = is_program ? ts_reaching_declared(reaching) : new_state(reaching);
    for (int subject = 0; subject < shared_count(reaching); subject++) {
        if (state[subject].exists || is_own(reaching, reaching->subjects.items[subject].symbol)) {
            continue;
        }
        state[subject] = passage != NULL && passage->is_reached
                             ? passage->entry[subject]
                             : (TsReach){.exists = true,
                                         .axes = all_axes(reaching, subject),
                                         .root = TS_ROOT_ANY};
    }
    for (int subject = 0; subject < reaching->subjects.count; subject++) {
        declare(reaching, state, subject, true);
    }
    return state;
}

/* ---- Statements ---- */

typedef struct Calls {
    TsArena *arena;
    TsExpressions list;
} Calls;

static bool note_call(TsExpression **place, void *data)
{
    Calls *calls = data;
    const TsExpression *call = *place;
    if (call->kind == TS_EXPRESSION_CALL && call->intrinsic == NULL &&
        (call->symbol->definition != NULL || !TS_HAS(call->symbol, GENERATED))) {
        TS_PUSH(calls->arena, &calls->list, *place);
    }
    return true;
}

TsExpressions ts_node_calls(TsArena *arena, const TsNode *node)
{
    Calls calls = {arena, {0}};
    if (node->statement != NULL) {
        ts_statement_walk_expressions(node->statement, note_call, &calls);
    }
    return calls.list;
}

static void pass_call(const TsReaching *reaching, TsReach *state, const TsExpression *call)
{
    const TsPassage *passage = ts_passage_find(reaching->survey, call->symbol->definition);
    TS_FOR_EACH (subject, reaching->subjects) {
        if (subject.key != NULL || TS_HAS(subject.symbol, SAVE)) {
            state[subject_index].is_certain = false;
        }
    }
    for (int subject = 0; passage != NULL && subject < shared_count(reaching); subject++) {
        if (passage->changes[subject]) {
            state[subject] = passage->exit[subject];
        }
    }
    /* Until the callee is known to return, the followers get no axes from it. */
    for (int subject = 0; passage != NULL && subject < shared_count(reaching); subject++) {
        if (passage->changes[subject] &&
            (!state[subject].exists || state[subject].root == subject)) {
            move_followers(reaching, state, subject);
        }
    }
}

static void pass_remap(const TsReaching *reaching, TsReach *state, const TsStatement *remap)
{
    int subject = ts_reaching_find(reaching, remap->target->symbol);
    if (subject < 0) {
        return;
    }
    state[subject] = mapped(reaching, state, subject, remap->mapping);
    if (remap->mapping->kind != TS_MAPPING_ALIGN) {
        move_followers(reaching, state, subject);
    }
}

/* An assignment or a call seldom reallocates what exists, so its mapping is expected to stay. */
static void pass_allocations(const TsReaching *reaching, TsReach *state, const TsNode *node)
{
    TS_FOR_EACH (reference, node->references) {
        const TsSymbol *array = reference->access.variable;
        int subject = reference->access.writes ? ts_reaching_find(reaching, array) : -1;
        if (subject < 0 || !(TS_HAS(array, ALLOCATABLE) || TS_HAS(array, POINTER))) {
            continue;
        }
        if (ts_node_is(node, TS_STATEMENT_DEALLOCATE)) {
            state[subject] = (TsReach){0};
        } else if (ts_node_is(node, TS_STATEMENT_ALLOCATE) || !state[subject].exists) {
            state[subject] = mapped(reaching, state, subject, array->mapping);
        }
        state[subject].is_certain = false;
    }
}

static void pass_node(const TsReaching *reaching, TsReach *state, const TsNode *node)
{
    if (ts_node_is(node, TS_STATEMENT_REMAP)) {
        pass_remap(reaching, state, node->statement);
        return;
    }
    TsExpressions calls = ts_node_calls(reaching->arena, node);
    TS_FOR_EACH (call, calls) {
        pass_call(reaching, state, call);
    }
    pass_allocations(reaching, state, node);
}

static bool flow_into(TsReaching *reaching, const TsNode *node, const TsReach *state)
{
    bool has_changed = reaching->before[node->index] == NULL;
    if (has_changed) {
        reaching->before[node->index] = new_state(reaching);
    }
    for (int subject = 0; subject < reaching->subjects.count; subject++) {
        has_changed |= ts_reach_join(&reaching->before[node->index][subject], &state[subject]);
    }
    return has_changed;
}

void ts_reaching_solve(TsReaching *reaching)
{
    const TsNodes nodes = reaching->flow->nodes;
    reaching->before =
        (TsReach **)ts_arena_allocate(reaching->arena, (gsize)nodes.count * sizeof(TsReach *));
    bool *is_pending = ts_arena_allocate(reaching->arena, (gsize)nodes.count * sizeof(bool));
    TsReach *state = state_on_entry(reaching);
    TS_FOR_EACH (node, nodes) {
        if (node == reaching->flow->entry || ts_node_is(node, TS_STATEMENT_ENTRY)) {
            is_pending[node_index] = flow_into(reaching, node, state);
        }
    }
    for (int index = 0; index < nodes.count;) {
        int next = index + 1;
        if (is_pending[index]) {
            is_pending[index] = false;
            memcpy(state, reaching->before[index], (gsize)reaching->subjects.count * sizeof *state);
            pass_node(reaching, state, nodes.items[index]);
            TS_FOR_EACH (successor, nodes.items[index]->successors) {
                if (flow_into(reaching, successor, state)) {
                    is_pending[successor->index] = true;
                    next = MIN(next, successor->index);
                }
            }
        }
        index = next;
    }
}

/* Turns integer expressions into linear forms, by forward substitution.
 *
 * What is not linear becomes an atom that belongs to the innermost loop with which it varies, so
 * that `idx(j)` still counts as one value throughout an iteration of j. */
#include "engines/dependence/nest.h"
#include "ir/tree.h"

enum {
    MAX_FORM_DEPTH = 200
};

static const TsLinear UNKNOWN = {0};

static TsAtom *add_atom(TsNestState *state, const TsNode *owner)
{
    TsAtom *atom = TS_NEW(state->arena, TsAtom);
    atom->kind = TS_ATOM_OPAQUE;
    atom->id = state->atoms.count;
    atom->owner = owner;
    TS_PUSH(state->arena, &state->atoms, atom);
    return atom;
}

TsAtom *ts_nest_atom(TsNestState *state, const char *key, const TsNode *owner)
{
    TsAtom *atom = g_hash_table_lookup(state->shared, key);
    if (atom == NULL) {
        atom = add_atom(state, owner);
        g_hash_table_insert(state->shared, ts_arena_string(state->arena, key), atom);
    }
    return atom;
}

static TsAtom *atom_of_node(TsNestState *state, const TsNode *node, const TsNode *owner)
{
    char key[32];
    g_snprintf(key, sizeof key, "node %d", node->index);
    return ts_nest_atom(state, key, owner);
}

const TsAtom *ts_nest_index(TsNestState *state, const TsNode *loop)
{
    TsAtom *atom = atom_of_node(state, loop, loop);
    atom->kind = TS_ATOM_INDEX;
    return atom;
}

static TsAtom *invariant_atom(TsNestState *state, const TsExpression *expression)
{
    TS_FOR_EACH (atom, state->atoms) {
        if (atom->invariant != NULL && ts_expression_equal(atom->invariant, expression)) {
            return atom;
        }
    }
    TsAtom *atom = add_atom(state, NULL);
    atom->invariant = (TsExpression *)expression;
    return atom;
}

typedef struct Reaching {
    const TsFlow *flow;
    TsArea area;
    const TsNode *definition;
} Reaching;

/* Finds a reason why there is no single definition. */
static TsStep find_rival(const TsNode *node, void *data)
{
    Reaching *reaching = data;
    if (node == reaching->flow->entry) {
        return TS_STEP_FOUND;
    }
    if (!ts_node_may_write(node, &reaching->area)) {
        return TS_STEP_ON;
    }
    if (reaching->definition != NULL) {
        return TS_STEP_FOUND;
    }
    reaching->definition = node;
    return TS_STEP_BLOCKED;
}

static bool is_assignment_to(const TsNode *node, const TsSymbol *variable)
{
    return ts_node_is(node, TS_STATEMENT_ASSIGNMENT) && !node->is_masked &&
           node->statement->target->kind == TS_EXPRESSION_NAME &&
           node->statement->target->symbol == variable;
}

/* An assignment's target and a DO's index change only after all else has been evaluated. */
static bool may_change_midway(const TsNode *node, const TsArea *area)
{
    if (ts_actions_reach(node->actions, area)) {
        return true;
    }
    TS_FOR_EACH (reference, node->references) {
        if (reference->access.writes && ts_areas_overlap(&reference->area, area) &&
            (reference->access.is_hidden ||
             reference->access.designator != node->statement->target)) {
            return true;
        }
    }
    return false;
}

TsLinear ts_nest_defined_value(TsNestState *state, const TsNode *definition,
                               const TsSymbol *variable)
{
    TsNodeFacts *facts = &state->facts[definition->index];
    bool is_assignment = is_assignment_to(definition, variable);
    if (facts->is_being_defined) {
        return UNKNOWN;
    }
    if (is_assignment && facts->defined == NULL) {
        facts->is_being_defined = true;
        TsLinear value = ts_nest_traced(state, definition, definition->statement->value);
        facts->defined = ts_arena_duplicate(state->arena, &value, sizeof value);
        facts->is_being_defined = false;
    }
    if (is_assignment && facts->defined->is_known) {
        return *facts->defined;
    }
    if (definition->is_repeated || definition->is_masked || state->flow->jumps_back ||
        definition->last > definition->index) {
        return UNKNOWN;
    }
    char key[48];
    g_snprintf(key, sizeof key, "value %d %d", definition->index, variable->id);
    return ts_linear_of_atom(state->arena, ts_nest_atom(state, key, definition->loop));
}

static bool is_bound_by_forall(const TsNode *at, const TsSymbol *variable)
{
    for (; at != NULL; at = at->parent) {
        TS_FOR_EACH (symbol, at->statement->symbols) {
            if (symbol == variable) {
                return true;
            }
        }
    }
    return false;
}

/* Whether the variable has at `at` what some earlier statement left in it. */
static bool can_be_traced(const TsNode *at, const TsSymbol *variable, const TsArea *area)
{
    return !TS_HAS(variable, VOLATILE) && !area->is_pointee && !is_bound_by_forall(at, variable) &&
           !may_change_midway(at, area);
}

typedef struct Assigning {
    TsNestState *state;
    const TsSymbol *variable;
    TsArea area;
    TsNodes nodes;
} Assigning;

/* Finds a value that comes from elsewhere than the assignments of one loop. */
static TsStep find_other_value(const TsNode *node, void *data)
{
    Assigning *assigning = data;
    if (node == assigning->state->flow->entry) {
        return TS_STEP_FOUND;
    }
    if (!ts_node_may_write(node, &assigning->area)) {
        return TS_STEP_ON;
    }
    if (!is_assignment_to(node, assigning->variable) ||
        (assigning->nodes.count > 0 && assigning->nodes.items[0]->loop != node->loop)) {
        return TS_STEP_FOUND;
    }
    TS_PUSH(assigning->state->arena, &assigning->nodes, (TsNode *)node);
    return TS_STEP_BLOCKED;
}

TsNodes ts_nest_assignments(TsNestState *state, const TsNode *at, const TsExpression *name)
{
    Assigning assigning = {state, name->symbol, ts_area_of_variable(name->symbol), {0}};
    if (name->reads_old_value || !can_be_traced(at, name->symbol, &assigning.area) ||
        ts_flow_search(state->flow, &at->predecessors, true, find_other_value, &assigning) ||
        assigning.nodes.count == 0) {
        return (TsNodes){0};
    }
    const TsNode *loop = assigning.nodes.items[0]->loop;
    return loop == NULL || ts_node_encloses(loop, at) ? assigning.nodes : (TsNodes){0};
}

static TsLinear substitute(TsNestState *state, const TsNode *at, const TsSymbol *variable)
{
    Reaching reaching = {state->flow, ts_area_of_variable(variable), NULL};
    if (!can_be_traced(at, variable, &reaching.area)) {
        return UNKNOWN;
    }
    TsLinear value = state->is_lenient ? ts_value_entering(state, at, variable) : UNKNOWN;
    if (value.is_known) {
        return value;
    }
    if (ts_flow_search(state->flow, &at->predecessors, true, find_rival, &reaching) ||
        reaching.definition == NULL) {
        return UNKNOWN;
    }
    const TsNode *loop = reaching.definition->loop;
    if (loop != NULL && !ts_node_encloses(loop, at)) {
        return UNKNOWN;
    }
    return ts_nest_defined_value(state, reaching.definition, variable);
}

static TsLinear linear_of_name(TsNestState *state, const TsNode *at, const TsExpression *name)
{
    for (const TsNode *loop = at->loop; loop != NULL; loop = loop->loop) {
        if (loop->statement->target->symbol == name->symbol) {
            return state->flow->intruder != NULL
                       ? UNKNOWN
                       : ts_linear_of_atom(state->arena, ts_nest_index(state, loop));
        }
    }
    if (ts_nest_is_invariant(state->nest, name)) {
        gint64 preset = 0;
        return state->is_lenient && ts_value_is_preset(state, name->symbol, &preset)
                   ? ts_linear_constant(preset)
                   : ts_linear_of_atom(state->arena, invariant_atom(state, name));
    }
    return name->reads_old_value ? UNKNOWN : substitute(state, at, name->symbol);
}

static TsAtomKind atom_kind(const TsExpression *expression, const TsLinears *operands)
{
    if (ts_expression_is_intrinsic(expression, "min")) {
        return TS_ATOM_MIN;
    }
    if (ts_expression_is_intrinsic(expression, "max")) {
        return TS_ATOM_MAX;
    }
    if (operands->count != 2) {
        return TS_ATOM_OPAQUE;
    }
    if (ts_expression_is_intrinsic(expression, "modulo")) {
        return TS_ATOM_MODULO;
    }
    if (expression->kind == TS_EXPRESSION_BINARY && expression->operation == TS_OPERATION_DIVIDE) {
        return TS_ATOM_QUOTIENT;
    }
    return ts_expression_is_intrinsic(expression, "mod") ? TS_ATOM_REMAINDER : TS_ATOM_OPAQUE;
}

/* Names a function of integers whose result depends on nothing else that the nest changes. */
static bool describe_function(TsNestState *state, const TsExpression *expression, GString *key)
{
    static const char *const functions[] = {"min", "max",  "mod", "modulo", "abs",
                                            "dim", "iand", "ior", "ishft",  NULL};
    if (expression->kind == TS_EXPRESSION_BINARY) {
        g_string_printf(key, "operation %d", expression->operation);
        return true;
    }
    if (expression->kind == TS_EXPRESSION_CALL && expression->intrinsic != NULL) {
        g_string_printf(key, "call %s", expression->intrinsic);
        return g_strv_contains(functions, expression->intrinsic);
    }
    if (expression->kind == TS_EXPRESSION_SUBSCRIPT &&
        ts_nest_is_invariant(state->nest, expression->base)) {
        g_string_printf(key, "element %d", invariant_atom(state, expression->base)->id);
        return true;
    }
    return false;
}

static TsLinear linear_of_function(TsNestState *state, const TsExpression *expression,
                                   const TsLinears *operands)
{
    bool has_operands = operands->count > 0;
    TS_FOR_EACH (operand, *operands) {
        has_operands &= operand.is_known;
    }
    g_autoptr(GString) key = g_string_new(NULL);
    TsAtom *atom = NULL;
    if (ts_nest_is_invariant(state->nest, expression)) {
        atom = invariant_atom(state, expression);
    } else if (has_operands && describe_function(state, expression, key)) {
        TS_FOR_EACH (operand, *operands) {
            ts_linear_describe(&operand, key);
        }
        atom = ts_nest_atom(state, key->str, ts_linears_owner(operands));
    } else {
        return UNKNOWN;
    }
    if (has_operands) {
        atom->kind = atom_kind(expression, operands);
        atom->operands = *operands;
    }
    atom->is_nonnegative = ts_expression_is_intrinsic(expression, "size") ||
                           ts_expression_is_intrinsic(expression, "abs");
    return ts_linear_of_atom(state->arena, atom);
}

static TsLinear combine(TsArena *arena, const TsExpression *expression, const TsLinears *operands)
{
    const TsLinear zero = ts_linear_constant(0);
    const TsLinear *items = operands->items;
    if (operands->count == 0) {
        return UNKNOWN;
    }
    if (expression->kind == TS_EXPRESSION_PARENTHESES) {
        return items[0];
    }
    if (expression->kind == TS_EXPRESSION_UNARY) {
        return ts_linear_add(arena, zero, expression->operation == TS_OPERATION_NEGATE ? -1 : 1,
                             items[0]);
    }
    if (ts_expression_is_intrinsic(expression, "int") &&
        expression->type.kind >= expression->operands.items[0]->type.kind) {
        return items[0];
    }
    if (expression->kind != TS_EXPRESSION_BINARY) {
        return UNKNOWN;
    }
    if (expression->operation == TS_OPERATION_ADD ||
        expression->operation == TS_OPERATION_SUBTRACT) {
        return ts_linear_add(arena, items[0], expression->operation == TS_OPERATION_ADD ? 1 : -1,
                             items[1]);
    }
    for (int side = 0; side < 2 && expression->operation == TS_OPERATION_MULTIPLY; side++) {
        if (ts_linear_is_constant(&items[side])) {
            return ts_linear_add(arena, zero, items[side].constant, items[1 - side]);
        }
    }
    return UNKNOWN;
}

/* Products, and squares. Those of invariants are left whole where code may have to name them. */
static TsLinear expand_product(TsNestState *state, const TsExpression *expression,
                               const TsLinears *operands)
{
    if (operands->count != 2 || expression->kind != TS_EXPRESSION_BINARY) {
        return UNKNOWN;
    }
    const TsLinear two = ts_linear_constant(2);
    bool is_square =
        expression->operation == TS_OPERATION_POWER && ts_linear_equal(&operands->items[1], &two);
    if ((!is_square && expression->operation != TS_OPERATION_MULTIPLY) ||
        (!state->is_lenient && ts_nest_is_invariant(state->nest, expression))) {
        return UNKNOWN;
    }
    return ts_nest_multiply(state, operands->items[0], operands->items[is_square ? 0 : 1]);
}

static TsLinear linear_of_compound(TsNestState *state, const TsNode *at,
                                   const TsExpression *expression)
{
    TsLinears operands = {0};
    TS_FOR_EACH (operand, expression->operands) {
        if (operand != NULL) {
            TS_PUSH(state->arena, &operands, ts_nest_traced(state, at, operand));
        }
    }
    TsLinear form = combine(state->arena, expression, &operands);
    if (!form.is_known) {
        form = expand_product(state, expression, &operands);
    }
    return form.is_known ? form : linear_of_function(state, expression, &operands);
}

TsLinear ts_nest_traced(TsNestState *state, const TsNode *at, const TsExpression *expression)
{
    if (expression == NULL || expression->type.category != TS_TYPE_INTEGER ||
        expression->rank != 0 || expression->kind == TS_EXPRESSION_WRAPPED ||
        expression->kind == TS_EXPRESSION_TRIPLET || state->form_depth > MAX_FORM_DEPTH) {
        return UNKNOWN;
    }
    gint64 value = 0;
    if (ts_expression_constant(expression, &value)) {
        return ts_linear_constant(value);
    }
    state->form_depth++;
    TsLinear form = expression->kind == TS_EXPRESSION_NAME
                        ? linear_of_name(state, at, expression)
                        : linear_of_compound(state, at, expression);
    state->form_depth--;
    return form;
}

TsLinear ts_nest_linear(TsNestState *state, const TsNode *at, const TsExpression *expression)
{
    return ts_induction_resolve(state, ts_nest_traced(state, at, expression));
}

TsAffine ts_nest_affine(TsNest *nest, const TsStatement *at, const TsExpression *expression)
{
    TsNestState *state = nest->state;
    const TsNode *node = ts_nest_node(state, at);
    g_assert(node != NULL);
    return ts_linear_to_affine(state, ts_nest_linear(state, node, expression));
}

TsAffine ts_linear_to_affine(TsNestState *state, TsLinear form)
{
    TsAffine affine = {.is_affine = form.is_known, .constant = form.constant};
    TS_FOR_EACH (product, form.products) {
        const TsAtom *atom = product.atom;
        if (atom->kind != TS_ATOM_INDEX && atom->invariant == NULL) {
            return (TsAffine){0};
        }
        TsStatement *loop = atom->kind == TS_ATOM_INDEX ? atom->owner->statement : NULL;
        TS_PUSH(state->arena, &affine.terms,
                ((TsAffineTerm){product.coefficient, loop, atom->invariant}));
    }
    return affine;
}

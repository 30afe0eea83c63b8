/* What one call does: its actions, and its use of each actual argument. */
#include "engines/dependence/references.h"
#include "engines/semantics/outside/stub_sections.h"
#include "ir/intrinsic.h"
#include "ir/tree.h"

#include <string.h>

const TsSummary *ts_effects_find(const TsEffects *effects, const char *key)
{
    if (effects == NULL || key == NULL) {
        return NULL;
    }
    /* Calls are mostly looked at in their order, and a driver may have thousands. */
    static _Thread_local int last_found;
    int count = effects->summaries.count;
    for (int step = 0; step < count; step++) {
        int position = (last_found + step) % count;
        if (strcmp(effects->summaries.items[position]->key, key) == 0) {
            last_found = position;
            return effects->summaries.items[position];
        }
    }
    return NULL;
}

static bool is_indirect(const TsExpression *call)
{
    const TsSymbol *callee = call->symbol;
    return call->style == TS_CALL_BOUND || callee == NULL || callee->kind == TS_SYMBOL_GENERIC ||
           callee->kind == TS_SYMBOL_BINDING || TS_HAS(callee, DUMMY) || TS_HAS(callee, POINTER);
}

const TsSummary *ts_call_summary(const TsEffects *effects, const TsExpression *call)
{
    if (call->intrinsic != NULL || is_indirect(call)) {
        return NULL;
    }
    return ts_effects_find(effects, call->symbol->definition);
}

const TsSymbol *ts_call_dummy(const TsExpression *call, int position)
{
    if (call->style == TS_CALL_BOUND || call->symbol == NULL || call->symbol->interface == NULL) {
        return NULL;
    }
    const TsSymbols *dummies = &call->symbol->interface->dummies;
    return position < dummies->count ? dummies->items[position] : NULL;
}

static bool is_of_intrinsic_module(const TsSymbol *callee)
{
    static const char *const modules[] = {"iso_c_binding",   "iso_fortran_env", "ieee_arithmetic",
                                          "ieee_exceptions", "ieee_features",   NULL};
    return callee->module != NULL && g_strv_contains(modules, callee->module);
}

/* Has no source, and yet is known to touch nothing but its arguments. A statement function's
 * body is scanned where it is called. */
static bool is_self_contained(const TsSymbol *callee)
{
    return callee->definition == NULL &&
           (TS_HAS(callee, GENERATED) || is_of_intrinsic_module(callee) || callee->initial != NULL);
}

static bool is_declared_pure(const TsSymbol *callee)
{
    const TsProcedure *interface = callee->interface;
    return interface != NULL &&
           (interface->is_pure || (interface->is_elemental && !interface->is_impure));
}

static guint intrinsic_actions(const TsIntrinsic *intrinsic)
{
    guint actions = 0;
    if (intrinsic == NULL) {
        return actions;
    }
    if ((intrinsic->effects & TS_INTRINSIC_CLOCK) != 0) {
        actions |= TS_ACTION_CLOCK;
    }
    if ((intrinsic->effects & TS_INTRINSIC_ENVIRONMENT) != 0) {
        actions |= TS_ACTION_ENVIRONMENT;
    }
    if ((intrinsic->effects & TS_INTRINSIC_IO) != 0) {
        actions |= TS_ACTION_EXTERNAL_IO;
    }
    if ((intrinsic->effects & TS_INTRINSIC_RANDOM) != 0) {
        actions |= TS_ACTION_RANDOM;
    }
    if ((intrinsic->effects & TS_INTRINSIC_STOPS) != 0) {
        actions |= TS_ACTION_STOP;
    }
    if ((intrinsic->effects & TS_INTRINSIC_ADDRESSES) != 0) {
        actions |= TS_ACTION_POINTERS;
    }
    return actions;
}

static bool passes_procedure(const TsExpression *call)
{
    TS_FOR_EACH (operand, call->operands) {
        if (operand != NULL && operand->kind == TS_EXPRESSION_NAME && operand->symbol != NULL &&
            operand->symbol->kind == TS_SYMBOL_PROCEDURE) {
            return true;
        }
    }
    return TS_HAS(call->symbol, CALLS_BACK);
}

/* Of a procedure without source. */
static bool reads_clock(const TsExpression *call)
{
    static const char *const clocks[] = {"omp_get_wtime", "mpi_wtime", NULL};
    const TsExpression *argument = call->operands.count > 0 ? call->operands.items[0] : NULL;
    bool gives_one_number =
        call->operands.count <= 1 && call->rank == 0 &&
        (argument == NULL || (argument->kind == TS_EXPRESSION_NAME && argument->rank == 0 &&
                              argument->type.category == TS_TYPE_REAL));
    return call->symbol->definition == NULL && gives_one_number &&
           (TS_HAS(call->symbol, READS_CLOCK) || g_strv_contains(clocks, call->symbol->name));
}

static guint all_actions(const TsEffects *effects, const TsExpression *call)
{
    if (call->intrinsic != NULL) {
        return intrinsic_actions(ts_intrinsic_find(call->intrinsic));
    }
    if (call->symbol != NULL && call->style != TS_CALL_BOUND && is_self_contained(call->symbol)) {
        return TS_HAS(call->symbol, COLLECTIVE) ? TS_ACTION_MAPPED : 0;
    }
    if (is_indirect(call)) {
        return TS_ACTION_INDIRECT;
    }
    const TsSummary *summary = ts_call_summary(effects, call);
    if (summary != NULL) {
        return summary->actions;
    }
    if (reads_clock(call)) {
        return TS_ACTION_CLOCK;
    }
    guint actions = passes_procedure(call) ? TS_ACTION_INDIRECT : 0;
    if (call->symbol->definition != NULL || !is_declared_pure(call->symbol)) {
        actions |= TS_ACTION_NO_SOURCE;
    }
    return actions;
}

guint ts_call_actions(const TsEffects *effects, const TsExpression *call)
{
    guint ignored = effects != NULL && effects->ignores_clocks ? TS_ACTION_CLOCK : 0;
    return all_actions(effects, call) & ~ignored;
}

bool ts_call_inquires(const TsExpression *call, int position)
{
    const TsIntrinsic *intrinsic = ts_intrinsic_find(call->intrinsic);
    if (intrinsic == NULL || intrinsic->class != TS_INTRINSIC_INQUIRY) {
        return false;
    }
    return position == 0 || strcmp(intrinsic->name, "associated") == 0;
}

static bool mentions_changeable(TsExpression **place, void *data)
{
    const TsExpression *node = *place;
    const TsSymbol *symbol = node->symbol;
    bool *found = data;
    if (node->kind == TS_EXPRESSION_CALL && node->intrinsic == NULL) {
        *found = true;
    } else if (node->kind == TS_EXPRESSION_NAME && symbol != NULL &&
               symbol->kind == TS_SYMBOL_VARIABLE) {
        *found |= !TS_HAS(symbol, INTENT_IN) || TS_HAS(symbol, INTENT_OUT) ||
                  TS_HAS(symbol, POINTER) || TS_HAS(symbol, TARGET) || TS_HAS(symbol, MAY_OVERLAP);
    }
    return true;
}

bool ts_bound_is_fixed(const TsExpression *bound)
{
    TsExpression *root = (TsExpression *)bound;
    bool is_changeable = bound == NULL;
    ts_expression_walk(&root, mentions_changeable, &is_changeable);
    return !is_changeable;
}

static bool find_constant(const TsExpression *expression, gint64 *value)
{
    return expression != NULL && ts_expression_constant(expression, value) && *value > G_MININT32 &&
           *value < G_MAXINT32;
}

bool ts_bounds_are_equal(const TsExpression *declared, const TsExpression *other)
{
    gint64 one = 0;
    gint64 another = 0;
    if (find_constant(declared, &one) && find_constant(other, &another)) {
        return one == another;
    }
    return ts_bound_is_fixed(declared) && ts_expression_equal(declared, other);
}

/* What the caller would write for a bound of a dummy; NULL if that is not plain. */
static const TsExpression *bound_in_caller(const TsExpression *call, const TsExpression *bound)
{
    gint64 value = 0;
    if (bound == NULL || find_constant(bound, &value)) {
        return bound;
    }
    for (int position = 0; position < call->operands.count; position++) {
        if (bound->kind == TS_EXPRESSION_NAME && bound->symbol == ts_call_dummy(call, position)) {
            return call->operands.items[position];
        }
    }
    return NULL;
}

/* -1 unless it is a positive constant. */
static gint64 constant_extent(const TsExpression *lower, const TsExpression *upper)
{
    gint64 first = 0;
    gint64 last = 0;
    if (!find_constant(lower, &first) || !find_constant(upper, &last) || last < first) {
        return -1;
    }
    return last - first + 1;
}

static gint64 constant_dummy_size(const TsExpression *call, const TsSymbol *dummy)
{
    gint64 size = 1;
    for (int axis = 0; axis < dummy->rank; axis++) {
        gint64 extent = constant_extent(bound_in_caller(call, dummy->bounds[axis].lower),
                                        bound_in_caller(call, dummy->bounds[axis].upper));
        if (extent < 0 || __builtin_mul_overflow(size, extent, &size)) {
            return -1;
        }
    }
    return size;
}

/* How many leading axes of its array the argument takes from their lower bound on. */
static int count_leading_axes(const TsExpression *actual, const TsSymbol *array)
{
    if (actual->kind == TS_EXPRESSION_NAME) {
        return array->rank;
    }
    int axes = 0;
    while (axes < array->rank && axes < actual->operands.count) {
        const TsExpression *subscript = actual->operands.items[axes];
        bool is_colon =
            subscript->kind == TS_EXPRESSION_TRIPLET && subscript->operands.items[0] == NULL &&
            subscript->operands.items[1] == NULL && subscript->operands.items[2] == NULL;
        if (actual->rank > 0 ? !is_colon
                             : !ts_bounds_are_equal(array->bounds[axes].lower, subscript)) {
            break;
        }
        axes++;
    }
    return axes;
}

static TsFit fit_by_size(gint64 size, const TsSymbol *array, int available)
{
    gint64 room = 1;
    for (int axis = 0; size > 0 && axis < available; axis++) {
        gint64 extent = constant_extent(array->bounds[axis].lower, array->bounds[axis].upper);
        if (extent < 0 || __builtin_mul_overflow(room, extent, &room)) {
            break;
        }
        if (room >= size) {
            return (TsFit){axis + 1, room == size};
        }
    }
    return (TsFit){0, false};
}

static bool has_same_bounds(const TsExpression *call, const TsSymbol *dummy, const TsSymbol *array)
{
    for (int axis = 0; axis < dummy->rank; axis++) {
        const TsBounds *inner = &dummy->bounds[axis];
        const TsBounds *outer = &array->bounds[axis];
        if (!ts_bounds_are_equal(outer->lower, bound_in_caller(call, inner->lower)) ||
            !ts_bounds_are_equal(outer->upper, bound_in_caller(call, inner->upper))) {
            return false;
        }
    }
    return true;
}

bool ts_types_have_same_elements(TsType dummy, TsType actual)
{
    if (dummy.category != actual.category || dummy.kind != actual.kind || dummy.polymorphic ||
        actual.polymorphic) {
        return false;
    }
    return dummy.category != TS_TYPE_CHARACTER ||
           (dummy.length != NULL && dummy.length->kind == TS_EXPRESSION_STAR);
}

TsFit ts_call_argument_fit(const TsExpression *call, int position)
{
    const TsFit unknown = {0, false};
    const TsSymbol *dummy = ts_call_dummy(call, position);
    const TsExpression *actual = call->operands.items[position];
    const TsExpression *name = actual->kind == TS_EXPRESSION_SUBSCRIPT ? actual->base : actual;
    if (dummy == NULL || dummy->shape != TS_SHAPE_EXPLICIT || name->kind != TS_EXPRESSION_NAME ||
        name->symbol->rank <= 0 || name->symbol->bounds == NULL ||
        !ts_types_have_same_elements(dummy->type, actual->type)) {
        return unknown;
    }
    /* Old programs declare x(1) for x(*). */
    const TsBounds *last = &dummy->bounds[dummy->rank - 1];
    if (constant_extent(last->lower, last->upper) == 1) {
        return unknown;
    }
    int available = count_leading_axes(actual, name->symbol);
    if (dummy->rank <= available && has_same_bounds(call, dummy, name->symbol)) {
        return (TsFit){dummy->rank, true};
    }
    return fit_by_size(constant_dummy_size(call, dummy), name->symbol, available);
}

/* Whether writing all of the dummy writes all of the actual argument. */
static bool dummy_covers_actual(const TsExpression *call, int position)
{
    const TsSymbol *dummy = ts_call_dummy(call, position);
    const TsExpression *actual = call->operands.items[position];
    if (dummy == NULL || actual == NULL ||
        !ts_types_have_same_elements(dummy->type, actual->type)) {
        return false;
    }
    if (dummy->shape == TS_SHAPE_SCALAR) {
        return actual->rank == 0 || call->symbol->interface->is_elemental;
    }
    if (dummy->shape == TS_SHAPE_ASSUMED || dummy->shape == TS_SHAPE_DEFERRED) {
        return dummy->rank == actual->rank;
    }
    TsFit fit = ts_call_argument_fit(call, position);
    return fit.is_exact && fit.axes >= actual->rank;
}

/* Of a whole vector or a section with steps of 1; -1 unless it is a positive constant. */
static gint64 constant_vector_size(const TsExpression *actual)
{
    const TsExpression *name = actual->kind == TS_EXPRESSION_SUBSCRIPT ? actual->base : actual;
    if (actual->rank != 1 || name->kind != TS_EXPRESSION_NAME || name->symbol->bounds == NULL) {
        return -1;
    }
    const TsBounds *bounds = name->symbol->bounds;
    if (actual == name) {
        return constant_extent(bounds->lower, bounds->upper);
    }
    TS_FOR_EACH (subscript, actual->operands) {
        TsExpression *const *parts = subscript->operands.items;
        if (subscript->kind == TS_EXPRESSION_TRIPLET && parts[2] == NULL) {
            return constant_extent(parts[0] != NULL ? parts[0] : bounds[subscript_index].lower,
                                   parts[1] != NULL ? parts[1] : bounds[subscript_index].upper);
        }
    }
    return -1;
}

static bool is_filled(const TsExpression *call, int position, int filled)
{
    const TsSymbol *dummy = ts_call_dummy(call, position);
    const TsExpression *actual = call->operands.items[position];
    if (filled == 0 || dummy == NULL || actual == NULL ||
        !ts_types_have_same_elements(dummy->type, actual->type)) {
        return false;
    }
    gint64 size = constant_vector_size(actual);
    return size > 0 && size <= filled;
}

static TsVariableUse intrinsic_argument_use(const TsExpression *call, int position)
{
    const TsIntrinsic *intrinsic = ts_intrinsic_find(call->intrinsic);
    if (intrinsic == NULL) {
        return (TsVariableUse){.reads = true, .writes = call->type.category == TS_TYPE_NONE};
    }
    if (ts_call_inquires(call, position)) {
        return (TsVariableUse){0};
    }
    TsIntrinsicDummy dummy = ts_intrinsic_dummy(intrinsic, position);
    bool fills =
        strcmp(intrinsic->name, "random_number") == 0 ||
        (intrinsic->effects == TS_INTRINSIC_CLOCK && call->operands.items[position] != NULL &&
         call->operands.items[position]->rank == 0);
    return (TsVariableUse){.reads = dummy.is_read,
                           .writes = dummy.is_written,
                           .overwrites = dummy.is_written && fills};
}

static TsVariableUse declared_argument_use(const TsExpression *call, int position)
{
    const TsSymbol *dummy = ts_call_dummy(call, position);
    bool is_input =
        dummy != NULL && !TS_HAS(dummy, POINTER) &&
        (TS_HAS(dummy, VALUE) || (TS_HAS(dummy, INTENT_IN) && !TS_HAS(dummy, INTENT_OUT)));
    bool is_function = call->type.category != TS_TYPE_NONE;
    if (is_function && call->symbol != NULL &&
        (is_self_contained(call->symbol) || is_declared_pure(call->symbol))) {
        is_input = true;
    }
    if (!is_input && dummy != NULL && ts_symbol_is_stubbed(call->symbol) &&
        !TS_HAS(dummy, INTENT_IN)) {
        return (TsVariableUse){.writes = true,
                               .overwrites = dummy_covers_actual(call, position) ||
                                             ts_stub_argument_is_exact(call, position)};
    }
    return (TsVariableUse){.reads = true, .writes = !is_input};
}

TsVariableUse ts_call_argument_use(const TsEffects *effects, const TsExpression *call, int position)
{
    if (call->intrinsic != NULL) {
        return intrinsic_argument_use(call, position);
    }
    const TsSummary *summary = ts_call_summary(effects, call);
    if (summary == NULL && !is_indirect(call) && reads_clock(call)) {
        return (TsVariableUse){.writes = true,
                               .overwrites = call->type.category == TS_TYPE_NONE,
                               .reads = call->type.category != TS_TYPE_NONE};
    }
    if (summary == NULL || position >= summary->dummies.count) {
        return declared_argument_use(call, position);
    }
    TsVariableUse use = summary->dummies.items[position];
    use.overwrites = (use.overwrites && dummy_covers_actual(call, position)) ||
                     is_filled(call, position, use.filled);
    return use;
}

static bool writes_hidden_variables(const TsSummary *summary)
{
    bool writes = false;
    TS_FOR_EACH (use, summary->storage) {
        writes |= use.writes;
    }
    TS_FOR_EACH (host, summary->host_variables) {
        writes |= host.use.writes;
    }
    return writes;
}

bool ts_call_is_side_effect_free(const TsEffects *effects, const TsExpression *call)
{
    if ((ts_call_actions(effects, call) & ~(guint)TS_ACTION_MAPPED) != 0) {
        return false;
    }
    for (int position = 0; position < call->operands.count; position++) {
        if (call->operands.items[position] != NULL &&
            ts_call_argument_use(effects, call, position).writes) {
            return false;
        }
    }
    if (call->intrinsic == NULL && call->symbol->initial != NULL) {
        g_autoptr(TsArena) arena = ts_arena_new();
        TsScan scan = {.arena = arena, .effects = effects};
        ts_scan_value(&scan, (TsExpression *)call);
        TS_FOR_EACH (reference, scan.references) {
            if (reference->access.writes) {
                return false;
            }
        }
        return (scan.actions & ~(guint)TS_ACTION_MAPPED) == 0;
    }
    const TsSummary *summary = ts_call_summary(effects, call);
    return summary == NULL || !writes_hidden_variables(summary);
}

/* Evaluation by demand on one stack of pending values. The value on top is attempted from its
 * start; an attempt that meets an unknown value pushes that one and gives up. */
#include "engines/equations/evaluator.h"

#include <string.h>

enum {
    BYTES_TO_INDEX_A_VALUE = 40,
};

typedef struct Value {
    const TsEquation *equation;
    TsDatum datum;
    bool is_known;
    int rank;
    gint64 context[];
} Value;

typedef struct Evaluator {
    TsArena *arena;
    TsArena *scratch;
    const TsEquationSystem *system;
    TsGranuleCaller caller;
    GHashTable *values;
    Value *probe;
    GPtrArray *pending;
    GHashTable *places; /* from the GBytes of a list to its number */
    GPtrArray *lists;   /* the reverse */
    gsize bytes;
    gint64 context[TS_MOST_DIMENSIONS];
    TsEvaluation outcome;
} Evaluator;

static guint hash_value(gconstpointer key)
{
    const Value *value = key;
    guint64 hash = (guint64)value->equation->serial;
    for (int axis = 0; axis < value->rank; axis++) {
        hash = (hash + (guint64)value->context[axis]) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return (guint)hash;
}

static gboolean are_same_value(gconstpointer first, gconstpointer second)
{
    const Value *left = first;
    const Value *right = second;
    return left->equation == right->equation &&
           memcmp(left->context, right->context, (gsize)left->rank * sizeof(gint64)) == 0;
}

static const Value *attempted(const Evaluator *evaluator)
{
    return evaluator->pending->pdata[evaluator->pending->len - 1];
}

/* As "'u' at t = 3, i = 7". */
static const char *subject_of(const Evaluator *evaluator, const Value *value)
{
    g_autoptr(GString) text = g_string_new(value->equation->title);
    const char *separator = " at ";
    for (int axis = 0; axis < value->rank; axis++) {
        TsDimension dimension = evaluator->system->dimensions
                                    .items[ts_dimension_of_axis(value->equation->dimensions, axis)];
        if (!dimension.is_place) {
            g_string_append_printf(text, "%s%s = ", separator, dimension.name);
            ts_datum_print(dimension.type, (TsDatum){value->context[axis]}, text);
            separator = ", ";
        }
    }
    return ts_arena_string(evaluator->scratch, text->str);
}

static bool fail(Evaluator *evaluator, TsSpan span, const char *before, const Value *value,
                 const char *after)
{
    evaluator->outcome.span = span;
    evaluator->outcome.failure =
        ts_arena_printf(evaluator->arena, "%s%s%s", before, subject_of(evaluator, value), after);
    return false;
}

/* These return false if a value is still unknown, or after a failure. */

static bool demand(Evaluator *evaluator, const TsEquation *equation, TsDatum *result)
{
    Value *probe = evaluator->probe;
    *probe = (Value){.equation = equation};
    for (int dimension = 0; dimension < evaluator->system->dimensions.count; dimension++) {
        if ((equation->dimensions & TS_DIMENSION(dimension)) != 0) {
            probe->context[probe->rank++] = evaluator->context[dimension];
        }
    }
    Value *value = g_hash_table_lookup(evaluator->values, probe);
    if (value != NULL) {
        *result = value->datum;
        return value->is_known || fail(evaluator, equation->span, "a circular demand: ", value,
                                       " needs its own value");
    }
    gsize size = sizeof *probe + (gsize)probe->rank * sizeof(gint64);
    value = ts_arena_duplicate(evaluator->scratch, probe, size);
    evaluator->bytes += size + BYTES_TO_INDEX_A_VALUE;
    g_hash_table_add(evaluator->values, value);
    g_ptr_array_add(evaluator->pending, value);
    return false;
}

static gint64 place_of(Evaluator *evaluator, const TsDatum *items, int count)
{
    g_autoptr(GBytes) list = g_bytes_new(items, (gsize)count * sizeof *items);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(evaluator->places, list));
    if (place == 0) {
        g_ptr_array_add(evaluator->lists, g_bytes_ref(list));
        place = evaluator->lists->len;
        g_hash_table_insert(evaluator->places, list, GUINT_TO_POINTER(place));
        evaluator->bytes += g_bytes_get_size(list) + (gsize)2 * BYTES_TO_INDEX_A_VALUE;
    }
    return place;
}

static bool apply(Evaluator *evaluator, const TsTerm *term, const TsDatum *operands,
                  TsDatum *result)
{
    if (ts_term_is(term, TS_PRIMITIVE_PACK)) {
        result->integer = place_of(evaluator, operands, term->operands.count);
        return true;
    }
    if (ts_term_is(term, TS_PRIMITIVE_UNPACK)) {
        const TsDatum *items =
            g_bytes_get_data(evaluator->lists->pdata[operands[0].integer - 1], NULL);
        *result = items[operands[1].integer];
        return true;
    }
    TsFault fault =
        ts_primitive_apply(term->primitive, term->operands.items[0]->type, operands, result);
    return fault == TS_FAULT_NONE ||
           fail(evaluator, term->span, ts_intern_printf("%s in ", ts_fault_text(fault)),
                attempted(evaluator), "");
}

static bool attempt(Evaluator *evaluator, const TsTerm *term, TsDatum *result);

/* `indices` has a place for each operand. */
static bool attempt_elsewhere(Evaluator *evaluator, const TsTerm *term, TsDatum *indices,
                              TsDatum *result)
{
    TS_FOR_EACH (dimension, term->changed) {
        gint64 former = evaluator->context[dimension];
        evaluator->context[dimension] = indices[dimension_index].integer;
        indices[dimension_index].integer = former;
    }
    bool has_value = attempt(evaluator, term->operands.items[term->changed.count], result);
    TS_FOR_EACH (dimension, term->changed) {
        evaluator->context[dimension] = indices[dimension_index].integer;
    }
    return has_value;
}

static bool attempt_strict(Evaluator *evaluator, const TsTerm *term, TsDatum *result)
{
    TsDatum *operands = g_newa0(TsDatum, term->operands.count + 1);
    int count = term->kind == TS_TERM_AT ? term->changed.count : term->operands.count;
    for (int position = 0; position < count; position++) {
        if (!attempt(evaluator, term->operands.items[position], &operands[position])) {
            return false;
        }
    }
    if (term->kind == TS_TERM_AT) {
        return attempt_elsewhere(evaluator, term, operands, result);
    }
    if (term->kind == TS_TERM_PRIMITIVE) {
        return apply(evaluator, term, operands, result);
    }
    TS_FOR_EACH (granule, evaluator->system->granules) {
        if (granule == term->granule) {
            evaluator->caller(granule_index, count, operands, result);
        }
    }
    return true;
}

static bool attempt(Evaluator *evaluator, const TsTerm *term, TsDatum *result)
{
    switch (term->kind) {
    case TS_TERM_CONSTANT:
        *result = term->datum;
        return true;
    case TS_TERM_INDEX:
        result->integer = evaluator->context[term->dimension];
        return true;
    case TS_TERM_VARIABLE:
        return demand(evaluator, term->equation, result);
    case TS_TERM_IF:
        return attempt(evaluator, term->operands.items[0], result) &&
               attempt(evaluator, term->operands.items[result->integer != 0 ? 1 : 2], result);
    default:
        return attempt_strict(evaluator, term, result);
    }
}

static void step(Evaluator *evaluator)
{
    Value *value = evaluator->pending->pdata[evaluator->pending->len - 1];
    for (int axis = 0; axis < value->rank; axis++) {
        evaluator->context[ts_dimension_of_axis(value->equation->dimensions, axis)] =
            value->context[axis];
    }
    if (attempt(evaluator, value->equation->definition, &value->datum)) {
        value->is_known = true;
        evaluator->outcome.value = value->datum;
        g_ptr_array_remove_index(evaluator->pending, evaluator->pending->len - 1);
    }
}

TsEvaluation ts_system_evaluate(TsArena *arena, const TsEquationSystem *system,
                                TsGranuleCaller caller, gsize most_bytes)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) values = g_hash_table_new(hash_value, are_same_value);
    g_autoptr(GHashTable) places = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Evaluator evaluator = {
        .arena = arena,
        .scratch = scratch,
        .system = system,
        .caller = caller,
        .values = values,
        .probe = ts_arena_allocate(scratch, sizeof(Value) + TS_MOST_DIMENSIONS * sizeof(gint64)),
        .pending = pending,
        .places = places,
        .lists = lists,
    };
    demand(&evaluator, system->result, &evaluator.outcome.value);
    while (pending->len > 0 && evaluator.outcome.failure == NULL) {
        if (evaluator.bytes > most_bytes) {
            fail(&evaluator, attempted(&evaluator)->equation->span,
                 "the sequential evaluator keeps every value, and has no room for ",
                 attempted(&evaluator), "; TESSERA_WAREHOUSE_MB sets that limit");
        } else {
            step(&evaluator);
        }
    }
    return evaluator.outcome;
}

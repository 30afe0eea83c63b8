/* Partitions and vectorizes a copy of one nest.
 *
 * Each distributed pointer, component and associate name becomes a plain array of its own, as it
 * would after the lowering of objects and its tests for overlap. */
#include "engines/distribution/selection/trial.h"

#include "engines/cost/outcomes.h"
#include "engines/partition/partitioner.h"
#include "engines/vectorizer/vectorizer.h"

struct TsTrials {
    TsArena *arena;
    TsUnit *unit; /* a private copy */
    const TsEffects *effects;
    const TsOptions *options;
    TsStorage storage;
    TsContexts contexts;
    GHashTable *statements; /* by id */
    GHashTable *livenesses; /* by procedure */
};

static bool index_statement(TsStatement *statement, void *statements)
{
    g_hash_table_insert(statements, GINT_TO_POINTER(statement->id), statement);
    return true;
}

TsTrials *ts_trials_new(const TsUnit *unit, const TsEffects *effects, const TsOptions *options)
{
    TsArena *arena = ts_arena_new();
    TsTrials *trials = TS_NEW(arena, TsTrials);
    *trials = (TsTrials){arena,
                         ts_unit_copy(arena, unit),
                         effects,
                         options,
                         .statements = g_hash_table_new(NULL, NULL),
                         .livenesses = g_hash_table_new(NULL, NULL)};
    trials->storage.contexts = &trials->contexts;
    const TsProcedure *top = trials->unit->procedure;
    ts_statements_walk(&top->body, index_statement, trials->statements);
    TS_FOR_EACH (internal, top->contained) {
        ts_statements_walk(&internal->body, index_statement, trials->statements);
    }
    return trials;
}

void ts_trials_free(TsTrials *trials)
{
    g_hash_table_unref(trials->statements);
    g_hash_table_unref(trials->livenesses);
    ts_arena_free(trials->arena);
}

static TsProcedure *own_procedure(const TsTrials *trials, const TsProcedure *procedure)
{
    TS_FOR_EACH (internal, trials->unit->procedure->contained) {
        if (internal->key == procedure->key) {
            return internal;
        }
    }
    return trials->unit->procedure;
}

static const TsLiveness *liveness_of(TsTrials *trials, const TsProcedure *procedure)
{
    TsLiveness *liveness = g_hash_table_lookup(trials->livenesses, procedure);
    if (liveness == NULL) {
        liveness = ts_liveness_compute(trials->arena, trials->effects, trials->unit, procedure);
        g_hash_table_insert(trials->livenesses, (gpointer)procedure, liveness);
    }
    return liveness;
}

/* ---- Layouts ---- */

typedef struct StandIn {
    const TsExpression *whole;
    TsSymbol *array;
} StandIn;

typedef struct Marking {
    TsBuilder *builder;
    const TsTrialQuestion *question;
    TS_LIST(StandIn) stand_ins;
    TS_LIST(TsSymbol) originals; /* of the plain variables that are marked */
} Marking;

static guint axes_of(const TsTrialQuestion *question, const TsSymbol *symbol)
{
    TS_FOR_EACH (array, question->arrays) {
        if (array.symbol->id == symbol->id) {
            return array.axes;
        }
    }
    return 0;
}

static TsSymbol *stand_in_for(Marking *marking, const TsExpression *whole)
{
    TS_FOR_EACH (known, marking->stand_ins) {
        if (ts_expression_equal(known.whole, whole)) {
            return known.array;
        }
    }
    TsSymbol *array = ts_build_variable(marking->builder, whole->symbol->name, whole->symbol->type,
                                        whole->symbol->rank);
    array->attributes = TS_ATTRIBUTE(ALIAS);
    TS_PUSH(marking->builder->arena, &marking->stand_ins, ((StandIn){whole, array}));
    return array;
}

static bool mark_array(TsExpression **place, void *data)
{
    Marking *marking = data;
    TsExpression *whole = *place;
    bool is_named = whole->kind == TS_EXPRESSION_NAME || whole->kind == TS_EXPRESSION_COMPONENT;
    TsSymbol *array = whole->symbol;
    guint axes = is_named && array != NULL ? axes_of(marking->question, array) : 0;
    if (axes == 0 || array->is_distributed) {
        return true;
    }
    if (whole->kind == TS_EXPRESSION_COMPONENT || TS_HAS(array, POINTER) ||
        TS_HAS(array, ASSOCIATE_NAME) || array->shape == TS_SHAPE_ASSUMED_SIZE) {
        array = stand_in_for(marking, whole);
        *place = ts_build_name(marking->builder, array);
        (*place)->span = whole->span;
        (*place)->keyword = whole->keyword;
    } else {
        TS_PUSH(marking->builder->arena, &marking->originals, *array);
        array->attributes &= ~(TS_ATTRIBUTE(TARGET) | TS_ATTRIBUTE(DYNAMIC));
    }
    array->is_distributed = true;
    array->distributed_axes = axes;
    return false;
}

static const TsEffects *effects_for(TsTrials *trials, const TsTrialQuestion *question)
{
    if (question->collective_callees.count == 0) {
        return trials->effects;
    }
    return ts_effects_with_mapped(trials->arena, trials->effects, &question->collective_callees);
}

/* ---- The nest ---- */

static bool note_parent(TsStatement *statement, void *parents)
{
    TS_FOR_EACH (inner, statement->body) {
        if (statement->kind == TS_STATEMENT_DO && inner->kind == TS_STATEMENT_DO) {
            g_hash_table_insert(parents, GINT_TO_POINTER(inner->id),
                                GINT_TO_POINTER(statement->id));
        }
    }
    return true;
}

typedef struct Swaps {
    GHashTable *parents; /* before the vectorizer */
    GHashTable *moved_inward;
} Swaps;

static bool note_swap(TsStatement *statement, void *data)
{
    const Swaps *swaps = data;
    gpointer parent = g_hash_table_lookup(swaps->parents, GINT_TO_POINTER(statement->id));
    TS_FOR_EACH (inner, statement->body) {
        if (parent != NULL && inner->kind == TS_STATEMENT_DO &&
            parent == GINT_TO_POINTER(inner->id)) {
            g_hash_table_add(swaps->moved_inward, parent);
        }
    }
    return true;
}

static void vectorize(const TsPartitioner *partitioner, TsStatements nests,
                      const TsTrialAnswer *answer)
{
    g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
    TsPartition result = {0};
    ts_statements_walk(&nests, note_parent, before);
    ts_vectorize_statements(partitioner->builder.arena, partitioner->effects, partitioner->liveness,
                            partitioner->options, &nests, &result);
    ts_statements_walk(&nests, note_swap, &(Swaps){before, answer->moved_inward});
    TS_FOR_EACH (loop, result.vector_loops) {
        g_hash_table_add(answer->vector_loops, GINT_TO_POINTER(loop));
    }
}

void ts_trials_run(TsTrials *trials, const TsTrialQuestion *question, const TsTrialAnswer *answer)
{
    TsArena *arena = trials->arena;
    const TsStatement *original =
        g_hash_table_lookup(trials->statements, GINT_TO_POINTER(question->loop->id));
    TsProcedure *procedure = own_procedure(trials, question->procedure);
    g_autoptr(GHashTable) failures = g_hash_table_new(NULL, NULL);
    TsPartitioner partitioner = {
        .builder = {arena, trials->unit, procedure, original->span},
        .storage = &trials->storage,
        .effects = effects_for(trials, question),
        .liveness = liveness_of(trials, procedure),
        .options = trials->options,
        .diagnostics = &(TsDiagnostics){.arena = arena},
        .failures = failures,
    };
    int declaration_count = procedure->scope->declarations.count;
    TsStatements nest = {0};
    TS_PUSH(arena, &nest, ts_statement_copy(arena, original));
    Marking marking = {&partitioner.builder, question, {0}, {0}};
    ts_statement_walk_all_expressions(nest.items[0], mark_array, &marking);
    ts_inquiries_simplify_in(&partitioner.builder, nest.items[0]);
    ts_passes_try(&partitioner, &nest);
    ts_outcomes_note(answer->outcomes, &nest);
    vectorize(&partitioner, nest, answer);
    TS_FOR_EACH (symbol, marking.originals) {
        *trials->unit->symbols.items[symbol.id] = symbol;
    }
    procedure->scope->declarations.count = declaration_count;
}

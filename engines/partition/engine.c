/* The PARTITION engine: one clone, with the clones of its internal procedures that it needs. */
#include "engines/partition/partitioner.h"

#include "engines/distribution/lowering/copies.h"
#include "engines/distribution/lowering/lower.h"

typedef struct Work {
    TsJob *job;
    TsArena *arena;
    TsPartition *partition;
    TsUnit *unit;
    TsProcedures originals; /* untouched twins of the internal procedures */
    TsSymbols clones;       /* the symbols that retargeted calls use */
    TsNames posted;         /* the clones that indirect calls may reach */
} Work;

/* ---- Clones ---- */

static const TsProcedure *find_original(const Work *work, const char *key)
{
    TS_FOR_EACH (original, work->originals) {
        if (original->key == key) {
            return original;
        }
    }
    return NULL;
}

static const char *clone_internal(Work *work, const TsProcedure *original, TsSignature signature)
{
    TsProcedure *twin = ts_procedure_duplicate(work->arena, work->unit, original);
    TsBuilder builder = {work->arena, work->unit, twin, twin->span};
    twin->name = ts_build_fresh_name(&builder, ts_intern_printf("%s_mapped", original->name));
    const TsStorage *storage = ts_job_input(work->job, TS_FACT_STORAGE, "");
    ts_layout_procedure(&builder, signature, ts_storage_refusals(work->arena, storage, work->unit));
    TS_PUSH(work->arena, &work->unit->procedure->contained, twin);
    return twin->name;
}

static TsSymbol *find_clone(TsSymbol *callee, TsSignature signature, void *data)
{
    Work *work = data;
    const char *key = ts_clone_key(callee->definition, signature);
    const TsProcedure *original = find_original(work, callee->definition);
    TS_FOR_EACH (known, work->clones) {
        if (known->clone == key && (original != NULL || known->name == callee->name)) {
            return known;
        }
    }
    const char *name = original != NULL ? clone_internal(work, original, signature) : callee->name;
    TsBuilder builder = {work->arena, work->unit, work->unit->procedure, callee->span};
    TsSymbol *clone = ts_build_symbol(&builder, TS_SYMBOL_PROCEDURE, name);
    int id = clone->id;
    *clone = *callee;
    clone->id = id;
    clone->name = name;
    clone->clone = key;
    clone->attributes = TS_ATTRIBUTE(GENERATED);
    TS_PUSH(work->arena, &work->clones, clone);
    return clone;
}

static void partition_procedure(Work *work, TsProcedure *procedure)
{
    g_autoptr(GHashTable) failures = g_hash_table_new(NULL, NULL);
    TsPartitioner partitioner = {
        .builder = {work->arena, work->unit, procedure, procedure->span},
        .storage = ts_job_input(work->job, TS_FACT_STORAGE, ""),
        .effects = ts_mapped_effects(work->job, work->unit->key),
        .options = ts_job_input(work->job, TS_FACT_OPTIONS, ""),
        .diagnostics = ts_job_diagnostics(work->job),
        .failures = failures,
    };
    int first_diagnostic = partitioner.diagnostics->list.count;
    TsAliases aliases =
        ts_objects_lower(&partitioner.builder, partitioner.storage, partitioner.effects,
                         partitioner.diagnostics, &work->posted);
    ts_passes_run(&partitioner, find_clone, work);
    ts_copies_report(&partitioner.builder, partitioner.diagnostics);
    ts_aliases_spell_out(aliases, partitioner.diagnostics, first_diagnostic);
}

/* ---- What the clone refers to ---- */

typedef struct Mentions {
    Work *work;
    GHashTable *symbols;
    TsNames procedures; /* keys of clones, internal ones too */
} Mentions;

static void mention(Mentions *mentions, const TsSymbol *symbol)
{
    if (symbol == NULL || !g_hash_table_add(mentions->symbols, (gpointer)symbol)) {
        return;
    }
    if (symbol->definition != NULL) {
        ts_names_add(mentions->work->arena, &mentions->procedures,
                     symbol->clone != NULL ? symbol->clone : symbol->definition);
    }
    if (symbol->kind != TS_SYMBOL_PROCEDURE) {
        TS_FOR_EACH (member, symbol->members) {
            mention(mentions, member);
        }
    }
    TS_FOR_EACH (finalizer, symbol->finalizers) {
        mention(mentions, finalizer);
    }
    mention(mentions, symbol->interface_name);
}

static bool mention_in_expression(TsExpression **place, void *data)
{
    mention(data, (*place)->symbol);
    return true;
}

static void mention_in_procedure(Mentions *mentions, const TsProcedure *procedure)
{
    TS_FOR_EACH (statement, procedure->body) {
        ts_statement_walk_all_expressions(statement, mention_in_expression, mentions);
    }
    TS_FOR_EACH (declaration, procedure->scope->declarations) {
        const TsSymbol *symbol = declaration->symbol;
        if (symbol == NULL) {
            continue;
        }
        if (symbol->kind == TS_SYMBOL_TYPE || symbol->kind == TS_SYMBOL_GENERIC) {
            mention(mentions, symbol);
        }
        mention(mentions, symbol->interface_name);
    }
    TS_FOR_EACH (contained, procedure->contained) {
        mention_in_procedure(mentions, contained);
    }
}

/* Attempts that failed leave variables behind. */
static void drop_unused_variables(const Mentions *mentions, TsScope *scope)
{
    int kept = 0;
    TS_FOR_EACH (declaration, scope->declarations) {
        const TsSymbol *symbol = declaration->symbol;
        if (symbol == NULL || symbol->kind != TS_SYMBOL_VARIABLE || !TS_HAS(symbol, GENERATED) ||
            g_hash_table_contains(mentions->symbols, symbol)) {
            scope->declarations.items[kept++] = declaration;
        }
    }
    scope->declarations.count = kept;
}

static bool is_cloned(const Work *work, const TsProcedure *procedure)
{
    TS_FOR_EACH (clone, work->clones) {
        if (clone->definition == procedure->key) {
            return true;
        }
    }
    return false;
}

static void tidy(Work *work)
{
    TsProcedure *top = work->unit->procedure;
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    Mentions mentions = {work, symbols, {0}};
    mention_in_procedure(&mentions, top);
    TS_FOR_EACH (symbol, work->unit->symbols) {
        if (symbol->scope != NULL) {
            ts_symbol_walk_expressions(symbol, mention_in_expression, &mentions);
        }
    }
    drop_unused_variables(&mentions, top->scope);
    int kept = 0;
    TS_FOR_EACH (contained, top->contained) {
        drop_unused_variables(&mentions, contained->scope);
        if (contained_index >= work->originals.count || !is_cloned(work, contained) ||
            ts_names_contain(&mentions.procedures, contained->key)) {
            top->contained.items[kept++] = contained;
        }
    }
    top->contained.count = kept;
    TS_FOR_EACH (key, mentions.procedures) {
        if (find_original(work, ts_clone_procedure(key)) == NULL) {
            TS_PUSH(work->arena, &work->partition->callees, key);
        }
    }
}

static void note_posted(Work *work)
{
    TS_FOR_EACH (key, work->posted) {
        TS_PUSH(work->arena, &work->partition->callees, ts_clone_procedure(key));
        TS_PUSH(work->arena, &work->partition->callees,
                ts_intern_printf(TS_POSTED_PREFIX "%s", key));
    }
}

static void gather(TsJob *job)
{
    ts_job_need(job, TS_FACT_OPTIONS, "");
    ts_job_need(job, TS_FACT_STORAGE, "");
    ts_job_need(job, TS_FACT_LAYOUT, ts_job_key(job));
    ts_mapped_need_effects(job, ts_clone_procedure(ts_job_key(job)));
}

/* The attempts take several times the memory of the result, so only that is kept. */
static TsPartition *keep_result(TsJob *job, const TsPartition *partition)
{
    TsArena *arena = ts_job_arena(job);
    TsPartition *copy = TS_NEW(arena, TsPartition);
    copy->unit = ts_unit_copy(arena, partition->unit);
    TS_FOR_EACH (callee, partition->callees) {
        TS_PUSH(arena, &copy->callees, callee);
    }
    TS_FOR_EACH (diagnostic, ts_job_diagnostics(job)->list) {
        diagnostic->cost = ts_arena_string(arena, diagnostic->cost);
        diagnostic->help = ts_arena_string(arena, diagnostic->help);
    }
    return copy;
}

static const void *run(TsJob *job)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    TsPartition *partition = TS_NEW(arena, TsPartition);
    partition->unit = ts_unit_copy(arena, ts_job_input(job, TS_FACT_LAYOUT, ts_job_key(job)));
    Work work = {.job = job, .arena = arena, .partition = partition, .unit = partition->unit};
    TsProcedure *top = work.unit->procedure;
    TS_FOR_EACH (contained, top->contained) {
        TS_PUSH(arena, &work.originals, ts_procedure_duplicate(arena, work.unit, contained));
    }
    partition_procedure(&work, top);
    TS_FOR_EACH (contained, top->contained) {
        if (ts_job_is_cancelled(job)) {
            return NULL;
        }
        partition_procedure(&work, contained);
    }
    tidy(&work);
    note_posted(&work);
    return keep_result(job, partition);
}

void ts_partition_dump(const void *fact, GString *out)
{
    const TsPartition *partition = fact;
    ts_unit_dump(partition->unit, out);
    TS_FOR_EACH (callee, partition->callees) {
        g_string_append_printf(out, "needs %s\n", callee);
    }
    TS_FOR_EACH (loop, partition->scalar_loops) {
        g_string_append_printf(out, "scalar loop %d: %s\n", loop.id, loop.reason);
    }
    TS_FOR_EACH (loop, partition->vector_loops) {
        g_string_append_printf(out, "vector loop %d\n", loop);
    }
}

const TsEngine ts_engine_partition = {
    .name = "partition",
    .scope = TS_SCOPE_CLONE,
    .inputs = TS_INPUT(OPTIONS) | TS_INPUT(STORAGE) | TS_INPUT(LAYOUT) | TS_INPUT(EFFECTS) |
              TS_INPUT(MAPPED),
    .output = TS_FACT_PARTITION,
    .gather = gather,
    .run = run,
    .dump = ts_partition_dump,
};

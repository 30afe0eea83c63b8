/* The CLONES engine: the versions of procedures that the program reaches, and their names.
 *
 * Which version a call needs is known only after partitioning, since a call inside a region gets
 * ordinary local arrays. So the search goes from one PARTITION fact to the next. */
#include "engines/distribution/distribution.h"

#include "engines/partition/partition.h"

#include <string.h>

enum {
    /* Past this many versions of a procedure, a call shares one that spreads more axes. */
    VERSION_LIMIT = 12
};

typedef const void *(*FactSource)(TsJob *job, TsFactKind kind, const char *key);

typedef struct Search {
    TsJob *job;
    FactSource source;
    TsArena *scratch;
    const TsOutline *outline;
    const TsStorage *storage;
    GHashTable *seen;     /* clone keys */
    GHashTable *versions; /* unit key -> TsNames of its clones, in the order found */
    TsNames posted;
    TsNames substitutions; /* pairs: a clone past the limit, and the one that serves for it */
    bool is_complete;
} Search;

static TsNames *versions_of(Search *search, const char *unit)
{
    TsNames *versions = g_hash_table_lookup(search->versions, unit);
    if (versions == NULL) {
        versions = TS_NEW(search->scratch, TsNames);
        g_hash_table_insert(search->versions, (gpointer)unit, versions);
    }
    return versions;
}

static bool can_serve(Search *search, const char *version, const char *wanted)
{
    TsSignature offered = ts_clone_signature(search->scratch, version);
    TsSignature needed = ts_clone_signature(search->scratch, wanted);
    bool serves = offered.count == needed.count;
    for (int index = 0; serves && index < needed.count; index++) {
        TsIncoming one = offered.items[index];
        TsIncoming other = needed.items[index];
        serves = one.position == other.position && (other.axes & ~one.axes) == 0 &&
                 (one.may_overlap || !other.may_overlap);
    }
    return serves;
}

static bool substitute(Search *search, const TsNames *versions, const char *clone)
{
    for (int index = 0; versions->count >= VERSION_LIMIT && index < versions->count; index++) {
        if (can_serve(search, versions->items[index], clone)) {
            TS_PUSH(search->scratch, &search->substitutions, clone);
            TS_PUSH(search->scratch, &search->substitutions, versions->items[index]);
            return true;
        }
    }
    return false;
}

static void visit(Search *search, const char *clone)
{
    if (g_str_has_prefix(clone, TS_POSTED_PREFIX)) {
        clone = ts_intern(clone + strlen(TS_POSTED_PREFIX));
        ts_names_add(search->scratch, &search->posted, clone);
    }
    const char *procedure = ts_clone_procedure(clone);
    const TsOutlineUnit *owner = ts_outline_find_owner(search->outline, procedure);
    if (owner == NULL) {
        return;
    }
    clone = owner->key == procedure ? clone : owner->key;
    TsNames *versions = versions_of(search, owner->key);
    if (g_hash_table_contains(search->seen, clone) ||
        (!ts_names_contain(&search->posted, clone) && substitute(search, versions, clone))) {
        return;
    }
    g_hash_table_add(search->seen, (gpointer)clone);
    TS_PUSH(search->scratch, versions, clone);
    const TsPartition *partition = search->source(search->job, TS_FACT_PARTITION, clone);
    if (partition == NULL) {
        search->is_complete = false;
        return;
    }
    TS_FOR_EACH (callee, partition->callees) {
        visit(search, callee);
    }
}

/* A procedure that nothing calls is also analysed as if its mapped dummies got mapped actuals. */
static void visit_root(Search *search, const TsProcedurePlan *plan)
{
    TsSignature signature = {0};
    TS_FOR_EACH (dummy, plan->dummies) {
        if (dummy.rank > 0 && dummy.has_own_mapping) {
            TS_PUSH(search->scratch, &signature, ((TsIncoming){.position = dummy_index}));
        }
    }
    visit(search, plan->key);
    visit(search, ts_clone_key(plan->key, signature));
}

static void search_program(Search *search)
{
    if (search->outline == NULL || search->storage == NULL || search->storage->has_errors) {
        return;
    }
    TS_FOR_EACH (unit, search->outline->units) {
        const TsProcedurePlan *plan = ts_storage_procedure(search->storage, unit->key);
        if (plan != NULL && !plan->is_called) {
            visit_root(search, plan);
        }
    }
    /* What is left is called only from a cycle, or from a version that was dropped. */
    TS_FOR_EACH (unit, search->outline->units) {
        if (search->is_complete && versions_of(search, unit->key)->count == 0) {
            visit(search, unit->key);
        }
    }
}

static Search start_search(TsJob *job, FactSource source)
{
    Search search = {
        .job = job,
        .source = source,
        .scratch = ts_arena_new(),
        .outline = source(job, TS_FACT_OUTLINE, ""),
        .storage = source(job, TS_FACT_STORAGE, ""),
        .seen = g_hash_table_new(NULL, NULL),
        .versions = g_hash_table_new(NULL, NULL),
        .is_complete = true,
    };
    search_program(&search);
    return search;
}

static void end_search(Search *search)
{
    g_hash_table_unref(search->seen);
    g_hash_table_unref(search->versions);
    ts_arena_free(search->scratch);
}

static void gather(TsJob *job)
{
    Search search = start_search(job, ts_job_need);
    end_search(&search);
}

static const TsUnit *unit_of(const Search *search, const char *clone)
{
    const TsPartition *partition = ts_job_input(search->job, TS_FACT_PARTITION, clone);
    return partition->unit;
}

/* A roll is added too, to show that its names have been. */
static void add_visible_names(const TsUnit *unit, GHashTable *taken)
{
    TS_FOR_EACH (name, unit->visible_names) {
        g_hash_table_add(taken, (gpointer)name);
    }
    TS_FOR_EACH (roll, unit->visible_rolls) {
        g_auto(GStrv) names =
            g_hash_table_add(taken, (gpointer)roll) ? g_strsplit(roll, " ", -1) : NULL;
        for (char **name = names; name != NULL && *name != NULL; name++) {
            g_hash_table_add(taken, (gpointer)ts_intern(*name));
        }
    }
}

static GHashTable *names_in_use(Search *search)
{
    GHashTable *taken = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (unit, search->outline->units) {
        g_hash_table_add(taken, (gpointer)unit->name);
        TS_FOR_EACH (clone, *versions_of(search, unit->key)) {
            add_visible_names(unit_of(search, clone), taken);
        }
    }
    return taken;
}

static const char *fresh_name(GHashTable *taken, const char *stem)
{
    const char *name = ts_intern_printf("%.50s_mapped", stem);
    for (int number = 2; !g_hash_table_add(taken, (gpointer)name); number++) {
        name = ts_intern_printf("%.50s_mapped%d", stem, number);
    }
    return name;
}

/* USE statements name a module's procedures, so one version must keep the name. An external
 * clone never does, since interface bodies describe the plain version. */
static void name_versions(Search *search, TsClones *clones, const TsOutlineUnit *unit,
                          GHashTable *taken)
{
    TsArena *arena = ts_job_arena(search->job);
    const TsNames *versions = versions_of(search, unit->key);
    bool name_is_free = unit->module != NULL && !ts_names_contain(versions, unit->key);
    TS_FOR_EACH (key, *versions) {
        TsClone *clone = TS_NEW(arena, TsClone);
        clone->key = key;
        clone->unit = unit->key;
        clone->module = unit->module;
        clone->is_renamed = key != unit->key && !(name_is_free && key_index == 0);
        clone->name = clone->is_renamed ? fresh_name(taken, unit->name) : unit->name;
        clone->is_posted = ts_names_contain(&search->posted, key);
        for (int index = 0; index < search->substitutions.count; index += 2) {
            const char *served = search->substitutions.items[index];
            if (search->substitutions.items[index + 1] == key &&
                !ts_names_contain(versions, served)) {
                ts_names_add(arena, &clone->serves, served);
            }
        }
        TS_PUSH(arena, &clones->clones, clone);
    }
}

bool ts_symbol_starts_with_module(const TsSymbol *symbol)
{
    return ts_symbol_has_handle(symbol) && !symbol->in_common && !TS_HAS(symbol, ALLOCATABLE);
}

static bool needs_start(const TsUnit *module)
{
    TS_FOR_EACH (declaration, module->procedure->scope->declarations) {
        if (declaration->kind == TS_DECLARATION_SYMBOL &&
            ts_symbol_starts_with_module(declaration->symbol)) {
            return true;
        }
    }
    return false;
}

static const void *run(TsJob *job)
{
    TsClones *clones = TS_NEW(ts_job_arena(job), TsClones);
    Search search = start_search(job, ts_job_input);
    if (!search.storage->has_errors) {
        g_autoptr(GHashTable) taken = names_in_use(&search);
        TS_FOR_EACH (unit, search.outline->units) {
            name_versions(&search, clones, unit, taken);
            if (unit->kind == TS_PROCEDURE_MODULE && needs_start(unit_of(&search, unit->key))) {
                TS_PUSH(ts_job_arena(job), &clones->started_modules, unit->key);
            }
        }
    }
    end_search(&search);
    return clones;
}

const TsClone *ts_clones_find(const TsClones *clones, const char *key)
{
    TS_FOR_EACH (clone, clones->clones) {
        if (clone->key == key || ts_names_contain(&clone->serves, key)) {
            return clone;
        }
    }
    return NULL;
}

static void dump(const void *fact, GString *out)
{
    const TsClones *clones = fact;
    TS_FOR_EACH (clone, clones->clones) {
        g_string_append_printf(out, "%s as %s in %s\n", clone->key, clone->name,
                               clone->module != NULL ? clone->module : "no module");
        g_string_append(out, clone->is_posted ? "  posted\n" : "");
        TS_FOR_EACH (served, clone->serves) {
            g_string_append_printf(out, "  serves %s\n", served);
        }
    }
    TS_FOR_EACH (module, clones->started_modules) {
        g_string_append_printf(out, "start %s\n", module);
    }
}

const TsEngine ts_engine_clones = {
    .name = "clones",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_INPUT(OUTLINE) | TS_INPUT(STORAGE) | TS_INPUT(PARTITION),
    .output = TS_FACT_CLONES,
    .gather = gather,
    .run = run,
    .dump = dump,
};

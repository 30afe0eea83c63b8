/* The PLAN engine. */
#include "engines/distribution/selection/selector.h"

#include "engines/distribution/selection/trial.h"
#include "engines/table.h"
#include "ir/given.h"
#include "ir/tree.h"

static bool has_mapping_directive(const TsUnit *unit)
{
    TS_FOR_EACH (symbol, unit->symbols) {
        if (symbol->mapping != NULL || TS_HAS(symbol, DYNAMIC)) {
            return true;
        }
    }
    return false;
}

typedef const void *(*FactSource)(TsJob *job, TsFactKind kind, const char *key);

/* What there is to do, once the forms have come. */
typedef struct Task {
    bool is_wanted;
    bool chooses;
    const char *refusal;
} Task;

static Task task_of(TsJob *job, FactSource source)
{
    const TsOptions *options = source(job, TS_FACT_OPTIONS, "");
    const TsOutline *outline = source(job, TS_FACT_OUTLINE, "");
    if (outline == NULL || (options->automatic == TS_AUTOMATIC_NEVER && !options->explains_plan)) {
        return (Task){0};
    }
    bool is_ready = !outline->has_errors;
    bool has_directives = false;
    bool has_main = false;
    TS_FOR_EACH (entry, outline->units) {
        const TsUnit *unit = source(job, TS_FACT_FORM, entry->key);
        is_ready = is_ready && unit != NULL && !unit->has_errors;
        has_directives = has_directives || (is_ready && has_mapping_directive(unit));
        has_main = has_main || entry->kind == TS_PROCEDURE_PROGRAM;
    }
    if (!is_ready || !has_main) {
        return (Task){.refusal = is_ready ? "it has no main program" : NULL};
    }
    if (ts_options_equations_file(options) != NULL) {
        return (Task){options->explains_plan, false, NULL}; /* Their schedule has the layouts. */
    }
    bool chooses = options->reconsiders || options->automatic > TS_AUTOMATIC_NEVER ||
                   (options->automatic == TS_AUTOMATIC_WITHOUT_DIRECTIVES && !has_directives);
    return (Task){chooses || options->explains_plan, chooses, NULL};
}

static void gather(TsJob *job)
{
    if (task_of(job, ts_job_need).is_wanted) {
        ts_workload_gather(job);
    }
}

/* ---- Without the user's directives ---- */

static bool drop_remapping(TsStatement *statement, void *data G_GNUC_UNUSED)
{
    if (statement->kind == TS_STATEMENT_REMAP) {
        *statement = (TsStatement){.kind = TS_STATEMENT_CONTINUE,
                                   .id = statement->id,
                                   .span = statement->span,
                                   .label = statement->label};
    }
    return true;
}

static const TsUnit *without_mappings(TsArena *arena, const TsUnit *form)
{
    TsUnit *unit = ts_unit_copy(arena, form);
    TS_FOR_EACH (symbol, unit->symbols) {
        symbol->mapping = NULL;
        symbol->attributes &= ~(TS_ATTRIBUTE(DYNAMIC) | TS_ATTRIBUTE(INHERIT));
    }
    ts_statements_walk(&unit->procedure->body, drop_remapping, NULL);
    TS_FOR_EACH (internal, unit->procedure->contained) {
        ts_statements_walk(&internal->body, drop_remapping, NULL);
    }
    return unit;
}

static const TsEffects *without_mapped_actions(TsArena *arena, const TsEffects *effects)
{
    TsEffects *copy = ts_effects_with_mapped(arena, effects, &(TsNames){0});
    TS_FOR_EACH (summary, copy->summaries) {
        summary->actions &= ~(guint)TS_ACTION_MAPPED;
        summary->returning_actions &= ~(guint)TS_ACTION_MAPPED;
    }
    return copy;
}

/* ---- The search ---- */

static void read_units(TsSelector *selector)
{
    TsJob *job = selector->job;
    const TsOutline *outline = ts_job_input(job, TS_FACT_OUTLINE, "");
    TS_FOR_EACH (entry, outline->units) {
        const TsUnit *unit = ts_job_input(job, TS_FACT_FORM, entry->key);
        const TsEffects *effects = ts_job_input(job, TS_FACT_EFFECTS, entry->key);
        if (selector->options->reconsiders) {
            unit = without_mappings(selector->arena, unit);
            effects = without_mapped_actions(selector->arena, effects);
        }
        TS_PUSH(selector->arena, &selector->units, unit);
        ts_walker_add_unit(selector->walker, unit, effects,
                           ts_job_input(job, TS_FACT_DEPENDENCE, entry->key), &selector->callees);
    }
}

static void search(TsSelector *selector)
{
    if (selector->chooses) {
        ts_groups_form(selector);
    }
    ts_pricing_start(selector);
    if (selector->groups.count > 0) {
        if (selector->options->pins.count == 0) {
            ts_sample_take(selector);
        }
        ts_statics_choose(selector);
        if (!selector->is_sampled) {
            ts_dynamics_choose(selector);
        }
        ts_alignments_choose(selector);
    }
}

/* What the same bits rest on must not follow -n. */
static int ranks_to_plan_for(const TsOptions *options)
{
    return options->reproducible ? TS_DEFAULT_RANKS : options->rank_count;
}

/* False, with nothing done, if the sizes are toys. */
static bool fill_plan(TsJob *job, Task task, bool enlarges_defaults, TsLayoutPlan *plan)
{
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    g_autoptr(TsWalker) walker =
        ts_walker_new(&options->machine, ranks_to_plan_for(options), false);
    g_autoptr(GHashTable) affinity_index = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) answers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) trials =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ts_trials_free);
    walker->assumptions = options->assumptions;
    walker->measurements = &options->measurements;
    walker->enlarges_defaults = enlarges_defaults;
    TsSelector selector = {
        .job = job,
        .arena = walker->arena,
        .options = options,
        .walker = walker,
        .chooses = task.chooses,
        .keys = ts_walker_table(walker),
        .by_key = ts_walker_table(walker),
        .declarations = ts_walker_table(walker),
        .affinity_index = affinity_index,
        .sweeps = ts_walker_table(walker),
        .trials = trials,
        .answers = answers,
        .nests = ts_walker_table(walker),
    };
    read_units(&selector);
    ts_candidates_prepare(&selector);
    ts_phases_find(&selector);
    if (ts_cost_has_toy_sizes(walker)) {
        return false;
    }
    search(&selector);
    selector.is_decided = true;
    ts_directives_list(&selector, plan);
    ts_directives_announce(&selector, plan);
    if (options->explains_plan) {
        ts_account_explain(&selector, plan);
    }
    return true;
}

static const void *run(TsJob *job)
{
    TsLayoutPlan *plan = TS_NEW(ts_job_arena(job), TsLayoutPlan);
    Task task = task_of(job, ts_job_input);
    plan->refusal = task.refusal;
    if (task.is_wanted && !fill_plan(job, task, false, plan)) {
        fill_plan(job, task, true, plan);
    }
    return plan;
}

const TsEngine ts_engine_plan = {
    .name = "selector",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_WORKLOAD_INPUTS,
    .output = TS_FACT_PLAN,
    .gather = gather,
    .run = run,
    .dump = ts_layout_plan_dump,
};

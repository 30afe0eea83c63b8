/* Putting what the partitioner decided into the prediction. */
#include "engines/obstacles/decisions.h"

#include "engines/cost/outcomes.h"
#include "engines/distribution/distribution.h"
#include "engines/distribution/plan.h"
#include "engines/job_diagnostics.h"
#include "engines/obstacles/reporter.h"
#include "engines/partition/partition.h"
#include "ir/given.h"

void ts_decisions_gather(TsJob *job)
{
    ts_workload_gather(job);
    ts_job_need(job, TS_FACT_STORAGE, "");
    ts_job_need(job, TS_FACT_WORKLOAD, "");
    ts_job_need(job, TS_FACT_PLAN, "");
    const TsClones *clones = ts_job_need(job, TS_FACT_CLONES, "");
    for (int index = 0; clones != NULL && index < clones->clones.count; index++) {
        ts_job_need(job, TS_FACT_LAYOUT, clones->clones.items[index]->key);
        ts_job_need(job, TS_FACT_PARTITION, clones->clones.items[index]->key);
    }
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    for (int index = 0; outline != NULL && index < outline->units.count; index++) {
        ts_mapped_need_form(job, outline->units.items[index]->key);
    }
}

bool ts_decisions_exist(TsJob *job)
{
    const TsCostContext *context = ts_job_input(job, TS_FACT_WORKLOAD, "");
    const TsLayoutPlan *plan = ts_job_input(job, TS_FACT_PLAN, "");
    return context->has_mappings || plan->directives.count > 0;
}

typedef struct Decisions {
    TsJob *job;
    GHashTable *outcomes; /* by unit, a table as ts_outcomes_note() fills it */
    GHashTable *refused;  /* the places of mapped arrays that stay replicated */
} Decisions;

static TsOutcomeOfLoop find_outcome(void *data, const char *unit, int loop)
{
    const Decisions *decisions = data;
    GHashTable *outcomes = g_hash_table_lookup(decisions->outcomes, unit);
    return outcomes != NULL ? GPOINTER_TO_INT(g_hash_table_lookup(outcomes, GINT_TO_POINTER(loop)))
                            : TS_LOOP_UNDECIDED;
}

static const TsUnit *find_unit(void *data, const char *key)
{
    const Decisions *decisions = data;
    return ts_mapped_form(decisions->job, key);
}

static bool is_refused(void *data, const TsSymbol *array)
{
    const Decisions *decisions = data;
    return g_hash_table_contains(decisions->refused, ts_span_place(array->span));
}

static const TsCostContext *predict_as_decided(TsJob *job, TsArena *arena, TsForecast forecast)
{
    g_autoptr(GHashTable) outcomes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) refused = g_hash_table_new(NULL, NULL);
    Decisions decisions = {job, outcomes, refused};
    const TsClones *clones = ts_job_input(job, TS_FACT_CLONES, "");
    TS_FOR_EACH (clone, clones->clones) {
        const TsPartition *partition = ts_job_input(job, TS_FACT_PARTITION, clone->key);
        const TsProcedure *procedure = partition->unit->procedure;
        if (!g_hash_table_contains(outcomes, clone->unit)) {
            g_hash_table_insert(outcomes, (gpointer)clone->unit, g_hash_table_new(NULL, NULL));
        }
        GHashTable *of_unit = g_hash_table_lookup(outcomes, clone->unit);
        ts_outcomes_note(of_unit, &procedure->body);
        TS_FOR_EACH (internal, procedure->contained) {
            ts_outcomes_note(of_unit, &internal->body);
        }
        TS_FOR_EACH (diagnostic, ts_job_input_diagnostics(job, TS_FACT_LAYOUT, clone->key)->list) {
            if (diagnostic->code == ts_intern("replicated-array")) {
                g_hash_table_add(refused, (gpointer)ts_span_place(diagnostic->span));
            }
        }
    }
    forecast.decisions = &(TsDecisions){find_outcome, is_refused, find_unit, &decisions};
    return ts_workload_predict(job, arena, &forecast);
}

const TsCostContext *ts_decisions_predict(TsJob *job, TsArena *arena, int ranks)
{
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    TsForecast forecast = {ranks, ts_options_latest_measurements(options), NULL};
    if (ts_decisions_exist(job)) {
        return predict_as_decided(job, arena, forecast);
    }
    const TsCostContext *context = ts_job_input(job, TS_FACT_WORKLOAD, "");
    return ranks == context->ranks && options->hindsight.run == 0
               ? context
               : ts_workload_predict(job, arena, &forecast);
}

/* The SITES engine. */
#include "engines/profile/surveyor.h"

#include "engines/distribution/distribution.h"
#include "engines/equations/equations.h"
#include "engines/obstacles/decisions.h"
#include "engines/partition/partition.h"
#include "engines/table.h"

/* A program is run on any number of ranks. Between these, a report interpolates. */
static const int predicted_ranks[] = {1, 2, 4, 8, 16, 64, 256, 1024, 4096};

static void gather(TsJob *job)
{
    ts_decisions_gather(job);
    ts_job_need(job, TS_FACT_EQUATIONS, "");
    const TsClones *clones = ts_job_need(job, TS_FACT_CLONES, "");
    for (int index = 0; clones != NULL && index < clones->clones.count; index++) {
        ts_job_need(job, TS_FACT_VECTOR, clones->clones.items[index]->key);
        ts_mapped_need_effects(job, clones->clones.items[index]->unit);
    }
}

/* The machine enters a task's site by the number of its variable, so these follow the program's. */
static void add_tasks(TsSurveyor *surveyor, const TsEquations *equations)
{
    TS_FOR_EACH (node, equations->nodes) {
        TsProfileSite *site = TS_NEW(surveyor->arena, TsProfileSite);
        *site = (TsProfileSite){.span = node->span,
                                .kind = ts_intern("tasks"),
                                .procedure = ts_intern(node->name),
                                .is_divided = node->plan->homing != TS_HOMING_WHERE_DEMANDED ||
                                              node->plan->is_lendable};
        TS_PUSH(surveyor->arena, &surveyor->result->sites, site);
        TS_PUSH(surveyor->scratch, &surveyor->timed, (TsOrigins){0});
    }
}

static void read_source(TsSurveyor *surveyor, TsJob *job)
{
    TsProfileSite *program = TS_NEW(surveyor->arena, TsProfileSite);
    program->kind = ts_intern("program");
    TS_PUSH(surveyor->arena, &surveyor->result->sites, program);
    TS_PUSH(surveyor->scratch, &surveyor->timed, (TsOrigins){0});
    add_tasks(surveyor, ts_job_input(job, TS_FACT_EQUATIONS, ""));
    const TsOutline *outline = ts_job_input(job, TS_FACT_OUTLINE, "");
    TS_FOR_EACH (entry, outline->units) {
        const TsUnit *form = ts_job_input(job, TS_FACT_FORM, entry->key);
        ts_origins_add_unit(surveyor, form);
        if (entry->kind == TS_PROCEDURE_PROGRAM) {
            program->span = form->procedure->span;
            program->procedure = entry->key;
        }
    }
}

static void survey_clone(TsSurveyor *surveyor, TsJob *job, const TsClone *clone)
{
    const TsPartition *partition = ts_job_input(job, TS_FACT_VECTOR, clone->key);
    int count = partition->unit->statement_count + 1;
    surveyor->unit = partition->unit;
    surveyor->effects = ts_mapped_effects(job, clone->unit);
    surveyor->marks = (TsCloneMarks){
        clone->key, count, ts_arena_allocate(surveyor->arena, (gsize)count * sizeof(TsMark))};
    ts_surveyor_walk(surveyor, partition->unit->procedure);
    TS_FOR_EACH (internal, partition->unit->procedure->contained) {
        ts_surveyor_walk(surveyor, internal);
    }
    TS_PUSH(surveyor->arena, &surveyor->result->clones, surveyor->marks);
}

/* Where nothing is distributed, every rank count takes the time of one process. */
static void predict(TsSurveyor *surveyor, const TsCostContext *context, int ranks, bool is_divided)
{
    TS_FOR_EACH (site, surveyor->result->sites) {
        TsCost sum = site_index == 0 ? context->total : (TsCost){0};
        TS_FOR_EACH (origin, surveyor->timed.items[site_index]) {
            const TsStatementLoad *load = ts_origin_load(context, origin);
            sum.seconds += load != NULL ? load->cost.seconds : 0;
            sum.sequential_seconds += load != NULL ? load->cost.sequential_seconds : 0;
        }
        TsPrediction prediction = {ranks, is_divided ? sum.seconds : sum.sequential_seconds};
        if (prediction.seconds > 0) {
            TS_PUSH(surveyor->arena, &site->predictions, prediction);
        }
    }
}

static void predict_all(TsSurveyor *surveyor, TsJob *job)
{
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    int planned = options->hindsight.run != 0 ? options->hindsight.ranks : surveyor->context->ranks;
    if (!ts_decisions_exist(job)) {
        predict(surveyor, ts_decisions_predict(job, surveyor->scratch, planned), 1, false);
        return;
    }
    for (gsize index = 0; index < G_N_ELEMENTS(predicted_ranks); index++) {
        g_autoptr(TsArena) arena = ts_arena_new();
        int ranks = predicted_ranks[index];
        if (index > 0 && planned > predicted_ranks[index - 1] && planned < ranks) {
            predict(surveyor, ts_decisions_predict(job, arena, planned), planned, true);
        }
        predict(surveyor, ts_decisions_predict(job, arena, ranks), ranks, true);
    }
}

static const void *run(TsJob *job)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) probes = g_hash_table_new(NULL, NULL);
    TsSurveyor surveyor = {
        .arena = ts_job_arena(job),
        .scratch = scratch,
        .result = TS_NEW(ts_job_arena(job), TsProfileSites),
        .context = ts_job_input(job, TS_FACT_WORKLOAD, ""),
        .lines = lines,
        .probes = probes,
    };
    const TsStorage *storage = ts_job_input(job, TS_FACT_STORAGE, "");
    if (storage->has_errors) {
        return surveyor.result;
    }
    read_source(&surveyor, job);
    const TsClones *clones = ts_job_input(job, TS_FACT_CLONES, "");
    TS_FOR_EACH (clone, clones->clones) {
        survey_clone(&surveyor, job, clone);
    }
    if (!storage->calls_mpi && !ts_equations_have_tasks(ts_job_input(job, TS_FACT_EQUATIONS, ""))) {
        predict_all(&surveyor, job);
    }
    return surveyor.result;
}

static void dump_marks(const TsCloneMarks *clone, GString *out)
{
    for (int id = 0; id < clone->count; id++) {
        const TsMark *mark = &clone->marks[id];
        if (mark->site == 0 && !mark->counts_construct && mark->value_probes.count == 0) {
            continue;
        }
        g_string_append_printf(out, "mark %s %d: site %d", clone->clone, id, mark->site);
        if (mark->counts_construct) {
            g_string_append_printf(out, " construct %d", mark->construct_probe);
        }
        TS_FOR_EACH (probe, mark->value_probes) {
            g_string_append_printf(out, " value %d", probe);
        }
        g_string_append_c(out, '\n');
    }
}

static void dump(const void *fact, GString *out)
{
    const TsProfileSites *all = fact;
    TS_FOR_EACH (site, all->sites) {
        g_string_append_printf(out, "site %d in %d: %s%s ", site_index, site->parent,
                               site->is_divided ? "divided " : "", site->kind);
        ts_span_dump(site->span, out);
        g_string_append_printf(out, " open %d", site->open_constructs);
        TS_FOR_EACH (span, site->fused) {
            g_string_append(out, " fused ");
            ts_span_dump(span, out);
        }
        TS_FOR_EACH (prediction, site->predictions) {
            g_string_append_printf(out, " %d:%.6g", prediction.ranks, prediction.seconds);
        }
        g_string_append_c(out, '\n');
    }
    TS_FOR_EACH (probe, all->probes) {
        g_string_append_printf(out, "probe %d: %s %s ", probe_index, ts_measure_name(probe.measure),
                               probe.name);
        ts_span_dump(probe.span, out);
        g_string_append_c(out, '\n');
    }
    TS_FOR_EACH (clone, all->clones) {
        dump_marks(&clone, out);
    }
}

const TsEngine ts_engine_sites = {
    .name = "sites",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_DECISION_INPUTS | TS_INPUT(VECTOR) | TS_INPUT(EQUATIONS),
    .output = TS_FACT_SITES,
    .gather = gather,
    .run = run,
    .dump = dump,
};

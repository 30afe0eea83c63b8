/* The OBSTACLES engine. */
#include "engines/obstacles/reporter.h"

#include "engines/distribution/distribution.h"
#include "engines/equations/equations.h"
#include "engines/obstacles/decisions.h"
#include "engines/table.h"
#include "ir/given.h"

/* The search for remedies is the costly part, so it is asked only about units that matter. */
static bool may_want_remedies(const TsCostContext *context, const TsProcedure *procedure)
{
    const TsProcedureLoad *load = ts_workload_find(context, procedure->key);
    for (int index = 0; load != NULL && index < load->statements.count; index++) {
        const TsStatementLoad *loop = &load->statements.items[index];
        bool is_hindered = !loop->is_parallel || loop->scalar_cause == TS_SCALAR_STRIDE ||
                           loop->scalar_cause == TS_SCALAR_CALL;
        if (loop->trips > 0 && is_hindered &&
            !ts_site_is_minor(context, procedure->key, loop->cost.seconds)) {
            return true;
        }
    }
    TS_FOR_EACH (internal, procedure->contained) {
        if (may_want_remedies(context, internal)) {
            return true;
        }
    }
    return false;
}

static bool wants_remedies(const TsCostContext *context, const TsStorage *storage,
                           const TsUnit *unit)
{
    return !storage->has_errors && !storage->distributes_nothing && unit->procedure != NULL &&
           may_want_remedies(context, unit->procedure);
}

/* The loops of equations are not the user's, and those of their Fortran run on one rank. */
static bool skips_remedies(const TsOptions *options)
{
    return options->skips_remedies || ts_options_equations_file(options) != NULL;
}

static void gather(TsJob *job)
{
    ts_decisions_gather(job);
    ts_job_need(job, TS_FACT_REPORT, "");
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    const TsStorage *storage = ts_job_need(job, TS_FACT_STORAGE, "");
    const TsCostContext *context = ts_job_need(job, TS_FACT_WORKLOAD, "");
    const TsOptions *options = ts_job_need(job, TS_FACT_OPTIONS, "");
    ts_job_need(job, TS_FACT_EQUATIONS, "");
    if (outline == NULL || storage == NULL || context == NULL || skips_remedies(options)) {
        return;
    }
    TS_FOR_EACH (entry, outline->units) {
        const TsUnit *unit = ts_job_need(job, TS_FACT_FORM, entry->key);
        if (unit != NULL && wants_remedies(context, storage, unit)) {
            ts_job_need(job, TS_FACT_REMEDIES, entry->key);
        }
    }
}

static const void *find_fact(void *data, TsFactKind kind, const char *unit)
{
    TsReporter *reporter = data;
    return ts_outline_find(reporter->source.outline, unit) != NULL
               ? ts_job_input(reporter->job, kind, unit)
               : NULL;
}

static void index_inputs(TsReporter *reporter, const TsStorage *storage)
{
    const TsOptions *options = ts_job_input(reporter->job, TS_FACT_OPTIONS, "");
    TS_FOR_EACH (entry, reporter->source.outline->units) {
        if (!skips_remedies(options) &&
            wants_remedies(reporter->context, storage,
                           ts_job_input(reporter->job, TS_FACT_FORM, entry->key))) {
            g_hash_table_add(reporter->remedied, (gpointer)entry->key);
        }
    }
    const TsReport *report = ts_job_input(reporter->job, TS_FACT_REPORT, "");
    TS_FOR_EACH (loop, report->loops) {
        if (loop.is_vectorized) {
            g_hash_table_add(reporter->vectorized, (gpointer)ts_span_place(loop.span));
        }
    }
}

/* The schedule of equations has said what is serial in them. */
static void adjust_to_equations(const TsEquations *equations, TsObstacleReport *report)
{
    report->is_predicted = report->is_predicted && !ts_equations_have_tasks(equations);
    if (report->assumes_blocks) {
        report->assumes_blocks = false;
        report->seconds = report->sequential_seconds;
        report->message_seconds = report->parallel_share = 0;
    }
}

static void report_all(TsReporter *reporter, const TsStorage *storage)
{
    index_inputs(reporter, storage);
    const TsOptions *options = ts_job_input(reporter->job, TS_FACT_OPTIONS, "");
    int ranks = options->hindsight.ranks > 1 ? options->hindsight.ranks : reporter->context->ranks;
    reporter->context = ts_decisions_predict(reporter->job, reporter->scratch, ranks);
    TsCost total = reporter->context->total;
    *reporter->report = (TsObstacleReport){
        .is_predicted = total.sequential_seconds > 0 && !storage->distributes_nothing,
        .assumes_blocks = !reporter->context->has_mappings,
        .ranks = reporter->context->ranks,
        .sequential_seconds = total.sequential_seconds,
        .seconds = total.seconds,
        .message_seconds = total.message_seconds,
        .parallel_share = total.parallel_share,
    };
    ts_measured_start(reporter);
    ts_sites_list(reporter);
    ts_partitions_report(reporter);
    const TsEquations *equations = ts_job_input(reporter->job, TS_FACT_EQUATIONS, "");
    if (equations->file != NULL) {
        adjust_to_equations(equations, reporter->report);
    } else if (reporter->report->is_predicted) {
        ts_serial_loops_report(reporter);
        ts_inefficiencies_report(reporter);
    }
}

static const void *run(TsJob *job)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) remedied = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) livenesses = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) vectorized = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    TsReporter reporter = {
        .job = job,
        .arena = ts_job_arena(job),
        .scratch = scratch,
        .diagnostics = ts_job_diagnostics(job),
        .report = TS_NEW(ts_job_arena(job), TsObstacleReport),
        .context = ts_job_input(job, TS_FACT_WORKLOAD, ""),
        .source = {ts_job_input(job, TS_FACT_OUTLINE, ""), find_fact, &reporter},
        .remedied = remedied,
        .livenesses = livenesses,
        .vectorized = vectorized,
        .places = places,
    };
    const TsStorage *storage = ts_job_input(job, TS_FACT_STORAGE, "");
    if (!storage->has_errors) {
        report_all(&reporter, storage);
    }
    return reporter.report;
}

static void dump_fix(const TsFix *fix, GString *out)
{
    g_string_append_printf(out, "  fix %.6g to %.6g%s: %s ", fix->seconds_before,
                           fix->seconds_after, fix->makes_parallel ? " parallel" : "", fix->advice);
    ts_span_dump(fix->loop, out);
    TS_FOR_EACH (rule, fix->rules) {
        g_string_append_printf(out, " %s", rule);
    }
    TS_FOR_EACH (question, fix->questions) {
        g_string_append_printf(out, "\n    %s", question);
    }
    g_string_append_c(out, '\n');
}

static void dump(const void *fact, GString *out)
{
    const TsObstacleReport *report = fact;
    g_string_append_printf(
        out, "ranks %d%s%s sequential %.6g seconds %.6g messages %.6g parallel %.6g minor %d\n",
        report->ranks, report->is_predicted ? " predicted" : "",
        report->assumes_blocks ? " assumed-blocks" : "", report->sequential_seconds,
        report->seconds, report->message_seconds, report->parallel_share, report->minor_loops);
    TS_FOR_EACH (obstacle, report->obstacles) {
        g_string_append_printf(out, "%s seconds %.6g share %.6g%s ", obstacle->diagnostic->code,
                               obstacle->seconds, obstacle->share,
                               obstacle->is_negligible ? " negligible" : "");
        ts_span_dump(obstacle->diagnostic->span, out);
        g_string_append_c(out, '\n');
        TS_FOR_EACH (fix, obstacle->fixes) {
            dump_fix(&fix, out);
        }
    }
}

const TsEngine ts_engine_obstacles = {
    .name = "obstacles",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_DECISION_INPUTS | TS_INPUT(REPORT) | TS_INPUT(REMEDIES) | TS_INPUT(EQUATIONS),
    .output = TS_FACT_OBSTACLES,
    .gather = gather,
    .run = run,
    .dump = dump,
};

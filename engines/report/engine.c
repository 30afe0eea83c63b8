/* The REPORT engine: for each loop and array of the source, what became of it in all its clones. */
#include "engines/codegen/objections.h"
#include "engines/dependence/dependence.h"
#include "engines/distribution/distribution.h"
#include "engines/partition/partition.h"
#include "engines/results.h"
#include "engines/sharing/sharing.h"
#include "ir/tree.h"

typedef enum Execution {
    EXECUTION_REPLICATED,
    EXECUTION_LOCAL,
    EXECUTION_PARTITIONED,
    EXECUTION_PIPELINED,
} Execution;

/* What the clones of one unit did. */
typedef struct Outcome {
    GHashTable *executions;  /* statement id -> its best Execution */
    GHashTable *vectorized;  /* statement ids */
    GHashTable *reasons;     /* statement id -> why it is not */
    GHashTable *distributed; /* the positions of declarations */
    const TsRegion *region;
} Outcome;

typedef struct Reporter {
    TsArena *arena;
    TsReport *report;
    const TsSharing *sharing;
    Outcome outcome;
} Reporter;

/* Twins of an internal procedure have symbols of their own, but the same declarations. */
static const char *position_of(const TsSymbol *symbol)
{
    return ts_intern_printf("%s:%d:%d:%s", symbol->span.anchor != NULL ? symbol->span.anchor : "",
                            symbol->span.line, symbol->span.column,
                            symbol->module_name != NULL ? symbol->module_name : symbol->name);
}

static bool note_execution(TsStatement *statement, void *data)
{
    Outcome *outcome = data;
    if (statement->kind == TS_STATEMENT_REGION) {
        outcome->region = statement->region;
        ts_statements_walk(&statement->body, note_execution, outcome);
        outcome->region = NULL;
        return false;
    }
    if (outcome->region == NULL) {
        return true;
    }
    gpointer id = GINT_TO_POINTER(statement->id);
    Execution execution = GPOINTER_TO_INT(g_hash_table_lookup(outcome->executions, id));
    execution = MAX(execution, EXECUTION_LOCAL);
    int clipped_count = 0;
    bool is_clipped = false;
    TS_FOR_EACH (coordinate, outcome->region->coordinates) {
        clipped_count += coordinate.loops.count > 0;
        TS_FOR_EACH (loop, coordinate.loops) {
            is_clipped = is_clipped || loop == statement->id;
        }
    }
    if (is_clipped) {
        bool overlaps = outcome->region->is_pipelined && clipped_count > 1;
        execution = overlaps ? EXECUTION_PIPELINED : MAX(execution, EXECUTION_PARTITIONED);
    }
    g_hash_table_insert(outcome->executions, id, GINT_TO_POINTER(execution));
    return true;
}

static void note_clone(Outcome *outcome, const TsPartition *partition)
{
    const TsProcedure *procedure = partition->unit->procedure;
    ts_statements_walk(&procedure->body, note_execution, outcome);
    TS_FOR_EACH (contained, procedure->contained) {
        ts_statements_walk(&contained->body, note_execution, outcome);
    }
    TS_FOR_EACH (loop, partition->vector_loops) {
        g_hash_table_add(outcome->vectorized, GINT_TO_POINTER(loop));
    }
    TS_FOR_EACH (loop, partition->scalar_loops) {
        g_hash_table_insert(outcome->reasons, GINT_TO_POINTER(loop.id), (gpointer)loop.reason);
    }
    TS_FOR_EACH (symbol, partition->unit->symbols) {
        if (symbol->is_distributed || TS_HAS(symbol, HELD)) {
            g_hash_table_add(outcome->distributed, (gpointer)position_of(symbol));
        }
    }
}

static void report_loops(Reporter *reporter, const TsLoopReport *loops)
{
    static const char *const executions[] = {"replicated", "local", "partitioned", "partitioned"};
    TS_FOR_EACH (line, loops->loops) {
        gpointer id = GINT_TO_POINTER(line.statement);
        Execution execution =
            GPOINTER_TO_INT(g_hash_table_lookup(reporter->outcome.executions, id));
        TsReportLoop loop = {
            .span = line.span,
            .is_parallel = line.is_parallel,
            .execution = executions[execution],
            .is_pipelined = execution == EXECUTION_PIPELINED && !line.is_parallel,
            .is_vectorized = g_hash_table_contains(reporter->outcome.vectorized, id),
        };
        if (!loop.is_vectorized) {
            const char *reason = g_hash_table_lookup(reporter->outcome.reasons, id);
            loop.scalar_reason =
                reason != NULL ? reason
                               : "it lies in no divided nest, and is left to gfortran as it is";
        }
        TS_FOR_EACH (blocker, line.blockers) {
            TS_PUSH(reporter->arena, &loop.blockers, blocker);
        }
        TS_PUSH(reporter->arena, &reporter->report->loops, loop);
    }
}

static void report_array(Reporter *reporter, const TsSymbol *symbol)
{
    bool is_data = symbol->kind == TS_SYMBOL_VARIABLE || symbol->kind == TS_SYMBOL_COMPONENT ||
                   symbol->kind == TS_SYMBOL_CONSTANT;
    if (!is_data || symbol->rank == 0 || TS_HAS(symbol, GENERATED)) {
        return;
    }
    TsReportArray array = {
        .span = symbol->span,
        .name = symbol->name,
        .is_mapped = ts_mapping_spread_axes(symbol) != 0,
        .is_distributed = g_hash_table_contains(reporter->outcome.distributed, position_of(symbol)),
        .is_shared = reporter->sharing->arrays.count > 0 && symbol->kind == TS_SYMBOL_VARIABLE &&
                     ts_names_contain(&reporter->sharing->arrays, ts_sharing_key(symbol)),
    };
    TS_PUSH(reporter->arena, &reporter->report->arrays, array);
}

static void report_scope(Reporter *reporter, const TsScope *scope)
{
    TS_FOR_EACH (declaration, scope->declarations) {
        if (declaration->kind != TS_DECLARATION_SYMBOL) {
            continue;
        }
        report_array(reporter, declaration->symbol);
        for (int index = 0; declaration->symbol->kind == TS_SYMBOL_TYPE &&
                            index < declaration->symbol->members.count;
             index++) {
            report_array(reporter, declaration->symbol->members.items[index]);
        }
    }
}

static bool report_block(TsStatement *statement, void *data)
{
    if (statement->scope != NULL) {
        report_scope(data, statement->scope);
    }
    return true;
}

static void report_arrays(Reporter *reporter, const TsProcedure *procedure)
{
    report_scope(reporter, procedure->scope);
    ts_statements_walk(&procedure->body, report_block, reporter);
    TS_FOR_EACH (contained, procedure->contained) {
        report_arrays(reporter, contained);
    }
}

static void gather(TsJob *job)
{
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    const TsClones *clones = ts_job_need(job, TS_FACT_CLONES, "");
    const TsStorage *storage = ts_job_need(job, TS_FACT_STORAGE, "");
    ts_job_need(job, TS_FACT_SHARING, "");
    for (int index = 0; outline != NULL && index < outline->units.count; index++) {
        ts_job_need(job, TS_FACT_FORM, outline->units.items[index]->key);
        ts_job_need(job, TS_FACT_DEPENDENCE, outline->units.items[index]->key);
    }
    for (int index = 0; clones != NULL && index < clones->clones.count; index++) {
        const char *key = clones->clones.items[index]->key;
        const TsPartition *partition = ts_job_need(job, TS_FACT_VECTOR, key);
        if (partition != NULL && storage != NULL && ts_code_may_object(partition->unit, storage)) {
            ts_job_need(job, TS_FACT_CODE, key);
        }
    }
}

static const void *run(TsJob *job)
{
    const TsOutline *outline = ts_job_input(job, TS_FACT_OUTLINE, "");
    const TsClones *clones = ts_job_input(job, TS_FACT_CLONES, "");
    TsReport *report = TS_NEW(ts_job_arena(job), TsReport);
    int next_clone = 0;
    TS_FOR_EACH (unit, outline->units) {
        g_autoptr(GHashTable) executions = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) vectorized = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) reasons = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) distributed = g_hash_table_new(NULL, NULL);
        Reporter reporter = {ts_job_arena(job),
                             report,
                             ts_job_input(job, TS_FACT_SHARING, ""),
                             {executions, vectorized, reasons, distributed, NULL}};
        while (next_clone < clones->clones.count &&
               clones->clones.items[next_clone]->unit == unit->key) {
            const char *key = clones->clones.items[next_clone++]->key;
            note_clone(&reporter.outcome, ts_job_input(job, TS_FACT_VECTOR, key));
        }
        const TsUnit *form = ts_job_input(job, TS_FACT_FORM, unit->key);
        report_loops(&reporter, ts_job_input(job, TS_FACT_DEPENDENCE, unit->key));
        if (form->procedure != NULL) {
            report_arrays(&reporter, form->procedure);
        }
    }
    return report;
}

static void dump(const void *fact, GString *out)
{
    const TsReport *report = fact;
    TS_FOR_EACH (loop, report->loops) {
        g_string_append_printf(out, "loop %s %s%s%s", loop.is_parallel ? "parallel" : "serial",
                               loop.execution, loop.is_pipelined ? " pipelined" : "",
                               loop.is_vectorized ? " vectorized" : "");
        TS_FOR_EACH (blocker, loop.blockers) {
            g_string_append_printf(out, " %s", blocker);
        }
        g_string_append_c(out, ' ');
        ts_span_dump(loop.span, out);
        g_string_append_printf(out, " %s", loop.is_vectorized ? "" : loop.scalar_reason);
        g_string_append_c(out, '\n');
    }
    TS_FOR_EACH (array, report->arrays) {
        g_string_append_printf(out, "array %s%s %s %s ", array.name,
                               array.is_shared ? " shared" : "",
                               array.is_mapped ? "mapped" : "unmapped",
                               array.is_distributed ? "distributed" : "replicated");
        ts_span_dump(array.span, out);
        g_string_append_c(out, '\n');
    }
}

const TsEngine ts_engine_report = {
    .name = "report",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_INPUT(OUTLINE) | TS_INPUT(CLONES) | TS_INPUT(FORM) | TS_INPUT(DEPENDENCE) |
              TS_INPUT(VECTOR) | TS_INPUT(SHARING) | TS_INPUT(STORAGE) | TS_INPUT(CODE),
    .output = TS_FACT_REPORT,
    .gather = gather,
    .run = run,
    .dump = dump,
};

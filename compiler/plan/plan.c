/* The command `plan`: analyses, prints, and perhaps writes the directives. */
#include "compiler/plan/plan.h"

#include "compiler/equations/equations.h"
#include "compiler/output.h"
#include "compiler/rewrite/rewriter.h"

#include <stdio.h>

static const double least_improvement = 1.15; /* less is within the error of the model */

bool ts_plan_improves_on(const TsLayoutPlan *plan, const TsLayoutPlan *directed)
{
    return plan->directives.count > 0 && directed->seconds > least_improvement * plan->seconds;
}

static const TsPlannedPhase *find_phase(const TsLayoutPlan *plan, TsSpan span)
{
    for (int index = 0; index < plan->phases.count; index++) {
        TsSpan own = plan->phases.items[index].span;
        if (own.anchor == span.anchor && own.line == span.line) {
            return &plan->phases.items[index];
        }
    }
    return NULL;
}

TsPlanGains ts_plan_gains(TsArena *arena, const TsLayoutPlan *plan, const TsLayoutPlan *directed)
{
    double least = MAX(0.1 * (directed->seconds - plan->seconds), 0.01 * directed->seconds);
    TsPlanGains gains = {0};
    for (int index = 0; index < directed->phases.count; index++) {
        const TsPlannedPhase *phase = &directed->phases.items[index];
        const TsPlannedPhase *planned = find_phase(plan, phase->span);
        if (planned != NULL && find_phase(directed, phase->span) == phase &&
            phase->seconds - planned->seconds > least) {
            TS_PUSH(arena, &gains, ((TsPlanGain){phase, planned}));
        }
    }
    return gains;
}

static bool report_errors(const TsCommandLine *line, TsSnapshot *snapshot, GError **error)
{
    ts_output_messages(line, snapshot);
    TS_FOR_EACH (dump, line->dumps) {
        if (!ts_output_dump(snapshot, dump, error)) {
            return true;
        }
    }
    if (line->trace_file != NULL && !ts_output_trace(line, snapshot, error)) {
        return true;
    }
    return ts_snapshot_count(snapshot, TS_SEVERITY_ERROR) > 0;
}

static bool print(const TsCommandLine *line, const TsSnapshot *snapshot,
                  const TsLayoutPlan *directed, GError **error)
{
    if (line->rewrite.wants_diff || line->dumps.count > 0) {
        return true;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (line->wants_json) {
        g_autofree char *json = ts_plan_json(snapshot, directed);
        g_string_append(text, json);
    } else {
        ts_plan_print(snapshot, directed, text);
    }
    return ts_output_print(text->str, text->len, error);
}

static bool export_graph(const TsCommandLine *line, TsSnapshot *snapshot, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ts_graph_print_dot(ts_snapshot_equations(snapshot), text);
    return ts_output_check_path(line, snapshot, line->graph_file, error) &&
           ts_output_write(line->graph_file, text->str, error);
}

static int write_directives(const TsCommandLine *line, TsRewriter *rewriter,
                            const TsLayoutPlan *directed, GError **error)
{
    TsSnapshot *snapshot = ts_rewriter_snapshot(rewriter);
    const TsLayoutPlan *plan = ts_snapshot_value(snapshot, TS_FACT_PLAN, "");
    if (directed != NULL ? !ts_plan_improves_on(plan, directed) : plan->directives.count == 0) {
        fputs("tessera: there is no directive to write\n", stderr);
        return TS_STATUS_SUCCESS;
    }
    const TsDiagnostic *refusal = ts_rewriter_write_plan(rewriter, plan, directed != NULL);
    if (refusal != NULL) {
        ts_output_diagnostic(snapshot, refusal);
        return TS_STATUS_WRONG_PROGRAM;
    }
    if (!ts_rewriter_finish(rewriter, "the directives of a plan", error)) {
        return -1;
    }
    if (!line->rewrite.wants_diff) {
        fputs("tessera: wrote the directives; 'tessera fix --undo' takes that back\n", stderr);
    }
    return TS_STATUS_SUCCESS;
}

static int plan_program(TsCommandLine *line, const TsProgram *program, GError **error)
{
    g_autoptr(TsSnapshot) as_directed = NULL;
    if (line->options.reconsiders) {
        line->options.reconsiders = false;
        as_directed = ts_program_analyse(program, TS_INPUT(PLAN));
        line->options.reconsiders = true;
    }
    const TsLayoutPlan *directed =
        as_directed != NULL ? ts_snapshot_value(as_directed, TS_FACT_PLAN, "") : NULL;
    g_autoptr(TsRewriter) rewriter = ts_rewriter_new(program, TS_INPUT(PLAN));
    TsSnapshot *snapshot = ts_rewriter_snapshot(rewriter);
    if (report_errors(line, snapshot, error)) {
        return *error != NULL ? -1 : TS_STATUS_WRONG_PROGRAM;
    }
    if ((line->graph_file != NULL && !export_graph(line, snapshot, error)) ||
        !print(line, snapshot, directed, error)) {
        return -1;
    }
    return line->writes_plan || line->rewrite.wants_diff
               ? write_directives(line, rewriter, directed, error)
               : TS_STATUS_SUCCESS;
}

int ts_plan(TsCommandLine *line, GError **error)
{
    line->options.explains_plan = true;
    g_autoptr(TsProgram) program = ts_program_new(line, error);
    int status = program != NULL ? ts_program_complete(program, error) : -1;
    return status == TS_STATUS_SUCCESS ? plan_program(line, program, error) : status;
}

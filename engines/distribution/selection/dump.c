/* The PLAN fact as text. */
#include "engines/distribution/plan.h"

static const char *or_dash(const char *text)
{
    return text != NULL ? text : "-";
}

static void dump_directives(const TsLayoutPlan *plan, GString *out)
{
    TS_FOR_EACH (directive, plan->directives) {
        g_string_append_printf(
            out, "%s%s %s", directive.key, directive.is_dynamic ? " dynamic" : "",
            directive.formats.rank > 0 ? ts_formats_text(directive.formats) : "*");
        if (directive.target != NULL) {
            g_string_append_printf(out, " with %s%s", directive.target,
                                   ts_alignment_text(&directive));
        }
        g_string_append_c(out, '\n');
    }
    TS_FOR_EACH (remapping, plan->remappings) {
        g_string_append_printf(out, "in %s %s statement %d, symbol %d goes to %s\n", remapping.unit,
                               remapping.is_after ? "after" : "before", remapping.statement,
                               remapping.symbol, ts_formats_text(remapping.formats));
    }
    g_string_append(out, plan->runs_alone ? "runs alone\n" : "");
    TS_FOR_EACH (key, plan->collective_procedures) {
        g_string_append_printf(out, "collective %s\n", key);
    }
}

static void dump_phase(const TsPlannedPhase *phase, GString *out)
{
    g_string_append_printf(out, "phase in %s runs %.6g seconds %.6g of %.6g ", phase->procedure,
                           phase->runs, phase->seconds, phase->sequential_seconds);
    g_string_append(out, phase->is_uneven ? "uneven " : "");
    ts_span_dump(phase->span, out);
    TS_FOR_EACH (array, phase->layouts) {
        g_string_append_printf(out, " %s %s", array.name, array.layout);
    }
    TS_FOR_EACH (runner, phase->runners_up) {
        g_string_append_printf(out, "\n  %s %s %.6g: %s", runner.layout.name, runner.layout.layout,
                               runner.seconds, runner.reason);
    }
    g_string_append_c(out, '\n');
}

void ts_layout_plan_dump(const void *fact, GString *out)
{
    const TsLayoutPlan *plan = fact;
    dump_directives(plan, out);
    g_string_append_printf(
        out, "automatic %d ranks %d seconds %.6g static %.6g sequential %.6g bytes %.6g: %s\n",
        plan->is_automatic, plan->ranks, plan->seconds, plan->static_seconds,
        plan->sequential_seconds, plan->bytes_per_rank, or_dash(plan->refusal));
    TS_FOR_EACH (doubt, plan->doubts) {
        g_string_append_printf(out, "%s\n", doubt);
    }
    TS_FOR_EACH (array, plan->arrays) {
        g_string_append_printf(out, "array %s %s %s bytes %.6g chosen %d dynamic %d guessed %d ",
                               array.layout.name, array.layout.layout, or_dash(array.alignment),
                               array.bytes_per_rank, array.is_chosen, array.is_dynamic,
                               array.is_guessed);
        ts_span_dump(array.span, out);
        g_string_append_printf(out, ": %s\n", or_dash(array.reason));
    }
    TS_FOR_EACH (phase, plan->phases) {
        dump_phase(&phase, out);
    }
    TS_FOR_EACH (move, plan->redistributions) {
        g_string_append_printf(
            out, "%s from %s to %s bytes %.6g runs %.6g seconds %.6g gain %.6g %s ", move.array,
            move.from, move.to, move.bytes, move.runs, move.seconds, move.gain, move.moment);
        ts_span_dump(move.span, out);
        g_string_append_c(out, '\n');
    }
    TS_FOR_EACH (point, plan->scaling) {
        g_string_append_printf(out, "on %d ranks %.6g\n", point.ranks, point.seconds);
    }
}

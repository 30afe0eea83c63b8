/* A plan as people read it. */
#include "compiler/plan/plan.h"

#include "compiler/equations/equations.h"

#include <math.h>

/* A phase that takes less of the time, and of the sequential time, is only counted. */
static const double least_share = 0.005;

typedef struct Printer {
    const TsSnapshot *snapshot;
    const TsLayoutPlan *plan;
    TsArena *arena;
    GString *out;
} Printer;

static const char *place_of(const Printer *printer, TsSpan span)
{
    TsLocation location = ts_snapshot_locate(printer->snapshot, span);
    return ts_arena_printf(printer->arena, "%s:%d", location.file != NULL ? location.file : "",
                           location.line);
}

static const char *size_text(const Printer *printer, double bytes)
{
    g_autofree char *text = g_format_size((guint64)MIN(bytes, 1e19));
    return ts_arena_string(printer->arena, text);
}

static const char *time_text(const Printer *printer, double seconds)
{
    return ts_seconds_text(printer->arena, seconds);
}

static const char *runs_text(const Printer *printer, double runs)
{
    if (runs > 0.95 && runs < 1.05) {
        return "once";
    }
    return ts_arena_printf(printer->arena, runs < 0.95 ? "%.2g times" : "%.0f times", runs);
}

static void print_arrays(const Printer *printer)
{
    bool has_guesses = false;
    g_string_append(printer->out, "\nArrays\n");
    TS_FOR_EACH (array, printer->plan->arrays) {
        g_string_append_printf(printer->out, "  %s: %s %s", place_of(printer, array.span),
                               array.layout.name, array.layout.layout);
        if (array.alignment != NULL) {
            g_string_append_printf(printer->out, ", aligned with %s", array.alignment);
        }
        g_string_append_printf(
            printer->out, "%s%s, %s%s a rank", array.is_dynamic ? " at first" : "",
            array.is_chosen || array.reason != NULL ? "" : ", by its directives",
            array.is_guessed ? "perhaps " : "", size_text(printer, array.bytes_per_rank));
        if (array.reason != NULL) {
            g_string_append_printf(printer->out, ", because %s", array.reason);
        }
        g_string_append_c(printer->out, '\n');
        has_guesses |= array.is_guessed;
    }
    if (has_guesses) {
        g_string_append(printer->out, "  Some sizes are guessed. Give the variables that they "
                                      "follow from with --assume NAME=VALUE.\n");
    }
}

/* Arrays that are laid out alike share an entry. */
static void print_layouts(const Printer *printer, TsArrayLayouts layouts)
{
    TsNames printed = {0};
    TS_FOR_EACH (first, layouts) {
        if (!ts_names_add(printer->arena, &printed, first.layout)) {
            continue;
        }
        g_string_append_printf(printer->out, "    %s:", first.layout);
        TS_FOR_EACH (array, layouts) {
            if (array.layout == first.layout) {
                g_string_append_printf(printer->out, " %s", array.name);
            }
        }
        g_string_append_c(printer->out, '\n');
    }
}

static void print_phases(const Printer *printer)
{
    const TsLayoutPlan *plan = printer->plan;
    int minor_count = 0;
    g_string_append(printer->out, "\nPhases\n");
    TS_FOR_EACH (phase, plan->phases) {
        if (phase.seconds < least_share * plan->seconds &&
            phase.sequential_seconds < least_share * plan->sequential_seconds) {
            minor_count++;
            continue;
        }
        g_string_append_printf(printer->out, "  %s: in %s, %s: %s, against %s in one process\n",
                               place_of(printer, phase.span), phase.procedure,
                               runs_text(printer, phase.runs), time_text(printer, phase.seconds),
                               time_text(printer, phase.sequential_seconds));
        print_layouts(printer, phase.layouts);
        TS_FOR_EACH (runner, phase.runners_up) {
            g_string_append_printf(printer->out, "    not %s %s, %s: %s\n", runner.layout.name,
                                   runner.layout.layout, time_text(printer, runner.seconds),
                                   runner.reason);
        }
    }
    if (minor_count > 0) {
        g_string_append_printf(printer->out,
                               "  %d more, each under 0.5%% of the time; --json lists all.\n",
                               minor_count);
    }
}

static void print_redistributions(const Printer *printer)
{
    const TsLayoutPlan *plan = printer->plan;
    g_string_append(printer->out, plan->redistributions.count > 0
                                      ? "\nRedistributions\n"
                                      : "\nNo array is redistributed.\n");
    TS_FOR_EACH (move, plan->redistributions) {
        g_string_append_printf(printer->out,
                               "  %s %s: %s from %s to %s, %s\n    %s%s each time; costs %s",
                               move.moment, place_of(printer, move.span), move.array, move.from,
                               move.to, runs_text(printer, move.runs),
                               move.bytes > 0 ? size_text(printer, move.bytes) : "no value",
                               " sent", time_text(printer, move.seconds));
        if (move.gain > 0) {
            g_string_append_printf(printer->out, ", and saves %s", time_text(printer, move.gain));
        }
        g_string_append_c(printer->out, '\n');
    }
    if (plan->static_seconds > plan->seconds) {
        g_string_append_printf(printer->out, "  The best plan without any would take %s.\n",
                               time_text(printer, plan->static_seconds));
    }
}

static void print_prediction(const Printer *printer)
{
    const TsLayoutPlan *plan = printer->plan;
    g_string_append(printer->out, "\nScaling, with these layouts\n   Ranks      Time   Speedup\n");
    TS_FOR_EACH (point, plan->scaling) {
        g_string_append_printf(printer->out, "  %6d %9s %9.1f\n", point.ranks,
                               time_text(printer, point.seconds),
                               point.seconds > 0 ? plan->sequential_seconds / point.seconds : 1);
    }
    TS_FOR_EACH (doubt, plan->doubts) {
        g_string_append_printf(
            printer->out, "%s%s\n",
            doubt_index == 0 ? "\nThe search was pruned, and may have missed a better plan.\n  "
                             : "  ",
            doubt);
    }
    g_string_append_printf(
        printer->out,
        "\nPredicted: %s on %d rank%s and %s in one process; %s of arrays on each rank.\n",
        time_text(printer, plan->seconds), plan->ranks, plan->ranks == 1 ? "" : "s",
        time_text(printer, plan->sequential_seconds), size_text(printer, plan->bytes_per_rank));
}

static void print_imbalance(const Printer *printer, const TsLayoutPlan *directed)
{
    static const double telling_share = 0.1;
    const TsPlannedPhase *worst = NULL;
    double seconds = 0;
    TS_FOR_EACH (phase, directed->phases) {
        if (phase.is_uneven) {
            seconds += phase.seconds;
            worst = worst == NULL || phase.seconds > worst->seconds
                        ? &directed->phases.items[phase_index]
                        : worst;
        }
    }
    if (worst != NULL && seconds > telling_share * directed->seconds) {
        g_string_append_printf(
            printer->out,
            "For %.0f%% of that they leave most of the work to a few ranks, above all at %s.\n"
            "'tessera check' names the template or array whose extent is to blame.\n",
            100 * seconds / directed->seconds, place_of(printer, worst->span));
    }
}

static void print_comparison(const Printer *printer, const TsLayoutPlan *directed)
{
    const TsLayoutPlan *plan = printer->plan;
    g_string_append_printf(printer->out, "With the directives as they stand: %s.\n",
                           time_text(printer, directed->seconds));
    print_imbalance(printer, directed);
    if (!ts_plan_improves_on(plan, directed)) {
        g_string_append(printer->out, "Keep them: no plan was found that is 15% faster.\n");
        return;
    }
    TsPlanGains gains = ts_plan_gains(printer->arena, plan, directed);
    TS_FOR_EACH (gain, gains) {
        const TsPlannedPhase *phase = gain.directed;
        g_string_append_printf(
            printer->out, "  %s: in %s, %s instead of %s%s\n", place_of(printer, phase->span),
            phase->procedure, time_text(printer, gain.planned->seconds),
            time_text(printer, phase->seconds),
            phase->is_uneven ? ", since the directives leave most of it to a few ranks" : "");
    }
    g_string_append_printf(printer->out,
                           "This plan is predicted to be %.2f times as fast. With --diff, the same "
                           "command shows the edit; with --write, it makes it.\n",
                           directed->seconds / plan->seconds);
}

void ts_plan_print(const TsSnapshot *snapshot, const TsLayoutPlan *directed, GString *out)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    const TsOptions *options = ts_snapshot_value(snapshot, TS_FACT_OPTIONS, "");
    const TsLayoutPlan *plan = ts_snapshot_value(snapshot, TS_FACT_PLAN, "");
    Printer printer = {snapshot, plan, arena, out};
    const TsEquations *equations = ts_snapshot_equations(snapshot);
    if (equations != NULL) {
        ts_graph_print(snapshot, out);
        if (plan->arrays.count > 0 && !ts_equations_have_tasks(equations)) {
            print_prediction(&printer);
        }
        return;
    }
    if (plan->refusal != NULL) {
        g_string_append_printf(out, "Tessera chooses no layouts for this program, because %s.\n",
                               plan->refusal);
    }
    if (plan->ranks == 0) {
        return;
    }
    g_string_append_printf(out, "Plan for %d rank%s of the machine '%s'\n", plan->ranks,
                           plan->ranks == 1 ? "" : "s", options->machine.name);
    if (plan->arrays.count == 0) {
        g_string_append(out, "\nNo array is large enough to gain from being distributed.\n");
    } else {
        print_arrays(&printer);
        print_phases(&printer);
        print_redistributions(&printer);
    }
    print_prediction(&printer);
    if (directed != NULL) {
        print_comparison(&printer, directed);
    }
}

/* What `check` says about equations, on their own lines. */
#include "engines/equations/analysis/analysis.h"

enum {
    MOST_LABELS = 4,
    MOST_COMPARED_KNOTS = 500,
    SHORT_CHAIN = 1000, /* values, which take less time than starting the ranks */
};

static TsDiagnostic *note(const TsGraphAnalysis *analysis, const char *code, TsSpan span,
                          const char *message)
{
    return ts_diagnose(analysis->diagnostics, TS_SEVERITY_NOTE, code, span, "%s", message);
}

static const char *variation_of(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    const char *dimensions =
        ts_dimensions_text(analysis->scratch, &analysis->program->system, equation->dimensions);
    return ts_arena_printf(analysis->scratch, "%s %s%s", equation->title,
                           equation->dimensions != 0 ? "varies in " : "varies in no dimension",
                           dimensions);
}

static void label_demands(const TsGraphAnalysis *analysis, TsDiagnostic *diagnostic,
                          const TsKnot *knot)
{
    TS_FOR_EACH (demand, knot->inner) {
        const char *change = ts_demand_text(analysis->scratch, analysis->program, demand);
        if (*change != '\0' && diagnostic->labels.count < MOST_LABELS) {
            ts_diagnostic_label(
                analysis->diagnostics, diagnostic, demand->reference->span, "needs %s at %s",
                demand->to->title,
                demand->shift == TS_SHIFT_RUN_TIME ? "a context that only the run tells" : change);
        }
    }
}

static const char *size_of(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    const char *region = ts_equation_region(analysis->scratch, analysis->program, equation);
    if (!ts_hull_is_bounded(&equation->plan->region)) {
        return ts_arena_printf(analysis->diagnostics->arena,
                               "only the run tells how many values (%s)", region);
    }
    return ts_arena_printf(analysis->diagnostics->arena, "up to %.0f values (%s)",
                           ts_equation_volume(equation), region);
}

static void report_equation(const TsGraphAnalysis *analysis, const TsEquation *equation)
{
    TsArena *scratch = analysis->scratch;
    const TsEquationPlan *plan = equation->plan;
    if (plan == NULL) {
        if (equation->is_written && equation->body != NULL && equation->dimensions != 0) {
            note(analysis, "equation", equation->span,
                 ts_arena_printf(scratch, "%s; it is computed where it is used",
                                 variation_of(analysis, equation)));
        }
        return;
    }
    if (equation->dimensions == 0 && !equation->is_written) {
        return;
    }
    TsDiagnostic *diagnostic =
        note(analysis, "equation", equation->span,
             ts_arena_printf(scratch, "%s: %s", variation_of(analysis, equation),
                             ts_knot_parallelism(scratch, analysis->program, plan->knot)));
    ts_diagnostic_label(analysis->diagnostics, diagnostic, equation->span, "%s",
                        ts_equation_schedule(scratch, analysis->program, equation));
    if (equation->dimensions != 0 && !plan->region.is_empty) {
        diagnostic->cost = size_of(analysis, equation);
    }
}

static void report_chain(const TsGraphAnalysis *analysis, const TsKnot *knot)
{
    const TsEquation *first = knot->equations.items[0];
    if (knot->inner.count == 0 || knot->branches || knot->uses_places ||
        first->plan->region.is_empty ||
        (knot->independent | knot->stepwise | knot->wavefront) != 0) {
        return;
    }
    /* The ranks share the chains that loops ask for. */
    bool is_minor =
        ts_equation_volume(first) < SHORT_CHAIN || (!knot->is_static && first->plan->phase != NULL);
    TsDiagnostic *diagnostic =
        ts_diagnose(analysis->diagnostics, is_minor ? TS_SEVERITY_NOTE : TS_SEVERITY_OBSTACLE,
                    "serial-recurrence", first->span, "each value of %s waits for another",
                    ts_knot_title(analysis->scratch, knot));
    label_demands(analysis, diagnostic, knot);
    diagnostic->cost = size_of(analysis, first);
    if (!is_minor) {
        diagnostic->help =
            "what these values need of other equations can still be computed in parallel;\n"
            "a sum or an extreme can be a tournament over a second dimension";
    }
}

static void report_dynamic(const TsGraphAnalysis *analysis, const TsKnot *knot)
{
    const TsEquation *first = knot->equations.items[0];
    if (knot->is_static || knot->culprit.anchor == NULL || first->plan->region.is_empty ||
        (first->dimensions == 0 && knot->inner.count == 0)) {
        return;
    }
    bool was_asked = analysis->options->schedule == TS_SCHEDULING_STATIC;
    ts_diagnose(analysis->diagnostics, was_asked ? TS_SEVERITY_WARNING : TS_SEVERITY_NOTE,
                "by-demand", knot->culprit, "%s%s is evaluated by demand, since %s",
                knot->equations.count > 1 ? "the cycle of " : "",
                ts_knot_title(analysis->scratch, knot), knot->why_dynamic);
}

static void report_names(const TsGraphAnalysis *analysis, const TsKnot *knot)
{
    TS_FOR_EACH (equation, knot->equations) {
        if (knot->uses_places && equation->is_written && knot->inner.count > 0) {
            TsDiagnostic *diagnostic = ts_diagnose(
                analysis->diagnostics, TS_SEVERITY_OBSTACLE, "call-by-name", equation->span,
                "the recursion of %s stays on one rank, since it passes an argument by name",
                equation->title);
            diagnostic->cost = size_of(analysis, equation);
            diagnostic->help = "an argument goes by value, and its calls to any rank, if the "
                               "function's first tests "
                               "settle whether it is needed, and the function changes no dimension "
                               "that it varies in";
            return;
        }
    }
}

static void report_circle(const TsGraphAnalysis *analysis, const TsKnot *knot)
{
    TS_FOR_EACH (demand, knot->inner) {
        if (demand->from == demand->to && demand->shift == TS_SHIFT_CONSTANT &&
            !demand->to->plan->region.is_empty &&
            *ts_demand_text(analysis->scratch, analysis->program, demand) == '\0') {
            TsDiagnostic *diagnostic =
                ts_diagnose(analysis->diagnostics, TS_SEVERITY_WARNING, "circular-demand",
                            demand->reference->span, "%s needs its own value in the same context",
                            demand->to->title);
            diagnostic->help =
                "the run fails if it comes here; fby or prev would give an earlier value";
        }
    }
}

/* ---- Parallelism between expressions ---- */

static void mark_reach(const TsKnot *knot, bool *reached)
{
    reached[knot->number] = true;
    TS_FOR_EACH (equation, knot->equations) {
        TS_FOR_EACH (demand, equation->plan->demands) {
            if (!reached[demand->to->plan->knot->number]) {
                mark_reach(demand->to->plan->knot, reached);
            }
        }
    }
}

/* The references that are demanded together, whatever any value turns out to be. */
static void collect_strict(TsArena *arena, TsTerm *term, TsTerms *found)
{
    if (term->kind == TS_TERM_REFERENCE &&
        (term->equation->plan->knot->inner.count > 0 || term->equation->plan->is_costly)) {
        TS_PUSH(arena, found, term);
    }
    TS_FOR_EACH (operand, term->operands) {
        if (operand_index == 0 || term->kind != TS_TERM_IF) {
            collect_strict(arena, operand, found);
        }
    }
}

static void report_siblings(const TsGraphAnalysis *analysis, TsTerm *term, bool *const *reach)
{
    TsTerms references = {0};
    collect_strict(analysis->scratch, term, &references);
    for (int index = 1; index < references.count; index++) {
        const TsTerm *first = references.items[0];
        const TsTerm *second = references.items[index];
        int one = first->equation->plan->knot->number;
        int other = second->equation->plan->knot->number;
        if (!reach[one][other] && !reach[other][one]) {
            TsDiagnostic *diagnostic = ts_diagnose(
                analysis->diagnostics, TS_SEVERITY_NOTE, "independent-operands", first->span,
                "%s and %s do not depend on each other, so they can be computed at the same time",
                first->equation->title, second->equation->title);
            ts_diagnostic_label(analysis->diagnostics, diagnostic, first->span, "this");
            ts_diagnostic_label(analysis->diagnostics, diagnostic, second->span, "beside this");
            return;
        }
    }
    for (int branch = 1; term->kind == TS_TERM_IF && branch <= 2; branch++) {
        report_siblings(analysis, term->operands.items[branch], reach);
    }
}

static void report_operands(const TsGraphAnalysis *analysis)
{
    const TsEquations *program = analysis->program;
    int count = program->knots.count;
    if (count > MOST_COMPARED_KNOTS) {
        return;
    }
    bool **reach = ts_arena_allocate(analysis->scratch, (gsize)count * sizeof(bool *));
    TS_FOR_EACH (knot, program->knots) {
        reach[knot_index] = ts_arena_allocate(analysis->scratch, (gsize)count * sizeof(bool));
        mark_reach(knot, reach[knot_index]);
    }
    TS_FOR_EACH (node, program->nodes) {
        report_siblings(analysis, node->body, reach);
    }
}

void ts_findings_report(const TsGraphAnalysis *analysis)
{
    TS_FOR_EACH (equation, analysis->program->system.equations) {
        report_equation(analysis, equation);
    }
    TS_FOR_EACH (knot, analysis->program->knots) {
        report_chain(analysis, knot);
        report_dynamic(analysis, knot);
        report_names(analysis, knot);
        report_circle(analysis, knot);
    }
    report_operands(analysis);
}

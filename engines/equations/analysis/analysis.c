/* The stages of the analysis, in their order. */
#include "engines/equations/analysis/analysis.h"

#include <isl/options.h>

enum {
    MOST_OPERATIONS = 8000000
};

void ts_equations_analyse(TsEquations *program, const TsOptions *options,
                          TsDiagnostics *diagnostics)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    TsGraphAnalysis analysis = {.program = program,
                                .options = options,
                                .diagnostics = diagnostics,
                                .arena = program->system.arena,
                                .scratch = scratch,
                                .context = isl_ctx_alloc()};
    isl_options_set_on_error(analysis.context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(analysis.context, MOST_OPERATIONS);
    ts_graph_build(&analysis);
    analysis.relations =
        ts_arena_allocate(scratch, (gsize)program->demands.count * sizeof(isl_map *));
    TS_FOR_EACH (node, program->nodes) {
        ts_relations_find(&analysis, node, false, analysis.relations);
    }
    ts_regions_find(&analysis);
    ts_values_bound(&analysis);
    TS_FOR_EACH (knot, program->knots) {
        ts_knot_order(&analysis, knot);
    }
    ts_knots_schedule(&analysis);
    ts_homes_choose(&analysis);
    ts_findings_report(&analysis);

    for (int number = 0; number < program->demands.count; number++) {
        isl_map_free(analysis.relations[number]);
    }
    for (int number = 0; analysis.certain != NULL && number < program->nodes.count; number++) {
        isl_set_free(analysis.certain[number]);
    }
    isl_ctx_free(analysis.context);
}

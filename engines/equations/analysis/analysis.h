/* What the stages of the analysis share. Private to engines/equations. */
#pragma once

#include "engines/equations/equations.h"

#include <isl/map.h>
#include <isl/set.h>

/* Any set or map is NULL once isl has used up its operations; every answer is then the safe one. */
typedef struct TsGraphAnalysis {
    TsEquations *program;
    const TsOptions *options;
    TsDiagnostics *diagnostics;
    TsArena *arena; /* the fact's */
    TsArena *scratch;
    isl_ctx *context;
    isl_map **relations; /* by demand: from each context to those that it may demand */
    isl_set **certain;   /* by node: contexts that are surely demanded; NULL until asked for */
} TsGraphAnalysis;

/* Builds the graph of a normalized system, schedules it, and reports on it. */
void ts_equations_analyse(TsEquations *program, const TsOptions *options,
                          TsDiagnostics *diagnostics);

/* ---- graph.c ---- */

void ts_graph_build(TsGraphAnalysis *analysis);

/* ---- relations.c ---- */

/* Sets `relations` of the equation's demands: to what may be demanded, or only to what must be. */
void ts_relations_find(const TsGraphAnalysis *analysis, const TsEquation *equation, bool is_certain,
                       isl_map **relations);
isl_set *ts_contexts_none(const TsGraphAnalysis *analysis, const TsEquation *equation);
isl_set *ts_contexts_of_hull(const TsGraphAnalysis *analysis, const TsEquation *equation,
                             const TsHull *hull);
isl_set *ts_contexts_of_box(const TsGraphAnalysis *analysis, const TsEquation *equation,
                            const TsInterval *box);
/* What the demand asks for from the region of its equation. */
isl_set *ts_contexts_demanded(const TsGraphAnalysis *analysis, const TsDemand *demand);
/* Sets the face's bound to the least that holds for all of `set`, which must not be empty. */
void ts_face_fit(TsFace *face, isl_set *set);
/* Joins the extent of each axis of `set`, which it takes, to `box`. */
void ts_box_extend(TsInterval *box, int rank, isl_set *set);

/* ---- regions.c, values.c ---- */

void ts_regions_find(TsGraphAnalysis *analysis);
/* Bounds the values of each equation, from its region. */
void ts_values_bound(TsGraphAnalysis *analysis);

/* ---- ordering.c ---- */

/* Loops that evaluate these equations after all that they demand of each other, or NULL. */
TsOrder *ts_order_find(const TsGraphAnalysis *analysis, TsEquationList equations);
/* The index of the demanding context less that of the demanded one. Empty if it is never made. */
TsInterval ts_demand_distance(const TsGraphAnalysis *analysis, const TsDemand *demand,
                              int dimension);
/* Gives a component its order, and finds what is parallel in it. */
void ts_knot_order(const TsGraphAnalysis *analysis, TsKnot *knot);

/* ---- certainty.c ---- */

/* Whether evaluation by demand would reach each of these contexts. Takes them. */
bool ts_contexts_are_certain(TsGraphAnalysis *analysis, const TsEquation *equation,
                             isl_set *contexts);
/* By what factor the box around a component's region may exceed what is demanded of it. */
double ts_knot_sparseness(const TsGraphAnalysis *analysis, const TsKnot *knot);

/* ---- schedule.c, phases.c, homes.c, findings.c ---- */

void ts_knots_schedule(TsGraphAnalysis *analysis);
/* Groups the static components, and plans their arrays. Returns a component that needs too much
 * memory, or NULL. */
TsKnot *ts_phases_plan(TsGraphAnalysis *analysis);
void ts_homes_choose(TsGraphAnalysis *analysis);
void ts_findings_report(const TsGraphAnalysis *analysis);

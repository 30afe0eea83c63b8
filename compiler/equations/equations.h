/* What the commands do for a program of equations alone. */
#pragma once

#include "compiler/json_builder.h"
#include "compiler/program/program.h"
#include "engines/equations/equations.h"
#include "engines/equations/evaluator.h"

/* NULL for a Fortran program, and for equations with errors. */
const TsEquations *ts_snapshot_equations(const TsSnapshot *snapshot);

/* ---- graph.c ---- */

/* The components and their schedules, for people. */
void ts_graph_print(const TsSnapshot *snapshot, GString *out);
/* The member "components", which is empty for a Fortran program. */
void ts_graph_add_json(JsonBuilder *builder, const TsSnapshot *snapshot);
/* In Graphviz's DOT. */
void ts_graph_print_dot(const TsEquations *program, GString *out);

/* ---- granules.c ---- */

/* Compiles the program's Fortran as it stands, and loads it into this process for good. Returns an
 * exit status, or -1 with an error. */
int ts_granules_load(const TsProgram *program, const TsSnapshot *snapshot, TsGranuleCaller *caller,
                     GError **error);

/* ---- sequential.c ---- */

/* `run --sequential`. Returns the exit status, or -1 with an error. */
int ts_equations_run_sequentially(const TsProgram *program, const TsSnapshot *snapshot,
                                  GError **error);

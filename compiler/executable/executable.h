/* From the node program to an executable, and to a run. */
#pragma once

#include "compiler/program/program.h"

/* Carries out `build`, `run`, `profile` or `debug` on a snapshot that has no errors, printing what
 * the tools say. Returns the command's exit status, or -1 with an error. */
int ts_executable_build_or_run(const TsProgram *program, TsSnapshot *snapshot, GError **error);

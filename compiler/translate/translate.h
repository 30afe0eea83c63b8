/* The commands that go from sources to a report, an executable or a run. */
#pragma once

#include "compiler/program/program.h"

/* Carries out `check`, `build`, `run` or `profile`. Returns the exit status, or -1 with an error.
 */
int ts_translate(const TsCommandLine *line, GError **error);
/* The same, for a program that is complete. */
int ts_translate_program(const TsProgram *program, GError **error);

/* The commands `debug` and `profile`, which return the same. */
int ts_debug(const TsCommandLine *line, GError **error);
int ts_profile(TsCommandLine *line, GError **error);

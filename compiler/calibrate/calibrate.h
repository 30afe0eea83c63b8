/* The command `calibrate`, which measures a machine file. */
#pragma once

#include "compiler/command_line.h"

/* Returns the exit status, or -1 with an error. */
int ts_calibrate(const TsCommandLine *line, GError **error);

/* The runtime that goes with the user's MPI. */
#pragma once

#include "compiler/command_line.h"

/* A part such as "libtessera-rt.a". For another MPI than Tessera was built with, the runtime is
 * first built from its source, once. NULL with an error. */
const char *ts_runtime_find(const TsCommandLine *line, const char *part, GError **error);

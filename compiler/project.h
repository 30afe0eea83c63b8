/* Project files: the sources, flags and libraries of one executable, as docs/building.md has them.
 */
#pragma once

#include "compiler/command_line.h"

#define TS_PROJECT_SUFFIX ".tessera"

/* Adds what the file lists to the command line. Fails with the file's name and line. */
bool ts_project_read(TsCommandLine *line, const char *path, GError **error);

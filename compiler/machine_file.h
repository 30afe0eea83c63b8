/* Machine files. docs/machines.md gives the format. */
#pragma once

#include "compiler/command_line.h"

/* `name` is a path, or names a file that comes with Tessera. An error gives the line at fault. */
bool ts_machine_read(const char *name, TsMachine *machine, GError **error);
/* The same for a text, which `path` names in errors. */
bool ts_machine_parse(const char *path, const char *text, TsMachine *machine, GError **error);
/* A finite number above 0. */
bool ts_figure_parse(const char *text, double *figure);

/* Carrying standard input to rank 0 past mpiexec, since MPICH's ends the run if more than a pipe
 * holds is waiting to be read. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Unless standard input is a terminal or another device: makes a named pipe at `path`, copies the
 * input into it until the process ends, and tells the runtime through TESSERA_INPUT. Children then
 * inherit an empty standard input. Unless `copy_path` is NULL, that file gets the same bytes. */
bool ts_relay_start(const char *path, const char *copy_path, GError **error);
/* Makes children inherit this file or pipe instead. */
bool ts_relay_as_standard_input(const char *path, GError **error);

/* The command that starts ranks, and where their files must lie. */
#pragma once

#include "compiler/command_line.h"

/* The launcher with its options, but with no count of ranks. */
TsNames ts_launcher_words(const TsCommandLine *line);
/* The whole command, with the user's arguments for the program. */
TsNames ts_launcher_command(const TsCommandLine *line, int rank_count, const char *executable);
/* Takes an environment, and returns it with what the launcher needs to pass Tessera's part on.
 * `folder` is for the run's temporary files. */
char **ts_launcher_environment(const TsCommandLine *line, const char *folder, char **environment);
/* Whether the run of that folder, which has ended with `status`, lost a rank to SIGKILL. Ask once.
 */
bool ts_launcher_was_killed(const char *folder, int status);
#define TS_KILLED_ADVICE "the system does that when memory or a job's time runs out"
/* The folder in which to make a temporary one that all ranks can reach; NULL for the usual one. */
const char *ts_launcher_scratch(const TsCommandLine *line);
/* Fails, with advice, if it is not there. */
bool ts_launcher_check(const TsCommandLine *line, GError **error);

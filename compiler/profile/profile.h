/* Measuring programs. */
#pragma once

#include "compiler/program/program.h"
#include "compiler/store/store.h"

/* ---- description.c ---- */

/* The first line of a profile: all that a report needs to know of the program, from a snapshot that
 * has the SITES fact. The caller frees it. */
char *ts_profile_describe(const TsProgram *program, TsSnapshot *snapshot);
/* Writes the C file that puts that line into the executable. */
bool ts_profile_write_description(const TsProgram *program, TsSnapshot *snapshot, const char *path,
                                  GError **error);

/* ---- profile.c ---- */

#define TS_PROFILE_RANK_COUNTS "1,2"

/* The runs of the command `profile`, once the executable is built. `folder` is for temporary files.
 * Returns the exit status, or -1 with an error. */
int ts_profile_runs(const TsProgram *program, TsSnapshot *snapshot, const char *executable,
                    const char *folder, GError **error);

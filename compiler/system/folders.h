/* Temporary folders, and copying and listing what folders hold. */
#pragma once

#include "ir/arena.h"
#include "ir/folder.h"

/* A new temporary folder in `parent` (NULL for the usual place), by its real path; or NULL with an
 * error. Signals wait until it is removed. */
const char *ts_scratch_new(const char *parent, GError **error);
void ts_scratch_remove(const char *folder);
/* Removes those of this process, which is about to die. */
void ts_scratch_abandon(void);

/* These replace files that are there, and the copies can be written. */
bool ts_file_copy(const char *source, const char *target, GError **error);
bool ts_folder_copy(const char *source, const char *target, GError **error);

/* Copies what `source` holds into `target`, which is made, and leaves out the folder `omitted`.
 * Links are followed, so that nothing written to the copy can reach an original. */
bool ts_folder_stage(const char *source, const char *target, const char *omitted, GError **error);
/* The regular files in it at any depth, as sorted relative paths. */
TsNames ts_folder_list(TsArena *arena, const char *folder);
/* Appends the paths of its own entries that end so, sorted. `folder` may be NULL. */
void ts_folder_add_files(TsArena *arena, TsNames *all, const char *folder, const char *suffix);
/* Whether the file has been written since it was staged from `original`, or never was staged. */
bool ts_file_was_written(const char *path, const char *original);

/* Fails, naming the file, if one of the arguments that is no flag cannot be read. */
bool ts_files_check_readable(TsNames arguments, GError **error);
/* Sets an error that says what could not be done to `path`, and why by errno. Returns false. */
bool ts_file_error(GError **error, const char *verb, const char *path);

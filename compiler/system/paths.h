/* Paths between folders. Paths returned are interned. */
#pragma once

#include "ir/arena.h"

/* Without links, as far as it exists. */
const char *ts_path_real(const char *path);
const char *ts_path_folder(const char *path);
/* What `path`, which is relative to `folder`, is called from the present folder. */
const char *ts_path_from(const char *folder, const char *path);
/* What `path`, which is relative to the present folder, is called from `folder`. */
const char *ts_path_toward(const char *folder, const char *path);
/* A flag such as -Ipath, or a file, after `move` has had its path; any other flag as it is. */
const char *ts_argument_moved(const char *(*move)(const char *folder, const char *path),
                              const char *folder, const char *argument);

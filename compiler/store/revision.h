/* How the lines of a measured text live on in a later one. Comments, blank lines, spacing and
 * letter case are no changes; directives are. */
#pragma once

#include "compiler/store/run.h"

typedef struct TsRevision TsRevision;

/* `path` tells the source form. */
TsRevision *ts_revision_new(TsArena *arena, const char *path, const TsText *before,
                            const TsText *after);
/* Where an earlier line now is; 0 if it has changed or gone. */
int ts_revision_line(const TsRevision *revision, int line);
/* The later lines that stand in the place of an earlier one. `*last` is below `*first` if none do.
 */
void ts_revision_replacement(const TsRevision *revision, int line, int *first, int *last);
/* Whether these earlier lines are all there, with none added among them. */
bool ts_revision_keeps(const TsRevision *revision, int first, int last);
bool ts_revision_changes_anything(const TsRevision *revision);

/* Compares a run's sources with the files as they are now, and sets `has_changed` and `is_stale`.
 * A file that is not here, as after a run elsewhere, counts as unchanged. */
void ts_run_mark_stale(TsMeasuredRun *run);

/* Running other programs, without a shell. For the main thread of a command. */
#pragma once

#include "ir/arena.h"

/* From now on this process, but no copy of it, says so before Ctrl-C ends it. */
void ts_child_announce_interrupts(void);
/* From now on a signal that would end this process goes to the children, and is remembered, so that
 * there is time to clean up. No child starts after one has come. */
void ts_child_defer_signals(void);
/* Undoes one call of that. The outermost ends this process by the signal that was remembered, if
 * there is one. */
void ts_child_raise_deferred_signal(void);
/* Fails if a signal has come. */
bool ts_child_may_start(GError **error);

/* ---- One at a time. These return what ts_child_wait() does, or -1 with an error. ---- */

/* The child shares standard input, output and error. */
int ts_child_run(TsNames arguments, GError **error);
/* Runs a tool in `folder` (NULL for this one), and appends all that it prints, untranslated. */
int ts_child_run_tool(TsNames arguments, const char *folder, GString *output, GError **error);
/* Runs a tool in this folder, and passes on what it prints only if it fails. */
int ts_child_run_quiet_tool(TsNames arguments, GError **error);

/* ---- Side by side ---- */

/* What a child starts with. A file of -1 is that of this process. */
typedef struct TsChildSetting {
    const char *folder; /* NULL for this one */
    char **environment; /* likewise */
    int output;
    int errors;
    bool shares_input; /* and all other open files; else it gets no input */
} TsChildSetting;

/* These return 0 with an error. */
GPid ts_child_start(TsNames arguments, TsChildSetting setting, GError **error);
/* The child is a copy of this process, which has one thread, and exits with what `work` returns. */
GPid ts_child_start_copy(int (*work)(void *data), void *data, int errors, GError **error);

/* Returns the exit status, or 128 plus the number of a fatal signal. */
int ts_child_wait(GPid child);
void ts_child_stop(GPid child);
/* Returns the one that ends first, which must still be waited for. */
GPid ts_child_first_to_end(GPid one, GPid other);

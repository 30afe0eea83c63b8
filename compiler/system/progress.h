/* One line on a terminal that tells how long work goes. For the main thread of a command. */
#pragma once

#include <glib.h>

/* Until this is called, as in the window, nothing is shown. */
void ts_progress_enable(void);

/* Called from another thread. The result is freed. */
typedef char *(*TsProgressSource)(gpointer data);

/* Once the command has run for a second, shows what `source` says until the end is called. Nothing
 * else may write to the terminal in between. */
void ts_progress_begin(TsProgressSource source, gpointer data);
void ts_progress_end(void);

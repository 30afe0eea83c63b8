/* A thread that redraws the line. */
#include "compiler/system/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum {
    QUIET_MICROSECONDS = 1000000,
    REDRAW_MICROSECONDS = 200000,
};

static struct {
    gint64 next_drawing; /* 0 unless it is enabled */
    TsProgressSource source;
    gpointer data;
    GThread *thread;
    GAsyncQueue *ending;
} progress;

void ts_progress_enable(void)
{
    progress.next_drawing = g_get_monotonic_time() + QUIET_MICROSECONDS;
}

static gpointer draw(gpointer data G_GNUC_UNUSED)
{
    bool is_shown = false;
    while (g_async_queue_timeout_pop(
               progress.ending, MAX(progress.next_drawing - g_get_monotonic_time(), 0)) == NULL) {
        g_autofree char *text = progress.source(progress.data);
        fprintf(stderr, "\rtessera: %.68s\033[K", text);
        progress.next_drawing = g_get_monotonic_time() + REDRAW_MICROSECONDS;
        is_shown = true;
    }
    if (is_shown) {
        fputs("\r\033[K", stderr);
        progress.next_drawing = g_get_monotonic_time();
    }
    return NULL;
}

void ts_progress_begin(TsProgressSource source, gpointer data)
{
    if (progress.next_drawing == 0 || !isatty(STDERR_FILENO) ||
        g_strcmp0(g_getenv("TERM"), "dumb") == 0) {
        return;
    }
    progress.source = source;
    progress.data = data;
    progress.ending = progress.ending != NULL ? progress.ending : g_async_queue_new();
    progress.thread = g_thread_new("progress", draw, NULL);
}

void ts_progress_end(void)
{
    if (progress.thread != NULL) {
        g_async_queue_push(progress.ending, &progress);
        g_thread_join(g_steal_pointer(&progress.thread));
    }
}

/* A line on a terminal that shows how a long run goes. Rank 0 writes it. */
#include "runtime/eduction/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const double first_seconds = 1.5;
static const double later_seconds = 0.25;

static struct {
    double start;
    double next;
    bool is_wanted;
    bool is_shown;
} progress;

double ts_progress_clock(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;

    if (progress.start == 0) {
        progress.start = now;
        progress.next = first_seconds;
        /* A launcher stands between a rank and the terminal. */
        progress.is_wanted =
            ts_process_rank() == 0 && (isatty(STDERR_FILENO) || getenv("TESSERA_TERMINAL") != NULL);
    }
    return now - progress.start;
}

static bool is_due(void)
{
    if (!progress.is_wanted || ts_progress_clock() < progress.next) {
        return false;
    }
    progress.next = ts_progress_clock() + later_seconds;
    progress.is_shown = true;
    return true;
}

void ts_progress_show_tasks(void)
{
    if (is_due()) {
        fprintf(stderr,
                "\r%.0f s: rank 0 has computed %" PRId64 " values, and waits for %" PRId64 "\033[K",
                ts_progress_clock(), ts_eduction.computed_count, ts_eduction.frame_count);
    }
}

void ts_report_step(TsWord step, TsWord first, TsWord last)
{
    if (is_due()) {
        fprintf(stderr, "\r%.0f s: step %lld of %lld\033[K", ts_progress_clock(),
                llabs(step - first) + 1, llabs(last - first) + 1);
    }
}

void ts_progress_clear(void)
{
    if (progress.is_shown) {
        fputs("\r\033[K", stderr);
        progress.is_shown = false;
    }
}

void ts_report_doubt(void)
{
    if (ts_process_rank() == 0) {
        ts_progress_clear();
        fputs("note: the loops met a failure, perhaps where no value is demanded; evaluating by "
              "demand\n",
              stderr);
    }
}

/* The process is lost by then, so this calls what a signal handler should not, under an alarm. */
#include "compiler/system/crash.h"

#include "compiler/system/folders.h"
#include "engines/pool.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

enum {
    SECONDS_TO_LEAVE = 5,
    TROUBLE_STATUS = 2,
};

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

static volatile sig_atomic_t leaving_status;

static void leave_now(int number G_GNUC_UNUSED)
{
    _exit(leaving_status);
}

/* This allocates nothing, since the fault may have struck inside malloc. */
static void report(const char *cause, bool is_for_memory)
{
    TsWhereabouts place = ts_pool_whereabouts();
    char start[PATH_MAX] = "tessera";
    char text[2 * PATH_MAX];
    if (place.file != NULL) {
        g_snprintf(start, sizeof start, "%s:%d", place.file, place.line);
    }
    if (is_for_memory) {
        g_snprintf(text, sizeof text, "%s: error: Tessera has run out of memory\n", start);
    } else {
        g_snprintf(text, sizeof text,
                   "%s: internal error: Tessera " TS_VERSION " failed in its %s (%s)\n"
                   "  The fault is Tessera's, not your program's. Please report it%s.\n",
                   start, place.engine != NULL ? place.engine : "command", cause,
                   place.file != NULL ? ", with the procedure that holds this line" : "");
    }
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, text, strlen(text));
}

static _Noreturn void leave(const char *cause, bool is_for_memory)
{
    static atomic_flag is_leaving = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_leaving)) {
        pause();
    }
    leaving_status = is_for_memory ? TROUBLE_STATUS : EX_SOFTWARE;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = leave_now}, NULL);
    alarm(SECONDS_TO_LEAVE);
    report(cause, is_for_memory);
    ts_scratch_abandon();
    _exit(leaving_status);
}

static void handle_signal(int number)
{
    leave(sigdescr_np(number), false);
}

static void handle_error(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                         const char *message, gpointer data G_GNUC_UNUSED)
{
    leave(message, strstr(message, "failed to allocate") != NULL);
}

void ts_crash_watch(void)
{
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_ONSTACK};
    for (gsize index = 0; index < G_N_ELEMENTS(fatal_signals); index++) {
        sigaction(fatal_signals[index], &action, NULL);
    }
    g_log_set_handler(NULL, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_error, NULL);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_error, NULL);
}

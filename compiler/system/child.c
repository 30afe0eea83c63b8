/* Running other programs, and passing signals on to them. */
#include "compiler/system/child.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>

enum {
    MOST_CHILDREN = 4,
    SIGNAL_STATUS_BASE = 128,
    POLL_MICROSECONDS = 5000,
};

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGUSR1, SIGUSR2};

static atomic_int children[MOST_CHILDREN];
static atomic_int deferred_signal;
static int deferral_depth;
static pid_t announcer; /* the process that speaks of an interrupt, if any */

/* ---- Signals ---- */

static void pass_signal(int number, siginfo_t *details, void *context G_GNUC_UNUSED)
{
    int saved_errno = errno;
    if (number != SIGUSR1 && number != SIGUSR2) {
        atomic_store(&deferred_signal, number);
    }
    /* The terminal has already sent its interrupt to the children. */
    bool is_from_keyboard = details->si_code == SI_KERNEL && number != SIGHUP;
    for (int index = 0; index < MOST_CHILDREN && !is_from_keyboard; index++) {
        int child = atomic_load(&children[index]);
        if (child != 0) {
            kill(child, number == SIGPIPE || number == SIGHUP ? SIGTERM : number);
        }
    }
    errno = saved_errno;
}

static void handle_signal(int number, const struct sigaction *action)
{
    struct sigaction before;
    sigaction(number, NULL, &before);
    if (before.sa_handler != SIG_IGN) { /* as under nohup */
        sigaction(number, action, NULL);
    }
}

static void handle_signals(const struct sigaction *action)
{
    for (gsize index = 0; index < G_N_ELEMENTS(passed_signals); index++) {
        handle_signal(passed_signals[index], action);
    }
}

void ts_child_defer_signals(void)
{
    deferral_depth++;
    handle_signals(
        &(struct sigaction){.sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO | SA_RESTART});
}

static void announce_interrupt(int number)
{
    static const char text[] = "tessera: interrupted\n";
    if (getpid() == announcer) {
        G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, text, sizeof text - 1);
    }
    raise(number);
}

static void watch_for_interrupt(void)
{
    handle_signal(SIGINT,
                  &(struct sigaction){.sa_handler = announce_interrupt, .sa_flags = SA_RESETHAND});
}

void ts_child_announce_interrupts(void)
{
    announcer = getpid();
    watch_for_interrupt();
}

static void stop_deferring(void)
{
    deferral_depth = 0;
    handle_signals(&(struct sigaction){.sa_handler = SIG_DFL});
    watch_for_interrupt();
}

void ts_child_raise_deferred_signal(void)
{
    if (deferral_depth > 1) {
        deferral_depth--;
        return;
    }
    stop_deferring();
    int number = atomic_load(&deferred_signal);
    if (number != 0) {
        raise(number);
    }
}

bool ts_child_may_start(GError **error)
{
    bool may = atomic_load(&deferred_signal) == 0;
    if (!may) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "interrupted");
    }
    return may;
}

/* ---- Starting and waiting ---- */

static void replace_child(GPid former, GPid child)
{
    int index = 0;
    while (index < MOST_CHILDREN && atomic_load(&children[index]) != former) {
        index++;
    }
    g_assert(index < MOST_CHILDREN);
    atomic_store(&children[index], child);
}

static GPid enlist(GPid child)
{
    replace_child(0, child);
    if (atomic_load(&deferred_signal) != 0) {
        kill(child, SIGTERM);
    }
    return child;
}

GPid ts_child_start(TsNames arguments, TsChildSetting setting, GError **error)
{
    g_autofree char *program = g_find_program_in_path(arguments.items[0]);
    if (program == NULL) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "cannot find the program '%s'",
                    arguments.items[0]);
        return 0;
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *absolute = g_canonicalize_filename(program, NULL);
    TS_FOR_EACH (argument, arguments) {
        g_strv_builder_add(words, argument_index == 0 ? absolute : argument);
    }
    g_auto(GStrv) vector = g_strv_builder_end(words);
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD;
    if (setting.shares_input) {
        flags |= G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    }
    GPid child = 0;
    bool has_started =
        ts_child_may_start(error) &&
        g_spawn_async_with_fds(setting.folder, vector, setting.environment, flags, NULL, NULL,
                               &child, -1, setting.output, setting.errors, error);
    return has_started ? enlist(child) : 0;
}

GPid ts_child_start_copy(int (*work)(void *data), void *data, int errors, GError **error)
{
    if (!ts_child_may_start(error)) {
        return 0;
    }
    /* A signal must not reach the copy while it has this process's handlers. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    fflush(NULL);
    GPid child = fork();
    for (int index = 0; child == 0 && index < MOST_CHILDREN; index++) {
        atomic_store(&children[index], 0);
    }
    if (child == 0) {
        stop_deferring();
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (child < 0) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot start a process: %s",
                    g_strerror(errno));
        return 0;
    }
    if (child > 0) {
        return enlist(child);
    }
    if (errors >= 0) {
        dup2(errors, STDERR_FILENO);
    }
    int status = work(data);
    fflush(NULL);
    _exit(status);
}

int ts_child_wait(GPid child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    replace_child(child, 0);
    return WIFSIGNALED(status) ? SIGNAL_STATUS_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

void ts_child_stop(GPid child)
{
    kill(child, SIGTERM);
    ts_child_wait(child);
}

static bool has_ended(GPid child)
{
    siginfo_t details = {0};
    return waitid(P_PID, (id_t)child, &details, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           details.si_pid != 0;
}

GPid ts_child_first_to_end(GPid one, GPid other)
{
    while (!has_ended(one)) {
        if (has_ended(other)) {
            return other;
        }
        g_usleep(POLL_MICROSECONDS);
    }
    return one;
}

/* ---- One at a time ---- */

int ts_child_run(TsNames arguments, GError **error)
{
    GPid child = ts_child_start(arguments, (TsChildSetting){NULL, NULL, -1, -1, true}, error);
    return child != 0 ? ts_child_wait(child) : -1;
}

static void read_to_end(int file, GString *output)
{
    char buffer[4096];
    ssize_t count = 1;
    while (count > 0 || (count < 0 && errno == EINTR)) {
        count = read(file, buffer, sizeof buffer);
        g_string_append_len(output, buffer, MAX(count, 0));
    }
}

int ts_child_run_tool(TsNames arguments, const char *folder, GString *output, GError **error)
{
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error)) {
        return -1;
    }
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    GPid child = ts_child_start(
        arguments, (TsChildSetting){folder, environment, ends[1], ends[1], false}, error);
    close(ends[1]);
    read_to_end(ends[0], output);
    close(ends[0]);
    return child != 0 ? ts_child_wait(child) : -1;
}

int ts_child_run_quiet_tool(TsNames arguments, GError **error)
{
    g_autoptr(GString) output = g_string_new(NULL);
    int status = ts_child_run_tool(arguments, NULL, output, error);
    if (status > 0 && output->len == 0) {
        fprintf(stderr, "tessera: error: %s ended with status %d\n", arguments.items[0], status);
    } else if (status > 0) {
        fputs(output->str, stderr);
    }
    return status;
}

/* tessera-rank: makes the process that gdb starts one rank of an MPI run.
 *
 * gdb runs `tessera-rank PROGRAM ARGUMENTS`. That forks a supervisor, which has the launcher start
 * PROGRAM on the other ranks and `tessera-rank --stand-in FOLDER` on the debugged one. The stand-in
 * hands its identity over, and the first process then becomes PROGRAM. So the rank has gdb's
 * terminal, nothing has to attach to it, and every `run` starts all ranks anew. */
#include "compiler/debug/rank.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    STATUS_TROUBLE = 2
};

static const char stand_in_option[] = "--stand-in";

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "tessera: error: %s: %s\n", what, g_strerror(errno));
    exit(STATUS_TROUBLE);
}

/* session.c sets these. */
static const char *setting(const char *name)
{
    const char *value = getenv(name);
    if (value == NULL) {
        fputs("tessera-rank is a part of 'tessera debug'\n", stderr);
        exit(STATUS_TROUBLE);
    }
    return value;
}

static int number_setting(const char *name)
{
    return (int)g_ascii_strtoll(setting(name), NULL, 10);
}

static void add_ranks(GPtrArray *command, guint launcher_length, int count,
                      const char *const *words)
{
    if (count == 0) {
        return;
    }
    if (command->len > launcher_length) {
        g_ptr_array_add(command, g_strdup(":"));
    }
    g_ptr_array_add(command, g_strdup("-n"));
    g_ptr_array_add(command, g_strdup_printf("%d", count));
    for (; *words != NULL; words++) {
        g_ptr_array_add(command, g_strdup(*words));
    }
}

static char **launcher_command(const char *const *program)
{
    const char *stand_in[] = {setting("TESSERA_DEBUG_WRAPPER"), stand_in_option,
                              setting("TESSERA_DEBUG_FOLDER"), NULL};
    int rank = number_setting("TESSERA_DEBUG_RANK");
    GPtrArray *command = g_ptr_array_new();
    g_auto(GStrv) launcher = NULL;
    g_shell_parse_argv(setting("TESSERA_DEBUG_LAUNCHER"), NULL, &launcher, NULL);
    for (char **word = launcher; word != NULL && *word != NULL; word++) {
        g_ptr_array_add(command, g_strdup(*word));
    }
    guint length = command->len;
    add_ranks(command, length, rank, program);
    add_ranks(command, length, 1, stand_in);
    add_ranks(command, length, number_setting("TESSERA_DEBUG_COUNT") - rank - 1, program);
    g_ptr_array_add(command, NULL);
    return (char **)g_ptr_array_free(command, FALSE);
}

/* Returns the connection to it. */
static int start_supervisor(const char *const *program)
{
    g_auto(GStrv) command = launcher_command(program);
    int listener = ts_handover_listen(setting("TESSERA_DEBUG_FOLDER"));
    int ends[2];
    if (listener < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fail("cannot prepare for the other ranks");
    }
    TsSupervision supervision = {command, listener, ends[1], getpid()};
    pid_t child = fork();
    if (child < 0) {
        fail("cannot start the other ranks");
    }
    if (child == 0) {
        close(ends[0]);
        ts_supervise(&supervision);
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    close(listener);
    return ends[0];
}

int main(int count, char **arguments)
{
    if (count == 3 && strcmp(arguments[1], stand_in_option) == 0) {
        if (!ts_handover_give(arguments[2])) {
            fail("cannot reach the debugged rank, which must be on this machine");
        }
        return EXIT_SUCCESS;
    }
    int supervisor = start_supervisor((const char *const *)arguments + 1);
    int stand_in = -1;
    int launcher = -1;
    if (!ts_descriptor_receive(supervisor, &stand_in)) {
        fputs("tessera: error: the launcher did not start the ranks\n", stderr);
        return STATUS_TROUBLE;
    }
    if (!ts_handover_take(stand_in, &launcher) || !ts_descriptor_send(supervisor, launcher)) {
        fail("cannot join the other ranks");
    }
    close(stand_in);
    execv(arguments[1], arguments + 1);
    fail("cannot start the program");
}

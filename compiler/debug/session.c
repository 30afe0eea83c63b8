/* A session of gdb on one rank. gdb is this command's child, with its terminal, and the rank is
 * gdb's. Each `run` goes through tessera-rank, which starts the others. */
#include "compiler/debug/session.h"

#include "compiler/launcher.h"
#include "compiler/system/child.h"
#include "compiler/system/toolchain.h"

#include <errno.h>
#include <gio/gio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static const char extension_path[] = "gdb/tessera.py";
static const char wrapper_path[] = "compiler/debug/tessera-rank";

/* As a shell would read it back. */
static const char *launcher_of(const TsCommandLine *line)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TsNames words = ts_launcher_words(line);
    TS_FOR_EACH (word, words) {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(text, "%s ", quoted);
    }
    return ts_intern(text->str);
}

static const char *rank_of(const TsCommandLine *line)
{
    return line->debugged_rank != NULL ? line->debugged_rank : "0";
}

static bool check_program(const char *name, const char *advice, GError **error)
{
    g_autofree char *path = g_find_program_in_path(name);
    if (path == NULL) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "cannot find the program '%s'%s", name,
                    advice);
    }
    return path != NULL;
}

bool ts_debug_session_check(const TsCommandLine *line, GError **error)
{
    if (!g_ascii_string_to_signed(rank_of(line), 10, 0, line->rank_count - 1, NULL, NULL)) {
        return ts_usage_error(error, "with -n %d, --rank takes a number from 0 to %d, not '%s'",
                              line->rank_count, line->rank_count - 1, rank_of(line));
    }
    return check_program("gdb", "; 'tessera debug' needs it, so install the package gdb", error) &&
           ts_launcher_check(line, error) && ts_toolchain_require(extension_path, error) != NULL &&
           ts_toolchain_require(wrapper_path, error) != NULL;
}

/* For rank.c. gdb would hand arguments of the wrapper to a shell, so these are no arguments. */
static void describe_ranks(const TsCommandLine *line, const char *folder)
{
    g_setenv("TESSERA_DEBUG_WRAPPER", ts_toolchain_find(wrapper_path), TRUE);
    g_setenv("TESSERA_DEBUG_LAUNCHER", launcher_of(line), TRUE);
    g_setenv("TESSERA_DEBUG_COUNT", ts_intern_printf("%d", line->rank_count), TRUE);
    g_setenv("TESSERA_DEBUG_RANK", rank_of(line), TRUE);
    g_setenv("TESSERA_DEBUG_FOLDER", folder, TRUE);
}

static TsNames debugger_command(const TsCommandLine *line, const char *executable)
{
    const char *const opening[] = {"gdb", "-q",
                                   "-x",  ts_toolchain_find(extension_path),
                                   "-ex", "set startup-with-shell on",
                                   "-ex", "set exec-wrapper \"$TESSERA_DEBUG_WRAPPER\"",
                                   "-ex", "tessera start"};
    TsNames arguments = {0};
    for (gsize index = 0; index < G_N_ELEMENTS(opening); index++) {
        TS_PUSH(line->arena, &arguments, opening[index]);
    }
    TS_FOR_EACH (argument, line->debugger_arguments) {
        TS_PUSH(line->arena, &arguments, argument);
    }
    TS_PUSH(line->arena, &arguments, "--args");
    TS_PUSH(line->arena, &arguments, executable);
    TS_FOR_EACH (argument, line->program_arguments) {
        TS_PUSH(line->arena, &arguments, argument);
    }
    return arguments;
}

static void overlook(int number G_GNUC_UNUSED)
{
}

int ts_debug_session_run(const TsCommandLine *line, const char *executable, const char *folder,
                         GError **error)
{
    describe_ranks(line, folder);
    /* Ctrl+C is for gdb. Unlike SIG_IGN, a handler is not inherited. */
    struct sigaction before;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = overlook, .sa_flags = SA_RESTART}, &before);
    /* What outlives gdb becomes a child of this process, which can then see it end. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int status = ts_child_run(debugger_command(line, executable), error);
    while (wait(NULL) > 0 || errno == EINTR) {
    }
    sigaction(SIGINT, &before, NULL);
    return status;
}

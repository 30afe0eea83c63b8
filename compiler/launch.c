/* Calling mpiexec. */
#include "compiler/launch.h"

#include "compiler/launcher.h"
#include "compiler/system/child.h"
#include "compiler/system/relay.h"
#include "engines/distribution/distribution.h"

#include <stdio.h>
#include <unistd.h>

TsLaunch ts_launch_new(const TsCommandLine *line, const TsSnapshot *snapshot,
                       const char *executable, const char *folder)
{
    const TsStorage *storage = ts_snapshot_value(snapshot, TS_FACT_STORAGE, "");
    return (TsLaunch){line, executable, folder, .calls_mpi = storage->calls_mpi};
}

static const char *kept_input(const TsLaunch *launch)
{
    return ts_intern_printf("%s/kept-input", launch->folder);
}

static bool give_input(const TsLaunch *launch, GError **error)
{
    const char *pipe = ts_intern_printf("%s/input", launch->folder);
    const char *path = launch->run_count == 0 ? pipe : kept_input(launch);
    if (launch->run_count == 0 &&
        !ts_relay_start(pipe, launch->keeps_input ? kept_input(launch) : NULL, error)) {
        return false;
    }
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return true; /* It comes from a terminal. */
    }
    if (launch->calls_mpi) {
        return ts_relay_as_standard_input(path, error);
    }
    if (g_strcmp0(g_getenv("TESSERA_INPUT"), pipe) == 0) {
        g_setenv("TESSERA_INPUT", path, TRUE);
    }
    return true;
}

int ts_launch(TsLaunch *launch, int rank_count, GError **error)
{
    if (g_getenv(TS_PROGRESS_VARIABLE) != NULL) {
        fprintf(stderr, TS_PROGRESS_PREFIX "%d rank%s\n", rank_count, rank_count == 1 ? "" : "s");
    }
    /* The launcher stands between the ranks and the terminal on which they show progress. */
    if (isatty(STDERR_FILENO)) {
        g_setenv("TESSERA_TERMINAL", "1", TRUE);
    }
    bool has_input = give_input(launch, error);
    launch->run_count++;
    if (!has_input) {
        return -1;
    }
    g_auto(GStrv) environment =
        ts_launcher_environment(launch->line, launch->folder, g_get_environ());
    GPid child = ts_child_start(ts_launcher_command(launch->line, rank_count, launch->executable),
                                (TsChildSetting){NULL, environment, -1, -1, true}, error);
    int status = child != 0 ? ts_child_wait(child) : -1;
    if (!launch->calls_mpi && ts_launcher_was_killed(launch->folder, status) &&
        ts_child_may_start(NULL)) {
        fputs("tessera: error: a rank was killed; " TS_KILLED_ADVICE "\n", stderr);
    }
    return status;
}

const char *ts_launch_input_digest(const TsLaunch *launch)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(kept_input(launch), FALSE, NULL);
    if (file == NULL || g_mapped_file_get_length(file) == 0) {
        return NULL;
    }
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return ts_intern(digest);
}

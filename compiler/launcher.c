/* mpiexec of either MPI, srun, or whatever else takes -n. */
#include "compiler/launcher.h"

#include "compiler/system/toolchain.h"
#include "runtime/own_status.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

static const char *chosen_launcher(const TsCommandLine *line)
{
    const char *chosen = line->launcher != NULL ? line->launcher : g_getenv("TESSERA_LAUNCHER");
    return chosen != NULL && *chosen != '\0' ? chosen : NULL;
}

TsNames ts_launcher_words(const TsCommandLine *line)
{
    const char *chosen = chosen_launcher(line);
    TsNames words = {0};
    g_auto(GStrv) parts = NULL;
    if (chosen == NULL) {
        TS_PUSH(line->arena, &words, ts_toolchain_launcher(line->wrapper));
    } else if (g_file_test(chosen, G_FILE_TEST_EXISTS) ||
               !g_shell_parse_argv(chosen, NULL, &parts, NULL)) {
        TS_PUSH(line->arena, &words, ts_intern(chosen));
    }
    for (char **part = parts; part != NULL && *part != NULL; part++) {
        TS_PUSH(line->arena, &words, ts_intern(*part));
    }
    g_assert(words.items != NULL);
    if (line->host_file != NULL) {
        /* Some runs start in other folders. */
        g_autofree char *path = g_canonicalize_filename(line->host_file, NULL);
        TS_PUSH(line->arena, &words,
                g_str_has_suffix(words.items[0], "srun") ? "--nodefile" : "-machinefile");
        TS_PUSH(line->arena, &words, ts_intern(path));
    }
    return words;
}

TsNames ts_launcher_command(const TsCommandLine *line, int rank_count, const char *executable)
{
    TsNames words = ts_launcher_words(line);
    TS_PUSH(line->arena, &words, "-n");
    TS_PUSH(line->arena, &words, ts_intern_printf("%d", rank_count));
    TS_PUSH(line->arena, &words, executable);
    TS_FOR_EACH (argument, line->program_arguments) {
        TS_PUSH(line->arena, &words, argument);
    }
    return words;
}

static bool may_span_nodes(const TsCommandLine *line)
{
    static const char *const batch_signs[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                                              "PE_HOSTFILE"};
    bool may = line->host_file != NULL || ts_launcher_words(line).count > 1;
    for (gsize index = 0; index < G_N_ELEMENTS(batch_signs); index++) {
        may = may || g_getenv(batch_signs[index]) != NULL;
    }
    return may;
}

static const char *own_status_file(const char *folder)
{
    return ts_intern_printf("%s/own-status", folder);
}

bool ts_launcher_was_killed(const char *folder, int status)
{
    bool is_own_status = g_remove(own_status_file(folder)) == 0;
    return ts_status_may_be_of_kill(status) && !is_own_status;
}

/* Only Open MPI reads the OMPI_ variables. It alone refuses more ranks than cores, and passes no
 * variable on to other nodes unless it is told to. */
char **ts_launcher_environment(const TsCommandLine *line, const char *folder, char **environment)
{
    environment =
        g_environ_setenv(environment, TS_OWN_STATUS_VARIABLE, own_status_file(folder), TRUE);
    if (!may_span_nodes(line)) {
        return g_environ_setenv(environment, "OMPI_MCA_rmaps_base_oversubscribe", "1", FALSE);
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (char **setting = environment; *setting != NULL; setting++) {
        if (g_str_has_prefix(*setting, "TESSERA_")) {
            g_string_append_printf(names, "%s%.*s", names->len > 0 ? ";" : "",
                                   (int)strcspn(*setting, "="), *setting);
        }
    }
    TsNames words = ts_launcher_words(line);
    return names->len == 0 || ts_names_contain(&words, ts_intern("-x"))
               ? environment
               : g_environ_setenv(environment, "OMPI_MCA_mca_base_env_list", names->str, FALSE);
}

const char *ts_launcher_scratch(const TsCommandLine *line)
{
    const char *chosen = g_getenv("TESSERA_SCRATCH");
    if (chosen != NULL && *chosen != '\0') {
        return chosen;
    }
    return may_span_nodes(line) ? "." : NULL;
}

bool ts_launcher_check(const TsCommandLine *line, GError **error)
{
    const char *name = ts_launcher_words(line).items[0];
    g_autofree char *path = g_find_program_in_path(name);
    if (path == NULL) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    "cannot find the program '%s', which starts the ranks; install MPI (on Debian, "
                    "mpich), or name its launcher with --mpiexec",
                    name);
    }
    return path != NULL;
}

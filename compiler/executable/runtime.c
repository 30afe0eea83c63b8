/* MPI libraries share no binary interface, so each needs a runtime of its own. */
#include "compiler/executable/runtime.h"

#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "compiler/system/toolchain.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

/* It changes with the MPI, and with Tessera. */
static const char *name_for(const TsCommandLine *line, const char *mpi, const char *own_library)
{
    g_autofree char *wrapper = g_find_program_in_path(line->wrapper);
    GStatBuf files[2] = {0};
    g_stat(wrapper, &files[0]);
    g_stat(own_library, &files[1]);
    g_autofree char *text =
        g_strdup_printf("%s %" G_GINT64_FORMAT " %s %" G_GINT64_FORMAT, mpi,
                        (gint64)files[0].st_mtime, own_library, (gint64)files[1].st_mtime);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return ts_intern_printf("%.16s", digest);
}

/* The wrappers reach make through the environment, and so need no quoting. */
static bool make_runtime(const TsCommandLine *line, const char *folder, GError **error)
{
    const char *source = ts_toolchain_require("runtime/source", error);
    if (source == NULL || !ts_folder_copy(source, ts_intern_printf("%s/tessera", folder), error)) {
        return false;
    }
    g_autofree char *c_wrapper = g_find_program_in_path(ts_toolchain_c_wrapper(line->wrapper));
    g_autofree char *wrapper = g_find_program_in_path(line->wrapper);
    const char *words[] = {
        "env",
        "MAKEFLAGS=",
        ts_intern_printf("C_WRAPPER=%s", c_wrapper != NULL ? c_wrapper : "mpicc"),
        ts_intern_printf("FORTRAN_WRAPPER=%s", wrapper),
        "make",
        "-s",
        ts_intern_printf("-j%u", g_get_num_processors()),
        "-ftessera/runtime/runtime.mk",
        "MPICC=\"$$C_WRAPPER\"",
        "MPIFC=\"$$FORTRAN_WRAPPER\"",
        "parts"};
    g_autoptr(GString) output = g_string_new(NULL);
    int status = ts_child_run_tool((TsNames){words, G_N_ELEMENTS(words), 0}, folder, output, error);
    if (status > 0) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                    "%s is of another MPI than Tessera was built with, and the runtime cannot be "
                    "built for it:\n%s",
                    line->wrapper, output->str);
    }
    return status == 0;
}

static bool provide(const TsCommandLine *line, const char *cache, const char *folder,
                    GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        return true;
    }
    const char *draft = ts_scratch_new(cache, error);
    if (draft == NULL) {
        return false;
    }
    fprintf(stderr, "tessera: building the runtime for the MPI of %s, once\n", line->wrapper);
    bool is_made = make_runtime(line, draft, error);
    if (is_made) {
        g_rename(ts_intern_printf("%s/tessera/parts", draft),
                 folder); /* unless another was first */
    }
    ts_scratch_remove(draft);
    return is_made;
}

const char *ts_runtime_find(const TsCommandLine *line, const char *part, GError **error)
{
    const char *mpi = ts_toolchain_mpi(line->wrapper);
    if (mpi == NULL || strcmp(mpi, TS_MPI) == 0) {
        return ts_toolchain_require(ts_intern_printf("runtime/%s", part), error);
    }
    const char *own_library = ts_toolchain_require("runtime/libtessera-rt.a", error);
    const char *cache = ts_toolchain_cache("runtimes");
    if (own_library != NULL && cache == NULL) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                    "%s is of another MPI than Tessera was built with, and there is no cache to "
                    "build a runtime in; set XDG_CACHE_HOME to a folder that can be written",
                    line->wrapper);
    }
    if (own_library == NULL || cache == NULL) {
        return NULL;
    }
    const char *folder = ts_intern_printf("%s/%s", cache, name_for(line, mpi, own_library));
    g_autofree char *name = g_path_get_basename(part);
    return provide(line, cache, folder, error) ? ts_intern_printf("%s/%s", folder, name) : NULL;
}

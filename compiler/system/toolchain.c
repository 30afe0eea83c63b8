/* Finding Tessera's own files, and asking MPI's wrapper about its. */
#include "compiler/system/toolchain.h"

#include "compiler/system/folders.h"
#include "compiler/system/paths.h"

#include <gio/gio.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LINKS = 8
};

const char *ts_toolchain_find(const char *relative_path)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    if (executable == NULL) {
        return NULL;
    }
    /* The command is at the top of the build folder or of the installed one; the window and the
     * tests are one below. */
    g_autofree char *folder = g_path_get_dirname(executable);
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *name = g_path_get_basename(folder);
    bool is_below = strcmp(name, "gui") == 0 || strcmp(name, "tests") == 0;
    g_autofree char *path = g_build_filename(is_below ? parent : folder, relative_path, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? ts_intern(path) : NULL;
}

const char *ts_toolchain_require(const char *relative_path, GError **error)
{
    const char *path = ts_toolchain_find(relative_path);
    if (path == NULL) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    "cannot find %s beside this program; build or install Tessera again",
                    relative_path);
    }
    return path;
}

/* What the program prints when given one flag, or NULL. */
static char *ask(const char *program, const char *flag)
{
    const char *arguments[] = {program, flag, NULL};
    g_autofree char *answer = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)arguments, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &answer, NULL,
                      &status, NULL) ||
        status != 0) {
        return NULL;
    }
    return g_strstrip(g_steal_pointer(&answer));
}

static void add_folder(TsArena *arena, TsOptions *options, const char *folder)
{
    if (folder != NULL && g_path_is_absolute(folder) && g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        ts_names_add(arena, &options->include_folders, ts_intern(folder));
    }
}

/* The wrapper's own command; or NULL. */
static GStrv command_of(const char *wrapper)
{
    g_autofree char *command = ask(wrapper, "-show");
    GStrv words = NULL;
    return command != NULL && g_shell_parse_argv(command, NULL, &words, NULL) ? words : NULL;
}

/* runtime/meson.build does the same. */
TsNames ts_toolchain_c_library_folders(TsArena *arena, const char *wrapper)
{
    TsNames flags = {0};
    g_auto(GStrv) words = command_of(ts_toolchain_c_wrapper(wrapper));
    for (char **word = words; word != NULL && *word != NULL; word++) {
        if (g_str_has_prefix(*word, "-L")) {
            TS_PUSH(arena, &flags, ts_intern(*word));
        }
    }
    return flags;
}

const char *ts_toolchain_mpi(const char *wrapper)
{
    g_auto(GStrv) words = command_of(wrapper);
    g_autoptr(GString) identity = g_string_new(NULL);
    for (char **word = words; word != NULL && *word != NULL; word++) {
        if (g_str_has_prefix(*word, "-I") || g_str_has_prefix(*word, "-l")) {
            g_string_append(identity, *word);
        }
    }
    return strstr(identity->str, "-l") != NULL ? ts_intern(identity->str) : NULL;
}

const char *ts_toolchain_cache(const char *name)
{
    const char *folder = ts_intern_printf("%s/tessera/%s", g_get_user_cache_dir(), name);
    return g_mkdir_with_parents(folder, 0700) == 0 && access(folder, W_OK) == 0 ? folder : NULL;
}

void ts_toolchain_add_include_folders(const char *wrapper, TsArena *arena, TsOptions *options)
{
    g_auto(GStrv) words = command_of(wrapper);
    if (words != NULL) {
        for (char **word = words; *word != NULL; word++) {
            add_folder(arena, options, g_str_has_prefix(*word, "-I") ? *word + 2 : NULL);
        }
        g_autofree char *compilers = ask(words[0], "-print-file-name=finclude");
        add_folder(arena, options, compilers);
    }
    const char *runtime = ts_toolchain_find("runtime/libtessera-rt.a");
    g_autofree char *modules = runtime != NULL ? g_path_get_dirname(runtime) : NULL;
    add_folder(arena, options, modules);
}

TsNames ts_toolchain_files(TsArena *arena, const char *folder, const char *suffix)
{
    TsNames files = {0};
    ts_folder_add_files(arena, &files, ts_toolchain_find(folder), suffix);
    return files;
}

TsNames ts_toolchain_rule_files(TsArena *arena, TsNames user_folders)
{
    TsNames files = {0};
    ts_folder_add_files(arena, &files, ts_toolchain_find("rules"), ".rule");
    TS_FOR_EACH (folder, user_folders) {
        ts_folder_add_files(arena, &files, folder, ".rule");
    }
    return files;
}

static const char *sibling_of(const char *wrapper, const char *tool)
{
    /* /opt/mpi/bin/mpifort goes with /opt/mpi/bin/mpiexec, and mpifort.mpich with mpiexec.mpich. */
    const char *slash = strrchr(wrapper, '/');
    const char *name = slash != NULL ? slash + 1 : wrapper;
    const char *suffix = name + strcspn(name, ".");
    g_autofree char *sibling =
        g_strdup_printf("%.*s%s%s", (int)(name - wrapper), wrapper, tool, suffix);
    g_autofree char *found = g_find_program_in_path(sibling);
    return ts_intern(found != NULL ? sibling : tool);
}

const char *ts_toolchain_launcher(const char *wrapper)
{
    return sibling_of(wrapper, "mpiexec");
}

/* Debian's mpifort is a link to mpifort.mpich or the like, which tells more. */
const char *ts_toolchain_c_wrapper(const char *wrapper)
{
    g_autofree char *path = g_find_program_in_path(wrapper);
    for (int step = 0; path != NULL && step < MOST_LINKS; step++) {
        g_autofree char *target = g_file_read_link(path, NULL);
        g_autofree char *name = target != NULL ? g_path_get_basename(target) : NULL;
        if (name == NULL || !g_str_has_prefix(name, "mpi")) {
            break;
        }
        const char *folder = ts_path_folder(path);
        g_free(path);
        path = g_canonicalize_filename(target, ts_path_real(folder));
    }
    return sibling_of(path != NULL ? path : wrapper, "mpicc");
}

/* Making, copying, listing and removing folders. */
#include "compiler/system/folders.h"

#include "compiler/system/child.h"
#include "compiler/system/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Folders not to enter: the omitted one, and those that a link may lead back to. */
typedef struct Barred {
    struct stat status;
    const struct Barred *next;
} Barred;

bool ts_file_error(GError **error, const char *verb, const char *path)
{
    int number = errno;
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(number), "cannot %s %s: %s", verb, path,
                g_strerror(number));
    return false;
}

static bool is_barred(const Barred *barred, const struct stat *status)
{
    return barred != NULL &&
           ((barred->status.st_dev == status->st_dev && barred->status.st_ino == status->st_ino) ||
            is_barred(barred->next, status));
}

/* The default VFS would look for a session bus, on a thread of its own. */
static bool copy_file(const char *source, const char *target, GFileCopyFlags flags, GError **error)
{
    g_autoptr(GFile) from = g_vfs_get_file_for_path(g_vfs_get_local(), source);
    g_autoptr(GFile) to = g_vfs_get_file_for_path(g_vfs_get_local(), target);
    if (!g_file_copy(from, to, flags, NULL, NULL, NULL, error)) {
        g_prefix_error(error, "cannot copy %s to %s: ", source, target);
        return false;
    }
    return true;
}

bool ts_file_copy(const char *source, const char *target, GError **error)
{
    return copy_file(source, target, G_FILE_COPY_OVERWRITE | G_FILE_COPY_TARGET_DEFAULT_PERMS,
                     error);
}

bool ts_folder_copy(const char *source, const char *target, GError **error)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    TsNames names = ts_folder_list(arena, source);
    TS_FOR_EACH (name, names) {
        g_autofree char *from = g_build_filename(source, name, NULL);
        g_autofree char *to = g_build_filename(target, name, NULL);
        if (g_mkdir_with_parents(ts_path_folder(to), 0777) != 0) {
            return ts_file_error(error, "make", ts_path_folder(to));
        }
        if (!ts_file_copy(from, to, error)) {
            return false;
        }
    }
    return true;
}

/* The copy's time is a whole second, which no write will leave it with. */
static bool stage_file(const char *source, const char *target, const struct stat *status,
                       GError **error)
{
    if (!copy_file(source, target, G_FILE_COPY_NONE, error)) {
        return false;
    }
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = status->st_mtime}};
    return utimensat(AT_FDCWD, target, times, 0) == 0 || ts_file_error(error, "write", target);
}

static bool stage(const char *source, const char *target, const Barred *barred, GError **error)
{
    Barred here = {.next = barred};
    if (stat(source, &here.status) != 0) {
        return errno == ENOENT || errno == ELOOP || ts_file_error(error, "read", source);
    }
    if (S_ISREG(here.status.st_mode)) {
        return stage_file(source, target, &here.status, error);
    }
    if (!S_ISDIR(here.status.st_mode) || is_barred(barred, &here.status)) {
        return true;
    }
    if (g_mkdir_with_parents(target, 0777) != 0) {
        return ts_file_error(error, "make", target);
    }
    g_autoptr(GDir) folder = g_dir_open(source, 0, error);
    const char *name = NULL;
    while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
        g_autofree char *from = g_build_filename(source, name, NULL);
        g_autofree char *to = g_build_filename(target, name, NULL);
        if (!stage(from, to, &here, error)) {
            return false;
        }
    }
    return folder != NULL;
}

bool ts_folder_stage(const char *source, const char *target, const char *omitted, GError **error)
{

    Barred barred = {0};
    return stat(omitted, &barred.status) == 0 ? stage(source, target, &barred, error)
                                              : ts_file_error(error, "read", omitted);
}

static void list(TsArena *arena, const char *path, const char *relative, TsNames *names)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        return;
    }
    if (S_ISREG(status.st_mode)) {
        TS_PUSH(arena, names, ts_intern(relative));
    }
    g_autoptr(GDir) folder = S_ISDIR(status.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
    const char *name = NULL;
    while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        g_autofree char *inner_relative = g_build_filename(relative, name, NULL);
        list(arena, inner, inner_relative, names);
    }
}

TsNames ts_folder_list(TsArena *arena, const char *folder)
{
    TsNames names = {0};
    list(arena, folder, "", &names);
    ts_names_sort(&names);
    return names;
}

bool ts_file_was_written(const char *path, const char *original)
{
    struct stat copy;
    struct stat source;
    return original == NULL || stat(original, &source) != 0 || stat(path, &copy) != 0 ||
           copy.st_mtime != source.st_mtime || copy.st_mtim.tv_nsec != 0;
}

/* ---- Temporary folders ---- */

static GHashTable *scratch_owners; /* from a folder to the process that made it */

const char *ts_scratch_new(const char *parent, GError **error)
{
    const char *place = parent != NULL ? parent : g_get_tmp_dir();
    g_autofree char *folder =
        g_build_filename(place, parent != NULL ? ".tessera-XXXXXX" : "tessera-XXXXXX", NULL);
    ts_child_defer_signals();
    if (g_mkdtemp(folder) == NULL) {
        ts_file_error(error, "make a temporary folder in", place);
        ts_child_raise_deferred_signal();
        return NULL;
    }
    scratch_owners = scratch_owners != NULL ? scratch_owners : g_hash_table_new(NULL, NULL);
    g_hash_table_insert(scratch_owners, (gpointer)ts_path_real(folder), GINT_TO_POINTER(getpid()));
    return ts_path_real(folder);
}

void ts_scratch_remove(const char *folder)
{
    ts_folder_remove(folder);
    g_hash_table_remove(scratch_owners, folder);
    ts_child_raise_deferred_signal();
}

static void remove_if_own(gpointer folder, gpointer owner, gpointer data G_GNUC_UNUSED)
{
    if (GPOINTER_TO_INT(owner) == getpid()) {
        ts_folder_remove(folder);
    }
}

void ts_scratch_abandon(void)
{
    if (scratch_owners != NULL) {
        g_hash_table_foreach(scratch_owners, remove_if_own, NULL);
    }
}

void ts_folder_add_files(TsArena *arena, TsNames *all, const char *folder, const char *suffix)
{
    TsNames files = {0};
    g_autoptr(GDir) entries = folder != NULL ? g_dir_open(folder, 0, NULL) : NULL;
    const char *name = NULL;
    while (entries != NULL && (name = g_dir_read_name(entries)) != NULL) {
        if (g_str_has_suffix(name, suffix)) {
            TS_PUSH(arena, &files, ts_intern_printf("%s/%s", folder, name));
        }
    }
    ts_names_sort(&files);
    TS_FOR_EACH (file, files) {
        TS_PUSH(arena, all, file);
    }
}

static bool cannot_read(const char *path, const char *reason, GError **error)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot read %s: %s", path, reason);
    return false;
}

bool ts_files_check_readable(TsNames arguments, GError **error)
{
    TS_FOR_EACH (path, arguments) {
        if (path[0] != '-' && access(path, R_OK) != 0) {
            return cannot_read(path, g_strerror(errno), error);
        }
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            return cannot_read(path, g_strerror(EISDIR), error);
        }
    }
    return true;
}

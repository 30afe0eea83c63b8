/* Paths between folders. */
#include "compiler/system/paths.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

const char *ts_path_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return ts_intern(folder);
}

const char *ts_path_real(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    if (real == NULL) {
        real = g_canonicalize_filename(path, NULL);
    }
    return ts_intern(real);
}

/* The file keeps its own name even if it is a link, since included files are sought beside it. */
static char *absolute_path(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return g_strdup(ts_path_real(path));
    }
    g_autofree char *name = g_path_get_basename(path);
    return g_build_filename(ts_path_real(ts_path_folder(path)), name, NULL);
}

const char *ts_path_from(const char *folder, const char *path)
{
    const char *here = ts_path_real(".");
    if (g_path_is_absolute(path) || ts_path_real(folder) == here) {
        return ts_intern(path);
    }
    g_autofree char *joined = g_build_filename(folder, path, NULL);
    g_autofree char *absolute = absolute_path(joined);
    const char *relative = ts_path_toward(here, absolute);
    return g_str_has_prefix(relative, "../../..") ? ts_intern(absolute) : relative;
}

const char *ts_path_toward(const char *folder, const char *path)
{
    g_autofree char *absolute = absolute_path(path);
    g_auto(GStrv) from = g_strsplit(ts_path_real(folder) + 1, "/", -1);
    g_auto(GStrv) to = g_strsplit(absolute + 1, "/", -1);
    int shared = 0;
    while (from[shared] != NULL && g_strcmp0(from[shared], to[shared]) == 0) {
        shared++;
    }
    if (shared == 0) {
        return ts_intern(absolute);
    }
    g_autoptr(GString) relative = g_string_new(NULL);
    for (int index = shared; from[index] != NULL; index++) {
        g_string_append(relative, "../");
    }
    for (int index = shared; to[index] != NULL; index++) {
        g_string_append_printf(relative, "%s/", to[index]);
    }
    if (relative->len == 0) {
        return ts_intern(".");
    }
    g_string_truncate(relative, relative->len - 1);
    return ts_intern_printf("%s%s", relative->str[0] == '-' ? "./" : "", relative->str);
}

const char *ts_argument_moved(const char *(*move)(const char *folder, const char *path),
                              const char *folder, const char *argument)
{
    if (argument[0] != '-') {
        return move(folder, argument);
    }
    if (argument[1] != '\0' && strchr("IJL", argument[1]) != NULL && argument[2] != '\0') {
        return ts_intern_printf("%.2s%s", argument, move(folder, argument + 2));
    }
    return argument;
}

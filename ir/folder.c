/* Removing a folder. */
#include "ir/folder.h"

#include <glib/gstdio.h>

void ts_folder_remove(const char *folder)
{
    g_autoptr(GDir) entries =
        g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(folder, 0, NULL);
    const char *name = NULL;
    while (entries != NULL && (name = g_dir_read_name(entries)) != NULL) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        ts_folder_remove(path);
    }
    g_remove(folder);
}

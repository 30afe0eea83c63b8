/* Objects of earlier builds, in the user's cache folder.
 *
 * An entry is a folder, named by a digest of all that the object follows from: the compiler and
 * what it takes this processor for, the flags, the text, and the module files that the text uses.
 * The cache only saves time, so any failure of it is passed over. */
#include "compiler/executable/making.h"

#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "compiler/system/toolchain.h"

#include <glib/gstdio.h>
#include <string.h>
#include <time.h>

enum {
    KEPT_SECONDS = 14 * 24 * 60 * 60
};

static const char object_name[] = "object.o";

static void remove_stale_entries(const char *cache)
{
    g_autoptr(GDir) entries = g_dir_open(cache, 0, NULL);
    const char *name = NULL;
    while (entries != NULL && (name = g_dir_read_name(entries)) != NULL) {
        g_autofree char *entry = g_build_filename(cache, name, NULL);
        GStatBuf status;
        if (g_stat(entry, &status) == 0 && status.st_mtime < time(NULL) - KEPT_SECONDS) {
            ts_folder_remove(entry);
        }
    }
}

/* NULL if the compiler does not say. */
static const char *compiler_identity(const TsMaking *making)
{
    static const char *identity;
    if (identity == NULL) {
        const char *words[] = {
            making->line->wrapper, "-###", "-march=native", "-S", "-xf95", "/dev/null"};
        g_autoptr(GString) output = g_string_new(NULL);
        ts_child_run_tool((TsNames){words, G_N_ELEMENTS(words), 0}, NULL, output, NULL);
        identity = ts_intern(output->str);
    }
    return strstr(identity, "f951") != NULL ? identity : NULL;
}

/* The first group of each match in the text. */
static TsNames names_in(const TsMaking *making, const char *text, const char *pattern)
{
    TsNames names = {0};
    g_autoptr(GRegex) statement = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(statement, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        ts_names_add(making->arena, &names, ts_intern(name));
    }
    return names;
}

static void digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* Takes the file that gfortran would find, if there is one. */
static void digest_module(const TsMaking *making, GChecksum *digest, const char *module)
{
    TsNames folders = making->options->include_folders;
    for (int index = -1; index < folders.count; index++) {
        g_autofree char *path =
            g_strdup_printf("%s/%s.mod", index < 0 ? making->folder : folders.items[index], module);
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (g_file_get_contents(path, &bytes, &size, NULL)) {
            g_checksum_update(digest, (const guchar *)bytes, (gssize)size);
            return;
        }
    }
}

/* Those that write other files, or read them. */
static bool has_side_effects(const char *flag)
{
    return g_regex_match_simple("^(-fopt-info|-f.*profile|-.*coverage|-gsplit|-Wa,)", flag,
                                G_REGEX_RAW, 0);
}

const char *ts_cache_entry(const TsMaking *making, TsNames command, const char *text)
{
    const char *cache = ts_toolchain_cache("objects");
    const char *identity = cache != NULL ? compiler_identity(making) : NULL;
    if (identity == NULL || names_in(making, text, "^ *(submodule|include)\\b").count > 0) {
        return NULL;
    }
    if (making->objects.count == 0) {
        remove_stale_entries(cache);
    }
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    TS_FOR_EACH (word, command) {
        if (has_side_effects(word)) {
            return NULL;
        }
        digest_text(digest, word);
    }
    g_autofree char *here = g_get_current_dir();
    digest_text(digest, TS_VERSION);
    digest_text(digest, identity);
    digest_text(digest, making->options->is_debugged ? here : "");
    digest_text(digest, text);
    TsNames used = names_in(making, text, "^ *use(?:, *\\w+ *::)?[ &\\n]+(\\w+)");
    TS_FOR_EACH (module, used) {
        digest_module(making, digest, module);
    }
    return ts_intern_printf("%s/%s", cache, g_checksum_get_string(digest));
}

bool ts_cache_fetch(const TsMaking *making, const char *entry, const char *object)
{
    return g_utime(entry, NULL) == 0 && ts_folder_copy(entry, making->folder, NULL) &&
           g_rename(ts_making_temporary_file(making, object_name),
                    ts_making_temporary_file(making, object)) == 0;
}

/* An entry appears whole, or not at all. */
void ts_cache_keep(const TsMaking *making, const char *entry, const char *object, const char *text)
{
    g_autofree char *draft = g_strconcat(entry, "-XXXXXX", NULL);
    if (g_mkdtemp(draft) == NULL) {
        return;
    }
    bool is_whole = ts_file_copy(ts_making_temporary_file(making, object),
                                 ts_intern_printf("%s/%s", draft, object_name), NULL);
    TsNames modules = names_in(making, text, "^end module (\\w+)$");
    TS_FOR_EACH (module, modules) {
        const char *names[] = {ts_intern_printf("%s.mod", module),
                               ts_intern_printf("%s.smod", module)};
        for (gsize index = 0; index < G_N_ELEMENTS(names); index++) {
            const char *made = ts_making_temporary_file(making, names[index]);
            is_whole = is_whole &&
                       ((index > 0 && !g_file_test(made, G_FILE_TEST_EXISTS)) ||
                        ts_file_copy(made, ts_intern_printf("%s/%s", draft, names[index]), NULL));
        }
    }
    if (!is_whole || g_rename(draft, entry) != 0) {
        ts_folder_remove(draft);
    }
}

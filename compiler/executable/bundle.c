/* Writing the folder of --emit. */
#include "compiler/executable/making.h"

#include "compiler/output.h"
#include "compiler/profile/profile.h"
#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "compiler/system/paths.h"
#include "compiler/system/toolchain.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

/* After the character that starts a comment. */
static const char heading[] = " Written by tessera --emit, which replaces this file.\n";
static const char runtime_folder[] = "tessera";

typedef struct Emitted {
    const char *path;
    const char *text;
} Emitted;

typedef TS_LIST(Emitted) EmittedFiles;

static bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           ts_output_refuse(path, g_strerror(errno), error);
}

static bool may_replace(const TsCommandLine *line, const char *path)
{
    g_autofree char *text = NULL;
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (!ts_output_is_among(line->options.files, path) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(path, &text, NULL, NULL) && *text != '\0' &&
            g_str_has_prefix(text + 1, heading));
}

/* ---- The user's C ---- */

/* A C file and the headers of its own that it includes, by their real paths. */
static bool list_c_files(const TsMaking *making, const char *source, TsNames *files, GError **error)
{
    const char *words[] = {making->line->wrapper, "-MM", "-MT", "-", source};
    TsNames arguments = {0};
    ts_making_add_all(making, &arguments, (TsNames){words, G_N_ELEMENTS(words), 0});
    ts_making_add_all(making, &arguments, making->line->options.macro_flags);
    TS_FOR_EACH (folder, making->line->options.include_folders) {
        ts_making_add(making, &arguments, ts_intern_printf("-I%s", folder));
    }
    g_autoptr(GString) rule = g_string_new(NULL);
    int status = ts_child_run_tool(arguments, NULL, rule, error);
    ts_names_add(making->arena, files, ts_path_real(source));
    g_string_replace(rule, "\\\n", "", 0);
    g_auto(GStrv) paths = g_regex_split_simple("(?<!\\\\)\\s+", rule->str, G_REGEX_RAW, 0);
    for (char **path = paths; status == 0 && *path != NULL; path++) {
        g_autoptr(GString) plain = g_string_new(*path);
        g_string_replace(plain, "\\", "", 0);
        bool is_of_mpi =
            ts_names_contain(&making->program->system_folders, ts_path_folder(plain->str));
        if (g_file_test(plain->str, G_FILE_TEST_IS_REGULAR) && !is_of_mpi &&
            !g_str_has_prefix(plain->str, "/usr/")) {
            ts_names_add(making->arena, files, ts_path_real(plain->str));
        }
    }
    return status >= 0;
}

static const char *common_folder(TsNames files)
{
    const char *folder = ts_path_folder(files.items[0]);
    TS_FOR_EACH (file, files) {
        while (strcmp(folder, "/") != 0 &&
               !g_str_has_prefix(file, ts_intern_printf("%s/", folder))) {
            folder = ts_path_folder(folder);
        }
    }
    return folder;
}

/* They keep their places relative to each other, but for characters that make cannot take. */
static const char *place_in_bundle(const char *root, const char *path, bool is_source)
{
    g_autofree char *place = g_build_filename(runtime_folder, "c", path + strlen(root), NULL);
    return ts_intern(
        is_source ? g_strcanon(place, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "./-", '_') : place);
}

static bool copy_c_files(const TsMaking *making, TsBundledC *bundled, GError **error)
{
    TsNames inputs = ts_making_link_inputs(making);
    TsNames sources = {0};
    TsNames files = {0};
    TS_FOR_EACH (input, inputs) {
        if (input[0] != '-' && g_str_has_suffix(input, ".c")) {
            ts_names_add(making->arena, &sources, ts_path_real(input));
            if (!list_c_files(making, input, &files, error)) {
                return false;
            }
        }
    }
    const char *root = files.count > 0 ? common_folder(files) : NULL;
    TS_FOR_EACH (file, files) {
        bool is_source = ts_names_contain(&sources, file);
        const char *place = place_in_bundle(root, file, is_source);
        g_autofree char *target = g_build_filename(making->line->emit_folder, place, NULL);
        if (!make_folder(ts_path_folder(target), error) || !ts_file_copy(file, target, error)) {
            return false;
        }
        if (is_source) {
            ts_making_add(making, &bundled->sources, place);
        }
        ts_names_add(
            making->arena, &bundled->flags,
            ts_intern_printf("-iquote%s", place_in_bundle(root, ts_path_folder(file), false)));
    }
    TS_FOR_EACH (folder, making->line->options.include_folders) {
        if (root != NULL && g_str_has_prefix(ts_path_real(folder), root)) {
            ts_making_add(
                making, &bundled->flags,
                ts_intern_printf("-I%s", place_in_bundle(root, ts_path_real(folder), false)));
        }
    }
    ts_making_add_all(making, &bundled->flags, making->line->options.macro_flags);
    return true;
}

/* ---- The whole ---- */

static bool copy_runtime(const TsMaking *making, GError **error)
{
    const char *source = ts_toolchain_require("runtime/source", error);
    g_autofree char *target = g_build_filename(making->line->emit_folder, runtime_folder, NULL);
    g_autofree char *description = g_build_filename(target, "profile-description.c", NULL);
    return source != NULL && ts_folder_copy(source, target, error) &&
           (!making->options->is_profiled ||
            ts_profile_write_description(making->program, making->snapshot, description, error));
}

static bool holds_other_files(const TsCommandLine *line)
{
    g_autofree char *folder = g_build_filename(line->emit_folder, runtime_folder, NULL);
    g_autofree char *rules = g_build_filename(folder, "runtime", "modules.mk", NULL);
    return g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(rules, G_FILE_TEST_EXISTS);
}

static Emitted emitted(const TsCommandLine *line, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(line->emit_folder, name, NULL);
    return (Emitted){ts_arena_string(line->arena, path), text};
}

static bool write_files(const TsMaking *making, EmittedFiles files, const char *makefile,
                        GError **error)
{
    TsBundledC bundled = {0};
    if (!make_folder(making->line->emit_folder, error) || !copy_runtime(making, error) ||
        !copy_c_files(making, &bundled, error)) {
        return false;
    }
    TS_FOR_EACH (file, files) {
        if (!ts_output_write(file.path, file.text, error)) {
            return false;
        }
    }
    return ts_output_write(
        makefile,
        ts_arena_printf(making->arena, "#%s%s", heading, ts_makefile_text(making, &bundled)),
        error);
}

/* Half a bundle could mix two programs, and half a runtime would pass for the user's files. */
static void withdraw(EmittedFiles files, const char *makefile, const char *new_runtime)
{
    TS_FOR_EACH (file, files) {
        g_remove(file.path);
    }
    g_remove(makefile);
    if (new_runtime != NULL) {
        ts_folder_remove(new_runtime);
    }
}

bool ts_bundle_write(const TsMaking *making, GError **error)
{
    const TsCommandLine *line = making->line;
    static const char refusal[] =
        "that would overwrite a source file; give --emit a folder of its own";
    TsArena *arena = line->arena;
    EmittedFiles files = {0};
    TS_FOR_EACH (group, making->groups) {
        TS_FOR_EACH (file, group.files) {
            Emitted source =
                emitted(line, file.name, ts_arena_printf(arena, "!%s%s", heading, file.plain));
            TS_PUSH(arena, &files, source);
            if (!may_replace(line, source.path)) {
                return ts_output_refuse(source.path, refusal, error);
            }
        }
    }
    /* A project's own Makefile stays, and this one stands beside it. */
    const char *makefile = emitted(line, "Makefile", NULL).path;
    makefile = may_replace(line, makefile) ? makefile : emitted(line, "tessera.mk", NULL).path;
    if (!may_replace(line, makefile) || holds_other_files(line)) {
        return ts_output_refuse(line->emit_folder, refusal, error);
    }
    bool was_there = g_file_test(line->emit_folder, G_FILE_TEST_EXISTS);
    const char *runtime = emitted(line, runtime_folder, NULL).path;
    bool had_runtime = g_file_test(runtime, G_FILE_TEST_EXISTS);
    if (write_files(making, files, makefile, error)) {
        return true;
    }
    withdraw(files, makefile, had_runtime ? NULL : runtime);
    if (!was_there) {
        g_rmdir(line->emit_folder);
    }
    return false;
}

/* Writing the project file of a program. */
#include "compiler/program/link.h"
#include "compiler/system/paths.h"

#include <string.h>

static const char heading[] =
    "# tessera-fc replaces this file at each link, unless you delete this line.\n";

static void append_word(GString *text, const char *word)
{
    bool is_plain = word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@")] == '\0';
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(text, " %s", is_plain ? word : quoted);
}

static void append_arguments(GString *text, const char *folder, TsNames arguments)
{
    TS_FOR_EACH (argument, arguments) {
        append_word(text, ts_argument_moved(ts_path_toward, folder, argument));
    }
}

/* A project has no folder of compilation, so one that holds modules without source is named. */
static bool needs_own_folder(const TsProgram *program, const TsSource *source)
{
    TsNames modules = source->record != NULL ? source->record->modules : (TsNames){0};
    TS_FOR_EACH (key, modules) {
        const char *path = ts_module_file_find(source, key);
        TsRecords records = {0};
        if (path != NULL &&
            ts_path_real(ts_path_folder(path)) == ts_path_real(source->module_folders.items[0]) &&
            ts_records_read(program->arena, path, &records, NULL) && records.count == 0) {
            return true;
        }
    }
    return false;
}

static void append_sources(GString *text, const TsProgram *program, const char *folder)
{
    const char *present = ts_intern("flags");
    TS_FOR_EACH (source, program->sources) {
        if (source->is_stale || source == program->added_main) {
            continue;
        }
        g_autoptr(GString) flags = g_string_new("flags");
        append_arguments(flags, folder, source->flags);
        if (ts_intern(flags->str) != present) {
            present = ts_intern(flags->str);
            g_string_append_printf(text, "\n%s\n", present);
        }
        g_string_append(text, "source");
        append_word(text, ts_path_toward(folder, source->path));
        if (needs_own_folder(program, source)) {
            append_word(text, ts_intern_printf(
                                  "-I%s", ts_path_toward(folder, source->module_folders.items[0])));
        }
        g_string_append_c(text, '\n');
    }
}

static bool stands_for_listed_source(const TsProgram *program, const char *argument)
{
    TS_FOR_EACH (source, program->sources) {
        if (source->object == argument && !source->is_stale) {
            return true;
        }
    }
    return false;
}

static void append_link(GString *text, const TsProgram *program, const char *folder)
{
    const TsCommandLine *line = program->line;
    TsNames arguments = {0};
    bool has_c_file = false;
    TS_FOR_EACH (argument, line->link_arguments) {
        has_c_file = has_c_file || g_str_has_suffix(argument, ".c");
        if (!stands_for_listed_source(program, argument)) {
            TS_PUSH(program->arena, &arguments, argument);
        }
    }
    TS_FOR_EACH (flag, line->flags) {
        bool is_for_c = has_c_file && strchr("DUI", flag[1]) != NULL;
        if (is_for_c || ts_names_contain(&line->compiler_flags, flag) ||
            strcmp(flag, "-fopenmp") == 0) {
            TS_PUSH(program->arena, &arguments, flag);
        }
    }
    if (arguments.count > 0) {
        g_string_append(text, "\nlink");
        append_arguments(text, folder, arguments);
        g_string_append_c(text, '\n');
    }
}

static void append_options(GString *text, const TsProgram *program, const char *folder)
{
    TS_FOR_EACH (option, program->own_options) {
        const char *stub = g_str_has_prefix(option, "--stub=") ? strchr(option, '=') + 1 : NULL;
        g_string_append(text, stub != NULL ? "stub" : "options");
        append_word(text, stub != NULL ? ts_path_toward(folder, stub) : option);
        g_string_append_c(text, '\n');
    }
}

bool ts_project_write(const TsProgram *program, const char *path, GError **error)
{
    g_autofree char *present = NULL;
    if (g_file_get_contents(path, &present, NULL, NULL) && !g_str_has_prefix(present, heading)) {
        return true;
    }
    const char *folder = ts_path_folder(path);
    g_autoptr(GString) text = g_string_new(heading);
    append_options(text, program, folder);
    append_sources(text, program, folder);
    append_link(text, program, folder);
    return g_file_set_contents_full(path, text->str, (gssize)text->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

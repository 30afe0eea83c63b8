/* Reading project files. */
#include "compiler/project.h"

#include "compiler/system/folders.h"
#include "compiler/system/paths.h"
#include "ir/given.h"

#include <string.h>

typedef struct Reader {
    TsCommandLine *line;
    const char *folder;
    TsNames flags; /* of the latest `flags` line */
} Reader;

static bool add_flags(const Reader *reader, const char *const *words, TsNames *flags,
                      GError **error)
{
    TsCommandLine *own = ts_command_line_new(reader->line->arena, TS_COMMAND_BUILD);
    for (const char *const *cursor = words; *cursor != NULL; cursor++) {
        if (**cursor != '-') {
            return ts_usage_error(error, "'%s' is not a flag", *cursor);
        }
        if (!ts_command_line_read_flag(own, &cursor, error)) {
            return false;
        }
    }
    if (own->link_arguments.count > 0) {
        return ts_usage_error(error, "%s belongs on a 'link' line", own->link_arguments.items[0]);
    }
    TS_FOR_EACH (flag, own->flags) {
        TS_PUSH(own->arena, flags, ts_argument_moved(ts_path_from, reader->folder, flag));
    }
    return true;
}

static bool read_source(const Reader *reader, const char *const *words, GError **error)
{
    TsCommandLine *line = reader->line;
    if (*words == NULL) {
        return ts_usage_error(error, "'source' needs a file");
    }
    TsProjectSource source = {.path = ts_path_from(reader->folder, words[0])};
    TS_FOR_EACH (flag, reader->flags) {
        TS_PUSH(line->arena, &source.flags, flag);
    }
    if (!add_flags(reader, words + 1, &source.flags, error)) {
        return false;
    }
    TS_PUSH(line->arena, &line->project_sources, source);
    ts_names_add(line->arena, &line->options.files, source.path);
    return true;
}

static bool read_link(const Reader *reader, const char *const *words, GError **error)
{
    TsCommandLine *line = reader->line;
    for (const char *const *cursor = words; *cursor != NULL; cursor++) {
        const char *word = ts_intern(*cursor);
        if (cursor[1] != NULL && (strcmp(word, "-L") == 0 || strcmp(word, "-l") == 0)) {
            word = ts_intern_printf("%s%s", word, *++cursor);
        }
        if (strcmp(word, "-o") == 0 || strcmp(word, "-shared") == 0 || strcmp(word, "-c") == 0) {
            return ts_usage_error(error, "a project file cannot hold %s", word);
        }
        TS_PUSH(line->arena, &line->link_arguments,
                ts_argument_moved(ts_path_from, reader->folder, word));
    }
    return true;
}

static bool read_options(const Reader *reader, const char *const *words, GError **error)
{
    for (const char *const *cursor = words; *cursor != NULL; cursor++) {
        if (g_str_has_prefix(*cursor, "--stub") ||
            !ts_options_set_own(reader->line->arena, &reader->line->options, *cursor)) {
            return ts_usage_error(error, "a project file cannot hold the option %s", *cursor);
        }
    }
    return true;
}

static bool read_stubs(const Reader *reader, const char *const *words)
{
    for (const char *const *cursor = words; *cursor != NULL; cursor++) {
        ts_names_add(reader->line->arena, &reader->line->options.stub_files,
                     ts_path_from(reader->folder, *cursor));
    }
    return true;
}

static bool read_line(Reader *reader, char *text, GError **error)
{
    g_auto(GStrv) parts = NULL;
    if (*g_strstrip(text) == '\0' || *text == '#') {
        return true;
    }
    if (!g_shell_parse_argv(text, NULL, &parts, NULL)) {
        return ts_usage_error(error, "a quotation is not closed");
    }
    const char *const *words = (const char *const *)parts + 1;
    if (strcmp(parts[0], "source") == 0) {
        return read_source(reader, words, error);
    }
    if (strcmp(parts[0], "flags") == 0) {
        reader->flags = (TsNames){0};
        return add_flags(reader, words, &reader->flags, error);
    }
    if (strcmp(parts[0], "link") == 0) {
        return read_link(reader, words, error);
    }
    if (strcmp(parts[0], "options") == 0) {
        return read_options(reader, words, error);
    }
    if (strcmp(parts[0], "stub") == 0) {
        return read_stubs(reader, words);
    }
    return ts_usage_error(error, "a line begins with source, flags, link, stub or options");
}

bool ts_project_read(TsCommandLine *line, const char *path, GError **error)
{
    g_autofree char *text =
        ts_files_check_readable((TsNames){&path, 1, 1}, error) ? ts_text_read(path, error) : NULL;
    if (text == NULL) {
        return false;
    }
    Reader reader = {line, ts_path_folder(path), {0}};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int index = 0; lines[index] != NULL; index++) {
        if (!read_line(&reader, lines[index], error)) {
            g_prefix_error(error, "%s:%d: ", path, index + 1);
            return false;
        }
    }
    line->project_file = ts_intern(path);
    return true;
}

/* The command `explain`: shows a page of data/explanations, or lists them. */
#include "compiler/explain/explain.h"

#include "compiler/output.h"
#include "compiler/system/toolchain.h"

#include <string.h>

enum {
    MOST_SUGGESTIONS = 5,
    LONGEST_CODE = 64,
};

static const char page_suffix[] = ".md";

/* Sorted. */
static bool list_codes(TsArena *arena, const char *folder, TsNames *codes, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, error);
    if (directory == NULL) {
        return false;
    }
    for (const char *name = g_dir_read_name(directory); name != NULL;
         name = g_dir_read_name(directory)) {
        if (g_str_has_suffix(name, page_suffix)) {
            TS_PUSH(arena, codes,
                    ts_intern_printf("%.*s", (int)(strlen(name) - strlen(page_suffix)), name));
        }
    }
    ts_names_sort(codes);
    return true;
}

static char **read_page(const char *folder, const char *code, GError **error)
{
    g_autofree char *name = g_strconcat(code, page_suffix, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error)) {
        return NULL;
    }
    return g_regex_split_simple("\r?\n", g_strchomp(text), G_REGEX_RAW, 0);
}

static const char *without_heading_marks(const char *line)
{
    return line != NULL ? line + strspn(line, "# ") : "";
}

static bool append_list(const char *folder, TsNames codes, GString *out, GError **error)
{
    TS_FOR_EACH (code, codes) {
        g_auto(GStrv) lines = read_page(folder, code, error);
        if (lines == NULL) {
            return false;
        }
        g_string_append_printf(out, "%-24s %s\n", code, without_heading_marks(lines[0]));
    }
    return true;
}

/* Code is indented under the name of its file, and commands follow a prompt. */
static void append_page(const char *code, char **lines, GString *out)
{
    const char *indent = NULL;
    g_string_append_printf(out, "%s: %s\n", code, without_heading_marks(lines[0]));
    for (int index = 1; lines[0] != NULL && lines[index] != NULL; index++) {
        const char *line = lines[index];
        const char *file = strchr(line, ' ');
        if (indent != NULL && g_str_has_prefix(line, "```")) {
            indent = NULL;
        } else if (g_str_has_prefix(line, "```")) {
            indent = file != NULL ? "    " : "  $ ";
            if (file != NULL) {
                g_string_append_printf(out, " %s:\n", file);
            }
        } else if (indent != NULL) {
            g_string_append_printf(out, "%s%s\n", line[0] == ' ' ? "    " : indent, line);
        } else {
            g_string_append_printf(out, "%s\n",
                                   line[0] == '#' ? without_heading_marks(line) : line);
        }
    }
}

TsNames ts_explanation_paragraphs(TsArena *arena, const char *code)
{
    const char *folder = ts_toolchain_find("explanations");
    g_auto(GStrv) lines = folder != NULL ? read_page(folder, code, NULL) : NULL;
    TsNames paragraphs = {0};
    bool goes_on = false;
    /* A page starts with its heading and its severity. */
    for (guint index = 3; lines != NULL && index < g_strv_length(lines) && lines[index][0] != '#';
         index++) {
        const char *line = g_strchug(lines[index]);
        if (g_str_has_prefix(line, "- ")) {
            TS_PUSH(arena, &paragraphs, ts_arena_printf(arena, "• %s", line + 2));
        } else if (*line != '\0' && goes_on) {
            const char **last = &paragraphs.items[paragraphs.count - 1];
            *last = ts_arena_printf(arena, "%s %s", *last, line);
        } else if (*line != '\0') {
            TS_PUSH(arena, &paragraphs, ts_arena_string(arena, line));
        }
        goes_on = *line != '\0';
    }
    return paragraphs;
}

/* ---- Misspelt codes ---- */

/* Levenshtein's. */
static int edit_distance(const char *typed, const char *code)
{
    int length = (int)strnlen(code, LONGEST_CODE);
    int row[LONGEST_CODE + 1] = {0};
    for (int column = 0; column <= length; column++) {
        row[column] = column;
    }
    for (const char *letter = typed; *letter != '\0'; letter++) {
        int diagonal = row[0]++;
        for (int column = 1; column <= length; column++) {
            int replaced = diagonal + (*letter == code[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = MIN(replaced, MIN(row[column], row[column - 1]) + 1);
        }
    }
    return row[length];
}

/* The closest come first; a code that holds the text counts as just close enough. */
static TsNames find_near_codes(TsArena *arena, TsNames codes, const char *typed)
{
    TsNames near = {0};
    int length = (int)strnlen(typed, LONGEST_CODE);
    int farthest = length / 4 + 1;
    for (int distance = 1; distance <= farthest && length < LONGEST_CODE; distance++) {
        TS_FOR_EACH (code, codes) {
            bool is_part = distance == farthest && length > 1 && strstr(code, typed) != NULL;
            if (near.count < MOST_SUGGESTIONS &&
                (is_part || edit_distance(typed, code) == distance)) {
                ts_names_add(arena, &near, code);
            }
        }
    }
    return near;
}

static void reject_code(const TsCommandLine *line, TsNames codes, const char *typed, GError **error)
{
    TsNames near = find_near_codes(line->arena, codes, typed);
    g_autoptr(GString) advice =
        g_string_new(near.count == 0 ? "'tessera explain --list' shows all" : "did you mean ");
    TS_FOR_EACH (code, near) {
        const char *separator = code_index + 1 == near.count ? " or " : ", ";
        g_string_append_printf(advice, "%s'%s'", code_index > 0 ? separator : "", code);
    }
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "no diagnostic has the code '%s'; %s%s",
                line->subject, advice->str, near.count > 0 ? "?" : "");
}

/* It may have been copied with its brackets, or typed in capitals or with underscores. */
static const char *normal_code(const char *subject)
{
    g_autofree char *code = g_ascii_strdown(subject, -1);
    g_strstrip(g_strdelimit(code, "[]", ' '));
    return ts_intern(g_strdelimit(code, "_ ", '-'));
}

static bool append_explanation(const TsCommandLine *line, const char *folder, TsNames codes,
                               GString *out, GError **error)
{
    if (line->subject == NULL) {
        return ts_usage_error(
            error, "name a code, as in 'tessera explain carried-dependence', or give --list");
    }
    const char *code = normal_code(line->subject);
    if (!ts_names_contain(&codes, code)) {
        reject_code(line, codes, code, error);
        return false;
    }
    g_auto(GStrv) lines = read_page(folder, code, error);
    if (lines != NULL) {
        append_page(code, lines, out);
    }
    return lines != NULL;
}

int ts_explain(const TsCommandLine *line, GError **error)
{
    const char *folder = ts_toolchain_require("explanations", error);
    TsNames codes = {0};
    if (folder == NULL || !list_codes(line->arena, folder, &codes, error)) {
        return -1;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_made = line->rewrite.lists_rules ? append_list(folder, codes, text, error)
                                             : append_explanation(line, folder, codes, text, error);
    return is_made && ts_output_print(text->str, text->len, error) ? TS_STATUS_SUCCESS : -1;
}

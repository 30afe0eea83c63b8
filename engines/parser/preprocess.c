/* Runs gfortran's C preprocessor.
 *
 * An editor's buffer may differ from the file on disk, so the preprocessor reads copies, kept at
 * their absolute paths under a temporary folder. Each copy opens with a #line that gives its true
 * name. Included files are copied, and the run repeated, only if one of them is unsaved. */
#include "engines/parser/source.h"
#include "ir/folder.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

typedef struct Mirror {
    TsSourceContext *context;
    char *root;
    GHashTable *copied; /* interned paths */
} Mirror;

static char *mirror_path(const Mirror *mirror, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_build_filename(mirror->root, absolute, NULL);
}

static bool copy_file(Mirror *mirror, const char *path, const TsText *text, GError **error)
{
    g_autofree char *target = mirror_path(mirror, path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *escaped = g_strescape(path, NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    gsize skipped = ts_byte_order_mark_size(text->bytes, text->size);
    g_string_printf(contents, "#line 1 \"%s\"\n", escaped);
    g_string_append_len(contents, text->bytes + skipped, (gssize)(text->size - skipped));
    g_hash_table_add(mirror->copied, (gpointer)path);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                    "cannot make a temporary folder");
        return false;
    }
    return g_file_set_contents_full(target, contents->str, (gssize)contents->len,
                                    G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static void add_include_folder(const Mirror *mirror, GStrvBuilder *command, const char *folder)
{
    g_autofree char *copy = mirror_path(mirror, folder);
    g_strv_builder_add_many(command, "-I", copy, "-I", folder, NULL);
}

static GStrv build_command(const Mirror *mirror)
{
    const TsSourceContext *context = mirror->context;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *folder = g_path_get_dirname(context->path);
    g_autofree char *source = mirror_path(mirror, context->path);
    g_strv_builder_add_many(command, "gfortran", "-E", "-cpp", "-w", "-fdiagnostics-plain-output",
                            NULL);
    if (context->options->openmp) {
        g_strv_builder_add(command, "-fopenmp");
    }
    TS_FOR_EACH (flag, context->options->macro_flags) {
        g_strv_builder_add(command, flag);
    }
    add_include_folder(mirror, command, folder);
    TS_FOR_EACH (include_folder, context->options->include_folders) {
        add_include_folder(mirror, command, include_folder);
    }
    const char *language = ts_source_is_fixed_form(context) ? "f77-cpp-input" : "f95-cpp-input";
    g_strv_builder_add_many(command, "-x", language, source, NULL);
    return g_strv_builder_end(command);
}

typedef struct Outcome {
    GBytes *output;
    GBytes *messages;
    bool succeeded;
} Outcome;

static void clear_outcome(Outcome *outcome)
{
    g_clear_pointer(&outcome->output, g_bytes_unref);
    g_clear_pointer(&outcome->messages, g_bytes_unref);
}

static bool run_once(const Mirror *mirror, Outcome *outcome, GError **error)
{
    g_auto(GStrv) command = build_command(mirror);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
    clear_outcome(outcome);
    if (process == NULL || !g_subprocess_communicate(process, NULL, NULL, &outcome->output,
                                                     &outcome->messages, error)) {
        return false;
    }
    outcome->succeeded = g_subprocess_get_successful(process);
    return true;
}

/* The files that the output's markers name, and that have not been copied. */
static GPtrArray *included_files(const Mirror *mirror, GBytes *output)
{
    GPtrArray *files = g_ptr_array_new();
    gsize size = 0;
    const char *next = g_bytes_get_data(output, &size);
    while (size > 0) {
        const char *newline = memchr(next, '\n', size);
        gsize length = newline != NULL ? (gsize)(newline - next) + 1 : size;
        TsLine line = {.text = next, .length = (int)length};
        const char *file = NULL;
        int number = 0;
        if (ts_line_is_marker(&line, &file, &number) && file[0] != '<' &&
            !g_str_has_prefix(file, mirror->root) && !g_hash_table_contains(mirror->copied, file) &&
            !g_ptr_array_find(files, file, NULL)) {
            g_ptr_array_add(files, (gpointer)file);
        }
        next += length;
        size -= length;
    }
    return files;
}

static bool is_unsaved(const char *path, const TsText *text)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return text->bytes != NULL && (!g_file_get_contents(path, &bytes, &size, NULL) ||
                                   size != text->size || memcmp(bytes, text->bytes, size) != 0);
}

/* Makes the job depend on each included file. Copies them all and returns true if one is unsaved.
 */
static bool copy_unsaved_includes(Mirror *mirror, GBytes *output, GError **error)
{
    TsSourceContext *context = mirror->context;
    g_autoptr(GPtrArray) files = included_files(mirror, output);
    bool any_unsaved = false;
    for (guint index = 0; index < files->len; index++) {
        const char *path = files->pdata[index];
        any_unsaved |= is_unsaved(path, context->read_file(context->owner, path));
    }
    for (guint index = 0; any_unsaved && index < files->len; index++) {
        const char *path = files->pdata[index];
        const TsText *text = context->read_file(context->owner, path);
        if (text->bytes != NULL && !copy_file(mirror, path, text, error)) {
            return false;
        }
    }
    return any_unsaved;
}

static void report_message(TsSourceContext *context, const GMatchInfo *match)
{
    static const char missing[] = ": No such file or directory";
    g_autofree char *file = g_match_info_fetch(match, 1);
    g_autofree char *line = g_match_info_fetch(match, 2);
    g_autofree char *message = g_match_info_fetch(match, 3);
    TsPosition position = {ts_intern(file), (int)g_ascii_strtoll(line, NULL, 10), 1};
    TsSpan span = ts_source_span(position, position);
    if (!g_str_has_suffix(message, missing)) {
        ts_source_error(context, "preprocessor", span, "%s", message);
        return;
    }
    message[strlen(message) - strlen(missing)] = '\0';
    /* The search makes the job depend on the places where the file may appear. */
    ts_source_find_include(context, file, message);
    ts_source_error(context, "missing-include", span, "cannot find the included file '%s'",
                    message);
}

static void report_failure(TsSourceContext *context, GBytes *messages, const GError *error)
{
    int errors_before = context->error_count;
    gsize size = 0;
    const char *bytes = messages != NULL ? g_bytes_get_data(messages, &size) : NULL;
    g_autofree char *text = g_strndup(size > 0 ? bytes : "", size);
    g_autoptr(GRegex) pattern =
        g_regex_new("^(.+?):(\\d{1,9}):(?:\\d+:)?\\s+(?:fatal )?error: (.*)$",
                    G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        report_message(context, match);
    }
    if (context->error_count == errors_before) {
        TsPosition start = {context->path, 1, 1};
        text[strcspn(text, "\n")] = '\0';
        ts_source_error(context, "preprocessor", ts_source_span(start, start),
                        "the preprocessor failed: %s", error != NULL ? error->message : text);
    }
}

GBytes *ts_preprocess(TsSourceContext *context, const TsText *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
    g_autofree char *root = g_dir_make_tmp("tessera-XXXXXX", &error);
    Mirror mirror = {context, root, copied};
    Outcome outcome = {0};
    bool must_run = root != NULL && copy_file(&mirror, context->path, text, &error);
    while (must_run) {
        must_run = run_once(&mirror, &outcome, &error) &&
                   copy_unsaved_includes(&mirror, outcome.output, &error);
    }
    if (root != NULL) {
        ts_folder_remove(root);
    }
    GBytes *output = NULL;
    if (error == NULL && outcome.succeeded) {
        output = g_steal_pointer(&outcome.output);
    } else {
        report_failure(context, outcome.messages, error);
    }
    clear_outcome(&outcome);
    return output;
}

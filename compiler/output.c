/* What a command writes: diagnostics, dumps and files, none of them over the user's sources. */
#include "compiler/output.h"

#include "compiler/render.h"
#include "compiler/trace.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool wants_colour(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && (refusal == NULL || *refusal == '\0') &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void ts_output_diagnostic(TsSnapshot *snapshot, const TsDiagnostic *diagnostic)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ts_render_diagnostic(snapshot, diagnostic, wants_colour(), text);
    fputs(text->str, stderr);
}

static void print_prediction(const TsSnapshot *snapshot, int negligible_count)
{
    const TsObstacleReport *report = ts_snapshot_value(snapshot, TS_FACT_OBSTACLES, "");
    if (report == NULL || !report->is_predicted ||
        ts_snapshot_count(snapshot, TS_SEVERITY_ERROR) > 0) {
        return;
    }
    g_autoptr(TsArena) arena = ts_arena_new();
    if (negligible_count > 0) {
        fprintf(stderr, "tessera: %d negligible obstacle%s\n", negligible_count,
                negligible_count == 1 ? " is given as a note" : "s are given as notes");
    }
    if (report->minor_loops > 0) {
        fprintf(stderr, "tessera: %d serial loop%s too little time to be listed\n",
                report->minor_loops, report->minor_loops == 1 ? " takes" : "s take");
    }
    fprintf(stderr, "tessera: predicted time %s on %d rank%s, %s in one process\n",
            ts_seconds_text(arena, report->seconds), report->ranks, report->ranks == 1 ? "" : "s",
            ts_seconds_text(arena, report->sequential_seconds));
    fprintf(stderr, "tessera: %s of the predicted work runs in parallel%s\n",
            ts_share_text(arena, report->parallel_share),
            report->assumes_blocks ? ", once its arrays are distributed in blocks" : "");
}

/* A negligible obstacle gets its headline alone. */
static void print_headline(TsSnapshot *snapshot, const TsDiagnostic *diagnostic)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ts_render_diagnostic(snapshot, diagnostic, wants_colour(), text);
    fprintf(stderr, "%.*s\n", (int)strcspn(text->str, "\n"), text->str);
}

void ts_output_messages(const TsCommandLine *line, TsSnapshot *snapshot)
{
    bool shows_all = line->command == TS_COMMAND_CHECK;
    TsMessages messages = ts_snapshot_messages(snapshot);
    int negligible_count = 0;
    TS_FOR_EACH (message, messages) {
        if (shows_all && message.obstacle != NULL && message.obstacle->is_negligible) {
            print_headline(snapshot, message.diagnostic);
            negligible_count++;
        } else if (shows_all || message.diagnostic->severity <= TS_SEVERITY_WARNING) {
            ts_output_diagnostic(snapshot, message.diagnostic);
        }
    }
    if (shows_all) {
        print_prediction(snapshot, negligible_count);
    }
    int count = ts_snapshot_count(snapshot, TS_SEVERITY_OBSTACLE);
    if (!shows_all && !line->evaluates && count > 0) {
        const char *project = line->project_file;
        fprintf(stderr,
                "tessera: %d obstacle%s to parallel speed; 'tessera check%s%s' explains %s\n",
                count, count == 1 ? "" : "s", project != NULL ? " " : "",
                project != NULL ? project : "", count == 1 ? "it" : "them");
    }
}

bool ts_output_refuse(const char *path, const char *reason, GError **error)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot write %s: %s", path, reason);
    return false;
}

bool ts_output_print(const char *text, gsize length, GError **error)
{
    if (fwrite(text, 1, length, stdout) != length || fflush(stdout) != 0) {
        return ts_output_refuse("to standard output", g_strerror(errno), error);
    }
    return true;
}

bool ts_output_dump(TsSnapshot *snapshot, TsDumpRequest request, GError **error)
{
    const char *kind = ts_fact_kind_name(request.kind);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) keys = g_string_new(NULL);
    const TsOptions *options = ts_snapshot_value(snapshot, TS_FACT_OPTIONS, "");
    TsFacts facts = ts_snapshot_facts(snapshot, request.kind);
    TS_FOR_EACH (fact, facts) {
        const char *key = fact->name.key;
        if (request.key == NULL && ts_names_contain(&options->stub_files, key)) {
            continue;
        }
        g_string_append_printf(keys, " '%s'", key);
        if (request.key == NULL || request.key == key) {
            g_string_append_printf(text, "== %s%s%s\n", kind, *key != '\0' ? ":" : "", key);
            ts_fact_dump(fact, text);
        }
    }
    if (request.key != NULL && text->len == 0) {
        return ts_usage_error(error, "the fact %s has no key '%s'; it has%s", kind, request.key,
                              keys->len > 0 ? keys->str : " none");
    }
    return ts_output_print(text->str, text->len, error);
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool is_input(TsNames inputs, const struct stat *file)
{
    TS_FOR_EACH (input, inputs) {
        if (is_same_file(file, input)) {
            return true;
        }
    }
    return false;
}

static bool is_named_like_source(const char *path)
{
    return g_regex_match_simple(
        "\\.(f|for|ftn|fpp|f77|f90|f95|f03|f08|hpf|inc|fh|h|c|stub|luc|tessera)$", path,
        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool ts_output_check_path(const TsCommandLine *line, TsSnapshot *snapshot, const char *path,
                          GError **error)
{
    TsNames inputs = {0};
    TsFacts texts = ts_snapshot_facts(snapshot, TS_FACT_TEXT);
    TS_FOR_EACH (text, texts) {
        TS_PUSH(line->arena, &inputs, text->name.key);
    }
    TS_FOR_EACH (argument, line->link_arguments) {
        TS_PUSH(line->arena, &inputs, argument);
    }
    return ts_output_check_path_among(inputs, path, error);
}

bool ts_output_is_among(TsNames inputs, const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && is_input(inputs, &file);
}

bool ts_output_check_path_among(TsNames inputs, const char *path, GError **error)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        g_autofree char *folder = g_path_get_dirname(path);
        if (errno != ENOENT || access(folder, W_OK | X_OK) != 0) {
            return ts_output_refuse(path, g_strerror(errno), error);
        }
        return true;
    }
    if (S_ISDIR(file.st_mode)) {
        return ts_output_refuse(path, g_strerror(EISDIR), error);
    }
    if (is_named_like_source(path) || is_input(inputs, &file)) {
        return ts_output_refuse(path, "that would overwrite a source file or another input", error);
    }
    return true;
}

/* In place, since the path may be a device or a link. */
bool ts_output_write(const char *path, const char *text, GError **error)
{
    FILE *file = fopen(path, "we");
    if (file == NULL) {
        return ts_output_refuse(path, g_strerror(errno), error);
    }
    bool is_written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && is_written) {
        return true;
    }
    ts_output_refuse(path, g_strerror(errno), error);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        unlink(path);
    }
    return false;
}

bool ts_output_trace(const TsCommandLine *line, TsSnapshot *snapshot, GError **error)
{
    g_autofree char *trace = ts_json_trace(snapshot);
    return ts_output_check_path(line, snapshot, line->trace_file, error) &&
           ts_output_write(line->trace_file, trace, error);
}

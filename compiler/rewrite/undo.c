/* Atomic saves, and the steps that take them back.
 *
 * A step is a numbered file that holds a GVariant: a format number, a description, and for each
 * changed file its path from the present folder, its earlier text and a checksum of its new one. */
#include "compiler/rewrite/undo.h"

#include "compiler/output.h"
#include "compiler/system/child.h"
#include "compiler/system/paths.h"
#include "engines/transform/edits/edits.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STEP_FOLDER ".tessera/undo"
#define STEP_TYPE "(uaya(ayays))"

enum {
    STEP_FORMAT = 1,
    MOST_STEPS = 100,
    STEP_DIGITS = 8,
};

static bool fail(GError **error, const char *action, const char *path, const char *reason)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot %s %s: %s", action, path, reason);
    return false;
}

/* ---- Files ---- */

static bool read_text(TsArena *arena, const char *path, TsText *text, GError **error)
{
    g_autofree char *bytes = NULL;
    if (!g_file_get_contents(path, &bytes, &text->size, NULL)) {
        return fail(error, "read", path, g_strerror(errno));
    }
    text->bytes = ts_arena_duplicate(arena, bytes, text->size + 1);
    return true;
}

static bool are_equal(TsText left, TsText right)
{
    return left.size == right.size && memcmp(left.bytes, right.bytes, left.size) == 0;
}

/* Only a privileged user can give a file away; the group may still be kept. */
static bool copy_ownership(int descriptor, const struct stat *original)
{
    return fchown(descriptor, original->st_uid, original->st_gid) == 0 ||
           fchown(descriptor, (uid_t)-1, original->st_gid) == 0;
}

/* Writes the new text beside the file that the path leads to. Returns that copy's path. */
static const char *stage(TsArena *arena, TsFileChange change, GError **error)
{
    const char *real = ts_path_real(change.path);
    struct stat original;
    if (stat(real, &original) != 0 || access(real, W_OK) != 0) {
        fail(error, "write", change.path, g_strerror(errno));
        return NULL;
    }
    char *staged = ts_arena_printf(arena, "%s/.tessera-XXXXXX", ts_path_folder(real));
    int descriptor = g_mkstemp(staged);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (file == NULL) {
        fail(error, "write in the folder of", change.path, g_strerror(errno));
        return NULL;
    }
    copy_ownership(descriptor, &original);
    bool is_written = fchmod(descriptor, original.st_mode & 07777) == 0 &&
                      fwrite(change.after.bytes, 1, change.after.size, file) == change.after.size &&
                      fflush(file) == 0 && fsync(descriptor) == 0;
    if (fclose(file) != 0 || !is_written) {
        fail(error, "write", change.path, g_strerror(errno));
        g_unlink(staged);
        return NULL;
    }
    return staged;
}

/* No file is replaced until all the new ones are written. Counts those that were. */
static bool replace_files(TsArena *arena, TsFileChanges changes, int *replaced, GError **error)
{
    TsNames staged = {0};
    bool is_well = true;
    TS_FOR_EACH (change, changes) {
        const char *path = is_well ? stage(arena, change, error) : NULL;
        is_well = path != NULL;
        if (is_well) {
            TS_PUSH(arena, &staged, path);
        }
    }
    TS_FOR_EACH (path, staged) {
        const char *target = changes.items[path_index].path;
        if (is_well && g_rename(path, ts_path_real(target)) != 0) {
            is_well = fail(error, "replace", target, g_strerror(errno));
        }
        if (is_well) {
            ++*replaced;
        } else {
            g_unlink(path);
        }
    }
    return is_well;
}

static const char *path_from_here(const char *path)
{
    return ts_path_toward(".", ts_path_real(path));
}

void ts_changes_print_diff(TsFileChanges changes, GString *out)
{
    TS_FOR_EACH (change, changes) {
        const char *path = path_from_here(change.path);
        path += g_str_has_prefix(path, "./") ? 2 : 0;
        ts_texts_print_diff(path + (path[0] == '/'), &change.before, &change.after, out);
    }
}

/* ---- Steps ---- */

/* Their paths, the oldest first. */
static TsNames list_steps(TsArena *arena)
{
    TsNames steps = {0};
    g_autoptr(GDir) entries = g_dir_open(STEP_FOLDER, 0, NULL);
    const char *name = NULL;
    while (entries != NULL && (name = g_dir_read_name(entries)) != NULL) {
        if (strlen(name) == STEP_DIGITS && strspn(name, G_CSET_DIGITS) == STEP_DIGITS) {
            TS_PUSH(arena, &steps, ts_intern_printf(STEP_FOLDER "/%s", name));
        }
    }
    ts_names_sort(&steps);
    return steps;
}

static char *checksum_of(TsText text)
{
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text.bytes, text.size);
}

static GVariant *encode_step(TsFileChanges changes, const char *description)
{
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a(ayays)"));
    TS_FOR_EACH (change, changes) {
        g_autofree char *checksum = checksum_of(change.after);
        g_variant_builder_add(&files, "(^ay@ays)", path_from_here(change.path),
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, change.before.bytes,
                                                        change.before.size, 1),
                              checksum);
    }
    return g_variant_ref_sink(g_variant_new("(u^aya(ayays))", STEP_FORMAT, description, &files));
}

/* Returns its path. */
static const char *record_step(TsNames steps, TsFileChanges changes, const char *description,
                               GError **error)
{
    guint64 latest =
        steps.count > 0 ? g_ascii_strtoull(strrchr(steps.items[steps.count - 1], '/') + 1, NULL, 10)
                        : 0;
    const char *path = ts_intern_printf(STEP_FOLDER "/%0*d", STEP_DIGITS, (int)latest + 1);
    g_autoptr(GVariant) step = encode_step(changes, description);
    if (g_mkdir_with_parents(STEP_FOLDER, 0777) != 0) {
        fail(error, "keep the earlier text for --undo in", STEP_FOLDER, g_strerror(errno));
        return NULL;
    }
    return g_file_set_contents_full(
               path, g_variant_get_data(step), (gssize)g_variant_get_size(step),
               G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error)
               ? path
               : NULL;
}

bool ts_changes_save(TsFileChanges changes, const char *description, GError **error)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    TS_FOR_EACH (change, changes) {
        TsText found = {0};
        if (!read_text(arena, change.path, &found, error)) {
            return false;
        }
        if (!are_equal(found, change.before)) {
            return fail(error, "write", change.path, "something else has changed it meanwhile");
        }
    }
    TsNames steps = list_steps(arena);
    ts_child_defer_signals();
    const char *step = record_step(steps, changes, description, error);
    int replaced = 0;
    bool is_saved = step != NULL && replace_files(arena, changes, &replaced, error);
    if (step != NULL && replaced == 0) {
        g_unlink(step);
    }
    for (int index = 0; is_saved && index + MOST_STEPS <= steps.count; index++) {
        g_unlink(steps.items[index]);
    }
    ts_child_raise_deferred_signal();
    return is_saved;
}

/* ---- Undoing ---- */

typedef struct Step {
    const char *path;
    const char *description;
    TsFileChanges changes; /* that undo it; `before` is not read yet */
    TsNames checksums;
} Step;

static bool read_step(TsArena *arena, const char *path, Step *step, GError **error)
{
    TsText text = {0};
    if (!read_text(arena, path, &text, error)) {
        return false;
    }
    g_autoptr(GBytes) bytes = g_bytes_new(text.bytes, text.size);
    g_autoptr(GVariant) record =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STEP_TYPE), bytes, FALSE));
    g_autoptr(GVariantIter) files = NULL;
    guint32 format = 0;
    const char *description = NULL;
    g_variant_get(record, "(u^&aya(ayays))", &format, &description, &files);
    if (format != STEP_FORMAT || !g_variant_is_normal_form(record) ||
        g_variant_iter_n_children(files) == 0) {
        return fail(error, "use", path, "it is damaged, or from another version of Tessera");
    }
    *step = (Step){path, .description = ts_arena_string(arena, description)};
    const char *file = NULL;
    const char *checksum = NULL;
    GVariant *earlier = NULL;
    while (g_variant_iter_next(files, "(^&ay@ay&s)", &file, &earlier, &checksum)) {
        TsFileChange change = {.path = ts_intern(file)};
        const char *contents = g_variant_get_fixed_array(earlier, &change.after.size, 1);
        change.after.bytes =
            change.after.size > 0 ? ts_arena_duplicate(arena, contents, change.after.size) : "";
        TS_PUSH(arena, &step->changes, change);
        TS_PUSH(arena, &step->checksums, ts_intern(checksum));
        g_variant_unref(earlier);
    }
    return true;
}

static bool concerns(const Step *step, TsNames files)
{
    TS_FOR_EACH (change, step->changes) {
        TS_FOR_EACH (file, files) {
            if (ts_path_real(file) == ts_path_real(change.path)) {
                return true;
            }
        }
    }
    return files.count == 0;
}

/* A file that has its earlier text again needs nothing. */
static int read_present_texts(TsArena *arena, Step *step, GError **error)
{
    for (int index = 0; index < step->changes.count; index++) {
        TsFileChange *change = &step->changes.items[index];
        if (!read_text(arena, change->path, &change->before, error)) {
            return -1;
        }
        g_autofree char *checksum = checksum_of(change->before);
        if (strcmp(checksum, step->checksums.items[index]) != 0 &&
            !are_equal(change->before, change->after)) {
            fprintf(
                stderr,
                "tessera: error: %s was changed after '%s', and undoing that would lose the "
                "change\n  help: with --diff, --undo prints the patch back to the earlier text\n",
                change->path, step->description);
            return TS_STATUS_WRONG_PROGRAM;
        }
    }
    return TS_STATUS_SUCCESS;
}

static int show(TsArena *arena, Step *step, GError **error)
{
    for (int index = 0; index < step->changes.count; index++) {
        TsFileChange *change = &step->changes.items[index];
        if (!read_text(arena, change->path, &change->before, error)) {
            return -1;
        }
    }
    g_autoptr(GString) patch = g_string_new(NULL);
    ts_changes_print_diff(step->changes, patch);
    return ts_output_print(patch->str, patch->len, error) ? TS_STATUS_SUCCESS : -1;
}

static int take_back(TsArena *arena, Step *step, GError **error)
{
    int status = read_present_texts(arena, step, error);
    if (status != TS_STATUS_SUCCESS) {
        return status;
    }
    int replaced = 0;
    ts_child_defer_signals();
    bool is_done =
        replace_files(arena, step->changes, &replaced, error) &&
        (g_unlink(step->path) == 0 || fail(error, "remove", step->path, g_strerror(errno)));
    ts_child_raise_deferred_signal();
    TS_FOR_EACH (change, step->changes) {
        if (is_done) {
            fprintf(stderr, "tessera: %s is as it was before '%s'\n", change.path,
                    step->description);
        }
    }
    return is_done ? TS_STATUS_SUCCESS : -1;
}

int ts_undo(const TsCommandLine *line, GError **error)
{
    if (line->rewrite.line != NULL || line->subject != NULL) {
        ts_usage_error(error, "--undo takes back a whole step, so it takes no rule and no --line");
        return -1;
    }
    TsNames steps = list_steps(line->arena);
    for (int index = steps.count - 1; index >= 0; index--) {
        Step step;
        if (!read_step(line->arena, steps.items[index], &step, error)) {
            return -1;
        }
        if (concerns(&step, line->options.files)) {
            return line->rewrite.wants_diff ? show(line->arena, &step, error)
                                            : take_back(line->arena, &step, error);
        }
    }
    fprintf(stderr, "tessera: error: there is nothing to undo%s in this folder\n",
            line->options.files.count > 0 ? " for these files" : "");
    return TS_STATUS_WRONG_PROGRAM;
}

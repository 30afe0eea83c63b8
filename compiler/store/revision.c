/* Matching the lines of two versions of a source. */
#include "compiler/store/revision.h"

#include "engines/transform/edits/edits.h"

#include <string.h>

/* The lines that mean something, each known by its position among them, from 1. */
typedef struct Essence {
    TsText text;
    TS_LIST(int) lines; /* by position; the first item is 0, and the last lies past the end */
} Essence;

struct TsRevision {
    Essence before;
    Essence after;
    int *matches; /* by position, the later one or 0 */
};

static bool is_comment(const char *squeezed, char first_byte, bool is_fixed_form)
{
    bool has_marker = *squeezed == '!' || (is_fixed_form && strchr("cC*", first_byte) != NULL);
    return *squeezed == '\0' ||
           (has_marker && squeezed[1] != '$' && !g_str_has_prefix(squeezed + 1, "hpf$") &&
            !g_str_has_prefix(squeezed + 1, "tsr$"));
}

static void squeeze(const char *bytes, gsize length, GString *line)
{
    char quote = '\0';
    g_string_truncate(line, 0);
    for (gsize index = 0; index < length; index++) {
        char byte = bytes[index];
        if (quote == '\0' && byte == '!' && line->len > 0) {
            break;
        }
        if (quote != '\0' || !g_ascii_isspace(byte)) {
            g_string_append_c(line, quote != '\0' ? byte : g_ascii_tolower(byte));
        }
        if (byte == quote) {
            quote = '\0';
        } else if (quote == '\0' && (byte == '"' || byte == '\'')) {
            quote = byte;
        }
    }
}

static Essence essence_of(TsArena *arena, const TsText *text, bool is_fixed_form)
{
    Essence essence = {0};
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *end = text->bytes + text->size;
    int number = 1;
    TS_PUSH(arena, &essence.lines, 0);
    const char *start = text->bytes + (g_str_has_prefix(text->bytes, "\uFEFF") ? 3 : 0);
    for (; start < end; number++) {
        const char *newline = memchr(start, '\n', (gsize)(end - start));
        gsize length = (gsize)((newline != NULL ? newline : end) - start);
        squeeze(start, length, line);
        if (!is_comment(line->str, *start, is_fixed_form)) {
            g_string_append_printf(all, "%s\n", line->str);
            TS_PUSH(arena, &essence.lines, number);
        }
        start += length + 1;
    }
    TS_PUSH(arena, &essence.lines, number);
    essence.text = (TsText){ts_arena_string(arena, all->str), all->len, NULL};
    return essence;
}

TsRevision *ts_revision_new(TsArena *arena, const char *path, const TsText *before,
                            const TsText *after)
{
    bool is_fixed_form =
        g_regex_match_simple("\\.(f|for|ftn|fpp|f77)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    TsRevision *revision = TS_NEW(arena, TsRevision);
    revision->before = essence_of(arena, before, is_fixed_form);
    revision->after = essence_of(arena, after, is_fixed_form);
    revision->matches = ts_texts_match_lines(arena, &revision->before.text, &revision->after.text);
    return revision;
}

static int end_of(const Essence *essence)
{
    return essence->lines.count - 1;
}

/* Of the first line that means something, from this one on. */
static int position_of(const Essence *essence, int line)
{
    int low = 1;
    int high = end_of(essence);
    while (low < high) {
        int middle = (low + high) / 2;
        if (essence->lines.items[middle] < line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Both ends of a text match those of the other. */
static int match_of(const TsRevision *revision, int position)
{
    return position < end_of(&revision->before) ? revision->matches[position]
                                                : end_of(&revision->after);
}

int ts_revision_line(const TsRevision *revision, int line)
{
    int position = position_of(&revision->before, line);
    bool is_there =
        position < end_of(&revision->before) && revision->before.lines.items[position] == line;
    return is_there ? revision->after.lines.items[revision->matches[position]] : 0;
}

void ts_revision_replacement(const TsRevision *revision, int line, int *first, int *last)
{
    *first = *last = ts_revision_line(revision, line);
    if (*first != 0) {
        return;
    }
    int below = position_of(&revision->before, line);
    int above = below - 1;
    while (above > 0 && match_of(revision, above) == 0) {
        above--;
    }
    while (match_of(revision, below) == 0) {
        below++;
    }
    *first = revision->after.lines.items[match_of(revision, above) + 1];
    *last = revision->after.lines.items[match_of(revision, below) - 1];
}

bool ts_revision_keeps(const TsRevision *revision, int first, int last)
{
    int start = position_of(&revision->before, first);
    int end = position_of(&revision->before, last + 1);
    for (int position = start; position < end; position++) {
        if (revision->matches[position] == 0 ||
            revision->matches[position] - revision->matches[start] != position - start) {
            return false;
        }
    }
    return true;
}

bool ts_revision_changes_anything(const TsRevision *revision)
{
    return strcmp(revision->before.text.bytes, revision->after.text.bytes) != 0;
}

void ts_run_mark_stale(TsMeasuredRun *run)
{
    for (int index = 0; index < run->sources.count; index++) {
        TsStoredSource *source = &run->sources.items[index];
        g_autofree char *folder = g_canonicalize_filename(run->folder, NULL);
        g_autofree char *path = g_canonicalize_filename(source->path, folder);
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            !g_file_get_contents(path, &bytes, &size, NULL)) {
            continue;
        }
        g_autoptr(TsArena) scratch = ts_arena_new();
        const TsRevision *revision =
            ts_revision_new(scratch, source->path, &source->text, &(TsText){bytes, size, NULL});
        source->has_changed = ts_revision_changes_anything(revision);
        TS_FOR_EACH (region, run->regions) {
            if (region->file == source->path) {
                region->is_stale = !ts_revision_keeps(revision, region->line, region->last_line);
            }
        }
    }
}

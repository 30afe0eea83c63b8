/* Splits text into lines, and maps the preprocessor's output back to the user's lines. */
#include "engines/parser/source.h"

#include <string.h>

void ts_line_reader_init(TsLineReader *reader, TsSourceContext *context, const char *file,
                         const char *bytes, gsize size, bool is_preprocessed)
{
    *reader = (TsLineReader){
        .next = bytes + ts_byte_order_mark_size(bytes, size),
        .end = bytes + size,
        .file = file,
        .number = 1,
        .context = context,
    };
    if (!ts_text_check(&(TsText){bytes, size, NULL}, file, context->diagnostics)) {
        context->error_count++;
        reader->next = reader->end;
    }
    if (is_preprocessed) {
        reader->originals = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    }
}

void ts_line_reader_clear(TsLineReader *reader)
{
    g_clear_pointer(&reader->originals, g_hash_table_unref);
}

static bool split_line(TsLineReader *reader, TsLine *line)
{
    if (reader->next >= reader->end) {
        return false;
    }
    const char *newline = memchr(reader->next, '\n', (gsize)(reader->end - reader->next));
    int length = (int)((newline != NULL ? newline : reader->end) - reader->next);
    while (length > 0 && reader->next[length - 1] == '\r') {
        length--;
    }
    *line = (TsLine){reader->next, length, reader->file, reader->number++, length, length, 0};
    reader->next = newline != NULL ? newline + 1 : reader->end;
    return true;
}

bool ts_line_is_marker(const TsLine *line, const char **file, int *number)
{
    if (line->length < 3 || line->text[0] != '#' || line->text[1] != ' ' ||
        !g_ascii_isdigit(line->text[2])) {
        return false;
    }
    g_autofree char *text = g_strndup(line->text, (gsize)line->length);
    const char *open = strchr(text, '"');
    char *close = strrchr(text, '"');
    if (open == close) {
        return false;
    }
    *close = '\0';
    g_autofree char *path = g_strcompress(open + 1);
    guint64 value = g_ascii_strtoull(text + 2, NULL, 10);
    *file = ts_intern(path);
    *number = (int)MIN(value, G_MAXINT / 2);
    return true;
}

static GArray *original_lines(TsLineReader *reader, const char *file)
{
    GArray *lines = g_hash_table_lookup(reader->originals, file);
    if (lines != NULL) {
        return lines;
    }
    lines = g_array_new(FALSE, FALSE, sizeof(TsLine));
    g_hash_table_insert(reader->originals, (gpointer)file, lines);
    const TsText *text = reader->context->read_file(reader->context->owner, file);
    if (text->bytes != NULL) {
        TsLineReader original;
        TsLine line;
        ts_line_reader_init(&original, reader->context, file, text->bytes, text->size, false);
        while (split_line(&original, &line)) {
            g_array_append_val(lines, line);
        }
    }
    return lines;
}

static void compare_with_original(TsLineReader *reader, TsLine *line)
{
    GArray *lines = original_lines(reader, line->file);
    if (line->number < 1 || (guint)line->number > lines->len) {
        return;
    }
    const TsLine *original = &g_array_index(lines, TsLine, line->number - 1);
    int shorter = MIN(line->length, original->length);
    int head = 0;
    while (head < shorter && line->text[head] == original->text[head]) {
        head++;
    }
    int tail = 0;
    while (head + tail < shorter &&
           line->text[line->length - 1 - tail] == original->text[original->length - 1 - tail]) {
        tail++;
    }
    line->original_length = original->length;
    line->same_head = head;
    line->same_tail = tail;
}

bool ts_line_reader_next(TsLineReader *reader, TsLine *line)
{
    while (split_line(reader, line)) {
        const char *file = NULL;
        int number = 0;
        if (!ts_line_is_marker(line, &file, &number)) {
            if (reader->originals != NULL && line->length > 0) {
                compare_with_original(reader, line);
            }
            return true;
        }
        /* In a file that was preprocessed beforehand, the lines at hand are the user's text. */
        if (reader->originals != NULL) {
            reader->file = file;
            reader->number = number;
        }
    }
    return false;
}

TsPosition ts_line_position(const TsLine *line, int offset)
{
    if (offset >= line->length - line->same_tail) {
        offset += line->original_length - line->length;
    } else if (offset >= line->same_head) {
        int last_changed = line->original_length - line->same_tail - 1;
        offset = MAX(line->same_head, MIN(offset, last_changed));
    }
    return (TsPosition){line->file, line->number, offset + 1};
}

void ts_line_warn_ignored(TsSourceContext *context, const TsLine *line, const char *message)
{
    TsSpan span =
        ts_source_span(ts_line_position(line, 0), ts_line_position(line, line->length - 1));
    ts_diagnose(context->diagnostics, TS_SEVERITY_WARNING, "ignored-line", span, "%s", message);
}

bool ts_is_directive_origin(const TsOptions *options, const char *letters)
{
    return g_ascii_strncasecmp(letters, "hpf$", 4) == 0 ||
           ((options->shares || options->checks_sharing) &&
            g_ascii_strncasecmp(letters, "tsr$", 4) == 0);
}

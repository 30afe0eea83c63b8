/* Diagnostics as text: the headline, source lines with labelled spans, then cost and help. */
#include "compiler/render.h"

#include <string.h>

enum {
    TAB_WIDTH = 8,
    LONGEST_EXCERPT = 200, /* bytes shown of one line */
    EXCERPT_LEAD = 40,     /* of them, before the first mark */
    LEAST_GUTTER = 3,
};

static const char bold[] = "\033[1m";
static const char blue[] = "\033[1;34m";
static const char *const severity_colours[] = {"\033[1;31m", "\033[1;35m", "\033[1;33m",
                                               "\033[1;36m"};

/* A labelled span. `start` and `end` (excluded) count cells on the screen from 0. */
typedef struct Mark {
    TsLocation location;
    const char *text;
    bool is_primary;
    int start;
    int end;
} Mark;

typedef struct Renderer {
    TsSnapshot *snapshot;
    GString *out;
    bool has_colour;
    const char *severity_colour;
    int gutter;
    int cell; /* where the row of marks has got to */
} Renderer;

/* Appends the character that starts `bytes`, or a stand-in. Returns its length in bytes, and
 * moves `*cell` on by its width. */
static gsize append_character(GString *out, const char *bytes, gsize length, int *cell)
{
    if (g_ascii_isprint(bytes[0])) {
        g_string_append_c(out, bytes[0]);
        (*cell)++;
        return 1;
    }
    if (bytes[0] == '\t') {
        int width = TAB_WIDTH - *cell % TAB_WIDTH;
        g_string_append_printf(out, "%*s", width, "");
        *cell += width;
        return 1;
    }
    gunichar character = g_utf8_get_char_validated(bytes, (gssize)length);
    bool is_valid = g_unichar_validate(character);
    if (!is_valid || !g_unichar_isprint(character)) {
        g_string_append(out, "\uFFFD");
        (*cell)++;
    } else {
        g_string_append_unichar(out, character);
        *cell += g_unichar_iszerowidth(character) ? 0 : 1 + (g_unichar_iswide(character) ? 1 : 0);
    }
    return is_valid ? (gsize)g_unichar_to_utf8(character, NULL) : 1;
}

void ts_render_printable(const char *bytes, gsize length, GString *out)
{
    int cell = 0;
    for (gsize done = 0; done < length;) {
        done += append_character(out, bytes + done, length - done, &cell);
    }
}

/* `colour` may be NULL. A text of several lines continues at `indent`. */
static void append_text(Renderer *renderer, const char *colour, const char *text, int indent)
{
    bool is_coloured = renderer->has_colour && colour != NULL;
    g_string_append(renderer->out, is_coloured ? colour : "");
    int cell = 0;
    for (const char *end = text + strlen(text); text < end;) {
        if (*text == '\n') {
            g_string_append_printf(renderer->out, "\n%*s", indent, "");
            text++;
        } else {
            text += append_character(renderer->out, text, (gsize)(end - text), &cell);
        }
    }
    g_string_append(renderer->out, is_coloured ? "\033[0m" : "");
}

static void append_place(Renderer *renderer, TsLocation location)
{
    g_autofree char *place = NULL;
    if (location.file == NULL || location.line < 1) {
        place = g_strdup_printf("%s:", location.file != NULL ? location.file : "tessera");
    } else {
        place = g_strdup_printf("%s:%d:%d:", location.file, location.line, MAX(location.column, 1));
    }
    append_text(renderer, bold, place, 0);
}

static void append_headline(Renderer *renderer, const TsDiagnostic *diagnostic, TsLocation location)
{
    append_place(renderer, location);
    g_autofree char *severity = g_strdup_printf(" %s: ", ts_severity_name(diagnostic->severity));
    append_text(renderer, renderer->severity_colour, severity, 0);
    append_text(renderer, bold, diagnostic->message, 2);
    g_string_append_printf(renderer->out, " [%s]\n", diagnostic->code);
}

/* `line` is 0 beside marks. */
static void begin_row(Renderer *renderer, int line)
{
    g_autofree char *gutter = line > 0 ? g_strdup_printf("%*d |", renderer->gutter, line)
                                       : g_strdup_printf("%*s |", renderer->gutter, "");
    append_text(renderer, blue, gutter, 0);
    g_string_append_c(renderer->out, ' ');
    renderer->cell = 0;
}

/* Widens the marks that cover the `size` bytes at `offset`, which lie from `start` to `end`. */
static void place_marks(Mark *marks, int count, gsize offset, gsize size, int start, int end)
{
    for (int index = 0; index < count; index++) {
        TsLocation location = marks[index].location;
        if ((gint64)(offset + size) < location.column) {
            marks[index].start = end;
        } else if (location.end_line > location.line || (gint64)offset < location.end_column) {
            marks[index].start = MIN(marks[index].start, start);
            marks[index].end = end;
        }
        marks[index].end = MAX(marks[index].end, marks[index].start + 1);
    }
}

/* Shows the line, or the part of a long one around its first mark, and places the marks. */
static void append_source(Renderer *renderer, const char *bytes, gsize length, Mark *marks,
                          int count)
{
    begin_row(renderer, marks[0].location.line);
    gsize offset = 0;
    int cell = 0;
    if (length > LONGEST_EXCERPT && marks[0].location.column > EXCERPT_LEAD) {
        offset = MIN((gsize)marks[0].location.column, length) - EXCERPT_LEAD;
        g_string_append(renderer->out, "...");
        cell = 3;
    }
    for (gsize stop = MIN(length, offset + LONGEST_EXCERPT); offset < stop;) {
        int start = cell;
        gsize size = append_character(renderer->out, bytes + offset, length - offset, &cell);
        place_marks(marks, count, offset, size, start, cell);
        offset += size;
    }
    g_string_append(renderer->out, offset < length ? "...\n" : "\n");
}

static const char *colour_of(const Renderer *renderer, const Mark *mark)
{
    return mark->is_primary ? renderer->severity_colour : blue;
}

static void append_at(Renderer *renderer, int cell, const Mark *mark, const char *text)
{
    for (int blank = renderer->cell; blank < cell; blank++) {
        g_string_append_c(renderer->out, ' ');
    }
    renderer->cell = MAX(cell, renderer->cell) + (int)strlen(text);
    append_text(renderer, colour_of(renderer, mark), text, renderer->gutter + 3 + cell);
}

/* The mark to draw in a cell: the narrowest, so that one inside another shows. */
static const Mark *mark_at(const Mark *marks, int count, int cell)
{
    const Mark *found = NULL;
    for (const Mark *mark = marks; mark < marks + count; mark++) {
        if (mark->start <= cell && cell < mark->end &&
            (found == NULL || mark->end - mark->start < found->end - found->start)) {
            found = mark;
        }
    }
    return found;
}

static bool has_text(const Mark *mark)
{
    return mark->text != NULL && mark->text[0] != '\0';
}

/* The last label stands beside the underlines, and each other one below its own. */
static void append_marks(Renderer *renderer, const Mark *marks, int count)
{
    begin_row(renderer, 0);
    int end = 0;
    for (int index = 0; index < count; index++) {
        end = MAX(end, marks[index].end);
    }
    for (int cell = 0; cell < end; cell++) {
        const Mark *mark = mark_at(marks, count, cell);
        if (mark != NULL) {
            append_at(renderer, cell, mark, mark->is_primary ? "^" : "-");
        }
    }
    if (has_text(&marks[count - 1])) {
        append_at(renderer, renderer->cell + 1, &marks[count - 1], marks[count - 1].text);
    }
    g_string_append_c(renderer->out, '\n');

    for (int index = count - 2; index >= 0; index--) {
        if (!has_text(&marks[index])) {
            continue;
        }
        begin_row(renderer, 0);
        for (const Mark *earlier = marks; earlier->start < marks[index].start; earlier++) {
            if (has_text(earlier) && earlier->start >= renderer->cell) {
                append_at(renderer, earlier->start, earlier, "|");
            }
        }
        append_at(renderer, marks[index].start, &marks[index], marks[index].text);
        g_string_append_c(renderer->out, '\n');
    }
}

static void append_footnote(Renderer *renderer, const char *title, const char *text)
{
    if (text != NULL) {
        g_string_append(renderer->out, "  ");
        append_text(renderer, bold, title, 0);
        g_string_append_c(renderer->out, ' ');
        append_text(renderer, NULL, text, 3 + (int)strlen(title));
        g_string_append_c(renderer->out, '\n');
    }
}

/* The marks all start on one line. `shown_file` is the file that the reader has in mind. */
static void append_line(Renderer *renderer, Mark *marks, int count, const char *shown_file)
{
    TsLocation location = marks[0].location;
    gsize length = 0;
    const char *bytes = ts_snapshot_line(renderer->snapshot, location.file, location.line, &length);
    if (location.file != NULL && location.file != shown_file) {
        g_string_append(renderer->out, "  in ");
        append_place(renderer, location);
        g_string_append_c(renderer->out, '\n');
    }
    if (bytes != NULL) {
        append_source(renderer, bytes, length, marks, count);
        append_marks(renderer, marks, count);
        return;
    }
    for (int index = 0; index < count; index++) {
        append_footnote(renderer, "note:", has_text(&marks[index]) ? marks[index].text : NULL);
    }
}

typedef struct MarkOrder {
    const TsSnapshot *snapshot;
    const char *first_file;
} MarkOrder;

static int compare_marks(gconstpointer first, gconstpointer second, gpointer data)
{
    const MarkOrder *order = data;
    TsLocation left = ((const Mark *)first)->location;
    TsLocation right = ((const Mark *)second)->location;
    if ((left.file == order->first_file) != (right.file == order->first_file)) {
        return left.file == order->first_file ? -1 : 1;
    }
    return ts_snapshot_compare_locations(order->snapshot, left, right);
}

static GArray *sorted_marks(const TsSnapshot *snapshot, const TsDiagnostic *diagnostic,
                            TsLocation headline)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    TS_FOR_EACH (label, diagnostic->labels) {
        Mark mark = {ts_snapshot_locate(snapshot, label.span), label.text, label_index == 0, 0, 1};
        g_array_append_val(marks, mark);
    }
    if (marks->len == 0) {
        Mark mark = {headline, NULL, true, 0, 1};
        g_array_append_val(marks, mark);
    }
    MarkOrder order = {snapshot, headline.file};
    g_array_sort_with_data(marks, compare_marks, &order);
    return marks;
}

static bool share_line(const Mark *first, const Mark *second)
{
    return first->location.file == second->location.file &&
           first->location.line == second->location.line;
}

void ts_render_diagnostic(TsSnapshot *snapshot, const TsDiagnostic *diagnostic, bool has_colour,
                          GString *out)
{
    Renderer renderer = {snapshot,     out, has_colour, severity_colours[diagnostic->severity],
                         LEAST_GUTTER, 0};
    TsLocation headline = ts_snapshot_locate(snapshot, diagnostic->span);
    append_headline(&renderer, diagnostic, headline);

    g_autoptr(GArray) sorted = sorted_marks(snapshot, diagnostic, headline);
    Mark *marks = (Mark *)sorted->data;
    int count = (int)sorted->len;
    for (int index = 0; index < count; index++) {
        int digits = g_snprintf(NULL, 0, "%d", marks[index].location.line);
        renderer.gutter = MAX(renderer.gutter, digits + 1);
    }
    for (int first = 0, next = 0; first < count; first = next) {
        while (next < count && share_line(&marks[first], &marks[next])) {
            next++;
        }
        append_line(&renderer, marks + first, next - first,
                    first > 0 ? marks[first - 1].location.file : headline.file);
    }
    append_footnote(&renderer, "cost:", diagnostic->cost);
    append_footnote(&renderer, "help:", diagnostic->help);
}

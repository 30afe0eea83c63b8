/* The lines of a page: what the preprocessor does to them, and what those without code are. */
#include "engines/transform/edits/page.h"

#include "engines/parser/source.h"

#include <string.h>

enum {
    LONGEST_SENTINEL = 5
};

bool ts_text_is_fixed_form(const TsUnitText *source)
{
    return ts_source_is_fixed_form(
        &(TsSourceContext){.path = source->place->file, .options = source->options});
}

bool ts_line_is_fence(const TsPageLine *line)
{
    return line->kind >= TS_PAGE_FIXED;
}

static int skip_blanks(const char *bytes, TsStretch stretch)
{
    while (stretch.start < stretch.end && g_ascii_isspace(bytes[stretch.start])) {
        stretch.start++;
    }
    return stretch.start;
}

/* The offset of the character that makes the line a comment, or -1. */
static int find_comment_mark(const char *bytes, TsStretch line, bool is_fixed_form)
{
    int first = skip_blanks(bytes, line);
    if (first == line.end) {
        return -1;
    }
    if (is_fixed_form && first == line.start && strchr("cC*", bytes[first]) != NULL) {
        return first;
    }
    bool is_continuation = is_fixed_form && first == line.start + TS_FIXED_MARGIN - 1;
    return bytes[first] == '!' && !is_continuation ? first : -1;
}

static TsPageLine line_from(const TsText *text, int start)
{
    const char *newline = memchr(text->bytes + start, '\n', text->size - (gsize)start);
    int end = newline != NULL ? (int)(newline - text->bytes) : (int)text->size;
    TsPageLine line = {.stretch = {start, end}, .next = end + (newline != NULL)};
    while (line.stretch.end > start && text->bytes[line.stretch.end - 1] == '\r') {
        line.stretch.end--;
    }
    return line;
}

TsNames ts_text_lines_above(TsArena *arena, const TsUnitText *source, TsSpan statement)
{
    const TsText *text = source->text;
    bool is_fixed_form = ts_text_is_fixed_form(source);
    bool is_in_unit = statement.anchor != NULL && strpbrk(statement.anchor, "./") == NULL;
    int wanted = is_in_unit ? source->place->line + statement.line : 0;
    int start = (int)ts_byte_order_mark_size(text->bytes, text->size);
    int run_start = start;
    for (int number = 1; number < wanted && start < (int)text->size; number++) {
        TsPageLine line = line_from(text, start);
        bool is_code = skip_blanks(text->bytes, line.stretch) < line.stretch.end &&
                       text->bytes[start] != '#' &&
                       find_comment_mark(text->bytes, line.stretch, is_fixed_form) < 0;
        start = line.next;
        run_start = is_code ? start : run_start;
    }
    TsNames lines = {0};
    while (run_start < start) {
        TsPageLine line = line_from(text, run_start);
        if (skip_blanks(text->bytes, line.stretch) < line.stretch.end) {
            TS_PUSH(
                arena, &lines,
                ts_intern_printf("%.*s", line.stretch.end - run_start, text->bytes + run_start));
        }
        run_start = line.next;
    }
    return lines;
}

/* ---- The preprocessor ---- */

static const TsText *read_own_file(void *page, const char *path)
{
    static const TsText none = {0};
    const TsUnitText *source = ((const TsPage *)page)->source;
    return path == source->place->file ? source->text : &none;
}

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

static void note_macros(const TsPage *page, TsPageLine *line, const TsLine *output)
{
    TsStretch macros = {line->stretch.start + output->same_head,
                        line->stretch.end - output->same_tail};
    if (macros.start >= macros.end && output->length == output->original_length) {
        return;
    }
    while (macros.start > line->stretch.start && is_name_character(page->bytes[macros.start - 1])) {
        macros.start--;
    }
    while (macros.end < line->stretch.end && is_name_character(page->bytes[macros.end])) {
        macros.end++;
    }
    line->macros = macros;
}

static void compare_with_output(TsPage *page, const TsExpansion *expansion)
{
    TsDiagnostics ignored = {.arena = page->arena};
    TsSourceContext context = {.path = page->source->place->file,
                               .options = page->source->options,
                               .diagnostics = &ignored,
                               .read_file = read_own_file,
                               .owner = page};
    for (int index = 0; index < page->lines.count; index++) {
        page->lines.items[index].is_dropped = true;
    }
    TsLineReader reader;
    TsLine output;
    ts_line_reader_init(&reader, &context, context.path, expansion->preprocessed, expansion->size,
                        true);
    while (ts_line_reader_next(&reader, &output)) {
        if (output.file == context.path && output.number >= 1 &&
            output.number <= page->lines.count &&
            skip_blanks(output.text, (TsStretch){0, output.length}) < output.length) {
            page->lines.items[output.number - 1].is_dropped = false;
            note_macros(page, &page->lines.items[output.number - 1], &output);
        }
    }
    ts_line_reader_clear(&reader);
}

void ts_page_split_lines(TsPage *page)
{
    const TsText *text = page->source->text;
    int start = (int)ts_byte_order_mark_size(text->bytes, text->size);
    while (start < (int)text->size) {
        TsPageLine line = line_from(text, start);
        TS_PUSH(page->arena, &page->lines, line);
        start = line.next;
    }
    const TsExpansion *expansion = page->source->expansion;
    if (expansion != NULL && expansion->preprocessed != NULL) {
        compare_with_output(page, expansion);
    }
}

/* ---- Lines without code ---- */

/* In lower case, with no blanks. */
static char *squeezed(const TsPage *page, TsStretch stretch)
{
    GString *text = g_string_new(NULL);
    for (int offset = stretch.start; offset < stretch.end; offset++) {
        if (!g_ascii_isspace(page->bytes[offset])) {
            g_string_append_c(text, g_ascii_tolower(page->bytes[offset]));
        }
    }
    return g_string_free(text, FALSE);
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

static bool continues_directive(const TsPage *page, int index, int mark)
{
    const TsPageLine *above = index > 0 ? &page->lines.items[index - 1] : NULL;
    if (above == NULL || above->kind < TS_PAGE_LEADING || above->kind == TS_PAGE_HIDDEN) {
        return false;
    }
    if (page->is_fixed_form) {
        int sixth = mark + LONGEST_SENTINEL;
        return sixth < page->lines.items[index].stretch.end &&
               strchr(" \t0", page->bytes[sixth]) == NULL;
    }
    g_autofree char *text = squeezed(page, above->stretch);
    return matches(".[^!]*&(!|$)", text);
}

static TsPageLineKind kind_of_openmp(const char *directive)
{
    if (!matches("(end)?(parallel|target|teams|distribute|kernels|serial|task|master|masked)*"
                 "(do|loop|simd|atomic)",
                 directive)) {
        return TS_PAGE_FIXED;
    }
    return g_str_has_prefix(directive, "end") ? TS_PAGE_TRAILING : TS_PAGE_LEADING;
}

static TsPageLineKind kind_of_comment(const TsPage *page, int index, int mark)
{
    TsStretch rest = {mark + 1, page->lines.items[index].stretch.end};
    g_autofree char *sentinel =
        g_ascii_strdown(page->bytes + rest.start, MIN(rest.end - rest.start, LONGEST_SENTINEL - 1));
    if (strcmp(sentinel, "ocl ") == 0 || strcmp(sentinel, "ibm*") == 0) {
        return TS_PAGE_LEADING;
    }
    if (strchr(sentinel, '$') == NULL) {
        return TS_PAGE_COMMENT;
    }
    if (strcmp(sentinel, "$omp") == 0 || strcmp(sentinel, "$acc") == 0) {
        g_autofree char *text = squeezed(page, rest);
        return continues_directive(page, index, mark) ? page->lines.items[index - 1].kind
                                                      : kind_of_openmp(text + strlen(sentinel));
    }
    if (matches("\\$[ \t&0-9]", sentinel) &&
        skip_blanks(page->bytes, (TsStretch){mark + 2, rest.end}) < rest.end) {
        return TS_PAGE_HIDDEN;
    }
    return matches("(?!hpf)[a-z]{3}\\$|\\$xmp", sentinel) ? TS_PAGE_LEADING : TS_PAGE_COMMENT;
}

/* A conditional that holds nothing but comments and directives goes with those. */
static void settle_conditional(TsPage *page, int first, int last)
{
    TsPageLineKind kind = TS_PAGE_COMMENT;
    for (int index = first + 1; index < last; index++) {
        const TsPageLine *line = &page->lines.items[index];
        if (line->kind == TS_PAGE_CODE || ts_line_is_fence(line)) {
            return;
        }
        kind = MAX(kind, line->kind);
    }
    kind = kind == TS_PAGE_COMMENT ? TS_PAGE_FIXED : kind;
    for (int index = first; index <= last; index++) {
        page->lines.items[index].kind = kind;
    }
}

/* `open` holds the lines of the conditionals that are open. */
static void classify_preprocessor_line(TsPage *page, int index, GArray *open)
{
    TsPageLine *line = &page->lines.items[index];
    g_autofree char *text = squeezed(page, line->stretch);
    line->kind = matches("#(if|el|endif)", text) ? TS_PAGE_HIDDEN : TS_PAGE_FIXED;
    line->is_include = g_str_has_prefix(text, "#include");
    if (g_str_has_prefix(text, "#if")) {
        g_array_append_val(open, index);
    } else if (g_str_has_prefix(text, "#endif") && open->len > 0) {
        settle_conditional(page, g_array_index(open, int, open->len - 1), index);
        g_array_set_size(open, open->len - 1);
    }
}

static void classify_line(TsPage *page, int index, GArray *open)
{
    TsPageLine *line = &page->lines.items[index];
    int mark = find_comment_mark(page->bytes, line->stretch, page->is_fixed_form);
    if (line->is_include) {
        line->kind = TS_PAGE_FIXED;
    } else if (skip_blanks(page->bytes, line->stretch) == line->stretch.end) {
        line->kind = TS_PAGE_BLANK;
    } else if (mark >= 0) {
        line->kind = kind_of_comment(page, index, mark);
    } else if (page->bytes[line->stretch.start] == '#') {
        classify_preprocessor_line(page, index, open);
    } else { /* what is not dropped is a sequence number or a lone semicolon */
        line->kind = line->is_dropped ? TS_PAGE_HIDDEN : TS_PAGE_COMMENT;
    }
}

void ts_page_classify_lines(TsPage *page)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(int));
    for (int index = 0; index < page->lines.count; index++) {
        if (page->lines.items[index].kind != TS_PAGE_CODE) {
            classify_line(page, index, open);
            page->lines.items[index].macros = (TsStretch){0};
        }
        page->lines.items[index].conditionals = (int)open->len;
    }
    for (int index = 1; index < page->lines.count; index++) {
        const TsPageLine *above = &page->lines.items[index - 1];
        page->lines.items[index].zone = above->zone + ts_line_is_fence(above);
    }
}

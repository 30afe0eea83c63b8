/* Cuts a rule file into tokens. */
#include "engines/transform/language/reader.h"

#include "ir/given.h"

#include <string.h>

typedef struct Scanner {
    TsRuleReader *reader;
    const char *next;
    TsSpan place;
    int brackets;
} Scanner;

static void push(Scanner *scanner, TsRuleTokenKind kind, const char *text, gsize length)
{
    TsSpan span = scanner->place;
    span.end_line = span.line;
    span.end_column = span.column + MAX((int)length, 1) - 1;
    TS_PUSH(scanner->reader->arena, &scanner->reader->tokens,
            ((TsRuleToken){kind, ts_intern(text), span, scanner->next, scanner->next + length}));
}

/* Text that is pasted from a page may have no-break spaces. */
static gsize blank_length(const char *text)
{
    static const char no_break_space[] = "\xC2\xA0";
    return strncmp(text, no_break_space, strlen(no_break_space)) == 0 ? strlen(no_break_space)
                                                                      : g_ascii_isspace(*text) != 0;
}

static gsize scan_text(Scanner *scanner)
{
    gsize length = strcspn(scanner->next + 1, "\"\r\n");
    g_autofree char *text = g_strndup(scanner->next + 1, length);
    bool is_closed = scanner->next[length + 1] == '"';
    push(scanner, TS_RULE_TOKEN_TEXT, text, length + 1 + is_closed);
    if (!is_closed) {
        ts_diagnose(scanner->reader->diagnostics, TS_SEVERITY_ERROR, "rule-syntax", scanner->place,
                    "this text has no closing quote");
    }
    return length + 1 + is_closed;
}

static gsize scan_word(Scanner *scanner)
{
    bool is_number = g_ascii_isdigit(*scanner->next);
    gsize length = strspn(scanner->next,
                          is_number ? G_CSET_DIGITS : G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    g_autofree char *text = g_ascii_strdown(scanner->next, (gssize)length);
    if (strcmp(text, "enddo") == 0 || strcmp(text, "endif") == 0) { /* two words, as in Fortran */
        length = strlen("end");
        text[length] = '\0';
    }
    push(scanner, is_number ? TS_RULE_TOKEN_NUMBER : TS_RULE_TOKEN_WORD, text, length);
    return length;
}

static gsize scan_sign(Scanner *scanner)
{
    static const char *const long_signs[] = {"...", "==", "/=", "<=", ">=", "**"};
    const char *next = scanner->next;
    gsize length = 1;
    for (gsize index = 0; index < G_N_ELEMENTS(long_signs); index++) {
        length = g_str_has_prefix(next, long_signs[index]) ? strlen(long_signs[index]) : length;
    }
    while ((next[length] & 0xC0) == 0x80) { /* the rest of a letter in UTF-8 */
        length++;
    }
    g_autofree char *text = g_strndup(next, length);
    scanner->brackets += (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
    push(scanner, TS_RULE_TOKEN_SIGN, text, length);
    return length;
}

/* Whether the next line that is not blank or a comment begins so. */
static bool is_followed_by(const Scanner *scanner, const char *pattern)
{
    enum {
        LONGEST_START = 40
    };
    const char *next = scanner->next;
    while (blank_length(next) > 0 || *next == '!') {
        next += *next == '!' ? strcspn(next, "\r\n") : blank_length(next);
    }
    g_autofree char *start = g_strndup(next, LONGEST_START);
    return g_regex_match_simple(pattern, start, G_REGEX_RAW | G_REGEX_CASELESS,
                                G_REGEX_MATCH_ANCHORED);
}

static void end_line(Scanner *scanner)
{
    TsRuleReader *reader = scanner->reader;
    const TsRuleToken *last =
        reader->tokens.count > 0 ? &reader->tokens.items[reader->tokens.count - 1] : NULL;
    if (last != NULL && last->kind == TS_RULE_TOKEN_SIGN && *last->text == '&') {
        reader->tokens.count--;
    } else if (last != NULL && last->kind != TS_RULE_TOKEN_LINE_END &&
               !is_followed_by(scanner, "(and|or|where|unless)\\b|else[ \t]*\"") &&
               (scanner->brackets <= 0 ||
                is_followed_by(scanner, "(require|action|ensure|end)\\b"))) {
        push(scanner, TS_RULE_TOKEN_LINE_END, "", 0);
        scanner->brackets = 0;
    }
}

static gsize scan_token(Scanner *scanner)
{
    char letter = *scanner->next;
    if (letter == '\n' || (letter == '\r' && scanner->next[1] != '\n')) {
        end_line(scanner);
        scanner->place.line++;
        scanner->place.column = 0;
        return 1;
    }
    if (letter == '!') {
        return strcspn(scanner->next, "\r\n");
    }
    if (letter == '"') {
        return scan_text(scanner);
    }
    if (g_ascii_isalnum(letter)) {
        return scan_word(scanner);
    }
    gsize blank = blank_length(scanner->next);
    return blank > 0 ? blank : scan_sign(scanner);
}

TsRuleReader ts_rule_reader_new(TsArena *arena, TsDiagnostics *diagnostics, TsSpan start,
                                const char *text)
{
    TsRuleReader reader = {.arena = arena, .diagnostics = diagnostics};
    Scanner scanner = {&reader, text + ts_byte_order_mark_size(text, strlen(text)), start, 0};
    while (*scanner.next != '\0') {
        gsize length = scan_token(&scanner);
        scanner.next += length;
        scanner.place.column += (int)length;
        scanner.place.end_line = scanner.place.line;
        scanner.place.end_column = scanner.place.column;
    }
    scanner.brackets = 0;
    end_line(&scanner);
    push(&scanner, TS_RULE_TOKEN_END, "", 0);
    return reader;
}

const TsRuleToken *ts_rule_peek(const TsRuleReader *reader, int ahead)
{
    return &reader->tokens.items[MIN(reader->next + ahead, reader->tokens.count - 1)];
}

const TsRuleToken *ts_rule_take(TsRuleReader *reader)
{
    const TsRuleToken *token = ts_rule_peek(reader, 0);
    reader->next += token->kind != TS_RULE_TOKEN_END;
    return token;
}

bool ts_rule_sees(const TsRuleReader *reader, const char *text)
{
    const TsRuleToken *token = ts_rule_peek(reader, 0);
    return token->kind != TS_RULE_TOKEN_TEXT && strcmp(token->text, text) == 0;
}

bool ts_rule_accept(TsRuleReader *reader, const char *text)
{
    bool is_there = !reader->has_failed && ts_rule_sees(reader, text);
    reader->next += is_there;
    return is_there;
}

void ts_rule_fail(TsRuleReader *reader, const char *wanted)
{
    const TsRuleToken *token = ts_rule_peek(reader, 0);
    const char *found =
        token->kind == TS_RULE_TOKEN_END ? "the end of the file" : "the end of the line";
    if (token->kind < TS_RULE_TOKEN_LINE_END) {
        found = ts_arena_printf(reader->arena, "`%s`", token->text);
    }
    if (!reader->has_failed) {
        static const char *const other_quotes[] = {"'", "\u2018", "\u201C", "\u201E", NULL};
        TsDiagnostic *error = ts_diagnose(reader->diagnostics, TS_SEVERITY_ERROR, "rule-syntax",
                                          token->span, "expected %s, but found %s", wanted, found);
        if (token->kind == TS_RULE_TOKEN_SIGN && g_strv_contains(other_quotes, token->text)) {
            ts_diagnostic_help(reader->diagnostics, error,
                               "a text stands in straight double quotes: \"like this\"");
        }
    }
    reader->has_failed = true;
}

void ts_rule_expect(TsRuleReader *reader, const char *text)
{
    if (!ts_rule_accept(reader, text)) {
        ts_rule_fail(reader, ts_arena_printf(reader->arena, "`%s`", text));
    }
}

const char *ts_rule_expect_kind(TsRuleReader *reader, TsRuleTokenKind kind, const char *wanted)
{
    if (reader->has_failed || ts_rule_peek(reader, 0)->kind != kind) {
        ts_rule_fail(reader, wanted);
        return ts_intern("");
    }
    return ts_rule_take(reader)->text;
}

void ts_rule_end_line(TsRuleReader *reader)
{
    if (ts_rule_peek(reader, 0)->kind < TS_RULE_TOKEN_LINE_END) {
        ts_rule_fail(reader, "the end of the line");
    }
    while (ts_rule_take(reader)->kind < TS_RULE_TOKEN_LINE_END) {
    }
    reader->has_failed = false;
}

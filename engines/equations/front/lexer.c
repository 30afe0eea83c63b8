/* The tokens of a .luc file. */
#include "engines/equations/front/syntax.h"

#include "ir/given.h"

#include <math.h>
#include <string.h>

static const char *const keywords[] = {"and",  "asa",   "dimension", "else", "end",  "fby",
                                       "fi",   "first", "if",        "next", "not",  "or",
                                       "prev", "then",  "where",     "wvr",  "upon", NULL};
/* Each before those that start it. */
static const char *const symbols[] = {"==", "!=", "<=", ">=", "**", "/=", "<", ">", "=", "+", "-",
                                      "*",  "/",  "%",  "(",  ")",  ",",  ";", "#", "@", "."};

static TsSpan span_from(const TsLexer *lexer, const char *start)
{
    return (TsSpan){lexer->file, lexer->line, (int)(start - lexer->line_start) + 1, lexer->line,
                    (int)(MAX(lexer->next, start + 1) - lexer->line_start)};
}

bool ts_lexer_start(TsLexer *lexer, const char *file, const TsText *text,
                    TsDiagnostics *diagnostics)
{
    if (!ts_text_check(text, file, diagnostics)) {
        return false;
    }
    *lexer = (TsLexer){.diagnostics = diagnostics,
                       .file = file,
                       .next = text->bytes + ts_byte_order_mark_size(text->bytes, text->size),
                       .end = text->bytes + text->size,
                       .line = 1};
    lexer->line_start = lexer->next;
    return true;
}

static void skip_blanks(TsLexer *lexer)
{
    while (lexer->next < lexer->end) {
        if (lexer->next[0] == '/' && lexer->next[1] == '/') {
            const char *end = memchr(lexer->next, '\n', (gsize)(lexer->end - lexer->next));
            lexer->next = end != NULL ? end : lexer->end;
        } else if (!g_ascii_isspace(*lexer->next)) {
            return;
        } else if (*lexer->next++ == '\n') {
            lexer->line++;
            lexer->line_start = lexer->next;
        }
    }
}

static TsToken finished(const TsLexer *lexer, TsTokenKind kind, const char *start)
{
    g_autofree char *text = g_strndup(start, (gsize)(lexer->next - start));
    return (TsToken){.kind = kind, .text = ts_intern(text), .span = span_from(lexer, start)};
}

static TsToken read_word(TsLexer *lexer)
{
    const char *start = lexer->next;
    while (g_ascii_isalnum(*lexer->next) || *lexer->next == '_') {
        lexer->next++;
    }
    TsToken token = finished(lexer, TS_TOKEN_NAME, start);
    g_autofree char *lower = g_ascii_strdown(token.text, -1);
    if (g_strv_contains(keywords, lower)) {
        token.kind = TS_TOKEN_SYMBOL;
        token.text = ts_intern(lower);
    } else if (strcmp(lower, "true") == 0 || strcmp(lower, "false") == 0) {
        token.kind = TS_TOKEN_LITERAL;
        token.type = TS_VALUE_LOGICAL;
        token.datum.integer = lower[0] == 't';
    }
    return token;
}

static void skip_digits(TsLexer *lexer)
{
    lexer->next += strspn(lexer->next, G_CSET_DIGITS);
}

static TsToken read_number(TsLexer *lexer)
{
    const char *start = lexer->next;
    skip_digits(lexer);
    const char *whole_end = lexer->next;
    if (*lexer->next == '.') {
        lexer->next++;
        skip_digits(lexer);
    }
    char mark = g_ascii_tolower(*lexer->next);
    if (mark == 'e' || mark == 'd') {
        int digit = lexer->next[1] == '+' || lexer->next[1] == '-' ? 2 : 1;
        if (g_ascii_isdigit(lexer->next[digit])) {
            lexer->next += digit;
            skip_digits(lexer);
        }
    }
    TsToken token = finished(lexer, TS_TOKEN_LITERAL, start);
    bool fits = false;
    if (lexer->next == whole_end) {
        token.type = TS_VALUE_INTEGER;
        fits = g_ascii_string_to_signed(token.text, 10, 0, G_MAXINT64, &token.datum.integer, NULL);
    } else {
        g_autofree char *text = g_strdelimit(g_strdup(token.text), "dD", 'e');
        token.type = TS_VALUE_REAL;
        token.datum.real = g_ascii_strtod(text, NULL);
        fits = isfinite(token.datum.real);
    }
    if (!fits) {
        token.kind = TS_TOKEN_INVALID;
        ts_diagnose(lexer->diagnostics, TS_SEVERITY_ERROR, "syntax", token.span,
                    "this number is too large for a 64-bit %s", ts_value_type_name(token.type));
    }
    return token;
}

static TsToken reject_character(TsLexer *lexer)
{
    const char *start = lexer->next;
    gunichar character = g_utf8_get_char_validated(start, lexer->end - start);
    bool is_valid = g_unichar_validate(character);
    lexer->next = is_valid ? g_utf8_next_char(start) : start + 1;
    TsToken token = finished(lexer, TS_TOKEN_INVALID, start);
    TsDiagnostic *error = NULL;
    if (g_ascii_isgraph(*start)) {
        error = ts_diagnose(lexer->diagnostics, TS_SEVERITY_ERROR, "syntax", token.span,
                            "the character '%c' has no meaning in equations", *start);
    } else {
        error = ts_diagnose(lexer->diagnostics, TS_SEVERITY_ERROR, "syntax", token.span,
                            is_valid ? "the character U+%04X may stand only in a comment"
                                     : "the byte 0x%02X may stand only in a comment",
                            is_valid ? character : (guchar)*start);
    }
    if (*start == '!') {
        ts_diagnostic_help(lexer->diagnostics, error,
                           "a comment starts with //; negation is 'not'");
    }
    return token;
}

TsToken ts_lexer_next(TsLexer *lexer)
{
    skip_blanks(lexer);
    const char *start = lexer->next;
    if (start == lexer->end) {
        return finished(lexer, TS_TOKEN_END, start);
    }
    if (g_ascii_isalpha(*start)) {
        return read_word(lexer);
    }
    if (g_ascii_isdigit(*start) || (*start == '.' && g_ascii_isdigit(start[1]))) {
        return read_number(lexer);
    }
    for (gsize index = 0; index < G_N_ELEMENTS(symbols); index++) {
        if (strncmp(start, symbols[index], strlen(symbols[index])) == 0) {
            lexer->next += strlen(symbols[index]);
            return finished(lexer, TS_TOKEN_SYMBOL, start);
        }
    }
    return reject_character(lexer);
}

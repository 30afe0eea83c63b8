/* Parses the terms of a rule, a function to a production. */
#include "engines/transform/language/reader.h"

#include <string.h>

static TsRuleTerm *new_term(const TsRuleReader *reader, TsRuleTermKind kind)
{
    TsRuleTerm *term = TS_NEW(reader->arena, TsRuleTerm);
    term->kind = kind;
    term->span = ts_rule_peek(reader, 0)->span;
    return term;
}

static void add_operand(const TsRuleReader *reader, TsRuleTerm *term, TsRuleTerm *operand)
{
    TS_PUSH(reader->arena, &term->operands, operand);
}

static void read_operands(TsRuleReader *reader, TsRuleTerm *term, const char *closing)
{
    if (!ts_rule_accept(reader, closing)) {
        do {
            add_operand(reader, term, ts_rule_read_term(reader));
        } while (ts_rule_accept(reader, ","));
        ts_rule_expect(reader, closing);
    }
}

static void add_plain_text(TsRuleReader *reader, TsRuleTerm *term, const char *text, gsize length)
{
    TsRuleTerm *plain = new_term(reader, TS_RULE_TERM_TEXT);
    plain->name = ts_intern_printf("%.*s", (int)length, text);
    add_operand(reader, term, plain);
}

/* "the loop over {outer.index}" */
static TsRuleTerm *read_text(TsRuleReader *reader)
{
    TsRuleTerm *term = new_term(reader, TS_RULE_TERM_TEXT);
    const char *whole = ts_rule_take(reader)->text;
    term->name = whole;
    for (const char *rest = whole; strchr(whole, '{') != NULL && *rest != '\0';) {
        const char *opening = strchrnul(rest, '{');
        const char *closing = strchrnul(opening, '}');
        add_plain_text(reader, term, rest, (gsize)(opening - rest));
        if (*opening != '\0') {
            TsSpan start = term->span;
            start.column += (int)(opening - whole) + 2;
            const char *inside =
                ts_arena_printf(reader->arena, "%.*s", (int)(closing - opening), opening + 1);
            TsRuleReader inner =
                ts_rule_reader_new(reader->arena, reader->diagnostics, start, inside);
            add_operand(reader, term, ts_rule_read_term(&inner));
            ts_rule_expect(&inner, "}");
        }
        rest = *closing != '\0' ? closing + 1 : closing;
    }
    return term;
}

static TsRuleTerm *read_sum(TsRuleReader *reader);

/* NAME in LIST [where CONDITION] */
static void read_binding(TsRuleReader *reader, TsRuleTerm *term)
{
    term->name = ts_rule_expect_kind(reader, TS_RULE_TOKEN_WORD, "a name");
    ts_rule_expect(reader, "in");
    add_operand(reader, term, read_sum(reader));
    bool has_test = ts_rule_accept(reader, term->kind == TS_RULE_TERM_EVERY ? "has" : "where");
    if (!has_test && term->kind == TS_RULE_TERM_EVERY) {
        ts_rule_fail(reader, "`has`");
    }
    add_operand(reader, term, has_test ? ts_rule_read_term(reader) : NULL);
}

static TsRuleTerm *read_list(TsRuleReader *reader)
{
    TsRuleTerm *term = new_term(reader, TS_RULE_TERM_LIST);
    ts_rule_take(reader);
    TsRuleTerm *first = ts_rule_read_term(reader);
    if (ts_rule_accept(reader, "for")) {
        term->kind = TS_RULE_TERM_COLLECT;
        read_binding(reader, term);
    }
    add_operand(reader, term, first);
    while (term->kind == TS_RULE_TERM_LIST && ts_rule_accept(reader, ",")) {
        add_operand(reader, term, ts_rule_read_term(reader));
    }
    ts_rule_expect(reader, "]");
    return term;
}

static TsRuleTerm *read_primary(TsRuleReader *reader)
{
    TsRuleTokenKind kind = ts_rule_peek(reader, 0)->kind;
    if (kind == TS_RULE_TOKEN_TEXT) {
        return read_text(reader);
    }
    if (!reader->has_failed && ts_rule_sees(reader, "[")) {
        return read_list(reader);
    }
    if (ts_rule_accept(reader, "(")) {
        TsRuleTerm *inner = ts_rule_read_term(reader);
        ts_rule_expect(reader, ")");
        return inner;
    }
    TsRuleTerm *term =
        new_term(reader, kind == TS_RULE_TOKEN_NUMBER ? TS_RULE_TERM_NUMBER : TS_RULE_TERM_NAME);
    if (kind == TS_RULE_TOKEN_NUMBER) {
        if (!g_ascii_string_to_signed(ts_rule_peek(reader, 0)->text, 10, 0, G_MAXINT32,
                                      &term->number, NULL)) {
            ts_rule_fail(reader, "a smaller number");
        }
        ts_rule_take(reader);
        return term;
    }
    term->name = ts_rule_expect_kind(reader, TS_RULE_TOKEN_WORD, "a value");
    if (ts_rule_accept(reader, "(")) {
        term->kind = TS_RULE_TERM_CALL;
        read_operands(reader, term, ")");
    }
    return term;
}

static TsRuleTerm *read_field(TsRuleReader *reader)
{
    TsRuleTerm *term = read_primary(reader);
    while (ts_rule_accept(reader, ".")) {
        TsRuleTerm *field = new_term(reader, TS_RULE_TERM_CALL);
        field->name = ts_rule_expect_kind(reader, TS_RULE_TOKEN_WORD, "the name of a property");
        add_operand(reader, field, term);
        term = field;
    }
    return term;
}

typedef TsRuleTerm *(*Production)(TsRuleReader *reader);

static TsRuleTerm *read_operator(TsRuleReader *reader, TsRuleTermKind kind, TsRuleTerm *left,
                                 Production read_right)
{
    TsRuleTerm *term = new_term(reader, kind);
    if (++reader->depth > TS_RULE_MAX_DEPTH) {
        ts_rule_fail(reader, "a simpler term");
        return term;
    }
    term->name = ts_rule_take(reader)->text;
    if (left != NULL) {
        add_operand(reader, term, left);
    }
    add_operand(reader, term, read_right(reader));
    return term;
}

static TsRuleTerm *read_chain(TsRuleReader *reader, TsRuleTermKind kind, const char *const *signs,
                              Production read_operand)
{
    int depth = reader->depth;
    TsRuleTerm *term = read_operand(reader);
    while (!reader->has_failed && ts_rule_peek(reader, 0)->kind != TS_RULE_TOKEN_TEXT &&
           g_strv_contains(signs, ts_rule_peek(reader, 0)->text)) {
        term = read_operator(reader, kind, term, read_operand);
    }
    reader->depth = depth;
    return term;
}

/* As in Fortran, a power binds more tightly than a sign, and from the right. */
static TsRuleTerm *read_signed(TsRuleReader *reader)
{
    if (ts_rule_sees(reader, "-")) {
        return read_operator(reader, TS_RULE_TERM_CALL, NULL, read_signed);
    }
    TsRuleTerm *term = read_field(reader);
    return !reader->has_failed && ts_rule_sees(reader, "**")
               ? read_operator(reader, TS_RULE_TERM_CALL, term, read_signed)
               : term;
}

static TsRuleTerm *read_product(TsRuleReader *reader)
{
    return read_chain(reader, TS_RULE_TERM_CALL, (const char *[]){"*", "/", NULL}, read_signed);
}

static TsRuleTerm *read_sum(TsRuleReader *reader)
{
    return read_chain(reader, TS_RULE_TERM_CALL, (const char *[]){"+", "-", NULL}, read_product);
}

static TsRuleTerm *read_test(TsRuleReader *reader)
{
    static const struct {
        const char *word;
        TsRuleTermKind kind;
    } quantifiers[] = {
        {"no", TS_RULE_TERM_NO}, {"some", TS_RULE_TERM_SOME}, {"every", TS_RULE_TERM_EVERY}};
    for (gsize index = 0; index < G_N_ELEMENTS(quantifiers); index++) {
        if (ts_rule_sees(reader, quantifiers[index].word)) {
            TsRuleTerm *term = new_term(reader, quantifiers[index].kind);
            ts_rule_take(reader);
            read_binding(reader, term);
            return term;
        }
    }
    if (ts_rule_sees(reader, "not")) {
        return read_operator(reader, TS_RULE_TERM_NOT, NULL, read_test);
    }
    return read_chain(reader, TS_RULE_TERM_CALL,
                      (const char *[]){"==", "/=", "<", "<=", ">", ">=", "in", NULL}, read_sum);
}

static TsRuleTerm *read_conjunction(TsRuleReader *reader)
{
    return read_chain(reader, TS_RULE_TERM_AND, (const char *[]){"and", NULL}, read_test);
}

TsRuleTerm *ts_rule_read_term(TsRuleReader *reader)
{
    if (reader->depth >= TS_RULE_MAX_DEPTH) {
        ts_rule_fail(reader, "a simpler term");
        return new_term(reader, TS_RULE_TERM_NUMBER);
    }
    reader->depth++;
    TsRuleTerm *term =
        read_chain(reader, TS_RULE_TERM_OR, (const char *[]){"or", NULL}, read_conjunction);
    reader->depth--;
    return term;
}

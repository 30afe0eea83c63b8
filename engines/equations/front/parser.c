/* The grammar of equations, by recursive descent. After an error it goes on at the next
 * definition. */
#include "engines/equations/front/syntax.h"

#include <string.h>

enum {
    MOST_NESTING = 2000,
    MOST_HEIGHT = 10000,
    MOST_TOKENS = 1000000,
    MOST_ERRORS = 100,
};

typedef struct Parser {
    TsArena *arena;
    TsLexer lexer;
    TsToken token;
    TsSpan previous;
    int nesting;
    int token_count;
    bool is_lost; /* since an error in the present definition; nothing more is reported */
    bool is_abandoned;
} Parser;

typedef TsPhrase *(*Production)(Parser *parser);

static TsPhrase *parse_expression(Parser *parser);
static TsPhrase *parse_unary(Parser *parser);

static void abandon(Parser *parser, int limit, const char *what)
{
    if (!parser->is_abandoned) {
        ts_diagnose(parser->lexer.diagnostics, TS_SEVERITY_ERROR, "limit", parser->token.span,
                    "more than %d %s, which is Tessera's limit", limit, what);
    }
    parser->is_abandoned = parser->is_lost = true;
    parser->token.kind = TS_TOKEN_END;
}

static TsToken advance(Parser *parser)
{
    TsToken token = parser->token;
    if (parser->is_abandoned) {
        return token;
    }
    parser->previous = token.span;
    parser->token = ts_lexer_next(&parser->lexer);
    parser->is_lost = parser->is_lost || parser->token.kind == TS_TOKEN_INVALID;
    if (++parser->token_count > MOST_TOKENS) {
        abandon(parser, MOST_TOKENS, "words and signs in a file of equations");
    } else if (parser->lexer.diagnostics->list.count > MOST_ERRORS) {
        abandon(parser, MOST_ERRORS, "errors");
    }
    return token;
}

static bool is_at(const Parser *parser, const char *symbol)
{
    return parser->token.kind == TS_TOKEN_SYMBOL && strcmp(parser->token.text, symbol) == 0;
}

static bool is_at_any(const Parser *parser, const char *const *symbols)
{
    return !parser->is_lost && parser->token.kind == TS_TOKEN_SYMBOL &&
           g_strv_contains(symbols, parser->token.text);
}

static bool accept(Parser *parser, const char *symbol)
{
    if (parser->is_lost || !is_at(parser, symbol)) {
        return false;
    }
    advance(parser);
    return true;
}

static const char *advice_at(const Parser *parser)
{
    static const char *const advice[][2] = {
        {"=", "two values are compared with ==; a definition ends with ;"},
        {"/=", "'not equal' is written !="},
        {"**", "there is no power operator; multiply, or use exp and log"},
    };
    for (gsize index = 0; index < G_N_ELEMENTS(advice); index++) {
        if (is_at(parser, advice[index][0])) {
            return advice[index][1];
        }
    }
    return NULL;
}

/* NULL if an error has been reported for this definition. */
static TsDiagnostic *complain(Parser *parser, const char *expected)
{
    if (parser->is_lost) {
        return NULL;
    }
    parser->is_lost = true;
    TsToken token = parser->token;
    bool is_end = token.kind == TS_TOKEN_END;
    /* What is missing at the end of a line is reported there. */
    bool is_behind = parser->previous.anchor != NULL &&
                     (is_end || (expected[0] == '\'' && token.span.line > parser->previous.line));
    TsDiagnostic *error = ts_diagnose(
        parser->lexer.diagnostics, TS_SEVERITY_ERROR, "syntax",
        is_behind ? parser->previous : token.span, "expected %s, but found %s", expected,
        is_end ? "the end of the file" : ts_arena_printf(parser->arena, "'%.40s'", token.text));
    error->help = advice_at(parser);
    return error;
}

static void expect(Parser *parser, const char *symbol, const TsToken *opening)
{
    if (accept(parser, symbol)) {
        return;
    }
    TsDiagnostic *error = complain(parser, ts_arena_printf(parser->arena, "'%s'", symbol));
    if (error != NULL && opening != NULL) {
        ts_diagnostic_label(parser->lexer.diagnostics, error, error->span, "'%s' is missing",
                            symbol);
        ts_diagnostic_label(parser->lexer.diagnostics, error, opening->span, "for this '%s'",
                            opening->text);
    }
}

static TsToken expect_name(Parser *parser, const char *what)
{
    if (parser->is_lost || parser->token.kind != TS_TOKEN_NAME) {
        complain(parser, what);
        return parser->token;
    }
    return advance(parser);
}

static TsPhrase *new_phrase(Parser *parser, TsPhraseKind kind, TsToken token)
{
    TsPhrase *phrase = TS_NEW(parser->arena, TsPhrase);
    *phrase = (TsPhrase){.kind = kind, .span = token.span, .token = token};
    return phrase;
}

static TsPhrase *add_operand(Parser *parser, TsPhrase *phrase, TsPhrase *operand)
{
    bool comes_first =
        operand->span.line < phrase->span.line ||
        (operand->span.line == phrase->span.line && operand->span.column < phrase->span.column);
    phrase->span = ts_span_join(comes_first ? operand->span : phrase->span, parser->previous);
    TS_PUSH(parser->arena, &phrase->operands, operand);
    phrase->height = MAX(phrase->height, operand->height + 1);
    if (phrase->height > MOST_HEIGHT) {
        abandon(parser, MOST_HEIGHT, "operators in a row");
    }
    return phrase;
}

/* An operator, with its dimension if it takes one. */
static TsPhrase *parse_operator(Parser *parser, TsPhraseKind kind)
{
    TsPhrase *phrase = new_phrase(parser, kind, advance(parser));
    if (kind != TS_PHRASE_INTENSION) {
        return phrase;
    }
    if (!accept(parser, ".")) {
        complain(parser,
                 ts_arena_printf(parser->arena, "a dimension, as in %s.d", phrase->token.text));
    }
    phrase->dimension = expect_name(parser, "the name of a dimension");
    phrase->span = ts_span_join(phrase->span, parser->previous);
    return phrase;
}

static TsPhrase *nested(Parser *parser, Production production)
{
    if (++parser->nesting > MOST_NESTING) {
        abandon(parser, MOST_NESTING, "levels of nested expressions");
    }
    TsPhrase *phrase = parser->is_abandoned ? new_phrase(parser, TS_PHRASE_NAME, parser->token)
                                            : production(parser);
    parser->nesting--;
    return phrase;
}

static TsPhrase *parse_chain(Parser *parser, TsPhraseKind kind, const char *const *operators,
                             Production operand)
{
    TsPhrase *left = operand(parser);
    while (is_at_any(parser, operators)) {
        TsPhrase *phrase = add_operand(parser, parse_operator(parser, kind), left);
        left = add_operand(parser, phrase, operand(parser));
    }
    return left;
}

static TsPhrase *parse_if(Parser *parser)
{
    TsPhrase *phrase = parse_operator(parser, TS_PHRASE_OPERATION);
    static const char *const closers[] = {"then", "else", "fi"};
    for (gsize index = 0; index < G_N_ELEMENTS(closers); index++) {
        TsPhrase *part = nested(parser, parse_expression);
        expect(parser, closers[index], &phrase->token);
        add_operand(parser, phrase, part);
    }
    return phrase;
}

static TsPhrase *parse_name(Parser *parser)
{
    TsPhrase *phrase = new_phrase(parser, TS_PHRASE_NAME, advance(parser));
    TsToken opening = parser->token;
    if (!accept(parser, "(")) {
        return phrase;
    }
    phrase->kind = TS_PHRASE_CALL;
    for (bool has_more = !is_at(parser, ")"); has_more; has_more = accept(parser, ",")) {
        add_operand(parser, phrase, nested(parser, parse_expression));
    }
    expect(parser, ")", &opening);
    phrase->span = ts_span_join(phrase->span, parser->previous);
    return phrase;
}

static TsPhrase *parse_primary(Parser *parser)
{
    TsToken first = parser->token;
    if (parser->is_lost) {
        return new_phrase(parser, TS_PHRASE_NAME, first);
    }
    if (first.kind == TS_TOKEN_LITERAL) {
        return new_phrase(parser, TS_PHRASE_LITERAL, advance(parser));
    }
    if (first.kind == TS_TOKEN_NAME) {
        return parse_name(parser);
    }
    if (is_at(parser, "#")) {
        return parse_operator(parser, TS_PHRASE_INTENSION);
    }
    if (is_at(parser, "if")) {
        return parse_if(parser);
    }
    if (accept(parser, "(")) {
        TsPhrase *inner = nested(parser, parse_expression);
        expect(parser, ")", &first);
        inner->span = ts_span_join(first.span, parser->previous);
        return inner;
    }
    TsDiagnostic *error = complain(parser, "an expression");
    static const char *const looser[] = {"-", "not", "first", "next", "prev", NULL};
    if (error != NULL && first.kind == TS_TOKEN_SYMBOL && g_strv_contains(looser, first.text)) {
        error->help = "this operator binds more loosely than the one before it; add parentheses";
    }
    return new_phrase(parser, TS_PHRASE_NAME, first);
}

static TsPhrase *parse_at(Parser *parser)
{
    return parse_chain(parser, TS_PHRASE_INTENSION, (const char *[]){"@", NULL}, parse_primary);
}

static TsPhrase *parse_unary(Parser *parser)
{
    bool is_step = is_at_any(parser, (const char *[]){"first", "next", "prev", NULL});
    if (!is_step && !is_at_any(parser, (const char *[]){"-", NULL})) {
        return parse_at(parser);
    }
    TsPhrase *phrase = parse_operator(parser, is_step ? TS_PHRASE_INTENSION : TS_PHRASE_OPERATION);
    return add_operand(parser, phrase, nested(parser, parse_unary));
}

static TsPhrase *parse_product(Parser *parser)
{
    return parse_chain(parser, TS_PHRASE_OPERATION, (const char *[]){"*", "/", "%", NULL},
                       parse_unary);
}

static TsPhrase *parse_sum(Parser *parser)
{
    return parse_chain(parser, TS_PHRASE_OPERATION, (const char *[]){"+", "-", NULL},
                       parse_product);
}

static TsPhrase *parse_comparison(Parser *parser)
{
    return parse_chain(parser, TS_PHRASE_OPERATION,
                       (const char *[]){"==", "!=", "<", "<=", ">", ">=", NULL}, parse_sum);
}

static TsPhrase *parse_negation(Parser *parser)
{
    if (!is_at_any(parser, (const char *[]){"not", NULL})) {
        return parse_comparison(parser);
    }
    TsPhrase *phrase = parse_operator(parser, TS_PHRASE_OPERATION);
    return add_operand(parser, phrase, nested(parser, parse_negation));
}

static TsPhrase *parse_conjunction(Parser *parser)
{
    return parse_chain(parser, TS_PHRASE_OPERATION, (const char *[]){"and", NULL}, parse_negation);
}

static TsPhrase *parse_disjunction(Parser *parser)
{
    return parse_chain(parser, TS_PHRASE_OPERATION, (const char *[]){"or", NULL},
                       parse_conjunction);
}

static TsPhrase *parse_sequence(Parser *parser)
{
    TsPhrase *left = parse_chain(parser, TS_PHRASE_INTENSION,
                                 (const char *[]){"wvr", "asa", "upon", NULL}, parse_disjunction);
    if (!is_at_any(parser, (const char *[]){"fby", NULL})) {
        return left;
    }
    TsPhrase *phrase = add_operand(parser, parse_operator(parser, TS_PHRASE_INTENSION), left);
    return add_operand(parser, phrase, nested(parser, parse_sequence));
}

static void parse_names(Parser *parser, const char *what, TsTokens *names)
{
    do {
        TS_PUSH(parser->arena, names, expect_name(parser, what));
    } while (accept(parser, ","));
}

static TsDefinition *parse_definition(Parser *parser)
{
    TsDefinition *definition = TS_NEW(parser->arena, TsDefinition);
    definition->name = expect_name(parser, "a definition, 'dimension' or 'end'");
    TsToken opening = parser->token;
    definition->is_function = accept(parser, "(");
    if (definition->is_function && !accept(parser, ")")) {
        parse_names(parser, "the name of an argument", &definition->parameters);
        expect(parser, ")", &opening);
    }
    expect(parser, "=", NULL);
    definition->body = nested(parser, parse_expression);
    return definition;
}

/* Goes past the next semicolon of this `where`, or to its `end`. */
static void recover(Parser *parser)
{
    int depth = 0;
    while (parser->token.kind != TS_TOKEN_END &&
           (depth > 0 || !(is_at(parser, ";") || is_at(parser, "end")))) {
        depth += is_at(parser, "where") - is_at(parser, "end");
        advance(parser);
    }
    parser->is_lost = parser->token.kind == TS_TOKEN_END;
    accept(parser, ";");
}

static TsPhrase *parse_where(Parser *parser, TsPhrase *subject)
{
    TsPhrase *phrase = add_operand(parser, parse_operator(parser, TS_PHRASE_WHERE), subject);
    while (parser->token.kind != TS_TOKEN_END && !is_at(parser, "end")) {
        if (accept(parser, "dimension")) {
            parse_names(parser, "the name of a dimension", &phrase->dimensions);
        } else {
            TS_PUSH(parser->arena, &phrase->definitions, parse_definition(parser));
        }
        if (!is_at(parser, "end")) {
            expect(parser, ";", NULL);
        }
        if (parser->is_lost) {
            recover(parser);
        }
    }
    expect(parser, "end", &phrase->token);
    phrase->span = subject->span;
    return phrase;
}

static TsPhrase *parse_expression(Parser *parser)
{
    TsPhrase *phrase = parse_sequence(parser);
    while (is_at_any(parser, (const char *[]){"where", NULL})) {
        phrase = parse_where(parser, phrase);
    }
    return phrase;
}

TsPhrase *ts_phrase_parse(TsArena *arena, const char *file, const TsText *text,
                          TsDiagnostics *diagnostics)
{
    Parser parser = {.arena = arena};
    if (!ts_lexer_start(&parser.lexer, file, text, diagnostics)) {
        return NULL;
    }
    advance(&parser);
    TsPhrase *program = parse_expression(&parser);
    accept(&parser, ";");
    if (parser.token.kind != TS_TOKEN_END) {
        bool is_definition = is_at(&parser, "=");
        TsDiagnostic *error = complain(&parser, "an operator or the end of the program");
        if (error != NULL && is_definition) {
            error->help = "a program is one expression; its definitions follow it, between 'where' "
                          "and 'end'";
        }
    }
    return ts_diagnostics_have_error(diagnostics) ? NULL : program;
}

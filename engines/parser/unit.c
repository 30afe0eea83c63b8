/* Program units and procedures: their headers, their parts and their END. */
#include "engines/parser/parser.h"

#include <string.h>

static const char *const prefix_keywords[] = {
    "pure", "impure", "elemental", "recursive", "non_recursive", "module", NULL,
};

static const char *const unit_keywords[] = {
    [TS_SYNTAX_PROGRAM] = "program",
    [TS_SYNTAX_SUBROUTINE] = "subroutine",
    [TS_SYNTAX_FUNCTION] = "function",
    [TS_SYNTAX_MODULE] = "module",
    [TS_SYNTAX_SUBMODULE] = "submodule",
    [TS_SYNTAX_BLOCK_DATA] = "block data",
    [TS_SYNTAX_SEPARATE_PROCEDURE] = "procedure",
};

/* Passes over one prefix without reporting anything. */
static bool skip_prefix(TsParser *parser)
{
    static const char *const types[] = {
        "integer", "real",  "complex", "logical",    "character",      "double precision",
        "byte",    "type(", "class(",  "extrinsic(", "double complex", NULL,
    };
    if (ts_accept_any_word(parser, prefix_keywords) != NULL) {
        return true;
    }
    if (ts_accept_any_word(parser, types) == NULL) {
        return false;
    }
    if (ts_accept(parser, "*")) {
        parser->cursor = ts_skip_digits(parser, parser->cursor);
    }
    if (ts_peek(parser) == '(') {
        parser->cursor = ts_skip_group(parser, parser->cursor);
    }
    return true;
}

/* After FUNCTION: tells it from `REAL FUNCTIONS(10)` and `INTEGER FUNCTION, K`. */
static bool at_function_name(const TsParser *parser)
{
    int offset = ts_skip_name(parser, parser->cursor);
    const char *after = parser->text + offset;
    if (offset == parser->cursor) {
        return false;
    }
    return !parser->is_fixed_form || parser->keyword->parse != ts_parse_declaration ||
           (after[0] == '(' && (g_ascii_isalpha(after[1]) || after[1] == ')') &&
            ts_find_outside(parser, offset, ",") < 0) ||
           (after[0] == '*' && g_str_has_suffix(after, ")"));
}

bool ts_at_procedure_header(TsParser *parser)
{
    if (parser->keyword->parse == ts_parse_assignment || parser->statement->is_directive) {
        return false;
    }
    int saved = parser->cursor;
    parser->cursor = 0;
    bool has_prefix = true;
    while (has_prefix) {
        has_prefix = skip_prefix(parser);
    }
    bool is_header =
        (parser->keyword->parse != ts_parse_declaration && ts_accept_word(parser, "subroutine")) ||
        (ts_accept_word(parser, "function") && at_function_name(parser));
    parser->cursor = saved;
    return is_header;
}

/* EXTRINSIC(HPF_LOCAL), or the same as EXTRINSIC(LANGUAGE='HPF', MODEL='LOCAL'). */
static TsSyntax *parse_extrinsic_kind(TsParser *parser)
{
    TsSyntax *name = ts_open(parser, TS_SYNTAX_NAME, NULL);
    const TsSyntax *arguments =
        ts_add_parenthesized(parser, ts_new_list(parser), ts_parse_argument);
    if (ts_syntax_child(arguments, 0)->kind == TS_SYNTAX_NAME) {
        return ts_syntax_child(arguments, 0);
    }
    g_autofree char *language = g_strdup("hpf");
    g_autofree char *model = g_strdup("global");
    TS_FOR_EACH (argument, arguments->children) {
        bool has_keyword = argument->kind == TS_SYNTAX_KEYWORD;
        const TsSyntax *value = has_keyword ? ts_syntax_child(argument, 0) : argument;
        bool is_language =
            has_keyword ? strcmp(argument->text, "language") == 0 : argument_index == 0;
        bool is_model = has_keyword ? strcmp(argument->text, "model") == 0 : argument_index == 1;
        if (value->kind != TS_SYNTAX_STRING || (!is_language && !is_model)) {
            ts_fail_at(parser, "unsupported", argument->span,
                       "EXTRINSIC is supported only with a literal LANGUAGE and MODEL");
            break;
        }
        char **part = is_language ? &language : &model;
        g_free(*part);
        *part = g_strstrip(g_ascii_strdown(value->text + 1, (gssize)strlen(value->text) - 2));
    }
    name->text = strcmp(model, "global") == 0 ? ts_intern(language)
                                              : ts_intern_printf("%s_%s", language, model);
    return ts_close(parser, name);
}

/* NULL if there is none. */
static TsSyntax *parse_prefix(TsParser *parser)
{
    TsSyntax *node = ts_open(parser, TS_SYNTAX_ATTRIBUTE, NULL);
    const char *keyword = ts_accept_any_word(parser, prefix_keywords);
    if (keyword != NULL) {
        node->text = ts_intern(keyword);
    } else if (ts_accept_word(parser, "extrinsic(")) {
        node->text = ts_intern("extrinsic");
        ts_add(parser, node, parse_extrinsic_kind(parser));
    } else if (ts_add(parser, node, ts_parse_type(parser)) != NULL) {
        node->text = ts_intern("type");
    } else {
        return NULL;
    }
    return ts_close(parser, node);
}

static TsSyntax *parse_dummy(TsParser *parser)
{
    return ts_peek(parser) == '*' ? ts_parse_star(parser) : ts_parse_name(parser);
}

/* A unit or an entry, with empty prefixes, dummies and result. */
static TsSyntax *open_unit(TsParser *parser, TsSyntaxKind kind)
{
    TsSyntax *node = ts_open_statement(parser, kind, NULL);
    ts_add(parser, node, ts_new_list(parser));
    ts_add(parser, node, ts_new_list(parser));
    ts_add(parser, node, NULL);
    return node;
}

static void add_signature(TsParser *parser, TsSyntax *node)
{
    node->text = ts_take_name(parser);
    if (ts_peek(parser) == '*') {
        ts_fail_unsupported(parser, "lengths after a function's name");
    } else if (ts_peek(parser) == '(') {
        ts_add_arguments(parser, ts_syntax_child(node, TS_UNIT_DUMMIES), parse_dummy);
    }
    while (true) {
        TsSyntax *binding = ts_at(parser, "bind(") ? ts_parse_attribute(parser) : NULL;
        if (binding != NULL) {
            ts_add(parser, ts_syntax_child(node, TS_UNIT_PREFIXES), binding);
        } else if (node->kind != TS_SYNTAX_SUBROUTINE && ts_accept(parser, "result(")) {
            node->children.items[TS_UNIT_RESULT] = ts_parse_name(parser);
            ts_expect(parser, ")");
        } else {
            return;
        }
    }
}

TsSyntax *ts_parse_entry(TsParser *parser)
{
    TsSyntax *node = open_unit(parser, TS_SYNTAX_ENTRY);
    const TsSyntax *owner = parser->construct->node;
    if (owner->kind != TS_SYNTAX_SUBROUTINE && owner->kind != TS_SYNTAX_FUNCTION) {
        ts_fail_at(parser, "misplaced-statement", node->span,
                   "ENTRY belongs in a subroutine or function, outside any construct");
    }
    add_signature(parser, node);
    return node;
}

static void check_end_of_unit(TsParser *parser, const TsSyntax *unit)
{
    const char *keyword = unit_keywords[unit->kind];
    g_autofree char *expected = g_strconcat("end ", keyword, NULL);
    if (ts_keyword_is(parser, "end")) {
        return;
    }
    if (!ts_keyword_is(parser, expected)) {
        g_autofree char *upper = g_ascii_strup(expected, -1);
        ts_fail_at(parser, "mismatched-name", ts_span_between(parser, 0, parser->cursor),
                   "expected %s", upper);
    } else if (!ts_at_end(parser)) {
        const TsSyntax *name = ts_parse_name(parser);
        if (unit->text == NULL) {
            ts_fail_at(parser, "mismatched-name", name->span, "the %s has no name", keyword);
        } else if (name->text != unit->text && unit->text[0] != '\0') {
            ts_fail_at(parser, "mismatched-name", name->span, "the %s is named '%s', not '%s'",
                       keyword, unit->text, name->text);
        }
    }
}

static TsSyntax *parse_end_of_unit(TsParser *parser, TsConstruct *construct)
{
    const TsSyntax *unit = construct->node;
    TsSyntax *end = ts_open_statement(parser, TS_SYNTAX_END, NULL);
    if (parser->keyword->role == TS_ROLE_END && parser->keyword->family == TS_FAMILY_UNIT) {
        check_end_of_unit(parser, unit);
        construct->is_valid &= ts_end_statement(parser, NULL);
    } else {
        ts_source_error(parser->context, "missing-end", unit->span, "this %s has no END",
                        unit_keywords[unit->kind]);
        construct->is_valid = false;
        end->span = unit->span;
        end->label = 0;
    }
    return end;
}

static TsSyntax *parse_unit_parts(TsParser *parser, TsConstruct *construct);

static TsSyntax *parse_after_header(TsParser *parser, TsSyntax *node)
{
    TsConstruct construct;
    ts_begin_construct(parser, &construct, TS_FAMILY_UNIT, node);
    if (!construct.is_valid) {
        /* They may hold unfinished expressions. */
        ts_syntax_child(node, TS_UNIT_PREFIXES)->children.count = 0;
    }
    return parse_unit_parts(parser, &construct);
}

static TsSyntax *parse_separate_procedure(TsParser *parser)
{
    TsSyntax *node = open_unit(parser, TS_SYNTAX_SEPARATE_PROCEDURE);
    node->text = ts_take_name(parser);
    return parse_after_header(parser, node);
}

static void add_contained(TsParser *parser, TsConstruct *construct, TsSyntax *contained)
{
    const TsConstruct *outer = construct->outer;
    bool is_module = ts_parse_is_module(construct->node);
    if (construct->node->kind == TS_SYNTAX_BLOCK_DATA ||
        (outer != NULL && !ts_parse_is_module(outer->node))) {
        ts_fail_at(parser, "misplaced-statement", ts_span_between(parser, 0, parser->length),
                   "internal procedures, interface bodies and BLOCK DATA cannot have CONTAINS");
    }
    construct->is_valid &= ts_end_statement(parser, NULL);
    while (true) {
        if (is_module && ts_keyword_is(parser, "module") && ts_accept_word(parser, "procedure")) {
            ts_add(parser, contained, parse_separate_procedure(parser));
        } else if (ts_at_procedure_header(parser)) {
            ts_add(parser, contained, ts_parse_procedure(parser));
        } else if (ts_keyword_is(parser, "contains") || !ts_at_block_end(parser)) {
            ts_reject_statement(parser, "only procedures can follow CONTAINS");
            construct->is_valid = false;
        } else {
            return;
        }
    }
}

/* Modules, BLOCK DATA and interface bodies have no executable part. */
static void reject_body(TsParser *parser, TsConstruct *construct)
{
    TsSyntax *body = ts_syntax_child(construct->node, TS_UNIT_BODY);
    const TsSyntax *first = ts_syntax_child(body, 0);
    if (first == NULL) {
        return;
    }
    if (first->kind != TS_SYNTAX_INVALID) {
        ts_source_error(parser->context, "misplaced-statement", first->span,
                        "only specifications can stand here, and this statement is executable");
    }
    body->children.count = 0;
    construct->is_valid = false;
}

static TsSyntax *parse_unit_parts(TsParser *parser, TsConstruct *construct)
{
    TsSyntax *node = construct->node;
    ts_add_scoping_unit(parser, node);
    if (ts_parse_is_module(node) || node->kind == TS_SYNTAX_BLOCK_DATA ||
        (construct->outer != NULL && construct->outer->family == TS_FAMILY_INTERFACE)) {
        reject_body(parser, construct);
    }
    TsSyntax *contained = ts_add(parser, node, ts_new_list(parser));
    if (ts_keyword_is(parser, "contains")) {
        add_contained(parser, construct, contained);
    }
    ts_add(parser, node, parse_end_of_unit(parser, construct));
    if (!construct->is_valid) {
        TsSyntax *mark = ts_open(parser, TS_SYNTAX_INVALID, NULL);
        mark->span = node->span;
        ts_add(parser, ts_syntax_child(node, TS_UNIT_SPECIFICATION), mark);
    }
    parser->construct = construct->outer;
    return node;
}

TsSyntax *ts_parse_procedure(TsParser *parser)
{
    TsSyntax *node = open_unit(parser, TS_SYNTAX_SUBROUTINE);
    parser->cursor = 0;
    for (TsSyntax *prefix = parse_prefix(parser); prefix != NULL; prefix = parse_prefix(parser)) {
        ts_add(parser, ts_syntax_child(node, TS_UNIT_PREFIXES), prefix);
    }
    if (!ts_accept_word(parser, "subroutine")) {
        node->kind = TS_SYNTAX_FUNCTION;
        ts_expect_word(parser, "function");
    }
    add_signature(parser, node);
    return parse_after_header(parser, node);
}

static void add_ancestry(TsParser *parser, TsSyntax *node)
{
    TsSyntax *names = ts_syntax_child(node, TS_UNIT_DUMMIES);
    ts_expect(parser, "(");
    ts_add(parser, names, ts_parse_name(parser));
    if (ts_accept(parser, ":")) {
        ts_add(parser, names, ts_parse_name(parser));
    }
    ts_expect(parser, ")");
}

/* PROGRAM, MODULE, SUBMODULE and BLOCK DATA. */
static TsSyntax *parse_named_unit(TsParser *parser, TsSyntax *prefix)
{
    TsSyntax *node = open_unit(parser, TS_SYNTAX_PROGRAM);
    if (prefix != NULL) {
        ts_add(parser, ts_syntax_child(node, TS_UNIT_PREFIXES), prefix);
    }
    if (ts_keyword_is(parser, "module")) {
        node->kind = TS_SYNTAX_MODULE;
    } else if (ts_keyword_is(parser, "block data")) {
        node->kind = TS_SYNTAX_BLOCK_DATA;
    } else if (ts_keyword_is(parser, "submodule")) {
        node->kind = TS_SYNTAX_SUBMODULE;
        add_ancestry(parser, node);
    }
    if (node->kind != TS_SYNTAX_BLOCK_DATA || !ts_at_end(parser)) {
        node->text = ts_take_name(parser);
    }
    return parse_after_header(parser, node);
}

static TsSyntax *parse_unnamed_program(TsParser *parser)
{
    TsSyntax *node = open_unit(parser, TS_SYNTAX_PROGRAM);
    TsConstruct construct = {.family = TS_FAMILY_UNIT, .node = node, .is_valid = true};
    node->label = 0;
    node->construct_name = NULL;
    parser->construct = &construct;
    parse_unit_parts(parser, &construct);
    parser->construct = NULL;
    return node;
}

TsSyntax *ts_parse_program_unit(TsParser *parser)
{
    if (parser->keyword->role == TS_ROLE_HEADER) {
        return parse_named_unit(parser, NULL);
    }
    if (ts_at_procedure_header(parser)) {
        return ts_parse_procedure(parser);
    }
    if (ts_keyword_is(parser, "") && ts_at(parser, "extrinsic(")) {
        TsSyntax *prefix = parse_prefix(parser);
        ts_classify(parser);
        if (parser->keyword->role != TS_ROLE_HEADER) {
            ts_fail_expected(parser, "a program unit after EXTRINSIC");
        }
        return parse_named_unit(parser, prefix);
    }
    return parse_unnamed_program(parser);
}

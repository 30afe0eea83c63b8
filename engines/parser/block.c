/* Sequences of statements, and how constructs nest and recover from a missing or stray END. */
#include "engines/parser/parser.h"

#include <string.h>

static const char *const family_names[] = {
    [TS_FAMILY_UNIT] = "program unit",
    [TS_FAMILY_INTERFACE] = "INTERFACE",
    [TS_FAMILY_TYPE] = "TYPE",
    [TS_FAMILY_ENUM] = "ENUM",
    [TS_FAMILY_IF] = "IF",
    [TS_FAMILY_DO] = "DO",
    [TS_FAMILY_SELECT] = "SELECT",
    [TS_FAMILY_WHERE] = "WHERE",
    [TS_FAMILY_FORALL] = "FORALL",
    [TS_FAMILY_BLOCK] = "BLOCK",
    [TS_FAMILY_ASSOCIATE] = "ASSOCIATE",
    [TS_FAMILY_CRITICAL] = "CRITICAL",
    [TS_FAMILY_ON] = "ON",
    [TS_FAMILY_RESIDENT] = "RESIDENT",
};

void ts_begin_construct(TsParser *parser, TsConstruct *construct, TsFamily family, TsSyntax *node)
{
    TsConstruct *outer = parser->construct;
    *construct = (TsConstruct){outer, family, outer != NULL ? outer->depth + 1 : 0, 0, node, true};
    if (construct->depth > TS_MAXIMUM_CONSTRUCTS) {
        ts_source_limit(parser->context, node->span, TS_MAXIMUM_CONSTRUCTS, "nested constructs");
    }
    if (family >= TS_FAMILY_IF) {
        parser->construct_name = NULL;
    }
    parser->construct = construct;
    construct->is_valid = ts_end_statement(parser, node);
}

bool ts_at_middle_of(const TsParser *parser, TsFamily family)
{
    return parser->keyword->role == TS_ROLE_MIDDLE && parser->keyword->family == family;
}

void ts_check_construct_name(TsParser *parser, const TsConstruct *construct, bool is_required)
{
    const char *expected = construct->node->construct_name;
    if (construct->family == TS_FAMILY_TYPE || construct->family == TS_FAMILY_INTERFACE) {
        expected = construct->node->text;
        is_required = false;
    }
    if (!g_ascii_isalpha(ts_peek(parser))) {
        if (expected != NULL && is_required) {
            ts_fail_at(parser, "mismatched-name", ts_span_between(parser, 0, parser->length),
                       "this statement must repeat the construct's name, '%s'", expected);
        }
        return;
    }
    const TsSyntax *name = ts_parse_generic_specification(parser);
    if (name->text == expected || !construct->is_valid) {
        return;
    }
    if (expected == NULL) {
        ts_fail_at(parser, "mismatched-name", name->span, "the %s construct has no name",
                   family_names[construct->family]);
    } else {
        ts_fail_at(parser, "mismatched-name", name->span, "the %s is named '%s', not '%s'",
                   family_names[construct->family], expected, name->text);
    }
}

static void report_missing_end(TsParser *parser, const TsConstruct *construct)
{
    const char *name = family_names[construct->family];
    TsSpan span = construct->node->span;
    if (construct->terminal_label != 0) {
        ts_source_error(parser->context, "missing-end", span,
                        "no statement with the label %d ends this DO", construct->terminal_label);
    } else {
        ts_source_error(parser->context, "missing-end", span, "this %s has no END %s", name, name);
    }
}

/* A jump to the END of a construct goes to a CONTINUE that takes its place. */
static TsSyntax *keep_end_label(TsParser *parser, const TsConstruct *construct)
{
    TsSyntax *node = construct->node;
    TsFamily family = construct->family;
    if (parser->statement->label == 0 || family < TS_FAMILY_IF || family == TS_FAMILY_WHERE ||
        family == TS_FAMILY_FORALL) {
        return node;
    }
    TsSyntax *target = ts_open_statement(parser, TS_SYNTAX_CONTINUE, NULL);
    if (family == TS_FAMILY_DO) {
        ts_add(parser, ts_syntax_child(node, 0), target);
        return node;
    }
    TsSyntax *both = ts_new_list(parser);
    ts_add(parser, both, node);
    ts_add(parser, both, target);
    return both;
}

static bool is_terminated(const TsParser *parser, const TsConstruct *construct)
{
    return construct->terminal_label != 0 && construct->terminal_label == parser->previous_label;
}

TsSyntax *ts_end_construct(TsParser *parser, TsConstruct *construct)
{
    TsSyntax *result = construct->node;
    bool is_at_end =
        parser->keyword->role == TS_ROLE_END && parser->keyword->family == construct->family &&
        (construct->terminal_label == 0 || construct->terminal_label == parser->statement->label);
    if (is_terminated(parser, construct)) {
        is_at_end = true;
    } else if (is_at_end) {
        result = keep_end_label(parser, construct);
        ts_check_construct_name(parser, construct, true);
        construct->is_valid &= ts_end_statement(parser, NULL);
    } else if (construct->is_valid) {
        report_missing_end(parser, construct);
    }
    parser->construct = construct->outer;
    if (!is_at_end || !construct->is_valid) {
        ts_invalidate(construct->node);
    }
    return result;
}

/* In fixed form, REAL FUNCTION F(N) within a unit declares an array. */
static bool at_unit_header(TsParser *parser)
{
    TsRole role = parser->keyword->role;
    if (role == TS_ROLE_HEADER) {
        return true;
    }
    bool may_be_header = ts_keyword_is(parser, "") ||
                         (parser->keyword->parse == ts_parse_declaration && !parser->is_fixed_form);
    return may_be_header && ts_at_procedure_header(parser);
}

bool ts_at_block_end(TsParser *parser)
{
    const TsKeyword *keyword = parser->keyword;
    if (keyword->role == TS_ROLE_END_OF_FILE || at_unit_header(parser)) {
        return true;
    }
    if (keyword->family == TS_FAMILY_NONE) {
        return false;
    }
    for (const TsConstruct *open = parser->construct; open != NULL; open = open->outer) {
        if (open->family == keyword->family &&
            (open->terminal_label == 0 || open->terminal_label == parser->statement->label)) {
            return true;
        }
    }
    return false;
}

static TsSyntax *parse_statement(TsParser *parser)
{
    const TsKeyword *keyword = parser->keyword;
    if (keyword->parse == NULL) {
        g_autofree char *word =
            g_ascii_strup(keyword->pattern, (gssize)strcspn(keyword->pattern, "("));
        g_autofree char *message =
            g_strdup_printf("%s without a matching %s", word, family_names[keyword->family]);
        return ts_reject_statement(parser, message);
    }
    TsSyntax *node = keyword->parse(parser);
    bool is_finished = keyword->role != TS_ROLE_ACTION && keyword->role != TS_ROLE_ANYWHERE;
    return is_finished ? node : ts_finish(parser, node);
}

void ts_add_statement(TsParser *parser, TsSyntax *list)
{
    ts_present_span = ts_span_between(parser, 0, parser->length);
    TsSyntax *node = parse_statement(parser);
    if (node->kind != TS_SYNTAX_LIST) {
        ts_add(parser, list, node);
        return;
    }
    TS_FOR_EACH (item, node->children) {
        ts_add(parser, list, item);
    }
}

static void add_executable_statements(TsParser *parser, TsSyntax *block)
{
    while (!is_terminated(parser, parser->construct) && !ts_at_block_end(parser)) {
        if (parser->keyword->role == TS_ROLE_SPECIFICATION) {
            ts_fail_at(parser, "misplaced-statement", ts_span_between(parser, 0, parser->length),
                       "%s must come before the executable statements",
                       parser->statement->is_directive ? "this directive" : "a declaration");
            /* It is still read, since it may open a definition. */
            parser->cursor = 0;
            ts_classify(parser);
        }
        ts_add_statement(parser, block);
    }
}

TsSyntax *ts_parse_block(TsParser *parser)
{
    TsSyntax *block = ts_new_list(parser);
    add_executable_statements(parser, block);
    return block;
}

static bool may_be_statement_function(const TsSyntax *statement)
{
    const TsSyntax *target = ts_syntax_child(statement, 0);
    if (statement->kind != TS_SYNTAX_ASSIGNMENT || target->kind != TS_SYNTAX_APPLY) {
        return statement->kind == TS_SYNTAX_INVALID;
    }
    TS_FOR_EACH (child, target->children) {
        if (child->kind != TS_SYNTAX_NAME) {
            return false;
        }
    }
    return true;
}

void ts_add_scoping_unit(TsParser *parser, TsSyntax *node)
{
    TsSyntax *specification = ts_add(parser, node, ts_new_list(parser));
    TsSyntax *body = ts_add(parser, node, ts_new_list(parser));
    while (!ts_at_block_end(parser)) {
        TsRole role = parser->keyword->role;
        if (role == TS_ROLE_CONSTRUCT) {
            break;
        }
        bool is_in_body =
            role == TS_ROLE_ACTION || (role != TS_ROLE_SPECIFICATION && body->children.count > 0);
        ts_add_statement(parser, is_in_body ? body : specification);
        if (role == TS_ROLE_ACTION &&
            !may_be_statement_function(ts_syntax_child(body, body->children.count - 1))) {
            break;
        }
    }
    add_executable_statements(parser, body);
}

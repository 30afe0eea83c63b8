/* Parses rules: their headings, patterns and clauses. An error costs the rest of its line. */
#include "engines/transform/language/reader.h"

#include <string.h>

static bool ends_block(const TsRuleReader *reader)
{
    static const char *const words[] = {"end",    "else",   "match", "require",
                                        "action", "ensure", "rule",  NULL};
    const TsRuleToken *token = ts_rule_peek(reader, 0);
    return token->kind == TS_RULE_TOKEN_END ||
           (token->kind == TS_RULE_TOKEN_WORD && g_strv_contains(words, token->text));
}

static bool accept_line(TsRuleReader *reader, const char *word)
{
    bool is_there = ts_rule_accept(reader, word);
    if (is_there) {
        ts_rule_end_line(reader);
    }
    return is_there;
}

static void read_end(TsRuleReader *reader, const char *construct)
{
    if (ts_rule_sees(reader, "end") && strcmp(ts_rule_peek(reader, 1)->text, construct) == 0) {
        reader->next += 2;
        ts_rule_end_line(reader);
    } else {
        ts_rule_fail(reader, ts_arena_printf(reader->arena, "`end %s`", construct));
        reader->has_failed = false;
    }
}

/* Returns whether to read what the block holds. */
static bool open_block(TsRuleReader *reader)
{
    bool has_room = reader->depth < TS_RULE_MAX_DEPTH / 2;
    if (!has_room) {
        ts_rule_fail(reader, "fewer nested blocks");
    }
    ts_rule_end_line(reader);
    return has_room;
}

/* ---- Patterns ---- */

static TsPatterns read_patterns(TsRuleReader *reader);

static const char *read_pattern_kind(TsRuleReader *reader, TsPattern *pattern)
{
    static const struct {
        const char *word;
        TsStatementKind kind;
        bool is_construct;
    } kinds[] = {
        {"do", TS_STATEMENT_DO, true},      {"while", TS_STATEMENT_WHILE, true},
        {"if", TS_STATEMENT_IF, true},      {"assignment", TS_STATEMENT_ASSIGNMENT, false},
        {"call", TS_STATEMENT_CALL, false}, {"io", TS_STATEMENT_IO, false},
        {"goto", TS_STATEMENT_GOTO, false}, {"continue", TS_STATEMENT_CONTINUE, false},
    };
    for (gsize index = 0; index < G_N_ELEMENTS(kinds); index++) {
        if (ts_rule_accept(reader, kinds[index].word)) {
            pattern->kind = kinds[index].kind;
            return kinds[index].is_construct ? kinds[index].word : NULL;
        }
    }
    pattern->is_any = true;
    if (!ts_rule_accept(reader, "statement")) {
        ts_rule_fail(reader, "do, while, if, assignment, call, io, goto, continue or statement");
    }
    return NULL;
}

static TsPattern *read_pattern(TsRuleReader *reader)
{
    TsPattern *pattern = TS_NEW(reader->arena, TsPattern);
    const char *construct = NULL;
    pattern->span = ts_rule_peek(reader, 0)->span;
    pattern->name = ts_rule_expect_kind(reader, TS_RULE_TOKEN_WORD, "a name");
    pattern->is_sequence = ts_rule_accept(reader, "...");
    if (!pattern->is_sequence) {
        ts_rule_expect(reader, ":");
        construct = read_pattern_kind(reader, pattern);
    }
    if (open_block(reader) && construct != NULL) {
        pattern->body = read_patterns(reader);
        if (pattern->kind == TS_STATEMENT_IF && accept_line(reader, "else")) {
            pattern->otherwise = read_patterns(reader);
        }
        read_end(reader, construct);
    }
    return pattern;
}

static TsPatterns read_patterns(TsRuleReader *reader)
{
    TsPatterns patterns = {0};
    reader->depth++;
    while (!ends_block(reader)) {
        TS_PUSH(reader->arena, &patterns, read_pattern(reader));
    }
    reader->depth--;
    return patterns;
}

/* ---- Clauses ---- */

static void read_named(TsRuleReader *reader, TsClause *clause, TsClauseKind kind, const char *link)
{
    clause->kind = kind;
    clause->name = ts_rule_expect_kind(reader, TS_RULE_TOKEN_WORD, "a name");
    ts_rule_expect(reader, link);
    clause->subject = ts_rule_read_term(reader);
}

static void read_condition(TsRuleReader *reader, TsClause *clause)
{
    if (ts_rule_accept(reader, "let")) {
        read_named(reader, clause, TS_CLAUSE_LET, "=");
    } else if (ts_rule_accept(reader, "choose")) {
        read_named(reader, clause, TS_CLAUSE_CHOOSE, "in");
    } else if (ts_rule_accept(reader, "ask")) {
        clause->kind = TS_CLAUSE_ASK;
        clause->message = ts_rule_read_term(reader);
        clause->subject = ts_rule_accept(reader, "unless") ? ts_rule_read_term(reader) : NULL;
    } else if (ts_rule_accept(reader, "report")) {
        clause->kind = TS_CLAUSE_REPORT;
        clause->message = ts_rule_read_term(reader);
    } else {
        clause->kind = TS_CLAUSE_TEST;
        clause->subject = ts_rule_read_term(reader);
    }
}

static void read_placing(TsRuleReader *reader, TsClause *clause, TsClauseKind kind)
{
    static const char *const words[] = {"before", "after", "start", "end", "else"};
    clause->kind = kind;
    clause->subject = ts_rule_read_term(reader);
    bool is_inside = ts_rule_accept(reader, "to");
    int position = is_inside ? TS_PLACING_START : TS_PLACING_BEFORE;
    int last = is_inside ? TS_PLACING_ELSE : TS_PLACING_AFTER;
    while (position <= last && !ts_rule_accept(reader, words[position])) {
        position++;
    }
    if (position > last) {
        ts_rule_fail(reader, "`before`, `after`, `to start of`, `to end of` or `to else of`");
    } else if (is_inside) {
        ts_rule_expect(reader, "of");
    }
    clause->position = MIN(position, last);
    clause->object = ts_rule_read_term(reader);
    if (kind != TS_CLAUSE_MOVE && ts_rule_accept(reader, "as")) {
        clause->name = ts_rule_expect_kind(reader, TS_RULE_TOKEN_WORD, "a name");
    }
}

static void read_action(TsRuleReader *reader, TsClause *clause)
{
    if (ts_rule_accept(reader, "move")) {
        read_placing(reader, clause, TS_CLAUSE_MOVE);
    } else if (ts_rule_accept(reader, "copy")) {
        read_placing(reader, clause, TS_CLAUSE_COPY);
    } else if (ts_rule_accept(reader, "add")) {
        read_placing(reader, clause, TS_CLAUSE_ADD);
    } else if (ts_rule_accept(reader, "delete")) {
        clause->kind = TS_CLAUSE_DELETE;
        clause->subject = ts_rule_read_term(reader);
    } else if (ts_rule_accept(reader, "modify")) {
        clause->kind = TS_CLAUSE_MODIFY;
        clause->subject = ts_rule_read_term(reader);
        ts_rule_expect(reader, "to");
        clause->object = ts_rule_read_term(reader);
    } else if (ts_rule_accept(reader, "let")) {
        read_named(reader, clause, TS_CLAUSE_LET, "=");
    } else if (ts_rule_accept(reader, "for")) {
        read_named(reader, clause, TS_CLAUSE_FOR, "in");
    } else if (ts_rule_accept(reader, "if")) {
        clause->kind = TS_CLAUSE_IF;
        clause->subject = ts_rule_read_term(reader);
    } else {
        ts_rule_fail(reader, "move, copy, add, delete, modify, let, for or if");
    }
}

/* The tokens from `first` on, with one blank wherever the file has any. */
static const char *text_since(const TsRuleReader *reader, int first)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int index = first; index < reader->next; index++) {
        const TsRuleToken *token = &reader->tokens.items[index];
        g_string_append(text, index > first && token[-1].end != token->start ? " " : "");
        g_string_append_len(text, token->start, token->end - token->start);
    }
    return ts_arena_string(reader->arena, text->str);
}

static TsClauses read_clauses(TsRuleReader *reader, bool are_actions);

static TsClause *read_clause(TsRuleReader *reader, bool is_action)
{
    TsClause *clause = TS_NEW(reader->arena, TsClause);
    int first = reader->next;
    (is_action ? read_action : read_condition)(reader, clause);
    clause->text = text_since(reader, first);
    clause->span = ts_span_join(reader->tokens.items[first].span,
                                reader->tokens.items[MAX(first, reader->next - 1)].span);
    if (!is_action && clause->message == NULL && ts_rule_accept(reader, "else")) {
        clause->message = ts_rule_read_term(reader);
    }
    if (open_block(reader) && (clause->kind == TS_CLAUSE_FOR || clause->kind == TS_CLAUSE_IF)) {
        clause->body = read_clauses(reader, true);
        if (clause->kind == TS_CLAUSE_IF && accept_line(reader, "else")) {
            clause->otherwise = read_clauses(reader, true);
        }
        read_end(reader, clause->kind == TS_CLAUSE_IF ? "if" : "for");
    }
    return clause;
}

static TsClauses read_clauses(TsRuleReader *reader, bool are_actions)
{
    TsClauses clauses = {0};
    reader->depth++;
    while (!ends_block(reader)) {
        TS_PUSH(reader->arena, &clauses, read_clause(reader, are_actions));
    }
    reader->depth--;
    return clauses;
}

/* ---- Rules ---- */

static void read_parameter(TsRuleReader *reader, TsRule *rule)
{
    TsSetting parameter = {ts_rule_expect_kind(reader, TS_RULE_TOKEN_WORD, "a name"), 0};
    ts_rule_expect(reader, "=");
    int sign = ts_rule_accept(reader, "-") ? -1 : 1;
    if (ts_rule_peek(reader, 0)->kind == TS_RULE_TOKEN_NUMBER &&
        !g_ascii_string_to_signed(ts_rule_peek(reader, 0)->text, 10, 0, G_MAXINT32,
                                  &parameter.value, NULL)) {
        ts_rule_fail(reader, "a smaller number");
    }
    ts_rule_expect_kind(reader, TS_RULE_TOKEN_NUMBER, "a number");
    parameter.value *= sign;
    TS_PUSH(reader->arena, &rule->parameters, parameter);
    ts_rule_end_line(reader);
}

static void read_heading(TsRuleReader *reader, TsRule *rule)
{
    ts_rule_expect(reader, "rule");
    rule->span = ts_rule_peek(reader, 0)->span;
    rule->name = ts_rule_expect_kind(reader, TS_RULE_TOKEN_WORD, "the rule's name");
    while (ts_rule_accept(reader, "-")) {
        bool is_number = ts_rule_peek(reader, 0)->kind == TS_RULE_TOKEN_NUMBER;
        rule->name = ts_intern_printf(
            "%s-%s", rule->name,
            ts_rule_expect_kind(reader, is_number ? TS_RULE_TOKEN_NUMBER : TS_RULE_TOKEN_WORD,
                                "the rest of the name"));
    }
    ts_rule_end_line(reader);
    ts_rule_expect(reader, "summary");
    rule->summary = ts_rule_expect_kind(reader, TS_RULE_TOKEN_TEXT, "a text in quotes");
    if (!ends_block(reader)) {
        ts_rule_end_line(reader);
    }
    reader->has_failed = false;
    while (ts_rule_accept(reader, "parameter")) {
        read_parameter(reader, rule);
    }
}

static void read_sections(TsRuleReader *reader, TsRule *rule)
{
    if (!accept_line(reader, "match")) {
        ts_rule_fail(reader, "`match`");
        return;
    }
    rule->pattern = read_patterns(reader);
    if (accept_line(reader, "require")) {
        rule->preconditions = read_clauses(reader, false);
    }
    if (!accept_line(reader, "action")) {
        ts_rule_fail(reader, "`action`");
        return;
    }
    rule->actions = read_clauses(reader, true);
    if (accept_line(reader, "ensure")) {
        rule->postconditions = read_clauses(reader, false);
    }
    read_end(reader, "rule");
}

static TsRule *read_rule(TsRuleReader *reader)
{
    TsRule *rule = TS_NEW(reader->arena, TsRule);
    int known_errors = reader->diagnostics->list.count;
    read_heading(reader, rule);
    if (reader->diagnostics->list.count == known_errors) {
        read_sections(reader, rule);
    }
    if (reader->diagnostics->list.count == known_errors) {
        ts_rule_check(reader->arena, rule, reader->diagnostics);
    }
    if (reader->diagnostics->list.count == known_errors) {
        return rule;
    }
    while (!ts_rule_sees(reader, "rule") && ts_rule_peek(reader, 0)->kind != TS_RULE_TOKEN_END) {
        reader->has_failed = true;
        ts_rule_end_line(reader);
    }
    reader->has_failed = false;
    return NULL;
}

void ts_rules_read(TsArena *arena, const char *path, const char *text, TsDiagnostics *diagnostics,
                   TsRules *rules)
{
    TsRuleReader reader =
        ts_rule_reader_new(arena, diagnostics, (TsSpan){ts_intern(path), 1, 1, 1, 1}, text);
    while (ts_rule_peek(&reader, 0)->kind != TS_RULE_TOKEN_END) {
        const TsRule *rule = read_rule(&reader);
        const TsRule *namesake = rule != NULL ? ts_rules_find(rules, rule->name) : NULL;
        if (namesake != NULL) {
            TsDiagnostic *error =
                ts_diagnose(diagnostics, TS_SEVERITY_ERROR, "rule-name", rule->span,
                            "there is a rule named `%s` already", rule->name);
            ts_diagnostic_help(diagnostics, error, "the other is in %s; rename this one",
                               namesake->span.anchor);
        } else if (rule != NULL) {
            TS_PUSH(arena, rules, rule);
        }
    }
}

const TsRule *ts_rules_find(const TsRules *rules, const char *name)
{
    TS_FOR_EACH (rule, *rules) {
        if (g_ascii_strcasecmp(rule->name, name) == 0) {
            return rule;
        }
    }
    return NULL;
}

const char *ts_rule_name(const TsRule *rule)
{
    return rule->name;
}

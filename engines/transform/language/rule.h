/* A rule as it is read and checked. Private to engines/transform. */
#pragma once

#include "engines/transform/transform.h"

#define TS_SORTS(X)                                                                                \
    X(NOTHING, "nothing") /* of a value: not known. Of a term: an error was reported */            \
    X(TRUTH, "truth")                                                                              \
    X(NUMBER, "number")                                                                            \
    X(TEXT, "text")                                                                                \
    X(VARIABLE, "variable")                                                                        \
    X(EXPRESSION, "expression")                                                                    \
    X(STATEMENT, "statement")                                                                      \
    X(DEPENDENCE, "dependence")                                                                    \
    X(ANY, "any") /* in a signature: one sort, the same wherever it stands */

typedef enum TsSortKind {
#define X(name, spelling) TS_SORT_##name,
    TS_SORTS(X)
#undef X
} TsSortKind;

/* The type of a term. A number or a variable converts to an expression, and anything to a list. */
typedef struct TsSort {
    TsSortKind kind;
    bool is_list;
} TsSort;

typedef enum TsRuleTermKind {
    TS_RULE_TERM_NUMBER, /* `number` */
    TS_RULE_TERM_TEXT,   /* `name`; or with `operands`, those texts and values joined */
    TS_RULE_TERM_NAME,   /* `name`, in `slot` */
    TS_RULE_TERM_CALL,   /* `name`(`operands`); also operators, and a.b as b(a) */
    TS_RULE_TERM_LIST,   /* [`operands`] */
    TS_RULE_TERM_NOT,
    TS_RULE_TERM_AND,
    TS_RULE_TERM_OR,
    /* These bind `name` to each item of operands[0], and test operands[1], which may be NULL. */
    TS_RULE_TERM_NO,
    TS_RULE_TERM_SOME,
    TS_RULE_TERM_EVERY,
    TS_RULE_TERM_COLLECT, /* [operands[2] for `name` in ... where ...] */
} TsRuleTermKind;

typedef struct TsRuleTerm TsRuleTerm;
typedef TS_LIST(TsRuleTerm *) TsRuleTerms;

struct TsRuleTerm {
    TsRuleTermKind kind;
    TsSpan span;
    const char *name;
    gint64 number;
    TsRuleTerms operands;
    /* The checker's. */
    TsSort sort;
    TsSort wanted; /* what its value is converted to */
    int slot;
    const struct TsWord *word;
};

typedef struct TsPattern TsPattern;
typedef TS_LIST(TsPattern *) TsPatterns;

struct TsPattern {
    TsSpan span;
    const char *name;
    int slot;
    bool is_sequence; /* any number of statements */
    bool is_any;      /* one statement, whatever `kind` says */
    TsStatementKind kind;
    TsPatterns body;
    TsPatterns otherwise;
};

typedef enum TsPlacing {
    TS_PLACING_BEFORE,
    TS_PLACING_AFTER,
    TS_PLACING_START,
    TS_PLACING_END,
    TS_PLACING_ELSE, /* the end of an IF's other branch */
} TsPlacing;

typedef enum TsClauseKind {
    TS_CLAUSE_TEST,   /* `subject` else `message` */
    TS_CLAUSE_LET,    /* `name` = `subject` else `message` */
    TS_CLAUSE_CHOOSE, /* `name` in `subject` else `message` */
    TS_CLAUSE_ASK,    /* `message` unless `subject`, which may be NULL */
    TS_CLAUSE_REPORT, /* `message` */
    TS_CLAUSE_MOVE,   /* `subject` `position` `object` */
    TS_CLAUSE_COPY,   /* the same, as `name` */
    TS_CLAUSE_ADD,    /* likewise */
    TS_CLAUSE_DELETE, /* `subject` */
    TS_CLAUSE_MODIFY, /* `subject` to `object` */
    TS_CLAUSE_FOR,    /* `name` in `subject`, `body` */
    TS_CLAUSE_IF,     /* `subject`, `body`, `otherwise` */
} TsClauseKind;

typedef struct TsClause TsClause;
typedef TS_LIST(TsClause *) TsClauses;

struct TsClause {
    TsClauseKind kind;
    TsSpan span;
    const char *text; /* as written, without its message */
    const char *name;
    int slot;
    TsRuleTerm *subject;
    TsRuleTerm *object;
    TsRuleTerm *message;
    TsPlacing position;
    TsClauses body;
    TsClauses otherwise;
};

struct TsRule {
    const char *name;
    const char *summary;
    TsSpan span;
    TS_LIST(TsSetting) parameters; /* with their defaults; they have the first slots */
    TsPatterns pattern;
    TsClauses preconditions;
    TsClauses actions;
    TsClauses postconditions;
    int slot_count;
};

/* Resolves names and words, and reports errors. */
void ts_rule_check(TsArena *arena, TsRule *rule, TsDiagnostics *diagnostics);
const char *ts_sort_name(TsSort sort);

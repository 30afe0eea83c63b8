/* The tokens and the syntax tree of a .luc file. Private to this folder. Strings are interned. */
#pragma once

#include "engines/equations/primitives.h"
#include "ir/fact.h"

typedef enum TsTokenKind {
    TS_TOKEN_END,
    TS_TOKEN_NAME,
    TS_TOKEN_SYMBOL, /* punctuation, or a keyword in lower case */
    TS_TOKEN_LITERAL,
    TS_TOKEN_INVALID, /* has been reported */
} TsTokenKind;

typedef struct TsToken {
    TsTokenKind kind;
    const char *text;
    TsSpan span;
    TsValueType type;
    TsDatum datum;
} TsToken;

typedef TS_LIST(TsToken) TsTokens;

typedef struct TsLexer {
    TsDiagnostics *diagnostics;
    const char *file;
    const char *next;
    const char *end;
    const char *line_start;
    int line;
} TsLexer;

/* False after an error that leaves nothing to read. */
bool ts_lexer_start(TsLexer *lexer, const char *file, const TsText *text,
                    TsDiagnostics *diagnostics);
TsToken ts_lexer_next(TsLexer *lexer);

typedef enum TsPhraseKind {
    TS_PHRASE_LITERAL,
    TS_PHRASE_NAME,
    TS_PHRASE_CALL,
    TS_PHRASE_OPERATION, /* and `if`; `token` tells which */
    TS_PHRASE_INTENSION, /* an operator with a `dimension`: `#`, `@`, `fby` and the rest */
    TS_PHRASE_WHERE,     /* `dimensions` and `definitions` around one operand */
} TsPhraseKind;

typedef struct TsPhrase TsPhrase;

typedef struct TsDefinition {
    TsToken name;
    bool is_function;
    TsTokens parameters;
    TsPhrase *body;
} TsDefinition;

struct TsPhrase {
    TsPhraseKind kind;
    TsSpan span;
    TsToken token;
    TsToken dimension;
    TS_LIST(TsPhrase *) operands;
    TsTokens dimensions;
    TS_LIST(TsDefinition *) definitions;
    int height;
};

/* NULL after errors. */
TsPhrase *ts_phrase_parse(TsArena *arena, const char *file, const TsText *text,
                          TsDiagnostics *diagnostics);

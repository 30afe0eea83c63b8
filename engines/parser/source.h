/* From the bytes of a file to statements that are free of source form. Private to this folder.
 *
 * Lines come from a reader, after preprocessing if that applies. The prescanner finds the
 * statement text in them and feeds it to a collector, which drops blanks and comments and sets
 * character literals aside. Every character keeps its place in the user's text. */
#pragma once

#include "engines/engine.h"
#include "ir/given.h"

enum {
    TS_MAXIMUM_INCLUDE_DEPTH = 100,
    TS_MAXIMUM_INCLUDE_COUNT = 20000,
    TS_MAXIMUM_STATEMENT_LENGTH = 4000000, /* without blanks and literals */
    TS_MAXIMUM_LABEL = 99999,
    TS_LITERAL_MARK = '\'', /* stands for a whole literal in a statement's text */
};

/* What all stages of the work on one file share. */
typedef struct TsSourceContext {
    const char *path;
    const TsOptions *options;
    TsDiagnostics *diagnostics;
    const TsText *(*read_file)(void *owner, const char *path);
    bool (*is_cancelled)(void *owner); /* or NULL */
    void *owner;
    bool is_stub;
    TsExpansion *expansion; /* or NULL; is filled in the arena of the diagnostics */
    int error_count;
    bool is_abandoned; /* a limit was passed: nothing more is read or reported */
} TsSourceContext;

typedef struct TsPosition {
    const char *file;
    int line;
    int column;
} TsPosition;

TsSpan ts_source_span(TsPosition first, TsPosition last);
/* NULL once the file is abandoned, as it is after too many errors. */
TsDiagnostic *ts_source_error(TsSourceContext *context, const char *code, TsSpan span,
                              const char *format, ...) G_GNUC_PRINTF(4, 5);
/* Reports that there are more than `limit` of `what`, and abandons the file. */
void ts_source_limit(TsSourceContext *context, TsSpan span, int limit, const char *what);
/* Looks beside the source, in the include folders, then beside `includer`. Interned, or NULL. */
const char *ts_source_find_include(TsSourceContext *context, const char *includer,
                                   const char *name);
bool ts_source_is_fixed_form(const TsSourceContext *context);
bool ts_source_is_preprocessed(const TsSourceContext *context);

/* The output of the C preprocessor with its line markers, or NULL after an error. */
GBytes *ts_preprocess(TsSourceContext *context, const TsText *text);

/* Lines. */

typedef struct TsLine {
    const char *text; /* not terminated */
    int length;       /* without the line's end */
    const char *file;
    int number;
    /* Where the preprocessor changed the line: the lengths of its unchanged head and tail. */
    int original_length;
    int same_head;
    int same_tail;
} TsLine;

typedef struct TsLineReader {
    const char *next;
    const char *end;
    const char *file;
    int number;
    TsSourceContext *context;
    GHashTable *originals; /* for preprocessed text: each file's lines, as an array of TsLine */
} TsLineReader;

void ts_line_reader_init(TsLineReader *reader, TsSourceContext *context, const char *file,
                         const char *bytes, gsize size, bool is_preprocessed);
void ts_line_reader_clear(TsLineReader *reader);
bool ts_line_reader_next(TsLineReader *reader, TsLine *line);
/* Of the four letters after a comment's mark. Tessera's own directives count only with --share. */
bool ts_is_directive_origin(const TsOptions *options, const char *letters);
/* Reads `# 12 "file"`. The file is interned. */
bool ts_line_is_marker(const TsLine *line, const char **file, int *number);
TsPosition ts_line_position(const TsLine *line, int offset);

/* Statements. */

typedef struct TsLiteral {
    const char *text; /* interned free-form text, with its quotes */
    TsPosition end;
    bool is_hollerith;
} TsLiteral;

typedef struct TsCharacter {
    TsPosition position;
    int link; /* a literal's index; for an opening bracket, the parser puts its partner's here */
    bool follows_blank; /* never in fixed form */
} TsCharacter;

typedef struct TsSourceStatement {
    GString *text;      /* in lower case, with no blanks, and one mark for each literal */
    GArray *characters; /* a TsCharacter for each byte of `text` */
    GArray *literals;   /* TsLiteral */
    int label;
    TsPosition label_position;
    bool is_directive;
    bool is_broken; /* an error in it has been reported */
} TsSourceStatement;

TsSourceStatement *ts_source_statement_new(void);
void ts_source_statement_free(TsSourceStatement *statement);

typedef struct TsCollector {
    TsSourceContext *context;
    bool is_fixed_form;
    GQueue finished;
    TsSourceStatement *statement;
    GString *literal;   /* the one being read */
    char quote;         /* of an open string */
    char closing_quote; /* the last character closed a string, unless it is now doubled */
    int hollerith_left;
    bool follows_blank;
    bool has_slash;
} TsCollector;

void ts_collector_init(TsCollector *collector, TsSourceContext *context, bool is_fixed_form);
void ts_collector_clear(TsCollector *collector);
bool ts_collector_is_in_literal(const TsCollector *collector);
void ts_collector_add(TsCollector *collector, char character, TsPosition position);
void ts_collector_add_label_digit(TsCollector *collector, char digit, TsPosition position);
/* Reports the statement's first error. */
void ts_collector_fail(TsCollector *collector, TsPosition position, const char *message);
/* Moves the statement to `finished`, unless it is empty. */
void ts_collector_finish(TsCollector *collector);

/* Each gives the collector the next line of code with its continuations; false at the end. */
bool ts_fixed_form_read(TsLineReader *reader, TsCollector *collector);
bool ts_free_form_read(TsLineReader *reader, TsCollector *collector);
/* Warns of a line that is passed over although it is no plain comment. */
void ts_line_warn_ignored(TsSourceContext *context, const TsLine *line, const char *message);

typedef struct TsPrescanner TsPrescanner;

TsPrescanner *ts_prescanner_new(TsSourceContext *context, const TsText *text);
void ts_prescanner_free(TsPrescanner *prescanner);
/* The next statement, with INCLUDE lines replaced; NULL at the end. The caller frees it. */
TsSourceStatement *ts_prescanner_next(TsPrescanner *prescanner);

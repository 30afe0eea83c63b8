/* Positions in the user's text, and what Tessera says about them. */
#pragma once

#include "ir/arena.h"

/* A stretch of original text. `anchor` is interned: the key of a unit, with lines counted from 0
 * at the unit's first line, or else the path of a file, with lines counted from 1. So a line
 * inserted above a unit changes none of its facts. Columns count bytes from 1, and `end_column`
 * is the last one included. A zeroed span is nowhere. */
typedef struct TsSpan {
    const char *anchor;
    int line;
    int column;
    int end_line;
    int end_column;
} TsSpan;

typedef TS_LIST(TsSpan) TsSpans;

typedef enum TsSeverity {
    TS_SEVERITY_ERROR,
    TS_SEVERITY_WARNING,
    TS_SEVERITY_OBSTACLE,
    TS_SEVERITY_NOTE,
} TsSeverity;

typedef struct TsLabel {
    TsSpan span;
    const char *text;
} TsLabel;

typedef struct TsDiagnostic {
    TsSeverity severity;
    const char *code; /* interned, such as "carried-dependence" */
    TsSpan span;
    const char *message;     /* a headline that stands alone */
    TS_LIST(TsLabel) labels; /* the first is the primary one; with none, `span` is underlined */
    const char *cost;        /* or NULL */
    const char *help;        /* or NULL */
} TsDiagnostic;

typedef struct TsDiagnostics {
    TsArena *arena; /* holds the diagnostics and their texts */
    TS_LIST(TsDiagnostic *) list;
} TsDiagnostics;

TsDiagnostic *ts_diagnose(TsDiagnostics *diagnostics, TsSeverity severity, const char *code,
                          TsSpan span, const char *format, ...) G_GNUC_PRINTF(5, 6);
void ts_diagnostic_label(TsDiagnostics *diagnostics, TsDiagnostic *diagnostic, TsSpan span,
                         const char *format, ...) G_GNUC_PRINTF(4, 5);
void ts_diagnostic_help(TsDiagnostics *diagnostics, TsDiagnostic *diagnostic, const char *format,
                        ...) G_GNUC_PRINTF(3, 4);

bool ts_diagnostics_have_error(const TsDiagnostics *diagnostics);
const char *ts_severity_name(TsSeverity severity);

/* From the start of `first` to the end of `last`, or `first` when their anchors differ. */
TsSpan ts_span_join(TsSpan first, TsSpan last);
void ts_span_dump(TsSpan span, GString *out);
void ts_diagnostics_dump(const TsDiagnostics *diagnostics, GString *out);

/* The statement that this thread last turned to, which an internal error names. */
extern _Thread_local TsSpan ts_present_span;

/* The message, then any cost and help on lines of their own. The caller frees it. */
char *ts_diagnostic_paragraph(const TsDiagnostic *diagnostic);

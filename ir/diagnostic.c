/* Building and dumping diagnostics. */
#include "ir/diagnostic.h"

_Thread_local TsSpan ts_present_span;

G_GNUC_PRINTF(2, 0)
static const char *formatted(TsDiagnostics *diagnostics, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return ts_arena_string(diagnostics->arena, text);
}

TsDiagnostic *ts_diagnose(TsDiagnostics *diagnostics, TsSeverity severity, const char *code,
                          TsSpan span, const char *format, ...)
{
    TsDiagnostic *diagnostic = TS_NEW(diagnostics->arena, TsDiagnostic);
    diagnostic->severity = severity;
    diagnostic->code = ts_intern(code);
    diagnostic->span = span;

    va_list arguments;
    va_start(arguments, format);
    diagnostic->message = formatted(diagnostics, format, arguments);
    va_end(arguments);

    TS_PUSH(diagnostics->arena, &diagnostics->list, diagnostic);
    return diagnostic;
}

void ts_diagnostic_label(TsDiagnostics *diagnostics, TsDiagnostic *diagnostic, TsSpan span,
                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    TsLabel label = {span, formatted(diagnostics, format, arguments)};
    va_end(arguments);
    TS_PUSH(diagnostics->arena, &diagnostic->labels, label);
}

void ts_diagnostic_help(TsDiagnostics *diagnostics, TsDiagnostic *diagnostic, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostic->help = formatted(diagnostics, format, arguments);
    va_end(arguments);
}

bool ts_diagnostics_have_error(const TsDiagnostics *diagnostics)
{
    TS_FOR_EACH (diagnostic, diagnostics->list) {
        if (diagnostic->severity == TS_SEVERITY_ERROR) {
            return true;
        }
    }
    return false;
}

const char *ts_severity_name(TsSeverity severity)
{
    static const char *const names[] = {"error", "warning", "obstacle", "note"};
    return names[severity];
}

TsSpan ts_span_join(TsSpan first, TsSpan last)
{
    if (first.anchor == last.anchor) {
        first.end_line = last.end_line;
        first.end_column = last.end_column;
    }
    return first;
}

void ts_span_dump(TsSpan span, GString *out)
{
    if (span.anchor != NULL) {
        g_string_append_printf(out, "@%s:%d.%d-%d.%d", span.anchor, span.line, span.column,
                               span.end_line, span.end_column);
    }
}

static void dump_diagnostic(const TsDiagnostic *diagnostic, GString *out)
{
    g_string_append_printf(out, "%s [%s] %s ", ts_severity_name(diagnostic->severity),
                           diagnostic->code, diagnostic->message);
    ts_span_dump(diagnostic->span, out);
    TS_FOR_EACH (label, diagnostic->labels) {
        g_string_append_printf(out, "\n  label: %s ", label.text);
        ts_span_dump(label.span, out);
    }
    if (diagnostic->cost != NULL) {
        g_string_append_printf(out, "\n  cost: %s", diagnostic->cost);
    }
    if (diagnostic->help != NULL) {
        g_string_append_printf(out, "\n  help: %s", diagnostic->help);
    }
    g_string_append_c(out, '\n');
}

void ts_diagnostics_dump(const TsDiagnostics *diagnostics, GString *out)
{
    TS_FOR_EACH (diagnostic, diagnostics->list) {
        dump_diagnostic(diagnostic, out);
    }
}

char *ts_diagnostic_paragraph(const TsDiagnostic *diagnostic)
{
    GString *text = g_string_new(diagnostic->message);
    if (diagnostic->cost != NULL) {
        g_string_append_printf(text, "\ncost: %s", diagnostic->cost);
    }
    if (diagnostic->help != NULL) {
        g_string_append_printf(text, "\nhelp: %s", diagnostic->help);
    }
    return g_string_free(text, FALSE);
}

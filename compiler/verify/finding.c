/* What the runs found, as a diagnostic on the user's lines. */
#include "compiler/output.h"
#include "compiler/program/program.h"
#include "compiler/verify/session.h"
#include "runtime/verify/protocol.h"

#include <stdlib.h>

TsSpan ts_span_read(const char *text)
{
    TsSpan span = {0};
    int *numbers[] = {&span.line, &span.column, &span.end_line, &span.end_column};
    char *cursor = (char *)text;
    for (gsize index = 0; index < G_N_ELEMENTS(numbers); index++) {
        *numbers[index] = (int)strtol(cursor, &cursor, 10);
    }
    span.anchor = *cursor == ' ' ? ts_intern(cursor + 1) : NULL;
    return span;
}

static const char *where(TsArena *arena, const char *name)
{
    return g_ascii_isdigit(*name) ? ts_arena_printf(arena, "on %s", name)
                                  : "in the sequential build";
}

static const char *when(TsArena *arena, const TsFinding *finding)
{
    return finding->visit > 1
               ? ts_arena_printf(arena, ", in pass %" G_GINT64_FORMAT " through it", finding->visit)
               : "";
}

static void blame_assertion(TsDiagnostics *diagnostics, TsDiagnostic *diagnostic,
                            const TsFinding *finding)
{
    ts_diagnostic_label(diagnostics, diagnostic, finding->assertion,
                        "the loop runs in parallel only on this promise");
    if (finding->dependent.anchor == NULL) {
        ts_diagnostic_help(diagnostics, diagnostic,
                           "this INDEPENDENT is the likely cause: check that no iteration needs "
                           "what another one writes, in NEW variables and callees too");
        return;
    }
    if (finding->dependent.line != finding->write.line ||
        finding->dependent.column != finding->write.column) {
        ts_diagnostic_label(diagnostics, diagnostic, finding->dependent,
                            "another iteration may use the same element");
    }
    ts_diagnostic_help(diagnostics, diagnostic,
                       "this INDEPENDENT is the likely cause: it is false if two iterations meet "
                       "in an element of `%s`; remove it",
                       finding->variable);
}

static TsDiagnostic *diagnose_values(TsDiagnostics *diagnostics, const TsFinding *finding)
{
    TsArena *arena = diagnostics->arena;
    bool is_wrong = finding->kind == TS_FINDING_WRONG;
    TsDiagnostic *diagnostic = ts_diagnose(
        diagnostics, is_wrong ? TS_SEVERITY_ERROR : TS_SEVERITY_NOTE,
        is_wrong ? "values-differ" : "sum-reordered",
        finding->write.anchor != NULL ? finding->write : finding->statement,
        "`%s` is %s %s, but %s %s", finding->element, finding->values[1],
        where(arena, finding->names[1]), finding->values[0], where(arena, finding->names[0]));
    const char *extent =
        finding->differing > 1
            ? ts_arena_printf(arena, "; %" G_GINT64_FORMAT " elements differ", finding->differing)
            : "";
    ts_diagnostic_label(diagnostics, diagnostic, diagnostic->span,
                        "the first statement that differs%s%s", when(arena, finding), extent);
    if (finding->assertion.anchor != NULL && (is_wrong || finding->dependent.anchor != NULL)) {
        blame_assertion(diagnostics, diagnostic, finding);
    } else if (is_wrong) {
        ts_diagnostic_help(diagnostics, diagnostic,
                           "no INDEPENDENT explains this; build with -fcheck=all to look for a "
                           "subscript out of bounds, and check for undefined values. If "
                           "--general-layer then agrees, the fault is Tessera's");
    } else {
        ts_diagnostic_help(diagnostics, diagnostic,
                           "the ranks add in another order, which can change a sum that is long "
                           "or that cancels by this much");
    }
    return diagnostic;
}

static TsDiagnostic *diagnose(TsDiagnostics *diagnostics, const TsFinding *finding)
{
    if (finding->kind != TS_FINDING_ENDED) {
        return diagnose_values(diagnostics, finding);
    }
    TsArena *arena = diagnostics->arena;
    return ts_diagnose(diagnostics, TS_SEVERITY_ERROR, "run-ended", finding->statement,
                       "the run %s ends in this statement%s", where(arena, finding->names[1]),
                       when(arena, finding));
}

static bool print(const TsSession *session, const TsDiagnostic *diagnostic, GError **error)
{
    g_autoptr(TsProgram) program = ts_program_new(session->line, error);
    if (program == NULL || ts_program_complete(program, error) < 0) {
        return false;
    }
    g_autoptr(TsSnapshot) snapshot = ts_program_analyse(program, TS_INPUT(PLACE));
    ts_output_diagnostic(snapshot, diagnostic);
    return true;
}

bool ts_finding_print(const TsSession *session, const TsFinding *finding, GError **error)
{
    TsDiagnostics diagnostics = {.arena = session->arena};
    return print(session, diagnose(&diagnostics, finding), error);
}

/* ---- An INDEPENDENT that the sequential run disproved ---- */

enum {
    FIELD_ASSERTION,
    FIELD_NAME,
    FIELD_WRITE,
    FIELD_WRITER,
    FIELD_OTHER_NAME,
    FIELD_OTHER,
    FIELD_OTHER_ITERATION,
    FIELD_INDEX,
    FIELD_COUNT
};

static TsDiagnostic *diagnose_meeting(TsDiagnostics *diagnostics, char **fields, bool is_read)
{
    const char *verb = is_read ? "reads" : "writes too";
    TsDiagnostic *diagnostic = ts_diagnose(
        diagnostics, is_read ? TS_SEVERITY_ERROR : TS_SEVERITY_WARNING, "false-independent",
        ts_span_read(fields[FIELD_WRITE]),
        "this loop is not INDEPENDENT: iteration %s writes `%s(%s)`, which iteration %s %s",
        fields[FIELD_WRITER], fields[FIELD_NAME], fields[FIELD_INDEX],
        fields[FIELD_OTHER_ITERATION], verb);
    ts_diagnostic_label(diagnostics, diagnostic, diagnostic->span, "written here");
    if (g_strcmp0(fields[FIELD_WRITE], fields[FIELD_OTHER]) != 0) {
        ts_diagnostic_label(diagnostics, diagnostic, ts_span_read(fields[FIELD_OTHER]),
                            "%s here by another iteration", is_read ? "read" : "written");
    }
    ts_diagnostic_label(diagnostics, diagnostic, ts_span_read(fields[FIELD_ASSERTION]),
                        "promised here");
    ts_diagnostic_help(
        diagnostics, diagnostic, "remove the directive, or list `%s` in %s", fields[FIELD_NAME],
        is_read ? "REDUCTION if the loop only accumulates into it" : "NEW if it is a work array");
    return diagnostic;
}

int ts_false_assertion_print(const TsSession *session, const TsTrial *sequential, GError **error)
{
    bool is_read = ts_trial_noted(session, sequential, TS_DEPENDENCE_FILE);
    const char *name = is_read ? TS_DEPENDENCE_FILE : TS_OVERWRITE_FILE;
    g_autofree char *text = NULL;
    if (!g_file_get_contents(ts_session_path(session, sequential->folder, name), &text, NULL,
                             NULL)) {
        return TS_STATUS_SUCCESS;
    }
    g_auto(GStrv) fields = g_strsplit(text, "\t", -1);
    TsDiagnostics diagnostics = {.arena = session->arena};
    if (g_strv_length(fields) == FIELD_COUNT &&
        !print(session, diagnose_meeting(&diagnostics, fields, is_read), error)) {
        return -1;
    }
    return is_read ? TS_STATUS_WRONG_PROGRAM : TS_STATUS_SUCCESS;
}

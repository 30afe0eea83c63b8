/* The command that compares a program's parallel runs with its sequential one. */
#include "compiler/verify/verify.h"

#include "compiler/launcher.h"
#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "compiler/system/paths.h"
#include "compiler/verify/session.h"
#include "ir/given.h"
#include "runtime/verify/protocol.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

enum {
    SIGNAL_STATUS_BASE = 128
};

static const TsTolerances EXACT = {0};

/* The functions that return a status return -1 with an error. */

/* `worst` becomes the first of the runs that agree least. */
static bool try_rank_counts(const TsSession *session, const TsTrial *reference,
                            TsTolerances tolerances, TsMatch *worst, GError **error)
{
    TS_FOR_EACH (ranks, session->rank_counts) {
        if (ranks == reference->ranks) {
            continue;
        }
        TsTrial trial = {.ranks = ranks};
        TsMatch match;
        if (!ts_trial_run(session, &trial, error) ||
            !ts_trials_match(session, reference, &trial, tolerances, &match, error)) {
            return false;
        }
        ts_match_print(&match);
        ts_trial_discard(session, &trial);
        /* One rank shows the least of what the partitioning does. */
        if (match.comparison.agreement > worst->comparison.agreement ||
            (match.comparison.agreement == worst->comparison.agreement && worst->ranks == 1)) {
            *worst = match;
        }
    }
    return true;
}

static int fail_with(TsSession *session, const TsFinding *finding, GError **error)
{
    if (finding->statement.anchor != NULL && !ts_finding_print(session, finding, error)) {
        return -1;
    }
    session->has_blamed = finding->kind == TS_FINDING_WRONG && finding->dependent.anchor != NULL;
    return TS_STATUS_WRONG_PROGRAM;
}

static void say_no_fault(const TsComparison *comparison)
{
    if (comparison->tolerances.double_relative == 0) {
        ts_say("No traced statement differs.\n");
    } else {
        ts_say("From equal data, every traced statement gives the same values but for rounding.\n"
               "If rounding has built up, --reproducible takes it away%s.\n",
               comparison->differs_in_form ? "" : ", and --rtol and --atol allow for it");
    }
    ts_say("An undefined value, or one from outside the program, may also reach the output.\n");
}

static int explain_difference(TsSession *session, const TsMatch *match, GError **error)
{
    ts_say("Looking for the first statement that differs.\n");
    TsFinding finding;
    if (!ts_lockstep_run(session, match, &finding, error)) {
        return -1;
    }
    if (finding.kind == TS_FINDING_LOST) {
        ts_say("None was found before the two runs took different paths, as a test of a sum can "
               "make them do.\n");
    } else if (finding.kind <= TS_FINDING_ROUNDING) {
        say_no_fault(&match->comparison);
    }
    return fail_with(session, &finding, error);
}

/* For outputs that cannot tell rounding from a fault. */
static int check_statements(TsSession *session, const TsMatch *match, GError **error)
{
    TsFinding finding;
    if (!ts_lockstep_run(session, match, &finding, error)) {
        return -1;
    }
    if (finding.kind > TS_FINDING_ROUNDING) {
        return fail_with(session, &finding, error);
    }
    ts_say(
        finding.kind == TS_FINDING_LOST
            ? "Every statement agrees but for rounding, until the two runs take different paths.\n"
            : "Every statement agrees but for rounding.\n");
    return TS_STATUS_SUCCESS;
}

static int compare_with(TsSession *session, const TsTrial *reference, TsTolerances tolerances,
                        GError **error)
{
    TsMatch worst = {0};
    if (!try_rank_counts(session, reference, tolerances, &worst, error)) {
        return -1;
    }
    /* Equations reorder no sum, and have no statements to trace. */
    if (session->has_equations) {
        return worst.comparison.agreement >= TS_AGREEMENT_DOUBTFUL ? TS_STATUS_WRONG_PROGRAM
                                                                   : TS_STATUS_SUCCESS;
    }
    if (worst.comparison.agreement == TS_AGREEMENT_NONE) {
        return explain_difference(session, &worst, error);
    }
    if (worst.comparison.agreement == TS_AGREEMENT_DOUBTFUL) {
        ts_say("Some numbers differ in their last digit or near zero, so each statement is "
               "compared.\n");
        return check_statements(session, &worst, error);
    }
    return TS_STATUS_SUCCESS;
}

/* The sums that must be order-independent are those of the partitioned program, so one rank of it
 * gives the bits to match. That run in turn is held against the sequential build. */
static int compare_reproducibly(TsSession *session, const TsTrial *sequential, GError **error)
{
    TsTrial single = {.ranks = 1, .is_reference = true};
    TsMatch match;
    if (!ts_trial_run(session, &single, error) ||
        !ts_trials_match(session, sequential, &single, session->tolerances, &match, error)) {
        return -1;
    }
    if (single.status != sequential->status) {
        ts_match_print(&match);
        return explain_difference(session, &match, error);
    }
    int status = TS_STATUS_SUCCESS;
    if (match.comparison.agreement <= TS_AGREEMENT_CLOSE) {
        ts_match_print(&match);
    } else {
        ts_say("1 rank: drifts from the sequential build, whose sums round differently, so each "
               "statement is compared.\n");
        status = check_statements(session, &match, error);
    }
    if (status != TS_STATUS_SUCCESS) {
        return status;
    }
    ts_say("The others must match 1 rank exactly.\n");
    return compare_with(session, &single, EXACT, error);
}

/* ---- The command ---- */

/* Two runs that fail alike prove nothing. A STOP with a code is the program's own doing. */
static bool reference_has_failed(const TsSession *session, const TsTrial *reference)
{
    const char *errors = ts_trial_errors(session, reference);
    bool has_stopped =
        !session->has_equations &&
        g_regex_match_simple("^ *(ERROR )?STOP\\b", errors, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    if (reference->status == 0 || has_stopped ||
        (*errors == '\0' && reference->status < SIGNAL_STATUS_BASE)) {
        return false;
    }
    ts_say("The reference run (%s) fails with status %d:\n%s", reference->name, reference->status,
           errors);
    if (session->line->verify.work_folder == NULL && !session->has_equations) {
        ts_say("It runs in an empty folder; --workdir DIR gives it input files.\n");
    }
    return true;
}

static void say_reference(const TsSession *session, const TsTrial *reference)
{
    GStatBuf output = {0};
    g_stat(ts_session_path(session, reference->folder, "output"), &output);
    int count = ts_trial_written_files(session, reference).count;
    ts_say("%s: the reference, with %" G_GINT64_FORMAT " bytes of output, %d written file%s and "
           "exit status %d\n",
           reference->name, (gint64)output.st_size, count, count == 1 ? "" : "s",
           reference->status);
}

static int verify_in_folder(TsSession *session, GError **error)
{
    bool has_sequential = session->reference == TS_SEQUENTIAL;
    int status = ts_session_build(session, has_sequential && !session->has_equations, false, error);
    if (status != TS_STATUS_SUCCESS) {
        return status;
    }
    TsTrial reference = {.ranks = session->reference, .is_reference = true};
    if (!ts_trial_run(session, &reference, error)) {
        return -1;
    }
    bool is_evaluated = has_sequential && session->has_equations;
    if (!is_evaluated && !ts_trial_noted(session, &reference, TS_STARTED_FILE)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "the program could not be started:\n%s",
                    ts_trial_errors(session, &reference));
        return -1;
    }
    if (reference_has_failed(session, &reference)) {
        return TS_STATUS_WRONG_PROGRAM;
    }
    say_reference(session, &reference);
    if (!session->line->options.reproducible || session->has_equations) {
        status = compare_with(session, &reference, session->tolerances, error);
    } else if (has_sequential) {
        status = compare_reproducibly(session, &reference, error);
    } else {
        status = compare_with(session, &reference, EXACT, error);
    }
    if (status < 0 || session->has_blamed) {
        return status;
    }
    int assertions = ts_false_assertion_print(session, &reference, error);
    return assertions != TS_STATUS_SUCCESS ? assertions : status;
}

static const char *make_kept_folder(const char *kept, GError **error)
{
    if (g_mkdir_with_parents(kept, 0777) != 0) {
        ts_file_error(error, "make", kept);
        return NULL;
    }
    g_autoptr(GDir) folder = g_dir_open(kept, 0, error);
    if (folder != NULL && g_dir_read_name(folder) != NULL) {
        ts_usage_error(error, "--keep takes a new or empty folder, and '%s' holds files", kept);
        return NULL;
    }
    return folder != NULL ? ts_path_real(kept) : NULL;
}

int ts_verify(TsCommandLine *line, GError **error)
{
    TsSession session = {.line = line,
                         .arena = line->arena,
                         .has_equations = ts_options_equations_file(&line->options) != NULL};
    if (!ts_session_read_request(&session, error) || !ts_launcher_check(line, error)) {
        return -1;
    }
    const char *kept = line->verify.keep_folder;
    ts_child_defer_signals();
    session.folder = kept != NULL ? make_kept_folder(kept, error)
                                  : ts_scratch_new(ts_launcher_scratch(line), error);
    int status = session.folder != NULL ? verify_in_folder(&session, error) : -1;
    if (status == TS_STATUS_SUCCESS || status == TS_STATUS_WRONG_PROGRAM) {
        ts_say(status == TS_STATUS_SUCCESS ? "Verified.\n" : "Not verified.\n");
    }
    if (kept == NULL && session.folder != NULL) {
        ts_scratch_remove(session.folder);
    }
    ts_child_raise_deferred_signal();
    return status;
}

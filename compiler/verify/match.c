/* Comparing two runs: their exit status, their standard output and their files. */
#include "compiler/system/folders.h"
#include "compiler/verify/session.h"
#include "runtime/verify/protocol.h"

void ts_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
}

TsNames ts_trial_written_files(const TsSession *session, const TsTrial *trial)
{
    const char *work = ts_session_path(session, trial->folder, "work");
    const char *source = session->line->verify.work_folder;
    TsNames all = ts_folder_list(session->arena, work);
    TsNames written = {0};
    TS_FOR_EACH (name, all) {
        if (ts_file_was_written(ts_session_path(session, work, name),
                                source != NULL ? ts_session_path(session, source, name) : NULL)) {
            TS_PUSH(session->arena, &written, name);
        }
    }
    return written;
}

static bool compare_work(const TsSession *session, const TsTrial *const trials[2],
                         TsComparison *comparison, GError **error)
{
    const char *folders[] = {ts_session_path(session, trials[0]->folder, "work"),
                             ts_session_path(session, trials[1]->folder, "work")};
    for (int side = 0; side < 2; side++) {
        TsNames names = ts_folder_list(session->arena, folders[side]);
        TS_FOR_EACH (name, names) {
            const char *paths[] = {ts_session_path(session, folders[0], name),
                                   ts_session_path(session, folders[1], name)};
            const char *title = ts_arena_printf(session->arena, "file %s", name);
            if (!g_file_test(paths[1 - side], G_FILE_TEST_IS_REGULAR)) {
                const char *texts[] = {"is missing", "exists", "is missing"};
                ts_comparison_fail(comparison);
                ts_comparison_report(comparison, texts + 1 - side, "%s", title);
            } else if (side == 0 && !ts_compare_files(comparison, title, paths, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool compare_trials(const TsSession *session, const TsTrial *const trials[2],
                           TsComparison *comparison, GError **error)
{
    comparison->names[0] = trials[0]->name;
    comparison->names[1] = trials[1]->name;
    comparison->notes_folder = trials[0]->folder;
    if (trials[0]->status != trials[1]->status) {
        const char *texts[] = {ts_intern_printf("%d", trials[0]->status),
                               ts_intern_printf("%d", trials[1]->status)};
        ts_comparison_fail(comparison);
        ts_comparison_report(comparison, texts, "exit status");
        g_string_append(comparison->report, ts_trial_errors(session, trials[1]));
    }
    const char *outputs[] = {ts_session_path(session, trials[0]->folder, "output"),
                             ts_session_path(session, trials[1]->folder, "output")};
    return ts_compare_files(comparison, "standard output", outputs, error) &&
           compare_work(session, trials, comparison, error);
}

static bool match_with(const TsSession *session, const TsTrial *reference, const TsTrial *trial,
                       TsTolerances tolerances, TsMatch *match, GError **error)
{
    g_autoptr(GString) report = g_string_new(NULL);
    *match = (TsMatch){*reference,
                       trial->ranks,
                       trial->status,
                       {.tolerances = tolerances, .report = report},
                       NULL};
    bool is_compared =
        compare_trials(session, (const TsTrial *[]){reference, trial}, &match->comparison, error);
    match->comparison.report = NULL;
    match->report = ts_arena_string(session->arena, report->str);
    return is_compared;
}

/* A program may print the number of processors, or act on it. It may also depend on that number
 * being the true one, so the reference is told another only where that does better. */
bool ts_trials_match(const TsSession *session, const TsTrial *reference, const TsTrial *trial,
                     TsTolerances tolerances, TsMatch *match, GError **error)
{
    if (!match_with(session, reference, trial, tolerances, match, error)) {
        return false;
    }
    if (match->comparison.agreement < TS_AGREEMENT_NONE ||
        trial->ranks == MAX(reference->ranks, 1) ||
        !ts_trial_noted(session, reference, TS_PROCESSORS_FILE)) {
        return true;
    }
    TsTrial told = {
        .ranks = reference->ranks, .told_processors = trial->ranks, .is_reference = true};
    TsMatch second;
    if (!ts_trial_run(session, &told, error) ||
        !match_with(session, &told, trial, tolerances, &second, error)) {
        return false;
    }
    if (second.comparison.agreement < TS_AGREEMENT_NONE ||
        (told.status == reference->status &&
         second.comparison.differs_in_form <= match->comparison.differs_in_form)) {
        *match = second;
    }
    ts_trial_discard(session, &told);
    return true;
}

void ts_match_print(const TsMatch *match)
{
    const TsComparison *comparison = &match->comparison;
    g_autofree char *name = match->reference.told_processors > 0
                                ? g_strdup_printf("%s (NUMBER_OF_PROCESSORS is %d on both sides)",
                                                  comparison->names[1], match->ranks)
                                : g_strdup(comparison->names[1]);
    if (comparison->agreement == TS_AGREEMENT_IDENTICAL) {
        ts_say("%s: identical\n", name);
        return;
    }
    ts_say("%s: %s", name, comparison->agreement == TS_AGREEMENT_NONE ? "DIFFERS" : "agrees");
    if (comparison->differing > 0) {
        ts_say(" in %" G_GINT64_FORMAT " number%s", comparison->differing,
               comparison->differing == 1 ? "" : "s");
    }
    if (comparison->largest_absolute > 0) {
        ts_say("; largest difference %.2g relative, %.2g absolute", comparison->largest_relative,
               comparison->largest_absolute);
    }
    ts_say("\n%s", match->report);
}

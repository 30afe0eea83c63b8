/* Running two traced builds side by side, and reading what the follower found. The module
 * tessera_trace says how they compare their values. */
#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "compiler/verify/session.h"
#include "runtime/verify/protocol.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIELD_KIND,
    FIELD_STATEMENT,
    FIELD_VISIT,
    FIELD_VARIABLE,
    FIELD_WRITE,
    FIELD_ASSERTION,
    FIELD_DEPENDENT,
    FIELD_INDEX,
    FIELD_OWN,
    FIELD_OTHER,
    FIELD_DIFFERING,
    FIELD_COUNT
};

/* ---- Findings ---- */

/* The index goes in the place of the colons in a name such as p(:)%x, or else at its end. */
static const char *element_of(const char *variable, const char *index)
{
    const char *colons = strstr(variable, "(:");
    if (colons != NULL) {
        return ts_intern_printf("%.*s(%s%s", (int)(colons - variable), variable, index,
                                strchr(colons, ')'));
    }
    return *index != '\0' ? ts_intern_printf("%s(%s)", variable, index) : variable;
}

static void read_values(TsFinding *finding, char **fields)
{
    finding->variable = ts_intern(fields[FIELD_VARIABLE]);
    finding->element = element_of(finding->variable, fields[FIELD_INDEX]);
    finding->values[0] = ts_intern(fields[FIELD_OWN]);
    finding->values[1] = ts_intern(fields[FIELD_OTHER]);
    finding->differing = g_ascii_strtoll(fields[FIELD_DIFFERING], NULL, 10);
    finding->write = ts_span_read(fields[FIELD_WRITE]);
    finding->assertion = ts_span_read(fields[FIELD_ASSERTION]);
    finding->dependent = ts_span_read(fields[FIELD_DEPENDENT]);
}

static TsFinding read_finding(const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    guint count = g_strv_length(fields);
    TsFinding finding = {.kind = count > 0 ? TS_FINDING_NONE : TS_FINDING_LOST};
    if (count > FIELD_VISIT) {
        finding.kind = TS_FINDING_ENDED;
        finding.statement = ts_span_read(fields[FIELD_STATEMENT]);
        finding.visit = g_ascii_strtoll(fields[FIELD_VISIT], NULL, 10);
    }
    if (count == FIELD_COUNT) {
        finding.kind =
            strcmp(fields[FIELD_KIND], "wrong") == 0 ? TS_FINDING_WRONG : TS_FINDING_ROUNDING;
        read_values(&finding, fields);
    }
    return finding;
}

/* Of the variables that one nest got wrong, one with a dependence explains the others. */
static bool explains_more(const TsFinding *finding, const TsFinding *other)
{
    return finding->kind != other->kind
               ? finding->kind > other->kind
               : finding->dependent.anchor != NULL && other->dependent.anchor == NULL;
}

/* A run that ends as the reference did may well do so inside a call. */
static TsFinding read_findings(const char *path, bool has_failed)
{
    TsFinding best = {.kind = TS_FINDING_LOST};
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        return best;
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool has_finished = false;
    for (char **line = lines; *line != NULL; line++) {
        TsFinding finding = read_finding(*line);
        if (finding.kind == TS_FINDING_ENDED && !has_failed) {
            finding = (TsFinding){.kind = TS_FINDING_NONE};
        }
        has_finished = has_finished ||
                       (finding.kind != TS_FINDING_LOST && finding.kind != TS_FINDING_ROUNDING);
        best = explains_more(&finding, &best) ? finding : best;
    }
    return has_finished ? best : (TsFinding){.kind = TS_FINDING_LOST};
}

/* ---- The two runs ---- */

typedef struct Pair {
    TsTrial follower;
    TsTrial leader;
    const char *pipe;
    const char *findings;
    const char *tolerances;
    int writing_end; /* held until the leader ends, so that the follower waits for it to start */
} Pair;

static bool run_pair(const TsSession *session, Pair *pair, GError **error)
{
    const char *following[] = {TS_FOLLOW_VARIABLE,
                               pair->pipe,
                               TS_FINDINGS_VARIABLE,
                               pair->findings,
                               TS_TOLERANCES_VARIABLE,
                               pair->tolerances,
                               NULL};
    const char *leading[] = {TS_LEAD_VARIABLE, pair->pipe, NULL};
    GPid follower = ts_trial_start(session, &pair->follower, true, following, error);
    GPid leader = follower != 0 ? ts_trial_start(session, &pair->leader, true, leading, error) : 0;
    bool leader_ends_first = leader != 0 && ts_child_first_to_end(leader, follower) == leader;
    close(pair->writing_end);
    if (leader_ends_first) {
        pair->leader.status = ts_child_wait(leader);
    } else if (leader != 0) {
        ts_child_stop(leader);
    }
    if (leader != 0) {
        ts_child_wait(follower);
    } else if (follower != 0) {
        ts_child_stop(follower);
    }
    return leader != 0 && ts_child_may_start(error);
}

static bool run_through_pipe(const TsSession *session, Pair *pair, GError **error)
{
    if (mkfifo(pair->pipe, 0600) != 0) {
        return ts_file_error(error, "make", pair->pipe);
    }
    /* What the pipe holds is lost whenever nobody has it open. */
    int reading_end = open(pair->pipe, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (reading_end < 0) {
        return ts_file_error(error, "open", pair->pipe);
    }
    pair->writing_end = open(pair->pipe, O_WRONLY | O_CLOEXEC);
    bool has_run = pair->writing_end >= 0 ? run_pair(session, pair, error)
                                          : ts_file_error(error, "open", pair->pipe);
    close(reading_end);
    g_remove(pair->pipe);
    return has_run;
}

bool ts_lockstep_run(TsSession *session, const TsMatch *match, TsFinding *finding, GError **error)
{
    const TsTrial *reference = &match->reference;
    TsTolerances tolerances = match->comparison.tolerances;
    *finding = (TsFinding){.kind = TS_FINDING_LOST};
    int status = ts_session_build(session, reference->ranks == TS_SEQUENTIAL, true, error);
    if (status != TS_STATUS_SUCCESS) {
        return status > 0;
    }
    Pair pair = {
        .follower = {.ranks = reference->ranks, .told_processors = reference->told_processors},
        .leader = {.ranks = match->ranks, .status = match->status},
    };
    if (!ts_trial_prepare(session, &pair.follower, "following-", error) ||
        !ts_trial_prepare(session, &pair.leader, "leading-", error)) {
        return false;
    }
    pair.pipe = ts_session_path(session, pair.follower.folder, "trace");
    pair.findings = ts_session_path(session, pair.follower.folder, "findings");
    pair.tolerances = ts_arena_printf(session->arena, "%a %a %a", tolerances.single_relative,
                                      tolerances.double_relative, tolerances.absolute);
    if (!run_through_pipe(session, &pair, error)) {
        return false;
    }
    *finding = read_findings(pair.findings, match->status != reference->status);
    if (finding->kind < TS_FINDING_WRONG && pair.leader.status != match->status) {
        *finding = (TsFinding){.kind = TS_FINDING_LOST};
    }
    finding->names[0] = pair.follower.name;
    finding->names[1] = pair.leader.name;
    ts_trial_discard(session, &pair.follower);
    ts_trial_discard(session, &pair.leader);
    return true;
}

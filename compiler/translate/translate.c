/* The commands that go from sources to a report, an executable or a run. */
#include "compiler/translate/translate.h"

#include "compiler/equations/equations.h"
#include "compiler/executable/executable.h"
#include "compiler/output.h"
#include "compiler/translate/json.h"

#include <string.h>

/* A check that dumps goes no further than the facts to dump. */
static TsGoal goal_of(const TsCommandLine *line)
{
    TsGoal goal = line->command == TS_COMMAND_CHECK ? 0 : TS_GOAL_BUILD;
    TS_FOR_EACH (dump, line->dumps) {
        goal |= G_GUINT64_CONSTANT(1) << dump.kind;
    }
    return goal != 0 ? goal : TS_GOAL_CHECK;
}

/* A trace is to show all the work, and completing the program has done some already. */
static TsSnapshot *analyse(const TsProgram *program, GError **error)
{
    const TsCommandLine *line = program->line;
    if (line->trace_file == NULL) {
        return ts_program_analyse(program, goal_of(line));
    }
    g_autoptr(TsWorkspace) workspace = ts_workspace_new(line->worker_count, error);
    if (workspace == NULL) {
        return NULL;
    }
    ts_program_install(program, workspace);
    return ts_workspace_analyse(workspace, goal_of(line), NULL);
}

static bool write_results(const TsCommandLine *line, TsSnapshot *snapshot, GError **error)
{
    TS_FOR_EACH (dump, line->dumps) {
        if (!ts_output_dump(snapshot, dump, error)) {
            return false;
        }
    }
    if (line->trace_file != NULL && !ts_output_trace(line, snapshot, error)) {
        return false;
    }
    if (line->wants_json || line->wants_sarif) {
        g_autofree char *json =
            line->wants_sarif ? ts_sarif_check(snapshot) : ts_json_check(snapshot);
        return ts_output_print(json, strlen(json), error);
    }
    return true;
}

int ts_translate_program(const TsProgram *program, GError **error)
{
    const TsCommandLine *line = program->line;
    /* The process ends after this command, sooner than the facts could be freed one by one. */
    static G_GNUC_UNUSED TsSnapshot *volatile last_analysis;
    TsSnapshot *snapshot = analyse(program, error);
    if (snapshot == NULL) {
        return -1;
    }
    last_analysis = snapshot;
    ts_program_name_in_commands(line, snapshot);
    ts_output_messages(line, snapshot);
    if (!write_results(line, snapshot, error)) {
        return -1;
    }
    if (ts_snapshot_count(snapshot, TS_SEVERITY_ERROR) > 0) {
        return TS_STATUS_WRONG_PROGRAM;
    }
    if (line->command == TS_COMMAND_CHECK) {
        return TS_STATUS_SUCCESS;
    }
    if (line->evaluates) {
        return ts_equations_run_sequentially(program, snapshot, error);
    }
    return ts_executable_build_or_run(program, snapshot, error);
}

int ts_translate(const TsCommandLine *line, GError **error)
{
    g_autoptr(TsProgram) program = ts_program_new(line, error);
    int status = program != NULL ? ts_program_complete(program, error) : -1;
    if (status == TS_STATUS_SUCCESS && program->sources.count == 0) {
        ts_usage_error(error, "name at least one Fortran source file");
        return -1;
    }
    if (status != TS_STATUS_SUCCESS) {
        return status;
    }
    /* As with the facts, the end of the process is the quicker way to free their store. */
    static G_GNUC_UNUSED TsWorkspace *volatile last_workspace;
    last_workspace = ts_workspace_ref(program->workspace);
    return ts_translate_program(program, error);
}

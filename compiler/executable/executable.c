/* From the node program to an executable, and on to what the command does with it. */
#include "compiler/executable/executable.h"

#include "compiler/debug/session.h"
#include "compiler/executable/making.h"
#include "compiler/launch.h"
#include "compiler/launcher.h"
#include "compiler/output.h"
#include "compiler/profile/profile.h"
#include "compiler/system/folders.h"

static bool runs_program(const TsCommandLine *line)
{
    return (line->command & (TS_COMMAND_RUN | TS_COMMAND_DEBUG | TS_COMMAND_PROFILE)) != 0;
}

static int work_in_folder(TsMaking *making, GError **error)
{
    TsCommand command = making->line->command;
    bool runs = runs_program(making->line);
    making->executable = runs ? ts_making_temporary_file(making, "program") : making->line->output;
    int status = ts_making_compile(making, error);
    if (status == 0) {
        status = ts_making_link(making, error);
    }
    if (status != 0 || !runs) {
        return status;
    }
    if (command == TS_COMMAND_DEBUG) {
        return ts_debug_session_run(making->line, making->executable, making->folder, error);
    }
    if (command == TS_COMMAND_PROFILE) {
        return ts_profile_runs(making->program, making->snapshot, making->executable,
                               making->folder, error);
    }
    TsLaunch launch =
        ts_launch_new(making->line, making->snapshot, making->executable, making->folder);
    return ts_launch(&launch, making->line->rank_count, error);
}

static int report_missing_main(const TsMaking *making)
{
    TsDiagnostic diagnostic = {
        .severity = TS_SEVERITY_ERROR,
        .code = "no-main-program",
        .message = "none of the source files holds a main program",
        .help = "name all of the program's sources, or use 'tessera check' for a part of it",
    };
    ts_output_diagnostic(making->snapshot, &diagnostic);
    return TS_STATUS_WRONG_PROGRAM;
}

int ts_executable_build_or_run(const TsProgram *program, TsSnapshot *snapshot, GError **error)
{
    const TsCommandLine *line = program->line;
    const TsNodeProgram *node = ts_snapshot_value(snapshot, TS_FACT_NODE_PROGRAM, "");
    TsMaking making = {
        .program = program,
        .line = line,
        .options = ts_snapshot_value(snapshot, TS_FACT_OPTIONS, ""),
        .snapshot = snapshot,
        .arena = line->arena,
    };
    if (line->output != NULL && !ts_output_check_path(line, snapshot, line->output, error)) {
        return -1;
    }
    if (runs_program(line) && !ts_launcher_check(line, error)) {
        return -1;
    }
    ts_making_group_files(&making, node);
    if (line->emit_folder != NULL && !ts_bundle_write(&making, error)) {
        return -1;
    }
    if (!node->has_main_program) {
        return report_missing_main(&making);
    }
    making.folder = ts_scratch_new(runs_program(line) ? ts_launcher_scratch(line) : NULL, error);
    if (making.folder == NULL) {
        return -1;
    }
    int status = work_in_folder(&making, error);
    ts_scratch_remove(making.folder);
    return status;
}

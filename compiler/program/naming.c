/* The words that name a program in the commands that its obstacles offer. */
#include "compiler/program/program.h"

#include "engines/cost/workload.h"
#include "engines/results.h"

void ts_program_name_in_commands(const TsCommandLine *line, TsSnapshot *snapshot)
{
    TsNames words = {0};
    if (line->project_file != NULL) {
        TS_PUSH(line->arena, &words, line->project_file);
    }
    TS_FOR_EACH (file, line->options.files) {
        bool is_in_project = false;
        TS_FOR_EACH (source, line->project_sources) {
            is_in_project = is_in_project || source.path == file;
        }
        if (!is_in_project) {
            TS_PUSH(line->arena, &words, file);
        }
    }
    TS_FOR_EACH (flag, line->flags) {
        if (line->project_file == NULL) {
            TS_PUSH(line->arena, &words, flag);
        }
    }
    TsNames own = ts_command_line_own_options(line);
    TS_FOR_EACH (option, own) {
        TS_PUSH(line->arena, &words, option);
    }
    TS_FOR_EACH (folder, line->rule_folders) {
        TS_PUSH(line->arena, &words, ts_intern_printf("--rules=%s", folder));
    }
    const TsObstacleReport *report = ts_snapshot_value(snapshot, TS_FACT_OBSTACLES, "");
    if (report != NULL && report->is_predicted && report->ranks != TS_DEFAULT_RANKS) {
        TS_PUSH(line->arena, &words, ts_intern("-n"));
        TS_PUSH(line->arena, &words, ts_intern_printf("%d", report->ranks));
    }
    ts_snapshot_name_program(snapshot, words);
}

/* The command `profile`: `run`, built to measure itself, on several rank counts. */
#include "compiler/profile/profile.h"
#include "compiler/translate/translate.h"

int ts_profile(TsCommandLine *line, GError **error)
{
    TsRankCounts counts = {0};
    if (!ts_command_line_rank_counts(line, TS_PROFILE_RANK_COUNTS, &counts, error)) {
        return -1;
    }
    /* One build serves all runs, so it is planned for the largest. */
    line->rank_count = 1;
    TS_FOR_EACH (count, counts) {
        line->rank_count = MAX(line->rank_count, count);
    }
    line->options.is_profiled = true;
    return ts_translate(line, error);
}

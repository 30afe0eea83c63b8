/* The result of a check as JSON. */
#include "compiler/translate/json.h"

#include "compiler/equations/equations.h"
#include "compiler/json_builder.h"
#include "engines/results.h"

#include <string.h>

static void add_loop(JsonBuilder *builder, const TsSnapshot *snapshot, const TsReportLoop *loop)
{
    ts_json_begin_located_object(builder, ts_snapshot_locate(snapshot, loop->span));
    ts_json_add_string(builder, "verdict", loop->is_parallel ? "parallel" : "serial");
    ts_json_add_strings(builder, "blockers", loop->blockers);
    ts_json_add_string(builder, "execution", loop->execution);
    ts_json_add_boolean(builder, "pipelined", loop->is_pipelined);
    ts_json_add_boolean(builder, "vectorized", loop->is_vectorized);
    if (!loop->is_vectorized) {
        ts_json_add_string(builder, "not_vectorized_because", loop->scalar_reason);
    }
    json_builder_end_object(builder);
}

static void add_array(JsonBuilder *builder, const TsSnapshot *snapshot, const TsReportArray *array)
{
    ts_json_begin_located_object(builder, ts_snapshot_locate(snapshot, array->span));
    ts_json_add_string(builder, "name", array->name);
    ts_json_add_boolean(builder, "mapped", array->is_mapped);
    const char *copies = array->is_shared ? "shared" : "replicated";
    ts_json_add_string(builder, "storage", array->is_distributed ? "distributed" : copies);
    json_builder_end_object(builder);
}

/* Only the first is what `fix --line` applies. */
static void add_fix(JsonBuilder *builder, const TsSnapshot *snapshot, const TsFix *fix,
                    bool is_first)
{
    ts_json_begin_located_object(builder, ts_snapshot_locate(snapshot, fix->loop));
    ts_json_add_string(builder, "description", fix->advice);
    ts_json_add_strings(builder, "rules", fix->rules);
    ts_json_add_string(builder, "command",
                       is_first ? ts_snapshot_fix_command(snapshot, fix) : NULL);
    ts_json_add_boolean(builder, "safe", fix->questions.count == 0);
    ts_json_add_strings(builder, "questions", fix->questions);
    ts_json_add_boolean(builder, "makes_parallel", fix->makes_parallel);
    ts_json_add_real(builder, "seconds_before", fix->seconds_before);
    ts_json_add_real(builder, "seconds_after", fix->seconds_after);
    json_builder_end_object(builder);
}

static void add_prediction(JsonBuilder *builder, const TsSnapshot *snapshot)
{
    const TsObstacleReport *report = ts_snapshot_value(snapshot, TS_FACT_OBSTACLES, "");
    json_builder_set_member_name(builder, "prediction");
    if (report == NULL || !report->is_predicted ||
        ts_snapshot_count(snapshot, TS_SEVERITY_ERROR) > 0) {
        json_builder_add_null_value(builder);
        return;
    }
    json_builder_begin_object(builder);
    ts_json_add_number(builder, "ranks", report->ranks);
    ts_json_add_boolean(builder, "assumes_blocks", report->assumes_blocks);
    ts_json_add_real(builder, "parallel_share", report->parallel_share);
    ts_json_add_real(builder, "sequential_seconds", report->sequential_seconds);
    ts_json_add_real(builder, "seconds", report->seconds);
    ts_json_add_real(builder, "message_seconds", report->message_seconds);
    json_builder_end_object(builder);
}

static void add_message(JsonBuilder *builder, const TsSnapshot *snapshot, TsMessage message)
{
    static const char *const bases[] = {"predicted", "measured", "apportioned", "stale"};
    const TsDiagnostic *diagnostic = message.diagnostic;
    ts_json_begin_located_object(builder, message.location);
    ts_json_add_string(builder, "severity", ts_severity_name(diagnostic->severity));
    ts_json_add_string(builder, "code", diagnostic->code);
    ts_json_add_string(builder, "message", diagnostic->message);
    ts_json_begin_array(builder, "labels");
    TS_FOR_EACH (label, diagnostic->labels) {
        ts_json_begin_located_object(builder, ts_snapshot_locate(snapshot, label.span));
        ts_json_add_string(builder, "text", label.text);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
    ts_json_add_string(builder, "cost", diagnostic->cost);
    ts_json_add_string(builder, "help", diagnostic->help);
    const TsObstacle *obstacle = message.obstacle;
    if (obstacle != NULL) {
        ts_json_add_real(builder, "seconds", obstacle->seconds);
        ts_json_add_real(builder, "share", obstacle->share);
        ts_json_add_string(builder, "basis", bases[obstacle->basis]);
        ts_json_add_boolean(builder, "negligible", obstacle->is_negligible);
    }
    ts_json_begin_array(builder, "fixes");
    for (int index = 0; obstacle != NULL && index < obstacle->fixes.count; index++) {
        add_fix(builder, snapshot, &obstacle->fixes.items[index], index == 0);
    }
    json_builder_end_array(builder);
    json_builder_end_object(builder);
}

char *ts_json_check(const TsSnapshot *snapshot)
{
    const TsReport *found = ts_snapshot_value(snapshot, TS_FACT_REPORT, "");
    TsReport report = found != NULL ? *found : (TsReport){0};
    g_autoptr(JsonBuilder) builder = json_builder_new();
    json_builder_begin_object(builder);
    ts_json_add_number(builder, "schema", TS_JSON_SCHEMA);

    ts_json_begin_array(builder, "loops");
    TS_FOR_EACH (loop, report.loops) {
        add_loop(builder, snapshot, &loop);
    }
    json_builder_end_array(builder);

    ts_json_begin_array(builder, "arrays");
    TS_FOR_EACH (array, report.arrays) {
        add_array(builder, snapshot, &array);
    }
    json_builder_end_array(builder);

    ts_json_begin_array(builder, "diagnostics");
    TsMessages messages = ts_snapshot_messages(snapshot);
    TS_FOR_EACH (message, messages) {
        add_message(builder, snapshot, message);
    }
    json_builder_end_array(builder);
    ts_graph_add_json(builder, snapshot);
    add_prediction(builder, snapshot);
    return ts_json_finish(builder);
}

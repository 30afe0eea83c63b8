/* The trace of the pool. */
#include "compiler/trace.h"

#include "compiler/json_builder.h"

static void add_run(JsonBuilder *builder, const TsRun *run)
{
    json_builder_begin_object(builder);
    ts_json_add_string(builder, "name", run->engine->name);
    ts_json_add_string(builder, "cat", ts_fact_kind_name(run->engine->output));
    ts_json_add_string(builder, "ph", "X");
    ts_json_add_number(builder, "ts", run->start);
    ts_json_add_number(builder, "dur", run->duration);
    ts_json_add_number(builder, "pid", 1);
    ts_json_add_number(builder, "tid", run->worker + 1);
    json_builder_begin_object(json_builder_set_member_name(builder, "args"));
    ts_json_add_string(builder, "key", run->key);
    json_builder_end_object(builder);
    json_builder_end_object(builder);
}

char *ts_json_trace(const TsSnapshot *snapshot)
{
    const GArray *runs = ts_snapshot_runs(snapshot);
    g_autoptr(JsonBuilder) builder = json_builder_new();
    json_builder_begin_object(builder);
    ts_json_begin_array(builder, "traceEvents");
    for (guint index = 0; index < runs->len; index++) {
        add_run(builder, &g_array_index(runs, TsRun, index));
    }
    json_builder_end_array(builder);
    return ts_json_finish(builder);
}

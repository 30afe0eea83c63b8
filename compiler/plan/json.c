/* A plan as JSON. */
#include "compiler/equations/equations.h"
#include "compiler/json_builder.h"
#include "compiler/plan/plan.h"

static void add_layouts(JsonBuilder *builder, TsArrayLayouts layouts)
{
    json_builder_begin_object(json_builder_set_member_name(builder, "layouts"));
    TS_FOR_EACH (array, layouts) {
        ts_json_add_string(builder, array.name, array.layout);
    }
    json_builder_end_object(builder);
}

static void add_phase(JsonBuilder *builder, const TsSnapshot *snapshot, const TsPlannedPhase *phase)
{
    ts_json_begin_located_object(builder, ts_snapshot_locate(snapshot, phase->span));
    ts_json_add_string(builder, "procedure", phase->procedure);
    add_layouts(builder, phase->layouts);
    ts_json_add_real(builder, "runs", phase->runs);
    ts_json_add_real(builder, "seconds", phase->seconds);
    ts_json_add_real(builder, "sequential_seconds", phase->sequential_seconds);
    ts_json_begin_array(builder, "runners_up");
    TS_FOR_EACH (runner, phase->runners_up) {
        json_builder_begin_object(builder);
        ts_json_add_string(builder, "array", runner.layout.name);
        ts_json_add_string(builder, "layout", runner.layout.layout);
        ts_json_add_real(builder, "seconds", runner.seconds);
        ts_json_add_string(builder, "reason", runner.reason);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
    json_builder_end_object(builder);
}

static void add_redistribution(JsonBuilder *builder, const TsSnapshot *snapshot,
                               const TsRedistribution *move)
{
    ts_json_begin_located_object(builder, ts_snapshot_locate(snapshot, move->span));
    ts_json_add_string(builder, "array", move->array);
    ts_json_add_string(builder, "from", move->from);
    ts_json_add_string(builder, "to", move->to);
    ts_json_add_string(builder, "moment", move->moment);
    ts_json_add_number(builder, "bytes", (gint64)MIN(move->bytes, 9e18));
    ts_json_add_real(builder, "runs", move->runs);
    ts_json_add_real(builder, "seconds", move->seconds);
    ts_json_add_real(builder, "gain_seconds", move->gain);
    json_builder_end_object(builder);
}

static void add_array(JsonBuilder *builder, const TsSnapshot *snapshot, const TsPlannedArray *array)
{
    ts_json_begin_located_object(builder, ts_snapshot_locate(snapshot, array->span));
    ts_json_add_string(builder, "name", array->layout.name);
    ts_json_add_string(builder, "layout", array->layout.layout);
    ts_json_add_string(builder, "aligned_with", array->alignment);
    ts_json_add_boolean(builder, "chosen", array->is_chosen);
    ts_json_add_boolean(builder, "dynamic", array->is_dynamic);
    ts_json_add_real(builder, "bytes_per_rank", array->bytes_per_rank);
    ts_json_add_boolean(builder, "size_guessed", array->is_guessed);
    ts_json_add_string(builder, "reason", array->reason);
    json_builder_end_object(builder);
}

static void add_prediction(JsonBuilder *builder, const TsLayoutPlan *plan)
{
    ts_json_add_real(builder, "predicted_seconds", plan->seconds);
    ts_json_add_real(builder, "sequential_seconds", plan->sequential_seconds);
    ts_json_add_real(builder, "static_seconds", plan->static_seconds);
    ts_json_add_real(builder, "bytes_per_rank", plan->bytes_per_rank);
    ts_json_begin_array(builder, "scaling");
    TS_FOR_EACH (point, plan->scaling) {
        json_builder_begin_object(builder);
        ts_json_add_number(builder, "ranks", point.ranks);
        ts_json_add_real(builder, "seconds", point.seconds);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
}

char *ts_plan_json(const TsSnapshot *snapshot, const TsLayoutPlan *directed)
{
    const TsLayoutPlan *plan = ts_snapshot_value(snapshot, TS_FACT_PLAN, "");
    const TsOptions *options = ts_snapshot_value(snapshot, TS_FACT_OPTIONS, "");
    g_autoptr(JsonBuilder) builder = json_builder_new();
    json_builder_begin_object(builder);
    ts_json_add_number(builder, "schema", TS_JSON_SCHEMA);
    ts_json_add_number(builder, "ranks", plan->ranks > 0 ? plan->ranks : options->rank_count);
    ts_json_add_string(builder, "machine", options->machine.name);
    ts_json_add_string(builder, "refusal", plan->refusal);
    ts_json_begin_array(builder, "arrays");
    TS_FOR_EACH (array, plan->arrays) {
        add_array(builder, snapshot, &array);
    }
    json_builder_end_array(builder);
    ts_json_begin_array(builder, "phases");
    TS_FOR_EACH (phase, plan->phases) {
        add_phase(builder, snapshot, &phase);
    }
    json_builder_end_array(builder);
    ts_json_begin_array(builder, "redistributions");
    TS_FOR_EACH (move, plan->redistributions) {
        add_redistribution(builder, snapshot, &move);
    }
    json_builder_end_array(builder);
    ts_graph_add_json(builder, snapshot);
    add_prediction(builder, plan);
    ts_json_add_strings(builder, "doubts", plan->doubts);
    if (directed != NULL) {
        ts_json_add_real(builder, "directed_seconds", directed->seconds);
    }
    return ts_json_finish(builder);
}

/* The dependence graph of equations with its schedule: as text, as JSON and as DOT. */
#include "compiler/equations/equations.h"

const TsEquations *ts_snapshot_equations(const TsSnapshot *snapshot)
{
    const TsEquations *program = ts_snapshot_value(snapshot, TS_FACT_EQUATIONS, "");
    return program != NULL && program->file != NULL && !program->has_errors ? program : NULL;
}

static const char *schedule_name(const TsKnot *knot)
{
    return knot->is_static ? "static" : "dynamic";
}

/* ---- Text ---- */

static void print_equation(TsArena *arena, const TsEquations *program, const TsEquation *equation,
                           GString *out)
{
    const char *region = ts_equation_region(arena, program, equation);
    g_string_append_printf(out, "  %s:%d: %s, %s%s%s\n    %s\n", program->file, equation->span.line,
                           ts_equation_label(arena, program, equation),
                           ts_value_type_name(equation->type), *region != '\0' ? ", for " : "",
                           region, ts_equation_schedule(arena, program, equation));
    TsNames needs = ts_equation_needs(arena, program, equation);
    TS_FOR_EACH (need, needs) {
        g_string_append_printf(out, "    needs %s\n", need);
    }
}

void ts_graph_print(const TsSnapshot *snapshot, GString *out)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    const TsEquations *program = ts_snapshot_equations(snapshot);
    TS_FOR_EACH (knot, program->knots) {
        g_string_append_printf(out, "%sComponent %d, %s: %s\n", knot_index > 0 ? "\n" : "",
                               knot->number + 1, schedule_name(knot),
                               ts_knot_parallelism(arena, program, knot));
        if (!knot->is_static && knot->why_dynamic != NULL) {
            g_string_append_printf(out, "  It has no loops, since %s.\n", knot->why_dynamic);
        }
        TS_FOR_EACH (equation, knot->equations) {
            print_equation(arena, program, equation, out);
        }
    }
}

/* ---- JSON ---- */

static void add_dimensions(JsonBuilder *builder, const char *name, const TsEquations *program,
                           TsDimensionSet set)
{
    ts_json_begin_array(builder, name);
    TS_FOR_EACH (dimension, program->system.dimensions) {
        if ((set & TS_DIMENSION(dimension_index)) != 0) {
            json_builder_add_string_value(builder, dimension.name);
        }
    }
    json_builder_end_array(builder);
}

static void add_equation(JsonBuilder *builder, const TsSnapshot *snapshot,
                         const TsEquation *equation)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    const TsEquations *program = ts_snapshot_equations(snapshot);
    ts_json_begin_located_object(builder, ts_snapshot_locate(snapshot, equation->span));
    ts_json_add_string(builder, "name", ts_equation_label(arena, program, equation));
    ts_json_add_string(builder, "type", ts_value_type_name(equation->type));
    add_dimensions(builder, "dimensions", program, equation->dimensions);
    ts_json_add_string(builder, "region", ts_equation_region(arena, program, equation));
    ts_json_add_string(builder, "execution", ts_equation_schedule(arena, program, equation));
    ts_json_begin_array(builder, "demands");
    TS_FOR_EACH (demand, equation->plan->demands) {
        ts_json_begin_located_object(builder,
                                     ts_snapshot_locate(snapshot, demand->reference->span));
        ts_json_add_string(builder, "name", ts_equation_label(arena, program, demand->to));
        ts_json_add_string(builder, "kind", ts_shift_name(demand->shift));
        ts_json_add_string(builder, "change", ts_demand_text(arena, program, demand));
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
    json_builder_end_object(builder);
}

void ts_graph_add_json(JsonBuilder *builder, const TsSnapshot *snapshot)
{
    const TsEquations *program = ts_snapshot_equations(snapshot);
    ts_json_begin_array(builder, "components");
    for (int index = 0; program != NULL && index < program->knots.count; index++) {
        const TsKnot *knot = program->knots.items[index];
        json_builder_begin_object(builder);
        ts_json_add_string(builder, "schedule", schedule_name(knot));
        ts_json_add_string(builder, "dynamic_because", knot->is_static ? NULL : knot->why_dynamic);
        add_dimensions(builder, "independent", program, knot->independent);
        add_dimensions(builder, "independent_in_a_step", program, knot->stepwise);
        add_dimensions(builder, "wavefront", program, knot->wavefront);
        ts_json_begin_array(builder, "equations");
        TS_FOR_EACH (equation, knot->equations) {
            add_equation(builder, snapshot, equation);
        }
        json_builder_end_array(builder);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
}

/* ---- DOT ---- */

/* Quoted, with a line for each clause. */
static const char *dot_string(TsArena *arena, const char *text)
{
    g_autoptr(GString) quoted = g_string_new(text);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_string_replace(quoted, "; ", "\\n", 0);
    return ts_arena_printf(arena, "\"%s\"", quoted->str);
}

static void print_cluster(TsArena *arena, const TsEquations *program, const TsKnot *knot,
                          GString *out)
{
    g_string_append_printf(out, "  subgraph cluster_%d {\n    label = %s;\n    color = %s;\n",
                           knot->number + 1,
                           dot_string(arena, ts_knot_parallelism(arena, program, knot)),
                           knot->is_static ? "darkgreen" : "darkorange");
    TS_FOR_EACH (equation, knot->equations) {
        const char *region = ts_equation_region(arena, program, equation);
        const char *label = ts_arena_printf(
            arena, "%s, line %d; %s%s%s", ts_equation_label(arena, program, equation),
            equation->span.line, region, *region != '\0' ? "; " : "",
            ts_equation_schedule(arena, program, equation));
        g_string_append_printf(out, "    n%d [label = %s];\n", equation->plan->number + 1,
                               dot_string(arena, label));
    }
    g_string_append(out, "  }\n");
}

void ts_graph_print_dot(const TsEquations *program, GString *out)
{
    static const char *const styles[] = {[TS_SHIFT_CONSTANT] = "solid",
                                         [TS_SHIFT_AFFINE] = "dashed",
                                         [TS_SHIFT_RUN_TIME] = "dotted"};
    g_autoptr(TsArena) arena = ts_arena_new();
    g_string_append(out, "digraph equations {\n  node [shape = box];\n");
    TS_FOR_EACH (knot, program->knots) {
        print_cluster(arena, program, knot, out);
    }
    TsNames edges = {0};
    TS_FOR_EACH (demand, program->demands) {
        const char *edge = ts_intern_printf(
            "  n%d -> n%d [label = %s, style = %s];\n", demand->from->plan->number + 1,
            demand->to->plan->number + 1, dot_string(arena, ts_demand_text(arena, program, demand)),
            styles[demand->shift]);
        if (ts_names_add(arena, &edges, edge)) {
            g_string_append(out, edge);
        }
    }
    g_string_append(out, "}\n");
}

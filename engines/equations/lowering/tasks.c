/* The module of tasks: a subroutine for each node of the graph, and one that describes them all to
 * the machine. */
#include "engines/equations/lowering/lowering.h"

#include <string.h>

/* All that a task may use. They are imported first, so that no local name hides one. */
static const char *const routines[] = {
    "ts_demand", "ts_yield", "ts_fail", "ts_product_overflows", "ts_pack", "ts_place_item"};

typedef struct TaskWriter {
    TsValueWriter values; /* must be first */
    TsSymbols numbers;    /* the named constant of each node */
    const TsEquation *equation;
    TsTerms slots;
} TaskWriter;

/* The machine follows the lowest missing slot first. That is the critical path: the recursion,
 * within it what stays on this rank, and then the components with the most below them. */
static int urgency_of(const TsEquation *user, const TsTerm *reference)
{
    const TsEquation *equation = reference->equation;
    const TsEquationPlan *plan = equation->plan;
    gint64 offset = 0;
    bool stays =
        plan->homing != TS_HOMING_BLOCKS ||
        (ts_term_offset(reference->operands.items[plan->home_axis],
                        ts_dimension_of_axis(equation->dimensions, plan->home_axis), &offset) &&
         offset == 0);
    return 2 * plan->knot->number + (stays && plan->knot == user->plan->knot);
}

static int compare_urgency(gconstpointer first, gconstpointer second, gpointer user)
{
    return urgency_of(user, *(TsTerm *const *)second) - urgency_of(user, *(TsTerm *const *)first);
}

static int slot_of(const TaskWriter *writer, const TsTerm *reference)
{
    TS_FOR_EACH (slot, writer->slots) {
        if (ts_terms_equal(slot, reference)) {
            return slot_index + 1;
        }
    }
    return 0;
}

static void assign_slots(TaskWriter *writer, TsTerm *body)
{
    TsArena *arena = writer->values.builder->arena;
    TsTerms references = {0};
    ts_term_collect(arena, body, TS_TERM_REFERENCE, &references);
    writer->slots = (TsTerms){0};
    TS_FOR_EACH (reference, references) {
        if (slot_of(writer, reference) == 0) {
            TS_PUSH(arena, &writer->slots, reference);
        }
    }
    g_qsort_with_data(writer->slots.items, writer->slots.count, sizeof(TsTerm *), compare_urgency,
                      (gpointer)writer->equation);
}

static TsExpression *number_of(const TaskWriter *writer, const TsEquation *equation)
{
    return ts_build_name(writer->values.builder, writer->numbers.items[equation->plan->number]);
}

static TsWritten fetch(TsValueWriter *values, const TsTerm *reference, TsExpressions context,
                       TsSymbols flags, TsStatements *out)
{
    const TaskWriter *writer = (TaskWriter *)values;
    TsBuilder *builder = values->builder;
    const char *stem = ts_write_stem(reference->equation->name, "");
    TsType logical = ts_write_type(TS_VALUE_LOGICAL);
    TsSymbol *value = ts_build_variable(builder, stem, ts_write_stored_type(reference->type), 0);
    TsSymbol *flag =
        ts_build_variable(builder, ts_intern_printf("has_%s", value->name), logical, 0);
    if (flags.count > 0) {
        ts_write_assignment(builder, out, flag, ts_build_logical(builder, false));
    }
    TsExpressions arguments =
        TS_EXPRESSIONS(builder, ts_build_integer(builder, slot_of(writer, reference)),
                       number_of(writer, reference->equation), ts_write_list(builder, context),
                       ts_build_name(builder, value));
    ts_write_assignment(
        builder, ts_write_under(values, flags, out), flag,
        ts_build_call(builder, ts_write_routine(builder, "ts_demand"), logical, arguments));
    TsWritten result = {ts_build_name(builder, value), {0}};
    TS_PUSH(builder->arena, &result.flags, flag);
    return result;
}

static void deliver(TsValueWriter *values, TsExpression *value, TsStatements *out)
{
    ts_write_call(values->builder, out, "ts_yield", TS_EXPRESSIONS(values->builder, value));
}

static void read_context(TaskWriter *writer, TsProcedure *task)
{
    TsBuilder *builder = writer->values.builder;
    const TsEquation *equation = writer->equation;
    TsType integer = ts_write_type(TS_VALUE_INTEGER);
    TsSymbol *context = ts_build_variable(builder, "context", integer, 1);
    context->attributes = TS_ATTRIBUTE(DUMMY) | TS_ATTRIBUTE(INTENT_IN);
    context->shape = TS_SHAPE_ASSUMED_SIZE;
    context->bounds[0].lower = ts_build_integer(builder, 1);
    TS_PUSH(builder->arena, &task->dummies, context);
    for (int axis = 0; axis < ts_equation_rank(equation); axis++) {
        int dimension = ts_dimension_of_axis(equation->dimensions, axis);
        const char *name = writer->values.unit->program->system.dimensions.items[dimension].name;
        writer->values.indices[dimension] =
            ts_build_variable(builder, ts_write_stem(name, ""), integer, 0);
        ts_write_assignment(
            builder, &task->body, writer->values.indices[dimension],
            ts_build_subscript(builder, ts_build_name(builder, context),
                               TS_EXPRESSIONS(builder, ts_build_integer(builder, axis + 1))));
    }
}

static TsProcedure *begin_subroutine(TsBuilder *builder, const char *name)
{
    TsProcedure *module = builder->unit->procedure;
    builder->procedure = ts_write_procedure(builder, TS_PROCEDURE_SUBROUTINE, name);
    builder->procedure->scope->parent = module->scope;
    TS_PUSH(builder->arena, &module->contained, builder->procedure);
    return builder->procedure;
}

static void write_task(TaskWriter *writer, const char *name)
{
    TsBuilder *builder = writer->values.builder;
    TsInterval ranges[TS_MOST_DIMENSIONS];
    ts_equation_ranges(writer->equation, ranges);
    TsTerm *body = ts_term_specialize(builder->arena, writer->equation->body, ranges);
    assign_slots(writer, body);

    /* Its local names are its own. */
    TsNames outer = builder->unit->visible_names;
    builder->unit->visible_names = (TsNames){
        ts_arena_duplicate(builder->arena, outer.items, (gsize)outer.count * sizeof *outer.items),
        outer.count, outer.count};
    TsProcedure *task = begin_subroutine(builder, name);
    task->is_bind_c = true;
    task->binding_label = ts_intern("");
    read_context(writer, task);
    ts_write_body(&writer->values, body, &task->body);
    builder->unit->visible_names = outer;
}

static void describe_task(const TaskWriter *writer, const char *name, TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    const TsEquation *equation = writer->equation;
    const TsEquationPlan *plan = equation->plan;
    TsSymbol *task = ts_build_symbol(builder, TS_SYMBOL_PROCEDURE, name);
    const char *subject =
        ts_equation_subject(builder->arena, &writer->values.unit->program->system, equation);
    ts_write_call(builder, out, "ts_define",
                  TS_EXPRESSIONS(builder, number_of(writer, equation), ts_build_name(builder, task),
                                 ts_build_integer(builder, writer->slots.count),
                                 ts_write_place(builder, equation->span),
                                 ts_build_string(builder, subject)));
    TsExpressions arguments = TS_EXPRESSIONS(builder, number_of(writer, equation));
    if (plan->homing == TS_HOMING_BLOCKS) {
        TS_PUSH(builder->arena, &arguments, ts_build_integer(builder, plan->home_axis + 1));
    }
    bool has_range = plan->homing == TS_HOMING_BLOCKS && !ts_interval_is_empty(plan->home_range);
    if (has_range) {
        TS_PUSH(builder->arena, &arguments, ts_write_wide(builder, plan->home_range.low));
        TS_PUSH(builder->arena, &arguments, ts_write_wide(builder, plan->home_range.high));
    }
    if (plan->homing != TS_HOMING_WHERE_DEMANDED) {
        const char *along = has_range ? "ts_place_in_blocks" : "ts_place_in_turns";
        ts_write_call(builder, out, plan->homing == TS_HOMING_BLOCKS ? along : "ts_place_by_hash",
                      arguments);
    }
    if (plan->is_costly) {
        ts_write_call(builder, out, "ts_mark_costly",
                      TS_EXPRESSIONS(builder, number_of(writer, equation)));
    }
    if (plan->is_lendable) {
        ts_write_call(builder, out, "ts_allow_stealing",
                      TS_EXPRESSIONS(builder, number_of(writer, equation)));
    }
    if (plan->use_count > 0) {
        ts_write_call(builder, out, "ts_retire_after",
                      TS_EXPRESSIONS(builder, number_of(writer, equation),
                                     ts_build_integer(builder, plan->use_count)));
    }
    if (plan->kept != NULL) {
        int rank = ts_equation_rank(equation);
        ts_write_call(builder, out, "ts_keep",
                      TS_EXPRESSIONS(builder, number_of(writer, equation),
                                     ts_write_corner(builder, plan->kept, rank, false),
                                     ts_write_corner(builder, plan->kept, rank, true)));
    }
}

TsUnit *ts_write_tasks(const TsEquations *program, const TsFortranSide *fortran)
{
    TsUnitWriter unit =
        ts_unit_writer_new(program, fortran, TS_PROCEDURE_MODULE, ts_intern(TS_TASK_MODULE));
    TsBuilder *builder = &unit.builder;
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    TaskWriter writer = {.values = {.unit = &unit,
                                    .builder = builder,
                                    .locals = locals,
                                    .fetch = fetch,
                                    .deliver = deliver}};
    for (gsize index = 0; index < G_N_ELEMENTS(routines); index++) {
        ts_write_routine(builder, routines[index]);
    }
    TsNames names = {0};
    TS_FOR_EACH (node, program->nodes) {
        TsExpression *number = ts_build_integer(builder, node_index + 1);
        TsSymbol *constant =
            ts_build_variable(builder, ts_write_stem(node->name, "_number"), number->type, 0);
        constant->kind = TS_SYMBOL_CONSTANT;
        constant->initial = number;
        TS_PUSH(builder->arena, &writer.numbers, constant);
        TS_PUSH(builder->arena, &names,
                ts_build_fresh_name(builder, ts_write_stem(node->name, "_task")));
    }
    TsProcedure *definer = begin_subroutine(builder, ts_build_fresh_name(builder, TS_DEFINE_TASKS));
    TS_FOR_EACH (node, program->nodes) {
        builder->origin = node->span;
        writer.equation = node;
        write_task(&writer, names.items[node_index]);
        describe_task(&writer, names.items[node_index], &definer->body);
    }
    return builder->unit;
}

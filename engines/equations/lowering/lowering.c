/* The main program: the phases in their order, and then the demand for the result. */
#include "engines/equations/lowering/lowering.h"

/* The statements that run only while no loop has met a failure. */
static TsStatements *unless_in_doubt(TsLoopWriter *writer, TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    if (writer->values.doubt_count == 0) {
        return out;
    }
    return ts_write_if(
        builder, out,
        ts_build_unary(builder, TS_OPERATION_NOT, ts_build_name(builder, writer->values.doubt)));
}

/* Passes an array of values to the machine, or has it fill one. */
static void exchange(TsLoopWriter *writer, const char *routine, const TsEquation *equation,
                     TsStatements *out)
{
    TsBuilder *builder = writer->values.builder;
    const TsEquationPlan *plan = equation->plan;
    const TsShelf *shelf = &writer->shelves[plan->number];
    int rank = ts_equation_rank(equation);
    builder->origin = equation->span;
    ts_write_call(
        builder, unless_in_doubt(writer, out), routine,
        TS_EXPRESSIONS(builder, ts_build_integer(builder, plan->number + 1),
                       ts_write_corner(builder, plan->wanted, rank, false),
                       ts_write_corner(builder, plan->wanted, rank, true),
                       ts_build_name(builder, shelf->copy != NULL ? shelf->copy : shelf->own)));
}

static void write_phases(TsLoopWriter *writer, TsStatements *out)
{
    TS_FOR_EACH (phase, writer->values.unit->program->phases) {
        writer->phase = phase;
        writer->values.builder->origin =
            phase->filled != NULL ? phase->filled->span : phase->equations.items[0]->span;
        ts_shelves_declare(writer);
        if (phase->filled == NULL) {
            ts_write_phase(writer, unless_in_doubt(writer, out));
        } else if (phase->filled->plan->wanted != NULL) {
            exchange(writer, "ts_demand_all", phase->filled, out);
        }
        TS_FOR_EACH (equation, phase->equations) {
            if (equation->plan->is_offered) {
                exchange(writer, "ts_offer", equation, out);
            }
        }
    }
}

static void write_main(TsUnitWriter *unit)
{
    TsBuilder *builder = &unit->builder;
    const TsEquations *program = unit->program;
    const TsEquation *result = program->system.result;
    TsStatements *out = &builder->procedure->body;
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    TsLoopWriter writer = {
        .values = {.unit = unit, .builder = builder, .locals = locals, .fetch = ts_shelves_fetch},
        .shelves = ts_arena_allocate(builder->arena, (gsize)program->nodes.count * sizeof(TsShelf)),
    };
    builder->origin = result->span;
    TsSymbol *definer =
        ts_build_import(builder, TS_TASK_MODULE, TS_DEFINE_TASKS, TS_SYMBOL_PROCEDURE);
    TS_PUSH(builder->arena, out, ts_build_call_statement(builder, definer, (TsExpressions){0}));
    writer.values.doubt = ts_build_variable(builder, "doubt", ts_write_type(TS_VALUE_LOGICAL), 0);
    TsStatements phases = {0};
    write_phases(&writer, &phases);

    builder->origin = result->span;
    if (writer.values.doubt_count > 0) {
        ts_write_assignment(builder, out, writer.values.doubt, ts_build_logical(builder, false));
        ts_write_call(builder,
                      ts_write_if(builder, &phases, ts_build_name(builder, writer.values.doubt)),
                      "ts_report_doubt", (TsExpressions){0});
    }
    TS_FOR_EACH (statement, phases) {
        TS_PUSH(builder->arena, out, statement);
    }
    const char *format = ts_intern_printf("%%%c", ts_value_type_name(result->type)[0]);
    ts_write_call(builder, out, "ts_answer",
                  TS_EXPRESSIONS(builder, ts_build_integer(builder, result->plan->number + 1),
                                 ts_build_string(builder, format)));
}

void ts_equations_lower(TsEquations *program, const TsFortranSide *fortran, const char *main_key)
{
    TsUnitWriter unit = ts_unit_writer_new(program, fortran, TS_PROCEDURE_PROGRAM, main_key);
    program->main = unit.builder.unit;
    if (!program->has_errors) {
        write_main(&unit);
        program->tasks = ts_write_tasks(program, fortran);
    }
}

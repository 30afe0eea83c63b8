/* The EQUATIONS engine. */
#include "engines/equations/analysis/analysis.h"
#include "engines/equations/lowering/lowering.h"
#include "engines/semantics/exports.h"
#include "ir/given.h"

/* The main program that the parser has made of a file of equations, or NULL. */
static const TsOutlineUnit *find_main(const TsOutline *outline)
{
    TS_FOR_EACH (unit, outline->units) {
        if (unit->kind == TS_PROCEDURE_PROGRAM && ts_file_holds_equations(unit->file)) {
            return unit;
        }
    }
    return NULL;
}

static bool has_body(const TsOutlineUnit *unit)
{
    return unit->kind == TS_PROCEDURE_FUNCTION || unit->kind == TS_PROCEDURE_SUBROUTINE;
}

static void gather(TsJob *job)
{
    ts_job_need(job, TS_FACT_OPTIONS, "");
    const TsOutline *outline = ts_job_need(job, TS_FACT_OUTLINE, "");
    const TsOutlineUnit *main_unit = outline != NULL ? find_main(outline) : NULL;
    if (main_unit == NULL) {
        return;
    }
    ts_job_need(job, TS_FACT_TEXT, main_unit->file);
    TS_FOR_EACH (unit, outline->units) {
        if (has_body(unit)) {
            ts_job_need(job, TS_FACT_FORM, unit->key);
        } else if (unit->kind == TS_PROCEDURE_MODULE) {
            ts_job_need(job, TS_FACT_SYMBOLS, unit->key);
        }
    }
}

static TsFortranSide fortran_side(TsJob *job, TsArena *arena, const TsOutline *outline)
{
    TsFortranSide fortran = {0};
    TS_FOR_EACH (unit, outline->units) {
        if (!has_body(unit)) {
            continue;
        }
        TS_PUSH(arena, &fortran.procedures, ts_job_input(job, TS_FACT_FORM, unit->key));
        const TsOutlineUnit *module =
            unit->module != NULL ? ts_outline_find(outline, unit->module) : NULL;
        if (module != NULL && module->kind == TS_PROCEDURE_MODULE &&
            ts_exports_is_public(ts_job_input(job, TS_FACT_SYMBOLS, module->key), unit->name)) {
            TS_PUSH(arena, &fortran.public_keys, unit->key);
        }
    }
    return fortran;
}

static const void *run(TsJob *job)
{
    TsEquations *program = TS_NEW(ts_job_arena(job), TsEquations);
    const TsOutline *outline = ts_job_input(job, TS_FACT_OUTLINE, "");
    const TsOutlineUnit *main_unit = find_main(outline);
    if (main_unit == NULL) {
        return program;
    }
    g_autoptr(TsArena) scratch = ts_arena_new();
    TsFortranSide fortran = fortran_side(job, scratch, outline);
    program->file = main_unit->file;
    program->system.arena = ts_job_arena(job);
    program->has_errors = outline->has_errors;
    TS_FOR_EACH (unit, fortran.procedures) {
        program->has_errors = program->has_errors || unit->has_errors;
    }
    /* What the equations make of wrong Fortran would only mislead. */
    program->has_errors =
        program->has_errors || !ts_system_read(&program->system, program->file,
                                               ts_job_input(job, TS_FACT_TEXT, program->file),
                                               &fortran, ts_job_diagnostics(job));
    if (!program->has_errors) {
        ts_system_normalize(&program->system);
        ts_equations_analyse(program, ts_job_input(job, TS_FACT_OPTIONS, ""),
                             ts_job_diagnostics(job));
    }
    ts_equations_lower(program, &fortran, main_unit->key);
    return program;
}

static void dump(const void *fact, GString *out)
{
    const TsEquations *program = fact;
    g_autoptr(TsArena) arena = ts_arena_new();
    TS_FOR_EACH (node, program->nodes) {
        g_string_append_printf(out, "%s %s, component %d, %s\n  = ", ts_value_type_name(node->type),
                               ts_equation_label(arena, program, node),
                               node->plan->knot->number + 1,
                               ts_equation_region(arena, program, node));
        ts_term_print(&program->system, node->body, out);
        g_string_append_printf(out, "\n  %s\n", ts_equation_schedule(arena, program, node));
    }
}

const TsEngine ts_engine_equations = {
    .name = "equations",
    .scope = TS_SCOPE_PROGRAM,
    .inputs =
        TS_INPUT(OPTIONS) | TS_INPUT(OUTLINE) | TS_INPUT(TEXT) | TS_INPUT(SYMBOLS) | TS_INPUT(FORM),
    .output = TS_FACT_EQUATIONS,
    .gather = gather,
    .run = run,
    .dump = dump,
    .is_never_compared = true,
};

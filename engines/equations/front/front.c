/* The stages of the front end, in their order. */
#include "engines/equations/front/reader.h"

static void check_ranks(const TsReader *reader)
{
    TS_FOR_EACH (equation, reader->system->equations) {
        if (ts_equation_rank(equation) > TS_MOST_AXES) {
            ts_diagnose(reader->diagnostics, TS_SEVERITY_ERROR, "limit", equation->span,
                        "%s varies in more than %d dimensions, which is Tessera's limit",
                        equation->title, TS_MOST_AXES);
            return;
        }
    }
}

bool ts_system_read(TsEquationSystem *system, const char *file, const TsText *text,
                    const TsFortranSide *fortran, TsDiagnostics *diagnostics)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    TsReader reader = {.system = system,
                       .arena = system->arena,
                       .scratch = scratch,
                       .diagnostics = diagnostics,
                       .fortran = fortran,
                       .owners = owners};
    const TsPhrase *program = ts_phrase_parse(scratch, file, text, diagnostics);
    if (program == NULL) {
        return false;
    }
    ts_reader_expand(&reader, program);
    if (ts_diagnostics_have_error(diagnostics)) {
        return false;
    }
    ts_reader_infer_types(&reader);
    if (ts_diagnostics_have_error(diagnostics)) {
        return false;
    }
    ts_reader_lower_recursion(&reader);
    ts_reader_infer_dimensions(&reader);
    ts_reader_hoist(&reader);
    check_ranks(&reader);
    return !ts_diagnostics_have_error(diagnostics);
}

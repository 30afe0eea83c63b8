/* The trial link, by which the linker itself says which objects make up the program. */
#include "compiler/program/link.h"

#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "compiler/system/paths.h"
#include "compiler/system/toolchain.h"
#include "engines/dependence/effects.h"
#include "engines/semantics/outside/link_names.h"
#include "ir/outline.h"

typedef struct Probe {
    TsProgram *program;
    TsLinkSymbols named; /* of the sources that the command names */
    const char *folder;
    TsCrossReferences *table;
} Probe;

bool ts_link_has_inputs(const TsCommandLine *line)
{
    TS_FOR_EACH (argument, line->link_arguments) {
        if (g_regex_match_simple("^[^-]|^-l|^-Wl(,.*)?,(-l|--library=|@|[^,]*\\.(o|a|so)\\b)",
                                 argument, G_REGEX_RAW, 0)) {
            return true;
        }
    }
    return false;
}

static const char *scratch_file(const Probe *probe, const char *name)
{
    return ts_intern_printf("%s/%s", probe->folder, name);
}

static void add_all(TsArena *arena, TsNames *arguments, TsNames more)
{
    TS_FOR_EACH (argument, more) {
        TS_PUSH(arena, arguments, argument);
    }
}

static int run_linker(const Probe *probe, GError **error)
{
    const TsCommandLine *line = probe->program->line;
    TsArena *arena = line->arena;
    TsNames arguments = {0};
    TS_PUSH(arena, &arguments, line->wrapper);
    add_all(arena, &arguments, line->compiler_flags);
    add_all(arena, &arguments, line->options.macro_flags); /* these two for C files */
    TS_FOR_EACH (folder, line->options.include_folders) {
        TS_PUSH(arena, &arguments, ts_intern_printf("-I%s", folder));
    }
    TS_PUSH(arena, &arguments, scratch_file(probe, "named.o"));
    add_all(arena, &arguments, line->link_arguments);
    const char *rest[] = {
        "-w",
        "-O0",
        "-Wl,--unresolved-symbols=ignore-all,--no-gc-sections,--noinhibit-exec,--cref",
        "-Xlinker",
        ts_intern_printf("-Map=%s", scratch_file(probe, "map")),
        "-o",
        scratch_file(probe, "trial"),
    };
    for (gsize index = 0; index < G_N_ELEMENTS(rest); index++) {
        TS_PUSH(arena, &arguments, rest[index]);
    }
    int status = ts_child_run_quiet_tool(arguments, error);
    return status > 0 ? TS_STATUS_WRONG_PROGRAM : status;
}

/* A project file may list a source and also the archive that holds it. */
static bool is_superseded(const Probe *probe, const TsRecord *record)
{
    const char *path = ts_path_real(ts_path_from(record->folder, record->path));
    bool is_named = false;
    TS_FOR_EACH (source, probe->program->sources) {
        if (source->record != NULL && source->record->digest == record->digest) {
            return true;
        }
        is_named = is_named || (source->record == NULL && ts_path_real(source->path) == path);
    }
    TS_FOR_EACH (name, record->symbols.defined) {
        if (is_named && ts_names_contain(&probe->named.defined, name)) {
            return true;
        }
    }
    return false;
}

static bool embed_records(const Probe *probe, GError **error)
{
    TsProgram *program = probe->program;
    int kept = 0;
    TS_FOR_EACH (source, program->sources) {
        if (source->record == NULL) {
            program->sources.items[kept++] = source;
        }
    }
    program->sources.count = kept;
    TsRecords records = {0};
    if (!ts_records_read(program->arena, scratch_file(probe, "trial"), &records, NULL)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                    "an object is damaged, or from another version of Tessera; compile all again");
        return false;
    }
    TS_FOR_EACH (record, records) {
        if (!is_superseded(probe, record) && ts_program_embed(program, record, error) == NULL) {
            return false;
        }
    }
    return true;
}

/* Not an archive, nor what a partial link has joined with other objects. */
static void note_plain_object(const Probe *probe, const char *path)
{
    TsProgram *program = probe->program;
    int count = ts_cross_references_count(probe->table, path);
    TsRecords records = {0};
    if (count == 0 || !ts_records_read(program->arena, path, &records, NULL) ||
        records.count != 1) {
        return;
    }
    const TsLinkSymbols *symbols = &records.items[0]->symbols;
    int expected = symbols->defined.count + 1;
    TS_FOR_EACH (name, symbols->wanted) {
        expected += ts_names_contain(&symbols->defined, name) ? 0 : 1;
    }
    TS_FOR_EACH (source, program->sources) {
        if (count <= expected && source->record != NULL &&
            source->record->digest == records.items[0]->digest) {
            source->object = path;
        }
    }
}

static void note_outside_procedures(const Probe *probe, const TsLinkSymbols *symbols,
                                    TsLinkSymbols *used)
{
    TsProgram *program = probe->program;
    TS_FOR_EACH (name, symbols->defined) {
        const char *key = symbols->keys.items[name_index];
        if (*key != '\0' && ts_cross_references_is_outside(probe->table, name)) {
            TS_PUSH(program->arena, &used->defined, name);
            TS_PUSH(program->arena, &used->keys, key);
            ts_names_add(program->arena, &program->outside_uses, key);
        }
    }
}

static void note_outside_common(const Probe *probe, const TsOptions *options, const TsUnit *unit)
{
    TsProgram *program = probe->program;
    TS_FOR_EACH (declaration, unit->procedure->scope->declarations) {
        if (declaration->kind != TS_DECLARATION_COMMON) {
            continue;
        }
        const char *name = declaration->name;
        const char *symbol = *name != '\0' ? ts_link_name_external(options, name) : "__BLNK__";
        if (declaration->text != NULL || ts_cross_references_is_outside(probe->table, symbol)) {
            ts_names_add(program->arena, &program->outside_uses, ts_intern_printf("/%s/", name));
        }
    }
}

/* Whether one rank alone may call it: it touches nothing but its arguments. */
static bool is_self_contained(TsSnapshot *snapshot, const char *key)
{
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    const TsOutlineUnit *unit = ts_outline_find_owner(outline, key);
    const TsSummary *summary =
        unit != NULL ? ts_effects_find(ts_snapshot_value(snapshot, TS_FACT_EFFECTS, unit->key), key)
                     : NULL;
    if (summary == NULL || summary->actions != 0) {
        return false;
    }
    TS_FOR_EACH (use, summary->storage) {
        if (use.writes) {
            return false;
        }
    }
    return true;
}

static void study_outside(const Probe *probe)
{
    TsProgram *program = probe->program;
    TsLinkSymbols used = {0};
    note_outside_procedures(probe, &probe->named, &used);
    TS_FOR_EACH (source, program->sources) {
        if (source->record != NULL) {
            note_outside_procedures(probe, &source->record->symbols, &used);
        }
    }
    g_autoptr(TsSnapshot) snapshot =
        ts_program_analyse(program, TS_INPUT(FORM) | (used.keys.count > 0 ? TS_INPUT(EFFECTS) : 0));
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    TS_FOR_EACH (unit, outline->units) {
        note_outside_common(probe, ts_program_source(program, unit->file)->options,
                            ts_snapshot_value(snapshot, TS_FACT_FORM, unit->key));
    }
    TsNames targets = {0};
    TS_FOR_EACH (key, used.keys) {
        if (!is_self_contained(snapshot, key)) {
            TS_PUSH(program->arena, &targets, used.defined.items[key_index]);
        }
    }
    program->calling_back = ts_cross_references_callers(probe->table, program->arena, targets);
    program->clocks = ts_cross_references_clocks(probe->table, program->arena);
}

/* A main program in C is called from one in Fortran, as any procedure without source is. */
static bool add_main_program(const Probe *probe, GError **error)
{
    TsProgram *program = probe->program;
    if (program->sources.count == 0 || ts_names_contain(&probe->named.defined, ts_intern("main")) ||
        !ts_cross_references_is_defined_outside(probe->table, "main")) {
        return true;
    }
    const char *path = ts_toolchain_require("runtime/foreign/c_main.f90", error);
    TsSource *source = path != NULL ? ts_program_add(program, path, (TsNames){0}, error) : NULL;
    if (source == NULL) {
        return false;
    }
    program->added_main = source;
    if (ts_names_contain(&program->calling_back, ts_intern("main"))) {
        TS_PUSH(program->arena, &program->calling_back, ts_intern("ts_run_c_main"));
    }
    return true;
}

static bool read_results(Probe *probe, GError **error)
{
    g_autofree char *map = NULL;
    if (!g_file_get_contents(scratch_file(probe, "map"), &map, NULL, error)) {
        return false;
    }
    probe->table = ts_cross_references_new(map);
    return embed_records(probe, error);
}

static int link_in_scratch(Probe *probe, GError **error)
{
    probe->folder = ts_scratch_new(NULL, error);
    if (probe->folder == NULL) {
        return -1;
    }
    int status =
        ts_object_write(probe->program, &probe->named, NULL, scratch_file(probe, "named.o"), error);
    if (status == TS_STATUS_SUCCESS) {
        status = run_linker(probe, error);
    }
    if (status == TS_STATUS_SUCCESS && !read_results(probe, error)) {
        status = -1;
    }
    ts_scratch_remove(probe->folder);
    return status;
}

int ts_link_probe(TsProgram *program, GError **error)
{
    Probe probe = {.program = program};
    g_autoptr(TsSnapshot) snapshot = ts_program_analyse_named(program);
    TS_FOR_EACH (source, program->sources) {
        if (source->record == NULL) {
            ts_link_symbols_add(program, snapshot, source, &probe.named);
        }
    }
    int status = link_in_scratch(&probe, error);
    G_GNUC_UNUSED g_autoptr(TsCrossReferences) table = probe.table;
    if (status != TS_STATUS_SUCCESS) {
        return status;
    }
    if (!ts_module_files_load(program, error)) {
        return -1;
    }
    TS_FOR_EACH (argument, program->line->link_arguments) {
        note_plain_object(&probe, argument);
    }
    study_outside(&probe);
    return add_main_program(&probe, error) ? TS_STATUS_SUCCESS : -1;
}

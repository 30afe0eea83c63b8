/* The NODE_PROGRAM engine: puts the clones together as files, one a module or outer unit. */
#include "engines/codegen/generator.h"
#include "engines/equations/equations.h"
#include "engines/results.h"

#include <string.h>

typedef struct Assembly {
    TsJob *job;
    TsArena *arena;
    const TsOutline *outline;
    const TsClones *clones;
    TsNodeProgram *program;
    TsNames modules; /* those of clones so far */
} Assembly;

static const char *without_markers(TsArena *arena, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (!g_str_has_prefix(text, "# ")) {
            g_string_append_len(plain, text, (gssize)length);
        }
        text += length;
    }
    return ts_arena_string(arena, plain->str);
}

/* The number keeps the files in the order in which they can be compiled. */
static void add_file(Assembly *assembly, const char *unit, const char *source, const GString *text)
{
    g_autofree char *stem = g_strcanon(g_strdup(unit), G_CSET_a_2_z G_CSET_DIGITS, '_');
    int digits = (int)strlen(ts_intern_printf("%d", 2 * assembly->outline->units.count +
                                                        assembly->clones->clones.count + 1));
    TsNodeFile file = {
        .name = ts_intern_printf("%0*d_%s.f90", digits, assembly->program->files.count + 1, stem),
        .source = source,
        .marked = ts_arena_string(assembly->arena, text->str),
        .plain = without_markers(assembly->arena, text->str),
    };
    TS_PUSH(assembly->arena, &assembly->program->files, file);
}

static void append_module(GString *text, const char *keyword, const char *name, TsCode code,
                          const char *procedures)
{
    g_string_append(text, code.text);
    if (*procedures != '\0' || *code.procedures != '\0') {
        g_string_append_printf(text, "\ncontains\n%s%s\n", procedures, code.procedures);
    }
    g_string_append_printf(text, "end %s %s\n", keyword, name);
}

static void add_common_module(Assembly *assembly, const TsStorage *storage)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    const TsPlace place = {ts_intern("COMMON"), 0};
    const TsEffects effects = {0};
    TsGenerator generator = {
        .builder = {.arena = scratch, .unit = ts_unit_copy(scratch, storage->common)},
        .storage = storage,
        .clones = assembly->clones,
        .effects = &effects,
        .place = &place,
        .diagnostics = ts_job_diagnostics(assembly->job),
    };
    g_autoptr(GString) text = g_string_new(NULL);
    append_module(text, "module", TS_COMMON_MODULE, ts_generate(&generator), "");
    add_file(assembly, TS_COMMON_MODULE, NULL, text);
}

/* Tasks run each on one rank and hold no array, so no engine has anything to do to them. */
static void add_tasks(Assembly *assembly, const TsEquations *equations)
{
    const TsPlace place = {equations->file, 1};
    TsUnit unit = *equations->tasks;
    g_autoptr(GString) text = g_string_new(NULL);
    ts_print_unit(&unit, &place, text);
    g_string_append(text, "\ncontains\n");
    unit.module = unit.key;
    TS_FOR_EACH (task, equations->tasks->procedure->contained) {
        unit.procedure = task;
        g_string_append_c(text, '\n');
        ts_print_unit(&unit, &place, text);
    }
    g_string_append_printf(text, "\nend module %s\n", unit.key);
    add_file(assembly, unit.key, equations->file, text);
}

static const TsCode *code_of(const Assembly *assembly, const char *clone)
{
    return ts_job_input(assembly->job, TS_FACT_CODE, clone);
}

static void add_own_modules(Assembly *assembly, const TsCode *code, const TsOutlineUnit *user)
{
    for (int index = 0; index < code->modules.count; index += 2) {
        const char *name = code->modules.items[index];
        if (ts_names_add(assembly->arena, &assembly->modules, name)) {
            g_autoptr(GString) text = g_string_new(code->modules.items[index + 1]);
            g_string_append_printf(text, "end module %s\n", name);
            add_file(assembly, name, user->file, text);
        }
    }
}

static void add_unit(Assembly *assembly, const TsOutlineUnit *unit)
{
    bool is_module = unit->kind == TS_PROCEDURE_MODULE || unit->kind == TS_PROCEDURE_SUBMODULE;
    if (!is_module && unit->module != NULL) {
        return;
    }
    g_autoptr(GString) procedures = g_string_new(NULL);
    TS_FOR_EACH (clone, assembly->clones->clones) {
        const TsOutlineUnit *owner =
            clone->module == unit->key ? ts_outline_find(assembly->outline, clone->unit) : NULL;
        if (is_module ? owner != NULL && owner->kind != TS_PROCEDURE_SUBMODULE
                      : clone->unit == unit->key) {
            add_own_modules(assembly, code_of(assembly, clone->key), unit);
            g_string_append_printf(procedures, "%s%s", is_module || procedures->len > 0 ? "\n" : "",
                                   code_of(assembly, clone->key)->text);
        }
    }
    g_autoptr(GString) text = g_string_new(is_module ? NULL : procedures->str);
    if (is_module) {
        append_module(text, unit->kind == TS_PROCEDURE_MODULE ? "module" : "submodule", unit->name,
                      *code_of(assembly, unit->key), procedures->str);
    }
    add_file(assembly, unit->key, unit->file, text);
}

static void gather(TsJob *job)
{
    ts_job_need(job, TS_FACT_OUTLINE, "");
    ts_job_need(job, TS_FACT_STORAGE, "");
    ts_job_need(job, TS_FACT_EQUATIONS, "");
    const TsClones *clones = ts_job_need(job, TS_FACT_CLONES, "");
    if (clones != NULL) {
        TS_FOR_EACH (clone, clones->clones) {
            ts_job_need(job, TS_FACT_CODE, clone->key);
        }
    }
}

static const void *run(TsJob *job)
{
    const TsStorage *storage = ts_job_input(job, TS_FACT_STORAGE, "");
    Assembly assembly = {
        .job = job,
        .arena = ts_job_arena(job),
        .outline = ts_job_input(job, TS_FACT_OUTLINE, ""),
        .clones = ts_job_input(job, TS_FACT_CLONES, ""),
        .program = TS_NEW(ts_job_arena(job), TsNodeProgram),
    };
    const TsEquations *equations = ts_job_input(job, TS_FACT_EQUATIONS, "");
    if (storage->common != NULL) {
        add_common_module(&assembly, storage);
    }
    TS_FOR_EACH (unit, assembly.outline->units) {
        assembly.program->has_main_program |= unit->kind == TS_PROCEDURE_PROGRAM;
        if (!storage->has_errors && unit->file == equations->file) {
            add_tasks(&assembly, equations);
        }
        if (!storage->has_errors) {
            add_unit(&assembly, unit);
        }
    }
    return assembly.program;
}

static void dump(const void *fact, GString *out)
{
    const TsNodeProgram *program = fact;
    g_string_append_printf(out, "! main program: %s\n", program->has_main_program ? "yes" : "no");
    TS_FOR_EACH (file, program->files) {
        g_string_append_printf(out, "! %s from %s\n%s", file.name,
                               file.source != NULL ? file.source : "Tessera", file.marked);
    }
}

const TsEngine ts_engine_node_program = {
    .name = "assembly",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_INPUT(OUTLINE) | TS_INPUT(STORAGE) | TS_INPUT(CLONES) | TS_INPUT(CODE) |
              TS_INPUT(EQUATIONS),
    .output = TS_FACT_NODE_PROGRAM,
    .gather = gather,
    .run = run,
    .dump = dump,
};

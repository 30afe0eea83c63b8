/* The CODE engine: one clone as node program. */
#include "engines/codegen/debug/debugging.h"
#include "engines/codegen/generator.h"
#include "engines/codegen/io/namelists.h"
#include "engines/codegen/objections.h"
#include "engines/codegen/sequential.h"
#include "engines/distribution/lowering/lower.h"
#include "engines/profile/sites.h"
#include "engines/sharing/sharing.h"

static void generate_statements(TsGenerator *generator, TsStatements *statements);

static void add_cleanup(TsGenerator *generator, TsStatements *out)
{
    TS_FOR_EACH (step, generator->cleanup) {
        TS_PUSH(generator->builder.arena, out, ts_statement_copy(generator->builder.arena, step));
    }
}

static void generate_return(TsGenerator *generator, TsStatement *statement, TsStatements *out)
{
    TsBuilder *builder = &generator->builder;
    if (generator->cleanup.count > 0 && statement->label != 0) {
        TsStatement *landing = ts_build_statement(builder, TS_STATEMENT_CONTINUE);
        landing->label = statement->label;
        statement->label = 0;
        TS_PUSH(builder->arena, out, landing);
    }
    if (generator->cleanup.count > 0 && statement->value != NULL) {
        TsSymbol *choice = ts_build_temporary(builder, "return_to", statement->value);
        ts_generate_general(
            generator,
            ts_build_assignment(builder, ts_build_name(builder, choice), statement->value), out);
        statement->value = ts_build_name(builder, choice);
    }
    add_cleanup(generator, out);
    ts_generate_general(generator, statement, out);
}

static void generate_remap(TsGenerator *generator, const TsStatement *statement, TsStatements *out)
{
    TsSymbol *target = statement->target->symbol;
    if (ts_symbol_has_handle(target)) {
        ts_apply_mapping(generator, target, statement->mapping, out);
    }
}

static bool has_distributed_item(const TsStatement *statement)
{
    TS_FOR_EACH (item, statement->items) {
        if (ts_distributed_variable(item) != NULL) {
            return true;
        }
    }
    return false;
}

static void generate_construct(TsGenerator *generator, TsStatement *statement, TsStatements *out)
{
    ts_generate_general(generator, statement, out);
    if (statement->kind == TS_STATEMENT_FORALL || statement->kind == TS_STATEMENT_WHERE) {
        return;
    }
    if (statement->scope != NULL) {
        TS_PUSH(generator->builder.arena, &generator->scopes, statement->scope);
    }
    generate_statements(generator, &statement->body);
    generate_statements(generator, &statement->otherwise);
    generator->scopes.count -= statement->scope != NULL;
}

static void generate_statements(TsGenerator *generator, TsStatements *statements)
{
    TsStatements out = {0};
    TS_FOR_EACH (statement, *statements) {
        generator->builder.origin = ts_present_span = statement->span;
        if (statement->kind == TS_STATEMENT_REGION) {
            ts_generate_region(generator, statement, &out);
        } else if (statement->kind == TS_STATEMENT_RETURN) {
            generate_return(generator, statement, &out);
        } else if (statement->kind == TS_STATEMENT_REMAP) {
            generate_remap(generator, statement, &out);
        } else if (statement->kind == TS_STATEMENT_CALL &&
                   statement->value->symbol->name == ts_intern(TS_REMAP_CALL)) {
            ts_map_array(generator, statement->value->operands.items[0]->symbol, &out);
        } else if (statement->kind == TS_STATEMENT_ALLOCATE && has_distributed_item(statement)) {
            ts_generate_allocate(generator, statement, &out);
        } else if (statement->kind == TS_STATEMENT_DEALLOCATE && has_distributed_item(statement)) {
            ts_generate_deallocate(generator, statement, &out);
        } else {
            generate_construct(generator, statement, &out);
        }
    }
    *statements = out;
}

/* The arrays and templates that the procedure must make itself. */
static TsSymbols declared_with_handles(TsGenerator *generator, const TsProcedure *procedure)
{
    TsSymbols declared = {0};
    TS_FOR_EACH (declaration, procedure->scope->declarations) {
        TsSymbol *symbol = declaration->symbol;
        if (declaration->kind == TS_DECLARATION_SYMBOL && ts_symbol_has_handle(symbol) &&
            !symbol->in_common &&
            (symbol->is_distributed || procedure->kind == TS_PROCEDURE_MODULE ||
             ts_template_is_used(generator->builder.unit, symbol))) {
            TS_PUSH(generator->builder.arena, &declared, symbol);
        }
    }
    return declared;
}

static void start_module(TsGenerator *generator, const char *module, TsStatements *out)
{
    TsBuilder *builder = &generator->builder;
    TsSymbol *start = ts_module_procedure(generator, module, ts_module_start_name(module));
    TS_PUSH(builder->arena, out, ts_build_call_statement(builder, start, (TsExpressions){0}));
}

static bool note_label(TsStatement *statement, void *data)
{
    g_hash_table_add(data, GINT_TO_POINTER(statement->label));
    return true;
}

static void add_prologue(TsGenerator *generator, TsSymbols declared, TsStatements *out)
{
    ts_marks_call(generator, out);
    ts_append(generator, out, ts_create_on_entry(generator, declared));
    ts_marks_return(generator, &generator->cleanup);
}

static void generate_procedure(TsGenerator *generator, TsProcedure *procedure)
{
    TsBuilder *builder = &generator->builder;
    builder->procedure = procedure;
    builder->origin = procedure->span;
    g_hash_table_remove_all(generator->temporaries);
    g_hash_table_remove_all(generator->labels);
    ts_statements_walk(&procedure->body, note_label, generator->labels);
    generator->next_label = 0;
    generator->scopes.count = 0;
    if (procedure->host != NULL) {
        TS_PUSH(builder->arena, &generator->scopes, procedure->scope);
    }

    ts_marks_insert(generator, procedure);
    TsSymbols declared = declared_with_handles(generator, procedure);
    ts_handles_declare(generator, procedure);
    ts_handles_rewrite_specifications(generator, procedure, 0);
    TsStatements body = {0};
    if (procedure->kind == TS_PROCEDURE_PROGRAM) {
        if (generator->storage->common != NULL) {
            start_module(generator, ts_intern(TS_COMMON_MODULE), &body);
        }
        TS_FOR_EACH (module, generator->clones->started_modules) {
            start_module(generator, module, &body);
        }
    }
    ts_forward_posted(generator, &body);
    add_prologue(generator, declared, &body);
    generate_statements(generator, &procedure->body);
    TS_FOR_EACH (statement, procedure->body) {
        if (statement->kind == TS_STATEMENT_ENTRY) {
            ts_marks_return(generator, &body); /* for a run that passes through */
        }
        TS_PUSH(builder->arena, &body, statement);
        if (statement->kind == TS_STATEMENT_ENTRY) {
            add_prologue(generator, declared, &body);
        }
    }
    if (body.count == 0 || body.items[body.count - 1]->kind != TS_STATEMENT_RETURN) {
        add_cleanup(generator, &body);
    }
    procedure->body = body;
    ts_linkage_resolve(generator, procedure);
    builder->origin = procedure->span;
    ts_sequential_rewrite(builder, generator->effects, generator->place, generator->storage,
                          generator->diagnostics);
}

static const char *printed(TsGenerator *generator, TsProcedures procedures)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TS_FOR_EACH (procedure, procedures) {
        TsUnit unit = *generator->builder.unit;
        if (procedure != unit.procedure) {
            unit.module = unit.key;
            unit.procedure = procedure;
            g_string_append_c(text, '\n');
        }
        const TsDebugging *debugging = generator->debugging;
        ts_print_unit_with_roles(&unit, generator->place,
                                 debugging != NULL ? &debugging->roles : NULL, text);
        if (debugging != NULL) {
            ts_debugging_print_names(debugging, procedure, text);
        }
    }
    return ts_arena_string(generator->builder.arena, text->str);
}

static void export_clones(TsGenerator *generator, TsProcedure *module)
{
    TS_FOR_EACH (clone, generator->clones->clones) {
        if (clone->module == module->key && clone->is_renamed) {
            TsDeclaration *access = TS_NEW(generator->builder.arena, TsDeclaration);
            access->kind = TS_DECLARATION_ACCESS;
            access->name = clone->name;
            TS_PUSH(generator->builder.arena, &module->scope->declarations, access);
        }
    }
}

static TsProcedures generate_specification(TsGenerator *generator, TsProcedure *procedure)
{
    TsSymbols declared = declared_with_handles(generator, procedure);
    ts_handles_declare(generator, procedure);
    ts_handles_rewrite_specifications(generator, procedure, 0);
    TsProcedures added = {0};
    if (procedure->kind == TS_PROCEDURE_MODULE) {
        added = ts_create_module_procedures(generator, declared);
        export_clones(generator, procedure);
    }
    TS_FOR_EACH (subroutine, added) {
        ts_linkage_resolve(generator, subroutine);
    }
    return added;
}

static void generate_executable(TsGenerator *generator, TsProcedure *procedure)
{
    const TsClone *clone = ts_clones_find(generator->clones, generator->clone);
    if (clone != NULL && clone->is_renamed) {
        procedure->name = clone->name;
        procedure->is_separate = false;
    }
    ts_namelists_separate(&generator->builder);
    generate_procedure(generator, procedure);
    TS_FOR_EACH (contained, procedure->contained) {
        generate_procedure(generator, contained);
    }
    TS_FOR_EACH (detached, generator->detached) {
        ts_linkage_resolve(generator, detached);
    }
    TS_FOR_EACH (kernel, generator->kernels) {
        ts_linkage_resolve(generator, kernel);
        TS_PUSH(generator->builder.arena, &procedure->contained, kernel);
    }
}

static bool has_other_versions(const TsGenerator *generator, const TsProcedure *procedure)
{
    const TsUnit *unit = generator->builder.unit;
    int units = 0;
    int twins = 0;
    TS_FOR_EACH (clone, generator->clones->clones) {
        units += clone->unit == unit->key;
    }
    TS_FOR_EACH (contained, unit->procedure->contained) {
        twins += contained->key == procedure->key;
    }
    return units > 1 || twins > 1;
}

static void share_saved(TsGenerator *generator, TsProcedure *procedure, TsNames *modules)
{
    TsProcedure *module =
        has_other_versions(generator, procedure) ? ts_saved_move(generator, procedure) : NULL;
    if (module != NULL) {
        TsUnit unit = *generator->builder.unit;
        unit.module = NULL;
        unit.procedure = module;
        g_autoptr(GString) text = g_string_new(NULL);
        ts_print_unit(&unit, generator->place, text);
        TS_PUSH(generator->builder.arena, modules, module->name);
        TS_PUSH(generator->builder.arena, modules, ts_intern(text->str));
    }
    TS_FOR_EACH (contained, procedure->contained) {
        share_saved(generator, contained, modules);
    }
}

static void add_nests(TsGenerator *generator, TsNames *modules)
{
    if (generator->detached.count == 0) {
        return;
    }
    TsUnit unit = *generator->builder.unit;
    unit.module = NULL;
    unit.procedure = ts_nests_module(generator);
    g_autoptr(GString) text = g_string_new(NULL);
    ts_print_unit(&unit, generator->place, text);
    g_string_append_printf(text, "\ncontains\n%s\n", printed(generator, generator->detached));
    TS_PUSH(generator->builder.arena, modules, unit.procedure->name);
    TS_PUSH(generator->builder.arena, modules, ts_intern(text->str));
}

TsCode ts_generate(TsGenerator *generator)
{
    GHashTable **tables[] = {&generator->handles, &generator->actuals,     &generator->names,
                             &generator->callees, &generator->temporaries, &generator->labels};
    for (gsize index = 0; index < G_N_ELEMENTS(tables); index++) {
        *tables[index] = g_hash_table_new(NULL, NULL);
    }
    TsProcedure *procedure = generator->builder.unit->procedure;
    generator->builder.procedure = procedure;
    generator->builder.origin = procedure->span;
    TsProcedures added = {0};
    if (generator->debugging != NULL) {
        ts_debugging_survey(generator->debugging);
    }
    ts_held_answer_declarations(&generator->builder);
    if (procedure->kind == TS_PROCEDURE_PROGRAM || procedure->kind == TS_PROCEDURE_SUBROUTINE ||
        procedure->kind == TS_PROCEDURE_FUNCTION) {
        ts_held_declare(&generator->builder);
        generate_executable(generator, procedure);
    } else {
        added = generate_specification(generator, procedure);
        ts_held_declare(&generator->builder);
    }
    if (generator->debugging != NULL) {
        ts_debugging_finish(generator->debugging);
    }
    for (gsize index = 0; index < G_N_ELEMENTS(tables); index++) {
        g_clear_pointer(tables[index], g_hash_table_unref);
    }
    TsCode code = {0};
    share_saved(generator, procedure, &code.modules);
    add_nests(generator, &code.modules);
    code.text = printed(generator, (TsProcedures){&procedure, 1, 1});
    code.procedures = printed(generator, added);
    return code;
}

static void gather(TsJob *job)
{
    const char *unit = ts_clone_procedure(ts_job_key(job));
    ts_job_need(job, TS_FACT_STORAGE, "");
    ts_job_need(job, TS_FACT_CLONES, "");
    ts_job_need(job, TS_FACT_SHARING, "");
    ts_job_need(job, TS_FACT_VECTOR, ts_job_key(job));
    ts_mapped_need_effects(job, unit);
    ts_job_need(job, TS_FACT_PLACE, unit);
    const TsOptions *options = ts_job_need(job, TS_FACT_OPTIONS, "");
    if (options != NULL && options->is_debugged) {
        ts_job_need(job, TS_FACT_SYNTAX, unit);
    }
    if (options != NULL && options->is_profiled) {
        ts_job_need(job, TS_FACT_SITES, "");
    }
}

static const TsCloneMarks *find_marks(TsJob *job)
{
    const TsProfileSites *sites = ts_job_input(job, TS_FACT_SITES, "");
    for (int index = 0; index < sites->clones.count; index++) {
        if (sites->clones.items[index].clone == ts_job_key(job)) {
            return &sites->clones.items[index];
        }
    }
    return NULL;
}

static const void *run(TsJob *job)
{
    TsArena *arena = ts_job_arena(job);
    g_autoptr(TsArena) scratch = ts_arena_new();
    const TsPartition *partition = ts_job_input(job, TS_FACT_VECTOR, ts_job_key(job));
    const char *unit = partition->unit->key;
    TsGenerator generator = {
        .builder = {.arena = scratch, .unit = ts_unit_copy(scratch, partition->unit)},
        .storage = ts_job_input(job, TS_FACT_STORAGE, ""),
        .clones = ts_job_input(job, TS_FACT_CLONES, ""),
        .effects = ts_mapped_effects(job, unit),
        .place = ts_job_input(job, TS_FACT_PLACE, unit),
        .clone = ts_job_key(job),
        .diagnostics = ts_job_diagnostics(job),
    };
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    g_autoptr(TsDebugging) debugging =
        options->is_debugged ? ts_debugging_new(&generator, ts_job_input(job, TS_FACT_SYNTAX, unit))
                             : NULL;
    generator.debugging = debugging;
    generator.marks = options->is_profiled ? find_marks(job) : NULL;
    ts_sharing_rewrite(&generator.builder, ts_job_input(job, TS_FACT_SHARING, ""), generator.clone);
    TsCode text = ts_generate(&generator);
    g_warn_if_fail(generator.diagnostics->list.count == 0 ||
                   ts_code_may_object(partition->unit, generator.storage));
    TsCode *code = TS_NEW(arena, TsCode);
    code->text = ts_arena_string(arena, text.text);
    code->procedures = ts_arena_string(arena, text.procedures);
    TS_FOR_EACH (part, text.modules) {
        TS_PUSH(arena, &code->modules, part);
    }
    return code;
}

static void dump(const void *fact, GString *out)
{
    const TsCode *code = fact;
    TS_FOR_EACH (part, code->modules) {
        g_string_append(out, part);
    }
    g_string_append(out, code->text);
    g_string_append(out, code->procedures);
}

const TsEngine ts_engine_code = {
    .name = "codegen",
    .scope = TS_SCOPE_CLONE,
    .inputs = TS_INPUT(STORAGE) | TS_INPUT(CLONES) | TS_INPUT(VECTOR) | TS_INPUT(EFFECTS) |
              TS_INPUT(MAPPED) | TS_INPUT(PLACE) | TS_INPUT(OPTIONS) | TS_INPUT(SYNTAX) |
              TS_INPUT(SITES) | TS_INPUT(SHARING),
    .output = TS_FACT_CODE,
    .gather = gather,
    .run = run,
    .dump = dump,
};

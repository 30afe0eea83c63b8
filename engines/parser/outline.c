/* The OUTLINE engine: lists the units of all files, and orders modules by their USE statements. */
#include "ir/outline.h"
#include "engines/parser/parse.h"

#include <string.h>

typedef enum Progress {
    PROGRESS_NEW,
    PROGRESS_OPEN,
    PROGRESS_DONE,
} Progress;

typedef struct Item {
    TsOutlineUnit *unit;
    const TsSyntax *syntax;
    TS_LIST(struct Item *) procedures; /* of a module */
    Progress progress;
} Item;

typedef struct Builder {
    TsArena *arena;   /* the fact's */
    TsArena *scratch; /* holds the items */
    TsDiagnostics *diagnostics;
    TsOutline *outline;
    TS_LIST(Item *) items; /* all but module procedures */
    GHashTable *by_key;    /* entries too */
    const Item *main_program;
} Builder;

static void report_duplicate(Builder *builder, const TsSyntax *second, const Item *first,
                             const char *message)
{
    TsDiagnostics *diagnostics = builder->diagnostics;
    TsDiagnostic *diagnostic =
        ts_diagnose(diagnostics, TS_SEVERITY_ERROR, "duplicate-unit", second->span, "%s", message);
    ts_diagnostic_label(diagnostics, diagnostic, second->span, "defined again here");
    ts_diagnostic_label(diagnostics, diagnostic, first->syntax->span, "first defined here");
}

static bool claim_key(Builder *builder, const char *key, Item *item, const TsSyntax *definition)
{
    const Item *first = g_hash_table_lookup(builder->by_key, key);
    if (first != NULL) {
        report_duplicate(builder, definition, first,
                         ts_arena_printf(builder->scratch, "'%s' is defined twice", key));
        return false;
    }
    g_hash_table_insert(builder->by_key, (gpointer)key, item);
    return true;
}

static void add_entries(Builder *builder, Item *item, TsUnitChild part)
{
    TsSyntaxList statements = ts_syntax_items(item->syntax, (int)part);
    TS_FOR_EACH (statement, statements) {
        if (statement->kind == TS_SYNTAX_ENTRY &&
            claim_key(builder, ts_parse_key(item->unit->module, statement->text), item,
                      statement)) {
            TS_PUSH(builder->arena, &item->unit->entries, statement->text);
        }
    }
}

/* NULL if the unit is a duplicate. */
static Item *add_item(Builder *builder, const TsParsedUnit *parsed, const char *file)
{
    Item *item = TS_NEW(builder->scratch, Item);
    bool is_program = parsed->syntax->kind == TS_SYNTAX_PROGRAM;
    if (is_program && builder->main_program != NULL) {
        report_duplicate(builder, parsed->syntax, builder->main_program,
                         "there is more than one main program");
        return NULL;
    }
    if (!claim_key(builder, parsed->key, item, parsed->syntax)) {
        return NULL;
    }
    if (is_program) {
        builder->main_program = item;
    }
    item->syntax = parsed->syntax;
    item->unit = TS_NEW(builder->arena, TsOutlineUnit);
    *item->unit = (TsOutlineUnit){.key = parsed->key,
                                  .name = parsed->name,
                                  .kind = ts_outline_kind_of(parsed->syntax),
                                  .file = file,
                                  .module = parsed->module};
    add_entries(builder, item, TS_UNIT_SPECIFICATION);
    add_entries(builder, item, TS_UNIT_BODY);
    return item;
}

static void add_file(Builder *builder, const TsParse *parse, const char *file)
{
    Item *outer = NULL;
    builder->outline->has_errors |= parse->has_errors;
    TS_FOR_EACH (parsed, parse->units) {
        if (parsed->module == NULL) {
            outer = add_item(builder, parsed, file);
            if (outer != NULL) {
                TS_PUSH(builder->scratch, &builder->items, outer);
            }
        } else if (outer != NULL) {
            Item *procedure = add_item(builder, parsed, file);
            if (procedure != NULL) {
                TS_PUSH(builder->scratch, &outer->procedures, procedure);
            }
        }
    }
}

static void place_module(Builder *builder, Item *module);

/* Places the module `key` before its user. Returns false if that would close a cycle. */
static bool place_dependency(Builder *builder, const char *key, TsSpan span)
{
    Item *module = g_hash_table_lookup(builder->by_key, key);
    if (module == NULL || !ts_parse_is_module(module->syntax)) {
        return true;
    }
    if (module->progress == PROGRESS_OPEN) {
        ts_diagnose(builder->diagnostics, TS_SEVERITY_ERROR, "module-cycle", span,
                    "the module '%s' depends on itself", key);
        return false;
    }
    place_module(builder, module);
    return true;
}

static bool may_hold_use(TsSyntaxKind kind)
{
    return kind == TS_SYNTAX_LIST || kind > TS_SYNTAX_REPEAT;
}

/* Adds the modules used within `node`, which is part of `item`. */
static void add_uses(Builder *builder, Item *item, const TsSyntax *node)
{
    if (node == NULL || !may_hold_use(node->kind)) {
        return;
    }
    if (node->kind == TS_SYNTAX_USE) {
        const TsSyntax *nature = ts_syntax_child(node, 0);
        bool is_intrinsic = nature != NULL && strcmp(nature->text, "intrinsic") == 0;
        if (is_intrinsic) {
            ts_names_add(builder->arena, &item->unit->intrinsic_uses, node->text);
        } else if (place_dependency(builder, node->text, node->span)) {
            ts_names_add(builder->arena, &item->unit->uses, node->text);
        }
        return;
    }
    TS_FOR_EACH (child, node->children) {
        add_uses(builder, item, child);
    }
}

static void add_parent(Builder *builder, Item *submodule)
{
    TsSyntaxList ancestry = ts_syntax_items(submodule->syntax, TS_UNIT_DUMMIES);
    const char *key = ancestry.items[0]->text;
    if (ancestry.count > 1) {
        key = ts_intern_printf("%s:%s", key, ancestry.items[1]->text);
    }
    if (place_dependency(builder, key, submodule->syntax->span)) {
        submodule->unit->module = key;
    }
}

/* Whether `module` or an ancestor has the interface body of a function `name`. */
static bool declares_function(const Builder *builder, const Item *module, const char *name)
{
    for (; module != NULL; module = g_hash_table_lookup(builder->by_key, module->unit->module)) {
        TsSyntaxList statements = ts_syntax_items(module->syntax, TS_UNIT_SPECIFICATION);
        TS_FOR_EACH (statement, statements) {
            TS_FOR_EACH (body, statement->children) {
                if (body != NULL && body->kind == TS_SYNTAX_FUNCTION && body->text == name) {
                    return true;
                }
            }
        }
    }
    return false;
}

static void place_module(Builder *builder, Item *module)
{
    if (module->progress != PROGRESS_NEW) {
        return;
    }
    module->progress = PROGRESS_OPEN;
    if (module->syntax->kind == TS_SYNTAX_SUBMODULE) {
        add_parent(builder, module);
    }
    add_uses(builder, module, ts_syntax_child(module->syntax, TS_UNIT_SPECIFICATION));
    TS_FOR_EACH (procedure, module->procedures) {
        add_uses(builder, procedure, procedure->syntax);
        TS_FOR_EACH (name, procedure->unit->uses) {
            ts_names_add(builder->arena, &module->unit->uses, name);
        }
        TS_FOR_EACH (name, procedure->unit->intrinsic_uses) {
            ts_names_add(builder->arena, &module->unit->intrinsic_uses, name);
        }
    }
    TS_PUSH(builder->arena, &builder->outline->units, module->unit);
    TS_FOR_EACH (procedure, module->procedures) {
        if (procedure->syntax->kind == TS_SYNTAX_SEPARATE_PROCEDURE &&
            declares_function(builder, module, procedure->unit->name)) {
            procedure->unit->kind = TS_PROCEDURE_FUNCTION;
        }
        TS_PUSH(builder->arena, &builder->outline->units, procedure->unit);
    }
    module->progress = PROGRESS_DONE;
}

static void place_units(Builder *builder)
{
    TS_FOR_EACH (item, builder->items) {
        if (ts_parse_is_module(item->syntax)) {
            place_module(builder, item);
        }
    }
    TS_FOR_EACH (item, builder->items) {
        if (!ts_parse_is_module(item->syntax)) {
            add_uses(builder, item, item->syntax);
            TS_PUSH(builder->arena, &builder->outline->units, item->unit);
        }
    }
}

/* The first stub of a name counts, and none where the program has the source. */
static void add_stubs(Builder *builder, const TsParse *parse, const char *file)
{
    builder->outline->has_errors |= parse->has_errors;
    TS_FOR_EACH (parsed, parse->units) {
        if (!g_hash_table_contains(builder->by_key, parsed->key) &&
            !g_hash_table_contains(builder->by_key, parsed->name)) {
            Item *item = add_item(builder, parsed, file);
            add_uses(builder, item, item->syntax);
            TS_PUSH(builder->arena, &builder->outline->stubs, item->unit);
        }
    }
}

static void gather(TsJob *job)
{
    const TsOptions *options = ts_job_need(job, TS_FACT_OPTIONS, "");
    if (options != NULL) {
        TS_FOR_EACH (file, options->files) {
            ts_job_need(job, TS_FACT_PARSE, file);
        }
        TS_FOR_EACH (file, options->stub_files) {
            ts_job_need(job, TS_FACT_PARSE, file);
        }
    }
}

static const void *run(TsJob *job)
{
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    Builder builder = {
        .arena = ts_job_arena(job),
        .scratch = scratch,
        .diagnostics = ts_job_diagnostics(job),
        .outline = TS_NEW(ts_job_arena(job), TsOutline),
        .by_key = by_key,
    };
    TsNames files = {0};
    TS_FOR_EACH (file, options->files) {
        ts_names_add(scratch, &files, file);
    }
    ts_names_sort(&files);
    TS_FOR_EACH (file, files) {
        add_file(&builder, ts_job_input(job, TS_FACT_PARSE, file), file);
    }
    place_units(&builder);
    TS_FOR_EACH (file, options->stub_files) {
        add_stubs(&builder, ts_job_input(job, TS_FACT_PARSE, file), file);
    }
    builder.outline->has_errors |= ts_diagnostics_have_error(builder.diagnostics);
    ts_outline_index(builder.arena, builder.outline);
    return builder.outline;
}

static void dump(const void *fact, GString *out)
{
    ts_outline_dump(fact, out);
}

const TsEngine ts_engine_outline = {
    .name = "outline",
    .scope = TS_SCOPE_PROGRAM,
    .inputs = TS_INPUT(OPTIONS) | TS_INPUT(PARSE),
    .output = TS_FACT_OUTLINE,
    .gather = gather,
    .run = run,
    .dump = dump,
};

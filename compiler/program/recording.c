/* Making the record of a source from its analysis. */
#include "compiler/program/link.h"

#include "compiler/system/paths.h"
#include "engines/parser/parse.h"
#include "engines/semantics/outside/link_names.h"
#include "ir/outline.h"
#include "ir/tree.h"

typedef struct Collector {
    TsArena *arena;
    const TsOptions *options;
    const TsUnit *unit;
    TsLinkSymbols *symbols;
} Collector;

/* No object of gfortran's has a symbol for a module as such, or one that asks for a BLOCK DATA. */
static const char *marker(const char *what, const char *name)
{
    g_autofree char *text = g_strdelimit(g_strdup_printf("tessera.%s.%s", what, name), ":/", '.');
    return ts_intern(text);
}

static void define(Collector *collector, const char *name, const char *key)
{
    if (ts_names_add(collector->arena, &collector->symbols->defined, name)) {
        TS_PUSH(collector->arena, &collector->symbols->keys, ts_intern(key));
    }
}

static void want(Collector *collector, const char *name)
{
    if (name != NULL) {
        ts_names_add(collector->arena, &collector->symbols->wanted, name);
    }
}

static void want_symbol(Collector *collector, const TsSymbol *symbol)
{
    want(collector, ts_link_name_used(collector->options, symbol));
    if (symbol->kind == TS_SYMBOL_GENERIC || symbol->kind == TS_SYMBOL_BINDING) {
        TS_FOR_EACH (specific, symbol->members) {
            want(collector, ts_link_name_used(collector->options, specific));
        }
    }
}

static bool collect_expression(TsExpression **place, void *collector)
{
    if ((*place)->symbol != NULL) {
        want_symbol(collector, (*place)->symbol);
    }
    return true;
}

static void define_procedure(Collector *collector, const TsProcedure *procedure)
{
    define(collector, ts_link_name_defined(collector->options, collector->unit->module, procedure),
           procedure->key);
}

static bool collect_statement(TsStatement *statement, void *collector)
{
    if (statement->kind == TS_STATEMENT_ENTRY && statement->entry != NULL) {
        define_procedure(collector, statement->entry);
    }
    ts_statement_walk_expressions(statement, collect_expression, collector);
    return true;
}

/* An interface body alone asks for nothing, unless a submodule must supply the procedure. */
static void collect_declared(Collector *collector, TsSymbol *symbol)
{
    if (symbol->scope != NULL || symbol->kind == TS_SYMBOL_COMPONENT) {
        ts_symbol_walk_expressions(symbol, collect_expression, collector);
    }
    if (symbol->kind == TS_SYMBOL_BINDING ||
        (symbol->interface != NULL && symbol->interface->is_separate)) {
        want_symbol(collector, symbol);
    }
    if (symbol->in_common && symbol->storage != NULL) {
        if (collector->unit->procedure->kind == TS_PROCEDURE_BLOCK_DATA) {
            define(collector, marker("data", symbol->storage), "");
        } else {
            want(collector, marker("data", symbol->storage));
        }
    }
}

static void collect_unit(Collector *collector)
{
    const TsProcedure *procedure = collector->unit->procedure;
    if (procedure->kind == TS_PROCEDURE_PROGRAM) {
        define(collector, ts_intern("main"), "");
    } else if (procedure->kind == TS_PROCEDURE_MODULE ||
               procedure->kind == TS_PROCEDURE_SUBMODULE) {
        define(collector, marker("module", collector->unit->key), "");
    } else if (procedure->name != NULL) {
        define_procedure(collector, procedure);
    }
    ts_statements_walk(&procedure->body, collect_statement, collector);
    TS_FOR_EACH (internal, procedure->contained) {
        ts_statements_walk(&internal->body, collect_statement, collector);
    }
    TS_FOR_EACH (symbol, collector->unit->symbols) {
        collect_declared(collector, symbol);
    }
}

TsNames ts_modules_used(TsArena *arena, TsSnapshot *snapshot, const char *file)
{
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    TsNames keys = {0};
    TS_FOR_EACH (unit, outline->units) {
        if (unit->file != file) {
            continue;
        }
        TS_FOR_EACH (name, unit->uses) {
            ts_names_add(arena, &keys, name);
        }
        if (unit->kind == TS_PROCEDURE_SUBMODULE && unit->module != NULL) {
            ts_names_add(arena, &keys, unit->module);
        }
    }
    return keys;
}

void ts_link_symbols_add(const TsProgram *program, TsSnapshot *snapshot, const TsSource *source,
                         TsLinkSymbols *symbols)
{
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    Collector collector = {program->arena, source->options, NULL, symbols};
    TS_FOR_EACH (unit, outline->units) {
        collector.unit = unit->file == source->path
                             ? ts_snapshot_value(snapshot, TS_FACT_FORM, unit->key)
                             : NULL;
        if (collector.unit != NULL) {
            collect_unit(&collector);
        }
    }
    TsNames modules = ts_modules_used(program->arena, snapshot, source->path);
    TS_FOR_EACH (key, modules) {
        want(&collector, marker("module", key));
    }
}

typedef struct Texts {
    TsArena *arena;
    TsSnapshot *snapshot;
    TsRecord *record;
    TsNames seen;
} Texts;

static const char *add_text(const char *path, void *data)
{
    Texts *texts = data;
    const TsText *text = ts_snapshot_value(texts->snapshot, TS_FACT_TEXT, path);
    if (text != NULL && text->bytes != NULL && ts_names_add(texts->arena, &texts->seen, path)) {
        TS_PUSH(texts->arena, &texts->record->texts,
                ((TsRecordText){path, text->bytes, text->size}));
    }
    return path;
}

TsRecord *ts_record_make(const TsProgram *program, TsSnapshot *snapshot, const TsSource *source)
{
    const TsParse *parse = ts_snapshot_value(snapshot, TS_FACT_PARSE, source->path);
    TsRecord *record = TS_NEW(program->arena, TsRecord);
    *record = (TsRecord){
        .folder = ts_path_real("."),
        .path = source->path,
        .flags = source->flags,
        .options = ts_command_line_own_options(program->line),
        .expansion = parse->expansion,
        .modules = ts_modules_used(program->arena, snapshot, source->path),
    };
    ts_link_symbols_add(program, snapshot, source, &record->symbols);
    Texts texts = {program->arena, snapshot, record, {0}};
    add_text(source->path, &texts);
    TS_FOR_EACH (path, record->expansion.included) {
        add_text(path, &texts);
    }
    g_string_free(ts_markers_rename(&record->expansion, add_text, &texts), TRUE);
    return record;
}

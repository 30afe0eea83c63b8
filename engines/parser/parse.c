/* The PARSE engine: the syntax of one file, with an index of its units. */
#include "engines/parser/parser.h"

#include "ir/outline.h"

#include <stdlib.h>
#include <string.h>

const char *ts_parse_key(const char *module, const char *name)
{
    return module != NULL ? ts_intern_printf("%s::%s", module, name) : name;
}

bool ts_parse_is_module(const TsSyntax *unit)
{
    return unit->kind == TS_SYNTAX_MODULE || unit->kind == TS_SYNTAX_SUBMODULE;
}

static void add_unit(TsParser *parser, TsParse *parse, const TsSyntax *syntax, const char *module)
{
    TsArena *arena = parser->arena;
    const TsNames *kept = &parser->context->options->kept_modules;
    const char *name = syntax->text;
    if (name == NULL) {
        name = ts_intern(syntax->kind == TS_SYNTAX_PROGRAM ? "<main>" : "<block data>");
    } else if (name[0] == '\0') {
        return; /* the header was wrong */
    }
    TsParsedUnit *unit = TS_NEW(arena, TsParsedUnit);
    *unit = (TsParsedUnit){ts_parse_key(module, name), name, module, syntax};
    if (syntax->kind == TS_SYNTAX_SUBMODULE) {
        const TsSyntax *ancestor = ts_syntax_items(syntax, TS_UNIT_DUMMIES).items[0];
        unit->key = ts_intern_printf("%s:%s", ancestor->text, name);
    }
    if (module == NULL && kept->count > 0 && !ts_names_contain(kept, unit->key)) {
        return;
    }
    if (parser->context->is_stub) {
        unit->key = ts_outline_stub_key(name);
    }
    TS_PUSH(arena, &parse->units, unit);
    if (ts_parse_is_module(syntax)) {
        TsSyntaxList procedures = ts_syntax_items(syntax, TS_UNIT_CONTAINED);
        TS_FOR_EACH (procedure, procedures) {
            add_unit(parser, parse, procedure, unit->key);
        }
    }
}

static int compare_keys(const void *first, const void *second)
{
    return strcmp((*(const TsParsedUnit *const *)first)->key,
                  (*(const TsParsedUnit *const *)second)->key);
}

static void index_units(TsArena *arena, TsParse *parse)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (unit, parse->units) {
        if (g_hash_table_add(seen, (gpointer)unit->key)) {
            TS_PUSH(arena, &parse->by_key, unit);
        }
    }
    if (parse->by_key.count > 0) {
        qsort(parse->by_key.items, (gsize)parse->by_key.count, sizeof(TsParsedUnit *),
              compare_keys);
    }
}

const TsParsedUnit *ts_parse_find(const TsParse *parse, const char *key)
{
    if (parse->by_key.count == 0) {
        return NULL;
    }
    const TsParsedUnit *wanted = &(TsParsedUnit){.key = key};
    TsParsedUnit **found = bsearch(&wanted, parse->by_key.items, (gsize)parse->by_key.count,
                                   sizeof(TsParsedUnit *), compare_keys);
    return found != NULL ? *found : NULL;
}

/* Starting a main program with such a statement would only add errors. */
static bool at_stray_statement(TsParser *parser)
{
    const TsKeyword *keyword = parser->keyword;
    return (keyword->family != TS_FAMILY_NONE && keyword->family != TS_FAMILY_UNIT) ||
           (parser->statement->is_broken && ts_keyword_is(parser, "") &&
            !ts_at_procedure_header(parser));
}

/* A stub file holds the bodies of an interface block, with or without its first and last lines. */
static void parse_stub(TsParser *parser, TsParse *parse)
{
    if (ts_at_procedure_header(parser)) {
        add_unit(parser, parse, ts_parse_program_unit(parser), NULL);
    } else if (strcmp(parser->text, "interface") == 0 ||
               strcmp(parser->text, "endinterface") == 0) {
        ts_next_statement(parser);
    } else {
        ts_reject_statement(parser, "a stub file holds only the interfaces of procedures");
    }
}

TsParse *ts_parse_file(TsArena *arena, TsSourceContext *context, const TsText *text)
{
    TsParse *parse = TS_NEW(arena, TsParse);
    context->expansion = &parse->expansion;
    TsParser parser = {
        .arena = arena,
        .context = context,
        .prescanner = ts_prescanner_new(context, text),
        .is_fixed_form = ts_source_is_fixed_form(context),
    };
    ts_next_statement(&parser);
    while (parser.keyword->role != TS_ROLE_END_OF_FILE) {
        if (context->is_stub) {
            parse_stub(&parser, parse);
        } else if (at_stray_statement(&parser)) {
            ts_reject_statement(&parser, "this statement is outside any program unit");
        } else {
            add_unit(&parser, parse, ts_parse_program_unit(&parser), NULL);
        }
    }
    ts_source_statement_free(parser.statement);
    ts_prescanner_free(parser.prescanner);
    index_units(arena, parse);
    parse->has_errors = context->error_count > 0;
    return parse;
}

static void gather(TsJob *job)
{
    ts_job_need(job, TS_FACT_OPTIONS, "");
    ts_job_need(job, TS_FACT_TEXT, ts_job_key(job));
}

static const TsText *read_file(void *job, const char *path)
{
    return ts_job_read_file(job, path);
}

static bool is_cancelled(void *job)
{
    return ts_job_is_cancelled(job);
}

/* To the outline, a file of equations is a main program. Its form comes from the EQUATIONS fact. */
static const TsParse *parse_as_main_program(TsArena *arena, TsSourceContext *context)
{
    static const char stand_in[] = "      end\n";
    TsOptions options = ts_options_default();
    options.preprocess = TS_CHOICE_NO;
    context->options = &options;
    const TsParse *parse =
        ts_parse_file(arena, context, &(TsText){stand_in, sizeof stand_in - 1, NULL});
    context->options = NULL;
    return parse;
}

static const void *run(TsJob *job)
{
    const TsOptions *options = ts_job_input(job, TS_FACT_OPTIONS, "");
    TsSourceContext context = {
        .path = ts_job_key(job),
        .options = ts_options_of_file(options, ts_job_key(job)),
        .diagnostics = ts_job_diagnostics(job),
        .read_file = read_file,
        .is_cancelled = is_cancelled,
        .owner = job,
        .is_stub = ts_names_contain(&options->stub_files, ts_job_key(job)),
    };
    if (ts_file_holds_equations(context.path)) {
        return parse_as_main_program(ts_job_arena(job), &context);
    }
    const TsText *text = ts_job_input(job, TS_FACT_TEXT, context.path);
    const TsParse *parse = ts_parse_file(ts_job_arena(job), &context, text);
    return ts_job_is_cancelled(job) ? NULL : parse;
}

static void dump(const void *fact, GString *out)
{
    const TsParse *parse = fact;
    if (parse->has_errors) {
        g_string_append(out, "has errors\n");
    }
    ts_expansion_dump(&parse->expansion, out);
    TS_FOR_EACH (unit, parse->units) {
        if (unit->module == NULL) {
            ts_syntax_dump(unit->syntax, out);
        }
    }
}

const TsEngine ts_engine_parse = {
    .name = "parser",
    .scope = TS_SCOPE_FILE,
    .inputs = TS_INPUT(OPTIONS) | TS_INPUT(TEXT),
    .output = TS_FACT_PARSE,
    .gather = gather,
    .run = run,
    .dump = dump,
    .is_never_compared = true,
};

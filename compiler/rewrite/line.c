/* Finds the statements that --line names. */
#include "compiler/rewrite/versions.h"

#include "compiler/system/paths.h"
#include "ir/outline.h"
#include "ir/tree.h"

#include <string.h>

typedef struct Search {
    TsArena *arena;
    const TsSnapshot *snapshot;
    const char *file; /* without links; NULL for any that the command names */
    int line;
    const TsProgram *program;
    TS_LIST(int) found;
    const char *found_in;
    bool has_loop;
} Search;

static bool is_on_line(Search *search, TsSpan span)
{
    TsLocation location = ts_snapshot_locate(search->snapshot, span);
    if (location.file == NULL || search->line < location.line || search->line > location.end_line) {
        return false;
    }
    const TsSource *source = ts_program_source(search->program, location.file);
    if (search->file != NULL ? ts_path_real(location.file) != search->file
                             : source == NULL || source->record != NULL) {
        return false;
    }
    search->found_in = location.file;
    return true;
}

static bool look_at(TsStatement *statement, void *data)
{
    Search *search = data;
    if (is_on_line(search, statement->span) ||
        (statement->assertion != NULL && is_on_line(search, statement->assertion->span))) {
        TS_PUSH(search->arena, &search->found, statement->id);
        search->has_loop |=
            statement->kind == TS_STATEMENT_DO || statement->kind == TS_STATEMENT_WHILE;
    }
    return true;
}

static TsLineSite search_unit(TsRewriter *rewriter, const char *key, Search *search)
{
    const TsUnit *unit = ts_snapshot_value(search->snapshot, TS_FACT_FORM, key);
    ts_statements_walk(&unit->procedure->body, look_at, search);
    TS_FOR_EACH (internal, unit->procedure->contained) {
        ts_statements_walk(&internal->body, look_at, search);
    }
    TsLineSite site = {0};
    TS_FOR_EACH (id, search->found) {
        site.draft = ts_rewriter_draft(rewriter, key);
        TsStatement *statement = ts_draft_find(site.draft, id).statement;
        if (statement != NULL) {
            TS_PUSH(search->arena, &site.statements, statement);
        }
    }
    return site;
}

static bool read_place(const TsRewriter *rewriter, const char *place, Search *search,
                       GError **error)
{
    const char *colon = strrchr(place, ':');
    gint64 line = 0;
    if (colon == place || !g_ascii_string_to_signed(colon != NULL ? colon + 1 : place, 10, 1,
                                                    G_MAXINT, &line, NULL)) {
        return ts_usage_error(error, "--line takes a number from 1, or FILE:LINE, not '%s'", place);
    }
    search->line = (int)line;
    if (colon == NULL) {
        return true;
    }
    g_autofree char *file = g_strndup(place, (gsize)(colon - place));
    TsNames namesakes = {0};
    TsFacts texts = ts_snapshot_facts(rewriter->present->snapshot, TS_FACT_TEXT);
    TS_FOR_EACH (text, texts) {
        const char *path = ts_path_real(text->name.key);
        if (((const TsText *)text->value)->bytes == NULL) {
            continue;
        }
        if (path == ts_path_real(file)) {
            search->file = path;
        } else if (g_str_has_suffix(path, ts_arena_printf(search->arena, "/%s", file))) {
            ts_names_add(search->arena, &namesakes, path);
        }
    }
    if (search->file == NULL && namesakes.count == 1) {
        search->file = namesakes.items[0];
    }
    return search->file != NULL ||
           ts_usage_error(error, "--line names %s, which is %s", file,
                          namesakes.count > 1 ? "the name of several files; give its folder too"
                                              : "not a file of the program");
}

/* Of several files with a statement on the line, the only one with a loop there is meant. */
bool ts_rewriter_find_line(TsRewriter *rewriter, const char *place, TsLineSite *site,
                           GError **error)
{
    Search wanted = {rewriter->diagnostics.arena, rewriter->present->snapshot,
                     .program = rewriter->program};
    if (!read_place(rewriter, place, &wanted, error)) {
        return false;
    }
    const TsOutline *outline = ts_snapshot_value(wanted.snapshot, TS_FACT_OUTLINE, "");
    Search best = {0};
    const char *rival = NULL;
    TS_FOR_EACH (unit, outline->units) {
        Search search = wanted;
        TsLineSite found = search_unit(rewriter, unit->key, &search);
        if (found.statements.count == 0 || search.has_loop < best.has_loop) {
            continue;
        }
        if (best.found_in == NULL || search.has_loop > best.has_loop) {
            best = search;
            *site = found;
            rival = NULL;
        } else if (search.found_in != best.found_in) {
            rival = search.found_in;
        }
    }
    if (rival != NULL) {
        return ts_usage_error(error,
                              "both %s and %s have a statement on line %d; write --line %s:%d",
                              best.found_in, rival, wanted.line, best.found_in, wanted.line);
    }
    return best.found_in != NULL ||
           ts_usage_error(error,
                          "--line %s is not the line of an executable statement; for a loop, give "
                          "that of its DO",
                          place);
}

/* Finding procedures, names, arrays and regions by their place. */
#include "compiler/live/lookup.h"

#include "compiler/live/layouts.h"
#include "engines/distribution/plan.h"
#include "ir/outline.h"
#include "ir/tree.h"

#include <string.h>

static bool starts_above(TsLocation start, TsLocation place)
{
    return start.file == place.file && start.line <= place.line;
}

const TsProcedure *ts_lookup_procedure(const TsSnapshot *snapshot, TsLocation place,
                                       const TsUnit **unit)
{
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    const TsUnit *nearest = NULL;
    int nearest_line = 0;
    TS_FOR_EACH (entry, outline->units) {
        const TsPlace *start = entry->file == place.file
                                   ? ts_snapshot_value(snapshot, TS_FACT_PLACE, entry->key)
                                   : NULL;
        if (start != NULL && start->line <= place.line && start->line >= nearest_line) {
            nearest = ts_snapshot_value(snapshot, TS_FACT_FORM, entry->key);
            nearest_line = start->line;
        }
    }
    if (nearest == NULL || nearest->procedure == NULL) {
        return NULL;
    }
    const TsProcedure *found = nearest->procedure;
    TS_FOR_EACH (internal, nearest->procedure->contained) {
        found =
            starts_above(ts_snapshot_locate(snapshot, internal->span), place) ? internal : found;
    }
    if (unit != NULL) {
        *unit = nearest;
    }
    return found;
}

/* The procedure's own comes before its host's, an imported one, and a component. */
static const TsSymbol *find_symbol(const TsSnapshot *snapshot, TsLocation place, const char *name)
{
    const TsUnit *unit = NULL;
    const TsProcedure *procedure = ts_lookup_procedure(snapshot, place, &unit);
    const TsSymbol *best = NULL;
    int best_nearness = 0;
    for (int index = 0; procedure != NULL && index < unit->symbols.count; index++) {
        const TsSymbol *symbol = unit->symbols.items[index];
        const TsProcedure *owner = symbol->scope != NULL ? symbol->scope->procedure : NULL;
        int nearness = owner == NULL && symbol->kind != TS_SYMBOL_COMPONENT ? 2 : 1;
        if (symbol->kind != TS_SYMBOL_COMPONENT && owner != NULL) {
            nearness += 3 * (owner == procedure) + 2 * (owner == procedure->host);
        }
        if (symbol->name == name && nearness > best_nearness) {
            best = symbol;
            best_nearness = nearness;
        }
    }
    return best;
}

static TsLocation locate_procedure(const TsSnapshot *snapshot, const char *key)
{
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    const TsOutlineUnit *owner = ts_outline_find_owner(outline, key);
    const TsUnit *unit =
        owner != NULL ? ts_snapshot_value(snapshot, TS_FACT_FORM, owner->key) : NULL;
    if (unit == NULL || unit->procedure == NULL) {
        return (TsLocation){0};
    }
    TsSpan span = unit->procedure->span;
    TS_FOR_EACH (internal, unit->procedure->contained) {
        span = internal->key == key ? internal->span : span;
    }
    return ts_snapshot_locate(snapshot, span);
}

TsLocation ts_lookup_definition(const TsSnapshot *snapshot, TsLocation place, const char *name)
{
    const TsSymbol *symbol = find_symbol(snapshot, place, name);
    if (symbol == NULL || symbol->definition != NULL) {
        return locate_procedure(snapshot, symbol != NULL ? symbol->definition : name);
    }
    return symbol->kind != TS_SYMBOL_INTRINSIC ? ts_snapshot_locate(snapshot, symbol->span)
                                               : (TsLocation){0};
}

/* ---- The ends of constructs ---- */

/* The loop form has no END statements. Each is taken to stand on the line after the body, unless a
 * labelled statement ends a DO. */
static int last_line_of(const TsStatement *statement)
{
    TsStatements last = statement->otherwise.count > 0 ? statement->otherwise : statement->body;
    if (last.count == 0 || last.items[last.count - 1]->span.anchor != statement->span.anchor) {
        return statement->span.end_line;
    }
    const TsStatement *inner = last.items[last.count - 1];
    bool shares_end =
        inner->span.line <= statement->span.end_line || inner->kind == TS_STATEMENT_ARM
            ? inner->kind != TS_STATEMENT_ARM
            : statement->kind == TS_STATEMENT_ARM ||
                  (statement->kind == TS_STATEMENT_DO && inner->label != 0) ||
                  (statement->otherwise.count == 1 && inner->kind == statement->kind);
    return last_line_of(inner) + (shares_end ? 0 : 1);
}

typedef struct Ending {
    const TsSnapshot *snapshot;
    TsLocation place;
    int last_line;
} Ending;

static void note_ending(Ending *ending, const TsStatement *statement)
{
    int shift = ts_snapshot_locate(ending->snapshot, statement->span).line - statement->span.line;
    ending->last_line = MAX(ending->last_line, last_line_of(statement) + shift);
}

static bool find_ending(TsStatement *statement, void *data)
{
    Ending *ending = data;
    TsLocation start = ts_snapshot_locate(ending->snapshot, statement->span);
    if (start.file == ending->place.file && start.line == ending->place.line &&
        start.column >= ending->place.column) {
        note_ending(ending, statement);
    }
    return true;
}

int ts_lookup_last_line(const TsSnapshot *snapshot, TsLocation place)
{
    const TsProcedure *procedure = ts_lookup_procedure(snapshot, place, NULL);
    Ending ending = {snapshot, place, place.end_line};
    if (procedure == NULL || procedure->body.count == 0) {
        return ending.last_line;
    }
    if (ts_snapshot_locate(snapshot, procedure->span).line == place.line) {
        note_ending(&ending, procedure->body.items[procedure->body.count - 1]);
    }
    ts_statements_walk(&procedure->body, find_ending, &ending);
    return ending.last_line;
}

TsLocation ts_lookup_loop(const TsOverview *overview, TsLocation place)
{
    for (int index = overview->landmarks.count - 1; index >= 0; index--) {
        const TsLandmark *landmark = &overview->landmarks.items[index];
        if (landmark->location.file != place.file || landmark->location.line > place.line) {
            continue;
        }
        if (landmark->mark == TS_MARK_NONE) {
            break;
        }
        if (ts_lookup_last_line(overview->snapshot, landmark->location) >= place.line) {
            return landmark->location;
        }
    }
    return (TsLocation){0};
}

/* ---- The atlas ---- */

/* A declaration in a module is in no procedure that runs, so any user of the array speaks for it.
 */
const TsAtlasArray *ts_lookup_array(const TsSnapshot *snapshot, TsLocation place, const char *name)
{
    const TsAtlas *atlas = ts_snapshot_value(snapshot, TS_FACT_ATLAS, "");
    const TsProcedure *procedure = ts_lookup_procedure(snapshot, place, NULL);
    const TsSymbol *symbol = find_symbol(snapshot, place, name);
    const TsAtlasArray *found = NULL;
    for (int index = 0; atlas != NULL && index < atlas->arrays.count; index++) {
        const TsAtlasArray *array = atlas->arrays.items[index];
        if (array->name != name) {
            continue;
        }
        if (procedure != NULL && array->procedure == procedure->key) {
            return array;
        }
        bool is_same = symbol != NULL ? array->declaration.anchor == symbol->span.anchor &&
                                            array->declaration.line == symbol->span.line
                                      : array->declaration.anchor == place.file;
        found = found == NULL && is_same ? array : found;
    }
    return found;
}

static int compare_arrays(gconstpointer first, gconstpointer second, gpointer data G_GNUC_UNUSED)
{
    const TsAtlasArray *left = *(const TsAtlasArray *const *)first;
    const TsAtlasArray *right = *(const TsAtlasArray *const *)second;
    int order = (right->geometry.grid_rank > 0) - (left->geometry.grid_rank > 0);
    return order != 0 ? order : strcmp(left->name, right->name);
}

TsAtlasArrays ts_lookup_arrays(TsArena *arena, const TsSnapshot *snapshot, TsLocation place)
{
    const TsAtlas *atlas = ts_snapshot_value(snapshot, TS_FACT_ATLAS, "");
    const TsProcedure *procedure = ts_lookup_procedure(snapshot, place, NULL);
    TsAtlasArrays arrays = {0};
    for (int index = 0; atlas != NULL && procedure != NULL && index < atlas->arrays.count;
         index++) {
        if (atlas->arrays.items[index]->procedure == procedure->key) {
            TS_PUSH(arena, &arrays, atlas->arrays.items[index]);
        }
    }
    if (arrays.count > 0) {
        g_qsort_with_data((const void *)arrays.items, arrays.count, sizeof(TsAtlasArray *),
                          compare_arrays, NULL);
    }
    return arrays;
}

/* The layout that the nearest phase or redistribution above the place gives it; or NULL. */
static const char *planned_layout(const TsSnapshot *snapshot, const char *name, TsLocation place)
{
    const TsLayoutPlan *plan = ts_snapshot_value(snapshot, TS_FACT_PLAN, "");
    const TsProcedure *procedure = ts_lookup_procedure(snapshot, place, NULL);
    if (plan == NULL || procedure == NULL) {
        return NULL;
    }
    const char *layout = NULL;
    int nearest = ts_snapshot_locate(snapshot, procedure->span).line;
    TS_FOR_EACH (array, plan->arrays) {
        layout = array.layout.name == name ? array.layout.layout : layout;
    }
    TS_FOR_EACH (move, plan->redistributions) {
        TsLocation start = ts_snapshot_locate(snapshot, move.span);
        start.line += g_str_equal(move.moment, "after");
        bool lasts =
            !g_str_has_prefix(move.moment, "at the") && !g_str_has_prefix(move.moment, "on");
        if (lasts && move.array == name && starts_above(start, place) && start.line >= nearest) {
            layout = move.to;
            nearest = start.line;
        }
    }
    TS_FOR_EACH (phase, plan->phases) {
        TsLocation start = ts_snapshot_locate(snapshot, phase.span);
        TS_FOR_EACH (array, phase.layouts) {
            if (array.name == name && starts_above(start, place) && start.line >= nearest) {
                layout = array.layout;
                nearest = start.line;
            }
        }
    }
    return layout;
}

TsGeometry ts_lookup_geometry(const TsSnapshot *snapshot, const TsAtlasArray *array,
                              TsLocation place)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    const char *layout = array->is_dynamic ? planned_layout(snapshot, array->name, place) : NULL;
    return layout != NULL && !g_str_equal(layout, ts_geometry_text(scratch, &array->geometry))
               ? ts_geometry_dealt(&array->geometry, layout)
               : array->geometry;
}

const TsAtlasRegion *ts_lookup_region(const TsSnapshot *snapshot, TsLocation place)
{
    const TsAtlas *atlas = ts_snapshot_value(snapshot, TS_FACT_ATLAS, "");
    for (int index = 0; atlas != NULL && index < atlas->regions.count; index++) {
        TsLocation location = ts_snapshot_locate(snapshot, atlas->regions.items[index].span);
        if (starts_above(location, place) && place.line <= location.end_line) {
            return &atlas->regions.items[index];
        }
    }
    return NULL;
}

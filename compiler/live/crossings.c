/* A plan's redistributions, placed between the lines where they happen. */
#include "compiler/live/overview.h"

#include "compiler/live/layouts.h"
#include "compiler/live/lookup.h"
#include "engines/distribution/plan.h"

static int line_after(const TsOverview *overview, const TsRedistribution *move, TsLocation place)
{
    if (g_str_equal(move->moment, "before") || g_str_equal(move->moment, "at the start of")) {
        return place.line;
    }
    return ts_lookup_last_line(overview->snapshot, place) + 1;
}

static TsCrossing *find_crossing(TsOverview *overview, const TsRedistribution *move)
{
    TsLocation place = ts_snapshot_locate(overview->snapshot, move->span);
    int line = line_after(overview, move, place);
    TS_FOR_EACH (known, overview->crossings) {
        if (known.location.file == place.file && known.location.line == line &&
            known.from == move->from && known.to == move->to) {
            return &overview->crossings.items[known_index];
        }
    }
    const TsAtlasArray *array = ts_lookup_array(overview->snapshot, place, move->array);
    const TsGeometry *shape = array != NULL ? &array->geometry : NULL;
    bool is_return = g_str_equal(move->moment, "on return from");
    TsCrossing crossing = {
        .location = {place.file, line, 1, line, 1},
        .moment = ts_arena_printf(overview->arena, "%s %sline %d", move->moment,
                                  is_return ? "the procedure of " : "", place.line),
        .from = move->from,
        .to = move->to,
        .before = ts_geometry_dealt(shape, move->from),
        .after = ts_geometry_dealt(shape, move->to),
    };
    TS_PUSH(overview->arena, &overview->crossings, crossing);
    return &overview->crossings.items[overview->crossings.count - 1];
}

static int compare_crossings(gconstpointer first, gconstpointer second, gpointer snapshot)
{
    return ts_snapshot_compare_locations(snapshot, ((const TsCrossing *)first)->location,
                                         ((const TsCrossing *)second)->location);
}

void ts_crossings_list(TsOverview *overview)
{
    const TsLayoutPlan *plan = ts_snapshot_value(overview->snapshot, TS_FACT_PLAN, "");
    if (plan == NULL || overview->has_errors) {
        return;
    }
    TS_FOR_EACH (move, plan->redistributions) {
        TsCrossing *crossing = find_crossing(overview, &move);
        if (ts_names_add(overview->arena, &crossing->arrays, move.array)) {
            crossing->bytes += move.bytes;
        }
        crossing->runs = MAX(crossing->runs, move.runs);
        crossing->seconds += move.seconds;
        crossing->gain = MAX(crossing->gain, move.gain);
    }
    if (overview->crossings.count > 0) {
        g_qsort_with_data(overview->crossings.items, overview->crossings.count, sizeof(TsCrossing),
                          compare_crossings, overview->snapshot);
    }
}

const char *ts_crossing_title(TsArena *arena, const TsCrossing *crossing)
{
    enum {
        MOST_NAMES = 3
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int index = 0; index < MIN(crossing->arrays.count, MOST_NAMES); index++) {
        g_string_append_printf(text, "%s`%s`", index > 0 ? ", " : "",
                               crossing->arrays.items[index]);
    }
    if (crossing->arrays.count > MOST_NAMES) {
        g_string_append_printf(text, " and %d more", crossing->arrays.count - MOST_NAMES);
    }
    return ts_arena_printf(arena, "%s: %s → %s", text->str, crossing->from, crossing->to);
}

const char *ts_crossing_figures(TsArena *arena, const TsCrossing *crossing)
{
    g_autofree char *size = g_format_size((guint64)MIN(crossing->bytes, 1e19));
    g_autoptr(GString) text = g_string_new(crossing->bytes > 0 ? size : "No value is sent");
    if (crossing->runs >= 1.5) {
        g_string_append_printf(text, ", %.0f times", crossing->runs);
    }
    g_string_append_printf(text, " · costs %s", ts_seconds_text(arena, crossing->seconds));
    if (crossing->gain > 0) {
        g_string_append_printf(text, " · saves %s", ts_seconds_text(arena, crossing->gain));
    }
    return ts_arena_string(arena, text->str);
}

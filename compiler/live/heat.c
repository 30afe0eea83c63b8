/* Following a run's regions through the edits since. */
#include "compiler/live/heat.h"

#include "compiler/report/report.h"
#include "compiler/store/revision.h"
#include "compiler/system/paths.h"

static const double least_share = 0.005;

/* A run from elsewhere has other folders, so there the name must do. */
bool ts_heat_is_same_file(const TsMeasuredRun *run, const char *measured, const char *present)
{
    g_autofree char *folder = g_canonicalize_filename(run->folder, NULL);
    g_autofree char *path = g_canonicalize_filename(measured, folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        return ts_path_real(path) == ts_path_real(present);
    }
    g_autofree char *measured_name = g_path_get_basename(measured);
    g_autofree char *present_name = g_path_get_basename(present);
    return g_str_equal(measured_name, present_name);
}

static double value_of(const TsMeasuredRun *run, const TsMeasuredRegion *region, int measure)
{
    if (measure < TS_HEAT_FIRST_EVENT) {
        return measure == TS_HEAT_TIME ? ts_figures_seconds(&region->figures)
                                       : region->figures.wait_seconds;
    }
    const TsEventCount *count =
        ts_counts_find(region->counts, run->events.items[measure - TS_HEAT_FIRST_EVENT]);
    return count != NULL ? (double)count->count : 0;
}

static const char *label_of(TsArena *arena, const TsMeasuredRun *run, int measure, double value)
{
    if (measure >= TS_HEAT_FIRST_EVENT) {
        return ts_report_count(arena, value);
    }
    return ts_arena_printf(arena, "%s · %s", ts_report_seconds(arena, value),
                           ts_report_share(arena, value, ts_figures_seconds(&run->figures)));
}

TsHeatSpots ts_heat_find(TsArena *arena, const TsMeasuredRun *run, int measure, const char *path,
                         const TsText *text)
{
    const TsStoredSource *source = NULL;
    TS_FOR_EACH (stored, run->sources) {
        source = ts_heat_is_same_file(run, stored.path, path) ? &run->sources.items[stored_index]
                                                              : source;
    }
    TsHeatSpots spots = {0};
    if (source == NULL) {
        return spots;
    }
    double greatest = 0;
    double total = 0;
    TS_FOR_EACH (region, run->regions) {
        greatest = MAX(greatest, value_of(run, region, measure));
        total += value_of(run, region, measure);
    }
    const TsRevision *revision = ts_revision_new(arena, path, &source->text, text);
    TS_FOR_EACH (region, run->regions) {
        double value = value_of(run, region, measure);
        if (region->file == source->path && region->number != 0 && value > least_share * total &&
            ts_revision_keeps(revision, region->line, region->last_line)) {
            int line = ts_revision_line(revision, region->line);
            TsHeatSpot spot = {region, line,
                               MAX(ts_revision_line(revision, region->last_line), line),
                               value / greatest, label_of(arena, run, measure, value)};
            TS_PUSH(arena, &spots, spot);
        }
    }
    return spots;
}

int ts_heat_follow(const TsMeasuredRun *run, const TsMeasuredRegion *region, const TsText *text)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    const TsStoredSource *source = ts_run_source(run, region->file);
    int first = region->line;
    int last = first;
    if (source != NULL && text != NULL && text->bytes != NULL) {
        ts_revision_replacement(ts_revision_new(scratch, source->path, &source->text, text),
                                region->line, &first, &last);
    }
    return MAX(first, 1);
}

/* Pairing the regions of two runs, whose sources may differ. */
#include "compiler/report/report.h"

#include "compiler/store/revision.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Pairing {
    TsComparison *comparison;
    GHashTable *paired; /* regions of both runs */
    const char *file;   /* of the later run */
    const TsRevision *revision;
} Pairing;

static bool has_same_name(const char *first, const char *second)
{
    g_autofree char *left = g_path_get_basename(first);
    g_autofree char *right = g_path_get_basename(second);
    return strcmp(left, right) == 0;
}

/* The file of the same path, or name, or that holds the same unit. */
static const TsStoredSource *later_source(const TsComparison *comparison, const char *path)
{
    const TsMeasuredRun *after = comparison->after;
    const TsStoredSource *found = ts_run_source(after, path);
    TS_FOR_EACH (source, after->sources) {
        if (found == NULL && has_same_name(source.path, path)) {
            found = &after->sources.items[source_index];
        }
    }
    TS_FOR_EACH (earlier, comparison->before->costliest) {
        for (int index = 0; found == NULL && earlier->file == path && index < after->regions.count;
             index++) {
            const TsMeasuredRegion *later = after->regions.items[index];
            if (later->unit != NULL && later->unit == earlier->unit) {
                found = ts_run_source(after, later->file);
            }
        }
    }
    return found;
}

static void add_change(Pairing *pairing, const TsMeasuredRegion *before,
                       const TsMeasuredRegion *after, bool is_edited)
{
    TsRegionChange change = {before, after, is_edited,
                             (after != NULL ? ts_figures_seconds(&after->figures) : 0) -
                                 (before != NULL ? ts_figures_seconds(&before->figures) : 0)};
    g_hash_table_add(pairing->paired, (gpointer)before);
    g_hash_table_add(pairing->paired, (gpointer)after);
    TS_PUSH(pairing->comparison->after->arena, &pairing->comparison->changes, change);
}

/* The first free one that starts on these lines. */
static const TsMeasuredRegion *find_later(const Pairing *pairing, int first, int last)
{
    const TsMeasuredRegion *found = NULL;
    TS_FOR_EACH (region, pairing->comparison->after->regions) {
        if (region->file == pairing->file && region->line >= first && region->line <= last &&
            region->ranks.count > 0 && !g_hash_table_contains(pairing->paired, region) &&
            (found == NULL || region->line < found->line)) {
            found = region;
        }
    }
    return found;
}

/* The later lines that lie between what has become of the region's neighbours. */
static void find_surroundings(const Pairing *pairing, const TsMeasuredRegion *region, int *first,
                              int *last)
{
    int start_last = 0;
    int end_first = 0;
    ts_revision_replacement(pairing->revision, region->line, first, &start_last);
    ts_revision_replacement(pairing->revision, region->last_line, &end_first, last);
    if (ts_revision_line(pairing->revision, region->line) != 0) {
        int before_last = 0;
        ts_revision_replacement(pairing->revision, region->line - 1, &end_first, &before_last);
        *first = MIN(*first, before_last + 1);
    }
}

/* Regions whose first line is still there pair up first. An edited one then takes the first that
 * stands where it stood. */
static void pair_in_file(Pairing *pairing, const char *path, bool is_second_pass)
{
    TS_FOR_EACH (region, pairing->comparison->before->regions) {
        if (region->file != path || region->ranks.count == 0 ||
            g_hash_table_contains(pairing->paired, region)) {
            continue;
        }
        int first = ts_revision_line(pairing->revision, region->line);
        int last = first;
        bool is_edited = !ts_revision_keeps(pairing->revision, region->line, region->last_line);
        if (is_second_pass && is_edited) {
            find_surroundings(pairing, region, &first, &last);
        }
        const TsMeasuredRegion *later = find_later(pairing, first, last);
        if (later != NULL) {
            add_change(pairing, region, later, is_edited);
        }
    }
}

static int compare_changes(const void *first, const void *second)
{
    double left = fabs(((const TsRegionChange *)first)->seconds);
    double right = fabs(((const TsRegionChange *)second)->seconds);
    return (left < right) - (left > right);
}

TsComparison *ts_comparison_new(const TsMeasuredRun *before, const TsMeasuredRun *after)
{
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    Pairing pairing = {TS_NEW(after->arena, TsComparison), .paired = paired};
    TsComparison *comparison = pairing.comparison;
    *comparison = (TsComparison){before, after, {0}};
    add_change(&pairing, before->regions.items[0], after->regions.items[0], false);
    TS_FOR_EACH (source, before->sources) {
        const TsStoredSource *later = later_source(comparison, source.path);
        if (later != NULL) {
            g_autoptr(TsArena) scratch = ts_arena_new();
            pairing.file = later->path;
            pairing.revision = ts_revision_new(scratch, source.path, &source.text, &later->text);
            pair_in_file(&pairing, source.path, false);
            pair_in_file(&pairing, source.path, true);
        }
    }
    TS_FOR_EACH (region, before->costliest) {
        if (!g_hash_table_contains(paired, region)) {
            add_change(&pairing, region, NULL, true);
        }
    }
    TS_FOR_EACH (region, after->costliest) {
        if (!g_hash_table_contains(paired, region)) {
            add_change(&pairing, NULL, region, true);
        }
    }
    qsort(comparison->changes.items, (size_t)comparison->changes.count, sizeof(TsRegionChange),
          compare_changes);
    return comparison;
}

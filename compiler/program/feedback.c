/* From a stored run to measurements on the present text. */
#include "compiler/program/feedback.h"

#include "compiler/store/revision.h"
#include "ir/outline.h"

#include <stdio.h>
#include <string.h>

typedef struct Feedback {
    TsArena *arena;
    const TsMeasuredRun *run;
    TsSnapshot *snapshot;
    GHashTable *revisions; /* by the earlier and the present path */
    TsMeasurements result;
} Feedback;

/* Where a stretch of the measured text is now. */
typedef struct Place {
    const char *anchor; /* NULL if it is gone */
    int line;
    bool is_unchanged;
} Place;

/* An included file, by its path or else by its name. */
static const char *present_file(const Feedback *feedback, const char *file)
{
    TsFacts texts = ts_snapshot_facts(feedback->snapshot, TS_FACT_TEXT);
    g_autofree char *wanted = g_path_get_basename(file);
    const char *found = NULL;
    TS_FOR_EACH (fact, texts) {
        g_autofree char *name = g_path_get_basename(fact->name.key);
        if (((const TsText *)fact->value)->bytes != NULL && strcmp(name, wanted) == 0 &&
            found != file) {
            found = fact->name.key;
        }
    }
    return found;
}

static const TsRevision *revision_of(const Feedback *feedback, const char *file,
                                     const char *present)
{
    const TsStoredSource *before = ts_run_source(feedback->run, file);
    const TsText *after = ts_snapshot_value(feedback->snapshot, TS_FACT_TEXT, present);
    if (before == NULL || after == NULL || after->bytes == NULL) {
        return NULL;
    }
    gpointer key = (gpointer)ts_intern_printf("%s\n%s", file, present);
    if (!g_hash_table_contains(feedback->revisions, key)) {
        g_hash_table_insert(feedback->revisions, key,
                            ts_revision_new(feedback->arena, present, &before->text, after));
    }
    return g_hash_table_lookup(feedback->revisions, key);
}

static Place follow(const Feedback *feedback, const char *unit, const char *file, int line,
                    int last_line)
{
    const TsPlace *start =
        unit != NULL ? ts_snapshot_value(feedback->snapshot, TS_FACT_PLACE, unit) : NULL;
    const char *present = start != NULL ? ts_intern(start->file) : NULL;
    present = unit == NULL ? present_file(feedback, file) : present;
    const TsRevision *revision = present != NULL ? revision_of(feedback, file, present) : NULL;
    if (revision == NULL) {
        return (Place){0};
    }
    int first = 0;
    int last = 0;
    ts_revision_replacement(revision, line, &first, &last);
    if (last < first) {
        return (Place){0};
    }
    return (Place){unit != NULL ? unit : present, first - (start != NULL ? start->line : 0),
                   ts_revision_keeps(revision, line, last_line)};
}

static void add_observation(Feedback *feedback, const TsObservation *seen)
{
    Place place = follow(feedback, seen->unit, seen->file, seen->line, seen->line);
    if (!place.is_unchanged || (seen->measure == TS_MEASURE_VALUE && seen->count == 0)) {
        return;
    }
    TsMeasurement measurement = {seen->measure, place.anchor, place.line, .name = seen->name};
    if (seen->measure == TS_MEASURE_VALUE) {
        measurement.is_constant = seen->least == seen->most;
        measurement.value =
            CLAMP(seen->sum / (double)seen->count, (double)seen->least, (double)seen->most);
    } else {
        measurement.bodies = seen->sum;
        measurement.starts = (double)seen->count - seen->sum;
    }
    TS_PUSH(feedback->arena, &feedback->result.list, measurement);
}

/* Of several regions on one line, the first speaks for the line. */
static void add_region(Feedback *feedback, const TsMeasuredRegion *region, GHashTable *lines)
{
    Place place = follow(feedback, region->unit, region->file, region->line, region->last_line);
    if (place.anchor == NULL ||
        !g_hash_table_add(lines, (gpointer)ts_intern_printf("%d %s", place.line, place.anchor))) {
        return;
    }
    TsMeasurement measurement = {TS_MEASURE_TIME, place.anchor, place.line, .name = ts_intern(""),
                                 .is_stale = !place.is_unchanged};
    if (place.is_unchanged) {
        measurement.seconds = region->total_seconds;
        measurement.imbalance_seconds = region->imbalance_seconds;
        measurement.traffic_seconds = region->total_traffic_seconds;
    }
    TS_PUSH(feedback->arena, &feedback->result.list, measurement);
}

TsMeasurements ts_feedback_measurements(TsArena *arena, const TsMeasuredRun *run,
                                        TsSnapshot *snapshot)
{
    g_autoptr(GHashTable) revisions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    Feedback feedback = {
        arena,
        run,
        snapshot,
        revisions,
        {run->summary.id, run->summary.rank_count, .seconds = ts_figures_seconds(&run->figures)}};
    TS_FOR_EACH (observation, run->observations) {
        add_observation(&feedback, &observation);
    }
    TS_FOR_EACH (region, run->regions) {
        if (region->number != 0) {
            add_region(&feedback, region, lines);
        }
    }
    return feedback.result;
}

/* The latest of the program's, and a complete one if there is any. 0 with an error. */
static int choose_run(TsStore *store, TsArena *arena, const char *program, GError **error)
{
    TsRunSummaries runs = {0};
    if (!ts_store_list(store, arena, &runs, error)) {
        return 0;
    }
    int latest = 0;
    int complete = 0;
    TS_FOR_EACH (run, runs) {
        if (program == NULL || run.program == program) {
            latest = run.id;
            complete = run.ending == ts_intern("complete") ? run.id : complete;
        }
    }
    if (latest == 0) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    "no run of this program is stored here; 'tessera profile' measures one");
    }
    return complete != 0 ? complete : latest;
}

static void announce(const TsMeasuredRun *run, const TsMeasurements *measurements)
{
    int fresh = 0;
    TS_FOR_EACH (measurement, measurements->list) {
        fresh += measurement.measure == TS_MEASURE_TIME && !measurement.is_stale;
    }
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (region, run->regions) {
        if (region->number != 0) {
            g_hash_table_add(lines,
                             (gpointer)ts_intern_printf("%d %s", region->line, region->file));
        }
    }
    int all = (int)g_hash_table_size(lines);
    fprintf(stderr, "tessera: using the measurements of run %d", run->summary.id);
    if (fresh < all) {
        fprintf(stderr, "; those of %d of its %d regions are stale, since their source has changed",
                all - fresh, all);
    }
    fputc('\n', stderr);
}

const char *ts_profile_program_name(const TsSnapshot *snapshot)
{
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    for (int index = 0; outline != NULL && index < outline->units.count; index++) {
        const TsOutlineUnit *unit = outline->units.items[index];
        if (unit->kind == TS_PROCEDURE_PROGRAM) {
            g_autofree char *file = g_path_get_basename(unit->file);
            g_autofree char *name = g_utf8_make_valid(unit->key[0] != '<' ? unit->key : file, -1);
            return ts_intern(name);
        }
    }
    return NULL;
}

bool ts_feedback_load(TsProgram *program, GError **error)
{
    const TsProfileRequest *request = &program->line->profile;
    if (!request->is_used) {
        return true;
    }
    g_autoptr(TsSnapshot) snapshot = ts_program_analyse(program, TS_INPUT(PLACE));
    if (ts_snapshot_count(snapshot, TS_SEVERITY_ERROR) > 0) {
        return true; /* The command will say so. */
    }
    g_autoptr(TsArena) scratch = ts_arena_new();
    g_autoptr(TsStore) store = ts_store_open(TS_STORE_PATH, error);
    int id = request->used_run;
    if (store != NULL && id == 0) {
        id = choose_run(store, scratch, ts_profile_program_name(snapshot), error);
    }
    const TsMeasuredRun *run =
        store != NULL && id != 0 ? ts_store_load(store, scratch, id, error) : NULL;
    if (run == NULL) {
        return false;
    }
    TsMeasurements measurements = ts_feedback_measurements(scratch, run, snapshot);
    program->measurements = ts_measurements_copy(program->arena, &measurements);
    announce(run, &measurements);
    return true;
}

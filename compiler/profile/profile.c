/* A run of a measuring program for each rank count, and each run into the store. */
#include "compiler/profile/profile.h"

#include "compiler/launch.h"
#include "compiler/program/feedback.h"
#include "compiler/report/report.h"
#include "engines/profile/sites.h"

#include <glib/gstdio.h>
#include <stdio.h>

typedef struct Series {
    const TsProgram *program;
    TsSnapshot *snapshot;
    TsLaunch launch;
    TsImport import;
    int latest_run;
} Series;

/* ---- Predicting again, now that the sizes are known ---- */

/* The files may have been edited while the program ran. */
static void pin_texts(const Series *series)
{
    TsFacts texts = ts_snapshot_facts(series->snapshot, TS_FACT_TEXT);
    TS_FOR_EACH (fact, texts) {
        const TsText *text = fact->value;
        if (text->bytes != NULL) {
            g_autoptr(GBytes) bytes = g_bytes_new(text->bytes, text->size);
            ts_workspace_set_buffer(series->program->workspace, fact->name.key, bytes);
        }
    }
}

static bool has_same_sites(const TsSnapshot *built, const TsSnapshot *revised)
{
    const TsProfileSites *before = ts_snapshot_value(built, TS_FACT_SITES, "");
    const TsProfileSites *after = ts_snapshot_value(revised, TS_FACT_SITES, "");
    return after != NULL && ts_snapshot_count(revised, TS_SEVERITY_ERROR) == 0 &&
           after->sites.count == before->sites.count && after->probes.count == before->probes.count;
}

/* NULL leaves the description that the program carries. */
static char *describe_in_hindsight(const Series *series)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(TsStore) draft = ts_store_open_in_memory(NULL);
    const TsMeasuredRun *run = NULL;
    if (draft != NULL && ts_store_import(draft, &series->import, NULL, NULL) != 0) {
        run = ts_store_load(draft, arena, 0, NULL);
    }
    if (run == NULL || run->summary.ending != ts_intern("complete")) {
        return NULL;
    }
    TsOptions *options = ts_program_options(series->program);
    options->hindsight = ts_feedback_measurements(arena, run, series->snapshot);
    pin_texts(series);
    ts_workspace_set_options(series->program->workspace, options);
    g_autoptr(TsSnapshot) revised =
        ts_workspace_analyse(series->program->workspace, TS_GOAL_CHECK | TS_INPUT(SITES), NULL);
    if (!has_same_sites(series->snapshot, revised)) {
        return NULL;
    }
    ts_program_name_in_commands(series->program->line, revised);
    return ts_profile_describe(series->program, revised);
}

/* ---- The runs ---- */

static bool store_run(Series *series, GError **error)
{
    g_autofree char *description = describe_in_hindsight(series);
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(TsStore) store = ts_store_open_for_writing(TS_STORE_PATH, error);
    TsImport import = series->import;
    import.description = description;
    int id = store != NULL ? ts_store_import(store, &import, NULL, error) : 0;
    if (id == 0) {
        return false;
    }
    series->latest_run = id;
    series->import.series = import.series != 0 ? import.series : id;
    const TsMeasuredRun *run = ts_store_load(store, arena, id, NULL);
    if (run != NULL) {
        fprintf(stderr, "tessera: stored %s\n", ts_report_headline(arena, &run->summary));
    }
    return true;
}

/* Returns the program's status, or -1 with an error. */
static int measure(Series *series, int rank_count, GError **error)
{
    /* In the store's folder, where it outlasts a failure to store it. */
    g_autofree char *token = g_uuid_string_random();
    const char *path = ts_intern_printf(TS_STORE_FOLDER "/%.8s.profile", token);
    g_setenv("TESSERA_PROFILE", path, TRUE);
    int status = ts_launch(&series->launch, rank_count, error);
    if (status < 0) {
        return -1;
    }
    g_autoptr(GError) failure = NULL;
    series->import.path = path;
    series->import.input = ts_launch_input_digest(&series->launch);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fputs("tessera: the run ended before its measurement began; nothing was stored\n", stderr);
        return status != 0 ? status : TS_STATUS_TROUBLE;
    }
    if (store_run(series, &failure)) {
        g_remove(path);
        return status;
    }
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
        g_remove(path);
        fputs("tessera: the run was killed, or could not write its figures; nothing was stored\n",
              stderr);
        return status != 0 ? status : TS_STATUS_TROUBLE;
    }
    g_set_error(error, failure->domain, failure->code,
                "%s\nthis run is kept; 'tessera report --import %s' stores it", failure->message,
                path);
    return -1;
}

int ts_profile_runs(const TsProgram *program, TsSnapshot *snapshot, const char *executable,
                    const char *folder, GError **error)
{
    /* A store that cannot take the runs is better known before them. */
    TsStore *store = ts_store_open_for_writing(TS_STORE_PATH, error);
    if (store == NULL) {
        return -1;
    }
    ts_store_close(store);
    TsRankCounts counts = {0};
    ts_command_line_rank_counts(program->line, TS_PROFILE_RANK_COUNTS, &counts, NULL);
    Series series = {program, snapshot,
                     .launch = ts_launch_new(program->line, snapshot, executable, folder)};
    series.launch.keeps_input = true;
    if (program->line->profile.events != NULL) {
        g_setenv("TESSERA_EVENTS", program->line->profile.events, TRUE);
    }
    int status = TS_STATUS_SUCCESS;
    for (int index = 0; index < counts.count && status == TS_STATUS_SUCCESS; index++) {
        status = measure(&series, counts.items[index], error);
    }
    if (series.latest_run != 0) {
        fputs("tessera: 'tessera report' shows where the time went\n", stderr);
    }
    return status;
}

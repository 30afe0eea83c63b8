/* The command `report`: imports, loads, and writes what is asked for. */
#include "compiler/report/report.h"

#include "compiler/output.h"
#include "compiler/store/revision.h"
#include "compiler/store/store.h"
#include "compiler/system/folders.h"

#include <stdio.h>

/* Returns the run's id, or 0 with an error. */
static int import_run(TsStore *store, const char *path, GError **error)
{
    bool is_new = false;
    int id = ts_store_import(store, &(TsImport){.path = path}, &is_new, error);
    if (id != 0) {
        fprintf(stderr, is_new ? "tessera: stored run %d\n" : "tessera: that is run %d already\n",
                id);
    }
    return id;
}

static bool list_runs(const TsCommandLine *line, TsStore *store, GError **error)
{
    TsRunSummaries runs = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    if (!ts_store_list(store, line->arena, &runs, error)) {
        return false;
    }
    if (line->wants_json) {
        ts_report_runs_json(runs, text);
    } else {
        ts_report_print_runs(line->arena, runs, text);
    }
    return ts_output_print(text->str, text->len, error);
}

/* The path "-" is standard output. */
static bool export(const TsCommandLine *line, const TsMeasuredRun *run, const char *path,
                   const GString *text, GError **error)
{
    if (path == ts_intern("-")) {
        return ts_output_print(text->str, text->len, error);
    }
    TsNames inputs = {0};
    TS_PUSH(line->arena, &inputs, TS_STORE_PATH);
    if (line->report.import_file != NULL) {
        TS_PUSH(line->arena, &inputs, line->report.import_file);
    }
    TS_FOR_EACH (source, run->sources) {
        TS_PUSH(line->arena, &inputs, source.path);
    }
    return ts_output_check_path_among(inputs, path, error) &&
           ts_output_write(path, text->str, error);
}

static bool write_results(const TsCommandLine *line, const TsMeasuredRun *run,
                          const TsComparison *comparison, GError **error)
{
    const TsReportRequest *request = &line->report;
    g_autoptr(GString) page = g_string_new(NULL);
    g_autoptr(GString) table = g_string_new(NULL);
    g_autoptr(GString) trace = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    if (request->html_file != NULL && (!ts_report_page(run, comparison, page, error) ||
                                       !export(line, run, request->html_file, page, error))) {
        return false;
    }
    if (request->csv_file != NULL) {
        ts_report_csv(run, table);
        if (!export(line, run, request->csv_file, table, error)) {
            return false;
        }
    }
    if (line->trace_file != NULL) {
        ts_report_trace(run, trace);
        if (!export(line, run, line->trace_file, trace, error)) {
            return false;
        }
    }
    if (line->wants_json) {
        ts_report_json(run, comparison, text);
    } else if (request->html_file == NULL && request->csv_file == NULL &&
               line->trace_file == NULL) {
        ts_report_print(run, comparison, request->shows_all, text);
    }
    return ts_output_print(text->str, text->len, error);
}

static bool show_run(const TsCommandLine *line, TsStore *store, int id, GError **error)
{
    TsMeasuredRun *run = ts_store_load(store, line->arena, id, error);
    if (run == NULL) {
        return false;
    }
    ts_run_mark_stale(run);
    if (line->report.compared_run == 0) {
        return write_results(line, run, NULL, error);
    }
    const TsMeasuredRun *before =
        ts_store_load(store, line->arena, line->report.compared_run, error);
    return before != NULL && write_results(line, run, ts_comparison_new(before, run), error);
}

int ts_report(const TsCommandLine *line, GError **error)
{
    const TsReportRequest *request = &line->report;
    const char *import_file = request->import_file;
    if (import_file != NULL && !ts_files_check_readable((TsNames){&import_file, 1, 1}, error)) {
        return -1;
    }
    g_autoptr(TsStore) store = import_file != NULL ? ts_store_open_for_writing(TS_STORE_PATH, error)
                                                   : ts_store_open(TS_STORE_PATH, error);
    int imported = store != NULL && import_file != NULL ? import_run(store, import_file, error) : 0;
    if (store == NULL || (import_file != NULL && imported == 0)) {
        return -1;
    }
    bool is_done = request->lists_runs
                       ? list_runs(line, store, error)
                       : show_run(line, store, request->run != 0 ? request->run : imported, error);
    return is_done ? TS_STATUS_SUCCESS : -1;
}

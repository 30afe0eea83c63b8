/* A run as one self-contained HTML page: its frame and its tables. */
#include "compiler/report/page.h"

#include "compiler/system/toolchain.h"

void ts_page_put(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, text);
}

const char *ts_page_anchor(const TsMeasuredRun *run, const char *file, int line)
{
    const TsStoredSource *source = ts_run_source(run, file);
    int number = source != NULL ? (int)(source - run->sources.items) + 1 : 0;
    return ts_arena_printf(run->arena, "f%d-%d", number, line);
}

void ts_page_bar(GString *out, const TsFigures *figures, double full_seconds)
{
    double percent = 100 / MAX(full_seconds, G_MINFLOAT);
    ts_page_put(out,
                "<span class=\"bar\"><i class=\"compute\" style=\"width:%.0f%%\"></i>"
                "<i class=\"copy\" style=\"width:%.0f%%\"></i>"
                "<i class=\"wait\" style=\"width:%.0f%%\"></i></span>",
                percent * figures->compute_seconds, percent * figures->communication_seconds,
                percent * figures->wait_seconds);
}

static void put_place(const TsMeasuredRun *run, const TsRow *row, GString *out)
{
    const char *place = ts_report_place(run->arena, row->region);
    if (row->run == run) {
        ts_page_put(out, "<td class=\"place\"><a href=\"#%s\">%s</a></td>",
                    ts_page_anchor(run, row->region->file, row->region->line), place);
    } else {
        ts_page_put(out, "<td class=\"place\">%s</td>", place);
    }
    ts_page_put(out, "<td class=\"text\"><code>%s</code>",
                ts_report_source_line(row->run, row->region));
    TS_FOR_EACH (detail, row->details) {
        ts_page_put(out, "<div class=\"detail\">%s</div>", detail);
    }
    g_string_append(out, "</td>");
}

static void put_rows(const TsMeasuredRun *run, const TsTable *table, GString *out)
{
    bool has_places = table->rows.items[0].region != NULL;
    g_string_append(out, "<div class=\"scroll\"><table><tr>");
    g_string_append(out, has_places ? "<th class=\"place\">line</th><th></th>" : "");
    g_string_append(out, table->bar_seconds > 0 ? "<th></th>" : "");
    TS_FOR_EACH (heading, table->headings) {
        ts_page_put(out, "<th>%s</th>", heading);
    }
    g_string_append(out, "</tr>\n");
    TS_FOR_EACH (row, table->rows) {
        g_string_append(out, "<tr>");
        if (row.region != NULL) {
            put_place(run, &row, out);
        }
        if (row.region != NULL && table->bar_seconds > 0) {
            g_string_append(out, "<td>");
            ts_page_bar(out, &row.region->figures, table->bar_seconds);
            g_string_append(out, "</td>");
        }
        TS_FOR_EACH (cell, row.cells) {
            ts_page_put(out, "<td>%s</td>", cell);
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table></div>\n");
}

static void put_table(const TsMeasuredRun *run, const TsTable *table, GString *out)
{
    ts_page_put(out, "<section><h2>%s</h2>\n", table->title);
    if (table->bar_seconds > 0) {
        g_string_append(out, "<p class=\"legend\"><i class=\"compute\"></i>computing "
                             "<i class=\"copy\"></i>copying <i class=\"wait\"></i>waiting</p>\n");
    }
    if (table->rows.count > 0) {
        put_rows(run, table, out);
    }
    TS_FOR_EACH (remark, table->remarks) {
        ts_page_put(out, "<p class=\"remark\">%s</p>\n", remark);
    }
    g_string_append(out, "</section>\n");
}

static void put_words(GString *out, const char *title, TsNames words)
{
    if (words.count > 0) {
        ts_page_put(out, " · %s <code>", title);
        TS_FOR_EACH (word, words) {
            ts_page_put(out, "%s%s", word_index > 0 ? " " : "", word);
        }
        g_string_append(out, "</code>");
    }
}

static void put_header(const TsMeasuredRun *run, GString *out)
{
    const TsRunSummary *summary = &run->summary;
    ts_page_put(
        out, "<header><h1>%s <span>on %d rank%s: %s</span></h1>\n<p class=\"remark\">Run %d · %s",
        summary->program, summary->rank_count, summary->rank_count == 1 ? "" : "s",
        ts_report_seconds(run->arena, summary->seconds), summary->id,
        ts_report_date(run->arena, summary->started));
    if (run->ranks.count > 0) {
        ts_page_put(out, " · %s", run->ranks.items[0].host);
    }
    put_words(out, "flags", summary->flags);
    put_words(out, "arguments", summary->arguments);
    g_string_append(out, "</p>\n<p>");
    TsNames sentences = ts_report_summary(run);
    TS_FOR_EACH (sentence, sentences) {
        ts_page_put(out, "%s ", sentence);
    }
    g_string_append(out, "</p>\n");
    sentences = ts_report_caveats(run);
    TS_FOR_EACH (sentence, sentences) {
        ts_page_put(out, "<p class=\"caveat\">%s</p>\n", sentence);
    }
    g_string_append(out, "</header>\n");
}

bool ts_report_page(const TsMeasuredRun *run, const TsComparison *comparison, GString *out,
                    GError **error)
{
    const char *path = ts_toolchain_require("report/page.css", error);
    g_autofree char *style = NULL;
    if (path == NULL || !g_file_get_contents(path, &style, NULL, error)) {
        return false;
    }
    ts_page_put(out,
                "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>%s</title>\n",
                ts_report_headline(run->arena, &run->summary));
    g_string_append_printf(out, "<style>\n%s</style></head>\n<body>\n", style);
    put_header(run, out);
    TsTables tables = ts_report_tables(run, comparison, false);
    TS_FOR_EACH (table, tables) {
        put_table(run, &table, out);
    }
    ts_page_timeline(run, out);
    g_string_append(out, "<div class=\"pair\">\n");
    ts_page_scaling(run, out);
    ts_page_traffic(run, out);
    g_string_append(out, "</div>\n");
    ts_page_layouts(run, out);
    ts_page_listing(run, out);
    g_string_append(out, "</body></html>\n");
    return true;
}

/* Diagnostics in the Static Analysis Results Interchange Format, for code review. */
#include "compiler/translate/json.h"

#include "compiler/explain/explain.h"
#include "compiler/json_builder.h"

#include <string.h>

static JsonBuilder *begin_object(JsonBuilder *builder, const char *name)
{
    return json_builder_begin_object(json_builder_set_member_name(builder, name));
}

static void add_text(JsonBuilder *builder, const char *name, const char *text)
{
    ts_json_add_string(begin_object(builder, name), "text", text);
    json_builder_end_object(builder);
}

/* Reviews want paths from the top of the checkout, where the command is taken to run. */
static const char *uri_of(const char *file)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *absolute = g_canonicalize_filename(file, NULL);
    const char *start = ts_intern_printf("%s/", here);
    g_autofree char *uri = g_str_has_prefix(absolute, start)
                               ? g_uri_escape_string(absolute + strlen(start), "/", FALSE)
                               : g_filename_to_uri(absolute, NULL, NULL);
    return ts_intern(uri);
}

static void add_location(JsonBuilder *builder, TsSnapshot *snapshot, TsLocation place,
                         const char *text)
{
    begin_object(json_builder_begin_object(builder), "physicalLocation");
    ts_json_add_string(begin_object(builder, "artifactLocation"), "uri", uri_of(place.file));
    json_builder_end_object(builder);
    if (place.line > 0) {
        int end_line = MAX(place.end_line, place.line);
        int start = ts_snapshot_characters(snapshot, place.file, place.line,
                                           (gsize)MAX(place.column - 1, 0));
        int end =
            ts_snapshot_characters(snapshot, place.file, end_line, (gsize)MAX(place.end_column, 0));
        ts_json_add_number(begin_object(builder, "region"), "startLine", place.line);
        ts_json_add_number(builder, "startColumn", start + 1);
        ts_json_add_number(builder, "endLine", end_line);
        ts_json_add_number(builder, "endColumn",
                           (end_line > place.line ? end : MAX(start, end)) + 1);
        json_builder_end_object(builder);
    }
    json_builder_end_object(builder);
    if (text != NULL) {
        add_text(builder, "message", text);
    }
    json_builder_end_object(builder);
}

static void add_result(JsonBuilder *builder, TsSnapshot *snapshot, TsMessage message)
{
    static const char *const levels[] = {[TS_SEVERITY_ERROR] = "error",
                                         [TS_SEVERITY_WARNING] = "warning",
                                         [TS_SEVERITY_OBSTACLE] = "warning",
                                         [TS_SEVERITY_NOTE] = "note"};
    const TsDiagnostic *diagnostic = message.diagnostic;
    g_autofree char *text = ts_diagnostic_paragraph(diagnostic);
    ts_json_add_string(json_builder_begin_object(builder), "ruleId", diagnostic->code);
    ts_json_add_string(builder, "level", levels[diagnostic->severity]);
    add_text(builder, "message", text);
    ts_json_begin_array(builder, "locations");
    if (message.location.file != NULL) {
        add_location(builder, snapshot, message.location, NULL);
    }
    ts_json_begin_array(json_builder_end_array(builder), "relatedLocations");
    TS_FOR_EACH (label, diagnostic->labels) {
        TsLocation place = ts_snapshot_locate(snapshot, label.span);
        if (place.file != NULL && label.text != NULL && *label.text != '\0') {
            add_location(builder, snapshot, place, label.text);
        }
    }
    ts_json_add_string(begin_object(json_builder_end_array(builder), "properties"), "severity",
                       ts_severity_name(diagnostic->severity));
    json_builder_end_object(json_builder_end_object(builder));
}

static void add_tool(JsonBuilder *builder, TsMessages messages)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    TsNames codes = {0};
    ts_json_add_string(begin_object(begin_object(builder, "tool"), "driver"), "name", "Tessera");
    ts_json_add_string(builder, "version", TS_VERSION);
    ts_json_begin_array(builder, "rules");
    TS_FOR_EACH (message, messages) {
        const char *code = ts_intern(message.diagnostic->code);
        if (ts_names_add(arena, &codes, code)) {
            TsNames paragraphs = ts_explanation_paragraphs(arena, code);
            ts_json_add_string(json_builder_begin_object(builder), "id", code);
            add_text(builder, "fullDescription", paragraphs.count > 0 ? paragraphs.items[0] : code);
            add_text(
                builder, "help",
                ts_intern_printf("'tessera explain %s' gives an example and its remedy.", code));
            json_builder_end_object(builder);
        }
    }
    json_builder_end_object(json_builder_end_object(json_builder_end_array(builder)));
}

char *ts_sarif_check(TsSnapshot *snapshot)
{
    TsMessages messages = ts_snapshot_messages(snapshot);
    g_autoptr(JsonBuilder) builder = json_builder_new();
    ts_json_add_string(json_builder_begin_object(builder), "$schema",
                       "https://json.schemastore.org/sarif-2.1.0.json");
    ts_json_add_string(builder, "version", "2.1.0");
    ts_json_begin_array(builder, "runs");
    add_tool(json_builder_begin_object(builder), messages);
    ts_json_add_string(builder, "columnKind", "utf16CodeUnits");
    ts_json_begin_array(builder, "results");
    TS_FOR_EACH (message, messages) {
        add_result(builder, snapshot, message);
    }
    json_builder_end_array(json_builder_end_object(json_builder_end_array(builder)));
    return ts_json_finish(builder);
}

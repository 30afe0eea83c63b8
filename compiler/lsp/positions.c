/* Between Tessera's places and the protocol's. */
#include "compiler/lsp/server.h"

void ts_json_add_position(JsonBuilder *builder, const char *name, int line, int character)
{
    json_builder_begin_object(json_builder_set_member_name(builder, name));
    ts_json_add_number(builder, "line", MAX(line, 0));
    ts_json_add_number(builder, "character", character);
    json_builder_end_object(builder);
}

void ts_json_add_range(JsonBuilder *builder, TsSnapshot *snapshot, TsLocation location)
{
    int end_line = MAX(location.end_line, location.line);
    json_builder_begin_object(json_builder_set_member_name(builder, "range"));
    ts_json_add_position(builder, "start", location.line - 1,
                         ts_snapshot_characters(snapshot, location.file, location.line,
                                                (gsize)MAX(location.column - 1, 0)));
    ts_json_add_position(
        builder, "end", end_line - 1,
        ts_snapshot_characters(
            snapshot, location.file, end_line,
            (gsize)MAX(location.end_column, location.column * (end_line == location.line))));
    json_builder_end_object(builder);
}

static int number_at(JsonObject *object, const char *name)
{
    JsonNode *node = object != NULL ? json_object_get_member(object, name) : NULL;
    gint64 number = node != NULL && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_int(node) : 0;
    return (int)CLAMP(number, 0, G_MAXINT - 1);
}

TsLocation ts_position_read(TsSnapshot *snapshot, const char *path, JsonObject *position)
{
    TsLocation place = {.line = number_at(position, "line") + 1, .column = 1};
    TsFacts texts = ts_snapshot_facts(snapshot, TS_FACT_TEXT);
    TS_FOR_EACH (text, texts) {
        g_autofree char *canonical = g_canonicalize_filename(text->name.key, NULL);
        place.file = g_str_equal(canonical, path) ? text->name.key : place.file;
    }
    gsize length = 0;
    const char *bytes = ts_snapshot_line(snapshot, place.file, place.line, &length);
    int units = number_at(position, "character");
    while (bytes != NULL && units > 0 && (gsize)place.column <= length) {
        int size = (guchar)g_utf8_skip[(guchar)bytes[place.column - 1]];
        units -= size == 4 ? 2 : 1;
        place.column += size;
    }
    place.end_line = place.line;
    place.end_column = place.column;
    return place;
}

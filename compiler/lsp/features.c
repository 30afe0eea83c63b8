/* What an editor shows of an overview: diagnostics, hints and hovers. */
#include "compiler/lsp/server.h"

#include "compiler/live/lookup.h"

static void add_place(JsonBuilder *builder, const TsServedProgram *program, TsLocation location)
{
    json_builder_begin_object(builder);
    ts_json_add_string(builder, "uri", ts_path_uri(program->server, location.file));
    ts_json_add_range(builder, program->overview->snapshot, location);
    json_builder_end_object(builder);
}

/* ---- Diagnostics ---- */

static void add_diagnostic(JsonBuilder *builder, const TsServedProgram *program, TsMessage message)
{
    const TsDiagnostic *diagnostic = message.diagnostic;
    TsSnapshot *snapshot = program->overview->snapshot;
    g_autofree char *text = ts_diagnostic_paragraph(diagnostic);
    ts_json_add_range(json_builder_begin_object(builder), snapshot, message.location);
    ts_json_add_number(builder, "severity", diagnostic->severity == TS_SEVERITY_ERROR ? 1 : 2);
    ts_json_add_string(builder, "code", diagnostic->code);
    ts_json_add_string(builder, "source", "tessera");
    ts_json_add_string(builder, "message", text);
    ts_json_begin_array(builder, "relatedInformation");
    TS_FOR_EACH (label, diagnostic->labels) {
        TsLocation location = ts_snapshot_locate(snapshot, label.span);
        if (location.file != NULL && label.text != NULL && *label.text != '\0') {
            ts_json_add_string(json_builder_begin_object(builder), "message", label.text);
            add_place(json_builder_set_member_name(builder, "location"), program, location);
            json_builder_end_object(builder);
        }
    }
    json_builder_end_object(json_builder_end_array(builder));
}

static void publish(gpointer file, gpointer messages, gpointer data)
{
    const TsServedProgram *program = data;
    g_autoptr(JsonBuilder) builder = json_builder_new();
    ts_json_add_string(json_builder_begin_object(builder), "uri",
                       ts_path_uri(program->server, file));
    ts_json_begin_array(builder, "diagnostics");
    TS_FOR_EACH (message, *(const TsMessages *)messages) {
        add_diagnostic(builder, program, message);
    }
    ts_server_notify(program->server, "textDocument/publishDiagnostics",
                     json_builder_end_array(builder));
}

static TsMessages *messages_of(TsArena *arena, GHashTable *files, const char *file)
{
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    TsMessages *messages = g_hash_table_lookup(files, ts_intern(path));
    if (messages == NULL) {
        messages = TS_NEW(arena, TsMessages);
        g_hash_table_insert(files, (gpointer)ts_intern(path), messages);
    }
    return messages;
}

/* Notes are many, so they are left to hovers. Without an overview, all is taken back. */
void ts_diagnostics_publish(TsServedProgram *program)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) reported = g_hash_table_get_keys(program->reported);
    g_autoptr(GList) documents = g_hash_table_get_values(program->server->documents);
    for (const GList *link = reported; link != NULL; link = link->next) {
        messages_of(arena, files, link->data);
    }
    for (const GList *link = documents; link != NULL; link = link->next) {
        if (((const TsOpenDocument *)link->data)->program == program) {
            messages_of(arena, files, ((const TsOpenDocument *)link->data)->path);
        }
    }
    g_hash_table_remove_all(program->reported);
    TsMessages all = program->overview != NULL ? ts_snapshot_messages(program->overview->snapshot)
                                               : (TsMessages){0};
    TS_FOR_EACH (message, all) {
        if (message.location.file == NULL) {
            message.location.file = program->subject->program->sources.items[0]->path;
        }
        if (message.diagnostic->severity != TS_SEVERITY_NOTE) {
            TS_PUSH(arena, messages_of(arena, files, message.location.file), message);
            g_hash_table_add(program->reported, (gpointer)message.location.file);
        }
    }
    g_hash_table_foreach(files, publish, program);
}

/* ---- At a position ---- */

static bool is_in_name(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

/* In lower case; or NULL. */
static const char *name_at(TsSnapshot *snapshot, TsLocation place)
{
    gsize length = 0;
    const char *bytes = ts_snapshot_line(snapshot, place.file, place.line, &length);
    gsize start = MIN((gsize)place.column - 1, length);
    gsize end = start;
    while (start > 0 && is_in_name(bytes[start - 1])) {
        start--;
    }
    while (end < length && is_in_name(bytes[end])) {
        end++;
    }
    g_autofree char *name =
        end > start ? g_ascii_strdown(bytes + start, (gssize)(end - start)) : NULL;
    return ts_intern(name);
}

static TsLocation place_asked(const TsOpenDocument *document, JsonObject *parameters)
{
    return ts_position_read(document->program->overview->snapshot, document->path,
                            ts_json_object_at(parameters, "position"));
}

void ts_feature_hover(JsonBuilder *result, const TsOpenDocument *document, JsonObject *parameters)
{
    const TsOverview *overview = document->program->overview;
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    TsLocation place = place_asked(document, parameters);
    TsNames sentences = place.file != NULL ? ts_hover_sentences(arena, overview, place,
                                                                name_at(overview->snapshot, place))
                                           : (TsNames){0};
    TS_FOR_EACH (sentence, sentences) {
        g_string_append_printf(text, "%s%s", sentence_index > 0 ? "\n" : "", sentence);
    }
    if (sentences.count > 0) {
        json_builder_begin_object(
            json_builder_set_member_name(json_builder_begin_object(result), "contents"));
        ts_json_add_string(result, "kind", "plaintext");
        ts_json_add_string(result, "value", text->str);
        json_builder_end_object(json_builder_end_object(result));
    }
}

void ts_feature_definition(JsonBuilder *result, const TsOpenDocument *document,
                           JsonObject *parameters)
{
    TsSnapshot *snapshot = document->program->overview->snapshot;
    TsLocation place = place_asked(document, parameters);
    const char *name = name_at(snapshot, place);
    TsLocation found = name != NULL ? ts_lookup_definition(snapshot, place, name) : (TsLocation){0};
    if (found.file != NULL) {
        add_place(result, document->program, found);
    }
}

void ts_feature_hints(JsonBuilder *result, const TsOpenDocument *document, JsonObject *parameters)
{
    const TsOverview *overview = document->program->overview;
    JsonObject *range = ts_json_object_at(parameters, "range");
    TsLocation first =
        ts_position_read(overview->snapshot, document->path, ts_json_object_at(range, "start"));
    TsLocation last =
        ts_position_read(overview->snapshot, document->path, ts_json_object_at(range, "end"));
    json_builder_begin_array(result);
    TS_FOR_EACH (landmark, overview->landmarks) {
        TsLocation place = landmark.location;
        if (landmark.mark == TS_MARK_NONE || place.file != first.file || place.line < first.line ||
            place.line > last.line) {
            continue;
        }
        /* Whatever else becomes of it, a hint starts with the verdict. */
        bool has_more = landmark.mark > TS_MARK_INDEPENDENT || landmark.mark == TS_MARK_PIPELINED;
        const char *verdict = landmark.mark >= TS_MARK_INDEPENDENT ? "parallel" : "serial";
        ts_json_add_position(
            json_builder_begin_object(result), "position", place.line - 1,
            ts_snapshot_characters(overview->snapshot, place.file, place.line, G_MAXSIZE));
        ts_json_add_string(
            result, "label",
            has_more ? ts_intern_printf("%s, %s", verdict, ts_loop_mark_name(landmark.mark))
                     : verdict);
        ts_json_add_string(result, "tooltip", landmark.account);
        ts_json_add_boolean(result, "paddingLeft", true);
        json_builder_end_object(result);
    }
    json_builder_end_array(result);
}

/* The messages of the Language Server Protocol, and which part takes each. */
#include "compiler/lsp/lsp.h"

#include "compiler/lsp/server.h"

#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <signal.h>
#include <unistd.h>

static const char capabilities[] =
    "{\"capabilities\": {"
    "\"textDocumentSync\": {\"openClose\": true, \"change\": 1, \"save\": true},"
    "\"hoverProvider\": true, \"definitionProvider\": true, \"inlayHintProvider\": true,"
    "\"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]}},"
    "\"serverInfo\": {\"name\": \"Tessera\", \"version\": \"" TS_VERSION "\"}}";

static const struct {
    const char *method;
    TsFeature feature;
} features[] = {
    {"textDocument/codeAction", ts_feature_actions},
    {"textDocument/definition", ts_feature_definition},
    {"textDocument/hover", ts_feature_hover},
    {"textDocument/inlayHint", ts_feature_hints},
};

typedef struct Request {
    GVariant *id;
    TsFeature feature;
    JsonNode *parameters;
} Request;

JsonObject *ts_json_object_at(JsonObject *object, const char *name)
{
    JsonNode *node = object != NULL ? json_object_get_member(object, name) : NULL;
    return node != NULL && JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
}

static const char *string_at(JsonObject *object, const char *name)
{
    JsonNode *node = object != NULL ? json_object_get_member(object, name) : NULL;
    return node != NULL && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_string(node) : NULL;
}

static JsonNode *node_of(GVariant *parameters)
{
    return parameters != NULL ? json_gvariant_serialize(parameters) : json_node_new(JSON_NODE_NULL);
}

static JsonObject *object_of(JsonNode *node)
{
    return JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
}

static const char *uri_in(JsonObject *parameters)
{
    return string_at(ts_json_object_at(parameters, "textDocument"), "uri");
}

/* ---- Sending ---- */

/* `result` may be NULL. */
static void reply(const TsServer *server, GVariant *id, JsonNode *result)
{
    g_autoptr(GVariant) value =
        result != NULL ? g_variant_ref_sink(json_gvariant_deserialize(result, NULL, NULL)) : NULL;
    jsonrpc_client_reply_async(server->client, id, value, NULL, NULL, NULL);
}

void ts_server_notify(TsServer *server, const char *method, JsonBuilder *parameters)
{
    g_autoptr(JsonNode) root = json_builder_get_root(json_builder_end_object(parameters));
    g_autoptr(GVariant) value = g_variant_ref_sink(json_gvariant_deserialize(root, NULL, NULL));
    jsonrpc_client_send_notification_async(server->client, method, value, NULL, NULL, NULL);
}

/* ---- Requests ---- */

/* Returns false if it has to wait. */
static bool answer(const TsServer *server, const Request *request)
{
    JsonObject *parameters = object_of(request->parameters);
    const TsOpenDocument *document =
        g_hash_table_lookup(server->documents, ts_uri_path(uri_in(parameters)));
    bool is_served = document != NULL && document->program != NULL;
    if (is_served && document->program->overview == NULL) {
        return false;
    }
    g_autoptr(JsonBuilder) builder = json_builder_new();
    if (is_served) {
        request->feature(builder, document, parameters);
    }
    g_autoptr(JsonNode) result = json_builder_get_root(builder);
    reply(server, request->id, result);
    return true;
}

void ts_server_answer_waiting(TsServer *server)
{
    for (guint count = server->waiting.length; count > 0; count--) {
        Request *request = g_queue_pop_head(&server->waiting);
        if (answer(server, request)) {
            g_variant_unref(request->id);
            json_node_unref(request->parameters);
            g_free(request);
        } else {
            g_queue_push_tail(&server->waiting, request);
        }
    }
}

static gboolean handle_call(JsonrpcClient *client G_GNUC_UNUSED, const char *method, GVariant *id,
                            GVariant *parameters, TsServer *server)
{
    if (g_str_equal(method, "initialize")) {
        g_autoptr(JsonNode) result = json_from_string(capabilities, NULL);
        reply(server, id, result);
        return TRUE;
    }
    if (g_str_equal(method, "shutdown")) {
        server->is_shut_down = true;
        reply(server, id, NULL);
        return TRUE;
    }
    for (gsize index = 0; index < G_N_ELEMENTS(features); index++) {
        if (g_str_equal(method, features[index].method)) {
            Request request = {g_variant_ref(id), features[index].feature, node_of(parameters)};
            g_queue_push_tail(&server->waiting, g_memdup2(&request, sizeof request));
            ts_server_answer_waiting(server);
            return TRUE;
        }
    }
    return FALSE;
}

/* ---- Notifications ---- */

/* The capabilities ask for the whole text each time. */
static const char *changed_text(JsonObject *parameters)
{
    JsonNode *changes = json_object_get_member(parameters, "contentChanges");
    guint count = changes != NULL && JSON_NODE_HOLDS_ARRAY(changes)
                      ? json_array_get_length(json_node_get_array(changes))
                      : 0;
    return count > 0 ? string_at(object_of(json_array_get_element(json_node_get_array(changes),
                                                                  count - 1)),
                                 "text")
                     : string_at(ts_json_object_at(parameters, "textDocument"), "text");
}

static void handle_notification(JsonrpcClient *client G_GNUC_UNUSED, const char *method,
                                GVariant *parameters, TsServer *server)
{
    g_autoptr(JsonNode) node = node_of(parameters);
    const char *uri = uri_in(object_of(node));
    if (g_str_equal(method, "exit")) {
        server->has_ended = true;
    } else if (g_str_equal(method, "textDocument/didSave") ||
               g_str_equal(method, "workspace/didChangeWatchedFiles")) {
        ts_documents_review(server);
    } else if (ts_uri_path(uri) == NULL) {
        return;
    } else if (g_str_equal(method, "textDocument/didClose")) {
        ts_document_close(server, uri);
    } else if ((g_str_equal(method, "textDocument/didOpen") ||
                g_str_equal(method, "textDocument/didChange")) &&
               changed_text(object_of(node)) != NULL) {
        ts_document_set_text(server, uri, changed_text(object_of(node)));
    }
    ts_server_answer_waiting(server);
}

static void notice_end(TsServer *server)
{
    server->has_ended = true;
}

int ts_lsp(const TsCommandLine *line, TsNames words, GError **error)
{
    /* An analysis may still be under way when the process ends. */
    static TsServer server;
    server = (TsServer){.words = words,
                        .names_program = line->options.files.count > 0,
                        .documents = g_hash_table_new(NULL, NULL),
                        .programs = g_hash_table_new(NULL, NULL)};
    g_autoptr(TsSubject) named = server.names_program ? ts_subject_open(words, error) : NULL;
    if (server.names_program && named == NULL) {
        return -1;
    }
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(GInputStream) input = g_unix_input_stream_new(STDIN_FILENO, FALSE);
    g_autoptr(GOutputStream) output = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
    g_autoptr(GIOStream) stream = g_simple_io_stream_new(input, output);
    server.client = jsonrpc_client_new(stream);
    g_signal_connect(server.client, "handle-call", G_CALLBACK(handle_call), &server);
    g_signal_connect(server.client, "notification", G_CALLBACK(handle_notification), &server);
    g_signal_connect_swapped(server.client, "failed", G_CALLBACK(notice_end), &server);
    jsonrpc_client_start_listening(server.client);
    while (!server.has_ended) {
        g_main_context_iteration(NULL, TRUE);
    }
    while (g_main_context_iteration(NULL, FALSE)) { /* for the last replies */
    }
    return server.is_shut_down ? TS_STATUS_SUCCESS : TS_STATUS_WRONG_PROGRAM;
}

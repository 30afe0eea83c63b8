/* What the parts of the language server share. Private to this folder, and to its main thread.
 * Paths are absolute and interned. */
#pragma once

#include "compiler/json_builder.h"
#include "compiler/live/overview.h"
#include "compiler/live/subject.h"

#include <jsonrpc-glib.h>

typedef struct TsServer TsServer;

/* A program that open documents belong to. */
typedef struct TsServedProgram {
    TsServer *server;
    TsSubject *subject;
    TsWorkspace *workspace;
    TsOverview *overview; /* NULL while it is out of date */
    GCancellable *analysis;
    guint timer;
    GHashTable *reported; /* the files that have diagnostics in the editor */
} TsServedProgram;

typedef struct TsOpenDocument {
    const char *uri;
    const char *path;
    GBytes *text;
    TsServedProgram *program; /* NULL if none could be opened */
} TsOpenDocument;

struct TsServer {
    JsonrpcClient *client;
    TsNames words;
    bool names_program;    /* the words hold files */
    GHashTable *documents; /* by path */
    GHashTable *programs;  /* by their words, joined */
    GQueue waiting;        /* requests that need an analysis to end */
    bool is_shut_down;
    bool has_ended;
};

/* ---- server.c ---- */

/* Ends the outermost object. */
void ts_server_notify(TsServer *server, const char *method, JsonBuilder *parameters);
void ts_server_answer_waiting(TsServer *server);

/* ---- membership.c ---- */

/* The files that name the program of a source: a project file, or neighbours of its own. */
TsNames ts_program_files_of(TsArena *arena, const char *path);

/* ---- documents.c ---- */

/* NULL unless it names a local file. */
const char *ts_uri_path(const char *uri);
const char *ts_path_uri(const TsServer *server, const char *path);
/* Opens the document if need be. */
void ts_document_set_text(TsServer *server, const char *uri, const char *text);
void ts_document_close(TsServer *server, const char *uri);
/* After a change on the disk, which may also have changed what belongs together. */
void ts_documents_review(TsServer *server);
/* A private variant in the arena, with the documents' present texts. */
TsProgram *ts_served_program_vary(const TsServedProgram *served, TsArena *arena,
                                  TsWorkspace *workspace);

/* ---- positions.c: the protocol counts from 0, and columns in UTF-16 ---- */

void ts_json_add_position(JsonBuilder *builder, const char *name, int line, int character);
void ts_json_add_range(JsonBuilder *builder, TsSnapshot *snapshot, TsLocation location);
/* `position` is the protocol's. The file is spelt as the snapshot does, or NULL if it has none. */
TsLocation ts_position_read(TsSnapshot *snapshot, const char *path, JsonObject *position);

/* ---- features.c ---- */

void ts_diagnostics_publish(TsServedProgram *program);

/* These write the result of a request. */
typedef void (*TsFeature)(JsonBuilder *result, const TsOpenDocument *document,
                          JsonObject *parameters);
void ts_feature_hover(JsonBuilder *result, const TsOpenDocument *document, JsonObject *parameters);
void ts_feature_definition(JsonBuilder *result, const TsOpenDocument *document,
                           JsonObject *parameters);
void ts_feature_hints(JsonBuilder *result, const TsOpenDocument *document, JsonObject *parameters);

/* ---- actions.c ---- */

void ts_feature_actions(JsonBuilder *result, const TsOpenDocument *document,
                        JsonObject *parameters);

/* NULL if `object` is, or has no such member. */
JsonObject *ts_json_object_at(JsonObject *object, const char *name);

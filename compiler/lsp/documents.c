/* The open documents, the programs that they belong to, and keeping those analysed. */
#include "compiler/lsp/server.h"

#include <string.h>

enum {
    TYPING_MILLISECONDS = 120,
    WARNING_MESSAGE = 2,
};

const char *ts_uri_path(const char *uri)
{
    g_autofree char *path = uri != NULL ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    g_autofree char *canonical = path != NULL ? g_canonicalize_filename(path, NULL) : NULL;
    return ts_intern(canonical);
}

const char *ts_path_uri(const TsServer *server, const char *path)
{
    g_autofree char *canonical = g_canonicalize_filename(path, NULL);
    const TsOpenDocument *document = g_hash_table_lookup(server->documents, ts_intern(canonical));
    g_autofree char *uri = g_filename_to_uri(canonical, NULL, NULL);
    return document != NULL ? document->uri : ts_intern(uri);
}

/* ---- Analysing ---- */

TsProgram *ts_served_program_vary(const TsServedProgram *served, TsArena *arena,
                                  TsWorkspace *workspace)
{
    TsScenario scenario = {.rank_count = served->subject->program->line->rank_count};
    TsProgram *program = ts_subject_vary(served->subject, arena, &scenario, workspace);
    g_autoptr(GList) documents = g_hash_table_get_values(served->server->documents);
    for (const GList *link = documents; link != NULL; link = link->next) {
        const TsOpenDocument *document = link->data;
        TsRecordText buffer = {document->path, g_bytes_get_data(document->text, NULL),
                               g_bytes_get_size(document->text)};
        TS_PUSH(arena, &program->buffers, buffer);
    }
    return program;
}

static void analyse_in_thread(GTask *task, gpointer source G_GNUC_UNUSED, gpointer workspace,
                              GCancellable *cancellable)
{
    TsOverview *overview = ts_overview_make(workspace, TS_STAGE_COSTS, cancellable);
    g_task_return_pointer(task, overview,
                          overview != NULL ? (GDestroyNotify)ts_overview_unref : NULL);
}

/* Every change cancels, and so does closing the program: a result that arrives is wanted. */
static void finish_analysis(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    TsOverview *overview = g_task_propagate_pointer(G_TASK(result), NULL);
    if (overview != NULL) {
        TsServedProgram *program = data;
        program->overview = overview;
        ts_diagnostics_publish(program);
        ts_server_answer_waiting(program->server);
    }
}

static void start_analysis(gpointer data)
{
    TsServedProgram *program = data;
    g_autoptr(TsArena) arena = ts_arena_new();
    ts_program_install(ts_served_program_vary(program, arena, program->workspace),
                       program->workspace);
    program->timer = 0;
    program->analysis = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, program->analysis, finish_analysis, program);
    g_task_set_task_data(task, ts_workspace_ref(program->workspace),
                         (GDestroyNotify)ts_workspace_unref);
    g_task_run_in_thread(task, analyse_in_thread);
}

static void stop_analysis(TsServedProgram *program)
{
    g_clear_handle_id(&program->timer, g_source_remove);
    g_cancellable_cancel(program->analysis);
    g_clear_object(&program->analysis);
    g_clear_pointer(&program->overview, ts_overview_unref);
}

/* Those that a change does not touch have all their facts at hand. */
static void outdate(gpointer key G_GNUC_UNUSED, gpointer value, gpointer closed_path)
{
    TsServedProgram *program = value;
    stop_analysis(program);
    if (closed_path != NULL) {
        ts_workspace_set_buffer(program->workspace, closed_path, NULL);
    }
    program->timer = g_timeout_add_once(TYPING_MILLISECONDS, start_analysis, program);
}

/* ---- Programs ---- */

static void show_failure(TsServer *server, const GError *error)
{
    g_autoptr(JsonBuilder) builder = json_builder_new();
    ts_json_add_number(json_builder_begin_object(builder), "type", WARNING_MESSAGE);
    ts_json_add_string(builder, "message", ts_intern_printf("Tessera: %s", error->message));
    ts_server_notify(server, "window/showMessage", builder);
}

static TsServedProgram *program_of(TsServer *server, const char *path)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GString) key = g_string_new(NULL);
    TsNames words = server->names_program ? (TsNames){0} : ts_program_files_of(arena, path);
    TS_FOR_EACH (word, server->words) {
        TS_PUSH(arena, &words, word);
    }
    TS_FOR_EACH (word, words) {
        g_string_append_printf(key, "%s\n", word);
    }
    TsServedProgram *program = g_hash_table_lookup(server->programs, ts_intern(key->str));
    if (program != NULL || !(server->names_program || g_file_test(path, G_FILE_TEST_EXISTS))) {
        return program;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TsSubject) subject = ts_subject_open(words, &error);
    TsWorkspace *workspace = subject != NULL ? ts_workspace_new(0, &error) : NULL;
    if (workspace == NULL) {
        show_failure(server, error);
        return NULL;
    }
    program = g_new(TsServedProgram, 1);
    *program = (TsServedProgram){server, g_steal_pointer(&subject), workspace,
                                 .reported = g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(server->programs, (gpointer)ts_intern(key->str), program);
    return program;
}

static gboolean belongs_to(gpointer key G_GNUC_UNUSED, gpointer document, gpointer program)
{
    return ((const TsOpenDocument *)document)->program == program;
}

static gboolean close_if_unused(gpointer key G_GNUC_UNUSED, gpointer value,
                                gpointer data G_GNUC_UNUSED)
{
    TsServedProgram *program = value;
    if (g_hash_table_find(program->server->documents, belongs_to, program) != NULL) {
        return FALSE;
    }
    stop_analysis(program);
    ts_diagnostics_publish(program);
    g_hash_table_unref(program->reported);
    ts_workspace_unref(program->workspace);
    ts_subject_unref(program->subject);
    g_free(program);
    return TRUE;
}

/* ---- Documents ---- */

void ts_document_set_text(TsServer *server, const char *uri, const char *text)
{
    const char *path = ts_uri_path(uri);
    TsOpenDocument *document = g_hash_table_lookup(server->documents, path);
    if (document == NULL) {
        document = g_new(TsOpenDocument, 1);
        *document = (TsOpenDocument){ts_intern(uri), path, NULL, program_of(server, path)};
        g_hash_table_insert(server->documents, (gpointer)path, document);
    }
    g_clear_pointer(&document->text, g_bytes_unref);
    document->text = g_bytes_new_take(g_strdup(text), strlen(text));
    g_hash_table_foreach(server->programs, outdate, NULL);
}

void ts_document_close(TsServer *server, const char *uri)
{
    TsOpenDocument *document = g_hash_table_lookup(server->documents, ts_uri_path(uri));
    if (document != NULL) {
        g_hash_table_remove(server->documents, document->path);
        g_hash_table_foreach_remove(server->programs, close_if_unused, NULL);
        g_hash_table_foreach(server->programs, outdate, (gpointer)document->path);
        g_bytes_unref(document->text);
        g_free(document);
    }
}

static void place_again(gpointer path, gpointer document, gpointer server)
{
    ((TsOpenDocument *)document)->program = program_of(server, path);
}

void ts_documents_review(TsServer *server)
{
    g_hash_table_foreach(server->documents, place_again, server);
    g_hash_table_foreach_remove(server->programs, close_if_unused, NULL);
    g_hash_table_foreach(server->programs, outdate, NULL);
}

/* A document's life between the disk and the editor. GtkSourceView keeps the encoding and the line
 * endings, and replaces the file atomically. */
#include "gui/model/document.h"

#include "gui/model/drafts.h"
#include "gui/parts/code.h"
#include "ir/given.h"

enum {
    SETTLING_MILLISECONDS = 150, /* another editor's save is a burst of events */
    DRAFT_MILLISECONDS = 1000,
};

G_DEFINE_FINAL_TYPE(TsDocument, ts_document, GTK_SOURCE_TYPE_BUFFER)

static void set_trouble(TsDocument *document, TsTrouble trouble, const GError *error)
{
    document->trouble = trouble;
    g_free(document->cause);
    document->cause = g_strdup(error != NULL ? error->message : NULL);
    g_signal_emit_by_name(document, "troubled");
}

void ts_document_accept_trouble(TsDocument *document)
{
    set_trouble(document, TS_TROUBLE_NONE, NULL);
}

bool ts_document_is_unsaved(TsDocument *document)
{
    return document->is_loaded && document->loading == NULL &&
           gtk_text_buffer_get_modified(GTK_TEXT_BUFFER(document));
}

/* NULL if there is no file. GtkSourceView's own check misses a change within the same second. */
static char *version_on_disk(const TsDocument *document)
{
    g_autoptr(GFileInfo) info =
        g_file_query_info(gtk_source_file_get_location(document->file),
                          G_FILE_ATTRIBUTE_ETAG_VALUE "," G_FILE_ATTRIBUTE_UNIX_INODE,
                          G_FILE_QUERY_INFO_NONE, NULL, NULL);
    return info != NULL ? g_strdup_printf(
                              "%s %" G_GUINT64_FORMAT, g_file_info_get_etag(info),
                              g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_UNIX_INODE))
                        : NULL;
}

static void note_version(TsDocument *document)
{
    g_free(document->version);
    document->version = version_on_disk(document);
}

/* ---- Drafts ---- */

static void keep_draft(gpointer data)
{
    TsDocument *document = data;
    document->draft_timer = 0;
    g_autoptr(GBytes) text = ts_document_is_unsaved(document) ? ts_document_bytes(document) : NULL;
    ts_unsaved_keep(gtk_source_file_get_location(document->file), text);
}

static void forget_draft(TsDocument *document)
{
    g_clear_handle_id(&document->draft_timer, g_source_remove);
    ts_unsaved_keep(gtk_source_file_get_location(document->file), NULL);
}

static void recover_draft(TsDocument *document)
{
    g_autoptr(GBytes) draft = ts_unsaved_recall(gtk_source_file_get_location(document->file));
    g_autoptr(GBytes) saved = draft != NULL ? ts_document_bytes(document) : NULL;
    if (draft != NULL && !g_bytes_equal(draft, saved)) {
        ts_document_replace(document, g_bytes_get_data(draft, NULL), g_bytes_get_size(draft));
        set_trouble(document, TS_TROUBLE_RECOVERED, NULL);
    }
}

/* ---- Loading and saving ---- */

typedef struct Load {
    TsDocument *document;
    TsLocation cursor;
} Load;

static void finish_loading(GObject *loader, GAsyncResult *result, gpointer data)
{
    g_autofree Load *load = data;
    g_autoptr(TsDocument) document = load->document;
    g_autoptr(GError) error = NULL;
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(document);
    gtk_source_file_loader_load_finish(GTK_SOURCE_FILE_LOADER(loader), result, &error);
    g_clear_object(&document->loading);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        return;
    }
    bool is_first = !document->is_loaded;
    document->is_loaded = error == NULL;
    set_trouble(document, error == NULL ? TS_TROUBLE_NONE : TS_TROUBLE_UNREADABLE, error);
    GtkTextIter cursor = ts_document_iter(document, load->cursor.line, load->cursor.column);
    gtk_text_buffer_place_cursor(buffer, &cursor);
    gtk_text_buffer_set_modified(buffer, FALSE);
    if (document->is_loaded && is_first) {
        recover_draft(document);
    }
    g_signal_emit_by_name(document, "loaded");
}

static void load(TsDocument *document)
{
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(document);
    GtkTextIter cursor;
    gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
    Load *request = g_new(Load, 1);
    *request = (Load){g_object_ref(document), ts_document_locate(document, &cursor)};
    document->loading = g_cancellable_new();
    note_version(document);
    g_autoptr(GtkSourceFileLoader) loader =
        gtk_source_file_loader_new(GTK_SOURCE_BUFFER(document), document->file);
    gtk_source_file_loader_load_async(loader, G_PRIORITY_DEFAULT, document->loading, NULL, NULL,
                                      NULL, finish_loading, request);
}

void ts_document_reload(TsDocument *document)
{
    if (document->loading == NULL && !document->is_saving) {
        forget_draft(document);
        load(document);
    }
}

static void finish_saving(GObject *saver, GAsyncResult *result, gpointer data)
{
    g_autoptr(TsDocument) document = data;
    g_autoptr(GError) error = NULL;
    gboolean is_saved =
        gtk_source_file_saver_save_finish(GTK_SOURCE_FILE_SAVER(saver), result, &error);
    document->is_saving = false;
    if (is_saved) {
        forget_draft(document);
        note_version(document);
    }
    set_trouble(document, is_saved ? TS_TROUBLE_NONE : TS_TROUBLE_UNSAVED, error);
    g_signal_emit_by_name(document, "saved", is_saved);
}

/* The saver finds out only halfway through the file, when the old text is gone. */
static bool fits_encoding(TsDocument *document, GError **error)
{
    const GtkSourceEncoding *encoding = gtk_source_file_get_encoding(document->file);
    const char *name = encoding != NULL ? gtk_source_encoding_get_charset(encoding) : "UTF-8";
    g_autoptr(GBytes) text = ts_document_bytes(document);
    g_autofree char *converted =
        g_convert(g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text), name, "UTF-8", NULL,
                  &(gsize){0}, NULL);
    if (converted == NULL) {
        g_set_error(error, G_CONVERT_ERROR, G_CONVERT_ERROR_ILLEGAL_SEQUENCE,
                    "The text has a character that the file’s encoding, %s, lacks", name);
    }
    return converted != NULL;
}

void ts_document_save(TsDocument *document, bool overwrites)
{
    g_autoptr(GError) error = NULL;
    if (document->is_saving || document->loading != NULL || !document->is_loaded) {
        return;
    }
    g_autofree char *version = version_on_disk(document);
    bool is_foreign = !overwrites && version != NULL && g_strcmp0(version, document->version) != 0;
    if (is_foreign || !fits_encoding(document, &error)) {
        set_trouble(document, is_foreign ? TS_TROUBLE_CHANGED : TS_TROUBLE_UNSAVED, error);
        g_signal_emit_by_name(document, "saved", FALSE);
        return;
    }
    g_autoptr(GtkSourceFileSaver) saver =
        gtk_source_file_saver_new(GTK_SOURCE_BUFFER(document), document->file);
    gtk_source_file_saver_set_flags(saver, GTK_SOURCE_FILE_SAVER_FLAGS_IGNORE_MODIFICATION_TIME);
    document->is_saving = true;
    g_signal_emit_by_name(document, "troubled"); /* so that the editor takes no keys meanwhile */
    gtk_source_file_saver_save_async(saver, G_PRIORITY_DEFAULT, NULL, NULL, NULL, NULL,
                                     finish_saving, g_object_ref(document));
}

/* ---- The disk ---- */

static void notice_disk(TsDocument *document);

static void check_disk(gpointer data)
{
    TsDocument *document = data;
    document->disk_timer = 0;
    if (document->is_saving || document->loading != NULL) {
        notice_disk(document);
        return;
    }
    g_autofree char *version = version_on_disk(document);
    if (g_strcmp0(version, document->version) == 0) {
        return;
    }
    if (document->is_loaded && version == NULL) {
        g_autoptr(GError) error =
            g_error_new(G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "The file has been deleted or moved");
        gtk_text_buffer_set_modified(GTK_TEXT_BUFFER(document), TRUE);
        set_trouble(document, TS_TROUBLE_UNSAVED, error);
    } else if (ts_document_is_unsaved(document)) {
        set_trouble(document, TS_TROUBLE_CHANGED, NULL);
    } else {
        load(document);
    }
}

static void notice_disk(TsDocument *document)
{
    g_clear_handle_id(&document->disk_timer, g_source_remove);
    document->disk_timer = g_timeout_add_once(SETTLING_MILLISECONDS, check_disk, document);
}

/* ---- Edits ---- */

static void insert_text(GtkTextBuffer *buffer, GtkTextIter *position, const char *text, int length)
{
    int line = gtk_text_iter_get_line(position) + (gtk_text_iter_starts_line(position) ? 0 : 1);
    int touched = gtk_text_iter_get_line(position);
    int count = gtk_text_buffer_get_line_count(buffer);
    GTK_TEXT_BUFFER_CLASS(ts_document_parent_class)->insert_text(buffer, position, text, length);
    ts_margins_follow(&TS_DOCUMENT(buffer)->margins, touched, line,
                      gtk_text_buffer_get_line_count(buffer) - count);
}

static void delete_range(GtkTextBuffer *buffer, GtkTextIter *start, GtkTextIter *end)
{
    gtk_text_iter_order(start, end);
    int line = gtk_text_iter_get_line(start) + (gtk_text_iter_starts_line(start) ? 0 : 1);
    int touched = gtk_text_iter_get_line(start);
    int count = gtk_text_buffer_get_line_count(buffer);
    GTK_TEXT_BUFFER_CLASS(ts_document_parent_class)->delete_range(buffer, start, end);
    ts_margins_follow(&TS_DOCUMENT(buffer)->margins, touched, line,
                      gtk_text_buffer_get_line_count(buffer) - count);
}

static void notice_edit(TsDocument *document)
{
    if (document->loading == NULL && document->draft_timer == 0) {
        document->draft_timer = g_timeout_add_once(DRAFT_MILLISECONDS, keep_draft, document);
    }
}

/* ---- The object ---- */

void ts_document_close(TsDocument *document)
{
    if (document->is_loaded) {
        forget_draft(document);
    }
    g_cancellable_cancel(document->loading);
    g_clear_handle_id(&document->disk_timer, g_source_remove);
    g_clear_handle_id(&document->draft_timer, g_source_remove);
    if (document->monitor != NULL) {
        g_file_monitor_cancel(document->monitor);
    }
    g_clear_object(&document->monitor);
}

static void finalize(GObject *object)
{
    TsDocument *document = TS_DOCUMENT(object);
    g_object_unref(document->file);
    g_free(document->version);
    g_free(document->cause);
    ts_margins_clear(&document->margins);
    G_OBJECT_CLASS(ts_document_parent_class)->finalize(object);
}

static void ts_document_class_init(TsDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_TEXT_BUFFER_CLASS(class)->insert_text = insert_text;
    GTK_TEXT_BUFFER_CLASS(class)->delete_range = delete_range;
    GType type = G_TYPE_FROM_CLASS(class);
    g_signal_new("loaded", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("troubled", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("saved", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_BOOLEAN);
}

static void ts_document_init(TsDocument *document)
{
    document->file = gtk_source_file_new();
}

TsDocument *ts_document_new(const char *path, bool is_fixed_form)
{
    TsDocument *document = g_object_new(TS_TYPE_DOCUMENT, "implicit-trailing-newline", FALSE, NULL);
    g_autoptr(GFile) location = g_file_new_for_path(path);
    document->path = path;
    gtk_source_file_set_location(document->file, location);
    const char *fortran = is_fixed_form ? "hpf-fixed" : "hpf-free";
    ts_code_buffer_prepare(GTK_SOURCE_BUFFER(document),
                           ts_file_holds_equations(path) ? "equations" : fortran);
    ts_margins_init(&document->margins, GTK_TEXT_BUFFER(document));
    document->monitor = g_file_monitor_file(location, G_FILE_MONITOR_NONE, NULL, NULL);
    if (document->monitor != NULL) {
        g_signal_connect_object(document->monitor, "changed", G_CALLBACK(notice_disk), document,
                                G_CONNECT_SWAPPED);
    }
    g_signal_connect(document, "changed", G_CALLBACK(notice_edit), NULL);
    load(document);
    return document;
}

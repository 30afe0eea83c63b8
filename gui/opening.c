/* From the user's choice of files to the words that name a program. */
#include "gui/window.h"

#include "compiler/project.h"
#include "gui/editor/saving.h"
#include "gui/parts/widgets.h"
#include "gui/recent.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct Opening {
    TsArena *arena;
    TsMainWindow *window;
    const char *folder;
    TsNames words;
} Opening;

static void open_if_settled(bool goes_on, gpointer data)
{
    const Opening *opening = data;
    G_GNUC_UNUSED g_autoptr(TsArena) arena = opening->arena;
    TsModel *model = opening->window->model;
    if (!goes_on) {
        return;
    }
    ts_runner_stop(opening->window->runner);
    ts_model_close(model);
    if (g_chdir(opening->folder) != 0) {
        ts_model_fail(model, "Cannot open the folder %s: %s", opening->folder, g_strerror(errno));
    } else if (opening->words.count > 0) {
        ts_model_open(model, opening->words);
    }
}

void ts_main_window_open(TsMainWindow *window, const char *folder, TsNames words)
{
    TsArena *arena = ts_arena_new();
    Opening *opening = TS_NEW(arena, Opening);
    *opening = (Opening){arena, window, .folder = ts_arena_string(arena, folder)};
    TS_FOR_EACH (word, words) {
        TS_PUSH(arena, &opening->words, ts_arena_string(arena, word));
    }
    g_autoptr(GPtrArray) unsaved = ts_model_unsaved_documents(window->model);
    ts_documents_settle(GTK_WINDOW(window), unsaved, open_if_settled, opening);
}

/* ---- Choosers ---- */

static GtkFileFilter *program_filter_new(void)
{
    GtkFileFilter *filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, "Fortran, Equations and Project Files");
    gtk_file_filter_add_pattern(filter, "*" TS_PROJECT_SUFFIX);
    for (const char *const *suffix = ts_source_suffixes(); *suffix != NULL; suffix++) {
        gtk_file_filter_add_suffix(filter, *suffix);
    }
    return filter;
}

/* A name that starts with a dash would be taken for a flag. */
static void add_paths(TsArena *arena, GListModel *files, GFile *folder, TsNames *words)
{
    for (guint index = 0; index < g_list_model_get_n_items(files); index++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, index);
        g_autofree char *relative = g_file_get_relative_path(folder, file);
        const char *path = relative != NULL ? relative : g_file_peek_path(file);
        ts_names_add(arena, words, ts_intern_printf("%s%s", path[0] == '-' ? "./" : "", path));
    }
}

static void open_files(GListModel *files, gpointer window)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GFile) first = g_list_model_get_item(files, 0);
    g_autoptr(GFile) folder = g_file_get_parent(first);
    TsNames words = {0};
    add_paths(arena, files, folder, &words);
    ts_main_window_open(window, g_file_peek_path(folder), words);
}

void ts_main_window_ask_for_files(TsMainWindow *window)
{
    ts_choose_files(GTK_WIDGET(window), "Open a Program’s Files", GTK_FILE_CHOOSER_ACTION_OPEN,
                    program_filter_new(), open_files, window);
}

static void open_folder(GListModel *files, gpointer window)
{
    g_autoptr(GFile) folder = g_list_model_get_item(files, 0);
    ts_main_window_open(window, g_file_peek_path(folder), (TsNames){(const char *[]){"."}, 1, 0});
}

void ts_main_window_ask_for_folder(TsMainWindow *window)
{
    ts_choose_files(GTK_WIDGET(window), "Open a Program’s Folder",
                    GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, open_folder, window);
}

static void add_files(GListModel *files, gpointer data)
{
    TsModel *model = TS_MAIN_WINDOW(data)->model;
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GFile) folder = g_file_new_for_path(".");
    TsNames words = {0};
    TS_FOR_EACH (word, model->subject->words) {
        TS_PUSH(arena, &words, word);
    }
    add_paths(arena, files, folder, &words);
    ts_model_open(model, words);
}

void ts_main_window_ask_for_more_files(TsMainWindow *window)
{
    ts_choose_files(GTK_WIDGET(window), "Add Files to the Program", GTK_FILE_CHOOSER_ACTION_OPEN,
                    program_filter_new(), add_files, window);
}

/* ---- Files and flags ---- */

static void take_words(AdwMessageDialog *dialog, const char *response G_GNUC_UNUSED,
                       TsMainWindow *window)
{
    g_autofree char *text = NULL;
    g_auto(GStrv) words = NULL;
    g_object_get(g_object_get_data(G_OBJECT(dialog), "words"), "text", &text, NULL);
    if (g_shell_parse_argv(text, NULL, &words, NULL)) {
        ts_model_open(window->model, (TsNames){(const char **)words, (int)g_strv_length(words), 0});
    } else {
        ts_model_fail(window->model,
                      "The list of files and flags is empty, or a quotation in it is not closed");
    }
}

void ts_main_window_ask_for_words(TsMainWindow *window)
{
    g_autofree char *text = ts_words_quote(window->model->subject->words);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GtkTextView *view = g_object_new(GTK_TYPE_TEXT_VIEW, "monospace", TRUE, "wrap-mode",
                                     GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE, "left-margin", 6,
                                     "right-margin", 6, "top-margin", 6, NULL);
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(view), valid, -1);
    ts_widget_name(GTK_WIDGET(view), "Files and flags");
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(window), "Files and Flags",
                               "As on a command line: sources, C files, libraries, and flags such "
                               "as -I, -D, --auto, --assume or --rules"));
    adw_message_dialog_set_extra_child(dialog, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view,
                                                            "has-frame", TRUE, "min-content-height",
                                                            130, "width-request", 460, NULL));
    adw_message_dialog_add_responses(dialog, "cancel", "_Cancel", "use", "_Use", NULL);
    adw_message_dialog_set_response_appearance(dialog, "use", ADW_RESPONSE_SUGGESTED);
    g_object_set_data(G_OBJECT(dialog), "words", gtk_text_view_get_buffer(view));
    g_signal_connect_object(dialog, "response::use", G_CALLBACK(take_words), window, 0);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(GTK_WIDGET(view));
}

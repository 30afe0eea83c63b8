/* Lists recent programs and the examples. An example opens as the user's own copy. */
#include "gui/start_page.h"

#include "compiler/system/toolchain.h"
#include "gui/parts/widgets.h"
#include "gui/recent.h"

#include <string.h>

enum {
    MOST_RECENTS = 4
};

struct _TsStartPage {
    AdwBin parent;
    AdwPreferencesGroup *examples;
    GtkWidget *recent_group;
    GtkListBox *recents;
};

G_DEFINE_FINAL_TYPE(TsStartPage, ts_start_page, ADW_TYPE_BIN)

static GtkWidget *row_new(TsStartPage *page, const char *title, const char *subtitle,
                          GCallback choose)
{
    g_autofree char *title_markup = ts_markup_from_text(title);
    g_autofree char *subtitle_markup = ts_markup_from_text(subtitle);
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle", subtitle_markup,
                     "title-lines", 1, "subtitle-lines", 2, "activatable", TRUE, NULL);
    adw_action_row_add_suffix(row, gtk_image_new_from_icon_name("go-next-symbolic"));
    g_signal_connect(row, "activated", choose, page);
    return GTK_WIDGET(row);
}

static void choose_recent(GObject *row, TsStartPage *page)
{
    g_signal_emit_by_name(page, "chosen", g_object_get_data(row, "folder"),
                          g_object_get_data(row, "words"));
}

static void list_recents(TsStartPage *page)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    TsRecents recents = ts_recent_list(arena);
    for (GtkListBoxRow *row = NULL;
         (row = gtk_list_box_get_row_at_index(page->recents, 0)) != NULL;) {
        gtk_list_box_remove(page->recents, GTK_WIDGET(row));
    }
    for (int index = 0; index < MIN(recents.count, MOST_RECENTS); index++) {
        TsRecent recent = recents.items[index];
        g_autofree char *title = ts_words_quote(recent.words);
        GtkWidget *row = row_new(page, title, recent.folder, G_CALLBACK(choose_recent));
        TS_PUSH(arena, &recent.words, NULL);
        g_object_set_data_full(G_OBJECT(row), "folder", g_strdup(recent.folder), g_free);
        g_object_set_data_full(G_OBJECT(row), "words", g_strdupv((char **)recent.words.items),
                               (GDestroyNotify)g_strfreev);
        gtk_list_box_append(page->recents, row);
    }
    gtk_widget_set_visible(page->recent_group, recents.count > 0);
}

static void choose_example(GObject *row, TsStartPage *page)
{
    g_autoptr(GFile) original = g_file_new_for_path(g_object_get_data(row, "path"));
    g_autofree char *name = g_file_get_basename(original);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    g_autofree char *folder =
        g_build_filename(g_get_user_data_dir(), "tessera", "examples", stem, NULL);
    g_autoptr(GFile) copy = g_file_new_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0700);
    if (g_file_copy(original, copy, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, &error) ||
        g_error_matches(error, G_IO_ERROR, G_IO_ERROR_EXISTS)) {
        g_signal_emit_by_name(page, "chosen", folder, (char *[]){name, NULL});
    } else {
        g_signal_emit_by_name(page, "failed", error->message);
    }
}

/* An example's first line is a comment that says what it is about. */
static void add_example(TsStartPage *page, const char *path)
{
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL)) {
        g_autofree char *name = g_path_get_basename(path);
        text[strcspn(text, "\n")] = '\0';
        GtkWidget *row =
            row_new(page, name, text + strspn(text, "!/ "), G_CALLBACK(choose_example));
        g_object_set_data(G_OBJECT(row), "path", (gpointer)path);
        adw_preferences_group_add(page->examples, row);
    }
}

static void ts_start_page_class_init(TsStartPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    GType type = G_TYPE_FROM_CLASS(class);
    g_signal_new("chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                 G_TYPE_STRING, G_TYPE_STRV);
    g_signal_new("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
    gtk_widget_class_set_template_from_resource(widget_class, "/tessera/start_page.ui");
    gtk_widget_class_bind_template_child(widget_class, TsStartPage, examples);
    gtk_widget_class_bind_template_child(widget_class, TsStartPage, recent_group);
    gtk_widget_class_bind_template_child(widget_class, TsStartPage, recents);
    gtk_widget_class_bind_template_callback(widget_class, list_recents);
}

static void ts_start_page_init(TsStartPage *page)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    gtk_widget_init_template(GTK_WIDGET(page));
    TsNames paths = ts_toolchain_files(arena, "examples", "");
    TS_FOR_EACH (path, paths) {
        add_example(page, path);
    }
}

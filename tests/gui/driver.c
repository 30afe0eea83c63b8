/* Finds widgets by what the user reads on them, and has xdotool act. */
#include "tests/gui/driver.h"

#include "compiler/system/toolchain.h"

#include <gdk/x11/gdkx.h>
#include <glib/gstdio.h>
#include <string.h>

enum {
    PATIENCE_SECONDS = 120,
    SETTLING_MILLISECONDS = 60,
};

TsMainWindow *window;
static char *home;

void turn_loop(gint64 start, const char *awaited, const char *file, int line)
{
    if (g_get_monotonic_time() - start > PATIENCE_SECONDS * G_TIME_SPAN_SECOND) {
        g_error("%s:%d: waited in vain for %s", file, line, awaited);
    }
    if (!g_main_context_iteration(NULL, FALSE)) {
        g_usleep(500);
    }
}

void pass_time(int milliseconds)
{
    gint64 end = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    AWAIT(g_get_monotonic_time() >= end);
}

/* ---- The window ---- */

void start_gtk(void)
{
    home = g_dir_make_tmp("window-XXXXXX", NULL);
    g_setenv("XDG_STATE_HOME", home, TRUE);
    g_setenv("XDG_DATA_HOME", home, TRUE);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    adw_init();
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    ts_main_window_set_up_display();
}

void open_window(void)
{
    g_autofree char *folder = g_build_filename(home, "program-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(g_mkdtemp(folder)), ==, 0);
    window = ts_main_window_new(NULL);
    g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
    gtk_window_present(GTK_WINDOW(window));
    AWAIT(gtk_widget_get_width(GTK_WIDGET(window)) > 0);
}

void close_window(void)
{
    if (window != NULL) {
        ts_model_close(window->model);
        gtk_window_close(GTK_WINDOW(window));
    }
    AWAIT(window == NULL);
}

/* ---- Files and text ---- */

void write_file(const char *path, const char *text)
{
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

const char *read_file(const char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return ts_intern(text);
}

void copy_example(const char *name)
{
    write_file(name, read_file(ts_intern_printf("%s/%s", ts_toolchain_find("examples"), name)));
}

void await_analysis(void)
{
    AWAIT(ts_model_current(window->model, TS_STAGE_COSTS) != NULL &&
          ts_tabs_page(window->tabs) != NULL && document()->loading == NULL);
}

void open_program(const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, ",", -1);
    ts_main_window_open(window, ".", (TsNames){(const char **)list, (int)g_strv_length(list), 0});
    await_analysis();
}

TsDocument *document(void)
{
    return ts_tabs_page(window->tabs)->document;
}

const char *text_of(TsDocument *document)
{
    g_autoptr(GBytes) bytes = ts_document_bytes(document);
    return ts_intern(g_bytes_get_data(bytes, NULL));
}

static GtkTextIter find_text(const char *text)
{
    GtkTextIter start;
    gtk_text_buffer_get_start_iter(GTK_TEXT_BUFFER(document()), &start);
    if (!gtk_text_iter_forward_search(&start, text, 0, &start, NULL, NULL)) {
        g_error("the source lacks '%s'", text);
    }
    return start;
}

int line_with(const char *text)
{
    GtkTextIter start = find_text(text);
    return gtk_text_iter_get_line(&start) + 1;
}

TsMargin margin_at(const char *text)
{
    return ts_margins_at(&document()->margins, line_with(text) - 1);
}

void put_cursor(const char *text)
{
    GtkTextIter start = find_text(text);
    gtk_widget_grab_focus(GTK_WIDGET(ts_tabs_page(window->tabs)->view));
    gtk_text_buffer_place_cursor(GTK_TEXT_BUFFER(document()), &start);
}

/* ---- Widgets ---- */

typedef struct Wanted {
    GType type;
    const char *text; /* of a label; or NULL */
    bool is_whole;
} Wanted;

static GtkWidget *find_in(GtkWidget *widget, Wanted wanted)
{
    if (!gtk_widget_get_mapped(widget)) {
        return NULL;
    }
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, wanted.type)) {
        const char *text = wanted.text != NULL ? gtk_label_get_text(GTK_LABEL(widget)) : NULL;
        if (text == NULL || (wanted.is_whole ? strcmp(text, wanted.text) == 0
                                             : strstr(text, wanted.text) != NULL)) {
            return widget;
        }
    }
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL && found == NULL;
         child = gtk_widget_get_next_sibling(child)) {
        found = find_in(child, wanted);
    }
    return found;
}

/* A dialog, if there is one. */
static GtkWidget *front_window(void)
{
    GtkWidget *front = GTK_WIDGET(window);
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *link = windows; link != NULL; link = link->next) {
        front = link->data != window && gtk_widget_get_mapped(link->data) ? link->data : front;
    }
    return front;
}

GtkWidget *label_with(const char *text)
{
    return find_in(front_window(), (Wanted){GTK_TYPE_LABEL, text, false});
}

GtkWidget *widget_of_type(GtkWidget *root, GType type)
{
    return find_in(root, (Wanted){.type = type});
}

/* ---- Acting ---- */

static void note_end(GObject *process G_GNUC_UNUSED, GAsyncResult *result G_GNUC_UNUSED,
                     gpointer has_ended)
{
    *(bool *)has_ended = true;
}

static void run_xdotool(const char *const *words)
{
    bool has_ended = false;
    g_autoptr(GSubprocess) process = g_subprocess_newv(words, G_SUBPROCESS_FLAGS_NONE, NULL);
    g_subprocess_wait_async(process, NULL, note_end, &has_ended);
    const bool *is_done = &has_ended;
    AWAIT(*is_done);
    g_assert_true(g_subprocess_get_successful(process));
    pass_time(SETTLING_MILLISECONDS);
}

static const char *number_of(GtkWidget *widget)
{
    return ts_intern_printf(
        "%lu", gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget))));
}

/* There is no window manager to give the focus. */
static void focus_front_window(void)
{
    pass_time(SETTLING_MILLISECONDS);
    if (!gtk_window_is_active(GTK_WINDOW(front_window()))) {
        run_xdotool(
            (const char *[]){"xdotool", "windowfocus", "--sync", number_of(front_window()), NULL});
    }
}

void point_at(GtkWidget *widget, double x, double y)
{
    GtkNative *native = gtk_widget_get_native(widget);
    double left = 0;
    double top = 0;
    gtk_native_get_surface_transform(native, &left, &top);
    gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y);
    run_xdotool((const char *[]){"xdotool", "mousemove", "--window", number_of(widget),
                                 ts_intern_printf("%d", (int)(x + left)),
                                 ts_intern_printf("%d", (int)(y + top)), NULL});
}

static void scroll_into_sight(GtkWidget *widget)
{
    GtkWidget *scroller = gtk_widget_get_ancestor(widget, GTK_TYPE_SCROLLED_WINDOW);
    graphene_rect_t bounds;
    if (scroller != NULL && gtk_widget_compute_bounds(widget, scroller, &bounds) &&
        (bounds.origin.y < 0 ||
         bounds.origin.y + bounds.size.height > (float)gtk_widget_get_height(scroller))) {
        GtkAdjustment *height = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller));
        gtk_adjustment_set_value(height, gtk_adjustment_get_value(height) + bounds.origin.y - 20);
        pass_time(2 * SETTLING_MILLISECONDS);
    }
}

void click_widget(GtkWidget *widget)
{
    g_autoptr(GtkWidget) kept = g_object_ref(widget);
    focus_front_window();
    AWAIT(gtk_widget_get_width(kept) > 0 && gtk_widget_is_sensitive(kept));
    scroll_into_sight(widget);
    point_at(widget, MIN(gtk_widget_get_width(widget) / 2.0, 30),
             gtk_widget_get_height(widget) / 2.0);
    run_xdotool((const char *[]){"xdotool", "click", "1", NULL});
}

static void click_label(Wanted wanted)
{
    for (gint64 start = g_get_monotonic_time(); find_in(front_window(), wanted) == NULL;) {
        turn_loop(start, wanted.text, __FILE__, __LINE__);
    }
    click_widget(find_in(front_window(), wanted));
}

void click(const char *text)
{
    click_label((Wanted){GTK_TYPE_LABEL, text, true});
}

void click_part(const char *text)
{
    click_label((Wanted){GTK_TYPE_LABEL, text, false});
}

void press(const char *keys)
{
    focus_front_window();
    run_xdotool((const char *[]){"xdotool", "key", keys, NULL});
}

void type(const char *text)
{
    focus_front_window();
    run_xdotool((const char *[]){"xdotool", "type", "--delay", "8", text, NULL});
}

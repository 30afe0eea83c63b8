/* Reads runs from the store on another thread, and lets the user choose among them. */
#include "gui/panels/panels.h"

#include "compiler/store/revision.h"
#include "compiler/store/store.h"
#include "gui/panels/run_view.h"
#include "gui/parts/widgets.h"

/* One reading of the store. It lives in its arena. */
typedef struct Reading {
    TsArena *arena;
    int shown_id;    /* 0 for the latest */
    int compared_id; /* 0 for none */
    TsRunSummaries runs;
    TsMeasuredRun *run; /* NULL if there is none */
    TsComparison *comparison;
} Reading;

struct _TsProfilePanel {
    TsPanel parent;
    AdwStatusPage *absence;
    GtkDropDown *shown;
    GtkDropDown *compared;
    GtkDropDown *measures;
    GtkBox *content;
    Reading *reading; /* or NULL */
    GCancellable *loading;
    bool is_filling;
    bool is_read;
};

G_DEFINE_FINAL_TYPE(TsProfilePanel, ts_profile_panel, TS_TYPE_PANEL)

static void free_reading(Reading *reading)
{
    ts_arena_free(reading->arena);
}

static bool read_store(Reading *reading, GError **error)
{
    if (!g_file_test(TS_STORE_PATH, G_FILE_TEST_EXISTS)) {
        return true;
    }
    g_autoptr(TsStore) store = ts_store_open(TS_STORE_PATH, error);
    if (store == NULL || !ts_store_list(store, reading->arena, &reading->runs, error)) {
        return false;
    }
    if (reading->runs.count == 0) {
        return true;
    }
    reading->run = ts_store_load(store, reading->arena, reading->shown_id, error);
    if (reading->run == NULL) {
        return false;
    }
    ts_run_mark_stale(reading->run);
    if (reading->compared_id == 0) {
        return true;
    }
    const TsMeasuredRun *before = ts_store_load(store, reading->arena, reading->compared_id, error);
    reading->comparison = before != NULL ? ts_comparison_new(before, reading->run) : NULL;
    return before != NULL;
}

static void read_in_thread(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                           GCancellable *cancellable G_GNUC_UNUSED)
{
    GError *error = NULL;
    if (read_store(data, &error)) {
        g_task_return_pointer(task, data, (GDestroyNotify)free_reading);
    } else {
        free_reading(data);
        g_task_return_error(task, error);
    }
}

/* ---- Showing ---- */

/* The first choice is to colour nothing. */
static void colour_source(TsProfilePanel *panel)
{
    guint position = gtk_drop_down_get_selected(panel->measures);
    if (!panel->is_filling && panel->reading != NULL) {
        ts_model_heat(ts_panel_model(TS_PANEL(panel)), position > 0 ? panel->reading->run : NULL,
                      (int)position - 1);
    }
}

static void fill_chooser(GtkDropDown *chooser, TsArena *arena, TsNames texts, int position)
{
    TS_PUSH(arena, &texts, NULL);
    g_autoptr(GtkStringList) list = gtk_string_list_new(texts.items);
    gtk_drop_down_set_model(chooser, G_LIST_MODEL(list));
    gtk_drop_down_set_selected(chooser, (guint)position);
}

/* The latest comes first. */
static void list_runs(GtkDropDown *chooser, const Reading *reading, const char *none, int chosen_id)
{
    TsArena *arena = reading->arena;
    TsNames texts = {0};
    int position = 0;
    if (none != NULL) {
        TS_PUSH(arena, &texts, none);
    }
    for (int index = reading->runs.count - 1; index >= 0; index--) {
        const TsRunSummary *run = &reading->runs.items[index];
        position = run->id == chosen_id ? texts.count : position;
        TS_PUSH(arena, &texts,
                ts_arena_printf(arena, "%d: %d rank%s, %s", run->id, run->rank_count,
                                run->rank_count == 1 ? "" : "s",
                                ts_report_seconds(arena, run->seconds)));
    }
    fill_chooser(chooser, arena, texts, position);
}

static void list_measures(TsProfilePanel *panel)
{
    TsArena *arena = panel->reading->arena;
    guint position = gtk_drop_down_get_selected(panel->measures);
    TsNames texts = {0};
    TS_PUSH(arena, &texts, "Nothing");
    TS_PUSH(arena, &texts, "Time");
    TS_PUSH(arena, &texts, "Waiting");
    TS_FOR_EACH (event, panel->reading->run->events) {
        TS_PUSH(arena, &texts, event);
    }
    fill_chooser(panel->measures, arena, texts,
                 position < (guint)texts.count ? (int)position : 1 + TS_HEAT_TIME);
}

static void show_absence(TsProfilePanel *panel, const char *title, const char *description)
{
    g_autofree char *markup = ts_markup_from_text(description);
    g_object_set(panel->absence, "visible", TRUE, "title", title, "description", markup, NULL);
}

static void forget(TsProfilePanel *panel)
{
    g_cancellable_cancel(panel->loading);
    g_clear_object(&panel->loading);
    ts_model_heat(ts_panel_model(TS_PANEL(panel)), NULL, 0);
    ts_box_clear(panel->content);
    g_clear_pointer(&panel->reading, free_reading);
    show_absence(panel, "No Run Yet", "Profile the program to see what each line costs");
}

static void finish_reading(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    Reading *reading = g_task_propagate_pointer(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        return;
    }
    TsProfilePanel *panel = data;
    bool had_run = !gtk_widget_get_visible(GTK_WIDGET(panel->absence));
    if (reading == NULL || reading->run == NULL || !had_run) {
        forget(panel);
    }
    if (reading == NULL) {
        show_absence(panel, "The Runs Cannot Be Read", error->message);
        return;
    }
    ts_box_clear(panel->content);
    Reading *earlier = panel->reading;
    panel->reading = reading;
    if (reading->run != NULL) {
        panel->is_filling = true;
        list_runs(panel->shown, reading, NULL, reading->run->summary.id);
        list_runs(panel->compared, reading, "Compare with…", reading->compared_id);
        list_measures(panel);
        panel->is_filling = false;
        ts_run_view_fill(panel->content, ts_panel_model(TS_PANEL(panel)), reading->run,
                         reading->comparison);
        gtk_widget_set_visible(GTK_WIDGET(panel->absence), FALSE);
        colour_source(panel);
    }
    g_clear_pointer(&earlier, free_reading);
}

static void load(TsProfilePanel *panel, int shown_id, int compared_id)
{
    TsArena *arena = ts_arena_new();
    Reading *reading = TS_NEW(arena, Reading);
    *reading = (Reading){arena, shown_id, .compared_id = compared_id};
    g_cancellable_cancel(panel->loading);
    g_clear_object(&panel->loading);
    panel->loading = g_cancellable_new();
    panel->is_read = true;
    g_autoptr(GTask) task = g_task_new(NULL, panel->loading, finish_reading, panel);
    g_task_set_task_data(task, reading, NULL);
    g_task_run_in_thread(task, read_in_thread);
}

static int id_at(const Reading *reading, guint position)
{
    return position < (guint)reading->runs.count
               ? reading->runs.items[reading->runs.count - 1 - (int)position].id
               : 0;
}

static void choose_runs(TsProfilePanel *panel)
{
    if (!panel->is_filling && panel->reading != NULL) {
        load(panel, id_at(panel->reading, gtk_drop_down_get_selected(panel->shown)),
             id_at(panel->reading, gtk_drop_down_get_selected(panel->compared) - 1));
    }
}

void ts_profile_panel_reload(TsProfilePanel *panel)
{
    load(panel, 0, 0);
}

/* Old runs colour nothing until the user has asked to see them. */
static void update(TsPanel *panel)
{
    if (!TS_PROFILE_PANEL(panel)->is_read && ts_panel_model(panel)->subject != NULL) {
        load(TS_PROFILE_PANEL(panel), 0, 0);
    }
}

static void notice_subject(TsProfilePanel *panel)
{
    if (ts_panel_model(TS_PANEL(panel))->subject == NULL) {
        forget(panel);
        panel->is_read = false;
    }
}

static void attach(TsPanel *panel)
{
    forget(TS_PROFILE_PANEL(panel));
    g_signal_connect_object(ts_panel_model(panel), "opened", G_CALLBACK(notice_subject), panel,
                            G_CONNECT_SWAPPED);
}

static void ts_profile_panel_class_init(TsProfilePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    TS_PANEL_CLASS(class)->attach = attach;
    TS_PANEL_CLASS(class)->update = update;
    gtk_widget_class_set_template_from_resource(widget_class, "/tessera/panels/profile_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, TsProfilePanel, absence);
    gtk_widget_class_bind_template_child(widget_class, TsProfilePanel, shown);
    gtk_widget_class_bind_template_child(widget_class, TsProfilePanel, compared);
    gtk_widget_class_bind_template_child(widget_class, TsProfilePanel, measures);
    gtk_widget_class_bind_template_child(widget_class, TsProfilePanel, content);
    gtk_widget_class_bind_template_callback(widget_class, choose_runs);
    gtk_widget_class_bind_template_callback(widget_class, colour_source);
}

static void ts_profile_panel_init(TsProfilePanel *panel)
{
    gtk_widget_init_template(GTK_WIDGET(panel));
}

/* Joins the editor and the panels to one model, and shows its state. It holds no analysis. */
#include "gui/window.h"

#include "compiler/program/feedback.h"
#include "gui/editor/saving.h"
#include "gui/model/drafts.h"
#include "gui/parts/widgets.h"
#include "gui/recent.h"
#include "ir/outline.h"

G_DEFINE_FINAL_TYPE(TsMainWindow, ts_main_window, ADW_TYPE_APPLICATION_WINDOW)

/* ---- Messages ---- */

static void dismiss_toast(TsMainWindow *window)
{
    if (window->toast != NULL) {
        adw_toast_dismiss(window->toast);
        g_clear_weak_pointer(&window->toast);
    }
}

void ts_main_window_toast(TsMainWindow *window, const char *text, const char *button,
                          const char *action)
{
    g_autofree char *markup = ts_markup_from_text(text);
    dismiss_toast(window);
    g_set_weak_pointer(&window->toast, adw_toast_new(markup));
    g_object_set(window->toast, "button-label", button, "action-name", action, NULL);
    adw_toast_overlay_add_toast(window->toasts, window->toast);
}

static void show_failure(TsMainWindow *window, const char *message)
{
    gtk_label_set_text(window->failure_text, message);
    gtk_widget_show(window->failure);
}

static void announce_change(TsMainWindow *window)
{
    ts_main_window_toast(window, "The text is changed, and not yet saved", "Undo", "win.take-back");
    gtk_widget_grab_focus(GTK_WIDGET(ts_tabs_page(window->tabs)->view));
}

/* ---- The model ---- */

static char *title_of(const TsModel *model)
{
    const TsCommandLine *line = model->subject->program->line;
    const char *name =
        model->overview != NULL ? ts_profile_program_name(model->overview->snapshot) : NULL;
    if (line->project_file == NULL && line->options.files.count > 1 && name != NULL &&
        name[0] != '<') {
        return g_strdup(name);
    }
    return g_filename_display_basename(line->project_file != NULL
                                           ? line->project_file
                                           : model->subject->program->sources.items[0]->path);
}

/* A program opens at its main program, so the first tab waits for the first analysis. */
static void show_first_tab(TsMainWindow *window)
{
    const TsSnapshot *snapshot = window->model->overview->snapshot;
    const TsOutline *outline = ts_snapshot_value(snapshot, TS_FACT_OUTLINE, "");
    TsLocation start = {.file = window->model->subject->program->sources.items[0]->path};
    TS_FOR_EACH (unit, outline->units) {
        start.file = unit->kind == TS_PROCEDURE_PROGRAM ? unit->file : start.file;
    }
    ts_model_reveal(window->model, start);
    gtk_widget_grab_focus(GTK_WIDGET(ts_tabs_page(window->tabs)->view));
}

static void show_analysis(TsMainWindow *window)
{
    const TsModel *model = window->model;
    bool is_busy = model->opening != NULL ||
                   (model->subject != NULL && ts_model_current(model, TS_STAGE_COSTS) == NULL);
    const TsOverview *overview = ts_model_current(model, TS_STAGE_VERDICTS);
    g_autofree char *title = model->subject != NULL ? title_of(model) : g_strdup("Tessera");
    const char *activity = is_busy ? "Analysing…" : "";
    gtk_spinner_set_spinning(window->spinner, is_busy);
    gtk_window_set_title(GTK_WINDOW(window), title);
    adw_window_title_set_title(window->heading, title);
    adw_window_title_set_subtitle(window->heading, overview != NULL ? overview->summary : activity);
    if (overview != NULL && model->cursor.file == NULL) {
        show_first_tab(window);
    }
    if (model->rewritten_revision != model->revision && window->toast != NULL &&
        adw_toast_get_action_name(window->toast) != NULL) {
        dismiss_toast(window);
    }
}

static void show_subject(TsMainWindow *window)
{
    const TsModel *model = window->model;
    bool is_open = model->subject != NULL;
    gtk_stack_set_visible_child_name(window->states,
                                     is_open || model->opening != NULL ? "program" : "start");
    gtk_widget_set_visible(window->controls, is_open);
    gtk_widget_set_visible(window->save, is_open);
    gtk_widget_hide(window->failure);
    if (is_open && model->opening == NULL) {
        gtk_spin_button_set_value(window->ranks, model->scenario.rank_count);
        ts_recent_add(model->subject);
    }
    ts_main_window_update_actions(window);
    show_analysis(window);
}

static void change_ranks(TsMainWindow *window)
{
    TsScenario scenario = window->model->scenario;
    scenario.rank_count = gtk_spin_button_get_value_as_int(window->ranks);
    if (scenario.rank_count != window->model->scenario.rank_count) {
        ts_model_set_scenario(window->model, &scenario);
    }
}

static void show_plan(TsMainWindow *window)
{
    gtk_stack_set_visible_child_name(window->panels, "plan");
}

static void open_start_choice(TsMainWindow *window, const char *folder, char **words)
{
    ts_main_window_open(window, folder,
                        (TsNames){(const char **)words, (int)g_strv_length(words), 0});
}

/* ---- Runs ---- */

static void notice_run_end(TsMainWindow *window)
{
    ts_main_window_update_actions(window);
    if (window->is_closing) {
        gtk_window_destroy(GTK_WINDOW(window));
    } else if (g_str_equal(window->runner->command, "profile") && window->model->subject != NULL) {
        ts_profile_panel_reload(window->profile);
        if (window->runner->status == 0) {
            gtk_stack_set_visible_child_name(window->panels, "profile");
        }
    }
}

/* ---- Closing ---- */

static void finish_closing(bool goes_on, gpointer data)
{
    TsMainWindow *window = data;
    if (!goes_on) {
        return;
    }
    ts_model_close(window->model);
    ts_unsaved_flush();
    window->is_closing = true;
    if (window->runner->process != NULL) {
        gtk_widget_hide(GTK_WIDGET(window));
        ts_runner_stop(window->runner);
    } else {
        gtk_window_destroy(GTK_WINDOW(window));
    }
}

static gboolean close_request(GtkWindow *base)
{
    TsMainWindow *window = TS_MAIN_WINDOW(base);
    g_autoptr(GPtrArray) unsaved = ts_model_unsaved_documents(window->model);
    ts_documents_settle(base, unsaved, finish_closing, window);
    return TRUE;
}

static void finalize(GObject *object)
{
    TsMainWindow *window = TS_MAIN_WINDOW(object);
    g_clear_weak_pointer(&window->toast);
    g_object_unref(window->runner);
    g_object_unref(window->model);
    G_OBJECT_CLASS(ts_main_window_parent_class)->finalize(object);
}

/* ---- The object ---- */

static void ts_main_window_class_init(TsMainWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    GType parts[] = {TS_TYPE_START_PAGE, TS_TYPE_OUTLINE_PANEL,   TS_TYPE_TABS,
                     TS_TYPE_NODE_VIEW,  TS_TYPE_OBSTACLES_PANEL, TS_TYPE_LAYOUTS_PANEL,
                     TS_TYPE_PLAN_PANEL, TS_TYPE_RUN_PANEL,       TS_TYPE_PROFILE_PANEL};
    for (gsize index = 0; index < G_N_ELEMENTS(parts); index++) {
        g_type_ensure(parts[index]);
    }
    gtk_widget_class_set_template_from_resource(widget_class, "/tessera/window.ui");
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, heading);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, save);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, spinner);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, controls);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, ranks);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, failure);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, failure_text);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, states);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, start);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, outline);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, sources);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, tabs);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, node);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, side);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, panels);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, run);
    gtk_widget_class_bind_template_child(widget_class, TsMainWindow, profile);
    gtk_widget_class_bind_template_callback(widget_class, change_ranks);
    gtk_widget_class_bind_template_callback(widget_class, gtk_widget_hide);
}

static void follow(TsMainWindow *window, gpointer source, const char *signal, GCallback handler)
{
    g_signal_connect_object(source, signal, handler, window, G_CONNECT_SWAPPED);
}

static void ts_main_window_init(TsMainWindow *window)
{
    TsModel *model = window->model = ts_model_new();
    window->runner = ts_runner_new();
    gtk_widget_init_template(GTK_WIDGET(window));
    ts_main_window_add_actions(window);
    ts_panel_attach(TS_PANEL(window->tabs), model);
    ts_panel_attach(TS_PANEL(window->outline), model);
    ts_panel_attach(TS_PANEL(window->node), model);
    for (GtkWidget *panel = gtk_widget_get_first_child(GTK_WIDGET(window->panels)); panel != NULL;
         panel = gtk_widget_get_next_sibling(panel)) {
        ts_panel_attach(TS_PANEL(panel), model);
    }
    ts_run_panel_watch(window->run, window->runner);
    follow(window, model, "opened", G_CALLBACK(show_subject));
    follow(window, model, "changed", G_CALLBACK(show_analysis));
    follow(window, model, "failed", G_CALLBACK(show_failure));
    follow(window, model, "applied", G_CALLBACK(announce_change));
    follow(window, model, "crossing-chosen", G_CALLBACK(show_plan));
    follow(window, window->runner, "started", G_CALLBACK(ts_main_window_update_actions));
    follow(window, window->runner, "ended", G_CALLBACK(notice_run_end));
    follow(window, window->start, "chosen", G_CALLBACK(open_start_choice));
    follow(window, window->start, "failed", G_CALLBACK(show_failure));
    show_subject(window);
}

void ts_main_window_set_up_display(void)
{
    GdkDisplay *display = gdk_display_get_default();
    g_autoptr(GtkCssProvider) styles = gtk_css_provider_new();
    gtk_source_init();
    gtk_css_provider_load_from_resource(styles, "/tessera/style.css");
    gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(styles),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(display), "/tessera/icons");
    gtk_window_set_default_icon_name(TS_APPLICATION_ID);
}

TsMainWindow *ts_main_window_new(GtkApplication *application)
{
    return g_object_new(TS_TYPE_MAIN_WINDOW, "application", application, NULL);
}

/* Composes commands, and shows their progress and output. */
#include "gui/panels/panels.h"

#include "compiler/launch.h"
#include "compiler/program/feedback.h"
#include "gui/parts/code.h"
#include "gui/parts/widgets.h"

#include <string.h>

enum {
    MOST_LINES = 5000,
    TICK_MILLISECONDS = 200,
};

struct _TsRunPanel {
    TsPanel parent;
    GtkEditable *arguments;
    GtkEditable *input;
    GtkEditable *rank_counts;
    GtkLabel *status;
    GtkProgressBar *progress;
    GtkScrolledWindow *scroller;
    GtkTextView *output;
    TsRunner *runner;
    const char *activity;   /* these two are interned */
    const char *executable; /* that the latest build is to leave */
    guint ticker;
};

G_DEFINE_FINAL_TYPE(TsRunPanel, ts_run_panel, TS_TYPE_PANEL)

/* ---- Commands ---- */

static bool add_arguments(TsRunPanel *panel, TsArena *arena, TsNames *words, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(panel->arguments)));
    g_auto(GStrv) arguments = NULL;
    if (*text == '\0') {
        return true;
    }
    if (!g_shell_parse_argv(text, NULL, &arguments, NULL)) {
        return ts_usage_error(error, "a quotation in the arguments is not closed");
    }
    TS_PUSH(arena, words, "--");
    for (char **argument = arguments; *argument != NULL; argument++) {
        TS_PUSH(arena, words, ts_arena_string(arena, *argument));
    }
    return true;
}

static bool compose(TsRunPanel *panel, const char *command, TsArena *arena, TsNames *words,
                    GError **error)
{
    const TsModel *model = ts_panel_model(TS_PANEL(panel));
    TsNames scenario = ts_scenario_words(arena, &model->scenario);
    TS_PUSH(arena, words, command);
    TS_FOR_EACH (word, model->subject->words) {
        TS_PUSH(arena, words, word);
    }
    TS_FOR_EACH (word, scenario) {
        TS_PUSH(arena, words, word);
    }
    g_auto(GStrv) counts = g_strsplit(gtk_editable_get_text(panel->rank_counts), " ", -1);
    g_autofree char *listed = g_strjoinv("", counts);
    bool has_list = g_str_equal(command, "profile") || g_str_equal(command, "verify");
    TS_PUSH(arena, words, "-n");
    TS_PUSH(arena, words,
            has_list ? ts_arena_string(arena, listed)
                     : ts_arena_printf(arena, "%d", model->scenario.rank_count));
    if (!g_str_equal(command, "build")) {
        return add_arguments(panel, arena, words, error);
    }
    /* The suffix keeps it from replacing the user's sequential build. */
    const char *name =
        model->overview != NULL ? ts_profile_program_name(model->overview->snapshot) : NULL;
    panel->executable =
        ts_intern_printf("%s-mpi", name != NULL && g_ascii_isalpha(name[0]) ? name : "program");
    TS_PUSH(arena, words, "-o");
    TS_PUSH(arena, words, panel->executable);
    return true;
}

void ts_run_panel_start(TsRunPanel *panel, const char *command)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GError) error = NULL;
    TsNames words = {0};
    const char *input = gtk_editable_get_text(panel->input);
    if (panel->runner->process == NULL &&
        (!compose(panel, command, arena, &words, &error) ||
         !ts_runner_start(panel->runner, words, *input != '\0' ? input : NULL, &error))) {
        ts_model_fail(ts_panel_model(TS_PANEL(panel)), "%s", error->message);
    }
}

static void take_input(GListModel *files, gpointer data)
{
    g_autoptr(GFile) file = g_list_model_get_item(files, 0);
    g_autofree char *name = g_file_get_parse_name(file);
    gtk_editable_set_text(TS_RUN_PANEL(data)->input, name);
}

static void ask_for_input(TsRunPanel *panel)
{
    ts_choose_files(GTK_WIDGET(panel), "Choose an Input File", GTK_FILE_CHOOSER_ACTION_OPEN, NULL,
                    take_input, panel);
}

/* ---- Progress ---- */

static double seconds_so_far(const TsRunPanel *panel)
{
    return (double)(g_get_monotonic_time() - panel->runner->start) / G_USEC_PER_SEC;
}

static void show_status(TsRunPanel *panel, const char *style, const char *text)
{
    gtk_label_set_text(panel->status, text);
    gtk_widget_set_css_classes(GTK_WIDGET(panel->status), (const char *[]){style, NULL});
}

static gboolean tick(gpointer data)
{
    TsRunPanel *panel = data;
    g_autofree char *text =
        g_strdup_printf("%s… %.0f s", panel->runner->was_stopped ? "Stopping" : panel->activity,
                        seconds_so_far(panel));
    show_status(panel, NULL, text);
    gtk_progress_bar_pulse(panel->progress);
    return G_SOURCE_CONTINUE;
}

static void notice_start(TsRunPanel *panel)
{
    panel->activity = g_str_equal(panel->runner->command, "verify")
                          ? "Building, running and comparing"
                          : "Building";
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(panel->output), "", 0);
    panel->ticker = g_timeout_add(TICK_MILLISECONDS, tick, panel);
    tick(panel);
}

static void notice_output(TsRunPanel *panel, const char *lines)
{
    const char *launch = g_strrstr(lines, TS_PROGRESS_PREFIX);
    if (launch != NULL) {
        launch += strlen(TS_PROGRESS_PREFIX);
        panel->activity = ts_intern_printf("Running on %.*s", (int)strcspn(launch, "\n"), launch);
    }
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(panel->output);
    GtkAdjustment *height = gtk_scrolled_window_get_vadjustment(panel->scroller);
    bool follows = gtk_adjustment_get_value(height) + 2 * gtk_adjustment_get_page_size(height) >=
                   gtk_adjustment_get_upper(height);
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_end_iter(buffer, &end);
    gtk_text_buffer_insert(buffer, &end, lines, -1);
    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_get_iter_at_line(buffer, &end,
                                     MAX(gtk_text_buffer_get_line_count(buffer) - MOST_LINES, 0));
    gtk_text_buffer_delete(buffer, &start, &end);
    if (follows) {
        gtk_text_view_scroll_mark_onscreen(panel->output, gtk_text_buffer_get_mark(buffer, "end"));
    }
}

static void notice_end(TsRunPanel *panel)
{
    const TsRunner *runner = panel->runner;
    g_autoptr(TsArena) arena = ts_arena_new();
    bool verifies = g_str_equal(runner->command, "verify");
    g_clear_handle_id(&panel->ticker, g_source_remove);
    gtk_progress_bar_set_fraction(panel->progress, runner->status == 0 ? 1 : 0);
    if (runner->was_stopped) {
        show_status(panel, NULL, "Stopped");
    } else if (runner->status != 0) {
        show_status(panel, "error",
                    ts_arena_printf(arena, "%s with status %d; the output says why",
                                    verifies ? "Not verified: it ended" : "Failed",
                                    runner->status));
    } else if (g_str_equal(runner->command, "build")) {
        show_status(panel, "success",
                    ts_arena_printf(arena, "Built ./%s, for mpiexec", panel->executable));
    } else {
        show_status(panel, "success",
                    verifies ? "Verified: the results are the sequential build’s"
                             : ts_arena_printf(arena, "Finished in %.1f s, the build included",
                                               seconds_so_far(panel)));
    }
}

void ts_run_panel_watch(TsRunPanel *panel, TsRunner *runner)
{
    panel->runner = g_object_ref(runner);
    g_signal_connect_object(runner, "started", G_CALLBACK(notice_start), panel, G_CONNECT_SWAPPED);
    g_signal_connect_object(runner, "printed", G_CALLBACK(notice_output), panel, G_CONNECT_SWAPPED);
    g_signal_connect_object(runner, "ended", G_CALLBACK(notice_end), panel, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object)
{
    TsRunPanel *panel = TS_RUN_PANEL(object);
    g_clear_handle_id(&panel->ticker, g_source_remove);
    g_clear_object(&panel->runner);
    G_OBJECT_CLASS(ts_run_panel_parent_class)->dispose(object);
}

static void ts_run_panel_class_init(TsRunPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, "/tessera/panels/run_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, TsRunPanel, arguments);
    gtk_widget_class_bind_template_child(widget_class, TsRunPanel, input);
    gtk_widget_class_bind_template_child(widget_class, TsRunPanel, rank_counts);
    gtk_widget_class_bind_template_child(widget_class, TsRunPanel, status);
    gtk_widget_class_bind_template_child(widget_class, TsRunPanel, progress);
    gtk_widget_class_bind_template_child(widget_class, TsRunPanel, scroller);
    gtk_widget_class_bind_template_callback(widget_class, ask_for_input);
}

static void ts_run_panel_init(TsRunPanel *panel)
{
    gtk_widget_init_template(GTK_WIDGET(panel));
    panel->output = GTK_TEXT_VIEW(ts_code_view_new(NULL, "Output"));
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(panel->output);
    GtkTextIter end;
    gtk_text_buffer_get_end_iter(buffer, &end);
    gtk_text_buffer_create_mark(buffer, "end", &end, FALSE);
    g_object_set(panel->output, "wrap-mode", GTK_WRAP_WORD_CHAR, "cursor-visible", FALSE, NULL);
    gtk_scrolled_window_set_child(panel->scroller, GTK_WIDGET(panel->output));
}

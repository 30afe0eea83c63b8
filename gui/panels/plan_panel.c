/* The prediction, the diagram, the redistributions and the machine. */
#include "gui/panels/panels.h"

#include "compiler/equations/equations.h"
#include "compiler/live/lookup.h"
#include "compiler/machine_file.h"
#include "compiler/report/report.h"
#include "compiler/system/toolchain.h"
#include "gui/panels/graph_diagram.h"
#include "gui/panels/plan_diagram.h"
#include "gui/parts/layout_picture.h"
#include "gui/parts/widgets.h"

enum {
    SKETCH_SIZE = 48,
    MOST_CROSSINGS = 40,
    MOST_REASONS = 5,
};

struct _TsPlanPanel {
    TsPanel parent;
    GtkBox *content;
    GtkDropDown *machines;
    GtkButton *directives;
    GtkListBox *crossings;    /* in the content; or NULL */
    GPtrArray *machine_names; /* interned, as in the drop-down; NULL is the subject's own */
    TsOverview *shown;
    guint shown_revision;
};

G_DEFINE_FINAL_TYPE(TsPlanPanel, ts_plan_panel, TS_TYPE_PANEL)

static TsModel *model_of(TsPlanPanel *panel)
{
    return ts_panel_model(TS_PANEL(panel));
}

/* ---- Machines ---- */

static void offer_machine(TsPlanPanel *panel, const char *path)
{
    g_autofree char *name =
        path != NULL ? g_filename_display_basename(path) : g_strdup("Default machine");
    g_auto(GStrv) parts = g_strsplit(name, ".machine", 2);
    g_ptr_array_add(panel->machine_names, (gpointer)path);
    gtk_string_list_append(GTK_STRING_LIST(gtk_drop_down_get_model(panel->machines)), parts[0]);
}

static void show_machine(TsPlanPanel *panel)
{
    guint position = 0;
    g_ptr_array_find(panel->machine_names, model_of(panel)->scenario.machine_name, &position);
    gtk_drop_down_set_selected(panel->machines, position);
}

static void use_machine(TsPlanPanel *panel, const char *path)
{
    g_autoptr(GError) error = NULL;
    TsScenario scenario = model_of(panel)->scenario;
    scenario.machine_name = path;
    if (path != NULL && !ts_machine_read(path, &scenario.machine, &error)) {
        ts_model_fail(model_of(panel), "%s", error->message);
        show_machine(panel);
        return;
    }
    if (!g_ptr_array_find(panel->machine_names, path, NULL)) {
        offer_machine(panel, path);
    }
    ts_model_set_scenario(model_of(panel), &scenario);
}

static void choose_machine(TsPlanPanel *panel)
{
    guint position = gtk_drop_down_get_selected(panel->machines);
    if (model_of(panel) != NULL && position < panel->machine_names->len &&
        panel->machine_names->pdata[position] != model_of(panel)->scenario.machine_name) {
        use_machine(panel, panel->machine_names->pdata[position]);
    }
}

static void open_machine(GListModel *files, gpointer panel)
{
    g_autoptr(GFile) file = g_list_model_get_item(files, 0);
    use_machine(panel, ts_intern(g_file_peek_path(file)));
}

static void ask_for_machine(TsPlanPanel *panel)
{
    ts_choose_files(GTK_WIDGET(panel), "Open a Machine File", GTK_FILE_CHOOSER_ACTION_OPEN, NULL,
                    open_machine, panel);
}

/* ---- Redistributions ---- */

typedef struct Sketched {
    TsCrossing crossing;
    int rank_count;
} Sketched;

static void draw_crossing(GtkDrawingArea *area, cairo_t *cairo, int width G_GNUC_UNUSED, int height,
                          gpointer data)
{
    const Sketched *sketched = data;
    int top = (height - SKETCH_SIZE) / 2;
    ts_crossing_draw((TsCanvas){GTK_WIDGET(area), cairo}, &sketched->crossing, sketched->rank_count,
                     (TsSpot){0.5, top + 0.5}, SKETCH_SIZE);
}

static GtkWidget *crossing_row_new(TsArena *arena, const TsCrossing *crossing, int rank_count)
{
    GtkWidget *picture =
        ts_picture_new("The layouts before and after", SKETCH_SIZE + 2, draw_crossing,
                       g_memdup2(&(Sketched){*crossing, rank_count}, sizeof(Sketched)), g_free);
    gtk_widget_set_size_request(picture, 2 * SKETCH_SIZE + 28, -1);
    GtkBox *words = ts_box_new(GTK_ORIENTATION_VERTICAL, 1);
    g_autofree char *file =
        g_filename_display_basename(crossing->location.file != NULL ? crossing->location.file : "");
    ts_box_add_text(words, NULL, "%s", ts_crossing_title(arena, crossing));
    ts_box_add_text(words, "caption", "%s",
                    ts_sentence(arena, ts_arena_printf(arena, "%s of %s", crossing->moment, file)));
    ts_box_add_text(words, "caption", "%s", ts_crossing_figures(arena, crossing));
    GtkBox *row = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    gtk_widget_add_css_class(GTK_WIDGET(row), "crossing");
    gtk_box_append(row, picture);
    gtk_box_append(row, GTK_WIDGET(words));
    return GTK_WIDGET(row);
}

static void choose_crossing(TsPlanPanel *panel, GtkListBoxRow *row)
{
    int number = row != NULL ? gtk_list_box_row_get_index(row) : -1;
    if (number >= 0 && number != model_of(panel)->chosen_crossing) {
        ts_model_choose_crossing(model_of(panel), number);
        ts_model_reveal(model_of(panel), panel->shown->crossings.items[number].location);
    }
}

static void show_chosen_crossing(TsPlanPanel *panel)
{
    int number = model_of(panel)->chosen_crossing;
    GtkListBoxRow *row = panel->crossings != NULL && number >= 0
                             ? gtk_list_box_get_row_at_index(panel->crossings, number)
                             : NULL;
    if (row != NULL && !gtk_list_box_row_is_selected(row)) {
        gtk_list_box_select_row(panel->crossings, row);
        gtk_widget_grab_focus(GTK_WIDGET(row));
    }
}

static void add_crossings(TsPlanPanel *panel, TsArena *arena, const TsLayoutPlan *plan)
{
    ts_box_add_text(panel->content, "section", "Redistributions");
    if (panel->shown->crossings.count == 0) {
        ts_box_add_text(panel->content, "dim-label", "None: each array keeps its layout.");
        return;
    }
    panel->crossings = GTK_LIST_BOX(gtk_list_box_new());
    gtk_widget_add_css_class(GTK_WIDGET(panel->crossings), "boxed-list");
    ts_widget_name(GTK_WIDGET(panel->crossings), "Redistributions");
    for (int index = 0; index < MIN(panel->shown->crossings.count, MOST_CROSSINGS); index++) {
        gtk_list_box_append(
            panel->crossings,
            crossing_row_new(arena, &panel->shown->crossings.items[index], plan->ranks));
    }
    g_signal_connect_swapped(panel->crossings, "row-selected", G_CALLBACK(choose_crossing), panel);
    gtk_box_append(panel->content, GTK_WIDGET(panel->crossings));
    if (plan->static_seconds > plan->seconds && model_of(panel)->scenario.pin_count == 0) {
        ts_box_add_text(panel->content, "dim-label", "The best plan without any would take %s.",
                        ts_seconds_text(arena, plan->static_seconds));
    }
}

/* ---- The plan ---- */

static void drop_pins(TsPlanPanel *panel)
{
    TsScenario scenario = model_of(panel)->scenario;
    scenario.pin_count = 0;
    ts_model_set_scenario(model_of(panel), &scenario);
}

static void add_prediction(TsPlanPanel *panel, TsArena *arena, const TsLayoutPlan *plan)
{
    int pin_count = model_of(panel)->scenario.pin_count;
    GtkBox *heading = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_widget_set_hexpand(ts_box_add_text(heading, "title-4", "Predicted: %s on %d rank%s",
                                           ts_seconds_text(arena, plan->seconds), plan->ranks,
                                           plan->ranks == 1 ? "" : "s"),
                           TRUE);
    if (pin_count > 0) {
        GtkWidget *unpin = gtk_button_new_with_label(pin_count == 1 ? "Unpin" : "Unpin All");
        g_signal_connect_swapped(unpin, "clicked", G_CALLBACK(drop_pins), panel);
        gtk_box_append(heading, unpin);
    }
    gtk_box_append(panel->content, GTK_WIDGET(heading));
    ts_box_add_text(panel->content, "dim-label",
                    "%.1f times as fast as one process, with %s of arrays a rank.",
                    plan->seconds > 0 ? plan->sequential_seconds / plan->seconds : 1,
                    ts_report_bytes(arena, plan->bytes_per_rank));
}

static void add_reasons(TsPlanPanel *panel, const TsLayoutPlan *plan)
{
    int count = 0;
    TS_FOR_EACH (array, plan->arrays) {
        if (array.reason != NULL && ++count <= MOST_REASONS) {
            if (count == 1) {
                ts_box_add_text(panel->content, "section", "Replicated");
            }
            ts_box_add_text(panel->content, NULL, "`%s`, because %s.", array.layout.name,
                            array.reason);
        }
    }
    if (count > MOST_REASONS) {
        ts_box_add_text(panel->content, "dim-label", "And %d more.", count - MOST_REASONS);
    }
    ts_box_add_sentences(panel->content, "dim-label", plan->doubts);
}

static void show_graph(TsPlanPanel *panel)
{
    ts_box_add_text(panel->content, "title-4", "Dependence Graph");
    ts_box_add_text(panel->content, "dim-label",
                    "An arrow leads to what an equation needs: solid at a constant offset, dashed "
                    "at an affine one, dotted where only the run tells.");
    gtk_box_append(panel->content, ts_graph_diagram_new(model_of(panel), panel->shown->snapshot));
}

static void show_plan(TsPlanPanel *panel)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    const TsLayoutPlan *plan = ts_snapshot_value(panel->shown->snapshot, TS_FACT_PLAN, "");
    if (panel->shown->has_errors) {
        ts_box_add_text(panel->content, "dim-label",
                        "The plan comes once the program has no errors.");
        return;
    }
    bool has_equations = ts_snapshot_equations(panel->shown->snapshot) != NULL;
    gtk_widget_set_visible(GTK_WIDGET(panel->directives), !has_equations);
    if (has_equations) {
        show_graph(panel);
        return;
    }
    if (plan->refusal != NULL) {
        ts_box_add_text(panel->content, NULL,
                        "Tessera chooses no layouts for this program, because %s.", plan->refusal);
    }
    if (plan->ranks == 0) {
        return;
    }
    gtk_button_set_label(panel->directives,
                         plan->is_automatic ? "Write as Directives…" : "Find a Better Plan…");
    add_prediction(panel, arena, plan);
    if (plan->arrays.count == 0) {
        ts_box_add_text(panel->content, NULL,
                        "No array is large enough to gain from being distributed.");
        return;
    }
    add_crossings(panel, arena, plan);
    ts_box_add_text(panel->content, "section", "Phases");
    ts_box_add_text(panel->content, "dim-label",
                    plan->is_automatic
                        ? "The line joins the chosen layouts. Click another to pin it."
                        : "The program’s directives fix these layouts.");
    gtk_box_append(panel->content, ts_plan_diagram_new(model_of(panel), panel->shown));
    add_reasons(panel, plan);
}

static void clear(TsPlanPanel *panel)
{
    if (panel->crossings != NULL) {
        g_signal_handlers_disconnect_by_data(g_steal_pointer(&panel->crossings), panel);
    }
    ts_box_clear(panel->content);
    g_clear_pointer(&panel->shown, ts_overview_unref);
}

static void update(TsPanel *base)
{
    TsPlanPanel *panel = TS_PLAN_PANEL(base);
    const TsModel *model = ts_panel_model(base);
    TsOverview *overview = ts_model_current(model, TS_STAGE_LAYOUTS);
    gtk_widget_set_sensitive(GTK_WIDGET(panel->content), overview != NULL);
    show_machine(panel);
    if (overview != NULL && panel->shown_revision != model->revision) {
        clear(panel);
        panel->shown = ts_overview_ref(overview);
        panel->shown_revision = model->revision;
        show_plan(panel);
    } else if (overview == NULL && (model->overview == NULL || panel->shown == NULL)) {
        clear(panel);
        gtk_box_append(panel->content, ts_waiting_new("Planning…"));
    }
    show_chosen_crossing(panel);
}

static void attach(TsPanel *panel)
{
    g_signal_connect_object(ts_panel_model(panel), "crossing-chosen",
                            G_CALLBACK(show_chosen_crossing), panel,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void finalize(GObject *object)
{
    TsPlanPanel *panel = TS_PLAN_PANEL(object);
    g_ptr_array_unref(panel->machine_names);
    g_clear_pointer(&panel->shown, ts_overview_unref);
    G_OBJECT_CLASS(ts_plan_panel_parent_class)->finalize(object);
}

static void ts_plan_panel_class_init(TsPlanPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    TS_PANEL_CLASS(class)->attach = attach;
    TS_PANEL_CLASS(class)->update = update;
    gtk_widget_class_set_template_from_resource(widget_class, "/tessera/panels/plan_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, TsPlanPanel, content);
    gtk_widget_class_bind_template_child(widget_class, TsPlanPanel, machines);
    gtk_widget_class_bind_template_child(widget_class, TsPlanPanel, directives);
    gtk_widget_class_bind_template_callback(widget_class, choose_machine);
    gtk_widget_class_bind_template_callback(widget_class, ask_for_machine);
}

static void ts_plan_panel_init(TsPlanPanel *panel)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    panel->machine_names = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(panel));
    gtk_drop_down_set_model(panel->machines, G_LIST_MODEL(names));
    offer_machine(panel, NULL);
    TsNames supplied = ts_toolchain_files(arena, "machines", ".machine");
    TS_FOR_EACH (path, supplied) {
        offer_machine(panel, path);
    }
}

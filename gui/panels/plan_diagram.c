/* The diagram is a grid of buttons, over a drawing of the chosen path. */
#include "gui/panels/plan_diagram.h"

#include "compiler/live/lookup.h"
#include "gui/model/panel.h"
#include "gui/parts/canvas.h"
#include "gui/parts/widgets.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PHASES = 12,
    MOST_CANDIDATES = 3,
};

static const double least_share = 0.004;

typedef struct Diagram {
    TsModel *model;
    const TsOverview *overview;
    TsArena *arena;
    GtkGrid *grid;
    GPtrArray *path; /* the chosen buttons */
} Diagram;

static void toggle_pin(GtkButton *button, TsModel *model)
{
    const char *pin = g_object_get_data(G_OBJECT(button), "pin");
    gsize subject_length = strcspn(pin, "=") + 1;
    TsScenario scenario = model->scenario;
    bool was_pinned = false;
    scenario.pin_count = 0;
    for (int index = 0; index < model->scenario.pin_count; index++) {
        const char *other = model->scenario.pins[index];
        was_pinned |= other == pin;
        if (strncmp(other, pin, subject_length) != 0) {
            scenario.pins[scenario.pin_count++] = other;
        }
    }
    if (!was_pinned && scenario.pin_count < TS_MOST_PINS) {
        scenario.pins[scenario.pin_count++] = pin;
    }
    ts_model_set_scenario(model, &scenario);
}

static bool is_pinned(const TsScenario *scenario, const char *pin)
{
    return ts_names_contain(&(TsNames){(const char **)scenario->pins, scenario->pin_count, 0}, pin);
}

/* A long one, as (*,*,BLOCK,BLOCK), becomes (*,*,B,B). The tooltip has it whole. */
static const char *shortened(TsArena *arena, const char *layout)
{
    static const gsize longest = sizeof "(BLOCK,BLOCK)" - 1;
    g_autoptr(GString) text = g_string_new(layout);
    if (text->len > longest) {
        g_string_replace(text, "BLOCK", "B", 0);
        g_string_replace(text, "CYCLIC", "C", 0);
    }
    return ts_arena_string(arena, text->str);
}

static GtkWidget *candidate_new(const Diagram *diagram, const TsPlannedPhase *phase,
                                TsRunnerUp candidate)
{
    TsArena *arena = diagram->arena;
    const char *pin = ts_pin_text(phase->procedure, phase->span, candidate.layout);
    const char *time = ts_seconds_text(arena, candidate.seconds);
    bool has_pin = is_pinned(&diagram->model->scenario, pin);
    GtkBox *face = ts_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(face,
                   g_object_new(GTK_TYPE_LABEL, "label", shortened(arena, candidate.layout.layout),
                                "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
    gtk_box_append(face, g_object_new(GTK_TYPE_LABEL, "label",
                                      has_pin ? ts_arena_printf(arena, "%s, pinned", time) : time,
                                      "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    const char *account = ts_arena_printf(
        arena, "`%s` as %s in `%s` takes %s. %s", candidate.layout.name, candidate.layout.layout,
        phase->procedure, time,
        candidate.reason != NULL ? ts_arena_printf(arena, "It lost, as %s.", candidate.reason)
                                 : "It is the plan’s.");
    g_autofree char *tooltip = ts_markup_from_text(account);
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "child", face, "tooltip-markup", tooltip, NULL);
    ts_widget_name(button, ts_arena_printf(arena, "%s %s in %s", has_pin ? "Unpin" : "Pin",
                                           candidate.layout.layout, phase->procedure));
    gtk_widget_add_css_class(button, "candidate");
    if (candidate.reason == NULL) {
        gtk_widget_add_css_class(button, "chosen");
        g_ptr_array_add(diagram->path, button);
    }
    if (has_pin) {
        gtk_widget_add_css_class(button, "pinned");
    }
    if (phase->runners_up.count > 0) {
        g_object_set_data(G_OBJECT(button), "pin", (gpointer)pin);
        g_signal_connect_object(button, "clicked", G_CALLBACK(toggle_pin), diagram->model, 0);
    } else {
        gtk_widget_set_focusable(button, FALSE);
    }
    return button;
}

static int compare_layouts(const void *first, const void *second)
{
    return strcmp(((const TsRunnerUp *)first)->layout.layout,
                  ((const TsRunnerUp *)second)->layout.layout);
}

/* Sorting keeps a layout in its column from row to row, so that the path bends where it changes. */
static void add_phase(const Diagram *diagram, const TsPlannedPhase *phase, int row)
{
    TsRunnerUp candidates[MOST_CANDIDATES] = {{ts_phase_main_layout(phase), phase->seconds, NULL}};
    int count = 1;
    for (; count < MOST_CANDIDATES && count <= phase->runners_up.count; count++) {
        candidates[count] = phase->runners_up.items[count - 1];
    }
    TsLocation place = ts_snapshot_locate(diagram->overview->snapshot, phase->span);
    const char *title = ts_arena_printf(diagram->arena, "%s\nline %d, `%s`", phase->procedure,
                                        place.line, candidates[0].layout.name);
    GtkWidget *link = ts_link_new(diagram->model, title, place);
    gtk_widget_add_css_class(link, "caption");
    gtk_grid_attach(diagram->grid, link, 0, row, 1, 1);
    qsort(candidates, (size_t)count, sizeof *candidates, compare_layouts);
    for (int column = 0; column < count; column++) {
        gtk_grid_attach(diagram->grid, candidate_new(diagram, phase, candidates[column]),
                        column + 1, row, 1, 1);
    }
}

static void draw_path(GtkDrawingArea *area, cairo_t *cairo, int width G_GNUC_UNUSED,
                      int height G_GNUC_UNUSED, gpointer data)
{
    const GPtrArray *path = data;
    TsCanvas canvas = {GTK_WIDGET(area), cairo};
    graphene_rect_t above = {0};
    ts_canvas_colour(canvas, TS_COLOUR_BLUE, 1);
    cairo_set_line_width(cairo, 2.5);
    for (guint index = 0; index < path->len; index++) {
        graphene_rect_t own;
        if (!gtk_widget_compute_bounds(path->pdata[index], GTK_WIDGET(area), &own)) {
            return;
        }
        TsSpot from = {above.origin.x + above.size.width / 2, above.origin.y + above.size.height};
        TsSpot to = {own.origin.x + own.size.width / 2, own.origin.y};
        if (index > 0) {
            cairo_move_to(cairo, from.x, from.y);
            cairo_curve_to(cairo, from.x, to.y, to.x, from.y, to.x, to.y);
            cairo_stroke(cairo);
        }
        above = own;
    }
}

static double weight_of(const TsLayoutPlan *plan, const TsPlannedPhase *phase)
{
    return MAX(phase->seconds / plan->seconds,
               phase->sequential_seconds / plan->sequential_seconds);
}

static bool is_shown(const TsLayoutPlan *plan, const TsPlannedPhase *phase)
{
    int heavier_count = 0;
    double weight = weight_of(plan, phase);
    for (int index = 0; weight >= least_share && index < plan->phases.count; index++) {
        heavier_count += weight_of(plan, &plan->phases.items[index]) > weight;
    }
    return weight >= least_share && heavier_count < MOST_PHASES;
}

GtkWidget *ts_plan_diagram_new(TsModel *model, const TsOverview *overview)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    const TsLayoutPlan *plan = ts_snapshot_value(overview->snapshot, TS_FACT_PLAN, "");
    Diagram diagram = {model, overview, arena,
                       g_object_new(GTK_TYPE_GRID, "row-spacing", 16, "column-spacing", 4,
                                    "column-homogeneous", TRUE, NULL),
                       g_ptr_array_new()};
    int row = 0;
    TS_FOR_EACH (phase, plan->phases) {
        if (row < MOST_PHASES && is_shown(plan, &phase)) {
            add_phase(&diagram, &phase, row++);
        }
    }
    GtkOverlay *overlay = g_object_new(GTK_TYPE_OVERLAY, "child",
                                       ts_picture_new("The chosen path", 0, draw_path, diagram.path,
                                                      (GDestroyNotify)g_ptr_array_unref),
                                       NULL);
    gtk_overlay_add_overlay(overlay, GTK_WIDGET(diagram.grid));
    gtk_overlay_set_measure_overlay(overlay, GTK_WIDGET(diagram.grid), TRUE);
    return GTK_WIDGET(overlay);
}

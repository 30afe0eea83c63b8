/* A column of cards, over a drawing of the edges as arcs: those that go down are on the left, and
 * those that close a cycle are on the right. */
#include "gui/panels/graph_diagram.h"

#include "compiler/equations/equations.h"
#include "compiler/live/lookup.h"
#include "gui/model/panel.h"
#include "gui/parts/canvas.h"
#include "gui/parts/widgets.h"

#include <math.h>

enum {
    MOST_CARDS = 60,
    MOST_NEEDS = 6,
    LEFT_MARGIN = 44,
    RIGHT_MARGIN = 28,
    END_OFFSET = 12, /* of an arc's ends from the middle of their cards */
};

/* Between two cards, by their rows. It stands for all the edges between them. */
typedef struct Arc {
    int from;
    int to;
    TsShift shift;
} Arc;

typedef struct Drawing {
    GtkWidget *cards[MOST_CARDS];
    int card_count;
    TS_LIST(Arc) arcs;
    TsArena *arena;
} Drawing;

static void free_drawing(gpointer data)
{
    ts_arena_free(((Drawing *)data)->arena);
}

static void draw_arc(TsCanvas canvas, const Drawing *drawing, Arc arc)
{
    static const double dashes[][2] = {[TS_SHIFT_AFFINE] = {7, 4}, [TS_SHIFT_RUN_TIME] = {2, 3}};
    graphene_rect_t from;
    graphene_rect_t to;
    if (!gtk_widget_compute_bounds(drawing->cards[arc.from], canvas.widget, &from) ||
        !gtk_widget_compute_bounds(drawing->cards[arc.to], canvas.widget, &to)) {
        return;
    }
    bool goes_down = arc.to > arc.from;
    double x = goes_down ? from.origin.x - 1 : from.origin.x + from.size.width + 1;
    double room = (goes_down ? LEFT_MARGIN : RIGHT_MARGIN) - 4;
    double bend = room * (1 - pow(0.6, abs(arc.to - arc.from) + (goes_down ? 0 : 2)));
    double offset = arc.to == arc.from ? -END_OFFSET : END_OFFSET;
    offset = arc.to < arc.from ? -2 * END_OFFSET : offset;
    ts_canvas_colour(canvas, goes_down ? TS_COLOUR_INK : TS_COLOUR_BLUE, goes_down ? 0.7 : 1);
    cairo_set_dash(canvas.cairo, dashes[arc.shift], arc.shift == TS_SHIFT_CONSTANT ? 0 : 2, 0);
    ts_canvas_arrow(canvas, (TsSpot){x, from.origin.y + from.size.height / 2 + offset},
                    (TsSpot){x, to.origin.y + to.size.height / 2 - offset},
                    arc.to == arc.from ? bend : -bend);
}

static void draw_arcs(GtkDrawingArea *area, cairo_t *cairo, int width G_GNUC_UNUSED,
                      int height G_GNUC_UNUSED, gpointer data)
{
    const Drawing *drawing = data;
    cairo_set_line_width(cairo, 1.5);
    TS_FOR_EACH (arc, drawing->arcs) {
        draw_arc((TsCanvas){GTK_WIDGET(area), cairo}, drawing, arc);
    }
}

static GtkWidget *card_new(TsModel *model, const TsSnapshot *snapshot, const TsEquation *equation)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    const TsEquations *program = ts_snapshot_equations(snapshot);
    const char *name = ts_equation_label(arena, program, equation);
    const char *region = ts_equation_region(arena, program, equation);
    GtkBox *face = ts_box_new(GTK_ORIENTATION_VERTICAL, 1);
    ts_box_add_text(face, "heading", "%s", name);
    if (*region != '\0') {
        ts_box_add_text(face, "caption", "For %s.", region);
    }
    ts_box_add_text(face, "caption", "%s",
                    ts_sentence(arena, ts_equation_schedule(arena, program, equation)));
    TsNames needs = ts_equation_needs(arena, program, equation);
    for (int index = 0; index < MIN(needs.count, MOST_NEEDS); index++) {
        gtk_widget_add_css_class(ts_box_add_text(face, "caption", "Needs %s.", needs.items[index]),
                                 "dim-label");
    }
    if (needs.count > MOST_NEEDS) {
        ts_box_add_text(face, "caption", "And %d more.", needs.count - MOST_NEEDS);
    }
    GtkWidget *card = ts_link_new(model, name, ts_snapshot_locate(snapshot, equation->span));
    gtk_button_set_child(GTK_BUTTON(card), GTK_WIDGET(face));
    const char *styles[] = {"equation", equation->plan->knot->is_static ? "loops" : "tasks", NULL};
    g_object_set(card, "css-classes", styles, "halign", GTK_ALIGN_FILL, NULL);
    ts_widget_name(card, ts_arena_printf(arena, "Equation %s", name));
    return card;
}

/* `rows` has a node's row plus one, or 0 if it is not shown. */
static void add_arcs(Drawing *drawing, const TsEquations *program, const int *rows)
{
    TS_FOR_EACH (demand, program->demands) {
        Arc arc = {rows[demand->from->plan->number] - 1, rows[demand->to->plan->number] - 1,
                   demand->shift};
        bool is_new = arc.from >= 0 && arc.to >= 0;
        TS_FOR_EACH (other, drawing->arcs) {
            if (other.from == arc.from && other.to == arc.to) {
                drawing->arcs.items[other_index].shift = MAX(other.shift, arc.shift);
                is_new = false;
            }
        }
        if (is_new) {
            TS_PUSH(drawing->arena, &drawing->arcs, arc);
        }
    }
}

GtkWidget *ts_graph_diagram_new(TsModel *model, const TsSnapshot *snapshot)
{
    const TsEquations *program = ts_snapshot_equations(snapshot);
    TsArena *arena = ts_arena_new();
    Drawing *drawing = TS_NEW(arena, Drawing);
    drawing->arena = arena;
    int *rows = ts_arena_allocate(arena, (gsize)program->nodes.count * sizeof *rows);
    GtkBox *column = ts_box_new(GTK_ORIENTATION_VERTICAL, 4);
    g_object_set(column, "margin-start", LEFT_MARGIN, "margin-end", RIGHT_MARGIN, NULL);
    for (int index = program->knots.count - 1; index >= 0 && drawing->card_count < MOST_CARDS;
         index--) {
        const TsKnot *knot = program->knots.items[index];
        gtk_widget_set_margin_top(ts_box_add_text(column, "caption-heading", "Component %d: %s",
                                                  index + 1,
                                                  ts_knot_parallelism(arena, program, knot)),
                                  8);
        TS_FOR_EACH (equation, knot->equations) {
            if (drawing->card_count < MOST_CARDS) {
                drawing->cards[drawing->card_count] = card_new(model, snapshot, equation);
                gtk_box_append(column, drawing->cards[drawing->card_count]);
                rows[equation->plan->number] = ++drawing->card_count;
            }
        }
    }
    if (drawing->card_count < program->nodes.count) {
        ts_box_add_text(column, "dim-label", "`tessera plan` lists the other %d.",
                        program->nodes.count - drawing->card_count);
    }
    add_arcs(drawing, program, rows);
    GtkOverlay *overlay =
        g_object_new(GTK_TYPE_OVERLAY, "child",
                     ts_picture_new("The demands", 0, draw_arcs, drawing, free_drawing), NULL);
    gtk_overlay_add_overlay(overlay, GTK_WIDGET(column));
    gtk_overlay_set_measure_overlay(overlay, GTK_WIDGET(column), TRUE);
    return GTK_WIDGET(overlay);
}

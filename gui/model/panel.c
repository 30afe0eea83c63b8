/* When a panel updates. */
#include "gui/model/panel.h"

#include "gui/parts/widgets.h"

typedef struct TsPanelPrivate {
    TsModel *model;
} TsPanelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TsPanel, ts_panel, GTK_TYPE_BOX)

TsModel *ts_panel_model(TsPanel *panel)
{
    return ((TsPanelPrivate *)ts_panel_get_instance_private(panel))->model;
}

static void update_if_seen(TsPanel *panel)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(panel)) && ts_panel_model(panel) != NULL &&
        TS_PANEL_GET_CLASS(panel)->update != NULL) {
        TS_PANEL_GET_CLASS(panel)->update(panel);
    }
}

void ts_panel_attach(TsPanel *panel, TsModel *model)
{
    const TsPanelClass *class = TS_PANEL_GET_CLASS(panel);
    ((TsPanelPrivate *)ts_panel_get_instance_private(panel))->model = g_object_ref(model);
    g_signal_connect_object(model, "changed", G_CALLBACK(update_if_seen), panel, G_CONNECT_SWAPPED);
    if (class->follows_cursor) {
        g_signal_connect_object(model, "moved", G_CALLBACK(update_if_seen), panel,
                                G_CONNECT_SWAPPED);
    }
    if (class->attach != NULL) {
        class->attach(panel);
    }
}

static void finalize(GObject *object)
{
    TsPanelPrivate *private = ts_panel_get_instance_private(TS_PANEL(object));
    g_clear_object(&private->model);
    G_OBJECT_CLASS(ts_panel_parent_class)->finalize(object);
}

static void ts_panel_class_init(TsPanelClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void ts_panel_init(TsPanel *panel)
{
    gtk_orientable_set_orientation(GTK_ORIENTABLE(panel), GTK_ORIENTATION_VERTICAL);
    g_signal_connect_after(panel, "map", G_CALLBACK(update_if_seen), NULL);
}

static void follow_link(GtkButton *button, TsModel *model)
{
    ts_model_reveal(model, *(const TsLocation *)g_object_get_data(G_OBJECT(button), "target"));
}

GtkWidget *ts_link_new(TsModel *model, const char *text, TsLocation target)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", ts_line_label_new(text, NULL),
                                     "has-frame", FALSE, NULL);
    gtk_widget_add_css_class(button, "place");
    ts_widget_name(button, text);
    g_object_set_data_full(G_OBJECT(button), "target", g_memdup2(&target, sizeof target), g_free);
    g_signal_connect_object(button, "clicked", G_CALLBACK(follow_link), model, 0);
    return button;
}

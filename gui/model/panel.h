/* A column of widgets that shows something of the model, and is brought up to date only while it
 * can be seen. */
#pragma once

#include "gui/model/model.h"

#include <adwaita.h>

#define TS_TYPE_PANEL (ts_panel_get_type())
G_DECLARE_DERIVABLE_TYPE(TsPanel, ts_panel, TS, PANEL, GtkBox)

struct _TsPanelClass {
    GtkBoxClass parent_class;
    void (*attach)(TsPanel *panel); /* once it has its model; may be NULL */
    /* When it comes into sight, and when the model may have changed; may be NULL. */
    void (*update)(TsPanel *panel);
    bool follows_cursor;
};

void ts_panel_attach(TsPanel *panel, TsModel *model);
TsModel *ts_panel_model(TsPanel *panel);
/* A button that reveals a place. */
GtkWidget *ts_link_new(TsModel *model, const char *text, TsLocation target);

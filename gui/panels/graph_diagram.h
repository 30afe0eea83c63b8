/* The dependence graph of equations, with the result at the top. Each node is a card with its
 * schedule; a click on it reveals the equation. */
#pragma once

#include "engines/equations/equations.h"
#include "gui/model/model.h"

/* It keeps nothing of the snapshot. */
GtkWidget *ts_graph_diagram_new(TsModel *model, const TsSnapshot *snapshot);

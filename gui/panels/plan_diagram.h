/* The costliest phases, each with the layouts that were tried for its main array. A line joins the
 * chosen ones. A click pins a layout, and another lets it go. */
#pragma once

#include "engines/distribution/plan.h"
#include "gui/model/model.h"

/* It keeps nothing of the overview. */
GtkWidget *ts_plan_diagram_new(TsModel *model, const TsOverview *overview);

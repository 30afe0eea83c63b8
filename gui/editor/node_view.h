/* The node program of the file at the cursor. A line of either selects its counterpart. */
#pragma once

#include "gui/model/panel.h"

#define TS_TYPE_NODE_VIEW (ts_node_view_get_type())
G_DECLARE_FINAL_TYPE(TsNodeView, ts_node_view, TS, NODE_VIEW, TsPanel)

/* The editor: a tab for each file that has been revealed. */
#pragma once

#include "gui/editor/page.h"
#include "gui/model/panel.h"

#define TS_TYPE_TABS (ts_tabs_get_type())
G_DECLARE_FINAL_TYPE(TsTabs, ts_tabs, TS, TABS, TsPanel)

/* The selected one; or NULL. */
TsPage *ts_tabs_page(const TsTabs *tabs);
void ts_tabs_close_page(TsTabs *tabs);
/* Opens the list of the program's files. */
void ts_tabs_offer_files(TsTabs *tabs);

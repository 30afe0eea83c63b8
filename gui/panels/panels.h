/* The panels beside the editor. */
#pragma once

#include "gui/model/panel.h"
#include "gui/model/runner.h"

/* Procedures and loops, with their shares of the time. */
#define TS_TYPE_OUTLINE_PANEL (ts_outline_panel_get_type())
G_DECLARE_FINAL_TYPE(TsOutlinePanel, ts_outline_panel, TS, OUTLINE_PANEL, TsPanel)

/* Errors and obstacles, and the remedies of the selected one. */
#define TS_TYPE_OBSTACLES_PANEL (ts_obstacles_panel_get_type())
G_DECLARE_FINAL_TYPE(TsObstaclesPanel, ts_obstacles_panel, TS, OBSTACLES_PANEL, TsPanel)

/* Who owns the array at the cursor, and what the statement there sends. */
#define TS_TYPE_LAYOUTS_PANEL (ts_layouts_panel_get_type())
G_DECLARE_FINAL_TYPE(TsLayoutsPanel, ts_layouts_panel, TS, LAYOUTS_PANEL, TsPanel)

/* The phases with their candidate layouts, and the redistributions. */
#define TS_TYPE_PLAN_PANEL (ts_plan_panel_get_type())
G_DECLARE_FINAL_TYPE(TsPlanPanel, ts_plan_panel, TS, PLAN_PANEL, TsPanel)

/* How to run the program, and what it prints. */
#define TS_TYPE_RUN_PANEL (ts_run_panel_get_type())
G_DECLARE_FINAL_TYPE(TsRunPanel, ts_run_panel, TS, RUN_PANEL, TsPanel)

/* The panel shows that runner's commands. */
void ts_run_panel_watch(TsRunPanel *panel, TsRunner *runner);
/* `command` is "build", "run", "profile" or "verify". It takes the files as they are saved. */
void ts_run_panel_start(TsRunPanel *panel, const char *command);

/* The stored runs. */
#define TS_TYPE_PROFILE_PANEL (ts_profile_panel_get_type())
G_DECLARE_FINAL_TYPE(TsProfilePanel, ts_profile_panel, TS, PROFILE_PANEL, TsPanel)

/* Reads the store again, and shows its latest run. */
void ts_profile_panel_reload(TsProfilePanel *panel);

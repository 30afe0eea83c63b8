/* What the reader of the command line and the table of options share. */
#pragma once

#include "compiler/command_line.h"

/* Sets of commands. */
enum {
    TS_COMPILING = TS_COMMAND_BUILD | TS_COMMAND_RUN | TS_COMMAND_DEBUG | TS_COMMAND_PROFILE,
    TS_RUNNING = TS_COMMAND_RUN | TS_COMMAND_VERIFY | TS_COMMAND_DEBUG | TS_COMMAND_PROFILE,
    TS_EDITING = TS_COMMAND_GUI | TS_COMMAND_LSP,
    TS_REWRITING = TS_COMMAND_FIX | TS_COMMAND_TRANSFORM,
    TS_ANALYSING = TS_COMMAND_CHECK | TS_COMMAND_PLAN | TS_COMPILING | TS_RUNNING | TS_REWRITING,
};

const char *ts_command_name(TsCommand command);
/* One to a line. */
void ts_option_names_append(GString *words, TsCommand command);
/* The number of a stored run. */
bool ts_option_read_run(const char *text, int *run, GError **error);

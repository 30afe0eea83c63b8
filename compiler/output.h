/* What a command writes: diagnostics, dumps and files. */
#pragma once

#include "compiler/command_line.h"
#include "compiler/snapshot.h"
#include "engines/results.h"

/* To standard error, in colour if that is a terminal. */
void ts_output_diagnostic(TsSnapshot *snapshot, const TsDiagnostic *diagnostic);
/* Everything for `check`; for the other commands errors, warnings and a count of the obstacles. */
void ts_output_messages(const TsCommandLine *line, TsSnapshot *snapshot);
bool ts_output_print(const char *text, gsize length, GError **error);
bool ts_output_dump(TsSnapshot *snapshot, TsDumpRequest request, GError **error);

/* Fails if `path` cannot be written, or if writing it would destroy a source or another input. */
bool ts_output_check_path(const TsCommandLine *line, TsSnapshot *snapshot, const char *path,
                          GError **error);
bool ts_output_check_path_among(TsNames inputs, const char *path, GError **error);
/* Whether it is one of those files, under any name. */
bool ts_output_is_among(TsNames inputs, const char *path);
/* For what can be made again: it writes in place, and a failure leaves no part of a file. */
bool ts_output_write(const char *path, const char *text, GError **error);
bool ts_output_trace(const TsCommandLine *line, TsSnapshot *snapshot, GError **error);
/* Sets the error that `path` cannot be written, and returns false. */
bool ts_output_refuse(const char *path, const char *reason, GError **error);

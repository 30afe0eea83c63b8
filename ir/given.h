/* The facts that are given rather than derived: the options, and the text of each file. */
#pragma once

#include "ir/store.h"

enum {
    TS_MAXIMUM_FILE_MEGABYTES = 128,
};

/* gfortran's defaults, with no files. */
TsOptions ts_options_default(void);
/* Whether arrays are to be shared, or checked for that. */
bool ts_options_share(const TsOptions *options);
/* Those that hold for a file, which is interned. */
const TsOptions *ts_options_of_file(const TsOptions *options, const char *file);
/* The hindsight if there is any, else the measurements. */
const TsMeasurements *ts_options_latest_measurements(const TsOptions *options);
/* Shares nothing with `options` but interned strings. */
TsOptions *ts_options_copy(TsArena *arena, const TsOptions *options);
void ts_expansion_dump(const TsExpansion *expansion, GString *out);

/* These return unpublished facts, which hold copies of their arguments. */
TsFact *ts_given_options(const TsOptions *options);
/* `path` is interned. The text is that of `buffer` or, if that is NULL, read from disk. */
TsFact *ts_given_text(const char *path, GBytes *buffer);

gsize ts_byte_order_mark_size(const char *bytes, gsize size);
/* Reports a file that is unreadable, is not text, or has line ends that no parser reads. */
bool ts_text_check(const TsText *text, const char *path, TsDiagnostics *diagnostics);
/* The text of a file of settings, without a byte order mark, to be freed. The same faults fail. */
char *ts_text_read(const char *path, GError **error);
/* The program's file of equations, or NULL. */
const char *ts_options_equations_file(const TsOptions *options);
bool ts_file_holds_equations(const char *path);

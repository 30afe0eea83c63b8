/* What the steps from a node program to an executable share. Private to this folder.
 *
 * A function that returns a status gives the command's, or -1 with an error. */
#pragma once

#include "compiler/program/program.h"
#include "engines/results.h"

/* Neighbouring files of the node program that gfortran gets as one. */
typedef struct TsFileGroup {
    const char *source; /* that they stand for, or NULL */
    TsNames flags;      /* the user's */
    TS_LIST(TsNodeFile) files;
} TsFileGroup;

typedef struct TsMaking {
    const TsProgram *program;
    const TsCommandLine *line;
    const TsOptions *options; /* of the analysis */
    TsSnapshot *snapshot;
    TsArena *arena;
    TS_LIST(TsFileGroup) groups;
    const char *folder; /* temporary */
    const char *executable;
    TsNames objects;
} TsMaking;

/* ---- tools.c ---- */

void ts_making_add(const TsMaking *making, TsNames *arguments, const char *argument);
void ts_making_add_all(const TsMaking *making, TsNames *arguments, TsNames more);
const char *ts_making_absolute(const TsMaking *making, const char *path);
const char *ts_making_temporary_file(const TsMaking *making, const char *name);
/* gfortran's flags that come before the user's, and after them. */
TsNames ts_making_tuning_flags(const TsMaking *making);
TsNames ts_making_needed_flags(const TsMaking *making);
/* The wrapper, the tuning flags, and then the user's. */
TsNames ts_making_begin_command(const TsMaking *making, TsNames flags);
/* Prints gfortran's errors as Tessera's. `activity` is shown on a terminal meanwhile. */
int ts_making_run_tool(const TsMaking *making, TsNames arguments, const char *folder,
                       const char *activity, GError **error);

/* ---- compiling.c ---- */

void ts_making_group_files(TsMaking *making, const TsNodeProgram *program);
int ts_making_compile(TsMaking *making, GError **error);

/* ---- cache.c ---- */

/* Where what the command makes of the text is kept. NULL if it cannot be. */
const char *ts_cache_entry(const TsMaking *making, TsNames command, const char *text);
/* Brings the object and its module files to the build's folder, if they are there. */
bool ts_cache_fetch(const TsMaking *making, const char *entry, const char *object);
void ts_cache_keep(const TsMaking *making, const char *entry, const char *object, const char *text);

/* ---- linking.c ---- */

/* The user's objects, libraries, C files and flags that the link still needs. */
TsNames ts_making_link_inputs(const TsMaking *making);
/* The linker's flags that bring in parts of the runtime. */
TsNames ts_making_redirections(const TsMaking *making);
int ts_making_link(TsMaking *making, GError **error);

/* ---- bundle.c, makefile.c ---- */

/* The C files of a bundle, by their paths within it. */
typedef struct TsBundledC {
    TsNames sources;
    TsNames flags;
} TsBundledC;

/* Writes it to the folder that --emit names, replacing only what --emit wrote. */
bool ts_bundle_write(const TsMaking *making, GError **error);
const char *ts_makefile_text(const TsMaking *making, const TsBundledC *bundled);

/* A whole program: the sources that a command names, and those that its objects, archives and
 * module files hold. All of it lives in the arena of the command line, which is left unchanged. */
#pragma once

#include "compiler/command_line.h"
#include "compiler/program/record.h"
#include "compiler/workspace.h"

typedef struct TsSource {
    const char *path; /* unique in the program */
    TsNames flags;    /* gfortran's, all that hold for it, with paths from the present folder */
    TsOptions *options;
    TsNames compiler_flags; /* those that gfortran gets for its part of the node program */
    TsNames module_folders; /* where its USE statements look, in order */
    const TsRecord *record; /* NULL for a file that the command names */
    bool is_stale;          /* the files on disk are no longer what the record holds */
    const char *object;     /* the link argument that held nothing but this, or NULL */
} TsSource;

typedef struct TsProgram {
    const TsCommandLine *line;
    TsArena *arena;
    TsWorkspace *workspace;
    TS_LIST(TsSource *) sources;
    TsNames own_options; /* Tessera's own, from the command and from the records */
    TsNames system_folders;
    TsNames outside_uses; /* these two as in TsOptions */
    TsNames calling_back;
    TsNames clocks;
    TsMeasurements measurements;   /* from --use-profile */
    const TsSource *added_main;    /* where the real one is in C */
    TS_LIST(TsRecordText) buffers; /* what stands for files */
} TsProgram;

/* The sources that the command names, with nothing read yet. NULL with an error. */
TsProgram *ts_program_new(const TsCommandLine *line, GError **error);
void ts_program_free(TsProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsProgram, ts_program_free)

/* Adds the sources that the link and the module files hold. Returns a TsStatus after printing what
 * the linker said, or -1 with an error. */
int ts_program_complete(TsProgram *program, GError **error);
/* Adds a source whose flags have paths from the present folder. NULL with an error. */
TsSource *ts_program_add(TsProgram *program, const char *path, TsNames flags, GError **error);
/* NULL if no source has this path. */
const TsSource *ts_program_source(const TsProgram *program, const char *path);
bool ts_program_uses_openmp(const TsProgram *program);

TsOptions *ts_program_options(const TsProgram *program);
/* Gives a workspace the options and the buffers. */
void ts_program_install(const TsProgram *program, TsWorkspace *workspace);
TsSnapshot *ts_program_analyse(const TsProgram *program, TsGoal goal);
/* Goes as far as the forms of the files that the command names. */
TsSnapshot *ts_program_analyse_named(const TsProgram *program);
/* Makes the commands that the obstacles offer see the same program. */
void ts_program_name_in_commands(const TsCommandLine *line, TsSnapshot *snapshot);
/* Writes the project of a program, unless the user has taken the file over. */
bool ts_project_write(const TsProgram *program, const char *path, GError **error);

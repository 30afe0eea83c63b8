/* What a build system asks of tessera-fc, in gfortran's words. */
#pragma once

#include "compiler/program/program.h"

typedef enum TsStage {
    TS_STAGE_LINK,
    TS_STAGE_COMPILE,      /* -c */
    TS_STAGE_CHECK,        /* -fsyntax-only, -M: module files, but no object */
    TS_STAGE_PASS_THROUGH, /* preprocessing, and questions about the compiler */
    TS_STAGE_HELP,
    TS_STAGE_VERSION,
} TsStage;

typedef struct TsDependencyRequest {
    bool is_wanted;
    bool goes_to_output; /* -M, rather than -MD */
    bool has_phony_targets;
    const char *file; /* or NULL */
    TsNames targets;  /* as they are to be written */
} TsDependencyRequest;

/* Strings are interned, and lists live in the command line's arena. */
typedef struct TsRequest {
    TsStage stage;
    TsCommandLine *line; /* a `build`, with the Fortran files as its sources */
    TsNames arguments;   /* for the wrapper: all but Tessera's own options and the Fortran files */
    int other_input_count;
    const char *module_folder;
    TsDependencyRequest dependencies;
    bool compiles_c;
    bool wants_shared_library;
    bool wants_partial_link;
} TsRequest;

/* `arguments` ends with NULL and omits the program's name. NULL with an error. */
TsRequest *ts_request_parse(TsArena *arena, const char *const *arguments, GError **error);
/* A name as make wants it in a rule. */
const char *ts_make_quoted(const char *name);

/* Compiles or checks each Fortran file alone. Returns a TsStatus, or -1 with an error. */
int ts_request_compile(const TsRequest *request, GError **error);

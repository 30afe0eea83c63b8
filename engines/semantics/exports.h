/* The SYMBOLS fact: what other units can see of a module or an external procedure.
 *
 * A module lists only what it declares itself. What it passes on is found by following its USE
 * statements, so an edit to one module changes no other module's fact unless that mentions it. */
#pragma once

#include "engines/engine.h"
#include "ir/outline.h"

enum {
    TS_LETTER_COUNT = 26
};

typedef struct TsExport {
    const char *name;
    TsSymbol *symbol;
} TsExport;

typedef struct TsExports {
    const char *key;
    TsUnit *unit;        /* holds the symbols; NULL if there is no such module */
    const char *failure; /* why a module file that exists could not be read */
    bool is_incomplete;  /* an error may have hidden some of its names */

    /* Sorted. A generic may share its name with a type or a specific procedure. */
    TS_LIST(TsExport) names;
    TS_LIST(TsDeclaration *) uses;
    bool private_by_default;
    TsNames exceptions; /* sorted: the names whose access is not the default one */
    const char *roll;   /* of all `names`, and of the public ones; see ir/visible.h */
    const char *public_roll;
    const char *parent; /* the key of a submodule's host */
    TsType implicit[TS_LETTER_COUNT];
} TsExports;

/* The SYMBOLS key of a module that has no source in the program. */
const char *ts_exports_sourceless_key(const char *module);
/* The module that such a key names, or NULL for any other key. */
const char *ts_exports_sourceless_module(const char *key);

/* Empty exports, with a unit to hold the symbols of a module without source. */
TsExports *ts_exports_new_module(TsArena *arena, const char *module);
void ts_exports_add(TsArena *arena, TsExports *exports, const char *name, TsSymbol *symbol);
void ts_exports_sort(TsExports *exports);

/* The index of the first of `names` that is not before `name`. */
int ts_exports_position(const TsExports *exports, const char *name);
bool ts_exports_is_public(const TsExports *exports, const char *name);
void ts_exports_dump(const void *fact, GString *out);

/* Modules without source. */

/* ISO_FORTRAN_ENV or ISO_C_BINDING, which have no module file; NULL for any other. */
TsExports *ts_intrinsic_module_build(TsArena *arena, const char *module, const TsOptions *options);
/* Reads gfortran's file for the module from the include folders; NULL if there is none. */
TsExports *ts_module_file_read(TsJob *job, const char *module, const TsOptions *options);

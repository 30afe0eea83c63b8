/* What the parts of the code generator share. Private to this folder.
 *
 * In the node program a distributed array is a handle. Its elements are seen only by kernels,
 * through windows, and by the general layer, through copies. */
#pragma once

#include "engines/codegen/printer.h"
#include "engines/dependence/effects.h"
#include "engines/distribution/distribution.h"
#include "engines/partition/partition.h"
#include "ir/extent.h"
#include "ir/linear.h"
#include "ir/temporary.h"
#include "ir/tree.h"

/* The CODE fact. */
typedef struct TsCode {
    const char *text;       /* for a module, up to its CONTAINS */
    const char *procedures; /* those that Tessera adds to a module */
    TsNames modules; /* pairs: the name and text, without its END, of a module that it needs */
} TsCode;

typedef struct TsGenerator {
    TsBuilder builder;
    const TsStorage *storage;
    const TsClones *clones;
    const TsEffects *effects;
    const TsPlace *place;
    const char *clone; /* the key of what is being generated */
    TsDiagnostics *diagnostics;
    GHashTable *handles; /* array or template -> its handle */
    GHashTable *actuals; /* distributed dummy -> the dummy that receives its actual's handle */
    GHashTable *names;   /* stem -> the generated name that all kernels use for it */
    GHashTable *callees; /* key of a clone -> the symbol that calls it */
    TsProcedures kernels;
    TsProcedures detached;            /* the kernels of the module of nests, and their callers */
    struct TsDebugging *debugging;    /* NULL without -g */
    const struct TsCloneMarks *marks; /* NULL without --profile */

    /* Of the current procedure. */
    GHashTable *temporaries;
    TS_LIST(TsScope *) scopes; /* open ones that a kernel does not see */
    TsStatements cleanup;      /* to do before each return */
    bool marks_calls;          /* it tells the profile when it is called and returns */
    GHashTable *labels;
    int next_label;
    const TsScope *specified; /* whose declarations are being rewritten */
} TsGenerator;

/* ---- code.c ---- */

/* Turns `unit` into node program, in place, and prints it. */
TsCode ts_generate(TsGenerator *generator);

/* ---- runtime_calls.c ---- */

TsSymbol *ts_runtime_symbol(TsGenerator *generator, const char *name, TsSymbolKind kind);
TsType ts_runtime_type(TsGenerator *generator, const char *name);
TsExpression *ts_runtime_constant(TsGenerator *generator, const char *name);
TsStatement *ts_runtime_call(TsGenerator *generator, const char *name, TsExpressions arguments);
#define TS_RUNTIME_CALL(generator, name, ...)                                                      \
    ts_runtime_call(generator, name, TS_EXPRESSIONS(&(generator)->builder, __VA_ARGS__))
TsExpression *ts_runtime_exists(TsGenerator *generator, TsSymbol *array);
/* An array constructor of the runtime's index kind. */
TsExpression *ts_runtime_indices(TsGenerator *generator, TsExpressions values);
/* A string that ends in NUL. */
TsExpression *ts_runtime_text(TsGenerator *generator, const char *text);
/* "file.f90:12" for what is being generated, without folders. */
const char *ts_origin_text(const TsGenerator *generator);
TsExpression *ts_runtime_place(TsGenerator *generator);
/* base%component(position + 1). */
TsExpression *ts_runtime_field(TsGenerator *generator, TsExpression *base, const char *component,
                               int position);
/* A variable of the current procedure that statements share: the same for one stem and owner. */
TsSymbol *ts_shared_temporary(TsGenerator *generator, const char *stem, const TsSymbol *owner,
                              TsType type, int rank);
/* The procedure `name` of a module, by import unless this unit lies in that module. */
TsSymbol *ts_module_procedure(TsGenerator *generator, const char *module, const char *name);
TsProcedure *ts_new_subroutine(TsGenerator *generator, const char *name, TsProcedure *host);
void ts_append(TsGenerator *generator, TsStatements *out, TsStatements statements);

/* ---- handles.c ---- */

TsExpression *ts_handle(TsGenerator *generator, TsSymbol *array);
/* Declares handles in place of the distributed arrays and templates of a procedure. */
void ts_handles_declare(TsGenerator *generator, TsProcedure *procedure);
/* Makes the declarations of a procedure ask its actuals about shapes, not its arrays. */
void ts_handles_rewrite_specifications(TsGenerator *generator, TsProcedure *procedure,
                                       int first_symbol);
/* What a direct inquiry comes to in executable code. */
TsExpression *ts_handles_answer(TsGenerator *generator, const TsExpression *inquiry);

/* ---- creation.c ---- */

/* The axes that keep their declared bounds in every window, as ts_allocate has it. */
guint ts_fixed_axes(const TsGenerator *generator, const TsSymbol *array);
/* Makes an array with these (lower, upper) bounds. `status` may be NULL. */
void ts_create_array(TsGenerator *generator, TsSymbol *array, TsExpressions bounds,
                     TsSymbol *status, TsStatements *out);
/* Applies the directives of its declaration. */
void ts_map_array(TsGenerator *generator, TsSymbol *array, TsStatements *out);
void ts_apply_mapping(TsGenerator *generator, TsSymbol *array, const TsMapping *mapping,
                      TsStatements *out);
/* What the current procedure does on entry; also sets `cleanup`. */
TsStatements ts_create_on_entry(TsGenerator *generator, TsSymbols declared);
/* The subroutines that start a module, map its allocatable arrays and visit its types. */
TsProcedures ts_create_module_procedures(TsGenerator *generator, TsSymbols declared);
const char *ts_module_start_name(const char *module);

/* ---- allocation.c, general.c, region.c: each appends what a statement becomes ---- */

void ts_generate_allocate(TsGenerator *generator, TsStatement *statement, TsStatements *out);
void ts_generate_deallocate(TsGenerator *generator, TsStatement *statement, TsStatements *out);
/* Rewrites the statement's own expressions; for WHERE and FORALL, its bodies' too. */
void ts_generate_general(TsGenerator *generator, TsStatement *statement, TsStatements *out);
void ts_generate_region(TsGenerator *generator, TsStatement *statement, TsStatements *out);

/* The runtime's number, from 1, for the loop of a coordinate; 0 for the coordinate -1. */
int ts_region_loop_number(const TsRegion *region, int coordinate);

/* ---- nests.c ---- */

const char *ts_nests_module_name(const TsGenerator *generator);
/* The specification part of the module that holds `detached`. */
TsProcedure *ts_nests_module(TsGenerator *generator);

/* ---- forwarding.c ---- */

/* Appends what a plain version does first, for the clones that indirect calls may reach. */
void ts_forward_posted(TsGenerator *generator, TsStatements *out);

/* ---- marks.c: none of these does anything without --profile ---- */

/* Puts the marks into a body that is yet to be generated. */
void ts_marks_insert(TsGenerator *generator, TsProcedure *procedure);
/* Append what that procedure does first, and last. */
void ts_marks_call(TsGenerator *generator, TsStatements *out);
void ts_marks_return(TsGenerator *generator, TsStatements *out);

/* ---- saved.c ---- */

/* Moves a finished procedure's saved variables to a module, and returns that; NULL if it has none.
 */
TsProcedure *ts_saved_move(TsGenerator *generator, TsProcedure *procedure);

/* ---- linkage.c ---- */

/* Resolves what is left in a procedure's expressions: inquiries, HPF's intrinsics, clones. */
void ts_linkage_resolve(TsGenerator *generator, TsProcedure *procedure);

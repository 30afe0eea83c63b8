/* The making of one kernel. Private to region.c and the files that start with "kernel". */
#pragma once

#include "engines/codegen/generator.h"

typedef struct TsKernel {
    TsGenerator *generator;
    TsBuilder *builder;
    const TsRegion *region;
    TsSymbol *state; /* the caller's ts_region */
    TsProcedure *procedure;
    TsProcedure
        *caller; /* of a detached one; otherwise NULL, for the procedure that it came from */
    TsExpressions actuals;
    TsStatements setup; /* what the caller does before each call */
    TsNames declared;
    TsSymbols copies;  /* of private variables, for jammed iterations */
    GHashTable *inner; /* scopes and associate names that the nest itself opens */
    bool repeats_uses;
} TsKernel;

/* Moves a nest of the region into an internal subroutine, and returns what runs one tile of it. */
TsStatements ts_kernel_make(TsGenerator *generator, const TsRegion *region, TsSymbol *state,
                            const char *stem, TsStatements nest);

/* The same for a nest that the runtime calls. Appends what hands it its values, and returns what to
 * pass to ts_region_run. */
TsSymbol *ts_kernel_make_detached(TsGenerator *generator, const TsRegion *region, TsSymbol *state,
                                  TsStatements nest, TsStatements *out);

/* A generated name is reserved once, and then serves every kernel. */
const char *ts_kernel_name(const TsKernel *kernel, const char *stem);
TsSymbol *ts_kernel_variable(const TsKernel *kernel, const char *name, TsType type);
void ts_kernel_declare(TsKernel *kernel, TsSymbol *symbol);
/* A pointer of a detached kernel's caller. */
TsSymbol *ts_kernel_pointer(const TsKernel *kernel, const char *name, TsType type, int rank);
const char *ts_kernel_inquiry_stem(const TsExpression *inquiry);
TsStatement *ts_kernel_call(const TsKernel *kernel);
void ts_kernel_add_dummy(TsKernel *kernel, TsSymbol *dummy, TsExpression *actual);
/* The dummy for a value that the caller works out; one for each stem. */
TsSymbol *ts_kernel_pass_value(TsKernel *kernel, const char *stem, TsExpression *value);

void ts_kernel_jam(TsKernel *kernel, TsStatements *statements);
/* Rewrites the body of a loop that is to be jammed, and adds the arrays of which each iteration
 * then needs its own. */
void ts_kernel_compute_ahead(TsKernel *kernel, const TsJam *jam, const TsStatements *body,
                             TsSymbols *buffers);
/* Passes the windows and maps that the nest uses, and points its references at them. */
void ts_kernel_pass_windows(TsKernel *kernel, TsStatements *nest);
/* Finishes a detached kernel that has its limits, windows and private variables. */
TsSymbol *ts_kernel_detach(TsKernel *kernel, TsStatements *out);

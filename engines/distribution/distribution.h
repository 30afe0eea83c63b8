/* Which arrays are distributed, and which versions of each procedure the program needs.
 *
 * A clone is a unit with a signature: the dummies that receive distributed actuals. The plain
 * version has the empty signature, keeps the procedure's Fortran interface, and is what every
 * indirect call reaches. */
#pragma once

#include "engines/dependence/effects.h"
#include "engines/distribution/mapped.h"
#include "engines/distribution/mpi/contexts.h"
#include "engines/engine.h"
#include "ir/build.h"
#include "ir/lower_bounds.h"
#include "ir/outline.h"

/* ---- Signatures ---- */

typedef struct TsIncoming {
    int position; /* among the dummies; -1 is the result */
    guint axes;   /* of the actual that may be spread; 0 where the dummy has its own mapping */
    bool may_overlap;
} TsIncoming;

typedef TS_LIST(TsIncoming) TsSignature;

/* Interned: the procedure's key, followed for each dummy by "|position:axes" and perhaps "!". */
const char *ts_clone_key(const char *procedure, TsSignature signature);
const char *ts_clone_procedure(const char *clone);
TsSignature ts_clone_signature(TsArena *arena, const char *clone);

/* ---- The STORAGE fact: decisions that all units must share ---- */

/* A module variable or a member of COMMON that some directive maps. */
typedef struct TsGlobalArray {
    const char *storage;
    gint64 offset;
    gint64 size;
    const char *view;          /* its type and bounds, on which all declarations must agree */
    const char *handle;        /* of a COMMON member: its name in the generated module */
    const char *refusal;       /* why it stays replicated, or NULL */
    const char *initial_block; /* of a COMMON member in DATA: the block that keeps those values */
    guint axes;
} TsGlobalArray;

typedef struct TsDummyPlan {
    int rank; /* 0 unless it can receive a distributed actual */
    bool has_own_mapping;
    bool is_allocatable;
} TsDummyPlan;

typedef struct TsProcedurePlan {
    const char *key;
    TS_LIST(TsDummyPlan) dummies;
    bool is_called;
    bool is_separate; /* so that only its submodule can name its clones */
} TsProcedurePlan;

typedef struct TsStorage {
    TS_LIST(TsGlobalArray *) globals;
    TS_LIST(TsProcedurePlan *) procedures; /* sorted by key */
    struct TsObjects *objects; /* pointers, components and indirect calls; see objects/objects.h */
    TsUnit *common;            /* the module of distributed COMMON members, or NULL for none */
    const TsContexts *contexts;
    bool has_circular_shifts;
    bool uses_ieee_modes;        /* a unit uses one of the IEEE modules */
    bool has_other_lower_bounds; /* than 1, in any mapped allocatable array */
    bool calls_mpi;              /* outside EXTRINSIC, and without --sequential-mpi */
    bool distributes_nothing;    /* it calls MPI, or is the reference for `verify` */
    bool runs_alone;             /* on rank 0, while the others rest */
    bool has_errors;
} TsStorage;

/* For units that have no errors; `contexts` is that of the same units. */
TsStorage *ts_storage_plan(TsArena *arena, TsUnits units, const TsOptions *options,
                           const TsContexts *contexts);
const TsGlobalArray *ts_storage_global(const TsStorage *storage, const TsSymbol *symbol);
const TsProcedurePlan *ts_storage_procedure(const TsStorage *storage, const char *key);
/* Whether `symbol` belongs to a module or a COMMON block. */
bool ts_symbol_is_global(const TsSymbol *symbol);
bool ts_symbol_has_initial_values(const TsSymbol *array);
/* Whether its layout is the same wherever and whenever it is worked out. */
bool ts_symbol_has_constant_layout(const TsSymbol *symbol);

#define TS_COMMON_MODULE "tessera_common"

TsUnit *ts_common_module_new(TsArena *arena);
/* Makes `array` the only member of the global's `initial_block`. */
void ts_common_declare_initial(TsArena *arena, TsScope *scope, const TsGlobalArray *global,
                               TsSymbol *array);
/* `imported` is as for ts_symbol_import(), and is kept for all members of one unit. */
void ts_common_module_add(TsArena *arena, TsUnit *module, const TsGlobalArray *global,
                          const TsSymbol *member, GHashTable *imported);

/* For each symbol id, why its declaration or its uses keep it replicated, or NULL. The reason
 * completes "it stays replicated because ...". */
const char **ts_storage_refusals(TsArena *arena, const TsStorage *storage, const TsUnit *unit);

/* ---- Layouts ---- */

/* Whether directives ask for any axis of `symbol` to be spread, now or later. */
bool ts_symbol_is_mapped(const TsSymbol *symbol);
/* The axes that its directives may spread, given those of the dummies that inherit theirs. */
guint ts_layout_axes(const TsSymbol *symbol);
/* Whether a DYNAMIC dummy has its actual's mapping until it is remapped. */
bool ts_dummy_starts_as_actual(const TsSymbol *dummy);
/* Whether it is a distributed array or a template. */
bool ts_symbol_has_handle(const TsSymbol *symbol);
/* Whether anything that `unit` itself makes is aligned with the template, or remaps it. */
bool ts_template_is_used(const TsUnit *unit, const TsSymbol *template);
/* Whether a distributed array is laid out by its directives; if not, by its actual or in blocks. */
bool ts_layout_follows_directives(const TsSymbol *symbol);
/* Marks the distributed arrays that `builder->procedure` declares, and simplifies the inquiries
 * about distributed arrays in it. `refusals` is by symbol id. */
void ts_layout_procedure(TsBuilder *builder, TsSignature signature, const char **refusals);

/* Reduces inquiries about distributed arrays to those that ts_inquiry_is_direct() knows. No symbol
 * of the procedure has an id below `first_symbol`. */
void ts_inquiries_simplify(TsBuilder *builder, int first_symbol);
void ts_inquiries_simplify_in(TsBuilder *builder, TsStatement *statement);
/* Whether `expression` asks about one whole distributed array what its handle can tell:
 * ALLOCATED, PRESENT, or LBOUND, UBOUND or SIZE along one axis. */
bool ts_inquiry_is_direct(const TsExpression *expression);

/* The distributed array that a designator starts from, or NULL. */
TsSymbol *ts_distributed_variable(const TsExpression *expression);
/* Whether it needs the elements of a distributed array. */
bool ts_expression_uses_distributed(const TsExpression *expression);
/* Likewise for a statement with those nested in it. */
bool ts_statement_uses_distributed(const TsStatement *statement);
/* Whether it is a whole distributed array, or a section of one without vector subscripts. */
bool ts_expression_is_view(const TsExpression *expression);
/* Bit d: axis d of such a view may be spread. */
guint ts_view_axes(const TsExpression *view);

/* The name of a distributed array that the callee reaches other than through its arguments, or
 * NULL. Such a call is for all ranks to make. */
const char *ts_call_reaches_distributed(const TsUnit *unit, const TsStorage *storage,
                                        const TsEffects *effects, const TsExpression *call);

/* The dummy that a call's operand meets, also through a binding; NULL if it is not known. */
const TsSymbol *ts_call_operand_dummy(const TsExpression *call, int position);
/* Whether the call may allocate or deallocate that operand. */
bool ts_call_may_reallocate(const TsExpression *call, int position);

/* ---- The CLONES fact ---- */

typedef struct TsClone {
    const char *key;
    const char *unit;
    const char *module; /* as TsUnit's */
    const char *name;   /* in the node program */
    bool is_renamed;
    bool is_posted; /* the plain version forwards indirect calls to it */
    TsNames serves; /* the keys of clones past the limit, whose calls it takes */
} TsClone;

/* Marks, among the callees of a partition, a clone that an indirect call may reach. */
#define TS_POSTED_PREFIX "@"

typedef struct TsClones {
    TS_LIST(TsClone *) clones; /* in the order of the outline */
    TsNames started_modules;   /* those with arrays or templates to make at the start, in order */
} TsClones;

const TsClone *ts_clones_find(const TsClones *clones, const char *key);
/* Whether `symbol` is made once, when its module is started. */
bool ts_symbol_starts_with_module(const TsSymbol *symbol);

extern const TsEngine ts_engine_storage;
extern const TsEngine ts_engine_layout;

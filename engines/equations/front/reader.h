/* What the stages of the front end share. Private to this folder. */
#pragma once

#include "engines/equations/front/front.h"
#include "engines/equations/front/syntax.h"

typedef enum TsPassing {
    TS_PASSING_BY_NAME,
    TS_PASSING_BY_VALUE,  /* as the index of a dimension */
    TS_PASSING_UNCHANGED, /* each recursive call passes it on, so it is the first call's argument */
} TsPassing;

typedef struct TsFormal {
    TsEquation *equation;
    TsPassing passing;
    int dimension;
    bool is_strict;
    TsTerm *need; /* if not NULL, the caller evaluates the argument only where this holds */
    int turn;     /* `need` uses only formals of an earlier turn */
} TsFormal;

/* A function's equations for one call. A call of a function that is being expanded joins that
 * expansion, so all recursion, mutual too, is that of one expansion. */
struct TsExpansionOfCall {
    const TsDefinition *definition;
    TsExpansionOfCall *outer;
    TS_LIST(TsFormal) formals;
    TsEquation *result;
    TsTerms calls;                 /* the one from outside comes first */
    int first_serial;              /* it holds the equations from this one on, */
    int end_serial;                /* and before this one */
    int place;                     /* the dimension that tells its activations apart */
    TsDimensionSet own_dimensions; /* all that each activation has anew */
    TsDimensionSet changed;        /* by an `@` within it */
};

typedef struct TsReader {
    TsEquationSystem *system;
    TsArena *arena; /* the system's */
    TsArena *scratch;
    TsDiagnostics *diagnostics;
    const TsFortranSide *fortran;
    TS_LIST(TsExpansionOfCall *) recursions; /* inner ones first */
    GHashTable *owners; /* the equation of a formal of a recursion -> that expansion */
} TsReader;

/* ---- expansion.c ---- */

void ts_reader_expand(TsReader *reader, const TsPhrase *program);

/* ---- calls.c ---- */

/* A call of a Fortran function or an intrinsic, or NULL if there is none of that name. */
TsTerm *ts_reader_call_outside(TsReader *reader, const TsPhrase *call, TsTerms arguments);

/* ---- types.c ---- */

/* Infers and checks the types, and makes each conversion explicit. */
void ts_reader_infer_types(TsReader *reader);

/* ---- dimensions.c ---- */

/* Finds the dimensions that each equation and term varies in. */
void ts_reader_infer_dimensions(TsReader *reader);
/* Gives an equation of its own to each costly term that varies less than the one it stands in. */
void ts_reader_hoist(TsReader *reader);
/* The arguments that the calls give a formal of a recursion; none for another equation. */
TsTerms ts_reader_actuals(TsReader *reader, const TsEquation *equation);
/* Every equation, after those that it uses as far as cycles allow. */
TsEquationList ts_reader_order(TsReader *reader);

/* ---- strictness.c ---- */

void ts_reader_find_strict_formals(TsReader *reader, TsExpansionOfCall *function);
/* A condition, in the callee's context, under which it surely needs a formal that it otherwise
 * never uses. It is made of tests that the callee would make, and uses no formal that goes by name.
 * NULL if none is found. */
TsTerm *ts_reader_need_of_formal(TsReader *reader, const TsExpansionOfCall *function, int position);

/* ---- recursion.c ---- */

/* Replaces each CALL by a change of context. */
void ts_reader_lower_recursion(TsReader *reader);

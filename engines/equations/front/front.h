/* From a .luc file to a system of typed equations. */
#pragma once

#include "engines/equations/terms.h"
#include "ir/fact.h"

/* The Fortran of the program. */
typedef struct TsFortranSide {
    TS_LIST(const TsUnit *) procedures; /* the forms of all that have a body */
    TsNames public_keys;                /* of the module procedures among them */
} TsFortranSide;

/* Fills `system`, which has only its arena. False after errors. */
bool ts_system_read(TsEquationSystem *system, const char *file, const TsText *text,
                    const TsFortranSide *fortran, TsDiagnostics *diagnostics);

const TsUnit *ts_fortran_side_find(const TsFortranSide *fortran, const char *key);

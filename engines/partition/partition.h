/* The partitioner decides which ranks run each statement of a clone. What it leaves outside
 * regions, and is not a copy, falls to the general layer. */
#pragma once

#include "engines/dependence/dependence.h"
#include "engines/engine.h"
#include "ir/region.h"

typedef struct TsScalarLoop {
    int id;
    const char *reason; /* a clause; interned */
} TsScalarLoop;

/* The PARTITION fact, and with the lists of loops the VECTOR fact. */
typedef struct TsPartition {
    TsUnit *unit;
    TsNames callees;                    /* keys of the clones of other units that it needs */
    TS_LIST(int) vector_loops;          /* ids of the inner loops that are fit for vector code */
    TS_LIST(TsScalarLoop) scalar_loops; /* the other loops of its regions */
} TsPartition;

void ts_partition_dump(const void *fact, GString *out);

/* Whether no path from the start of the statement with this id reads the array's present values. */
bool ts_array_is_dead_before(const TsLiveness *liveness, int statement, const TsSymbol *array);

extern const TsEngine ts_engine_partition;
extern const TsEngine ts_engine_clones;

/* What the files of this folder share. Private to them. */
#pragma once

#include "engines/distribution/lowering/collective.h"
#include "engines/partition/io/io.h"

#define TS_STREAMS_MODULE "tessera_streams"

/* The work on one statement. */
typedef struct TsStreaming {
    TsPartitioner *partitioner;
    TsBuilder *builder;
    GHashTable *variables; /* those that all statements of the procedure share, by stem */
    TsStatement *statement;
    bool is_input;
    TsSymbols varying; /* the indices of the implied DOs around the current item */
    TsSurroundings around;
    TsStatements openings; /* one for each reference */
    TsSymbols arrays;      /* likewise */
    TsSpan first_reference;
    bool is_needed;      /* the general layer would gather more than single elements */
    bool holds_sections; /* rank 0 collects some section whole */
} TsStreaming;

/* ---- references.c ---- */

TsExpression *ts_streams_constant(TsBuilder *builder, const char *name);
/* A call of a function of the module. A collective one gets each view as a handle. */
TsExpression *ts_streams_call(TsBuilder *builder, const char *name, bool is_collective,
                              TsType result, TsExpressions arguments);
/* An array constructor of the runtime's index kind. */
TsExpression *ts_streams_indices(TsBuilder *builder, TsExpressions values);
/* Replaces the references to distributed arrays in an item, as far as they can be streamed. */
void ts_streaming_rewrite_item(TsStreaming *work, TsExpression **item);

/* ---- folding.c ---- */

/* Turns implied DOs of an item into sections, as ((a(i, j), i = 1, n), j = 1, m) into
 * a(1:n, 1:m), where nothing looks at their indices afterwards. */
void ts_streaming_fold(const TsStreaming *work, TsExpression **item);

/* ---- netcdf.c ---- */

void ts_netcdf_prepare(TsPartitioner *partitioner, TsStatements *statements);

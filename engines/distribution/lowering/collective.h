/* Handing array values to the runtime: distributed temporaries, and calls that get handles. The
 * statements made here are still to be partitioned. */
#pragma once

#include "engines/distribution/distribution.h"
#include "ir/extent.h"
#include "ir/temporary.h"
#include "ir/tree.h"

/* What goes around a statement. */
typedef struct TsSurroundings {
    TsStatements before;
    TsStatements after;
} TsSurroundings;

/* A call of a subroutine of one of the runtime's modules. Each argument that is a view reaches it
 * as a ts_array. */
TsStatement *ts_collective_call(TsBuilder *builder, const char *module, const char *name,
                                TsExpressions arguments);

/* The "file:line" of the builder's origin, as an argument of such a call. */
TsExpression *ts_collective_place(TsBuilder *builder);

/* The first view that an array expression follows element by element, or NULL. */
const TsExpression *ts_expression_anchor(const TsExpression *expression);

/* Where an array value is best computed: with a distributed array that it is made from. */
typedef struct TsFrame {
    const TsExpression *head; /* that array's NAME, or the SUBSCRIPT of it; NULL for none */
    int axes[TS_MAX_RANK];    /* for each axis of the value, that array's from 1, or 0 */
} TsFrame;

TsFrame ts_expression_frame(const TsExpression *expression);
/* Bit d: axis d of the value may be spread. */
guint ts_frame_axes(TsFrame frame);
/* The one that spreads more axes, or else the first that has a head. */
TsFrame ts_frame_better(TsFrame first, TsFrame second);
TsFrame ts_frame_without(TsFrame frame, int axis);

/* Whether a temporary of this type and rank can be distributed. */
bool ts_can_be_distributed(TsType type, int rank);
/* The extents of `value`; none if they are not known without evaluating it. */
TsExpressions ts_extents_of(TsBuilder *builder, const TsExpression *value);
/* array(:, ..., :), to which an assignment gives no new shape. A section stays as it is. */
TsExpression *ts_build_all_of(TsBuilder *builder, const TsExpression *array);

/* A distributed array with these extents and lower bounds of 1, that exists between `before` and
 * `after`. It is aligned with `view`, of the same rank; without one its last axis is in blocks. */
TsSymbol *ts_distributed_temporary(TsBuilder *builder, const char *stem, TsType type,
                                   TsExpressions extents, const TsExpression *view,
                                   TsSurroundings *around);
/* The same, aligned by a frame. */
TsSymbol *ts_temporary_in_frame(TsBuilder *builder, const char *stem, TsType type,
                                TsExpressions extents, TsFrame frame, TsSurroundings *around);
/* The same, with the axes in `spread_axes` in blocks. With none it is an ordinary array. */
TsSymbol *ts_temporary_in_blocks(TsBuilder *builder, const char *stem, TsType type,
                                 TsExpressions extents, guint spread_axes, TsSurroundings *around);
/* A distributed copy of a whole array, with its bounds. */
TsSymbol *ts_distributed_twin(TsBuilder *builder, const char *stem, TsSymbol *array,
                              TsSurroundings *around);

/* A distributed temporary that is assigned `value`. NULL if its shape is not known without
 * evaluating it, or its type cannot be distributed. */
TsExpression *ts_temporary_of(TsBuilder *builder, TsExpression *value, TsSurroundings *around);
/* `value` itself if it is a view; else the same. */
TsExpression *ts_view_of(TsBuilder *builder, TsExpression *value, TsSurroundings *around);

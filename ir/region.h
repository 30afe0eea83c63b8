/* A region: a nest that runs with no message inside its tiles.
 *
 * Its iterations go to the owners of one reference, the home. Each rank runs the nest once for
 * each of its tiles, with the partitioned loops clipped to the tile, and sees every distributed
 * operand through a window: a box of the array in global indices. Windows are filled before the
 * nest, and what it wrote to other ranks' elements is sent after it. All expressions here are
 * evaluated before the nest. */
#pragma once

#include "ir/form.h"

enum {
    TS_MAX_DISTRIBUTED_RANK = 7,
    TS_MAX_WINDOWS = 128,
    TS_MAX_MAPS = 64,
    TS_MAX_VALUES =
        96 /* of a detached nest; the runtime has room for the bounds of its windows too */
};

typedef struct TsRange {
    TsExpression *first; /* NULL, with the others, when not known before the nest */
    TsExpression *last;
    TsExpression *step;
} TsRange;

/* Along `axis`, iteration v goes to the owner of home index scale*v + offset. With no loops the
 * scale is 0, and the whole nest goes to the owner of `offset`. */
typedef struct TsCoordinate {
    int axis;
    gint64 scale;
    TsExpression *offset;
    TsRange range;
    TS_LIST(int) loops; /* ids of the DO statements that are clipped to it */
    gint64 reach;       /* in a pipeline: how many index values back an iteration may look */
} TsCoordinate;

typedef enum TsNeedKind {
    TS_NEED_READ,
    TS_NEED_UPDATE, /* some of these elements may be written */
    TS_NEED_WRITE,  /* each of these elements is written, and no other tile's box has it */
} TsNeedKind;

/* A box of elements: along each axis, the range added to the window's scale*v. */
typedef struct TsNeed {
    TsNeedKind kind;
    TsRange ranges[TS_MAX_DISTRIBUTED_RANK];
} TsNeed;

#define TS_REDUCTIONS(X)                                                                           \
    X(SUM, "+")                                                                                    \
    X(PRODUCT, "*")                                                                                \
    X(MAX, "max")                                                                                  \
    X(MIN, "min")                                                                                  \
    X(AND, ".and.")                                                                                \
    X(OR, ".or.")                                                                                  \
    X(EQV, ".eqv.")                                                                                \
    X(NEQV, ".neqv.")                                                                              \
    X(IAND, "iand")                                                                                \
    X(IOR, "ior")                                                                                  \
    X(IEOR, "ieor")

typedef enum TsReductionKind {
#define X(name, spelling) TS_REDUCTION_##name,
    TS_REDUCTIONS(X)
#undef X
} TsReductionKind;

/* What happens to the values that the tiles write to a window. */
typedef enum TsWindowRole {
    TS_WINDOW_PLAIN,
    TS_WINDOW_FORWARDED,   /* later tiles read them */
    TS_WINDOW_ACCUMULATED, /* they are contributions to a reduction */
} TsWindowRole;

typedef struct TsWindow {
    TsSymbol *array;
    TsSymbol *local;                          /* stands for `array` in the region's body */
    int coordinates[TS_MAX_DISTRIBUTED_RANK]; /* the one that each axis follows, or -1 */
    gint64 scales[TS_MAX_DISTRIBUTED_RANK];
    guint periodic_axes;
    bool is_snapshot; /* must keep its values while the nest writes the array */
    TsWindowRole role;
    TsReductionKind reduction; /* of an accumulated one */
    guint inspected_axes;      /* an inspector finds what is needed along these */
    TS_LIST(TsNeed) needs;
} TsWindow;

/* An inspector is the part of the nest that computes the subscripts of one window. In place of each
 * reference it calls TS_MARK with that reference. */
typedef struct TsInspector {
    int window;
    TS_LIST(int) sources; /* the windows that it reads */
    TsExpressions inputs; /* the scalars that it reads */
    bool is_repeatable;   /* it reads nothing else */
} TsInspector;

#define TS_MARK "ts_mark"
#define TS_PATTERNS_MODULE "tessera_patterns"

typedef struct TsReduction {
    TsSymbol *variable;
    TsReductionKind kind;
    TsSymbol *column; /* of a region's: the last subscript of all its uses, if that is fixed */
} TsReduction;

typedef TS_LIST(TsReduction) TsReductions;

/* Along `axis` of a window, iteration v of a cut touches only scale*v + low to scale*v + high. */
typedef struct TsCutAxis {
    int axis; /* or -1 */
    gint64 scale;
    TsExpression *low;
    TsExpression *high;
} TsCutAxis;

/* A loop that no coordinate clips, but that may run in pieces. */
typedef struct TsCut {
    int loop; /* the id of its DO */
    int axis; /* of the home */
    TsExpression *least;
    TsExpression *greatest;
    TS_LIST(TsCutAxis) followers; /* for each window */
} TsCut;

/* A loop whose iterations run `factor` at a time, sharing some of the loops inside it. */
typedef struct TsJam {
    int loop; /* the id of its DO */
    int factor;
    bool keeps_order; /* it carries dependences */
    bool is_spread;   /* the iterations that run together lie far apart */
    TS_LIST(int) joined;
    TsSymbols copied;    /* private variables, of which each iteration needs its own */
    TsSymbols inherited; /* likewise, but they start with the original's value */
    TsSymbols ahead; /* those of the copied that are computed a strip ahead of their recurrence */
} TsJam;

struct TsRegion {
    TsSymbol *home;
    TS_LIST(TsCoordinate) coordinates;
    TS_LIST(TsWindow) windows;
    TsReductions reductions;
    TsSymbols privates;    /* scalars that the nest may have its own variables for */
    TsSymbols last_values; /* written by the nest; all ranks get the last iteration's value */
    TsSymbols carried;     /* those of them that go from tile to tile */
    TS_LIST(TsInspector)
    inspectors; /* in their order; the statement's `otherwise` has their nests */
    TS_LIST(TsCut) cuts;
    TS_LIST(TsJam) jams;
    bool is_detached; /* the runtime calls the nest, and may put it off */
    bool is_pipelined;
    bool defers;            /* the nest puts statements off until after the region */
    bool reads_clocks;      /* each rank its own */
    bool has_guarded_calls; /* a procedure that it calls may end the program */
};

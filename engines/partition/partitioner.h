/* What the parts of the partitioner share. Private to this folder. */
#pragma once

#include "engines/distribution/lowering/collective.h"
#include "engines/distribution/lowering/reshape.h"
#include "engines/partition/calls.h"
#include "engines/partition/lowering.h"

/* Why a nest is no region. */
typedef struct TsFailure {
    const char *code;
    const char *reason; /* a clause */
    TsLabel labels[2];
    const char *help;
} TsFailure;

/* ---- statements.c ---- */

void ts_partition_statements(TsPartitioner *partitioner, TsStatements *statements);
/* These append what the statements become. */
void ts_partition_into(TsPartitioner *partitioner, TsStatement *statement, TsStatements *out);
void ts_partition_all(TsPartitioner *partitioner, TsStatements statements, TsStatements *out);

/* ---- loops.c ---- */

/* False, with nothing appended, if all ranks must run the loop itself. */
bool ts_partition_loop(TsPartitioner *partitioner, const TsStatement *loop, TsStatements *out);

/* ---- split.c ---- */

/* The loops that an independent loop can be distributed into; fewer than two if it cannot. */
TsStatements ts_split_loop(TsPartitioner *partitioner, const TsStatement *loop);

/* ---- peel.c ---- */

/* If peeling the ends off a loop of the nest makes spread subscripts affine: an IF whose body does
 * the nest in pieces, and whose condition is that the loop is long enough for that. Else NULL. */
TsStatement *ts_peel_ends(TsPartitioner *partitioner, TsStatement *root);

/* ---- From a nest to a region ---- */

/* The elements that one access touches in a tile, in the terms of TsWindow and TsNeed. */
typedef struct TsBox {
    int coordinates[TS_MAX_DISTRIBUTED_RANK];
    gint64 scales[TS_MAX_DISTRIBUTED_RANK];
    TsRange ranges[TS_MAX_DISTRIBUTED_RANK];
    guint periodic_axes;
    bool is_exact; /* the access touches all of it */
} TsBox;

typedef struct TsPlan {
    TsPartitioner *partitioner;
    TsArena *scratch; /* holds the nest's analysis */
    TsNest *nest;
    const TsAccess *home;
    TsSpan ignored_home; /* of an ON directive that asks for another */
    TsRegion *region;
    bool exact[TS_MAX_DISTRIBUTED_RANK]; /* a coordinate's range is that of its one loop */
    int loop_count;                      /* how many coordinates have loops */
    int idle_axis;                       /* a spread axis of the home that none covers, or -1 */
    bool is_second_choice;               /* a better home failed */
    TsStatements before;
    TsStatements after;
    TsFailure failure;
    TsBox *boxes;                              /* for each distributed access */
    int *windows;                              /* likewise */
    TsWindowRole *roles;                       /* likewise */
    const struct TsGuards *guards;             /* or NULL */
    const struct TsStatics *statics;           /* likewise */
    const struct TsPrivateArrays *work_arrays; /* likewise */
    bool keeps_lines; /* only loops that have private work arrays are clipped */
    bool may_order;   /* tiles may depend on earlier ones */
    bool wants_strips;
    TsFailure ordering; /* of a pipeline: why its tiles are not independent */
} TsPlan;

/* Plans a region for `root`, a DO statement that is the plan's to change. */
bool ts_plan_make(TsPartitioner *partitioner, TsStatement *root, TsPlan *plan);
/* The same for a plan that has its `partitioner`, and perhaps `guards` and `may_order`. */
bool ts_plan_attempt(TsPlan *plan, TsStatement *root);
/* Appends the region between what must precede and follow it, and reports its messages. `lowering`
 * is that of the nest, or NULL. */
void ts_plan_commit(TsPlan *plan, const TsLowering *lowering, TsStatements *out);
void ts_plan_release(TsPlan *plan);
/* Records the failure, and returns false. */
bool ts_plan_fail(TsPlan *plan, const char *code, TsSpan span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
bool ts_plan_fail_by_dependence(TsPlan *plan, const TsAccess *source, const TsAccess *sink);

/* The coordinate that clips `loop`, or -1. */
int ts_plan_coordinate_of(const TsPlan *plan, const TsStatement *loop);
/* Whether every coordinate with loops has one around the access. */
bool ts_plan_covers(const TsPlan *plan, const TsAccess *access);
/* Whether an invariant can be evaluated before the nest, although `access` may never be reached. */
bool ts_plan_can_hoist(const TsPlan *plan, const TsExpression *expression, bool is_conditional);
/* A loop's range if it is known before the nest; else one of NULLs. */
TsRange ts_plan_loop_range(const TsPlan *plan, const TsStatement *loop);
/* The part of an affine form that has no loop index; NULL if it cannot be hoisted. */
TsExpression *ts_plan_invariant_part(const TsPlan *plan, TsAffine affine, bool is_conditional);
/* Whether the iterations of a loop are independent without privatizing a distributed array. */
bool ts_plan_loop_is_free(const TsPlan *plan, TsStatement *loop);

/* The loop around an access that a coordinate clips, or NULL. */
TsStatement *ts_plan_loop_around(const TsPlan *plan, const TsAccess *access, int coordinate);
/* Whether the nest only accumulates into a distributed array; if so, how. */
bool ts_plan_reduces_into(const TsPlan *plan, const TsSymbol *array, TsReductionKind *kind);

bool ts_access_is_distributed(const TsAccess *access);
bool ts_access_lies_in(const TsAccess *access, const TsStatement *loop);

/* Whether a region can hold such statements at all, before and after their analysis. */
bool ts_eligibility_check_statements(TsPlan *plan, TsStatement *root);
bool ts_eligibility_check_nest(TsPlan *plan);
/* Gives `plan->region` the coordinates that `plan->home` allows. */
void ts_home_bind(TsPlan *plan);
/* Adds one for this axis of the home, or fails. */
bool ts_home_bind_axis(TsPlan *plan, int axis);
/* Extends them to sibling loops, and checks that no dependence joins two tiles. */
bool ts_home_check(TsPlan *plan);
/* Settles the undistributed variables that the nest writes. */
bool ts_variables_settle(TsPlan *plan);
/* Gives each distributed access a window. */
bool ts_windows_plan(TsPlan *plan);

TsBox ts_box_of(const TsPlan *plan, const TsAccess *access);

/* ---- messages.c ---- */

void ts_messages_report(const TsPlan *plan);

/* ---- constant_actuals.c ---- */

void ts_constant_actuals_copy(TsPartitioner *partitioner, TsStatements *statements);

/* ---- passes.c ---- */

void ts_passes_run(TsPartitioner *partitioner, TsCloneFinder find, void *data);
/* Those that decide how loops run, for statements of a trial. `liveness` is set. */
void ts_passes_try(TsPartitioner *partitioner, TsStatements *statements);

/* ---- obstacles.c ---- */

/* Notes why a loop or an array statement became no region, for ts_obstacles_report(). */
void ts_obstacles_record(TsPartitioner *partitioner, const TsStatement *statement,
                         TsFailure failure);
/* Reports all that is left to the general layer. */
void ts_obstacles_report(TsPartitioner *partitioner);

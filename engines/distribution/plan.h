/* The PLAN fact: the layouts that Tessera chooses, as the directives that a person would write, and
 * the account of that choice. Plain data; docs/distribution.md gives the method. */
#pragma once

#include "engines/engine.h"
#include "ir/region.h"

/* The formats of a DISTRIBUTE directive. */
typedef struct TsFormats {
    int rank;
    TsFormatKind kinds[TS_MAX_DISTRIBUTED_RANK];
    int cycle; /* the k of CYCLIC(k), or 0 */
} TsFormats;

/* One axis of an align target. */
typedef struct TsTargetAxis {
    int axis; /* of the alignee, from 0; or -1 for `*` */
    int stride;
    int offset;
} TsTargetAxis;

/* What the specification part is to say of one array. */
typedef struct TsDirective {
    const char *key;    /* as ts_object_keys() gives it */
    TsFormats formats;  /* none for a dummy; of an alignee, those that its axes come to have */
    const char *target; /* the key of an align target, or NULL */
    int target_rank;
    TsTargetAxis along[TS_MAX_DISTRIBUTED_RANK];
    bool is_dynamic;
} TsDirective;

/* A REDISTRIBUTE directive. */
typedef struct TsRemapping {
    const char *unit;
    int statement;
    bool is_after;
    int symbol; /* its id in the unit */
    TsFormats formats;
} TsRemapping;

typedef struct TsArrayLayout {
    const char *name;
    const char *layout; /* as "(*,BLOCK)", or "replicated" */
} TsArrayLayout;

typedef TS_LIST(TsArrayLayout) TsArrayLayouts;

typedef struct TsRunnerUp {
    TsArrayLayout layout; /* of the phase's main array; the others follow it */
    double seconds;
    const char *reason; /* why it lost, as a clause */
} TsRunnerUp;

/* Times are for all of its runs. */
typedef struct TsPlannedPhase {
    TsSpan span;
    const char *procedure;
    TsArrayLayouts layouts;
    double runs;
    double seconds;
    double sequential_seconds;
    bool is_uneven; /* it is divided, but one rank gets far more than its share */
    TS_LIST(TsRunnerUp) runners_up;
} TsPlannedPhase;

typedef struct TsRedistribution {
    TsSpan span;
    const char *array;
    const char *from;
    const char *to;
    const char *moment; /* a preposition that leads to the span, as "before" */
    double bytes;       /* that change their rank each time; 0 if the values are dead */
    double runs;
    double seconds;
    double gain; /* seconds that the new layout saves; 0 for a directive of the user's */
} TsRedistribution;

typedef struct TsPlannedArray {
    TsSpan span;
    TsArrayLayout layout;  /* with which it starts */
    const char *alignment; /* as "u(i,j+1)" for the alignee's (i,j); or NULL */
    const char *reason;    /* why it stays replicated, as a clause; or NULL */
    double bytes_per_rank;
    bool is_chosen; /* by Tessera */
    bool is_dynamic;
    bool is_guessed; /* its size */
} TsPlannedArray;

typedef struct TsScalingPoint {
    int ranks;
    double seconds;
} TsScalingPoint;

typedef struct TsLayoutPlan {
    TS_LIST(TsDirective) directives; /* sorted by key */
    TS_LIST(TsRemapping) remappings;
    TsNames collective_procedures; /* those that the directives make use distributed arrays */

    bool runs_alone; /* large arrays stay replicated and none is distributed, so rank 0 suffices */

    /* The rest is filled only for `explains_plan`. */
    bool is_automatic;
    const char *refusal; /* why no layout was chosen, as a clause; or NULL */
    TsNames doubts;      /* where pruning may have cost the optimum, as sentences */
    int ranks;
    double seconds;
    double sequential_seconds;
    double static_seconds; /* of the best plan without redistribution */
    double bytes_per_rank;
    TS_LIST(TsPlannedArray) arrays;
    TS_LIST(TsPlannedPhase) phases;
    TS_LIST(TsRedistribution) redistributions;
    TS_LIST(TsScalingPoint) scaling;
} TsLayoutPlan;

/* NULL if the plan has none for the key, which may be NULL. */
const TsDirective *ts_plan_directive(const TsLayoutPlan *plan, const char *key);
/* As "(*,BLOCK)". Interned. */
const char *ts_formats_text(TsFormats formats);
/* The subscripts of an align target, as "(i,j+1)", in the dummies i, j, k and so on. Interned. */
const char *ts_alignment_text(const TsDirective *directive);
/* The array of a phase that its runners-up are about, or else its first distributed one. */
TsArrayLayout ts_phase_main_layout(const TsPlannedPhase *phase);
/* As "solve+12:u=(*,BLOCK)", for the phase that starts 12 lines into its unit. Interned. */
const char *ts_pin_text(const char *procedure, TsSpan phase, TsArrayLayout layout);
void ts_layout_plan_dump(const void *fact, GString *out);

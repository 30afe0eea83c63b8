/* The EQUATIONS fact: a .luc file as a dependence graph, with a schedule for each component, and
 * the loop form that carries it out. docs/equations.md explains the decisions.
 *
 * An edge goes from the equation that demands a value to the one that gives it. */
#pragma once

#include "engines/equations/terms.h"
#include "ir/fact.h"

#define TS_TASK_MODULE "ts_tasks"

/* sign*x[axis] + other_sign*x[other] <= most; `other_sign` is 0 for a bound on one axis. */
typedef struct TsFace {
    int axis;
    int sign;
    int other;
    int other_sign;
    bool is_bounded;
    gint64 most;
} TsFace;

/* An octagon around some contexts of one equation. Its first faces are the lower and the upper
 * bound of each axis. */
typedef struct TsHull {
    bool is_empty;
    TS_LIST(TsFace) faces;
} TsHull;

/* How an edge changes the context. */
typedef enum TsShift {
    TS_SHIFT_CONSTANT,
    TS_SHIFT_AFFINE,
    TS_SHIFT_RUN_TIME,
} TsShift;

typedef struct TsDemand {
    int number;
    TsEquation *from;
    TsEquation *to;
    const TsTerm *reference;
    TsShift shift;
} TsDemand;

typedef TS_LIST(TsDemand *) TsDemands;

/* A loop over one dimension, or else the evaluation of one equation. */
typedef struct TsOrder {
    TsEquation *equation;
    int dimension;
    int direction; /* 1 or -1 */
    bool is_parallel;
    bool is_permutable; /* no dependence points against it, or any loop perfectly nested in it */
    TsEquationList equations;
    TS_LIST(struct TsOrder *) body;
} TsOrder;

/* A strongly connected component. */
typedef struct TsKnot {
    int number;
    TsEquationList equations;
    TsDemands inner;            /* none unless it is recursive */
    TsOrder *order;             /* NULL if no nest of loops follows its dependences */
    TsDimensionSet independent; /* along these, no value depends on another */
    TsDimensionSet stepwise;    /* nor along these, within one step of the loops around them */
    TsDimensionSet wavefront;   /* the values on a diagonal of these are independent */
    bool branches;              /* as a tree of demands does */
    bool is_costly;
    bool uses_places;
    bool is_static;
    const char *why_dynamic; /* as a clause */
    TsSpan culprit;
} TsKnot;

/* Components that share their loops, or else one equation that the machine evaluates for loops. */
typedef struct TsPhaseOfLoops {
    TsEquation *filled;
    TsOrder *order;
    TsEquationList equations;
    int spread;  /* the dimension that the ranks divide, or -1 */
    gint64 band; /* steps of the outer loop that a pipeline holds at a time, or 0 */
} TsPhaseOfLoops;

typedef enum TsHoming {
    TS_HOMING_WHERE_DEMANDED,
    TS_HOMING_BLOCKS,
    TS_HOMING_SCATTERED,
} TsHoming;

/* A node of the graph. */
struct TsEquationPlan {
    int number;
    TsKnot *knot;
    TsDemands demands;
    TsDemands users;
    TsHull region; /* holds every context that can be demanded */

    /* For loops. */
    TsPhaseOfLoops *phase;
    int history;        /* how many earlier steps of the outer loop are kept; -1 for all */
    TsInterval *wanted; /* by axis, what is read outside the phase; NULL if nothing is */
    bool is_copied;     /* those readers get a copy */
    bool is_copy_spread;
    bool is_offered; /* tasks are among them */

    /* For the machine. */
    TsHoming homing;
    int home_axis;
    TsInterval home_range; /* cut into one block a rank; if it is empty, ranks take turns */
    bool is_costly;
    bool is_lendable;
    int use_count;    /* a value is retired after so many uses; 0 if they are not known */
    TsInterval *kept; /* by axis: except in this box; NULL for none */
};

typedef struct TsEquations {
    const char *file; /* NULL if the program has no equations */
    bool has_errors;  /* then only `main` is there, with no statement */
    TsEquationSystem system;
    TsEquationList nodes;
    TsDemands demands;
    TS_LIST(TsKnot *) knots; /* each after those that it demands */
    TS_LIST(TsPhaseOfLoops *) phases;
    TsUnit *main;
    TsUnit *tasks; /* a module, whose procedures are its `contained` */
} TsEquations;

/* ---- graph.c ---- */

/* Whether the machine evaluates any of it. No model predicts what that costs. */
bool ts_equations_have_tasks(const TsEquations *program);

/* ---- hulls.c ---- */

TsInterval ts_hull_interval(const TsHull *hull, int axis);
/* Of a dimension that the equation varies in. */
TsInterval ts_equation_range(const TsEquation *equation, int dimension);
/* Over those of the equations that vary in it. */
TsInterval ts_equations_range(TsEquationList equations, int dimension);
/* Fills an interval for each of TS_MOST_DIMENSIONS. */
void ts_equation_ranges(const TsEquation *equation, TsInterval *ranges);
bool ts_hull_is_bounded(const TsHull *hull);
double ts_box_volume(const TsInterval *box, int rank);
/* Of the box around its region. */
double ts_equation_volume(const TsEquation *equation);

/* ---- orders.c ---- */

/* The loop that is all of this one's body, or NULL. */
const TsOrder *ts_order_only_child(const TsOrder *order);
/* The dimensions of the loops around an equation, the innermost first. */
TsDimensionList ts_order_dimensions(TsArena *arena, const TsOrder *order,
                                    const TsEquation *equation);
/* Whether it is a loop whose steps depend on each other. */
bool ts_order_carries(const TsOrder *order);

/* ---- phrases.c: the decisions in words ---- */

/* As "i - 1, j"; "" where the context stays. */
const char *ts_demand_text(TsArena *arena, const TsEquations *program, const TsDemand *demand);
const char *ts_shift_name(TsShift shift);
/* As "'u' and 'v'". */
const char *ts_knot_title(TsArena *arena, const TsKnot *knot);
const char *ts_knot_parallelism(TsArena *arena, const TsEquations *program, const TsKnot *knot);
const char *ts_equation_schedule(TsArena *arena, const TsEquations *program,
                                 const TsEquation *equation);
/* As "t = 0 to 40, i = 7". */
const char *ts_equation_region(TsArena *arena, const TsEquations *program,
                               const TsEquation *equation);
/* What it demands, each once, as "u at t - 1, i + 1". */
TsNames ts_equation_needs(TsArena *arena, const TsEquations *program, const TsEquation *equation);
/* The name, made unique among the nodes. */
const char *ts_equation_label(TsArena *arena, const TsEquations *program,
                              const TsEquation *equation);

/* Dependence analysis, as pure functions of a piece of loop form and the callees' summaries.
 *
 * The piece need not be published, nor even stand in its procedure: the partitioner asks about
 * lowered copies. Every answer errs toward a dependence. Results live in the arena given, point
 * into the statements given, and belong to one thread. */
#pragma once

#include "engines/dependence/effects.h"
#include "ir/region.h"

typedef struct TsLiveness TsLiveness;

/* Covers a procedure's jumps, callees, dummies, saved and global variables, and its host. */
TsLiveness *ts_liveness_compute(TsArena *arena, const TsEffects *effects, const TsUnit *unit,
                                const TsProcedure *procedure);
/* Whether the value that `variable` has when the statement with this id ends may be read. A
 * variable made since is dead; after a statement made since, every older variable is live. */
bool ts_liveness_after(const TsLiveness *liveness, int statement, const TsSymbol *variable);

/* coefficient times the index of `loop`, or times an integer expression that the nest does not
 * change and that has no side effect. */
typedef struct TsAffineTerm {
    gint64 coefficient; /* never 0 */
    TsStatement *loop;
    TsExpression *invariant;
} TsAffineTerm;

/* Scalars that the nest assigns are replaced by their one dominating definition, so that after
 * `left = i - 1` the subscript of a(left) is affine. Equal terms are merged. */
typedef struct TsAffine {
    bool is_affine;
    gint64 constant;
    TS_LIST(TsAffineTerm) terms;
} TsAffine;

/* One reference to a variable. Inquiries such as SIZE(a) are none. */
typedef struct TsAccess {
    TsSymbol *variable;          /* NULL for storage that a callee uses and this unit cannot name */
    TsExpression *designator;    /* all of it; for a hidden access, the call */
    TsExpression *name;          /* its NAME node; NULL for a hidden access */
    TsExpression *subscript;     /* the SUBSCRIPT node whose base is `name`, or NULL */
    TsStatement *statement;      /* the innermost one */
    TsStatements loops;          /* the DO statements around it within the nest, outermost first */
    const TsStorageUse *storage; /* of a hidden access to global storage */
    bool reads;
    bool writes;
    bool is_hidden;       /* made by a callee or a namelist, not through an argument */
    bool is_conditional;  /* some iteration of `loops` may skip it, or write only part of it */
    bool starts_sequence; /* an element passed to an array dummy, which reaches those after it */
} TsAccess;

typedef TS_LIST(TsAccess *) TsAccesses;

typedef struct TsNest {
    TsStatement *root;
    TsAccesses accesses; /* in execution order, a statement's reads first; DO indices too */
    TsStatements loops;  /* every DO in it, the root included, parents first */
    guint actions;       /* TsAction bits of its statements and callees */
    bool leaves;         /* a jump, EXIT, CYCLE or RETURN may leave the root */
    struct TsNestState *state;
} TsNest;

/* `root` is any statement. The nest's isl context is freed by ts_nest_release(). */
TsNest *ts_nest_analyze(TsArena *arena, const TsEffects *effects, const TsLiveness *liveness,
                        TsStatement *root);
void ts_nest_release(TsNest *nest);

/* An integer scalar `expression` of the statement `at`, which lies in the nest. */
TsAffine ts_nest_affine(TsNest *nest, const TsStatement *at, const TsExpression *expression);
/* A form that the expression never falls below, and exceeds by at most a small `width`. */
TsAffine ts_nest_band(TsNest *nest, const TsStatement *at, const TsExpression *expression,
                      gint64 *width);
/* Whether the nest leaves all that `expression` reads unchanged, and it has no side effect. */
bool ts_nest_is_invariant(TsNest *nest, const TsExpression *expression);
/* Whether the two may touch one element, in any iterations of one run of the nest. Takes loop
 * bounds, strides, sections and aliasing into account; INDEPENDENT it does not. */
bool ts_nest_may_overlap(TsNest *nest, const TsAccess *left, const TsAccess *right);
/* Whether they may do so in different iterations of `loop`, and the same of all outside it. */
bool ts_nest_may_carry(TsNest *nest, const TsAccess *left, const TsAccess *right,
                       const TsStatement *loop);

/* A variable that no iteration reads before writing it, or that NEW names. DO indices, the loop's
 * own included, are among them. */
typedef struct TsPrivate {
    TsSymbol *variable;
    bool is_live_after;      /* a NEW variable is so only if this procedure itself may read it */
    bool is_always_assigned; /* all of it, by every iteration */
    bool is_asserted;        /* known to be private only from NEW or INDEPENDENT */
    bool ends_in_last_iteration; /* of a proved work array: that writes all that any does */
} TsPrivate;

typedef struct TsBlocker {
    const char *name; /* of the variable that carries the dependence */
    TsAccess *source;
    TsAccess *sink;
} TsBlocker;

typedef struct TsVerdict {
    /* The iterations can run in any order, after privatization and reductions. */
    bool is_parallel;
    /* That rests on INDEPENDENT, which analysis could neither prove nor disprove. */
    bool is_trusted;
    bool is_disproved; /* INDEPENDENT is certainly false; the loop is serial */
    /* The lists are complete for a serial loop too. */
    TS_LIST(TsPrivate) privates;
    TsReductions reductions; /* whole variables, scalars or arrays, used in no other way */
    TS_LIST(TsBlocker) blockers;
    TsStatement *ordered; /* a statement that keeps it serial by I/O, a jump or a call; or NULL */
} TsVerdict;

/* `loop` is one of the nest's. An array that is distributed is never called private unless NEW
 * names it, nor a reduction where its subscripts alone keep the iterations apart. */
const TsVerdict *ts_nest_judge(TsNest *nest, TsStatement *loop);

/* The DEPENDENCE fact: a line for each DO and DO WHILE of the source, in source order. */
typedef struct TsLoopLine {
    int statement;
    TsSpan span;
    bool is_parallel;
    TsNames blockers;
    TsNames privates;
    TsNames reductions;
} TsLoopLine;

typedef struct TsLoopReport {
    TS_LIST(TsLoopLine) loops;
} TsLoopReport;

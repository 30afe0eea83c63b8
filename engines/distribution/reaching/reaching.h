/* The data-flow problem of reaching mappings, for one procedure. Private to this folder.
 *
 * The answers steer costs only: a generated nest is right for any mapping. */
#pragma once

#include "engines/dependence/flow.h"
#include "engines/distribution/distribution.h"
#include "engines/distribution/reaching/survey.h"

enum {
    TS_ROOT_FIXED = -1, /* an align target that is never remapped */
    TS_ROOT_ANY = -2,
};

/* What is known of the mapping of one array or template at one place. */
typedef struct TsReach {
    bool exists;                             /* on some path; if not, the rest is zero */
    bool is_certain;                         /* that it has `mapping` */
    guint8 axes;                             /* those that may be spread */
    guint8 follows[TS_MAX_DISTRIBUTED_RANK]; /* for each axis of the root, those aligned with it */
    int root;                                /* the subject that is its ultimate align target */
    const TsMapping *mapping;                /* the only one that reaches, or NULL */
} TsReach;

/* An array or template whose mapping can change. */
typedef struct TsSubject {
    const char *key;  /* if several procedures can name it; else NULL */
    TsSymbol *symbol; /* NULL if this procedure cannot */
    int rank;
} TsSubject;

typedef TS_LIST(TsSubject) TsSubjects;

/* Each array has an item for each shared subject. */
typedef struct TsPassage {
    const char *key; /* of the procedure */
    bool is_reached;
    TsReach *entry;
    TsReach *exit;
    bool *changes;
} TsPassage;

struct TsRemapSurvey {
    TsSubjects shared;
    TS_LIST(TsPassage *) passages;
};

typedef struct TsReaching {
    TsArena *arena;
    const TsRemapSurvey *survey; /* or NULL */
    const TsProcedure *procedure;
    const TsFlow *flow;
    TsSubjects subjects; /* the shared ones first */
    TsReach **before;    /* by node; NULL where control never comes */
} TsReaching;

/* The key of a subject that procedures share, or NULL. */
const char *ts_subject_key(const TsSymbol *symbol);
bool ts_symbol_is_subject(const TsSymbol *symbol);
TsPassage *ts_passage_find(const TsRemapSurvey *survey, const char *key);

/* Lists the subjects; the caller sets `flow`. */
TsReaching ts_reaching_new(TsArena *arena, const TsRemapSurvey *survey, const TsUnit *unit,
                           const TsProcedure *procedure);
/* The subject's number, or -1. */
int ts_reaching_find(const TsReaching *reaching, const TsSymbol *symbol);
/* What the declarations give each subject that has a symbol. */
TsReach *ts_reaching_declared(const TsReaching *reaching);
/* Fills `before`, afresh. */
void ts_reaching_solve(TsReaching *reaching);
/* Returns whether `into` has changed. */
bool ts_reach_join(TsReach *into, const TsReach *other);
/* Whether `subject` may move when the subject `root` is redistributed. */
bool ts_reach_may_follow(const TsReach *state, int subject, int root);
bool ts_mappings_are_equal(const TsMapping *left, const TsMapping *right);

/* The calls in a node's own expressions, but for those of intrinsics and the runtime. */
TsExpressions ts_node_calls(TsArena *arena, const TsNode *node);

/* ---- uses.c ---- */

/* Whether anything may depend on the mapping that the REMAP at `node` gives. */
bool ts_remap_is_used(const TsReaching *reaching, const TsNode *node);
/* Whether the values that `array` has at the REMAP are never read. */
bool ts_values_are_dead(const TsLiveness *liveness, const TsNode *node, const TsSymbol *array);

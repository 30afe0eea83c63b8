/* What the parts of the selector share. Private to this folder.
 *
 * One walk of the cost model finds the arrays, the phases and how their axes go together. A phase
 * is then priced on its own for any layouts, which are the `choice` of each candidate. */
#pragma once

#include "engines/cost/walker.h"
#include "engines/distribution/objects/objects.h"
#include "engines/distribution/plan.h"
#include "engines/distribution/selection/solver.h"

typedef struct TsCandidate TsCandidate;
typedef struct TsGroup TsGroup;
typedef struct TsInstance TsInstance;
typedef struct TsPhase TsPhase;
typedef TS_LIST(TsCandidate *) TsCandidates;
typedef TS_LIST(TsPhase *) TsPhases;

/* A layout of one array. Equal ones are one object, and NULL is replication. */
typedef struct TsOption {
    TsFormats formats;
    const TsCandidate *target; /* that it is aligned with, or NULL */
    TsTargetAxis along[TS_MAX_DISTRIBUTED_RANK];
} TsOption;

/* An array that is large enough to lie along a distributed one, or that a directive maps. */
struct TsCandidate {
    int number; /* from 1 */
    const char *key;
    const TsSymbol *symbol; /* as the unit that declares it has it */
    const TsUnit *unit;
    TsArrayShape shape; /* the largest that it gets, with the layout of its directives */
    bool is_sized;      /* its shape is no mere default */
    bool is_guessed;
    bool is_fixed;       /* by directives */
    const char *refusal; /* why it cannot be distributed, or NULL */
    bool is_linked;      /* with others, by pointers */
    bool is_movable;
    bool is_passed;
    bool is_minor; /* beside a much larger one in some phase */
    TsGroup *group;
    int place;                            /* among its members */
    int classes[TS_MAX_DISTRIBUTED_RANK]; /* the template axis that each axis lies along, or -1 */
    TsPhases phases;
    TS_LIST(TsOption *) options;
    const TsOption *choice;
    bool is_dynamic;
};

typedef struct TsPrice {
    const TsOption **choices; /* of the phase's arrays */
    TsWork work;
} TsPrice;

/* A nest or statement that uses candidates, and within which no layout changes. */
struct TsPhase {
    TsInstance *instance;
    const TsStatement *statement;
    TsScene scene;
    bool is_heading; /* only the condition of a construct */
    int captures;
    double costliest;
    double walked_runs;
    TsWork walked;
    double runs;               /* in the whole program */
    double scale;              /* from the scene to an average run */
    double sequential_seconds; /* of all runs */
    double weight;             /* in a sample: for how many like it it stands */
    TsCandidates arrays;
    TsNames names; /* by which it knows them */
    TS_LIST(TsPrice) prices;
    const TsOption **moved; /* of its arrays, where they are dynamic */
    int visit;
};

typedef struct TsCall {
    TsInstance *callee;
    double walked_calls;
    bool is_recursive;
} TsCall;

/* What the walk saw of a statement outside phases. */
typedef struct TsSiteRecord {
    double walked_runs;
    TsPhase *phase;
    TS_LIST(TsCall) calls;
    TsCandidates allocated;
} TsSiteRecord;

/* A procedure, for the calls that give its dummies the same candidates. */
struct TsInstance {
    TsCallee *callee;
    TsCandidate **actuals; /* by dummy; NULL where it gets none */
    bool *are_whole;       /* likewise */
    GHashTable *sites;     /* statement -> TsSiteRecord */
    TS_LIST(TsSiteRecord *) calling_sites;
    double walked_calls;
    double calls;
    bool is_locked; /* no layout may change in it */
    bool is_open;
    int position; /* among the selector's, from 1; 0 until it has one */
    int visit;
};

/* Two axes that a loop goes along together: index i of `one` meets stride*i + offset of `other`. */
typedef struct TsAffinity {
    TsCandidate *one;
    int one_axis;
    TsCandidate *other;
    int other_axis;
    double weight;
    double stride;
    double offset;
} TsAffinity;

typedef struct TsTemplateAxis {
    int number;
    double weight;
    int position;   /* in its largest array; 0 for the last axis, and below for others */
    bool is_uneven; /* some loop along it is triangular */
} TsTemplateAxis;

/* The best that was found with one layout of a group's template. */
typedef struct TsAttempt {
    const TsOption **choices; /* of the members */
    double seconds;           /* of the group's phases and memory */
} TsAttempt;

/* Arrays that affinity joins. */
struct TsGroup {
    TsCandidates members; /* the largest first */
    TS_LIST(TsTemplateAxis) axes;
    TsPhases phases;
    double weight;
    TS_LIST(TsAttempt) attempts; /* the best first */
    double replicated_seconds;
};

/* A place between statements where the state may change. */
typedef struct TsPoint {
    TsInstance *instance;
    const TsStatement *statement;
    bool is_after;
    bool is_return; /* the end of a procedure, where dummies go back by themselves */
    int from;
    int to;
    double runs; /* for each call */
} TsPoint;

typedef struct TsMove {
    TsPoint point;
    TsCandidate *array;
    const TsSymbol *name;
    const TsOption *from;
    const TsOption *to;
    bool is_dead;
    bool is_implied; /* it takes no directive */
    double runs;
} TsMove;

typedef TS_LIST(TsMove) TsMoves;

/* A REDISTRIBUTE or REALIGN of the user's. */
typedef struct TsDirectedMove {
    const TsInstance *instance;
    const TsSiteRecord *site;
    const TsStatement *remap;
    const char *from;
    const char *to;
    double bytes;
} TsDirectedMove;

typedef struct TsSelector {
    TsJob *job;
    TsArena *arena; /* the walker's */
    const TsOptions *options;
    TsWalker *walker;
    TsDirector director;
    TsUnits units;
    TsCallees callees;
    bool chooses;
    bool is_sampled;
    bool is_decided;          /* so prices are no longer swayed by pins */
    bool sees_ranks;          /* by a directive, an EXTRINSIC call or an inquiry */
    const char *refusal;      /* of the whole program, or NULL */
    const TsStorage *storage; /* if every array were mapped */
    GHashTable *keys;         /* symbol -> its key */
    GHashTable *by_key;       /* to TsCandidate */
    GHashTable *declarations; /* by key; see candidates.c */
    TsCandidates candidates;
    TS_LIST(TsInstance *) instances; /* callees first; the last is the main program */
    TsPhases phases;
    TS_LIST(TsAffinity *) affinities;
    GHashTable *affinity_index;
    GHashTable *sweeps; /* an axis of a candidate -> TsTemplateAxis */
    TS_LIST(TsGroup *) groups;
    GHashTable *trials;   /* unit -> TsTrials */
    GHashTable *answers;  /* a question's text -> TsTrialAnswer */
    GHashTable *nests;    /* DO statement -> what it names */
    TsWork rest;          /* of the program, outside phases */
    double known_bytes;   /* that a rank holds of arrays whose size is known */
    double saved_seconds; /* by the moves */
    TsMoves moves;
    TS_LIST(TsDirectedMove) directed;
    TsNames doubts;
    int visit;
    struct TsWatch *watch;   /* during the walk */
    TsLayoutPlan *explained; /* these two during the account */
    const TsPhase *explained_phase;
} TsSelector;

/* ---- candidates.c ---- */

/* Finds what the declarations and uses of the units allow. */
void ts_candidates_prepare(TsSelector *selector);
/* Marks the shape and its axes with the array that they are, if that is a candidate. These two get
 * the selector as `data`. */
void ts_candidates_place(void *data, const TsSymbol *symbol, TsArrayShape *shape,
                         TsShaping shaping);
bool ts_candidates_accept(void *data, const TsProcedure *procedure, int position);
TsCandidate *ts_candidate_of_shape(const TsSelector *selector, const TsArrayShape *shape);
/* The one that the symbol itself declares or names, or NULL. */
TsCandidate *ts_candidate_of_symbol(const TsSelector *selector, const TsSymbol *symbol);
bool ts_candidate_is_free(const TsCandidate *array);
/* Whether it is worth distributing for its own sake. */
bool ts_candidate_is_large(const TsSelector *selector, const TsCandidate *array);
/* The procedure with whose calls it begins and ends; NULL if it lasts. */
const TsProcedure *ts_candidate_owner(const TsCandidate *array);
double ts_candidate_bytes(const TsCandidate *array);

/* ---- phases.c ---- */

/* Walks the program. */
void ts_phases_find(TsSelector *selector);
/* NULL if the walk never came to it. */
TsSiteRecord *ts_instance_site(const TsInstance *instance, const TsStatement *statement);
/* How often one call of its instance runs the site, and makes one of the site's calls. */
double ts_record_runs(const TsInstance *instance, const TsSiteRecord *site);
double ts_record_calls(const TsInstance *instance, const TsSiteRecord *site, TsCall call);

/* ---- affinity.c ---- */

/* The last reference that followed a loop. */
typedef struct TsAnchor {
    guint64 iteration;
    TsCandidate *array;
    int axis;
    double index;
    double slope;
} TsAnchor;

/* `anchors` has TS_COST_DEPTH items, which start zeroed. */
void ts_affinity_note(TsSelector *selector, TsAnchor *anchors, const TsUse *use);
/* From `one` to `other`; false if no loop joins the two. */
bool ts_affinity_find(const TsSelector *selector, TsAffinity *wanted);
void ts_groups_form(TsSelector *selector);

/* ---- layouts.c ---- */

/* NULL if it spreads no axis. */
const TsOption *ts_option_intern(TsSelector *selector, TsCandidate *array, TsOption option);
void ts_candidate_choose(TsSelector *selector, TsCandidate *array, const TsOption *option);
/* Gives a view of a free candidate the layout of its choice. */
void ts_shape_lay_out(const TsSelector *selector, TsArrayShape *shape);
double ts_candidate_bytes_per_rank(const TsSelector *selector, const TsCandidate *array);
TsFormats ts_shape_formats(const TsArrayShape *shape);
const char *ts_shape_layout_text(const TsArrayShape *shape);
const char *ts_option_text(const TsOption *option);
const TsOption **ts_group_choices(const TsSelector *selector, const TsGroup *group);
/* NULL replicates all members. */
void ts_group_choose(TsSelector *selector, const TsGroup *group, const TsOption *const *choices);

/* ---- sample.c ---- */

/* Until the plan is decided, the price of a phase is then that of all which it stands for. */
void ts_sample_take(TsSelector *selector);

/* ---- pricing.c ---- */

/* After the walk. */
void ts_pricing_start(TsSelector *selector);
/* Of all its runs under the present choices. The second is for other rank counts. */
TsWork ts_phase_price(TsSelector *selector, TsPhase *phase);
TsWork ts_phase_price_afresh(TsSelector *selector, TsPhase *phase);
/* Of taking a rank's part from the system. */
double ts_candidate_price(const TsSelector *selector, const TsCandidate *array);
double ts_candidate_sequential_price(const TsSelector *selector, const TsCandidate *array);
/* Whether it or its callees would use a distributed array that is none of their dummies. */
bool ts_callee_is_collective(TsSelector *selector, TsCallee *callee);
/* Far more than any run takes, if the present choices are known not to fit into memory; else 0. */
double ts_memory_penalty(const TsSelector *selector);
double ts_group_price(TsSelector *selector, const TsGroup *group);
/* Of its phases, its memory and the penalty. */
double ts_array_price(TsSelector *selector, const TsCandidate *array);

/* ---- pins.c ---- */

/* Far more than any run takes, for each pin that the present choices go against. */
double ts_pins_penalty(const TsSelector *selector, const TsPhase *phase);

/* ---- statics.c, alignments.c, dynamics.c: the steps of the search ---- */

void ts_statics_choose(TsSelector *selector);
/* Whether a plan that takes so long is worth more than replicating the group. */
bool ts_group_gains(const TsSelector *selector, const TsGroup *group, double seconds);
/* Gives the group's arrays in the phase their layouts of `state`. */
void ts_phase_choose(TsSelector *selector, const TsGroup *group, const TsPhase *phase,
                     const TsOption *const *state);
void ts_dynamics_choose(TsSelector *selector);
void ts_alignments_choose(TsSelector *selector);

/* ---- points.c, moves.c ---- */

/* The layouts between which a group may change. Each has a choice for each member. */
typedef struct TsStates {
    TsGroup *group;
    TS_LIST(const TsOption **) list;
    TS_LIST(int) changing; /* the positions of the members on which they disagree */
} TsStates;

typedef struct TsPhasePoint {
    TsPhase *phase;
    int point;
} TsPhasePoint;

/* What the points of one instance's routine stand for. */
typedef struct TsChart {
    TS_LIST(TsPoint) points;
    TS_LIST(TsPhasePoint) phases;
} TsChart;

void ts_points_chart(TsSelector *selector, const TsStates *states, TsInstance *instance,
                     TsRoutine *routine, TsChart *chart);
/* Fills in the name, and whether the move is dead or implied, from its point and array. */
void ts_move_describe(TsSelector *selector, TsMove *move);
bool ts_move_is_possible(const TsMove *move);
/* Of one run. */
double ts_move_price(const TsSelector *selector, const TsMove *move);

/* ---- directives.c, collectives.c, account.c: the result ---- */

/* Of an array that has a choice. */
TsDirective ts_candidate_directive(const TsCandidate *array);
/* Why it stays replicated; NULL if it does not. */
const char *ts_candidate_reason(TsSelector *selector, const TsCandidate *array);
void ts_directives_list(TsSelector *selector, TsLayoutPlan *plan);
void ts_directives_announce(TsSelector *selector, TsLayoutPlan *plan);
void ts_collectives_list(const TsSelector *selector, TsLayoutPlan *plan);
/* For a group that stays replicated although some layout was tried. */
const char *ts_group_explain_loss(TsSelector *selector, const TsGroup *group);
void ts_account_explain(TsSelector *selector, TsLayoutPlan *plan);

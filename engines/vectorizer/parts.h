/* What the parts of the vectorizer share. Private to this folder. */
#pragma once

#include "engines/vectorizer/vectorizer.h"
#include "ir/extent.h"
#include "ir/linear.h"
#include "ir/tree.h"

enum {
    TS_SHORTEST_VECTOR_LOOP = 8
};

typedef struct TsVectorizer {
    TsPartition *result;
    TsArena *arena;
    TsBuilder builder;
    const TsOptions *options;
    const TsEffects *effects;
    const TsLiveness *liveness;
    TsDiagnostics *diagnostics; /* NULL in a trial */
    bool uses_ieee_modes; /* a nest that ran late would see other modes, and raise flags too late */

    /* Of the current region. Its nest sees each window as an ordinary array. */
    TsRegion *region;
    TsNest *nest;
    guint applied; /* a bit for each TsOptimization */
} TsVectorizer;

static inline bool ts_vectorizer_may(const TsVectorizer *vectorizer, TsOptimization optimization)
{
    return ts_optimizes(&vectorizer->options->optimizations, optimization);
}

/* ---- loops.c ---- */

/* How the array references in a loop move through memory as its index grows. */
typedef struct TsStrides {
    int contiguous;
    int scattered;
    int indirect; /* those of the scattered whose subscripts are not affine */
} TsStrides;

TsStrides ts_loop_strides(TsNest *nest, const TsStatement *loop);
/* Whether its bounds show that it has fewer. */
bool ts_loop_is_shorter(const TsStatement *loop, int trips);
bool ts_loop_holds(const TsStatement *loop, const TsAccess *access);
bool ts_loop_has_invariant_bounds(TsNest *nest, const TsStatement *loop);
/* Whether its bounds would have the same values after any of its iterations. */
bool ts_loop_can_repeat_bounds(const TsNest *nest, const TsStatement *loop);
/* NULL if it is none. */
const TsPrivate *ts_verdict_private(const TsVerdict *verdict, const TsSymbol *variable);
bool ts_reductions_name(TsReductions reductions, const TsSymbol *variable);
/* The window that the variable stands for, or -1. */
int ts_region_window_of(const TsRegion *region, const TsSymbol *variable);
bool ts_region_has_private(const TsRegion *region, const TsSymbol *variable);

bool ts_region_clips(const TsRegion *region, const TsStatement *loop);
/* Whether its iterations can run in any order, with no more privates and reductions than the region
 * has. */
bool ts_loop_is_free(const TsVectorizer *vectorizer, TsStatement *loop);
/* The loop that is all of its body, or NULL. */
TsStatement *ts_loop_only_inner(const TsStatement *loop);

/* ---- followers.c ---- */

/* Whether they can be evaluated before the nest, even if that never comes to the loop. */
bool ts_loop_has_known_bounds(const TsVectorizer *vectorizer, const TsStatement *loop);
TsCutAxis ts_window_follower(TsVectorizer *vectorizer, const TsWindow *window,
                             const TsStatement *loop);

/* ---- One optimization each ---- */

/* The loop over the strips, to whose body the region must be appended; NULL if it made none. */
TsStatement *ts_panels_make(TsVectorizer *vectorizer);

/* Whether it changed the nest, which must then be analysed again. */
bool ts_interchange_once(const TsVectorizer *vectorizer);
void ts_simd_mark(TsVectorizer *vectorizer, TsStatement *loop);
/* Whether the nest can run when its procedure has gone on, or has returned. */
bool ts_nest_can_detach(const TsVectorizer *vectorizer);
void ts_cuts_find(TsVectorizer *vectorizer);
/* Whether it chose any. */
bool ts_jams_choose(TsVectorizer *vectorizer);
/* For an innermost loop that the iterations of a free jam share. */
void ts_ahead_choose(TsVectorizer *vectorizer, TsJam *jam, TsStatement *loop);

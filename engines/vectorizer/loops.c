/* Questions about the loops of a region that several optimizations ask. */
#include "engines/vectorizer/parts.h"

bool ts_loop_holds(const TsStatement *loop, const TsAccess *access)
{
    TS_FOR_EACH (around, access->loops) {
        if (around == loop) {
            return true;
        }
    }
    return false;
}

const TsPrivate *ts_verdict_private(const TsVerdict *verdict, const TsSymbol *variable)
{
    for (int index = 0; index < verdict->privates.count; index++) {
        if (verdict->privates.items[index].variable == variable) {
            return &verdict->privates.items[index];
        }
    }
    return NULL;
}

bool ts_reductions_name(TsReductions reductions, const TsSymbol *variable)
{
    TS_FOR_EACH (reduction, reductions) {
        if (reduction.variable == variable) {
            return true;
        }
    }
    return false;
}

int ts_region_window_of(const TsRegion *region, const TsSymbol *variable)
{
    TS_FOR_EACH (window, region->windows) {
        if (window.local == variable) {
            return window_index;
        }
    }
    return -1;
}

bool ts_region_has_private(const TsRegion *region, const TsSymbol *variable)
{
    TS_FOR_EACH (private, region->privates) {
        if (private == variable) {
            return true;
        }
    }
    return false;
}

bool ts_loop_has_invariant_bounds(TsNest *nest, const TsStatement *loop)
{
    return ts_nest_is_invariant(nest, loop->first) && ts_nest_is_invariant(nest, loop->last) &&
           (loop->step == NULL || ts_nest_is_invariant(nest, loop->step));
}

typedef enum Motion {
    MOTION_NONE,
    MOTION_UNIT,
    MOTION_STRIDED,
    MOTION_INDIRECT,
} Motion;

static Motion motion(TsNest *nest, const TsAccess *access, const TsExpression *subscript,
                     const TsStatement *loop)
{
    if (subscript->kind == TS_EXPRESSION_WRAPPED) {
        subscript = subscript->operands.items[0];
    }
    if (subscript->kind == TS_EXPRESSION_TRIPLET || subscript->rank > 0) {
        return MOTION_STRIDED;
    }
    TsAffine affine = ts_nest_affine(nest, access->statement, subscript);
    if (!affine.is_affine) {
        return ts_expression_mentions(subscript, loop->target->symbol) ? MOTION_INDIRECT
                                                                       : MOTION_NONE;
    }
    TS_FOR_EACH (term, affine.terms) {
        if (term.loop == loop) {
            bool is_unit = ts_linear_equals(loop->step, 1) || ts_linear_equals(loop->step, -1);
            return ABS(term.coefficient) == 1 && is_unit ? MOTION_UNIT : MOTION_STRIDED;
        }
    }
    return MOTION_NONE;
}

TsStrides ts_loop_strides(TsNest *nest, const TsStatement *loop)
{
    TsStrides strides = {0};
    TS_FOR_EACH (access, nest->accesses) {
        if (!ts_loop_holds(loop, access) || access->subscript == NULL) {
            continue;
        }
        Motion widest = MOTION_NONE;
        TS_FOR_EACH (subscript, access->subscript->operands) {
            Motion moves = motion(nest, access, subscript, loop);
            widest =
                MAX(widest, moves == MOTION_UNIT && subscript_index > 0 ? MOTION_STRIDED : moves);
        }
        strides.contiguous += widest == MOTION_UNIT;
        strides.scattered += widest > MOTION_UNIT;
        strides.indirect += widest == MOTION_INDIRECT;
    }
    return strides;
}

bool ts_loop_is_shorter(const TsStatement *loop, int trips)
{
    gint64 first = 0;
    gint64 last = 0;
    bool is_known = (ts_expression_constant(loop->first, &first) &&
                     ts_expression_constant(loop->last, &last)) ||
                    ts_linear_difference(loop->last, loop->first, &last);
    return is_known && ABS(last - first) + 1 < trips;
}

bool ts_region_clips(const TsRegion *region, const TsStatement *loop)
{
    TS_FOR_EACH (coordinate, region->coordinates) {
        TS_FOR_EACH (id, coordinate.loops) {
            if (id == loop->id) {
                return true;
            }
        }
    }
    return false;
}

bool ts_loop_is_free(const TsVectorizer *vectorizer, TsStatement *loop)
{
    const TsVerdict *verdict = ts_nest_judge(vectorizer->nest, loop);
    TS_FOR_EACH (private, verdict->privates) {
        if (private.is_live_after ||
            ts_region_window_of(vectorizer->region, private.variable) >= 0) {
            return false;
        }
    }
    TS_FOR_EACH (reduction, verdict->reductions) {
        if (!ts_reductions_name(vectorizer->region->reductions, reduction.variable)) {
            return false;
        }
    }
    return verdict->is_parallel;
}

TsStatement *ts_loop_only_inner(const TsStatement *loop)
{
    TsStatement *inner = NULL;
    TS_FOR_EACH (statement, loop->body) {
        if (statement->kind == TS_STATEMENT_DO && inner == NULL) {
            inner = statement;
        } else if (statement->kind != TS_STATEMENT_CONTINUE) {
            return NULL;
        }
    }
    return inner;
}

bool ts_loop_can_repeat_bounds(const TsNest *nest, const TsStatement *loop)
{
    TS_FOR_EACH (access, nest->accesses) {
        if (access->writes && (ts_loop_holds(loop, access) || access->statement == loop) &&
            (ts_expression_mentions(loop->first, access->variable) ||
             ts_expression_mentions(loop->last, access->variable))) {
            return false;
        }
    }
    return !ts_expression_calls(loop->first) && !ts_expression_calls(loop->last);
}

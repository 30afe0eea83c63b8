/* Interval arithmetic on 64-bit integers. */
#include "engines/equations/intervals.h"

#include <string.h>

/* Holds any sum or product of two values. */
typedef __int128 Wide;

TsInterval ts_interval_join(TsInterval first, TsInterval second)
{
    return (TsInterval){MIN(first.low, second.low), MAX(first.high, second.high)};
}

TsInterval ts_interval_meet(TsInterval first, TsInterval second)
{
    TsInterval common = {MAX(first.low, second.low), MIN(first.high, second.high)};
    return ts_interval_is_empty(common) ? TS_NO_INTEGERS : common;
}

bool ts_interval_is_empty(TsInterval interval)
{
    return interval.low > interval.high;
}

bool ts_interval_holds(TsInterval interval, gint64 value)
{
    return interval.low <= value && value <= interval.high;
}

bool ts_interval_covers(TsInterval outer, TsInterval inner)
{
    return ts_interval_is_empty(inner) || (outer.low <= inner.low && inner.high <= outer.high);
}

double ts_interval_size(TsInterval interval)
{
    return ts_interval_is_empty(interval) ? 0 : (double)((Wide)interval.high - interval.low + 1);
}

static TsInterval clipped(Wide low, Wide high, TsRisks *risks)
{
    risks->too_low = risks->too_low || low < G_MININT64;
    risks->too_high = risks->too_high || high > G_MAXINT64;
    return (TsInterval){(gint64)CLAMP(low, G_MININT64, G_MAXINT64),
                        (gint64)CLAMP(high, G_MININT64, G_MAXINT64)};
}

static Wide magnitude(TsInterval interval)
{
    return MAX(-(Wide)interval.low, (Wide)interval.high);
}

/* For an operation that is monotone in each operand. */
static TsInterval of_corners(const Wide corners[4], TsRisks *risks)
{
    Wide low = corners[0];
    Wide high = corners[0];
    for (int index = 1; index < 4; index++) {
        low = MIN(low, corners[index]);
        high = MAX(high, corners[index]);
    }
    return clipped(low, high, risks);
}

static TsInterval of_division(TsPrimitiveCode code, TsInterval left, TsInterval right,
                              TsRisks *risks)
{
    TsRisks ignored = {0};
    risks->zero_divisor = ts_interval_holds(right, 0);
    risks->too_high = left.low == G_MININT64 && ts_interval_holds(right, -1);
    if (code == TS_PRIMITIVE_DIVIDE && risks->zero_divisor) {
        return clipped(-magnitude(left), magnitude(left), &ignored);
    }
    if (code == TS_PRIMITIVE_DIVIDE) {
        return of_corners((Wide[]){(Wide)left.low / right.low, (Wide)left.low / right.high,
                                   (Wide)left.high / right.low, (Wide)left.high / right.high},
                          &ignored);
    }
    if (code == TS_PRIMITIVE_MODULO) {
        return (TsInterval){right.low < 0 ? right.low + 1 : 0, right.high > 0 ? right.high - 1 : 0};
    }
    Wide most = MAX(magnitude(right) - 1, 0);
    return clipped(CLAMP(left.low, -most, 0), CLAMP(left.high, 0, most), &ignored);
}

static TsInterval of_comparison(TsOperation relation, TsInterval left, TsInterval right)
{
    bool may_be_less = left.low < right.high;
    bool may_be_greater = left.high > right.low;
    bool may_be_equal = left.low <= right.high && right.low <= left.high;
    bool on_less = relation == TS_OPERATION_LESS || relation == TS_OPERATION_LESS_EQUAL ||
                   relation == TS_OPERATION_NOT_EQUAL;
    bool on_greater = relation == TS_OPERATION_GREATER || relation == TS_OPERATION_GREATER_EQUAL ||
                      relation == TS_OPERATION_NOT_EQUAL;
    bool on_equal = relation == TS_OPERATION_EQUAL || relation == TS_OPERATION_LESS_EQUAL ||
                    relation == TS_OPERATION_GREATER_EQUAL;
    bool may_hold =
        (may_be_less && on_less) || (may_be_greater && on_greater) || (may_be_equal && on_equal);
    bool may_fail =
        (may_be_less && !on_less) || (may_be_greater && !on_greater) || (may_be_equal && !on_equal);
    return (TsInterval){!may_fail, may_hold};
}

static TsInterval of_bits(const TsPrimitive *primitive, TsInterval left, TsInterval right)
{
    if (primitive->operand_count == 1) {
        return (TsInterval){0, 64};
    }
    if (strcmp(primitive->name, "iand") == 0 && (left.low >= 0 || right.low >= 0)) {
        return (TsInterval){0, MIN(left.low >= 0 ? left.high : G_MAXINT64,
                                   right.low >= 0 ? right.high : G_MAXINT64)};
    }
    if (left.low < 0 || right.low < 0) {
        return TS_ALL_INTEGERS;
    }
    guint64 highest = (guint64)(left.high | right.high | 1);
    return (TsInterval){0, (gint64)(G_MAXUINT64 >> __builtin_clzll(highest))};
}

static TsInterval within(TsInterval values, TsInterval allowed, TsRisks *risks)
{
    risks->too_low = values.low < allowed.low;
    risks->too_high = values.high > allowed.high;
    return allowed;
}

TsInterval ts_interval_apply(const TsPrimitive *primitive, TsInterval left, TsInterval right,
                             TsRisks *risks)
{
    if (ts_interval_is_empty(left) || ts_interval_is_empty(right)) {
        return TS_NO_INTEGERS;
    }
    switch (primitive->code) {
    case TS_PRIMITIVE_ADD:
        return clipped((Wide)left.low + right.low, (Wide)left.high + right.high, risks);
    case TS_PRIMITIVE_SUBTRACT:
        return clipped((Wide)left.low - right.high, (Wide)left.high - right.low, risks);
    case TS_PRIMITIVE_EXCESS:
        return clipped(0, MAX((Wide)left.high - right.low, 0), risks);
    case TS_PRIMITIVE_MULTIPLY:
        return of_corners((Wide[]){(Wide)left.low * right.low, (Wide)left.low * right.high,
                                   (Wide)left.high * right.low, (Wide)left.high * right.high},
                          risks);
    case TS_PRIMITIVE_DIVIDE:
    case TS_PRIMITIVE_REMAINDER:
    case TS_PRIMITIVE_MODULO:
        return of_division(primitive->code, left, right, risks);
    case TS_PRIMITIVE_NEGATE:
        return clipped(-(Wide)left.high, -(Wide)left.low, risks);
    case TS_PRIMITIVE_ABSOLUTE:
        return clipped(0, magnitude(left), risks);
    case TS_PRIMITIVE_SIGN:
        return clipped(-magnitude(left), magnitude(left), risks);
    case TS_PRIMITIVE_LEAST:
        return (TsInterval){MIN(left.low, right.low), MIN(left.high, right.high)};
    case TS_PRIMITIVE_GREATEST:
        return (TsInterval){MAX(left.low, right.low), MAX(left.high, right.high)};
    case TS_PRIMITIVE_COMPARE:
        return of_comparison(primitive->operation, left, right);
    case TS_PRIMITIVE_NOT:
        return (TsInterval){!left.high, !left.low};
    case TS_PRIMITIVE_MERGE:
        return ts_interval_join(left, right);
    case TS_PRIMITIVE_BITWISE:
        return of_bits(primitive, left, right);
    case TS_PRIMITIVE_POSITIONAL:
        within(right, (TsInterval){primitive->least_position, primitive->most_position}, risks);
        return primitive->typing == TS_TYPING_INTEGER_TEST ? (TsInterval){0, 1} : TS_ALL_INTEGERS;
    case TS_PRIMITIVE_NARROW: {
        gint64 most = G_MAXINT64 >> (64 - right.low);
        return within(left, (TsInterval){-most - 1, most}, risks);
    }
    default:
        return TS_ALL_INTEGERS;
    }
}

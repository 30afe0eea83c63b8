/* Bounds on integer values, which prove that an operation cannot fail. */
#pragma once

#include "engines/equations/primitives.h"

/* Both ends are included. It is empty if `low` is above `high`. */
typedef struct TsInterval {
    gint64 low;
    gint64 high;
} TsInterval;

#define TS_ALL_INTEGERS ((TsInterval){G_MININT64, G_MAXINT64})
#define TS_NO_INTEGERS ((TsInterval){G_MAXINT64, G_MININT64})

TsInterval ts_interval_join(TsInterval first, TsInterval second);
TsInterval ts_interval_meet(TsInterval first, TsInterval second);
bool ts_interval_is_empty(TsInterval interval);
bool ts_interval_holds(TsInterval interval, gint64 value);
bool ts_interval_covers(TsInterval outer, TsInterval inner);
/* How many integers it holds. */
double ts_interval_size(TsInterval interval);

/* The ways in which an operation may fail. */
typedef struct TsRisks {
    bool too_high;
    bool too_low;
    bool zero_divisor;
} TsRisks;

/* What a primitive gives for integers or logicals in these intervals, where it does not fail. */
TsInterval ts_interval_apply(const TsPrimitive *primitive, TsInterval left, TsInterval right,
                             TsRisks *risks);

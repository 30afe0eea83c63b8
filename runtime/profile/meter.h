/* Where this rank's time goes. At any moment it is in one slot: a site of the source, an activity,
 * and either working or waiting. docs/profiling.md gives the method. */
#pragma once

#include "runtime/observer.h"

#include <stdint.h>

/* The compiler defines these in each program that is built with --profile. */
extern const int ts_profile_site_count; /* site 0 is the main program */
extern const int ts_profile_probe_count;
extern const char ts_profile_description[]; /* one line of JSON */
extern const char ts_profile_events[];      /* PAPI's names with commas between them, or "" */

typedef struct TsSlot {
    int64_t debt; /* what reading the clock is deemed to have cost, less the time spent here */
    int64_t entries;
    int64_t nanoseconds; /* of the stays that were timed */
    int64_t samples;     /* that fell into the others */
} TsSlot;

typedef struct TsSent {
    int64_t messages;
    int64_t bytes;
} TsSent;

typedef struct TsSiteMeter {
    TsSlot slots[TS_ACTIVITY_COUNT][2]; /* working, then waiting */
    TsSent sent[TS_ACTIVITY_COUNT];
    TsSlot callees[2]; /* computing, then all else, at the sites of the procedures that it calls */
    int64_t stamp;
    int64_t tile_runs; /* of its regions */
    int64_t next_pick; /* the one of those that is next to be compared among the ranks */
} TsSiteMeter;

typedef struct TsProbeMeter {
    int64_t count;
    int64_t least;
    int64_t most;
    uint64_t sum;
} TsProbeMeter;

/* Where a slot is. */
typedef struct TsSlotPlace {
    int site;
    TsActivity activity;
    bool waits;
} TsSlotPlace;

typedef struct TsReadings {
    TsSiteMeter *sites;
    TsProbeMeter *probes;
    TsSent *traffic; /* by receiver */
    int rank_count;
    int64_t started_at;
    int64_t nanoseconds;         /* once stopped */
    int64_t untimed_nanoseconds; /* of all the stays that were not timed */
    int64_t samples;

} TsReadings;

int64_t ts_meter_clock(void);
/* Marks may come from then on, but count only between the start and the stop. */
void ts_meter_prepare(void);
void ts_meter_start(int rank, int rank_count);
/* May be called from a signal handler, and again. */
void ts_meter_stop(void);
const TsReadings *ts_meter_readings(void);

/* After the stop: the slot's share of the time that was not timed. */
int64_t ts_meter_sampled(const TsSlot *slot);

/* As in TsObserver. */
void ts_meter_begin(TsActivity activity);
void ts_meter_carry_on(TsActivity activity);
void ts_meter_end(void);
void ts_meter_wait(bool waits);
void ts_meter_send(int peer, size_t bytes);
void ts_meter_begin_tiles(void);
void ts_meter_end_tiles(void);
void ts_meter_begin_task(int variable);
void ts_meter_put_off(int link);
void ts_meter_resume(int link);

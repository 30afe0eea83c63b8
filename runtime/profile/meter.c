/* Timing the stays in slots. A slot whose stays are too brief to pay for the clock is sampled
 * instead, and the samples divide the time that lies between the timed stays. */
#include "runtime/profile/meter.h"

#include "runtime/process.h"
#include "runtime/profile/balance.h"
#include "runtime/profile/counters.h"
#include "runtime/profile/timeline.h"

#include <signal.h>
#include <string.h>
#include <time.h>

enum {
    /* In nanoseconds. The fee is over 100 times what timing a stay takes. */
    TIMING_FEE = 16000,
    MOST_DEBT = 64 * TIMING_FEE,
    SAMPLING_PERIOD = 1000000,

    MOST_CALLERS = 1 << 16,
    MOST_CHARGED_CALLERS = 64,
};

#define SAMPLING_SIGNAL (SIGRTMIN + 6)

/* What time is charged to. */
typedef struct Context {
    TsSiteMeter *site;
    TsSiteMeter **callers;
    int call_depth;
} Context;

/* The contexts of a chain's links, and all that its running has interrupted. */
static struct {
    Context links[TS_MOST_LINKS];
    TsSiteMeter *callers[TS_MOST_LINKS][MOST_CHARGED_CALLERS];
    bool is_running;
    Context interrupted;
    TsSlot *slot;
    TsActivity activity;
    int activity_depth;
} chain;

static TsReadings readings;

static struct {
    TsSlot *volatile slot;
    volatile bool is_timed; /* the present stay */
    TsSiteMeter *site;
    TsSiteMeter *tiled_site; /* whose tiles are running, or NULL. It gets its callees' counts too */
    TsActivity activity;
    int activity_depth;
    volatile int call_depth;
    TsSiteMeter **volatile callers;

    volatile bool is_running;
    int rank;
    int64_t read_at;
    TsSlot *volatile sampled_slot; /* the latest, or NULL */
    int64_t stamp;
    int64_t communicated; /* nanoseconds of the timed stays that were not computing */
    int64_t picked_at;    /* on the clock of computing; 0 unless the tiles are a pick */
    bool counts_tiles;
    bool has_sampler;
    timer_t sampler;
    int64_t untimed_entries; /* once stopped */
    TsSiteMeter *starter;    /* of the eduction machine, while that runs tasks */
} meter;

int64_t ts_meter_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

const TsReadings *ts_meter_readings(void)
{
    return &readings;
}

static TsSlotPlace place_of(const TsSlot *slot)
{
    size_t site = (size_t)((const char *)slot - (const char *)readings.sites) / sizeof(TsSiteMeter);
    size_t index =
        (size_t)((const char *)slot - (const char *)readings.sites[site].slots) / sizeof *slot;

    return (TsSlotPlace){(int)site, (TsActivity)(index / 2), index % 2 != 0};
}

/* ---- Charging ---- */

/* Under recursion a site calls several times over, and is charged once. */
static void charge(TsSlot *slot, int64_t nanoseconds, int64_t samples)
{
    TsSlotPlace place = place_of(slot);
    int64_t stamp = ++meter.stamp;

    slot->nanoseconds += nanoseconds;
    slot->samples += samples;
    slot->debt -= nanoseconds + samples * SAMPLING_PERIOD;
    readings.sites[place.site].stamp = stamp;
    for (int depth = 0; depth < meter.call_depth && depth < MOST_CHARGED_CALLERS; depth++) {
        TsSiteMeter *caller = meter.callers[depth];

        if (caller->stamp != stamp) {
            TsSlot *callees = &caller->callees[place.activity != TS_ACTIVITY_COMPUTE];

            caller->stamp = stamp;
            callees->nanoseconds += nanoseconds;
            callees->samples += samples;
        }
    }
}

static void take_sample(int number, siginfo_t *information, void *context)
{
    (void)number;
    (void)context;
    if (meter.is_running && !meter.is_timed) {
        int64_t periods = 1 + information->si_overrun;

        meter.sampled_slot = meter.slot;
        charge(meter.sampled_slot, 0, periods);
        readings.samples += periods;
    }
}

/* A timer on processor time never interrupts a call that blocks, such as SLEEP. */
static void start_sampler(void)
{
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SAMPLING_SIGNAL};
    struct itimerspec period = {{0, SAMPLING_PERIOD}, {0, SAMPLING_PERIOD}};

    meter.has_sampler = true;
    sigaction(SAMPLING_SIGNAL, &action, NULL);
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &meter.sampler) == 0) {
        timer_settime(meter.sampler, 0, &period, NULL);
    }
}

static void read_clock(void)
{
    int64_t now = ts_meter_clock();
    int64_t elapsed = now - meter.read_at;
    TsSlot *shown = meter.is_timed || meter.sampled_slot == NULL ? meter.slot : meter.sampled_slot;
    TsSlotPlace place = place_of(shown);

    ts_timeline_add(meter.read_at - readings.started_at, now - readings.started_at, place,
                    meter.is_timed);
    meter.read_at = now;
    meter.sampled_slot = NULL;
    if (!meter.is_timed) {
        readings.untimed_nanoseconds += elapsed;
        return;
    }
    charge(shown, elapsed, 0);
    meter.communicated += place.activity != TS_ACTIVITY_COMPUTE ? elapsed : 0;
}

static int64_t time_so_far(const TsSlot *slot)
{
    return slot->nanoseconds + slot->samples * SAMPLING_PERIOD;
}

static void count_for(const TsSiteMeter *site)
{
    int64_t earned = time_so_far(&site->slots[TS_ACTIVITY_COMPUTE][0]);

    earned += site == meter.tiled_site ? time_so_far(&site->callees[0]) : 0;
    ts_counters_enter((int)(site - readings.sites), earned);
}

static __attribute__((noinline)) void move_with_clock(TsSlot *slot)
{
    if (!meter.is_running) {
        meter.slot = slot;
        return;
    }
    bool computes = place_of(slot).activity == TS_ACTIVITY_COMPUTE;

    if (!computes || meter.tiled_site == NULL) {
        ts_counters_leave();
    }
    read_clock();
    meter.slot = slot;
    meter.is_timed = slot->debt < MOST_DEBT;
    if (meter.is_timed) {
        slot->debt += TIMING_FEE;
        if (computes) {
            count_for(meter.tiled_site != NULL ? meter.tiled_site : meter.site);
        }
        return;
    }
    if (meter.tiled_site != NULL) {
        meter.counts_tiles = true; /* since no clock may be read at their end */
    }
    if (!meter.has_sampler) {
        start_sampler();
    }
}

static inline void move(TsSlot *slot)
{
    if (slot == meter.slot) {
        return;
    }
    if (meter.is_timed || slot->debt < MOST_DEBT) {
        move_with_clock(slot);
    } else {
        meter.slot = slot;
    }
}

/* ---- The node program's marks; see tessera_profile.f90 ---- */

static inline void move_to_site(TsSiteMeter *site)
{
    meter.site = site;
    move(&site->slots[TS_ACTIVITY_COMPUTE][0]);
}

void ts_profile_enter(int site)
{
    readings.sites[site].slots[TS_ACTIVITY_COMPUTE][0].entries++;
    move_to_site(&readings.sites[site]);
}

void ts_profile_enter_mpi(int site)
{
    meter.site = &readings.sites[site];
    meter.site->slots[TS_ACTIVITY_COMPUTE][0].entries++;
    meter.site->slots[TS_ACTIVITY_OWN_MPI][0].entries++;
    meter.site->slots[TS_ACTIVITY_OWN_MPI][1].entries++;
    move(&meter.site->slots[TS_ACTIVITY_OWN_MPI][1]);
}

static TsSiteMeter *caller(void)
{
    int depth = meter.call_depth < MOST_CALLERS ? meter.call_depth : MOST_CALLERS;

    return depth > 0 ? meter.callers[depth - 1] : readings.sites;
}

void ts_profile_resume(int site)
{
    move_to_site(site != 0 ? &readings.sites[site] : caller());
}

/* The sites of the variables come first, under their own numbers. */
void ts_meter_begin_task(int variable)
{
    if (meter.starter == NULL) {
        meter.starter = meter.site;
    }
    if (variable != 0) {
        ts_profile_enter(variable);
    } else {
        move_to_site(meter.starter);
        meter.starter = NULL;
    }
}

void ts_profile_call(void)
{
    if (meter.call_depth < MOST_CALLERS) {
        meter.callers[meter.call_depth] = meter.site;
    }
    meter.call_depth++;
}

void ts_profile_return(void)
{
    move_to_site(caller());
    meter.call_depth--;
}

void ts_profile_note(int probe, int64_t value)
{
    TsProbeMeter *noted = &readings.probes[probe];

    noted->least = noted->count == 0 || value < noted->least ? value : noted->least;
    noted->most = noted->count == 0 || value > noted->most ? value : noted->most;
    noted->count++;
    noted->sum += (uint64_t)value;
}

/* ---- The runtime's ---- */

void ts_meter_carry_on(TsActivity activity)
{
    if (meter.activity_depth++ == 0) {
        meter.activity = activity;
        move(&meter.site->slots[activity][0]);
    }
}

void ts_meter_begin(TsActivity activity)
{
    meter.site->slots[activity][0].entries += meter.activity_depth == 0;
    ts_meter_carry_on(activity);
}

void ts_meter_end(void)
{
    if (--meter.activity_depth == 0) {
        meter.activity = TS_ACTIVITY_COMPUTE;
        move_to_site(meter.site);
    }
}

void ts_meter_wait(bool waits)
{
    meter.site->slots[meter.activity][1].entries += waits;
    move(&meter.site->slots[meter.activity][waits]);
}

/* A clock that stands still during communication. */
static int64_t computed(void)
{
    return ts_meter_clock() - meter.communicated;
}

void ts_meter_begin_tiles(void)
{
    TsSiteMeter *site = meter.site;

    meter.tiled_site = site;
    if (time_so_far(&site->callees[0]) > 0) {
        count_for(site);
        meter.counts_tiles = true;
    }
    if (site->tile_runs++ == site->next_pick) {
        meter.picked_at = computed();
    }
}

void ts_meter_end_tiles(void)
{
    TsSiteMeter *site = meter.tiled_site;

    meter.tiled_site = NULL;
    if (meter.picked_at != 0) {
        site->next_pick =
            ts_balance_keep((int)(site - readings.sites), computed() - meter.picked_at);
        meter.picked_at = 0;
    }
    if (meter.counts_tiles) {
        ts_counters_leave();
        meter.counts_tiles = false;
    }
}

void ts_meter_put_off(int link)
{
    int depth = meter.call_depth < MOST_CHARGED_CALLERS ? meter.call_depth : MOST_CHARGED_CALLERS;

    memcpy((void *)chain.callers[link], (void *)meter.callers, (size_t)depth * sizeof(void *));
    chain.links[link] = (Context){meter.site, chain.callers[link], depth};
}

/* The stay that ends is charged to the callers that it had. */
static void enter_context(Context context, TsSlot *slot)
{
    meter.site = context.site;
    move(slot);
    meter.call_depth = 0;
    meter.callers = context.callers;
    meter.call_depth = context.call_depth;
}

void ts_meter_resume(int link)
{
    if (!chain.is_running) {
        chain.interrupted = (Context){meter.site, meter.callers, meter.call_depth};
        chain.slot = meter.slot;
        chain.activity = meter.activity;
        chain.activity_depth = meter.activity_depth;
    }
    chain.is_running = link != TS_NO_LINK;
    meter.activity = chain.is_running ? TS_ACTIVITY_COMPUTE : chain.activity;
    meter.activity_depth = chain.is_running ? 0 : chain.activity_depth;
    if (chain.is_running) {
        enter_context(chain.links[link], &chain.links[link].site->slots[TS_ACTIVITY_COMPUTE][0]);
    } else {
        enter_context(chain.interrupted, chain.slot);
    }
}

static void count_message(int peer, size_t bytes)
{
    TsSent *sent = &meter.site->sent[meter.activity];

    sent->messages++;
    sent->bytes += (int64_t)bytes;
    readings.traffic[peer].messages++;
    readings.traffic[peer].bytes += (int64_t)bytes;
}

void ts_meter_send(int peer, size_t bytes)
{
    if (!meter.is_running) {
        return;
    }
    if (peer != TS_ALL_OTHER_RANKS) {
        count_message(peer, bytes);
        return;
    }
    for (int other = 0; other < readings.rank_count; other++) {
        if (other != meter.rank) {
            count_message(other, bytes);
        }
    }
}

/* ---- Starting and stopping ---- */

void ts_meter_prepare(void)
{
    readings.sites = ts_process_allocate((size_t)ts_profile_site_count, sizeof(TsSiteMeter));
    readings.probes = ts_process_allocate((size_t)ts_profile_probe_count, sizeof(TsProbeMeter));
    meter.callers = (TsSiteMeter **)ts_process_allocate(MOST_CALLERS, sizeof(TsSiteMeter *));
    ts_profile_enter(0);
}

void ts_meter_start(int rank, int rank_count)
{
    meter.rank = rank;
    readings.rank_count = rank_count;
    readings.traffic = ts_process_allocate((size_t)rank_count, sizeof(TsSent));
    /* The start of MPI has waited too, which is no part of the run. */
    readings.sites[0].slots[TS_ACTIVITY_COLLECTIVE][0].entries = 0;
    meter.read_at = readings.started_at = ts_meter_clock();
    meter.is_timed = true;
    meter.is_running = true;
}

static int64_t untimed_entries(const TsSlot *slot)
{
    return slot->debt >= MOST_DEBT ? slot->entries : 0;
}

void ts_meter_stop(void)
{
    if (!meter.is_running) {
        return;
    }
    meter.is_running = false;
    read_clock();
    meter.is_timed = false;
    readings.nanoseconds = meter.read_at - readings.started_at;
    for (int site = 0; site < ts_profile_site_count; site++) {
        for (int activity = 0; activity < TS_ACTIVITY_COUNT; activity++) {
            const TsSlot *slots = readings.sites[site].slots[activity];

            meter.untimed_entries += untimed_entries(&slots[0]) + untimed_entries(&slots[1]);
        }
    }
}

/* A few milliseconds may pass without any sample. */
int64_t ts_meter_sampled(const TsSlot *slot)
{
    bool has_samples = readings.samples > 0;
    int64_t part = has_samples ? slot->samples : untimed_entries(slot);
    int64_t whole = has_samples ? readings.samples : meter.untimed_entries;

    return part > 0 ? (int64_t)((__int128)readings.untimed_nanoseconds * part / whole) : 0;
}

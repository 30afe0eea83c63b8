/* The start and the end of a measured run, also one that is cut short. */
#include "runtime/process.h"
#include "runtime/profile/balance.h"
#include "runtime/profile/counters.h"
#include "runtime/profile/file.h"
#include "runtime/profile/timeline.h"

#include <fenv.h>
#include <signal.h>

#include <stdlib.h>
#include <unistd.h>

/* What batch systems and terminals end a job with. */
static const int ending_signals[] = {SIGTERM, SIGINT, SIGXCPU};

static struct {
    char **arguments;
    int64_t loaded_at;
    pid_t process; /* a forked child inherits the handlers, but is no rank */
    volatile bool is_open;
    char host[MPI_MAX_PROCESSOR_NAME];
    TsRankFacts facts;
    TsLine line;
    bool starts_mpi_itself;
} session;

/* False if another ending came first. */
static bool close_session(void)
{
    if (getpid() != session.process ||
        !__atomic_exchange_n(&session.is_open, false, __ATOMIC_SEQ_CST)) {
        return false;
    }
    ts_meter_stop();
    return true;
}

static void record(const char *ending)
{
    session.facts.ending = ending;
    session.facts.is_idle = !session.starts_mpi_itself && session.facts.rank != 0 &&
                            ts_process_count() == 1 && !ts_process_is_isolated();
    ts_record_rank(&session.line, &session.facts);
}

/* A launcher kills all ranks as soon as one has died, so each waits for the others' lines. */
static void handle_ending_signal(int number)
{
    if (close_session()) {
        record("terminated");
        ts_profile_file_append(&session.line);
        ts_profile_file_await_others();
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_exit(void)
{
    if (close_session()) {
        record("failed");
        ts_profile_file_append(&session.line);
    }
}

static sigset_t ending_set(void)
{
    sigset_t set;

    sigemptyset(&set);
    for (size_t index = 0; index < sizeof ending_signals / sizeof *ending_signals; index++) {
        sigaddset(&set, ending_signals[index]);
    }
    return set;
}

static void watch_endings(void)
{
    struct sigaction action = {.sa_handler = handle_ending_signal, .sa_mask = ending_set()};

    for (size_t index = 0; index < sizeof ending_signals / sizeof *ending_signals; index++) {
        struct sigaction before;

        sigaction(ending_signals[index], NULL, &before);
        if (before.sa_handler != SIG_IGN) {
            sigaction(ending_signals[index], &action, NULL);
        }
    }
    atexit(handle_exit);
}

static void start(void)
{
    const char *events = getenv("TESSERA_EVENTS");
    int count = ts_machine_count();
    int length = 0;

    MPI_Get_processor_name(session.host, &length);
    session.process = getpid();
    session.facts = (TsRankFacts){.rank = ts_machine_rank(), .host = session.host};
    session.line = ts_record_reserve(count);
    ts_timeline_start(count);
    ts_counters_start(events != NULL ? events : ts_profile_events);
    ts_profile_file_create(session.arguments);
    MPI_Pcontrol(1);
    ts_meter_start(session.facts.rank, count);
    session.facts.startup_nanoseconds = ts_meter_readings()->started_at - session.loaded_at;
    session.is_open = true;
    watch_endings();
}

static void finish(void)
{
    sigset_t endings = ending_set();
    sigset_t before;

    sigprocmask(SIG_BLOCK, &endings, &before);
    if (close_session()) {
        MPI_Pcontrol(0);
        if (!session.starts_mpi_itself) {
            ts_balance_compare();
        }
        record("complete");
        ts_profile_file_gather(&session.line);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* PAPI's arithmetic must neither trap nor show in the program's exception flags. */
void ts_profile_start(void)
{
    fenv_t arithmetic;

    feholdexcept(&arithmetic);
    session.starts_mpi_itself = true;
    start();
    fesetenv(&arithmetic);
}

void ts_profile_finish(void)
{
    finish();
}

static const TsObserver observer = {
    .start = start,
    .finish = finish,
    .begin = ts_meter_begin,
    .end = ts_meter_end,
    .carry_on = ts_meter_carry_on,
    .wait = ts_meter_wait,
    .send = ts_meter_send,
    .begin_tiles = ts_meter_begin_tiles,
    .end_tiles = ts_meter_end_tiles,
    .begin_task = ts_meter_begin_task,
    .put_off = ts_meter_put_off,
    .resume = ts_meter_resume,
};

/* The C library gives constructors the program's arguments. */
__attribute__((constructor)) static void prepare(int count, char **arguments)
{
    (void)count;
    session.arguments = arguments;
    session.loaded_at = ts_meter_clock();
    ts_meter_prepare();
    ts_balance_prepare();
    ts_observer = &observer;
}

/* This process among the ranks: starting, waiting and finishing. */
#include "runtime/process.h"

#include "runtime/ending.h"
#include "runtime/observer.h"

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    /* A wait this long is no longer about latency, so other processes may have the core. */
    PATIENT_POLLS = 1024,
    POLLS_BETWEEN_FAILURE_CHECKS = 64,
    REST_NANOSECONDS = 1000000,
};

/* What each rank tells the others at the start. */
typedef struct Introduction {
    char node[MPI_MAX_PROCESSOR_NAME];
    cpu_set_t cores;
    ino_t process_namespace; /* 0 if unknown */
    pid_t process;
} Introduction;

static struct {
    MPI_Comm world;
    int rank;
    int count;
    bool outnumbers_cores;
    bool knows_place;
    bool has_diverged;
    bool root_is_alone; /* the others only wait for its end */
    void (*interception)(void);
    void (*work_put_off)(void);
    bool has_messages_put_off;
    int isolation; /* its depth */
    MPI_Comm self;
} process = {.count = 1};

const TsObserver *ts_observer;

static void introduce(Introduction *self)
{
    int length = 0;
    struct stat status;

    memset(self, 0, sizeof *self);
    MPI_Get_processor_name(self->node, &length);
    if (sched_getaffinity(0, sizeof self->cores, &self->cores) != 0) {
        memset(&self->cores, UINT8_MAX, sizeof self->cores);
    }
    if (stat("/proc/self/ns/pid", &status) == 0) {
        self->process_namespace = status.st_ino;
    }
    self->process = getpid();
}

/* Ranks may be bound to a core each, so the cores are those of all their masks together. */
static bool node_is_crowded(const Introduction *all, const Introduction *self)
{
    cpu_set_t cores;
    int ranks = 0;

    CPU_ZERO(&cores);
    for (int rank = 0; rank < process.count; rank++) {
        if (strcmp(all[rank].node, self->node) == 0) {
            CPU_OR(&cores, &cores, &all[rank].cores);
            ranks++;
        }
    }
    return ranks > CPU_COUNT(&cores);
}

static bool can_signal(const Introduction *self, const Introduction *other)
{
    return strcmp(self->node, other->node) == 0 && self->process_namespace != 0 &&
           self->process_namespace == other->process_namespace;
}

static void meet_other_ranks(void)
{
    Introduction self;
    Introduction *all = ts_process_allocate((size_t)process.count, sizeof *all);
    MPI_Request requests[2];

    introduce(&self);
    process.outnumbers_cores = true;
    MPI_Comm_idup(MPI_COMM_WORLD, &process.world, &requests[0]);
    MPI_Iallgather(&self, sizeof self, MPI_BYTE, all, sizeof self, MPI_BYTE, MPI_COMM_WORLD,
                   &requests[1]);
    ts_process_wait(2, requests);
    process.outnumbers_cores = node_is_crowded(all, &self);
    ts_ending_arm(can_signal(&self, &all[0]) ? all[0].process : 0);
    free(all);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void fail_in_mpi(MPI_Comm *communicator, int *code, ...)
{
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;

    (void)communicator;
    MPI_Error_string(*code, text, &length);
    ts_process_fail(NULL, "MPI failed: %s", text);
}

/* MPICH's mpiexec cannot carry a large standard input, so a file or pipe may stand in for it. */
static void redirect_input(void)
{
    const char *path = getenv("TESSERA_INPUT");

    if (path != NULL && process.rank == 0) {
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0 || dup2(file, STDIN_FILENO) < 0) {
            ts_process_fail(NULL, "cannot read %s, which TESSERA_INPUT names: %s", path,
                            strerror(errno));
        }
        close(file);
    }
    unsetenv("TESSERA_INPUT");
}

/* A program that starts MPI itself never calls ts_process_start(). */
static void find_place_in_machine(void)
{
    int is_started = 0;
    int is_finished = 0;
    if (process.knows_place) {
        return;
    }
    MPI_Initialized(&is_started);
    MPI_Finalized(&is_finished);
    if (is_started && !is_finished) {
        MPI_Comm_rank(MPI_COMM_WORLD, &process.rank);
        MPI_Comm_size(MPI_COMM_WORLD, &process.count);
        process.knows_place = true;
    }
}

/* Under the launcher of another MPI, each process would think that it is the only one. */
static void check_launcher(void)
{
    static const struct {
        const char *count;
        const char *rank;
        const char *owner;
    } launchers[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "Open MPI"},
                     {"PMI_SIZE", "PMI_RANK", "MPICH or its kin"}};

    for (size_t index = 0; process.count == 1 && index < sizeof launchers / sizeof *launchers;
         index++) {
        const char *count = getenv(launchers[index].count);
        const char *rank = getenv(launchers[index].rank);
        char library[MPI_MAX_LIBRARY_VERSION_STRING];
        int length = 0;

        if (count == NULL || rank == NULL || strcmp(count, "1") == 0) {
            continue;
        }
        if (strcmp(rank, "0") == 0) {
            MPI_Get_library_version(library, &length);
            fprintf(stderr,
                    "error: this program was built with %s, but started by the launcher of %s.\n"
                    "Start it with the mpiexec that goes with its mpifort, or build it again.\n",
                    strstr(library, "Open MPI") != NULL ? "Open MPI" : strtok(library, " \t\n"),
                    launchers[index].owner);
        } else {
            sleep(1); /* The launcher ends all at the first exit. */
        }
        MPI_Finalize();
        exit(2);
    }
}

void ts_process_start(void)
{
    fenv_t arithmetic;
    MPI_Errhandler handler;

    /* MPI's own arithmetic must neither trap nor show in the program's exception flags. */
    feholdexcept(&arithmetic);
    MPI_Init(NULL, NULL);
    find_place_in_machine();
    check_launcher();
    if (TS_IS_SIMULATED) {
        MPI_Comm_dup(MPI_COMM_WORLD, &process.world);
    } else {
        meet_other_ranks();
    }
    MPI_Comm_create_errhandler(fail_in_mpi, &handler);
    MPI_Comm_set_errhandler(process.world, handler);
    MPI_Comm_dup(MPI_COMM_SELF, &process.self);
    MPI_Comm_set_errhandler(process.self, handler);
    MPI_Errhandler_free(&handler);
    redirect_input();
    TS_OBSERVE(start());
    fesetenv(&arithmetic);
}

static void wait_for_all_ranks(void)
{
    MPI_Request request;

    if (TS_IS_SIMULATED) {
        MPI_Barrier(process.world);
    } else if (process.count > 1) {
        MPI_Ibarrier(process.world, &request);
        ts_process_wait(1, &request);
    }
    process.has_diverged = false;
}

void ts_process_put_off(void (*work)(void), bool has_messages)
{
    process.work_put_off = work;
    process.has_messages_put_off = has_messages;
}

void ts_process_settle_messages(void)
{
    if (process.has_messages_put_off) {
        ts_process_settle();
    }
}

void ts_process_settle(void)
{
    void (*work)(void) = process.work_put_off;

    if (work != NULL) {
        process.work_put_off = NULL;
        work();
    }
}

void ts_process_intercept(void (*action)(void))
{
    process.interception = action;
}

static void intercept(void)
{
    void (*action)(void) = process.interception;

    ts_process_settle();
    process.interception = NULL;
    if (action != NULL) {
        action();
    }
}

void ts_process_finish(void)
{
    fenv_t arithmetic;

    intercept();

    if (process.isolation > 0) {
        ts_ending_drain_output();
        return; /* The exit that follows ends all ranks. */
    }
    feholdexcept(&arithmetic);
    wait_for_all_ranks();
    TS_OBSERVE(finish());
    ts_ending_disarm();
    MPI_Comm_free(&process.self);
    MPI_Comm_free(&process.world);
    MPI_Finalize();
    fesetenv(&arithmetic);
}

int ts_machine_rank(void)
{
    find_place_in_machine();
    return process.rank;
}

int ts_machine_count(void)
{
    find_place_in_machine();
    return process.count;
}

MPI_Comm ts_machine_world(void)
{
    return process.world;
}

void ts_process_isolate(bool isolates)
{
    ts_process_settle();
    process.isolation += isolates ? 1 : -1;
}

bool ts_process_is_isolated(void)
{
    return process.isolation > 0;
}

int ts_process_rank(void)
{
    return process.isolation > 0 ? 0 : process.rank;
}

void ts_process_leave_to_root(void)
{
    process.root_is_alone = true;
}

int ts_process_count(void)
{
    return process.isolation > 0 || process.root_is_alone ? 1 : process.count;
}

MPI_Comm ts_process_world(void)
{
    ts_process_settle_messages();
    return process.isolation > 0 || process.root_is_alone ? process.self : process.world;
}

void ts_process_pause(uint64_t polls)
{
    if (polls % POLLS_BETWEEN_FAILURE_CHECKS == 0) {
        ts_ending_poll();
    }
    if (process.root_is_alone && process.rank != 0) {
        nanosleep(&(struct timespec){.tv_nsec = REST_NANOSECONDS}, NULL);
    } else if (process.outnumbers_cores || polls > PATIENT_POLLS) {
        sched_yield();
    }
}

/* Testing one request makes progress on all. */
static void wait_for_request(MPI_Request *request)
{
    for (uint64_t polls = 1;; polls++) {
        int is_done = 0;

        MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
        if (is_done) {
            return;
        }
        ts_process_pause(polls);
    }
}

void ts_process_wait(int count, MPI_Request *requests)
{
    TS_OBSERVE(begin(TS_ACTIVITY_COLLECTIVE));
    TS_OBSERVE(wait(true));
#if TS_IS_SIMULATED
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
#endif
    for (int index = 0; index < count && !TS_IS_SIMULATED; index++) {
        wait_for_request(&requests[index]);
    }
    TS_OBSERVE(wait(false));
    TS_OBSERVE(end());
}

void ts_process_diverge(void)
{
    if (process.isolation > 0 || process.root_is_alone) {
        return;
    }
    process.has_diverged = true;
    ts_ending_step(false);
}

bool ts_process_on_root(void)
{
    intercept();
    if (process.isolation > 0) {
        return true;
    }
    if (process.has_diverged) {
        wait_for_all_ranks();
    }
    ts_ending_step(true);
    return process.rank == 0;
}

void *ts_process_allocate(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size > 0 ? size : 1);

    if (memory == NULL) {
        ts_process_fail(NULL, "cannot allocate %zu items of %zu bytes", count, size);
    }
    return memory;
}

/* This process among the ranks: starting, waiting and failing. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Under SimGrid all ranks share one process, and so its signals and files; none can fail alone; and
 * polling would take simulated time. */
#ifdef SMPI_H
#define TS_IS_SIMULATED true
#else
#define TS_IS_SIMULATED false
#endif

/* Collective. Starts MPI; ts_process_finish() ends it. */
void ts_process_start(void);
void ts_process_finish(void);

int ts_process_rank(void);
int ts_process_count(void);
/* The runtime's own copy of MPI_COMM_WORLD. Receive with explicit tags below TS_TAG_FAILURE. */
MPI_Comm ts_process_world(void);
enum {
    TS_TAG_FAILURE = 32767
};

/* Between a true and its false, which nest, this rank is the only one: the three functions above
 * say so, and no collective sends a message. EXTRINSIC procedures run in that state. */
void ts_process_isolate(bool isolates);
bool ts_process_is_isolated(void);
/* Whether this is inside an INDEPENDENT loop with timers; see local/context.c. */
bool ts_clocks_are_held(void);
/* The same three, whether or not this rank is isolated. */
int ts_machine_rank(void);
int ts_machine_count(void);
/* All ranks call it. From then on rank 0 counts as the only one, and the others may only finish. */
void ts_process_leave_to_root(void);
MPI_Comm ts_machine_world(void);

/* All waiting goes through here, since it yields the core when ranks outnumber cores. Start
 * collectives in their nonblocking form for that reason. */
void ts_process_wait(int count, MPI_Request *requests);
/* For a caller that polls by itself: does what waiting does after so many polls in vain. */
void ts_process_pause(uint64_t polls);

/* Collective, with no message: from here on ranks do different work, so one may fail alone. */
void ts_process_diverge(void);
/* Collective. Whether this is rank 0, which now acts on the outside world for all. If ranks have
 * diverged it first waits for them, so that nothing is written after a failure. */
bool ts_process_on_root(void);

/* Has `work` done before this rank next acts on the outside world, is isolated or finishes. If it
 * has messages, then also before any later message, so that all ranks keep them in one order. */
void ts_process_put_off(void (*work)(void), bool has_messages);
/* These do that work now: in any case, or only if it has messages. */
void ts_process_settle(void);
void ts_process_settle_messages(void);

/* Has `action` called, once, when this rank next asks whether it is rank 0 or finishes. NULL takes
 * that back. */
void ts_process_intercept(void (*action)(void));

/* Ends all ranks with exit status 2 and one message that starts with `place` ("file:line", or
 * NULL), however many of them call it. */
_Noreturn void ts_process_fail(const char *place, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Where this rank is, for the message if it crashes: a literal, or NULL outside regions. */
void ts_process_set_place(const char *place);

/* Zeroed memory for the runtime's own tables, or the end of the run. Release it with free(). */
void *ts_process_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

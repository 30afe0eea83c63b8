/* What the runtime tells a profiler. Only a program that is built with --profile has one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Each with its name in a profile. */
#define TS_ACTIVITIES(X)                                                                           \
    X(COMPUTE, "compute")                                                                          \
    X(FETCH, "fetch")         /* a region's shadows and operands */                                \
    X(STORE, "store")         /* what it wrote to other ranks' elements */                         \
    X(COPY, "redistribution") /* any other move between two layouts */                             \
    X(REDUCTION, "reduction")                                                                      \
    X(PIPELINE, "pipeline")                                                                        \
    X(BROADCAST, "broadcast")                                                                      \
    X(COLLECTIVE, "collective") /* barriers, and what all ranks tell all */                        \
    X(OWN_MPI, "mpi")           /* the program's own calls */

typedef enum TsActivity {
#define X(name, spelling) TS_ACTIVITY_##name,
    TS_ACTIVITIES(X)
#undef X
    TS_ACTIVITY_COUNT
} TsActivity;

enum {
    TS_ALL_OTHER_RANKS = -1,
    TS_NO_LINK = -1,
    TS_MOST_LINKS = 48
};

typedef struct TsObserver {
    /* Both are collective. */
    void (*start)(void);
    void (*finish)(void);
    /* These pair up and nest. The outermost activity counts. */
    void (*begin)(TsActivity activity);
    void (*end)(void);
    /* Like `begin`, for the second half of what was begun and ended before. */
    void (*carry_on)(TsActivity activity);
    /* Within an activity. */
    void (*wait)(bool waits);
    void (*send)(int peer, size_t bytes);
    /* Around a region's tiles. */
    void (*begin_tiles)(void);
    void (*end_tiles)(void);
    /* From here on, time goes to the site of this variable of the eduction machine; with 0, again
     * to the statement that started the machine. */
    void (*begin_task)(int variable);
    /* The present region becomes this link of a chain. */
    void (*put_off)(int link);
    /* What follows is that link's work; with TS_NO_LINK, again what the chain interrupted. */
    void (*resume)(int link);
} TsObserver;

extern const TsObserver *ts_observer; /* or NULL */

/* As in TS_OBSERVE(begin(TS_ACTIVITY_FETCH)). */
#define TS_OBSERVE(call)                                                                           \
    do {                                                                                           \
        if (ts_observer != NULL) {                                                                 \
            ts_observer->call;                                                                     \
        }                                                                                          \
    } while (0)

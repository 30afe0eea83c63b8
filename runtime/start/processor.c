/* Ends a program that was compiled for instructions that this processor lacks, before it meets one.
 *
 * This file is no part of the library. It is compiled with the node program's -m flags, and learns
 * from the compiler's macros what those allow. */
#if defined(__x86_64__) && defined(__GNUC__)

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PLAIN_CODE __attribute__((target("arch=x86-64")))
#define TEXT_OF(macro) #macro
/* An undefined macro stands for itself, and a defined one for 1. */
#define REQUIRE(macro, feature)                                                                    \
    if (TEXT_OF(macro)[0] == '1' && !__builtin_cpu_supports(feature)) {                            \
        refuse(feature);                                                                           \
    }

/* One rank on each node speaks, and the others leave it the time. */
PLAIN_CODE static void refuse(const char *feature)
{
    static const char *const local_ranks[] = {"MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK",
                                              "SLURM_LOCALID"};
    const char *rank = NULL;
    char host[256] = "";

    for (size_t index = 0; rank == NULL && index < sizeof local_ranks / sizeof *local_ranks;
         index++) {
        rank = getenv(local_ranks[index]);
    }
    if (rank != NULL && rank[0] != '0') {
        sleep(1);
        _exit(2);
    }
    gethostname(host, sizeof host - 1);
    fprintf(stderr,
            "error: this program was built for another processor: it needs %s, which %s lacks.\n"
            "Build it there, or for an older processor, as with -march=x86-64-v2.\n",
            feature, host);
    _exit(2);
}

PLAIN_CODE __attribute__((constructor(101))) static void test_processor(void)
{
    __builtin_cpu_init();
    REQUIRE(__SSE3__, "sse3")
    REQUIRE(__SSSE3__, "ssse3")
    REQUIRE(__SSE4_1__, "sse4.1")
    REQUIRE(__SSE4_2__, "sse4.2")
    REQUIRE(__POPCNT__, "popcnt")
    REQUIRE(__AVX__, "avx")
    REQUIRE(__AVX2__, "avx2")
    REQUIRE(__BMI__, "bmi")
    REQUIRE(__BMI2__, "bmi2")
    REQUIRE(__FMA__, "fma")
    REQUIRE(__FMA4__, "fma4")
    REQUIRE(__XOP__, "xop")
    REQUIRE(__AVX512F__, "avx512f")
    REQUIRE(__AVX512CD__, "avx512cd")
    REQUIRE(__AVX512VL__, "avx512vl")
    REQUIRE(__AVX512BW__, "avx512bw")
    REQUIRE(__AVX512DQ__, "avx512dq")
    REQUIRE(__AVX512VBMI__, "avx512vbmi")
    REQUIRE(__AVX512VBMI2__, "avx512vbmi2")
    REQUIRE(__AVX512VNNI__, "avx512vnni")
    REQUIRE(__AVX512BITALG__, "avx512bitalg")
    REQUIRE(__AVX512VPOPCNTDQ__, "avx512vpopcntdq")
#ifdef __AVX512ER__ /* which later compilers no longer know */
    REQUIRE(__AVX512ER__, "avx512er")
#endif
}

#endif

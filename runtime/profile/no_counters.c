/* What stands for counters.c in a bundle that is built where there is no PAPI. */
#include "runtime/profile/counters.h"

void ts_counters_start(const char *names)
{
    (void)names;
}

const TsEvent *ts_counters_events(int *count)
{
    static const TsEvent missing = {"PAPI_TOT_CYC", -1, "the program was built without PAPI"};

    *count = 1;
    return &missing;
}

const TsSiteCounts *ts_counters_of_site(int site)
{
    static const TsSiteCounts none;

    (void)site;
    return &none;
}

void ts_counters_enter(int site, int64_t earned)
{
    (void)site;
    (void)earned;
}

void ts_counters_leave(void)
{
}

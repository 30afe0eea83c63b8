/* Telling a program that chooses a status from one whose rank is killed. Launchers report SIGKILL
 * as 9 or 137, which STOP can give as well. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Names a file, which the program makes if it chooses such a status. */
#define TS_OWN_STATUS_VARIABLE "TESSERA_OWN_STATUS"

static inline bool ts_status_may_be_of_kill(int status)
{
    return status == SIGKILL || status == 128 + SIGKILL;
}

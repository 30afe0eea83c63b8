/* What a program of Tessera's says when it fails by its own fault, or runs out of memory. */
#pragma once

void ts_crash_watch(void);

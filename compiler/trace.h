/* The trace of the pool. */
#pragma once

#include "compiler/snapshot.h"

/* Which engine ran when on which thread, in Chrome's trace event format. The caller frees it. */
char *ts_json_trace(const TsSnapshot *snapshot);

/* A snapshot as JSON. Each text returned is valid UTF-8, ends with a newline and is the caller's.
 */
#pragma once

#include "compiler/snapshot.h"

/* What `tessera check --json` prints. */
char *ts_json_check(const TsSnapshot *snapshot);
/* The diagnostics in SARIF 2.1.0. */
char *ts_sarif_check(TsSnapshot *snapshot);

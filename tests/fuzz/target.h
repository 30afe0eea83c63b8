/* What libFuzzer calls, and what its targets share. */
#pragma once

#include "compiler/workspace.h"

#include <stdint.h>

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Analyses the bytes as the file `name`, and renders each diagnostic. */
void analyse_bytes(const char *name, const uint8_t *bytes, size_t size, TsGoal goal);

/* The rule language: reading and checking. */
#include "tests/fuzz/target.h"

#include "engines/transform/transform.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autofree char *text = g_strndup((const char *)bytes, size);
    TsDiagnostics diagnostics = {.arena = arena};
    TsRules rules = {0};
    ts_rules_read(arena, ts_intern("input.rule"), text, &diagnostics, &rules);
    return 0;
}

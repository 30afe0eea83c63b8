/* Running equations with the sequential evaluator, in this process. */
#include "compiler/equations/equations.h"

#include "compiler/output.h"

#include <stdio.h>

enum {
    DEFAULT_MEGABYTES = 2048,
    MEGABYTE_BITS = 20,
};

static bool read_memory_limit(gsize *bytes, GError **error)
{
    const char *text = g_getenv("TESSERA_WAREHOUSE_MB");
    guint64 megabytes = DEFAULT_MEGABYTES;
    if (text != NULL &&
        !g_ascii_string_to_unsigned(text, 10, 1, G_MAXSIZE >> MEGABYTE_BITS, &megabytes, NULL)) {
        return ts_usage_error(
            error, "TESSERA_WAREHOUSE_MB must be a positive whole number, not '%s'", text);
    }
    *bytes = megabytes << MEGABYTE_BITS;
    return true;
}

int ts_equations_run_sequentially(const TsProgram *program, const TsSnapshot *snapshot,
                                  GError **error)
{
    const TsEquationSystem *system = &ts_snapshot_equations(snapshot)->system;
    gsize most_bytes = 0;
    if (!read_memory_limit(&most_bytes, error)) {
        return -1;
    }
    TsGranuleCaller caller = NULL;
    int status = system->granules.count > 0 ? ts_granules_load(program, snapshot, &caller, error)
                                            : TS_STATUS_SUCCESS;
    if (status != TS_STATUS_SUCCESS) {
        return status;
    }
    TsEvaluation outcome = ts_system_evaluate(program->arena, system, caller, most_bytes);
    if (outcome.failure != NULL) {
        /* In the words, and with the status, of a built program. */
        g_autofree char *file = g_path_get_basename(outcome.span.anchor);
        fprintf(stderr, "%s:%d: run-time error: %s\n", file, outcome.span.line, outcome.failure);
        return TS_STATUS_TROUBLE;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    ts_datum_print(system->result->type, outcome.value, text);
    g_string_append_c(text, '\n');
    return ts_output_print(text->str, text->len, error) ? TS_STATUS_SUCCESS : -1;
}

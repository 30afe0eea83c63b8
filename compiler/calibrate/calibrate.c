/* The command `calibrate`: runs the measuring program, and writes what it found as a machine file.
 */
#include "compiler/calibrate/calibrate.h"

#include "compiler/executable/runtime.h"
#include "compiler/launcher.h"
#include "compiler/machine_file.h"
#include "compiler/output.h"
#include "compiler/system/child.h"
#include "compiler/system/paths.h"

#include <string.h>

enum {
    MOST_DEFAULT_RANKS = 256
};

static const char default_file[] = "local.machine";

static int ranks_to_measure(const TsCommandLine *line)
{
    return line->has_rank_count ? line->rank_count
                                : CLAMP((int)g_get_num_processors(), 2, MOST_DEFAULT_RANKS);
}

static bool measure(const TsCommandLine *line, GString *output, GError **error)
{
    const char *program = ts_launcher_check(line, error)
                              ? ts_runtime_find(line, "calibration/tessera-calibration", error)
                              : NULL;
    if (program == NULL) {
        return false;
    }
    int status = ts_child_run_tool(ts_launcher_command(line, ranks_to_measure(line), program), NULL,
                                   output, error);
    if (status > 0) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "the measurement failed:\n%s",
                    output->str);
    }
    return status == 0;
}

/* A launcher may print lines of its own. */
static void append_figure(GString *text, const char *output, const char *name, double built_in,
                          const char *meaning)
{
    g_autofree char *mark = g_strdup_printf("measured %s ", name);
    const char *found = strstr(output, mark);
    double figure = found != NULL ? g_ascii_strtod(found + strlen(mark), NULL) : built_in;
    bool is_count = g_str_has_suffix(name, "-bytes") || g_str_has_suffix(name, "-ranks");
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, is_count ? "%.0f" : "%.3g", figure);
    g_string_append_printf(text, "%-22s %-12s # %s%s\n", name, number, meaning,
                           found != NULL ? "" : "; not measured, but built in");
}

/* An earlier measurement outlasts a full disk. */
static bool save(const char *path, const char *text, GError **error)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? g_file_set_contents(ts_path_real(path), text, -1, error)
               : ts_output_write(path, text, error);
}

int ts_calibrate(const TsCommandLine *line, GError **error)
{
    const char *path = line->output != NULL ? line->output : default_file;
    g_autoptr(GString) output = g_string_new(NULL);
    if (ranks_to_measure(line) < 2) {
        ts_usage_error(error, "messages cannot be measured on one rank");
        return -1;
    }
    if (!measure(line, output, error)) {
        return -1;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "# Measured by 'tessera calibrate' on %d ranks.\nformat 1\nname %s\n",
                    ranks_to_measure(line), g_get_host_name());
#define X(field, spelling, meaning)                                                                \
    append_figure(text, output->str, spelling, ts_machine_built_in()->field, meaning);
    TS_MACHINE_FIGURES(X)
#undef X
    TsMachine machine;
    if (!ts_machine_parse(path, text->str, &machine, error) || !save(path, text->str, error)) {
        return -1;
    }
    g_autofree char *quoted = g_shell_quote(path);
    g_string_append_printf(text, "\nWritten to %s. Plan for it with --machine %s.\n", path, quoted);
    return ts_output_print(text->str, text->len, error) ? TS_STATUS_SUCCESS : -1;
}

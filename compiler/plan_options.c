/* The options that say what to plan for. */
#include "compiler/command_line.h"

#include "compiler/machine_file.h"

#include <string.h>

static bool read_figure(const char *option, const char *unit, const char *value, double *figure,
                        GError **error)
{
    return ts_figure_parse(value, figure) ||
           ts_usage_error(error, "%s takes a number of %s above 0, not '%s'", option, unit, value);
}

static bool add_assumptions(TsCommandLine *line, const char *value, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    g_auto(GStrv) parts = g_strsplit(lower, ",", -1);
    for (char **part = parts; *part != NULL; part++) {
        if (!g_regex_match_simple("^[a-z][a-z0-9_$]*=-?[0-9]{1,15}$", *part, G_REGEX_RAW, 0)) {
            return ts_usage_error(error, "--assume takes NAME=INTEGER, not '%s'", *part);
        }
        ts_options_set_own(line->arena, &line->options, ts_intern_printf("--assume=%s", *part));
    }
    return true;
}

static bool add_pin(TsCommandLine *line, const char *value, GError **error)
{
    if (!g_regex_match_simple("^[^+]+\\+[0-9]+:[^=]+=(replicated|\\(.+\\))$", value, G_REGEX_RAW,
                              0)) {
        return ts_usage_error(error,
                              "--pin takes PROCEDURE+LINES:ARRAY=LAYOUT, as in "
                              "'solve+12:u=(*,BLOCK)', not '%s'",
                              value);
    }
    ts_names_add(line->arena, &line->options.pins, value);
    return true;
}

bool ts_command_line_read_plan_option(TsCommandLine *line, const char *option, const char *value,
                                      GError **error)
{
    if (strcmp(option, "--machine") == 0) {
        return ts_machine_read(value, &line->options.machine, error);
    }
    if (strcmp(option, "--latency") == 0) {
        return read_figure(option, "seconds", value, &line->latency, error);
    }
    if (strcmp(option, "--bandwidth") == 0) {
        return read_figure(option, "bytes a second", value, &line->bandwidth, error);
    }
    if (strcmp(option, "--pin") == 0) {
        return add_pin(line, value, error);
    }
    return add_assumptions(line, value, error);
}

TsMachine ts_command_line_machine(const TsCommandLine *line)
{
    TsMachine machine = line->options.machine;
    if (line->latency > 0) {
        machine.latency = machine.network_latency = line->latency;
    }
    if (line->bandwidth > 0) {
        machine.bandwidth = line->bandwidth;
        machine.network_bandwidth = line->bandwidth * machine.node_ranks;
    }
    return machine;
}

/* Tessera's own options that change the program, as objects and project files carry them. */
#include "compiler/command_line.h"

#include "compiler/system/paths.h"

#include <string.h>

static const char stub_prefix[] = "--stub=";
static const char assumption_prefix[] = "--assume=";

static const char with_prefix[] = "--with=";
static const char without_prefix[] = "--without=";

static const char *const automatic_options[] = {
    [TS_AUTOMATIC_NEVER] = "--no-auto",
    [TS_AUTOMATIC_WHERE_IT_GAINS] = "--auto",
    [TS_AUTOMATIC_ALWAYS] = "--auto=always",
};

static const char *const schedule_options[] = {
    [TS_SCHEDULING_AUTO] = "--schedule=auto",
    [TS_SCHEDULING_STATIC] = "--schedule=static",
    [TS_SCHEDULING_DYNAMIC] = "--schedule=dynamic",
};

static const struct {
    const char *name;
    gsize offset;
} switches[] = {
    {"--general-layer", offsetof(TsOptions, general_layer_only)},
    {"--reproducible", offsetof(TsOptions, reproducible)},
    {"--share", offsetof(TsOptions, shares)},
    {"--share=check", offsetof(TsOptions, checks_sharing)},
    {"--sequential-mpi", offsetof(TsOptions, sequential_mpi)},
};

TsNames ts_command_line_own_options(const TsCommandLine *line)
{
    TsNames names = {0};
    for (gsize index = 0; index < G_N_ELEMENTS(switches); index++) {
        if (G_STRUCT_MEMBER(bool, &line->options, switches[index].offset)) {
            TS_PUSH(line->arena, &names, ts_intern(switches[index].name));
        }
    }
    if (line->options.automatic != TS_AUTOMATIC_WITHOUT_DIRECTIVES) {
        TS_PUSH(line->arena, &names, ts_intern(automatic_options[line->options.automatic]));
    }
    if (line->options.schedule != TS_SCHEDULING_AUTO) {
        TS_PUSH(line->arena, &names, ts_intern(schedule_options[line->options.schedule]));
    }
    const TsOptimizations *optimizations = &line->options.optimizations;
    if (optimizations->wanted != 0) {
        TS_PUSH(
            line->arena, &names,
            ts_intern_printf("%s%s", with_prefix, ts_optimizations_list(optimizations->wanted)));
    }
    if (optimizations->refused != 0) {
        TS_PUSH(line->arena, &names,
                ts_intern_printf("%s%s", without_prefix,
                                 ts_optimizations_list(optimizations->refused)));
    }
    TS_FOR_EACH (assumption, line->options.assumptions) {
        TS_PUSH(line->arena, &names, ts_intern_printf("%s%s", assumption_prefix, assumption));
    }
    TS_FOR_EACH (file, line->options.stub_files) {
        ts_names_add(line->arena, &names,
                     ts_intern_printf("%s%s", stub_prefix, ts_path_real(file)));
    }
    return names;
}

bool ts_options_set_own(TsArena *arena, TsOptions *options, const char *option)
{
    for (gsize index = 0; index < G_N_ELEMENTS(switches); index++) {
        if (strcmp(option, switches[index].name) == 0) {
            G_STRUCT_MEMBER(bool, options, switches[index].offset) = true;
            return true;
        }
    }
    for (gsize index = TS_AUTOMATIC_NEVER; index < G_N_ELEMENTS(automatic_options); index++) {
        if (strcmp(option, automatic_options[index]) == 0) {
            options->automatic = (TsAutomatic)index;
            return true;
        }
    }
    for (gsize index = 0; index < G_N_ELEMENTS(schedule_options); index++) {
        if (strcmp(option, schedule_options[index]) == 0) {
            options->schedule = (TsScheduling)index;
            return true;
        }
    }
    if (g_str_has_prefix(option, with_prefix) || g_str_has_prefix(option, without_prefix)) {
        return ts_optimizations_choose(&options->optimizations, strchr(option, '=') + 1,
                                       g_str_has_prefix(option, with_prefix));
    }
    if (g_str_has_prefix(option, assumption_prefix)) {
        const char *assumption = ts_intern(option + strlen(assumption_prefix));
        if (strchr(assumption, '=') != NULL) {
            ts_names_add(arena, &options->assumptions, assumption);
        }
        return strchr(assumption, '=') != NULL;
    }
    if (!g_str_has_prefix(option, stub_prefix)) {
        return false;
    }
    ts_names_add(arena, &options->stub_files, ts_path_toward(".", option + strlen(stub_prefix)));
    return true;
}

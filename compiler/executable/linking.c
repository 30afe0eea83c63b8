/* From objects to an executable. */
#include "compiler/executable/making.h"

#include "compiler/executable/runtime.h"
#include "compiler/profile/profile.h"
#include "compiler/program/link.h"
#include "compiler/system/toolchain.h"

#include <stdio.h>

static bool is_compiled_now(const TsMaking *making, const char *object)
{
    TS_FOR_EACH (source, making->program->sources) {
        if (source->object == object) {
            return true;
        }
    }
    return false;
}

TsNames ts_making_link_inputs(const TsMaking *making)
{
    TsNames inputs = {0};
    TS_FOR_EACH (argument, making->line->link_arguments) {
        if (!is_compiled_now(making, argument)) {
            ts_making_add(making, &inputs, argument);
        }
    }
    return inputs;
}

TsNames ts_making_redirections(const TsMaking *making)
{
    TsNames flags = {0};
    if (making->program->added_main != NULL) {
        ts_making_add(making, &flags, "-Wl,--wrap=main,--undefined=main");
    }
    if (ts_optimizes(&making->options->optimizations, TS_OPTIMIZATION_HUGE_PAGES) ||
        making->options->shares) {
        ts_making_add(making, &flags, "-Wl,--wrap=malloc,--undefined=__wrap_malloc");
    }
    if (making->program->calling_back.count > 0) {
        ts_making_add(making, &flags,
                      "-Wl,--wrap=ts_ending_watch,--undefined=__wrap_ts_ending_watch");
    }
    if (making->options->is_profiled) {
        ts_making_add(making, &flags, "-Wl,--undefined=ts_profile_start");
    }
    return flags;
}

static bool add_library(const TsMaking *making, TsNames *arguments, const char *name,
                        GError **error)
{
    const char *path = ts_runtime_find(making->line, name, error);
    if (path != NULL) {
        ts_making_add(making, arguments, path);
    }
    return path != NULL;
}

static bool add_runtime(const TsMaking *making, TsNames *arguments, GError **error)
{
    ts_making_add_all(making, arguments, ts_making_redirections(making));
    if ((making->program->added_main != NULL || making->program->calling_back.count > 0) &&
        !add_library(making, arguments, "foreign/libtessera-foreign.a", error)) {
        return false;
    }
    if (!making->options->is_profiled) {
        return add_library(making, arguments, "libtessera-rt.a", error);
    }
    const char *description = ts_making_temporary_file(making, "profile-description.c");
    ts_making_add(making, arguments, description);
    bool is_added =
        ts_profile_write_description(making->program, making->snapshot, description, error) &&
        add_library(making, arguments, "profile/libtessera-profile.a", error) &&
        add_library(making, arguments, "libtessera-rt.a", error);
    ts_making_add(making, arguments, "-lpapi");
    return is_added;
}

static int rename_fortran_main(const TsMaking *making, GError **error)
{
    int status = 0;
    for (int index = 0; status == 0 && index < making->objects.count; index++) {
        const char *words[] = {"objcopy", "--redefine-sym=main=ts_fortran_main",
                               making->objects.items[index]};
        status = ts_making_run_tool(making, (TsNames){words, G_N_ELEMENTS(words), 0}, NULL,
                                    "linking", error);
    }
    return status;
}

/* The test of the processor is compiled for each choice of instructions that an object has. */
static int add_processor_tests(TsMaking *making, GError **error)
{
    const char *source = ts_toolchain_require("runtime/source/runtime/start/processor.c", error);
    TsNames tested = {0};
    int status = source != NULL ? 0 : -1;
    TS_FOR_EACH (group, making->groups) {
        TsNames flags = {0};
        const char *choice = ts_intern("");
        TS_FOR_EACH (flag, group.flags) {
            if (g_str_has_prefix(flag, "-m")) {
                ts_making_add(making, &flags, flag);
                choice = ts_intern_printf("%s %s", choice, flag);
            }
        }
        if (status != 0 || !ts_names_add(making->arena, &tested, choice)) {
            continue;
        }
        const char *object =
            ts_making_temporary_file(making, ts_intern_printf("processor-%d.o", tested.count));
        const char *words[] = {"-O0", "-c", source, "-o", object};
        TsNames arguments = ts_making_begin_command(making, flags);
        ts_making_add_all(making, &arguments, (TsNames){words, G_N_ELEMENTS(words), 0});
        ts_making_add(making, &making->objects, object);
        status = ts_making_run_tool(making, arguments, NULL, "linking", error);
    }
    return status;
}

int ts_making_link(TsMaking *making, GError **error)
{
    const TsCommandLine *line = making->line;
    int status = making->program->added_main != NULL ? rename_fortran_main(making, error) : 0;
    status = status == 0 ? add_processor_tests(making, error) : status;
    if (status != 0) {
        return status;
    }
    TsNames arguments = ts_making_begin_command(making, line->compiler_flags);
    ts_making_add_all(making, &arguments, line->options.macro_flags); /* these two for C files */
    TS_FOR_EACH (folder, line->options.include_folders) {
        ts_making_add(making, &arguments, ts_arena_printf(making->arena, "-I%s", folder));
    }
    ts_making_add_all(making, &arguments, making->objects);
    ts_making_add_all(making, &arguments, ts_making_link_inputs(making));
    ts_making_add_all(making, &arguments,
                      ts_toolchain_c_library_folders(making->arena, line->wrapper));
    if (!add_runtime(making, &arguments, error)) {
        return -1;
    }
    if (ts_link_has_inputs(line)) {
        ts_making_add(making, &arguments, "-Wl,--defsym=" TS_GUARD_SYMBOL "=0");
    }
    if (ts_program_uses_openmp(making->program)) {
        fputs("tessera: note: -fopenmp applies to the source only; each rank runs one thread\n",
              stderr);
        ts_making_add(making, &arguments, "-fopenmp");
    }
    ts_making_add(making, &arguments, "-o");
    ts_making_add(making, &arguments, making->executable);
    return ts_making_run_tool(making, arguments, NULL, "linking", error);
}

/* tessera-fc, which stands in for gfortran in an existing build. */
#include "compiler/fc/request.h"
#include "compiler/output.h"
#include "compiler/program/link.h"
#include "compiler/project.h"
#include "compiler/system/child.h"
#include "compiler/system/crash.h"
#include "compiler/system/toolchain.h"
#include "compiler/translate/translate.h"

#include <stdio.h>
#include <string.h>

/* The functions that return a status return -1 with an error. */

static const char help[] =
    "tessera-fc stands in for gfortran in make, CMake and meson builds, and takes its flags.\n"
    "\n"
    "Usage:\n"
    "  tessera-fc -c FILE [-o OBJECT]    check a file; write its .mod files and an object\n"
    "  tessera-fc OBJECT... -o EXE       compile the whole program for mpiexec -n P EXE, and\n"
    "                                    write the project file EXE.tessera\n"
    "\n"
    "It also takes these options of 'tessera build': --emit, --fc, --stub, --reproducible,\n"
    "--sequential-mpi, --share, --general-layer, --trace and, for the link, --profile, --events "
    "and\n"
    "--use-profile.\n";

/* Build systems know the compiler by gfortran's own words, so this follows them. */
static const char version[] = "tessera-fc " TS_VERSION " stands in for this compiler.\n";

static int print(const char *text, GError **error)
{
    return ts_output_print(text, strlen(text), error) ? TS_STATUS_SUCCESS : -1;
}

static int pass_through(const TsRequest *request, GError **error)
{
    const TsCommandLine *line = request->line;
    TsNames arguments = {0};
    TS_PUSH(line->arena, &arguments,
            request->compiles_c ? ts_toolchain_c_wrapper(line->wrapper) : line->wrapper);
    TS_FOR_EACH (argument, request->arguments) {
        TS_PUSH(line->arena, &arguments, argument);
    }
    ts_child_defer_signals();
    int status = ts_child_run(arguments, error);
    ts_child_raise_deferred_signal();
    return status;
}

static int compile(const TsRequest *request, GError **error)
{
    int status = ts_request_compile(request, error);
    return status == TS_STATUS_SUCCESS && request->other_input_count > 0
               ? pass_through(request, error)
               : status;
}

/* As gfortran does when it compiles and links at once. */
static bool write_module_files(const TsRequest *request, const TsProgram *program, GError **error)
{
    g_autoptr(TsSnapshot) snapshot = ts_program_analyse_named(program);
    TsNames written = {0};
    TS_FOR_EACH (source, program->sources) {
        if (source->record == NULL &&
            !ts_module_files_write(program, snapshot, source, request->module_folder, &written,
                                   error)) {
            return false;
        }
    }
    return true;
}

static int refuse_library(const TsRequest *request, GError **error)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s",
                request->wants_partial_link
                    ? "-r takes objects, not Fortran sources; compile them with -c first"
                    : "cannot make a shared library of Fortran, since the link of a program "
                      "compiles all of it; make a static one (CMake: -DBUILD_SHARED_LIBS=OFF, "
                      "meson: -Ddefault_library=static)");
    return -1;
}

static int link_program(const TsRequest *request, GError **error)
{
    TsCommandLine *line = request->line;
    if (request->wants_partial_link) {
        return line->options.files.count == 0 ? pass_through(request, error)
                                              : refuse_library(request, error);
    }
    line->output = line->output != NULL ? line->output : ts_intern("a.out");
    line->project_file = ts_intern_printf("%s" TS_PROJECT_SUFFIX, line->output);
    g_autoptr(TsProgram) program = ts_program_new(line, error);
    int status = program != NULL ? ts_program_complete(program, error) : -1;
    if (status != TS_STATUS_SUCCESS) {
        return status;
    }
    if (program->sources.count == 0) {
        return pass_through(request, error);
    }
    if (request->wants_shared_library) {
        return refuse_library(request, error);
    }
    status = ts_translate_program(program, error);
    if (status != TS_STATUS_SUCCESS || !g_file_test(line->output, G_FILE_TEST_IS_REGULAR)) {
        return status;
    }
    bool is_written = write_module_files(request, program, error) &&
                      ts_project_write(program, line->project_file, error);
    return is_written ? TS_STATUS_SUCCESS : -1;
}

static int obey(const TsRequest *request, GError **error)
{
    switch (request->stage) {
    case TS_STAGE_HELP:
        return print(help, error);
    case TS_STAGE_VERSION: {
        int status = pass_through(request, error);
        return status == TS_STATUS_SUCCESS ? print(version, error) : status;
    }
    case TS_STAGE_PASS_THROUGH:
        return pass_through(request, error);
    case TS_STAGE_LINK:
        return link_program(request, error);
    default:
        return compile(request, error);
    }
}

int main(int count G_GNUC_UNUSED, char **arguments)
{
    ts_crash_watch();
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GError) error = NULL;
    const TsRequest *request = ts_request_parse(arena, (const char *const *)arguments + 1, &error);
    int status = request != NULL ? obey(request, &error) : -1;
    if (error == NULL) {
        return status;
    }
    fprintf(stderr, "tessera-fc: error: %s\n", error->message);
    return TS_STATUS_TROUBLE;
}

/* The Fortran functions that equations call, as a shared object for the sequential evaluator. The
 * Fortran compiler gets the user's own files, so nothing of the node program takes part. */
#include "compiler/equations/equations.h"

#include "compiler/output.h"
#include "compiler/program/arithmetic.h"
#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "engines/results.h"
#include "ir/given.h"

#include <dlfcn.h>

#define CALLER "ts_call_granule"

typedef struct Library {
    const TsProgram *program;
    const TsOptions *options;
    const char *folder;
    TsNames objects;
} Library;

static void print_argument(TsType dummy, int position, GString *out)
{
    if (dummy.category == TS_TYPE_REAL) {
        g_string_append_printf(out, "real(transfer(words(%d), 0.0_8), %d)", position, dummy.kind);
    } else if (dummy.category == TS_TYPE_LOGICAL) {
        g_string_append_printf(out, "logical(words(%d) /= 0, %d)", position, dummy.kind);
    } else {
        g_string_append_printf(out, "int(words(%d), %d)", position, dummy.kind);
    }
}

static void print_call(const TsGranule *granule, int number, int count, GString *out)
{
    TsCategory category = granule->result.category;
    const char *before = category == TS_TYPE_LOGICAL ? "merge(1, 0, " : "(";
    g_string_append_printf(out, "  if (number == %d .and. given == %d) word = %sts_function_%d(",
                           number, count, category == TS_TYPE_REAL ? "transfer(real(" : before,
                           number);
    for (int index = 0; index < count; index++) {
        g_string_append(out, index > 0 ? ", &\n    " : "");
        print_argument(granule->dummies.items[index], index + 1, out);
    }
    g_string_append(out, category == TS_TYPE_REAL ? "), 8), word)\n" : "))\n");
}

/* A TsGranuleCaller. */
static char *caller_text(const TsEquationSystem *system)
{
    GString *out = g_string_new("subroutine " CALLER "(number, given, words, word) bind(c)\n");
    TS_FOR_EACH (granule, system->granules) {
        g_string_append_printf(out, "  use %s, only: &\n    ts_function_%d => %s\n",
                               granule->module, granule_index, granule->name);
    }
    g_string_append(out, "  integer(4), value :: number, given\n"
                         "  integer(8) :: words(*), word\n");
    TS_FOR_EACH (granule, system->granules) {
        for (int count = granule->required_count; count <= granule->dummies.count; count++) {
            print_call(granule, granule_index, count, out);
        }
    }
    g_string_append(out, "end subroutine\n");
    return g_string_free(out, FALSE);
}

static TsNames command_of(const Library *library, const char *mode, const char *output)
{
    const char *words[] = {library->program->line->wrapper, "-O2", "-fPIC", mode, "-o", output};
    return (TsNames){ts_arena_duplicate(library->program->arena, words, sizeof words),
                     G_N_ELEMENTS(words), G_N_ELEMENTS(words)};
}

static int compile(Library *library, const char *path, TsNames flags, GError **error)
{
    TsArena *arena = library->program->arena;
    const char *object = ts_intern_printf("%s/%d.o", library->folder, library->objects.count);
    TsNames arguments = command_of(library, "-c", object);
    TS_PUSH(arena, &arguments, "-std=legacy");
    TS_PUSH(arena, &arguments, ts_intern_printf("-J%s", library->folder));
    TS_FOR_EACH (flag, flags) {
        TS_PUSH(arena, &arguments, flag);
    }
    ts_arithmetic_add_flags(arena, library->options, &arguments);
    TS_PUSH(arena, &arguments, path);
    TS_PUSH(arena, &library->objects, object);
    return ts_child_run_quiet_tool(arguments, error);
}

static int make_library(Library *library, const TsSnapshot *snapshot, const char *path,
                        GError **error)
{
    const TsProgram *program = library->program;
    const TsNodeProgram *node = ts_snapshot_value(snapshot, TS_FACT_NODE_PROGRAM, "");
    TsNames compiled = {0};
    int status = 0;
    TS_FOR_EACH (file, node->files) { /* for their order */
        const TsSource *source = ts_program_source(program, file.source);
        if (status == 0 && source != NULL && !ts_file_holds_equations(source->path) &&
            ts_names_add(program->arena, &compiled, source->path)) {
            status = compile(library, source->path, source->flags, error);
        }
    }
    const char *caller = ts_intern_printf("%s/caller.f90", library->folder);
    g_autofree char *text = caller_text(&ts_snapshot_equations(snapshot)->system);
    if (status == 0) {
        status = ts_output_write(caller, text, error)
                     ? compile(library, caller, (TsNames){0}, error)
                     : -1;
    }
    TsNames arguments = command_of(library, "-shared", path);
    TS_FOR_EACH (object, library->objects) {
        TS_PUSH(program->arena, &arguments, object);
    }
    TS_FOR_EACH (argument, program->line->link_arguments) {
        TS_PUSH(program->arena, &arguments, argument);
    }
    return status == 0 ? ts_child_run_quiet_tool(arguments, error) : status;
}

int ts_granules_load(const TsProgram *program, const TsSnapshot *snapshot, TsGranuleCaller *caller,
                     GError **error)
{
    Library library = {program, ts_snapshot_value(snapshot, TS_FACT_OPTIONS, ""),
                       .folder = ts_scratch_new(NULL, error)};
    if (library.folder == NULL) {
        return -1;
    }
    const char *path = ts_intern_printf("%s/granules.so", library.folder);
    int status = make_library(&library, snapshot, path, error);
    void *handle = status == 0 ? dlopen(path, RTLD_NOW) : NULL;
    if (handle != NULL) {
        *(void **)caller = dlsym(handle, CALLER);
    } else if (status == 0) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot load the Fortran functions: %s",
                    dlerror());
        status = -1;
    }
    ts_scratch_remove(library.folder);
    return MIN(status, TS_STATUS_TROUBLE);
}

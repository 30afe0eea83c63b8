/* From the node program to objects: one for each source, so that a rebuild can keep most. */
#include "compiler/executable/making.h"

#include "compiler/debug/assembly.h"
#include "compiler/output.h"
#include "ir/given.h"

#include <string.h>

enum {
    LARGEST_GROUP_BYTES = 1 << 17 /* each node file of a source that makes more is on its own */
};

/* ---- Groups ---- */

/* What Tessera adds goes with the first source's flags. */
static TsNames flags_of(const TsMaking *making, TsNodeFile file)
{
    const TsSource *source = ts_program_source(making->program, file.source);
    source = source != NULL ? source : making->program->sources.items[0];
    TsNames flags = {0};
    TS_FOR_EACH (flag, source->compiler_flags) {
        if (!g_str_has_prefix(flag, "-W") || g_str_has_prefix(flag, "-Wa,")) {
            ts_making_add(making, &flags, flag);
        }
    }
    if (source->options->backslash_escapes) { /* strings keep the user's spelling */
        ts_making_add(making, &flags, ts_intern("-fbackslash"));
    }
    return flags;
}

static bool are_equal(TsNames left, TsNames right)
{
    bool is_equal = left.count == right.count;
    TS_FOR_EACH (name, left) {
        is_equal = is_equal && name == right.items[name_index];
    }
    return is_equal;
}

static GHashTable *sizes_of_sources(const TsNodeProgram *program)
{
    GHashTable *sizes = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH (file, program->files) {
        gsize size = GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, file.source)) + strlen(file.plain);
        g_hash_table_insert(sizes, (gpointer)file.source, GSIZE_TO_POINTER(size));
    }
    return sizes;
}

void ts_making_group_files(TsMaking *making, const TsNodeProgram *program)
{
    g_autoptr(GHashTable) sizes = sizes_of_sources(program);
    /* Loops of equations need their Fortran functions inlined. */
    bool keeps_together = ts_options_equations_file(making->options) != NULL;
    TsFileGroup *group = NULL;
    TS_FOR_EACH (file, program->files) {
        TsNames flags = flags_of(making, file);
        bool is_small =
            GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, file.source)) < LARGEST_GROUP_BYTES;
        if (group == NULL || !are_equal(flags, group->flags) ||
            !(keeps_together || (is_small && file.source == group->source))) {
            TS_PUSH(making->arena, &making->groups,
                    ((TsFileGroup){.source = file.source, .flags = flags}));
            group = &making->groups.items[making->groups.count - 1];
        }
        TS_PUSH(making->arena, &group->files, file);
    }
}

/* ---- Compiling ---- */

/* The name is in the module files, so it must not change when the group does not. */
#define STEM "node-program"

/* With -g, the assembly is annotated on its way to an object. */
static int make_object(const TsMaking *making, const TsFileGroup *group, TsNames arguments,
                       const char *text, const char *object, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *name =
        g_filename_display_basename(group->source != NULL ? group->source : "COMMON");
    const char *activity = ts_arena_printf(making->arena, "compiling %d of %d: %s",
                                           making->objects.count + 1, making->groups.count, name);
    if (!ts_output_write(ts_making_temporary_file(making, STEM ".f90"), text, error)) {
        return -1;
    }
    ts_making_add(making, &arguments,
                  ts_arena_printf(making->arena, "-fdebug-prefix-map=%s=%s", making->folder, here));
    ts_making_add(making, &arguments, STEM ".f90");
    if (making->options->is_debugged) {
        ts_making_add(making, &arguments, "-S");
        int status = ts_making_run_tool(making, arguments, making->folder, activity, error);
        if (status != 0 ||
            !ts_assembly_annotate(ts_making_temporary_file(making, STEM ".s"), text, error)) {
            return status != 0 ? status : -1;
        }
        arguments = ts_making_begin_command(making, group->flags);
        ts_making_add(making, &arguments, STEM ".s");
    }
    ts_making_add(making, &arguments, "-c");
    ts_making_add(making, &arguments, "-o");
    ts_making_add(making, &arguments, object);
    return ts_making_run_tool(making, arguments, making->folder, activity, error);
}

/* It runs in the temporary folder, where gfortran looks for modules first: the user's folders may
 * hold others under the same names. */
static int compile_group(TsMaking *making, const TsFileGroup *group, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TS_FOR_EACH (file, group->files) {
        g_string_append(text, file.marked);
    }
    TsNames arguments = ts_making_begin_command(making, group->flags);
    ts_making_add_all(making, &arguments, ts_making_needed_flags(making));
    TS_FOR_EACH (folder, making->options->include_folders) {
        ts_making_add(making, &arguments,
                      ts_arena_printf(making->arena, "-I%s", ts_making_absolute(making, folder)));
    }
    const char *object = ts_intern_printf("node-%d.o", making->objects.count + 1);
    const char *entry =
        making->groups.count > 1 ? ts_cache_entry(making, arguments, text->str) : NULL;
    int status = 0;
    if (entry == NULL || !ts_cache_fetch(making, entry, object)) {
        status = make_object(making, group, arguments, text->str, object, error);
        if (status == 0 && entry != NULL) {
            ts_cache_keep(making, entry, object, text->str);
        }
    }
    ts_making_add(making, &making->objects, ts_making_temporary_file(making, object));
    return status;
}

int ts_making_compile(TsMaking *making, GError **error)
{
    int status = 0;
    for (int index = 0; status == 0 && index < making->groups.count; index++) {
        status = compile_group(making, &making->groups.items[index], error);
    }
    return status;
}

/* Writing an object that holds a source, by way of the assembler. */
#include "compiler/program/link.h"

#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "compiler/system/paths.h"

#include <string.h>

static bool is_symbol(const char *name)
{
    return *name != '\0' &&
           name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$.")] == '\0';
}

/* A symbol that no relocation uses draws a member from an archive, and yet is no error if missing.
 */
static GString *assembly_text(const TsLinkSymbols *symbols, const char *record_file)
{
    GString *text = g_string_new("\t.section .note.GNU-stack,\"\",%progbits\n");
    if (record_file != NULL) {
        g_autofree char *escaped = g_strescape(record_file, NULL);
        g_string_append_printf(text, "\t.section .tessera,\"\",%%progbits\n\t.incbin \"%s\"\n",
                               escaped);
    }
    g_string_append(text, "\t.data\n");
    TS_FOR_EACH (name, symbols->defined) {
        if (is_symbol(name)) {
            g_string_append_printf(text, "\t.weak \"%s\"\n\"%s\":\n", name, name);
        }
    }
    g_string_append(text, "\t.dc.a " TS_GUARD_SYMBOL "\n");
    TS_FOR_EACH (name, symbols->wanted) {
        if (is_symbol(name) && !ts_names_contain(&symbols->defined, name)) {
            g_string_append_printf(text, "\t.globl \"%s\"\n", name);
        }
    }
    return text;
}

static bool write_scratch(const char *path, const void *bytes, gsize size, GError **error)
{
    return g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

static bool write_assembly(const char *path, const TsLinkSymbols *symbols, const TsRecord *record,
                           GError **error)
{
    g_autofree char *record_file = record != NULL ? g_strconcat(path, ".record", NULL) : NULL;
    g_autoptr(GBytes) bytes = record != NULL ? ts_record_encode(record) : NULL;
    g_autoptr(GString) text = assembly_text(symbols, record_file);
    if (bytes != NULL && !write_scratch(record_file, g_bytes_get_data(bytes, NULL),
                                        g_bytes_get_size(bytes), error)) {
        return false;
    }
    return write_scratch(path, text->str, text->len, error);
}

/* With the flags that the link will pass on, so that one that gfortran lacks is refused now. */
static int assemble(const TsProgram *program, const char *source, const char *path, GError **error)
{
    TsNames arguments = {0};
    TS_PUSH(program->arena, &arguments, program->line->wrapper);
    TS_FOR_EACH (flag, program->line->compiler_flags) {
        TS_PUSH(program->arena, &arguments, flag);
    }
    const char *rest[] = {"-g0", "-c", source, "-o", path};
    for (gsize index = 0; index < G_N_ELEMENTS(rest); index++) {
        TS_PUSH(program->arena, &arguments, rest[index]);
    }
    int status = ts_child_run_quiet_tool(arguments, error);
    return status > 0 ? TS_STATUS_TROUBLE : status;
}

int ts_object_write(const TsProgram *program, const TsLinkSymbols *symbols, const TsRecord *record,
                    const char *path, GError **error)
{
    const char *folder = ts_scratch_new(NULL, error);
    if (folder == NULL) {
        return -1;
    }
    const char *source = ts_intern_printf("%s/object.s", folder);
    int status = write_assembly(source, symbols, record, error)
                     ? assemble(program, source, path, error)
                     : -1;
    ts_scratch_remove(folder);
    return status;
}

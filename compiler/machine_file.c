/* Reads machine files: a name and a value on each line. */
#include "compiler/machine_file.h"

#include "compiler/system/toolchain.h"
#include "ir/given.h"

#include <gio/gio.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    gsize offset;
} figures[] = {
#define X(field, spelling, meaning) {spelling, offsetof(TsMachine, field)},
    TS_MACHINE_FIGURES(X)
#undef X
};

typedef struct Reader {
    const char *path;
    int line;
    bool has_format;
    int lines[G_N_ELEMENTS(figures)]; /* on which each was given, or 0 */
    TsMachine *machine;
} Reader;

G_GNUC_PRINTF(3, 4)
static bool fail(const Reader *reader, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s:%d: %s", reader->path, reader->line,
                message);
    return false;
}

bool ts_figure_parse(const char *text, double *figure)
{
    char *end = NULL;
    *figure = g_ascii_strtod(text, &end);
    return *end == '\0' && isfinite(*figure) && *figure > 0;
}

static bool read_format(Reader *reader, const char *name, const char *value, GError **error)
{
    if (g_ascii_strcasecmp(name, "format") != 0) {
        return fail(reader, error, "a machine file begins with 'format 1'");
    }
    reader->has_format = true;
    return strcmp(value, "1") == 0 ||
           fail(reader, error, "this Tessera reads format 1, not '%s'", value);
}

static bool read_figure(Reader *reader, gsize index, const char *value, GError **error)
{
    const char *name = figures[index].name;
    double *figure = G_STRUCT_MEMBER_P(reader->machine, figures[index].offset);
    if (reader->lines[index] != 0) {
        return fail(reader, error, "'%s' was given on line %d already", name, reader->lines[index]);
    }
    reader->lines[index] = reader->line;
    if (!ts_figure_parse(value, figure)) {
        return fail(reader, error, "'%s' takes one number above 0, such as 2.5e9, not '%s'", name,
                    value);
    }
    bool is_count = g_str_has_suffix(name, "-bytes") || g_str_has_suffix(name, "-ranks");
    return !is_count || *figure == floor(*figure) ||
           fail(reader, error, "'%s' takes a whole number, not '%s'", name, value);
}

static bool read_line(Reader *reader, char *text, GError **error)
{
    text[strcspn(text, "#")] = '\0';
    char *name = g_strstrip(text);
    if (*name == '\0') {
        return true;
    }
    char *value = name + strcspn(name, " \t");
    if (*value != '\0') {
        *value++ = '\0';
    }
    g_strchug(value);
    if (!reader->has_format) {
        return read_format(reader, name, value, error);
    }
    if (g_ascii_strcasecmp(name, "name") == 0) {
        reader->machine->name = ts_intern(value);
        return true;
    }
    g_autoptr(GString) known = g_string_new("name");
    for (gsize index = 0; index < G_N_ELEMENTS(figures); index++) {
        if (g_ascii_strcasecmp(name, figures[index].name) == 0) {
            return read_figure(reader, index, value, error);
        }
        g_string_append_printf(known, ", %s", figures[index].name);
    }
    return fail(reader, error, "'%s' is none of: %s", name, known->str);
}

bool ts_machine_parse(const char *path, const char *text, TsMachine *machine, GError **error)
{
    *machine = *ts_machine_built_in();
    machine->name = ts_intern(path);
    Reader reader = {path, .machine = machine};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        reader.line++;
        if (!read_line(&reader, *line, error)) {
            return false;
        }
    }
    reader.line = 1;
    return reader.has_format || read_format(&reader, "", "", error);
}

bool ts_machine_read(const char *name, TsMachine *machine, GError **error)
{
    const char *supplied = g_file_test(name, G_FILE_TEST_IS_REGULAR)
                               ? NULL
                               : ts_toolchain_find(ts_intern_printf("machines/%s.machine", name));
    const char *path = supplied != NULL ? supplied : name;
    g_autofree char *text = ts_text_read(path, error);
    if (text == NULL) {
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_prefix_error(error, "--machine takes a file, or laptop, ethernet or infiniband: ");
        }
        return false;
    }
    return ts_machine_parse(path, text, machine, error);
}

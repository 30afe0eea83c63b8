/* The facts that are given rather than derived: the options, and the text of each file. */
#include "ir/given.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TsOptions ts_options_default(void)
{
    return (TsOptions){
        .fixed_line_length = 72,
        .integer_kind = 4,
        .real_kind = 4,
        .rank_count = 4,
        .machine = *ts_machine_built_in(),
        .double_kind = 8,
        .underscore_count = 1,
    };
}

bool ts_options_share(const TsOptions *options)
{
    return (options->shares || options->checks_sharing) && !options->is_reference &&
           !options->records_values;
}

const TsOptions *ts_options_of_file(const TsOptions *options, const char *file)
{
    TS_FOR_EACH (of_file, options->file_options) {
        if (of_file->files.items[0] == file) {
            return of_file;
        }
    }
    return options;
}

const TsMeasurements *ts_options_latest_measurements(const TsOptions *options)
{
    return options->hindsight.run != 0 ? &options->hindsight : &options->measurements;
}

static void dump_names(const char *title, TsNames names, GString *out)
{
    TS_FOR_EACH (name, names) {
        g_string_append_printf(out, "%s %s\n", title, name);
    }
}

void ts_expansion_dump(const TsExpansion *expansion, GString *out)
{
    if (expansion->preprocessed != NULL) {
        g_autofree char *digest = g_compute_checksum_for_data(
            G_CHECKSUM_SHA1, (const guchar *)expansion->preprocessed, expansion->size);
        g_string_append_printf(out, "preprocessed %s\n", digest);
    }
    dump_names("included", expansion->included, out);
}

static void dump_initial_value(const char *type, const char *value, GString *out)
{
    if (value != NULL) {
        g_string_append_printf(out, "initial %s %s\n", type, value);
    }
}

static void dump_options(const void *value, GString *out);

static void dump_build_options(const TsOptions *options, GString *out)
{
    dump_initial_value("integer", options->initial_values.integer, out);
    dump_initial_value("real", options->initial_values.real, out);
    dump_initial_value("logical", options->initial_values.logical, out);
    dump_initial_value("character", options->initial_values.character, out);
    g_string_append_printf(out, "underscores %d\n", options->underscore_count);
    g_string_append_printf(out, "was-preprocessed %d\n", options->was_preprocessed);
    g_string_append_printf(out, "ranks %d\n", options->rank_count);
    ts_machine_dump(&options->machine, out);
    dump_names("assume", options->assumptions, out);
    dump_names("pin", options->pins, out);
    ts_measurements_dump(&options->measurements, out);
    if (options->hindsight.run != 0) {
        g_string_append(out, "in hindsight\n");
        ts_measurements_dump(&options->hindsight, out);
    }
    g_string_append_printf(out, "profiled %d\n", options->is_profiled);
    g_string_append_printf(out, "automatic %d explains %d reconsiders %d\n", options->automatic,
                           options->explains_plan, options->reconsiders);
    g_string_append_printf(out, "debugged %d\n", options->is_debugged);
    g_string_append_printf(out, "optimizations with %u without %u low %d\n",
                           options->optimizations.wanted, options->optimizations.refused,
                           options->optimizations.is_low);
    g_string_append_printf(out, "skips-remedies %d\n", options->skips_remedies);
    dump_names("rules", options->rule_files, out);
    dump_names("stubs", options->stub_files, out);
    dump_names("used-outside", options->outside_uses, out);
    dump_names("calls-back", options->calling_back, out);
    dump_names("clocks", options->clocks, out);
    dump_names("keeps", options->kept_modules, out);
    if (options->expansion != NULL) {
        g_string_append(out, "expanded\n");
        ts_expansion_dump(options->expansion, out);
    }
    TS_FOR_EACH (of_file, options->file_options) {
        g_string_append(out, "\nfor one ");
        dump_options(of_file, out);
    }
}

static void dump_options(const void *value, GString *out)
{
    static const char *const choices[] = {"by-suffix", "yes", "no"};
    const TsOptions *options = value;
    dump_names("file", options->files, out);
    dump_names("include", options->include_folders, out);
    dump_names("macro", options->macro_flags, out);
    g_string_append_printf(out, "fixed-form %s\n", choices[options->fixed_form]);
    g_string_append_printf(out, "preprocess %s\n", choices[options->preprocess]);
    g_string_append_printf(out, "fixed-line-length %d\n", options->fixed_line_length);
    g_string_append_printf(out, "kinds integer %d real %d double %d\n", options->integer_kind,
                           options->real_kind, options->double_kind);
    g_string_append_printf(out, "implicit-none %d\n", options->implicit_none);
    g_string_append_printf(out, "backslash-escapes %d\n", options->backslash_escapes);
    g_string_append_printf(out, "openmp %d\n", options->openmp);
    g_string_append_printf(out, "saves-all-locals %d\n", options->saves_all_locals);
    g_string_append_printf(out, "general-layer-only %d\n", options->general_layer_only);
    g_string_append_printf(out, "sequential-mpi %d\n", options->sequential_mpi);
    g_string_append_printf(out, "share %d %d\n", options->shares, options->checks_sharing);
    g_string_append_printf(out, "schedule %d\n", options->schedule);
    g_string_append_printf(out, "reproducible %d\n", options->reproducible);
    g_string_append_printf(out, "reference %d\n", options->is_reference);
    g_string_append_printf(out, "records-values %d\n", options->records_values);
    dump_build_options(options, out);
}

static TsNames copy_names(TsArena *arena, TsNames names)
{
    TsNames copy = {0};
    TS_FOR_EACH (name, names) {
        TS_PUSH(arena, &copy, ts_intern(name));
    }
    return copy;
}

static TsExpansion *copy_expansion(TsArena *arena, const TsExpansion *expansion)
{
    TsExpansion *copy = ts_arena_duplicate(arena, expansion, sizeof *expansion);
    copy->included = copy_names(arena, expansion->included);
    if (expansion->preprocessed != NULL) {
        copy->preprocessed = ts_arena_duplicate(arena, expansion->preprocessed, expansion->size);
    }
    return copy;
}

TsOptions *ts_options_copy(TsArena *arena, const TsOptions *options)
{
    TsOptions *copy = ts_arena_duplicate(arena, options, sizeof *options);
    TsNames *lists[] = {
        &copy->files,        &copy->include_folders, &copy->macro_flags, &copy->stub_files,
        &copy->outside_uses, &copy->calling_back,    &copy->clocks,      &copy->kept_modules,
        &copy->rule_files,   &copy->assumptions,     &copy->pins};
    for (gsize index = 0; index < G_N_ELEMENTS(lists); index++) {
        *lists[index] = copy_names(arena, *lists[index]);
    }
    copy->measurements = ts_measurements_copy(arena, &options->measurements);
    copy->hindsight = ts_measurements_copy(arena, &options->hindsight);
    if (options->expansion != NULL) {
        copy->expansion = copy_expansion(arena, options->expansion);
    }
    memset(&copy->file_options, 0, sizeof copy->file_options);
    TS_FOR_EACH (of_file, options->file_options) {
        TS_PUSH(arena, &copy->file_options, ts_options_copy(arena, of_file));
    }
    return copy;
}

TsFact *ts_given_options(const TsOptions *options)
{
    TsFact *fact = ts_fact_new((TsFactName){TS_FACT_OPTIONS, ts_intern("")}, dump_options);
    fact->value = ts_options_copy(fact->diagnostics.arena, options);
    return fact;
}

static void dump_text(const void *value, GString *out)
{
    const TsText *text = value;
    if (text->bytes == NULL) {
        g_string_append_printf(out, "unreadable: %s\n", text->failure);
        return;
    }
    g_string_append_printf(out, "%" G_GSIZE_FORMAT " bytes\n", text->size);
    g_string_append_len(out, text->bytes, (gssize)text->size);
}

/* Returns why it failed, or NULL. */
static const char *read_open_file(int file, TsArena *arena, TsText *text)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return g_strerror(errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? g_strerror(EISDIR) : "Not a regular file";
    }
    if (status.st_size > (off_t)TS_MAXIMUM_FILE_MEGABYTES << 20) {
        return ts_arena_printf(arena, "Larger than the limit of %d MB", TS_MAXIMUM_FILE_MEGABYTES);
    }
    char *bytes = ts_arena_allocate(arena, (gsize)status.st_size + 1);
    gsize size = 0;
    ssize_t count = 1;
    while (count != 0 && size < (gsize)status.st_size) {
        count = read(file, bytes + size, (gsize)status.st_size - size);
        if (count < 0 && errno != EINTR) {
            return g_strerror(errno);
        }
        size += (gsize)MAX(count, 0);
    }
    text->bytes = bytes;
    text->size = size;
    return NULL;
}

static void read_file(const char *path, TsArena *arena, TsText *text)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        text->failure = g_strerror(errno);
        return;
    }
    text->failure = read_open_file(file, arena, text);
    close(file);
}

static void copy_buffer(GBytes *buffer, TsArena *arena, TsText *text)
{
    const void *data = g_bytes_get_data(buffer, &text->size);
    char *bytes = ts_arena_allocate(arena, text->size + 1);
    if (text->size > 0) {
        memcpy(bytes, data, text->size);
    }
    text->bytes = bytes;
}

TsFact *ts_given_text(const char *path, GBytes *buffer)
{
    TsFact *fact = ts_fact_new((TsFactName){TS_FACT_TEXT, path}, dump_text);
    TsArena *arena = fact->diagnostics.arena;
    TsText *text = TS_NEW(arena, TsText);
    if (buffer != NULL) {
        copy_buffer(buffer, arena, text);
    } else {
        read_file(path, arena, text);
    }
    fact->value = text;
    return fact;
}

gsize ts_byte_order_mark_size(const char *bytes, gsize size)
{
    static const char mark[] = "\xEF\xBB\xBF";
    gsize length = sizeof mark - 1;
    return size >= length && memcmp(bytes, mark, length) == 0 ? length : 0;
}

static const char *encoding_fault(const TsText *text)
{
    enum {
        TELLING_BYTES = 64
    };
    if (g_str_has_prefix(text->bytes, "\xFF\xFE") || g_str_has_prefix(text->bytes, "\xFE\xFF")) {
        return "this file is in UTF-16; save it as UTF-8";
    }
    return memchr(text->bytes, '\0', MIN(text->size, TELLING_BYTES)) != NULL
               ? "this file is binary, or in UTF-16; Tessera reads text, such as UTF-8"
               : NULL;
}

static const char *line_end_fault(const TsText *text)
{
    const char *carriage_return = memchr(text->bytes, '\r', text->size);
    return carriage_return != NULL && carriage_return + 1 < text->bytes + text->size &&
                   memchr(text->bytes, '\n', text->size) == NULL
               ? "the lines of this file end in a bare carriage return; save it with LF or CRLF"
               : NULL;
}

char *ts_text_read(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error)) {
        return NULL;
    }
    TsText text = {bytes, size, NULL};
    const char *fault = encoding_fault(&text) != NULL ? encoding_fault(&text)
                        : strlen(bytes) != size ? "this file holds NUL bytes, so it is not text"
                                                : line_end_fault(&text);
    if (fault != NULL) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s:1: %s", path, fault);
        return NULL;
    }
    return g_strdup(bytes + ts_byte_order_mark_size(bytes, size));
}

bool ts_text_check(const TsText *text, const char *path, TsDiagnostics *diagnostics)
{
    TsSpan start = {path, 1, 1, 1, 1};
    if (text->bytes == NULL) {
        ts_diagnose(diagnostics, TS_SEVERITY_ERROR, "unreadable-file", start,
                    "cannot read this file: %s", text->failure);
        return false;
    }
    if (encoding_fault(text) != NULL) {
        ts_diagnose(diagnostics, TS_SEVERITY_ERROR, "unreadable-file", start, "%s",
                    encoding_fault(text));
        return false;
    }
    if (line_end_fault(text) != NULL) {
        ts_diagnose(diagnostics, TS_SEVERITY_ERROR, "line-endings", start, "%s",
                    line_end_fault(text));
        return false;
    }
    return true;
}

bool ts_file_holds_equations(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix != NULL && g_ascii_strcasecmp(suffix, ".luc") == 0;
}

const char *ts_options_equations_file(const TsOptions *options)
{
    TS_FOR_EACH (file, options->files) {
        if (ts_file_holds_equations(file)) {
            return file;
        }
    }
    return NULL;
}

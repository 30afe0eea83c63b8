/* Records as bytes: a heading line with a version and a size, then a compressed GVariant. */
#include "compiler/program/record.h"

#include "engines/parser/parse.h"

#include <gio/gio.h>
#include <string.h>

static const char heading[] = "\177Tessera record ";
static const char version[] = "1 ";
static const char layout[] = "(ayayaayaaymayaaya(ayay)aayaayaayaay)";

enum {
    SIZE_DIGITS = 16,
    FAST_COMPRESSION = 3,
};

/* NULL if the bytes are damaged. Takes the converter. */
static GBytes *converted(gpointer converter, const void *bytes, gsize size)
{
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, converter);
    g_object_unref(converter);
    if (!g_output_stream_write_all(stream, bytes, size, NULL, NULL, NULL) ||
        !g_output_stream_close(stream, NULL, NULL)) {
        return NULL;
    }
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}

static GVariant *of_names(TsNames names)
{
    return g_variant_new_bytestring_array(names.items, names.count);
}

static GVariant *of_bytes(const char *bytes, gsize size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, size, 1);
}

static GVariant *of_record(const TsRecord *record)
{
    const TsExpansion *expansion = &record->expansion;
    GVariantBuilder texts;
    g_variant_builder_init(&texts, G_VARIANT_TYPE("a(ayay)"));
    TS_FOR_EACH (text, record->texts) {
        g_variant_builder_add(&texts, "(^ay@ay)", text.path, of_bytes(text.bytes, text.size));
    }
    GVariant *preprocessed =
        expansion->preprocessed != NULL ? of_bytes(expansion->preprocessed, expansion->size) : NULL;
    GVariant *parts[] = {
        g_variant_new_bytestring(record->folder),
        g_variant_new_bytestring(record->path),
        of_names(record->flags),
        of_names(record->options),
        g_variant_new_maybe(G_VARIANT_TYPE_BYTESTRING, preprocessed),
        of_names(expansion->included),
        g_variant_builder_end(&texts),
        of_names(record->modules),
        of_names(record->symbols.defined),
        of_names(record->symbols.keys),
        of_names(record->symbols.wanted),
    };
    return g_variant_ref_sink(g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
}

GBytes *ts_record_encode(const TsRecord *record)
{
    g_autoptr(GVariant) value = of_record(record);
    g_autoptr(GBytes) packed =
        converted(g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, FAST_COMPRESSION),
                  g_variant_get_data(value), g_variant_get_size(value));
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s%s%0*zu\n", heading, version, SIZE_DIGITS, g_bytes_get_size(packed));
    g_string_append_len(out, g_bytes_get_data(packed, NULL), (gssize)g_bytes_get_size(packed));
    return g_string_free_to_bytes(out);
}

static const char *next_name(GVariantIter *parts)
{
    g_autoptr(GVariant) part = g_variant_iter_next_value(parts);
    return ts_intern(g_variant_get_bytestring(part));
}

static TsNames next_names(TsArena *arena, GVariantIter *parts)
{
    g_autoptr(GVariant) part = g_variant_iter_next_value(parts);
    g_autofree const char **strings = g_variant_get_bytestring_array(part, NULL);
    TsNames names = {0};
    for (const char **string = strings; *string != NULL; string++) {
        TS_PUSH(arena, &names, ts_intern(*string));
    }
    return names;
}

static const char *bytes_of(TsArena *arena, GVariant *value, gsize *size)
{
    const char *bytes = g_variant_get_fixed_array(value, size, 1);
    return *size > 0 ? ts_arena_duplicate(arena, bytes, *size) : "";
}

static void read_expansion(TsArena *arena, GVariantIter *parts, TsExpansion *expansion)
{
    g_autoptr(GVariant) part = g_variant_iter_next_value(parts);
    g_autoptr(GVariant) preprocessed = g_variant_get_maybe(part);
    if (preprocessed != NULL) {
        expansion->preprocessed = bytes_of(arena, preprocessed, &expansion->size);
    }
    expansion->included = next_names(arena, parts);
}

static void read_texts(TsArena *arena, GVariantIter *parts, TsRecord *record)
{
    g_autoptr(GVariant) part = g_variant_iter_next_value(parts);
    for (gsize index = 0; index < g_variant_n_children(part); index++) {
        const char *path = NULL;
        g_autoptr(GVariant) bytes = NULL;
        g_variant_get_child(part, index, "(^&ay@ay)", &path, &bytes);
        TsRecordText text = {.path = ts_intern(path)};
        text.bytes = bytes_of(arena, bytes, &text.size);
        TS_PUSH(arena, &record->texts, text);
    }
}

/* NULL if it is damaged. */
static TsRecord *decode(TsArena *arena, const char *bytes, gsize size)
{
    g_autoptr(GBytes) plain =
        converted(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB), bytes, size);
    if (plain == NULL) {
        return NULL;
    }
    g_autoptr(GVariant) value =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(layout), plain, FALSE));
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, plain);
    GVariantIter parts;
    g_variant_iter_init(&parts, value);
    TsRecord *record = TS_NEW(arena, TsRecord);
    record->digest = ts_intern(digest);
    record->folder = next_name(&parts);
    record->path = next_name(&parts);
    record->flags = next_names(arena, &parts);
    record->options = next_names(arena, &parts);
    read_expansion(arena, &parts, &record->expansion);
    read_texts(arena, &parts, record);
    record->modules = next_names(arena, &parts);
    record->symbols.defined = next_names(arena, &parts);
    record->symbols.keys = next_names(arena, &parts);
    record->symbols.wanted = next_names(arena, &parts);
    bool is_whole =
        record->texts.count > 0 && record->symbols.defined.count == record->symbols.keys.count;
    return is_whole ? record : NULL;
}

/* Reads what follows a heading, and moves `*next` past it. NULL if it cannot be read. */
static TsRecord *read_one(TsArena *arena, const char **next, const char *end)
{
    gsize prefix = strlen(version) + SIZE_DIGITS + 1;
    if ((gsize)(end - *next) < prefix || memcmp(*next, version, strlen(version)) != 0) {
        return NULL;
    }
    g_autofree char *digits = g_strndup(*next + strlen(version), SIZE_DIGITS);
    const char *start = *next + prefix;
    guint64 size = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, (guint64)(end - start), &size, NULL)) {
        return NULL;
    }
    *next = start + size;
    return decode(arena, start, size);
}

bool ts_records_read(TsArena *arena, const char *path, TsRecords *records, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (file == NULL) {
        return false;
    }
    const char *next = g_mapped_file_get_contents(file);
    const char *end = next != NULL ? next + g_mapped_file_get_length(file) : NULL;
    while (next != NULL &&
           (next = memmem(next, (gsize)(end - next), heading, strlen(heading))) != NULL) {
        next += strlen(heading);
        const TsRecord *record = read_one(arena, &next, end);
        if (record == NULL) {
            g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                        "%s is damaged, or from another version of Tessera; compile it again",
                        path);
            return false;
        }
        TS_PUSH(arena, records, record);
    }
    return true;
}

GString *ts_markers_rename(const TsExpansion *expansion,
                           const char *(*rename)(const char *file, void *data), void *data)
{
    GString *out = g_string_new(NULL);
    for (gsize start = 0; start < expansion->size;) {
        const char *text = expansion->preprocessed + start;
        const char *newline = memchr(text, '\n', expansion->size - start);
        gsize length = newline != NULL ? (gsize)(newline - text) + 1 : expansion->size - start;
        const char *file = NULL;
        int number = 0;
        if (ts_line_is_marker(&(TsLine){.text = text, .length = (int)length}, &file, &number)) {
            g_autofree char *escaped = g_strescape(rename(file, data), NULL);
            g_string_append_printf(out, "# %d \"%s\"\n", number, escaped);
        } else {
            g_string_append_len(out, text, (gssize)length);
        }
        start += length;
    }
    return out;
}

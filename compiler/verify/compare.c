/* Comparing two numbers, and two files by their kind. */
#include "compiler/verify/compare.h"

#include "compiler/system/child.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <math.h>
#include <string.h>

enum {
    SNIFFED_BYTES = 1 << 16,
    LONGEST_CHARACTER = 4,
};

/* What rounding commonly leaves of a value that should be zero. */
static const double SINGLE_NOISE = 1e-4;
static const double DOUBLE_NOISE = 1e-10;

static void worsen(TsComparison *comparison, TsAgreement agreement)
{
    comparison->agreement = MAX(comparison->agreement, agreement);
}

void ts_comparison_fail(TsComparison *comparison)
{
    comparison->differs_in_form = true;
    worsen(comparison, TS_AGREEMENT_NONE);
}

bool ts_compare_numbers(TsComparison *comparison, const long double values[2], bool is_single,
                        long double unit)
{
    if (values[0] == values[1] || (isnan(values[0]) && isnan(values[1]))) {
        return true;
    }
    if (!isfinite(values[0]) || !isfinite(values[1])) {
        ts_comparison_fail(comparison);
        return false;
    }
    const TsTolerances *tolerances = &comparison->tolerances;
    double relative = is_single ? tolerances->single_relative : tolerances->double_relative;
    long double size = MAX(ABS(values[0]), ABS(values[1]));
    long double difference = ABS(values[0] - values[1]);
    long double allowed = tolerances->absolute + relative * size;
    /* The half makes up for reading decimal digits in binary. */
    long double doubt = (relative > 0 ? 1.5L * unit : 0) +
                        (tolerances->are_defaults ? (is_single ? SINGLE_NOISE : DOUBLE_NOISE) : 0);
    comparison->largest_relative = MAX(comparison->largest_relative, (double)(difference / size));
    comparison->largest_absolute = MAX(comparison->largest_absolute, (double)difference);
    if (difference > allowed + doubt) {
        comparison->differing++;
        worsen(comparison, TS_AGREEMENT_NONE);
        return false;
    }
    worsen(comparison, difference > allowed ? TS_AGREEMENT_DOUBTFUL : TS_AGREEMENT_CLOSE);
    return true;
}

void ts_comparison_report(TsComparison *comparison, const char *const texts[2], const char *format,
                          ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(comparison->report, "  ");
    g_string_append_vprintf(comparison->report, format, arguments);
    g_string_append_c(comparison->report, '\n');
    va_end(arguments);
    int width = (int)MAX(strlen(comparison->names[0]), strlen(comparison->names[1]));
    for (int side = 0; texts != NULL && side < 2; side++) {
        g_string_append_printf(comparison->report, "    %*s: %s\n", width, comparison->names[side],
                               texts[side]);
    }
}

/* ---- NetCDF ---- */

static bool begins_with(GBytes *contents, const char *magic)
{
    return g_bytes_get_size(contents) >= strlen(magic) &&
           memcmp(g_bytes_get_data(contents, NULL), magic, strlen(magic)) == 0;
}

static bool is_netcdf(GBytes *contents)
{
    return begins_with(contents, "CDF\1") || begins_with(contents, "CDF\2") ||
           begins_with(contents, "CDF\5") || begins_with(contents, "\211HDF\r\n");
}

static FILE *start_dump(const char *path, GPid *job, GError **error)
{
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error)) {
        return NULL;
    }
    const char *words[] = {"ncdump", "-p", "9,17", "-f", "fortran", path};
    TsNames arguments = {words, G_N_ELEMENTS(words), G_N_ELEMENTS(words)};
    *job = ts_child_start(arguments, (TsChildSetting){.output = ends[1], .errors = ends[1]}, error);
    close(ends[1]);
    if (*job == 0) {
        close(ends[0]);
        g_prefix_error(error, "comparing NetCDF files needs ncdump, of the package netcdf-bin: ");
        return NULL;
    }
    return fdopen(ends[0], "r");
}

static bool compare_netcdf(TsComparison *comparison, const char *title, const char *const paths[2],
                           GError **error)
{
    GPid jobs[2] = {0};
    FILE *dumps[2] = {start_dump(paths[0], &jobs[0], error), NULL};
    if (dumps[0] != NULL) {
        dumps[1] = start_dump(paths[1], &jobs[1], error);
    }
    bool has_both = dumps[1] != NULL;
    if (has_both) {
        ts_compare_text(comparison, title, dumps, true);
    }
    for (int side = 0; side < 2 && dumps[side] != NULL; side++) {
        bool was_read = feof(dumps[side]);
        fclose(dumps[side]);
        if (ts_child_wait(jobs[side]) != 0 && was_read) {
            ts_comparison_fail(comparison);
            ts_comparison_report(comparison, NULL, "%s: ncdump cannot read that of %s", title,
                                 comparison->names[side]);
        }
    }
    return has_both;
}

/* ---- Any file ---- */

/* Where the run wrote unformatted data, only well-formed text counts as such. */
static bool is_text(GBytes *contents, bool is_strict)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(contents, &size);
    size = MIN(size, SNIFFED_BYTES);
    for (gsize index = 0; index < size; index++) {
        char byte = bytes[index];
        if (byte == '\0' || (is_strict && g_ascii_iscntrl(byte) && !g_ascii_isspace(byte))) {
            return false;
        }
    }
    const char *end = NULL;
    return !is_strict || size == 0 || g_utf8_validate_len(bytes, size, &end) ||
           end - bytes > SNIFFED_BYTES - LONGEST_CHARACTER;
}

static GBytes *map_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    return file != NULL ? g_mapped_file_get_bytes(file) : NULL;
}

static void compare_text_files(TsComparison *comparison, const char *title,
                               GBytes *const contents[2])
{
    FILE *files[2];
    for (int side = 0; side < 2; side++) {
        gsize size = 0;
        const void *bytes = g_bytes_get_data(contents[side], &size);
        files[side] = fmemopen(size > 0 ? (void *)bytes : "", size, "r");
    }
    ts_compare_text(comparison, title, files, false);
    fclose(files[0]);
    fclose(files[1]);
}

bool ts_compare_files(TsComparison *comparison, const char *title, const char *const paths[2],
                      GError **error)
{
    g_autoptr(GBytes) reference = map_file(paths[0], error);
    g_autoptr(GBytes) other = reference != NULL ? map_file(paths[1], error) : NULL;
    if (other == NULL || g_bytes_equal(reference, other)) {
        return other != NULL;
    }
    worsen(comparison, TS_AGREEMENT_CLOSE);
    if (is_netcdf(reference) && is_netcdf(other)) {
        return compare_netcdf(comparison, title, paths, error);
    }
    GBytes *contents[] = {reference, other};
    g_autoptr(GArray) runs = ts_records_load(comparison, paths[0]);
    if (is_text(reference, runs->len > 0)) {
        compare_text_files(comparison, title, contents);
    } else {
        ts_compare_records(comparison, title, contents, runs);
    }
    return true;
}

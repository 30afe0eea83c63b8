/* What the stages of reading a file share: errors, limits, and what a file's name means. */
#include "engines/parser/source.h"

#include "engines/parser/parse.h"

#include <string.h>

enum {
    MAXIMUM_ERRORS = 100
};

TsSpan ts_source_span(TsPosition first, TsPosition last)
{
    bool is_ordered =
        last.file == first.file &&
        (last.line > first.line || (last.line == first.line && last.column >= first.column));
    if (!is_ordered) {
        last = first;
    }
    return (TsSpan){first.file, first.line, first.column, last.line, last.column};
}

TsDiagnostic *ts_source_error(TsSourceContext *context, const char *code, TsSpan span,
                              const char *format, ...)
{
    if (context->is_abandoned) {
        return NULL;
    }
    if (++context->error_count > MAXIMUM_ERRORS) {
        context->is_abandoned = true;
        ts_diagnose(context->diagnostics, TS_SEVERITY_ERROR, "limit", span,
                    "more than %d errors; the rest of this file is not read", MAXIMUM_ERRORS);
        return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ts_diagnose(context->diagnostics, TS_SEVERITY_ERROR, code, span, "%s", message);
}

void ts_source_limit(TsSourceContext *context, TsSpan span, int limit, const char *what)
{
    ts_source_error(context, "limit", span, "more than %d %s, which is Tessera's limit", limit,
                    what);
    context->is_abandoned = true;
}

static const char *find_in_folder(TsSourceContext *context, const char *folder, const char *name)
{
    bool stands_alone = g_path_is_absolute(name) || strcmp(folder, ".") == 0;
    g_autofree char *joined = stands_alone ? g_strdup(name) : g_build_filename(folder, name, NULL);
    const char *path = ts_intern(joined);
    return context->read_file(context->owner, path)->bytes != NULL ? path : NULL;
}

const char *ts_source_find_include(TsSourceContext *context, const char *includer, const char *name)
{
    /* gfortran's order comes first, so that both find the same file. */
    g_autofree char *source_folder = g_path_get_dirname(context->path);
    const char *path = find_in_folder(context, source_folder, name);
    TS_FOR_EACH (folder, context->options->include_folders) {
        if (path == NULL) {
            path = find_in_folder(context, folder, name);
        }
    }
    g_autofree char *includer_folder = g_path_get_dirname(includer);
    return path != NULL ? path : find_in_folder(context, includer_folder, name);
}

static const char *suffix_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && strchr(dot, '/') == NULL ? dot + 1 : "";
}

bool ts_source_is_fixed_form(const TsSourceContext *context)
{
    return ts_file_is_fixed_form(context->options, context->path);
}

bool ts_file_is_fixed_form(const TsOptions *options, const char *path)
{
    static const char *const suffixes[] = {"f", "for", "ftn", "fpp", "f77", "hpf", NULL};
    if (options->fixed_form != TS_CHOICE_BY_SUFFIX) {
        return options->fixed_form == TS_CHOICE_YES;
    }
    g_autofree char *suffix = g_ascii_strdown(suffix_of(path), -1);
    return g_strv_contains(suffixes, suffix);
}

bool ts_source_is_preprocessed(const TsSourceContext *context)
{
    if (context->options->expansion != NULL) {
        return context->options->expansion->preprocessed != NULL;
    }
    if (context->options->was_preprocessed) {
        return true;
    }
    if (context->options->preprocess != TS_CHOICE_BY_SUFFIX) {
        return context->options->preprocess == TS_CHOICE_YES;
    }
    const char *suffix = suffix_of(context->path);
    return g_ascii_isupper(suffix[0]) || strcmp(suffix, "fpp") == 0;
}

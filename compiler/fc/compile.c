/* tessera-fc -c: checks one file, and writes its module files, its object and its rule for make. */
#include "compiler/fc/request.h"

#include "compiler/output.h"
#include "compiler/program/link.h"

#include <string.h>

typedef struct Compilation {
    const TsRequest *request;
    const TsProgram *program;
    const TsSource *source;
    const TsRecord *record;
    const char *object;
    TsNames module_files;
} Compilation;

static const char *with_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    bool has_suffix = dot != NULL && strchr(dot, '/') == NULL;
    return ts_intern_printf("%.*s%s", (int)(has_suffix ? (gsize)(dot - path) : strlen(path)), path,
                            suffix);
}

static TsNames prerequisites(const Compilation *compilation)
{
    TsArena *arena = compilation->program->arena;
    TsNames paths = {0};
    TS_FOR_EACH (text, compilation->record->texts) {
        ts_names_add(arena, &paths, text.path);
    }
    TS_FOR_EACH (key, compilation->record->modules) {
        const char *path = ts_module_file_find(compilation->source, key);
        if (path != NULL && !ts_names_contain(&compilation->module_files, path)) {
            ts_names_add(arena, &paths, path);
        }
    }
    return paths;
}

static GString *dependency_rule(const Compilation *compilation)
{
    const TsDependencyRequest *dependencies = &compilation->request->dependencies;
    GString *rule = g_string_new(NULL);
    TS_FOR_EACH (target, dependencies->targets) {
        g_string_append_printf(rule, "%s ", target);
    }
    if (dependencies->targets.count == 0) {
        g_string_append_printf(rule, "%s ", ts_make_quoted(compilation->object));
    }
    TS_FOR_EACH (path, compilation->module_files) {
        g_string_append_printf(rule, "%s ", ts_make_quoted(path));
    }
    rule->str[rule->len - 1] = ':';
    TsNames paths = prerequisites(compilation);
    TS_FOR_EACH (path, paths) {
        g_string_append_printf(rule, " %s", ts_make_quoted(path));
    }
    g_string_append_c(rule, '\n');
    TS_FOR_EACH (path, paths) {
        if (dependencies->has_phony_targets && path_index > 0) {
            g_string_append_printf(rule, "%s:\n", ts_make_quoted(path));
        }
    }
    return rule;
}

static bool write_dependencies(const Compilation *compilation, TsSnapshot *snapshot, GError **error)
{
    const TsDependencyRequest *dependencies = &compilation->request->dependencies;
    const TsCommandLine *line = compilation->program->line;
    g_autoptr(GString) rule = dependency_rule(compilation);
    const char *file = dependencies->file;
    if (file == NULL) {
        file = dependencies->goes_to_output ? line->output : with_suffix(compilation->object, ".d");
    }
    if (file == NULL || strcmp(file, "-") == 0) {
        return ts_output_print(rule->str, rule->len, error);
    }
    return ts_output_check_path(line, snapshot, file, error) &&
           ts_output_write(file, rule->str, error);
}

/* Warnings wait for the link, which knows the whole program. */
static bool report_errors(TsSnapshot *snapshot)
{
    TsMessages messages = ts_snapshot_messages(snapshot);
    TS_FOR_EACH (message, messages) {
        if (message.diagnostic->severity == TS_SEVERITY_ERROR) {
            ts_output_diagnostic(snapshot, message.diagnostic);
        }
    }
    return ts_snapshot_count(snapshot, TS_SEVERITY_ERROR) > 0;
}

static int write_results(const TsRequest *request, const TsProgram *program, TsSnapshot *snapshot,
                         GError **error)
{
    const TsCommandLine *line = program->line;
    const TsSource *source = program->sources.items[0];
    bool wants_object = request->stage == TS_STAGE_COMPILE;
    g_autofree char *name = g_path_get_basename(source->path);
    Compilation compilation = {
        .request = request,
        .program = program,
        .source = source,
        .record = ts_record_make(program, snapshot, source),
        .object = wants_object && line->output != NULL ? line->output : with_suffix(name, ".o"),
    };
    if (wants_object && !ts_output_check_path(line, snapshot, compilation.object, error)) {
        return -1;
    }
    if (!ts_module_files_write(program, snapshot, source, request->module_folder,
                               &compilation.module_files, error)) {
        return -1;
    }
    if (request->dependencies.is_wanted && !write_dependencies(&compilation, snapshot, error)) {
        return -1;
    }
    return wants_object ? ts_object_write(program, &compilation.record->symbols, compilation.record,
                                          compilation.object, error)
                        : TS_STATUS_SUCCESS;
}

static int compile_file(const TsRequest *request, TsProjectSource file, GError **error)
{
    TsCommandLine line = *request->line;
    line.options.files = (TsNames){&file.path, 1, 1};
    line.project_sources.items = &file;
    line.project_sources.count = 1;
    line.link_arguments = (TsNames){0};
    g_autoptr(TsProgram) program = ts_program_new(&line, error);
    if (program == NULL || !ts_module_files_load(program, error)) {
        return -1;
    }
    g_autoptr(TsSnapshot) snapshot = ts_program_analyse_named(program);
    return report_errors(snapshot) ? TS_STATUS_WRONG_PROGRAM
                                   : write_results(request, program, snapshot, error);
}

int ts_request_compile(const TsRequest *request, GError **error)
{
    int worst = TS_STATUS_SUCCESS;
    TS_FOR_EACH (file, request->line->project_sources) {
        int status = compile_file(request, file, error);
        if (status < 0) {
            return status;
        }
        worst = MAX(worst, status);
    }
    return worst;
}

/* A whole program: its sources, each with its own options, and the analysis of them. */
#include "compiler/program/program.h"

#include "compiler/program/feedback.h"
#include "compiler/program/link.h"
#include "compiler/system/folders.h"
#include "compiler/system/paths.h"
#include "compiler/system/progress.h"
#include "compiler/system/toolchain.h"
#include "ir/given.h"

const TsSource *ts_program_source(const TsProgram *program, const char *path)
{
    TS_FOR_EACH (source, program->sources) {
        if (source->path == path) {
            return source;
        }
    }
    return NULL;
}

/* One file may be compiled twice, with different flags. */
static const char *free_spelling(const TsProgram *program, const char *path)
{
    while (ts_program_source(program, path) != NULL) {
        path = ts_intern_printf(g_path_is_absolute(path) ? "/.%s" : "./%s", path);
    }
    return path;
}

static void add_names(TsArena *arena, TsNames *names, TsNames more)
{
    TS_FOR_EACH (name, more) {
        ts_names_add(arena, names, name);
    }
}

TsSource *ts_program_add(TsProgram *program, const char *path, TsNames flags, GError **error)
{
    TsArena *arena = program->arena;
    TsCommandLine *own = ts_command_line_new(arena, TS_COMMAND_BUILD);
    TS_FOR_EACH (flag, flags) {
        if (!ts_command_line_add_flag(own, flag, error)) {
            g_prefix_error(error, "for %s: ", path);
            return NULL;
        }
    }
    TsSource *source = TS_NEW(arena, TsSource);
    *source = (TsSource){.path = free_spelling(program, path),
                         .flags = own->flags,
                         .options = &own->options,
                         .compiler_flags = own->compiler_flags};
    TS_PUSH(arena, &own->options.files, source->path);
    add_names(arena, &own->options.include_folders, program->system_folders);
    ts_names_add(arena, &source->module_folders, ts_intern("."));
    ts_names_add(arena, &source->module_folders, ts_path_folder(path));
    add_names(arena, &source->module_folders, own->options.include_folders);
    TS_PUSH(arena, &program->sources, source);
    return source;
}

static bool add_named(TsProgram *program, const char *path, TsNames own_flags, GError **error)
{
    TsNames flags = {0};
    TS_FOR_EACH (flag, own_flags) {
        TS_PUSH(program->arena, &flags, flag);
    }
    TS_FOR_EACH (flag, program->line->flags) {
        TS_PUSH(program->arena, &flags, flag);
    }
    return ts_program_add(program, path, flags, error) != NULL;
}

static bool add_named_sources(TsProgram *program, GError **error)
{
    const TsCommandLine *line = program->line;
    TS_FOR_EACH (listed, line->project_sources) {
        if (!add_named(program, listed.path, listed.flags, error)) {
            return false;
        }
    }
    TS_FOR_EACH (path, line->options.files) {
        if (ts_program_source(program, path) == NULL &&
            !add_named(program, path, (TsNames){0}, error)) {
            return false;
        }
    }
    return true;
}

TsProgram *ts_program_new(const TsCommandLine *line, GError **error)
{
    if (!ts_files_check_readable(line->options.files, error) ||
        !ts_files_check_readable(line->options.stub_files, error) ||
        !ts_files_check_readable(line->link_arguments, error)) {
        return NULL;
    }
    TsProgram *program = TS_NEW(line->arena, TsProgram);
    program->line = line;
    program->arena = line->arena;
    program->own_options = ts_command_line_own_options(line);
    TsOptions system = {0};
    ts_toolchain_add_include_folders(line->wrapper, line->arena, &system);
    program->system_folders = system.include_folders;
    if (!add_named_sources(program, error)) {
        return NULL;
    }
    program->workspace = ts_workspace_new(line->worker_count, error);
    return program->workspace != NULL ? program : NULL;
}

void ts_program_free(TsProgram *program)
{
    g_clear_pointer(&program->workspace, ts_workspace_unref);
}

int ts_program_complete(TsProgram *program, GError **error)
{
    if (!ts_module_files_load(program, error)) {
        return -1;
    }
    int status =
        ts_link_has_inputs(program->line) ? ts_link_probe(program, error) : TS_STATUS_SUCCESS;
    return status != TS_STATUS_SUCCESS || ts_feedback_load(program, error) ? status : -1;
}

bool ts_program_uses_openmp(const TsProgram *program)
{
    bool uses = program->line->options.openmp;
    TS_FOR_EACH (source, program->sources) {
        uses = uses || source->options->openmp;
    }
    return uses;
}

/* A stub is read alike whatever the flags are. */
static void add_stubs(const TsProgram *program, TsOptions *options)
{
    TsNames supplied = ts_toolchain_files(program->arena, "stubs", ".stub");
    add_names(program->arena, &options->stub_files, supplied);
    TS_FOR_EACH (file, options->stub_files) {
        TsOptions *of_file = TS_NEW(program->arena, TsOptions);
        *of_file = ts_options_default();
        TS_PUSH(program->arena, &of_file->files, file);
        TS_PUSH(program->arena, &options->file_options, of_file);
    }
}

static TsOptions *with_program_options(TsArena *arena, const TsSource *source,
                                       const TsOptions *whole)
{
    TsOptions *options = ts_arena_duplicate(arena, source->options, sizeof *options);
    options->general_layer_only = whole->general_layer_only;
    options->sequential_mpi = whole->sequential_mpi;
    options->shares = whole->shares;
    options->checks_sharing = whole->checks_sharing;
    options->reproducible = whole->reproducible;
    options->is_reference = whole->is_reference;
    options->records_values = whole->records_values;
    return options;
}

/* The include folders of the whole program serve to find modules without source. */
TsOptions *ts_program_options(const TsProgram *program)
{
    TsArena *arena = program->arena;
    TsOptions *options = ts_options_copy(arena, &program->line->options);
    options->stub_files = (TsNames){0};
    options->rank_count = program->line->rank_count;
    options->measurements = program->measurements;
    /* A profile keeps the plan and the remedies with each run. */
    options->explains_plan = options->explains_plan || options->is_profiled;
    options->skips_remedies =
        !options->is_profiled &&
        (program->line->command & (TS_COMMAND_BUILD | TS_COMMAND_RUN | TS_COMMAND_DEBUG)) != 0;
    options->rule_files = ts_toolchain_rule_files(arena, program->line->rule_folders);
    TS_FOR_EACH (option, program->own_options) {
        ts_options_set_own(arena, options, option);
    }
    if (program->line->options.automatic != TS_AUTOMATIC_WITHOUT_DIRECTIVES) {
        options->automatic = program->line->options.automatic; /* over that of the objects */
    }
    options->machine = ts_command_line_machine(program->line);
    options->files = (TsNames){0};
    options->include_folders = (TsNames){0};
    options->outside_uses = program->outside_uses;
    options->calling_back = program->calling_back;
    options->clocks = program->clocks;
    options->optimizations.is_low = true;
    TS_FOR_EACH (source, program->sources) {
        TS_PUSH(arena, &options->files, source->path);
        options->is_debugged = options->is_debugged || source->options->is_debugged;
        options->optimizations.is_low &= source->options->optimizations.is_low;
        TS_PUSH(arena, &options->file_options, with_program_options(arena, source, options));
        TS_FOR_EACH (folder, source->module_folders) {
            if (!ts_names_contain(&program->system_folders, folder)) {
                ts_names_add(arena, &options->include_folders, folder);
            }
        }
    }
    add_names(arena, &options->include_folders, program->line->options.include_folders);
    add_names(arena, &options->include_folders, program->system_folders);
    add_stubs(program, options);
    return options;
}

void ts_program_install(const TsProgram *program, TsWorkspace *workspace)
{
    TS_FOR_EACH (buffer, program->buffers) {
        g_autoptr(GBytes) text = g_bytes_new(buffer.bytes, buffer.size);
        ts_workspace_set_buffer(workspace, buffer.path, text);
    }
    ts_workspace_set_options(workspace, ts_program_options(program));
}

TsSnapshot *ts_program_analyse(const TsProgram *program, TsGoal goal)
{
    ts_program_install(program, program->workspace);
    ts_progress_begin((TsProgressSource)ts_workspace_progress, program->workspace);
    TsSnapshot *snapshot = ts_workspace_analyse(program->workspace, goal, NULL);
    ts_progress_end();
    return snapshot;
}

TsSnapshot *ts_program_analyse_named(const TsProgram *program)
{
    TsNames files = {0};
    TS_FOR_EACH (source, program->sources) {
        if (source->record == NULL) {
            TS_PUSH(program->arena, &files, source->path);
        }
    }
    ts_program_install(program, program->workspace);
    return ts_workspace_analyse_forms(program->workspace, files);
}

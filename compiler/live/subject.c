/* Opening a program for an interactive front end. */
#include "compiler/live/subject.h"

#include "compiler/project.h"
#include "engines/parser/parse.h"

#include <string.h>

const char *const *ts_source_suffixes(void)
{
    static const char *const suffixes[] = {"f",   "for", "ftn", "fpp", "f77", "f90",
                                           "f95", "f03", "f08", "hpf", "luc", NULL};
    return suffixes;
}

bool ts_path_is_source(const char *path)
{
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    g_autofree char *suffix = g_ascii_strdown(dot != NULL ? dot + 1 : "", -1);
    return name[0] != '.' && g_strv_contains(ts_source_suffixes(), suffix);
}

static bool add_folder(TsSubject *subject, const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (entries == NULL) {
        return false;
    }
    TsNames sources = {0};
    TsNames projects = {0};
    for (const char *name = g_dir_read_name(entries); name != NULL;
         name = g_dir_read_name(entries)) {
        bool is_plain = strcmp(folder, ".") == 0 && name[0] != '-';
        g_autofree char *path = g_build_filename(is_plain ? "" : folder, name, NULL);
        bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
        if (is_file && g_str_has_suffix(name, TS_PROJECT_SUFFIX)) {
            TS_PUSH(subject->arena, &projects, ts_intern(path));
        } else if (is_file && ts_path_is_source(name)) {
            TS_PUSH(subject->arena, &sources, ts_intern(path));
        }
    }
    TsNames chosen = projects.count == 1 ? projects : sources;
    ts_names_sort(&chosen);
    TS_FOR_EACH (path, chosen) {
        TS_PUSH(subject->arena, &subject->words, path);
    }
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    return chosen.count > 0 ||
           ts_usage_error(error, "the folder %s holds no Fortran source", absolute);
}

static const TsCommandLine *parse(TsArena *arena, TsNames words, GError **error)
{
    TsNames arguments = {0};
    TS_PUSH(arena, &arguments, "gui");
    TS_FOR_EACH (word, words) {
        TS_PUSH(arena, &arguments, word);
    }
    TS_PUSH(arena, &arguments, NULL);
    return ts_command_line_parse(arena, arguments.items, error);
}

/* Only the parser can tell a folder of sources from the value of an option. */
static const TsCommandLine *read_words(TsSubject *subject, TsNames words, GError **error)
{
    const TsCommandLine *line = parse(subject->arena, words, error);
    for (int index = 0; line != NULL && index < words.count; index++) {
        const char *word = ts_intern(words.items[index]);
        if (!ts_names_contain(&line->options.files, word) ||
            !g_file_test(word, G_FILE_TEST_IS_DIR)) {
            TS_PUSH(subject->arena, &subject->words, word);
        } else if (!add_folder(subject, word, error)) {
            return NULL;
        }
    }
    return line != NULL ? parse(subject->arena, subject->words, error) : NULL;
}

static bool complete(TsSubject *subject, const TsCommandLine *line, GError **error)
{
    /* The linker is run as a child, and there can be only one at a time. */
    static GMutex child_lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&child_lock);
    g_autoptr(TsProgram) program = ts_program_new(line, error);
    int status = program != NULL ? ts_program_complete(program, error) : -1;
    subject->program = program;
    if (status > 0) {
        return ts_usage_error(error, "the program's objects cannot be linked; 'tessera check' "
                                     "with the same files shows what the linker says");
    }
    return status == 0 && (program->sources.count > 0 ||
                           ts_usage_error(error, "name at least one Fortran source file"));
}

TsSubject *ts_subject_open(TsNames words, GError **error)
{
    g_autoptr(TsSubject) subject = g_atomic_rc_box_new0(TsSubject);
    subject->arena = ts_arena_new();
    const TsCommandLine *line = read_words(subject, words, error);
    return line != NULL && complete(subject, line, error) ? g_steal_pointer(&subject) : NULL;
}

TsSubject *ts_subject_ref(TsSubject *subject)
{
    return g_atomic_rc_box_acquire(subject);
}

static void clear_subject(gpointer data)
{
    const TsSubject *subject = data;
    ts_arena_free(subject->arena);
}

void ts_subject_unref(TsSubject *subject)
{
    g_atomic_rc_box_release_full(subject, clear_subject);
}

TsProgram *ts_subject_vary(const TsSubject *subject, TsArena *arena, const TsScenario *scenario,
                           TsWorkspace *workspace)
{
    TsProgram *program = ts_arena_duplicate(arena, subject->program, sizeof *program);
    TsCommandLine *line = ts_arena_duplicate(arena, program->line, sizeof *line);
    program->arena = line->arena = arena;
    program->line = line;
    program->workspace = workspace;
    memset(&program->buffers, 0, sizeof program->buffers);
    TS_FOR_EACH (buffer, subject->program->buffers) {
        TS_PUSH(arena, &program->buffers, buffer);
    }
    line->rank_count = scenario->rank_count;
    line->options.explains_plan = true;
    if (scenario->machine_name != NULL) {
        line->options.machine = scenario->machine;
    }
    line->options.pins = (TsNames){0};
    for (int index = 0; index < scenario->pin_count; index++) {
        TS_PUSH(arena, &line->options.pins, scenario->pins[index]);
    }
    return program;
}

TsNames ts_scenario_words(TsArena *arena, const TsScenario *scenario)
{
    TsNames words = {0};
    if (scenario->machine_name != NULL) {
        TS_PUSH(arena, &words, ts_intern_printf("--machine=%s", scenario->machine_name));
    }
    for (int index = 0; index < scenario->pin_count; index++) {
        TS_PUSH(arena, &words, ts_intern_printf("--pin=%s", scenario->pins[index]));
    }
    return words;
}

/* An included file has the form of the sources. */
bool ts_subject_is_fixed_form(const TsSubject *subject, const char *path)
{
    const TsSource *source = ts_program_source(subject->program, path);
    source = source != NULL ? source : subject->program->sources.items[0];
    return ts_file_is_fixed_form(source->options, source->path);
}

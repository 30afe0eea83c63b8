/* The builds and runs of `verify`. */
#include "compiler/verify/session.h"

#include "compiler/launcher.h"
#include "compiler/system/child.h"
#include "compiler/system/folders.h"
#include "compiler/translate/translate.h"
#include "runtime/verify/protocol.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHOWN_ERROR_LINES = 12
};

const char *ts_session_path(const TsSession *session, const char *folder, const char *name)
{
    return ts_arena_printf(session->arena, "%s/%s", folder, name);
}

static int create_file(const char *path, GError **error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        ts_file_error(error, "write", path);
    }
    return file;
}

/* ---- Builds ---- */

typedef struct Build {
    const TsSession *session;
    bool is_sequential;
    bool is_traced;
    const char *log; /* NULL for the one that speaks to the user */
    GPid job;
} Build;

static const char *executable_of(const TsSession *session, bool is_sequential, bool is_traced)
{
    return ts_arena_printf(session->arena, "%s/%s%s-program", session->folder,
                           is_traced ? "traced-" : "", is_sequential ? "sequential" : "parallel");
}

static int obey(const TsCommandLine *line)
{
    g_autoptr(GError) error = NULL;
    int status = ts_translate(line, &error);
    if (error != NULL) {
        fprintf(stderr, "tessera: error: %s\n", error->message);
    }
    return status < 0 ? TS_STATUS_TROUBLE : status;
}

/* Runs in a job, so the command line is its own. */
static int translate(void *data)
{
    static const char *const wrapped[] = {TS_WRAPPED_SYMBOLS};
    const Build *build = data;
    TsCommandLine *line = build->session->line;
    line->command = TS_COMMAND_BUILD;
    line->output = ts_intern(executable_of(build->session, build->is_sequential, build->is_traced));
    line->options.is_reference = build->is_sequential;
    line->options.records_values = build->is_traced;
    if (build->log != NULL) {
        line->dumps.count = 0;
        line->trace_file = NULL;
    }
    /* The optimizer would move calls of pure functions, and with them their points. The second flag
     * keeps .AND. and .OR. from evaluating more than they do in the other builds. */
    if (build->is_sequential && build->is_traced) {
        ts_command_line_add_flag(line, ts_intern("-O0"), NULL);
        ts_command_line_add_flag(line, ts_intern("-ffrontend-optimize"), NULL);
    }
    for (gsize index = 0; index < G_N_ELEMENTS(wrapped); index++) {
        TS_PUSH(line->arena, &line->link_arguments,
                ts_intern_printf("-Wl,--wrap=%s,--undefined=%s", wrapped[index], wrapped[index]));
    }
    return obey(line);
}

static bool start_build(Build *build, GError **error)
{
    const char *executable = executable_of(build->session, build->is_sequential, build->is_traced);
    int log = -1;
    if (build->is_sequential || build->is_traced) {
        build->log = ts_arena_printf(build->session->arena, "%s.log", executable);
        log = create_file(build->log, error);
        if (log < 0) {
            return false;
        }
    }
    build->job = ts_child_start_copy(translate, build, log, error);
    if (log >= 0) {
        close(log);
    }
    return build->job != 0;
}

static void show_log(const Build *build)
{
    g_autofree char *text = NULL;
    if (build->log != NULL && g_file_get_contents(build->log, &text, NULL, NULL)) {
        fprintf(stderr, "tessera: the %s%s build failed:\n%s", build->is_traced ? "traced " : "",
                build->is_sequential ? "sequential" : "parallel", text);
    }
}

int ts_session_build(TsSession *session, bool with_sequential, bool is_traced, GError **error)
{
    Build builds[] = {{session, false, is_traced, NULL, 0}, {session, true, is_traced, NULL, 0}};
    int status = TS_STATUS_SUCCESS;
    for (int index = 0; index <= (int)with_sequential && status == 0; index++) {
        const char *executable = executable_of(session, builds[index].is_sequential, is_traced);
        if (!g_file_test(executable, G_FILE_TEST_EXISTS) && !start_build(&builds[index], error)) {
            status = -1;
        }
    }
    for (gsize index = 0; index < G_N_ELEMENTS(builds); index++) {
        if (builds[index].job != 0 && status != 0) {
            ts_child_stop(builds[index].job);
        } else if (builds[index].job != 0) {
            status = ts_child_wait(builds[index].job);
            status = ts_child_may_start(error) ? MIN(status, TS_STATUS_TROUBLE) : -1;
            if (status > 0) {
                show_log(&builds[index]);
            }
        }
    }
    return status;
}

/* ---- Runs ---- */

bool ts_trial_prepare(const TsSession *session, TsTrial *trial, const char *role, GError **error)
{
    TsArena *arena = session->arena;
    int ranks = trial->ranks;
    trial->name = "sequential";
    if (ranks != TS_SEQUENTIAL) {
        trial->name = ts_arena_printf(arena, "%d rank%s", ranks, ranks == 1 ? "" : "s");
    }
    char *name = g_strdelimit(ts_arena_printf(arena, "%s%s", role, trial->name), " ", '-');
    if (trial->told_processors > 0) {
        name = ts_arena_printf(arena, "%s-as-%d", name, trial->told_processors);
    }
    trial->folder = ts_session_path(session, session->folder, name);
    const char *work = ts_session_path(session, trial->folder, "work");
    const char *source = session->line->verify.work_folder;
    ts_folder_remove(trial->folder);
    if (g_mkdir_with_parents(work, 0777) != 0) {
        return ts_file_error(error, "make", work);
    }
    return source == NULL || ts_folder_stage(source, work, session->folder, error);
}

GPid ts_trial_start(const TsSession *session, const TsTrial *trial, bool is_traced,
                    const char *const *settings, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    environment = g_environ_setenv(environment, "TESSERA_INPUT",
                                   ts_session_path(session, session->folder, "input"), TRUE);
    environment = g_environ_setenv(environment, TS_REPLAY_VARIABLE,
                                   ts_session_path(session, session->folder, "record"), TRUE);
    environment = g_environ_setenv(environment, TS_PROCESSORS_VARIABLE,
                                   ts_intern_printf("%d", trial->told_processors), TRUE);
    if (trial->is_reference) {
        environment = g_environ_setenv(environment, TS_NOTES_VARIABLE, trial->folder, TRUE);
    }
    for (; *settings != NULL; settings += 2) {
        environment = settings[1] != NULL
                          ? g_environ_setenv(environment, settings[0], settings[1], TRUE)
                          : g_environ_unsetenv(environment, settings[0]);
    }
    environment = ts_launcher_environment(session->line, trial->folder, environment);
    const char *program = ts_session_path(session, trial->folder, "program");
    if (symlink(executable_of(session, trial->ranks == TS_SEQUENTIAL, is_traced), program) != 0) {
        ts_file_error(error, "make", program);
        return 0;
    }
    int output = create_file(ts_session_path(session, trial->folder, "output"), error);
    if (output < 0) {
        return 0;
    }
    int errors = create_file(ts_session_path(session, trial->folder, "errors"), error);
    GPid job = 0;
    if (errors >= 0) {
        TsChildSetting setting = {ts_session_path(session, trial->folder, "work"), environment,
                                  output, errors, false};
        /* It has the same name in every run. */
        job = ts_child_start(ts_launcher_command(session->line, MAX(trial->ranks, 1), "../program"),
                             setting, error);
        close(errors);
    }
    close(output);
    return job;
}

typedef struct Tee {
    const char *pipe;
    const char *copy;
} Tee;

/* The input may never end, so it is read only as fast as the first run takes it. */
static int copy_input(void *data)
{
    const Tee *tee = data;
    FILE *outputs[] = {fopen(tee->copy, "we"), fopen(tee->pipe, "we")};
    char buffer[1 << 16];
    struct stat status;
    bool goes_on = fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
    while (goes_on) {
        poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1); /* it may be nonblocking */
        ssize_t count = read(STDIN_FILENO, buffer, sizeof buffer);
        goes_on = count > 0;
        for (gsize index = 0; goes_on && index < G_N_ELEMENTS(outputs); index++) {
            goes_on = outputs[index] != NULL &&
                      fwrite(buffer, (gsize)count, 1, outputs[index]) == 1 &&
                      fflush(outputs[index]) == 0;
        }
    }
    return 0;
}

static bool run_first(const TsSession *session, TsTrial *trial, GError **error)
{
    Tee tee = {ts_session_path(session, session->folder, "input-pipe"),
               ts_session_path(session, session->folder, "input")};
    const char *record = ts_session_path(session, session->folder, "record");
    if (g_mkdir(record, 0777) != 0 || mkfifo(tee.pipe, 0600) != 0) {
        return ts_file_error(error, "write in", session->folder);
    }
    GPid copier = ts_child_start_copy(copy_input, &tee, -1, error);
    if (copier == 0) {
        return false;
    }
    const char *settings[] = {
        "TESSERA_INPUT", tee.pipe, TS_RECORD_VARIABLE, record, TS_REPLAY_VARIABLE, NULL, NULL};
    GPid job = ts_trial_start(session, trial, false, settings, error);
    trial->status = job != 0 ? ts_child_wait(job) : 0;
    ts_child_stop(copier);
    g_remove(tee.pipe);
    return job != 0 && ts_child_may_start(error);
}

typedef struct Evaluation {
    TsCommandLine *line;
    const char *output;
} Evaluation;

static int evaluate(void *data)
{
    const Evaluation *evaluation = data;
    evaluation->line->command = TS_COMMAND_RUN;
    evaluation->line->evaluates = true;
    evaluation->line->dumps.count = 0;
    evaluation->line->trace_file = NULL;
    return freopen(evaluation->output, "we", stdout) != NULL ? obey(evaluation->line)
                                                             : TS_STATUS_TROUBLE;
}

static bool run_evaluator(const TsSession *session, TsTrial *trial, GError **error)
{
    Evaluation evaluation = {session->line, ts_session_path(session, trial->folder, "output")};
    int errors = create_file(ts_session_path(session, trial->folder, "errors"), error);
    if (errors < 0) {
        return false;
    }
    GPid job = ts_child_start_copy(evaluate, &evaluation, errors, error);
    close(errors);
    trial->name = "evaluator";
    trial->status = job != 0 ? ts_child_wait(job) : 0;
    return job != 0 && ts_child_may_start(error);
}

static bool run_prepared(const TsSession *session, TsTrial *trial, GError **error)
{
    if (session->has_equations && trial->ranks == TS_SEQUENTIAL) {
        return run_evaluator(session, trial, error);
    }
    if (!g_file_test(ts_session_path(session, session->folder, "record"), G_FILE_TEST_EXISTS)) {
        return run_first(session, trial, error);
    }
    GPid job = ts_trial_start(session, trial, false, (const char *[]){NULL}, error);
    trial->status = job != 0 ? ts_child_wait(job) : 0;
    return job != 0 && ts_child_may_start(error);
}

bool ts_trial_run(const TsSession *session, TsTrial *trial, GError **error)
{
    if (!ts_trial_prepare(session, trial, "", error) || !run_prepared(session, trial, error)) {
        return false;
    }
    if (ts_launcher_was_killed(trial->folder, trial->status)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                    "the run (%s) was killed, so nothing is verified; " TS_KILLED_ADVICE,
                    trial->name);
        return false;
    }
    return true;
}

bool ts_trial_noted(const TsSession *session, const TsTrial *trial, const char *name)
{
    return g_file_test(ts_session_path(session, trial->folder, name), G_FILE_TEST_EXISTS);
}

void ts_trial_discard(const TsSession *session, const TsTrial *trial)
{
    if (session->line->verify.keep_folder == NULL) {
        ts_folder_remove(trial->folder);
    }
}

const char *ts_trial_errors(const TsSession *session, const TsTrial *trial)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(ts_session_path(session, trial->folder, "errors"), &text, NULL,
                             NULL)) {
        return "";
    }
    g_auto(GStrv) lines =
        g_regex_split_simple("\\s*\n(#[0-9].*\n|\tat .*\n|\\s*\n)*", text, G_REGEX_RAW, 0);
    g_autoptr(GString) shown = g_string_new(NULL);
    guint count = g_strv_length(lines);
    for (guint index = count - MIN(count, SHOWN_ERROR_LINES); index < count; index++) {
        if (*lines[index] != '\0') {
            g_string_append_printf(shown, "    %s\n", lines[index]);
        }
    }
    return ts_arena_string(session->arena, shown->str);
}

/* The command gets a process group of its own. It passes SIGTERM on to the launcher, which ends the
 * ranks, also those on other nodes. */
#include "gui/model/runner.h"

#include "compiler/launch.h"
#include "compiler/system/toolchain.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 13,
    PATIENCE_MILLISECONDS = 4000, /* a profiled program first writes what it has measured */
    SIGNAL_STATUS_BASE = 128,
};

G_DEFINE_FINAL_TYPE(TsRunner, ts_runner, G_TYPE_OBJECT)

static void stop_awaiting_one(TsRunner *runner)
{
    if (--runner->awaited_count > 0) {
        return;
    }
    runner->status = g_subprocess_get_if_exited(runner->process)
                         ? g_subprocess_get_exit_status(runner->process)
                         : SIGNAL_STATUS_BASE + g_subprocess_get_term_sig(runner->process);
    g_clear_handle_id(&runner->killing_timer, g_source_remove);
    g_clear_object(&runner->process);
    g_signal_emit_by_name(runner, "ended");
}

static void print(TsRunner *runner, gsize length)
{
    if (length > 0) {
        g_autofree char *valid = g_utf8_make_valid(runner->unfinished_line->str, (gssize)length);
        g_string_erase(runner->unfinished_line, 0, (gssize)length);
        g_signal_emit_by_name(runner, "printed", valid);
    }
}

static void read_more(TsRunner *runner);

static void finish_reading(GObject *stream, GAsyncResult *result, gpointer data)
{
    g_autoptr(TsRunner) runner = data;
    g_autoptr(GBytes) chunk =
        g_input_stream_read_bytes_finish(G_INPUT_STREAM(stream), result, NULL);
    GString *text = runner->unfinished_line;
    if (chunk == NULL || g_bytes_get_size(chunk) == 0) {
        print(runner, text->len);
        stop_awaiting_one(runner);
        return;
    }
    g_string_append_len(text, g_bytes_get_data(chunk, NULL), (gssize)g_bytes_get_size(chunk));
    if (text->len > CHUNK_BYTES && memchr(text->str, '\n', text->len) == NULL) {
        g_string_append_c(text, '\n');
    }
    const char *end = memrchr(text->str, '\n', text->len);
    print(runner, end != NULL ? (gsize)(end + 1 - text->str) : 0);
    read_more(runner);
}

/* At a low priority, so that a flood of output leaves the window its turn. */
static void read_more(TsRunner *runner)
{
    g_input_stream_read_bytes_async(g_subprocess_get_stdout_pipe(runner->process), CHUNK_BYTES,
                                    G_PRIORITY_LOW, NULL, finish_reading, g_object_ref(runner));
}

static void finish_waiting(GObject *process, GAsyncResult *result, gpointer data)
{
    g_autoptr(TsRunner) runner = data;
    g_subprocess_wait_finish(G_SUBPROCESS(process), result, NULL);
    stop_awaiting_one(runner);
}

/* Should the window be killed, the command hears of it. */
static void set_up_child(gpointer data G_GNUC_UNUSED)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

bool ts_runner_start(TsRunner *runner, TsNames words, const char *input, GError **error)
{
    const char *program = ts_toolchain_require("tessera", error);
    if (program == NULL) {
        return false;
    }
    const char **arguments = g_new0(const char *, words.count + 2);
    arguments[0] = program;
    TS_FOR_EACH (word, words) {
        arguments[word_index + 1] = word;
    }
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_stdin_file_path(launcher, input != NULL ? input : "/dev/null");
    g_subprocess_launcher_setenv(launcher, TS_PROGRESS_VARIABLE, "1", TRUE);
    g_subprocess_launcher_setenv(launcher, "GFORTRAN_UNBUFFERED_PRECONNECTED", "y", FALSE);
    g_subprocess_launcher_set_child_setup(launcher, set_up_child, NULL, NULL);
    runner->process = g_subprocess_launcher_spawnv(launcher, arguments, error);
    g_free((gpointer)arguments);
    if (runner->process == NULL) {
        return false;
    }
    const char *identifier = g_subprocess_get_identifier(runner->process);
    runner->group = identifier != NULL ? (GPid)g_ascii_strtoll(identifier, NULL, 10) : 0;
    runner->command = ts_intern(words.items[0]);
    runner->awaited_count = 2;
    runner->was_stopped = false;
    runner->start = g_get_monotonic_time();
    read_more(runner);
    g_subprocess_wait_async(runner->process, NULL, finish_waiting, g_object_ref(runner));
    g_signal_emit_by_name(runner, "started");
    return true;
}

static void kill_group(gpointer data)
{
    TsRunner *runner = data;
    runner->killing_timer = 0;
    kill(-runner->group, SIGKILL);
}

void ts_runner_stop(TsRunner *runner)
{
    if (runner->process != NULL && runner->group > 0 && !runner->was_stopped) {
        runner->was_stopped = true;
        kill(-runner->group, SIGTERM);
        runner->killing_timer = g_timeout_add_once(PATIENCE_MILLISECONDS, kill_group, runner);
    }
}

static void finalize(GObject *object)
{
    g_string_free(TS_RUNNER(object)->unfinished_line, TRUE);
    G_OBJECT_CLASS(ts_runner_parent_class)->finalize(object);
}

static void ts_runner_class_init(TsRunnerClass *class)
{
    GType type = G_TYPE_FROM_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("started", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("ended", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("printed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
}

static void ts_runner_init(TsRunner *runner)
{
    runner->unfinished_line = g_string_new(NULL);
}

TsRunner *ts_runner_new(void)
{
    return g_object_new(TS_TYPE_RUNNER, NULL);
}

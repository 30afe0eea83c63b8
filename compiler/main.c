/* The tessera command. */
#include "compiler/calibrate/calibrate.h"
#include "compiler/explain/explain.h"
#include "compiler/fix/fix.h"
#include "compiler/lsp/lsp.h"
#include "compiler/output.h"
#include "compiler/plan/plan.h"
#include "compiler/report/report.h"
#include "compiler/rewrite/transform.h"
#include "compiler/system/child.h"
#include "compiler/system/crash.h"
#include "compiler/system/folders.h"
#include "compiler/system/progress.h"
#include "compiler/system/toolchain.h"
#include "compiler/translate/translate.h"
#include "compiler/verify/verify.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    HEAP_STEP_BYTES = 64 << 20,
};

/* The functions that return a status return -1 with an error. */

/* The window is a program of its own, so that the command needs no GTK. */
static int open_window(const TsCommandLine *line, char **arguments, GError **error)
{
    TS_FOR_EACH (path, line->options.files) {
        if (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
            !ts_files_check_readable((TsNames){&path, 1, 1}, error)) {
            return -1;
        }
    }
    const char *program = ts_toolchain_find("gui/tessera-gui");
    if (program == NULL) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    "this Tessera was built without its window; configure it with -Dgui=enabled");
        return -1;
    }
    arguments[1] = (char *)program;
    execv(program, arguments + 1);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot start %s: %s", program,
                g_strerror(errno));
    return -1;
}

static int print(const char *text, GError **error)
{
    return ts_output_print(text, strlen(text), error) ? TS_STATUS_SUCCESS : -1;
}

static int obey(TsArena *arena, char **arguments, GError **error)
{
    TsCommandLine *line = ts_command_line_parse(arena, (const char *const *)arguments + 1, error);
    if (line == NULL) {
        return -1;
    }
    if (line->command != TS_COMMAND_LSP) {
        ts_progress_enable();
    }
    switch (line->command) {
    case TS_COMMAND_WORDS:
        return print(ts_command_line_words_after(line->subject), error);
    case TS_COMMAND_LSP:
        return ts_lsp(line,
                      (TsNames){(const char **)arguments + 2, (int)g_strv_length(arguments + 2), 0},
                      error);
    case TS_COMMAND_HELP:
        return print(ts_command_line_help(), error);
    case TS_COMMAND_VERSION:
        return print("tessera " TS_VERSION "\n", error);
    case TS_COMMAND_GUI:
        return open_window(line, arguments, error);
    case TS_COMMAND_VERIFY:
        return ts_verify(line, error);
    case TS_COMMAND_TRANSFORM:
        return ts_transform(line, error);
    case TS_COMMAND_FIX:
        return ts_fix(line, error);
    case TS_COMMAND_EXPLAIN:
        return ts_explain(line, error);
    case TS_COMMAND_PLAN:
        return ts_plan(line, error);
    case TS_COMMAND_CALIBRATE:
        return ts_calibrate(line, error);
    case TS_COMMAND_PROFILE:
        return ts_profile(line, error);
    case TS_COMMAND_REPORT:
        return ts_report(line, error);
    case TS_COMMAND_DEBUG:
        return ts_debug(line, error);
    default:
        return ts_translate(line, error);
    }
}

int main(int count G_GNUC_UNUSED, char **arguments)
{
    ts_crash_watch();
    ts_child_announce_interrupts();
    /* In small steps, the workers would spend a tenth of their time growing and trimming heaps. */
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    /* Merging the fast bins costs more than they save. */
    mallopt(M_MXFAST, 0);
    g_autoptr(TsArena) arena = ts_arena_new();
    g_autoptr(GError) error = NULL;
    int status = obey(arena, arguments, &error);
    if (error == NULL) {
        return status;
    }
    fprintf(stderr, "tessera: error: %s\n", error->message);
    if (error->domain == G_OPTION_ERROR) {
        fputs("Try 'tessera --help'.\n", stderr);
    }
    return TS_STATUS_TROUBLE;
}

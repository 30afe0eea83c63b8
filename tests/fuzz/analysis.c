/* An input as a program's one file. The workspace lasts, as it does in an editor. */
#include "tests/fuzz/target.h"

#include "compiler/render.h"
#include "ir/given.h"

void analyse_bytes(const char *name, const uint8_t *bytes, size_t size, TsGoal goal)
{
    static TsWorkspace *workspace;
    workspace = workspace != NULL ? workspace : ts_workspace_new(1, NULL);
    const char *file = ts_intern(name);
    TsOptions options = ts_options_default();
    options.files = (TsNames){&file, 1, 1};
    g_autoptr(GBytes) text = g_bytes_new(bytes, size);
    ts_workspace_set_options(workspace, &options);
    ts_workspace_set_buffer(workspace, file, text);
    g_autoptr(TsSnapshot) snapshot = ts_workspace_analyse(workspace, goal, NULL);
    g_autoptr(GString) rendered = g_string_new(NULL);
    TsMessages messages = ts_snapshot_messages(snapshot);
    TS_FOR_EACH (message, messages) {
        ts_render_diagnostic(snapshot, message.diagnostic, false, rendered);
    }
}

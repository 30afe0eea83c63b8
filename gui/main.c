/* The program that `tessera gui` starts. It takes that command's files and flags. */
#include "compiler/system/crash.h"
#include "gui/window.h"

#include <stdio.h>

static void activate(GtkApplication *application, const TsNames *words)
{
    ts_main_window_set_up_display();
    TsMainWindow *window = ts_main_window_new(application);
    ts_main_window_open(window, ".", *words);
    gtk_window_present(GTK_WINDOW(window));
}

int main(int count, char **arguments)
{
    ts_crash_watch();
    g_set_prgname(TS_APPLICATION_ID);
    g_set_application_name("Tessera");
    if (!gtk_init_check()) {
        fputs("tessera: error: cannot open a display; 'tessera check' reports the same in a "
              "terminal\n",
              stderr);
        return TS_STATUS_TROUBLE;
    }
    TsNames words = {(const char **)arguments + 1, count - 1, 0};
    g_autoptr(AdwApplication) application =
        adw_application_new(TS_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "activate", G_CALLBACK(activate), &words);
    return g_application_run(G_APPLICATION(application), 1, arguments);
}

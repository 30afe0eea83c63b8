/* Carrying standard input to rank 0 through a named pipe. */
#include "compiler/system/relay.h"

#include "ir/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Relay {
    const char *path;
    int input;
    int copy; /* or -1 */
} Relay;

static bool write_all(int output, const char *bytes, ssize_t count)
{
    for (ssize_t done = 0; done < count;) {
        ssize_t written = write(output, bytes + done, (size_t)(count - done));
        if (written < 0) {
            return false;
        }
        done += written;
    }
    return true;
}

/* Returns whether there may be more to copy. */
static bool copy_some(const Relay *relay, int output)
{
    int input = relay->input;
    char buffer[1 << 16];
    struct pollfd readable = {input, POLLIN, 0}; /* the input may be nonblocking */
    poll(&readable, 1, -1);
    ssize_t count = read(input, buffer, sizeof buffer);
    if ((relay->copy >= 0 && !write_all(relay->copy, buffer, count)) ||
        !write_all(output, buffer, count)) {
        return false;
    }
    return count > 0 || (count < 0 && errno == EAGAIN);
}

static gpointer copy_input(gpointer data)
{
    g_autofree Relay *relay = data;
    /* A program may end without reading everything; that SIGPIPE is nobody's business. */
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    int output = open(relay->path, O_WRONLY | O_CLOEXEC); /* waits for rank 0 */
    if (output >= 0) {
        while (copy_some(relay, output)) {
        }
        close(output);
    }
    close(relay->input);
    if (relay->copy >= 0) {
        close(relay->copy);
    }
    return NULL;
}

static bool fail(GError **error)
{
    int number = errno;
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(number),
                "cannot pass standard input on: %s", g_strerror(number));
    return false;
}

bool ts_relay_as_standard_input(const char *path, GError **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail(error);
    }
    bool is_done = dup2(file, STDIN_FILENO) >= 0 || fail(error);
    close(file);
    return is_done;
}

bool ts_relay_start(const char *path, const char *copy_path, GError **error)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode)) {
        return true;
    }
    int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int copy =
        copy_path != NULL ? open(copy_path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR) : -1;
    if (input < 0 || (copy_path != NULL && copy < 0) || mkfifo(path, S_IRUSR | S_IWUSR) != 0) {
        return fail(error);
    }
    if (!ts_relay_as_standard_input("/dev/null", error)) {
        return false;
    }
    g_setenv("TESSERA_INPUT", path, FALSE);

    Relay *relay = g_new(Relay, 1);
    *relay = (Relay){ts_intern(path), input, copy};
    g_thread_unref(g_thread_new("relay", copy_input, relay));
    return true;
}

/* Ending all ranks, with one message and the sequential exit status, when one cannot go on.
 *
 * Only rank 0 ends a run, since it holds the files. Any other rank that fails sends it a report,
 * with what it has written to standard error and the number of steps that it has passed, and then
 * idles. Rank 0 goes on until it has passed as many, so all earlier output is written. If it meets
 * the same failure on the way, its own message is the one that shows; otherwise it prints the
 * report. It then exits normally, which closes the Fortran units, and at the very end of exit()
 * calls MPI_Abort, silenced, to end the others and set the launcher's status. */
#include "runtime/ending.h"

#include "runtime/own_status.h"
#include "runtime/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    FAILURE_STATUS = 2,
    SIGNAL_STATUS_BASE = 128,
    REPORT_TEXT_SIZE = 8192,
    FIRST_NEW_UNIT = -10,
    LAST_NEW_UNIT = -1000,
    SIGNAL_STACK_SIZE = 1 << 18,
    /* Times, in naps of a millisecond. */
    NAPS_FOR_OTHER_REPORTS = 30,
    NAPS_BETWEEN_INTERRUPTS = 1000,
    NAPS_FOR_OUTPUT = 10000,
    /* A crash may leave a lock held that the way out needs. */
    SECONDS_TO_LEAVE = 20,
};

/* Tells rank 0, when it computes for long, that a report waits. The value is the report's step. */
#define INTERRUPT_SIGNAL (SIGRTMIN + 5)

typedef struct Report {
    uintptr_t step;
    int rank;
    int status;
    size_t length;
    char text[REPORT_TEXT_SIZE];
} Report;

static const struct {
    int number;
    const char *description;
} fatal_signals[] = {
    {SIGSEGV, "SIGSEGV: Segmentation fault - invalid memory reference"},
    {SIGBUS, "SIGBUS: Access to an undefined portion of a memory object"},
    {SIGFPE, "SIGFPE: Floating-point exception - erroneous arithmetic operation"},
    {SIGILL, "SIGILL: Illegal instruction"},
    {SIGTRAP, "SIGTRAP: Trace/breakpoint trap"},
    {SIGABRT, "SIGABRT: Process abort signal"},
};

static struct {
    volatile bool is_armed;
    volatile bool is_leaving;
    volatile bool acts_outside;
    volatile uintptr_t step;
    volatile uintptr_t first_step_behind; /* or 0 */
    const char *volatile place;
    pid_t self; /* a forked child inherits the handlers, but is no rank */
    pid_t root;
    int held_errors; /* a file that stands in for standard error, or -1 */
    int real_errors;
    bool has_report;
    Report report; /* this rank's own; on rank 0, the earliest that has come */
} ending = {.held_errors = -1};

/* In libgfortran, if the program has it. */
extern void fortran_backtrace(void) __asm__("_gfortran_backtrace") __attribute__((weak));
extern void fortran_flush(const int *unit) __asm__("_gfortran_flush_i4") __attribute__((weak));

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void write_errors(const char *text, size_t length)
{
    while (length > 0) {
        ssize_t written = write(STDERR_FILENO, text, length);

        if (written <= 0) {
            return;
        }
        text += written;
        length -= (size_t)written;
    }
}

static void hold_errors(void)
{
    if (ts_machine_rank() == 0 || ending.held_errors >= 0) {
        return;
    }
    ending.held_errors = memfd_create("tessera-errors", MFD_CLOEXEC);
    if (ending.held_errors >= 0) {
        ending.real_errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
        dup2(ending.held_errors, STDERR_FILENO);
    }
}

/* Reads a report's worth of what was held back; returns whether there was any. */
static bool read_held_errors(off_t offset)
{
    ssize_t length = pread(ending.held_errors, ending.report.text, REPORT_TEXT_SIZE, offset);

    ending.report.length = length > 0 ? (size_t)length : 0;
    return length > 0;
}

static void release_errors(void)
{
    if (ending.held_errors < 0) {
        return;
    }
    dup2(ending.real_errors, STDERR_FILENO);
    for (off_t offset = 0; read_held_errors(offset); offset += REPORT_TEXT_SIZE) {
        write_errors(ending.report.text, ending.report.length);
    }
    close(ending.held_errors);
    close(ending.real_errors);
    ending.held_errors = -1;
}

/* ---- A rank other than 0 ---- */

static _Noreturn void report_and_idle(int status)
{
    off_t held = lseek(ending.held_errors, 0, SEEK_END);
    MPI_Request request;

    read_held_errors(held > REPORT_TEXT_SIZE ? held - REPORT_TEXT_SIZE : 0);
    ending.report.step = ending.first_step_behind != 0 ? ending.first_step_behind : ending.step;
    ending.report.rank = ts_machine_rank();
    ending.report.status = status;
    MPI_Isend(&ending.report, sizeof ending.report, MPI_BYTE, 0, TS_TAG_FAILURE, ts_machine_world(),
              &request);
    alarm(0);
    for (uint64_t naps = 1;; naps++) {
        int flag = 0;

        /* Slower ranks may still need this one's part of earlier messages. */
        MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
        MPI_Iprobe(0, TS_TAG_FAILURE, ts_machine_world(), &flag, MPI_STATUS_IGNORE);
        nap();
        if (ending.root != 0 && naps % NAPS_BETWEEN_INTERRUPTS == 0) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the widest value that a signal carries */
            sigqueue(ending.root, INTERRUPT_SIGNAL,
                     (union sigval){.sival_ptr = (void *)ending.report.step});
        }
    }
}

/* ---- Rank 0 ---- */

static bool is_earlier(const Report *report, const Report *other)
{
    return report->step != other->step ? report->step < other->step : report->rank < other->rank;
}

static void receive_reports(void)
{
    static Report report;

    for (;;) {
        int has_come = 0;
        MPI_Status status;

        MPI_Iprobe(MPI_ANY_SOURCE, TS_TAG_FAILURE, ts_machine_world(), &has_come, &status);
        if (!has_come) {
            return;
        }
        MPI_Recv(&report, sizeof report, MPI_BYTE, status.MPI_SOURCE, TS_TAG_FAILURE,
                 ts_machine_world(), MPI_STATUS_IGNORE);
        if (!ending.has_report || is_earlier(&report, &ending.report)) {
            ending.report = report;
            ending.has_report = true;
        }
    }
}

static _Noreturn void leave_for_report(void)
{
    ending.is_leaving = true;
    for (int naps = 0; naps < NAPS_FOR_OTHER_REPORTS || !ending.has_report; naps++) {
        nap();
        receive_reports();
    }
    write_errors(ending.report.text, ending.report.length);
    exit(ending.report.status);
}

void ts_ending_poll(void)
{
    if (!ending.is_armed || ts_machine_rank() != 0) {
        return;
    }
    receive_reports();
    if (ending.has_report && ending.report.step <= ending.step) {
        leave_for_report();
    }
}

static void handle_interrupt(int number, siginfo_t *information, void *context)
{
    uintptr_t step = (uintptr_t)information->si_value.sival_ptr;
    bool has_passed = ending.step > step || (ending.step == step && !ending.acts_outside);

    (void)number;
    (void)context;
    if (ending.is_armed && !ending.is_leaving && has_passed) {
        alarm(SECONDS_TO_LEAVE);
        leave_for_report();
    }
}

/* The launcher drops what it has not yet read when the abort reaches it. */
static void wait_until_read(int descriptor)
{
    struct stat status;
    int unread = 0;

    if (fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode)) {
        return;
    }
    for (int naps = 0; naps < NAPS_FOR_OUTPUT; naps++) {
        if (ioctl(descriptor, FIONREAD, &unread) != 0 || unread == 0) {
            return;
        }
        nap();
    }
}

void ts_ending_drain_output(void)
{
    if (fortran_flush != NULL) {
        fortran_flush(NULL);
        /* That leaves out the units of NEWUNIT. */
        for (int unit = FIRST_NEW_UNIT; unit > LAST_NEW_UNIT; unit--) {
            fortran_flush(&unit);
        }
    }
    (void)fflush(NULL);
    wait_until_read(STDOUT_FILENO);
    wait_until_read(STDERR_FILENO);
}

static void abort_quietly(int status, void *unused)
{
    int nowhere = open("/dev/null", O_WRONLY);

    (void)unused;
    (void)fflush(NULL);
    wait_until_read(STDOUT_FILENO);
    wait_until_read(STDERR_FILENO);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
    }
    MPI_Abort(MPI_COMM_WORLD, status & UINT8_MAX);
}

/* libgfortran closes its units in a destructor. A handler that is registered while destructors
 * run is called after them all. */
__attribute__((destructor)) static void abort_after_destructors(void)
{
    if (ending.is_armed && getpid() == ending.self) {
        ending.is_armed = false;
        /* Unlike atexit(), this does not tie the handler to the executable's own destructors. */
        on_exit(abort_quietly, NULL);
    }
}

/* ---- Any rank ---- */

static void note_own_status(int status, void *unused)
{
    const char *path = getenv(TS_OWN_STATUS_VARIABLE);

    (void)unused;
    if (path != NULL && ts_status_may_be_of_kill(status & UINT8_MAX)) {
        close(open(path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR));
    }
}

__attribute__((constructor)) static void watch_status(void)
{
    on_exit(note_own_status, NULL);
}

static void handle_exit(int status, void *unused)
{
    (void)unused;
    if (!ending.is_armed || getpid() != ending.self) {
        return;
    }
    ending.is_leaving = true;
    /* After an error in an I/O statement, libgfortran still holds the lock that a flush needs. */
    if (ts_process_is_isolated() && status != FAILURE_STATUS) {
        ts_ending_drain_output();
    }
    if (ts_machine_rank() != 0) {
        report_and_idle(status);
    }
}

static void write_place(const char *place)
{
    if (place != NULL) {
        dprintf(STDERR_FILENO, "%s: ", place);
    }
}

static _Noreturn void crash(int number, const char *what, const char *description)
{
    if (ending.is_leaving) {
        _exit(SIGNAL_STATUS_BASE + number);
    }
    ending.is_leaving = true;
    alarm(SECONDS_TO_LEAVE);
    write_place(ending.place);
    dprintf(STDERR_FILENO, "Program %s%s.\n", what, description);
    if (fortran_backtrace != NULL) {
        dprintf(STDERR_FILENO, "\nBacktrace for this error:\n");
        fortran_backtrace();
    }
    exit(SIGNAL_STATUS_BASE + number);
}

static void handle_fatal_signal(int number)
{
    size_t index = 0;

    while (fatal_signals[index].number != number) {
        index++;
    }
    crash(number, "received signal ", fatal_signals[index].description);
}

/* Stands in for libgfortran's ABORT, which removes the handler of SIGABRT before it raises it. */
_Noreturn void ts_ending_abort(void) __asm__("_gfortran_abort");
_Noreturn void ts_ending_abort(void)
{
    crash(SIGABRT, "aborted", "");
}

void ts_process_fail(const char *place, const char *format, ...)
{
    va_list arguments;

    ending.is_leaving = true;
    hold_errors();
    write_place(place != NULL ? place : ending.place);
    dprintf(STDERR_FILENO, "run-time error: ");
    va_start(arguments, format);
    vdprintf(STDERR_FILENO, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "\n");
    if (!ending.is_armed) {
        release_errors();
    }
    exit(FAILURE_STATUS);
}

void ts_process_set_place(const char *place)
{
    ending.place = place;
}

void ts_ending_step(bool acts_outside)
{
    /* In this order, an interrupt in between never cuts an action short. */
    ending.acts_outside = true;
    ending.step++;
    ending.acts_outside = acts_outside;
}

void ts_ending_fall_behind(void)
{
    ending.first_step_behind = ending.step + 1;
}

void ts_ending_catch_up(void)
{
    ending.first_step_behind = 0;
}

void ts_ending_arm(pid_t root)
{
    struct sigaction action = {.sa_sigaction = handle_interrupt,
                               .sa_flags = SA_SIGINFO | SA_RESTART};

    ending.self = getpid();
    ending.root = root;
    ending.is_armed = true;
    on_exit(handle_exit, NULL);
    if (ts_machine_rank() == 0) {
        sigaction(INTERRUPT_SIGNAL, &action, NULL);
    }
}

void ts_ending_watch(void)
{
    static char stack[SIGNAL_STACK_SIZE]; /* the crash may be an overflow of the usual one */
    struct sigaction action = {.sa_handler = handle_fatal_signal, .sa_flags = SA_ONSTACK};

    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t index = 0; index < sizeof fatal_signals / sizeof *fatal_signals; index++) {
        sigaction(fatal_signals[index].number, &action, NULL);
    }
    hold_errors();
}

void ts_ending_disarm(void)
{
    ending.is_armed = false;
    release_errors();
}

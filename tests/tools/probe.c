/*
 * Runs a full-screen program on a pseudo-terminal and measures it, for the benchmark.
 *
 *   probe [-r READY] [-c COMMAND] [-k KEYS] [-f] [-i SECONDS] [-H] -- PROGRAM...
 *
 * It waits for "Quit", which ends the first frame, and then for the text READY. It runs COMMAND,
 * presses each of the KEYS in turn, idles, and quits with q, or with -H by closing the terminal.
 * A key is timed to the end of its answer, or with -f to the first frame of it.
 * The figures are printed as a shell's assignments.
 */
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/instant.h"

enum { PRESSES = 21, QUIET_MS = 40, PATIENCE_S = 300 };

static int terminal;

/* Returns how many bytes came in that time: 0 after none, and never more than one read. */
static size_t receive(Buffer *seen, int timeout_ms)
{
    char bytes[65536];
    if (poll(&(struct pollfd){.fd = terminal, .events = POLLIN}, 1, timeout_ms) <= 0)
        return 0;
    ssize_t size = read(terminal, bytes, sizeof bytes);
    if (size <= 0) {
        fputs("probe: the program ended early\n", stderr);
        exit(1);
    }
    if (seen)
        buffer_append(seen, bytes, (size_t)size);
    return (size_t)size;
}

static void await(Buffer *seen, const char *text)
{
    double deadline = monotonic_seconds() + PATIENCE_S;
    while (!memmem(buffer_text(seen), seen->size, text, strlen(text))) {
        if (monotonic_seconds() > deadline) {
            fprintf(stderr, "probe: gave up waiting for %s\n", text);
            exit(1);
        }
        receive(seen, QUIET_MS);
    }
}

static void press(char key)
{
    if (write(terminal, &key, 1) != 1)
        exit(1);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double paint_s(char key, bool only_first_frame)
{
    while (receive(NULL, QUIET_MS))
        continue;
    double pressed = monotonic_seconds();
    press(key);
    receive(NULL, -1);
    double seconds = 0;
    do
        seconds = monotonic_seconds() - pressed;
    while (!only_first_frame && receive(NULL, QUIET_MS));
    return seconds;
}

/* The keys take turns, so that a pair such as zoom in and out always has something to paint. */
static double slowest_median_s(const char *keys, bool only_first_frame)
{
    size_t count = strlen(keys);
    double(*times)[PRESSES] = allocate(count + 1, sizeof *times);
    for (int round = 0; round < PRESSES; round++)
        for (size_t key = 0; key < count; key++)
            times[key][round] = paint_s(keys[key], only_first_frame);
    double slowest = 0;
    for (size_t key = 0; key < count; key++) {
        qsort(times[key], PRESSES, sizeof **times, compare_numbers);
        slowest = MAX(slowest, times[key][PRESSES / 2]);
    }
    free(times);
    return slowest;
}

static double cpu_seconds(pid_t child)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    clock_getcpuclockid(child, &clock);
    clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void idle(pid_t child, double seconds)
{
    while (receive(NULL, QUIET_MS))
        continue;
    double cpu_before = cpu_seconds(child);
    size_t bytes = 0;
    for (double end = monotonic_seconds() + seconds; monotonic_seconds() < end;)
        bytes += receive(NULL, milliseconds_until(end));
    printf("idle_cpu=%f idle_bytes=%zu\n", (cpu_seconds(child) - cpu_before) / seconds, bytes);
}

static void end(pid_t child, bool hangs_up)
{
    double asked = monotonic_seconds();
    if (hangs_up)
        close(terminal);
    else
        press('q');
    struct rusage usage = {0};
    wait4(child, NULL, 0, &usage);
    printf("quit_s=%f peak_kib=%ld\n", monotonic_seconds() - asked, usage.ru_maxrss);
}

int main(int argc, char **argv)
{
    const char *options[128] = {['r'] = "", ['k'] = "", ['i'] = "0"};
    for (int letter; (letter = getopt(argc, argv, "r:c:k:fi:H")) != -1;)
        options[letter] = optarg ? optarg : "";
    setenv("TERM", "xterm-256color", 1);
    double started = monotonic_seconds();
    pid_t child = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80});
    if (child == 0) {
        signal(SIGHUP, SIG_IGN);
        execvp(argv[optind], argv + optind);
        _exit(1);
    }
    Buffer seen = {0};
    await(&seen, "Qui"); /* curses sends the screen's last cell apart */
    printf("first_frame_s=%f\n", monotonic_seconds() - started);
    await(&seen, options['r']);
    buffer_free(&seen);
    printf("ready_s=%f\n", monotonic_seconds() - started);
    if (options['c'] && system(options['c']) != 0) /* NOLINT(cert-env33-c) */
        return 1;
    printf("key_s=%f\n", slowest_median_s(options['k'], options['f'] != NULL));
    if (strtod(options['i'], NULL) > 0)
        idle(child, strtod(options['i'], NULL));
    end(child, options['H'] != NULL);
    return 0;
}

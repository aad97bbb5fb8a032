/*
 * Drives the live poller's watcher one refresh at a time, at instants that the caller chooses, so
 * that tests and benchmarks can let hours pass in seconds. libpq's variables name the database.
 * It answers each line of stdin with one line:
 *
 *   window NAME       chooses the window
 *   budget SECONDS    how long a refresh may read history that is not urgent
 *   step COUNT QUERY  that often: runs the query as the superuser, and refreshes at the instant it
 *                     returns. Answers the seconds spent refreshing, and how many refreshes failed
 *   load              refreshes at that instant until the window is whole. Answers likewise
 *   forget            what the key r does
 *   print [WINDOW]    the snapshot as JSON
 *   quit
 *
 * With --as-if-large it takes the paths that only a large ledger would.
 */
#include <libpq-fe.h>
#include <stdio.h>
#include <string.h>

#include "export/report.h"
#include "ledger/wire.h"
#include "source/pace.h"
#include "source/watcher.h"
#include "ui/draw.h"

typedef struct {
    Watcher watcher;
    PGconn *writer;
    Board *board;
    Canvas canvas;
    Window window;
    double budget_s;
    Instant instant;
    double seconds;
    int failures;
} Stepper;

/* The screen is drawn too, so that a soak covers it. */
static void refresh(Stepper *stepper)
{
    Refresh request = {.window = stepper->window,
                       .history_budget_s = stepper->budget_s,
                       .instant = &stepper->instant};
    double started = monotonic_seconds();
    stepper->failures += watcher_refresh(&stepper->watcher, &request) != TROUBLE_NONE;
    stepper->seconds += monotonic_seconds() - started;

    News news = {.refreshes = 1};
    memcpy(news.snapshots, stepper->watcher.snapshots, sizeof news.snapshots);
    news_copy(&stepper->board->latest, &news);
    board_adopt_news(stepper->board);
    canvas_clear(&stepper->canvas, 80, 24, false);
    draw_board(&stepper->canvas, stepper->board);
}

static bool step(Stepper *stepper, const char *query)
{
    PGresult *result = PQexecParams(stepper->writer, query, 0, NULL, NULL, NULL, NULL, 1);
    bool has_instant = PQntuples(result) == 1;
    if (has_instant) {
        stepper->instant = wire_instant((Wire){PQgetvalue(result, 0, 0), sizeof(Instant)});
        refresh(stepper);
    }
    PQclear(result);
    return has_instant;
}

static void print(const Stepper *stepper, int window)
{
    Buffer json = {0};
    report_as_json(&json, &(Report){.snapshot = stepper->watcher.snapshots[window]});
    fputs(buffer_text(&json), stdout);
    buffer_free(&json);
}

static void obey(Stepper *stepper, const char *command, char *rest)
{
    int window = text_choice(rest, window_names, WINDOW_COUNT);
    stepper->seconds = stepper->failures = 0;
    bool obeyed = true;
    if (strcmp(command, "print") == 0) {
        print(stepper, window < 0 ? (int)stepper->window : window);
        return;
    }
    if (strcmp(command, "window") == 0 && window >= 0) {
        stepper->window = (Window)window;
    } else if (strcmp(command, "budget") == 0) {
        obeyed = text_to_number(rest, &stepper->budget_s);
    } else if (strcmp(command, "forget") == 0) {
        watcher_forget(&stepper->watcher);
    } else if (strcmp(command, "load") == 0) {
        do
            refresh(stepper);
        while (stepper->watcher.loading && stepper->failures < 2);
    } else {
        obeyed = strcmp(command, "step") == 0;
        for (long count = strtol(rest, &rest, 10); obeyed && count > 0; count--)
            obeyed = step(stepper, rest);
    }
    if (obeyed)
        printf("%.6f %d\n", stepper->seconds, stepper->failures);
    else
        printf("error: %s", PQerrorMessage(stepper->writer));
}

int main(int argc, char **argv)
{
    text_start();
    bool as_if_large = argc > 1 && strcmp(argv[1], "--as-if-large") == 0;
    Policy policy = policy_standard();
    LedgerSettings settings = {&(Target){0}, "taskq", 60, as_if_large ? 0 : SMALL_ARCHIVE_PAGES};
    Themes themes = {0};
    Stepper stepper = {
        .watcher = watcher_new(ledger_new(&settings, -1), &policy, LIVE_EXACT_SAMPLES),
        .writer = PQconnectdb("user=postgres options=-csearch_path=taskq"),
        .budget_s = pace_history_budget(2),
        .board = board_new(&(Preferences){.view = &overview_view, .themes = &themes}, 0),
    };
    if (as_if_large)
        stepper.watcher.history.check_everything_below = 0;

    char line[4096];
    while (fgets(line, sizeof line, stdin) && strcmp(line, "quit\n") != 0) {
        line[strcspn(line, "\n")] = '\0';
        char *rest = line + strcspn(line, " ");
        if (*rest)
            *rest++ = '\0';
        obey(&stepper, line, rest);
        fflush(stdout);
    }
    board_free(stepper.board);
    canvas_free(&stepper.canvas);
    watcher_free(&stepper.watcher);
    PQfinish(stepper.writer);
    return 0;
}

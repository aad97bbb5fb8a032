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
 *   glance QUERY      one step that reads only the present, as the first does on screen
 *   cache             uses the cache, which is otherwise off
 *   forget            what the key r does
 *   past QUERY        goes to the instant that the query returns. Answers likewise
 *   incidents [report] lists the window's incidents, or makes its report. Answers likewise
 *   jobs STATE [NAME=PATTERN...] [search=TEXT] [SORT]
 *                     reads the first page, with - for each space in the state. Answers likewise
 *   more              reads the next page
 *   job ID            reads one job
 *   print [WINDOW]    the snapshot as JSON
 *   timeline [WINDOW] the same as print, with the timeline
 *   print past        the past's
 *   print incidents   those
 *   print jobs        "more" or "end", and the page's ids
 *   print busy        the seconds of the last refresh that count as the server's
 *   quit
 *
 * With --as-if-large it takes the paths that only a large ledger would.
 */
#include <assert.h>
#include <libpq-fe.h>
#include <stdio.h>
#include <string.h>

#include "export/report.h"
#include "export/timeline_table.h"
#include "ledger/wire.h"
#include "source/on_demand.h"
#include "source/pace.h"
#include "source/watcher.h"
#include "ui/draw.h"
#include "views/job_query.h"

typedef struct {
    Watcher watcher;
    OnDemandReads on_demand;
    SourceState answers;
    PGconn *writer;
    Board *board;
    Canvas canvas;
    Window window;
    double budget_s;
    bool present_only;
    Instant instant;
    double seconds;
    int failures;
} Stepper;

/* The screen is drawn too, so that a soak covers it. */
static void refresh(Stepper *stepper)
{
    Refresh request = {.window = stepper->window,
                       .history_budget_s = stepper->budget_s,
                       .present_only = stepper->present_only,
                       .instant = &stepper->instant};
    double started = monotonic_seconds();
    stepper->failures += watcher_refresh(&stepper->watcher, &request) != TROUBLE_NONE;
    stepper->seconds += monotonic_seconds() - started;

    SourceState state = {.refreshes = 1};
    memcpy(state.snapshots, stepper->watcher.snapshots, sizeof state.snapshots);
    source_state_copy(&stepper->board->latest, &state);
    board_adopt_state(stepper->board);
    canvas_clear(&stepper->canvas, 80, 24, false);
    draw_board(&stepper->canvas, stepper->board);
}

static bool query_instant(const Stepper *stepper, const char *query, Instant *instant)
{
    PGresult *result = PQexecParams(stepper->writer, query, 0, NULL, NULL, NULL, NULL, 1);
    bool has_instant = PQntuples(result) == 1;
    if (has_instant)
        *instant = wire_instant((Wire){PQgetvalue(result, 0, 0), sizeof(Instant)});
    PQclear(result);
    return has_instant;
}

static bool step(Stepper *stepper, const char *query)
{
    bool has_instant = query_instant(stepper, query, &stepper->instant);
    if (has_instant)
        refresh(stepper);
    return has_instant;
}

static void run_on_demand(Stepper *stepper, const Request *request, const Lookup *answer)
{
    on_demand_accept(&stepper->on_demand, request);
    double started = monotonic_seconds();
    while (on_demand_is_pending(&stepper->on_demand) && !stepper->failures)
        stepper->failures +=
            on_demand_serve(&stepper->on_demand, &stepper->watcher, stepper->window,
                            stepper->budget_s, &stepper->answers) != TROUBLE_NONE;
    stepper->seconds = monotonic_seconds() - started;
    if (!answer->snapshot) {
        fprintf(stderr, "%s\n", answer->text);
        stepper->failures++;
    }
}

static void list_jobs(Stepper *stepper, char *words)
{
    char *state = strtok(words, " ");
    for (char *dash; (dash = strchr(state, '-'));)
        *dash = ' ';
    JobQuery query = {.state = (JobState)text_choice(state, job_state_names, JOB_STATE_COUNT)};
    Arena arena = {0};
    Buffer error = {0};
    for (char *word; (word = strtok(NULL, " "));) {
        Selection selection = {0};
        if (strncmp(word, "search=", strlen("search=")) == 0)
            query.search = strchr(word, '=') + 1;
        else if (selection_sort_by(&selection, &jobs_panel, word))
            job_query_sort_by(&query, selection.sort, selection.inverted);
        else
            stepper->failures += !job_filter_parse(&query.filter, word, &arena, &error);
    }
    query.window = stepper->window;
    query.is_exhaustive = query.search || query.filter.count > 0;
    run_on_demand(stepper, &(Request){.kind = REQUEST_JOBS, .jobs = query}, &stepper->answers.jobs);
    buffer_free(&error);
    arena_free(&arena);
}

static void list_more_jobs(Stepper *stepper)
{
    Requests next = {0};
    requests_add(&next, stepper->on_demand.latest[ON_DEMAND_JOBS].list.items);
    next.list.items->jobs.after = stepper->answers.jobs.next;
    run_on_demand(stepper, next.list.items, &stepper->answers.jobs);
    requests_free(&next);
}

static void print(const Stepper *stepper, const char *what, const View *view)
{
    if (strcmp(what, "jobs") == 0) {
        fputs(stepper->answers.jobs.has_more ? "more" : "end", stdout);
        assert(stepper->answers.jobs.snapshot);
        EACH_ROW (const JobRow, job, stepper->answers.jobs.snapshot, TABLE_JOBS)
            printf(" %s", job->id);
        puts("");
        return;
    }
    if (strcmp(what, "busy") == 0) {
        printf("%.6f\n", stepper->watcher.busy_s);
        return;
    }
    int window = text_choice(what, window_names, WINDOW_COUNT);
    Snapshot *snapshot = stepper->watcher.snapshots[window < 0 ? (int)stepper->window : window];
    if (strcmp(what, "past") == 0)
        snapshot = stepper->answers.past.snapshot;
    if (strcmp(what, "incidents") == 0) {
        Buffer list = {0};
        report_as_json(&list, &(Report){.snapshot = stepper->answers.incidents.snapshot,
                                        .view = &incidents_view});
        fputs(buffer_text(&list), stdout);
        buffer_free(&list);
        return;
    }
    Buffer json = {0};
    Snapshot *charted = view ? with_timeline_table(snapshot) : NULL;
    report_as_json(&json, &(Report){.snapshot = charted ? charted : snapshot, .view = view});
    if (charted)
        snapshot_release(charted);
    fputs(buffer_text(&json), stdout);
    buffer_free(&json);
}

static void obey(Stepper *stepper, const char *command, char *rest)
{
    int window = text_choice(rest, window_names, WINDOW_COUNT);
    stepper->seconds = stepper->failures = 0;
    stepper->present_only = strcmp(command, "glance") == 0;
    bool obeyed = true;
    if (strcmp(command, "print") == 0 || strcmp(command, "timeline") == 0) {
        print(stepper, rest, *command == 't' ? &timeline_view : NULL);
        return;
    }
    if (strcmp(command, "window") == 0 && window >= 0) {
        stepper->window = (Window)window;
    } else if (strcmp(command, "budget") == 0) {
        obeyed = text_to_number(rest, &stepper->budget_s);
    } else if (strcmp(command, "cache") == 0) {
        stepper->watcher.cache.is_on = true;
    } else if (strcmp(command, "forget") == 0) {
        watcher_forget(&stepper->watcher);
    } else if (stepper->present_only) {
        obeyed = step(stepper, rest);
    } else if (strcmp(command, "past") == 0) {
        Request request = {.kind = REQUEST_PAST};
        obeyed = query_instant(stepper, rest, &request.at.amount);
        run_on_demand(stepper, &request, &stepper->answers.past);
    } else if (strcmp(command, "incidents") == 0) {
        IncidentQuery query = {.window = stepper->window, .is_report = *rest};
        run_on_demand(stepper, &(Request){.kind = REQUEST_INCIDENTS, .incidents = query},
                      &stepper->answers.incidents);
    } else if (strcmp(command, "jobs") == 0) {
        list_jobs(stepper, rest);
    } else if (strcmp(command, "more") == 0) {
        list_more_jobs(stepper);
    } else if (strcmp(command, "job") == 0) {
        run_on_demand(stepper, &(Request){.kind = REQUEST_JOB, .text = rest},
                      &stepper->answers.job);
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
    LedgerSettings settings = {.target = &(Target){0},
                               .schema = "taskq",
                               .timeout_s = 60,
                               .small_archive_pages = as_if_large ? 0 : SMALL_ARCHIVE_PAGES};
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
    source_state_free(&stepper.answers);
    on_demand_free(&stepper.on_demand);
    watcher_free(&stepper.watcher);
    PQfinish(stepper.writer);
    return 0;
}

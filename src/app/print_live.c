#include "app/print_live.h"

#include <string.h>
#include <unistd.h>

#include "analysis/job_wait.h"
#include "app/printer.h"
#include "base/format.h"
#include "base/text.h"
#include "views/incidents.h"
#include "views/job_query.h"

/* How far one fleet has come. */
typedef struct {
    const FleetSource *source;
    double last_read_at;
    unsigned password_asks_seen;
    double printed;
    double waiting_since;
    char *last_complaint;
    bool is_done;
    bool has_asked_for_incidents;
    bool awaits_forecast; /* for a job that waits */
    Snapshot *snapshot;   /* what it ended with, or else */
    char *cause;
} Progress;

typedef struct {
    Printer printer;
    const Sources *sources;
    ARRAY(Progress) fleets;
    int status;
} LivePrinter;

static const char *name_of(const LivePrinter *live, const Progress *fleet)
{
    return sources_name_of(live->sources, (size_t)(fleet - live->fleets.items));
}

static Report report_of(const LivePrinter *live, const Progress *fleet)
{
    Report report = report_for(fleet->source->settings, name_of(live, fleet), fleet->snapshot);
    report.cause = fleet->cause;
    return report;
}

static void print_fleet(LivePrinter *live, Progress *fleet)
{
    if (printer_needs_all(&live->printer))
        return;
    Report report = report_of(live, fleet);
    int status = printer_print(&live->printer, &report, fleet->printed == 0);
    live->status = MAX(live->status, status);
}

static void deliver(LivePrinter *live, Progress *fleet, Snapshot *snapshot)
{
    const Settings *settings = live->printer.settings;
    snapshot_release(fleet->snapshot);
    fleet->snapshot = snapshot_retain(snapshot);
    print_fleet(live, fleet);
    fleet->is_done = ++fleet->printed == settings->count || !settings->batch;
    fleet->waiting_since = monotonic_seconds() + fleet->source->state.interval_s;
    /* One at a time, so that a slow reader misses none and costs the server nothing. */
    if (!fleet->is_done && !live->printer.is_over)
        feed_send(fleet->source->feed, &(Request){.kind = REQUEST_ONE_MORE});
}

static void give_up_on(LivePrinter *live, Progress *fleet, const char *cause)
{
    snapshot_release(fleet->snapshot);
    fleet->snapshot = NULL;
    fleet->is_done = true;
    replace_string(&fleet->cause, cause);
    if (name_of(live, fleet)) {
        print_fleet(live, fleet);
        return;
    }
    fail(live->printer.error, "%s", cause);
    live->status = failure_status(live->printer.settings);
    live->printer.is_over = true;
}

static void complain_once(const LivePrinter *live, Progress *fleet, const char *text,
                          const char *suffix)
{
    const char *name = name_of(live, fleet);
    if (*text && !text_equal(text, fleet->last_complaint))
        complain("%s%s%s%s", name ? name : "", name ? ": " : "", text, suffix);
    replace_string(&fleet->last_complaint, text);
}

static bool ask_for_password(const LivePrinter *live, Progress *fleet)
{
    const char *name = name_of(live, fleet);
    Buffer prompt = {0};
    buffer_printf(&prompt, "Password%s%s: ", name ? " for " : "", name ? name : "");
    char *password = getpass(buffer_text(&prompt));
    buffer_free(&prompt);
    if (!password)
        return false;
    feed_send(fleet->source->feed, &(Request){.kind = REQUEST_PASSWORD, .text = password});
    explicit_bzero(password, strlen(password));
    fleet->password_asks_seen = fleet->source->state.password_asks;
    fleet->waiting_since = monotonic_seconds();
    return true;
}

static void handle_trouble(LivePrinter *live, Progress *fleet)
{
    const SourceState *state = &fleet->source->state;
    const Settings *settings = fleet->source->settings;
    bool needs_password = state->trouble == TROUBLE_NEEDS_PASSWORD;
    if (needs_password && !state->fatal && fleet->source->poller.may_prompt &&
        (state->password_asks == fleet->password_asks_seen || ask_for_password(live, fleet)))
        return;
    /* Most locks are brief, so one snapshot is worth a wait as long as a statement's. */
    bool is_brief = state->trouble == TROUBLE_BLOCKED &&
                    monotonic_seconds() < fleet->waiting_since + settings->timeout_s;
    if (state->fatal || needs_password || (!settings->batch && !is_brief))
        give_up_on(live, fleet, state->cause);
    else if (settings->batch)
        complain_once(live, fleet, state->cause, "; trying again");
}

/* NULL if the present is what was asked for. */
static const Lookup *lookup_for(const Settings *settings, const SourceState *state)
{
    if (settings->exploration_panel)
        return &state->exploration;
    if (settings->job)
        return &state->job;
    if (settings->view == &jobs_view)
        return &state->jobs;
    return settings->has_at || settings_frame_timeline(settings) ? &state->past : NULL;
}

static void take_answer(LivePrinter *live, Progress *fleet, const Lookup *lookup)
{
    if (!lookup->snapshot) {
        give_up_on(live, fleet, lookup->text);
        return;
    }
    const Settings *settings = fleet->source->settings;
    Snapshot *snapshot =
        job_wait_explain(lookup->snapshot, fleet->source->state.snapshots[settings->window]);
    deliver(live, fleet, snapshot);
    snapshot_release(snapshot);
    if (!live->printer.settings->check)
        complain_once(live, fleet, lookup->text, "");
    if (lookup->has_more)
        complain_once(live, fleet, "this is only the first page of jobs",
                      "; narrow it with --where, --queue, --actor or --search");
    if (lookup->is_loading)
        complain_once(live, fleet, "the deadline has passed", "; raise --deadline, or give --from");
}

/* Only a job that waits needs the fleet's snapshot, so only then is that read. */
static bool has_all_for(Progress *fleet, const Lookup *lookup)
{
    const SourceState *state = &fleet->source->state;
    if (!job_wait_needs_forecast(lookup->snapshot))
        return !lookup->is_loading;
    if (!fleet->awaits_forecast)
        feed_send(fleet->source->feed, &(Request){.kind = REQUEST_RESUME});
    fleet->awaits_forecast = true;
    return state->refreshes > 0 && !state->loading;
}

/* A single report of the events has the window's incidents too. */
static bool lists_incidents(const Settings *settings)
{
    return settings->view == &incidents_view ||
           (settings->view == &events_view && !settings->job && !settings->batch &&
            !settings->check && !settings->has_at && !settings->record &&
            settings->format != FORMAT_PROMETHEUS);
}

/* The present says which of them are open, so it is read first. */
static void await_incidents(LivePrinter *live, Progress *fleet)
{
    const SourceState *state = &fleet->source->state;
    const Settings *settings = fleet->source->settings;
    Snapshot *list = state->incidents.snapshot;
    if (!fleet->has_asked_for_incidents && state->refreshes > 0 && !state->loading) {
        IncidentQuery query = {settings->span, settings->window, settings->scope, settings->report};
        feed_send(fleet->source->feed,
                  &(Request){.kind = REQUEST_INCIDENTS, .incidents = query, .serial = 1});
        fleet->has_asked_for_incidents = true;
    }
    if (state->incidents.serial == 0 || state->incidents.is_loading)
        return;
    if (settings->view == &incidents_view) {
        take_answer(live, fleet, &state->incidents);
        return;
    }
    Snapshot *events = with_incident_events(state->snapshots[settings->window], list);
    deliver(live, fleet, events);
    snapshot_release(events);
    complain_once(live, fleet, list ? "" : state->incidents.text, "; so incidents are left out");
}

static int take_state(void *client, size_t index)
{
    LivePrinter *live = client;
    Progress *fleet = &live->fleets.items[index];
    const SourceState *state = &fleet->source->state;
    const Settings *settings = fleet->source->settings;
    const Lookup *lookup = lookup_for(settings, state);
    if (fleet->is_done)
        return GO_ON;
    if (state->is_dropped) {
        complain_once(live, fleet, "its schema was dropped", "");
        fleet->is_done = settings->count > 0;
    } else if (state->trouble) {
        handle_trouble(live, fleet);
    } else if (lists_incidents(settings)) {
        await_incidents(live, fleet);
    } else if (lookup && lookup->serial > 0 && has_all_for(fleet, lookup)) {
        take_answer(live, fleet, lookup);
    } else if (!lookup && state->read_at > fleet->last_read_at && !state->loading) {
        fleet->last_read_at = state->read_at;
        if (fleet->printed + 1 != settings->count) /* the end of the run reports on the recording */
            complain_once(live, fleet, state->notice, "");
        deliver(live, fleet, state->snapshots[settings->window]);
    }
    return live->printer.is_over ? live->status : GO_ON;
}

static int finish(LivePrinter *live)
{
    if (live->printer.is_over || !printer_needs_all(&live->printer))
        return live->status;
    Report *reports = allocate(live->fleets.count, sizeof *reports);
    for (size_t i = 0; i < live->fleets.count; i++)
        reports[i] = report_of(live, &live->fleets.items[i]);
    int status = printer_print_all(&live->printer, reports, live->fleets.count);
    free(reports);
    return status;
}

static void miss_deadline(LivePrinter *live, Progress *fleet)
{
    const SourceState *state = &fleet->source->state;
    const Lookup *lookup = lookup_for(fleet->source->settings, state);
    if (lookup && lookup->snapshot && (lookup == &state->jobs || lookup == &state->job)) {
        take_answer(live, fleet, lookup);
        return;
    }
    Label share =
        label_printf("%s of the span was read", format_percent(lookup ? lookup->progress : 0).text);
    const char *reason = lookup && lookup->is_loading ? share.text : "the server is slow or silent";
    Buffer cause = {0};
    buffer_printf(&cause, "no whole snapshot within the deadline of %s (--deadline): %s",
                  format_duration(fleet->source->settings->deadline_s).text,
                  state->trouble ? state->cause : reason);
    give_up_on(live, fleet, buffer_text(&cause));
    buffer_free(&cause);
}

static int prepare(void *client, Alarm *alarm)
{
    LivePrinter *live = client;
    const Settings *settings = live->printer.settings;
    bool is_endless = settings->batch && settings->count == 0;
    bool is_waiting = false;
    EACH (Progress, fleet, live->fleets) {
        double deadline = fleet->waiting_since + fleet->source->settings->deadline_s;
        if (!fleet->is_done && !is_endless && monotonic_seconds() >= deadline)
            miss_deadline(live, fleet);
        if (!fleet->is_done && !is_endless)
            alarm->deadline = MIN(alarm->deadline, deadline);
        is_waiting |= !fleet->is_done;
    }
    if (settings->batch)
        alarm->descriptor = STDOUT_FILENO; /* reports when its reader is gone */
    return is_waiting && !live->printer.is_over ? GO_ON : finish(live);
}

static int wake(void *client, bool reader_is_gone)
{
    (void)client;
    return reader_is_gone ? EXIT_SUCCESS : GO_ON;
}

static JobQuery job_query_for(const Settings *settings, Arena *arena)
{
    JobQuery query = {.filter = settings->where,
                      .search = settings->search,
                      .span = settings->span,
                      .window = settings->window};
    job_filter_add_scope(&query.filter, settings->scope, arena);
    Selection selection = {0};
    selection_sort_by(&selection, &jobs_panel, settings->sort);
    job_query_sort_by(&query, selection.sort, selection.inverted);
    query.is_exhaustive = query.search || query.filter.count > 0;
    return query;
}

static Request request_for(const Settings *settings, Arena *arena)
{
    if (settings->exploration_panel)
        return (Request){
            .kind = REQUEST_EXPLORE, .exploration = settings->exploration, .serial = 1};
    if (settings->job)
        return (Request){.kind = REQUEST_JOB, .text = settings->job, .serial = 1};
    if (settings->view != &jobs_view)
        return (Request){.kind = REQUEST_PAST,
                         .at = settings->at,
                         .frame =
                             settings_frame_timeline(settings) ? settings->span : (SpanChoice){0},
                         .serial = 1};
    return (Request){.kind = REQUEST_JOBS, .jobs = job_query_for(settings, arena), .serial = 1};
}

static void start(void *client, const FleetSource *source)
{
    LivePrinter *live = client;
    const Settings *settings = source->settings;
    ARRAY_PUSH(live->fleets, (Progress){.source = source, .waiting_since = monotonic_seconds()});
    bool looks_up = lookup_for(settings, &source->state);
    bool has_own_span = settings->view == &incidents_view || settings->exploration_panel;
    SourceOptions source_options = {.window = has_own_span ? WINDOW_1H : settings->window,
                                    .interval_s = settings->interval_s,
                                    .paused = looks_up,
                                    .last_refresh = 1};
    feed_start(source->feed, &source_options);
    Arena arena = {0};
    Request request = request_for(settings, &arena);
    if (looks_up)
        feed_send(source->feed, &request);
    arena_free(&arena);
}

int print_live(const Settings *settings, Sources *sources, Buffer *error)
{
    static const ClientSteps steps = {
        .start = start, .prepare = prepare, .wake = wake, .take_state = take_state};
    LivePrinter live = {.printer = {.settings = settings, .error = error}, .sources = sources};
    int status = loop_run(sources, &steps, &live);
    EACH (Progress, fleet, live.fleets) {
        snapshot_release(fleet->snapshot);
        free(fleet->last_complaint);
        free(fleet->cause);
    }
    ARRAY_FREE(live.fleets);
    return status == GO_ON ? failure_status(settings) : status;
}

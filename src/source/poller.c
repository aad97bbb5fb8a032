#include "source/poller.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/format.h"
#include "source/breakdowns.h"
#include "source/on_demand.h"
#include "source/pace.h"

/* How often an idle connection is looked at, to see whether the server has closed it. */
#define IDLE_CHECK_S 0.4
/* All the pollers of one connection together retry, or look at it, no more often than this. */
#define SHARED_SPACING_S 0.02

/* A pattern's schemas are listed after so many intervals, which is 30 s at the default one. */
#define RELIST_INTERVALS 15
#define LATEST_RELIST_S 30.0

typedef struct {
    Feed *feed;
    const PollerSettings *settings;
    SharedConnection *connection;
    Watcher watcher;
    OnDemandReads on_demand;
    Breakdowns breakdowns;
    Pace pace;
    SourceOptions source_options;
    SourceState state;
    char *password; /* that has not been tried yet */
    bool is_urgent; /* a request waits for the next refresh */
    bool has_asked; /* for a password, since the user last did something about it */
    bool has_read;  /* anything, so that the settings are known to be right */
    bool ran_on_demand_last;
    uint64_t whole_refreshes;
    double started_at; /* of the last refresh, with or without trouble */
    double ended_at;   /* of the last work of any kind */
    double rested_at;  /* when a long read on demand may go on */
    double recorded_at;
    double listed_at;
} Poller;

static bool is_exact(const Poller *poller)
{
    return poller->settings->exact_limit == ALL_SAMPLES_EXACT;
}

static Load load(const Poller *poller)
{
    return shared_connection_add_load(poller->connection, (Load){0});
}

/* While someone waits for a long read, refreshes make do with half of their share of the time. */
static double interval(const Poller *poller)
{
    double weight = on_demand_is_long(&poller->on_demand) ? 2 : 1;
    return pace_interval(weight * load(poller).cost_s, poller->source_options.interval_s);
}

static double spacing(const Poller *poller)
{
    return SHARED_SPACING_S * load(poller).pollers;
}

static double history_budget(const Poller *poller)
{
    if (is_exact(poller))
        return INFINITY;
    return pace_history_budget(poller->source_options.interval_s) / load(poller).pollers;
}

static void record(Poller *poller)
{
    const SourceOptions *source_options = &poller->source_options;
    /* While history loads, refreshes come faster than anyone asked for, and a batch prints none. */
    bool is_early = is_exact(poller) || source_options->last_refresh > 0 ||
                    poller->started_at < poller->recorded_at + source_options->interval_s;
    if (!poller->settings->recorder || (poller->watcher.loading && is_early))
        return;
    poller->recorded_at = poller->started_at;
    Buffer error = {0};
    recorder_append(poller->settings->recorder, poller->watcher.snapshots[source_options->window],
                    &error);
    snprintf(poller->state.notice, sizeof poller->state.notice, "%s", buffer_text(&error));
    buffer_free(&error);
}

static void note_refresh(Poller *poller)
{
    Watcher *watcher = &poller->watcher;
    SourceState *state = &poller->state;
    if (state->trouble && state->refreshes > 0) {
        Label gap = format_duration(monotonic_seconds() - state->read_at);
        watcher_log(watcher, watcher->now, SEVERITY_NONE,
                    label_printf("reading again, after %s", gap.text).text);
    }
    /* Loading has its own budget, and says nothing about the cost of a warm refresh. */
    bool was_loading = watcher->loading || state->loading || state->refreshes == 0;
    double old_cost_s = pace_cost(&poller->pace);
    pace_note_success(&poller->pace, was_loading ? watcher->present_s : watcher->busy_s);
    shared_connection_add_load(poller->connection,
                               (Load){.cost_s = pace_cost(&poller->pace) - old_cost_s});
    state->refreshes++;
    poller->whole_refreshes += !watcher->loading;
    state->read_at = poller->started_at;
    state->loading = watcher->loading;
    state->progress = history_progress(&watcher->history);
    state->cost_s = watcher->busy_s;
    record(poller);
}

static void log_trouble(Poller *poller, Trouble trouble)
{
    const SourceState *state = &poller->state;
    Instant at = poller->watcher.now + (Instant)((poller->ended_at - state->read_at) * SECOND);
    Buffer text = {0};
    buffer_printf(&text, "%s%s",
                  trouble == TROUBLE_BLOCKED ? "" : "connection lost: ", state->cause);
    watcher_log(&poller->watcher, at, SEVERITY_WARNING, buffer_text(&text));
    buffer_free(&text);
}

static void note_outcome(Poller *poller, Trouble trouble)
{
    SourceState *state = &poller->state;
    Ledger *ledger = poller->watcher.ledger;
    poller->ended_at = monotonic_seconds();
    poller->has_read |= !trouble;
    snprintf(state->cause, sizeof state->cause, "%s", trouble ? ledger_cause(ledger) : "");
    if (trouble)
        pace_note_failure(&poller->pace);
    if (trouble && state->refreshes > 0 && trouble != state->trouble)
        log_trouble(poller, trouble);
    /* Whoever has had numbers keeps waiting for more: a role or a schema can come back. */
    bool may_give_up = !poller->has_read && !poller->settings->keeps_trying &&
                       (is_exact(poller) || state->schema_listings == 0);
    bool needs_password = trouble == TROUBLE_NEEDS_PASSWORD;
    bool may_ask = poller->settings->may_prompt && !(may_give_up && ledger_has_password(ledger));
    state->fatal = may_give_up && (trouble_is_refusal(trouble) || (needs_password && !may_ask));
    state->password_asks += needs_password && may_ask && !poller->has_asked;
    poller->has_asked = needs_password || (poller->has_asked && trouble);
    state->trouble = trouble;
    if (poller->settings->connection && !is_exact(poller))
        state->is_dropped = trouble == TROUBLE_NO_LEDGER;
}

/* The snapshots are not published yet. The reading counts as part of the refresh. */
static void add_breakdowns(Poller *poller, const Refresh *request)
{
    Watcher *watcher = &poller->watcher;
    double started = ledger_server_seconds(watcher->ledger);
    for (size_t i = 0; i < WINDOW_COUNT; i++) {
        Snapshot *snapshot = watcher->snapshots[(request->window + i) % WINDOW_COUNT];
        if (snapshot)
            breakdowns_apply(&poller->breakdowns, snapshot, watcher->ledger, watcher->policy,
                             i == 0 && !request->present_only ? request->history_budget_s : 0);
    }
    watcher->busy_s += ledger_server_seconds(watcher->ledger) - started;
}

static Trouble refresh(Poller *poller)
{
    Refresh request = {
        .window = poller->source_options.window,
        .history_budget_s = history_budget(poller),
        .compare = (int64_t)poller->source_options.compare_s * SECOND,
        .present_only = poller->state.refreshes == 0 && !is_exact(poller),
    };
    poller->state.loading |= !poller->watcher.snapshots[request.window];
    poller->started_at = monotonic_seconds();
    Trouble trouble = watcher_refresh(&poller->watcher, &request);
    if (trouble)
        return trouble;
    add_breakdowns(poller, &request);
    note_refresh(poller);
    return TROUBLE_NONE;
}

static void accept_request(Poller *poller, const Request *request)
{
    on_demand_accept(&poller->on_demand, request);
    poller->state.loading |= request->kind == REQUEST_COMPARE;
    if (request->kind == REQUEST_REREAD) {
        watcher_forget(&poller->watcher);
        breakdowns_free(&poller->breakdowns);
        poller->state.loading = true;
    } else if (request->kind == REQUEST_PASSWORD) {
        replace_string(&poller->password, request->text);
    } else {
        return;
    }
    poller->is_urgent = true;
    poller->has_asked = false;
}

static double next_try_at(const Poller *poller)
{
    const SourceState *state = &poller->state;
    if (poller->is_urgent || !state->trouble)
        return 0;
    if (state->trouble == TROUBLE_NEEDS_PASSWORD && !poller->has_read &&
        poller->settings->may_prompt)
        return INFINITY;
    if (trouble_is_refusal(state->trouble))
        return poller->ended_at + MAX(poller->pace.backoff_s, spacing(poller));
    return poller->ended_at + poller->pace.backoff_s;
}

static double next_refresh_at(const Poller *poller)
{
    const SourceState *state = &poller->state;
    const SourceOptions *source_options = &poller->source_options;
    bool has_enough =
        source_options->last_refresh > 0 && poller->whole_refreshes >= source_options->last_refresh;
    bool is_paused = source_options->paused && !poller->settings->recorder;
    if (poller->is_urgent && !is_exact(poller))
        return 0;
    if (on_demand_awaits_refresh(&poller->on_demand, &poller->watcher))
        return next_try_at(poller);
    if (has_enough || is_paused)
        return INFINITY;
    if (state->trouble || state->loading || !poller->watcher.snapshots[source_options->window])
        return next_try_at(poller);
    return poller->started_at + interval(poller);
}

static double next_on_demand_at(const Poller *poller)
{
    if (on_demand_awaits_refresh(&poller->on_demand, &poller->watcher))
        return INFINITY;
    if (on_demand_is_long(&poller->on_demand) && !is_exact(poller))
        return MAX(next_try_at(poller), poller->rested_at);
    return on_demand_is_pending(&poller->on_demand) ? next_try_at(poller) : INFINITY;
}

static Trouble read_on_demand(Poller *poller)
{
    const SourceOptions *source_options = &poller->source_options;
    double started = ledger_server_seconds(poller->watcher.ledger);
    Trouble trouble = on_demand_serve(&poller->on_demand, &poller->watcher, source_options->window,
                                      history_budget(poller), &poller->state);
    double busy_s = ledger_server_seconds(poller->watcher.ledger) - started;
    poller->rested_at =
        monotonic_seconds() + pace_rest(busy_s, load(poller).cost_s, interval(poller));
    return trouble;
}

/* If its own schema is gone, only the list tells whether any other is left to watch. */
static Trouble list_schemas(Poller *poller)
{
    SchemaList *schemas = poller->settings->schemas;
    double due_at = poller->listed_at + MIN(RELIST_INTERVALS * interval(poller), LATEST_RELIST_S);
    if (!schemas || (schema_list_has_first(schemas) && monotonic_seconds() < due_at))
        return TROUBLE_NONE;
    poller->listed_at = monotonic_seconds();
    Trouble trouble = schema_list_update(schemas, poller->watcher.ledger);
    poller->state.schema_listings += !trouble;
    return trouble;
}

/* Reads on demand and refreshes alternate when both are due, so that neither starves the other. */
static void work(Poller *poller)
{
    Ledger *ledger = poller->watcher.ledger;
    double now = monotonic_seconds();
    bool is_refresh_due = next_refresh_at(poller) <= now;
    bool refresh_goes_first = poller->ran_on_demand_last || poller->state.trouble;
    poller->ran_on_demand_last =
        next_on_demand_at(poller) <= now && !(is_refresh_due && refresh_goes_first);
    poller->is_urgent = false;
    if (poller->password)
        ledger_set_password(ledger, poller->password);
    replace_string(&poller->password, NULL);
    Trouble trouble = list_schemas(poller);
    if (!trouble && poller->ran_on_demand_last)
        trouble = read_on_demand(poller);
    else if (!trouble)
        trouble = refresh(poller);
    note_outcome(poller, trouble);
    /* Someone at a screen would rather know now. A single report waits for the next try. */
    if (trouble && poller->has_read && !is_exact(poller))
        on_demand_fail(&poller->on_demand, &poller->state);
}

static void post(Poller *poller)
{
    poller->state.interval_s = interval(poller);
    for (Window window = 0; window < WINDOW_COUNT; window++)
        poller->state.snapshots[window] =
            poller->state.is_dropped ? NULL : poller->watcher.snapshots[window];
    feed_post(poller->feed, &poller->state);
}

static void idle(Poller *poller, double until)
{
    bool is_watching = !poller->state.trouble && isfinite(until);
    double check_at = monotonic_seconds() + MAX(IDLE_CHECK_S, spacing(poller));
    bool is_cut_off = false;
    if (is_watching && shared_connection_try_lock(poller->connection)) {
        is_cut_off = ledger_is_cut_off(poller->watcher.ledger);
        if (is_cut_off)
            note_outcome(poller, TROUBLE_UNREACHABLE);
        shared_connection_unlock(poller->connection);
    }
    if (is_cut_off || (poller->has_read && poller->state.interval_s != interval(poller)))
        post(poller);
    else
        feed_wait(poller->feed, is_watching ? MIN(until, check_at) : until);
}

static void step(Poller *poller)
{
    double due_at = MIN(next_refresh_at(poller), next_on_demand_at(poller));
    if (poller->state.fatal || monotonic_seconds() < due_at) {
        idle(poller, poller->state.fatal ? INFINITY : due_at);
        return;
    }
    shared_connection_lock(poller->connection);
    bool may_work = feed_set_working(poller->feed, true);
    if (may_work)
        work(poller);
    feed_set_working(poller->feed, false);
    shared_connection_unlock(poller->connection);
    if (may_work)
        post(poller);
    else
        feed_wait(poller->feed, INFINITY);
}

static Poller *poller_new(Feed *feed, const PollerSettings *settings)
{
    Poller *poller = allocate(1, sizeof *poller);
    poller->feed = feed;
    poller->settings = settings;
    poller->connection = settings->connection ? settings->connection : shared_connection_new();
    shared_connection_add_load(poller->connection, (Load){.pollers = 1});
    poller->recorded_at = monotonic_seconds();
    LedgerSettings ledger = settings->ledger;
    ledger.shared_link = settings->connection ? shared_connection_link(settings->connection) : NULL;
    poller->watcher = watcher_new(ledger_new(&ledger, feed_stop_descriptor(feed)), settings->policy,
                                  settings->exact_limit);
    poller->watcher.cache.is_on = settings->uses_cache;
    if (settings->asks_password && settings->may_prompt) {
        poller->state.trouble = TROUBLE_NEEDS_PASSWORD;
        poller->state.password_asks++;
        snprintf(poller->state.cause, sizeof poller->state.cause, "no password has been typed");
        post(poller);
    }
    return poller;
}

static void poller_free(Poller *poller)
{
    memset(poller->state.snapshots, 0, sizeof poller->state.snapshots); /* the watcher's */
    source_state_free(&poller->state);
    on_demand_free(&poller->on_demand);
    breakdowns_free(&poller->breakdowns);
    watcher_free(&poller->watcher);
    shared_connection_add_load(poller->connection,
                               (Load){.pollers = -1, .cost_s = -pace_cost(&poller->pace)});
    if (!poller->settings->connection)
        shared_connection_free(poller->connection);
    free(poller->password);
    free(poller);
}

void poller_run(Feed *feed, void *context)
{
    Poller *poller = poller_new(feed, context);
    Requests requests = {0};
    while (feed_take_requests(feed, &requests, &poller->source_options)) {
        EACH (const Request, request, requests.list)
            accept_request(poller, request);
        step(poller);
        if (poller->state.is_dropped && !poller->settings->schemas)
            break;
    }
    requests_free(&requests);
    poller_free(poller);
}

#include "source/poller.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/format.h"
#include "source/on_demand.h"
#include "source/pace.h"
#include "source/schema_list.h"

/* How often an idle connection is looked at, to see whether the server has closed it. */
#define IDLE_CHECK_S 0.4

typedef struct {
    Feed *feed;
    const PollerSettings *settings;
    Line *line;
    Watcher watcher;
    OnDemandReads on_demand;
    SchemaList schemas;
    Pace pace;
    SourceOptions source_options;
    SourceState state;
    char *password; /* that has not been tried yet */
    bool is_urged;  /* by a request that the next refresh answers */
    bool has_asked; /* for a password, since the user last did something about it */
    bool has_read;  /* anything, so that the settings are known to be right */
    bool ran_on_demand_last;
    uint64_t whole_refreshes;
    double started_at; /* of the last refresh, with or without trouble */
    double ended_at;   /* of the last work of any kind */
    double recorded_at;
} Poller;

static bool is_exact(const Poller *poller)
{
    return poller->settings->exact_limit == ALL_SAMPLES_EXACT;
}

static Load load(const Poller *poller)
{
    return line_add_load(poller->line, (Load){0});
}

static double interval(const Poller *poller)
{
    return pace_interval(load(poller).cost_s, poller->source_options.interval_s);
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
    line_add_load(poller->line, (Load){.cost_s = pace_cost(&poller->pace) - old_cost_s});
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
    bool may_give_up = !poller->has_read && !poller->settings->keeps_trying;
    bool needs_password = trouble == TROUBLE_NEEDS_PASSWORD;
    bool may_ask = poller->settings->may_prompt && !(may_give_up && ledger_has_password(ledger));
    state->fatal = may_give_up && (trouble == TROUBLE_REFUSED || (needs_password && !may_ask));
    state->password_asks += needs_password && may_ask && !poller->has_asked;
    poller->has_asked = needs_password || (poller->has_asked && trouble);
    state->trouble = trouble;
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
    if (!trouble)
        note_refresh(poller);
    return trouble;
}

static void accept_request(Poller *poller, const Request *request)
{
    on_demand_accept(&poller->on_demand, request);
    poller->state.loading |= request->kind == REQUEST_COMPARE;
    if (request->kind == REQUEST_REREAD) {
        watcher_forget(&poller->watcher);
        poller->state.loading = true;
    } else if (request->kind == REQUEST_PASSWORD) {
        replace_string(&poller->password, request->text);
    } else {
        return;
    }
    poller->is_urged = true;
    poller->has_asked = false;
}

static double next_try_at(const Poller *poller)
{
    const SourceState *state = &poller->state;
    if (poller->is_urged || !state->trouble)
        return 0;
    if (state->trouble == TROUBLE_NEEDS_PASSWORD && !poller->has_read &&
        poller->settings->may_prompt)
        return INFINITY;
    return poller->ended_at + poller->pace.backoff_s;
}

static double next_refresh_at(const Poller *poller)
{
    const SourceState *state = &poller->state;
    const SourceOptions *source_options = &poller->source_options;
    bool has_enough =
        source_options->last_refresh > 0 && poller->whole_refreshes >= source_options->last_refresh;
    bool is_paused = source_options->paused && !poller->settings->recorder;
    if (poller->is_urged && !is_exact(poller))
        return 0;
    if (has_enough || is_paused)
        return INFINITY;
    if (state->trouble || state->loading || !poller->watcher.snapshots[source_options->window])
        return next_try_at(poller);
    return poller->started_at + interval(poller);
}

static double next_on_demand_at(const Poller *poller)
{
    return on_demand_is_pending(&poller->on_demand) ? next_try_at(poller) : INFINITY;
}

/* Errands and refreshes alternate when both are due, so that neither starves the other. */
static void work(Poller *poller)
{
    Ledger *ledger = poller->watcher.ledger;
    double now = monotonic_seconds();
    bool is_refresh_due = next_refresh_at(poller) <= now;
    bool refresh_goes_first = poller->ran_on_demand_last || poller->state.trouble;
    poller->ran_on_demand_last =
        next_on_demand_at(poller) <= now && !(is_refresh_due && refresh_goes_first);
    poller->is_urged = false;
    if (poller->password)
        ledger_set_password(ledger, poller->password);
    replace_string(&poller->password, NULL);
    Trouble trouble = schema_list_update(&poller->schemas, ledger);
    poller->state.schemas = poller->schemas.names;
    if (!trouble && poller->ran_on_demand_last)
        trouble =
            on_demand_serve(&poller->on_demand, &poller->watcher, poller->source_options.window,
                            history_budget(poller), &poller->state);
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
    memcpy(poller->state.snapshots, poller->watcher.snapshots, sizeof poller->state.snapshots);
    feed_post(poller->feed, &poller->state);
}

static void idle(Poller *poller, double until)
{
    bool is_watching = !poller->state.trouble && isfinite(until);
    bool is_cut_off = false;
    if (is_watching && line_try_turn(poller->line)) {
        is_cut_off = ledger_is_cut_off(poller->watcher.ledger);
        if (is_cut_off)
            note_outcome(poller, TROUBLE_UNREACHABLE);
        line_end_turn(poller->line);
    }
    if (is_cut_off || (poller->has_read && poller->state.interval_s != interval(poller)))
        post(poller);
    else
        wakeup_wait(&poller->feed->requested,
                    is_watching ? MIN(until, monotonic_seconds() + IDLE_CHECK_S) : until);
}

static void step(Poller *poller)
{
    double due_at = MIN(next_refresh_at(poller), next_on_demand_at(poller));
    if (poller->state.fatal || monotonic_seconds() < due_at) {
        idle(poller, poller->state.fatal ? INFINITY : due_at);
        return;
    }
    line_begin_turn(poller->line);
    bool may_work = feed_set_working(poller->feed, true);
    if (may_work)
        work(poller);
    feed_set_working(poller->feed, false);
    line_end_turn(poller->line);
    if (may_work)
        post(poller);
    else
        wakeup_wait(&poller->feed->requested, INFINITY);
}

static Poller *poller_new(Feed *feed, const PollerSettings *settings)
{
    Poller *poller = allocate(1, sizeof *poller);
    poller->feed = feed;
    poller->settings = settings;
    poller->line = settings->line ? settings->line : line_new();
    line_add_load(poller->line, (Load){.pollers = 1});
    poller->recorded_at = monotonic_seconds();
    poller->schemas = schema_list_new(settings->ledger.schema);
    LedgerSettings ledger = settings->ledger;
    ledger.shared_link = settings->line ? line_link(settings->line) : NULL;
    poller->watcher = watcher_new(ledger_new(&ledger, feed->stopping.readable), settings->policy,
                                  settings->exact_limit);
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
    watcher_free(&poller->watcher);
    schema_list_free(&poller->schemas);
    if (!poller->settings->line)
        line_free(poller->line);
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
    }
    requests_free(&requests);
    poller_free(poller);
}

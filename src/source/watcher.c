#include "source/watcher.h"

#include "ledger/read_backlog.h"
#include "ledger/read_present.h"
#include "model/limit.h"
#include "rules/judge.h"
#include "source/catch_up.h"

/* Clocks of the hosts behind one address differ by this much without having gone back. */
#define CLOCK_TOLERANCE SECOND

/* So that the present, and making snapshots, do not take most of the time while history loads. */
enum { HISTORY_PER_PRESENT = 4, BUDGETS_WHILE_LOADING = 3 };

/* Rows in one snapshot. Past it, the windows that nobody looks at would take tens of megabytes. */
enum { MOST_ROWS_OF_IDLE_WINDOWS = 10000 };

/* Each window's rows take a pass over the recent attempts. Past this, that is tens of milliseconds.
 */
enum { MOST_ATTEMPTS_OF_IDLE_WINDOWS = 50 * 1000 };

Watcher watcher_new(Ledger *ledger, const Policy *policy, size_t exact_limit)
{
    Watcher watcher = {
        .ledger = ledger,
        .policy = policy,
        .history = history_new(exact_limit),
        .now = INSTANT_NONE,
    };
    if (exact_limit == ALL_SAMPLES_EXACT) {
        watcher.history.check_everything_below = INT64_MAX;
        watcher.needs.only_chosen = true;
    }
    return watcher;
}

static void forget_what_was_read(Watcher *watcher)
{
    baselines_free(&watcher->baselines);
    history_forget(&watcher->history);
    cache_start_over(&watcher->cache);
    occasional_free(&watcher->occasional);
}

void watcher_forget(Watcher *watcher)
{
    forget_what_was_read(watcher);
    watcher->cache.only_writes = true;
    watcher->needs = (Needs){0};
    watcher->knows_needs = false;
    ledger_end_backoffs(watcher->ledger);
}

static void start_over_if_changed(Watcher *watcher, const Identity *identity, Facts *facts)
{
    const char *change = NULL;
    if (watcher->now == INSTANT_NONE)
        change = NULL;
    else if (identity->database != watcher->identity.database)
        change = "another database, or its tables were replaced";
    else if (facts->now < watcher->now - CLOCK_TOLERANCE)
        change = "the database's clock went back";
    else if (identity->columns != watcher->identity.columns)
        change = "the schema was migrated";
    else
        facts->now = MAX(facts->now, watcher->now);
    if (change) {
        forget_what_was_read(watcher);
        event_log_forget_fleet(&watcher->event_log);
        event_log_add(&watcher->event_log, facts->now, SEVERITY_INFO, "database", NULL,
                      "%s: reading the history afresh", change);
    }
    watcher->identity = *identity;
    watcher->now = facts->now;
}

static size_t recent_attempts(const History *history)
{
    size_t attempts = 0;
    EACH (const Bucket, bucket, history->streams[STREAM_RECENT].buckets)
        attempts += bucket->attempts.count;
    return attempts;
}

static size_t rows_in(const Snapshot *snapshot)
{
    size_t rows = 0;
    for (TableId table = 0; table < TABLE_COUNT; table++)
        rows += snapshot->tables[table].rows.count;
    return rows;
}

static void make_snapshots(Watcher *watcher, const Facts *facts)
{
    event_log_note_facts(&watcher->event_log, facts);
    baselines_update(&watcher->baselines, &watcher->history);
    if (!watcher->needs.long_baseline &&
        baselines_are_too_short(&watcher->baselines, facts, watcher->policy))
        watcher->loading = watcher->needs.long_baseline = true;
    Inputs inputs = {.facts = facts,
                     .history = &watcher->history,
                     .baselines = &watcher->baselines,
                     .policy = watcher->policy};
    unsigned wanted = 0;
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        snapshot_release(watcher->snapshots[window]);
        wanted |= needs_window(&watcher->needs, window) ? 1U << window : 0;
    }
    judge_windows(&inputs, &watcher->event_log, wanted, watcher->snapshots);
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        Snapshot *snapshot = watcher->snapshots[window];
        if (!snapshot)
            continue;
        watcher->needs.only_chosen |=
            rows_in(snapshot) > MOST_ROWS_OF_IDLE_WINDOWS ||
            recent_attempts(&watcher->history) > MOST_ATTEMPTS_OF_IDLE_WINDOWS;
        limit_rows(snapshot, watcher->policy->row_limit);
        event_log_copy_events(&watcher->event_log, snapshot);
    }
}

static Instant first_open_at(const Facts *facts)
{
    Instant first =
        facts->errors[PART_WAITING] || facts->errors[PART_RUNNING] ? INSTANT_PAST : facts->now;
    EACH (const WaitingGroup, group, facts->waiting)
        first = MIN(first, group->first_created_at);
    EACH (const RunningJob, job, facts->running)
        first = MIN(first, job->created_at);
    return first;
}

/* Returns whether the history now needs more. */
static bool learn_needs(Watcher *watcher, const Facts *facts)
{
    bool had_fires = watcher->needs.prior_fires;
    if (!facts->errors[PART_SCHEDULES] && !ledger_trouble(watcher->ledger)) {
        watcher->needs.prior_fires = facts->schedules.count > 0;
        watcher->knows_needs = true;
    }
    return watcher->needs.prior_fires && !had_fires;
}

static double history_budget(const Watcher *watcher, const Refresh *refresh)
{
    double budget_s = refresh->history_budget_s * (watcher->loading ? BUDGETS_WHILE_LOADING : 1);
    return budget_s > 0 ? MAX(budget_s, HISTORY_PER_PRESENT * watcher->present_s) : 0;
}

/* The present goes in one round trip with the history's first statements. Ends the transaction. */
static void read_ledger(Watcher *watcher, const Refresh *refresh, Facts *facts)
{
    Ledger *ledger = watcher->ledger;
    watcher->needs.widest = MAX(watcher->needs.widest, refresh->window);
    watcher->needs.chosen = refresh->window;
    watcher->needs.compare = refresh->compare;
    ledger_read_backlog(ledger, facts);
    ledger_read_present(ledger, watcher->needs.widest, facts);
    ledger_read_occasional(ledger, &watcher->occasional, facts->now);
    if (!watcher->knows_needs) {
        ledger_send(ledger);
        learn_needs(watcher, facts);
    }
    history_advance(&watcher->history, facts->now, &watcher->needs);
    cache_restore(&watcher->cache, watcher->identity.access, &watcher->history);
    CatchUp *work = NULL;
    if (!refresh->present_only)
        work = catch_up_begin(ledger, &watcher->history, history_budget(watcher, refresh), facts);
    ledger_end(ledger);
    bool has_unread = !work || catch_up_finish(work);
    watcher->first_open_at = ledger_trouble(ledger) ? INSTANT_PAST : first_open_at(facts);
    if (!ledger_trouble(ledger))
        watcher->loading = learn_needs(watcher, facts) || has_unread;
}

Trouble watcher_refresh(Watcher *watcher, const Refresh *refresh)
{
    double started = ledger_server_seconds(watcher->ledger);
    Facts facts = facts_new();
    Identity identity = {0};
    if (ledger_begin(watcher->ledger, watcher->now, &facts, &identity)) {
        if (refresh->instant)
            facts.now = facts.heard_at = *refresh->instant;
        start_over_if_changed(watcher, &identity, &facts);
        read_ledger(watcher, refresh, &facts);
    } else {
        ledger_end(watcher->ledger);
    }
    double busy_s = ledger_server_seconds(watcher->ledger) - started -
                    ledger_take_timed_out_seconds(watcher->ledger);
    Trouble trouble = ledger_trouble(watcher->ledger);
    if (!trouble) {
        watcher->busy_s = MAX(busy_s, 0);
        watcher->present_s = MIN(ledger_facts_seconds(watcher->ledger), watcher->busy_s);
        occasional_share(&watcher->occasional, &facts);
        make_snapshots(watcher, &facts);
        cache_save_if_due(&watcher->cache, &watcher->history, watcher->loading);
    }
    facts_free(&facts);
    return trouble;
}

void watcher_log(Watcher *watcher, Instant at, Severity severity, const char *text)
{
    event_log_add(&watcher->event_log, at, severity, "connection", NULL, "%s", text);
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        Snapshot *old = watcher->snapshots[window];
        if (!old)
            continue;
        watcher->snapshots[window] = snapshot_without(old, TABLE_EVENTS);
        event_log_copy_events(&watcher->event_log, watcher->snapshots[window]);
        snapshot_release(old);
    }
}

void watcher_free(Watcher *watcher)
{
    for (Window window = 0; window < WINDOW_COUNT; window++)
        snapshot_release(watcher->snapshots[window]);
    cache_save_at_exit(&watcher->cache, &watcher->history);
    forget_what_was_read(watcher);
    event_log_free(&watcher->event_log);
    ledger_free(watcher->ledger);
}

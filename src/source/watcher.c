#include "source/watcher.h"

#include "ledger/read_backlog.h"
#include "ledger/read_lookups.h"
#include "ledger/read_present.h"
#include "model/limit.h"
#include "rules/judge.h"
#include "source/catch_up.h"

/* Clocks of the hosts behind one address differ by this much without having gone back. */
#define CLOCK_TOLERANCE SECOND

/* So that the present, and making snapshots, do not take most of the time while history loads. */
enum { HISTORY_PER_PRESENT = 4, BUDGETS_WHILE_LOADING = 3 };

Watcher watcher_new(Ledger *ledger, const Policy *policy, size_t exact_limit)
{
    Watcher watcher = {
        .ledger = ledger,
        .policy = policy,
        .history = history_new(exact_limit),
        .now = INSTANT_NONE,
    };
    if (exact_limit == ALL_SAMPLES_EXACT)
        watcher.history.check_everything_below = INT64_MAX;
    return watcher;
}

void watcher_forget(Watcher *watcher)
{
    history_forget(&watcher->history);
    lookups_free(&watcher->lookups);
    watcher->needs = (Needs){0};
    ledger_end_rests(watcher->ledger);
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
        history_forget(&watcher->history);
        depth_log_free(&watcher->depths);
        lookups_free(&watcher->lookups);
        journal_forget_fleet(&watcher->journal);
        journal_log(&watcher->journal, facts->now, SEVERITY_INFO, "database", NULL,
                    "%s: reading the history afresh", change);
    }
    watcher->identity = *identity;
    watcher->now = facts->now;
}

static void make_snapshots(Watcher *watcher, const Facts *facts, Window chosen)
{
    depth_log_add(&watcher->depths, facts);
    journal_note_facts(&watcher->journal, facts);
    Inputs inputs = {facts, &watcher->history, &watcher->depths, watcher->policy};
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        snapshot_release(watcher->snapshots[window]);
        watcher->snapshots[window] = NULL;
        if (window > watcher->needs.widest) {
            rollup_free(&watcher->rollups[window]);
            continue;
        }
        bool wants_three_spans = false;
        Snapshot *snapshot =
            judge_snapshot(&inputs, (Hearing){.window = window,
                                              .rollup = &watcher->rollups[window],
                                              .journal = &watcher->journal,
                                              .lookups = &watcher->lookups,
                                              .logs_changes = window == chosen,
                                              .wants_three_spans = &wants_three_spans});
        if (wants_three_spans && !watcher->needs.three_spans[window])
            watcher->loading = watcher->needs.three_spans[window] = true;
        limit_rows(snapshot, watcher->policy->row_limit);
        watcher->snapshots[window] = snapshot;
    }
    for (Window window = 0; window <= watcher->needs.widest; window++)
        journal_copy_events(&watcher->journal, watcher->snapshots[window]);
    watcher->loading |= lookups_are_open(&watcher->lookups);
}

static void read_ledger(Watcher *watcher, const Refresh *refresh, Facts *facts)
{
    double started = monotonic_seconds();
    watcher->needs.widest = MAX(watcher->needs.widest, refresh->window);
    ledger_read_backlog(watcher->ledger, !depth_log_baseline(&watcher->depths, facts->now), facts);
    ledger_read_present(watcher->ledger, watcher->needs.widest, facts);
    ledger_read_lookups(watcher->ledger, &watcher->lookups, facts->now);
    if (refresh->job_id)
        ledger_read_error_message(watcher->ledger, refresh->job_id, refresh->job_message);
    ledger_send(watcher->ledger);
    if (ledger_trouble(watcher->ledger))
        return;
    if (!facts->errors[PART_SCHEDULES])
        watcher->needs.prior_fires = facts->schedules.count > 0;
    history_advance(&watcher->history, facts->now, &watcher->needs);
    watcher->present_s = monotonic_seconds() - started;
    double budget_s = refresh->history_budget_s * (watcher->loading ? BUDGETS_WHILE_LOADING : 1);
    if (budget_s > 0)
        budget_s = MAX(budget_s, HISTORY_PER_PRESENT * watcher->present_s);
    watcher->loading =
        catch_up(watcher->ledger, &watcher->history, monotonic_seconds() + budget_s, facts);
}

Trouble watcher_refresh(Watcher *watcher, const Refresh *refresh)
{
    double started = monotonic_seconds();
    Facts facts = facts_new();
    Identity identity = {0};
    if (ledger_begin(watcher->ledger, watcher->now, &facts, &identity)) {
        if (refresh->instant)
            facts.now = facts.heard_at = *refresh->instant;
        start_over_if_changed(watcher, &identity, &facts);
        read_ledger(watcher, refresh, &facts);
    }
    ledger_end(watcher->ledger);
    double busy_s = monotonic_seconds() - started - ledger_take_timed_out_seconds(watcher->ledger);
    Trouble trouble = ledger_trouble(watcher->ledger);
    if (!trouble) {
        watcher->busy_s = MAX(busy_s, 0);
        watcher->present_s = MIN(watcher->present_s, watcher->busy_s);
        make_snapshots(watcher, &facts, refresh->window);
    }
    facts_free(&facts);
    return trouble;
}

void watcher_log(Watcher *watcher, Instant at, Severity severity, const char *text)
{
    journal_log(&watcher->journal, at, severity, "connection", NULL, "%s", text);
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        Snapshot *old = watcher->snapshots[window];
        if (!old)
            continue;
        watcher->snapshots[window] = snapshot_without(old, TABLE_EVENTS);
        journal_copy_events(&watcher->journal, watcher->snapshots[window]);
        snapshot_release(old);
    }
}

void watcher_free(Watcher *watcher)
{
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        snapshot_release(watcher->snapshots[window]);
        rollup_free(&watcher->rollups[window]);
    }
    history_forget(&watcher->history);
    depth_log_free(&watcher->depths);
    lookups_free(&watcher->lookups);
    journal_free(&watcher->journal);
    ledger_free(watcher->ledger);
}

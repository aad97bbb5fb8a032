/* One ledger watched over time. Each refresh brings the history up to date and makes snapshots. */
#pragma once

#include "analysis/build.h"
#include "ledger/ledger.h"
#include "ledger/read_occasional.h"
#include "rules/event_log.h"
#include "source/cache.h"

typedef struct {
    Ledger *ledger;
    const Policy *policy;
    History history;
    Cache cache;
    Baselines baselines;
    Needs needs;
    bool knows_needs; /* those that depend on the present */
    EventLog event_log;
    OccasionalFacts occasional;
    Identity identity;
    Instant now; /* of the last refresh, or none */

    /* What the last refresh without trouble left. */
    Snapshot *snapshots[WINDOW_COUNT]; /* NULL for a window that was not kept ready */
    Instant first_open_at;             /* no job that has not finished was created earlier */
    bool loading;
    double busy_s;    /* the server's time, less the statements that timed out */
    double present_s; /* of that, the time spent on the present */
} Watcher;

typedef struct {
    Window window;
    double history_budget_s; /* for reading that is not urgent; with 0, one slice of it */
    int64_t compare;         /* as in Needs */
    bool present_only; /* leaves the history to the next, so that the first numbers come early */
    const Instant *instant; /* replaces the server's clock, for tests and benchmarks; or NULL */
} Refresh;

/* It takes the ledger. With ALL_SAMPLES_EXACT it also checks all history at every refresh. */
Watcher watcher_new(Ledger *ledger, const Policy *policy, size_t exact_limit);
Trouble watcher_refresh(Watcher *watcher, const Refresh *refresh);
/* The next refresh reads everything afresh. */
void watcher_forget(Watcher *watcher);
/* Adds an event about the connection, and shows it in the snapshots that are held. */
void watcher_log(Watcher *watcher, Instant at, Severity severity, const char *text);
void watcher_free(Watcher *watcher);

#include "source/on_demand.h"

#include <math.h>
#include <stdio.h>

#include "base/format.h"
#include "ledger/read_job.h"

/* Even without a budget, so that a long read never holds back vacuum. */
#define LONGEST_TRANSACTION_S 1.0

static const RequestKind REQUEST_OF[ON_DEMAND_COUNT] = {
    [ON_DEMAND_MESSAGE] = REQUEST_ERROR_MESSAGE,
    [ON_DEMAND_JOB] = REQUEST_JOB,
    [ON_DEMAND_JOBS] = REQUEST_JOBS,
    [ON_DEMAND_PAST] = REQUEST_PAST,
    [ON_DEMAND_INCIDENTS] = REQUEST_INCIDENTS,
    [ON_DEMAND_EXPLORATION] = REQUEST_EXPLORE,
};

static void forget_exploration(OnDemandReads *on_demand)
{
    explorer_free(on_demand->explorer);
    on_demand->explorer = NULL;
}

static void forget_search(OnDemandReads *on_demand)
{
    snapshot_release(on_demand->search.snapshot);
    on_demand->search = (JobPage){0};
}

void on_demand_accept(OnDemandReads *on_demand, const Request *request)
{
    for (OnDemandKind kind = 0; kind < ON_DEMAND_COUNT; kind++) {
        if (request->kind != REQUEST_OF[kind])
            continue;
        requests_free(&on_demand->latest[kind]);
        requests_add(&on_demand->latest[kind], request);
        on_demand->is_pending[kind] = true;
    }
    if (request->kind == REQUEST_EXPLORE || request->kind == REQUEST_CANCEL)
        forget_exploration(on_demand);
    if (request->kind == REQUEST_JOBS || request->kind == REQUEST_CANCEL)
        forget_search(on_demand);
    if (request->kind == REQUEST_CANCEL)
        on_demand->is_pending[ON_DEMAND_JOBS] = on_demand->is_pending[ON_DEMAND_EXPLORATION] =
            false;
    bool is_in_past = on_demand->latest[ON_DEMAND_PAST].list.count > 0;
    if (request->kind == REQUEST_INCIDENTS)
        incident_reader_free(&on_demand->incidents);
    if (request->kind == REQUEST_PAST)
        past_frame(&on_demand->past, request->at, request->frame);
    if (request->kind == REQUEST_WINDOW || request->kind == REQUEST_REREAD)
        on_demand->is_pending[ON_DEMAND_PAST] = is_in_past;
    if (request->kind == REQUEST_REREAD)
        past_forget(&on_demand->past);
    if (request->kind == REQUEST_PRESENT) {
        requests_free(&on_demand->latest[ON_DEMAND_PAST]);
        on_demand->is_pending[ON_DEMAND_PAST] = false;
        past_forget(&on_demand->past);
    }
}

static OnDemandKind first_pending(const OnDemandReads *on_demand)
{
    OnDemandKind kind = 0;
    while (kind < ON_DEMAND_COUNT && !on_demand->is_pending[kind])
        kind++;
    return kind;
}

bool on_demand_is_pending(const OnDemandReads *on_demand)
{
    return first_pending(on_demand) < ON_DEMAND_COUNT;
}

/* The chosen window's, or else the last hour's, which loads first. NULL until one has loaded. */
static Snapshot *loaded_snapshot(const Watcher *live)
{
    Snapshot *const snapshots[] = {live->snapshots[live->needs.chosen], live->snapshots[WINDOW_1H]};
    for (size_t i = 0; i < COUNT_OF(snapshots); i++)
        if (snapshots[i] && !(snapshots[i]->loading & ~NEEDS(FIRES)))
            return snapshots[i];
    return NULL;
}

bool on_demand_awaits_refresh(const OnDemandReads *on_demand, const Watcher *live)
{
    return first_pending(on_demand) == ON_DEMAND_EXPLORATION && on_demand->has_buffers &&
           !on_demand->explorer && !loaded_snapshot(live) &&
           (live->loading || !live->snapshots[live->needs.chosen]);
}

bool on_demand_is_long(const OnDemandReads *on_demand)
{
    OnDemandKind kind = first_pending(on_demand);
    return kind == ON_DEMAND_INCIDENTS || (kind == ON_DEMAND_EXPLORATION && on_demand->explorer) ||
           (kind == ON_DEMAND_JOBS && on_demand->search.is_loading);
}

/* It takes the snapshot. */
static void answer(OnDemandReads *on_demand, OnDemandKind kind, Lookup found, const char *text,
                   SourceState *state)
{
    const Request *request = on_demand->latest[kind].list.items;
    found.is_loading |= kind == ON_DEMAND_PAST && found.snapshot && on_demand->past.is_loading;
    on_demand->is_pending[kind] = found.is_loading;
    if (kind == ON_DEMAND_EXPLORATION && !found.is_loading)
        forget_exploration(on_demand);
    if (kind == ON_DEMAND_INCIDENTS && !found.is_loading)
        incident_reader_free(&on_demand->incidents);
    if (kind == ON_DEMAND_MESSAGE) {
        state->job_id = label_printf("%s", request->text);
        snprintf(state->job_message, sizeof state->job_message, "%s", text);
        return;
    }
    Lookup *const places[ON_DEMAND_COUNT] = {[ON_DEMAND_JOB] = &state->job,
                                             [ON_DEMAND_JOBS] = &state->jobs,
                                             [ON_DEMAND_INCIDENTS] = &state->incidents,
                                             [ON_DEMAND_PAST] = &state->past,
                                             [ON_DEMAND_EXPLORATION] = &state->exploration};
    found.serial = request->serial;
    snprintf(found.text, sizeof found.text, "%s", text);
    snapshot_release(places[kind]->snapshot);
    *places[kind] = found;
}

static Lookup search_jobs(OnDemandReads *on_demand, Ledger *ledger, const JobQuery *query,
                          Buffer *text)
{
    JobPage *earlier = &on_demand->search;
    JobPage page = ledger_read_jobs(ledger, query, earlier->is_loading ? earlier : NULL, text);
    forget_search(on_demand);
    if (page.is_loading) {
        on_demand->search = page;
        snapshot_retain(page.snapshot);
    }
    return (Lookup){.snapshot = page.snapshot,
                    .has_more = page.has_more,
                    .next = page.next,
                    .is_loading = page.is_loading};
}

static Lookup read_of_jobs(OnDemandReads *on_demand, Ledger *ledger, OnDemandKind kind,
                           Buffer *text)
{
    const Request *request = on_demand->latest[kind].list.items;
    if (kind == ON_DEMAND_JOBS)
        return search_jobs(on_demand, ledger, &request->jobs, text);
    if (kind == ON_DEMAND_JOB)
        return (Lookup){.snapshot = ledger_read_job(ledger, request->text, text)};
    ledger_read_error_message(ledger, request->text, text);
    return (Lookup){0};
}

static Lookup run_on_demand(OnDemandReads *on_demand, OnDemandKind kind, const Watcher *live,
                            PastRead read, Buffer *text)
{
    Lookup found = {0};
    Facts facts = facts_new();
    Identity identity = {0};
    bool is_open = ledger_begin(live->ledger, live->now, &facts, &identity);
    read.database = identity.database;
    if (is_open && kind == ON_DEMAND_INCIDENTS) {
        read.budget_s = MIN(read.budget_s, LONGEST_TRANSACTION_S);
        found =
            incidents_read(&on_demand->incidents, &on_demand->latest[kind].list.items->incidents,
                           live, &facts, read, text);
    } else if (is_open && kind == ON_DEMAND_PAST) {
        found.snapshot = past_read(&on_demand->past, live, &facts, read, text);
    } else {
        if (is_open)
            found = read_of_jobs(on_demand, live->ledger, kind, text);
        ledger_end(live->ledger);
    }
    if (found.snapshot && facts.source.missing_grants)
        buffer_printf(text, "%sThis role has no grant on %s.", text->size ? " " : "",
                      facts.source.missing_grants);
    facts_free(&facts);
    return found;
}

/* Without a budget nobody watches it fill in, so only the whole answer has a snapshot. */
static Lookup explore(OnDemandReads *on_demand, const Watcher *live, double budget_s, Buffer *text)
{
    const Request *request = on_demand->latest[ON_DEMAND_EXPLORATION].list.items;
    Facts facts = facts_new();
    bool is_open = ledger_begin(live->ledger, live->now, &facts, &(Identity){0});
    on_demand->has_buffers = is_open && facts.source.is_old_release;
    bool must_wait = on_demand_awaits_refresh(on_demand, live);
    if (!on_demand->explorer && is_open && !must_wait) {
        on_demand->explorer = explorer_new(&request->exploration, live->policy);
        explorer_take_out_buffers(on_demand->explorer, loaded_snapshot(live));
    }
    Explorer *explorer = on_demand->explorer;
    bool has_read =
        is_open && !must_wait &&
        explorer_read(explorer, live->ledger, &facts, MIN(budget_s, LONGEST_TRANSACTION_S), text);
    ledger_end(live->ledger);
    facts_free(&facts);
    if (!has_read)
        return (Lookup){.is_loading = must_wait};
    Lookup found = {.is_loading = !explorer_is_whole(explorer),
                    .progress = explorer_progress(explorer)};
    if (!found.is_loading || isfinite(budget_s))
        found.snapshot = explorer_answer(explorer, text);
    return found;
}

Trouble on_demand_serve(OnDemandReads *on_demand, const Watcher *live, Window window,
                        double budget_s, SourceState *state)
{
    OnDemandKind kind = first_pending(on_demand);
    Buffer text = {0};
    PastRead read = {.window = window, .budget_s = budget_s};
    Lookup found = kind == ON_DEMAND_EXPLORATION
                       ? explore(on_demand, live, budget_s, &text)
                       : run_on_demand(on_demand, kind, live, read, &text);
    Trouble trouble = ledger_trouble(live->ledger);
    if (trouble && kind == ON_DEMAND_INCIDENTS)
        incident_reader_free(&on_demand->incidents);
    if (trouble && kind == ON_DEMAND_PAST)
        past_forget(&on_demand->past);
    if (trouble)
        snapshot_release(found.snapshot);
    else
        answer(on_demand, kind, found, buffer_text(&text), state);
    buffer_free(&text);
    return trouble;
}

void on_demand_fail(OnDemandReads *on_demand, SourceState *state)
{
    for (OnDemandKind kind = 0; kind < ON_DEMAND_COUNT; kind++)
        if (on_demand->is_pending[kind])
            answer(on_demand, kind, (Lookup){0},
                   kind == ON_DEMAND_MESSAGE ? "(the database is out of reach)" : state->cause,
                   state);
}

void on_demand_free(OnDemandReads *on_demand)
{
    for (OnDemandKind kind = 0; kind < ON_DEMAND_COUNT; kind++)
        requests_free(&on_demand->latest[kind]);
    past_forget(&on_demand->past);
    incident_reader_free(&on_demand->incidents);
    forget_search(on_demand);
    forget_exploration(on_demand);
}

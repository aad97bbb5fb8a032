#include "source/errands.h"

#include <stdio.h>

#include "base/format.h"
#include "ledger/read_job.h"
#include "ledger/read_jobs.h"

static const RequestKind REQUEST_OF[ERRAND_COUNT] = {
    [ERRAND_MESSAGE] = REQUEST_ERROR_MESSAGE,
    [ERRAND_JOB] = REQUEST_JOB,
    [ERRAND_JOBS] = REQUEST_JOBS,
    [ERRAND_PAST] = REQUEST_PAST,
};

void errands_accept(Errands *errands, const Request *request)
{
    for (ErrandKind kind = 0; kind < ERRAND_COUNT; kind++) {
        if (request->kind != REQUEST_OF[kind])
            continue;
        requests_free(&errands->latest[kind]);
        requests_add(&errands->latest[kind], request);
        errands->is_pending[kind] = true;
    }
    bool is_in_past = errands->latest[ERRAND_PAST].list.count > 0;
    if (request->kind == REQUEST_PAST)
        past_go_to(&errands->past, request->at);
    if (request->kind == REQUEST_WINDOW || request->kind == REQUEST_REREAD)
        errands->is_pending[ERRAND_PAST] = is_in_past;
    if (request->kind == REQUEST_REREAD)
        past_forget(&errands->past);
    if (request->kind == REQUEST_PRESENT) {
        requests_free(&errands->latest[ERRAND_PAST]);
        errands->is_pending[ERRAND_PAST] = false;
        past_forget(&errands->past);
    }
}

static ErrandKind first_pending(const Errands *errands)
{
    ErrandKind kind = 0;
    while (kind < ERRAND_COUNT && !errands->is_pending[kind])
        kind++;
    return kind;
}

bool errands_are_pending(const Errands *errands)
{
    return first_pending(errands) < ERRAND_COUNT;
}

/* It takes the snapshot. */
static void answer(Errands *errands, ErrandKind kind, Lookup found, const char *text, News *news)
{
    const Request *request = errands->latest[kind].list.items;
    errands->is_pending[kind] = kind == ERRAND_PAST && found.snapshot && errands->past.is_loading;
    if (kind == ERRAND_MESSAGE) {
        news->job_id = label_printf("%s", request->text);
        snprintf(news->job_message, sizeof news->job_message, "%s", text);
        return;
    }
    Lookup *const places[ERRAND_COUNT] = {
        [ERRAND_JOB] = &news->job, [ERRAND_JOBS] = &news->jobs, [ERRAND_PAST] = &news->past};
    found.serial = request->serial;
    snprintf(found.text, sizeof found.text, "%s", text);
    snapshot_release(places[kind]->snapshot);
    *places[kind] = found;
}

static Lookup read_of_jobs(Ledger *ledger, ErrandKind kind, const Request *request, Buffer *text)
{
    Lookup found = {0};
    if (kind == ERRAND_MESSAGE)
        ledger_read_error_message(ledger, request->text, text);
    else if (kind == ERRAND_JOB)
        found.snapshot = ledger_read_job(ledger, request->text, text);
    else
        found.snapshot =
            ledger_read_jobs(ledger, &request->jobs, &found.next, &found.has_more, text);
    return found;
}

static Lookup run_errand(Errands *errands, ErrandKind kind, const Watcher *live, PastRead read,
                         Buffer *text)
{
    const Request *request = errands->latest[kind].list.items;
    Lookup found = {0};
    Facts facts = facts_new();
    Identity identity = {0};
    bool is_open = ledger_begin(live->ledger, live->now, &facts, &identity);
    if (is_open && kind == ERRAND_PAST) {
        read.database = identity.database;
        found.snapshot = past_read(&errands->past, live, &facts, read, text);
    } else {
        if (is_open)
            found = read_of_jobs(live->ledger, kind, request, text);
        ledger_end(live->ledger);
    }
    if (found.snapshot && facts.source.missing_grants)
        buffer_printf(text, "%sThis role has no grant on %s.", text->size ? " " : "",
                      facts.source.missing_grants);
    facts_free(&facts);
    return found;
}

Trouble errands_serve(Errands *errands, const Watcher *live, Window window, double budget_s,
                      News *news)
{
    ErrandKind kind = first_pending(errands);
    Buffer text = {0};
    Lookup found =
        run_errand(errands, kind, live, (PastRead){.window = window, .budget_s = budget_s}, &text);
    Trouble trouble = ledger_trouble(live->ledger);
    if (trouble && kind == ERRAND_PAST)
        past_forget(&errands->past);
    if (trouble)
        snapshot_release(found.snapshot);
    else
        answer(errands, kind, found, buffer_text(&text), news);
    buffer_free(&text);
    return trouble;
}

void errands_fail(Errands *errands, News *news)
{
    for (ErrandKind kind = 0; kind < ERRAND_COUNT; kind++)
        if (errands->is_pending[kind])
            answer(errands, kind, (Lookup){0},
                   kind == ERRAND_MESSAGE ? "(the database is out of reach)" : news->cause, news);
}

void errands_free(Errands *errands)
{
    for (ErrandKind kind = 0; kind < ERRAND_COUNT; kind++)
        requests_free(&errands->latest[kind]);
    past_forget(&errands->past);
}

#include "source/past.h"

#include <math.h>

#include "base/format.h"
#include "history/chart.h"
#include "history/rewind.h"
#include "ledger/read_backlog.h"
#include "ledger/read_past.h"
#include "model/limit.h"
#include "rules/judge.h"
#include "source/catch_up.h"

/* One statement reads no more finishes than an hour's, unless that would take too many. */
enum { MOST_STRETCHES = 1000, STRETCHES_PER_TRIP = 8 };

static void drop_facts(PastReader *past)
{
    facts_free(&past->facts);
    ARRAY_FREE(past->unread);
    timeline_release(past->steps);
    past->steps = NULL;
    past->has_facts = past->is_loading = false;
}

void past_frame(PastReader *past, Moment moment, SpanChoice frame)
{
    drop_facts(past);
    past->moment = moment;
    past->frame = frame;
}

void past_go_to(PastReader *past, Moment moment)
{
    past_frame(past, moment, (SpanChoice){0});
}

void past_forget(PastReader *past)
{
    drop_facts(past);
    history_forget(&past->history);
    past->has_history = false;
}

static bool is_within_history(PastReader *past, Ledger *ledger, Instant at, Instant now,
                              Buffer *error)
{
    if (at > now)
        return fail(error, "%s is in the future: the database's time is %s",
                    instant_to_date(at).text, instant_to_date(now).text);
    PastStart start = ledger_read_past_start(ledger, at + 1);
    if (start.failure)
        fail(error, "cannot read the past: %s", start.failure);
    else if (!start.has_finished_jobs && start.first_job_at == INSTANT_NONE)
        fail(error, "%s is before the history: the ledger holds no job", instant_to_date(at).text);
    else if (!start.has_finished_jobs && at < start.first_job_at)
        fail(error, "%s is before the history, which begins at %s", instant_to_date(at).text,
             instant_to_date(start.first_job_at).text);
    free(start.failure);
    past->has_finished_jobs = start.has_finished_jobs;
    return error->size == 0;
}

static void plan_stretches(PastReader *past, const History *live, Instant at, Instant now)
{
    FinishSpans spans = history_spans_open_at(live, at, !past->facts.source.is_old_release);
    int64_t step = MAX(HOUR, (now - at) / MOST_STRETCHES);
    for (size_t i = 0; i < spans.count; i++) {
        Instant from = MAX(spans.bounds[2 * i], at + 1);
        Instant to = spans.bounds[2 * i + 1];
        for (; from + step < MIN(to, now); from += step)
            ARRAY_PUSH(past->unread, (Stretch){.from = from, .to = from + step});
        if (from < to)
            ARRAY_PUSH(past->unread, (Stretch){.from = from, .to = to});
    }
}

static bool resolve_frame(PastReader *past, Window window, Instant now, Instant *at, Buffer *error)
{
    Span span;
    if (!past->frame.has_from && !past->frame.has_to)
        return true;
    if (!span_resolve(past->frame, window, now, &span, error))
        return false;
    past->frame = span_choice_of(span);
    past->steps = timeline_between(span.from, span.to);
    *at = span.to;
    return true;
}

/* A relative moment becomes an instant, so that it stays put when the window changes. */
static bool start(PastReader *past, const Watcher *live, const Facts *present, Window window,
                  Buffer *error)
{
    Instant at = moment_resolve(past->moment, present->now);
    drop_facts(past);
    if (!resolve_frame(past, window, present->now, &at, error) ||
        !is_within_history(past, live->ledger, at, present->now, error))
        return false;
    past->moment = (Moment){.kind = MOMENT_INSTANT, .amount = at};
    past->window = window;
    past->has_facts = true;
    Facts *facts = &past->facts;
    *facts = facts_new();
    facts->is_past = true;
    facts->errors[PART_BUSY] = "the ledger keeps no past workers";
    facts->now = facts->heard_at = at;
    facts->source.host = arena_string(&facts->arena, present->source.host);
    facts->source.database = arena_string(&facts->arena, present->source.database);
    facts->source.schema = present->source.schema;
    facts->source.standby = present->source.standby;
    facts->source.is_old_release = present->source.is_old_release;
    facts->source.counts_deferrals = present->source.counts_deferrals;
    if (!past->has_history)
        past->history = history_new(live->history.exact_limit);
    past->has_history = true;
    history_rewind(&past->history, &live->history, at,
                   &(Needs){.back_to = past->steps ? past->steps->start : 0, .widest = window});
    plan_stretches(past, &live->history, at, present->now);
    if (at >= live->first_open_at)
        ledger_read_backlog(live->ledger, facts);
    ledger_read_past_open(live->ledger, window, past->steps, facts);
    return true;
}

/* The newest go first, with the open jobs: one that finishes before the next call is then met once.
 */
static void read_stretches(PastReader *past, Ledger *ledger, double until)
{
    do {
        for (int i = 0; i < STRETCHES_PER_TRIP && past->unread.count > 0; i++) {
            const Stretch *stretch = &past->unread.items[--past->unread.count];
            ledger_read_past_finished(ledger, stretch->from, stretch->to, past->steps,
                                      &past->facts);
        }
        ledger_send(ledger);
        if (past->facts.errors[PART_WAITING])
            past->unread.count = 0;
    } while (past->unread.count > 0 && ledger_server_seconds(ledger) < until);
}

static Timeline *chart_frame(const PastReader *past, const Facts *facts)
{
    OpenJobList open = {0};
    EACH (const WaitingGroup, group, facts->waiting)
        if (group->state == WAITING_DUE && group->delay != DELAY_BLOCKED)
            ARRAY_PUSH(open, (OpenJobs){group->queue, group->actor, group->first_scheduled_at,
                                        group->last_scheduled_at, INSTANT_NONE,
                                        (int64_t)group->count, false});
    EACH (const RunningJob, job, facts->running)
        if (job->scheduled_at != INSTANT_NONE && !job->is_flow_root)
            ARRAY_PUSH(open, (OpenJobs){job->queue, job->actor, job->scheduled_at,
                                        job->scheduled_at, job->started_at, 1, false});
    Timeline *timeline =
        chart_fill(&past->history, timeline_between(past->frame.from.amount, facts->now),
                   facts->errors[PART_WAITING] ? NULL : &open);
    ARRAY_FREE(open);
    return timeline;
}

static Snapshot *judge(PastReader *past, const Watcher *live)
{
    const Policy *policy = live->policy;
    Facts facts = past->facts;
    facts.occasional = &facts;
    if (past->unread.count > 0) {
        facts.errors[PART_WAITING] = "still being read";
        facts.waiting.count = facts.running.count = 0;
    }
    facts.errors[PART_BUSY] = NULL; /* unknown, which is no failure */
    facts.errors[PART_RUNNING] = facts.errors[PART_WAITING];
    Baselines baselines = {0};
    baselines_update(&baselines, &past->history);
    Inputs inputs = {
        .facts = &facts, .history = &past->history, .baselines = &baselines, .policy = policy};
    Snapshot *snapshot = judge_window(&inputs, NULL, past->window);
    if (!past->history.needs.long_baseline && baselines_are_too_short(&baselines, &facts, policy)) {
        Needs needs = {.widest = past->window, .long_baseline = true};
        history_rewind(&past->history, &live->history, facts.now, &needs);
        past->is_loading = true;
    }
    baselines_free(&baselines);
    if (past->steps) {
        timeline_release(snapshot->timeline);
        snapshot->timeline = chart_frame(past, &facts);
    }
    limit_rows(snapshot, policy->row_limit);
    return snapshot;
}

Snapshot *past_read(PastReader *past, const Watcher *live, const Facts *present, PastRead read,
                    Buffer *text)
{
    Ledger *ledger = live->ledger;
    if (read.database != past->database)
        past_forget(past);
    past->database = read.database;
    if ((!past->has_facts || past->window != read.window) &&
        !start(past, live, present, read.window, text)) {
        ledger_end(ledger);
        return NULL;
    }
    read_stretches(past, ledger, ledger_server_seconds(ledger) + read.budget_s);
    CatchUp *catch_up = catch_up_begin(ledger, &past->history, read.budget_s, &past->facts);
    ledger_end(ledger);
    past->is_loading = catch_up_finish(catch_up) || past->unread.count > 0;
    if (ledger_trouble(ledger))
        return NULL;
    buffer_add(text, "Exact for jobs that ran once; retries and snoozes rewrite a job's times. "
                     "Workers, caps, schedules and armed jobs are not known.");
    if (!past->has_finished_jobs)
        buffer_add(text,
                   " No job in the ledger had finished by then, so older ones may have expired.");
    return judge(past, live);
}

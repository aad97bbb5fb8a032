#include "rules/kinds.h"

#include "rules/failures.h"

/* By then the jobs have been retried, and only whoever looks for the reason still cares. */
#define SWEPT_WARNING_S 180

/* A worker that is shutting down stops its heartbeat first, and then ends or cancels its jobs. */
static bool is_shutting_down(const RuleContext *context, const WorkerNotes *notes)
{
    const Policy *policy = context->builder->policy;
    if (context->worker->heartbeat_age_s > 2 * policy->liveness_s)
        return false;
    EACH (const RunningJob *const, job, notes->running)
        if ((*job)->cancelling && (*job)->cancel_requested_at == INSTANT_NONE)
            return true;
    return seconds_between(context->worker->last_seen_at, notes->last_attempt_ended_at) >
           overdue_heartbeat_s(policy);
}

static void test(const RuleContext *context)
{
    const Builder *builder = context->builder;
    const WorkerRow *worker = context->worker;
    const WorkerNotes *notes = worker_notes(builder, worker->row.key);
    if (worker->live == FLAG_YES || notes->running.count == 0)
        return;
    JobCount held = {0};
    FindingDraft draft = {
        .severity = SEVERITY_WARNING,
        .since = worker->last_seen_at,
        .jobs = &held,
        .host = worker->hostname,
        .action = "restart it, and read its log; its jobs return when their leases run out"};
    EACH (const RunningJob *const, job, notes->running) {
        job_count_add_from(builder, &held, (*job)->queue, 1, (*job)->started_at);
        name_job(&draft, (*job)->id);
    }
    EACH (const char *const, queue, worker->queues)
        if (*queue && snapshot_find(builder->snapshot, TABLE_QUEUES, *queue))
            job_count_add_from(builder, &held, *queue, 0, INSTANT_NONE);
    if (is_shutting_down(context, notes)) {
        draft.severity = SEVERITY_INFO;
        draft.action = "wait: it seems to be shutting down";
    }
    raise_finding(context, draft, "silent for %s, %s at risk",
                  format_duration(worker->heartbeat_age_s).text,
                  format_quantity(held.count, "job").text);
}

/* Attempts that the sweep ended. A job that ended with its attempt is lost, not at risk. */
static Instant gather_swept_jobs(const Builder *builder, JobCount *swept, FindingDraft *draft)
{
    Instant last = INSTANT_NONE;
    EACH_ROW (const Row, actor, builder->snapshot, TABLE_ACTORS) {
        const ActorNotes *notes = actor_notes(builder, actor->key);
        if (notes->recent_failures.count == 0)
            continue;
        EACH (const Attempt *const, each, notes->tries) {
            const Attempt *attempt = *each;
            if (attempt->ending != ENDED_CRASHED || attempt->job_is_finished ||
                worker_of_attempt(builder, attempt))
                continue;
            job_count_add_from(builder, swept, attempt->queue, attempt->count,
                               attempt->finished_at);
            name_job(draft, uuid_to_text(&attempt->job).text);
            last = instant_later(last, attempt->finished_at);
        }
    }
    return last;
}

static void raise_swept(const RuleContext *context, FindingDraft draft, Instant at, double jobs)
{
    double ago_s = MAX(seconds_between(at, context->builder->now), 0);
    draft.since = at;
    draft.severity = ago_s <= SWEPT_WARNING_S ? SEVERITY_WARNING : SEVERITY_INFO;
    draft.action = "find why it died, and replace it; its jobs run again";
    raise_finding(context, draft, "died with %s at risk, swept %s ago",
                  format_quantity(jobs, "job").text, format_duration(ago_s).text);
}

static void test_once(const RuleContext *context)
{
    const Builder *builder = context->builder;
    JobCount swept = {0};
    FindingDraft draft = {.jobs = &swept};
    Instant last = gather_swept_jobs(builder, &swept, &draft);
    if (swept.count == 0)
        return;
    EACH (const MapEntry, entry, context->known_workers->workers.entries) {
        const KnownWorker *worker = entry->record;
        if (!worker->died || worker->jobs == 0 || worker->left_at < builder->now - RECENT_SPAN)
            continue;
        draft.subject = worker_name(&builder->snapshot->arena, worker->hostname, worker->pid);
        draft.subject_id = worker->id;
        draft.host = worker->hostname;
        raise_swept(context, draft, worker->left_at, worker->jobs);
    }
    if (draft.subject)
        return;
    /* The sweep takes the worker's id from its attempts, so only a watcher knows the host. */
    draft.subject = draft.subject_id = "a swept worker";
    raise_swept(context, draft, last, swept.count);
}

const Rule rule_worker_lost = {
    .name = "worker_lost",
    .mark = "LOST",
    .meaning = "A worker went silent, or was swept, while it held jobs.",
    .subjects = TABLE_WORKERS,
    .needs = NEEDS(WORKERS) | NEEDS(RUNNING),
    .rises = true,
    .explains = {{.effect = &rule_worker_lost, .common = SAME_FLEET, .only_if = is_on_same_host},
                 {.effect = &rule_unserved, .common = SAME_QUEUE},
                 {.effect = &rule_expired_lease, .common = SAME_QUEUE},
                 {.effect = &rule_stuck_cancel, .common = SAME_QUEUE, .only_if = holds_the_slots},

                 SLOTS_ARE_TAKEN(SAME_QUEUE, holds_the_slots),
                 {.effect = &rule_failure_storm,
                  .common = SAME_QUEUE,
                  .only_if = fails_by_crashing},
                 {.effect = &rule_jobs_lost, .common = SAME_QUEUE, .only_if = fails_by_crashing}},
    .test = test,
    .test_once = test_once,
};

#include "rules/kinds.h"

#include "rules/failures.h"

static void raise_ghost(const RuleContext *context, const char *id, const WorkerNotes *notes)
{
    const Builder *builder = context->builder;
    const KnownWorker *known = known_workers_find(context->known_workers, id);
    JobCount held = {0};
    FindingDraft draft = {.severity = SEVERITY_CRITICAL, .jobs = &held, .subject_id = id};
    draft.subject =
        known ? worker_name(&builder->snapshot->arena, known->hostname, known->pid) : id;
    bool renews_leases = false;
    EACH (const RunningJob *const, job, notes->running) {
        job_count_add_from(builder, &held, (*job)->queue, 1, (*job)->started_at);
        name_job(&draft, (*job)->id);
        renews_leases |= (*job)->lease_expires_at > builder->facts->heard_at &&
                         !(seconds_between((*job)->heartbeat_at, builder->facts->heard_at) >
                           builder->policy->liveness_s);
    }
    draft.since = known ? known->left_at : held.oldest;
    draft.action = renews_leases
                       ? "kill that process, then free its jobs; starting workers may not help"
                       : "free its jobs; starting workers may not help";
    draft.command = command_free_jobs(builder->snapshot, &builder->snapshot->arena);
    raise_finding(context, draft, "%s locked by a worker that has no row, oldest %s, %s",
                  format_quantity(held.count, "running job").text,
                  job_count_age(context, &held).text,
                  renews_leases ? "it still renews their leases" : "it is gone");
}

/* An application may drive a workflow itself, under an id that was never a worker's. */
static bool is_driver(const WorkerNotes *notes)
{
    EACH (const RunningJob *const, job, notes->running)
        if (!(*job)->is_step)
            return false;
    return true;
}

static void test_once(const RuleContext *context)
{
    EACH (const MapEntry, entry, context->builder->worker_notes.entries)
        if (!snapshot_find(context->builder->snapshot, TABLE_WORKERS, entry->key) &&
            !is_driver(entry->record))
            raise_ghost(context, entry->key, entry->record);
}

const Rule rule_ghost_worker = {
    .name = "ghost_worker",
    .mark = "GHOST",
    .meaning = "Running jobs are locked by a worker that has no row.",
    .subjects = TABLE_WORKERS,
    .needs = NEEDS(WORKERS) | NEEDS(RUNNING),
    .explains = {{.effect = &rule_jobs_lost, .common = SAME_QUEUE},
                 {.effect = &rule_failure_storm,
                  .common = SAME_QUEUE,
                  .only_if = fails_by_crashing},

                 {.effect = &rule_ghost_worker, .common = SAME_FLEET},
                 {.effect = &rule_no_leader, .common = SAME_FLEET},
                 {.effect = &rule_worker_restarts, .common = SAME_FLEET},
                 {.effect = &rule_worker_lost, .common = SAME_FLEET},
                 {.effect = &rule_unserved, .common = SAME_QUEUE},
                 {.effect = &rule_expired_lease, .common = SAME_QUEUE},
                 {.effect = &rule_stuck_cancel, .common = SAME_QUEUE},

                 SLOTS_ARE_TAKEN(SAME_QUEUE, holds_the_slots)},
    .test_once = test_once,
};

#include "rules/kinds.h"

#include "rules/failures.h"

static void raise_ghost(const Trial *trial, const char *id, const WorkerNotes *notes)
{
    Builder *builder = trial->builder;
    const KnownWorker *known = roster_find(trial->roster, id);
    Pile held = {0};
    Claim claim = {.severity = SEVERITY_CRITICAL, .jobs = &held, .subject_id = id};
    claim.subject =
        known ? worker_name(&builder->snapshot->arena, known->hostname, known->pid) : id;
    bool renews_leases = false;
    EACH (const RunningJob *const, job, notes->running) {
        pile_add_from(builder, &held, queue_row(builder, (*job)->queue), 1, (*job)->started_at);
        name_job(&claim, (*job)->id);
        renews_leases |= (*job)->lease_expires_at > builder->facts->heard_at &&
                         !(seconds_between((*job)->heartbeat_at, builder->facts->heard_at) >
                           builder->policy->liveness_s);
    }
    claim.since = known ? known->left_at : held.oldest;
    claim.action = renews_leases
                       ? "kill that process, then free its jobs; starting workers may not help"
                       : "free its jobs as the runbook shows; starting workers may not help";
    raise_finding(trial, claim, "%s locked by a worker that has no row, oldest %s, %s",
                  format_quantity(held.count, "running job").text, pile_age(trial, &held).text,
                  renews_leases ? "it still renews their leases" : "it is gone");
}

static void test_once(const Trial *trial)
{
    EACH (const MapEntry, entry, trial->builder->worker_notes.entries)
        if (!snapshot_find(trial->builder->snapshot, TABLE_WORKERS, entry->key))
            raise_ghost(trial, entry->key, entry->record);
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

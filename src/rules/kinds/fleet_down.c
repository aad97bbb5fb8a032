#include "rules/kinds.h"

#include "history/sampling.h"
#include "rules/cap_edit.h"
#include "rules/usual.h"

/* The last heartbeat, or the last job that a worker finished. */
static Instant last_sign_of_life(const Builder *builder)
{
    Instant last = INSTANT_NONE;
    EACH_ROW (const WorkerRow, worker, builder->snapshot, TABLE_WORKERS)
        last = instant_later(last, worker->last_seen_at);
    EACH (Group *const, group, builder->last_hour.groups) {
        const Totals *totals = &(*group)->totals;
        if (totals->outcomes[OUTCOME_SUCCEEDED] > 0)
            last = instant_later(last, totals->last_succeeded_at);
        if (totals_failures(totals) > 0)
            last = instant_later(last, totals->last_failed_at);
    }
    return last;
}

/* Jobs that are due in just one queue are that queue's finding, and a pause is deliberate. */
static bool has_work(const RuleContext *context)
{
    const Builder *builder = context->builder;
    EACH (const WaitingGroup, group, builder->facts->waiting)
        if ((group->state != WAITING_DUE || group->delay == DELAY_BLOCKED) &&
            !actor_is_paused(snapshot_find(builder->snapshot, TABLE_ACTORS, group->actor)))
            return true;
    EACH (const ScheduleFact, schedule, builder->facts->schedules)
        if (schedule->enabled)
            return true;
    int queues_with_due_jobs = 0;
    EACH_ROW (const Row, queue, builder->snapshot, TABLE_QUEUES)
        queues_with_due_jobs += queue_notes(builder, queue->key)->claimable.count > 0;
    return context->fleet->running > 0 || queues_with_due_jobs > 1;
}

/* At this time of day. */
static bool ran_yesterday(const Builder *builder)
{
    Instant then = builder->now - DAY;
    EACH (const MapEntry, entry, builder->baselines->actors.entries)
        EACH (const BaselineStep, step, ((const Baseline *)entry->record)->steps)
            if (step->succeeded > 0 && step->to > then - SAMPLE_MARGIN &&
                step->from < then + SAMPLE_MARGIN)
                return true;
    return false;
}

/* Each queue usually waits for a worker to start, and nothing needs a leader or has lost its
 * worker. */
static bool scales_to_zero(const RuleContext *context)
{
    const Builder *builder = context->builder;
    bool has_queue = false;
    EACH (const ScheduleFact, schedule, builder->facts->schedules)
        if (schedule->enabled)
            return false;
    EACH_ROW (const Row, queue, builder->snapshot, TABLE_QUEUES) {
        const QueueNotes *notes = queue_notes(builder, queue->key);
        bool is_used = baseline_of_queue(builder->baselines, queue->key)->state != BASELINE_NEW;
        double wait_s =
            notes->claimable.count > 0 ? seconds_between(notes->claimable.oldest, builder->now) : 0;
        if (notes->overdue_armed.count > 0 ||
            ((is_used || wait_s > 0) && !cold_start_is_usual(builder, queue->key, wait_s)))
            return false;
        has_queue |= is_used;
    }
    return has_queue && context->fleet->running == 0;
}

static void advise(const RuleContext *context, FindingDraft *draft)
{
    const Builder *builder = context->builder;
    draft->action = "start workers: the fleet has none";
    EACH_ROW (const WorkerRow, worker, builder->snapshot, TABLE_WORKERS)
        if (worker->stillborn == FLAG_YES)
            draft->action = rule_printf(
                context, "read the log on %s: its workers die as they start", worker->hostname);
    blame_cap_edit(context, NULL, draft);
    EACH (const RunningJob, job, builder->facts->running) {
        if (!job->worker_id || snapshot_find(builder->snapshot, TABLE_WORKERS, job->worker_id))
            continue;
        name_job(draft, job->id);
    }
    if (draft->job_count == 0)
        return;
    draft->action =
        "free the jobs that a swept worker holds, then start workers: they may die until then";
    draft->command = command_free_jobs(builder->snapshot, &builder->snapshot->arena);
}

static void test(const RuleContext *context)
{
    const FleetRow *fleet = context->fleet;
    if (fleet->live_workers > 0)
        return;
    Instant last = last_sign_of_life(context->builder);
    if (last == INSTANT_NONE && !ran_yesterday(context->builder) && !has_work(context)) {
        if (!context->builder->history->sampling.is_decided)
            cannot_tell(context, "earlier days have not been read yet");
        return;
    }
    /* A restart of the whole fleet passes through here. */
    double silent_s = seconds_between(last, context->builder->facts->heard_at);
    FindingDraft draft = {.severity = silent_s < context->builder->policy->liveness_s
                                          ? SEVERITY_WARNING
                                          : SEVERITY_CRITICAL,
                          .since = last,
                          .is_as_usual = scales_to_zero(context)};
    advise(context, &draft);
    raise_finding(context, draft, "no live worker%s%s, %s due, %s running",
                  isnan(silent_s) ? "" : " for ",
                  isnan(silent_s) ? "" : format_duration(MAX(silent_s, 0)).text,
                  format_count(fleet->due).text, format_count(fleet->running).text);
}

const Rule rule_fleet_down = {
    .name = "fleet_down",
    .mark = "DOWN",
    .meaning = "No worker is live, though some lately were or there is work.",
    .subjects = TABLE_FLEET,
    .needs = NEEDS(WORKERS),
    .rises = true,
    .explains = {{.effect = &rule_rate_limited, .common = SAME_FLEET},
                 {.effect = &rule_ghost_worker, .common = SAME_FLEET},
                 {.effect = &rule_worker_restarts, .common = SAME_FLEET},
                 {.effect = &rule_worker_lost, .common = SAME_FLEET},
                 {.effect = &rule_unserved, .common = SAME_FLEET},
                 {.effect = &rule_expired_lease, .common = SAME_FLEET},
                 {.effect = &rule_promotion_stalled, .common = SAME_FLEET},

                 {.effect = &rule_stuck_cancel, .common = SAME_FLEET},
                 {.effect = &rule_hung_job, .common = SAME_FLEET},

                 {.effect = &rule_snooze_loop, .common = SAME_FLEET},
                 {.effect = &rule_runaway_cron, .common = SAME_FLEET},
                 {.effect = &rule_cron_lag, .common = SAME_FLEET},
                 {.effect = &rule_arrivals_stopped, .common = SAME_FLEET},
                 {.effect = &rule_jobs_lost, .common = SAME_FLEET},
                 {.effect = &rule_overprovisioned, .common = SAME_FLEET},
                 SLOTS_ARE_TAKEN(SAME_FLEET, NULL),
                 {.effect = &rule_cron_failing, .common = SAME_FLEET, .only_if = is_only_late}},
    .test = test,
};

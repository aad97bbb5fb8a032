#include "analysis/objectives.h"

#include <math.h>

#include "analysis/steps.h"

static double count_above(const Distribution *waits, double seconds)
{
    /* Samples are whole microseconds, and a wait of exactly the limit is in time. */
    return (double)waits->count - distribution_count_below(waits, seconds + 0.5 / SECOND);
}

LateCounts count_late_finished(const History *history, const Policy *policy, Instant from,
                               Instant to)
{
    Tally tally = history_totals(history, from, to, BY_QUEUE | WITH_WAITS | WITHOUT_ROOTS);
    LateCounts counts = {.is_whole = tally.whole};
    EACH (Group *const, group, tally.groups) {
        const char *queue = (*group)->series.queue;
        const Totals *totals = &(*group)->totals;
        double limit_s = policy_objective(policy, queue).start_within_s;
        *(Lateness *)map_obtain_text(&counts.by_queue, queue, sizeof(Lateness)) =
            (Lateness){.jobs = (double)totals_finished(totals),
                       .late = count_above(&totals->waits, limit_s) +
                               count_above(&totals->unstarted_waits, limit_s)};
    }
    tally_free(&tally);
    return counts;
}

/* The ledger parts groups at each limit. Where it could not, their jobs count as evenly spread. */
static double late_in_group(const WaitingGroup *group, Instant now, double limit_s)
{
    double longest_s = seconds_between(group->first_scheduled_at, now);
    double shortest_s = seconds_between(group->last_scheduled_at, now);
    if (!(longest_s > limit_s))
        return 0;
    if (shortest_s > limit_s)
        return group->count;
    return fmax(ceil((group->count - 1) * (longest_s - limit_s) / (longest_s - shortest_s)), 1);
}

void count_late_open(LateCounts *counts, const Facts *facts, const Policy *policy,
                     Instant started_from)
{
    EACH (const RunningJob, job, facts->running) {
        Instant started_at = job->started_at == INSTANT_NONE ? facts->now : job->started_at;
        if (job->is_flow_root || started_at < started_from)
            continue;
        Lateness *lateness = map_obtain_text(&counts->by_queue, job->queue, sizeof *lateness);
        lateness->jobs++;
        lateness->late += seconds_between(job->scheduled_at, started_at) >
                          policy_objective(policy, job->queue).start_within_s;
    }
    EACH (const WaitingGroup, group, facts->waiting) {
        if (group->state != WAITING_DUE || group->delay == DELAY_BLOCKED)
            continue;
        Lateness *lateness = map_obtain_text(&counts->by_queue, group->queue, sizeof *lateness);
        if (lateness->waiting == 0 || group->first_scheduled_at < lateness->oldest_due_at)
            lateness->oldest_due_at = group->first_scheduled_at;
        lateness->jobs += group->count;
        lateness->waiting += group->count;
        lateness->late +=
            late_in_group(group, facts->now, policy_objective(policy, group->queue).start_within_s);
    }
}

double burn_rate_of(const Lateness *lateness, Objective objective)
{
    return ratio_of(lateness->late, lateness->jobs * (1 - objective.share));
}

static void copy_clean_waits(ObjectiveRow *row, Builder *builder)
{
    const char *key =
        arena_printf(&builder->queue_notes.arena, "%s" KEY_SEPARATOR "clean", row->row.key);
    const WaitRow *waits = snapshot_find(builder->snapshot, TABLE_WAITS, key);
    if (!waits)
        return;
    row->p50_wait_s = waits->p50_wait_s;
    row->p95_wait_s = waits->p95_wait_s;
    row->max_wait_s = waits->max_wait_s;
}

static void add_row(Builder *builder, const char *queue, const Lateness *lateness)
{
    ObjectiveRow *row = snapshot_obtain(builder->snapshot, TABLE_OBJECTIVES, queue, &(bool){false});
    Objective objective = policy_objective(builder->policy, queue);
    row->row.queue = row->row.key;
    row->start_within_s = objective.start_within_s;
    row->objective = objective.share;
    row->waiting = builder_zero(builder, NEEDS(WAITING)) + lateness->waiting;
    if (row->waiting > 0)
        row->oldest_waiting_s = seconds_between(lateness->oldest_due_at, builder->now);
    copy_clean_waits(row, builder);
    if (!builder_has(builder, NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(FINISHED)))
        return;
    row->jobs = lateness->jobs;
    row->late = lateness->late;
    row->attainment = 1 - ratio_of(lateness->late, lateness->jobs);
    row->burn_rate = burn_rate_of(lateness, objective);
    if (lateness->jobs == 0)
        return;
    /* The share is not exact in binary, which must not leave a trace of a spent budget. */
    row->budget_left = row->burn_rate < 1 - 1e-9 ? 1 - row->burn_rate : 0;
}

void build_objectives(Builder *builder)
{
    LateCounts counts = {0};
    if (!builder->facts->errors[PART_FINISHED])
        counts = count_late_finished(builder->history, builder->policy, builder->window_start,
                                     INSTANT_FUTURE);
    count_late_open(&counts, builder->facts, builder->policy, INSTANT_PAST);
    EACH_ROW (const Row, queue, builder->snapshot, TABLE_QUEUES)
        add_row(builder, queue->key,
                map_obtain_text(&counts.by_queue, queue->key, sizeof(Lateness)));
    map_free(&counts.by_queue);
}

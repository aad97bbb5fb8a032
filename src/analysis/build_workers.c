/* The workers as they are now, what they add to their queues, and the leader. */
#include "analysis/steps.h"

#include <math.h>

#include "base/text.h"
#include "model/release.h"

static Texts keep_queues(Builder *builder, const Texts *queues)
{
    const char **items = arena_allocate(&builder->snapshot->arena, queues->count * sizeof *items);
    for (size_t i = 0; i < queues->count; i++)
        items[i] = builder_keep(builder, queues->items[i]);
    return (Texts){items, queues->count};
}

static void note_old_stillborn(Builder *builder, const char *host, const WorkerFact *fact)
{
    const WorkerFact **latest =
        map_obtain_text(&builder->old_stillborn, host, sizeof(WorkerFact *));
    if (!*latest || fact->started_at > (*latest)->started_at)
        *latest = fact;
}

static WorkerRow *add_worker(Builder *builder, const WorkerFact *fact)
{
    bool added = false;
    WorkerRow *worker = snapshot_obtain(builder->snapshot, TABLE_WORKERS, fact->id, &added);
    worker->worker_id = worker->row.key;
    worker->hostname = builder_keep(builder, fact->hostname);
    worker->pid = fact->pid;
    worker->label = builder_keep(builder, fact->label);
    worker->queues = keep_queues(builder, &fact->queues);
    worker->started_at = fact->started_at;
    worker->last_seen_at = fact->last_seen_at;
    worker->heartbeat_age_s = seconds_between(fact->last_seen_at, builder->now);
    worker->live = flag_of(seconds_between(fact->last_seen_at, builder->facts->heard_at) <
                           builder->policy->liveness_s);
    if (builder_has(builder, NEEDS(LEADER)))
        worker->leader = flag_of(text_equal(fact->id, builder->facts->leader.worker_id));
    WorkerNotes *notes = obtain_worker_notes(builder, fact->id);
    notes->row = worker;
    worker->running = builder_zero(builder, NEEDS(RUNNING)) + (double)notes->running.count;
    worker->is_old = flag_of(worker_is_old(fact));
    worker->slots = slots_of_worker(builder->policy, fact);
    *(WorkerNotes **)map_obtain(&builder->workers_by_hash, &fact->hash, sizeof fact->hash,
                                sizeof(WorkerNotes *)) = notes;
    worker->stillborn = flag_of(worker_has_never_beaten(worker) &&
                                seconds_between(fact->started_at, builder->facts->heard_at) >
                                    overdue_heartbeat_s(builder->policy));
    if (worker->stillborn == FLAG_YES && worker_is_old(fact)) {
        note_old_stillborn(builder, fact->hostname, fact);
        note_old_stillborn(builder, "", fact);
    }
    if (worker->live == FLAG_NO || worker->stillborn == FLAG_YES) {
        worker->row.mark = "SILENT";
        worker->row.severity = SEVERITY_INFO;
    }
    return worker;
}

static void serve_queues(Builder *builder, const WorkerRow *worker)
{
    for (size_t i = 0; i < worker->queues.count; i++) {
        const char *queue = worker->queues.items[i];
        if (!queue)
            continue;
        queue_row(builder, queue)->live_workers++;
        QueueNotes *notes = obtain_queue_notes(builder, queue);
        notes->has_running_worker |= worker->running > 0;
        notes->newest_worker_at = MAX(notes->newest_worker_at, worker->started_at);
    }
}

static void note_silence(Builder *builder, const WorkerRow *worker)
{
    for (size_t i = 0; i < worker->queues.count; i++) {
        if (!worker->queues.items[i])
            continue;
        QueueNotes *notes = obtain_queue_notes(builder, worker->queues.items[i]);
        notes->last_heartbeat_at = MAX(notes->last_heartbeat_at, worker->last_seen_at);
    }
}

/* A row that has sent no heartbeat yet counts only on a host where no such row has died. */
static void count_live_workers(Builder *builder)
{
    Map failing_hosts = {0};
    EACH_ROW (const WorkerRow, worker, builder->snapshot, TABLE_WORKERS)
        if (worker->stillborn == FLAG_YES)
            map_obtain_text(&failing_hosts, worker->hostname, 1);
    EACH_ROW (const WorkerRow, worker, builder->snapshot, TABLE_WORKERS)
        fleet_row(builder)->live_workers +=
            worker->live == FLAG_YES &&
            !(worker_has_never_beaten(worker) && map_find_text(&failing_hosts, worker->hostname));
    map_free(&failing_hosts);
}

/* A queue runs no steps only if each of its live workers is known not to. */
static void note_who_runs_steps(Builder *builder)
{
    Map may_run = {0};
    EACH (const WorkerFact, fact, builder->facts->workers) {
        const WorkerRow *worker = snapshot_find(builder->snapshot, TABLE_WORKERS, fact->id);
        for (size_t i = 0; worker->live == FLAG_YES && i < fact->queues.count; i++) {
            const char *name = fact->queues.items[i];
            if (name && fact->runs_steps)
                queue_row(builder, name)->runs_steps = FLAG_YES;
            else if (name && !fact->refuses_steps)
                map_obtain_text(&may_run, name, 1);
        }
    }
    EACH (const RunningJob, job, builder->facts->running)
        if (job->is_step && job->lease_expires_at > builder->facts->heard_at)
            queue_row(builder, claim_queue(actor_row(builder, job->actor), job->queue, job->routed))
                ->runs_steps = FLAG_YES;
    EACH_ROW (QueueRow, queue, builder->snapshot, TABLE_QUEUES)
        if (!queue->runs_steps && queue->live_workers > 0 &&
            !map_find_text(&may_run, queue->row.key))
            queue->runs_steps = FLAG_NO;
    map_free(&may_run);
}

static void name_hosts_of_jobs(const Snapshot *snapshot)
{
    EACH_ROW (RunningRow, job, snapshot, TABLE_RUNNING) {
        const WorkerRow *worker = snapshot_find(snapshot, TABLE_WORKERS, job->worker_id);
        job->hostname = worker ? worker->hostname : NULL;
    }
}

static void describe_leader(Builder *builder)
{
    const LeaderFact *leader = &builder->facts->leader;
    FleetRow *fleet = fleet_row(builder);
    fleet->leader_seen_at = leader->last_seen_at;
    if (!builder_has(builder, NEEDS(LEADER)))
        return;
    double silent_s = seconds_between(leader->last_seen_at, builder->facts->heard_at);
    if (!leader->worker_id)
        fleet->leader_state = "none";
    else if (silent_s <= policy_value(builder->policy, &leader_silent_seconds))
        fleet->leader_state = "ok";
    else
        fleet->leader_state = "silent";
    const WorkerRow *worker = snapshot_find(builder->snapshot, TABLE_WORKERS, leader->worker_id);
    fleet->leader = worker ? worker_name(&builder->snapshot->arena, worker->hostname, worker->pid)
                           : builder_keep(builder, leader->worker_id);
}

void build_workers(Builder *builder)
{
    EACH (const WorkerFact, fact, builder->facts->workers) {
        const WorkerRow *worker = add_worker(builder, fact);
        (worker->live == FLAG_YES ? serve_queues : note_silence)(builder, worker);
    }
    count_live_workers(builder);
    note_who_runs_steps(builder);
    name_hosts_of_jobs(builder->snapshot);
    describe_leader(builder);
}

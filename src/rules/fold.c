/* One cause, one line: which finding explains which. */
#include "rules/rules.h"

typedef enum { SAME_FLEET, SAME_QUEUE, SAME_ACTOR, SAME_SUBJECT, A_QUEUE_IT_SERVES } Link;

/* The first that applies wins. */
static const struct {
    Kind consequence;
    Kind cause;
    Link link;
} FOLDS[] = {
    {KIND_PROMOTION_STALLED, KIND_NO_LEADER, SAME_FLEET},
    {KIND_EXPIRED_LEASE, KIND_NO_LEADER, SAME_FLEET},
    {KIND_CRON_FAILING, KIND_NO_LEADER, SAME_FLEET},
    {KIND_EXPIRED_LEASE, KIND_UNSERVED, SAME_QUEUE},
    {KIND_SATURATED_ACTOR, KIND_UNSERVED, SAME_QUEUE},
    {KIND_SATURATED_ACTOR, KIND_STARVED, SAME_QUEUE},
    {KIND_SATURATED_ACTOR, KIND_EXPIRED_LEASE, SAME_ACTOR},
    {KIND_SLOW_DRAIN, KIND_STARVED, SAME_QUEUE},
    {KIND_RUNAWAY_CRON, KIND_UNSERVED, SAME_QUEUE},
    {KIND_RUNAWAY_CRON, KIND_UNCONFIGURED_ACTOR, SAME_ACTOR},
    {KIND_RUNAWAY_CRON, KIND_PAUSED_ACTOR, SAME_ACTOR},
    {KIND_CRON_LAG, KIND_RUNAWAY_CRON, SAME_SUBJECT},
    {KIND_CRON_LAG, KIND_UNSERVED, SAME_QUEUE},
    {KIND_CRON_LAG, KIND_UNCONFIGURED_ACTOR, SAME_ACTOR},
    {KIND_CRON_LAG, KIND_PAUSED_ACTOR, SAME_ACTOR},
    {KIND_IDLE_WORKER, KIND_OVERPROVISIONED, A_QUEUE_IT_SERVES},
};

static Kind kind_of(const FindingRow *finding)
{
    return (Kind)(kind_named(finding->kind) - kind_info);
}

static FindingRow *linked_finding(const Builder *builder, const FindingRow *finding, Kind kind,
                                  Link link)
{
    if (link != A_QUEUE_IT_SERVES) {
        const char *const keys[] = {"", finding->row.queue, finding->row.actor,
                                    finding->subject_id};
        return find_finding(builder, kind, keys[link]);
    }
    const WorkerRow *worker = snapshot_find(builder->snapshot, TABLE_WORKERS, finding->subject_id);
    FindingRow *found = NULL;
    for (size_t i = 0; !found && i < worker->queues.count; i++)
        found = find_finding(builder, kind, worker->queues.items[i]);
    return found;
}

/* Nothing hides under a milder or a muted finding. */
static bool fold_under(FindingRow *finding, const FindingRow *cause)
{
    if (!cause || finding->cause || cause->row.severity < finding->row.severity ||
        cause->muted != finding->muted)
        return false;
    finding->cause = cause->row.key;
    return true;
}

/* A schedule's own failures are its own trouble, with or without a leader. */
static bool may_fold(const Builder *builder, const FindingRow *finding, Kind kind)
{
    if (kind != KIND_CRON_FAILING)
        return true;
    const ScheduleRow *schedule =
        snapshot_find(builder->snapshot, TABLE_SCHEDULES, finding->subject_id);
    return schedule->enabled == FLAG_YES && !(schedule->consecutive_failures > 0);
}

/* A queue's trouble is an actor's doing when that actor has most of its due jobs. */
static void fold_queue_under_actor(const Builder *builder, const FindingRow *cause, Kind kind)
{
    const ActorRow *actor = snapshot_find(builder->snapshot, TABLE_ACTORS, cause->subject_id);
    const QueueRow *queue = snapshot_find(builder->snapshot, TABLE_QUEUES, cause->row.queue);
    FindingRow *finding = find_finding(builder, kind, cause->row.queue);
    if (finding && queue && actor->due > queue->depth / 2)
        fold_under(finding, cause);
}

/* With no live worker anywhere, the worst sign of that stands for the others. */
static void fold_dead_fleet(const Builder *builder)
{
    FindingRow *first = NULL;
    EACH_ROW (FindingRow, finding, builder->snapshot, TABLE_FINDINGS) {
        Kind kind = kind_of(finding);
        bool is_sign = kind == KIND_UNSERVED || kind == KIND_PROMOTION_STALLED ||
                       kind == KIND_EXPIRED_LEASE || kind == KIND_CRON_FAILING;
        if (!is_sign || !may_fold(builder, finding, kind))
            continue;
        finding->action = "start workers: the fleet has none";
        fold_under(finding, first);
        first = first ? first : finding;
    }
}

void fold_findings(Builder *builder)
{
    Snapshot *snapshot = builder->snapshot;
    if (fleet_row(builder)->live_workers == 0)
        fold_dead_fleet(builder);
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        Kind kind = kind_of(finding);
        for (size_t i = 0; i < COUNT_OF(FOLDS); i++)
            if (FOLDS[i].consequence == kind && may_fold(builder, finding, kind))
                fold_under(finding,
                           linked_finding(builder, finding, FOLDS[i].cause, FOLDS[i].link));
        if (kind == KIND_UNCONFIGURED_ACTOR)
            fold_queue_under_actor(builder, finding, KIND_STARVED);
        if (kind == KIND_UNCONFIGURED_ACTOR || kind == KIND_SATURATED_ACTOR)
            fold_queue_under_actor(builder, finding, KIND_SLOW_DRAIN);
    }
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        const FindingRow *cause = snapshot_find(snapshot, TABLE_FINDINGS, finding->cause);
        for (; cause && cause->cause; cause = snapshot_find(snapshot, TABLE_FINDINGS, cause->cause))
            finding->cause = cause->cause;
    }
}

/* Runs the rules, then ranks the findings, folds consequences under causes and marks the rows. */
#include "insights/rules.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

double threshold(const Builder *builder, Threshold which)
{
    return builder->policy->thresholds[which];
}

double pile_age_s(const Builder *builder, const Pile *pile)
{
    return pile->count > 0 ? seconds_between(pile->oldest, builder->now) : NAN;
}

bool pile_is_held(const Builder *builder, const Pile *pile)
{
    return pile->count > 0 && seconds_between(pile->oldest, builder->facts->heard_at) >
                                  threshold(builder, THRESHOLD_HELD_SECONDS);
}

static const char *subject_name(Builder *builder, TableId table, const Row *subject)
{
    if (table == TABLE_FLEET)
        return "fleet";
    if (table == TABLE_WORKERS) {
        const WorkerRow *worker = (const WorkerRow *)subject;
        return worker_name(&builder->snapshot->arena, worker->hostname, worker->pid);
    }
    if (table == TABLE_SCHEDULES) {
        const char *name = ((const ScheduleRow *)subject)->name;
        return name && *name ? name : subject->actor;
    }
    return subject->key;
}

void raise_finding(Builder *builder, Claim claim, const char *format, ...)
{
    const KindInfo *kind = &kind_info[claim.kind];
    if (!builder_has(builder, kind->needs))
        return;
    Buffer evidence = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&evidence, format, arguments);
    va_end(arguments);

    bool added = false;
    FindingRow *finding =
        snapshot_obtain_joined(builder->snapshot, TABLE_FINDINGS,
                               (const char *const[3]){kind->name, claim.subject->key}, &added);
    finding->row.queue = claim.subject->queue;
    finding->row.actor = claim.subject->actor;
    finding->row.mark = kind->mark;
    finding->row.severity = claim.severity;
    finding->kind = kind->name;
    finding->subject = subject_name(builder, kind->subjects, claim.subject);
    finding->subject_id = claim.subject->key;
    finding->evidence = builder_keep(builder, buffer_text(&evidence));
    finding->action = claim.action;
    finding->since = instant_is_finite(claim.since) ? MIN(claim.since, builder->now) : builder->now;
    finding->held_s = seconds_between(finding->since, builder->now);
    finding->muted = flag_of(policy_mutes(builder->policy, kind->name, finding->subject) ||
                             policy_mutes(builder->policy, kind->name, finding->row.queue));
    buffer_free(&evidence);
}

FindingRow *find_finding(const Builder *builder, Kind kind, const char *subject_key)
{
    if (!subject_key)
        return NULL;
    Buffer key = {0};
    buffer_printf(&key, "%s" KEY_SEPARATOR "%s", kind_info[kind].name, subject_key);
    FindingRow *finding = snapshot_find(builder->snapshot, TABLE_FINDINGS, buffer_text(&key));
    buffer_free(&key);
    return finding;
}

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
    {KIND_CRON_LAG, KIND_RUNAWAY_CRON, SAME_SUBJECT},
    {KIND_CRON_LAG, KIND_UNSERVED, SAME_QUEUE},
    {KIND_CRON_LAG, KIND_UNCONFIGURED_ACTOR, SAME_ACTOR},
    {KIND_IDLE_WORKER, KIND_OVERPROVISIONED, A_QUEUE_IT_SERVES},
};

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

static void fold(Builder *builder)
{
    Snapshot *snapshot = builder->snapshot;
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        Kind kind = (Kind)(kind_named(finding->kind) - kind_info);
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

static int compare_worst_first(const void *a, const void *b)
{
    const FindingRow *left = *(const FindingRow *const *)a;
    const FindingRow *right = *(const FindingRow *const *)b;
    if (left->muted != right->muted)
        return left->muted == FLAG_YES ? 1 : -1;
    if (left->row.severity != right->row.severity)
        return left->row.severity > right->row.severity ? -1 : 1;
    if (left->kind != right->kind)
        return kind_named(left->kind) < kind_named(right->kind) ? -1 : 1;
    int order = strcmp(left->subject, right->subject);
    return order ? order : strcmp(left->row.key, right->row.key);
}

static void mark(Row *row, const Row *like)
{
    if (row && like && like->severity > row->severity) {
        row->mark = like->mark;
        row->severity = like->severity;
    }
}

static void mark_rows(Snapshot *snapshot)
{
    /* A queue's own findings go first, so that they name it when severities tie. */
    for (int pass = 0; pass < 2; pass++) {
        EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
            TableId subjects = kind_named(finding->kind)->subjects;
            if (finding->muted == FLAG_YES)
                continue;
            if (pass == 0)
                mark(snapshot_find(snapshot, subjects, finding->subject_id), &finding->row);
            else if (subjects == TABLE_ACTORS)
                mark(snapshot_find(snapshot, TABLE_QUEUES, finding->row.queue), &finding->row);
        }
    }
    EACH_ROW (Row, row, snapshot, TABLE_WAITS)
        mark(row, snapshot_find(snapshot, TABLE_QUEUES, row->queue));
    EACH_ROW (Row, row, snapshot, TABLE_ACTOR_WAITS)
        mark(row, snapshot_find(snapshot, TABLE_ACTORS, row->actor));
}

static void mark_failures(const Builder *builder, Row *row, double recent_failures)
{
    const FindingRow *storm =
        recent_failures > 0 ? find_finding(builder, KIND_FAILURE_STORM, row->actor) : NULL;
    if (storm && storm->muted != FLAG_YES)
        mark(row, &storm->row);
}

void judge(Builder *builder)
{
    Snapshot *snapshot = builder->snapshot;
    judge_fleet(builder);
    EACH_ROW (QueueRow, queue, snapshot, TABLE_QUEUES)
        judge_queue(builder, queue);
    EACH_ROW (const ActorRow, actor, snapshot, TABLE_ACTORS)
        judge_actor(builder, actor);
    EACH_ROW (const WorkerRow, worker, snapshot, TABLE_WORKERS)
        judge_worker(builder, worker);
    EACH_ROW (const ScheduleRow, schedule, snapshot, TABLE_SCHEDULES)
        judge_schedule(builder, schedule);

    Table *findings = &snapshot->tables[TABLE_FINDINGS];
    if (findings->rows.count > 0)
        qsort(findings->rows.items, findings->rows.count, sizeof(Row *), compare_worst_first);
    fold(builder);
    mark_rows(snapshot);
    EACH_ROW (FailureRow, row, snapshot, TABLE_FAILURES)
        mark_failures(builder, &row->row, row->recent_failures);
    EACH_ROW (ErrorRow, row, snapshot, TABLE_ERRORS)
        mark_failures(builder, &row->row, row->recent_attempts);
}

#include "rules/marks.h"

const Threshold starved_utilization = {"starved_utilization", 1,
                                       .help = "above this, a queue is starved or bursting"};

double capped_utilization(const Builder *builder, const QueueRow *queue)
{
    return ratio_of(queue_notes(builder, queue->row.key)->due_under_caps,
                    queue->effective_capacity);
}

/* More than one round of claims can take, which has not waited long enough to be a finding. */
static void mark_bursts(const Builder *builder)
{
    EACH_ROW (QueueRow, queue, builder->snapshot, TABLE_QUEUES) {
        double most = policy_value_for(builder->policy, &starved_utilization, queue->row.key, NULL);
        if (!queue->row.mark && capped_utilization(builder, queue) > most) {
            queue->row.mark = "BURST";
            queue->row.severity = SEVERITY_INFO;
        }
    }
}

static void mark(Row *row, const Row *like)
{
    if (row && like && like->severity > row->severity) {
        row->mark = like->mark;
        row->severity = like->severity;
    }
}

static void mark_rows(const Builder *builder)
{
    Snapshot *snapshot = builder->snapshot;
    /* A queue's own findings go first, so that they name it when severities tie. */
    for (int pass = 0; pass < 2; pass++) {
        EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS) {
            TableId subjects = rule_named(finding->kind)->subjects;
            if (finding->muted == FLAG_YES || !finding_marks_rows(snapshot, finding))
                continue;
            if (pass == 0)
                mark(snapshot_find(snapshot, subjects, finding->subject_id), &finding->row);
            for (size_t i = 0; pass == 1 && i < finding->queues.count; i++)
                mark(snapshot_find(snapshot, TABLE_QUEUES, finding->queues.items[i]),
                     &finding->row);
        }
    }
    mark_bursts(builder);
    EACH_ROW (Row, row, snapshot, TABLE_CAPACITY)
        mark(row, snapshot_find(snapshot, TABLE_QUEUES, row->queue));
    EACH_ROW (Row, row, snapshot, TABLE_OBJECTIVES)
        mark(row, snapshot_find(snapshot, TABLE_QUEUES, row->queue));
    EACH_ROW (Row, row, snapshot, TABLE_SIZING)
        mark(row, snapshot_find(snapshot, TABLE_QUEUES, row->queue));
    EACH_ROW (Row, row, snapshot, TABLE_WAITS)
        mark(row, snapshot_find(snapshot, TABLE_QUEUES, row->queue));
    EACH_ROW (Row, row, snapshot, TABLE_ACTOR_WAITS)
        mark(row, snapshot_find(snapshot, TABLE_ACTORS, row->actor));
}

static void mark_failures(const Builder *builder, Row *row, bool is_failing)
{
    for (size_t i = 0; is_failing && i < RULE_COUNT; i++)
        if (rules[i]->marks_failures)
            mark(row, (const Row *)standing_finding(builder, rules[i], row->actor));
}

/* A finding about a host marks its workers, and a job keeps the host of a worker that is gone. */
static void mark_hosts(const Builder *builder, const KnownWorkers *known_workers)
{
    EACH_ROW (WorkerRow, worker, builder->snapshot, TABLE_WORKERS)
        for (size_t i = 0; i < RULE_COUNT; i++)
            if (rules[i]->subjects == TABLE_WORKERS && rules[i]->test_once)
                mark(&worker->row,
                     (const Row *)standing_finding(builder, rules[i], worker->hostname));
    EACH_ROW (RunningRow, job, builder->snapshot, TABLE_RUNNING) {
        const KnownWorker *worker =
            job->hostname ? NULL : known_workers_find(known_workers, job->worker_id);
        if (worker)
            job->hostname = arena_string(&builder->snapshot->arena, worker->hostname);
    }
}

void mark_findings(const Builder *builder, const KnownWorkers *known_workers)
{
    mark_rows(builder);
    mark_hosts(builder, known_workers);
    EACH_ROW (FailureRow, row, builder->snapshot, TABLE_FAILURES)
        mark_failures(builder, &row->row, row->recent_failures > 0 || row->retrying > 0);
    EACH_ROW (ErrorRow, row, builder->snapshot, TABLE_ERRORS)
        mark_failures(builder, &row->row, row->recent_attempts > 0 || row->retrying > 0);
}

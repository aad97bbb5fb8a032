#include "rules/judge.h"

#include <string.h>

#include "rules/fold.h"
#include "rules/track.h"

static int compare_worst_first(const void *a, const void *b)
{
    const FindingRow *left = *(const FindingRow *const *)a;
    const FindingRow *right = *(const FindingRow *const *)b;
    if (left->muted != right->muted)
        return left->muted == FLAG_YES ? 1 : -1;
    if (left->row.severity != right->row.severity)
        return left->row.severity > right->row.severity ? -1 : 1;
    if (!left->cause != !right->cause)
        return left->cause ? 1 : -1;
    if (left->kind != right->kind)
        return rule_rank(rule_named(left->kind)) < rule_rank(rule_named(right->kind)) ? -1 : 1;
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
            TableId subjects = rule_named(finding->kind)->subjects;
            if (finding->muted == FLAG_YES)
                continue;
            if (pass == 0)
                mark(snapshot_find(snapshot, subjects, finding->subject_id), &finding->row);
            for (size_t i = 0; pass == 1 && i < finding->queues.count; i++)
                mark(snapshot_find(snapshot, TABLE_QUEUES, finding->queues.items[i]),
                     &finding->row);
        }
    }
    EACH_ROW (Row, row, snapshot, TABLE_CAPACITY)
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

static void run_rules(Builder *builder, const EventLog *event_log)
{
    RuleContext context = {.builder = builder,
                           .known = &event_log->findings[builder->snapshot->window],
                           .known_workers = &event_log->known_workers};
    for (size_t i = 0; i < RULE_COUNT; i++) {
        const Rule *rule = context.rule = rules[i];
        if (!builder_has(builder, rule->needs))
            continue;
        context.fleet = fleet_row(builder);
        if (rule->test_once)
            rule->test_once(&context);
        if (!rule->test)
            continue;
        EACH_ROW (Row, subject, builder->snapshot, rule->subjects) {
            context.subject = subject;
            rule->test(&context);
        }
    }
}

static void rank_findings(Snapshot *snapshot)
{
    Table *findings = &snapshot->tables[TABLE_FINDINGS];
    if (findings->rows.count > 0)
        qsort(findings->rows.items, findings->rows.count, sizeof(Row *), compare_worst_first);
}

static void take_commands_from_remedies(Snapshot *snapshot)
{
    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS) {
        if (finding->command)
            continue;
        finding->command = finding->remedy.command;
        finding->trap = finding->remedy.trap;
    }
}

static void judge(Builder *builder, EventLog *event_log)
{
    Snapshot *snapshot = builder->snapshot;
    run_rules(builder, event_log);
    hold_flapping_findings(event_log, builder);
    rank_findings(snapshot);
    fold_findings(builder);
    take_commands_from_remedies(snapshot);
    rank_findings(snapshot);
    mark_rows(snapshot);
    mark_hosts(builder, &event_log->known_workers);
    EACH_ROW (FailureRow, row, snapshot, TABLE_FAILURES)
        mark_failures(builder, &row->row, row->recent_failures > 0 || row->retrying > 0);
    EACH_ROW (ErrorRow, row, snapshot, TABLE_ERRORS)
        mark_failures(builder, &row->row, row->recent_attempts > 0 || row->retrying > 0);
    if (builder->lookups) {
        snapshot->errors[PART_LOOKUPS] =
            builder_keep(builder, lookups_error(builder->lookups, builder->now));
        event_log->awaits_lookups = lookups_are_open(builder->lookups);
    }
}

Snapshot *judge_snapshot(const Inputs *inputs, RuleOptions options)
{
    Builder builder = build_rows(inputs, options.window, options.lookups);
    judge(&builder, options.event_log ? options.event_log : &(EventLog){0});
    if (options.event_log)
        track_findings(options.event_log, builder.snapshot, options.logs_changes);
    if (options.wants_three_spans)
        *options.wants_three_spans = builder.wants_three_spans;
    builder_free(&builder);
    return builder.snapshot;
}

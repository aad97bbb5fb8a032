/* Runs the rules, then mutes, ranks and folds the findings, and marks the rows. */
#include "rules/rules.h"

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

FindingRow *raise_finding(Builder *builder, Claim claim, const char *format, ...)
{
    const KindInfo *kind = &kind_info[claim.kind];
    if (!builder_has(builder, kind->needs))
        return NULL;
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
    buffer_free(&evidence);
    return finding;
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

/* A mute of one queue must not hide the same trouble in another. */
static bool is_muted(const Policy *policy, const FindingRow *finding)
{
    bool in_every_queue = policy_mutes(policy, finding->kind, finding->row.queue);
    for (size_t i = 0; i < finding->queues.count; i++)
        in_every_queue &= policy_mutes(policy, finding->kind, finding->queues.items[i]);
    return in_every_queue || policy_mutes(policy, finding->kind, finding->subject);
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
            for (size_t i = 0; pass == 1 && i < finding->queues.count; i++)
                mark(snapshot_find(snapshot, TABLE_QUEUES, finding->queues.items[i]),
                     &finding->row);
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

    EACH_ROW (FindingRow, finding, snapshot, TABLE_FINDINGS)
        finding->muted = flag_of(is_muted(builder->policy, finding));
    Table *findings = &snapshot->tables[TABLE_FINDINGS];
    if (findings->rows.count > 0)
        qsort(findings->rows.items, findings->rows.count, sizeof(Row *), compare_worst_first);
    fold_findings(builder);
    mark_rows(snapshot);
    EACH_ROW (FailureRow, row, snapshot, TABLE_FAILURES)
        mark_failures(builder, &row->row, row->recent_failures);
    EACH_ROW (ErrorRow, row, snapshot, TABLE_ERRORS)
        mark_failures(builder, &row->row, row->recent_attempts);
}

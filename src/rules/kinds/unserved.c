#include "rules/kinds.h"

#include <string.h>

/* "--queues a,b" registers one queue of that name, and serves neither. */
static const char *misspelt_queue(const Trial *trial)
{
    const char *wanted = trial->subject->key;
    EACH_ROW (const QueueRow, queue, trial->builder->snapshot, TABLE_QUEUES) {
        const char *part = queue->row.key;
        if (!(queue->live_workers > 0) || !strchr(part, ','))
            continue;
        for (size_t size; *(part += strspn(part, ", ")); part += size) {
            size = strcspn(part, ", ");
            if (size == strlen(wanted) && strncmp(part, wanted, size) == 0)
                return queue->row.key;
        }
    }
    return NULL;
}

static void test(const Trial *trial)
{
    const QueueRow *queue = trial->queue;
    const QueueNotes *notes = queue_notes(trial->builder, queue->row.key);
    const Pile *due = &notes->claimable;
    if (due->count == 0 || queue->live_workers != 0)
        return;
    Instant since =
        notes->last_heartbeat_at ? MAX(due->oldest, notes->last_heartbeat_at) : due->oldest;
    Claim claim = {.severity = pile_is_held(trial, due) ? SEVERITY_CRITICAL : SEVERITY_WARNING,
                   .since = since,
                   .action = "start a worker on this queue"};
    const char *misspelt = misspelt_queue(trial);
    if (misspelt)
        claim.action = words(
            trial, "repeat --queues for each: a worker serves one queue named \"%s\"", misspelt);
    raise_finding(trial, claim, "no live worker, %s due, oldest %s", format_count(due->count).text,
                  pile_age(trial, due).text);
}

const Rule rule_unserved = {
    .name = "unserved",
    .mark = "STARVED",
    .meaning = "Jobs are due, and no live worker serves their queue.",
    .subjects = TABLE_QUEUES,
    .needs = NEEDS_DISPATCH,
    .explains = {{.effect = &rule_backlog_full, .common = SAME_QUEUE},
                 {.effect = &rule_expired_lease, .common = SAME_QUEUE},
                 {.effect = &rule_saturated_actor, .common = SAME_QUEUE},
                 {.effect = &rule_runaway_cron, .common = SAME_QUEUE},
                 {.effect = &rule_cron_lag, .common = SAME_QUEUE}},
    .test = test,
};

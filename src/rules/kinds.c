#include "rules/kinds.h"

#include <strings.h>

#include "base/text.h"

#define POINT_AT_RULE(name) &rule_##name,
const Rule *const rules[RULE_COUNT] = {KINDS(POINT_AT_RULE)};

const Rule *rule_named(const char *name)
{
    for (size_t i = 0; name && i < RULE_COUNT; i++)
        if (strcasecmp(name, rules[i]->name) == 0)
            return rules[i];
    return NULL;
}

size_t rule_rank(const Rule *rule)
{
    size_t rank = 0;
    while (rank + 1 < RULE_COUNT && rules[rank] != rule)
        rank++;
    return rank;
}

bool rule_is_judged(const Rule *rule, const Snapshot *snapshot)
{
    Parts unknown = snapshot->is_past ? UNKNOWN_IN_THE_PAST : 0;
    return (rule->needs & (snapshot_missing(snapshot) | unknown)) == 0;
}

bool finding_concerns_queue(const FindingRow *finding, const char *queue)
{
    for (size_t i = 0; i < finding->queues.count; i++)
        if (text_equal(queue, finding->queues.items[i]))
            return true;
    return queue && text_equal(queue, finding->row.queue);
}

bool finding_marks_rows(const Snapshot *snapshot, const FindingRow *finding)
{
    if (!text_equal(finding->kind, rule_overprovisioned.name))
        return true;
    const QueueRow *queue = snapshot_find(snapshot, TABLE_QUEUES, finding->row.queue);
    return !queue || queue->has_surplus != FLAG_NO;
}

#include "insights/kinds.h"

#include <strings.h>

#define DISPATCH (NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(ACTORS))
#define CRON (NEEDS(SCHEDULES) | NEEDS(FIRES) | NEEDS(WAITING) | NEEDS(RUNNING))
#define OCCUPANCY (NEEDS(WORKERS) | NEEDS(RUNNING) | NEEDS(BUSY) | NEEDS(RECENT))

const KindInfo kind_info[KIND_COUNT] = {
    [KIND_NO_LEADER] = {"no_leader", "NO LEADER", TABLE_FLEET, NEEDS(WORKERS) | NEEDS(LEADER)},
    [KIND_UNSERVED] = {"unserved", "STARVED", TABLE_QUEUES, NEEDS(WAITING) | NEEDS(WORKERS)},
    [KIND_UNCONFIGURED_ACTOR] = {"unconfigured_actor", "NOCONFIG", TABLE_ACTORS,
                                 NEEDS(WAITING) | NEEDS(ACTORS)},
    [KIND_FAILURE_STORM] = {"failure_storm", "FAILING", TABLE_ACTORS, NEEDS(RECENT)},
    [KIND_STARVED] = {"starved", "STARVED", TABLE_QUEUES, DISPATCH},
    [KIND_SATURATED_ACTOR] = {"saturated_actor", "AT-CAP", TABLE_ACTORS,
                              NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(ACTORS)},
    [KIND_EXPIRED_LEASE] = {"expired_lease", "EXPIRED", TABLE_ACTORS, NEEDS(RUNNING)},
    [KIND_PROMOTION_STALLED] = {"promotion_stalled", "STALLED", TABLE_QUEUES, NEEDS(WAITING)},
    [KIND_RUNAWAY_CRON] = {"runaway_cron", "RUNAWAY", TABLE_SCHEDULES, CRON},
    [KIND_SLOW_DRAIN] = {"slow_drain", "SLOW", TABLE_QUEUES, DISPATCH | NEEDS(FINISHED)},
    [KIND_STRAND] = {"strand", "STRAND", TABLE_QUEUES, DISPATCH | NEEDS(FINISHED) | NEEDS(RUNNING)},
    [KIND_CRON_FAILING] = {"cron_failing", "FAILING", TABLE_SCHEDULES, NEEDS(SCHEDULES)},
    [KIND_CRON_LAG] = {"cron_lag", "LAGGING", TABLE_SCHEDULES, CRON},
    [KIND_OVERPROVISIONED] = {"overprovisioned", "OVERPROV", TABLE_QUEUES,
                              OCCUPANCY | NEEDS(WAITING) | NEEDS(FINISHED)},
    [KIND_PAUSED_ACTOR] = {"paused_actor", "CAP-0", TABLE_ACTORS, NEEDS(WAITING) | NEEDS(ACTORS)},
    [KIND_IDLE_WORKER] = {"idle_worker", "IDLE", TABLE_WORKERS, OCCUPANCY},
};

const KindInfo *kind_named(const char *name)
{
    for (int i = 0; name && i < KIND_COUNT; i++)
        if (strcasecmp(name, kind_info[i].name) == 0)
            return &kind_info[i];
    return NULL;
}

bool kind_is_judged(const KindInfo *kind, const Snapshot *snapshot)
{
    return (kind->needs & snapshot_missing(snapshot)) == 0;
}

Health health_of(const Snapshot *snapshot, const Row *const *findings, size_t count)
{
    Health health = {.unknown = snapshot_missing(snapshot) != 0};
    for (size_t i = 0; i < count; i++) {
        const FindingRow *finding = (const FindingRow *)findings[i];
        if (finding->muted == FLAG_YES) {
            health.muted++;
            continue;
        }
        health.by_severity[finding->row.severity]++;
        health.worst = MAX(health.worst, finding->row.severity);
    }
    return health;
}

void health_describe(const Health *health, Buffer *out)
{
    const char *separator = "";
    for (Severity severity = SEVERITY_CRITICAL; severity > SEVERITY_NONE; severity--) {
        size_t count = health->by_severity[severity];
        if (count == 0)
            continue;
        buffer_printf(out, "%s%zu %s%s", separator, count, severity_names[severity],
                      severity == SEVERITY_WARNING && count > 1 ? "s" : "");
        separator = ", ";
    }
    if (health->muted > 0) {
        buffer_printf(out, "%s%zu muted", separator, health->muted);
        separator = ", ";
    }
    if (health->unknown)
        buffer_add(out, *separator ? ", the rest unknown" : "findings unknown: data is missing");
    else if (!*separator)
        buffer_add(out, "no findings");
}

const char *health_word(const Health *health)
{
    if (health->worst == SEVERITY_CRITICAL)
        return "CRITICAL";
    if (health->unknown)
        return "UNKNOWN";
    return health->worst == SEVERITY_WARNING ? "WARNING" : "OK";
}

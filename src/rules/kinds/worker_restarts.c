#include "rules/kinds.h"

#include "base/text.h"
#include "rules/cap_edit.h"
#include "rules/failures.h"

static const Threshold restart_deaths = {
    "restart_deaths", 3, .is_fleet_wide = true,
    .help = "this many deaths of a host's workers, one after another, are a crash loop"};

#define LATELY (15 * MINUTE)

typedef struct {
    Instant started_at;
    Instant ended_at;
} Life;

typedef struct {
    ARRAY(Life) lives;
    JobCount queues;
} Host;

static int compare_by_end(const void *a, const void *b)
{
    Instant left = ((const Life *)a)->ended_at;
    Instant right = ((const Life *)b)->ended_at;
    return (left > right) - (left < right);
}

/* Workers that ran side by side and ended together, as in a deploy, count as one death. */
static void judge_host(const RuleContext *context, const char *name, Host *host)
{
    qsort(host->lives.items, host->lives.count, sizeof(Life), compare_by_end);
    Instant first = host->lives.items[0].ended_at;
    Instant last = first;
    double deaths = 1;
    EACH (const Life, life, host->lives) {
        if (life->started_at <= last + SECOND)
            continue;
        last = life->ended_at;
        deaths++;
    }
    if (deaths < threshold(context, &restart_deaths))
        return;
    FindingDraft draft = {
        .severity = SEVERITY_WARNING,
        .since = first,
        .subject = name,
        .subject_id = name,
        .host = name,
        .jobs = &host->queues,
        .action = "read the worker's log there, and look for a lack of memory or a bad release"};
    blame_cap_edit(context, name, &draft);
    raise_finding(context, draft, "%s died one after another in %s",
                  format_quantity(deaths, "worker").text,
                  format_duration(seconds_between(first, context->builder->now)).text);
}

static void add_death(const Builder *builder, Map *hosts, const char *hostname, const char *queue,
                      Life life)
{
    if (!instant_is_finite(life.ended_at) || life.ended_at < builder->now - LATELY)
        return;
    Host *host = map_obtain_text(hosts, hostname, sizeof *host);
    ARRAY_PUSH(host->lives, life);
    if (snapshot_find(builder->snapshot, TABLE_QUEUES, queue))
        job_count_add_from(builder, &host->queues, queue, 0, INSTANT_NONE);
}

static bool is_overdue(const Builder *builder, const WorkerRow *worker)
{
    return seconds_between(worker->last_seen_at, builder->facts->heard_at) >
           overdue_heartbeat_s(builder->policy);
}

/* What the rows of one host's workers show together. */
typedef struct {
    bool has_stillborn;
    Instant last_started_at;
} HostRows;

static Map summarise_hosts(const Builder *builder)
{
    Map hosts = {0};
    EACH_ROW (const WorkerRow, worker, builder->snapshot, TABLE_WORKERS) {
        HostRows *rows = map_obtain_text(&hosts, worker->hostname, sizeof *rows);
        rows->has_stillborn |= worker->stillborn == FLAG_YES;
        rows->last_started_at = MAX(rows->last_started_at, worker->started_at);
    }
    return hosts;
}

/* Where rows die unheard, one that has been followed by another is dead before it is overdue. */
static bool was_replaced(const Map *hosts, const WorkerRow *worker)
{
    const HostRows *rows = map_find_text(hosts, worker->hostname);
    return worker_has_never_beaten(worker) && rows->has_stillborn &&
           instant_plus(rows->last_started_at, -SECOND) > worker->started_at;
}

static void test_once(const RuleContext *context)
{
    const Builder *builder = context->builder;
    Map hosts = {0};
    Map rows_by_host = summarise_hosts(builder);
    EACH_ROW (const WorkerRow, worker, builder->snapshot, TABLE_WORKERS)
        if (is_overdue(builder, worker) || was_replaced(&rows_by_host, worker))
            add_death(builder, &hosts, worker->hostname,
                      worker->queues.count > 0 ? worker->queues.items[0] : NULL,
                      (Life){worker->started_at, worker->last_seen_at});
    EACH (const MapEntry, entry, context->known_workers->workers.entries) {
        const KnownWorker *worker = entry->record;
        if (worker->died)
            add_death(builder, &hosts, worker->hostname, worker->first_queue,
                      (Life){worker->started_at, worker->last_seen_at});
    }
    EACH (const MapEntry, entry, hosts.entries) {
        Host *host = entry->record;
        judge_host(context, builder_keep(builder, entry->key), host);
        ARRAY_FREE(host->lives);
    }
    map_free(&rows_by_host);
    map_free(&hosts);
}

const Rule rule_worker_restarts = {
    .name = "worker_restarts",
    .mark = "RESTARTS",
    .meaning = "A host's workers keep dying.",
    .subjects = TABLE_WORKERS,
    .needs = NEEDS(WORKERS),
    .rises = true,
    .thresholds = {&restart_deaths},
    .explains = {{.effect = &rule_not_claiming, .common = SAME_QUEUE},
                 {.effect = &rule_worker_lost, .common = SAME_FLEET, .only_if = is_on_same_host},
                 {.effect = &rule_unserved, .common = SAME_QUEUE},
                 {.effect = &rule_expired_lease, .common = SAME_QUEUE},
                 {.effect = &rule_failure_storm,
                  .common = SAME_QUEUE,
                  .only_if = fails_by_crashing},
                 {.effect = &rule_jobs_lost, .common = SAME_QUEUE, .only_if = fails_by_crashing}},
    .test_once = test_once,
};

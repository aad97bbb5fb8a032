#include "record/row_sets.h"

#define OF_WAIT(member) FIELD_ID(WaitRow, member)
#define OF_QUEUE(member) FIELD_ID(QueueRow, member)
#define OF_ACTOR(member) FIELD_ID(ActorRow, member)
#define OF_WORKER(member) FIELD_ID(WorkerRow, member)
#define OF_SCHEDULE(member) FIELD_ID(ScheduleRow, member)

// clang-format off
static const FieldId WAIT[] = {
    FIELD_QUEUE, OF_WAIT(segment), OF_WAIT(count), OF_WAIT(p50_wait_s), OF_WAIT(p95_wait_s),
    OF_WAIT(max_wait_s), NO_FIELD};
static const FieldId WAIT_BY_ACTOR[] = {
    FIELD_ACTOR, FIELD_QUEUE, OF_WAIT(segment), OF_WAIT(count), OF_WAIT(p50_wait_s),
    OF_WAIT(p95_wait_s), OF_WAIT(max_wait_s), NO_FIELD};
static const FieldId IMBALANCE[] = {
    FIELD_QUEUE, OF_QUEUE(depth), OF_QUEUE(oldest_due_at), OF_QUEUE(oldest_due_age_s),
    OF_QUEUE(scheduled_depth), OF_QUEUE(wave_min_scheduled_at), OF_QUEUE(wave_max_scheduled_at),
    OF_QUEUE(live_workers), OF_QUEUE(actor_capacity), OF_QUEUE(effective_capacity),
    OF_QUEUE(utilization), NO_FIELD};
static const FieldId ACTOR_BACKLOG[] = {
    FIELD_ACTOR, FIELD_QUEUE, OF_ACTOR(backlog), OF_ACTOR(running), OF_ACTOR(max_concurrent),
    OF_ACTOR(saturation), OF_ACTOR(unservable_backlog), NO_FIELD};
static const FieldId OVERPROVISIONING[] = {
    FIELD_QUEUE, OF_QUEUE(live_workers), OF_QUEUE(depth), OF_QUEUE(terminalisations),
    OF_QUEUE(overprovisioned), NO_FIELD};
static const FieldId WORKERS[] = {
    OF_WORKER(worker_id), OF_WORKER(hostname), OF_WORKER(pid), OF_WORKER(queues),
    OF_WORKER(started_at), OF_WORKER(last_seen_at), OF_WORKER(busy_ms), OF_WORKER(observed_ms),
    OF_WORKER(busy_ratio), NO_FIELD};
static const FieldId DRAIN[] = {
    FIELD_QUEUE, OF_QUEUE(depth), OF_QUEUE(terminalisations), OF_QUEUE(completions_per_second),
    OF_QUEUE(has_traffic), OF_QUEUE(eta_seconds), OF_QUEUE(scheduled_depth),
    OF_QUEUE(wave_min_scheduled_at), OF_QUEUE(wave_max_scheduled_at), NO_FIELD};
static const FieldId CRON[] = {
    OF_SCHEDULE(schedule_id), FIELD_ACTOR, OF_SCHEDULE(cron_expr), OF_SCHEDULE(timezone),
    OF_SCHEDULE(dst_strategy), OF_SCHEDULE(enabled), OF_SCHEDULE(fires_window),
    OF_SCHEDULE(cleared_window), OF_SCHEDULE(fires_prior), OF_SCHEDULE(cleared_prior),
    OF_SCHEDULE(outstanding), OF_SCHEDULE(runaway_trending), NO_FIELD};
// clang-format on

const RowSet row_sets[SET_COUNT] = {
    [SET_QUEUES] = {.name = "queues",
                    .table = TABLE_QUEUES,
                    .needs = NEEDS(WAITING),
                    .has_details = true,
                    .only_details = true},
    [SET_WAIT] = {.name = "wait",
                  .table = TABLE_WAITS,
                  .needs = NEEDS(FINISHED),
                  .contract = WAIT,
                  .has_details = true},
    [SET_WAIT_BY_ACTOR] = {.name = "wait_by_actor",
                           .table = TABLE_ACTOR_WAITS,
                           .needs = NEEDS(FINISHED),
                           .contract = WAIT_BY_ACTOR,
                           .has_details = true},
    [SET_IMBALANCE] = {.name = "imbalance",
                       .table = TABLE_QUEUES,
                       .membership = IN_IMBALANCE,
                       .needs = NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(ACTORS),
                       .contract = IMBALANCE},
    [SET_ACTOR_BACKLOG] = {.name = "actor_backlog",
                           .table = TABLE_ACTORS,
                           .membership = IN_ACTOR_BACKLOG,
                           .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(ACTORS),
                           .contract = ACTOR_BACKLOG,
                           .has_details = true},
    [SET_OVERPROVISIONING] = {.name = "overprovisioning",
                              .table = TABLE_QUEUES,
                              .membership = IN_OVERPROVISIONING,
                              .needs = NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(FINISHED),
                              .contract = OVERPROVISIONING},
    [SET_WORKERS] = {.name = "workers",
                     .table = TABLE_WORKERS,
                     .needs = NEEDS(WORKERS) | NEEDS(BUSY) | NEEDS(RECENT),
                     .contract = WORKERS,
                     .has_details = true},
    [SET_DRAIN] = {.name = "drain",
                   .table = TABLE_QUEUES,
                   .membership = IN_DRAIN,
                   .needs = NEEDS(WAITING) | NEEDS(FINISHED),
                   .contract = DRAIN},
    [SET_CRON] = {.name = "cron",
                  .table = TABLE_SCHEDULES,
                  .needs = NEEDS(SCHEDULES) | NEEDS(FIRES) | NEEDS(WAITING) | NEEDS(RUNNING),
                  .contract = CRON,
                  .has_details = true},
    [SET_FAILURES] = {.name = "failures",
                      .table = TABLE_FAILURES,
                      .needs = NEEDS(RECENT) | NEEDS(FINISHED)},
    [SET_ERRORS] = {.name = "error_classes",
                    .table = TABLE_ERRORS,
                    .needs = NEEDS(RECENT) | NEEDS(FINISHED)},
    [SET_RUNNING] = {.name = "running", .table = TABLE_RUNNING, .needs = NEEDS(RUNNING)},
    [SET_EVENTS] = {.name = "events", .table = TABLE_EVENTS},
    [SET_CAPACITY] = {.name = "capacity",
                      .table = TABLE_CAPACITY,
                      .needs = NEEDS(WAITING),
                      .is_in_every_snapshot = true},
    [SET_OBJECTIVES] = {.name = "objectives",
                        .table = TABLE_OBJECTIVES,
                        .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(FINISHED),
                        .is_in_every_snapshot = true},
    [SET_SIZING] = {.name = "sizing",
                    .table = TABLE_SIZING,
                    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(WORKERS) | NEEDS(ACTORS) |
                             NEEDS(FINISHED)},
    [SET_FLOWS] = {.name = "flows",
                   .table = TABLE_ACTOR_LOADS,
                   .has_details = true,
                   .only_details = true},
    [SET_UNJUDGED] = {.name = "unjudged", .table = TABLE_UNJUDGED, .is_in_every_snapshot = true},
    [SET_FINDINGS] = {.name = "findings",
                      .table = TABLE_FINDINGS,
                      .needs = ~0U,
                      .is_in_every_snapshot = true},
};

bool row_set_takes(const RowSet *set, const Row *row)
{
    return (row->memberships & set->membership) == set->membership;
}

ColumnList row_set_columns(const RowSet *set)
{
    if (!set->contract)
        return stored_columns(set->table);
    ColumnList list = {0};
    for (const FieldId *field = set->contract; *field != NO_FIELD; field++)
        list.items[list.count++] = column_at(set->table, *field);
    return list;
}

ColumnList stored_columns(TableId table)
{
    ColumnList list = {.count = table_info[table].count};
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = &table_info[table].columns[i];
    return list;
}

bool table_is_stored(TableId table)
{
    for (const RowSet *set = row_sets; set < row_sets + SET_COUNT; set++)
        if (set->table == table)
            return true;
    return table == TABLE_FLEET;
}

ColumnList key_columns(TableId table)
{
    const FieldId *fields = table_info[table].key_fields;
    ColumnList list = {0};
    for (size_t i = 0; i < MAX_KEY_FIELDS && fields[i] != NO_FIELD; i++)
        list.items[list.count++] = column_at(table, fields[i]);
    return list;
}

const char *row_set_missing(const RowSet *set, const Snapshot *snapshot)
{
    const char *reason = why_missing(snapshot, set->needs);
    if (reason)
        return reason;
    if (snapshot->is_past && (set->table == TABLE_WORKERS || set->table == TABLE_SCHEDULES))
        return "the ledger does not keep their past";
    bool lacks_forecast = snapshot->tables[TABLE_CAPACITY].rows.count == 0 &&
                          snapshot->tables[TABLE_QUEUES].rows.count > 0;
    return set->table == TABLE_CAPACITY && lacks_forecast ? "this snapshot has no forecast" : NULL;
}

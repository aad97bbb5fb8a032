/* Every table of a snapshot. Here the files of fields/ read as columns. */
#include "model/column.h"
#include "model/exploration.h"
#include "model/incident.h"
#include "model/job.h"

#undef FIELD
#undef ALIAS
#define ALIAS(name, member, ...)                                                                   \
    {.id = #name, .offset = FIELD_ID(ROW, member), .kind = CELL_##__VA_ARGS__},
#define FIELD(name, ...) ALIAS(name, name, __VA_ARGS__)

#define ROW FleetRow
static const Column FLEET[] = {
#include "model/fields/fleet.def"
};
#undef ROW

#define ROW QueueRow
static const Column QUEUES[] = {
#include "model/fields/queue.def"
};
#undef ROW

#define ROW WaitRow
static const Column WAITS[] = {
#include "model/fields/wait.def"
};
#undef ROW

#define ROW ObjectiveRow
static const Column OBJECTIVES[] = {
#include "model/fields/objective.def"
};
#undef ROW

#define ROW SizingRow
static const Column SIZING[] = {
#include "model/fields/sizing.def"
};
#undef ROW

#define ROW ActorRow
static const Column ACTORS[] = {
#include "model/fields/actor.def"
};
#undef ROW

#define ROW WorkerRow
static const Column WORKERS[] = {
#include "model/fields/worker.def"
};
#undef ROW

#define ROW ScheduleRow
static const Column SCHEDULES[] = {
#include "model/fields/schedule.def"
};
#undef ROW

#define ROW FailureRow
static const Column FAILURES[] = {
#include "model/fields/failure.def"
};
#undef ROW

#define ROW ErrorRow
static const Column ERRORS[] = {
#include "model/fields/error.def"
};
#undef ROW

#define ROW RunningRow
static const Column RUNNING[] = {
#include "model/fields/running.def"
};
#undef ROW

#define ROW FindingRow
static const Column FINDINGS[] = {
#include "model/fields/finding.def"
};
#undef ROW

#define ROW UnjudgedRow
static const Column UNJUDGED[] = {
#include "model/fields/unjudged.def"
};
#undef ROW

#define ROW EventRow
static const Column EVENTS[] = {
#include "model/fields/event.def"
};
#undef ROW

#define ROW CapacityRow
static const Column CAPACITY[] = {
#include "model/fields/capacity.def"
};
#undef ROW

#define ROW ActorLoadRow
static const Column FLOWS[] = {
#include "model/fields/actor_load.def"
};
#undef ROW

#define ROW JobRow
static const Column JOBS[] = {
#include "model/fields/job.def"
};
#undef ROW

#define ROW AttemptRow
static const Column ATTEMPTS[] = {
#include "model/fields/attempt.def"
};
#undef ROW

#define ROW JobEventRow
static const Column JOB_EVENTS[] = {
#include "model/fields/job_event.def"
};
#undef ROW

#define ROW FleetsRow
static const Column FLEETS[] = {
#include "model/fields/fleets.def"
};
#undef ROW

#define ROW IncidentRow
static const Column INCIDENTS[] = {
#include "model/fields/incident.def"
};
#undef ROW

#define ROW StepRow
static const Column STEPS[] = {
#include "model/fields/step.def"
};
#undef ROW

#define ROW GroupRow
static const Column GROUPS[] = {
#include "model/fields/group.def"
};
#undef ROW

#define ROW ExplanationRow
static const Column EXPLANATIONS[] = {
#include "model/fields/explanation.def"
};
#undef ROW

/* The size of the array is negative, and so an error, if the columns would overflow a list. */
#define ROWS(RowType, array)                                                                       \
    .row_size = sizeof(RowType), .columns = (array),                                               \
    .count = sizeof(char[COUNT_OF(array) < MAX_COLUMNS ? (int)COUNT_OF(array) : -1])

const TableInfo table_info[TABLE_COUNT] = {
    [TABLE_FLEET] = {.name = "fleet", ROWS(FleetRow, FLEET)},
    [TABLE_QUEUES] = {.name = "queues",
                      ROWS(QueueRow, QUEUES),
                      .key_fields = {FIELD_QUEUE},
                      .weight = FIELD_ID(QueueRow, depth)},
    [TABLE_WAITS] = {.name = "wait",
                     ROWS(WaitRow, WAITS),
                     .key_fields = {FIELD_QUEUE, FIELD_ID(WaitRow, segment)},
                     .weight = FIELD_ID(WaitRow, p95_wait_s)},
    [TABLE_ACTOR_WAITS] = {.name = "wait_by_actor",
                           ROWS(WaitRow, WAITS),
                           .key_fields = {FIELD_QUEUE, FIELD_ACTOR, FIELD_ID(WaitRow, segment)},
                           .weight = FIELD_ID(WaitRow, p95_wait_s)},
    [TABLE_OBJECTIVES] = {.name = "objectives",
                          ROWS(ObjectiveRow, OBJECTIVES),
                          .key_fields = {FIELD_QUEUE},
                          .weight = FIELD_ID(ObjectiveRow, late)},
    [TABLE_SIZING] = {.name = "sizing",
                      ROWS(SizingRow, SIZING),
                      .key_fields = {FIELD_QUEUE},
                      .weight = FIELD_ID(SizingRow, workers)},
    [TABLE_ACTORS] = {.name = "actors",
                      ROWS(ActorRow, ACTORS),
                      .key_fields = {FIELD_ACTOR},
                      .weight = FIELD_ID(ActorRow, backlog)},
    [TABLE_WORKERS] = {.name = "workers",
                       ROWS(WorkerRow, WORKERS),
                       .key_fields = {FIELD_ID(WorkerRow, worker_id)},
                       .weight = FIELD_ID(WorkerRow, busy_ratio)},
    [TABLE_SCHEDULES] = {.name = "cron",
                         ROWS(ScheduleRow, SCHEDULES),
                         .key_fields = {FIELD_ID(ScheduleRow, schedule_id)},
                         .weight = FIELD_ID(ScheduleRow, outstanding)},
    [TABLE_FAILURES] = {.name = "failures",
                        ROWS(FailureRow, FAILURES),
                        .key_fields = {FIELD_QUEUE, FIELD_ACTOR},
                        .weight = FIELD_ID(FailureRow, recent_failures)},
    [TABLE_ERRORS] = {.name = "error_classes",
                      ROWS(ErrorRow, ERRORS),
                      .key_fields = {FIELD_QUEUE, FIELD_ACTOR, FIELD_ID(ErrorRow, error_class)},
                      .weight = FIELD_ID(ErrorRow, jobs)},
    [TABLE_RUNNING] = {.name = "running",
                       ROWS(RunningRow, RUNNING),
                       .key_fields = {FIELD_ID(RunningRow, job_id)},
                       .weight = FIELD_ID(RunningRow, age_s)},
    [TABLE_FINDINGS] = {.name = "findings",
                        ROWS(FindingRow, FINDINGS),
                        .key_fields = {FIELD_ID(FindingRow, kind),
                                       FIELD_ID(FindingRow, subject_id)}},
    [TABLE_UNJUDGED] = {.name = "unjudged",
                        ROWS(UnjudgedRow, UNJUDGED),
                        .key_fields = {FIELD_ID(UnjudgedRow, kind),
                                       FIELD_ID(UnjudgedRow, subject)}},
    [TABLE_EVENTS] = {.name = "events",
                      ROWS(EventRow, EVENTS),
                      .key_fields = {FIELD_ID(EventRow, sequence)}},
    [TABLE_CAPACITY] = {.name = "capacity",
                        ROWS(CapacityRow, CAPACITY),
                        .key_fields = {FIELD_QUEUE},
                        .weight = FIELD_ID(CapacityRow, due)},
    [TABLE_ACTOR_LOADS] = {.name = "flows",
                           ROWS(ActorLoadRow, FLOWS),
                           .key_fields = {FIELD_QUEUE, FIELD_ACTOR},
                           .weight = FIELD_ID(ActorLoadRow, backlog)},
    [TABLE_JOBS] = {.name = "jobs", ROWS(JobRow, JOBS), .key_fields = {FIELD_ID(JobRow, id)}},
    [TABLE_ATTEMPTS] = {.name = "attempts",
                        ROWS(AttemptRow, ATTEMPTS),
                        .key_fields = {FIELD_ID(AttemptRow, attempt)}},
    [TABLE_JOB_EVENTS] = {.name = "job_events", ROWS(JobEventRow, JOB_EVENTS)},
    [TABLE_FLEETS] = {.name = "fleets",
                      ROWS(FleetsRow, FLEETS),
                      .key_fields = {FIELD_ID(FleetsRow, fleet)}},
    [TABLE_GROUPS] = {.name = "groups", ROWS(GroupRow, GROUPS)},
    [TABLE_EXPLANATIONS] = {.name = "explanations", ROWS(ExplanationRow, EXPLANATIONS)},
    [TABLE_INCIDENTS] = {.name = "incidents", ROWS(IncidentRow, INCIDENTS)},
    [TABLE_TIMELINE] = {.name = "timeline", ROWS(StepRow, STEPS)},
};

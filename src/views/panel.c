#include "views/panel.h"

#include <strings.h>

#define WAVE "scheduled_depth wave_min_scheduled_at wave_max_scheduled_at"
#define WAITS "segment count p50_wait_s p95_wait_s max_wait_s"
#define DEFERRED_CAVEAT "A deferred job's wait leaves out the time it was snoozed or rate-limited."
#define WORKER_PARTS (NEEDS(WORKERS) | NEEDS(BUSY) | NEEDS(RECENT))

const Panel panels[PANEL_COUNT] = {
    [PANEL_WAIT] =
        {
            .title = "Wait",
            .table = TABLE_WAITS,
            .needs = NEEDS(FINISHED),
            .columns = "queue segment state count:1 p50_wait_s:2 p95_wait_s max_wait_s:1",
            .sort = "state",
            .row_set = "wait",
            .contract = "queue " WAITS,
            .caveat = DEFERRED_CAVEAT,
            .when_empty = "No job that started has finished in this window.",
        },
    [PANEL_WAIT_BY_ACTOR] =
        {
            .title = "Wait by actor",
            .table = TABLE_ACTOR_WAITS,
            .needs = NEEDS(FINISHED),
            .columns = "actor queue:3 segment state count:1 p50_wait_s:2 p95_wait_s max_wait_s:1",
            .sort = "state",
            .row_set = "wait_by_actor",
            .contract = "actor queue " WAITS,
            .caveat = DEFERRED_CAVEAT,
            .when_empty = "No job that started has finished in this window.",
        },
    [PANEL_BALANCE] =
        {
            .title = "Balance",
            .table = TABLE_QUEUES,
            .membership = IN_IMBALANCE,
            .needs = NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(ACTORS),
            .also_shows = NEEDS(RUNNING) | NEEDS(QUEUES),
            .columns =
                "queue state depth depth_trend:6 oldest_due_age_s:1 scheduled_depth:4 running:5 "
                "live_workers:1 actor_capacity:3 effective_capacity:2 queue_cap:7 utilization",
            .sort = "state",
            .row_set = "imbalance",
            .contract = "queue depth oldest_due_at oldest_due_age_s " WAVE
                        " live_workers actor_capacity effective_capacity utilization",
            .when_empty = "No queue has waiting jobs, a live worker or a capped actor.",
        },
    [PANEL_ACTORS] =
        {
            .title = "Actors",
            .table = TABLE_ACTORS,
            .membership = IN_ACTOR_BACKLOG,
            .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(ACTORS),
            .columns =
                "actor queue:3 state backlog due:5 oldest_due_age_s:4 running:1 max_concurrent:1 "
                "saturation unservable_backlog:2",
            .sort = "state",
            .row_set = "actor_backlog",
            .contract = "actor queue backlog running max_concurrent saturation unservable_backlog",
            .when_empty = "No actors.",
        },
    [PANEL_PROVISIONING] =
        {
            .title = "Provisioning",
            .table = TABLE_QUEUES,
            .membership = IN_OVERPROVISIONING,
            .needs = NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(FINISHED),
            .also_shows = WORKER_PARTS | NEEDS(RUNNING),
            .columns = "queue state overprovisioned live_workers depth terminalisations "
                       "throughput_trend:3 running:2 mean_busy_ratio:1",
            .sort = "state",
            .then_by = "overprovisioned",
            .row_set = "overprovisioning",
            .contract = "queue live_workers depth terminalisations overprovisioned",
            .caveat = "SURPLUS without a mark: jobs are running there, or its workers are busy.",
            .when_empty = "No queue has due or finished jobs, or a live worker.",
        },
    [PANEL_WORKERS] =
        {
            .title = "Workers",
            .table = TABLE_WORKERS,
            .needs = WORKER_PARTS,
            .also_shows = NEEDS(RUNNING),
            .columns =
                "hostname pid state label:5 queues:2 heartbeat_age_s:1 busy_ms:6 observed_ms:7 "
                "busy_ratio busy_bar:1 running:3 slots:3 slot_load:4 busy_trend:8 leader:9 "
                "started_at:10 worker_id:11",
            .sort = "state",
            .row_set = "workers",
            .contract = "worker_id hostname pid queues started_at last_seen_at busy_ms observed_ms "
                        "busy_ratio",
            .when_empty = "No workers.",
        },
    [PANEL_DRAIN] =
        {
            .title = "Drain",
            .table = TABLE_QUEUES,
            .membership = IN_DRAIN,
            .needs = NEEDS(WAITING) | NEEDS(FINISHED),
            .also_shows = NEEDS(WORKERS),
            .columns =
                "queue state depth terminalisations:7 completions_per_second:3 throughput_trend:8 "
                "eta_seconds direction:1 net_per_second:5 scheduled_depth:1 "
                "wave_min_scheduled_at:2 wave_max_scheduled_at:6",
            .sort = "state",
            .row_set = "drain",
            .contract =
                "queue depth terminalisations completions_per_second has_traffic eta_seconds " WAVE,
            .caveat =
                "DRAIN assumes the window's rate and no new work: the armed wave is not in it.",
            .when_empty = "No queue has waiting or finished jobs.",
        },
    [PANEL_CRON] =
        {
            .title = "Cron",
            .table = TABLE_SCHEDULES,
            .needs = NEEDS(SCHEDULES) | NEEDS(FIRES) | NEEDS(WAITING) | NEEDS(RUNNING),
            .columns = "actor name:4 state cron_expr:3 timezone:8 dst_strategy:1 fires_window "
                       "cleared_window fires_prior:1 cleared_prior:1 outstanding verdict:1 "
                       "next_fire_at:5 last_fired_at:7 consecutive_failures:6 schedule_id:9",
            .sort = "state",
            .row_set = "cron",
            .contract = "schedule_id actor cron_expr timezone dst_strategy enabled fires_window "
                        "cleared_window fires_prior cleared_prior outstanding runaway_trending",
            .when_empty = "No schedules.",
        },
    [PANEL_QUEUES] =
        {
            .title = "Queues",
            .table = TABLE_QUEUES,
            .needs = NEEDS(WAITING),
            .also_shows =
                NEEDS(WORKERS) | NEEDS(ACTORS) | NEEDS(FINISHED) | NEEDS(RUNNING) | NEEDS(RECENT),
            .columns =
                "queue state depth depth_trend:4 running:7 live_workers:1 utilization:1 "
                "oldest_due_age_s:2 clean_p95_wait_s:3 completions_per_second:8 "
                "throughput_trend:9 failed_share:6 eta_seconds:1 direction:5 scheduled_depth:10",
            .sort = "state",
            .when_empty = "The ledger has no queues yet.",
        },
    [PANEL_FAILURES] =
        {
            .title = "Failures",
            .table = TABLE_FAILURES,
            .needs = NEEDS(RECENT) | NEEDS(FINISHED),
            .columns =
                "actor queue:1 state recent_attempts recent_failures:5 failed_share succeeded:2 "
                "failed crashed:2 cancelled:4 abandoned:3",
            .sort = "state",
            .then_by = "recent_failures",
            .caveat =
                "TRIES and SHARE: attempts in the last 5 minutes. The rest: jobs in the window.",
            .when_empty = "Nothing has ended in this window.",
        },
    [PANEL_ERRORS] =
        {
            .title = "Error classes",
            .table = TABLE_ERRORS,
            .needs = NEEDS(RECENT) | NEEDS(FINISHED),
            .columns =
                "error_class actor queue:3 state:4 jobs recent_attempts:2 last_at:1 job_id:1",
            .sort = "state",
            .then_by = "jobs",
            .when_empty = "No errors in this window.",
        },
    [PANEL_RUNNING] =
        {
            .title = "Oldest running jobs",
            .table = TABLE_RUNNING,
            .needs = NEEDS(RUNNING),
            .columns =
                "job_id actor queue:2 state:1 age_s heartbeat_age_s lease_left_s worker_id:3",
            .sort = "age_s",
            .when_empty = "Nothing is running.",
        },
    [PANEL_EVENTS] =
        {
            .title = "Events",
            .table = TABLE_EVENTS,
            .columns = "sequence at severity:2 kind:1 text",
            .sort = "sequence",
            .when_empty = "Nothing has changed since taskq-top started.",
        },
    [PANEL_FINDINGS] =
        {
            .title = "Findings",
            .table = TABLE_FINDINGS,
            .columns = "severity kind subject held_s:1 evidence action:2 cause:3 muted:4",
            .sort = "severity",
        },
    [PANEL_TOP_FINDINGS] =
        {
            .title = "Findings",
            .table = TABLE_FINDINGS,
            .columns = "severity subject kind:3 held_s:1 evidence action:2",
            .sort = "severity",
        },
    [PANEL_QUEUE_WORKERS] =
        {
            .title = "Workers",
            .table = TABLE_WORKERS,
            .needs = WORKER_PARTS,
            .also_shows = NEEDS(RUNNING),
            .columns = "hostname pid label:1 state:1 heartbeat_age_s:1 busy_ms:1 observed_ms:1 "
                       "busy_ratio busy_bar:2 running:3 slots:3 slot_load:4 busy_trend:6 queues:5",
            .sort = "state",
            .when_empty = "No worker serves this queue.",
        },
};

#define SHOWS(id) .panel = (id), .printed = PANEL_BIT(id)

const View views[VIEW_COUNT] = {
    [VIEW_OVERVIEW] = {.name = "overview", .title = "Overview", SHOWS(PANEL_QUEUES)},
    [VIEW_WAIT] = {.name = "wait",
                   .title = "Wait",
                   SHOWS(PANEL_WAIT) | PANEL_BIT(PANEL_WAIT_BY_ACTOR),
                   .twin = VIEW_WAIT_BY_ACTOR},
    [VIEW_BALANCE] = {.name = "balance",
                      .title = "Balance",
                      SHOWS(PANEL_BALANCE),
                      .twin = VIEW_ACTORS},
    [VIEW_PROVISIONING] = {.name = "provisioning", .title = "Provision", SHOWS(PANEL_PROVISIONING)},
    [VIEW_DRAIN] = {.name = "drain", .title = "Drain", SHOWS(PANEL_DRAIN)},
    [VIEW_CRON] = {.name = "cron", .title = "Cron", SHOWS(PANEL_CRON)},
    [VIEW_WORKERS] = {.name = "workers", .title = "Workers", SHOWS(PANEL_WORKERS)},
    [VIEW_FAILURES] = {.name = "failures",
                       .title = "Failures",
                       SHOWS(PANEL_FAILURES) | PANEL_BIT(PANEL_ERRORS)},
    [VIEW_EVENTS] = {.name = "events", .title = "Events", SHOWS(PANEL_EVENTS)},
    [VIEW_FINDINGS] = {.name = "findings", .title = "Findings", SHOWS(PANEL_FINDINGS)},
    [VIEW_WAIT_BY_ACTOR] = {.name = "wait_by_actor",
                            .title = "Wait",
                            SHOWS(PANEL_WAIT_BY_ACTOR),
                            .twin = VIEW_WAIT},
    [VIEW_ACTORS] = {.name = "actors",
                     .title = "Balance",
                     SHOWS(PANEL_ACTORS),
                     .twin = VIEW_BALANCE},
};

const PanelSet all_printed_panels = PANEL_BIT(PANEL_FINDINGS + 1) - 1;

const Column *panel_column(const Panel *panel, const char *name)
{
    const Column *column = column_named(panel->table, name);
    const ColumnList lists[] = {column_list(panel->table, panel->columns),
                                column_list(panel->table, panel->contract)};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t k = 0; k < lists[i].count; k++)
            if (lists[i].items[k] == column)
                return column;
    return NULL;
}

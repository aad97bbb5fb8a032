/* Due jobs against what limits them, by queue and by actor. */
#include "views/view.h"

#define ROW QueueRow

const Panel balance_panel = {
    .set = &row_sets[SET_IMBALANCE],
    .title = "Balance",
    .table = TABLE_QUEUES,
    .membership = IN_IMBALANCE,
    .needs = NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(ACTORS),
    .also_shows = NEEDS(RUNNING) | NEEDS(QUEUES),
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 0), SHOW(depth, 0), SHOW(depth_trend, 6),
               SHOW(oldest_due_age_s, 1), SHOW(limit, 0), SHOW(limit_subject, 2),
               SHOW(scheduled_depth, 4), SHOW(running, 3), SHOW(live_workers, 1),
               SHOW(queue_cap, 9), SHOW(utilization, 5)},
    .sort = FIELD_STATE,
    .verdicts = {&rule_unserved, &rule_starved, &rule_saturated_actor, &rule_unconfigured_actor,
                 &rule_paused_actor, &rule_backlog_full, &rule_not_claiming, &rule_hog},
    .marks_bursts = true,
    .when_empty = "No queue has waiting jobs, a live worker or a capped actor.",
};

#undef ROW
#define ROW ActorRow

const Panel actors_panel = {
    .set = &row_sets[SET_ACTOR_BACKLOG],
    .title = "Actors",
    .table = TABLE_ACTORS,
    .membership = IN_ACTOR_BACKLOG,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(ACTORS),
    .fields = {SHOW(row.actor, 0), SHOW(row.queue, 3), SHOW(row.mark, 0), SHOW(backlog, 0),
               SHOW(due, 5), SHOW(oldest_due_age_s, 4), SHOW(running, 1), SHOW(max_concurrent, 1),
               SHOW(saturation, 0), SHOW(unservable_backlog, 7), SHOW(p50_run_s, 2),
               SHOW(p95_run_s, 6), SHOW(usual_run_s, 6), SHOW(retries, 8), SHOW(last_success_at, 8),
               SHOW(max_pending, 9)},
    .sort = FIELD_STATE,
    .when_empty = "No actors.",
};

const View balance_view = {
    .name = "balance",
    .title = "Balance",
    .key = "2",
    .tiles = {{.panel = &balance_panel}},
    .prints = {&balance_panel},
    .twin = &actors_view,
};

const View actors_view = {
    .name = "actors",
    .title = "Balance",
    .tiles = {{.panel = &actors_panel}},
    .prints = {&actors_panel},
    .twin = &balance_view,
};

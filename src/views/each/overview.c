/* The findings over a table of queues or, on a large screen, over the five panels. */
#include "views/view.h"

#define ROW QueueRow

const Panel queues_panel = {
    .set = &row_sets[SET_QUEUES],
    .title = "Queues",
    .table = TABLE_QUEUES,
    .needs = NEEDS(WAITING),
    .also_shows = NEEDS(WORKERS) | NEEDS(ACTORS) | NEEDS(FINISHED) | NEEDS(RUNNING) | NEEDS(RECENT),
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 0), SHOW(depth, 0), SHOW(depth_trend, 4),
               SHOW(running, 7), SHOW(live_workers, 1), SHOW(utilization, 1),
               SHOW(oldest_due_age_s, 2), SHOW(clean_p95_wait_s, 3),
               SHOW(completions_per_second, 8), SHOW(throughput_trend, 9), SHOW(failed_share, 6),
               SHOW(eta_seconds, 1), SHOW(direction, 5), SHOW(scheduled_depth, 10)},
    .sort = FIELD_STATE,
    .when_empty = "The ledger has no queues yet.",
};

const View overview_view = {
    .name = "overview",
    .title = "Overview",
    .key = "0",
    .tiles = {{.panel = &top_findings_panel},
              {.panel = &queues_panel, .presence = SHOWN_IF_SMALL, .has_focus = true},
              {.panel = &balance_panel, .presence = SHOWN_IF_TILED},
              {.panel = &wait_panel, .presence = SHOWN_IF_TILED, .beside_previous = true},
              {.panel = &drain_panel, .presence = SHOWN_IF_TILED},
              {.panel = &provisioning_panel, .presence = SHOWN_IF_TILED, .beside_previous = true},
              {.panel = &cron_panel, .presence = SHOWN_IF_TILED}},
    .prints = {&queues_panel},
};

/* The findings over a table of queues or, on a large screen, over the five panels. */
#include "views/view.h"

#define ROW QueueRow

const Panel queues_panel = {
    .set = &row_sets[SET_QUEUES],
    .title = "Queues",
    .table = TABLE_QUEUES,
    .needs = NEEDS(WAITING),
    .also_shows = NEEDS(WORKERS) | NEEDS(ACTORS) | NEEDS(FINISHED) | NEEDS(RUNNING) | NEEDS(RECENT),
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 0), SHOW(due, 0), SHOW(depth_trend, 3),
               SHOW(arrivals_per_s, 1), SHOW(departures_per_s, 1), SHOW(held_back, 9),
               SHOW(oldest_s, 2), SHOW(limit, 1), SHOW(clears_in_s, 0), SHOW(running, 7),
               SHOW(live_workers, 5), SHOW(failed_share, 6), SHOW(clean_p95_wait_s, 8),
               SHOW(utilization, 10), SHOW(oldest_due_age_s, 15), SHOW(throughput_trend, 11),
               SHOW(scheduled_depth, 10)},
    .sort = FIELD_STATE,
    .marks_causes = true,
    .when_empty = "The ledger has no queues yet.",
};

const View overview_view = {
    .name = "overview",
    .title = "Overview",
    .key = "0",
    .tiles = {{.panel = &top_findings_panel},
              {.is_timeline = true, .presence = SHOWN_ON_WALL},
              {.panel = &queues_panel, .presence = SHOWN_IF_SMALL, .has_focus = true},
              {.panel = &balance_panel, .presence = SHOWN_IF_TILED},
              {.panel = &objectives_panel, .presence = SHOWN_IF_TILED, .beside_previous = true},
              {.panel = &drain_panel, .presence = SHOWN_IF_TILED},
              {.panel = &sizing_panel, .presence = SHOWN_IF_TILED, .beside_previous = true},
              {.panel = &cron_panel, .presence = SHOWN_IF_TILED}},
    .prints = {&queues_panel},
};

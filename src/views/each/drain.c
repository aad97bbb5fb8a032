/* How long each backlog will take, what limits it, and the wave of armed jobs behind it. */
#include "views/view.h"

#define ROW QueueRow

const Panel drain_panel = {
    .set = &row_sets[SET_DRAIN],
    .title = "Drain",
    .table = TABLE_QUEUES,
    .membership = IN_DRAIN,
    .needs = NEEDS(WAITING) | NEEDS(FINISHED),
    .also_shows = NEEDS(WORKERS),
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 0), SHOW(depth, 0), SHOW(arrivals_per_s, 1),
               SHOW(departures_per_s, 1), SHOW(clears_in_s, 0), SHOW(limit, 1), SHOW(headroom, 5),
               SHOW(live_workers, 4), SHOW(workers_needed, 4), SHOW(terminalisations, 10),
               SHOW(throughput_trend, 8), SHOW(scheduled_depth, 1), SHOW(wave_min_scheduled_at, 2),
               SHOW(wave_max_scheduled_at, 7)},
    .verdicts = {&rule_slow_drain, &rule_promotion_stalled, &rule_retry_backlog, &rule_slowdown,
                 &rule_overload_ahead},
    .sort = FIELD_STATE,
    .when_empty = "No queue has waiting or finished jobs.",
};

const View drain_view = {
    .name = "drain",
    .title = "Drain",
    .key = "4",
    .tiles = {{.panel = &drain_panel}},
    .prints = {&drain_panel},
};

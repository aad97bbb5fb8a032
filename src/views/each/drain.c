/* How long each backlog would take, and the wave of armed jobs behind it. */
#include "views/view.h"

#define ROW QueueRow

const Panel drain_panel = {
    .set = &row_sets[SET_DRAIN],
    .title = "Drain",
    .table = TABLE_QUEUES,
    .membership = IN_DRAIN,
    .needs = NEEDS(WAITING) | NEEDS(FINISHED),
    .also_shows = NEEDS(WORKERS),
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 0), SHOW(depth, 0), SHOW(terminalisations, 7),
               SHOW(completions_per_second, 3), SHOW(throughput_trend, 8), SHOW(eta_seconds, 0),
               SHOW(direction, 1), SHOW(net_per_second, 5), SHOW(scheduled_depth, 1),
               SHOW(wave_min_scheduled_at, 2), SHOW(wave_max_scheduled_at, 6)},
    .sort = FIELD_STATE,
    .caveat = "DRAIN assumes the window's rate and no new work: the armed wave is not in it.",
    .when_empty = "No queue has waiting or finished jobs.",
};

const View drain_view = {
    .name = "drain",
    .title = "Drain",
    .key = "4",
    .tiles = {{.panel = &drain_panel}},
    .prints = {&drain_panel},
};

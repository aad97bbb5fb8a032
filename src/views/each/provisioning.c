/* Queues that have more workers than work. */
#include "views/view.h"

#define ROW QueueRow

const Panel provisioning_panel = {
    .set = &row_sets[SET_OVERPROVISIONING],
    .title = "Provisioning",
    .table = TABLE_QUEUES,
    .membership = IN_OVERPROVISIONING,
    .needs = NEEDS(WAITING) | NEEDS(WORKERS) | NEEDS(FINISHED),
    .also_shows = NEEDS(BUSY) | NEEDS(RECENT) | NEEDS(RUNNING),
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 0), SHOW(overprovisioned, 0),
               SHOW(live_workers, 0), SHOW(depth, 0), SHOW(terminalisations, 0),
               SHOW(throughput_trend, 3), SHOW(running, 2), SHOW(mean_busy_ratio, 1)},
    .sort = FIELD_STATE,
    .then_by = FIELD_ID(ROW, overprovisioned),
    .verdicts = {&rule_overprovisioned},
    .caveat = "SURPLUS without a mark: jobs are running there, or its workers are busy.",
    .when_empty = "No queue has due or finished jobs, or a live worker.",
};

const View provisioning_view = {
    .name = "provisioning",
    .title = "Provision",
    .key = "3",
    .tiles = {{.panel = &provisioning_panel}},
    .prints = {&provisioning_panel},
};

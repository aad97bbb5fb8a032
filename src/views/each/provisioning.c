/* How many workers each queue needs, and which have more workers than work. */
#include "views/notes.h"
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

#undef ROW
#define ROW SizingRow

static void add_notes(Notes *notes, const Snapshot *snapshot)
{
    note_what_ifs(notes, snapshot, TABLE_SIZING, FIELD_ID(ROW, what_if));
}

const Panel sizing_panel = {
    .set = &row_sets[SET_SIZING],
    .title = "Provisioning",
    .table = TABLE_SIZING,
    .stand_in = &provisioning_panel,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(WORKERS) | NEEDS(ACTORS) | NEEDS(FINISHED),
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 0), SHOW(workers, 0),
               SHOW(attainment_with_workers, 1), SHOW(workers_enough, 0), SHOW(attainment, 3),
               SHOW(p95_wait_s, 5), SHOW(workers_for_week, 1), SHOW(load_trend, 2), SHOW(load, 4),
               SHOW(slots_per_worker, 6), SHOW(overprovisioned, 7), SHOW(terminalisations, 7)},
    .sort = FIELD_STATE,
    .then_by = FIELD_ID(ROW, load),
    .verdicts = {&rule_overprovisioned},
    .remark = objective_remark,
    .add_notes = add_notes,
    .when_empty = "No queue has due or finished jobs, or a live worker.",
};

const View provisioning_view = {
    .name = "provisioning",
    .title = "Provision",
    .key = "3",
    .tiles = {{.panel = &sizing_panel}},
    .prints = {&provisioning_panel, &sizing_panel},
};

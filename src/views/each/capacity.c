/* What limits each queue, when it will clear, and what to change. */
#include "views/notes.h"
#include "views/view.h"

#define ROW CapacityRow

static void add_notes(Notes *notes, const Snapshot *snapshot)
{
    note_what_ifs(notes, snapshot, TABLE_CAPACITY, FIELD_ID(ROW, what_if));
}

const Panel capacity_panel = {
    .set = &row_sets[SET_CAPACITY],
    .title = "Capacity",
    .table = TABLE_CAPACITY,
    .needs = NEEDS(WAITING),
    .also_shows = NEEDS(WORKERS) | NEEDS(ACTORS) | NEEDS(RUNNING) | NEEDS(QUEUES) | NEEDS(RECENT),
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 2), SHOW(due, 0), SHOW(held_back, 9),
               SHOW(arrivals_per_s, 0), SHOW(departures_per_s, 0), SHOW(run_time_s, 5),
               SHOW(limit, 0), SHOW(limit_subject, 8), SHOW(outlook, 11), SHOW(clears_in_s, 0),
               SHOW(clears_in_low_s, 7), SHOW(clears_in_high_s, 7), SHOW(expected_to_clear_in_s, 4),
               SHOW(headroom, 3), SHOW(workers, 1), SHOW(workers_needed, 1), SHOW(basis_s, 12),
               SHOW(advice, 6)},
    .sort = FIELD_STATE,
    .then_by = FIELD_ID(ROW, due),
    .copies = FIELD_ID(ROW, remedy.command),
    .verdicts = {&rule_unserved, &rule_not_claiming, &rule_slowdown, &rule_hog, &rule_rate_limited,
                 &rule_saturated_actor, &rule_starved, &rule_slow_drain, &rule_overload_ahead,
                 &rule_hung_job, &rule_paused_actor, &rule_overprovisioned},
    .when_empty = "No queue has a forecast.",
    .add_notes = add_notes,
};

const View capacity_view = {
    .name = "capacity",
    .title = "Capacity",
    .key = "c",
    .part_of = &drain_view,
    .prints = {&capacity_panel},
};

/* Each worker, how busy it is, and the jobs that it holds. */
#include "views/view.h"

#define ROW WorkerRow
#define BUSY_BAR(order)                                                                            \
    {                                                                                              \
        .field = FIELD_ID(ROW, busy_ratio), .drop_order = (order), .own = &busy_bar                \
    }
#define WORKERS                                                                                    \
    .title = "Workers", .table = TABLE_WORKERS,                                                    \
    .needs = NEEDS(WORKERS) | NEEDS(BUSY) | NEEDS(RECENT), .also_shows = NEEDS(RUNNING),           \
    .sort = FIELD_STATE, .copies = FIELD_ID(ROW, worker_id)

const Column busy_bar = {
    .id = "busy_bar",
    .offset = FIELD_ID(ROW, slot_load),
    .kind = CELL_BAR,
    .title = "BAR",
    .help = "Its LOAD. While its slots are unknown, its busy ratio over TaskQ's default of 8.",
    .scale = FIELD_ID(ROW, busy_ratio)};

const Panel workers_panel = {
    .set = &row_sets[SET_WORKERS],
    WORKERS,
    .fields = {SHOW(hostname, 0), SHOW(pid, 0), SHOW(row.mark, 0), SHOW(label, 5), SHOW(queues, 2),
               SHOW(heartbeat_age_s, 1), SHOW(busy_ms, 6), SHOW(observed_ms, 7),
               SHOW(busy_ratio, 0), BUSY_BAR(1), SHOW(running, 3), SHOW(slots, 3),
               SHOW(slot_load, 4), SHOW(busy_trend, 8), SHOW(leader, 9), SHOW(started_at, 10),
               SHOW(worker_id, 11)},
    .when_empty = "No workers.",
};

const Panel queue_workers_panel = {
    WORKERS,
    .fields = {SHOW(hostname, 0), SHOW(pid, 0), SHOW(label, 1), SHOW(row.mark, 1),
               SHOW(heartbeat_age_s, 1), SHOW(busy_ms, 1), SHOW(observed_ms, 1),
               SHOW(busy_ratio, 0), BUSY_BAR(2), SHOW(running, 3), SHOW(slots, 3),
               SHOW(slot_load, 4), SHOW(busy_trend, 6), SHOW(queues, 5)},
    .when_empty = "No worker serves this queue.",
};

#undef ROW
#define ROW RunningRow

const Panel running_panel = {
    .set = &row_sets[SET_RUNNING],
    .title = "Oldest running jobs",
    .table = TABLE_RUNNING,
    .needs = NEEDS(RUNNING),
    .fields = {SHOW(job_id, 0), SHOW(row.actor, 0), SHOW(row.queue, 3), SHOW(row.mark, 2),
               SHOW(hostname, 1), SHOW(age_s, 0), SHOW(heartbeat_age_s, 4), SHOW(lease_left_s, 1)},
    .sort = FIELD_ID(ROW, age_s),
    .when_empty = "Nothing is running.",
};

const View workers_view = {
    .name = "workers",
    .title = "Workers",
    .key = "6",
    .tiles = {{.panel = &workers_panel}},
    .prints = {&workers_panel},
};

/* Whether each schedule fires faster than its jobs finish. */
#include "views/notes.h"
#include "views/view.h"

#define ROW ScheduleRow

static bool has_inferred_fires(const Snapshot *snapshot)
{
    EACH_ROW (const ScheduleRow, schedule, snapshot, TABLE_SCHEDULES)
        if (schedule->inferred == FLAG_YES)
            return true;
    return false;
}

static void add_notes(Notes *notes, const Snapshot *snapshot)
{
    if (has_inferred_fires(snapshot))
        notes_add(notes, SEVERITY_INFO,
                  "On TaskQ 0.2.2, fires are inferred from actor, identity key and time.");
    if (has_untracked_schedule(snapshot))
        notes_add(notes, SEVERITY_INFO,
                  "Not tracked is not healthy: it fired, but its jobs cannot be told from others.");
}

const Panel cron_panel = {
    .set = &row_sets[SET_CRON],
    .title = "Cron",
    .table = TABLE_SCHEDULES,
    .needs = NEEDS(SCHEDULES) | NEEDS(FIRES) | NEEDS(WAITING) | NEEDS(RUNNING),
    .fields = {SHOW(row.actor, 0), SHOW(name, 0), SHOW(row.mark, 0), SHOW(cron_expr, 3),
               SHOW(timezone, 8), SHOW(dst_strategy, 2), SHOW(fires_window, 0),
               SHOW(cleared_window, 0), SHOW(fires_prior, 5), SHOW(cleared_prior, 5),
               SHOW(outstanding, 0), SHOW(verdict, 1), SHOW(next_fire_at, 4),
               SHOW(last_fired_at, 7), SHOW(consecutive_failures, 6), SHOW(schedule_id, 9)},
    .copies = FIELD_ID(ROW, schedule_id),
    .sort = FIELD_STATE,
    .when_empty = "No schedules.",
    .add_notes = add_notes,
};

const View cron_view = {
    .name = "cron",
    .title = "Cron",
    .key = "5",
    .tiles = {{.panel = &cron_panel}},
    .prints = {&cron_panel},
};

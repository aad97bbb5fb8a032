/* How long finished jobs waited to start, by queue and by actor. */
#include "views/notes.h"
#include "views/view.h"

#define ROW WaitRow
#define WAITS                                                                                      \
    .needs = NEEDS(FINISHED), .sort = FIELD_STATE,                                                 \
    .caveat = "A deferred job's wait leaves out the time it was snoozed or rate-limited.",         \
    .when_empty = "No job that started has finished in this window."

static void add_notes(Notes *notes, const Snapshot *snapshot)
{
    if (snapshot_fleet(snapshot)->counts_deferrals == FLAG_NO)
        notes_add(notes, SEVERITY_INFO,
                  "This schema counts no deferrals, so every wait is reported as clean.");
}

static void add_actor_notes(Notes *notes, const Snapshot *snapshot)
{
    add_notes(notes, snapshot);
    note_summed_actors(notes, snapshot);
}

const Panel wait_panel = {
    .set = &row_sets[SET_WAIT],
    .title = "Wait",
    .table = TABLE_WAITS,
    .verdicts = {&rule_strand, &rule_snooze_loop, &rule_hog, &rule_rate_limited},
    .fields = {SHOW(row.queue, 0), SHOW(segment, 0), SHOW(row.mark, 0), SHOW(count, 1),
               SHOW(p50_wait_s, 2), SHOW(p95_wait_s, 0), SHOW(max_wait_s, 1)},
    .add_notes = add_notes,
    WAITS,
};

const Panel wait_by_actor_panel = {
    .set = &row_sets[SET_WAIT_BY_ACTOR],
    .title = "Wait by actor",
    .table = TABLE_ACTOR_WAITS,
    .fields = {SHOW(row.actor, 0), SHOW(row.queue, 3), SHOW(segment, 0), SHOW(row.mark, 0),
               SHOW(count, 1), SHOW(p50_wait_s, 2), SHOW(p95_wait_s, 0), SHOW(max_wait_s, 1)},
    .add_notes = add_actor_notes,
    WAITS,
};

const View wait_view = {
    .name = "wait",
    .title = "Wait",
    .key = "1",
    .tiles = {{.panel = &wait_panel}},
    .prints = {&wait_panel, &wait_by_actor_panel},
    .twin = &wait_by_actor_view,
};

const View wait_by_actor_view = {
    .name = "wait_by_actor",
    .title = "Wait",
    .tiles = {{.panel = &wait_by_actor_panel}},
    .prints = {&wait_by_actor_panel},
    .twin = &wait_view,
};

/* Whether jobs start in time, and how long the finished ones waited, by queue and by actor. */
#include "base/format.h"
#include "base/text.h"
#include "views/notes.h"
#include "views/view.h"

#define VERDICTS &rule_budget_burn, &rule_strand, &rule_snooze_loop, &rule_hog, &rule_rate_limited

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

static bool is_deferred(const Row *row)
{
    return text_equal(((const WaitRow *)row)->segment, "deferred");
}

const Panel wait_panel = {
    .set = &row_sets[SET_WAIT],
    .title = "Wait",
    .table = TABLE_WAITS,
    .verdicts = {VERDICTS},
    .fields = {SHOW(row.queue, 0), SHOW(segment, 0), SHOW(row.mark, 0), SHOW(count, 1),
               SHOW(p50_wait_s, 2), SHOW(p95_wait_s, 0), SHOW(max_wait_s, 1)},
    .add_notes = add_notes,
    WAITS,
};

static const Panel deferred_panel = {
    .title = "Last wait of deferred jobs",
    .table = TABLE_WAITS,
    .takes = is_deferred,
    .fields = {SHOW(row.queue, 0), SHOW(segment, 3), SHOW(count, 1), SHOW(p50_wait_s, 2),
               SHOW(p95_wait_s, 0), SHOW(max_wait_s, 1)},
    .needs = NEEDS(FINISHED),
    .sort = FIELD_ID(ROW, p95_wait_s),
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

#undef ROW
#define ROW ObjectiveRow

Label objective_remark(const Snapshot *snapshot, const Row *const *rows, size_t count)
{
    const ObjectiveRow *first = NULL;
    for (size_t i = 0; i < count; i++) {
        const ObjectiveRow *row = snapshot_find(snapshot, TABLE_OBJECTIVES, rows[i]->queue);
        first = first ? first : row;
        if (row &&
            (row->objective != first->objective || row->start_within_s != first->start_within_s))
            return (Label){"each queue has its own objective"};
    }
    if (!first)
        return (Label){""};
    return label_printf("%.6g%% should start in %s", first->objective * 100,
                        format_duration(first->start_within_s).text);
}

const Panel objectives_panel = {
    .set = &row_sets[SET_OBJECTIVES],
    .title = "Wait",
    .table = TABLE_OBJECTIVES,
    .stand_in = &wait_panel,
    .needs = NEEDS(WAITING) | NEEDS(RUNNING) | NEEDS(FINISHED),
    .verdicts = {VERDICTS},
    .fields = {SHOW(row.queue, 0), SHOW(row.mark, 0), SHOW(jobs, 2), SHOW(waiting, 0),
               SHOW(oldest_waiting_s, 3), SHOW(p50_wait_s, 4), SHOW(p95_wait_s, 0),
               SHOW(max_wait_s, 5), SHOW(attainment, 0), SHOW(budget_left, 1), SHOW(burn_rate, 6),
               SHOW(late, 7), SHOW(objective, 8), SHOW(start_within_s, 8)},
    .sort = FIELD_STATE,
    .then_by = FIELD_ID(ROW, burn_rate),
    .remark = objective_remark,
    .add_notes = add_notes,
    .when_empty = "The ledger has no queues yet.",
};

const View wait_view = {
    .name = "wait",
    .title = "Wait",
    .key = "1",
    .tiles = {{.panel = &objectives_panel}, {.panel = &deferred_panel, .presence = SHOWN_IF_ROWS}},
    .prints = {&wait_panel, &wait_by_actor_panel, &objectives_panel},
    .twin = &wait_by_actor_view,
};

const View wait_by_actor_view = {
    .name = "wait_by_actor",
    .title = "Wait",
    .tiles = {{.panel = &wait_by_actor_panel}},
    .prints = {&wait_by_actor_panel},
    .twin = &wait_view,
};

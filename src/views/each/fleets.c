/* Every fleet that is watched, worst first. */
#include "views/fleets.h"

#include "views/graph.h"
#include "views/view.h"

#define ROW FleetsRow

enum { TREND_POINTS = 24 };

static Trend sum_due_trends(Arena *arena, const Snapshot *snapshot)
{
    float *sums = arena_allocate(arena, TREND_POINTS * sizeof *sums);
    for (size_t i = 0; i < TREND_POINTS; i++)
        sums[i] = NAN;
    EACH_ROW (const QueueRow, queue, snapshot, TABLE_QUEUES) {
        float values[TREND_POINTS];
        graph_resample(&queue->depth_trend, values, TREND_POINTS);
        for (size_t i = 0; i < TREND_POINTS; i++)
            sums[i] = isnan(values[i]) ? sums[i] : fmaxf(sums[i], 0) + values[i];
    }
    return (Trend){sums, TREND_POINTS};
}

static void add_figures(FleetsRow *row, Arena *arena, const Snapshot *snapshot)
{
    const FleetRow *fleet = snapshot_fleet(snapshot);
    row->live_workers = fleet->live_workers;
    row->due = fleet->due;
    row->due_trend = sum_due_trends(arena, snapshot);
    row->arrivals_per_s = fleet->arrivals_per_s;
    row->departures_per_s = fleet->departures_per_s;
    row->failed_share = fleet->failed_share;
    const CapacityRow *slowest = slowest_queue(snapshot);
    if (slowest) {
        row->clears_in_s = slowest->clears_in_s;
        row->no_clearing_reason = arena_string(arena, slowest->no_clearing_reason);
    }
}

static void add_health(FleetsRow *row, Arena *arena, const FleetState *fleet)
{
    Health health = health_of(fleet->snapshot, fleet->scope);
    row->row.mark = health_word(&health);
    row->row.severity = health.worst > SEVERITY_INFO ? health.worst : SEVERITY_NONE;
    if (health.doubt)
        row->row.severity = MAX(row->row.severity, SEVERITY_WARNING);
    Buffer text = {0};
    const FindingRow *first = health.first;
    if (first && (first->row.severity > SEVERITY_INFO || !health.doubt))
        buffer_printf(&text, "%s: %s", first->subject, first->evidence);
    else
        health_describe(&health, &text);
    row->finding = arena_string(arena, buffer_text(&text));
    buffer_free(&text);
}

const FleetsRow *fleets_add(Snapshot *all, const FleetState *fleet)
{
    bool added = false;
    FleetsRow *row = snapshot_obtain(all, TABLE_FLEETS, fleet->name, &added);
    row->fleet = row->row.key;
    /* Old numbers beside current ones would pass for current. */
    if (fleet->snapshot && !fleet->cause) {
        add_figures(row, &all->arena, fleet->snapshot);
        add_health(row, &all->arena, fleet);
    }
    if (fleet->cause) {
        row->row.severity = SEVERITY_CRITICAL;
        row->finding = arena_string(&all->arena, fleet->cause);
    }
    if (fleet->state && (fleet->cause || row->row.severity < SEVERITY_CRITICAL)) {
        row->row.mark = arena_string(&all->arena, fleet->state);
        row->row.severity = MAX(row->row.severity, SEVERITY_INFO);
    }
    return row;
}

static void tell_in_full(Buffer *advice, const Row *row, bool is_live)
{
    (void)is_live;
    const FleetsRow *fleet = (const FleetsRow *)row;
    buffer_replace(advice, "Enter opens %s. %s", fleet->fleet,
                   fleet->finding ? fleet->finding : "");
}

const Panel fleets_panel = {
    .title = "Fleets",
    .table = TABLE_FLEETS,
    .fields = {SHOW(fleet, 0), SHOW(row.mark, 0), SHOW(due, 0), SHOW(due_trend, 2),
               SHOW(arrivals_per_s, 1), SHOW(departures_per_s, 1), SHOW(clears_in_s, 0),
               SHOW(live_workers, 6), SHOW(failed_share, 7), SHOW(finding, 0)},
    .sort = FIELD_STATE,
    .when_empty = "No fleet yet.",
    .advise = tell_in_full,
};

const View fleets_view = {
    .name = "fleets",
    .title = "Fleets",
    .tiles = {{.panel = &fleets_panel}},
    .prints = {&fleets_panel},
    .advice_lines = 2,
};

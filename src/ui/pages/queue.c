/* One queue: its findings, workers, actors, waits and running jobs. */
#include "ui/pages/pages.h"
#include "ui/widgets/timeline.h"

#define ROW QueueRow

static const Panel FACTS = {
    .table = TABLE_QUEUES,
    .fields = {SHOW(due, 0), SHOW(held_back, 1), SHOW(oldest_due_age_s, 0), SHOW(arrivals_per_s, 1),
               SHOW(departures_per_s, 1), SHOW(limit, 1), SHOW(clears_in_s, 1), SHOW(running, 0),
               SHOW(live_workers, 0), SHOW(utilization, 0), SHOW(queue_cap, 1),
               SHOW(failed_share, 0), SHOW(scheduled_depth, 0), SHOW(completions_per_second, 0),
               SHOW(eta_seconds, 0)},
    .copies = FIELD_QUEUE,
    .when_empty = "This queue is not in the present snapshot.",
};

static const Chart CHARTS[] = {
    {"Throughput", "done", FIELD_ID(ROW, throughput_trend), CELL_RATE},
    {"Failures", "failed", FIELD_ID(ROW, failure_trend), CELL_RATE},
    {"p95 wait", "p95", FIELD_ID(ROW, p95_trend), CELL_SECONDS},
    {"Wait histogram", "histogram", FIELD_ID(ROW, wait_histogram), CELL_COUNT},
};

static void open_queue(Page *page)
{
    static const Charts charts = {CHARTS, COUNT_OF(CHARTS)};
    static const Tile tiles[MAX_TILES] = {
        {.panel = &top_findings_panel, .presence = SHOWN_IF_ROWS},
        {.panel = &queue_workers_panel, .has_focus = true},
        {.panel = &actors_panel},
        {.panel = &objectives_panel, .beside_previous = true},
        {.panel = &running_panel},
    };
    page_add_tables(page, tiles);
    ARRAY_PUSH(page->panes, (Pane){.kind = &charts_pane, .content = &charts});
    page_add_timeline(page, SHOWN_IF_TILED)->queue = page->subject;
}

static Selection select_queue(const Page *page)
{
    return (Selection){.queue = page->subject};
}

const PageKind queue_page = {
    .open = open_queue, .draw = draw_subject, .select = select_queue, .about = &FACTS};

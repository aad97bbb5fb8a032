/* One queue: its findings, workers, actors, waits and running jobs. */
#include "base/format.h"
#include "ui/pages/pages.h"
#include "ui/widgets/sheet.h"
#include "ui/widgets/timeline.h"

#define ROW QueueRow

static const Panel FACTS = {
    .table = TABLE_QUEUES,
    .fields = {SHOW(due, 0), SHOW(held_back, 1), SHOW(oldest_due_age_s, 0), SHOW(arrivals_per_s, 1),
               SHOW(departures_per_s, 1), SHOW(limit, 1), SHOW(clears_in_s, 1), SHOW(running, 0),
               SHOW(live_workers, 0), SHOW(utilization, 1), SHOW(queue_cap, 1),
               SHOW(failed_share, 0), SHOW(scheduled_depth, 0), SHOW(completions_per_second, 0),
               SHOW(eta_seconds, 0), SHOW(throughput_trend, 0), SHOW(failure_trend, 0),
               SHOW(p95_trend, 0)},
    .copies = FIELD_QUEUE,
    .when_empty = "This queue is not in the present snapshot.",
};

/* How the window's clean waits are spread. */
static void write_waits(Sheet *sheet, Board *board)
{
    static const char *const bars[HISTOGRAM_BARS] = {"<10ms", "<0.1s", "<1s", "<10s",
                                                     "<1m",   "<10m",  "<1h", "more"};
    const QueueRow *queue = (const QueueRow *)page_subject(board_page(board));
    Trend jobs = queue ? queue->wait_histogram : (Trend){0};
    Buffer text = {0};
    for (size_t i = 0; i < MIN(jobs.count, HISTOGRAM_BARS); i++)
        if (jobs.values[i] > 0)
            buffer_join(
                &text, "   ",
                label_printf("%s %s", bars[i], format_short_count(jobs.values[i]).text).text);
    add_remark(sheet, "Waited", ROLE_TEXT, text.bytes);
    buffer_free(&text);
}

static void open_queue(Page *page)
{
    static const TextPane waits = {write_waits};
    static const Tile tiles[MAX_TILES] = {
        {.panel = &top_findings_panel, .presence = SHOWN_IF_ROWS},
        {.panel = &queue_workers_panel, .has_focus = true},
        {.panel = &actors_panel},
        {.panel = &objectives_panel, .beside_previous = true},
        {.panel = &running_panel},
    };
    page_add_tables(page, tiles);
    ARRAY_PUSH(page->panes,
               (Pane){.kind = &text_pane, .content = &waits, .presence = SHOWN_IF_TILED});
    page_add_timeline(page, SHOWN_IF_TILED)->queue = page->subject;
}

static Selection select_queue(const Page *page)
{
    return (Selection){.queue = page->subject};
}

const PageKind queue_page = {
    .open = open_queue, .draw = draw_subject, .select = select_queue, .about = &FACTS};

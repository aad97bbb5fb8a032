/* One worker: its findings and the jobs that it holds. */
#include "ui/pages/pages.h"

#define ROW WorkerRow

static const Panel FACTS = {
    .table = TABLE_WORKERS,
    .fields = {SHOW(hostname, 0),
               SHOW(pid, 0),
               SHOW(label, 0),
               SHOW(queues, 0),
               SHOW(leader, 0),
               SHOW(started_at, 0),
               SHOW(heartbeat_age_s, 0),
               SHOW(busy_ms, 0),
               SHOW(observed_ms, 0),
               SHOW(busy_ratio, 0),
               {.field = FIELD_ID(ROW, busy_ratio), .own = &busy_bar},
               SHOW(running, 0),
               SHOW(slots, 0),
               SHOW(slot_load, 0),
               SHOW(busy_trend, 0),
               SHOW(worker_id, 0)},
    .copies = FIELD_ID(ROW, worker_id),
    .when_empty = "This worker is not in the present snapshot.",
};

static void open_worker(Page *page)
{
    static const Tile tiles[MAX_TILES] = {
        {.panel = &top_findings_panel, .presence = SHOWN_IF_ROWS},
        {.panel = &running_panel, .has_focus = true},
    };
    page_add_tables(page, tiles);
}

static Selection select_worker(const Page *page)
{
    return (Selection){.worker_id = page->subject};
}

const PageKind worker_page = {
    .open = open_worker, .draw = draw_subject, .select = select_worker, .about = &FACTS};

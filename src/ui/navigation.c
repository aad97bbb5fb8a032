#include "ui/navigation.h"

#include "base/format.h"
#include "ui/pages/pages.h"

enum { LONGEST_TRAIL = 12 };

Board *board_new(const Preferences *preferences, double now)
{
    Board *board = board_allocate(preferences, now);
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        Page page = page_open(&tables_page, all_views[i], NULL, all_views[i]->title);
        EACH_PANE (pane, &page) {
            Selection selection = {0};
            if (pane->panel && !pane->panel->is_folded)
                selection_sort_by(&selection, pane->panel, preferences->sort);
            pane->sort = selection.sort;
            pane->inverted = selection.inverted;
        }
        ARRAY_PUSH(board->view_pages, page);
    }
    board_show_view(board, preferences->view);
    return board;
}

static void open_page(Board *board, Page page)
{
    /* A queue and its worker lead to each other, and the trail need not grow with each round. */
    for (size_t i = 0; i < board->trail.count; i++) {
        const Page *earlier = &board->trail.items[i];
        if (earlier->kind != page.kind || !text_equal(earlier->subject, page.subject))
            continue;
        while (board->trail.count > i + 1)
            board_leave_page(board);
        page_free(&page);
        return;
    }
    if (board->trail.count == LONGEST_TRAIL)
        board_leave_page(board);
    ARRAY_PUSH(board->trail, page);
}

static void open_worker(Board *board, const WorkerRow *worker)
{
    Arena arena = {0};
    open_page(board, page_open(&worker_page, NULL, worker->row.key,
                               worker_name(&arena, worker->hostname, worker->pid)));
    arena_free(&arena);
}

static const char *worker_id_of(TableId table, const Row *row)
{
    if (table == TABLE_WORKERS)
        return row->key;
    if (table == TABLE_RUNNING)
        return ((const RunningRow *)row)->worker_id;
    return table == TABLE_FINDINGS && !row->queue ? ((const FindingRow *)row)->subject_id : NULL;
}

void drill_down(Board *board, int index)
{
    (void)index;
    Page *page = board_listed_page(board);
    const Row *row = pane_row(page_pane(page));
    if (!row)
        return;
    TableId table = page_pane(page)->panel->table;
    const WorkerRow *worker =
        snapshot_find(board_snapshot(board), TABLE_WORKERS, worker_id_of(table, row));
    if (worker && (table != TABLE_RUNNING || !text_equal(worker->row.key, page->subject)))
        open_worker(board, worker);
    else if (table == TABLE_RUNNING && text_equal(row->queue, page->subject))
        board_tell(board, SEVERITY_NONE, "Its worker is no longer in the ledger.");
    else if (row->queue)
        open_page(board, page_open(&queue_page, NULL, row->queue, row->queue));
    else if (row->actor)
        board_tell(board, SEVERITY_NONE, "%s is routed to no queue.", row->actor);
    else if (table == TABLE_FINDINGS)
        board_show_view(board, &workers_view);
}

/* The latest error of the row's actor, or else of its queue. */
static const ErrorRow *latest_error_of(const Snapshot *snapshot, const Row *row)
{
    const ErrorRow *latest = NULL;
    EACH_ROW (const ErrorRow, error, snapshot, TABLE_ERRORS) {
        bool is_its = row->actor ? text_equal(row->actor, error->row.actor)
                                 : text_equal(row->queue, error->row.queue);
        if (is_its && (!latest || error->last_at > latest->last_at))
            latest = error;
    }
    return latest;
}

void show_error_message(Board *board, int index)
{
    (void)index;
    const Pane *pane = page_pane(board_listed_page(board));
    const Row *row = pane_row(pane);
    const ErrorRow *error = (const ErrorRow *)row;
    if (row && pane->panel->table != TABLE_ERRORS)
        error = latest_error_of(board_snapshot(board), row);
    if (!error || !error->job_id) {
        const char *reason = row ? why_missing(board_snapshot(board), errors_panel.needs) : NULL;
        if (reason)
            board_tell(board, SEVERITY_WARNING, "Its errors are unknown: %s", reason);
        else
            board_tell(board, SEVERITY_NONE, "This row has no error in this window.");
        return;
    }
    board->job_id = label_printf("%s", error->job_id);
    board_send(board, (Request){.kind = REQUEST_ERROR_MESSAGE, .text = error->job_id});
    board->mode = MODE_MESSAGE;
    board->sheet_top = 0;
}

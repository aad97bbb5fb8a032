/* The workers that each queue needs, with keys that ask what a change would do. */
#include <stdio.h>

#include "base/format.h"
#include "ui/pages/pages.h"
#include "ui/what_if_keys.h"
#include "views/cell.h"

static const SizingRow *chosen_queue(Board *board)
{
    const Pane *pane = page_pane(board_listed_page(board));
    return pane->panel == &sizing_panel ? (const SizingRow *)pane_row(pane) : NULL;
}

static void describe_result(Buffer *out, double workers, double attainment, double p95_wait_s)
{
    if (!isnan(attainment))
        buffer_printf(out, "with %s, %s start in time", format_quantity(workers, "worker").text,
                      cell_format_number(CELL_ATTAINMENT, attainment).text);
    if (!isnan(p95_wait_s))
        buffer_printf(out, ", and p95 is %s", format_duration(p95_wait_s).text);
}

/* Two lines of numbers under one another, for as many hours as the window has. */
static void add_hours(Sheet *sheet, const Trend *hours)
{
    int width = 2;
    for (size_t hour = 0; hour < hours->count; hour++)
        if (!isnan(hours->values[hour]))
            width = MAX(width, snprintf(NULL, 0, "%.0f", hours->values[hour]));
    int room = MAX((sheet->area.width - REMARK_WIDTH) / (width + 1), 1);
    for (size_t hour = 0; hour < hours->count;) {
        Buffer top = {0};
        Buffer bottom = {0};
        for (int placed = 0; hour < hours->count && placed < room; hour++) {
            if (isnan(hours->values[hour]))
                continue;
            buffer_printf(&top, "%-*.2zu ", width, hour);
            buffer_printf(&bottom, "%-*.0f ", width, hours->values[hour]);
            placed++;
        }
        add_remark(sheet, "Hour UTC", ROLE_DIM, top.bytes);
        add_remark(sheet, "Needs", ROLE_TEXT, bottom.bytes);
        buffer_free(&top);
        buffer_free(&bottom);
    }
}

static void write_detail(Sheet *sheet, Board *board)
{
    const SizingRow *queue = chosen_queue(board);
    const SizingRow *real = snapshot_find(board_snapshot(board), TABLE_SIZING, queue->row.key);
    Buffer text = {0};
    describe_result(&text, real->workers, real->attainment_with_workers,
                    real->p95_wait_with_workers_s);
    add_remark(sheet, "Now", ROLE_TEXT, text.bytes);
    buffer_free(&text);
    if (board->what_ifs.count > 0 && board->preferences.is_replay) {
        add_remark(sheet, "What if", ROLE_WARNING, "a recording holds no jobs to replay");
    } else if (queue->what_if) {
        buffer_printf(&text, "%s: ", queue->what_if);
        describe_result(&text, queue->workers, queue->attainment_with_workers,
                        queue->p95_wait_with_workers_s);
        if (isnan(queue->attainment_with_workers) && queue->no_size_reason)
            buffer_add(&text, queue->no_size_reason);
        add_remark(sheet, "What if", ROLE_WARNING, text.bytes);
    }
    buffer_free(&text);
    add_remark(sheet, "Do", ROLE_TITLE, real->advice);
    add_hours(sheet, &queue->workers_by_hour);
    add_remark(sheet, "Caveat", ROLE_DIM, queue->caveat);
}

static void draw_provisioning(Canvas *canvas, Rect area, Board *board)
{
    if (chosen_queue(board))
        draw_row_detail(canvas, &area, board, write_detail);
    draw_panes(canvas, area, board);
}

static Snapshot *apply_what_ifs(Board *board, Snapshot *snapshot)
{
    return sizing_task_suppose(&board->sizing, snapshot, &board->what_ifs);
}

static void try_enough(Board *board, int index)
{
    (void)index;
    const SizingRow *queue = chosen_queue(board);
    while (sizing_task_collect(&board->sizing, true)) {
        board_unlist(board);
        queue = chosen_queue(board);
    }
    const Row *real =
        queue ? snapshot_find(board_snapshot(board), TABLE_SIZING, queue->row.key) : NULL;
    if (real && !isnan(queue->workers_enough))
        board_suppose(board, CHANGE_WORKERS, real->queue, queue->workers_enough);
    else
        board_tell(board, SEVERITY_NONE, "No number of workers is known to be enough.");
}

static const Action ACTIONS[] = {
    WHAT_IF_ACTIONS,
    WHAT_IF_ACTION("R", "if it had just enough", "Enough", try_enough),
    {.keys = "x", .help = "forget every what-if", .hint = "Reset", .run = what_if_forget},
    {0},
};

const PageKind provisioning_page = {
    .open = open_tables,
    .draw = draw_provisioning,
    .suppose = apply_what_ifs,
    .actions = ACTIONS,
    .help =
        "The window's own jobs are replayed on today's workers and caps. A what-if changes that "
        "replay, and nothing in the fleet."};

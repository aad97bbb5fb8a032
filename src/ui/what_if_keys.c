#include "ui/what_if_keys.h"

#include "analysis/what_if.h"
#include "base/text.h"
#include "ui/widgets/widgets.h"

enum { MOST = 1000000 };

/* As it really is, in the board's own snapshot. */
static const CapacityRow *chosen_queue(Board *board)
{
    const Row *row = pane_row(page_pane(board_listed_page(board)));
    return row ? snapshot_find(board_snapshot(board), TABLE_CAPACITY, row->queue) : NULL;
}

static double supposed_value(const Board *board, Change change, const char *subject, double real)
{
    EACH (const WhatIf, what_if, board->what_ifs)
        if (what_if->change == change && text_equal(what_if->subject, subject))
            real = what_if->to;
    return real;
}

void board_suppose(Board *board, Change change, const char *subject, double to)
{
    board_unlist(board);
    EACH (WhatIf, what_if, board->what_ifs) {
        if (what_if->change == change && text_equal(what_if->subject, subject)) {
            what_if->to = to;
            return;
        }
    }
    ARRAY_PUSH(board->what_ifs, (WhatIf){change, arena_string(&board->what_if_names, subject), to});
}

/* By one at first, and by about a tenth of a large number. */
static void shift(Board *board, Change change, const char *subject, double from, int index)
{
    from = supposed_value(board, change, subject, from);
    double stride = pow(10, MAX(floor(log10(MAX(from - (step_of(index) < 0), 1) / 2)), 0));
    board_suppose(board, change, subject, CLAMP(from + step_of(index) * stride, 0, MOST));
}

void what_if_change_workers(Board *board, int index)
{
    const CapacityRow *queue = chosen_queue(board);
    if (queue && isnan(queue->workers))
        board_tell(board, SEVERITY_NONE, "How many workers it has is unknown.");
    else if (queue)
        shift(board, CHANGE_WORKERS, queue->row.queue, queue->workers, index);
}

void what_if_change_cap(Board *board, int index)
{
    const CapacityRow *queue = chosen_queue(board);
    if (!queue)
        return;
    const ActorLoadRow *load = what_if_main_load(board_snapshot(board), queue->row.queue);
    bool has_actor_cap = load && isfinite(load->cap);
    if (isfinite(queue->queue_cap) &&
        (limit_named(queue->limit) == LIMIT_QUEUE_CAP || !has_actor_cap))
        shift(board, CHANGE_QUEUE_CAP, queue->row.queue, queue->queue_cap, index);
    else if (has_actor_cap)
        shift(board, CHANGE_CAP, load->row.actor, load->cap, index);
    else
        board_tell(board, SEVERITY_NONE, "%s has no cap to change.", queue->row.queue);
}

void what_if_forget(Board *board, int index)
{
    (void)index;
    board_unlist(board);
    ARRAY_FREE(board->what_ifs);
    arena_free(&board->what_if_names);
}

void what_if_change_arrivals(Board *board, int index)
{
    static const double factors[] = {0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 5};
    const CapacityRow *queue = chosen_queue(board);
    if (!queue)
        return;
    double from = supposed_value(board, CHANGE_ARRIVALS, queue->row.queue, 1);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        double factor = factors[step_of(index) > 0 ? i : COUNT_OF(factors) - 1 - i];
        if ((factor - from) * step_of(index) > 0) {
            board_suppose(board, CHANGE_ARRIVALS, queue->row.queue, factor);
            return;
        }
    }
}

void draw_row_detail(Canvas *canvas, Rect *area, Board *board, SheetWriter *write)
{
    /* The table keeps its title, its headings and three rows, and the detail needs a title. */
    enum { OTHER_LINES = 6, LEAST_LINES = 4 };
    const Pane *pane = page_pane(board_page(board));
    if (area->height < LEAST_LINES + OTHER_LINES || board->preferences.wall)
        return;
    int lines = CLAMP(sheet_height(canvas, area->width, board, write), LEAST_LINES,
                      area->height - OTHER_LINES);
    int rows = (int)pane->listing.rows.count;
    Rect detail = rect_take_bottom(area, MAX(1 + lines, area->height - rows - 4));
    Pen rule = start_rule(canvas, rect_take_top(&detail, 1));
    pen_write(&rule, ROLE_TITLE, pane_row(pane)->queue);
    end_rule(&rule);
    draw_sheet(canvas, detail, board, write, &(int){0});
}

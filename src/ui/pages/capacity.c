/* The forecast of each queue, with keys that ask what a change would do. */
#include "analysis/what_if.h"
#include "base/format.h"
#include "ui/pages/pages.h"
#include "ui/widgets/sheet.h"
#include "views/forecast.h"

enum { DETAIL_LINES = 7, DETAIL_FROM_HEIGHT = 12, MOST = 1000000 };

static const CapacityRow *chosen_queue(Board *board)
{
    return (const CapacityRow *)pane_row(page_pane(board_listed_page(board)));
}

static void suppose(Board *board, Change change, const char *subject, double to)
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
    EACH (const WhatIf, what_if, board->what_ifs)
        if (what_if->change == change && text_equal(what_if->subject, subject))
            from = what_if->to;
    double stride = pow(10, MAX(floor(log10(MAX(from - (step_of(index) < 0), 1) / 2)), 0));
    /* The subject lies in a snapshot that supposing lets go of. */
    char *name = copy_string(subject);
    suppose(board, change, name, CLAMP(from + step_of(index) * stride, 0, MOST));
    free(name);
}

static void change_workers(Board *board, int index)
{
    const CapacityRow *queue = chosen_queue(board);
    if (queue && isnan(queue->workers))
        board_tell(board, SEVERITY_NONE, "How many workers it has is unknown.");
    else if (queue)
        shift(board, CHANGE_WORKERS, queue->row.queue, queue->workers, index);
}

static void change_cap(Board *board, int index)
{
    const CapacityRow *queue = chosen_queue(board);
    if (!queue)
        return;
    const ActorLoadRow *load = what_if_main_load(board_snapshot(board), queue->row.queue);
    const CapacityRow *real = snapshot_find(board_snapshot(board), TABLE_CAPACITY, queue->row.key);
    bool has_actor_cap = load && isfinite(load->cap);
    if (isfinite(real->queue_cap) &&
        (limit_named(real->limit) == LIMIT_QUEUE_CAP || !has_actor_cap))
        shift(board, CHANGE_QUEUE_CAP, real->row.queue, real->queue_cap, index);
    else if (has_actor_cap)
        shift(board, CHANGE_CAP, load->row.actor, load->cap, index);
    else
        board_tell(board, SEVERITY_NONE, "%s has no cap to change.", real->row.queue);
}

static void try_remedy(Board *board, int index)
{
    (void)index;
    const CapacityRow *queue = chosen_queue(board);
    const CapacityRow *real =
        queue ? snapshot_find(board_snapshot(board), TABLE_CAPACITY, queue->row.key) : NULL;
    if (!real || !real->remedy.change) {
        board_tell(board, SEVERITY_NONE, "This queue has no remedy to try.");
        return;
    }
    const Remedy *remedy = &real->remedy;
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        if (text_equal(remedy->change, change_names[change]))
            suppose(board, change, remedy->subject, remedy->to);
        if (text_equal(remedy->then_change, change_names[change]))
            suppose(board, change, remedy->then_subject, remedy->then_to);
    }
}

static void forget(Board *board, int index)
{
    (void)index;
    board_unlist(board);
    ARRAY_FREE(board->what_ifs);
    arena_free(&board->what_if_names);
}

static void write_detail(Sheet *sheet, Board *board)
{
    const CapacityRow *queue = chosen_queue(board);
    const CapacityRow *real = snapshot_find(board_snapshot(board), TABLE_CAPACITY, queue->row.key);
    Buffer text = {0};
    describe_forecast(&text, real);
    add_remark(sheet, "Now", ROLE_TEXT, buffer_text(&text));
    buffer_free(&text);
    if (queue->what_if) {
        buffer_printf(&text, "%s: ", queue->what_if);
        describe_forecast(&text, queue);
        add_remark(sheet, "What if", ROLE_WARNING, buffer_text(&text));
    }
    buffer_free(&text);
    add_remark(sheet, "Do", ROLE_TITLE, queue->advice);
    add_command(sheet, "Command", queue->remedy.command);
    add_remark(sheet, "Beware", ROLE_WARNING, queue->remedy.trap);
    add_remark(sheet, "Caveat", ROLE_DIM, queue->caveat);
}

static void draw_capacity(Canvas *canvas, Rect area, Board *board)
{
    const CapacityRow *queue = chosen_queue(board);
    if (queue && area.height >= DETAIL_FROM_HEIGHT && !board->preferences.wall) {
        int rows = (int)page_pane(board_page(board))->listing.rows.count;
        Rect detail = rect_take_bottom(&area, MAX(1 + DETAIL_LINES, area.height - rows - 4));
        Pen rule = start_rule(canvas, rect_take_top(&detail, 1));
        pen_write(&rule, ROLE_TITLE, queue->row.queue);
        end_rule(&rule);
        draw_sheet(canvas, detail, board, write_detail, &(int){0});
    }
    draw_panes(canvas, area, board);
}

static void open_capacity(Page *page)
{
    page_add_tables(page, page->view->tiles);
}

static Snapshot *apply_what_ifs(Board *board, Snapshot *snapshot)
{
    return board->what_ifs.count > 0 ? what_if_apply(snapshot, &board->what_ifs)
                                     : snapshot_retain(snapshot);
}

static const Action ACTIONS[] = {
    {.keys = "( )",
     .help = "if fewer, more workers",
     .hint = "Workers",
     .run = change_workers,
     .needs_cursor = true},
    {.keys = "{ }",
     .help = "if a lower, higher cap",
     .hint = "Cap",
     .run = change_cap,
     .needs_cursor = true},
    {.keys = "R",
     .help = "if the remedy were taken",
     .hint = "Try the remedy",
     .run = try_remedy,
     .needs_cursor = true},
    {.keys = "x", .help = "forget every what-if", .hint = "Reset", .run = forget},
    {0},
};

const PageKind capacity_page = {.open = open_capacity,
                                .draw = draw_capacity,
                                .suppose = apply_what_ifs,
                                .actions = ACTIONS,
                                .help = "A what-if changes this forecast, and nothing in the "
                                        "fleet. y copies the remedy's command."};

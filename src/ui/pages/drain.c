/* The Drain table over the chosen queue's forecast, with keys that ask what a change would do. */
#include "analysis/what_if.h"
#include "base/format.h"
#include "ui/actions.h"
#include "ui/pages/pages.h"
#include "ui/what_if_keys.h"
#include "views/forecast.h"

/* With the what-ifs applied. NULL in a recording that has no forecast. */
static const CapacityRow *chosen_queue(Board *board)
{
    Page *page = board_listed_page(board);
    const Row *row = pane_row(page_pane(page));
    return row ? snapshot_find(page->snapshot, TABLE_CAPACITY, row->key) : NULL;
}

static void copy_command(Board *board, int index)
{
    (void)index;
    const CapacityRow *queue = chosen_queue(board);
    copy_row(board, queue ? (Pick){&capacity_panel, &queue->row} : page_pick(board_page(board)));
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
            board_suppose(board, change, remedy->subject, remedy->to);
        if (text_equal(remedy->then_change, change_names[change]))
            board_suppose(board, change, remedy->then_subject, remedy->then_to);
    }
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

static void draw_drain(Canvas *canvas, Rect area, Board *board)
{
    if (chosen_queue(board))
        draw_row_detail(canvas, &area, board, write_detail);
    draw_panes(canvas, area, board);
}

static Snapshot *apply_what_ifs(Board *board, Snapshot *snapshot)
{
    return board->what_ifs.count > 0 ? what_if_apply(snapshot, &board->what_ifs)
                                     : snapshot_retain(snapshot);
}

static const Action ACTIONS[] = {
    WHAT_IF_ACTIONS,
    {.keys = "R",
     .help = "if the remedy were taken",
     .hint = "Try the remedy",
     .run = try_remedy,
     .needs_cursor = true},
    {.keys = "x", .help = "forget every what-if", .hint = "Reset", .run = what_if_forget},
    {.keys = "y", .help = "copy the remedy's command", .run = copy_command, .needs_cursor = true},
    {0},
};

const PageKind drain_page = {
    .open = open_tables,
    .draw = draw_drain,
    .suppose = apply_what_ifs,
    .actions = ACTIONS,
    .help = "A what-if changes the forecast under the table, and nothing in the fleet."};

#include "ui/draw.h"

#include "ui/help.h"
#include "ui/widgets/widgets.h"

static void draw_absence(Canvas *canvas, Rect area, const Board *board)
{
    const char *window = window_names[board_window(board)];
    Pen pen = pen_on(canvas, area, area.height > 2);
    if (board->preferences.is_replay)
        pen_write(&pen, ROLE_DIM, "Opening the recording.");
    else if (board->past.is_on)
        pen_write(&pen, ROLE_DIM, "Reading the past.");
    else if (board->source_options.paused)
        pen_printf(&pen, ROLE_DIM, "The %s window was not loaded before the pause. Space goes on.",
                   window);
    else if (board_trouble(board))
        pen_printf(&pen, ROLE_DIM, "No data for the %s window yet.", window);
    else if (board->shown.refreshes > 0)
        pen_printf(&pen, ROLE_DIM, "Loading the %s window.", window);
    else
        pen_write(&pen, ROLE_DIM, "Connecting to the database.");
}

void draw_board(Canvas *canvas, Board *board)
{
    board->width = canvas->width;
    board->height = canvas->height;
    Rect area = {0, 0, canvas->width, canvas->height};
    const PageKind *kind = board_page(board)->kind;
    (kind->draw_top ? kind->draw_top : draw_header)(canvas, &area, board);
    draw_footer(canvas, &area, board);
    if (board->mode == MODE_HELP || board->mode == MODE_MESSAGE) {
        (board->mode == MODE_HELP ? draw_help : draw_error_message)(canvas, area, board);
        return;
    }
    if (board->preferences.wall && !kind->draw_top)
        draw_banner(canvas, &area, board);
    if (board_snapshot(board))
        board_listed_page(board)->kind->draw(canvas, area, board);
    else
        draw_absence(canvas, area, board);
    Status status = board_status(board);
    if (!kind->draw_top && (status == STATUS_STALE || status == STATUS_DISCONNECTED))
        canvas_set_role(canvas, area, ROLE_STALE);
}

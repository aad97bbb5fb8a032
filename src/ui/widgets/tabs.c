/* The views by key and name, on two lines where one is too short. */
#include <string.h>

#include "ui/widgets/widgets.h"

enum { TWO_LINES_FROM_HEIGHT = 20 };

#define HINTS " ? Help q Quit"

/* The overview and the five panels. */
static bool is_main(const View *view)
{
    return *view->key <= *cron_view.key;
}

static int named_width(const Page *page)
{
    return (int)strlen("0  ") + (int)strlen(page->title);
}

static int width_of_tabs(const Board *board, bool only_main)
{
    int width = -1;
    EACH (const Page, page, board->view_pages)
        if (page->view->key && (!only_main || is_main(page->view)))
            width += named_width(page);
    return width;
}

static void write_tab(Pen *pen, Page *page, bool is_named, bool is_active)
{
    int x = pen->x;
    pen_write_whole(pen, is_active ? ROLE_ACTIVE : ROLE_KEY, page->view->key);
    if (is_named)
        pen_printf(pen, is_active ? ROLE_ACTIVE : ROLE_DIM, " %s", page->title);
    page->tab_area = (Rect){x, pen->y, pen->x - x, 1};
    pen_skip(pen, 1);
}

void draw_tabs(Canvas *canvas, Rect *area, Board *board)
{
    int room = area->width - (int)strlen(HINTS);
    bool wraps = width_of_tabs(board, false) > room && canvas->height >= TWO_LINES_FROM_HEIGHT;
    Pen last = pen_on(canvas, rect_take_bottom(area, 1), 0);
    Pen first = pen_on(canvas, rect_take_bottom(area, wraps), 0);
    write_hint(&last, "q", "Quit");
    write_hint(&last, "?", "Help");
    const View *active = board_page(board)->tab ? board_page(board)->tab : board_tab(board);
    bool names_main = width_of_tabs(board, true) <= (wraps ? area->width : room);
    bool names_others =
        width_of_tabs(board, false) - (wraps ? width_of_tabs(board, true) + 1 : 0) <= room;
    EACH (Page, page, board->view_pages) {
        if (!page->view->key)
            continue;
        bool is_named = page->view == active || (is_main(page->view) ? names_main : names_others);
        write_tab(wraps && is_main(page->view) ? &first : &last, page, is_named,
                  page->view == active);
    }
}

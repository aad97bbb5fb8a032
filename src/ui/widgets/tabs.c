/* The line of views. Those with a letter are always in sight, as no one would guess their keys. */
#include <ctype.h>
#include <string.h>

#include "ui/widgets/widgets.h"

enum { LETTERS_PINNED_FROM_WIDTH = 60 };

typedef struct {
    Page *items[VIEW_COUNT];
    int count;
} Tabs;

static int tabs_width(const Tabs *tabs, int first, int end)
{
    int width = 0;
    for (int i = first; i < MIN(end, tabs->count); i++)
        width += (int)(strlen("0  ") + strlen(tabs->items[i]->title));
    return width;
}

/* As many as fit, from one that keeps the active tab and the next in sight. */
static void write_tabs(Pen *pen, const Tabs *tabs, const View *active)
{
    int room = pen_room(pen) - (tabs_width(tabs, 0, tabs->count) > pen_room(pen) ? 2 : 0);
    int first = 0;
    for (int i = 0; i < tabs->count; i++)
        while (tabs->items[i]->view == active && first < i && tabs_width(tabs, first, i + 2) > room)
            first++;
    int tab = first;
    for (; tab < tabs->count && tabs_width(tabs, first, tab + 1) <= room; tab++) {
        Page *page = tabs->items[tab];
        page->tab_area = (Rect){pen->x, pen->y, tabs_width(tabs, tab, tab + 1) - 1, 1};
        pen_printf(pen, page->view == active ? ROLE_ACTIVE : ROLE_KEY, "%s ", page->view->key);
        pen_write(pen, page->view == active ? ROLE_ACTIVE : ROLE_DIM, page->title);
        pen_skip(pen, 1);
    }
    if (tab < tabs->count)
        pen_write_whole(pen, ROLE_DIM, canvas_pick(pen->canvas, "… ", "> "));
}

void draw_tabs(Canvas *canvas, Rect line, Board *board)
{
    Pen pen = pen_on(canvas, line, 0);
    write_hint(&pen, "q", "Quit");
    write_hint(&pen, "?", "Help");
    Tabs scrolling = {0};
    Tabs pinned = {0};
    EACH (Page, page, board->view_pages) {
        page->tab_area = (Rect){0};
        if (!page->view->key)
            continue;
        bool is_pinned = pen_room(&pen) >= LETTERS_PINNED_FROM_WIDTH &&
                         !isdigit((unsigned char)*page->view->key);
        Tabs *tabs = is_pinned ? &pinned : &scrolling;
        tabs->items[tabs->count++] = page;
    }
    const View *active = board_page(board)->tab ? board_page(board)->tab : board_tab(board);
    int reserved = tabs_width(&pinned, 0, pinned.count);
    pen.end -= reserved;
    write_tabs(&pen, &scrolling, active);
    pen.end += reserved;
    write_tabs(&pen, &pinned, active);
}

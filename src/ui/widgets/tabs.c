/* The line of views. The overview and the five panels come first, and the others shrink to keys. */
#include <ctype.h>
#include <string.h>

#include "ui/widgets/widgets.h"

enum { KEY_WIDTH = 2 };

typedef struct {
    Page *page;
    bool is_named;
} Tab;

typedef struct {
    Tab items[VIEW_COUNT];
    size_t count;
} Tabs;

static int named_width(const Tab *tab)
{
    return KEY_WIDTH + (int)strlen(tab->page->title) + 1;
}

static bool has_digit(const Tab *tab)
{
    return isdigit((unsigned char)*tab->page->view->key);
}

static bool is_main(const Tab *tab)
{
    return has_digit(tab) && *tab->page->view->key <= *cron_view.key;
}

static bool has_letter(const Tab *tab)
{
    return !has_digit(tab);
}

/* Names the tabs of a kind in order, up to the first that does not fit. */
static void name_tabs(Tabs *tabs, bool (*is_of_kind)(const Tab *), int already_taken, int *room)
{
    EACH (Tab, tab, *tabs) {
        if (tab->is_named || !is_of_kind(tab))
            continue;
        if (named_width(tab) - already_taken > *room)
            return;
        tab->is_named = true;
        *room -= named_width(tab) - already_taken;
    }
}

/* Returns the room that is left once every tab has at least its key, which may be negative. */
static int choose_names(Tabs *tabs, const View *active, int room)
{
    EACH (Tab, tab, *tabs) {
        tab->is_named = tab->page->view == active && named_width(tab) <= room;
        room -= tab->is_named ? named_width(tab) : 0;
    }
    name_tabs(tabs, is_main, 0, &room);
    EACH (const Tab, tab, *tabs)
        room -= tab->is_named ? 0 : KEY_WIDTH;
    /* Letters go before digits, as nobody would guess them. */
    name_tabs(tabs, has_letter, KEY_WIDTH, &room);
    name_tabs(tabs, has_digit, KEY_WIDTH, &room);
    return room;
}

static void write_tab(Pen *pen, const Tab *tab, const View *active)
{
    Page *page = tab->page;
    int x = pen->x;
    pen_printf(pen, page->view == active ? ROLE_ACTIVE : ROLE_KEY, "%s%s", page->view->key,
               tab->is_named ? " " : "");
    if (tab->is_named)
        pen_write(pen, page->view == active ? ROLE_ACTIVE : ROLE_DIM, page->title);
    page->tab_area = (Rect){x, pen->y, pen->x - x, 1};
    pen_skip(pen, 1);
}

/* "6-9 c J T", for a line that has no room for each key in its place. */
static void write_other_keys(Pen *pen, const Tabs *tabs)
{
    Buffer keys = {0};
    EACH (const Tab, tab, *tabs) {
        if (tab->is_named)
            continue;
        bool is_in_run = has_digit(tab) && tab > tabs->items && !tab[-1].is_named;
        if (is_in_run && keys.size > 2 && keys.bytes[keys.size - 2] == '-')
            buffer_truncate(&keys, keys.size - 2);
        buffer_join(&keys, is_in_run ? "-" : " ", tab->page->view->key);
    }
    if (!pen_write_whole(pen, ROLE_KEY, buffer_text(&keys)))
        pen_write_whole(pen, ROLE_DIM, canvas_pick(pen->canvas, "…", ">"));
    buffer_free(&keys);
}

void draw_tabs(Canvas *canvas, Rect line, Board *board)
{
    Pen pen = pen_on(canvas, line, 0);
    write_hint(&pen, "q", "Quit");
    write_hint(&pen, "?", "Help");
    Tabs tabs = {0};
    EACH (Page, page, board->view_pages) {
        page->tab_area = (Rect){0};
        if (page->view->key)
            tabs.items[tabs.count++].page = page;
    }
    const View *active = board_page(board)->tab ? board_page(board)->tab : board_tab(board);
    /* The last tab needs no space after it. */
    bool keys_fit = choose_names(&tabs, active, pen_room(&pen) + 1) >= 0;
    EACH (const Tab, tab, tabs)
        if (tab->is_named || keys_fit)
            write_tab(&pen, tab, active);
    if (!keys_fit)
        write_other_keys(&pen, &tabs);
}

/* Hands each key to whatever has the keyboard: a prompt, a sheet, the mouse or an action. */
#include "ui/actions.h"

#include <string.h>

#include "ui/time_actions.h"

enum { LONGEST_FILTER = 200, WHEEL_ROWS = 3, FAR = 1 << 20 };

/* The position of the key's name among the names, or -1. */
static int key_among(const Key *key, const char *names)
{
    for (int index = 0; *names; index++) {
        size_t length = strcspn(names, " ");
        if (strlen(key->name.text) == length && strncmp(key->name.text, names, length) == 0)
            return index;
        names += length + (names[length] != '\0');
    }
    return -1;
}

static bool is_key(const Key *key, const char *names)
{
    return key_among(key, names) >= 0;
}

static const Action *find_action(const Action *list, const Board *board, const Key *key)
{
    for (const Action *action = list; action && action->keys; action++)
        if (is_key(key, action->keys) && action_applies(action, board))
            return action;
    return NULL;
}

static void run_on_fleets(Board *board, const Action *action, int index)
{
    if (action->reach != REACHES_EVERY_FLEET || !board_is_fleet_list(board))
        return;
    EACH (Board *, fleet, board->all->fleets) {
        /* So that a key that turns something round turns them all the same way. */
        if ((*fleet)->source_options.window != board->source_options.window)
            board_choose_window(*fleet, board->source_options.window);
        if ((*fleet)->source_options.paused != board->source_options.paused)
            toggle_pause(*fleet, 0);
        action->run(*fleet, index);
    }
    board->all->relist_at = 0;
}

static void run_action(Board *board, const Key *key)
{
    const Action *action = find_action(board_page(board)->kind->actions, board, key);
    for (size_t i = 0; i < VIEW_COUNT && !action; i++)
        if (text_equal(all_views[i]->key, key->name.text))
            go_to_view(go_to_chosen_fleet(board), all_views[i]);
    action = action ? action : find_action(actions, board, key);
    if (!action)
        return;
    int index = key_among(key, action->keys);
    run_on_fleets(board, action, index);
    action->run(action->reach == REACHES_CHOSEN_FLEET ? go_to_chosen_fleet(board) : board, index);
}

static void edit(Board *board, Buffer *line, size_t longest, const Key *key)
{
    size_t size = line->size;
    const char *text = key->pasted ? key->pasted : key->text.text;
    if (is_key(key, "Esc Ctrl-U")) {
        buffer_truncate(line, 0);
    } else if (is_key(key, "Backspace") && size > 0) {
        while (--size > 0 && (line->bytes[size] & 0xc0) == 0x80)
            continue;
        buffer_truncate(line, size);
    } else if (size + strlen(text) >= longest) {
        board_tell(board, SEVERITY_WARNING, "That is longer than %zu bytes.", longest - 1);
    } else if (board->mode == MODE_PASSWORD) {
        buffer_add(line, text);
    } else {
        /* An id that was selected with the mouse often brings blanks with it. */
        size_t start = key->pasted ? strspn(text, " ") : 0;
        size_t end = strlen(text);
        while (key->pasted && end > start && text[end - 1] == ' ')
            end--;
        text_repair(line, text + start, end - start);
    }
}

static void type_filter(Board *board, const Key *key)
{
    Page *page = board_page(board);
    if (is_key(key, "Up Down PgUp PgDn")) {
        run_action(board, key);
        return;
    }
    edit(board, &page->filter, LONGEST_FILTER, key);
    page_unlist(page);
    if (is_key(key, "Enter Esc"))
        board->mode = MODE_BROWSE;
}

static void type_name(Board *board, const Key *key)
{
    Places places = board_places(board);
    size_t count = MAX(places.list.count, 1);
    int index = key_among(key, "Shift-Tab Tab Up Down Left Right");
    if (index >= 0) {
        board->choice = (board->choice + count + (size_t)step_of(index)) % count;
    } else if (!is_key(key, "Enter")) {
        edit(board, &board->typed, LONGEST_FILTER, key);
        board->choice = 0;
    } else if (places.list.count > 0) {
        go_to_place(board, &places.list.items[board->choice % count]);
    } else {
        board_tell(board, SEVERITY_NONE, "Nothing is named %s.", buffer_text(&board->typed));
    }
    places_free(&places);
    if (is_key(key, "Enter Esc"))
        board->mode = MODE_BROWSE;
}

static void type_password(Board *board, const Key *key)
{
    if (is_key(key, "Esc") && board_has_siblings(board))
        board_switch(board, board->all->list);
    edit(board, &board->typed, MAX_PASSWORD, key);
    if (is_key(key, "Enter")) {
        board_send(board, (Request){.kind = REQUEST_PASSWORD, .text = buffer_text(&board->typed)});
        buffer_free(&board->typed);
        board->passwords = board->latest.password_asks;
        board->mode = MODE_BROWSE;
        board->shown.trouble = board->latest.trouble = TROUBLE_NONE;
    }
}

static void read_sheet(Board *board, const Key *key)
{
    int page = MAX(board->height - 6, 1);
    const int distances[] = {1, 1, WHEEL_ROWS, page, FAR, FAR};
    int index = key_among(key, "Up Down k j WheelUp WheelDown PgUp PgDn Home End g G");
    if (index >= 0 || is_key(key, "Space")) {
        board->sheet_top += index < 0 ? page : (index % 2 ? 1 : -1) * distances[index / 2];
        board->sheet_top = CLAMP(board->sheet_top, 0, FAR);
        return;
    }
    board->mode = MODE_BROWSE;
    if (!is_key(key, "Esc Enter ? F1 m e"))
        run_action(board, key);
}

static void click_pane(Board *board, Pane *pane, const Key *key)
{
    Page *page = board_page(board);
    page->focus = (size_t)(pane - page->panes.items);
    if (!is_key(key, "Click")) {
        pane_move_to(pane, (double)pane->cursor + (is_key(key, "WheelUp") ? -1 : 1) * WHEEL_ROWS);
    } else if (pane->kind->click) {
        pane->kind->click(board, key->x);
    } else if (rect_contains(pane->rows_area, key->x, key->y)) {
        size_t row = pane_row_at(pane, key->y);
        if (row < pane->listing.rows.count)
            pane_move_to(pane, (double)row);
    } else if (key->y == pane->rows_area.y - 1 && pane->is_listed) {
        const Column *column = NULL;
        for (size_t i = 0; i < pane->placed.count; i++)
            if (key->x >= pane->area.x + pane->placed.items[i].x)
                column = pane->placed.items[i].column;
        if (column)
            pane_sort_by(pane, column);
    }
}

static void click_window(Board *board, Window window)
{
    board_choose_window(board, window);
    if (!board_is_fleet_list(board))
        return;
    EACH (Board *, fleet, board->all->fleets)
        board_choose_window(*fleet, window);
    board->all->relist_at = 0;
}

static void use_mouse(Board *board, const Key *key)
{
    Page *page = board_listed_page(board);
    EACH_PANE (pane, page)
        if (pane->is_shown && !board->preferences.wall && rect_contains(pane->area, key->x, key->y))
            click_pane(board, pane, key);
    if (!is_key(key, "Click"))
        return;
    EACH (const Page, each, board->view_pages)
        if (rect_contains(each->tab_area, key->x, key->y))
            board_show_view(go_to_chosen_fleet(board), each->view);
    for (Window window = 0; window < WINDOW_COUNT; window++)
        if (rect_contains(board->window_areas[window], key->x, key->y))
            click_window(board, window);
    Rect timeline = board->timeline_area;
    if (rect_contains(timeline, key->x, key->y))
        board_send(board, (Request){.kind = REQUEST_SEEK,
                                    .seek = {SEEK_SHARE, (double)(key->x - timeline.x) /
                                                             MAX(timeline.width - 1, 1)}});
}

void board_press(Board *board, const Key *key)
{
    if (!*key->name.text)
        return;
    buffer_truncate(&board->notice, 0);
    bool is_mouse = is_key(key, "Click WheelUp WheelDown");
    Mode mode = is_key(key, "Ctrl-C Ctrl-Z Ctrl-L") ? MODE_BROWSE : board->mode;
    if (mode == MODE_PASSWORD)
        type_password(board, key);
    else if (key->pasted && mode != MODE_FILTER && mode != MODE_GOTO)
        board_tell(board, SEVERITY_NONE, "A paste is not taken as keys. Press : or / first.");
    else if (mode == MODE_GOTO)
        type_name(board, key);
    else if (mode == MODE_HELP || mode == MODE_MESSAGE)
        read_sheet(board, key);
    else if (is_mouse)
        use_mouse(board, key);
    else if (mode == MODE_FILTER)
        type_filter(board, key);
    else
        run_action(board, key);
    board_settle(board->all ? board->all->current : board);
}

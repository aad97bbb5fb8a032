/* The line of keys above the tabs: the page's own, and then those that suit the selected row. */
#include <string.h>

#include "ui/widgets/widgets.h"

typedef struct {
    const char *key;
    const char *hint;
    bool (*suits)(const Board *board, const Page *page, Pick pick);
} Step;

static bool is_live(const Board *board)
{
    return !board->preferences.is_replay;
}

static bool is_subject(const Page *page, Pick pick)
{
    return pick.row == page_subject(page);
}

static bool is_finding(const Board *board, const Page *page, Pick pick)
{
    (void)board;
    return pick.panel->table == TABLE_FINDINGS && !is_subject(page, pick);
}

static bool can_open(const Board *board, const Page *page, Pick pick)
{
    bool is_own_queue = page->kind->about && text_equal(pick.row->queue, page->subject) &&
                        pick.panel->table != TABLE_WORKERS && pick.panel->table != TABLE_RUNNING;
    return !is_finding(board, page, pick) && !is_own_queue &&
           pick.panel->table != TABLE_INCIDENTS &&
           (pick.row->queue || pick.panel->table != TABLE_EVENTS);
}

static bool has_command(const Board *board, const Page *page, Pick pick)
{
    (void)board;
    (void)page;
    return pick.panel->table == TABLE_FINDINGS && ((const FindingRow *)pick.row)->command;
}

static bool has_error(const Board *board, const Page *page, Pick pick)
{
    (void)page;
    TableId table = pick.panel->table;
    return is_live(board) &&
           (table == TABLE_ERRORS || table == TABLE_JOBS || table == TABLE_ATTEMPTS);
}

static bool is_job(const Board *board, const Page *page, Pick pick)
{
    (void)board;
    (void)page;
    return pick.panel->table == TABLE_JOBS;
}

static bool has_jobs(const Board *board, const Page *page, Pick pick)
{
    (void)page;
    return is_live(board) && !pick.panel->is_looked_up && pick.panel->table != TABLE_FLEETS;
}

static bool can_explore(const Board *board, const Page *page, Pick pick)
{
    return has_jobs(board, page, pick) && (pick.row->queue || pick.row->actor);
}

static bool can_explain(const Board *board, const Page *page, Pick pick)
{
    return can_explore(board, page, pick) && pick.row->severity > SEVERITY_INFO;
}

static bool has_backlog(const Board *board, const Page *page, Pick pick)
{
    (void)board;
    const QueueRow *queue = snapshot_find(page->snapshot, TABLE_QUEUES, pick.row->queue);
    return queue && queue->depth > 0 && page->view != &drain_view && !pick.panel->is_looked_up;
}

static bool has_twin(const Board *board, const Page *page, Pick pick)
{
    (void)board;
    (void)pick;
    return page->view && page->view->twin;
}

/* The most useful first, since a narrow screen drops the last. */
static const Step STEPS[] = {
    {.key = "Enter", .hint = "Why, and what to do", .suits = is_finding},
    {.key = "Enter", .hint = "Open", .suits = can_open},
    {.key = "y", .hint = "Copy the command", .suits = has_command},
    {.key = "m", .hint = "Error message", .suits = has_error},
    {.key = "y", .hint = "Copy the id", .suits = is_job},
    {.key = "c", .hint = "Forecast", .suits = has_backlog},
    {.key = "J", .hint = "Jobs", .suits = has_jobs},
    {.key = "b", .hint = "Group", .suits = can_explore},
    {.key = "E", .hint = "Explain", .suits = can_explain},
    {.key = "T", .hint = "Timeline", .suits = has_jobs},
    {.key = "a", .hint = "By queue or actor", .suits = has_twin},
};

static void write_step(Pen *pen, const char *keys, const char *hint)
{
    if ((int)(strlen(keys) + strlen(hint)) >= pen_room(pen))
        return;
    pen_write(pen, ROLE_KEY, keys);
    pen_printf(pen, ROLE_DIM, " %s", hint);
    pen_skip(pen, 2);
}

static bool page_has_key(const Page *page, const char *key)
{
    for (const Action *action = page->kind->actions; action && action->keys; action++)
        if (text_equal(action->keys, key))
            return true;
    return false;
}

void draw_next_steps(Canvas *canvas, Rect line, Board *board)
{
    Page *page = board_listed_page(board);
    Pen pen = pen_on(canvas, line, 0);
    for (const Action *action = page->kind->actions; action && action->keys; action++)
        if (action->hint)
            write_step(&pen, action->shown_keys ? action->shown_keys : action->keys, action->hint);
    Pick pick = page_pick(page);
    for (const Step *step = STEPS; pick.row && step < STEPS + COUNT_OF(STEPS); step++)
        if (!page_has_key(page, step->key) && step->suits(board, page, pick))
            write_step(&pen, step->key, step->hint);
    if (!page->kind->actions)
        write_step(&pen, ":", "Go to a name");
}

/* Single jobs, which the source reads a page at a time. */
#include <string.h>

#include "base/format.h"
#include "ui/answer.h"
#include "ui/pages/pages.h"
#include "views/job_query.h"

typedef struct {
    JobQuery query;
    ARRAY(JobCursor) earlier; /* where the pages before this one start */
} Browsing;

static void ask_again(Page *page)
{
    Pane *pane = page_pane(page);
    page->answer.is_asked = false;
    page->answer.lookup.has_more = false;
    page_unlist(page);
    /* The old rows are no answer to the new question. */
    snapshot_release(page->answer.lookup.snapshot);
    page->answer.lookup.snapshot = NULL;
    replace_string(&pane->cursor_key, NULL);
    pane->cursor = 0;
}

static void start_over(Page *page)
{
    Browsing *browsing = page->state;
    browsing->earlier.count = 0;
    browsing->query.after = (JobCursor){0};
    ask_again(page);
}

static void cycle_states(Board *board, int index)
{
    JobQuery *query = &((Browsing *)board_page(board)->state)->query;
    query->state =
        (JobState)(((int)query->state + JOB_STATE_COUNT - step_of(index)) % JOB_STATE_COUNT);
    query->ids = (Texts){0};
    start_over(board_page(board));
}

static void turn_page(Board *board, int index)
{
    Page *page = board_page(board);
    Browsing *browsing = page->state;
    bool is_next = step_of(index) < 0;
    if (is_next ? !page->answer.lookup.has_more : browsing->earlier.count == 0) {
        board_tell(board, SEVERITY_NONE, "This is the %s page.", is_next ? "last" : "first");
        return;
    }
    if (is_next) {
        ARRAY_PUSH(browsing->earlier, browsing->query.after);
        browsing->query.after = page->answer.lookup.next;
        browsing->query.after.queue = arena_string(&page->arena, browsing->query.after.queue);
    } else {
        browsing->query.after = browsing->earlier.items[--browsing->earlier.count];
    }
    ask_again(page);
}

/* A plain name can go to the source. A pattern only hides rows of the page that comes back. */
static const char *only_name(Texts patterns)
{
    return patterns.count == 1 && !strpbrk(patterns.items[0], "*?[") ? patterns.items[0] : NULL;
}

static void settle_jobs(Board *board, Page *page)
{
    Browsing *browsing = page->state;
    const char *search = page->filter.size > 0 ? page->filter.bytes : NULL;
    if (board->mode != MODE_FILTER && !text_equal(search, browsing->query.search)) {
        browsing->query.search = arena_string(&page->arena, search);
        start_over(page);
    }
    if (page->view) {
        browsing->query.queue = only_name(board->preferences.scope.queues);
        browsing->query.actor = only_name(board->preferences.scope.actors);
    }
    answer_settle(board, page, (Request){.kind = REQUEST_JOBS, .jobs = browsing->query},
                  &board->latest.jobs);
}

static void draw_jobs(Canvas *canvas, Rect area, Board *board)
{
    const Page *page = board_page(board);
    const Browsing *browsing = page->state;
    if (!page->view)
        draw_breadcrumb(canvas, &area, board, NULL);
    Buffer text = {0};
    describe_job_query(&text, &browsing->query, page->snapshot);
    Pen pen = pen_on(canvas, rect_take_top(&area, 1), 0);
    if (page_pane(board_page(board))->listing.unfiltered > 0)
        pen_write_last(&pen, ROLE_DIM,
                       label_printf(" page %zu%s, read at %s", browsing->earlier.count + 1,
                                    page->answer.lookup.has_more ? " of more" : "",
                                    instant_to_clock(page->answer.lookup.snapshot->taken_at).text)
                           .text);
    pen_write(&pen, ROLE_WARNING, board->past.is_on ? "As they are now: " : "");
    pen_write(&pen, ROLE_TITLE, buffer_text(&text));
    buffer_free(&text);
    draw_panes(canvas, area, board);
}

static void open_jobs(Page *page)
{
    page->state = allocate(1, sizeof(Browsing));
    page_add_tables(page, jobs_view.tiles);
    page->advice_lines = 1;
}

static void close_jobs(Page *page)
{
    Browsing *browsing = page->state;
    ARRAY_FREE(browsing->earlier);
}

static void start_search(Board *board, int index)
{
    (void)index;
    board->mode = MODE_FILTER;
}

static const Action ACTIONS[] = {
    {.keys = "v V", .help = "next, previous state", .hint = "State", .run = cycle_states},
    {.keys = "/", .help = "find jobs", .hint = "Id, actor, tag or error", .run = start_search},
    {.keys = "n N",
     .help = "next, previous page",
     .hint = "Page",
     .run = turn_page,
     .audience = FOR_LIVE},
    {0},
};

const PageKind jobs_page = {
    .open = open_jobs,
    .close = close_jobs,
    .settle = settle_jobs,
    .draw = draw_jobs,
    .actions = ACTIONS,
    .searches = true,
    .help = "Jobs are read when asked for, and r reads them again. A search takes an id or its "
            "first 8 digits, an actor, a tag or an error class; start it with actor:, tag: or "
            "error: to say which. J again lists the whole fleet's."};

Page jobs_page_of(const Snapshot *snapshot, Pick pick)
{
    Page page = page_open(&jobs_page, NULL, pick.row->key, jobs_view.title);
    Browsing *browsing = page.state;
    JobQuery query = jobs_of_row(snapshot, pick.panel, pick.row);
    browsing->query = job_query_copy(&query, &page.arena);
    return page;
}

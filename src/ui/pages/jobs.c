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

static void start_over(Page *page)
{
    Browsing *browsing = page->state;
    browsing->earlier.count = 0;
    browsing->query.after = (JobCursor){0};
    answer_forget(page);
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
    answer_forget(page);
}

/* The page's own query, within the command line's scope and span. */
static JobQuery whole_query(const Board *board, const Page *page, Arena *arena)
{
    JobQuery query = ((const Browsing *)page->state)->query;
    if (page->view) {
        job_filter_add_scope(&query.filter, board->preferences.scope, arena);
        job_filter_add_all(&query.filter, board->preferences.where, arena);
        query.span = board->preferences.span;
    }
    if (board_is_at_incident(board) && !query.span.has_from)
        query.span = board->trail.items[0].incident.span;
    query.is_exhaustive = query.search || (page->view && query.filter.count > 0);
    return query;
}

static void settle_jobs(Board *board, Page *page)
{
    JobQuery *query = &((Browsing *)page->state)->query;
    JobQuery before = *query;
    const char *search = page->filter.size > 0 ? page->filter.bytes : NULL;
    if (board->mode != MODE_FILTER && !text_equal(search, query->search))
        query->search = arena_string(&page->arena, search);
    job_query_sort_by(query, page_pane(page)->sort, page_pane(page)->inverted);
    query->window = board->source_options.window;
    if (query->search != before.search || query->order != before.order ||
        query->shortest_first != before.shortest_first ||
        (query->window != before.window && job_query_has_span(query)))
        start_over(page);
    Arena arena = {0};
    answer_settle(board, page,
                  (Request){.kind = REQUEST_JOBS, .jobs = whole_query(board, page, &arena)},
                  &board->latest.jobs);
    arena_free(&arena);
}

static void draw_jobs(Canvas *canvas, Rect area, Board *board)
{
    const Page *page = board_page(board);
    const Browsing *browsing = page->state;
    if (!page->view)
        draw_breadcrumb(canvas, &area, board, NULL);
    Buffer text = {0};
    Arena arena = {0};
    JobQuery query = whole_query(board, page, &arena);
    describe_job_query(&text, &query, board_present(board) ? board_present(board) : page->snapshot);
    arena_free(&arena);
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
            "first 8 digits, an actor, a tag, a tenant or an error class; start it with actor:, "
            "tag:, tenant: or error: to say which. A sort by WAIT or RUN covers the whole window. "
            "J again lists the whole fleet's."};

Page jobs_page_for(const JobQuery *query, const char *subject)
{
    static const FieldId sorts[] = {[JOBS_BY_STATE] = NO_FIELD,
                                    [JOBS_BY_WAIT] = FIELD_ID(JobRow, wait_s),
                                    [JOBS_BY_RUN] = FIELD_ID(JobRow, run_s)};
    Page page = page_open(&jobs_page, NULL, subject, jobs_view.title);
    ((Browsing *)page.state)->query = job_query_copy(query, &page.arena);
    page_pane(&page)->sort = column_at(TABLE_JOBS, sorts[query->order]);
    return page;
}

Page jobs_page_of(const Snapshot *snapshot, Pick pick)
{
    Arena arena = {0};
    JobQuery query = jobs_of_row(snapshot, pick.panel, pick.row, &arena);
    Page page = jobs_page_for(&query, pick.row->key);
    arena_free(&arena);
    return page;
}

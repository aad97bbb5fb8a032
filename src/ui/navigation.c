#include "ui/navigation.h"

#include "base/format.h"
#include "ui/incident_actions.h"
#include "ui/pages/pages.h"

/* The views that are more than their tables. */
static const struct {
    const View *view;
    const PageKind *kind;
    Page (*of_row)(const Snapshot *snapshot, Pick pick); /* where its key leads from a row */
} OWN_PAGES[] = {
    {.view = &provisioning_view, .kind = &provisioning_page},
    {.view = &drain_view, .kind = &drain_page},
    {.view = &jobs_view, .kind = &jobs_page, .of_row = jobs_page_of},
    {.view = &groups_view, .kind = &groups_page},
    {.view = &timeline_view, .kind = &timeline_page, .of_row = timeline_page_of},
    {.view = &events_view, .kind = &incidents_page},
    {.view = &fleets_view, .kind = &fleets_page},
};

static void open_job(Board *board, const char *id)
{
    board_open_page(board, page_open(&job_page, NULL, id, id));
}

static Page page_of_view(const View *view, const char *sort)
{
    const PageKind *kind = &tables_page;
    for (size_t i = 0; i < COUNT_OF(OWN_PAGES); i++)
        kind = OWN_PAGES[i].view == view ? OWN_PAGES[i].kind : kind;
    Page page = page_open(kind, view, NULL, view->title);
    EACH_PANE (pane, &page) {
        Selection selection = {0};
        if (pane->panel && !pane->panel->is_folded)
            selection_sort_by(&selection, pane->panel, sort);
        pane->sort = selection.sort;
        pane->inverted = selection.inverted;
    }
    return page;
}

Board *board_new(const Preferences *preferences, double now)
{
    Board *board = board_allocate(preferences, now);
    for (size_t i = 0; i < VIEW_COUNT; i++)
        if (!all_views[i]->part_of)
            ARRAY_PUSH(board->view_pages, page_of_view(all_views[i], preferences->sort));
    board_show_view(board, preferences->view);
    if (preferences->search && board->view_page->kind->searches)
        buffer_add(&board->view_page->filter, preferences->search);
    if (preferences->job)
        open_job(board, preferences->job);
    explore_from_start(board);
    if (preferences->view == &timeline_view &&
        (preferences->span.has_from || preferences->span.has_to))
        board_frame(board, preferences->span);
    else if (preferences->at)
        board_visit(board, *preferences->at);
    board_settle(board);
    return board;
}

static void show_view(Board *board, const View *view)
{
    if (view != &fleets_view)
        board_show_view(board, view);
    else if (board->all)
        board_switch(board, board->all->list);
}

void go_to_view(Board *board, const View *view)
{
    if (view == &jobs_view && open_incident_jobs(board))
        return;
    const View *shown = view->part_of ? view->part_of : view;
    Page *page = board_listed_page(board);
    Pick pick = page_pick(page);
    /* A worker has no timeline or forecast, and a queue's page only happens to open on one. */
    if (pick.row && pick.panel->table == TABLE_WORKERS && (view != &jobs_view || page->subject))
        pick = (Pick){page->kind->about, page_subject(page)};
    bool is_about_something = pick.row && pick.panel->table != TABLE_EVENTS &&
                              !board->preferences.wall &&
                              (pick.row->queue || pick.row->actor || view == &jobs_view);
    for (size_t i = 0; i < COUNT_OF(OWN_PAGES); i++) {
        if (OWN_PAGES[i].view != shown || OWN_PAGES[i].kind == page->kind || !is_about_something)
            continue;
        if (OWN_PAGES[i].of_row) {
            board_open_page(board, OWN_PAGES[i].of_row(page->snapshot, pick));
            board_page(board)->tab = view;
            return;
        }
        /* A table of queues opens at the queue that was in hand. */
        EACH (Page, each, board->view_pages)
            if (each->view == shown && pick.row->queue && view != &drain_view &&
                shown != &events_view)
                replace_string(&page_pane(each)->cursor_key, pick.row->queue);
        board_unlist(board);
    }
    show_view(board, view);
}

static Board *go_to_fleet(Board *board, const char *name)
{
    EACH (Board *, fleet, board->all->fleets)
        if (text_equal((*fleet)->name, name))
            board_switch(board, *fleet);
    return board->all->current;
}

Board *go_to_chosen_fleet(Board *board)
{
    if (!board_is_fleet_list(board))
        return board;
    const Row *row = pane_row(page_pane(board_listed_page(board)));
    return go_to_fleet(board, row ? row->key : board->all->fleets.items[0]->name);
}

void go_to_place(Board *board, const Place *place)
{
    static const PageKind *const kinds[PLACE_KIND_COUNT] = {[PLACE_QUEUE] = &queue_page,
                                                            [PLACE_ACTOR] = &actor_page,
                                                            [PLACE_WORKER] = &worker_page,
                                                            [PLACE_JOB] = &job_page};
    if (place->kind == PLACE_VIEW)
        show_view(board, place->view);
    else if (place->kind == PLACE_FLEET)
        go_to_fleet(board, place->key);
    else if (place->kind == PLACE_TENANT || place->kind == PLACE_TAG)
        find_value(board, place->kind == PLACE_TAG ? ATTRIBUTE_TAG : ATTRIBUTE_TENANT, place->key);
    else
        board_open_page(board, page_open(kinds[place->kind], NULL, place->key, place->name));
}

static bool open_worker(Board *board, const char *id)
{
    const WorkerRow *worker = snapshot_find(board_snapshot(board), TABLE_WORKERS, id);
    Arena arena = {0};
    if (worker)
        board_open_page(board, page_open(&worker_page, NULL, id,
                                         worker_name(&arena, worker->hostname, worker->pid)));
    arena_free(&arena);
    return worker != NULL;
}

static void open_queue(Board *board, const Row *row)
{
    if (row->queue)
        board_open_page(board, page_open(&queue_page, NULL, row->queue, row->queue));
    else if (row->actor)
        board_tell(board, SEVERITY_NONE, "%s is routed to no queue.", row->actor);
}

static void open_holder(Board *board, const char *worker_id)
{
    if (!open_worker(board, worker_id))
        board_tell(board, SEVERITY_NONE, "Its worker is no longer in the ledger.");
}

/* A recording has no single jobs, so there a running one leads to its worker, and on to its queue.
 */
static void open_running(Board *board, const RunningRow *running)
{
    if (!board->preferences.is_replay)
        open_job(board, running->job_id);
    else if (text_equal(running->worker_id, board_page(board)->subject))
        open_queue(board, &running->row);
    else
        open_holder(board, running->worker_id);
}

static void open_finding(Board *board, const FindingRow *finding)
{
    if (!text_equal(finding->row.key, board_page(board)->subject))
        board_open_page(board, finding_page_of(finding));
    else if (finding->row.queue || !open_worker(board, finding->subject_id))
        open_queue(board, &finding->row);
}

static void open_job_row(Board *board, const JobRow *job)
{
    if (!text_equal(job->id, board_page(board)->subject))
        open_job(board, job->id);
    else if (!open_worker(board, job->worker_id))
        open_queue(board, &job->row);
}

void drill_down(Board *board, int index)
{
    (void)index;
    Pick pick = page_pick(board_listed_page(board));
    const Row *row = pick.row;
    if (!row)
        return;
    switch (pick.panel->table) {
    case TABLE_FLEETS:
        go_to_chosen_fleet(board);
        break;
    case TABLE_FINDINGS:
        open_finding(board, (const FindingRow *)row);
        break;
    case TABLE_WORKERS:
        open_worker(board, row->key);
        break;
    case TABLE_RUNNING:
        open_running(board, (const RunningRow *)row);
        break;
    case TABLE_JOBS:
        open_job_row(board, (const JobRow *)row);
        break;
    case TABLE_ATTEMPTS:
        open_holder(board, ((const AttemptRow *)row)->worker_id);
        break;
    case TABLE_JOB_EVENTS:
        open_holder(board, ((const JobEventRow *)row)->worker_id);
        break;
    default:
        open_queue(board, row);
    }
}

/* The latest error of the row's actor, or else of its queue. */
static const ErrorRow *latest_error_of(const Snapshot *snapshot, const Row *row)
{
    const ErrorRow *latest = NULL;
    EACH_ROW (const ErrorRow, error, snapshot, TABLE_ERRORS) {
        bool is_its = row->actor ? text_equal(row->actor, error->row.actor)
                                 : text_equal(row->queue, error->row.queue);
        if (is_its && (!latest || error->last_at > latest->last_at))
            latest = error;
    }
    return latest;
}

static const char *job_with_error(Page *page, Pick pick)
{
    if (pick.row && pick.panel->table == TABLE_JOBS)
        return pick.row->key;
    if (pick.row && page->kind == &job_page)
        return page->subject;
    const ErrorRow *error = (const ErrorRow *)pick.row;
    if (error && pick.panel->table != TABLE_ERRORS)
        error = latest_error_of(page->snapshot, pick.row);
    return error ? error->job_id : NULL;
}

void show_error_message(Board *board, int index)
{
    (void)index;
    Page *page = board_listed_page(board);
    Pick pick = page_pick(page);
    const char *id = job_with_error(page, pick);
    const char *reason = pick.row ? why_missing(page->snapshot, errors_panel.needs) : NULL;
    if (id) {
        board->job_id = label_printf("%s", id);
        board_send(board, (Request){.kind = REQUEST_ERROR_MESSAGE, .text = id});
        board->mode = MODE_MESSAGE;
        board->sheet_top = 0;
    } else if (reason) {
        board_tell(board, SEVERITY_WARNING, "Its errors are unknown: %s", reason);
    } else {
        board_tell(board, SEVERITY_NONE, "This row has no error in this window.");
    }
}

#include "ui/page.h"

static Pane *add_pane(Page *page, PanelId panel, Presence presence)
{
    Pane *pane = &page->panes[page->pane_count++];
    *pane = (Pane){.panel = &panels[panel], .presence = presence};
    return pane;
}

static void add_charts(Page *page)
{
    page->panes[page->pane_count++] = (Pane){.presence = SHOWN_ALWAYS};
}

Page page_of_view(ViewId view)
{
    Page page = {.kind = PAGE_VIEW, .title = copy_string(views[view].title)};
    if (view != VIEW_OVERVIEW) {
        add_pane(&page, views[view].panel, SHOWN_ALWAYS);
        if (view == VIEW_FAILURES)
            add_pane(&page, PANEL_ERRORS, SHOWN_ALWAYS);
        return page;
    }
    add_pane(&page, PANEL_TOP_FINDINGS, SHOWN_ALWAYS);
    add_pane(&page, PANEL_QUEUES, SHOWN_IF_SMALL);
    add_pane(&page, PANEL_BALANCE, SHOWN_IF_TILED);
    add_pane(&page, PANEL_WAIT, SHOWN_IF_TILED)->beside_previous = true;
    add_pane(&page, PANEL_DRAIN, SHOWN_IF_TILED);
    add_pane(&page, PANEL_PROVISIONING, SHOWN_IF_TILED)->beside_previous = true;
    add_pane(&page, PANEL_CRON, SHOWN_IF_TILED);
    page.focus = 1;
    return page;
}

Page page_of_queue(const char *queue)
{
    Page page = {
        .kind = PAGE_QUEUE, .title = copy_string(queue), .subject = copy_string(queue), .focus = 1};
    add_pane(&page, PANEL_TOP_FINDINGS, SHOWN_IF_ROWS);
    add_pane(&page, PANEL_QUEUE_WORKERS, SHOWN_ALWAYS);
    add_pane(&page, PANEL_ACTORS, SHOWN_ALWAYS);
    add_pane(&page, PANEL_WAIT, SHOWN_ALWAYS)->beside_previous = true;
    add_pane(&page, PANEL_RUNNING, SHOWN_ALWAYS);
    add_charts(&page);
    return page;
}

Page page_of_worker(const WorkerRow *worker)
{
    Arena arena = {0};
    Page page = {
        .kind = PAGE_WORKER,
        .title = copy_string(worker_name(&arena, worker->hostname, worker->pid)),
        .subject = copy_string(worker->row.key),
        .focus = 1,
    };
    arena_free(&arena);
    add_pane(&page, PANEL_TOP_FINDINGS, SHOWN_IF_ROWS);
    add_pane(&page, PANEL_RUNNING, SHOWN_ALWAYS);
    add_charts(&page);
    return page;
}

void page_free(Page *page)
{
    EACH_PANE (pane, page)
        pane_free(pane);
    free(page->title);
    free(page->subject);
    buffer_free(&page->filter);
}

void page_list(Page *page, const Snapshot *snapshot, Selection scope, bool tiled, bool ascii)
{
    Selection selection = page->kind == PAGE_VIEW ? scope : (Selection){0};
    selection.queue = page->kind == PAGE_QUEUE ? page->subject : NULL;
    selection.worker_id = page->kind == PAGE_WORKER ? page->subject : NULL;
    selection.filter = buffer_text(&page->filter);
    selection.only_marked = page->only_marked;
    EACH_PANE (pane, page) {
        pane->is_shown = pane->presence != (tiled ? SHOWN_IF_SMALL : SHOWN_IF_TILED);
        if (pane->is_shown)
            pane_list(pane, snapshot, selection, ascii);
        if (pane->presence == SHOWN_IF_ROWS)
            pane->is_shown = pane->listing.rows.count > 0;
    }
    /* The overview's queue table and its first tile stand in for each other. */
    if (!page_pane(page)->is_shown)
        page->focus = page->panes[1].is_shown ? 1 : 2;
}

void page_unlist(Page *page)
{
    EACH_PANE (pane, page)
        pane_unlist(pane);
}

Pane *page_pane(Page *page)
{
    return &page->panes[page->focus];
}

bool page_shift_focus(Page *page, int step, bool wraps)
{
    size_t count = page->pane_count;
    for (size_t distance = 1; distance < count; distance++) {
        size_t index = page->focus + distance * (size_t)step;
        if (index >= count && !wraps)
            return false;
        const Pane *pane = &page->panes[(index + count) % count];
        /* Moving along the rows passes over a table that has none. */
        if (pane->is_shown && (wraps || !pane->panel || pane->listing.rows.count > 0)) {
            page->focus = (index + count) % count;
            return true;
        }
    }
    return false;
}

#include "ui/page.h"

Page page_open(const PageKind *kind, const View *view, const char *subject, const char *title)
{
    Page page = {.kind = kind, .view = view, .title = copy_string(title)};
    replace_string(&page.subject, subject);
    kind->open(&page);
    return page;
}

void page_free(Page *page)
{
    if (page->kind->close)
        page->kind->close(page);
    free(page->state);
    arena_free(&page->arena);
    snapshot_release(page->answer.lookup.snapshot);
    snapshot_release(page->snapshot);
    EACH_PANE (pane, page)
        pane_free(pane);
    ARRAY_FREE(page->panes);
    free(page->title);
    free(page->subject);
    buffer_free(&page->filter);
}

static void list_answer(Page *page, Pane *pane, Selection selection, bool ascii)
{
    Lookup *lookup = &page->answer.lookup;
    if (!lookup->snapshot)
        lookup->snapshot = snapshot_new();
    pane_list(pane, lookup->snapshot,
              (Selection){.scope = selection.scope, .filter = selection.filter}, ascii);
}

void page_list(Page *page, Scope scope, Room room, bool ascii)
{
    Selection selection = page->kind->select ? page->kind->select(page) : (Selection){0};
    if (page->view)
        selection.scope = scope;
    selection.filter = page->kind->searches ? NULL : buffer_text(&page->filter);
    selection.only_marked = page->only_marked;
    EACH_PANE (pane, page) {
        pane->is_shown = pane->presence != (room == ROOM_SMALL ? SHOWN_IF_TILED : SHOWN_IF_SMALL) &&
                         (pane->presence != SHOWN_ON_WALL || room == ROOM_WALL);
        if (pane->is_shown && pane->panel && pane->panel->is_looked_up)
            list_answer(page, pane, selection, ascii);
        else if (pane->is_shown)
            pane_list(pane, page->snapshot, selection, ascii);
        if (pane->presence == SHOWN_IF_ROWS)
            pane->is_shown = pane->listing.rows.count > 0;
    }
    EACH_PANE (pane, page)
        if (!page_pane(page)->is_shown && pane->is_shown && pane->panel && !pane->panel->is_folded)
            page->focus = (size_t)(pane - page->panes.items);
}

void page_unlist(Page *page)
{
    EACH_PANE (pane, page)
        pane_unlist(pane);
    snapshot_release(page->snapshot);
    page->snapshot = NULL;
}

Pane *page_pane(Page *page)
{
    return &page->panes.items[page->focus];
}

const Row *page_subject(const Page *page)
{
    const Panel *about = page->kind->about;
    const Snapshot *answer = page->answer.lookup.snapshot;
    const Row *row =
        about && page->snapshot ? snapshot_find(page->snapshot, about->table, page->subject) : NULL;
    return about && answer && !row ? snapshot_find(answer, about->table, page->subject) : row;
}

Pick page_pick(Page *page)
{
    const Pane *pane = page_pane(page);
    if (pane_row(pane))
        return (Pick){pane->panel, pane_row(pane)};
    /* A job's page has its row even while the window has no snapshot, which users of a pick need.
     */
    return (Pick){page->kind->about, page->snapshot ? page_subject(page) : NULL};
}

bool page_shift_focus(Page *page, int step, bool wraps)
{
    size_t count = page->panes.count;
    for (size_t distance = 1; distance < count; distance++) {
        size_t index = page->focus + distance * (size_t)step;
        if (index >= count && !wraps)
            return false;
        const Pane *pane = &page->panes.items[(index + count) % count];
        /* Moving along the rows passes over a table that has none. */
        if (pane->is_shown && (wraps || !pane->panel || pane->listing.rows.count > 0)) {
            page->focus = (index + count) % count;
            return true;
        }
    }
    return false;
}

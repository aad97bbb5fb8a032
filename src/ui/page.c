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
    EACH_PANE (pane, page)
        pane_free(pane);
    ARRAY_FREE(page->panes);
    free(page->title);
    free(page->subject);
    buffer_free(&page->filter);
}

void page_list(Page *page, const Snapshot *snapshot, Scope scope, bool tiled, bool ascii)
{
    Selection selection =
        page->kind->select ? page->kind->select(page) : (Selection){.scope = scope};
    selection.filter = buffer_text(&page->filter);
    selection.only_marked = page->only_marked;
    EACH_PANE (pane, page) {
        pane->is_shown = pane->presence != (tiled ? SHOWN_IF_SMALL : SHOWN_IF_TILED);
        if (pane->is_shown)
            pane_list(pane, snapshot, selection, ascii);
        if (pane->presence == SHOWN_IF_ROWS)
            pane->is_shown = pane->listing.rows.count > 0;
    }
    EACH_PANE (pane, page)
        if (!page_pane(page)->is_shown && !(pane->panel && pane->panel->is_folded))
            page->focus = (size_t)(pane - page->panes.items);
}

void page_unlist(Page *page)
{
    EACH_PANE (pane, page)
        pane_unlist(pane);
}

Pane *page_pane(Page *page)
{
    return &page->panes.items[page->focus];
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

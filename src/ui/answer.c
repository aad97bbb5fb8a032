#include "ui/answer.h"

#include <stdio.h>

void answer_settle(Board *board, Page *page, Request request, const Lookup *lookup)
{
    Answer *answer = &page->answer;
    if (board->preferences.is_replay) {
        snprintf(answer->lookup.text, sizeof answer->lookup.text,
                 "A recording holds no single jobs.");
        return;
    }
    if (answer->is_asked && answer->awaited && answer->awaited == lookup->serial &&
        (!lookup->is_loading || lookup->snapshot != answer->lookup.snapshot)) {
        page_unlist(page);
        snapshot_release(answer->lookup.snapshot);
        answer->lookup = *lookup;
        snapshot_retain(lookup->snapshot);
        answer->awaited = lookup->is_loading ? lookup->serial : 0;
        board->reads_long = lookup->is_loading;
    }
    /* A source answers only the latest request, which another page may have made since. */
    if (answer->is_asked && (!answer->awaited || answer->awaited == board->last_lookup))
        return;
    request.serial = answer->awaited = board->last_lookup = ++board->serials;
    answer->is_asked = true;
    if (board->reads_long && request.kind != REQUEST_EXPLORE)
        board_send(board, (Request){.kind = REQUEST_CANCEL});
    board->reads_long = request.kind == REQUEST_EXPLORE;
    board_send(board, request);
}

void answer_forget(Page *page)
{
    page_unlist(page);
    snapshot_release(page->answer.lookup.snapshot);
    page->answer = (Answer){0};
    replace_string(&page_pane(page)->cursor_key, NULL);
    page_pane(page)->cursor = 0;
}

const char *answer_absence(const Page *page)
{
    if (page->answer.awaited)
        return "Reading.";
    return *page->answer.lookup.text ? page->answer.lookup.text : NULL;
}

bool answer_stop(Board *board, Page *page)
{
    Answer *answer = &page->answer;
    if (!board->reads_long || answer->awaited != board->last_lookup)
        return false;
    answer->awaited = 0;
    snprintf(answer->lookup.text, sizeof answer->lookup.text,
             "Stopped before all was read. r starts again.");
    return true;
}

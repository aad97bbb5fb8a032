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
    if (answer->is_asked && answer->awaited && answer->awaited == lookup->serial) {
        page_unlist(page);
        snapshot_release(answer->lookup.snapshot);
        answer->lookup = *lookup;
        snapshot_retain(lookup->snapshot);
        answer->awaited = 0;
    }
    /* A source answers only the latest request, which another page may have made since. */
    if (answer->is_asked && (!answer->awaited || answer->awaited == board->last_lookup))
        return;
    request.serial = answer->awaited = board->last_lookup = ++board->serials;
    answer->is_asked = true;
    board_send(board, request);
}

const char *answer_absence(const Page *page)
{
    if (page->answer.awaited)
        return "Reading.";
    return *page->answer.lookup.text ? page->answer.lookup.text : NULL;
}

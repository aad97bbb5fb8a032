#include "ui/board.h"

#include <math.h>

#define NOTICE_S 6.0
#define NEW_FOR_S 120.0
#define TURN_S 10.0

enum { TILED_WIDTH = 160, TILED_HEIGHT = 44, LONGEST_TRAIL = 12 };

Board *board_allocate(const Preferences *preferences, double now)
{
    Board *board = allocate(1, sizeof *board);
    board->preferences = *preferences;
    board->now = now;
    board->turn_at = now + TURN_S;
    board->theme = preferences->themes->chosen;
    board->source_options = (SourceOptions){
        .window = preferences->window, .interval_s = preferences->interval_s, .speed = 1};
    EACH (const WhatIf, what_if, preferences->what_ifs)
        ARRAY_PUSH(board->what_ifs, *what_if);
    return board;
}

void board_free(Board *board)
{
    EACH (Page, page, board->trail)
        page_free(page);
    ARRAY_FREE(board->trail);
    EACH (Page, page, board->view_pages)
        page_free(page);
    ARRAY_FREE(board->view_pages);
    source_state_free(&board->latest);
    source_state_free(&board->shown);
    requests_free(&board->demands.requests);
    buffer_free(&board->typed);
    buffer_free(&board->demands.copy);
    snapshot_release(board->past.snapshot);
    snapshot_release(board->past.framed);
    snapshot_release(board->incidents.answer.snapshot);
    free(board->past.remark);
    sizing_task_free(&board->sizing);
    ARRAY_FREE(board->what_ifs);
    arena_free(&board->what_if_names);
    buffer_free(&board->notice);
    map_free(&board->critical_since);
    free(board);
}

static void note_criticals(Board *board, const Snapshot *snapshot)
{
    const Preferences *preferences = &board->preferences;
    Selection scope = {.scope = preferences->scope};
    Listing findings = listing_make(snapshot, &findings_panel, &scope);
    Map criticals = {0};
    /* A finding that could not be judged has not gone, so its return is not new. */
    if (snapshot_missing(snapshot))
        EACH (const MapEntry, entry, board->critical_since.entries)
            *(double *)map_obtain_text(&criticals, entry->key, sizeof(double)) =
                *(const double *)entry->record;
    EACH (const Row *const, row, findings.rows) {
        if ((*row)->severity != SEVERITY_CRITICAL || ((const FindingRow *)*row)->muted == FLAG_YES)
            continue;
        const double *known = map_find_text(&board->critical_since, (*row)->key);
        double since = board->knows_criticals ? board->now : -INFINITY;
        *(double *)map_obtain_text(&criticals, (*row)->key, sizeof since) = known ? *known : since;
        board->demands.ring |= !known && board->knows_criticals && preferences->bell;
    }
    listing_free(&findings);
    map_free(&board->critical_since);
    board->critical_since = criticals;
    board->knows_criticals |= !snapshot->loading;
}

void board_settle(Board *board)
{
    Page *page = board_page(board);
    if (page->kind->settle)
        page->kind->settle(board, page);
    if (board->reads_long && page->answer.awaited != board->last_lookup) {
        board_send(board, (Request){.kind = REQUEST_CANCEL});
        board->reads_long = false;
        board->last_lookup = 0;
    }
}

static void visit(Board *board, Moment moment, SpanChoice frame)
{
    Past *past = &board->past;
    past->asks_for_frame = frame.has_from || frame.has_to;
    past->since = past->is_on ? past->since : board->now;
    past->is_on = !board->preferences.is_replay;
    past->at = moment.kind == MOMENT_INSTANT ? moment.amount : INSTANT_NONE;
    past->awaited = ++board->serials;
    board_send(
        board,
        (Request){.kind = REQUEST_PAST, .at = moment, .frame = frame, .serial = past->awaited});
    board_unlist(board);
}

void board_visit(Board *board, Moment moment)
{
    visit(board, moment, (SpanChoice){0});
}

void board_frame(Board *board, SpanChoice span)
{
    visit(board, (Moment){.kind = MOMENT_AGO}, span);
}

void board_return(Board *board)
{
    board_unlist(board);
    snapshot_release(board->past.snapshot);
    snapshot_release(board->past.framed);
    free(board->past.remark);
    board->past = (Past){0};
    board_send(board, (Request){.kind = REQUEST_PRESENT});
}

static void adopt_past(Board *board)
{
    Past *past = &board->past;
    const Lookup *lookup = &board->latest.past;
    if (!past->awaited || lookup->serial != past->awaited)
        return;
    if (lookup->snapshot) {
        board_unlist(board);
        snapshot_release(past->snapshot);
        past->snapshot = snapshot_retain(lookup->snapshot);
        replace_string(&past->remark, lookup->text);
        if (past->asks_for_frame) {
            snapshot_release(past->framed);
            past->framed = snapshot_retain(lookup->snapshot);
        }
    } else {
        board_tell(board, SEVERITY_WARNING, "%s", lookup->text);
        past->awaited = 0;
    }
    if (past->snapshot && (lookup->snapshot || board_snapshot(board)))
        past->at = past->snapshot->taken_at;
    else if (past->is_on)
        board_return(board);
}

void board_adopt_state(Board *board)
{
    const SourceState *latest = &board->latest;
    if (latest->password_asks > board->passwords && board->mode != MODE_PASSWORD) {
        board->mode = MODE_PASSWORD;
        buffer_free(&board->typed);
    }
    adopt_past(board);
    /* The list of fleets has no source of its own, so it keeps its rows. */
    if (!board_is_fleet_list(board) &&
        (!board->source_options.paused || board->preferences.is_replay)) {
        board_unlist(board);
        source_state_copy(&board->shown, latest);
        if (board_present(board))
            note_criticals(board, board_present(board));
    }
    board_settle(board);
}

static void turn_pages(Board *board)
{
    Page *page = board_page(board);
    EACH_PANE (pane, page)
        pane->turns += pane->rows_area.height > 0;
    page_shift_focus(page, 1, true);
    board->turn_at = board->now + TURN_S;
}

double board_tick(Board *board, double now)
{
    board->now = now;
    if (now >= board->notice_until)
        buffer_truncate(&board->notice, 0);
    if (board->preferences.wall && now >= board->turn_at)
        turn_pages(board);
    double next = board->preferences.wall ? board->turn_at : INFINITY;
    if (sizing_task_collect(&board->sizing, false))
        board_unlist(board);
    if (board->notice.size > 0)
        next = MIN(next, board->notice_until);
    if (board->preferences.is_replay || board->shown.refreshes == 0)
        return next;
    Status status = board_present_status(board);
    bool shows_age = status != STATUS_LIVE && status != STATUS_LOADING;
    return MIN(next, board->shown.read_at +
                         (shows_age ? floor(board_age_s(board)) + 1 : board_stale_after_s(board)));
}

const FindingRow *board_critical_since(const Board *board, double since)
{
    const Snapshot *present = board_present(board);
    for (size_t i = 0; present && i < present->tables[TABLE_FINDINGS].rows.count; i++) {
        const Row *finding = present->tables[TABLE_FINDINGS].rows.items[i];
        const double *turned = map_find_text(&board->critical_since, finding->key);
        if (turned && *turned >= since && finding->severity == SEVERITY_CRITICAL)
            return (const FindingRow *)finding;
    }
    return NULL;
}

bool board_finding_is_new(const Board *board, const Row *finding)
{
    const double *since = map_find_text(&board->critical_since, finding->key);
    return since && !board->past.is_on && finding->severity == SEVERITY_CRITICAL &&
           board->now < *since + NEW_FOR_S;
}

bool board_is_fleet_list(const Board *board)
{
    return board->all && board == board->all->list;
}

bool board_is_at_incident(const Board *board)
{
    return board->trail.count > 0 && board->trail.items[0].incident.span.has_from;
}

bool board_has_siblings(const Board *board)
{
    return board->all && board->all->fleets.count > 1 && !board_is_fleet_list(board);
}

Places board_places(const Board *board)
{
    Places places =
        places_matching(buffer_text(&board->typed), board_snapshot(board),
                        board_has_siblings(board) ? board_snapshot(board->all->list) : NULL);
    if (!board->preferences.is_replay)
        places_add_searches(&places, buffer_text(&board->typed));
    return places;
}

void board_switch(Board *from, Board *to)
{
    to->theme = from->theme;
    to->width = from->width;
    to->height = from->height;
    from->all->current = to;
}

Page *board_page(Board *board)
{
    return board->trail.count > 0 ? ARRAY_LAST(board->trail) : board->view_page;
}

Page *board_listed_page(Board *board)
{
    const Preferences *preferences = &board->preferences;
    Page *page = board_page(board);
    Room room =
        board->width >= TILED_WIDTH && board->height >= TILED_HEIGHT ? ROOM_TILED : ROOM_SMALL;
    Snapshot *snapshot = board_snapshot(board);
    if (snapshot && !page->snapshot)
        page->snapshot =
            page->kind->suppose ? page->kind->suppose(board, snapshot) : snapshot_retain(snapshot);
    if (snapshot)
        page_list(page, preferences->scope, preferences->wall ? ROOM_WALL : room,
                  preferences->ascii);
    return page;
}

void board_unlist(Board *board)
{
    EACH (Page, page, board->view_pages)
        page_unlist(page);
    EACH (Page, page, board->trail)
        page_unlist(page);
}

void board_leave_page(Board *board)
{
    page_free(ARRAY_LAST(board->trail));
    board->trail.count--;
}

void board_open_page(Board *board, Page page)
{
    /* A queue and its worker lead to each other, and the trail need not grow with each round. */
    for (size_t i = 0; i < board->trail.count; i++) {
        const Page *earlier = &board->trail.items[i];
        if (earlier->kind != page.kind || !text_equal(earlier->subject, page.subject))
            continue;
        while (board->trail.count > i + 1)
            board_leave_page(board);
        page_free(&page);
        return;
    }
    if (board->trail.count == LONGEST_TRAIL)
        board_leave_page(board);
    ARRAY_PUSH(board->trail, page);
}

void board_show_view(Board *board, const View *view)
{
    while (board->trail.count > 0)
        board_leave_page(board);
    EACH (Page, page, board->view_pages)
        if (page->view == view || page->view == view->part_of)
            board->view_page = page;
    /* Of the views that share a page, each has its own table in focus. */
    Page *page = board->view_page;
    EACH_PANE (pane, page)
        if (pane->panel && pane->panel == view_panel(view) && page->view == &events_view)
            page->focus = (size_t)(pane - page->panes.items);
    board->view_page->answer.is_asked = false;
}

const View *board_tab(const Board *board)
{
    const View *view = board->view_page->view;
    return view->key || !view->twin ? view : view->twin;
}

Role board_title_role(Board *board, const Pane *pane)
{
    Page *page = board_page(board);
    bool has_focus = pane == page_pane(page) && page->panes.count > 1 && !board->preferences.wall;
    return has_focus ? ROLE_ACTIVE : ROLE_TITLE;
}

void board_send(Board *board, Request request)
{
    source_options_apply(&board->source_options, &request);
    requests_add(&board->demands.requests, &request);
}

void board_tell(Board *board, Severity severity, const char *format, ...)
{
    buffer_truncate(&board->notice, 0);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&board->notice, format, arguments);
    va_end(arguments);
    board->notice_severity = severity;
    board->notice_until = board->now + NOTICE_S;
}

#include "ui/board.h"

#include <math.h>

#include "base/format.h"

#define NOTICE_S 6.0
#define NEW_FOR_S 120.0
#define TURN_S 10.0
#define STALE_INTERVALS 3
/* With a very short interval, one slice of history would otherwise look like a fault. */
#define SOONEST_STALE_S 1.0
#define SOONEST_STALE_WHILE_LOADING_S 3.0

enum { TILED_WIDTH = 160, TILED_HEIGHT = 44 };

Board *board_allocate(const Preferences *preferences, double now)
{
    Board *board = allocate(1, sizeof *board);
    board->preferences = *preferences;
    board->now = now;
    board->turn_at = now + TURN_S;
    board->theme = preferences->themes->chosen;
    board->wishes =
        (Wishes){.window = preferences->window, .interval_s = preferences->interval_s, .speed = 1};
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
    news_free(&board->latest);
    news_free(&board->shown);
    requests_free(&board->demands.requests);
    buffer_free(&board->password);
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
    /* A finding that could not be judged has not gone, so its return is no news. */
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

void board_adopt_news(Board *board)
{
    const News *latest = &board->latest;
    if (latest->password_asks > board->passwords)
        board->mode = MODE_PASSWORD;
    if (board->wishes.paused && !board->preferences.is_replay)
        return;
    board_unlist(board);
    news_copy(&board->shown, latest);
    if (board_snapshot(board))
        note_criticals(board, board_snapshot(board));
}

static double stale_after_s(const Board *board)
{
    const News *news = &board->shown;
    bool is_loading = news->loading || !board_snapshot(board);
    return MAX(STALE_INTERVALS * news->interval_s,
               is_loading ? SOONEST_STALE_WHILE_LOADING_S : SOONEST_STALE_S);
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
    if (board->notice.size > 0)
        next = MIN(next, board->notice_until);
    if (board->preferences.is_replay || board->shown.refreshes == 0)
        return next;
    Status status = board_status(board);
    bool shows_age = status != STATUS_LIVE && status != STATUS_LOADING;
    return MIN(next, board->shown.read_at +
                         (shows_age ? floor(board_age_s(board)) + 1 : stale_after_s(board)));
}

Window board_window(const Board *board)
{
    for (Window window = 0; board->preferences.is_replay && window < WINDOW_COUNT; window++)
        if (board->shown.snapshots[window])
            return window;
    return board->wishes.window;
}

Snapshot *board_snapshot(const Board *board)
{
    return board->shown.snapshots[board_window(board)];
}

double board_age_s(const Board *board)
{
    return board->shown.refreshes > 0 ? MAX(board->now - board->shown.read_at, 0) : NAN;
}

Status board_status(const Board *board)
{
    const Snapshot *snapshot = board_snapshot(board);
    Trouble trouble = board->shown.trouble;
    if (board->preferences.is_replay)
        return STATUS_REPLAY;
    if (board->wishes.paused)
        return STATUS_PAUSED;
    if (trouble && trouble != TROUBLE_BLOCKED && board->mode != MODE_PASSWORD)
        return STATUS_DISCONNECTED;
    if (board_age_s(board) >= stale_after_s(board))
        return STATUS_STALE;
    return !snapshot || snapshot->loading ? STATUS_LOADING : STATUS_LIVE;
}

const char *status_word(Status status)
{
    static const char *const words[] = {
        [STATUS_LIVE] = "LIVE",     [STATUS_LOADING] = "LOADING",
        [STATUS_STALE] = "STALE",   [STATUS_DISCONNECTED] = "DISCONNECTED",
        [STATUS_PAUSED] = "PAUSED", [STATUS_REPLAY] = "REPLAY",
    };
    return words[status];
}

const char *board_cause(const Board *board)
{
    if (board->shown.trouble && board->mode != MODE_PASSWORD)
        return board->shown.cause;
    return board_status(board) == STATUS_STALE ? "waiting for the server to answer" : NULL;
}

Label board_age_text(const Board *board)
{
    double age_s = floor(board_age_s(board));
    return age_s < 10 ? label_printf("%.0fs", age_s) : format_duration(age_s);
}

Health board_health(const Board *board)
{
    return health_of(board_snapshot(board), board->preferences.scope);
}

bool board_finding_is_new(const Board *board, const Row *finding)
{
    const double *since = map_find_text(&board->critical_since, finding->key);
    return since && finding->severity == SEVERITY_CRITICAL && board->now < *since + NEW_FOR_S;
}

Page *board_page(Board *board)
{
    return board->trail.count > 0 ? ARRAY_LAST(board->trail) : board->view_page;
}

Page *board_listed_page(Board *board)
{
    const Preferences *preferences = &board->preferences;
    Page *page = board_page(board);
    bool tiled =
        preferences->wall || (board->width >= TILED_WIDTH && board->height >= TILED_HEIGHT);
    if (board_snapshot(board))
        page_list(page, board_snapshot(board), preferences->scope, tiled, preferences->ascii);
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

void board_show_view(Board *board, const View *view)
{
    while (board->trail.count > 0)
        board_leave_page(board);
    EACH (Page, page, board->view_pages)
        if (page->view == view)
            board->view_page = page;
}

const View *board_tab(const Board *board)
{
    const View *view = board->view_page->view;
    return view->key ? view : view->twin;
}

Role board_title_role(Board *board, const Pane *pane)
{
    Page *page = board_page(board);
    bool has_focus = pane == page_pane(page) && page->panes.count > 1 && !board->preferences.wall;
    return has_focus ? ROLE_ACTIVE : ROLE_TITLE;
}

void board_send(Board *board, Request request)
{
    wishes_apply(&board->wishes, &request);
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

/* Everything that the dashboard shows and remembers. It reads no clock, and asks its
 * caller for all I/O but the saving of a snapshot. */
#pragma once

#include "source/feed.h"
#include "ui/page.h"
#include "views/health.h"

typedef struct {
    const View *view;
    Window window;
    double interval_s;
    Scope scope;
    const char *sort;
    bool wall;
    bool bell;
    bool ascii;
    bool mouse;
    bool is_replay;
    const Themes *themes;
} Preferences;

typedef enum { MODE_BROWSE, MODE_FILTER, MODE_PASSWORD, MODE_HELP, MODE_MESSAGE } Mode;

typedef enum {
    STATUS_LIVE,
    STATUS_LOADING,
    STATUS_STALE,
    STATUS_DISCONNECTED,
    STATUS_PAUSED,
    STATUS_REPLAY
} Status;

/* What the board asks of whoever runs it, who then clears them. */
typedef struct {
    bool quit;
    bool suspend;
    bool repaint;
    bool ring;
    Requests requests;
} Demands;

struct Board {
    Preferences preferences;
    double now; /* monotonic; the caller keeps it current */
    Wishes wishes;
    Demands demands;
    News latest;
    News shown; /* the same, unless paused */

    ARRAY(Page) view_pages; /* one for each view */
    Page *view_page;
    ARRAY(Page) trail; /* the pages drilled into from that view */
    Mode mode;
    int sheet_top;      /* the scroll of the help or the message */
    Label job_id;       /* whose error message is on the sheet */
    Buffer password;    /* while it is typed */
    unsigned passwords; /* how many of the asks for one were answered */
    size_t theme;
    Buffer notice;
    Severity notice_severity;
    double notice_until;

    Map critical_since; /* a double by finding: when it turned critical, or -infinity if it was */
    bool knows_criticals;
    double turn_at; /* on a wall */

    /* As last drawn. */
    int width;
    int height;
    Rect window_areas[WINDOW_COUNT];
    Rect timeline_area;
};

/* It has no pages yet: see board_new. */
Board *board_allocate(const Preferences *preferences, double now);
void board_free(Board *board);

/* Call after board->latest has changed, and after a pause has ended. */
void board_adopt_news(Board *board);
/* Lets time pass. Returns when the screen will next change by itself. */
double board_tick(Board *board, double now);

/* NULL while there is none for the chosen window. */
Snapshot *board_snapshot(const Board *board);
Window board_window(const Board *board);
Status board_status(const Board *board);
const char *status_word(Status status);
/* NAN if there is no data yet. */
double board_age_s(const Board *board);
/* Why the data is not fresh, or NULL. */
const char *board_cause(const Board *board);
/* In whole seconds, so that it changes once a second. */
Label board_age_text(const Board *board);
/* There must be a snapshot. */
Health board_health(const Board *board);
bool board_finding_is_new(const Board *board, const Row *finding);

Page *board_page(Board *board);
/* The page, with its listings up to date if there is a snapshot. */
Page *board_listed_page(Board *board);
void board_unlist(Board *board);
void board_show_view(Board *board, const View *view);
/* The view whose key leads to the present one. */
const View *board_tab(const Board *board);
Role board_title_role(Board *board, const Pane *pane);
void board_send(Board *board, Request request);
void board_leave_page(Board *board);
PRINTF_LIKE(3) void board_tell(Board *board, Severity severity, const char *format, ...);

/* Everything that the dashboard shows and remembers. It reads no clock, and asks its
 * caller for all I/O but the saving of a snapshot. */
#pragma once

#include "source/feed.h"
#include "ui/page.h"
#include "ui/sizing_task.h"
#include "views/health.h"
#include "views/places.h"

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
    WhatIfs what_ifs;
    const Moment *at;   /* where to start, or NULL for the present */
    const char *job;    /* to open at once, or NULL */
    const char *search; /* for the jobs view, or NULL */
    JobFilter where;
    SpanChoice span;
    GroupBy by;
    Symptoms explain; /* to open at once */
    const char *admin_url;
    const Themes *themes;
} Preferences;

typedef enum { MODE_BROWSE, MODE_FILTER, MODE_GOTO, MODE_PASSWORD, MODE_HELP, MODE_MESSAGE } Mode;

typedef enum {
    STATUS_LIVE,
    STATUS_LOADING,
    STATUS_STALE,
    STATUS_DISCONNECTED,
    STATUS_PAUSED,
    STATUS_REPLAY,
    STATUS_PAST
} Status;

/* What the board asks of whoever runs it, who then clears them. */
typedef struct {
    bool quit;
    bool suspend;
    bool repaint;
    bool ring;
    Buffer copy; /* for the clipboard */
    Requests requests;
} Demands;

/* The boards of all fleets, and the one that lists them. */
typedef struct {
    ARRAY(Board *) fleets;
    Board *list;
    Board *current;
    double listed_at;
    double relist_at;
} Boards;

/* A visit to the past, while the present is still watched. */
typedef struct {
    bool is_on;
    Instant at; /* as last asked for; none if only the source can tell */
    unsigned awaited;
    Snapshot *snapshot; /* NULL until the first has come */
    bool asks_for_frame;
    Snapshot *framed; /* whose timeline is of the span that the user gave, for the whole visit */
    char *remark;
    double since; /* monotonic */
} Past;

/* The incidents of the board's span, which are read only once a page wants them. */
typedef struct {
    IncidentQuery query; /* as last asked for */
    unsigned awaited;
    double progress;
    Lookup answer;      /* the last whole one */
    double answered_at; /* monotonic */
    Instant visited_at; /* when the one that was last visited began */
} IncidentList;

struct Board {
    Preferences preferences;
    Boards *all;      /* NULL if it stands alone */
    const char *name; /* of its fleet, or NULL */
    double now;       /* monotonic; the caller keeps it current */
    SourceOptions source_options;
    Demands demands;
    SourceState latest;
    SourceState shown; /* the same, unless paused */
    Past past;
    IncidentList incidents;
    unsigned serials;
    unsigned last_lookup;
    bool reads_long;   /* for that one, so the source is told if no page awaits it any more */
    double compared_s; /* how far back the span that lies behind a timeline is, or 0 */
    WhatIfs what_ifs;
    Arena what_if_names;
    SizingTask sizing;

    ARRAY(Page) view_pages; /* one for each view that is no part of another */
    Page *view_page;
    ARRAY(Page) trail; /* the pages drilled into from that view */
    Mode mode;
    int sheet_top;      /* the scroll of the help or the message */
    Label job_id;       /* whose error message is on the sheet */
    size_t choice;      /* among the places that the typed name could mean */
    Buffer typed;       /* a password or a name */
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
void board_adopt_state(Board *board);
/* Lets time pass. Returns when the screen will next change by itself. */
double board_tick(Board *board, double now);

/* Call after each key, and after each update from the source. */
void board_settle(Board *board);
void board_visit(Board *board, Moment moment);
/* Visits the end of a span, and has the timeline show that span until the return. */
void board_frame(Board *board, SpanChoice span);
void board_return(Board *board);

/* Of the past, during a visit. NULL while there is none for the chosen window. */
Snapshot *board_snapshot(const Board *board);
Snapshot *board_present(const Board *board);
/* NULL until they have been listed for the chosen window. */
Snapshot *board_incidents(const Board *board);
Window board_window(const Board *board);
Trouble board_trouble(const Board *board);
Status board_status(const Board *board);
Status board_present_status(const Board *board);
const char *status_word(Status status);
/* NAN if there is no data yet. */
double board_age_s(const Board *board);
double board_stale_after_s(const Board *board);
/* Why the data is not fresh, or NULL. */
const char *board_cause(const Board *board);
/* In whole seconds, so that it changes once a second. */
Label board_age_text(const Board *board);
/* There must be a snapshot. */
Health board_health(const Board *board);
/* A finding of the present that has turned critical since then, or NULL. */
const FindingRow *board_critical_since(const Board *board, double since);
bool board_finding_is_new(const Board *board, const Row *finding);

bool board_is_fleet_list(const Board *board);
/* Whether the page was reached from an incident. The first page of the trail then has its span. */
bool board_is_at_incident(const Board *board);
/* Whether it is one fleet of several. */
bool board_has_siblings(const Board *board);
/* What the name that is being typed could mean. The caller frees them. */
Places board_places(const Board *board);
void board_switch(Board *from, Board *to);

Page *board_page(Board *board);
/* The page, with its listings up to date if there is a snapshot. */
Page *board_listed_page(Board *board);
void board_unlist(Board *board);
void board_show_view(Board *board, const View *view);
/* The view whose key leads to the present one. */
const View *board_tab(const Board *board);
Role board_title_role(Board *board, const Pane *pane);
void board_send(Board *board, Request request);
/* Takes the page. */
void board_open_page(Board *board, Page page);
void board_leave_page(Board *board);
PRINTF_LIKE(3) void board_tell(Board *board, Severity severity, const char *format, ...);

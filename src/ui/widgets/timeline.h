/* Charts of the past, stacked on one time axis. */
#pragma once

#include "ui/board.h"
#include "views/plot.h"

/* What a timeline pane shows, and what the user did to it. */
typedef struct {
    const char *queue; /* if neither is given, the fleet */
    const char *actor;
    Curve lead;
    bool has_cursor;
    Instant cursor; /* none while it stays at the newest step */
    int zoom;       /* each halves the span */
    Instant start;  /* of the zoomed span, as last drawn */
    Instant since;  /* of the finding to zoom to when it is next drawn, or none */
    Window window;  /* a narrower one that it has zoomed into, or WINDOW_COUNT */
    Plot plot;      /* as last drawn, without its snapshot; no width if it was not */
    int left;       /* where that began on screen */
} TimelineState;

/* It becomes the page's state. */
TimelineState *page_add_timeline(Page *page, Presence presence);
/* To the row's actor, or else its queue, and zoomed to a finding. The page keeps the name. */
void timeline_follow(Page *page, TableId table, const Row *row);
/* The snapshot whose timeline is drawn, which a visit to the past does not change. May be NULL. */
const Snapshot *board_charted(const Board *board, const TimelineState *state);
/* NULL if there is none. */
const Timeline *board_timeline(const Board *board, const TimelineState *state);
size_t timeline_cursor_step(const Board *board, const TimelineState *state);
void timeline_move_cursor(const Board *board, TimelineState *state, double step);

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
    Plot plot;      /* as last drawn, without its snapshot; no width if it was not */
    int left;       /* where that began on screen */
} TimelineState;

/* It becomes the page's state. */
TimelineState *page_add_timeline(Page *page, Presence presence);
/* To the row's actor, or else its queue. The page keeps the name. */
void timeline_follow(Page *page, const Row *row);
/* The present's, also during a visit to the past. NULL if there is none. */
const Timeline *board_timeline(const Board *board);
size_t timeline_cursor_step(const Board *board, const TimelineState *state);
void timeline_move_cursor(const Board *board, TimelineState *state, double step);

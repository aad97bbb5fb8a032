/* One table on a page, with what the user did to it: its sort, its cursor and its scroll. */
#pragma once

#include "ui/canvas.h"
#include "views/layout.h"
#include "views/notes.h"

typedef enum { SHOWN_ALWAYS, SHOWN_IF_SMALL, SHOWN_IF_TILED, SHOWN_IF_ROWS } Presence;

typedef struct {
    const Panel *panel; /* NULL for the charts of a queue or a worker */
    Presence presence;
    bool beside_previous; /* on a wide screen */
    const Column *sort;   /* NULL for the panel's own */
    bool inverted;
    char *cursor_key; /* NULL until there is a row worth following */
    size_t cursor;
    size_t top;
    size_t scroll;
    size_t turns; /* on a wall: how often it has been paged */

    /* Kept until the snapshot or the selection changes. */
    bool is_listed;
    Listing listing;
    bool is_measured; /* which outlasts a change of sort */
    ColumnLayout measured;

    /* As it was last drawn. */
    bool is_shown;
    Rect area;
    Rect rows_area;
    int row_height;
    ColumnLayout placed;
} Pane;

/* Makes the listing if need be, and puts the cursor back on its row. */
void pane_list(Pane *pane, const Snapshot *snapshot, Selection selection, bool ascii);
void pane_unlist(Pane *pane);
void pane_free(Pane *pane);

/* NULL if it has no rows. */
const Row *pane_row(const Pane *pane);
size_t pane_visible_rows(const Pane *pane);
/* Stops at the first and the last row. */
void pane_move_to(Pane *pane, double index);
void pane_scroll_to_cursor(Pane *pane);
/* Choosing the present sort column again inverts it. */
void pane_sort_by(Pane *pane, const Column *column);
void pane_shift_sort(Pane *pane, int step);
void pane_shift_columns(Pane *pane, int step);

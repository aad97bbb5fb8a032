/* One table or chart on a page, with what the user did to it: its sort, its cursor and its scroll.
 */
#pragma once

#include "ui/canvas.h"
#include "views/layout.h"
#include "views/notes.h"
#include "views/view.h"

enum { MOST_TALL_ROWS = 32 };

typedef struct Board Board;
typedef struct Pane Pane;

/* A pane's height in lines. With a single line it shows only its title. */
typedef struct {
    int least;
    int wanted;
    int for_marked; /* that shows all its marked rows, or 0 if it has none */
} Heights;

typedef struct {
    Heights (*measure)(Canvas *canvas, Board *board, const Pane *pane);
    void (*draw)(Canvas *canvas, Board *board, Pane *pane);
    void (*click)(Board *board, int x); /* optional */
    bool leads;                         /* it gets its lines before the tables do */
} PaneKind;

struct Pane {
    const PaneKind *kind;
    const Panel *panel;        /* NULL if it is no table */
    const Panel *stood_in_for; /* the panel that it shows again once that has rows, or NULL */
    const void *content;       /* for its kind, if it is no table */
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
    Notes notes; /* only while it is being drawn */
    size_t band;
    Rect area;
    Rect rows_area;
    int extra_lines; /* that the rows on screen may take, beyond one each */
    uint8_t extra_lines_at[MOST_TALL_ROWS];
    bool has_more; /* of a text: below what is shown */
    ColumnLayout placed;
};

/* Makes the listing if need be, and puts the cursor back on its row. */
void pane_list(Pane *pane, const Snapshot *snapshot, Selection selection, bool ascii);
void pane_unlist(Pane *pane);
void pane_free(Pane *pane);

/* NULL if it has no rows. */
const Row *pane_row(const Pane *pane);
size_t pane_visible_rows(const Pane *pane);
int pane_row_height(const Pane *pane, size_t place);
/* The index of the row on that line of the screen, which may be past the last. */
size_t pane_row_at(const Pane *pane, int y);
/* Stops at the first and the last row. */
void pane_move_to(Pane *pane, double index);
void pane_scroll_to_cursor(Pane *pane);
/* Choosing the present sort column again inverts it. */
void pane_sort_by(Pane *pane, const Column *column);
void pane_shift_sort(Pane *pane, int step);
void pane_shift_columns(Pane *pane, int step);

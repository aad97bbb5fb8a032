/* Which of a listing's columns fit a width, and how wide each is. */
#pragma once

#include "views/cell.h"
#include "views/listing.h"

typedef struct {
    const Column *column;
    int drop_order;
    int width;
    int least_width; /* text can be cut to this; a number never is */
    int x;
    int content_width;
    bool is_blank; /* no row has a value, so it is the first to go */
} PlacedColumn;

typedef struct {
    PlacedColumn items[MAX_COLUMNS];
    size_t count;
    size_t hidden; /* dropped or scrolled away */
} ColumnLayout;

/*
 * Every column at its full width. This reads every row, so keep it for as long as the listing. An
 * earlier measure of the same rows in another order saves that; it may be NULL.
 */
ColumnLayout layout_measure(const Listing *listing, const ColumnLayout *earlier, bool ascii);
/*
 * Unscrolled, the least useful columns are dropped. Scrolled, the first column stays and the others
 * follow in order, so that each can be reached.
 */
ColumnLayout layout_fit(const ColumnLayout *measured, int width, const Column *sort, size_t scroll);
/* The scroll that shows the last column; 0 if everything fits. */
size_t layout_last_scroll(const ColumnLayout *measured, int width);

/* These append exactly the column's width, in text that is safe to show. */
void layout_add_cell(Buffer *out, const PlacedColumn *placed, const Row *row, CellStyle style);
void layout_add_title(Buffer *out, const PlacedColumn *placed, const char *sort_sign, bool ascii);

/* One value of one row: how it reads, and how it sorts. */
#pragma once

#include "views/panel.h"

enum { SPARKLINE_WIDTH = 8, BAR_WIDTH = 8 };

typedef struct {
    Instant now;
    bool ascii;
} CellStyle;

/* Appends the text, which may be the ledger's: it must go through text_fit to reach a screen. */
void cell_text(Buffer *out, const Column *column, const Row *row, CellStyle style);
/* The row's command or id if it has one, or else its name. */
void cell_to_copy(Buffer *out, const Panel *panel, const Row *row);
Label cell_format_number(CellKind kind, double number);
bool cell_aligns_right(const Column *column);

/* What a row sorts by. With neither a text nor a number it is null. */
typedef struct {
    const char *text;
    double number;
} SortValue;

SortValue cell_sort_value(const Column *column, const Row *row);
/* Whether the column puts its largest value first, until it is inverted. */
bool cell_sorts_downwards(const Column *column);

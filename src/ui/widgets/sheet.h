/* Text that is longer than its area, and scrolls. */
#pragma once

#include "ui/board.h"

/* It is laid out twice: with an area of no height to learn its length, and then for real. */
typedef struct {
    Canvas *canvas;
    Rect area;
    int line; /* negative above the area */
} Sheet;

enum { TERM_WIDTH = 15, REMARK_WIDTH = 10 };

typedef void SheetWriter(Sheet *sheet, Board *board);

typedef struct {
    SheetWriter *write;
} TextPane;

int sheet_height(Canvas *canvas, int width, Board *board, SheetWriter *write);
/* Keeps *top within the text. Returns whether there is more below. */
bool draw_sheet(Canvas *canvas, Rect area, Board *board, SheetWriter *write, int *top);
void add_paragraph(Sheet *sheet, int indent, const char *text);
/* It adds nothing for a NULL text. */
void add_remark(Sheet *sheet, const char *term, Role role, const char *text);
/* The same for a shell's command, in lines that stay one command if they are copied together. */
void add_command(Sheet *sheet, const char *term, const char *command);
void add_definition(Sheet *sheet, const char *term, const char *text);
void add_heading(Sheet *sheet, const char *text);

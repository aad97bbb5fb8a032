/* A screen in memory. All is drawn here, clipped and made safe, before a terminal sees it. */
#pragma once

#include "base/text.h"
#include "ui/theme.h"

typedef struct {
    wchar_t characters[TEXT_MAX_COMBINING + 2]; /* empty for the right half of a wide one */
    Role role;
    int under_cursor; /* an int, so that cells have no padding and compare as bytes */
} Cell;

typedef struct {
    int x;
    int y;
    int width;
    int height;
} Rect;

/* Zeroed is empty. */
typedef struct {
    int width;
    int height;
    bool ascii;
    Cell *cells;
} Canvas;

void canvas_clear(Canvas *canvas, int width, int height, bool ascii);
void canvas_free(Canvas *canvas);
Cell *canvas_cell(const Canvas *canvas, int x, int y);
void canvas_set_role(Canvas *canvas, Rect area, Role role);
void canvas_set_cursor(Canvas *canvas, Rect area);
/* One line of text for each line of the canvas, without trailing blanks. */
void canvas_to_text(const Canvas *canvas, Buffer *out);
const char *canvas_pick(const Canvas *canvas, const char *unicode, const char *ascii);
int canvas_measure(const Canvas *canvas, const char *text);

/* These cut lines off the area, as many as it still has, and return them. */
Rect rect_take_top(Rect *area, int lines);
Rect rect_take_bottom(Rect *area, int lines);
bool rect_contains(Rect area, int x, int y);

/* Writes along one line. With a line outside its area it has no room, and writes nothing. */
typedef struct {
    Canvas *canvas;
    int x;
    int y;
    int end;
} Pen;

Pen pen_on(Canvas *canvas, Rect area, int line);
Pen pen_at(Canvas *canvas, Rect area, int line, int column);
int pen_room(const Pen *pen);
/* Any text is safe. What does not fit ends in an ellipsis. */
void pen_write(Pen *pen, Role role, const char *text);
PRINTF_LIKE(3) void pen_printf(Pen *pen, Role role, const char *format, ...);
/* Writes the words that fit that width, and returns the rest. */
const char *pen_write_words(Pen *pen, Role role, const char *text, int width);
/* Takes exactly that width. */
void pen_write_padded(Pen *pen, Role role, const char *text, int width);
/* Writes all of the text or, if there is no room, none. The second works from the right end. */
bool pen_write_whole(Pen *pen, Role role, const char *text);
bool pen_write_last(Pen *pen, Role role, const char *text);
/* A key and what it does, from the right end, if there is room. */
void write_hint(Pen *pen, const char *key, const char *what);
void pen_skip(Pen *pen, int columns);
void pen_fill(Pen *pen, Role role, const char *character);

/* Returns how many lines the text needs. Those past the area are left out. */
int canvas_write_wrapped(Canvas *canvas, Rect area, Role role, const char *text);

/* Starts a line that heads a section. A remark goes at its right end, if there is room. */
Pen start_rule(Canvas *canvas, Rect area);
void end_rule(Pen *pen);
void end_rule_with(Pen *pen, const char *remark);

#include "ui/canvas.h"

#include <string.h>

void canvas_clear(Canvas *canvas, int width, int height, bool ascii)
{
    size_t count = (size_t)width * (size_t)height;
    *canvas = (Canvas){width, height, ascii, reallocate(canvas->cells, count, sizeof(Cell))};
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = (Cell){.characters = {L' '}};
}

void canvas_free(Canvas *canvas)
{
    free(canvas->cells);
    *canvas = (Canvas){0};
}

Cell *canvas_cell(const Canvas *canvas, int x, int y)
{
    return &canvas->cells[(size_t)y * (size_t)canvas->width + (size_t)x];
}

void canvas_set_role(Canvas *canvas, Rect area, Role role)
{
    for (int line = 0; line < area.height; line++)
        for (Pen pen = pen_on(canvas, area, line); pen.x < pen.end; pen.x++)
            canvas_cell(canvas, pen.x, pen.y)->role = role;
}

void canvas_set_cursor(Canvas *canvas, Rect area)
{
    for (int line = 0; line < area.height; line++)
        for (Pen pen = pen_on(canvas, area, line); pen.x < pen.end; pen.x++)
            canvas_cell(canvas, pen.x, pen.y)->under_cursor = true;
}

void canvas_to_text(const Canvas *canvas, Buffer *out)
{
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++)
            buffer_printf(out, "%ls", canvas_cell(canvas, x, y)->characters);
        while (out->size > 0 && out->bytes[out->size - 1] == ' ')
            buffer_truncate(out, out->size - 1);
        buffer_add(out, "\n");
    }
}

const char *canvas_pick(const Canvas *canvas, const char *unicode, const char *ascii)
{
    return canvas->ascii ? ascii : unicode;
}

int canvas_measure(const Canvas *canvas, const char *text)
{
    return text_fit(NULL, text, TEXT_UNLIMITED, canvas->ascii);
}

Rect rect_take_top(Rect *area, int lines)
{
    Rect taken = {area->x, area->y, area->width, CLAMP(lines, 0, area->height)};
    area->y += taken.height;
    area->height -= taken.height;
    return taken;
}

Rect rect_take_bottom(Rect *area, int lines)
{
    int height = CLAMP(lines, 0, area->height);
    area->height -= height;
    return (Rect){area->x, area->y + area->height, area->width, height};
}

bool rect_contains(Rect area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

Pen pen_on(Canvas *canvas, Rect area, int line)
{
    Pen pen = {canvas, area.x, area.y + line, area.x};
    if (line >= 0 && line < area.height && pen.y >= 0 && pen.y < canvas->height)
        pen.end = MAX(area.x, MIN(area.x + area.width, canvas->width));
    return pen;
}

Pen pen_at(Canvas *canvas, Rect area, int line, int column)
{
    Pen pen = pen_on(canvas, area, line);
    pen_skip(&pen, column);
    return pen;
}

int pen_room(const Pen *pen)
{
    return pen->end - pen->x;
}

void pen_write(Pen *pen, Role role, const char *text)
{
    Buffer safe = {0};
    text_fit(&safe, text, pen_room(pen), pen->canvas->ascii);
    Cell *last = NULL;
    for (const char *rest = buffer_text(&safe); *rest;) {
        wchar_t character = text_next(&rest);
        int width = character < 0x80 ? 1 : wcwidth(character);
        if (width == 0 && last) {
            last->characters[wcslen(last->characters)] = character;
            continue;
        }
        last = canvas_cell(pen->canvas, pen->x, pen->y);
        for (int i = 0; i < width; i++)
            last[i] = (Cell){.characters = {i == 0 ? character : L'\0'}, .role = role};
        pen->x += width;
    }
    buffer_free(&safe);
}

void pen_printf(Pen *pen, Role role, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    pen_write(pen, role, buffer_text(&text));
    buffer_free(&text);
}

const char *pen_write_words(Pen *pen, Role role, const char *text, int width)
{
    size_t length = text_line_length(text, MAX(width, 1), pen->canvas->ascii);
    pen_printf(pen, role, "%.*s", (int)length - (length > 0 && text[length - 1] == ' '), text);
    return text + length;
}

void pen_write_padded(Pen *pen, Role role, const char *text, int width)
{
    Pen inside = *pen;
    pen_skip(pen, width);
    inside.end = pen->x;
    pen_write(&inside, role, text);
}

bool pen_write_whole(Pen *pen, Role role, const char *text)
{
    bool fits = canvas_measure(pen->canvas, text) <= pen_room(pen);
    if (fits)
        pen_write(pen, role, text);
    return fits;
}

bool pen_write_last(Pen *pen, Role role, const char *text)
{
    int width = canvas_measure(pen->canvas, text);
    if (width > pen_room(pen))
        return false;
    pen_write(&(Pen){pen->canvas, pen->end - width, pen->y, pen->end}, role, text);
    pen->end -= width;
    return true;
}

void pen_skip(Pen *pen, int columns)
{
    pen->x += CLAMP(columns, 0, pen_room(pen));
}

void pen_fill(Pen *pen, Role role, const char *character)
{
    Cell cell = {.characters = {text_next(&character)}, .role = role};
    for (; pen->x < pen->end; pen->x++)
        *canvas_cell(pen->canvas, pen->x, pen->y) = cell;
}

int canvas_write_wrapped(Canvas *canvas, Rect area, Role role, const char *text)
{
    int lines = 0;
    for (; *text && area.width > 0; lines++) {
        Pen pen = pen_on(canvas, area, lines);
        /* The last line takes all the rest, so that an ellipsis shows that there is more. */
        if (lines == area.height - 1) {
            pen_write(&pen, role, text);
            pen_skip(&pen, area.width);
        }
        text = pen_write_words(&pen, role, text, area.width);
    }
    return lines;
}

Pen start_rule(Canvas *canvas, Rect area)
{
    Pen pen = pen_on(canvas, area, 0);
    pen_write_whole(&pen, ROLE_BORDER, canvas_pick(canvas, "── ", "-- "));
    return pen;
}

void end_rule(Pen *pen)
{
    pen_skip(pen, 1);
    pen_fill(pen, ROLE_BORDER, canvas_pick(pen->canvas, "─", "-"));
}

void end_rule_with(Pen *pen, const char *remark)
{
    if (*remark && pen_room(pen) > canvas_measure(pen->canvas, remark) + 5) {
        pen_write_last(pen, ROLE_BORDER, canvas_pick(pen->canvas, " ──", " --"));
        pen_write_last(pen, ROLE_DIM, remark);
        pen_write_last(pen, ROLE_DIM, " ");
    }
    end_rule(pen);
}

void write_hint(Pen *pen, const char *key, const char *what)
{
    if (pen_room(pen) < (int)(strlen(key) + strlen(what)) + 2)
        return;
    pen_write_last(pen, ROLE_DIM, what);
    pen_write_last(pen, ROLE_DIM, " ");
    pen_write_last(pen, ROLE_KEY, key);
    pen_write_last(pen, ROLE_KEY, " ");
}

#include "ui/widgets/sheet.h"

void add_paragraph(Sheet *sheet, int indent, const char *text)
{
    Buffer line = {0};
    do {
        size_t length =
            text_line_length(text, MAX(sheet->area.width - indent, 1), sheet->canvas->ascii);
        buffer_truncate(&line, 0);
        buffer_append(&line, text, length - (length > 0 && text[length - 1] == ' '));
        Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line++);
        pen_skip(&pen, indent);
        pen_write(&pen, ROLE_TEXT, buffer_text(&line));
        text += length;
    } while (*text);
    buffer_free(&line);
}

void add_definition(Sheet *sheet, const char *term, const char *text)
{
    Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line);
    pen_write_padded(&pen, ROLE_KEY, term, TERM_WIDTH);
    add_paragraph(sheet, TERM_WIDTH, text);
}

void add_heading(Sheet *sheet, const char *text)
{
    Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line + 1);
    pen_write(&pen, ROLE_TITLE, text);
    sheet->line += 2;
}

bool draw_sheet(Canvas *canvas, Rect area, Board *board, SheetWriter *write, int *top)
{
    Sheet measure = {canvas, {.width = area.width}, 0};
    write(&measure, board);
    int last_top = MAX(measure.line - area.height, 0);
    *top = CLAMP(*top, 0, last_top);
    write(&(Sheet){canvas, area, -*top}, board);
    return *top < last_top;
}

#include "ui/widgets/sheet.h"

#include "ui/widgets/widgets.h"

static void add_wrapped(Sheet *sheet, int indent, Role role, const char *text)
{
    do {
        Pen pen = pen_at(sheet->canvas, sheet->area, sheet->line++, indent);
        text = pen_write_words(&pen, role, text, sheet->area.width - indent);
    } while (*text);
}

void add_paragraph(Sheet *sheet, int indent, const char *text)
{
    add_wrapped(sheet, indent, ROLE_TEXT, text);
}

void add_remark(Sheet *sheet, const char *term, Role role, const char *text)
{
    if (!text)
        return;
    Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line);
    pen_write(&pen, ROLE_DIM, term);
    add_wrapped(sheet, REMARK_WIDTH, role, text);
}

void add_command(Sheet *sheet, const char *term, const char *command)
{
    if (!command)
        return;
    Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line);
    pen_write(&pen, ROLE_DIM, term);
    for (int indent = REMARK_WIDTH; *command;) {
        int room = MAX(sheet->area.width - indent - 2, 1);
        size_t length = text_line_length(command, room, sheet->canvas->ascii);
        pen = pen_on(sheet->canvas, sheet->area, sheet->line++);
        pen_skip(&pen, indent);
        pen_printf(&pen, ROLE_KEY, "%.*s%s", (int)length, command, command[length] ? "\\" : "");
        command += length;
        /* An indent would divide a word that goes on. */
        indent = command[-1] == ' ' ? REMARK_WIDTH : 0;
    }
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

int sheet_height(Canvas *canvas, int width, Board *board, SheetWriter *write)
{
    Sheet measure = {canvas, {.width = width}, 0};
    write(&measure, board);
    return measure.line;
}

bool draw_sheet(Canvas *canvas, Rect area, Board *board, SheetWriter *write, int *top)
{
    int last_top = MAX(sheet_height(canvas, area.width, board, write) - area.height, 0);
    *top = CLAMP(*top, 0, last_top);
    write(&(Sheet){canvas, area, -*top}, board);
    return *top < last_top;
}

static Heights measure_text(Canvas *canvas, Board *board, const Pane *pane)
{
    int lines =
        sheet_height(canvas, pane->area.width, board, ((const TextPane *)pane->content)->write);
    return (Heights){.least = MIN(lines, canvas->height / 2), .wanted = lines};
}

static void draw_text(Canvas *canvas, Board *board, Pane *pane)
{
    int top = (int)pane->top;
    pane->has_more =
        draw_sheet(canvas, pane->area, board, ((const TextPane *)pane->content)->write, &top);
    pane->top = (size_t)top;
    Pen pen = pen_on(canvas, pane->area, pane->area.height - 1);
    if (pane->has_more)
        pen_write_last(&pen, ROLE_KEY, canvas_pick(canvas, " more ▼", " more v"));
}

const PaneKind text_pane = {.measure = measure_text, .draw = draw_text, .leads = true};

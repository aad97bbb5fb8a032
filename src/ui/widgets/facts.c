/* The top of a page that is about one row: the way there, and the row's own figures. */
#include "ui/widgets/widgets.h"

#include <string.h>

#include "base/format.h"

enum { FACT_GAP = 2 };

void draw_breadcrumb(Canvas *canvas, Rect *area, Board *board, const Row *row)
{
    Pen pen = start_rule(canvas, rect_take_top(area, 1));
    pen_write_last(&pen, ROLE_BORDER, canvas_pick(canvas, " ──", " --"));
    pen_write_last(&pen, ROLE_DIM, " Esc goes back");
    int each = MAX(pen_room(&pen) / (int)(board->trail.count + 1) - 3, 1);
    const Page *last = board_page(board);
    for (size_t i = 0; i < board->trail.count; i++) {
        const char *title = i == 0 ? board->view_page->title : board->trail.items[i - 1].title;
        pen_write_padded(&pen, ROLE_DIM, title, MIN(each, canvas_measure(canvas, title)));
        pen_write(&pen, ROLE_DIM, " > ");
    }
    pen_write(&pen, ROLE_TITLE, last->title);
    if (row && row->mark)
        pen_printf(&pen, role_of_severity(row->severity), "  %s", row->mark);
    end_rule(&pen);
}

static void draw_facts(Canvas *canvas, Rect *area, Board *board)
{
    const Panel *facts = board_page(board)->kind->about;
    const Row *row = page_subject(board_page(board));
    int lines_left = area->height / 5;
    draw_breadcrumb(canvas, area, board, row);
    Pen pen = pen_on(canvas, rect_take_top(area, lines_left-- > 0), 0);
    if (!row) {
        pen_write(&pen, ROLE_WARNING, facts->when_empty);
        return;
    }
    ColumnList columns = panel_columns(facts);
    Buffer value = {0};
    for (size_t i = 0; i < columns.count; i++) {
        const Column *column = columns.items[i];
        buffer_truncate(&value, 0);
        cell_text(&value, column, row, (CellStyle){board_snapshot(board)->taken_at, canvas->ascii});
        if (columns.drop_order[i] > 0 && strcmp(buffer_text(&value), "-") == 0)
            continue;
        Label title = column->kind == CELL_BAR ? (Label){""} : label_printf("%s ", column->title);
        int width = (int)strlen(title.text) + canvas_measure(canvas, buffer_text(&value));
        if (width > pen_room(&pen) && pen.x > area->x)
            pen = pen_on(canvas, rect_take_top(area, lines_left-- > 0), 0);
        pen_write(&pen, ROLE_DIM, title.text);
        pen_write(&pen,
                  column->kind == CELL_BAR || column->kind == CELL_TREND ? ROLE_GRAPH : ROLE_TEXT,
                  buffer_text(&value));
        pen_skip(&pen, FACT_GAP);
    }
    buffer_free(&value);
}

void draw_subject(Canvas *canvas, Rect area, Board *board)
{
    draw_facts(canvas, &area, board);
    draw_panes(canvas, area, board);
}

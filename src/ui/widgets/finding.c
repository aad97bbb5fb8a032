/* A finding as a sentence: what is wrong, and what to do. */
#include "ui/widgets/widgets.h"

#include <string.h>

#include "base/format.h"

enum { KIND_FROM_WIDTH = 130, SEVERITY_WIDTH = 5, HELD_WIDTH = 5, SHORTEST_ACTION = 8 };

static int lead_width(FindingLayout layout)
{
    return SEVERITY_WIDTH + layout.subject + layout.kind + HELD_WIDTH;
}

static int advice_width(const Canvas *canvas, const FindingRow *finding)
{
    return canvas_measure(canvas, canvas_pick(canvas, " → ", " -> ")) +
           canvas_measure(canvas, finding->action);
}

Loss finding_loss(const Canvas *canvas, FindingLayout layout, const Row *row)
{
    const FindingRow *finding = (const FindingRow *)row;
    int room = layout.width - lead_width(layout) - advice_width(canvas, finding);
    if (canvas_measure(canvas, finding->evidence) <= room)
        return LOSES_NOTHING;
    return (int)strcspn(finding->evidence, ",;") + (int)strlen(" +1") <= room ? LOSES_DETAIL
                                                                              : LOSES_ACTION;
}

FindingLayout finding_layout(const Canvas *canvas, const Pane *pane)
{
    int width = pane->area.width;
    FindingLayout layout = {.width = width};
    EACH (const Row *const, row, pane->listing.rows) {
        const FindingRow *finding = (const FindingRow *)*row;
        layout.subject =
            MAX(layout.subject, text_fit(NULL, finding->subject, width / 5, canvas->ascii) + 1);
        if (width >= KIND_FROM_WIDTH)
            layout.kind =
                MAX(layout.kind, text_fit(NULL, finding->kind, width / 5, canvas->ascii) + 1);
    }
    layout.indent = lead_width(layout) - 1;
    for (size_t i = 0; i < MIN(pane->listing.rows.count, MOST_TALL_ROWS); i++)
        if (layout.indent + advice_width(canvas, (const FindingRow *)pane->listing.rows.items[i]) >
            width)
            layout.indent = SEVERITY_WIDTH - 1;
    return layout;
}

static void write_consequences(Pen *pen, const Snapshot *snapshot, const FindingRow *cause,
                               int reserved)
{
    size_t count = 0;
    EACH_ROW (const FindingRow, finding, snapshot, TABLE_FINDINGS)
        count += text_equal(finding->cause, cause->row.key);
    if (count == 0)
        return;
    Buffer text = {0};
    buffer_add(&text, " +");
    describe_consequences(&text, snapshot, cause);
    if (canvas_measure(pen->canvas, buffer_text(&text)) > pen_room(pen) - reserved)
        buffer_replace(&text, " +%zu", count);
    pen_write_last(pen, ROLE_DIM, buffer_text(&text));
    buffer_free(&text);
}

/* The later clauses give way. */
static void write_clauses(Pen *pen, Role role, const char *sentence, const char *ends, int reserved)
{
    Buffer text = {0};
    buffer_add(&text, sentence);
    for (size_t end = text.size; end-- > 1;)
        if (strchr(ends, sentence[end - 1]) && sentence[end] == ' ' &&
            canvas_measure(pen->canvas, text.bytes) > pen_room(pen) - reserved)
            buffer_truncate(&text, end - 1);
    pen_write(pen, role, buffer_text(&text));
    buffer_free(&text);
}

void draw_finding(Canvas *canvas, Rect area, const Board *board, FindingLayout layout,
                  const FindingRow *finding)
{
    Role role = role_of_severity(finding->row.severity);
    bool is_new = board_finding_is_new(board, &finding->row);
    Buffer severity = {0};
    cell_text(&severity, column_at(TABLE_FINDINGS, FIELD_SEVERITY), &finding->row, (CellStyle){0});
    Pen pen = pen_on(canvas, area, 0);
    pen_write_padded(&pen, role, buffer_text(&severity), SEVERITY_WIDTH);
    buffer_free(&severity);
    pen_write_padded(&pen, role, finding->subject, layout.subject - 1);
    pen_skip(&pen, 1);
    pen_write_padded(&pen, ROLE_DIM, finding->kind, layout.kind);
    pen_printf(&pen, ROLE_DIM, "%*s ", HELD_WIDTH - 1, format_rough_duration(finding->held_s).text);
    pen_write(&pen, role, is_new ? "NEW " : "");

    Pen second = pen_on(canvas, area, 1);
    pen_skip(&second, layout.indent);
    Pen *last = area.height > 1 ? &second : &pen;
    const char *arrow = canvas_pick(canvas, " → ", " -> ");
    int advice = advice_width(canvas, finding);
    write_consequences(last, board_snapshot(board), finding,
                       advice + (last == &pen ? canvas_measure(canvas, finding->evidence) : 0));
    write_clauses(&pen, ROLE_TEXT, finding->evidence, ",;", last == &pen ? advice : 0);
    if (pen_room(last) > SHORTEST_ACTION) {
        pen_write(last, ROLE_DIM, arrow);
        write_clauses(last, ROLE_TITLE, finding->action, ";:", 0);
    }
    if (is_new)
        canvas_set_role(canvas, area, ROLE_CRITICAL_BANNER);
}

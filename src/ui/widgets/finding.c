/* A finding as a sentence: what is wrong, and what to do. */
#include "ui/widgets/widgets.h"

#include <string.h>

#include "base/format.h"

enum { KIND_FROM_WIDTH = 130, SEVERITY_WIDTH = 5, HELD_WIDTH = 5, SHORTEST_ACTION = 8 };
/* " → " before an action, and " +2" after it. */
enum { ARROW_WIDTH = 4, COUNT_WIDTH = 3 };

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
    int room = layout.width - lead_width(layout) - advice_width(canvas, finding) - COUNT_WIDTH;
    if (canvas_measure(canvas, finding->evidence) <= room)
        return LOSES_NOTHING;
    /* A first clause such as "29/m arrive" says nothing by itself. */
    size_t needed = MAX(strcspn(finding->evidence, ",;"), strlen(finding->evidence) / 2);
    return (int)needed <= room ? LOSES_DETAIL : LOSES_ACTION;
}

static int action_room(FindingLayout layout)
{
    return layout.width - layout.indent - ARROW_WIDTH - COUNT_WIDTH;
}

static bool action_wraps(const Canvas *canvas, FindingLayout layout, const FindingRow *finding)
{
    return canvas_measure(canvas, finding->action) > action_room(layout);
}

int finding_wrapped_lines(const Canvas *canvas, FindingLayout layout, const Row *row)
{
    const FindingRow *finding = (const FindingRow *)row;
    if (row->severity <= SEVERITY_INFO)
        return 0;
    return action_wraps(canvas, layout, finding) +
           (canvas_measure(canvas, finding->evidence) > layout.width - lead_width(layout));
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

/* In "add 2 workers, from 2 to 4", the remedy is whole before the comma. */
static bool ends_clause(const char *text, const char *ends)
{
    return (strchr(ends, *text) && text[1] == ' ') ||
           strncmp(text, ", from ", strlen(", from ")) == 0;
}

/* The later clauses give way. */
static void write_clauses(Pen *pen, Role role, const char *sentence, const char *ends, int reserved)
{
    Buffer text = {0};
    buffer_add(&text, sentence);
    for (size_t end = text.size; end-- > 1;)
        if (ends_clause(&sentence[end - 1], ends) &&
            canvas_measure(pen->canvas, text.bytes) > pen_room(pen) - reserved)
            buffer_truncate(&text, end - 1);
    pen_write(pen, role, buffer_text(&text));
    buffer_free(&text);
}

static void write_lead(Pen *pen, FindingLayout layout, const FindingRow *finding, bool is_new)
{
    Role role = role_of_severity(finding->row.severity);
    Buffer severity = {0};
    cell_text(&severity, column_at(TABLE_FINDINGS, FIELD_SEVERITY), &finding->row, (CellStyle){0});
    pen_write_padded(pen, role, buffer_text(&severity), SEVERITY_WIDTH);
    buffer_free(&severity);
    pen_write_padded(pen, role, finding->subject, layout.subject - 1);
    pen_skip(pen, 1);
    pen_write_padded(pen, ROLE_DIM, finding->kind, layout.kind);
    pen_printf(pen, ROLE_DIM, "%*s ", HELD_WIDTH - 1,
               is_new ? "NEW" : format_rough_duration(finding->held_s).text);
}

static void write_on_one_line(Pen *pen, const Snapshot *snapshot, const FindingRow *finding)
{
    int advice = advice_width(pen->canvas, finding);
    write_consequences(pen, snapshot, finding,
                       advice + canvas_measure(pen->canvas, finding->evidence));
    write_clauses(pen, ROLE_TEXT, finding->evidence, ",;", advice);
    if (pen_room(pen) > SHORTEST_ACTION) {
        pen_write(pen, ROLE_DIM, canvas_pick(pen->canvas, " → ", " -> "));
        write_clauses(pen, ROLE_TITLE, finding->action, ";:", 0);
    }
}

/* The action has the last line, or the last two, and the evidence those above. */
static void write_on_lines(Pen pen, Rect area, FindingLayout layout, const Snapshot *snapshot,
                           const FindingRow *finding)
{
    Canvas *canvas = pen.canvas;
    int action_line = area.height - 1 - (area.height > 2 && action_wraps(canvas, layout, finding));
    const char *rest = finding->evidence;
    if (action_line > 1) {
        rest = pen_write_words(&pen, ROLE_TEXT, rest, pen_room(&pen));
        pen = pen_at(canvas, area, 1, lead_width(layout));
    }
    write_clauses(&pen, ROLE_TEXT, rest, ",;", 0);

    const char *arrow = canvas_pick(canvas, " → ", " -> ");
    pen = pen_at(canvas, area, action_line, layout.indent);
    pen_write(&pen, ROLE_DIM, arrow);
    rest = finding->action;
    if (action_line + 1 < area.height) {
        rest = pen_write_words(&pen, ROLE_TITLE, rest, action_room(layout));
        pen = pen_at(canvas, area, action_line + 1, layout.indent + canvas_measure(canvas, arrow));
    }
    write_consequences(&pen, snapshot, finding, canvas_measure(canvas, rest));
    write_clauses(&pen, ROLE_TITLE, rest, ";:", 0);
}

void draw_finding(Canvas *canvas, Rect area, const Board *board, FindingLayout layout,
                  const FindingRow *finding)
{
    bool is_new = board_finding_is_new(board, &finding->row);
    Pen pen = pen_on(canvas, area, 0);
    write_lead(&pen, layout, finding, is_new);
    if (area.height > 1)
        write_on_lines(pen, area, layout, board_snapshot(board), finding);
    else
        write_on_one_line(&pen, board_snapshot(board), finding);
    if (is_new)
        canvas_set_role(canvas, area, ROLE_CRITICAL_BANNER);
}

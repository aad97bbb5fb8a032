/* Text that takes the place of the page and scrolls: the help, and a job's error message. */
#include "ui/draw.h"

#include <string.h>

#include "base/format.h"
#include "ui/actions.h"

enum { TERM_WIDTH = 15, KEY_COLUMN_WIDTH = 40 };

/* It is laid out twice: with an area of no height to learn its length, and then for real. */
typedef struct {
    Canvas *canvas;
    Rect area;
    int line; /* negative above the area */
} Sheet;

static void add_paragraph(Sheet *sheet, int indent, const char *text)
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

static void add_definition(Sheet *sheet, const char *term, const char *text)
{
    Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line);
    pen_write_padded(&pen, ROLE_KEY, term, TERM_WIDTH);
    add_paragraph(sheet, TERM_WIDTH, text);
}

static void add_heading(Sheet *sheet, const char *text)
{
    Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line + 1);
    pen_write(&pen, ROLE_TITLE, text);
    sheet->line += 2;
}

static void add_keys(Sheet *sheet, const Board *board)
{
    int count = 0;
    for (size_t i = 0; i < action_count; i++)
        count += action_applies(&actions[i], board);
    int across = CLAMP(sheet->area.width / KEY_COLUMN_WIDTH, 1, 4);
    int lines = MAX((count + across - 1) / across, 1);
    int place = 0;
    for (const Action *action = actions; action < actions + action_count; action++) {
        if (!action_applies(action, board))
            continue;
        Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line + place % lines);
        pen_skip(&pen, place++ / lines * KEY_COLUMN_WIDTH);
        pen_write_padded(&pen, ROLE_KEY, action->shown_keys ? action->shown_keys : action->keys,
                         TERM_WIDTH);
        pen_write(&pen, ROLE_TEXT, action->help);
    }
    sheet->line += lines;
    Buffer names = {0};
    for (int tab = 0; tab < TAB_COUNT; tab++)
        buffer_join(&names, ", ", label_printf("%d %s", tab, views[tab].name).text);
    add_definition(sheet, "Views", buffer_text(&names));
    buffer_free(&names);
}

static void add_columns(Sheet *sheet, const Panel *panel)
{
    add_heading(sheet, label_printf("Columns of %s", panel->title).text);
    ColumnList columns = column_list(panel->table, panel->columns);
    for (size_t i = 0; i < columns.count; i++)
        add_definition(sheet, columns.items[i]->title, columns.items[i]->help);
    if (panel->caveat)
        add_paragraph(sheet, 0, panel->caveat);
}

static void add_marks(Sheet *sheet)
{
    add_heading(sheet, "Marks");
    add_definition(sheet, "BURST",
                   "More is due than one wave can claim, but none of it has waited long.");
    add_definition(sheet, "SILENT", "The worker's heartbeat is older than the liveness limit.");
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        add_definition(sheet, kind_info[kind].mark, kind_info[kind].meaning);
}

static void add_help(Sheet *sheet, Board *board)
{
    add_keys(sheet, board);
    Page *page = board_listed_page(board);
    if (page_pane(page)->panel)
        add_columns(sheet, page_pane(page)->panel);
    EACH_PANE (pane, page)
        if (pane->panel && pane->is_shown && pane != page_pane(page))
            add_columns(sheet, pane->panel);
    add_marks(sheet);
}

static void add_message(Sheet *sheet, Board *board)
{
    const News *news = &board->latest;
    add_definition(sheet, "Job", board->wishes.job_id.text);
    sheet->line++;
    bool has_come = strcmp(news->job_id.text, board->wishes.job_id.text) == 0;
    Buffer line = {0};
    for (const char *rest = has_come ? news->job_message : "(reading it)"; *rest;) {
        size_t length = strcspn(rest, "\n");
        buffer_truncate(&line, 0);
        buffer_append(&line, rest, length);
        add_paragraph(sheet, 0, buffer_text(&line));
        rest += length + (rest[length] != '\0');
    }
    buffer_free(&line);
}

void draw_sheet(Canvas *canvas, Rect area, Board *board)
{
    bool is_help = board->mode == MODE_HELP;
    Pen rule = start_rule(canvas, rect_take_top(&area, 1));
    Sheet measure = {canvas, {.width = area.width}, 0};
    (is_help ? add_help : add_message)(&measure, board);
    int last_top = MAX(measure.line - area.height, 0);
    board->sheet_top = MIN(board->sheet_top, last_top);
    (is_help ? add_help : add_message)(&(Sheet){canvas, area, -board->sheet_top}, board);

    pen_write(&rule, ROLE_TITLE, is_help ? "Help" : "Error message");
    pen_write_last(&rule, ROLE_BORDER, canvas_pick(canvas, " ──", " --"));
    pen_write_last(&rule, ROLE_DIM, " Esc closes");
    pen_write_last(&rule, ROLE_DIM, board->sheet_top < last_top ? " PgDn for more," : "");
    end_rule(&rule);
}

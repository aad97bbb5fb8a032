#include "ui/help.h"

#include <string.h>

#include "base/format.h"
#include "rules/kinds.h"
#include "ui/actions.h"
#include "ui/widgets/sheet.h"

enum { KEY_COLUMN_WIDTH = 40 };

static void add_actions(Sheet *sheet, const Board *board, const Action *list)
{
    int count = 0;
    for (const Action *action = list; action->keys; action++)
        count += action_applies(action, board);
    int across = CLAMP(sheet->area.width / KEY_COLUMN_WIDTH, 1, 4);
    int lines = MAX((count + across - 1) / across, 1);
    int place = 0;
    for (const Action *action = list; action->keys; action++) {
        if (!action_applies(action, board))
            continue;
        Pen pen = pen_on(sheet->canvas, sheet->area, sheet->line + place % lines);
        pen_skip(&pen, place++ / lines * KEY_COLUMN_WIDTH);
        pen_write_padded(&pen, ROLE_KEY, action->shown_keys ? action->shown_keys : action->keys,
                         TERM_WIDTH);
        pen_write(&pen, ROLE_TEXT, action->help);
    }
    sheet->line += lines;
}

static void add_keys(Sheet *sheet, Board *board)
{
    const PageKind *kind = board_page(board)->kind;
    if (kind->actions)
        add_actions(sheet, board, kind->actions);
    if (kind->help)
        add_paragraph(sheet, 0, kind->help);
    if (kind->actions)
        add_heading(sheet, "Everywhere");
    add_actions(sheet, board, actions);
    Buffer names = {0};
    for (const View *const *view = all_views; view < all_views + VIEW_COUNT; view++)
        if ((*view)->key)
            buffer_join(&names, ", ", label_printf("%s %s", (*view)->key, (*view)->name).text);
    add_definition(sheet, "Views", buffer_text(&names));
    buffer_free(&names);
}

static void add_columns(Sheet *sheet, const Panel *panel)
{
    add_heading(sheet, label_printf("Columns of %s", panel->title).text);
    ColumnList columns = panel_columns(panel);
    for (size_t i = 0; i < columns.count; i++)
        add_definition(sheet, columns.items[i]->title, columns.items[i]->help);
    if (panel->caveat)
        add_paragraph(sheet, 0, panel->caveat);
}

static void add_notes(Sheet *sheet, const Page *page)
{
    Map said = {0};
    EACH_PANE (pane, page) {
        Notes notes = {0};
        if (pane->panel && pane->is_shown && pane->is_listed)
            notes_about_panel(&notes, pane->listing.snapshot, pane->panel);
        if (pane->panel && pane->panel->is_looked_up && *page->answer.lookup.text)
            notes_add(&notes, SEVERITY_INFO, "%s", page->answer.lookup.text);
        EACH (const Note, note, notes.list) {
            if (!note->severity || map_find_text(&said, note->text))
                continue;
            map_obtain_text(&said, note->text, 1);
            add_definition(sheet, "Note", note->text);
        }
        notes_free(&notes);
    }
    sheet->line += said.entries.count > 0;
    map_free(&said);
}

static void add_marks(Sheet *sheet)
{
    add_heading(sheet, "Marks");
    add_definition(sheet, "BURST",
                   "More is due than one wave can claim, but none of it has waited long.");
    add_definition(sheet, "SILENT", "The worker's heartbeat is older than the liveness limit.");
    for (size_t i = 0; i < RULE_COUNT; i++)
        add_definition(sheet, rules[i]->mark, rules[i]->meaning);
}

static void add_help(Sheet *sheet, Board *board)
{
    Page *page = board_listed_page(board);
    add_notes(sheet, page);
    add_keys(sheet, board);
    if (page->kind->about && page->kind->about->title)
        add_columns(sheet, page->kind->about);
    if (page_pane(page)->panel)
        add_columns(sheet, page_pane(page)->panel);
    EACH_PANE (pane, page)
        if (pane->panel && pane->is_shown && pane != page_pane(page))
            add_columns(sheet, pane->panel);
    add_marks(sheet);
}

static void add_message(Sheet *sheet, Board *board)
{
    const SourceState *state = &board->latest;
    add_definition(sheet, "Job", board->job_id.text);
    sheet->line++;
    bool has_come = strcmp(state->job_id.text, board->job_id.text) == 0;
    Buffer line = {0};
    for (const char *rest = has_come ? state->job_message : "(reading it)"; *rest;) {
        size_t length = strcspn(rest, "\n");
        buffer_truncate(&line, 0);
        buffer_append(&line, rest, length);
        add_paragraph(sheet, 0, buffer_text(&line));
        rest += length + (rest[length] != '\0');
    }
    buffer_free(&line);
}

static void draw_over(Canvas *canvas, Rect area, Board *board, const char *title,
                      SheetWriter *write)
{
    Pen rule = start_rule(canvas, rect_take_top(&area, 1));
    pen_write(&rule, ROLE_TITLE, title);
    bool has_more = draw_sheet(canvas, area, board, write, &board->sheet_top);
    end_rule_with(&rule, has_more ? "PgDn for more, Esc closes" : "Esc closes");
}

void draw_help(Canvas *canvas, Rect area, Board *board)
{
    draw_over(canvas, area, board, "Help", add_help);
}

void draw_error_message(Canvas *canvas, Rect area, Board *board)
{
    draw_over(canvas, area, board, "Error message", add_message);
}

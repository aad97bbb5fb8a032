/* The span's incidents with the story of the chosen one, over the events that were watched. */
#include <stdio.h>

#include "base/format.h"
#include "ui/incident_actions.h"
#include "ui/incident_list.h"
#include "ui/navigation.h"
#include "ui/pages/pages.h"
#include "ui/widgets/sheet.h"
#include "views/incidents.h"

enum { EVENT_LINES = 2 };

static bool is_on_events(Page *page)
{
    return page_pane(page)->panel == &events_panel;
}

static void write_story(Sheet *sheet, Board *board)
{
    Page *page = board_page(board);
    const IncidentRow *incident = (const IncidentRow *)pane_row(&page->panes.items[0]);
    if (is_on_events(page))
        return;
    if (!incident) {
        add_paragraph(sheet, 0, what_the_past_lacks);
        return;
    }
    Buffer text = {0};
    describe_harm(&text, incident);
    buffer_add(&text, incident->tenant_count > 0 ? "; tenants " : "");
    describe_names(&text, incident->tenants, incident->tenant_count);
    add_remark(sheet, "Impact", ROLE_TITLE, text.bytes);
    buffer_free(&text);
    for (const DatedFact *fact = incident->facts; fact < incident->facts + incident->fact_count;
         fact++)
        add_remark(sheet, label_printf("%.5sZ", instant_to_clock(fact->at).text).text, ROLE_TEXT,
                   fact->text);
}

static void settle_incidents(Board *board, Page *page)
{
    incidents_want(board, page);
    page->advice_lines = is_on_events(page) ? EVENT_LINES : 0;
    Snapshot *list = board_incidents(board);
    Lookup *shown = &page->answer.lookup;
    if (list != shown->snapshot && (list || (shown->snapshot && shown->snapshot->review))) {
        page_unlist(page);
        snapshot_release(shown->snapshot);
        shown->snapshot = snapshot_retain(list);
    }
    const char *absence = board->incidents.answer.text;
    if (board->preferences.is_replay)
        absence = "A recording holds no history. n and N go to its findings.";
    else if (board->incidents.awaited || !*absence)
        absence = "Reading.";
    snprintf(shown->text, sizeof shown->text, "%s", list ? "" : absence);
}

static void draw_incidents(Canvas *canvas, Rect area, Board *board)
{
    const Snapshot *list = board_incidents(board);
    Pen pen = pen_on(canvas, rect_take_top(&area, 1), 0);
    if (board->incidents.awaited)
        pen_write_last(
            &pen, ROLE_WARNING,
            label_printf(" reading %.0f%%", floor(100 * board->incidents.progress)).text);
    Buffer span = {0};
    if (list)
        span_describe(&span, list->review->span);
    pen_write(&pen, ROLE_TITLE, buffer_text(&span));
    buffer_free(&span);
    draw_panes(canvas, area, board);
}

static void open_incidents(Page *page)
{
    static const TextPane story = {write_story};
    page_add_tables(page, (Tile[MAX_TILES]){{.panel = &incidents_panel}});
    ARRAY_PUSH(page->panes, (Pane){.kind = &text_pane, .content = &story});
    page_add_tables(page, (Tile[MAX_TILES]){{.panel = &events_panel}});
}

static void visit(Board *board, int index)
{
    Page *page = board_listed_page(board);
    const Row *incident = pane_row(&page->panes.items[0]);
    if (is_on_events(page))
        drill_down(board, index);
    else if (incident)
        incident_visit(board, (const IncidentRow *)incident);
}

static const Action ACTIONS[] = {
    {.keys = "Enter",
     .help = "go to its worst moment",
     .hint = "Go there",
     .run = visit,
     .needs_cursor = true},
    {.keys = "S",
     .help = "save the report",
     .hint = "Save the report",
     .run = save_incident_report,
     .audience = FOR_LIVE},
    {0},
};

const PageKind incidents_page = {
    .open = open_incidents,
    .settle = settle_incidents,
    .draw = draw_incidents,
    .actions = ACTIONS,
    .help = "The rules that judge the present find these in the ledger's past. Enter goes to one's "
            "worst moment, where E, b and J cover its span, and n and N go to the next and the "
            "previous one. w chooses a wider window, and r makes the list again. The events are "
            "what changed while taskq-top watched.",
};

/* The one drawer of tables. */
#include "ui/widgets/widgets.h"

#include <string.h>

#include "base/format.h"
#include "ui/answer.h"

enum { NOTE_LINES = 2, ALWAYS_TALL = 3 };

static int note_lines(const Canvas *canvas, const Note *note, int width)
{
    return canvas_measure(canvas, note->text) > width ? NOTE_LINES : 1;
}

static int count_losing(const Canvas *canvas, const Pane *pane, Loss or_more)
{
    FindingLayout layout = finding_layout(canvas, pane);
    int count = 0;
    for (size_t i = 0; i < MIN(pane->listing.rows.count, MOST_TALL_ROWS); i++)
        count += finding_loss(canvas, layout, pane->listing.rows.items[i]) <= or_more;
    return count;
}

static int count_wrapped_lines(const Canvas *canvas, const Pane *pane, size_t rows)
{
    FindingLayout layout = finding_layout(canvas, pane);
    int count = 0;
    for (size_t i = 0; i < MIN(pane->listing.rows.count, rows); i++)
        count += finding_wrapped_lines(canvas, layout, pane->listing.rows.items[i]);
    return count;
}

static int wanted_extra_lines(const Canvas *canvas, const Pane *pane)
{
    if (!pane->panel->is_folded)
        return 0;
    return count_losing(canvas, pane, LOSES_DETAIL) +
           count_wrapped_lines(canvas, pane, ALWAYS_TALL);
}

/* How many rows at the top need attention. An info finding does not, but the row it marks does. */
static size_t count_marked(const Pane *pane)
{
    Severity least = pane->panel->table == TABLE_FINDINGS ? SEVERITY_WARNING : SEVERITY_INFO;
    size_t count = 0;
    while (count < pane->listing.rows.count && pane->listing.rows.items[count]->severity >= least)
        count++;
    return count;
}

static Heights measure_table(Canvas *canvas, Board *board, const Pane *pane)
{
    (void)board;
    int rows = (int)pane->listing.rows.count;
    int top = 1 + (rows > 0 && !pane->panel->is_folded);
    Heights heights = {.least = top + 1,
                       .wanted = top + MAX(rows + wanted_extra_lines(canvas, pane), 1)};
    /* The findings' title says by itself that there are none. */
    if (pane->panel->is_folded && pane->listing.unfiltered == 0)
        heights = (Heights){.least = 1, .wanted = 1};
    bool has_alarm = false;
    EACH (const Note, note, pane->notes.list) {
        if (note->severity > SEVERITY_INFO || pane->panel->is_folded)
            heights.wanted += note_lines(canvas, note, pane->area.width);
        has_alarm |= note->severity > SEVERITY_INFO;
    }
    heights.least += has_alarm;
    int marked = (int)count_marked(pane);
    if (pane->panel->is_folded)
        marked += MIN(count_losing(canvas, pane, LOSES_ACTION), MIN(marked, ALWAYS_TALL));
    heights.for_marked = marked > 0 ? heights.least - 1 + marked : 0;
    return heights;
}

static void write_title(Pen *pen, Board *board, const Pane *pane)
{
    pen_write(pen, board_title_role(board, pane), pane->panel->title);
    Buffer text = {0};
    Severity worst = SEVERITY_NONE;
    if (pane->panel->is_folded && !board_page(board)->subject) {
        Health health = board_health(board);
        health_describe(&health, &text);
        worst = MAX(health.worst, health.doubt ? SEVERITY_WARNING : SEVERITY_NONE);
    } else if (pane->rows_area.height == 0) {
        size_t marked = 0;
        EACH (const Row *const, row, pane->listing.rows) {
            marked += (*row)->severity > SEVERITY_NONE;
            worst = MAX(worst, (*row)->severity);
        }
        if (pane->panel->needs & snapshot_missing(pane->listing.snapshot))
            buffer_add(&text, "unknown");
        else
            buffer_add(&text, format_quantity((double)pane->listing.rows.count, "row").text);
        if (marked > 0)
            buffer_printf(&text, ", %s marked", format_count((double)marked).text);
    }
    if (text.size > 0)
        pen_printf(pen, role_of_severity(worst), "  %s", buffer_text(&text));
    buffer_free(&text);
}

static void draw_title(Canvas *canvas, Board *board, const Pane *pane, Label position,
                       bool hides_notes)
{
    Pen pen = start_rule(canvas, pane->area);
    write_title(&pen, board, pane);
    const Listing *listing = &pane->listing;
    Buffer facts = {0};
    if (listing->rows.count < listing->unfiltered)
        buffer_printf(&facts, "%s filtered out",
                      format_count((double)(listing->unfiltered - listing->rows.count)).text);
    else if (pane->panel->remark)
        buffer_add(
            &facts,
            pane->panel->remark(listing->snapshot, listing->rows.items, listing->rows.count).text);
    if (hides_notes && !board->preferences.wall)
        buffer_join(&facts, ", ", "? has notes");
    if (*position.text)
        buffer_join(&facts, ", ", position.text);
    if (pane->placed.hidden > 0 && !board->preferences.wall)
        buffer_join(&facts, ", ",
                    label_printf("%s %s",
                                 format_quantity((double)pane->placed.hidden, "more column").text,
                                 canvas_pick(canvas, "←→", "<- ->"))
                        .text);
    end_rule_with(&pen, buffer_text(&facts));
    buffer_free(&facts);
}

/*
 * Alarms go above the rows, and leave them at least half. One remark goes below them, if no row
 * needs its lines. Returns whether some notes are left to the help.
 */
static bool draw_notes(Canvas *canvas, Rect *area, const Pane *pane)
{
    bool has_rows = pane->listing.rows.count > 0;
    int rows_need =
        has_rows ? (int)pane->listing.rows.count + pane->extra_lines + !pane->panel->is_folded
                 : !pane->panel->is_folded;
    int room = MAX(area->height - rows_need, (area->height - 1) / 2);
    int remarks = 0;
    bool hides_notes = false;
    EACH (const Note, note, pane->notes.list) {
        bool is_alarm = note->severity > SEVERITY_INFO;
        int lines = MIN(note_lines(canvas, note, area->width), room);
        if (!is_alarm && (remarks++ > 0 || area->height - lines < rows_need)) {
            hides_notes = true;
            continue;
        }
        room -= lines;
        canvas_write_wrapped(canvas, (is_alarm ? rect_take_top : rect_take_bottom)(area, lines),
                             role_of_severity(note->severity), note->text);
    }
    return hides_notes;
}

static void draw_headings(Canvas *canvas, Rect line, const Pane *pane)
{
    const Listing *listing = &pane->listing;
    const char *sign =
        listing->downwards ? canvas_pick(canvas, "▼", "v") : canvas_pick(canvas, "▲", "^");
    canvas_set_role(canvas, line, ROLE_HEADING);
    Buffer text = {0};
    for (size_t i = 0; i < pane->placed.count; i++) {
        const PlacedColumn *placed = &pane->placed.items[i];
        buffer_truncate(&text, 0);
        layout_add_title(&text, placed, placed->column == listing->sort ? sign : "", canvas->ascii);
        Pen pen = pen_on(canvas, line, 0);
        pen_skip(&pen, placed->x);
        pen_write(&pen, ROLE_HEADING, buffer_text(&text));
    }
    buffer_free(&text);
}

static Role cell_role(const Column *column, const Row *row, bool names_the_row)
{
    if (column->kind == CELL_TREND || column->kind == CELL_BAR)
        return ROLE_GRAPH;
    if (names_the_row || column->kind == CELL_STATE || column->kind == CELL_SEVERITY)
        return role_of_severity(row->severity);
    return ROLE_TEXT;
}

static void draw_row(Canvas *canvas, Rect line, const Pane *pane, const Row *row)
{
    CellStyle style = {pane->listing.snapshot->taken_at, canvas->ascii};
    bool is_muted =
        pane->panel->table == TABLE_FINDINGS && ((const FindingRow *)row)->muted == FLAG_YES;
    Buffer text = {0};
    for (size_t i = 0; i < pane->placed.count; i++) {
        const PlacedColumn *placed = &pane->placed.items[i];
        buffer_truncate(&text, 0);
        if (is_muted && placed->column->kind == CELL_SEVERITY)
            buffer_add(&text, "mute");
        else
            layout_add_cell(&text, placed, row, style);
        Pen pen = pen_on(canvas, line, 0);
        pen_skip(&pen, placed->x);
        pen_write(&pen, is_muted ? ROLE_DIM : cell_role(placed->column, row, i == 0),
                  buffer_text(&text));
    }
    buffer_free(&text);
}

/* The rows on screen: the first few, and then those from the pane's top on. */
typedef struct {
    size_t pinned;
    Label position;
} Excerpt;

/* A wall keeps the marked rows in sight, and pages the others under them. If the marked rows
 * alone are too many, the worst stay and only the other marked ones take turns. */
static Excerpt page_rows(Pane *pane, size_t visible)
{
    size_t count = pane->listing.rows.count;
    size_t marked = count_marked(pane);
    if (marked == visible) {
        pane->top = 0;
        return (Excerpt){0, label_printf("%s more", format_count((double)(count - marked)).text)};
    }
    size_t pinned = marked < visible ? marked : visible / 2;
    size_t each = visible - pinned;
    size_t pages = ((marked < visible ? count : marked) - pinned + each - 1) / each;
    pane->top = pinned + pane->turns % pages * each;
    return (Excerpt){pinned, label_printf("page %zu of %zu", pane->turns % pages + 1, pages)};
}

static Excerpt choose_rows(const Board *board, Pane *pane)
{
    size_t visible = pane_visible_rows(pane);
    size_t count = pane->listing.rows.count;
    if (count <= visible || visible == 0) {
        pane->top = 0;
        return (Excerpt){0};
    }
    if (board->preferences.wall)
        return page_rows(pane, visible);
    pane_scroll_to_cursor(pane);
    return (Excerpt){0, label_printf("%zu-%zu of %s", pane->top + 1, pane->top + visible,
                                     format_count((double)count).text)};
}

static size_t index_at(const Pane *pane, Excerpt excerpt, size_t place)
{
    return place < excerpt.pinned ? place : pane->top + place - excerpt.pinned;
}

/* The first findings are the ones to act on, so they keep their action while later ones scroll. */
static int count_extra_lines(const Canvas *canvas, const Pane *pane, int height)
{
    int needed = MIN(count_losing(canvas, pane, LOSES_ACTION), ALWAYS_TALL) +
                 MIN(count_wrapped_lines(canvas, pane, 1), 1);
    int spare = height - (int)pane->listing.rows.count;
    return MIN(wanted_extra_lines(canvas, pane), MAX(spare, MIN(needed, height / 2)));
}

/* In the order in which the findings get their extra lines. */
typedef enum { FOR_ACTIONS, FOR_THE_FIRST, FOR_DETAILS, FOR_WRAPPING, ROUND_COUNT } Round;

static int extra_lines_in(Round round, Loss loss, int wrapped, size_t place)
{
    if (round == FOR_ACTIONS)
        return loss == LOSES_ACTION;
    if (round == FOR_THE_FIRST)
        return place == 0 && wrapped > 0 ? 2 : 0;
    return loss == LOSES_NOTHING ? 0 : 1 + (round == FOR_WRAPPING ? wrapped : 0);
}

static void share_extra_lines(const Canvas *canvas, Pane *pane, Excerpt excerpt,
                              FindingLayout layout)
{
    size_t visible = MIN(pane_visible_rows(pane), MOST_TALL_ROWS);
    int left = pane->extra_lines;
    memset(pane->extra_lines_at, 0, sizeof pane->extra_lines_at);
    for (Round round = 0; round < ROUND_COUNT; round++) {
        for (size_t place = 0; place < visible && left > 0; place++) {
            size_t index = index_at(pane, excerpt, place);
            if (index >= pane->listing.rows.count)
                break;
            const Row *row = pane->listing.rows.items[index];
            int wanted = extra_lines_in(round, finding_loss(canvas, layout, row),
                                        finding_wrapped_lines(canvas, layout, row), place);
            int more = CLAMP(wanted - pane->extra_lines_at[place], 0, left);
            pane->extra_lines_at[place] += (uint8_t)more;
            left -= more;
        }
    }
}

static void draw_table(Canvas *canvas, Board *board, Pane *pane)
{
    const Listing *listing = &pane->listing;
    FindingLayout findings =
        pane->panel->is_folded ? finding_layout(canvas, pane) : (FindingLayout){0};
    Rect area = pane->area;
    rect_take_top(&area, area.height != 2 || pane->panel->is_folded || listing->rows.count == 0);
    pane->extra_lines = pane->panel->is_folded ? count_extra_lines(canvas, pane, area.height) : 0;
    pane->placed = (ColumnLayout){0};
    bool hides_notes = draw_notes(canvas, &area, pane);
    if (listing->rows.count > 0 && !pane->panel->is_folded && area.height > 0) {
        pane->scroll = MIN(pane->scroll, layout_last_scroll(&pane->measured, area.width));
        pane->placed = layout_fit(&pane->measured, area.width, listing->sort, pane->scroll);
        draw_headings(canvas, rect_take_top(&area, 1), pane);
    }
    pane->rows_area = area;
    pane->extra_lines =
        MIN(pane->extra_lines, MAX(area.height / 2, area.height - (int)listing->rows.count));
    Excerpt excerpt = choose_rows(board, pane);
    share_extra_lines(canvas, pane, excerpt, findings);
    if (area.y > pane->area.y + (pane->placed.count > 0))
        draw_title(canvas, board, pane, excerpt.position, hides_notes);
    const char *absence = pane->panel->is_looked_up ? answer_absence(board_page(board)) : NULL;
    if (listing->rows.count == 0 && (listing->unfiltered > 0 || !pane->panel->is_folded))
        canvas_write_wrapped(canvas, area, ROLE_DIM, absence ? absence : note_for_empty(listing));

    bool has_cursor = pane == page_pane(board_page(board)) && !board->preferences.wall;
    for (size_t place = 0; place < pane_visible_rows(pane); place++) {
        size_t index = index_at(pane, excerpt, place);
        if (index >= listing->rows.count)
            break;
        Rect line = rect_take_top(&area, pane_row_height(pane, place));
        if (pane->panel->is_folded)
            draw_finding(canvas, line, board, findings,
                         (const FindingRow *)listing->rows.items[index]);
        else
            draw_row(canvas, line, pane, listing->rows.items[index]);
        if (has_cursor && index == pane->cursor)
            canvas_set_cursor(canvas, line);
    }
}

const PaneKind table_pane = {.measure = measure_table, .draw = draw_table};

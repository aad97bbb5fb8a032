#include "ui/widgets/axis.h"

#include <string.h>

#include "base/format.h"
#include "views/forecast.h"

enum { LEAST_TICK_COLUMNS = 10 };

Label axis_time(const Timeline *timeline, Instant at)
{
    Label date = instant_to_date(at);
    const char *day = date.text + strlen("2026-");
    bool spans_days = timeline->end - timeline->start > DAY + timeline->step;
    return label_printf("%.*s", spans_days ? (int)strlen("03-01 03:05") : (int)strlen("03:05"),
                        spans_days ? day : day + strlen("03-01 "));
}

static int64_t tick_span(const Plot *plot)
{
    static const int64_t spans[] = {MINUTE,      2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 15 * MINUTE,
                                    30 * MINUTE, HOUR,       2 * HOUR,   3 * HOUR,    6 * HOUR,
                                    12 * HOUR,   DAY,        2 * DAY,    4 * DAY,     7 * DAY};
    size_t i = 0;
    while (i + 1 < COUNT_OF(spans) &&
           spans[i] < plot_instant(plot, LEAST_TICK_COLUMNS) - plot_instant(plot, 0))
        i++;
    return spans[i];
}

/* Whether the text would have a blank on either side. */
static bool is_free(const Pen *pen, int width, int left)
{
    for (int x = MAX(pen->x - 1, left); x < MIN(pen->x + width + 1, pen->end); x++)
        if (canvas_cell(pen->canvas, x, pen->y)->characters[0] != L' ')
            return false;
    return width <= pen_room(pen);
}

void draw_axis(Canvas *canvas, Rect line, const Plot *plot, int cursor)
{
    const Timeline *timeline = plot->snapshot->timeline;
    Pen pen = pen_at(canvas, line, 0, MAX(cursor, 0));
    pen_write(&pen, ROLE_ACTIVE, cursor < 0 ? "" : canvas_pick(canvas, "▲", "^"));
    pen = pen_at(canvas, line, 0, plot->width + 1);
    if (plot->future > 0 &&
        !pen_write_whole(&pen, ROLE_TITLE, outlook_text(plot_outlook(plot)).text))
        pen_write(&pen, ROLE_TITLE,
                  plot_outlook(plot)->no_clearing_reason
                      ? plot_outlook(plot)->no_clearing_reason
                      : format_duration(plot_outlook(plot)->clears_in_s).text);
    int64_t span = tick_span(plot);
    for (int x = 0; x < plot->width; x++) {
        Instant tick = instant_floor(plot_instant(plot, x) - 1, span);
        if (tick < plot_instant(plot, x - 1))
            continue;
        Label time = axis_time(timeline, tick);
        size_t length = strlen(time.text);
        /* Midnight is told by its date, and any other time by itself. */
        Label text = label_printf("%s%.5s", canvas_pick(canvas, "╵", "'"),
                                  tick % DAY == 0 ? time.text : time.text + length - 5);
        pen = pen_at(canvas, line, 0, x);
        pen.end = MIN(pen.end, line.x + plot->width);
        if (is_free(&pen, canvas_measure(canvas, text.text), pen.x))
            pen_write(&pen, ROLE_DIM, text.text);
    }
}

/* Right of its arrow, or else left of it, on the first line that has room. */
static bool place_mark(Canvas *canvas, Rect area, int column, const Mark *mark)
{
    const char *arrow = canvas_pick(canvas, "↑", "^");
    int length = canvas_measure(canvas, mark->text.text) + 1;
    Role role = mark->severity ? role_of_severity(mark->severity) : ROLE_DIM;
    for (int row = 0; row < area.height; row++) {
        Pen right = pen_at(canvas, area, row, column);
        Pen left = pen_at(canvas, area, row, column + 1 - length);
        if (is_free(&right, length, area.x)) {
            pen_printf(&right, role, "%s%s", arrow, mark->text.text);
            return true;
        }
        if (column + 1 >= length && is_free(&left, length, area.x)) {
            pen_printf(&left, role, "%s%s", mark->text.text, arrow);
            return true;
        }
    }
    return false;
}

void draw_marks(Canvas *canvas, Rect area, const Plot *plot, const Marks *marks, size_t cursor_step)
{
    for (int pass = 0; pass < 2; pass++) {
        EACH (const Mark, mark, *marks) {
            int column = plot_column(plot, mark->step);
            if (column >= 0 && (mark->step == cursor_step) == (pass == 0) &&
                !place_mark(canvas, area, column, mark))
                place_mark(canvas, area, column, &(Mark){.severity = mark->severity});
        }
    }
}

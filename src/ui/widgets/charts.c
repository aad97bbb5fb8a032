/* The trends of the row that a page is about, side by side. */
#include "ui/widgets/widgets.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "views/graph.h"

enum { FOUR_ACROSS_WIDTH = 150, CHART_HEIGHT = 8, CHART_GAP = 2 };

static const Trend *trend_of(const Chart *chart, const Row *row)
{
    return column_field(&(Column){.offset = chart->trend}, row);
}

static int chart_rows(const Pane *pane)
{
    const Charts *charts = pane->content;
    return charts->count > 2 && pane->area.width < FOUR_ACROSS_WIDTH ? 2 : 1;
}

static Heights measure_charts(Canvas *canvas, Board *board, const Pane *pane)
{
    (void)board;
    (void)canvas;
    return (Heights){.least = 1 + 3 * chart_rows(pane),
                     .wanted = 1 + CHART_HEIGHT * chart_rows(pane)};
}

static void draw_histogram_axis(Pen *pen, int pitch)
{
    static const char *const bounds[HISTOGRAM_BARS] = {".01", "0.1", "1s", "10s",
                                                       "1m",  "10m", "1h", "more"};
    for (int i = 0; i < HISTOGRAM_BARS; i++)
        pen_write_padded(pen, ROLE_DIM, bounds[i], pitch);
}

static void draw_chart(Canvas *canvas, Rect area, const Chart *chart, const Trend *trend,
                       Window window)
{
    bool is_histogram = chart->unit == CELL_COUNT;
    int pitch = area.width / HISTOGRAM_BARS;
    size_t width = (size_t)MAX(is_histogram ? pitch * HISTOGRAM_BARS : area.width, 0);
    float *values = allocate(width, sizeof *values);
    graph_resample(trend, values, width);
    for (size_t i = 0; is_histogram && pitch > 1 && i < width; i++)
        values[i] = (i + 1) % (size_t)pitch == 0 ? NAN : values[i];

    Pen title = pen_on(canvas, rect_take_top(&area, 1), 0);
    float peak = graph_peak(values, width);
    pen_write(&title, ROLE_TITLE, chart->title);
    pen_write_whole(&title, ROLE_DIM,
                    isnan(peak)
                        ? "  no data"
                        : label_printf("  top %s%s", cell_format_number(chart->unit, peak).text,
                                       is_histogram ? " jobs" : "")
                              .text);
    Pen axis = pen_on(canvas, rect_take_bottom(&area, area.height > 1), 0);
    if (is_histogram)
        draw_histogram_axis(&axis, pitch);
    else if (pen_write_last(&axis, ROLE_DIM, "now"))
        pen_printf(&axis, ROLE_DIM, "%s ago", window_names[window]);
    Buffer line = {0};
    for (int i = 0; i < area.height; i++) {
        buffer_truncate(&line, 0);
        graph_chart_line(&line, values, width, area.height - 1 - i, area.height, canvas->ascii);
        Pen pen = pen_on(canvas, area, i);
        pen_write(&pen, ROLE_GRAPH, buffer_text(&line));
    }
    buffer_free(&line);
    free(values);
}

static void write_sparklines(Pen *pen, const Chart *charts, int count, const Row *row)
{
    Buffer line = {0};
    for (const Chart *chart = charts; chart < charts + count; chart++) {
        buffer_replace(&line, "%s", " ");
        graph_sparkline(&line, trend_of(chart, row), SPARKLINE_WIDTH, 0, pen->canvas->ascii);
        if (pen_room(pen) > (int)strlen(chart->short_title) + SPARKLINE_WIDTH + 3) {
            pen_printf(pen, ROLE_DIM, "  %s", chart->short_title);
            pen_write(pen, ROLE_GRAPH, buffer_text(&line));
        }
    }
    buffer_free(&line);
}

static void draw_charts(Canvas *canvas, Board *board, Pane *pane)
{
    const Charts *all = pane->content;
    const Row *row = page_subject(board_page(board));
    const Chart *charts = all->items;
    int count = all->count;
    Rect area = pane->area;
    Pen rule = start_rule(canvas, rect_take_top(&area, 1));
    pen_write(&rule, board_title_role(board, pane), "Charts");
    int rows = chart_rows(pane);
    int height = MIN(area.height / rows, 2 * CHART_HEIGHT);
    if (row && height < 2)
        write_sparklines(&rule, charts, count, row);
    end_rule(&rule);
    int across = count / rows;
    int pitch = (area.width + CHART_GAP) / across;
    for (int i = 0; row && height >= 2 && i < count; i++) {
        Rect box = {area.x + i % across * pitch, area.y + i / across * height, pitch - CHART_GAP,
                    height};
        draw_chart(canvas, box, &charts[i], trend_of(&charts[i], row), board_window(board));
    }
}

const PaneKind charts_pane = {.measure = measure_charts, .draw = draw_charts};

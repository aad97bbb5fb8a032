/* What only the page of a queue or a worker has: its breadcrumb, its own figures and its charts. */
#include "ui/draw.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "views/graph.h"

#define QUEUE_FACTS                                                                                \
    "depth oldest_due_age_s running live_workers effective_capacity utilization queue_cap "        \
    "eta_seconds direction net_per_second completions_per_second failed_share scheduled_depth"
#define WORKER_FACTS                                                                               \
    "hostname pid label queues leader started_at heartbeat_age_s busy_ms observed_ms busy_ratio "  \
    "busy_bar running slots slot_load worker_id"

enum { FOUR_ACROSS_WIDTH = 150, CHART_HEIGHT = 8, CHART_GAP = 2, FACT_GAP = 2 };

static const Row *subject_row(Board *board)
{
    const Page *page = board_page(board);
    return snapshot_find(board_snapshot(board),
                         page->kind == PAGE_QUEUE ? TABLE_QUEUES : TABLE_WORKERS, page->subject);
}

static void draw_breadcrumb(Canvas *canvas, Rect line, Board *board, const Row *row)
{
    Pen pen = start_rule(canvas, line);
    pen_write_last(&pen, ROLE_BORDER, canvas_pick(canvas, " ──", " --"));
    pen_write_last(&pen, ROLE_DIM, " Esc goes back");
    int each = MAX(pen_room(&pen) / (int)(board->trail.count + 1) - 3, 1);
    const Page *last = board_page(board);
    for (size_t i = 0; i < board->trail.count; i++) {
        const char *title = i == 0 ? views[board->view].title : board->trail.items[i - 1].title;
        pen_write_padded(&pen, ROLE_DIM, title, MIN(each, canvas_measure(canvas, title)));
        pen_write(&pen, ROLE_DIM, " > ");
    }
    pen_write(&pen, ROLE_TITLE, last->title);
    if (row && row->mark)
        pen_printf(&pen, role_of_severity(row->severity), "  %s", row->mark);
    end_rule(&pen);
}

void draw_facts(Canvas *canvas, Rect *area, Board *board)
{
    bool is_queue = board_page(board)->kind == PAGE_QUEUE;
    const Row *row = subject_row(board);
    int lines_left = area->height / 4;
    draw_breadcrumb(canvas, rect_take_top(area, 1), board, row);
    Pen pen = pen_on(canvas, rect_take_top(area, lines_left-- > 0), 0);
    if (!row) {
        pen_printf(&pen, ROLE_WARNING, "This %s is not in the present snapshot.",
                   is_queue ? "queue" : "worker");
        return;
    }
    ColumnList columns = is_queue ? column_list(TABLE_QUEUES, QUEUE_FACTS)
                                  : column_list(TABLE_WORKERS, WORKER_FACTS);
    Buffer value = {0};
    for (size_t i = 0; i < columns.count; i++) {
        const Column *column = columns.items[i];
        buffer_truncate(&value, 0);
        cell_text(&value, column, row, (CellStyle){board_snapshot(board)->taken_at, canvas->ascii});
        if (strcmp(column->id, "queue_cap") == 0 && isnan(FIELD_OF(double, column, row)))
            continue;
        Label title = column->kind == CELL_BAR ? (Label){""} : label_printf("%s ", column->title);
        int width = (int)strlen(title.text) + canvas_measure(canvas, buffer_text(&value));
        if (width > pen_room(&pen) && pen.x > area->x)
            pen = pen_on(canvas, rect_take_top(area, lines_left-- > 0), 0);
        pen_write(&pen, ROLE_DIM, title.text);
        pen_write(&pen, column->kind == CELL_BAR ? ROLE_GRAPH : ROLE_TEXT, buffer_text(&value));
        pen_skip(&pen, FACT_GAP);
    }
    buffer_free(&value);
}

typedef struct {
    const char *title;
    const char *short_title;
    size_t offset; /* of its Trend in the row */
    CellKind unit;
} Chart;

static const Chart QUEUE_CHARTS[] = {
    {"Throughput", "done", offsetof(QueueRow, throughput_trend), CELL_RATE},
    {"Failures", "failed", offsetof(QueueRow, failure_trend), CELL_RATE},
    {"p95 wait", "p95", offsetof(QueueRow, p95_trend), CELL_SECONDS},
    {"Wait histogram", "histogram", offsetof(QueueRow, wait_histogram), CELL_COUNT},
};
static const Chart WORKER_CHART = {"Busy ratio", "busy", offsetof(WorkerRow, busy_trend),
                                   CELL_RATIO};

static const Trend *trend_of(const Chart *chart, const Row *row)
{
    return column_field(&(Column){.offset = chart->offset}, row);
}

static int chart_rows(const Page *page, int width)
{
    return page->kind == PAGE_QUEUE && width < FOUR_ACROSS_WIDTH ? 2 : 1;
}

Heights chart_heights(const Page *page, int width)
{
    int rows = chart_rows(page, width);
    return (Heights){1 + 3 * rows, 1 + CHART_HEIGHT * rows};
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
        graph_sparkline(&line, trend_of(chart, row), SPARKLINE_WIDTH, pen->canvas->ascii);
        if (pen_room(pen) > (int)strlen(chart->short_title) + SPARKLINE_WIDTH + 3) {
            pen_printf(pen, ROLE_DIM, "  %s", chart->short_title);
            pen_write(pen, ROLE_GRAPH, buffer_text(&line));
        }
    }
    buffer_free(&line);
}

void draw_charts(Canvas *canvas, Board *board, const Pane *pane)
{
    const Page *page = board_page(board);
    const Row *row = subject_row(board);
    const Chart *charts = page->kind == PAGE_QUEUE ? QUEUE_CHARTS : &WORKER_CHART;
    int count = page->kind == PAGE_QUEUE ? (int)COUNT_OF(QUEUE_CHARTS) : 1;
    Rect area = pane->area;
    Pen rule = start_rule(canvas, rect_take_top(&area, 1));
    pen_write(&rule, title_role(board, pane), "Charts");
    int rows = chart_rows(page, area.width);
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

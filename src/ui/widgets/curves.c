#include "ui/widgets/curves.h"

#include <math.h>

#include "base/format.h"
#include "views/cell.h"
#include "views/graph.h"

typedef struct {
    const char *title;
    Curve bars;
    Curve dots; /* drawn where it parts from the bars; the same curve for none */
    CellKind unit;
    bool is_line; /* not filled, as it is no amount of jobs */
    int weight;
    int from_height;   /* of the whole stack */
    float least_scale; /* when it is scaled to the present; 0 if it never is */
    bool only_if_any;  /* of its jobs are on the plot */
} Chart;

static const Chart CHARTS[] = {
    {.title = "due",
     .bars = CURVE_PEAK_DUE,
     .dots = CURVE_PEAK_DUE,
     .unit = CELL_COUNT,
     .weight = 4,
     .from_height = 4,
     .least_scale = 10},
    {.title = "out",
     .bars = CURVE_DEPARTURES,
     .dots = CURVE_ARRIVALS,
     .unit = CELL_RATE,
     .weight = 4,
     .from_height = 5},
    {.title = "failed",
     .bars = CURVE_FAILURES,
     .dots = CURVE_FAILURES,
     .unit = CELL_RATE,
     .weight = 2,
     .from_height = 7,
     .least_scale = 1.0F / 60},
    {.title = "expired",
     .bars = CURVE_EXPIRED,
     .dots = CURVE_EXPIRED,
     .unit = CELL_RATE,
     .weight = 2,
     .from_height = 8,
     .only_if_any = true},
    {.title = "cancelled",
     .bars = CURVE_CANCELLED,
     .dots = CURVE_CANCELLED,
     .unit = CELL_RATE,
     .weight = 2,
     .from_height = 10,
     .only_if_any = true},
    {.title = "p95 wait",
     .bars = CURVE_P95_WAIT,
     .dots = CURVE_P95_WAIT,
     .unit = CELL_SECONDS,
     .is_line = true,
     .weight = 2,
     .from_height = 11,
     .least_scale = 1},
    {.title = "run time",
     .bars = CURVE_RUN_TIME,
     .dots = CURVE_RUN_TIME,
     .unit = CELL_SECONDS,
     .is_line = true,
     .weight = 2,
     .from_height = 9,
     .least_scale = 1},
};

/* One column of a chart, in eighths of a line. */
typedef struct {
    int bar;
    int dot;
    int earlier;
    bool is_line;
    bool is_forecast;
    bool is_off_scale; /* and this is the top line */
    bool has_cursor;
} Stack;

static int line_of(int level)
{
    return level > 0 ? (level - 1) / EIGHTHS : -1;
}

/* On the line of the bar's top it would hide the bar, and say nothing new. */
static bool stands_apart(int level, int bar, int line)
{
    return line_of(level) == line && (line_of(bar) != line || (bar <= 1 && level > 1));
}

static const char *dash_of(const Canvas *canvas, int level)
{
    static const char *const dashes[2][3] = {{"▁", "─", "▔"}, {"_", "-", "\""}};
    return dashes[canvas->ascii][(level - 1) % EIGHTHS * 3 / EIGHTHS];
}

static void write_place(Pen *pen, Stack stack, int line)
{
    const Canvas *canvas = pen->canvas;
    bool is_filled = stack.is_line ? line_of(stack.bar) == line : stack.bar > line * EIGHTHS;
    if (stack.is_off_scale)
        pen_write(pen, ROLE_DIM, canvas_pick(canvas, "▲", "^"));
    else if (stands_apart(stack.dot, stack.bar, line))
        pen_write(pen, ROLE_WARNING, canvas_pick(canvas, "•", "o"));
    else if (stands_apart(stack.earlier, stack.bar, line))
        pen_write(pen, ROLE_TEXT, canvas_pick(canvas, "╌", "~"));
    else if (stack.is_forecast && stack.bar > line * EIGHTHS + EIGHTHS / 2)
        pen_write(pen, ROLE_DIM, canvas_pick(canvas, "░", ":"));
    else if (is_filled && stack.is_forecast)
        pen_write(pen, ROLE_DIM, graph_block(stack.bar, line, canvas->ascii));
    else if (is_filled)
        pen_write(pen, stack.has_cursor ? ROLE_TITLE : ROLE_GRAPH,
                  stack.is_line ? dash_of(canvas, stack.bar)
                                : graph_block(stack.bar, line, canvas->ascii));
    else if (stack.has_cursor)
        pen_write(pen, ROLE_TITLE, canvas_pick(canvas, "│", "|"));
    else
        pen_skip(pen, 1);
}

static void write_gutter(Pen *pen, const Chart *chart, float peak, int row, int height)
{
    const Canvas *canvas = pen->canvas;
    const char *title = row == 0 ? chart->title : "";
    Label legend = {""};
    if (chart->dots != chart->bars && row == 0)
        legend = label_printf("%s %s", chart->title, canvas_pick(canvas, "█", "#"));
    else if (chart->dots != chart->bars && row == 1)
        legend = label_printf("in  %s", canvas_pick(canvas, "•", "o"));
    pen_write_padded(pen, ROLE_TITLE, *legend.text ? legend.text : title, CURVE_TITLE_WIDTH);
    Label scale = {""};
    if (row == 0)
        scale = cell_format_number(chart->unit, chart->unit == CELL_COUNT ? roundf(peak) : peak);
    else if (row == height - 1)
        scale = (Label){"0"};
    pen_printf(pen, ROLE_DIM, "%*s", CURVE_GUTTER - CURVE_TITLE_WIDTH - 1, scale.text);
    pen_write(pen, ROLE_BORDER,
              *scale.text ? canvas_pick(canvas, "┤", "|") : canvas_pick(canvas, "│", "|"));
}

static void draw_chart(Canvas *canvas, Rect area, const Chart *chart, const Plot *plot,
                       const Timeline *earlier, int cursor)
{
    size_t width = (size_t)plot->width + (size_t)plot->future;
    float *bars = plot_values(plot, plot->snapshot->timeline, chart->bars);
    float *dots = plot_values(plot, chart->dots != chart->bars ? plot->snapshot->timeline : NULL,
                              chart->dots);
    float *before = plot_values(plot, earlier, chart->bars);
    float peak =
        fmaxf(graph_peak(bars, width), fmaxf(graph_peak(dots, width), graph_peak(before, width)));
    if (plot->scales_to_present && chart->least_scale > 0 && peak > chart->least_scale)
        peak = fmaxf(plot_present_peak(plot, bars), chart->least_scale);
    /* Half a line stays free, to part it from the chart above. */
    int mid_top_row = area.height * EIGHTHS - 1 - EIGHTHS / 2;
    float top = peak * (float)(area.height * EIGHTHS - 2) / (float)mid_top_row;
    for (int row = 0; row < area.height; row++) {
        Pen pen = pen_on(canvas, area, row);
        write_gutter(&pen, chart, peak, row, area.height);
        for (int x = 0; x < (int)width; x++)
            write_place(&pen,
                        (Stack){.bar = graph_level(bars[x] > top ? top : bars[x], top, area.height),
                                .dot = graph_level(dots[x], top, area.height),
                                .earlier = graph_level(before[x], top, area.height),
                                .is_line = chart->is_line,
                                .is_forecast = x >= plot->width,
                                .is_off_scale = row == 0 && bars[x] > peak,
                                .has_cursor = x == cursor},
                        area.height - 1 - row);
    }
    free(bars);
    free(dots);
    free(before);
}

static bool is_shown(const Chart *chart, const Plot *plot, int height)
{
    const Timeline *timeline = plot->snapshot->timeline;
    if (chart->only_if_any &&
        !(timeline_level(timeline, timeline_track(timeline, plot->queue, plot->actor), chart->bars,
                         plot->first, plot->first + plot->count) > 0))
        return false;
    return chart->bars == plot->lead || height >= chart->from_height;
}

void draw_curves(Canvas *canvas, Rect area, const Plot *plot, const Timeline *earlier, int cursor)
{
    int total = area.height;
    int weights = 0;
    for (const Chart *chart = CHARTS; chart < CHARTS + COUNT_OF(CHARTS); chart++)
        weights += is_shown(chart, plot, total) ? chart->weight : 0;
    for (const Chart *chart = CHARTS; chart < CHARTS + COUNT_OF(CHARTS) && weights > 0; chart++) {
        if (!is_shown(chart, plot, total))
            continue;
        int height = (int)lround((double)area.height * chart->weight / weights);
        weights -= chart->weight;
        draw_chart(canvas, rect_take_top(&area, height), chart, plot, earlier, cursor);
    }
}

void write_readout(Pen *pen, const Plot *plot, const Timeline *timeline, size_t step, Role role)
{
    static const struct {
        const char *title;
        CellKind unit;
        bool only_if_any;
    } READOUTS[CURVE_COUNT] = {
        [CURVE_DUE] = {.title = "due", CELL_COUNT},
        [CURVE_PEAK_DUE] = {.title = "peak", CELL_COUNT},
        [CURVE_ARRIVALS] = {.title = "in", CELL_RATE},
        [CURVE_DEPARTURES] = {.title = "out", CELL_RATE},
        [CURVE_FAILURES] = {.title = "failed", CELL_RATE},
        [CURVE_CANCELLED] = {.title = "cancelled", CELL_RATE, true},
        [CURVE_EXPIRED] = {.title = "expired", CELL_RATE, true},
        [CURVE_P95_WAIT] = {.title = "wait", CELL_SECONDS},
        [CURVE_RUN_TIME] = {.title = "run", CELL_SECONDS},
    };
    const Track *track = timeline_track(timeline, plot->queue, plot->actor);
    for (Curve curve = 0; curve < CURVE_COUNT && step < timeline->count; curve++) {
        double level = timeline_level(timeline, track, curve, step, step + 1);
        /* One job on its way to a worker is no peak. */
        bool is_flat = curve == CURVE_PEAK_DUE && !(level > track->values[CURVE_DUE][step] + 1);
        if (is_flat || (READOUTS[curve].only_if_any && !(level > 0)))
            continue;
        Label value = cell_format_number(READOUTS[curve].unit, level);
        if (canvas_measure(pen->canvas, READOUTS[curve].title) + 1 +
                canvas_measure(pen->canvas, value.text) >
            pen_room(pen))
            return;
        pen_printf(pen, ROLE_DIM, "%s ", READOUTS[curve].title);
        pen_write(pen, role, value.text);
        pen_skip(pen, 2);
    }
}

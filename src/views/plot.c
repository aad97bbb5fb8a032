#include "views/plot.h"

#include <math.h>

#include "views/forecast.h"
#include "views/graph.h"
#include "views/health.h"

/* On a chart of two lines, a quarter of the scale is only four eighths of a line. A peak is over
 * once the curve has stayed that far below it for a twentieth of the span, 3 minutes of an hour. */
enum { FAR_BELOW = 4, OVER_AFTER_SHARE = 20 };

size_t plot_step(const Plot *plot, int column)
{
    size_t within = (size_t)CLAMP(column, 0, plot->width - 1);
    return plot->first + ((within + 1) * plot->count - 1) / (size_t)plot->width;
}

int plot_column(const Plot *plot, size_t step)
{
    if (step < plot->first || step >= plot->first + plot->count)
        return -1;
    int column = 0;
    while (column + 1 < plot->width &&
           (plot_step(plot, column) < step || plot_step(plot, column + 1) == step))
        column++;
    return column;
}

Instant plot_instant(const Plot *plot, int column)
{
    const Timeline *timeline = plot->snapshot->timeline;
    return timeline->start + (int64_t)plot->first * timeline->step +
           (column + 1) * (int64_t)plot->count * timeline->step / plot->width;
}

const CapacityRow *plot_outlook(const Plot *plot)
{
    if (plot->first + plot->count < plot->snapshot->timeline->count ||
        (plot->actor && !plot->queue))
        return NULL;
    const CapacityRow *queue = plot->queue
                                   ? snapshot_find(plot->snapshot, TABLE_CAPACITY, plot->queue)
                                   : slowest_queue(plot->snapshot);
    return queue && outlook_named(queue->outlook) != OUTLOOK_CLEAR ? queue : NULL;
}

/* The forecast leaves out jobs that no worker may claim, which the curve counts, so it starts where
 * that ends. */
static void add_forecast(const Plot *plot, float *values)
{
    double now = due_after(plot->snapshot, plot->queue, 0);
    const QueueRow *queue = snapshot_find(plot->snapshot, TABLE_QUEUES, plot->queue);
    double all = queue ? queue->depth : snapshot_fleet(plot->snapshot)->due;
    double unclaimable = fmax(all - now, 0);
    for (int i = 0; i < plot->future; i++) {
        double seconds = seconds_between(plot_instant(plot, -1), plot_instant(plot, i));
        values[i] = (float)(unclaimable + due_after(plot->snapshot, plot->queue, seconds));
    }
}

float *plot_values(const Plot *plot, const Timeline *timeline, Curve curve)
{
    float *values = allocate((size_t)plot->width + (size_t)plot->future, sizeof *values);
    const Track *track = timeline ? timeline_track(timeline, plot->queue, plot->actor) : NULL;
    for (int i = 0; i < plot->width + plot->future; i++) {
        size_t end = plot_step(plot, i) + 1;
        size_t first = MIN(i > 0 ? plot_step(plot, i - 1) + 1 : plot->first, end - 1);
        bool is_known = track && i < plot->width && end <= timeline->count;
        values[i] = is_known ? (float)timeline_level(timeline, track, curve, first, end) : NAN;
    }
    if (curve == CURVE_PEAK_DUE && timeline && timeline == plot->snapshot->timeline)
        add_forecast(plot, values + plot->width);
    return values;
}

float plot_present_peak(const Plot *plot, const float *values)
{
    int end = plot->width + plot->future;
    float peak = graph_peak(values, (size_t)end);
    for (;;) {
        int first = end;
        while (first > 0 && !(values[first - 1] * FAR_BELOW > peak))
            first--;
        if (first == 0 || plot->width - first <= plot->width / OVER_AFTER_SHARE)
            return peak;
        float since = graph_peak(values + first, (size_t)(end - first));
        if (isnan(since) || since >= peak)
            return peak;
        peak = since;
    }
}

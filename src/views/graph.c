#include "views/graph.h"

#include <math.h>

static const char *const RISING[2][EIGHTHS + 1] = {
    {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
    {" ", "_", ".", "-", "=", "+", "*", "#", "#"},
};

void graph_resample(const Trend *trend, float *values, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        size_t first = i * trend->count / width;
        size_t end = MIN(MAX((i + 1) * trend->count / width, first + 1), trend->count);
        float sum = 0;
        float known = 0;
        for (size_t k = first; k < end; k++) {
            if (isfinite(trend->values[k])) {
                sum += trend->values[k];
                known++;
            }
        }
        values[i] = known > 0 ? sum / known : NAN;
    }
}

float graph_peak(const float *values, size_t count)
{
    float peak = NAN;
    for (size_t i = 0; i < count; i++)
        peak = isfinite(values[i]) ? fmaxf(peak, values[i]) : peak;
    return peak;
}

int graph_level(float value, float peak, int height)
{
    /* None gets the highest, so that rows stay apart. */
    return value > 0 && isfinite(value)
               ? 1 + (int)ceilf(value / peak * (float)(height * EIGHTHS - 2))
               : isfinite(value) != 0;
}

const char *graph_block(int level, int line, bool ascii)
{
    return RISING[ascii][CLAMP(level - line * EIGHTHS, 0, EIGHTHS)];
}

void graph_sparkline(Buffer *out, const Trend *trend, size_t width, float least_peak, bool ascii)
{
    size_t used = MIN(width, trend->count);
    float *values = allocate(used, sizeof *values);
    graph_resample(trend, values, used);
    buffer_repeat(out, " ", (int)(width - used));
    float peak = fmaxf(graph_peak(values, used), least_peak);
    for (size_t i = 0; i < used; i++)
        buffer_add(out, graph_block(graph_level(values[i], peak, 1), 0, ascii));
    free(values);
}

void graph_bar(Buffer *out, double share, int width, bool ascii)
{
    if (isnan(share))
        return;
    int full = (int)lround(CLAMP(share, 0, 1) * width);
    buffer_repeat(out, ascii ? "#" : "■", full);
    buffer_repeat(out, ascii ? "." : "·", width - full);
}

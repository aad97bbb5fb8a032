/* Numbers as bars of characters. Every scale starts at zero, and an unknown value is a blank. */
#pragma once

#include "base/buffer.h"
#include "model/rows.h"

/* Stretches or averages a trend to a width. */
void graph_resample(const Trend *trend, float *values, size_t width);
/* NAN if nothing is known. */
float graph_peak(const float *values, size_t count);

void graph_sparkline(Buffer *out, const Trend *trend, size_t width, bool ascii);
/* One line of a chart that is some lines high. Line 0 is the lowest. */
void graph_chart_line(Buffer *out, const float *values, size_t width, int line, int height,
                      bool ascii);
/* Full at 1. */
void graph_bar(Buffer *out, double share, int width, bool ascii);

/* Numbers as bars of characters. Every scale starts at zero, and an unknown value is a blank. */
#pragma once

#include "base/buffer.h"
#include "model/rows.h"

enum { EIGHTHS = 8 };

/* Stretches or averages a trend to a width. */
void graph_resample(const Trend *trend, float *values, size_t width);
/* NAN if nothing is known. */
float graph_peak(const float *values, size_t count);

void graph_sparkline(Buffer *out, const Trend *trend, size_t width, float least_peak, bool ascii);
/* How many eighths of a line a value fills. Only zero gets the lowest, and an unknown value none.
 */
int graph_level(float value, float peak, int height);
/* The part of a level that lies on a line. Line 0 is the lowest. */
const char *graph_block(int level, int line, bool ascii);
/* Full at 1. */
void graph_bar(Buffer *out, double share, int width, bool ascii);

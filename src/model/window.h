#pragma once

#include "base/instant.h"

typedef enum { WINDOW_1H, WINDOW_6H, WINDOW_24H, WINDOW_7D, WINDOW_COUNT } Window;

enum { MAX_CHART_SLOTS = 72 };

/* How far "the last few minutes" reach, for failure shares and the net rate. */
#define RECENT_SPAN (5 * MINUTE)

extern const char *const window_names[WINDOW_COUNT];

int64_t window_span(Window window);
/* A chart's slot is a whole number of history buckets at any age within the window. */
int64_t window_slot_span(Window window);
size_t window_slot_count(Window window);
/* Charts end at the last whole minute. The slot of an instant, or -1 if it is off the chart. */
int window_slot(Window window, Instant now, Instant at);

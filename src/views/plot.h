/* A stretch of a timeline, spread over the columns of a chart, with its forecast after it. */
#pragma once

#include "model/snapshot.h"
#include "model/timeline.h"

typedef struct {
    const Snapshot *snapshot; /* which has a timeline */
    const char *queue;        /* if neither is given, the fleet */
    const char *actor;
    Curve lead;   /* the one to show if there is room for only one */
    size_t first; /* step */
    size_t count;
    int width;              /* the columns of those steps */
    int future;             /* and those after them */
    bool scales_to_present; /* so that a peak that is over does not flatten what is happening now */
} Plot;

/* Column by column, the future included. NAN where nothing is known. The caller frees them. */
float *plot_values(const Plot *plot, const Timeline *timeline, Curve curve);
/* Of those values, the highest since the curve last fell far below an earlier peak to stay. */
float plot_present_peak(const Plot *plot, const float *values);
/* A step that spans several columns is at the last of them. -1 for one that is not on the plot. */
int plot_column(const Plot *plot, size_t step);
size_t plot_step(const Plot *plot, int column);
/* At the right edge of a column, which may be in the future. */
Instant plot_instant(const Plot *plot, int column);
/* The queue whose outlook the future shows, or NULL if there is nothing to forecast. */
const CapacityRow *plot_outlook(const Plot *plot);

/* The one detector of changes of level. Every series is given oldest first. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/memory.h"

/* What a point's amount and weight are. Its level is the amount over the weight. */
typedef enum {
    SERIES_RATE,     /* events, and the time that they fell in */
    SERIES_SHARE,    /* hits, and tries */
    SERIES_DURATION, /* the sum of some durations, and how many they are */
} SeriesKind;

/* A point with no weight is skipped. */
typedef struct {
    double amount;
    double weight;
} Point;

typedef struct {
    SeriesKind kind;
    const Point *points;
    size_t count;
    /* The log-likelihood ratio that a change needs. Chance passes it about once in e^evidence tries
     * of a split. */
    double evidence;
    /* The variance over what chance alone gives is taken to be at least this. It is measured from
     * the points, and 0 stands for 1. */
    double least_dispersion;
    bool is_independent; /* its points are single tries, whose variance is that of chance */
    size_t fewest_after; /* points that a new level needs */
} LevelSeries;

/* The evidence for raising an alarm: chance gives it once in 100,000 tries. */
#define ALARM_EVIDENCE 11.5

/* The level of points [first, end), or NAN if they have no weight. */
double series_level(const LevelSeries *series, size_t first, size_t end);
/* The point that best parts [first, end) into two levels, which is the first of the newer one. It
 * is 0 if the evidence is too weak. */
size_t best_change(const LevelSeries *series, size_t first, size_t end);
/* The first point of the present level, or 0 if the level never changed. */
size_t latest_change(const LevelSeries *series);
/* The point since which the level has been over so many times that of all the points before it, or
 * 0. Smaller changes after it do not move it. */
size_t lasting_rise(const LevelSeries *series, double ratio);

/* Points [first, end), whose level rose and may have fallen again. */
typedef struct {
    size_t first;
    size_t end;
    Point total;
} Episode;

typedef ARRAY(Episode) Episodes;

/* Where a raised rate explains the points better than the usual one, which must be above 0. A split
 * in two cannot find these, since a short one hardly moves either side. The caller frees them. */
Episodes find_episodes(const LevelSeries *series, double usual, double raised);
/* How strongly a share of hits speaks against a chance of hitting: about -ln of its odds. */
double log_likelihood_ratio(double hits, double tries, double chance);

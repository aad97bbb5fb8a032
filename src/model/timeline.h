/*
 * A span of the past in equal steps, for the fleet and for each queue and actor. It never changes
 * once it is made, and the snapshots of several refreshes may share it.
 */
#pragma once

#include <stdatomic.h>

#include "base/map.h"
#include "model/rows.h"

typedef enum {
    CURVE_DUE,        /* jobs, at the step's end */
    CURVE_PEAK_DUE,   /* the most at one time in it */
    CURVE_ARRIVALS,   /* jobs that became due in the step */
    CURVE_DEPARTURES, /* jobs that ran to an end in it, which is the work done */
    CURVE_FAILURES,   /* of those, the failed, crashed and abandoned */
    CURVE_CANCELLED,  /* jobs that were cancelled in it, and are no departures */
    CURVE_EXPIRED,    /* likewise for those whose deadline passed */
    CURVE_P95_WAIT,   /* seconds, of the jobs that finished in it and were never deferred */
    CURVE_RUN_TIME,   /* mean seconds, of the jobs that succeeded in it */
    CURVE_COUNT
} Curve;

/* A value for each step, oldest first. NAN where it is unknown, or no job gives one. */
typedef struct {
    float *values[CURVE_COUNT];
    float *backlog_share; /* of the jobs that finished in each step, those that a backlog delayed;
                             or NULL */
    float *buffered_s;    /* an actor's mean time in a buffer, where that was measured; or NULL */
} Track;

typedef struct Timeline {
    atomic_int references;
    Instant start; /* of the first step, at or just before the span's */
    Instant end;   /* when it was made, up to a minute ago; this cuts the last step short */
    int64_t step;
    size_t count;
    bool is_partial; /* its oldest steps are still loading */
    Track fleet;
    Track idle; /* of a name that had no job; other tracks may share its curves */
    Map queues; /* a Track by name */
    Map actors;
    struct Timeline *earlier; /* the same steps a day or a week before, if asked for; or NULL */
    struct Timeline *base;    /* of an overlay: owns the curves that were not replaced */
    Arena arena;
} Timeline;

/* 1, 5, 15 or 60 minutes: a whole number of history buckets at any age within the window. */
int64_t timeline_step_of(Window window);
/* From a minute to 4 hours, so that a span has at most about 200. */
int64_t timeline_step_of_span(int64_t span);
/* These have no tracks yet. */
Timeline *timeline_between(Instant from, Instant end);
Timeline *timeline_new(Window window, Instant end);
/* Takes the reference. The result shares every curve, and its tracks may be given others. */
Timeline *timeline_overlay(Timeline *base);
/* Both accept NULL. */
Timeline *timeline_retain(Timeline *timeline);
void timeline_release(Timeline *timeline);

/* The queue's if one is given, or else the actor's, or else the fleet's. Never NULL. */
const Track *timeline_track(const Timeline *timeline, const char *queue, const char *actor);
/* A step holds what happened after its start, up to and including its end. */
Instant timeline_step_end(const Timeline *timeline, size_t step);
double timeline_step_seconds(const Timeline *timeline, size_t step);
/* The step that holds an instant, or else the nearest. */
size_t timeline_step_at(const Timeline *timeline, Instant at);
/* Whether the curve counts events, so that its level is per second. */
bool curve_is_rate(Curve curve);
/* The mean level of the known steps of [first, end), or the highest of peaks. NAN if none is. */
double timeline_level(const Timeline *timeline, const Track *track, Curve curve, size_t first,
                      size_t end);
/* Levels for a sparkline of the window that ends at an instant, in the arena. */
Trend timeline_trend(const Timeline *timeline, const Track *track, Curve curve, Window window,
                     Instant now, Arena *arena);

/* Fleets drawn at random, each read once in its backlog and then run on to see what comes of it. */
#pragma once

#include "dispatch.h"

/* Shares are of the fleets that each concerns. Errors are the logarithm of said over true. */
typedef struct {
    double timed;        /* of the backlogs that cleared, those that were given a time */
    double median_error; /* of those times, without its sign */
    double high_error;   /* the ninth decile */
    double in_range;
    double range_width;    /* the median, as the logarithm of latest over soonest */
    double false_draining; /* of the backlogs that never cleared, those that were given a time */
    double limit_named;    /* of those that only workers, or only one cap, could be limiting */
    double remedy_worked;  /* it cleared within a quarter over its goal */
    double remedy_wasted;  /* a third less of it would have met the goal */
    double false_no_gain;  /* more jobs at once were said not to help, which here they always do */
    double run_time_error; /* the ninth decile */
} ForecastScore;

/* A seed gives one fleet. */
ForecastScore score_random_fleets(int first_seed, int count);

/*
 * How many of an actor's jobs ran at once during its backlog, and how many finished. While jobs
 * wait, that number is the limit that held then, so the ledger shows each change of workers or of a
 * cap.
 */
#pragma once

#include "analysis/forecast/workload.h"

/* Under a cap, old workers run jobs in waves, one to a poll. A step holds two. */
#define RECENT_STEP (2 * FINE_STEP)
/* Numbers of jobs at once that are within this factor are the same setting. */
#define SAME_SETTING 1.25
/* Output has risen if it is higher by this factor. */
#define LEAST_GAIN 1.1

typedef struct {
    double seconds;
    double busy_s;
    double finished;
    Instant ended_at;
} Period;

/* The newest comes first. */
typedef ARRAY(Period) Periods;

/* The backlog in order of time: in short steps over the recent span, and by the minute before it.
 * The caller frees them. */
Periods steps_of_backlog(const ForecastInput *input, const QueueLoad *queue,
                         const Workload *workload);
/* The sums of the steps that had the same setting. The caller frees them. */
Periods periods_by_setting(const Periods *steps);

double period_at_once(const Period *period);
double period_output(const Period *period);
Period period_sum(Period newer, Period older);
/* Whether it ran more jobs at once than the same setting would. */
bool period_is_higher(const Period *period, const Period *other);
/* Whether so many jobs would have refilled each of its slots a few times. */
bool period_has_enough(const Period *period, double jobs);
bool period_is_measured(const Period *period);

/* Makes the history's timelines, from its finished jobs and the jobs that are still open. */
#pragma once

#include "history/history.h"

/* Due or running jobs that are alike. They came due in one step of any timeline. */
typedef struct {
    const char *queue;
    const char *actor;
    Instant due_at;
    Instant last_due_at;
    Instant started_at; /* none unless they are running */
    int64_t count;
    bool is_earlier_wait; /* the times are those of a try that failed */
} OpenJobs;

typedef ARRAY(OpenJobs) OpenJobList;
typedef ARRAY(Instant) Instants;

/* Whether a timeline can now be completed, or is old for what it costs to make. */
bool charts_are_due(const History *history);
/* The rising instants between which steps lie. The caller frees them. */
Instants charts_bounds(const History *history);
/* Makes those that are due. The open jobs are as of the history's instant, or NULL if unknown. */
void charts_make(History *history, const OpenJobList *open);
/* Gives a new timeline its tracks, and returns it. The open jobs are as for charts_make. */
Timeline *chart_fill(const History *history, Timeline *timeline, const OpenJobList *open);

#include "history/minute_counts.h"

#include <math.h>

/* Further back than any chart reaches. */
#define HORIZON (30 * DAY)

void job_events_of(const Finish *job, Instant events[JOB_EVENT_COUNT])
{
    bool became_due = job->scheduled_at != INSTANT_NONE && job->scheduled_at <= job->at;
    Instant left_at = job->started_at == INSTANT_NONE ? job->at : job->started_at;
    events[JOB_EVENT_ARRIVED] = became_due ? job->scheduled_at : INSTANT_NONE;
    events[JOB_EVENT_LEFT] = became_due ? MAX(left_at, job->scheduled_at) : INSTANT_NONE;
    events[JOB_EVENT_FINISHED] = job->at;
    events[JOB_EVENT_FAILED] = outcome_is_failure(job->outcome) ? job->at : INSTANT_NONE;
    events[JOB_EVENT_CANCELLED] = job->outcome == OUTCOME_CANCELLED ? job->at : INSTANT_NONE;
    bool waited_earlier = job->earlier_wait.due_at < job->earlier_wait.started_at;
    events[JOB_EVENT_DUE_EARLIER] = waited_earlier ? job->earlier_wait.due_at : INSTANT_NONE;
    events[JOB_EVENT_LEFT_EARLIER] = waited_earlier ? job->earlier_wait.started_at : INSTANT_NONE;
}

int minute_bin(Instant at)
{
    return (int)(instant_floor(at - 1, MINUTE) / MINUTE + 1);
}

static uint32_t work_of(const Finish *job)
{
    double run_s = seconds_between(job->started_at, job->at) * (1 + job->retries);
    return (uint32_t)fmin(fmax(round(10 * run_s), 1), 10 * seconds_between(0, DAY));
}

void minute_counts_add_job(MinuteCounts *minutes, const Finish *job, Instant base)
{
    Instant events[JOB_EVENT_COUNT];
    job_events_of(job, events);
    for (int i = 0; i < JOB_EVENT_COUNT; i++)
        if (events[i] != INSTANT_NONE)
            bins_add(&minutes->minutes[i],
                     minute_bin(CLAMP(events[i], base - HORIZON, base + HORIZON)), 1);
    if (events[JOB_EVENT_ARRIVED] != INSTANT_NONE)
        bins_add(&minutes->work,
                 minute_bin(CLAMP(events[JOB_EVENT_ARRIVED], base - HORIZON, base + HORIZON)),
                 work_of(job));
}

void minute_counts_pack(const MinuteCounts *minutes, Buffer *out)
{
    for (int i = 0; i < JOB_EVENT_COUNT; i++)
        bins_pack(&minutes->minutes[i], out);
    bins_pack(&minutes->work, out);
}

void minute_counts_unpack(MinuteCounts *minutes, Reader *in, Instant base)
{
    /* Merging buckets moves the base a little. */
    for (int i = 0; i < JOB_EVENT_COUNT; i++)
        bins_unpack(&minutes->minutes[i], in, minute_bin(base - 2 * HORIZON),
                    minute_bin(base + 2 * HORIZON));
    bins_unpack(&minutes->work, in, minute_bin(base - 2 * HORIZON), minute_bin(base + 2 * HORIZON));
}

void minute_counts_free(MinuteCounts *minutes)
{
    for (int i = 0; i < JOB_EVENT_COUNT; i++)
        bins_free(&minutes->minutes[i]);
    bins_free(&minutes->work);
}

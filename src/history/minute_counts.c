#include "history/minute_counts.h"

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

static int minute_of(Instant at)
{
    return (int)(instant_floor(at - 1, MINUTE) / MINUTE + 1);
}

void minute_counts_add_job(MinuteCounts *minutes, const Finish *job, Instant base)
{
    Instant events[JOB_EVENT_COUNT];
    job_events_of(job, events);
    for (int i = 0; i < JOB_EVENT_COUNT; i++)
        if (events[i] != INSTANT_NONE)
            bins_add(&minutes->minutes[i],
                     minute_of(CLAMP(events[i], base - HORIZON, base + HORIZON)), 1);
}

void minute_counts_pack(const MinuteCounts *minutes, Buffer *out)
{
    for (int i = 0; i < JOB_EVENT_COUNT; i++)
        bins_pack(&minutes->minutes[i], out);
}

void minute_counts_unpack(MinuteCounts *minutes, Reader *in, Instant base)
{
    /* Merging buckets moves the base a little. */
    for (int i = 0; i < JOB_EVENT_COUNT; i++)
        bins_unpack(&minutes->minutes[i], in, minute_of(base - 2 * HORIZON),
                    minute_of(base + 2 * HORIZON));
}

void minute_counts_free(MinuteCounts *minutes)
{
    for (int i = 0; i < JOB_EVENT_COUNT; i++)
        bins_free(&minutes->minutes[i]);
}

#include "history/flow.h"

/* Further back than any chart reaches. */
#define HORIZON (30 * DAY)

void flow_events_of(const Finish *job, Instant events[FLOW_COUNT])
{
    bool became_due = job->scheduled_at != INSTANT_NONE && job->scheduled_at <= job->at;
    Instant left_at = job->started_at == INSTANT_NONE ? job->at : job->started_at;
    events[FLOW_ARRIVED] = became_due ? job->scheduled_at : INSTANT_NONE;
    events[FLOW_LEFT] = became_due ? MAX(left_at, job->scheduled_at) : INSTANT_NONE;
    events[FLOW_FINISHED] = job->at;
    events[FLOW_FAILED] = outcome_is_failure(job->outcome) ? job->at : INSTANT_NONE;
}

static int minute_of(Instant at)
{
    return (int)(instant_floor(at - 1, MINUTE) / MINUTE + 1);
}

void flow_add_job(Flow *flow, const Finish *job, Instant base)
{
    Instant events[FLOW_COUNT];
    flow_events_of(job, events);
    for (int i = 0; i < FLOW_COUNT; i++)
        if (events[i] != INSTANT_NONE)
            bins_add(&flow->minutes[i], minute_of(CLAMP(events[i], base - HORIZON, base + HORIZON)),
                     1);
}

void flow_pack(const Flow *flow, Buffer *out)
{
    for (int i = 0; i < FLOW_COUNT; i++)
        bins_pack(&flow->minutes[i], out);
}

void flow_unpack(Flow *flow, Reader *in, Instant base)
{
    /* Merging buckets moves the base a little. */
    for (int i = 0; i < FLOW_COUNT; i++)
        bins_unpack(&flow->minutes[i], in, minute_of(base - 2 * HORIZON),
                    minute_of(base + 2 * HORIZON));
}

void flow_free(Flow *flow)
{
    for (int i = 0; i < FLOW_COUNT; i++)
        bins_free(&flow->minutes[i]);
}

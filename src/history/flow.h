/* When jobs became due, stopped being due and finished, by the minute. Zeroed is empty. */
#pragma once

#include "history/totals.h"

typedef enum { FLOW_ARRIVED, FLOW_LEFT, FLOW_FINISHED, FLOW_FAILED, FLOW_COUNT } FlowEvent;

/* A bin is the end of its minute, counted from the origin of instants. */
typedef struct {
    Bins minutes[FLOW_COUNT];
} Flow;

/* Sets the instant of each event of the job, or none if it had no such event. */
void flow_events_of(const Finish *job, Instant events[FLOW_COUNT]);
/* Times far from the base, which is near the jobs' finish, count as being a month from it. */
void flow_add_job(Flow *flow, const Finish *job, Instant base);
void flow_pack(const Flow *flow, Buffer *out);
void flow_unpack(Flow *flow, Reader *in, Instant base);
void flow_free(Flow *flow);

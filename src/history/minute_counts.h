/* When jobs became due, stopped being due and finished, by the minute. Zeroed is empty. */
#pragma once

#include "history/totals.h"

typedef enum {
    JOB_EVENT_ARRIVED,
    JOB_EVENT_LEFT,
    JOB_EVENT_FINISHED,
    JOB_EVENT_FAILED,      /* as well as finished */
    JOB_EVENT_CANCELLED,   /* likewise */
    JOB_EVENT_DUE_EARLIER, /* these two are the ends of its EarlierWait */
    JOB_EVENT_LEFT_EARLIER,
    JOB_EVENT_COUNT
} JobEvent;

/* A bin is the end of its minute, counted from the origin of instants. */
typedef struct {
    Bins minutes[JOB_EVENT_COUNT];
    Bins work; /* the run time of the jobs that arrived, in tenths of a second and at least one each
                */
} MinuteCounts;

int minute_bin(Instant at);
/* Sets the instant of each event of the job, or none if it had no such event. */
void job_events_of(const Finish *job, Instant events[JOB_EVENT_COUNT]);
/* Times far from the base, which is near the jobs' finish, count as being a month from it. */
void minute_counts_add_job(MinuteCounts *minutes, const Finish *job, Instant base);
void minute_counts_pack(const MinuteCounts *minutes, Buffer *out);
void minute_counts_unpack(MinuteCounts *minutes, Reader *in, Instant base);
void minute_counts_free(MinuteCounts *minutes);

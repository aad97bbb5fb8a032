/* What the jobs of one queue or actor did in each step of a span, from the history alone. */
#pragma once

#include "history/history.h"
#include "model/span.h"

typedef enum {
    JOBS_ARRIVED,
    JOBS_STARTED,
    JOBS_FINISHED,
    JOBS_FAILED,
    JOBS_LOST,
    JOBS_RETRIED, /* their earlier attempts, counted when they finished */
    JOBS_OVERDUE, /* at the step's end, those that had waited, or of an actor run, past the limit */
    JOB_COUNTS
} JobCountKind;

/* One series of one bucket. */
typedef struct {
    Entry entry;
    const Bucket *bucket;
} BucketEntry;

typedef ARRAY(BucketEntry) BucketEntries;

/* A digest knows that a job was overdue, but not when in its bucket. */
typedef struct {
    Span bucket;
    int64_t took;
} SlowJob;

typedef struct {
    Span span;
    int64_t step;
    size_t count;
    double *counts[JOB_COUNTS]; /* a queue has only its started and overdue jobs */
    int64_t limit;
    bool has_rough_retries; /* a digest's are spread over its bucket */
    ARRAY(SlowJob) slow_jobs;
} Activity;

Activity activity_new(Span span, int64_t step);
/* Replaces the counts by those of these entries. */
void activity_count(Activity *activity, const BucketEntries *entries, bool is_actor,
                    double limit_s);
/* The step may be the count, which starts at the span's end. */
Instant activity_step_start(const Activity *activity, size_t step);
void activity_free(Activity *activity);

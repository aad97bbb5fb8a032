/* What is remembered of one stretch of time in one stream of ledger rows. */
#pragma once

#include "history/summary.h"

typedef enum {
    STREAM_JOBS,   /* terminal jobs, by finished_at */
    STREAM_RECENT, /* attempts that ended after the watermark, by finished_at */
    STREAM_BUSY,   /* all other attempts, by started_at */
    STREAM_COUNT
} Stream;

/* Each level holds what the ones before it do. */
typedef enum {
    DETAIL_NONE,
    DETAIL_FIRES,   /* only the cron fires: enough for the prior window */
    DETAIL_SUMMARY, /* totals by series or worker */
    DETAIL_ROWS,    /* single rows too, so that a window's edge can cut through */
} Detail;

/* What an index alone can tell about a bucket. A change of it calls for a new read. */
typedef struct {
    int64_t count;
    int64_t offset_sum; /* microseconds from the bucket's start, summed over its rows */
} Fingerprint;

typedef struct {
    Instant started_at;
    int64_t worker;
    int64_t busy_ms;
} Work;

typedef struct {
    Instant finished_at;
    Work work;
    bool succeeded;
    bool failed;
    const char *queue; /* with actor, NULL if the job is gone */
    const char *actor;
    const char *error_class;
    Uuid job;
} Attempt;

typedef struct {
    Instant from;
    Instant to; /* exclusive; the newest bucket ends at, and includes, infinity */
    Detail detail;
    bool changed;
    Instant checked_at;
    uint64_t checked_refresh; /* on a paused standby the instant does not tell refreshes apart */
    uint64_t version;
    Fingerprint fingerprint;

    Instant earliest; /* STREAM_JOBS: none unless there is a summary with a job in it */
    Buffer summary;
    Runs runs;
    ARRAY(Fire) fires;

    ARRAY(Attempt) attempts; /* STREAM_RECENT */
    Arena attempt_text;

    ARRAY(Work) work; /* STREAM_BUSY: one for each worker, or at DETAIL_ROWS for each attempt */
} Bucket;

Bucket bucket_unread(Instant from, Instant to);
void bucket_count_row(Bucket *bucket, Instant at);
/* Drops whatever the level does not need. */
void bucket_reduce(Bucket *bucket, Detail detail);
/* Adds the next bucket, of the same level below DETAIL_ROWS, and frees it. */
void bucket_absorb(Bucket *bucket, Bucket *next, size_t exact_limit);
void bucket_free(Bucket *bucket);

/* The last of these adjacent buckets that starts at or before the instant, or NULL. */
Bucket *bucket_at(Bucket *buckets, size_t count, Instant at);

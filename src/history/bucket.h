/* What is remembered of one stretch of time in one stream of ledger rows. */
#pragma once

#include "history/summary.h"

typedef enum {
    STREAM_JOBS,   /* terminal jobs, by finished_at */
    STREAM_RECENT, /* attempts that ended after the watermark, by finished_at */
    STREAM_BUSY,   /* all other attempts, by started_at */
    STREAM_COUNT
} Stream;

/* Each level holds what the ones before it do, except that a sparse bucket lacks fires. */
typedef enum {
    DETAIL_NONE,
    DETAIL_FIRES,   /* only the cron fires: enough for the prior window */
    DETAIL_SPARSE,  /* a summary without the busy actors: enough for baselines */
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

typedef enum {
    ENDED_SUCCEEDED,
    ENDED_FAILED,
    ENDED_CRASHED,
    ENDED_CANCELLED,
    ENDED_SNOOZED,
    ENDED_DENIED, /* by a rate limit or a reservation */
    ENDED_OTHER
} Ending;

typedef struct {
    Instant finished_at;
    Work work;      /* its worker is 0 if it had none, or the worker's row is gone */
    uint32_t count; /* 1, but for a mass of alike ones with no worker; the rest is of the first */
    int number;
    Ending ending;
    bool succeeded;
    bool failed; /* or crashed */
    bool routed;
    bool job_is_finished; /* by this attempt */
    const char *queue;    /* with actor, NULL if the job is gone */
    const char *actor;
    const char *error_class; /* of a failure */
    Uuid job;
    Instant created_at;
    Instant scheduled_at; /* the job's when this was read, so a retry has moved it on */
} Attempt;

/* What is known of how many rows a read would find. */
typedef enum {
    SIZE_GUESSED,
    SIZE_DOUBTED, /* a read gave up, so it is counted before the next */
    SIZE_COUNTED,
} Size;

typedef struct {
    Instant from;
    Instant to; /* exclusive; the newest bucket ends at, and includes, infinity */
    Detail detail;
    bool changed;
    Instant checked_at;
    uint64_t checked_refresh; /* on a paused standby the instant does not tell refreshes apart */
    uint64_t version;
    Fingerprint fingerprint;

    bool is_unverified;     /* it is from the cache, and has not been checked since */
    bool is_approximate;    /* it may hold histograms, which --once takes only for baselines */
    Detail detail_if_sound; /* of an unverified one that counts as unread until its check */

    bool is_planned; /* a statement about it is under way */
    Size size;
    Fingerprint counted; /* at SIZE_COUNTED */
    struct {
        int count; /* 0 unless it is being read in parts */
        int read;
        Detail detail;
    } parts;

    Instant earliest;
    Summary *summary;        /* STREAM_JOBS */
    ARRAY(uint64_t) omitted; /* at DETAIL_SPARSE, the hashes of the actors that it leaves out */
    ARRAY(Fire) fires;

    ARRAY(Attempt) attempts; /* STREAM_RECENT */
    Arena attempt_text;

    ARRAY(Work) work; /* STREAM_BUSY: one for each worker, or at DETAIL_ROWS for each attempt */
} Bucket;

typedef ARRAY(Bucket) Buckets;

/* Oldest first, and of those that ended together the failures last. */
int compare_attempts(const Attempt *left, const Attempt *right);
/* By actor and then by age, so that a refresh finds each actor's attempts together and in order. */
void bucket_order_attempts(Bucket *bucket);

Bucket bucket_unread(Instant from, Instant to);
void bucket_count_rows(Bucket *bucket, Instant at, int64_t rows);
/* As last counted or read. */
int64_t bucket_rows(const Bucket *bucket);
bool bucket_holds(const Bucket *bucket, Detail detail);
/* Whether it can be taken as it is for a window, and not only for baselines. */
bool bucket_serves_windows(const Bucket *bucket, size_t exact_limit);
/* Whether it can tell its jobs before the instant from the others. */
bool bucket_can_cut(const Bucket *bucket, Instant at);
/* Drops whatever the level does not need. */
void bucket_reduce(Bucket *bucket, Detail detail, size_t exact_limit);
/* Adds the rows of another, which starts no earlier and is freed, at a level that both have. */
void bucket_add(Bucket *bucket, Bucket *other, size_t exact_limit, Detail detail);
void bucket_free(Bucket *bucket);

/* The last of these adjacent buckets that starts at or before the instant, or NULL. */
Bucket *bucket_at(Bucket *buckets, size_t count, Instant at);
void buckets_insert(Buckets *buckets, size_t index, Bucket bucket);
/* It must already be freed. */
void buckets_remove(Buckets *buckets, size_t index);

/* One finished job, and the statistics of many. A new statistic is added here and in totals.c. */
#pragma once

#include "history/distribution.h"
#include "model/facts.h"

/* TaskQ fails a job with this when it is still waiting at its deadline. No slot was used. */
#define EXPIRED_ERROR "DeadlineExceeded"

/* A retried job's longest wait before its last one. It has none unless the times rise. */
typedef struct {
    Instant due_at;
    Instant started_at;
} EarlierWait;

typedef struct {
    Instant at;
    Instant created_at; /* this and the next two are none if they are null or infinite */
    Instant scheduled_at;
    Instant started_at;
    bool started;
    Outcome outcome;
    uint32_t retries;
    EarlierWait earlier_wait; /* only if it has retries */
    uint32_t progress;        /* its progress_seq */
    bool interrupted;         /* cancelled by a worker's shutdown, and not by a request */
    Uuid id;                  /* only if it failed or was interrupted */
} Finish;

/* Zeroed is empty. */
typedef struct {
    uint64_t outcomes[OUTCOME_COUNT];
    uint64_t started;
    uint64_t retries;          /* attempts after the first, of jobs that were never deferred */
    Instant last_succeeded_at; /* only if some succeeded */
    uint64_t interrupted;
    Instant first_failed_at; /* this and the next two only if some failed or were interrupted */
    Instant last_failed_at;
    Uuid last_failed_job;
    /* These are of the jobs that succeeded. Times are in microseconds. */
    uint64_t retries_to_succeed;
    uint64_t progress;
    uint64_t delay_s;     /* from creation until due, of those that were not retried */
    int64_t longest_life; /* from creation to finish */
    Distribution waits;
    Distribution unstarted_waits; /* from due to ended, of the jobs that never started */
    Distribution runs;            /* from start to finish, of the jobs that succeeded */
} Totals;

/* Which distributions to add up. They are most of the cost. */
typedef struct {
    bool waits;
    bool runs;
    size_t exact_limit;
} Measures;

bool outcome_is_failure(Outcome outcome);
bool finish_has_id(const Finish *job);
/* The base is any instant near the job's. */
void finish_pack(const Finish *job, Instant base, Buffer *out);
Finish finish_unpack(Reader *in, Instant base);

uint64_t totals_finished(const Totals *totals);
uint64_t totals_failures(const Totals *totals);
/* The share of its waits that outlasted a worker's poll, so that no worker was free for them. */
double totals_backlog_share(const Totals *totals);
void totals_add_job(Totals *totals, const Finish *job, const Measures *measures);
void totals_pack(const Totals *totals, Buffer *out);
/* Adds to what is there. */
void totals_unpack(Totals *totals, Reader *in, const Measures *measures);
void totals_free(Totals *totals);

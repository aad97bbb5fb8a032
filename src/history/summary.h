/*
 * Finished jobs, at three levels of detail. A Run holds single jobs. A Tally adds them up by series
 * and can be packed into a summary: one compact block of bytes, which is what history keeps.
 */
#pragma once

#include "base/instant.h"
#include "base/map.h"
#include "history/distribution.h"
#include "model/facts.h"

typedef struct {
    const char *queue;
    const char *actor;
    const char *error_class; /* "" unless the job failed */
    bool deferred;
} Series;

/* The wait of a job that started, but whose times are null or infinite. */
#define WAIT_UNDEFINED INT64_MIN

typedef struct {
    Instant at;
    int64_t wait;
} Finish;

/* Jobs that share a series and an outcome. */
typedef struct {
    Buffer series_key;
    Outcome outcome;
    bool started;
    ARRAY(Finish) finishes;
    ARRAY(Uuid) ids; /* beside finishes, for failures only */
} Run;

typedef ARRAY(Run) Runs;

typedef struct {
    uint64_t outcomes[OUTCOME_COUNT];
    uint64_t started;
    Instant last_failed_at; /* with last_failed_job, only if there are failures */
    Uuid last_failed_job;
} Totals;

/* One series of a summary. It points into the summary. */
typedef struct {
    const char *key;
    size_t key_size;
    Series series;
    Totals totals;
    const char *packed_waits;
} SummaryEntry;

typedef struct {
    Map by_series;
    size_t exact_limit;
} Tally;

bool outcome_is_failure(Outcome outcome);
uint64_t totals_finished(const Totals *totals);
uint64_t totals_failures(const Totals *totals);
void totals_add(Totals *totals, const Totals *more);

void series_encode(const Series *series, Buffer *key);
void runs_free(Runs *runs);

/* Adds the jobs that finished in [from, to). */
void tally_add_runs(Tally *tally, const Runs *runs, Instant from, Instant to);
void tally_add_summary(Tally *tally, const Buffer *summary);
/* Returns the summary and empties the tally. */
Buffer tally_finish(Tally *tally);

/* Start with *offset at 0. */
bool summary_next(const Buffer *summary, size_t *offset, SummaryEntry *entry);

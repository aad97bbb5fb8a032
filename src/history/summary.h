/*
 * The finished jobs of one bucket, packed by series. A series' jobs are kept one by one or, if they
 * are many, as a digest: their totals and their flow. A summary names its own series, so it can be
 * shared, and nothing outlives it.
 */
#pragma once

#include "base/map.h"
#include "history/minute_counts.h"

typedef struct {
    const char *queue;
    const char *actor;
    const char *error_class; /* "" unless the job failed */
    bool deferred;
    bool is_flow_root; /* stands for a workflow's whole run, and is no work */
} Series;

/* It never changes once it is made. Wherever one is taken, NULL is an empty one. */
typedef struct {
    int references;
    Instant base; /* near its jobs' times */
    Instant earliest;
    Instant latest;
    Instant first_opened_at; /* the earliest that one was due or started */
    Instant first_tried_at;  /* the earliest that one which was retried was created */
    size_t entry_count;
    size_t most_rows; /* of one series, of those kept one by one */
    bool has_digests;
    Buffer names; /* each ends in a NUL */
    Buffer entries;
} Summary;

/* One series of a summary. It points into the summary. */
typedef struct {
    Series series;
    bool is_digest;
    Instant base;
    Reader body; /* packed jobs; or packed totals, and then a packed flow */
} Entry;

/* A summary in the making. Start with only the base set. */
typedef struct {
    Instant base;
    Summary *summary;
    Map offsets; /* where each name is */
    Buffer body; /* of the next entry */
    size_t rows;
} Draft;

void draft_add_job(Draft *draft, const Finish *job);
/* Files the jobs added since the last call under a series. */
void draft_close_series(Draft *draft, const Series *series);
void draft_add_digest(Draft *draft, const Series *series, const Totals *totals,
                      const MinuteCounts *minutes);
/* NULL if nothing was added. */
Summary *draft_finish(Draft *draft);

/* Joins two summaries, which it releases. A series of more than most_rows jobs becomes a digest. */
Summary *summary_merge(Summary *first, Summary *second, size_t most_rows, size_t exact_limit);
Summary *summary_retain(Summary *summary);
void summary_release(Summary *summary);

Reader summary_read(const Summary *summary);
/* False at the end, or once the reader is damaged. */
bool summary_take(const Summary *summary, Reader *in, Entry *entry);
/* Adds the jobs that finished in [from, to), or all of a digest. False if it is damaged. */
bool entry_add_to(const Entry *entry, Totals *totals, Instant from, Instant to,
                  const Measures *measures);
/* Replaces the key by one that tells this series from any other. */
void series_to_key(const Series *series, Buffer *key);

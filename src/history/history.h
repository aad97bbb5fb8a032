/*
 * The past, as adjacent buckets that widen with age. The caller does the reading, in the slices
 * that read_plan.h picks, and tally.h answers questions. doc/architecture.md explains the scheme.
 */
#pragma once

#include "history/bucket.h"
#include "model/demand.h"
#include "model/timeline.h"

/* What the history must be able to answer. */
typedef struct {
    Window widest;
    bool prior_fires;   /* the fleet has schedules */
    int64_t compare;    /* 0, or how long before each timeline its earlier one lies */
    bool long_baseline; /* a long job's actor has too few runs in the usual span of a baseline */
    bool all_actors_are_busy; /* as the present shows, since the past lists no actors */
    Instant back_to;          /* 0, or since when all jobs are wanted, whatever the windows */
    Window chosen;
    bool only_chosen; /* no other window is kept ready: the names are too many, or nobody can ask */
} Needs;

bool needs_window(const Needs *needs, Window window);

/* One stream's buckets. */
typedef struct {
    Buckets buckets;    /* oldest first */
    double slice_scale; /* shrinks after a slice took too long */
} StreamBuckets;

/* A sum, or a choice of pairs, that history_totals has made before. */
typedef struct {
    uint64_t signature;
    uint64_t used_refresh;
    Summary *sum;
    uint8_t *kept_pairs;
} Memo;

typedef ARRAY(Memo) Memos;

/* Which actors' baselines come from samples. sampling.h has the scheme. */
typedef struct {
    bool is_decided;      /* the samples have been read */
    bool has_rare_actors; /* whose jobs must be read from the time between the samples */
    Map busy_actors;      /* by the hash of the name */
    Map omitted_actors;   /* those of them that a sparse read leaves out; a record is the name */
    Instant decided_at;
} Sampling;

/* A job's finish can be stamped a little before its last attempt's times. */
#define FINISH_SLACK MINUTE

enum { MOST_FINISH_SPANS = 32 };

/* Where to look for some finished jobs: rising [from, to) pairs of finished_at. */
typedef struct {
    Instant bounds[2 * MOST_FINISH_SPANS];
    size_t count; /* of pairs */
    double rows;  /* that they hold; infinity if some are unread */
} FinishSpans;

typedef struct {
    StreamBuckets streams[STREAM_COUNT];
    Sampling sampling;
    double baseline_s; /* the server's time that reading for baselines alone has taken */
    Needs needs;
    Instant now;
    Instant previous_now;
    bool is_past;            /* it ends at its instant, and is never checked */
    FinishSpans recent_jobs; /* of a past: those that may have an attempt in STREAM_RECENT */
    Instant archived_until;  /* no archived job that matters has been seen to finish later */
    bool needs_attempts;     /* some job ended in a way that only its attempts explain */
    size_t exact_limit;
    int64_t check_everything_below; /* rows; so small a stream is checked whole at each refresh */
    uint64_t refresh;
    uint64_t last_version;
    Memos *memos;     /* apart, as they change when the history is only asked */
    Demand **demands; /* likewise: the latest that was sized for each window, or NULL */
    Map *slots_seen;  /* of each live worker that was full and does not record them; may be NULL */
    Timeline *timelines[WINDOW_COUNT]; /* the latest, or NULL */
    int64_t open_jobs;                 /* how many were due or running when those were made */
} History;

History history_new(size_t exact_limit);
void history_forget(History *history);

/* Moves to a new instant, which may be the same one if only the needs have changed. */
void history_advance(History *history, Instant now, const Needs *needs);
/* Moves attempts that are no longer recent to STREAM_BUSY. No slice may be under way. */
void history_settle(History *history);
/* Attempts that ended before this, or never, belong to STREAM_BUSY. */
Instant history_watermark(const History *history);
/* The span of the largest aligned bucket that may hold the instant. */
int64_t history_span_around(const History *history, Stream stream, Instant at);

/* Whether everything from an instant on is held at a level of detail. */
bool history_holds(const History *history, Stream stream, Instant from, Detail detail);
/* Whether the jobs of [from, to) have all been read. */
bool history_has_read(const History *history, Instant from, Instant to);
/* The share of the needed time that has been read. */
double history_progress(const History *history);

/*
 * The past, as adjacent buckets that widen with age. The caller does the reading, in the slices
 * that agenda.h picks. doc/architecture.md explains the scheme.
 */
#pragma once

#include "history/bucket.h"
#include "model/window.h"

/* What the history must be able to answer. */
typedef struct {
    Window widest;
    bool prior_fires;               /* the fleet has schedules */
    bool three_spans[WINDOW_COUNT]; /* an overprovisioned queue is judged on three windows */
} Needs;

typedef struct {
    Buckets buckets;    /* oldest first */
    double slice_scale; /* shrinks after a slice proves too large */
} Lane;

/* A sum that history_totals has made before. */
typedef struct {
    uint64_t signature;
    uint64_t used_refresh;
    Summary *sum;
    uint8_t *kept_pairs;
} Memo;

typedef ARRAY(Memo) Memos;

typedef struct {
    Lane streams[STREAM_COUNT];
    Needs needs;
    Instant now;
    Instant previous_now;
    size_t exact_limit;
    int64_t check_everything_below; /* rows; so small a stream is checked whole at each refresh */
    uint64_t refresh;
    uint64_t last_version;
    Memos *memos; /* apart, as they change when the history is only asked */
} History;

/* Adjacent buckets of one stream, to be read or checked by one statement. */
typedef struct {
    Stream stream;
    size_t first;
    size_t count;
    Detail detail;
    /* Without it a window that was whole would stop being so. Such a slice is never put off. */
    bool urgent;
} Slice;

History history_new(size_t exact_limit);
void history_forget(History *history);

/* Moves to a new instant, which may be the same one if only the needs have changed. */
void history_advance(History *history, Instant now, const Needs *needs);
/* Attempts that ended before this, or never, belong to STREAM_BUSY. */
Instant history_watermark(const History *history);

/* How far back a stream is needed at a level of detail. */
Instant history_reach(const History *history, Stream stream, Detail detail);
Detail history_wanted_detail(const History *history, Stream stream, const Bucket *bucket);

/* Empty buckets with the slice's bounds, for the caller to fill and hand to history_store. */
Bucket *history_blanks(const History *history, const Slice *slice);
void history_store(History *history, const Slice *slice, Bucket *filled);
/* After a slice was too large. False if it cannot be made smaller. */
bool history_narrow(History *history, const Slice *slice);

/* Whether everything from an instant on is held at a level of detail. */
bool history_holds(const History *history, Stream stream, Instant from, Detail detail);
/* Whether the jobs of [from, to) have all been read. */
bool history_has_read(const History *history, Instant from, Instant to);
/* The share of the needed time that has been read. */
double history_progress(const History *history);

/* Adjacent buckets of one stream, which one statement reads or checks, and what comes of it. */
#pragma once

#include "history/history.h"

typedef struct {
    Stream stream;
    size_t first; /* it stays valid until history_settle or history_divide */
    size_t count;
    Detail detail; /* DETAIL_NONE for a check */
    /* Only the rows whose job's hash leaves this remainder, if there are several parts. */
    int part;
    int parts;
    /* Without it a window that was whole would stop being so. Such a slice is never put off. */
    bool urgent;
    bool is_for_baselines; /* no window needs it */
    double share;          /* of what one statement may read, as far as can be told */
} Slice;

/* A read gives up at this many rows, which keeps it short and inside work_mem. */
int64_t slice_row_limit(Stream stream, Detail detail);
/* The level at which a bucket is to be read, or DETAIL_NONE. */
Detail slice_detail_for(const History *history, Stream stream, const Bucket *bucket);

/* Empty buckets with the slice's bounds, for the caller to fill and hand to one of the next two. */
Bucket *history_blanks(const History *history, const Slice *slice);
/* After a check, it marks each bucket whose fingerprint differs, so that it is read again. */
void history_store(History *history, const Slice *slice, Bucket *filled);
void history_discard(History *history, const Slice *slice, Bucket *filled);

/* After a slice was too large or too slow. False if there is no smaller way to read it. */
bool history_narrow(History *history, const Slice *slice, bool timed_out);
/* Cuts up the buckets that are too large for one statement: by time, and within a second by job. */
void history_divide(History *history);

/* Spreads the packed rows of the history statements over a slice's buckets. */
#pragma once

#include "history/bucket.h"
#include "ledger/wire.h"

/* The blank buckets of a slice, while they are filled. */
typedef struct {
    Bucket *buckets;
    Draft *drafts; /* one for each bucket */
    size_t count;
} Filling;

Filling filling_begin(Bucket *buckets, size_t count);
/* Gives each bucket its summary. */
void filling_end(Filling into);

/* What packed_earlier_wait.sql gives. */
EarlierWait unpack_earlier_wait(Wire *packed);
/* Each is like the model, but for its times and details. With no series they are only counted. */
void unpack_jobs(Filling into, const Series *series, const Finish *model, bool has_details,
                 Wire packed);
void unpack_fires(Filling into, Wire packed);
/* Each is like the model, but for its times and ids. */
void unpack_attempts(Filling into, const Attempt *model, Wire packed);
void unpack_work(Bucket *bucket, Wire packed);

/* Spreads the packed rows of the history statements over a slice's buckets. */
#pragma once

#include "history/bucket.h"
#include "ledger/wire.h"

typedef struct {
    Bucket *buckets;
    size_t count;
} Buckets;

/* Only counts the jobs unless the status is a terminal one. */
void unpack_jobs(Buckets into, const Series *series, const char *status, bool started, Wire packed);
void unpack_fires(Buckets into, Wire packed);
/* Each is like the model, but for its times and ids. */
void unpack_attempts(Buckets into, const Attempt *model, Wire packed);
void unpack_work(Bucket *bucket, Wire packed);
bool status_is_terminal(const char *status);

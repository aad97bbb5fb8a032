/* A count of jobs with the age of the oldest, which is what most rules judge. */
#pragma once

#include "base/instant.h"

typedef struct Share {
    const char *queue;
    double count;
    struct Share *next;
} Share;

/* Some jobs, and the earliest of a time of theirs. Zeroed is none. */
typedef struct {
    double count;
    Instant oldest;
    Share *by_queue; /* only for an actor's jobs */
} JobCount;

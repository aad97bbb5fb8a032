/*
 * Durations in microseconds. A distribution keeps its samples up to a limit, and past it keeps
 * log-linear bins whose middles are within 0.8% of any sample in them. The count, the mean, the
 * minimum and the maximum are always exact. A zeroed Distribution is empty.
 */
#pragma once

#include "history/bins.h"

#define LIVE_EXACT_SAMPLES ((size_t)256)
#define ALL_SAMPLES_EXACT SIZE_MAX

typedef struct {
    uint64_t count;
    double sum;
    int64_t min;
    int64_t max;
    ARRAY(int64_t) samples;
    Bins bins; /* empty while the samples are kept */
    /* For one of thousands: its bins take a tenth of the room, and are within 3.2% or 0.5 ms. Set
     * it before there are bins. It cannot be packed. */
    bool is_coarse;
} Distribution;

void distribution_add(Distribution *distribution, int64_t sample, size_t exact_limit);
void distribution_pack(const Distribution *distribution, Buffer *out);
void distribution_unpack(Distribution *distribution, Reader *in, size_t exact_limit);

/* In seconds, interpolated as percentile_cont does. NAN when empty. */
double distribution_percentile(Distribution *distribution, double fraction);
double distribution_mean(const Distribution *distribution);
double distribution_max(const Distribution *distribution);
/* How many samples lie below a bound in seconds, to the precision of the bins. */
double distribution_count_below(const Distribution *distribution, double seconds);
void distribution_free(Distribution *distribution);

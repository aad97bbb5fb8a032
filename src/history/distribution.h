/*
 * Waits in microseconds. A distribution keeps its samples up to a limit, and past it keeps
 * log-linear bins whose middles are within 0.8% of any sample in them. The count, the minimum and
 * the maximum are always exact. A zeroed Distribution is empty.
 */
#pragma once

#include "base/buffer.h"

#define LIVE_EXACT_SAMPLES ((size_t)256)
#define ALL_SAMPLES_EXACT SIZE_MAX

typedef struct {
    uint64_t count;
    int64_t min;
    int64_t max;
    ARRAY(int64_t) samples;
    uint32_t *bins; /* NULL while the samples are kept */
    int first_bin;
    int bin_count;
} Distribution;

void distribution_add(Distribution *distribution, int64_t sample, size_t exact_limit);
void distribution_pack(Distribution *distribution, Buffer *out);
void distribution_add_packed(Distribution *distribution, const char *packed, size_t exact_limit);

/* In seconds, interpolated as percentile_cont does. NAN when empty. */
double distribution_percentile(Distribution *distribution, double fraction);
double distribution_max(const Distribution *distribution);
/* How many samples lie below a bound in seconds, to the precision of the bins. */
double distribution_count_below(const Distribution *distribution, double seconds);
void distribution_free(Distribution *distribution);

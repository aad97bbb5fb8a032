#include "history/distribution.h"

#include <math.h>
#include <string.h>

#include "base/instant.h"
#include "history/varint.h"

enum { OCTAVE_BITS = 6, BINS_PER_OCTAVE = 1 << OCTAVE_BITS };

/* Bins rise with their samples, and a negative sample has the negative of its size's bin. */
static int bin_of(int64_t sample)
{
    uint64_t size = sample < 0 ? -(uint64_t)sample : (uint64_t)sample;
    int shift = size < BINS_PER_OCTAVE ? 0 : 63 - __builtin_clzll(size) - OCTAVE_BITS;
    int bin = shift * BINS_PER_OCTAVE + (int)(size >> shift);
    return sample < 0 ? -bin : bin;
}

static double middle_of(int bin)
{
    int size = abs(bin);
    int shift = MAX(size / BINS_PER_OCTAVE - 1, 0);
    double middle = ldexp(size - shift * BINS_PER_OCTAVE + 0.5, shift) - 0.5;
    return bin < 0 ? -middle : middle;
}

static void add_to_bin(Distribution *distribution, int bin, uint32_t count)
{
    int first = distribution->bins ? distribution->first_bin : bin;
    int end = first + distribution->bin_count;
    if (!distribution->bins || bin < first || bin >= end) {
        int new_first = bin < first ? bin - BINS_PER_OCTAVE : first;
        int new_end = bin >= end ? bin + BINS_PER_OCTAVE : end;
        uint32_t *bins = allocate((size_t)(new_end - new_first), sizeof *bins);
        if (distribution->bins)
            memcpy(bins + (first - new_first), distribution->bins,
                   (size_t)distribution->bin_count * sizeof *bins);
        free(distribution->bins);
        distribution->bins = bins;
        distribution->first_bin = new_first;
        distribution->bin_count = new_end - new_first;
    }
    distribution->bins[bin - distribution->first_bin] += count;
}

static void turn_samples_into_bins(Distribution *distribution)
{
    EACH (const int64_t, sample, distribution->samples)
        add_to_bin(distribution, bin_of(*sample), 1);
    ARRAY_FREE(distribution->samples);
}

static void widen_range(Distribution *distribution, int64_t min, int64_t max)
{
    distribution->min = distribution->count ? MIN(distribution->min, min) : min;
    distribution->max = distribution->count ? MAX(distribution->max, max) : max;
}

void distribution_add(Distribution *distribution, int64_t sample, size_t exact_limit)
{
    widen_range(distribution, sample, sample);
    distribution->count++;
    if (distribution->bins) {
        add_to_bin(distribution, bin_of(sample), 1);
        return;
    }
    ARRAY_PUSH(distribution->samples, sample);
    if (distribution->samples.count > exact_limit)
        turn_samples_into_bins(distribution);
}

/* Packed: count, min, max - min, whether binned; then sample - min, or (bin step, count) pairs. */
void distribution_pack(Distribution *distribution, Buffer *out)
{
    varint_put(out, distribution->count);
    if (distribution->count == 0)
        return;
    varint_put(out, (uint64_t)distribution->min);
    varint_put(out, (uint64_t)distribution->max - (uint64_t)distribution->min);
    varint_put(out, distribution->bins != NULL);
    EACH (const int64_t, sample, distribution->samples)
        varint_put(out, (uint64_t)*sample - (uint64_t)distribution->min);
    int previous = bin_of(distribution->min);
    for (int i = 0; distribution->bins && i < distribution->bin_count; i++) {
        if (distribution->bins[i] == 0)
            continue;
        varint_put(out, (uint64_t)(distribution->first_bin + i - previous));
        varint_put(out, distribution->bins[i]);
        previous = distribution->first_bin + i;
    }
}

void distribution_add_packed(Distribution *distribution, const char *packed, size_t exact_limit)
{
    uint64_t count = varint_take(&packed);
    if (count == 0)
        return;
    uint64_t min = varint_take(&packed);
    uint64_t max = min + varint_take(&packed);
    if (!varint_take(&packed)) {
        while (count-- > 0)
            distribution_add(distribution, (int64_t)(min + varint_take(&packed)), exact_limit);
        return;
    }
    turn_samples_into_bins(distribution);
    widen_range(distribution, (int64_t)min, (int64_t)max);
    distribution->count += count;
    for (int bin = bin_of((int64_t)min); count > 0;) {
        bin += (int)varint_take(&packed);
        uint64_t in_bin = varint_take(&packed);
        add_to_bin(distribution, bin, (uint32_t)in_bin);
        count -= in_bin;
    }
}

/* Hoare's selection: a full sort would be most of the time of --once on a large ledger. */
static int64_t select_rank(int64_t *samples, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        int64_t pivot = samples[rank];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (samples[left] < pivot)
                left++;
            while (samples[right] > pivot)
                right--;
            if (left <= right) {
                int64_t swapped = samples[left];
                samples[left++] = samples[right];
                samples[right--] = swapped;
            }
        }
        low = right < rank ? left : low;
        high = rank < left ? right : high;
    }
    return samples[rank];
}

static double sample_at(Distribution *distribution, uint64_t rank)
{
    if (rank == 0)
        return (double)distribution->min;
    if (rank + 1 >= distribution->count)
        return (double)distribution->max;
    if (!distribution->bins)
        return (double)select_rank(distribution->samples.items, (ptrdiff_t)distribution->count,
                                   (ptrdiff_t)rank);
    int index = 0;
    for (uint64_t seen = distribution->bins[0]; seen <= rank; seen += distribution->bins[index])
        index++;
    double middle = middle_of(distribution->first_bin + index);
    return CLAMP(middle, (double)distribution->min, (double)distribution->max);
}

double distribution_percentile(Distribution *distribution, double fraction)
{
    if (distribution->count == 0)
        return NAN;
    double position = fraction * (double)(distribution->count - 1);
    double below = sample_at(distribution, (uint64_t)floor(position)) / (double)SECOND;
    double above = sample_at(distribution, (uint64_t)ceil(position)) / (double)SECOND;
    return below + (position - floor(position)) * (above - below);
}

double distribution_max(const Distribution *distribution)
{
    return distribution->count ? (double)distribution->max / (double)SECOND : NAN;
}

double distribution_count_below(const Distribution *distribution, double seconds)
{
    double bound = seconds * (double)SECOND;
    double count = 0;
    EACH (const int64_t, sample, distribution->samples)
        count += (double)*sample < bound;
    for (int i = 0; i < distribution->bin_count; i++)
        if (distribution->bins[i] && middle_of(distribution->first_bin + i) < bound)
            count += distribution->bins[i];
    return count;
}

void distribution_free(Distribution *distribution)
{
    free(distribution->samples.items);
    free(distribution->bins);
    *distribution = (Distribution){0};
}

#include "history/distribution.h"

#include <math.h>

#include "base/instant.h"

enum { OCTAVE_BITS = 6, BINS_PER_OCTAVE = 1 << OCTAVE_BITS, LAST_BIN = 59 * BINS_PER_OCTAVE };

/* A bin is at least 2^unit_bits wide, and an octave has 2^octave_bits of them. */
typedef struct {
    int unit_bits;
    int octave_bits;
} Scale;

static const Scale SCALES[] = {[false] = {0, OCTAVE_BITS}, [true] = {10, 4}};

/* Bins rise with their samples, and a negative sample has the negative of its size's bin. */
static int bin_of(const Distribution *distribution, int64_t sample)
{
    Scale scale = SCALES[distribution->is_coarse];
    uint64_t size = (sample < 0 ? -(uint64_t)sample : (uint64_t)sample) >> scale.unit_bits;
    int shift = MAX(63 - __builtin_clzll(size | 1) - scale.octave_bits, 0);
    int bin = (shift << scale.octave_bits) + (int)(size >> shift);
    return sample < 0 ? -bin : bin;
}

static double middle_of(const Distribution *distribution, int bin)
{
    Scale scale = SCALES[distribution->is_coarse];
    int size = abs(bin);
    int shift = MAX((size >> scale.octave_bits) - 1, 0);
    double middle = ldexp(size - (shift << scale.octave_bits) + 0.5, shift + scale.unit_bits) - 0.5;
    return bin < 0 ? -middle : middle;
}

static void turn_samples_into_bins(Distribution *distribution)
{
    EACH (const int64_t, sample, distribution->samples)
        bins_add(&distribution->bins, bin_of(distribution, *sample), 1);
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
    distribution->sum += (double)sample;
    if (distribution->bins.counts) {
        bins_add(&distribution->bins, bin_of(distribution, sample), 1);
        return;
    }
    ARRAY_PUSH(distribution->samples, sample);
    if (distribution->samples.count > exact_limit)
        turn_samples_into_bins(distribution);
}

void distribution_pack(const Distribution *distribution, Buffer *out)
{
    put_number(out, distribution->samples.count);
    EACH (const int64_t, sample, distribution->samples)
        put_near(out, *sample, 0);
    bins_pack(&distribution->bins, out);
    if (!distribution->bins.counts)
        return;
    put_near(out, distribution->min, 0);
    put_near(out, distribution->max, 0);
    buffer_append(out, &distribution->sum, sizeof distribution->sum);
}

void distribution_unpack(Distribution *distribution, Reader *in, size_t exact_limit)
{
    for (uint64_t count = take_number(in); count > 0 && !in->damaged; count--)
        distribution_add(distribution, take_near(in, 0), exact_limit);
    uint64_t binned = bins_unpack(&distribution->bins, in, -LAST_BIN, LAST_BIN);
    if (distribution->bins.counts)
        turn_samples_into_bins(distribution);
    if (binned == 0)
        return;
    int64_t min = take_near(in, 0);
    widen_range(distribution, min, take_near(in, 0));
    double sum = 0;
    take_copy(in, &sum, sizeof sum);
    distribution->sum += sum;
    distribution->count += binned;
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
    if (!distribution->bins.counts)
        return (double)select_rank(distribution->samples.items, (ptrdiff_t)distribution->count,
                                   (ptrdiff_t)rank);
    const Bins *bins = &distribution->bins;
    int index = 0;
    for (uint64_t seen = bins->counts[0]; seen <= rank && index + 1 < bins->size;)
        seen += bins->counts[++index];
    double middle = middle_of(distribution, bins->first + index);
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

double distribution_mean(const Distribution *distribution)
{
    return distribution->count ? distribution->sum / (double)distribution->count / SECOND : NAN;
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
    for (int i = 0; i < distribution->bins.size; i++)
        if (distribution->bins.counts[i] &&
            middle_of(distribution, distribution->bins.first + i) < bound)
            count += distribution->bins.counts[i];
    return count;
}

void distribution_free(Distribution *distribution)
{
    free(distribution->samples.items);
    bins_free(&distribution->bins);
    *distribution = (Distribution){0};
}

#include "analysis/forecast/rates.h"

#include <math.h>

/* A log-likelihood ratio that chance passes about once in 200 series of 60 steps. */
#define CHANGE_EVIDENCE 7.0
/* The mean of a chi-square variate, with its highest tenth left out. */
#define TRIMMED_MEAN 0.62
#define BULK_DEVIATIONS 4.5

enum { SHORTEST_REGIME = 2, NEIGHBOURHOOD = 7, RECURRING_BULKS = 3, FEW_STEPS = 4 };

void counts_add(Counts *counts, double age_s, double count)
{
    double step = floor(age_s / counts->step_s);
    if (step >= 0 && step < (double)counts->steps)
        counts->counts[(size_t)step] += count;
}

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_numbers);
    return values[count / 2];
}

double counts_dispersion(const Counts *counts, size_t steps)
{
    double mean = sum_of(counts->counts, steps) / (double)MAX(steps, 1);
    if (steps < FEW_STEPS || mean == 0)
        return 1;
    double squares = 0;
    for (size_t i = 0; i < steps; i++)
        squares += pow(counts->counts[i] - mean, 2);
    return squares / (double)(steps - 1) / mean;
}

/* From the differences of neighbours, less the largest, so that a change of level is no noise. */
static double noise_of(const Counts *counts)
{
    double differences[MAX_RATE_STEPS];
    size_t count = 0;
    for (const double *step = counts->counts; step + 1 < counts->counts + counts->steps; step++)
        if (step[0] + step[1] > 0)
            differences[count++] = pow(step[0] - step[1], 2) / (step[0] + step[1]);
    if (count < FEW_STEPS)
        return 1;
    qsort(differences, count, sizeof *differences, compare_numbers);
    count -= (count + 9) / 10;
    return sum_of(differences, count) / (double)count / TRIMMED_MEAN;
}

static double likelihood(double count, size_t steps)
{
    return count > 0 ? count * log(count / (double)steps) : 0;
}

/* Where the newest steps best part into two levels, or all of them if the evidence is weak. */
static size_t best_split(const Counts *counts, size_t steps, double noise)
{
    double total = sum_of(counts->counts, steps);
    double best = likelihood(total, steps) + CHANGE_EVIDENCE * noise;
    size_t split = steps;
    double newer = sum_of(counts->counts, MIN(SHORTEST_REGIME - 1, steps));
    for (size_t i = SHORTEST_REGIME; i < steps; i++) {
        newer += counts->counts[i - 1];
        double fit = likelihood(newer, i) + likelihood(total - newer, steps - i);
        if (fit > best) {
            best = fit;
            split = i;
        }
    }
    return split;
}

size_t counts_regime(const Counts *counts, double least_dispersion)
{
    if (sum_of(counts->counts, counts->steps) == 0)
        return counts->steps;
    double noise = fmax(noise_of(counts), least_dispersion);
    size_t steps = counts->steps;
    for (size_t split; (split = best_split(counts, steps, noise)) < steps;)
        steps = split;
    /* The change may lie inside the oldest step. */
    return steps < counts->steps && steps >= FEW_STEPS ? steps - 1 : steps;
}

Rate rate_of_regime(const Counts *counts)
{
    size_t steps = counts_regime(counts, 1);
    Rate rate = {.count = sum_of(counts->counts, steps), .basis_s = (double)steps * counts->step_s};
    rate.per_s = rate.count / rate.basis_s;
    /* Few steps can look regular by chance, so they lean towards randomness. */
    double dispersion =
        (counts_dispersion(counts, steps) * (double)steps + 2) / ((double)steps + 2);
    rate.error = sqrt(rate.count * dispersion) / rate.basis_s;
    return rate;
}

static double level_around(const Counts *counts, size_t step)
{
    size_t width = MIN(NEIGHBOURHOOD, counts->steps);
    size_t first = MIN(step - MIN(step, width / 2), counts->steps - width);
    double around[NEIGHBOURHOOD];
    for (size_t i = 0; i < width; i++)
        around[i] = counts->counts[first + i];
    return median_of(around, width);
}

typedef struct {
    double sizes[MAX_RATE_STEPS];
    size_t count;
    size_t newest_step;
    size_t oldest_step;
} Bulks;

static void add_bulk(Bulks *bulks, size_t step, double size)
{
    if (bulks->count == 0)
        bulks->newest_step = step;
    if (bulks->count == 0 || bulks->oldest_step + 1 < step)
        bulks->count++;
    bulks->sizes[bulks->count - 1] += size;
    bulks->oldest_step = step;
}

/* Returns the steps that hold no bulk. */
static Counts take_out_bulks(const Counts *counts, Bulks *bulks)
{
    /* Among sparse events the median is 0, and a pair of them is still no bulk. */
    double sparse_level = 0;
    for (size_t i = 0; i < counts->steps; i++)
        sparse_level += fmin(counts->counts[i], 2) / (double)counts->steps;
    Counts rest = {.step_s = counts->step_s};
    for (size_t i = 0; i < counts->steps; i++) {
        double count = counts->counts[i];
        double level = count > 2 ? fmax(level_around(counts, i), sparse_level) : count;
        if (count > level + BULK_DEVIATIONS * sqrt(level) + 2)
            add_bulk(bulks, i, count - level);
        else
            rest.counts[rest.steps++] = count;
    }
    return rest;
}

Rate rate_of_arrivals(const Counts *counts)
{
    Bulks bulks = {0};
    Counts rest = take_out_bulks(counts, &bulks);
    Rate rate = rate_of_regime(&rest);
    if (bulks.count < RECURRING_BULKS)
        return rate;
    double gap = (double)(bulks.oldest_step - bulks.newest_step) / (double)(bulks.count - 1);
    if ((double)bulks.newest_step > 2 * gap)
        return rate;
    double size = median_of(bulks.sizes, bulks.count);
    double per_s = size / (gap * counts->step_s);
    rate.per_s += per_s;
    rate.error = hypot(rate.error, per_s / (double)bulks.count);
    rate.count += size * (double)bulks.count;
    return rate;
}

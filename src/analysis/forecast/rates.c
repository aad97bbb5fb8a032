#include "analysis/forecast/rates.h"

#include <math.h>
#include <string.h>

#include "analysis/changes.h"

/* One step alone is a bulk or a gap, and no level. */
enum { SHORTEST_LEVEL = 2 };

Counts counts_of_recent_span(void)
{
    return (Counts){.steps = FINE_STEPS, .step_s = seconds_between(0, FINE_STEP)};
}

void counts_add(Counts *counts, double age_s, double count)
{
    double step = floor(age_s / counts->step_s);
    if (step >= 0 && step < (double)counts->steps)
        counts->counts[(size_t)step] += count;
}

void counts_drop_newest(Counts *counts, size_t steps)
{
    steps = MIN(steps, counts->steps);
    counts->steps -= steps;
    memmove(counts->counts, counts->counts + steps, counts->steps * sizeof(double));
}

double counts_sum(const Counts *counts, size_t steps)
{
    double sum = 0;
    for (size_t i = 0; i < steps; i++)
        sum += counts->counts[i];
    return sum;
}

/* A few steps can look regular by chance, so one more is counted as if it were random. */
double counts_dispersion(const Counts *counts, size_t steps)
{
    double mean = counts_sum(counts, steps) / (double)steps;
    double deviations = 1;
    for (size_t i = 0; i < steps; i++)
        deviations += pow(counts->counts[i] - mean, 2) / mean;
    return mean > 0 ? deviations / (double)steps : 1;
}

size_t steps_at_present_level(const Counts *counts, double least_dispersion)
{
    if (counts_sum(counts, counts->steps) == 0)
        return counts->steps;
    Point points[MAX_RATE_STEPS];
    for (size_t i = 0; i < counts->steps; i++)
        points[counts->steps - 1 - i] = (Point){counts->counts[i], 1};
    return counts->steps - latest_change(&(LevelSeries){.kind = SERIES_RATE,
                                                        .points = points,
                                                        .count = counts->steps,
                                                        .evidence = CHANGE_EVIDENCE,
                                                        .least_dispersion = least_dispersion,
                                                        .fewest_after = SHORTEST_LEVEL});
}

Rate present_rate(const Counts *counts)
{
    size_t steps = steps_at_present_level(counts, 1);
    Rate rate = {.count = counts_sum(counts, steps), .basis_s = (double)steps * counts->step_s};
    rate.per_s = rate.count / rate.basis_s;
    rate.error = sqrt(rate.count * counts_dispersion(counts, steps)) / rate.basis_s;
    return rate;
}

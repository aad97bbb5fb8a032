/* The present rate of something that was counted in equal steps. Counts come newest first. */
#pragma once

#include "base/memory.h"

enum { MAX_RATE_STEPS = 60 };

typedef struct {
    double counts[MAX_RATE_STEPS];
    size_t steps;
    double step_s;
} Counts;

typedef struct {
    double per_s;
    double error; /* a standard error */
    double count; /* of what it was measured on */
    double basis_s;
} Rate;

/* Ignores an age that is outside the steps. */
void counts_add(Counts *counts, double age_s, double count);
/* Variance over mean within the newest steps: 1 for events at random, and 0 for clockwork. */
double counts_dispersion(const Counts *counts, size_t steps);
/* How many of the newest steps have passed since the level last changed. */
size_t counts_regime(const Counts *counts, double least_dispersion);

/* Since the level last changed. */
Rate rate_of_regime(const Counts *counts);
/* The same, except that a bulk is no rate unless it keeps coming back. */
Rate rate_of_arrivals(const Counts *counts);

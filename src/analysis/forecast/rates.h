/* The present rate of something that was counted in equal steps. Counts come newest first. */
#pragma once

#include "model/waiting.h"

/* A log-likelihood ratio that chance passes about once in 200 series of 60 steps. */
#define CHANGE_EVIDENCE 7.0

enum { MAX_RATE_STEPS = FINE_STEPS };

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

Counts counts_of_recent_span(void);
/* Ignores an age that is outside the steps. */
void counts_add(Counts *counts, double age_s, double count);
void counts_drop_newest(Counts *counts, size_t steps);
double counts_sum(const Counts *counts, size_t steps);
/* Variance over mean within the newest steps: 1 for events at random, and 0 for clockwork. */
double counts_dispersion(const Counts *counts, size_t steps);
/* How many of the newest steps have passed since the level last changed. */
size_t steps_at_present_level(const Counts *counts, double least_dispersion);
Rate present_rate(const Counts *counts);

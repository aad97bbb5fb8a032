/*
 * The stretches of the history that are worth judging. A suspect is no verdict: it only tells the
 * rules where to look, and gives what they find there its start and end.
 */
#pragma once

#include "analysis/baseline.h"
#include "model/span.h"

typedef enum {
    SIGN_BACKLOG, /* of a queue */
    SIGN_FAILURES,
    SIGN_LOSSES,
    SIGN_LONG_RUNS,
    SIGN_RETRIES,
    SIGN_SILENCE,
    SIGN_SURGE,
    SIGN_STALL, /* of the fleet: jobs were overdue, and none started */
    SIGN_COUNT
} Sign;

typedef struct {
    Sign sign;
    const char *name; /* of its queue or actor; it lies in the history */
    Span span;
    Instant peak_at;
    double strength; /* comparable within a sign */
    bool is_rough;   /* it lies somewhere in the span, as the history has only totals of that */
} Suspect;

typedef ARRAY(Suspect) Suspects;

/* The history must hold every job from an instant to its end. The strongest come first. */
Suspects suspects_find(const History *history, const Baselines *baselines, Instant from,
                       const Policy *policy);

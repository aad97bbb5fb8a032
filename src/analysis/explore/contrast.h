/*
 * Finds the combination of features that best sets the affected cases apart from the others.
 *
 * A combination scores the log-likelihood ratio of "these cases have a rate of their own" against
 * "all have one rate", less a penalty for each of its features. The penalties of all combinations
 * form a probability distribution, so the bound on the best score holds however many were tried.
 */
#pragma once

#include "base/memory.h"

enum { MAX_FEATURES = 3 };

typedef struct {
    uint32_t first; /* where its features start, in rising order */
    uint16_t count;
    bool is_affected;
} Case;

typedef struct {
    ARRAY(Case) cases;
    ARRAY(uint32_t) features; /* of all cases */
    ARRAY(double) penalties;  /* of each feature: -log of a probability that ignores the outcomes */
} Cases;

typedef struct {
    size_t affected;
    size_t all;
} CaseCount;

typedef struct {
    uint32_t features[MAX_FEATURES];
    size_t count; /* 0 if nothing stands out */
    CaseCount inside;
    CaseCount total;
} Contrast;

/* It also removes the cases that it explains, so that the next call cannot restate it. */
Contrast contrast_take_best(Cases *cases);
void cases_free(Cases *cases);

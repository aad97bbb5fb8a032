/*
 * TaskQ 0.2.2 stamps no job with its schedule. There a fire is a plain job of the schedule's actor
 * and identity key that was created at one of the schedule's times.
 */
#pragma once

#include "model/facts.h"

/* The leader looks for due schedules every second. may_be_fire.sql has this number too. */
enum { LONGEST_DELAY_S = 3 };

typedef struct {
    FireCandidates fires;
    bool is_ambiguous;  /* so its fires say nothing */
    bool lacks_cleared; /* a time has no job, so that fire was skipped, or was late and has ended */
} InferredFires;

/*
 * One for each of the facts' schedules, in their order. The candidates, which it sorts, hold the
 * finished jobs that were created since an instant.
 */
InferredFires *infer_fires(const Facts *facts, FireCandidates *candidates, Instant since);
void inferred_fires_free(InferredFires *inferred, const Facts *facts);

/* Says what the failed, slow, late or waiting jobs of a scan have in common. */
#pragma once

#include "analysis/explore/job_sample.h"
#include "model/policy.h"
#include "model/snapshot.h"

/* It borrows the policy. */
typedef struct {
    Symptom symptom;
    const Policy *policy;
    bool starts_at_onset; /* it leaves out the jobs from before the trouble */
    JobSample affected;
    JobSample others; /* for slow jobs, all: which are slow is known only at the end */
} Explainer;

/* The attributes that can be a cause of the symptom, and are not merely its effect. */
Attributes symptom_attributes(Symptom symptom);
/* Several that work side by side share the memory of one. */
Explainer explainer_new(Symptom symptom, const Policy *policy, size_t side_by_side);
void explainer_add(Explainer *explainer, const ScannedJob *job);
/* Adds up to three rows to TABLE_EXPLANATIONS, best first, or one that says why it has none. */
void explainer_write(const Explainer *explainer, Snapshot *snapshot);
void explainer_free(Explainer *explainer);

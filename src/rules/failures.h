/* What the rules about failing work have in common. */
#pragma once

#include "rules/rule.h"

#define CHECK_WHAT_THEY_SHARE "check what they share: a database, a service or a release"

/* Chance gives this about once in 500, and a false recovery lasts only until the next failure. */
#define RECOVERY_EVIDENCE 6.2

/* Whether attempts, oldest first, have lately succeeded too often for their trouble to be going on.
 */
bool is_recovering(const Attempt *const *tries, size_t count, Instant now);
/* Lowers the draft to info, and returns the words that its evidence starts with. */
const char *note_recovery(FindingDraft *draft, bool recovering);
void advise_fix_or_pause(const RuleContext *context, FindingDraft *draft);
void name_latest_failures(FindingDraft *draft, const ActorNotes *notes);

/* Of the jobs that ran to their end, those that failed. */
StepMeasure share_of_failures;

/* How many of a series' finished jobs are of interest. */
typedef double JobCounter(const Series *series, const Totals *totals);
/* Those that failed for good in a run, so not by expiring or crashing. */
JobCounter count_failed_runs;

typedef struct {
    JobCount jobs;
    double retries;
    double interrupted;
    Instant last_at;
    const char *error_class; /* of the last */
    /* The question. */
    const Builder *builder;
    Instant from;
    JobCounter *count_of;
    FindingDraft *draft;
} FailedJobs;

/* Of the context's actor, from its baseline. The draft gets the ids of a few. */
FailedJobs failed_jobs_since(const RuleContext *context, Instant from, JobCounter *count_of,
                             FindingDraft *draft);

/* Conditions for explanations. */
bool fails_by_crashing(const Builder *builder, const FindingRow *cause,
                       const FindingRow *actor_effect);

bool fires_are_the_failures(const Builder *builder, const FindingRow *cause,
                            const FindingRow *effect);

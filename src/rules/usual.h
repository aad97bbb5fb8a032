/* Whether something is beyond what the baselines show to be usual. */
#pragma once

#include "rules/rule.h"

/* A measure of an actor's finished jobs, against its own past. */
typedef struct {
    bool is_unusual;
    Instant since; /* when it rose, or none */
    Point after;   /* what was measured since then */
    Point hour;    /* and in the last hour */
    double usual;  /* its level before, or at this hour on earlier days if that is higher */
} Deviation;

Point finished_rate(const BaselineStep *step);
Deviation deviation_of(const Builder *builder, const Baseline *baseline, SeriesKind kind,
                       StepMeasure *measure);
/* The sum of a measure over the steps that overlap [from, to). */
Point measure_between(const Baseline *baseline, StepMeasure *measure, Instant from, Instant to);

/* Whether the queue's jobs wait this long at this time on most days, and then catch up. The age is
 * that of a bulk that is being worked off, or NAN for any other backlog. */
bool wait_is_usual(const Builder *builder, const char *queue, double wait_s, double bulk_age_s);
/* Whether the queue's jobs wait this long for a worker to start, after it has been idle. */
bool cold_start_is_usual(const Builder *builder, const char *queue, double wait_s);
/* Whether the actor's recent attempts fail no more than those of its successful jobs always do. */
bool retries_are_usual(const RuleContext *context);
/* Whether the actor has been slower than usual since about that instant, which may be none. */
bool slowed_at_about(const Baseline *baseline, Instant at);

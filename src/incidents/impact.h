/* What an incident did to its jobs, and what changed around it, from those jobs' own times. */
#pragma once

#include "analysis/changes.h"
#include "incidents/news.h"
#include "model/incident.h"
#include "model/policy.h"

/* What some jobs have in common. */
typedef struct {
    const char *queue;
    const char *actor;
    const char *tenant;      /* or NULL */
    const char *error_class; /* of a failure, or NULL */
    bool has_succeeded;
    bool has_failed;
    bool is_lost;
    bool is_retried; /* or waits for a retry */
} JobLabels;

/* Each is none if it has not happened. */
typedef struct {
    Instant arrived_at; /* when it first came due, or if a retry has hidden that, was created */
    Instant due_at;
    Instant started_at;
    Instant finished_at;
    EarlierWait earlier_wait;
} JobTimes;

typedef struct Impact Impact;

/* It borrows both. Only the jobs of that span, which ends now, are counted. */
Impact *impact_new(IncidentRow *incident, const Policy *policy, Span counted);
/* Whether jobs that finished in this bucket may matter. */
bool impact_needs(const Impact *impact, const Bucket *bucket);
/* Ignores jobs that are not the incident's. Each job must be given once at most. */
void impact_add(Impact *impact, const JobLabels *labels, const JobTimes *jobs, size_t count);
/* Writes the counts, charts and changes into the incident. The present tells when workers came. */
void impact_write(const Impact *impact, const FirstSeen *names, const Snapshot *present,
                  Arena *arena);
void impact_free(Impact *impact);

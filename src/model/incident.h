/* The incidents of a span. They are read on demand, into a snapshot of their own. */
#pragma once

#include "model/job_filter.h"
#include "model/policy.h"
#include "model/snapshot.h"
#include "model/span.h"

/* Something that the ledger shows at an instant. */
typedef struct {
    Instant at;
    const char *text;
} DatedFact;

typedef enum { CHART_DUE, CHART_ARRIVED, CHART_SUCCEEDED, CHART_FAILED, CHART_COUNT } IncidentChart;

typedef struct {
    Row row;
#include "model/fields/incident.def"
    double jobs_crashed;     /* or abandoned: those that count both as failed and as lost */
    bool may_be_older;       /* than its began_at, as it reaches back past what was read */
    const char *finding_key; /* of its cause, at the worst moment */
    const DatedFact *facts;  /* oldest first */
    size_t fact_count;
    Span charted;
    Trend charts[CHART_COUNT]; /* the peak or the count of each step; empty if unknown */
    Texts explanations;        /* what set its jobs apart; only for a report */
} IncidentRow;

/* One queue over a report's span. */
typedef struct {
    const char *name;
    Objective objective;
    double jobs;
    double late;
    double workers; /* that serve it now */
    double workers_enough;
    double attainment_with_enough;
    const char *why_unsized; /* or NULL */
} QueueReview;

/* What belongs to the list as a whole. */
typedef struct Review {
    Span span;
    Texts notes; /* what may be missing from it */
    Texts news;  /* what differs from the span before; only for a report */
    struct {
        const QueueReview *items;
        size_t count;
    } queues; /* likewise */
} Review;

typedef struct {
    SpanChoice span;
    Window window;
    Scope scope; /* of a report's news; it must outlive the source */
    bool is_report;
} IncidentQuery;

/* An open one ends at the instant of its list. */
Span incident_span(const IncidentRow *incident);
/* The same, but an open one's ends at whatever is now. */
SpanChoice incident_span_choice(const IncidentRow *incident);
bool incident_has_job(const IncidentRow *incident, const char *queue, const char *actor);
/* Selects its jobs, or for one with both queues and actors, those of its queues. */
JobFilter incident_filter(const IncidentRow *incident, Arena *arena);

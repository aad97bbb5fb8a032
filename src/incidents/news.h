/* What is new: against all that the history holds, and against the span before. */
#pragma once

#include "history/history.h"
#include "model/incident.h"

/* Each instant is the end of the first bucket that has such a job. */
typedef struct {
    Instant first_job_by; /* infinity if there is none */
    Map actors;           /* an Instant by name */
    Map error_classes;
} FirstSeen;

FirstSeen first_seen_in(const History *history);
void first_seen_free(FirstSeen *names);

/* Sentences on load, actors, error classes and run times. The history must hold both spans. */
Texts news_of_span(const History *history, Span span, Scope scope, Arena *arena);

#include "model/incident.h"

#include <math.h>

Span incident_span(const IncidentRow *incident)
{
    return (Span){incident->began_at, incident->began_at + llround(incident->lasted_s * SECOND)};
}

SpanChoice incident_span_choice(const IncidentRow *incident)
{
    Span span = incident_span(incident);
    span.from = MAX(span.from, span.to - (LONGEST_SPAN_DAYS - 1) * DAY);
    span.to++; /* an incident holds its end */
    SpanChoice choice = span_choice_of(span);
    choice.has_to = incident->open == FLAG_NO;
    return choice;
}

bool incident_has_job(const IncidentRow *incident, const char *queue, const char *actor)
{
    return texts_contain(incident->queues, queue) || texts_contain(incident->actors, actor);
}

JobFilter incident_filter(const IncidentRow *incident, Arena *arena)
{
    JobFilter filter = {0};
    JobCondition condition = {ATTRIBUTE_QUEUE, incident->queues, .is_literal = true};
    if (incident->queues.count == 0)
        condition = (JobCondition){ATTRIBUTE_ACTOR, incident->actors, .is_literal = true};
    if (condition.patterns.count > 0)
        job_filter_add(&filter, condition, arena);
    return filter;
}

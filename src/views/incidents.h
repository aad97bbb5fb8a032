/* What the screen and the report say of incidents. */
#pragma once

#include "model/incident.h"
#include "model/job.h"
#include "views/panel.h"

/* It holds for every list. */
extern const char *const what_the_past_lacks;

/* "120 jobs late, 3 failed, at most 85 due at once" */
void describe_harm(Buffer *out, const IncidentRow *incident);
/* "acme, globex and 3 more", of so many in all. */
void describe_names(Buffer *out, Texts names, double count);
/* Its jobs in its span: the late ones first, or else the failed ones, or else the longest runs. */
JobQuery jobs_of_incident(const IncidentRow *incident, Arena *arena);
/* A new reference to the snapshot, with events for the listed incidents that it did not watch. */
Snapshot *with_incident_events(Snapshot *snapshot, const Snapshot *list);

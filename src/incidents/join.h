/* Joins the findings of one cause into one incident. */
#pragma once

#include "incidents/search.h"
#include "model/incident.h"

/* Past this many, the gravest and longest are kept. */
enum { MOST_INCIDENTS = 100 };

/* Fills the snapshot's table of incidents, oldest first. Their counts are left unknown. */
void incidents_join(const IncidentSearch *search, Snapshot *snapshot);
/* Keeps the incident's facts in order of time. The text must be in the arena. */
void incident_add_fact(IncidentRow *incident, Instant at, const char *text, Arena *arena);

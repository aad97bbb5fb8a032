/* From an incident to its worst moment and its jobs, and back. */
#pragma once

#include "ui/board.h"

/* Goes to the incident's worst moment, and opens its finding there. */
void incident_visit(Board *board, const IncidentRow *incident);
/* Leaves a page of such a visit, and with the last one the past too. */
void incident_step_back(Board *board);
/* Returns false if neither the cursor nor the page is on an incident. */
bool open_incident_jobs(Board *board);

ActionHandler seek_incident;

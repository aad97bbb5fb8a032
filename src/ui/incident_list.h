/* The board's one list of incidents, which their page and the timeline share. */
#pragma once

#include "ui/board.h"

/* Asks for the list unless the board has a recent one of its span. For a page's settle. */
void incidents_want(Board *board, Page *page);
/* Call after each update. It takes in the source's answer, and saves a report that was asked for.
 */
void incidents_adopt(Board *board);
/* The jobs of the incident that is picked, or that the page is of. Without one it has no span. */
JobQuery board_incident_jobs(Board *board, Pick pick, Arena *arena);

ActionHandler save_incident_report;

/* One connection and its budget of server time, which the pollers of several schemas use in turn.
 */
#pragma once

#include <stdbool.h>

#include "ledger/shared_link.h"

typedef struct Line Line;

Line *line_new(void);
/* After its pollers have stopped. */
void line_free(Line *line);

/* For the pollers. The link may be used only during a turn, and turns go in the order of asking. */
Link *line_link(const Line *line);
void line_begin_turn(Line *line);
/* Only if nobody has a turn. */
bool line_try_turn(Line *line);
void line_end_turn(Line *line);

/* What one refresh of each of its pollers costs, in all. */
typedef struct {
    int pollers;
    double cost_s;
} Load;

/* Returns the new load. */
Load line_add_load(Line *line, Load change);

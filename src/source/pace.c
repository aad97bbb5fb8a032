#include "source/pace.h"

#include "base/memory.h"

#define BUSY_SHARE 0.25
#define FIRST_BACKOFF_S 0.25
#define LONGEST_BACKOFF_S 3.0
#define SHORTEST_BUDGET_S 0.3
#define LONGEST_BUDGET_S 2.0
#define BELIEVED_COST_S 2.0

void pace_note_success(Pace *pace, double busy_s)
{
    /* One stall is not yet a slow server, and must not hold back the recovery from it. */
    pace->cost_s = MIN(busy_s, MAX(BELIEVED_COST_S, 3 * pace->cost_s));
    pace->backoff_s = 0;
}

void pace_note_failure(Pace *pace)
{
    pace->backoff_s = CLAMP(2 * pace->backoff_s, FIRST_BACKOFF_S, LONGEST_BACKOFF_S);
}

double pace_interval(const Pace *pace, double wished_s)
{
    return MAX(wished_s, pace->cost_s / BUSY_SHARE);
}

double pace_history_budget(double wished_s)
{
    return CLAMP(wished_s * BUSY_SHARE / 2, SHORTEST_BUDGET_S, LONGEST_BUDGET_S);
}

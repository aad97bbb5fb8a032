#include "source/pace.h"

#include <string.h>

#include "base/memory.h"

#define BUSY_SHARE 0.25
/* The cost omits the slowest refresh of eight, which then has room to take thrice the usual. */
#define PLANNED_SHARE 0.2
#define FIRST_BACKOFF_S 0.25
#define LONGEST_BACKOFF_S 3.0
#define SHORTEST_BUDGET_S 0.3
#define LONGEST_BUDGET_S 2.0

void pace_note_success(Pace *pace, double busy_s)
{
    memmove(pace->costs_s + 1, pace->costs_s, (PACE_MEMORY - 1) * sizeof busy_s);
    pace->costs_s[0] = busy_s;
    pace->backoff_s = 0;
}

void pace_note_failure(Pace *pace)
{
    pace->backoff_s = CLAMP(2 * pace->backoff_s, FIRST_BACKOFF_S, LONGEST_BACKOFF_S);
}

/* The median of three follows a lasting change at once. The mean sees stalls that keep coming. */
double pace_cost(const Pace *pace)
{
    const double *costs = pace->costs_s;
    double sum = 0;
    double largest = 0;
    for (int i = 0; i < PACE_MEMORY; i++) {
        sum += costs[i];
        largest = MAX(largest, costs[i]);
    }
    double median = CLAMP(costs[0], MIN(costs[1], costs[2]), MAX(costs[1], costs[2]));
    return MAX(median, (sum - largest) / (PACE_MEMORY - 1));
}

double pace_interval(double cost_s, double requested_s)
{
    return MAX(requested_s, cost_s / PLANNED_SHARE);
}

double pace_history_budget(double requested_s)
{
    return CLAMP(requested_s * BUSY_SHARE / 2, SHORTEST_BUDGET_S, LONGEST_BUDGET_S);
}

double pace_rest(double busy_s, double cost_s, double requested_s)
{
    return busy_s / (BUSY_SHARE - cost_s / pace_interval(cost_s, requested_s)) - busy_s;
}

/* When to refresh next, so that the server has at least three quarters of the time to itself. */
#pragma once

enum { PACE_MEMORY = 8 };

/* Zeroed is fresh. */
typedef struct {
    double costs_s[PACE_MEMORY]; /* of the last refreshes, newest first */
    double backoff_s;
} Pace;

void pace_note_success(Pace *pace, double busy_s);
void pace_note_failure(Pace *pace);
/* What a refresh usually costs the server. One stall does not move it. */
double pace_cost(const Pace *pace);
/* From the start of one refresh to the start of the next, for a connection whose refreshes cost so
 * much. */
double pace_interval(double cost_s, double requested_s);
/* How long one refresh may spend on history that is not urgent. */
double pace_history_budget(double requested_s);
/* How long to rest after part of a long read, which gets the time that refreshes leave it. */
double pace_rest(double busy_s, double cost_s, double requested_s);

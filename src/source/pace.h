/* When to refresh next, so that the server has at least three quarters of the time to itself. */
#pragma once

/* Zeroed is fresh. */
typedef struct {
    double cost_s;
    double backoff_s;
} Pace;

void pace_note_success(Pace *pace, double busy_s);
void pace_note_failure(Pace *pace);
/* From the start of one refresh to the start of the next. */
double pace_interval(const Pace *pace, double wished_s);
/* How long one refresh may spend on history that is not urgent. */
double pace_history_budget(double wished_s);

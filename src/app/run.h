/* Joins the sources that the settings name to whoever consumes their snapshots. */
#pragma once

#include "app/settings.h"

/* Returns the exit status, with the cause of a failure in the error. */
int run(const Plan *plan, Buffer *error);
/* If a signal ended the run, dies of it, so that the parent learns the cause. */
void run_finish(const Settings *settings);
/* Says why the program failed, in the place where this mode's reader will look. */
void announce_failure(const Settings *settings, const Buffer *error);

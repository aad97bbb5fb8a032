/* Joins the sources that the settings name to whoever consumes their snapshots. */
#pragma once

#include "app/settings.h"

/* Returns the exit status, with the cause of a failure in the error. */
int run(const Settings *settings, Buffer *error);
/* Says why the program failed, in the place where this mode's reader will look. */
void announce_failure(const Settings *settings, const Buffer *error);

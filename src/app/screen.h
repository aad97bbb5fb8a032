/* The dashboard as a client of the event loop. */
#pragma once

#include "app/loop.h"
#include "app/settings.h"

/* Returns the exit status. The terminal is then as it was. */
int show_dashboard(const Settings *settings, Sources *sources, Buffer *error);

/* --once, --batch and --check as a client of the event loop. */
#pragma once

#include "app/loop.h"

/* Returns the exit status, with the cause of a failure in the error. */
int print_live(const Settings *settings, Sources *sources, Buffer *error);

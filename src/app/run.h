/* The run modes. Each returns the exit status, with the cause of a failure in the error. */
#pragma once

#include "app/settings.h"
#include "record/recording.h"
#include "source/poller.h"

int run(const Settings *settings, Buffer *error);

/* --once, --batch and --check. */
int print_live(const Settings *settings, PollerSettings *poller, Buffer *error);
int print_recording(const Settings *settings, Recording *recording, Buffer *error);

/* Stops the feed. If it is stuck on a frozen server, the program ends here with that status. */
int finish_feed(Feed *feed, int status, const Settings *settings, const Buffer *error);
/* Says why the program failed, in the place where this mode's reader will look. */
void announce_failure(const Settings *settings, const Buffer *error);

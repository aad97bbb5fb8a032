/* --replay: where in a recording to begin, and printing from it. */
#pragma once

#include "app/settings.h"
#include "record/recording.h"

/* Close the recording whatever this returns. */
bool replay_open(const Settings *settings, Recording *recording, Buffer *error);
/* Returns the exit status. */
int replay_print(const Settings *settings, Recording *recording, Buffer *error);

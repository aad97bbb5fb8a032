/* --once, --batch and --check. Each returns the exit status, with a failure's cause in the error.
 */
#pragma once

#include "app/loop.h"
#include "app/settings.h"
#include "record/recording.h"

int print_live(const Settings *settings, Sources *sources, Buffer *error);
int print_recording(const Settings *settings, Recording *recording, Buffer *error);

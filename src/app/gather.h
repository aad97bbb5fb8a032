/* Stacks the settings: [defaults], TaskQ's variables, the profile, the command line. */
#pragma once

#include "app/settings.h"

/* Also wipes whatever may be a password from the arguments. Sets check even if it fails. */
bool settings_gather(Settings *settings, int argc, char **argv, Buffer *error);

/* Settles the options that choose jobs: --from, --to, --where, --by and --explain. */
#pragma once

#include "app/settings.h"

/* Chooses the view that they imply, and refuses those that would have no effect. */
bool settle_exploration(Settings *settings, bool view_was_given, Buffer *error);

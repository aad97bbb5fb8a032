/* Reads the options that choose jobs: --from, --to, --where, --by and --explain. */
#pragma once

#include "app/options.h"

OptionSetter set_from, set_to, add_where, set_by, set_explain;

/* Chooses the view that they imply, and refuses those that would have no effect. */
bool settle_exploration(Settings *settings, bool view_was_given, Buffer *error);

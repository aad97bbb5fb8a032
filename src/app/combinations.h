/* What options mean together: which cannot be combined, and which imply others. */
#pragma once

#include "app/options.h"

/* The choices are the command line's. */
bool settle_combination(Settings *settings, const Choices *given, bool has_several_profiles,
                        Buffer *error);

/* Reads the options that choose jobs: --from, --to, --where and --by. */
#pragma once

#include "app/options.h"

OptionSetter set_from, set_to, add_where, set_by;

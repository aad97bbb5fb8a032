/* The ways to check an option's value and put it in the settings. */
#pragma once

#include "app/options.h"

OptionSetter set_switch, set_text, add_text, set_size, set_number, set_row_limit, set_connection,
    set_schema, set_theme, set_choice, set_at, set_job, add_what_if, set_serve;

/* The ways to check an option's value and put it in the settings. */
#pragma once

#include "app/options.h"

OptionSetter set_switch, set_text, add_text, set_size, set_number, set_row_limit, set_objective,
    set_connection, set_schema, set_theme, set_window, set_format, set_view, set_explain,
    set_moment, add_where, set_by, set_job, add_what_if, set_serve;

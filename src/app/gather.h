/* Stacks the settings: [defaults], TaskQ's variables, the profile, the command line. */
#pragma once

#include "app/settings.h"

/*
 * Also wipes whatever may be a password from the arguments. Even if it fails, the plan has a first
 * fleet whose check is set. Free it with plan_free.
 */
bool plan_gather(Plan *plan, int argc, char **argv, Buffer *error);

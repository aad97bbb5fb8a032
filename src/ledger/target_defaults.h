/* Reconciles a target with what libpq would add to it from the environment and a service file. */
#pragma once

#include "ledger/target.h"

/*
 * Withholds a password that was given for another server, and bounds the wait for a connection
 * unless the user has. Call it after the last layer of settings, and before any thread starts.
 */
void target_complete(Target *target, double timeout_s);

/* --serve as a client of the event loop. It answers from memory, and never asks a source. */
#pragma once

#include "app/loop.h"

/* Runs until a signal. Returns the exit status, with the cause of a failure in the error. */
int serve(const Settings *settings, Sources *sources, Buffer *error);

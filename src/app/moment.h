/* Reads the TIME of --at, --from and --to. */
#pragma once

#include "base/buffer.h"
#include "model/span.h"

/* ISO 8601, a time of day, or a span before now such as -1h30m. Without an offset it is UTC. */
bool moment_parse(const char *text, Moment *moment, Buffer *error);

#pragma once

#include "base/buffer.h"

/* On failure, or when a signal asks the program to end, returns false with errno set. */
bool write_all(int descriptor, const Buffer *bytes);

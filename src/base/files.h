/* Writing files. */
#pragma once

#include "base/buffer.h"

/* What we write names hosts, queues and jobs. */
enum { PRIVATE_FILE_MODE = 0600 };

/* On failure, or when a signal asks the program to end, returns false with errno set. */
bool write_all(int descriptor, const Buffer *bytes);

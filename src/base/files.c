#include "base/files.h"

#include <errno.h>
#include <unistd.h>

#include "base/signals.h"

bool write_all(int descriptor, const Buffer *bytes)
{
    for (size_t done = 0; done < bytes->size;) {
        ssize_t written = write(descriptor, bytes->bytes + done, bytes->size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(written, 0);
        if (done < bytes->size && signals_ending()) {
            errno = EINTR;
            return false;
        }
    }
    return true;
}

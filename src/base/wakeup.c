#include "base/wakeup.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool wakeup_open(Wakeup *wakeup)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        fcntl(ends[i], F_SETFL, O_NONBLOCK);
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    }
    *wakeup = (Wakeup){.readable = ends[0], .writable = ends[1]};
    return true;
}

void wakeup_send(const Wakeup *wakeup)
{
    int saved = errno;
    ssize_t written = write(wakeup->writable, "", 1);
    (void)written; /* a full pipe wakes its reader just as well */
    errno = saved;
}

void wakeup_drain(const Wakeup *wakeup)
{
    char bytes[256];
    while (read(wakeup->readable, bytes, sizeof bytes) > 0) {
    }
}

void wakeup_close(const Wakeup *wakeup)
{
    close(wakeup->readable);
    close(wakeup->writable);
}

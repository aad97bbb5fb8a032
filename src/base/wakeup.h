/* A pipe by which a thread or a signal handler wakes a poll(). */
#pragma once

#include <stdbool.h>

typedef struct {
    int readable;
    int writable;
} Wakeup;

bool wakeup_open(Wakeup *wakeup);
/* Safe in a signal handler, and never blocks. */
void wakeup_send(const Wakeup *wakeup);
void wakeup_drain(const Wakeup *wakeup);
void wakeup_close(const Wakeup *wakeup);

/* One connection and its budget of server time, which several schemas' pollers use in turn. */
#pragma once

#include <stdbool.h>

#include "ledger/shared_link.h"

typedef struct SharedConnection SharedConnection;

SharedConnection *shared_connection_new(void);
/* Call it after its pollers have stopped. */
void shared_connection_free(SharedConnection *connection);

/* The link may be used only by the poller that holds the lock. */
Link *shared_connection_link(const SharedConnection *connection);
/* Pollers get the lock in the order in which they asked for it. */
void shared_connection_lock(SharedConnection *connection);
bool shared_connection_try_lock(SharedConnection *connection);
void shared_connection_unlock(SharedConnection *connection);

/* What one refresh of each of its pollers costs, in all. */
typedef struct {
    int pollers;
    double cost_s;
} Load;

/* Returns the new load. */
Load shared_connection_add_load(SharedConnection *connection, Load change);

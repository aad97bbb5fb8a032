/* The one event loop. It waits on any number of sources for a screen, a printer or a server. */
#pragma once

#include "app/sources.h"

/* In place of an exit status: the loop is not to end yet. */
enum { GO_ON = -1 };

/* What wakes a client besides the sources and signals. */
typedef struct {
    int descriptor; /* or -1 */
    short events;
    double deadline; /* monotonic */
} Alarm;

/* Whoever consumes the snapshots. A step returns an exit status, or GO_ON. */
typedef struct {
    /* Starts the feed of a source that was added. */
    void (*start)(void *client, const FleetSource *source);
    /* Before each sleep. */
    int (*prepare)(void *client, Alarm *alarm);
    /* After each sleep, and before new states: keys were aimed at the rows that are on screen. */
    int (*wake)(void *client, bool is_ready);
    /* The source has a new state. */
    int (*take_state)(void *client, size_t source);
} ClientSteps;

/* Starts the sources, and leaves stopping them to the caller. GO_ON means that it was cut short. */
int loop_run(Sources *sources, const ClientSteps *steps, void *client);

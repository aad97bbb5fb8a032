/* The one event loop. It waits on any number of sources for a screen, a printer or a server. */
#pragma once

#include "app/sources.h"

/* In place of an exit status: the loop is not to end yet. */
enum { GO_ON = -1 };

/* What wakes a client besides news and signals. */
typedef struct {
    int descriptor; /* or -1 */
    short events;
    double deadline; /* monotonic */
} Alarm;

/* Whoever consumes the snapshots. Each step returns an exit status, or GO_ON. */
typedef struct {
    /* Returns the source's running feed, or NULL. */
    Feed *(*start)(void *client, const FleetSource *source, Buffer *error);
    /* Before each sleep. */
    int (*prepare)(void *client, Alarm *alarm);
    /* After each sleep, and before the news: keys were aimed at the rows that are on screen. */
    int (*wake)(void *client, bool is_ready);
    /* The source has them by now. */
    int (*take_state)(void *client, size_t source);
} ClientSteps;

/* Starts the sources, and leaves stopping them to the caller. GO_ON means that it was cut short. */
int loop_run(Sources *sources, const ClientSteps *steps, void *client, Buffer *error);

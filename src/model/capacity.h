/* The words of the forecast: what limits a queue, where it is heading, and what could change. */
#pragma once

#include "base/buffer.h"

typedef enum {
    LIMIT_UNKNOWN,
    LIMIT_NONE,
    LIMIT_WORKERS,
    LIMIT_ACTOR_CAP,
    LIMIT_QUEUE_CAP,
    LIMIT_RATE_LIMIT,
    LIMIT_RESERVATION,
    LIMIT_IDENTITY,
    LIMIT_NO_WORKER,
    LIMIT_PAUSED,
    LIMIT_COUNT
} Limit;

typedef enum {
    OUTLOOK_UNKNOWN,
    OUTLOOK_CLEAR,
    OUTLOOK_DRAINING,
    OUTLOOK_STEADY,
    OUTLOOK_GROWING,
    OUTLOOK_STUCK,
    OUTLOOK_COUNT
} Outlook;

typedef enum { CHANGE_WORKERS, CHANGE_CAP, CHANGE_QUEUE_CAP, CHANGE_ARRIVALS, CHANGE_COUNT } Change;

extern const char *const limit_names[LIMIT_COUNT];
extern const char *const outlook_names[OUTLOOK_COUNT];
extern const char *const change_names[CHANGE_COUNT];

/* Rows hold the names, as a recording does. One that this release lacks is unknown. */
Limit limit_named(const char *name);
Outlook outlook_named(const char *name);

/* One change, and a second if the first alone would meet another limit. */
typedef struct {
    const char *change; /* NULL if there is no remedy */
    const char *subject;
    double from;
    double to;
    double clears_in_s;
    const char *command;
    const char *trap; /* what can go wrong with the command, or NULL */
    const char *then_change;
    const char *then_subject;
    double then_to;
} Remedy;

/* As if a queue's workers, an actor's cap or a queue's cap were this many, or a queue's
 * arrivals this many times as many. */
typedef struct {
    Change change;
    const char *subject;
    double to;
} WhatIf;

/* Of two about the same thing, the later holds. */
typedef ARRAY(WhatIf) WhatIfs;

/* Adds it to a list, as --what-if takes it. */
void what_if_describe(Buffer *out, const WhatIf *what_if);

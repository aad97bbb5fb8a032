/* The jobs that are pending or scheduled, in groups that are alike. */
#pragma once

#include "model/window.h"

/* Schedules and workers go by the server's 64-bit hash of their id. */
typedef struct {
    Instant created_at;
    int64_t schedule;
} Fire;

/* As the row sets count them. A pending job whose time lies ahead is neither due nor armed. */
typedef enum { WAITING_DUE, WAITING_ARMED, WAITING_LATER } WaitingState;

/* What has happened to a job before, or holds it now. waiting.sql uses these numbers. */
typedef enum {
    DELAY_NONE,
    DELAY_BLOCKED, /* a workflow's step, which no worker can claim yet */
    DELAY_RETRY,   /* sleeps after a failed attempt; never a due job */
    DELAY_SNOOZE,
    DELAY_RATE_LIMIT,
    DELAY_RESERVATION,
    DELAY_COUNT
} Delay;

static inline bool delay_is_throttle(Delay delay)
{
    return delay == DELAY_RATE_LIMIT || delay == DELAY_RESERVATION;
}

/* Groups part at each step of the timeline, and at each fine step of the recent span. */
#define FINE_STEP (5 * SECOND)
#define COARSE_STEP RECENT_SPAN
enum { FINE_STEPS = RECENT_SPAN / FINE_STEP, COARSE_STEPS = HOUR / COARSE_STEP };

typedef struct {
    const char *queue;
    const char *actor;
    WaitingState state;
    Delay delay;
    const char *bucket; /* of a rate limit or a reservation, if the ledger names it */
    bool routed;
    bool has_identity;
    bool identity_is_running;
    double count;
    Instant first_scheduled_at;
    Instant last_scheduled_at;
    Instant first_created_at;
    bool is_fire;
    Fire fire; /* one of them; the others lie on the same side of each window's bounds */
} WaitingGroup;

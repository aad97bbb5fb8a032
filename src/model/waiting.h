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

/* What has happened to a job before, or holds it now. waiting_groups.sql uses these numbers. */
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
    bool is_step; /* of a workflow */
    double count;
    /* A step that a join released is due from then, though the ledger keeps an older time. This is
     * how much later than the ledger's its first_scheduled_at is. */
    int64_t blocked_for;
    Instant first_scheduled_at;
    Instant last_scheduled_at;
    Instant first_created_at;
    Instant last_created_at;
    double priority;            /* the highest */
    const char *error_class;    /* of jobs that sleep after a failed attempt */
    double most_tries;          /* the attempts or snoozes of the job that has had most */
    const char *most_tried_job; /* NULL if none has had any */
    bool is_fire;
    Fire fire; /* one of them; the others lie on the same side of each window's bounds */
} WaitingGroup;

/* A workflow's run that has not ended, with joins that no open step could release. */
typedef struct {
    const char *queue;
    const char *actor;
    const char *job_id; /* of one of the joins */
    double joins;
    Instant created_at;
    Instant last_step_at; /* when the last of its steps ended; none if the ledger names none */
} StalledRun;

/* Each run that is followed costs the server a search, so only the oldest are. */
enum { MOST_FOLLOWED_RUNS = 200 };

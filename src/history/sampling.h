/*
 * Which of the past is read for baselines. Reading every job of 8 days would hurt a large database.
 * So the samples are read first: the last hour, two hours around this time on each earlier day, and
 * for the sake of a young ledger the hours that began 2, 4, 8 and 16 hours before this one.
 * They are enough for a busy actor. The time between them is read only for the other actors.
 * Whether an actor is busy depends on its own jobs alone.
 */
#pragma once

#include "history/history.h"

/* A week and a day hold the same hour of the same weekday, and two runs of a weekly job. */
enum { BASELINE_DAYS = 8 };
#define BASELINE_SPAN (BASELINE_DAYS * DAY + HOUR)
/* This holds a run of a monthly job. */
#define LONG_BASELINE_SPAN (31 * DAY)
/* A day's sample covers at least this much on each side of the present time of day. */
#define SAMPLE_MARGIN (30 * MINUTE)

/* The oldest instant that baselines cover. */
Instant sampling_reach(const History *history);
bool sampling_includes(const History *history, const Bucket *bucket);
bool sampling_is_busy(const History *history, const char *actor);
/* What baselines need of a bucket of jobs. */
Detail sampling_detail(const History *history, const Bucket *bucket);
/* Decides which actors are busy, once the samples are read. No slice may be under way. */
void sampling_update(History *history, const Facts *facts);
/* In the arena. */
Texts sampling_omitted_actors(const History *history, Arena *arena);
void sampling_free(Sampling *sampling);

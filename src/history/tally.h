/* The history's one question: the totals of the jobs that finished from A to B. */
#pragma once

#include "history/history.h"

/* What tells groups apart, and which distributions they get. With no BY_ there is one group. */
typedef enum {
    BY_QUEUE = 1 << 0,
    BY_ACTOR = 1 << 1,
    BY_SEGMENT = 1 << 2,
    BY_ERROR = 1 << 3,
    WITH_WAITS = 1 << 4,
    WITH_RUNS = 1 << 5,
    WITHOUT_ROOTS = 1 << 6, /* of workflows, which the row sets count and verdicts do not */
} TallyOption;

/* Past this many pairs of queue and actor, the smallest of each queue are summed as one actor. */
enum { MAX_PAIRS = 10 * 1000 };
#define OTHER_ACTORS "(other actors)"

typedef struct {
    Series series; /* a name that does not tell groups apart is "" */
    Totals totals;
} Group;

typedef struct {
    ARRAY(Group *) groups; /* those with a job */
    bool whole;            /* all of the span has been read; if not, only its end may count */
    bool has_other_actors;
    /* What was counted. A bound moves to the nearer end of its bucket if that cannot be cut. */
    Instant from;
    Instant to;
    Map by_key;
} Tally;

/*
 * The jobs of [from, to); to may be INSTANT_FUTURE. Options are TallyOptions. Most of an answer is
 * remembered, so asking again at each refresh is cheap. The caller frees it.
 */
Tally history_totals(const History *history, Instant from, Instant to, unsigned options);
/* Give "" for a name that does not tell groups apart. NULL if it had no job. */
Totals *tally_find(const Tally *tally, const char *queue, const char *actor);
void tally_free(Tally *tally);

/*
 * A large backlog, remembered from one pass over it, so that later refreshes only count it in the
 * indexes and read what is new. Its totals by queue and by actor, and each queue's oldest job, stay
 * exact. Which of an actor's jobs have left is not known, and the oldest are taken to go first.
 */
#pragma once

#include "base/map.h"
#include "model/facts.h"

/* Zeroed is empty. */
typedef struct {
    Instant cut;                 /* it holds the jobs that were due by then */
    ARRAY(WaitingGroup) settled; /* oldest first */
    Map read_whole;              /* the actors that it leaves out */
    const char *largest_queue;   /* is not counted, since it has what the others leave */
    Arena arena;
    double pass_s; /* that the pass took */
    int uses;
    int passes_to_wait; /* before counting is tried again */
} Stock;

/* What the indexes hold of one name: an actor's waiting jobs, or a queue's pending ones. */
typedef struct {
    double jobs;
    Instant oldest; /* of a queue */
} Margin;

/* A Margin by name. */
typedef struct {
    Map actors;
    Map queues;
} Margins;

/* From facts that hold every waiting job. It stays empty unless they are many. */
void stock_fill(Stock *stock, const Facts *facts, double pass_s);
/*
 * The facts hold the waiting jobs that the stock does not. Adds those of the stock that remain, or
 * returns false if the margins cannot be met by departures alone. It uses the margins up.
 */
bool stock_complete(Stock *stock, Margins *margins, Facts *facts);
/* Empties it once it is old, or if counting failed or saved too little. */
void stock_note_use(Stock *stock, bool has_worked, double seconds);
void stock_free(Stock *stock);

/* The workers that a watcher has seen, also after the ledger has dropped their rows. */
#pragma once

#include "base/map.h"
#include "model/facts.h"

typedef struct {
    const char *id;
    const char *hostname;
    double pid;
    const char *queues; /* in words */
    const char *first_queue;
    Instant started_at;
    Instant left_at; /* or none */
    Instant last_seen_at;
    bool was_overdue;
    bool died;   /* it was swept, and did not delete its own row */
    double jobs; /* that it held when we last saw it */
} KnownWorker;

/* Zeroed is empty. */
typedef struct {
    Map workers; /* by id */
    bool has_begun;
} Roster;

typedef enum { WORKER_JOINED, WORKER_LEFT, WORKER_DIED } Move;
typedef void MoveListener(const KnownWorker *worker, Move move, void *context);

void roster_update(Roster *roster, const Facts *facts, MoveListener *listener, void *context);
const KnownWorker *roster_find(const Roster *roster, const char *id);
void roster_free(Roster *roster);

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
} KnownWorkers;

typedef enum { WORKER_JOINED, WORKER_LEFT, WORKER_DIED } Move;
typedef void MoveListener(const KnownWorker *worker, Move move, void *context);

void known_workers_update(KnownWorkers *known_workers, const Facts *facts, MoveListener *listener,
                          void *context);
const KnownWorker *known_workers_find(const KnownWorkers *known_workers, const char *id);
void known_workers_free(KnownWorkers *known_workers);

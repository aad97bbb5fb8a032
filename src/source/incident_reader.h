/* Makes the list of a span's incidents, one transaction at a time. doc/incidents.md has the method.
 */
#pragma once

#include "incidents/search.h"
#include "ledger/read_impact.h"
#include "source/explorer.h"
#include "source/feed.h"
#include "source/past.h"

typedef enum {
    LISTING_NEW,
    LISTING_LOADS,
    LISTING_JUDGES,
    LISTING_COUNTS,
    LISTING_EXPLAINS,
    LISTING_DONE
} ListingStage;

/* Zeroed is ready for a query. */
typedef struct {
    ListingStage stage;
    uint64_t database;
    Snapshot *present;
    Review review;
    Instant known_from;
    History history; /* of every job since then */
    IncidentSearch search;
    PastReader past;
    size_t most_instants;
    size_t failed_instants;
    Snapshot *list;
    Impacts impacts;
    size_t unread_buckets; /* the oldest so many, for the impacts */
    size_t explained;      /* how many incidents a report has been through */
    double explained_s;
    Explorer *explorer;
    double progress;
} IncidentReader;

/*
 * Reads for a while in the open transaction, whose facts are given, and ends it. While the answer
 * is loading, call it again. Then it has the list, or else the error says why not.
 */
Lookup incidents_read(IncidentReader *reader, const IncidentQuery *query, const Watcher *live,
                      Facts *facts, PastRead read, Buffer *error);
/* Leaves it ready for another query. */
void incident_reader_free(IncidentReader *reader);

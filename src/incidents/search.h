/*
 * Chooses the instants at which the rules should run, and follows their findings from one instant
 * to the next. The caller does the judging.
 */
#pragma once

#include "incidents/suspects.h"
#include "model/snapshot.h"

/* One finding, for as long as it held. */
typedef struct {
    FindingRow finding; /* at its worst; only its names, severity and texts are kept */
    Instant worst_at;
    Span span;
    Span seen; /* the first and last instants at which it was found */
    Sign sign;
    bool is_dated; /* by a suspect, so its start and end need no search */
    bool is_open;  /* the present has it */
    size_t cause;  /* the case that it was folded under, or its own index */
    int64_t reach; /* how far before its start the next look goes */
} Case;

typedef struct {
    Suspect suspect;
    size_t rank;  /* among those of its sign */
    size_t looks; /* how many of its instants have been chosen or passed over */
    bool is_explained;
} Candidate;

typedef struct {
    Span span;
    Instant now;
    Instant known_from; /* where the suspects' history starts */
    ARRAY(Candidate) candidates;
    size_t dropped_candidates;
    ARRAY(Instant) judged;
    ARRAY(Instant) last_failures; /* of actors that were found recovering; still to be judged */
    ARRAY(Case) cases;
    size_t dropped_findings;
    Map paused_since; /* an Instant by queue */
    Arena arena;
} IncidentSearch;

/* The history must outlive it, and end at the present. */
IncidentSearch search_begin(const History *history, const Baselines *baselines, Instant known_from,
                            Span span, const Policy *policy);
/* Takes in the findings of the present, which go first, or of an instant that was asked for. */
void search_note(IncidentSearch *search, const Snapshot *snapshot);
/* The instant to judge next, or none. It is not asked for again, even if it cannot be judged. */
Instant search_next(IncidentSearch *search);
/* How many suspects have not been looked at. */
size_t search_unjudged(const IncidentSearch *search);
void search_free(IncidentSearch *search);

/* Whether they meet, or miss each other by no more than the slack. */
bool spans_meet(Span a, Span b, int64_t slack);

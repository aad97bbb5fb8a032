/* Whatever can be reached by its name: a view, a queue, an actor, a worker, a fleet or a job. */
#pragma once

#include "views/view.h"

typedef enum {
    PLACE_VIEW,
    PLACE_FLEET,
    PLACE_QUEUE,
    PLACE_ACTOR,
    PLACE_WORKER,
    PLACE_JOB,
    PLACE_KIND_COUNT
} PlaceKind;

typedef struct {
    PlaceKind kind;
    const char *name;
    const char *key; /* of its row */
    const View *view;
} Place;

typedef struct {
    ARRAY(Place) list;
    Arena arena;
} Places;

extern const char *const place_kind_names[PLACE_KIND_COUNT];

/* Whole names first, then those that start so, then the rest. Either snapshot may be NULL. */
Places places_matching(const char *text, const Snapshot *snapshot, const Snapshot *fleets);
void places_free(Places *places);

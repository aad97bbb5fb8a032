/* Whatever can be reached by its name: a view, queue, actor, worker, fleet, job, tenant or tag. */
#pragma once

#include "views/view.h"

typedef enum {
    PLACE_VIEW,
    PLACE_FLEET,
    PLACE_QUEUE,
    PLACE_ACTOR,
    PLACE_WORKER,
    PLACE_JOB,
    PLACE_TENANT,
    PLACE_TAG,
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
/* Only the ledger knows its tenants and tags, so any text may be one. */
void places_add_searches(Places *places, const char *text);
void places_free(Places *places);

/* The fleets that a run watches, each with a source of snapshots. */
#pragma once

#include "app/settings.h"
#include "base/map.h"
#include "source/poller.h"

/* For one pattern. Each has a thread, and systemd allows a service 4,915 by default. */
enum { MAX_SCHEMAS = 2000 };

typedef struct FleetSource {
    char name[128]; /* its profile's, its schema's or both */
    const Settings *settings;
    PollerSettings poller;
    Feed *feed;
    SourceState state; /* the latest */
    bool is_excess;    /* it stands for the schemas past MAX_SCHEMAS, which nobody reads */

    /* Only in the source that lists a pattern's schemas. */
    unsigned listings_seen;
    Map siblings; /* a FleetSource pointer for each other schema that has matched */
    struct FleetSource *excess;
} FleetSource;

/* Sources are only ever added, and never move. One whose schema is dropped keeps its place. */
typedef struct {
    ARRAY(FleetSource *) list;
    FeedGroup feeds;
    bool has_several_profiles;
} Sources;

/* They must be zeroed. */
bool sources_open(Sources *sources, Buffer *error);
/* The recorder may be NULL. */
void sources_add_live(Sources *sources, const Plan *plan, Recorder *recorder);
void sources_add_replay(Sources *sources, const Settings *settings, FeedSource *run, void *context);
/* Also adds a source for each further schema that it has listed. */
void sources_take_state(Sources *sources, size_t index);
/* NULL if it is the only one, so that a script's output names no fleet. */
const char *sources_name_of(const Sources *sources, size_t index);
/* Returns false if one is stuck. It then still uses the settings, so exit at once. */
bool sources_stop(Sources *sources);

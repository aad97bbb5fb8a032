/* The fleets that a run watches, each with a source of snapshots. */
#pragma once

#include "app/settings.h"
#include "source/poller.h"

typedef struct {
    char name[128]; /* its profile's, its schema's or both */
    const Settings *settings;
    FeedSource *run;
    void *context;
    PollerSettings poller;
    size_t schemas_seen; /* of those that its pattern has matched */
    Feed *feed;          /* NULL until it has started */
    SourceState state;   /* the latest */
} FleetSource;

/* Zeroed is empty. Sources are only ever added, and never move. */
typedef struct {
    ARRAY(FleetSource *) list;
    ARRAY(Line *) lines;
    bool has_several_profiles;
} Sources;

/* The recorder may be NULL. */
void sources_add_live(Sources *sources, const Plan *plan, Recorder *recorder);
void sources_add_replay(Sources *sources, const Settings *settings, FeedSource *run, void *context);
/* Also adds a source for each further schema that the news name. */
void sources_take_state(Sources *sources, size_t index);
/* NULL if it is the only one, so that a script's output names no fleet. */
const char *sources_name_of(const Sources *sources, size_t index);
/* Returns false if one is stuck. It then still uses the settings, so exit at once. */
bool sources_stop(Sources *sources);

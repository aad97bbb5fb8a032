/* Where a timeline's curves changed level. It needs no query, so a screen may ask at any time. */
#pragma once

#include "model/timeline.h"

enum { MAX_LEVEL_CHANGES = 3 * CURVE_COUNT };

/* Levels are as timeline_level gives them. */
typedef struct {
    Curve curve;
    size_t step; /* the first at the new level */
    double before;
    double after;
} LevelChange;

typedef struct {
    LevelChange items[MAX_LEVEL_CHANGES];
    size_t count;
} LevelChanges;

/* Each at least doubles or halves a level, lasts, and is far beyond the noise. Oldest first. */
LevelChanges level_changes(const Timeline *timeline, const Track *track);
/* Such as "arrivals x3" or "failures began". */
Label level_change_name(const LevelChange *change);

/*
 * What changed around an instant, against the steps before it: "since 03:02: arrivals as usual, run
 * time 12 times its usual". It starts at a change of level if one came shortly before the instant.
 * False, with nothing added, if there is too little to compare.
 */
bool levels_describe_since(const Timeline *timeline, const Track *track, Instant at, Buffer *out);

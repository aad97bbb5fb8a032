/* What happened when, for a timeline: findings that began, levels that changed, workers that came
 * and went. */
#pragma once

#include "model/snapshot.h"
#include "model/timeline.h"

typedef struct {
    size_t step;
    Label text;
    Severity severity;
} Mark;

typedef ARRAY(Mark) Marks;

/* Of the queue if there is one, or else the actor, or else the fleet. The most telling come first.
 * The snapshot must have a timeline. The list of incidents may be NULL. */
Marks marks_of(const Snapshot *snapshot, const Snapshot *incidents, const char *queue,
               const char *actor);

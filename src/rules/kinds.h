/* The kinds of finding, in the order that breaks ties of severity: causes before consequences. */
#pragma once

#include "model/snapshot.h"

typedef enum {
    KIND_NO_LEADER,
    KIND_UNSERVED,
    KIND_UNCONFIGURED_ACTOR,
    KIND_FAILURE_STORM,
    KIND_STARVED,
    KIND_SATURATED_ACTOR,
    KIND_EXPIRED_LEASE,
    KIND_PROMOTION_STALLED,
    KIND_RUNAWAY_CRON,
    KIND_SLOW_DRAIN,
    KIND_STRAND,
    KIND_CRON_FAILING,
    KIND_CRON_LAG,
    KIND_OVERPROVISIONED,
    KIND_PAUSED_ACTOR,
    KIND_IDLE_WORKER,
    KIND_COUNT
} Kind;

typedef struct {
    const char *name;
    const char *mark;
    TableId subjects;
    Parts needs; /* without all of these the rule is not judged */
    const char *meaning;
} KindInfo;

extern const KindInfo kind_info[KIND_COUNT];

/* NULL for an unknown name, such as one in a later release's recording. */
const KindInfo *kind_named(const char *name);
bool kind_is_judged(const KindInfo *kind, const Snapshot *snapshot);
bool finding_concerns_queue(const FindingRow *finding, const char *queue);

/* The kinds of finding, in the order that breaks ties of severity: causes before consequences. */
#pragma once

#include "insights/snapshot.h"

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

typedef struct {
    size_t by_severity[SEVERITY_COUNT]; /* not counting the muted */
    size_t muted;
    Severity worst;
    bool unknown; /* some data is missing, so the absence of a finding proves nothing */
} Health;

/* Of some or all of the snapshot's findings. */
Health health_of(const Snapshot *snapshot, const Row *const *findings, size_t count);
/* "2 critical, 1 warning, 1 muted", "no findings", "unknown: ..." */
void health_describe(const Health *health, Buffer *out);
/* OK, WARNING, CRITICAL or UNKNOWN */
const char *health_word(const Health *health);

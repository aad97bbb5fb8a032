/* The one verdict on a snapshot that the screen, the wall and every output share. */
#pragma once

#include "base/buffer.h"
#include "model/snapshot.h"

/* Why the absence of a finding proves nothing. */
typedef enum {
    DOUBT_NONE,
    DOUBT_MISSING_DATA,
    DOUBT_STANDBY_BEHIND,
    DOUBT_NO_SUCH_QUEUE,
    DOUBT_NO_SUCH_ACTOR,
    DOUBT_FINDINGS_LEFT_OUT,
} Doubt;

typedef struct {
    size_t by_severity[SEVERITY_COUNT]; /* not counting the muted */
    size_t causes[SEVERITY_COUNT];      /* of those, the ones that no other among them explains */
    size_t muted;
    size_t unjudged; /* cases that a rule could not decide, which keep the status from OK */
    Severity worst;
    const FindingRow *first; /* the cause that leads the list, or NULL */
    Doubt doubt;
    bool is_past; /* so that only some kinds could be judged */
    Scope scope;
} Health;

/* Of the findings that the scope lets through. */
Health health_of(const Snapshot *snapshot, Scope scope);
/* It counts causes: "2 critical, 1 warning, 1 muted", "no findings for queue mail", "findings
 * unknown: ..." */
void health_describe(const Health *health, Buffer *out);
/* The queue whose backlog is furthest from clearing. A pause is meant, so it does not count. May be
 * NULL. */
const CapacityRow *slowest_queue(const Snapshot *snapshot);
/* OK, WARNING, CRITICAL or UNKNOWN */
const char *health_word(const Health *health);

/* Everything known about one window at one instant. It never changes once it is published. */
#pragma once

#include <stdatomic.h>

#include "base/map.h"
#include "model/demand.h"
#include "model/rows.h"
#include "model/scope.h"
#include "model/timeline.h"

typedef enum {
    TABLE_FLEET,
    TABLE_QUEUES,
    TABLE_WAITS,
    TABLE_ACTOR_WAITS,
    TABLE_ACTORS,
    TABLE_WORKERS,
    TABLE_SCHEDULES,
    TABLE_FAILURES,
    TABLE_ERRORS,
    TABLE_RUNNING,
    TABLE_FINDINGS,
    TABLE_UNJUDGED,
    TABLE_EVENTS,
    TABLE_CAPACITY,
    TABLE_ACTOR_LOADS,
    TABLE_OBJECTIVES,
    TABLE_SIZING,
    TABLE_JOBS,
    TABLE_ATTEMPTS,
    TABLE_JOB_EVENTS,
    TABLE_FLEETS,
    TABLE_TIMELINE,
    TABLE_GROUPS,
    TABLE_EXPLANATIONS,
    TABLE_INCIDENTS,
    TABLE_COUNT
} TableId;

typedef struct {
    Map by_key;
    ARRAY(Row *) rows;
    size_t omitted; /* left out past the row limit */
} Table;

typedef struct Snapshot {
    atomic_int references;
    Instant taken_at;
    bool is_past; /* made from what the ledger has kept of that instant */
    Window window;
    Instant from; /* with the next, the span of groups or explanations */
    Instant to;
    const char *host;
    const char *database;
    const char *schema;
    Scope scope; /* of a replayed file that was printed with one */
    const char *errors[PART_COUNT];
    Parts loading;
    const struct Review *review; /* of a list of incidents */
    Table tables[TABLE_COUNT];
    Timeline *timeline; /* NULL in a replay, and until the history is first read */
    Demand *demand;     /* behind its sizing; NULL in a replay, and while that is unknown */
    Arena arena;
    struct Snapshot *lender; /* of a copy: owns all but the one table */
    TableId own_table;
    struct Snapshot *original; /* another window's, which owns texts of these rows; or NULL */
} Snapshot;

extern const char *const severity_names[SEVERITY_COUNT];

/* Joins the parts of a key, which no ledger text can hold: text_repair lets no 0xff through. */
#define KEY_SEPARATOR "\xff"

#define EACH_ROW(Type, item, snapshot, table)                                                      \
    for (size_t item##_index = 0; item##_index < (snapshot)->tables[table].rows.count;             \
         item##_index++)                                                                           \
        for (Type *item = (Type *)(snapshot)->tables[table].rows.items[item##_index]; item;        \
             item = NULL)

Snapshot *snapshot_new(void);
/* Shares every table of the original but one, which is empty. */
Snapshot *snapshot_without(Snapshot *original, TableId table);
#define snapshot_without_events(original) snapshot_without(original, TABLE_EVENTS)
/* A copy of its rows, which may be changed. The original keeps owning their texts. */
Snapshot *snapshot_copy(Snapshot *original);
/* Copies the findings and the unjudged cases that the original has gained since. */
void snapshot_take_verdicts(Snapshot *copy);
/* Both accept NULL. */
Snapshot *snapshot_retain(Snapshot *snapshot);
void snapshot_release(Snapshot *snapshot);

/* NULL if there is no such row, or the key is NULL. */
void *snapshot_find(const Snapshot *snapshot, TableId table, const char *key);
/* Finds the row, or adds one that is unknown but for its key and says so in *added. */
__attribute__((returns_nonnull)) void *snapshot_obtain(Snapshot *snapshot, TableId table,
                                                       const char *key, bool *added);
/* The same for a key of two or three parts; the third may be NULL. */
__attribute__((returns_nonnull)) void *
snapshot_obtain_joined(Snapshot *snapshot, TableId table, const char *const parts[3], bool *added);
/* Keeps where it was read, and adds the fleet's row. */
FleetRow *snapshot_set_source(Snapshot *snapshot, const Source *source);
const FleetRow *snapshot_fleet(const Snapshot *snapshot);

/* The parts that failed or are still loading. */
Parts snapshot_missing(const Snapshot *snapshot);
/* The reason of the first of these parts that failed, or NULL. */
const char *snapshot_error(const Snapshot *snapshot, Parts parts);
/* Why these parts are missing, or NULL if none is. */
const char *why_missing(const Snapshot *snapshot, Parts parts);

Flag flag_of(bool value);
/* "host:pid", in the arena. */
const char *worker_name(Arena *arena, const char *hostname, double pid);

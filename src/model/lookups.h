/*
 * Questions about what lies outside a refresh's usual reads, and their remembered answers. The
 * analysis and the rules ask; the next refresh answers. So a calm fleet pays for few, and seldom.
 */
#pragma once

#include "base/instant.h"
#include "base/map.h"

/* Each has a statement in sql/lookups/, which says what it makes of an Inquiry. */
typedef enum {
    LOOKUP_FAILURES,
    LOOKUP_CRASHES,
    LOOKUP_HABITS,
    LOOKUP_HORIZON,
    LOOKUP_LOST_JOBS,
    LOOKUP_SUCCESSES_BEFORE_HOUR,
    LOOKUP_SUCCESSES_BEFORE_RUNNING,
    LOOKUP_SUCCESSES_BEFORE_BACKLOG,
    LOOKUP_LATEST_SUCCESSES,
    LOOKUP_SNOOZERS,
    LOOKUP_LAST_FIRE,
    LOOKUP_FIRE_BEFORE,
    LOOKUP_STEADY_TODAY,
    LOOKUP_STEADY_OTHER_DAYS,
} LookupKind;

/* A statement that could find more clues stops at the most. */
enum { MAX_PROBES = 24, MOST_CLUES = 1000 };

/* Its kind, actor and schedule tell it from others. */
typedef struct {
    LookupKind kind;
    const char *actor;
    const char *schedule_id;
    Instant at;
    int64_t span;
    Instant probes[MAX_PROBES];
    size_t probe_count;
    Instant fresh_after; /* an older answer is still given, but asked for again */
} Inquiry;

typedef enum { JOB_WAITING, JOB_RUNNING, JOB_SUCCEEDED, JOB_FAILED, JOB_CANCELLED, JOB_LOST } Fate;

/* A job, or one attempt of it. */
typedef struct {
    const char *id;
    const char *actor;
    const char *queue;
    Fate fate;
    const char *error_class;
    Instant created_at;
    Instant started_at;
    Instant finished_at;
    double count; /* of its snoozes, or else 1 */
} Clue;

typedef struct {
    double successes;
    double median_run_s;
} Habit;

typedef enum { HOLDER_NONE, HOLDER_BACKEND, HOLDER_SLOT, HOLDER_PREPARED } HolderKind;

/* What keeps vacuum from removing the dead rows of jobs. */
typedef struct {
    HolderKind holder;
    const char *name;
    const char *role;
    const char *application;
    Instant since;
    double transactions;
    double dead_rows;
    double live_rows;
    Instant vacuumed_at;
} Horizon;

/* The kind of lookup decides which members are filled. */
typedef struct {
    Instant asked_about; /* the inquiry's instant */
    ARRAY(Clue) clues;
    Instant searched_back_to; /* INSTANT_PAST unless the search gave up */
    Map habits;               /* by actor */
    Horizon horizon;
    double probes;
    bool missed_a_probe;
    Arena arena;
} Discovery;

typedef struct {
    Inquiry inquiry;
    Arena names;
    Instant asked_at;
    Instant answered_at; /* or none */
    bool is_wanted;
    char *error;
    Discovery discovery;
} Search;

/* Zeroed is empty. */
typedef ARRAY(Search *) Lookups;

/* NULL until there is an answer. */
const Discovery *lookups_ask(Lookups *lookups, const Inquiry *inquiry, Instant now);
/* For the kinds up to LOOKUP_HORIZON, which every fleet needs and lookups_begin asks for. */
const Discovery *lookups_find(const Lookups *lookups, LookupKind kind);
/* Starts a refresh: forgets what nobody has asked lately, and asks what every fleet needs. */
void lookups_begin(Lookups *lookups, Instant now);
/* Takes the discovery. */
void lookup_answer(Search *lookup, Discovery *discovery, Instant now);
void lookup_fail(Search *lookup, const char *reason, Instant now);
/* Whether some question has never been put, so that the findings may be incomplete. */
bool lookups_are_open(const Lookups *lookups);
/* Why a question of late has no answer, or NULL. */
const char *lookups_error(const Lookups *lookups, Instant now);
void lookups_free(Lookups *lookups);

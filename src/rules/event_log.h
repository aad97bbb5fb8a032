/* What only a watcher can know: how long each finding has held, and what changed when. */
#pragma once

#include "rules/kinds.h"

enum { EVENT_LOG_CAPACITY = 200 };

typedef struct {
    double sequence;
    Instant at;
    Severity severity;
    const char *kind; /* a constant */
    char *text;
    char *queue;
    double workers_left;
} Event;

/* Zeroed is empty. */
typedef struct {
    Event events[EVENT_LOG_CAPACITY]; /* a ring */
    size_t count;                     /* ever logged */
    Map findings;                     /* a KnownFinding by key */
    Instant judged_at[RULE_COUNT];    /* when each rule last had its data, or 0 */
    KnownWorkers known_workers;
    Map caps;
    char *leader;
    Parts known;
} EventLog;

PRINTF_LIKE(6)
Event *event_log_add(EventLog *event_log, Instant at, Severity severity, const char *kind,
                     const char *queue, const char *format, ...);
/* Logs changes of workers, leader and caps. */
void event_log_note_facts(EventLog *event_log, const Facts *facts);
void event_log_copy_events(const EventLog *event_log, Snapshot *snapshot);
/* For another database: keeps the events, and forgets what they were measured against. */
void event_log_forget_fleet(EventLog *event_log);
void event_log_free(EventLog *event_log);

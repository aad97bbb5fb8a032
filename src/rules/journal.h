/* What only a watcher can know: how long each finding has held, and what changed when. */
#pragma once

#include "rules/kinds.h"

enum { JOURNAL_CAPACITY = 200 };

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
    Event events[JOURNAL_CAPACITY];              /* a ring */
    size_t count;                                /* ever logged */
    Map findings[WINDOW_COUNT];                  /* a KnownFinding by key */
    Instant judged_at[WINDOW_COUNT][RULE_COUNT]; /* when each rule last had its data, or 0 */
    bool awaits_lookups;
    Roster roster;
    Map caps;
    char *leader;
    Parts known;
} Journal;

PRINTF_LIKE(6)
Event *journal_log(Journal *journal, Instant at, Severity severity, const char *kind,
                   const char *queue, const char *format, ...);
/* Logs changes of workers, leader and caps. */
void journal_note_facts(Journal *journal, const Facts *facts);
void journal_copy_events(const Journal *journal, Snapshot *snapshot);
/* For another database: keeps the events, and forgets what they were measured against. */
void journal_forget_fleet(Journal *journal);
void journal_free(Journal *journal);

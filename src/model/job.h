/* Single jobs, which are read only on demand: their rows, and what to look for. */
#pragma once

#include "model/rows.h"

typedef struct {
    Row row;
#include "model/fields/job.def"
} JobRow;

typedef struct {
    Row row;
#include "model/fields/attempt.def"
} AttemptRow;

typedef struct {
    Row row;
#include "model/fields/job_event.def"
} JobEventRow;

/* A job's page has its latest attempts and events, up to so many of each. */
enum { JOBS_PER_PAGE = 100, MAX_JOB_HISTORY = 500 };

typedef enum {
    JOBS_OPEN_OR_FAILED, /* running, then waiting, then failed */
    JOBS_RUNNING,        /* longest first */
    JOBS_WAITING,        /* pending ones as each queue orders them, then scheduled ones by time */
    JOBS_RETRYING,       /* waiting after an attempt */
    JOBS_FAILED,         /* or crashed or abandoned; newest first, archived ones too */
    JOBS_ALL,
    JOB_STATE_COUNT
} JobState;

/* Where a page starts. Zeroed is the first. Only the reader of the ledger looks inside. */
typedef struct {
    int walk;
    Label id; /* of the last job passed in that walk, or empty; the rest is that job's */
    const char *queue;
    double priority;
    Instant at;
} JobCursor;

/* A job must match all that is not NULL. */
typedef struct {
    JobState state;
    const char *queue;
    const char *actor;
    const char *worker_id;
    const char *error_class;
    /* An id or its first 8 digits or more, which is found in any state. Else an actor, a tag or an
     * error class, in that order, unless it starts with "actor:", "tag:" or "error:". */
    const char *search;
    Texts ids; /* if there are any, only these, in any state */
    JobCursor after;
} JobQuery;

extern const char *const job_state_names[JOB_STATE_COUNT];

/* With its texts in the arena. */
JobQuery job_query_copy(const JobQuery *query, Arena *arena);
/* The digits of an id or of its start, written in any case and with any dashes. Empty if it is
 * neither. */
Label job_id_digits(const char *text, size_t at_least);

/* Single jobs, which are read only on demand: their rows, and what to look for. */
#pragma once

#include "model/job_filter.h"
#include "model/rows.h"
#include "model/span.h"

/* An actor's due jobs in the queue that a waiting job is claimed from, without that job. */
typedef struct {
    const char *actor;
    double due;
    double earlier; /* those of a higher priority, or of the same and older */
} ActorJobs;

/* Where a waiting job stands. The counts are of its own actor's due jobs, and NAN if unknown. */
typedef struct {
    const char *queue; /* that it is claimed from */
    bool is_on_hold;
    const char *blocking_reason;
    const char *identity_holder; /* the id of a running job with its identity key, or NULL */
    ActorJobs own;
    double newer;
    double overtaking;    /* of the newer ones, those that go first */
    double same_identity; /* of the earlier ones */
    struct {
        const ActorJobs *items;
        size_t count;
    } others;
} JobPlace;

typedef struct {
    Row row;
#include "model/fields/job.def"
    const JobPlace
        *place;  /* only of a waiting job that was read by itself, until it is explained */
    double rank; /* this and the walk place it in a listing, as in a JobCursor */
    int walk;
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

typedef enum { JOBS_BY_STATE, JOBS_BY_WAIT, JOBS_BY_RUN } JobOrder;

/* Where a page starts. Zeroed is the first. Only the reader of the ledger looks inside. */
typedef struct {
    int walk;
    Instant now; /* of the first page, so that the span and the waits hold still */
    int slice_rows;
    Label id; /* of the last job passed in that walk, or empty; the rest is that job's */
    const char *queue;
    double priority;
    double rank;
    Instant at;
} JobCursor;

/* A job must match all that is not NULL. */
typedef struct {
    JobState state;
    JobFilter filter;
    const char *claimed_from; /* a queue, which for a routed job is not its own */
    /* An id or its first 8 digits or more, which is found in any state. Else an actor, a tag, a
     * tenant or an error class, unless it starts with one of those words and a colon. */
    const char *search;
    Texts ids; /* if there are any, only these, in any state */
    JobOrder order;
    bool shortest_first;
    SpanChoice span; /* of the finished jobs; open ones count if it ends now */
    Window window;
    bool is_exhaustive; /* a search that finds little goes on to the end of the ledger */
    JobCursor after;
} JobQuery;

extern const char *const job_state_names[JOB_STATE_COUNT];

/* A sorted list, or one that asks for a status, is not narrowed to the open and failed jobs. */
JobState job_query_state(const JobQuery *query);
/* Without a span, finished jobs are listed however old they are. */
bool job_query_has_span(const JobQuery *query);
/* With its texts in the arena. */
JobQuery job_query_copy(const JobQuery *query, Arena *arena);
/* The digits of an id or of its start, written in any case and with any dashes. Empty if it is
 * neither. */
Label job_id_digits(const char *text, size_t at_least);

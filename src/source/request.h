/* What a reader can ask of a source. A source ignores the kinds that mean nothing to it. */
#pragma once

#include "model/exploration.h"
#include "model/incident.h"
#include "model/job.h"

typedef enum { SEEK_STEP, SEEK_SHARE, SEEK_FINDING } SeekKind;

typedef struct {
    SeekKind kind;
    double amount; /* snapshots, a share of the whole, or a direction; negative goes back */
} Seek;

/* Each names the members of a Request that it uses. */
typedef enum {
    REQUEST_WINDOW,   /* window */
    REQUEST_INTERVAL, /* number, in seconds */
    REQUEST_PAUSE,
    REQUEST_RESUME,
    REQUEST_ONE_MORE, /* raises SourceOptions.last_refresh */
    REQUEST_REREAD,
    REQUEST_PASSWORD,      /* text */
    REQUEST_ERROR_MESSAGE, /* text, a job's id */
    REQUEST_SPEED,         /* number */
    REQUEST_SEEK,          /* seek */
    REQUEST_COMPARE,       /* number: the seconds back of a span to lay behind the timeline, or 0 */
    REQUEST_PAST,          /* at, for SourceState.past; a change of window then applies to it too */
    REQUEST_PRESENT,       /* lets go of the past */
    REQUEST_JOBS,          /* jobs, for SourceState.jobs */
    REQUEST_JOB,           /* text, an id, for SourceState.job */
    REQUEST_EXPLORE,       /* exploration, for SourceState.exploration */
    REQUEST_CANCEL,        /* drops what is left to read of jobs or an exploration */
    REQUEST_INCIDENTS,     /* incidents, for SourceState.incidents */
} RequestKind;

typedef struct {
    RequestKind kind;
    Window window;
    double number;
    const char *text;
    Seek seek;
    Moment at;
    SpanChoice frame; /* if given, the past is at its end, and has its timeline */
    JobQuery jobs;
    IncidentQuery incidents;
    Exploration exploration;
    unsigned serial; /* any number, which comes back with the answer */
} Request;

/* Oldest first. It owns copies of their texts. Zeroed is empty. */
typedef struct {
    ARRAY(Request) list;
    Arena arena;
} Requests;

enum { MAX_PASSWORD = 1024 };

/* The requests that stand until another replaces them. Reader and source each keep a copy. */
typedef struct {
    Window window;
    double interval_s;
    bool paused;
    uint64_t last_refresh; /* how many whole snapshots are wanted; 0 for no end */
    double compare_s;
    double speed; /* of a replay */
} SourceOptions;

void requests_add(Requests *requests, const Request *request);
void requests_free(Requests *requests);
void source_options_apply(SourceOptions *source_options, const Request *request);

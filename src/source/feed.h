/*
 * A source of snapshots in a thread of its own, and the mailbox between it and its reader.
 * The reader sends requests and the source posts news. Neither ever waits for the other's work.
 */
#pragma once

#include <pthread.h>

#include "base/wakeup.h"
#include "ledger/trouble.h"
#include "model/snapshot.h"
#include "source/request.h"

enum { STATE_TEXT = 1024, TIMELINE_CELLS = 200 };

typedef struct {
    size_t position;
    size_t count;
    bool indexing;                       /* the count is still rising */
    Severity severities[TIMELINE_CELLS]; /* the worst in each stretch of the recording */
    bool new_findings[TIMELINE_CELLS];
} ReplayState;

/* The answer to the latest request of a kind that has one. Earlier ones may go unanswered. */
typedef struct {
    unsigned serial;       /* the request's, or 0 before any answer */
    Snapshot *snapshot;    /* NULL if it failed */
    char text[STATE_TEXT]; /* why it failed, or else what the user should know of it, or empty */
    bool has_more;         /* of a page of jobs */
    JobCursor next;        /* then where the next starts; its text is in the snapshot */
} Lookup;

typedef struct {
    uint64_t refreshes;
    Snapshot *snapshots[WINDOW_COUNT]; /* NULL for a window that is not there */
    double read_at;                    /* monotonic: when those were taken */
    bool loading;
    double progress;
    double cost_s;
    double interval_s; /* the real one, which may be longer than the wish */
    Trouble trouble;
    bool fatal;             /* the source has given up */
    unsigned password_asks; /* rises each time that the user should be asked for one */
    char cause[STATE_TEXT];
    char notice[STATE_TEXT]; /* a trouble that does not stop the snapshots, such as a full disk */
    Label job_id;
    char job_message[4 * STATE_TEXT];
    Lookup past; /* a whole snapshot as of that instant */
    Lookup jobs; /* only TABLE_JOBS, in the order of the listing */
    Lookup job;  /* one row of TABLE_JOBS, with TABLE_ATTEMPTS and TABLE_JOB_EVENTS, oldest first */
    Texts schemas; /* for a pattern, all that have matched, its own first; valid until feed_stop */
    bool is_replay;
    ReplayState replay;
} SourceState;

typedef struct Feed Feed;
typedef void FeedSource(Feed *feed, void *context);

struct Feed {
    pthread_t thread;
    FeedSource *source;
    void *context;
    Wakeup requested;
    Wakeup posted; /* the reader polls this */
    Wakeup stopping;
    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t settled;
    SourceOptions source_options;
    Requests requests;
    SourceState state;
    bool held;
    bool working;
    bool stopped;
    bool finished;
};

/* For the reader. The first news are as given until the source posts. */
Feed *feed_start(FeedSource *source, void *context, const SourceOptions *source_options,
                 const SourceState *first, Buffer *error);
void feed_send(Feed *feed, const Request *request);
/* Replaces *news, which must be zeroed or hold earlier news. */
void feed_take_state(Feed *feed, SourceState *state);
/* Before a suspend: lets the source end its transaction, if it can do so quickly. */
void feed_hold(Feed *feed, bool held);
/* Returns false if the source is stuck. It then still uses its context, so exit at once. */
bool feed_stop(Feed *feed);
/* The same for several, which together wait no longer than one. If one is stuck, none is freed. */
bool feed_stop_all(Feed *const *feeds, size_t count);

/*
 * For the source. Replaces *requests, which must be zeroed or hold earlier ones, with those sent
 * since, and *wishes with what all of them come to. Returns false once the source must return.
 */
bool feed_take_requests(Feed *feed, Requests *requests, SourceOptions *source_options);
/* Returns false, and no work may start, while the feed is held or stopped. */
bool feed_set_working(Feed *feed, bool working);
void feed_post(Feed *feed, const SourceState *state);

void source_state_copy(SourceState *to, const SourceState *from);
void source_state_free(SourceState *state);

/*
 * A source of snapshots in a thread of its own, and the mailbox between it and its reader.
 * The reader sends requests and the source posts its state. Neither ever waits for the other's
 * work.
 */
#pragma once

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
    bool is_loading;       /* a fuller answer with the same serial will follow */
    double progress;       /* then the share that has been read */
} Lookup;

typedef struct {
    uint64_t refreshes;
    Snapshot *snapshots[WINDOW_COUNT]; /* NULL for a window that is not there */
    double read_at;                    /* monotonic: when those were taken */
    bool loading;
    double progress;
    double cost_s;
    double interval_s; /* the real one, which may be longer than was asked for */
    Trouble trouble;
    bool fatal;             /* the source has given up */
    unsigned password_asks; /* rises each time that the user should be asked for one */
    char cause[STATE_TEXT];
    char notice[STATE_TEXT]; /* a trouble that does not stop the snapshots, such as a full disk */
    Label job_id;
    char job_message[4 * STATE_TEXT];
    Lookup incidents;   /* TABLE_INCIDENTS, once it has loaded */
    Lookup past;        /* a whole snapshot as of that instant */
    Lookup exploration; /* only TABLE_GROUPS or TABLE_EXPLANATIONS */
    Lookup jobs;        /* only TABLE_JOBS, in the order of the listing */
    Lookup job; /* one row of TABLE_JOBS, with TABLE_ATTEMPTS and TABLE_JOB_EVENTS, oldest first */
    unsigned schema_listings; /* rises each time that the source has updated its SchemaList */
    bool is_dropped;          /* its schema matched a pattern and is gone, which is no failure */
    bool is_replay;
    ReplayState replay;
} SourceState;

typedef struct Feed Feed;
typedef void FeedSource(Feed *feed, void *context);

/* The feeds of one reader. They share two pipes, so that a feed takes no file descriptor. */
typedef struct {
    Wakeup posted; /* the reader polls this, and drains it before it takes their states */
    Wakeup stopping;
    ARRAY(Feed *) feeds;
} FeedGroup;

/* For the reader. */
bool feed_group_open(FeedGroup *group, Buffer *error);
/* Frees its feeds. Returns false if a source is stuck; that still uses its context, so exit. */
bool feed_group_stop(FeedGroup *group);
Feed *feed_new(FeedGroup *group, FeedSource *source, void *context);
/* If no thread can be had, the feed posts that as a fatal trouble. */
void feed_start(Feed *feed, const SourceOptions *source_options);
/* Whether its source has returned, or could not be started. */
bool feed_has_ended(Feed *feed);
/* Runs the source of a feed that has ended again. */
void feed_restart(Feed *feed);
void feed_send(Feed *feed, const Request *request);
/* Whether the source has posted since its state was last taken. */
bool feed_has_new_state(Feed *feed);
/* Replaces *state, which must be zeroed or hold an earlier one. */
void feed_take_state(Feed *feed, SourceState *state);
/* Before a suspend: lets the source end its transaction, if it can do so quickly. */
void feed_hold(Feed *feed, bool held);

/*
 * For the source. Replaces *requests, which must be zeroed or hold earlier ones, with those sent
 * since, and *source_options with their result. Returns false once the source must return.
 */
bool feed_take_requests(Feed *feed, Requests *requests, SourceOptions *source_options);
/* Sleeps until the reader asks for something, or until the monotonic deadline. */
void feed_wait(Feed *feed, double deadline);
/* A descriptor that turns readable when the source must return. */
int feed_stop_descriptor(const Feed *feed);
/* Returns false, and no work may start, while the feed is held or stopped. */
bool feed_set_working(Feed *feed, bool working);
void feed_post(Feed *feed, const SourceState *state);

void source_state_copy(SourceState *to, const SourceState *from);
void source_state_free(SourceState *state);

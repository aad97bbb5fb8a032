/* What a reader can ask of a source. A source ignores the kinds that mean nothing to it. */
#pragma once

#include "model/window.h"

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
    REQUEST_ONE_MORE, /* raises Wishes.last_refresh */
    REQUEST_REREAD,
    REQUEST_PASSWORD,      /* text */
    REQUEST_ERROR_MESSAGE, /* text, a job's id */
    REQUEST_SPEED,         /* number */
    REQUEST_SEEK,          /* seek */
} RequestKind;

typedef struct {
    RequestKind kind;
    Window window;
    double number;
    const char *text;
    Seek seek;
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
    uint64_t last_refresh; /* no whole snapshot is wanted after that one; 0 for no end */
    double speed;          /* of a replay */
} Wishes;

void requests_add(Requests *requests, const Request *request);
void requests_free(Requests *requests);
void wishes_apply(Wishes *wishes, const Request *request);

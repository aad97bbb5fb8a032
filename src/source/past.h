/* The fleet as it was at one instant, read beside the live one and from as much of its history as
 * fits. */
#pragma once

#include "source/request.h"
#include "source/watcher.h"

typedef struct {
    Instant from;
    Instant to;
} Stretch;

/* Zeroed is empty. */
typedef struct {
    Moment moment;
    SpanChoice frame;
    Timeline *steps; /* of that frame, without tracks; or NULL */
    bool has_facts;  /* for that moment and this window */
    Window window;
    Facts facts;
    ARRAY(Stretch) unread; /* finishes that may be of jobs that were open then; oldest first */
    bool has_finished_jobs;
    bool has_history;
    History history;
    uint64_t database;
    bool is_loading;
} PastReader;

typedef struct {
    Window window;
    double budget_s;
    uint64_t database; /* as in an Identity */
} PastRead;

void past_go_to(PastReader *past, Moment moment);
/* If a frame is given, its end replaces the moment, and the snapshot's timeline is of that span. */
void past_frame(PastReader *past, Moment moment, SpanChoice frame);
/*
 * Reads for a while in the open transaction, whose facts are given, and ends it. Returns the
 * snapshot, with what is approximate in the text; or NULL, with why. While is_loading, call it
 * again for more.
 */
Snapshot *past_read(PastReader *past, const Watcher *live, const Facts *present, PastRead read,
                    Buffer *text);
/* Frees all but the moment. */
void past_forget(PastReader *past);

/* Queues the statements that read the history. Each reading is filled in when they are sent. */
#pragma once

#include "history/chart.h"
#include "history/slice.h"
#include "ledger/ledger.h"

/* The part that fails with each stream. */
extern const Part part_of_stream[STREAM_COUNT];
Part part_of_slice(const Slice *slice);

typedef enum { READING_DONE, READING_TOO_LARGE, READING_TIMED_OUT, READING_FAILED } ReadingResult;

typedef struct {
    Slice slice;
    Bucket *buckets; /* blank at first; a check gives only their fingerprints */
    bool skipped_archive;
    bool joins_attempts;
    bool lacked_attempts;
    ReadingResult result;
    double seconds; /* that the server took */
    Buffer error;
} SliceReading;

void ledger_queue_slice(Ledger *ledger, const History *history, SliceReading *reading);
/* Whether it took a short cut that proved wrong. The history remembers not to take it again. */
bool slice_must_be_redone(History *history, const SliceReading *reading);
/* Brings archived_until up to date. If that fails, no statement skips the archive. */
void ledger_queue_archive_end(Ledger *ledger, History *history);

typedef struct {
    bool was_read;
    OpenJobList jobs;
    Arena names;
} OpenReading;

void ledger_queue_open_jobs(Ledger *ledger, const History *history, OpenReading *reading);

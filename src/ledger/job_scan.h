/* Reads every job of a span once, in slices that may lie in different transactions. */
#pragma once

#include "ledger/ledger.h"
#include "model/exploration.h"

typedef void JobVisitor(const ScannedJob *job, void *context);

/* It borrows the filter. */
typedef struct {
    JobFilter filter;
    Span span;
    bool reaches_present; /* so it also takes the due and running jobs */
    bool takes_retries;   /* and then the jobs that wait to be retried after an error */
    int thinning;         /* if above 1, it takes only one in so many of those */
    Attributes attributes;
    JobVisitor *visit;
    void *context;
} ScanOptions;

/* Jobs that are still to be read. Those of one instant are divided by a hash of their id. */
typedef struct {
    bool is_open;
    Instant first;
    Instant last;
    int64_t slice_width;
    int parts;
    int part;
} ScanRange;

typedef struct {
    ScanOptions options;
    ARRAY(ScanRange) ranges; /* the next is last */
    Map workers;
    bool knows_workers;
    Buffer failure;
} JobScan;

JobScan job_scan_new(const ScanOptions *options);
/* Inside an open transaction. Returns false if it failed, with the cause in the scan. After a
 * Trouble it has not failed, and can go on later. */
bool job_scan_read_slice(JobScan *scan, Ledger *ledger);
bool job_scan_is_whole(const JobScan *scan);
/* The share of the span that has been read. */
double job_scan_progress(const JobScan *scan);
void job_scan_free(JobScan *scan);

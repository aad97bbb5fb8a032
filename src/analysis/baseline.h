/*
 * What is usual for each actor and queue, from its own jobs of the last 8 days. A busy actor's are
 * those in the samples that history/sampling.h describes. No window changes a baseline.
 */
#pragma once

#include "analysis/changes.h"
#include "history/chart.h"
#include "history/history.h"
#include "history/minute_counts.h"
#include "model/policy.h"

/* Fewer runs than this do not show how long a job may take. */
enum { FEWEST_RUNS = 3 };

typedef enum {
    BASELINE_UNREAD, /* the rest holds what has been read so far */
    BASELINE_NEW,    /* the ledger has no finished job of it */
    BASELINE_KNOWN,
} BaselineState;

/* The jobs that finished in one bucket of the history. */
typedef struct {
    Instant from;
    Instant to;
    float seconds; /* that it covers, with the time since the step before */
    float succeeded;
    float failed; /* for good, in a run; not those that expired or crashed */
    float expired;
    float run_s; /* this and the next are sums over those that succeeded */
    float delay_s;
} BaselineStep;

/* Where a series of its jobs lies in the history. */
typedef struct {
    const Summary *summary;
    uint32_t offset;
} EntryPlace;

/* A figure that no job gives is NAN, and such a time none. A queue has only the first six. */
typedef struct {
    const char *name;
    BaselineState state;
    bool is_sampled;
    Instant
        first_at; /* the first and last finish of any of its jobs; a queue's to within a bucket */
    Instant last_at;
    ARRAY(EntryPlace) places;

    ARRAY(BaselineStep) steps; /* oldest first; those without a job are left out */
    Instant last_success_at;
    Instant last_lost_at; /* the end of the last step in which a job crashed or was interrupted */
    double runs;          /* jobs that succeeded, which give the rest */
    double longest_run_s;
    double mean_run_s; /* these four cover all the runs */
    double p50_run_s;
    double p90_run_s;
    double p99_run_s;
    /* The usual run time. It leaves out the runs since a slowdown of the last day. */
    double median_run_s;
    /* The jobs of the steps that had no backlog, and their mean run time. */
    double prompt_runs;
    double prompt_run_s;
    double backlog_share;  /* of all its jobs, as in totals.h */
    Instant slowed_at;     /* when that began */
    double longest_life_s; /* from creation to finish, so with any delay, retry or snooze */
    double retry_share;    /* of the attempts that those jobs took, the share that failed */
    double progress_per_s; /* how fast their progress_seq rose */
} Baseline;

/* Zeroed is empty, and unread. */
typedef struct {
    Instant at; /* when they were made, which for a large history is up to a minute ago */
    Instant reach;
    Map actors; /* a Baseline by name */
    Map queues;
    ARRAY(const Baseline *) slowed; /* the actors that have a slowed_at */
    Baseline absent;                /* of a name that has no job */
    ARRAY(Summary *) summaries;
    Instants read_spans;   /* rising [from, to) pairs that hold every rare actor's jobs */
    Instants sample_spans; /* the same for the samples */
    size_t unread_buckets;
    size_t entries;
} Baselines;

/* The jobs that crashed, were abandoned or were interrupted. TaskQ does not run them again. */
double totals_lost(const Totals *totals);

/* Makes them anew if more has been read, or if they are old for what that costs. */
void baselines_update(Baselines *baselines, const History *history);
void baselines_free(Baselines *baselines);
/* Never NULL. */
const Baseline *baseline_of_actor(const Baselines *baselines, const char *actor);
const Baseline *baseline_of_queue(const Baselines *baselines, const char *queue);

/* Whether a long job's actor has too few runs to tell if it hangs, as a weekly or monthly one has.
 */
bool baselines_are_too_short(const Baselines *baselines, const Facts *facts, const Policy *policy);

/* Whether the baseline would hold any job of its own that finished in [from, to). */
bool baseline_covers(const Baselines *baselines, const Baseline *baseline, Instant from,
                     Instant to);

/* Called for each series that may have a job in the span. */
typedef void EntryVisitor(const Entry *entry, void *context);
void baseline_visit(const Baseline *baseline, Instant from, Instant to, EntryVisitor *visit,
                    void *context);
/* Its jobs that finished in [from, to). A digest counts if its bucket's middle is inside. The
 * caller frees the totals. */
Totals baseline_totals(const Baseline *baseline, Instant from, Instant to, Measures measures);
/* Adds to each of so many equal steps the finished jobs that came due in it. A step that the
 * baseline does not cover becomes NAN. */
void baseline_arrivals(const Baselines *baselines, const Baseline *baseline, Instant from,
                       int64_t step, double *counts, size_t count);

/* Each time that jobs of a series came due, stopped being due or finished. A digest gives the
 * middles of minutes. */
typedef void EventVisitor(JobEvent event, Instant at, double jobs, void *context);
void entry_visit_events(const Entry *entry, EventVisitor *visit, void *context);

/* A measure of a step, for the detector of changes. */
typedef Point StepMeasure(const BaselineStep *step);

/* A measure that has left its usual level, and is still at least twice as high. */
typedef struct {
    Instant since; /* none if it has not; then all the steps are before */
    Point before;
    Point after;
} Rise;

Rise baseline_rise(const Baseline *baseline, SeriesKind kind, StepMeasure *measure);

/* What the statements of sql/history/ would read of a described fleet. */
#include "fleet.h"

#include "history/chart.h"
#include "history/read_plan.h"
#include "history/sampling.h"

static const Outcome OUTCOMES[] = {[SUCCEEDED] = OUTCOME_SUCCEEDED,
                                   [FAILED] = OUTCOME_FAILED,
                                   [CRASHED] = OUTCOME_CRASHED,
                                   [CANCELLED] = OUTCOME_CANCELLED};

static const char *error_of(const FleetJob *job)
{
    if (!outcome_is_failure(OUTCOMES[job->like->state]))
        return "";
    return job->like->error ? job->like->error : "BoomError";
}

static Work work_of(const FleetJob *job)
{
    return (Work){.started_at = job->started_at,
                  .worker = job->worker ? job->worker->hash : 0,
                  .busy_ms = (job->finished_at - job->started_at) / 1000};
}

static void add_job(Bucket *bucket, const FleetJob *job)
{
    Draft draft = {.base = bucket->from};
    draft_add_job(&draft, &(Finish){.at = job->finished_at,
                                    .created_at = job->scheduled_at,
                                    .scheduled_at = job->scheduled_at,
                                    .started_at = job->started_at,
                                    .started = true,
                                    .outcome = OUTCOMES[job->like->state],
                                    .id = job->id});
    draft_close_series(
        &draft, &(Series){.queue = job->queue, .actor = job->actor, .error_class = error_of(job)});
    bucket->summary = summary_merge(bucket->summary, draft_finish(&draft), SIZE_MAX, SIZE_MAX);
    bucket->earliest = instant_earlier(bucket->earliest, job->finished_at);
    if (job->like->schedule)
        ARRAY_PUSH(bucket->fires, job->fire);
}

static void add_attempt(Bucket *bucket, const FleetJob *job)
{
    static const Ending endings[] = {[SUCCEEDED] = ENDED_SUCCEEDED,
                                     [FAILED] = ENDED_FAILED,
                                     [CRASHED] = ENDED_CRASHED,
                                     [CANCELLED] = ENDED_CANCELLED};
    ARRAY_PUSH(bucket->attempts, (Attempt){
                                     .finished_at = job->finished_at,
                                     .work = work_of(job),
                                     .succeeded = job->like->state == SUCCEEDED,
                                     .failed = outcome_is_failure(OUTCOMES[job->like->state]),
                                     .queue = job->queue,
                                     .actor = job->actor,
                                     .error_class = error_of(job),
                                     .job = job->id,
                                     .count = 1,
                                     .number = 1,
                                     .ending = endings[job->like->state],
                                     .routed = job->like->routed,
                                     .job_is_finished = true,
                                     .created_at = job->scheduled_at,
                                     .scheduled_at = job->scheduled_at,
                                 });
}

static void fill_slice(History *history, const Slice *slice, const FleetJobList *jobs)
{
    Bucket *buckets = history_blanks(history, slice);
    EACH (const FleetJob, job, *jobs) {
        Instant at = slice->stream == STREAM_BUSY ? job->started_at : job->finished_at;
        Bucket *bucket = bucket_at(buckets, slice->count, at);
        if (job->like->state <= RUNNING || !bucket || at >= bucket->to)
            continue;
        bucket_count_rows(bucket, at, 1);
        if (slice->detail == DETAIL_NONE ||
            (slice->detail == DETAIL_SPARSE && sampling_is_busy(history, job->actor)))
            continue;
        if (slice->stream == STREAM_JOBS)
            add_job(bucket, job);
        else if (slice->stream == STREAM_RECENT)
            add_attempt(bucket, job);
        else if (job->finished_at < history_watermark(history))
            ARRAY_PUSH(bucket->work, work_of(job));
    }
    history_store(history, slice, buckets);
}

static void make_charts(History *history, const FleetJobList *jobs)
{
    OpenJobList open = {0};
    EACH (const FleetJob, job, *jobs) {
        bool is_running = job->like->state == RUNNING;
        if (is_running || job->like->state == PENDING)
            ARRAY_PUSH(open, (OpenJobs){.queue = job->queue,
                                        .actor = job->actor,
                                        .due_at = job->scheduled_at,
                                        .started_at = is_running ? job->started_at : INSTANT_NONE,
                                        .count = 1});
    }
    charts_make(history, &open);
    ARRAY_FREE(open);
}

History fleet_history(const Facts *facts, const FleetJobList *jobs, Window window)
{
    History history = history_new(ALL_SAMPLES_EXACT);
    Needs needs = {.widest = window, .prior_fires = true};
    history_advance(&history, facts->now, &needs);
    Slice slice;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        while (read_plan_next_read(&history, stream, &slice) ||
               read_plan_next_check(&history, stream, &slice)) {
            read_plan_take(&history, &slice);
            fill_slice(&history, &slice, jobs);
            sampling_update(&history, facts);
        }
    make_charts(&history, jobs);
    return history;
}

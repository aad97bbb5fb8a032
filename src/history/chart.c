#include "history/chart.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

/* A timeline is kept a second for each so many of these. Open jobs cost the server. */
enum { OPEN_JOBS_PER_SECOND = 1000, FINISHED_JOBS_PER_SECOND = 20 * 1000, TRACKS_PER_SECOND = 200 };
enum { LONGEST_KEEP_S = 60 };

/* The due jobs are counted this many times in a step, which is each second of the shortest. */
enum { SAMPLES_PER_STEP = 60 };

/* A track in the making. */
typedef struct {
    Track *track;
    Totals step;         /* the waits and runs of the step being added up */
    float **due_changes; /* of each step, by the sample that first shows them; each may be NULL */
} Sum;

typedef struct {
    Timeline *timeline;
    size_t exact_limit;
    Sum fleet;
    Map queues; /* a Sum by name */
    Map actors;
    ARRAY(Sum *) in_step;
    Arena arena;
} Chart;

enum { SUMS_PER_JOB = 3 };

static void start_idle_track(Timeline *timeline)
{
    for (Curve curve = 0; curve < CURVE_COUNT; curve++) {
        float *values = arena_allocate(&timeline->arena, timeline->count * sizeof(float));
        for (size_t step = 0; curve >= CURVE_P95_WAIT && step < timeline->count; step++)
            values[step] = NAN;
        timeline->idle.values[curve] = values;
    }
}

/* Most names have no failure and no backlog, so a curve is the idle one until it is changed. */
static float *own_curve(Timeline *timeline, const Sum *sum, Curve curve)
{
    float **values = &sum->track->values[curve];
    size_t size = timeline->count * sizeof(float);
    if (*values == timeline->idle.values[curve])
        *values = memcpy(arena_allocate(&timeline->arena, size), *values, size);
    return *values;
}

static Sum *sum_named(const Chart *chart, Map *sums, Map *tracks, const char *name)
{
    Sum *sum = map_obtain_text(sums, name, sizeof *sum);
    if (!sum->track) {
        sum->track = map_obtain_text(tracks, name, sizeof(Track));
        *sum->track = chart->timeline->idle;
    }
    return sum;
}

static void find_sums(Chart *chart, const char *queue, const char *actor, Sum *sums[SUMS_PER_JOB])
{
    sums[0] = &chart->fleet;
    sums[1] = sum_named(chart, &chart->queues, &chart->timeline->queues, queue);
    sums[2] = sum_named(chart, &chart->actors, &chart->timeline->actors, actor);
}

/* The first sample that shows what happened at an instant. */
static int64_t sample_at(const Timeline *timeline, Instant at)
{
    return (MAX(at, timeline->start + 1) - 1 - timeline->start) /
           (timeline->step / SAMPLES_PER_STEP);
}

static void change_due(Chart *chart, Sum *const *sums, Instant at, float change)
{
    if (at > chart->timeline->end)
        return;
    int64_t sample = sample_at(chart->timeline, at);
    for (int i = 0; i < SUMS_PER_JOB; i++) {
        if (!sums[i]->due_changes)
            sums[i]->due_changes =
                arena_allocate(&chart->arena, chart->timeline->count * sizeof(float *));
        float **changes = &sums[i]->due_changes[sample / SAMPLES_PER_STEP];
        if (!*changes)
            *changes = arena_allocate(&chart->arena, SAMPLES_PER_STEP * sizeof(float));
        (*changes)[sample % SAMPLES_PER_STEP] += change;
    }
}

static void add_count(const Chart *chart, Sum *const *sums, Curve curve, Instant at, float count)
{
    if (at <= chart->timeline->start || at > chart->timeline->end)
        return;
    size_t step = timeline_step_at(chart->timeline, at);
    for (int i = 0; i < SUMS_PER_JOB; i++)
        own_curve(chart->timeline, sums[i], curve)[step] += count;
}

/* An event of how jobs ended. Each counts as a departure, until a later event says otherwise. */
static void add_ending(const Chart *chart, Sum *const *sums, JobEvent event, bool has_expired,
                       Instant at, float count)
{
    if (event == JOB_EVENT_FINISHED) {
        add_count(chart, sums, CURVE_DEPARTURES, at, count);
    } else if (event == JOB_EVENT_FAILED && !has_expired) {
        add_count(chart, sums, CURVE_FAILURES, at, count);
    } else {
        add_count(chart, sums, CURVE_DEPARTURES, at, -count);
        add_count(chart, sums, event == JOB_EVENT_FAILED ? CURVE_EXPIRED : CURVE_CANCELLED, at,
                  count);
    }
}

/* Most jobs come and go between two samples, and leave no trace among the due ones. */
static void add_wait(Chart *chart, Sum *const *sums, Instant due_at, Instant left_at, float count)
{
    const Timeline *timeline = chart->timeline;
    if (left_at <= timeline->end && sample_at(timeline, due_at) == sample_at(timeline, left_at))
        return;
    change_due(chart, sums, due_at, count);
    change_due(chart, sums, left_at, -count);
}

/* A job arrives once, when it last came due. */
static void add_event(Chart *chart, Sum *const *sums, JobEvent event, bool has_expired, Instant at,
                      float count)
{
    if (event == JOB_EVENT_ARRIVED)
        add_count(chart, sums, CURVE_ARRIVALS, at, count);
    else if (event >= JOB_EVENT_FINISHED && event <= JOB_EVENT_CANCELLED)
        add_ending(chart, sums, event, has_expired, at, count);
}

static void add_job(Chart *chart, Sum *const *sums, const Finish *job, bool has_expired)
{
    Instant events[JOB_EVENT_COUNT];
    job_events_of(job, events);
    if (events[JOB_EVENT_ARRIVED] != INSTANT_NONE)
        add_wait(chart, sums, events[JOB_EVENT_ARRIVED], events[JOB_EVENT_LEFT], 1);
    if (events[JOB_EVENT_DUE_EARLIER] != INSTANT_NONE)
        add_wait(chart, sums, events[JOB_EVENT_DUE_EARLIER], events[JOB_EVENT_LEFT_EARLIER], 1);
    for (JobEvent event = 0; event < JOB_EVENT_COUNT; event++)
        if (events[event] != INSTANT_NONE)
            add_event(chart, sums, event, has_expired, events[event], 1);
}

/* Digests count to the end of a minute, which for the last one is after the timeline's. */
static void add_minutes(Chart *chart, Sum *const *sums, const MinuteCounts *minutes,
                        bool has_expired)
{
    Instant end = chart->timeline->end;
    for (JobEvent event = 0; event < JOB_EVENT_COUNT; event++) {
        const Bins *bins = &minutes->minutes[event];
        for (int i = 0; i < bins->size; i++) {
            Instant at = MIN((bins->first + i) * MINUTE, end);
            float count = (float)bins->counts[i];
            if (bins->counts[i] == 0 || (bins->first + i - 1) * MINUTE >= end)
                continue;
            if (event == JOB_EVENT_ARRIVED || event == JOB_EVENT_DUE_EARLIER)
                change_due(chart, sums, at, count);
            else if (event == JOB_EVENT_LEFT || event == JOB_EVENT_LEFT_EARLIER)
                change_due(chart, sums, at, -count);
            add_event(chart, sums, event, has_expired, at, count);
        }
    }
}

static void enter_step(Chart *chart, Sum *sum)
{
    if (totals_finished(&sum->step) == 0)
        ARRAY_PUSH(chart->in_step, sum);
}

static void add_entry(Chart *chart, const Entry *entry, bool is_in_a_step)
{
    Sum *sums[SUMS_PER_JOB];
    find_sums(chart, entry->series.queue, entry->series.actor, sums);
    Measures measures = {
        .waits = !entry->series.deferred, .runs = true, .exact_limit = chart->exact_limit};
    bool has_expired = text_equal(entry->series.error_class, EXPIRED_ERROR);
    Reader in = entry->body;
    if (entry->is_digest) {
        MinuteCounts minutes = {0};
        totals_unpack(&(Totals){0}, &in, &(Measures){0});
        minute_counts_unpack(&minutes, &in, entry->base);
        add_minutes(chart, sums, &minutes, has_expired);
        minute_counts_free(&minutes);
        for (int i = 0; is_in_a_step && i < SUMS_PER_JOB; i++) {
            enter_step(chart, sums[i]);
            entry_add_to(entry, &sums[i]->step, INSTANT_PAST, INSTANT_FUTURE, &measures);
        }
    }
    while (in.size > 0) {
        Finish job = finish_unpack(&in, entry->base);
        add_job(chart, sums, &job, has_expired);
        for (int i = 0; is_in_a_step && job.at <= chart->timeline->end && i < SUMS_PER_JOB; i++) {
            enter_step(chart, sums[i]);
            totals_add_job(&sums[i]->step, &job, &measures);
        }
    }
}

/* Gives steps [first, end) the waits and runs that were added since the last call. */
static void close_steps(Chart *chart, size_t first, size_t end)
{
    EACH (Sum *, each, chart->in_step) {
        Sum *sum = *each;
        float wait = (float)distribution_percentile(&sum->step.waits, 0.95);
        float run = (float)distribution_mean(&sum->step.runs);
        float backlog_share = (float)totals_backlog_share(&sum->step);
        if (backlog_share > 0 && !sum->track->backlog_share)
            sum->track->backlog_share =
                arena_allocate(&chart->timeline->arena, chart->timeline->count * sizeof(float));
        for (size_t step = first; step < end; step++) {
            own_curve(chart->timeline, sum, CURVE_P95_WAIT)[step] = wait;
            own_curve(chart->timeline, sum, CURVE_RUN_TIME)[step] = run;
            if (backlog_share > 0)
                sum->track->backlog_share[step] = backlog_share;
        }
        totals_free(&sum->step);
        sum->step = (Totals){0};
    }
    chart->in_step.count = 0;
}

/* Returns the instant since which all jobs are known. Long ago, a bucket may span several steps. */
static Instant add_finished(Chart *chart, const Buckets *buckets)
{
    const Timeline *timeline = chart->timeline;
    Instant known_from = buckets->items[0].from;
    size_t first = 0;
    size_t end = 0;
    EACH (const Bucket, bucket, *buckets) {
        if (bucket->to <= timeline->start)
            continue;
        known_from = bucket->detail < DETAIL_SUMMARY ? bucket->to : known_from;
        size_t step = timeline_step_at(timeline, bucket->from + 1);
        if (step >= end) {
            close_steps(chart, first, end);
            first = step;
        }
        end = timeline_step_at(timeline, bucket->to) + 1;
        const Summary *summary = bucket->summary;
        if (!summary || MIN(summary->first_opened_at, summary->earliest) > timeline->end)
            continue;
        Entry entry;
        for (Reader in = summary_read(summary); summary_take(summary, &in, &entry);)
            if (!entry.series.is_flow_root)
                add_entry(chart, &entry, bucket->from <= timeline->end);
    }
    close_steps(chart, first, end);
    return known_from;
}

/* The ledger gives a group's first and last times, so its jobs are spread evenly between them. */
static void add_open(Chart *chart, const OpenJobs *jobs)
{
    Sum *sums[SUMS_PER_JOB];
    find_sums(chart, jobs->queue, jobs->actor, sums);
    Instant first = MAX(jobs->due_at, chart->timeline->start);
    int64_t spread = MAX(jobs->last_due_at, first) - first;
    int64_t parts = MIN(jobs->count, SAMPLES_PER_STEP);
    for (int64_t part = 0; part < parts; part++) {
        Instant due_at = first + spread * part / MAX(parts - 1, 1);
        int64_t count = (jobs->count + part) / parts;
        if (!jobs->is_earlier_wait)
            add_count(chart, sums, CURVE_ARRIVALS, due_at, (float)count);
        add_wait(chart, sums, due_at,
                 jobs->started_at == INSTANT_NONE ? INSTANT_FUTURE : MAX(jobs->started_at, due_at),
                 (float)count);
    }
}

static void finish_due(Timeline *timeline, const Sum *sum)
{
    double due = 0;
    for (size_t step = 0; sum->due_changes && step < timeline->count; step++) {
        const float *changes = sum->due_changes[step];
        double peak = changes ? 0 : due;
        for (int sample = 0; changes && sample < SAMPLES_PER_STEP; sample++) {
            due += changes[sample];
            peak = MAX(peak, due);
        }
        own_curve(timeline, sum, CURVE_DUE)[step] = (float)due;
        own_curve(timeline, sum, CURVE_PEAK_DUE)[step] = (float)peak;
    }
}

static void finish_track(Timeline *timeline, const Sum *sum, Instant known_from, bool has_open)
{
    finish_due(timeline, sum);
    for (size_t step = 0; step < timeline->count; step++) {
        bool is_read = timeline->start + (int64_t)step * timeline->step >= known_from;
        for (Curve curve = 0; curve < CURVE_COUNT; curve++)
            if (!is_read || (!has_open && curve <= CURVE_ARRIVALS))
                sum->track->values[curve][step] = NAN;
    }
}

Timeline *chart_fill(const History *history, Timeline *timeline, const OpenJobList *open)
{
    Chart chart = {.timeline = timeline, .exact_limit = history->exact_limit};
    start_idle_track(timeline);
    timeline->fleet = timeline->idle;
    chart.fleet.track = &timeline->fleet;
    Instant known_from = add_finished(&chart, &history->streams[STREAM_JOBS].buckets);
    for (size_t i = 0; open && i < open->count; i++)
        add_open(&chart, &open->items[i]);
    timeline->is_partial = known_from > timeline->start;
    finish_track(timeline, &chart.fleet, known_from, open);
    finish_track(timeline, &(Sum){.track = &timeline->idle}, known_from, open);
    EACH (const MapEntry, entry, chart.queues.entries)
        finish_track(timeline, entry->record, known_from, open);
    EACH (const MapEntry, entry, chart.actors.entries)
        finish_track(timeline, entry->record, known_from, open);
    map_free(&chart.queues);
    map_free(&chart.actors);
    ARRAY_FREE(chart.in_step);
    arena_free(&chart.arena);
    return timeline;
}

/* A bucket that is being read will be there in time. */
static bool has_all_since(const History *history, Instant start)
{
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        if (bucket->to > start && bucket->detail < DETAIL_SUMMARY && !bucket->is_planned)
            return false;
    return true;
}

static bool is_missing(const History *history, Window window)
{
    const Timeline *timeline = history->timelines[window];
    if (!timeline)
        return true;
    const Timeline *earlier = timeline->earlier;
    if (history->needs.compare != (earlier ? timeline->end - earlier->end : 0))
        return true;
    return (timeline->is_partial && has_all_since(history, timeline->start)) ||
           (earlier && earlier->is_partial && has_all_since(history, earlier->start));
}

static bool is_old(const History *history, Window window)
{
    const Timeline *timeline = history->timelines[window];
    int64_t finished = 0;
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        if (bucket->to > timeline->start - history->needs.compare)
            finished += bucket_rows(bucket);
    size_t tracks = timeline->queues.entries.count + timeline->actors.entries.count;
    int64_t keep_s = history->open_jobs / OPEN_JOBS_PER_SECOND +
                     finished / FINISHED_JOBS_PER_SECOND + (int64_t)tracks / TRACKS_PER_SECOND;
    return history->now - timeline->end >= MIN(keep_s, LONGEST_KEEP_S) * SECOND;
}

/* The last hour's tells when a backlog began, whichever window is on screen. */
static bool needs_chart(const History *history, Window window)
{
    return window == WINDOW_1H || needs_window(&history->needs, window);
}

bool charts_are_due(const History *history)
{
    if (history->is_past)
        return false;
    for (Window window = 0; window <= history->needs.widest; window++)
        if (needs_chart(history, window) && is_missing(history, window))
            return true;
    /* The wider ones wait for the narrowest, so that one reading of the open jobs serves all. */
    return is_old(history, WINDOW_1H);
}

static void add_bounds(Instants *bounds, Window window, Instant end)
{
    int64_t step = timeline_step_of(window);
    for (Instant at = instant_floor(end - window_span(window), step); at < end; at += step)
        ARRAY_PUSH(*bounds, at);
    ARRAY_PUSH(*bounds, end);
}

Instants charts_bounds(const History *history)
{
    Instants bounds = {0};
    add_bounds(&bounds, WINDOW_1H, history->now);
    for (Window window = 0; window <= history->needs.widest; window++) {
        if (window > WINDOW_1H)
            add_bounds(&bounds, window, history->now);
        if (history->needs.compare)
            add_bounds(&bounds, window, history->now - history->needs.compare);
    }
    qsort(bounds.items, bounds.count, sizeof(Instant), compare_instants);
    return bounds;
}

void charts_make(History *history, const OpenJobList *open)
{
    for (Window window = 0; window <= history->needs.widest; window++) {
        if (!needs_chart(history, window)) {
            timeline_release(history->timelines[window]);
            history->timelines[window] = NULL;
            continue;
        }
        if (!is_missing(history, window) && !is_old(history, window))
            continue;
        Timeline *timeline = chart_fill(history, timeline_new(window, history->now), open);
        if (history->needs.compare)
            timeline->earlier = chart_fill(
                history, timeline_new(window, history->now - history->needs.compare), open);
        timeline_release(history->timelines[window]);
        history->timelines[window] = timeline;
    }
    history->open_jobs = open ? 0 : (int64_t)OPEN_JOBS_PER_SECOND * LONGEST_KEEP_S;
    for (size_t i = 0; open && i < open->count; i++)
        history->open_jobs += open->items[i].count;
}

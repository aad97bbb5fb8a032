/* How busy each worker was in the window. */
#include "analysis/steps.h"

#include <math.h>

#define BUSY_PARTS (NEEDS(BUSY) | NEEDS(RECENT))

typedef struct {
    WorkerRow *row;
    float *chart;
} WorkerWork;

static void add_work(const Builder *builder, const Map *by_hash, const Work *work, int slot)
{
    const WorkerWork *sum = map_find(by_hash, &work->worker, sizeof work->worker);
    if (!sum || work->started_at < builder->window_start)
        return;
    sum->row->busy_ms += (double)work->busy_ms;
    if (slot >= 0)
        sum->chart[slot] += (float)work->busy_ms;
}

static void add_busy_times(const Builder *builder, const Map *by_hash)
{
    Window window = builder->snapshot->window;
    EACH (const Bucket, bucket, builder->history->streams[STREAM_BUSY].buckets) {
        if (bucket->to <= builder->window_start)
            continue;
        int slot = window_slot(window, builder->now, bucket->from);
        EACH (const Work, work, bucket->work)
            add_work(builder, by_hash, work, slot);
    }
    EACH (const Bucket, bucket, builder->history->streams[STREAM_RECENT].buckets) {
        /* Slots are whole minutes, and most attempts started in the minute in which they ended. */
        Instant minute = instant_floor(bucket->from, MINUTE);
        int slot = window_slot(window, builder->now, minute);
        EACH (const Attempt, attempt, bucket->attempts) {
            Instant at = attempt->work.started_at;
            bool is_near = at >= minute && at < minute + MINUTE;
            add_work(builder, by_hash, &attempt->work,
                     is_near ? slot : window_slot(window, builder->now, at));
        }
    }
}

/* Turns milliseconds into ratios. Slots before the worker started are unknown, not idle. */
static void finish_chart(const Builder *builder, const WorkerWork *sum)
{
    Window window = builder->snapshot->window;
    size_t count = window_slot_count(window);
    int64_t span = window_slot_span(window);
    Instant end = instant_floor(builder->now, MINUTE);
    Instant from = instant_floor(end - 1, span);
    for (size_t slot = count; slot-- > 0; from -= span) {
        double ms = seconds_between(from, MIN(from + span, end)) * 1000;
        bool existed = from + span > sum->row->started_at || sum->chart[slot] > 0;
        sum->chart[slot] = existed ? (float)(sum->chart[slot] / ms) : NAN;
    }
    sum->row->busy_trend = (Trend){sum->chart, count};
}

static void add_to_queues(Builder *builder, const WorkerRow *worker)
{
    double peak = 0;
    for (size_t i = 0; i < worker->busy_trend.count; i++)
        peak = fmax(peak, worker->busy_trend.values[i]);
    EACH (const char *const, queue, worker->queues) {
        if (!*queue)
            continue;
        BusyTotals *busy = &obtain_queue_notes(builder, *queue)->busy;
        busy->peak_slots += peak;
        if (isnan(worker->busy_ratio))
            continue;
        busy->ratio_sum += worker->busy_ratio;
        busy->highest_ratio = MAX(busy->highest_ratio, worker->busy_ratio);
        busy->rated_workers++;
    }
}

static double in_flight_ms(const Builder *builder, const WorkerRow *worker)
{
    double seconds = 0;
    const WorkerNotes *notes = worker_notes(builder, worker->row.key);
    EACH (const RunningJob *const, job, notes->running)
        if (instant_is_finite((*job)->started_at) && (*job)->started_at < builder->now)
            seconds +=
                seconds_between(MAX((*job)->started_at, builder->window_start), builder->now);
    return seconds * 1000;
}

void build_busy_times(Builder *builder)
{
    Map by_hash = {0};
    size_t chart_size = window_slot_count(builder->snapshot->window) * sizeof(float);
    EACH (const WorkerFact, fact, builder->facts->workers) {
        WorkerWork *sum = map_obtain(&by_hash, &fact->hash, sizeof fact->hash, sizeof *sum);
        sum->row = snapshot_find(builder->snapshot, TABLE_WORKERS, fact->id);
        sum->row->busy_ms = builder_zero(builder, BUSY_PARTS);
        sum->chart = arena_allocate(&builder->snapshot->arena, chart_size);
    }
    if (builder_has(builder, BUSY_PARTS))
        add_busy_times(builder, &by_hash);
    EACH (const MapEntry, entry, by_hash.entries) {
        const WorkerWork *sum = entry->record;
        WorkerRow *worker = sum->row;
        Instant from = instant_later(worker->started_at, builder->window_start);
        worker->observed_ms = seconds_between(from, builder->now) * 1000;
        worker->busy_ratio = ratio_of(worker->busy_ms, worker->observed_ms);
        worker->claimed_ratio =
            builder_zero(builder, NEEDS(RUNNING)) +
            ratio_of(worker->busy_ms + in_flight_ms(builder, worker), worker->observed_ms);
        worker->slot_load = ratio_of(worker->claimed_ratio, worker->slots);
        if (builder_has(builder, BUSY_PARTS))
            finish_chart(builder, sum);
        if (worker->live == FLAG_YES)
            add_to_queues(builder, worker);
    }
    map_free(&by_hash);
}

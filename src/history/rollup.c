#include "history/rollup.h"

#include <math.h>

typedef struct {
    Totals totals;
    Distribution clean_waits;
} SlotSum;

static bool is_settled(const History *history, Window window, const Bucket *bucket)
{
    return bucket->detail >= DETAIL_SUMMARY && bucket->from >= history->now - window_span(window) &&
           bucket->to <= instant_floor(history->now, MINUTE);
}

static void add_to_slot(Map *sums, const Buffer *summary)
{
    SummaryEntry entry;
    for (size_t offset = 0; summary_next(summary, &offset, &entry);) {
        SlotSum *sum = map_obtain_text(sums, entry.series.queue, sizeof *sum);
        totals_add(&sum->totals, &entry.totals);
        if (!entry.series.deferred)
            distribution_add_packed(&sum->clean_waits, entry.packed_waits, LIVE_EXACT_SAMPLES);
    }
}

/* Rates divide by the time that was read, so a slot that is cut short does not look like a dip. */
static void close_slot(Rollup *rollup, Map *sums, int slot, double seconds)
{
    EACH (const MapEntry, entry, sums->entries) {
        SlotSum *sum = entry->record;
        QueueCharts *charts = map_find_text(&rollup->charts, entry->key);
        if (!charts) {
            charts = map_obtain_text(&rollup->charts, entry->key, sizeof *charts);
            *charts = rollup->idle_charts;
        }
        charts->throughput[slot] = (float)((double)totals_finished(&sum->totals) / seconds);
        charts->failures[slot] = (float)((double)totals_failures(&sum->totals) / seconds);
        charts->p95_wait_s[slot] = (float)distribution_percentile(&sum->clean_waits, 0.95);
        distribution_free(&sum->clean_waits);
    }
    map_free(sums);
}

static int chart_slot(const History *history, Window window, const Bucket *bucket)
{
    return is_settled(history, window, bucket) ? window_slot(window, history->now, bucket->from)
                                               : -1;
}

static void draw_charts(Rollup *rollup, const History *history, Window window)
{
    const Timeline *jobs = &history->streams[STREAM_JOBS];
    double seconds[MAX_CHART_SLOTS] = {0};
    EACH (const Bucket, bucket, jobs->buckets) {
        int slot = chart_slot(history, window, bucket);
        if (slot >= 0)
            seconds[slot] += seconds_between(bucket->from, bucket->to);
    }
    for (int slot = 0; slot < MAX_CHART_SLOTS; slot++) {
        rollup->idle_charts.throughput[slot] = seconds[slot] > 0 ? 0 : NAN;
        rollup->idle_charts.failures[slot] = rollup->idle_charts.throughput[slot];
        rollup->idle_charts.p95_wait_s[slot] = NAN;
    }
    map_free(&rollup->charts);
    Map sums = {0};
    int open_slot = 0;
    EACH (const Bucket, bucket, jobs->buckets) {
        int slot = chart_slot(history, window, bucket);
        if (slot < 0)
            continue;
        if (slot != open_slot)
            close_slot(rollup, &sums, open_slot, seconds[open_slot]);
        open_slot = slot;
        add_to_slot(&sums, &bucket->summary);
    }
    close_slot(rollup, &sums, open_slot, seconds[open_slot]);
}

static void add_between(Tally *tally, const Bucket *bucket, Instant from, Instant to)
{
    if (bucket->from >= from && bucket->to <= to)
        tally_add_summary(tally, &bucket->summary);
    else if (bucket->to > from && bucket->from < to)
        tally_add_runs(tally, &bucket->runs, from, to);
}

static Buffer summarise(const History *history, Window window, bool settled)
{
    Tally tally = {.exact_limit = history->exact_limit};
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        if (is_settled(history, window, bucket) == settled)
            add_between(&tally, bucket, history->now - window_span(window), INSTANT_FUTURE);
    return tally_finish(&tally);
}

void rollup_update(Rollup *rollup, const History *history, Window window)
{
    uint64_t signature = (uint64_t)instant_floor(history->now, MINUTE);
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        if (is_settled(history, window, bucket))
            signature = hash_bytes(signature, &bucket->version, sizeof bucket->version);
    if (signature != rollup->signature) {
        rollup->signature = signature;
        buffer_free(&rollup->settled);
        rollup->settled = summarise(history, window, true);
        draw_charts(rollup, history, window);
    }
    buffer_free(&rollup->fresh);
    rollup->fresh = summarise(history, window, false);
}

void rollup_free(Rollup *rollup)
{
    buffer_free(&rollup->settled);
    buffer_free(&rollup->fresh);
    map_free(&rollup->charts);
    rollup->signature = 0;
}

static void count_by_queue(const Buffer *summary, Map *counts)
{
    SummaryEntry entry;
    for (size_t offset = 0; summary_next(summary, &offset, &entry);) {
        double *count = map_obtain_text(counts, entry.series.queue, sizeof *count);
        *count += (double)totals_finished(&entry.totals);
    }
}

void rollup_count_between(const History *history, Instant from, Instant to, Map *counts)
{
    Tally cut = {.exact_limit = history->exact_limit};
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets) {
        if (bucket->from >= from && bucket->to <= to)
            count_by_queue(&bucket->summary, counts);
        else
            add_between(&cut, bucket, from, to);
    }
    Buffer edges = tally_finish(&cut);
    count_by_queue(&edges, counts);
    buffer_free(&edges);
}

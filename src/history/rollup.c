#include "history/rollup.h"

#include <math.h>

static bool is_settled(const History *history, Window window, const Bucket *bucket)
{
    return bucket->detail >= DETAIL_SUMMARY && bucket->from >= history->now - window_span(window) &&
           bucket->to <= instant_floor(history->now, MINUTE);
}

/* Rates divide by the time that was read, so a slot that is cut short does not look like a dip. */
static void draw_slot(Rollup *rollup, const History *history, int slot, Instant from, Instant to)
{
    double seconds = seconds_between(from, to);
    Tally tally = history_totals(history, from, to, BY_QUEUE | BY_SEGMENT | WITH_WAITS);
    EACH (Group *, each, tally.groups) {
        Group *group = *each;
        QueueCharts *charts = map_find_text(&rollup->charts, group->series.queue);
        if (!charts) {
            charts = map_obtain_text(&rollup->charts, group->series.queue, sizeof *charts);
            *charts = rollup->idle_charts;
        }
        charts->throughput[slot] += (float)((double)totals_finished(&group->totals) / seconds);
        charts->failures[slot] += (float)((double)totals_failures(&group->totals) / seconds);
        if (!group->series.deferred)
            charts->p95_wait_s[slot] = (float)distribution_percentile(&group->totals.waits, 0.95);
    }
    tally_free(&tally);
}

static int chart_slot(const History *history, Window window, const Bucket *bucket)
{
    return is_settled(history, window, bucket) ? window_slot(window, history->now, bucket->from)
                                               : -1;
}

static void draw_charts(Rollup *rollup, const History *history, Window window)
{
    Instant from[MAX_CHART_SLOTS] = {0};
    Instant to[MAX_CHART_SLOTS] = {0};
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets) {
        int slot = chart_slot(history, window, bucket);
        if (slot >= 0) {
            from[slot] = to[slot] == bucket->from ? from[slot] : bucket->from;
            to[slot] = bucket->to;
        }
    }
    for (int slot = 0; slot < MAX_CHART_SLOTS; slot++) {
        rollup->idle_charts.throughput[slot] = to[slot] > from[slot] ? 0 : NAN;
        rollup->idle_charts.failures[slot] = rollup->idle_charts.throughput[slot];
        rollup->idle_charts.p95_wait_s[slot] = NAN;
    }
    map_free(&rollup->charts);
    for (int slot = 0; slot < MAX_CHART_SLOTS; slot++)
        if (to[slot] > from[slot])
            draw_slot(rollup, history, slot, from[slot], to[slot]);
}

void rollup_update(Rollup *rollup, const History *history, Window window)
{
    uint64_t signature = (uint64_t)instant_floor(history->now, MINUTE);
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets)
        if (is_settled(history, window, bucket))
            signature = hash_bytes(signature, &bucket->version, sizeof bucket->version);
    if (signature != rollup->signature) {
        rollup->signature = signature;
        draw_charts(rollup, history, window);
    }
}

void rollup_free(Rollup *rollup)
{
    map_free(&rollup->charts);
    rollup->signature = 0;
}

void rollup_count_between(const History *history, Instant from, Instant to, Map *counts)
{
    Tally tally = history_totals(history, from, to, BY_QUEUE);
    EACH (Group *, group, tally.groups)
        *(double *)map_obtain_text(counts, (*group)->series.queue, sizeof(double)) +=
            (double)totals_finished(&(*group)->totals);
    tally_free(&tally);
}

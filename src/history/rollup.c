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
    buffer_free(&rollup->fresh);
    Tally tally = history_totals(history, history->now - window_span(window), INSTANT_FUTURE,
                                 BY_QUEUE | BY_ACTOR | BY_SEGMENT | BY_ERROR | WITH_WAITS);
    Buffer block = {0};
    EACH (Group *, group, tally.groups) {
        buffer_append(&rollup->fresh, *group, sizeof **group);
        series_to_key(&(*group)->series, &block);
        buffer_append(&block, "", 1);
        put_block(&rollup->fresh, &block);
        distribution_pack(&(*group)->totals.waits, &block);
        put_block(&rollup->fresh, &block);
    }
    buffer_free(&block);
    tally_free(&tally);
}

bool summary_next(const Buffer *summary, size_t *offset, SummaryEntry *entry)
{
    if (*offset >= summary->size)
        return false;
    Reader in = {.bytes = summary->bytes + *offset, .size = summary->size - *offset};
    take_copy(&in, entry, sizeof(Group));
    entry->series.queue = take_block(&in).bytes;
    entry->series.actor = strchr(entry->series.queue, 0) + 1;
    entry->series.error_class = strchr(entry->series.actor, 0) + 1;
    entry->packed_waits = take_block(&in).bytes;
    *offset = summary->size - in.size;
    return true;
}

void rollup_free(Rollup *rollup)
{
    buffer_free(&rollup->settled);
    buffer_free(&rollup->fresh);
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

#include "history/history.h"

#include <string.h>

#include "history/sampling.h"
#include "history/wanted.h"

#define FINEST_SPAN (10 * SECOND)

enum { MAX_MERGED_ROWS = 100 * 1000, DEFAULT_CHECK_EVERYTHING_BELOW = 20 * 1000 };

/* The widest bucket for its age. The margins let a window's edge pass before buckets merge. */
static int64_t span_for_age(int64_t age)
{
    static const struct {
        int64_t below_age;
        int64_t span;
    } tiers[] = {
        {3 * MINUTE, FINEST_SPAN},
        {HOUR + MINUTE, MINUTE},
        {6 * HOUR + 5 * MINUTE, 5 * MINUTE},
        {DAY + 15 * MINUTE, 15 * MINUTE},
    };
    for (size_t i = 0; i < COUNT_OF(tiers); i++)
        if (age < tiers[i].below_age)
            return tiers[i].span;
    return HOUR;
}

int64_t history_span_around(const History *history, Stream stream, Instant at)
{
    if (stream == STREAM_RECENT && history->now - at < 2 * RECENT_SPAN)
        return FINEST_SPAN;
    static const int64_t spans[] = {HOUR, 15 * MINUTE, 5 * MINUTE, MINUTE};
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        if (span_for_age(history->now - instant_floor(at, spans[i]) - spans[i]) >= spans[i])
            return spans[i];
    return FINEST_SPAN;
}

bool needs_window(const Needs *needs, Window window)
{
    return needs->only_chosen ? window == needs->chosen : window <= needs->widest;
}

History history_new(size_t exact_limit)
{
    History history = {
        .exact_limit = exact_limit,
        .check_everything_below = DEFAULT_CHECK_EVERYTHING_BELOW,
    };
    history_forget(&history);
    return history;
}

static void drop_memos_before(Memos *memos, uint64_t refresh)
{
    size_t kept = 0;
    EACH (Memo, memo, *memos) {
        if (memo->used_refresh >= refresh) {
            memos->items[kept++] = *memo;
        } else {
            summary_release(memo->sum);
            free(memo->kept_pairs);
        }
    }
    memos->count = kept;
}

static void forget_stream(StreamBuckets *stream)
{
    EACH (Bucket, bucket, stream->buckets)
        bucket_free(bucket);
    ARRAY_FREE(stream->buckets);
    stream->slice_scale = 1;
}

void history_forget(History *history)
{
    if (history->memos) {
        drop_memos_before(history->memos, UINT64_MAX);
        free(history->memos->items);
        free(history->memos);
        history->memos = NULL;
    }
    if (history->slots_seen)
        map_free(history->slots_seen);
    free(history->slots_seen);
    history->slots_seen = NULL;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        forget_stream(&history->streams[stream]);
    sampling_free(&history->sampling);
    history->baseline_s = 0;
    for (Window window = 0; history->demands && window < WINDOW_COUNT; window++)
        demand_release(history->demands[window]);
    free(history->demands);
    history->demands = NULL;
    for (Window window = 0; window < WINDOW_COUNT; window++) {
        timeline_release(history->timelines[window]);
        history->timelines[window] = NULL;
    }
    history->archived_until = INSTANT_PAST;
    history->now = history->previous_now = INSTANT_NONE;
}

static void drop_older_than(StreamBuckets *held, Instant reach)
{
    while (held->buckets.count > 0 && held->buckets.items[0].to <= reach) {
        bucket_free(&held->buckets.items[0]);
        buckets_remove(&held->buckets, 0);
    }
}

/* Replaces the open bucket by unread ones up to the present, and a new open one. */
static void reopen(History *history, Stream stream, Instant oldest_start)
{
    StreamBuckets *held = &history->streams[stream];
    Instant open_from = instant_floor(history->now, FINEST_SPAN);
    Instant from = stream == STREAM_RECENT ? oldest_start : open_from;
    if (held->buckets.count > 0) {
        from = ARRAY_LAST(held->buckets)->from;
        bucket_free(ARRAY_LAST(held->buckets));
        held->buckets.count--;
    }
    while (from < open_from) {
        int64_t span = history_span_around(history, stream, from);
        Instant to = instant_floor(from, span) + span;
        ARRAY_PUSH(held->buckets, bucket_unread(from, to));
        from = to;
    }
    ARRAY_PUSH(held->buckets, bucket_unread(from, INSTANT_FUTURE));
}

static void extend_back_to(History *history, Stream stream, Instant reach)
{
    StreamBuckets *held = &history->streams[stream];
    while (held->buckets.items[0].from > reach) {
        Instant to = held->buckets.items[0].from;
        Instant from = instant_floor(to - 1, history_span_around(history, stream, to - 1));
        buckets_insert(&held->buckets, 0, bucket_unread(from, to));
    }
}

static bool omit_the_same(const Bucket *a, const Bucket *b)
{
    return a->omitted.count == b->omitted.count &&
           (a->omitted.count == 0 ||
            memcmp(a->omitted.items, b->omitted.items, a->omitted.count * sizeof(uint64_t)) == 0);
}

static bool may_merge(const History *history, Stream stream, const Bucket *older)
{
    const Bucket *newer = older + 1;
    int64_t span = history_span_around(history, stream, older->from);
    return older->detail == newer->detail && older->detail != DETAIL_NONE &&
           older->detail != DETAIL_ROWS && newer->to <= instant_floor(older->from, span) + span &&
           wanted_detail(history, stream, older) == older->detail &&
           wanted_detail(history, stream, newer) == newer->detail && omit_the_same(older, newer) &&
           bucket_rows(older) + bucket_rows(newer) <= MAX_MERGED_ROWS;
}

static void coarsen(History *history, Stream stream)
{
    StreamBuckets *held = &history->streams[stream];
    EACH (Bucket, bucket, held->buckets) {
        Detail wanted = wanted_detail(history, stream, bucket);
        if (wanted < bucket->detail)
            bucket_reduce(bucket, wanted, history->exact_limit);
    }
    for (size_t i = 0; i + 1 < held->buckets.count;) {
        Bucket *bucket = &held->buckets.items[i];
        if (!may_merge(history, stream, bucket)) {
            i++;
            continue;
        }
        bucket_add(bucket, bucket + 1, history->exact_limit, bucket->detail);
        bucket->version = ++history->last_version;
        buckets_remove(&held->buckets, i + 1);
    }
}

/* An unread bucket gets the attempt when it is read, as the watermark has passed it by then. */
static void settle_attempt(History *history, const Attempt *attempt)
{
    const Work *work = &attempt->work;
    StreamBuckets *busy = &history->streams[STREAM_BUSY];
    Bucket *home = bucket_at(busy->buckets.items, busy->buckets.count, work->started_at);
    if (!home || home->detail == DETAIL_NONE)
        return;
    bucket_count_rows(home, work->started_at, attempt->count);
    home->counted.count += attempt->count;
    if (home->detail < DETAIL_ROWS) {
        EACH (Work, sum, home->work) {
            if (sum->worker == work->worker) {
                sum->busy_ms += work->busy_ms;
                return;
            }
        }
    }
    ARRAY_PUSH(home->work, *work);
}

void history_settle(History *history)
{
    StreamBuckets *recent = &history->streams[STREAM_RECENT];
    while (recent->buckets.count > 1) {
        Bucket *oldest = &recent->buckets.items[0];
        /* A late attempt that missed this last check would wait for its start's bucket's. */
        if (oldest->detail == DETAIL_NONE || oldest->changed ||
            oldest->checked_at < oldest->to + RECENT_SPAN)
            return;
        EACH (const Attempt, attempt, oldest->attempts)
            settle_attempt(history, attempt);
        bucket_free(oldest);
        buckets_remove(&recent->buckets, 0);
    }
}

void history_advance(History *history, Instant now, const Needs *needs)
{
    int64_t gap = history->now == INSTANT_NONE ? 0 : now - history->now;
    if (gap > BASELINE_SPAN)
        history_forget(history);
    /* Only the jobs serve baselines, and no attempt is inside a window any more. */
    if (gap > window_span(needs->widest)) {
        forget_stream(&history->streams[STREAM_RECENT]);
        forget_stream(&history->streams[STREAM_BUSY]);
    }
    history->previous_now = history->now == INSTANT_NONE ? now : history->now;
    history->now = now;
    if (!history->memos)
        history->memos = allocate(1, sizeof(Memos));
    if (!history->slots_seen)
        history->slots_seen = allocate(1, sizeof(Map));
    if (!history->demands)
        history->demands = allocate(WINDOW_COUNT, sizeof(Demand *));
    drop_memos_before(history->memos, history->refresh++);
    history->needs = *needs;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        reopen(history, stream, instant_floor(now - RECENT_SPAN, FINEST_SPAN));
        if (stream == STREAM_RECENT)
            continue;
        Instant reach = wanted_reach(history, stream);
        drop_older_than(&history->streams[stream], reach);
        extend_back_to(history, stream, reach);
        coarsen(history, stream);
    }
    history_settle(history);
}

Instant history_watermark(const History *history)
{
    return history->streams[STREAM_RECENT].buckets.items[0].from;
}

bool history_holds(const History *history, Stream stream, Instant from, Detail detail)
{
    const StreamBuckets *held = &history->streams[stream];
    if (held->buckets.count == 0 || (stream != STREAM_RECENT && held->buckets.items[0].from > from))
        return false;
    EACH (const Bucket, bucket, held->buckets) {
        bool is_cut = bucket->from < from && detail == DETAIL_SUMMARY &&
                      (stream != STREAM_JOBS || !bucket_can_cut(bucket, from));
        if (bucket->to > from && !bucket_holds(bucket, is_cut ? DETAIL_ROWS : detail))
            return false;
    }
    return true;
}

bool history_has_read(const History *history, Instant from, Instant to)
{
    const Buckets *jobs = &history->streams[STREAM_JOBS].buckets;
    EACH (const Bucket, bucket, *jobs)
        if (bucket->to > from && bucket->from < to && bucket->detail < DETAIL_SUMMARY)
            return false;
    return jobs->count > 0 && jobs->items[0].from <= from;
}

double history_progress(const History *history)
{
    double done = 0;
    double total = 0;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        EACH (const Bucket, bucket, history->streams[stream].buckets) {
            Detail wanted = wanted_detail(history, stream, bucket);
            if (wanted == DETAIL_NONE)
                continue;
            double weight = stream == STREAM_JOBS && wanted >= DETAIL_SUMMARY ? 3 : 1;
            double work = weight * seconds_between(bucket->from, MIN(bucket->to, history->now));
            total += work;
            done += bucket->detail >= wanted ? work : 0;
        }
    }
    return total > 0 ? done / total : 0;
}

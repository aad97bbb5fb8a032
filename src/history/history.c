#include "history/history.h"

#include <string.h>

#define FINEST_SPAN (10 * SECOND)
#define SMALLEST_SPLIT (SECOND / 1000)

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

/* The span of the largest aligned bucket that may hold the instant. */
static int64_t span_around(const History *history, Stream stream, Instant at)
{
    if (stream == STREAM_RECENT && history->now - at < 2 * RECENT_SPAN)
        return FINEST_SPAN;
    static const int64_t spans[] = {HOUR, 15 * MINUTE, 5 * MINUTE, MINUTE};
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        if (span_for_age(history->now - instant_floor(at, spans[i]) - spans[i]) >= spans[i])
            return spans[i];
    return FINEST_SPAN;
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

void history_forget(History *history)
{
    if (history->memos) {
        drop_memos_before(history->memos, UINT64_MAX);
        free(history->memos->items);
        free(history->memos);
        history->memos = NULL;
    }
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        EACH (Bucket, bucket, history->streams[stream].buckets)
            bucket_free(bucket);
        ARRAY_FREE(history->streams[stream].buckets);
        history->streams[stream].slice_scale = 1;
    }
    history->now = history->previous_now = INSTANT_NONE;
}

static int spans_needed(const History *history, Stream stream, Window window)
{
    return stream == STREAM_JOBS && history->needs.three_spans[window] ? 3 : 1;
}

Instant history_reach(const History *history, Stream stream, Detail detail)
{
    Window widest = history->needs.widest;
    int spans = spans_needed(history, stream, widest);
    if (stream == STREAM_JOBS && detail == DETAIL_FIRES && history->needs.prior_fires)
        spans = MAX(spans, 2);
    return history->now - spans * window_span(widest);
}

Detail history_wanted_detail(const History *history, Stream stream, const Bucket *bucket)
{
    if (stream == STREAM_RECENT)
        return DETAIL_ROWS;
    if (bucket->to <= history_reach(history, stream, DETAIL_SUMMARY))
        return DETAIL_FIRES;
    for (Window window = 0; window <= history->needs.widest; window++) {
        for (int spans = 1; spans <= spans_needed(history, stream, window); spans++) {
            Instant edge = history->now - spans * window_span(window);
            if (bucket->from < edge && edge < bucket->to)
                return DETAIL_ROWS;
        }
    }
    return DETAIL_SUMMARY;
}

static void insert_bucket(Lane *lane, size_t index, Instant from, Instant to)
{
    ARRAY_PUSH(lane->buckets, (Bucket){0});
    Bucket *place = lane->buckets.items + index;
    memmove(place + 1, place, (lane->buckets.count - 1 - index) * sizeof *place);
    *place = bucket_unread(from, to);
}

/* The bucket must already be freed. */
static void remove_bucket(Lane *lane, size_t index)
{
    Bucket *place = lane->buckets.items + index;
    memmove(place, place + 1, (--lane->buckets.count - index) * sizeof *place);
}

static void drop_older_than(Lane *lane, Instant reach)
{
    while (lane->buckets.count > 0 && lane->buckets.items[0].to <= reach) {
        bucket_free(&lane->buckets.items[0]);
        remove_bucket(lane, 0);
    }
}

/* Replaces the open bucket by unread ones up to the present, and a new open one. */
static void reopen(History *history, Stream stream, Instant oldest_start)
{
    Lane *lane = &history->streams[stream];
    Instant open_from = instant_floor(history->now, FINEST_SPAN);
    Instant from = stream == STREAM_RECENT ? oldest_start : open_from;
    if (lane->buckets.count > 0) {
        from = ARRAY_LAST(lane->buckets)->from;
        bucket_free(ARRAY_LAST(lane->buckets));
        lane->buckets.count--;
    }
    while (from < open_from) {
        int64_t span = span_around(history, stream, from);
        Instant to = instant_floor(from, span) + span;
        insert_bucket(lane, lane->buckets.count, from, to);
        from = to;
    }
    insert_bucket(lane, lane->buckets.count, from, INSTANT_FUTURE);
}

static void extend_back_to(History *history, Stream stream, Instant reach)
{
    Lane *lane = &history->streams[stream];
    while (lane->buckets.items[0].from > reach) {
        Instant to = lane->buckets.items[0].from;
        insert_bucket(lane, 0, instant_floor(to - 1, span_around(history, stream, to - 1)), to);
    }
}

static bool may_merge(const History *history, Stream stream, const Bucket *older)
{
    const Bucket *newer = older + 1;
    int64_t span = span_around(history, stream, older->from);
    return older->detail == newer->detail && older->detail != DETAIL_NONE &&
           older->detail != DETAIL_ROWS && newer->to <= instant_floor(older->from, span) + span &&
           history_wanted_detail(history, stream, older) == older->detail &&
           history_wanted_detail(history, stream, newer) == newer->detail &&
           older->fingerprint.count + newer->fingerprint.count <= MAX_MERGED_ROWS;
}

static void coarsen(History *history, Stream stream)
{
    Lane *lane = &history->streams[stream];
    EACH (Bucket, bucket, lane->buckets) {
        Detail wanted = history_wanted_detail(history, stream, bucket);
        if (wanted < bucket->detail)
            bucket_reduce(bucket, wanted, history->exact_limit);
    }
    for (size_t i = 0; i + 1 < lane->buckets.count;) {
        Bucket *bucket = &lane->buckets.items[i];
        if (!may_merge(history, stream, bucket)) {
            i++;
            continue;
        }
        bucket_absorb(bucket, bucket + 1, history->exact_limit);
        bucket->version = ++history->last_version;
        remove_bucket(lane, i + 1);
    }
}

/* An unread bucket gets the attempt when it is read, as the watermark has passed it by then. */
static void settle_attempt(History *history, const Attempt *attempt)
{
    const Work *work = &attempt->work;
    Lane *busy = &history->streams[STREAM_BUSY];
    Bucket *home = bucket_at(busy->buckets.items, busy->buckets.count, work->started_at);
    if (!home || home->detail == DETAIL_NONE)
        return;
    bucket_count_rows(home, work->started_at, attempt->count);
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

static void advance_watermark(History *history)
{
    Lane *recent = &history->streams[STREAM_RECENT];
    while (recent->buckets.count > 1) {
        Bucket *oldest = &recent->buckets.items[0];
        /* A late attempt that missed this last check would wait for its start's bucket's. */
        if (oldest->detail == DETAIL_NONE || oldest->changed ||
            oldest->checked_at < oldest->to + RECENT_SPAN)
            return;
        EACH (const Attempt, attempt, oldest->attempts)
            settle_attempt(history, attempt);
        bucket_free(oldest);
        remove_bucket(recent, 0);
    }
}

void history_advance(History *history, Instant now, const Needs *needs)
{
    if (history->now != INSTANT_NONE && now - history->now > window_span(needs->widest))
        history_forget(history); /* nothing in it is inside a window any more */
    history->previous_now = history->now == INSTANT_NONE ? now : history->now;
    history->now = now;
    if (!history->memos)
        history->memos = allocate(1, sizeof(Memos));
    drop_memos_before(history->memos, history->refresh++);
    history->needs = *needs;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        reopen(history, stream, instant_floor(now - RECENT_SPAN, FINEST_SPAN));
        if (stream == STREAM_RECENT)
            continue;
        Instant reach = history_reach(history, stream, DETAIL_FIRES);
        drop_older_than(&history->streams[stream], reach);
        extend_back_to(history, stream, reach);
        coarsen(history, stream);
    }
    advance_watermark(history);
}

Instant history_watermark(const History *history)
{
    return history->streams[STREAM_RECENT].buckets.items[0].from;
}

Bucket *history_blanks(const History *history, const Slice *slice)
{
    const Bucket *held = history->streams[slice->stream].buckets.items + slice->first;
    Bucket *blanks = allocate(slice->count, sizeof *blanks);
    for (size_t i = 0; i < slice->count; i++)
        blanks[i] = bucket_unread(held[i].from, held[i].to);
    return blanks;
}

void history_store(History *history, const Slice *slice, Bucket *filled)
{
    Lane *lane = &history->streams[slice->stream];
    for (size_t i = 0; i < slice->count; i++) {
        Bucket *bucket = &filled[i];
        Detail wanted = history_wanted_detail(history, slice->stream, bucket);
        bucket_reduce(bucket, MIN(slice->detail, wanted), history->exact_limit);
        /* A reread stays in step with its neighbours, so that one statement checks them all. */
        Bucket *held = &lane->buckets.items[slice->first + i];
        bool is_more_detail = held->detail != DETAIL_NONE && !held->changed;
        bucket->checked_at = is_more_detail ? held->checked_at : history->now;
        bucket->checked_refresh = history->refresh;
        bucket->version = ++history->last_version;
        bucket_free(held);
        *held = *bucket;
    }
    free(filled);
    lane->slice_scale = MIN(lane->slice_scale * 1.25, 1);
    if (slice->stream == STREAM_RECENT)
        advance_watermark(history);
}

bool history_narrow(History *history, const Slice *slice)
{
    Lane *lane = &history->streams[slice->stream];
    if (slice->count > 1) {
        lane->slice_scale /= 4;
        return true;
    }
    Bucket *bucket = &lane->buckets.items[slice->first];
    Instant from = bucket->from;
    Instant to = bucket->to;
    if (to == INSTANT_FUTURE || to - from <= SMALLEST_SPLIT)
        return false;
    Instant middle = from + (to - from) / 2;
    bucket_free(bucket);
    *bucket = bucket_unread(middle, to);
    insert_bucket(lane, slice->first, from, middle);
    lane->slice_scale /= 2;
    return true;
}

bool history_holds(const History *history, Stream stream, Instant from, Detail detail)
{
    const Lane *lane = &history->streams[stream];
    if (lane->buckets.count == 0 || (stream != STREAM_RECENT && lane->buckets.items[0].from > from))
        return false;
    EACH (const Bucket, bucket, lane->buckets) {
        bool is_cut = bucket->from < from && detail == DETAIL_SUMMARY;
        if (bucket->to > from && bucket->detail < (is_cut ? DETAIL_ROWS : detail))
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
            Detail wanted = history_wanted_detail(history, stream, bucket);
            double weight = stream == STREAM_JOBS && wanted > DETAIL_FIRES ? 3 : 1;
            double work = weight * seconds_between(bucket->from, MIN(bucket->to, history->now));
            total += work;
            done += bucket->detail >= wanted ? work : 0;
        }
    }
    return total > 0 ? done / total : 0;
}

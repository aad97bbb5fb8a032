#include "history/read_plan.h"

#include "history/wanted.h"

/* Late commits are nearly always this close to the previous refresh. */
#define ALWAYS_CHECKED_SPAN (2 * MINUTE)
#define LAST_HOUR_CHECK_PERIOD (24 * SECOND)
#define OLDER_CHECK_PERIOD (8 * MINUTE)

enum { MAX_SLICE_BUCKETS = 400, MASS_ROWS = 100 * 1000 };

/* Rows for about 0.2 s of server time. Attempts get more, as each slice may scan their archive. */
static const double ROWS_PER_READ[STREAM_COUNT] = {100e3, 20e3, 600e3};
static const double ROWS_PER_CHECK[STREAM_COUNT] = {1e6, 1e6, 2e6};

static bool is_small(const History *history, const StreamBuckets *lane)
{
    int64_t rows = 0;
    EACH (const Bucket, bucket, lane->buckets)
        rows += bucket->fingerprint.count;
    return rows < history->check_everything_below;
}

static bool is_fresh(const History *history, const Bucket *bucket)
{
    return bucket->to > history->previous_now - ALWAYS_CHECKED_SPAN &&
           bucket->fingerprint.count < MASS_ROWS;
}

static bool is_in_last_hour(const History *history, const Bucket *bucket)
{
    return bucket->to > history->now - HOUR;
}

/* A bucket is checked early if it would be overdue by the next refresh. */
static bool is_check_due(const History *history, const Bucket *bucket, bool small, int64_t slack)
{
    if (bucket->is_planned || bucket->to == INSTANT_FUTURE)
        return false;
    if (bucket->size == SIZE_DOUBTED)
        return true;
    if (bucket->detail == DETAIL_NONE || bucket->changed || history->is_past ||
        bucket->checked_refresh == history->refresh)
        return false;
    int64_t period = is_in_last_hour(history, bucket) ? LAST_HOUR_CHECK_PERIOD : OLDER_CHECK_PERIOD;
    int64_t unchecked =
        (history->now - bucket->checked_at) + (history->now - history->previous_now);
    return small || is_fresh(history, bucket) || unchecked >= period - period * slack / 100;
}

bool read_plan_next_check(const History *history, Stream stream, Slice *slice)
{
    const StreamBuckets *lane = &history->streams[stream];
    const Bucket *buckets = lane->buckets.items;
    bool small = is_small(history, lane);
    size_t end = lane->buckets.count;
    while (end > 0 && !is_check_due(history, &buckets[end - 1], small, 0))
        end--;
    if (end == 0)
        return false;
    /* Neighbours that are nearly due come along, or each would soon take a statement of its own. */
    size_t first = end - 1;
    double rows = (double)buckets[first].fingerprint.count;
    while (first > 0 && is_check_due(history, &buckets[first - 1], small, 25)) {
        rows += (double)buckets[first - 1].fingerprint.count;
        if (rows > ROWS_PER_CHECK[stream] * lane->slice_scale)
            break;
        first--;
    }
    *slice = (Slice){.stream = stream, .first = first, .count = end - first};
    slice->urgent = small || is_in_last_hour(history, &buckets[end - 1]);
    return true;
}

static Detail detail_to_read(const History *history, Stream stream, const Bucket *bucket)
{
    if (bucket->is_planned || bucket->size == SIZE_DOUBTED)
        return DETAIL_NONE;
    return slice_detail_for(history, stream, bucket);
}

static bool is_read_urgent(const History *history, const Bucket *bucket)
{
    if (bucket->parts.count > 0)
        return false;
    bool became_an_edge = bucket->detail == DETAIL_SUMMARY && !bucket->changed;
    return became_an_edge || (bucket->changed && is_in_last_hour(history, bucket)) ||
           bucket->to > history->now - 2 * RECENT_SPAN;
}

static double seconds_in(const History *history, const Bucket *bucket)
{
    return seconds_between(bucket->from, MIN(bucket->to, history->now));
}

/* Rows a second just after a bucket, or a guess that errs on the side of short slices. */
static double density_after(const History *history, const StreamBuckets *lane, size_t index)
{
    double rows = 0;
    double seconds = 0;
    for (size_t i = index + 1; i < lane->buckets.count && i <= index + 24; i++) {
        const Bucket *bucket = &lane->buckets.items[i];
        if (bucket->detail != DETAIL_NONE && bucket->to - bucket->from > SECOND) {
            rows += (double)bucket->fingerprint.count;
            seconds += seconds_in(history, bucket);
        }
    }
    return seconds < 60 ? 25 : MAX(rows / seconds, 0.5);
}

/* The index of the bucket to start from, or the count if there is none. */
static size_t most_pressing(const History *history, Stream stream)
{
    const StreamBuckets *lane = &history->streams[stream];
    size_t found = lane->buckets.count;
    for (size_t i = lane->buckets.count; i-- > 0;) {
        const Bucket *bucket = &lane->buckets.items[i];
        if (detail_to_read(history, stream, bucket) == DETAIL_NONE)
            continue;
        /* After an outage the oldest attempts go first, so that they settle and do not pile up. */
        bool is_overdue = stream == STREAM_RECENT && bucket->to < history->now - 2 * RECENT_SPAN;
        if (!is_overdue && is_read_urgent(history, bucket))
            return i;
        if (is_overdue || found == lane->buckets.count)
            found = i;
    }
    return found;
}

static double likely_rows(const History *history, const Bucket *bucket, double density)
{
    if (bucket->size == SIZE_COUNTED || bucket->detail != DETAIL_NONE)
        return (double)bucket_rows(bucket);
    return density * seconds_in(history, bucket);
}

bool read_plan_next_read(const History *history, Stream stream, Slice *slice)
{
    const StreamBuckets *lane = &history->streams[stream];
    const Bucket *buckets = lane->buckets.items;
    size_t last = most_pressing(history, stream);
    if (last == lane->buckets.count)
        return false;
    Detail detail = detail_to_read(history, stream, &buckets[last]);
    double density = density_after(history, lane, last);
    double room = ROWS_PER_READ[stream] * lane->slice_scale * (detail == DETAIL_FIRES ? 3 : 1);
    size_t first = last;
    room -= likely_rows(history, &buckets[last], density);
    while (first > 0 && last - first + 1 < MAX_SLICE_BUCKETS && buckets[last].parts.count == 0) {
        const Bucket *next = &buckets[first - 1];
        room -= likely_rows(history, next, density);
        if (room < 0 || next->parts.count > 0 || detail_to_read(history, stream, next) != detail)
            break;
        first--;
    }
    *slice = (Slice){.stream = stream,
                     .first = first,
                     .count = last - first + 1,
                     .detail = detail,
                     .part = buckets[last].parts.read,
                     .parts = buckets[last].parts.count,
                     .urgent = is_read_urgent(history, &buckets[last])};
    return true;
}

void read_plan_take(History *history, const Slice *slice)
{
    Bucket *buckets = history->streams[slice->stream].buckets.items + slice->first;
    for (size_t i = 0; i < slice->count; i++) {
        buckets[i].is_planned = true;
        buckets[i].checked_refresh = history->refresh;
    }
}

bool read_plan_has_unread(const History *history, Stream stream)
{
    EACH (const Bucket, bucket, history->streams[stream].buckets) {
        bool is_under_way =
            bucket->is_planned && bucket->size != SIZE_DOUBTED && !bucket->parts.count;
        if (bucket->detail < wanted_detail(history, stream, bucket) && !is_under_way)
            return true;
    }
    return false;
}

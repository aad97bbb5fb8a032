#include "history/read_plan.h"

#include "history/wanted.h"

/* Late commits are nearly always this close to the previous refresh. */
#define ALWAYS_CHECKED_SPAN (2 * MINUTE)
#define LAST_HOUR_CHECK_PERIOD (24 * SECOND)
#define OLDER_CHECK_PERIOD (8 * MINUTE)
/* A few changed rows do not move a baseline. Those of a cache are checked at once if that is cheap.
 */
#define BASELINE_CHECK_PERIOD HOUR
enum { CHEAP_CHECK_ROWS = 500 * 1000 };

enum { MAX_SLICE_BUCKETS = 400, MASS_ROWS = 100 * 1000, DENSITY_BUCKETS = 24 };

/* Rows for about 0.2 s of server time. Attempts get more, as each slice may scan their archive. */
static const double ROWS_PER_READ[STREAM_COUNT] = {100e3, 20e3, 600e3};
static const double ROWS_PER_CHECK[STREAM_COUNT] = {1e6, 1e6, 2e6};

/* The rows that a stream holds for the windows, and in all. */
typedef struct {
    int64_t in_windows;
    int64_t all;
} RowCount;

static RowCount count_rows(const History *history, Stream stream)
{
    RowCount rows = {0};
    EACH (const Bucket, bucket, history->streams[stream].buckets) {
        rows.all += bucket->fingerprint.count;
        if (!wanted_only_for_baselines(history, stream, bucket))
            rows.in_windows += bucket->fingerprint.count;
    }
    return rows;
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

static int64_t check_period(const History *history, Stream stream, const Bucket *bucket,
                            RowCount rows)
{
    if (wanted_only_for_baselines(history, stream, bucket)) {
        if (rows.all > CHEAP_CHECK_ROWS)
            return BASELINE_CHECK_PERIOD;
        return bucket->checked_refresh == 0 ? 0 : OLDER_CHECK_PERIOD;
    }
    if (rows.in_windows < history->check_everything_below || is_fresh(history, bucket))
        return 0;
    return is_in_last_hour(history, bucket) ? LAST_HOUR_CHECK_PERIOD : OLDER_CHECK_PERIOD;
}

/* A sparse read cannot give a fingerprint, so a count comes first. */
static bool must_be_counted(const History *history, Stream stream, const Bucket *bucket)
{
    return bucket->size == SIZE_DOUBTED ||
           (bucket->size == SIZE_GUESSED && bucket->parts.count == 0 &&
            slice_detail_for(history, stream, bucket) == DETAIL_SPARSE);
}

/* A bucket is checked early if it would be overdue by the next refresh. Slack is in percent. */
static bool is_check_due(const History *history, Stream stream, const Bucket *bucket, RowCount rows,
                         int64_t slack)
{
    if (bucket->is_planned || bucket->to == INSTANT_FUTURE)
        return false;
    if (must_be_counted(history, stream, bucket))
        return true;
    if (bucket->detail == DETAIL_NONE || bucket->changed || history->is_past ||
        bucket->checked_refresh == history->refresh)
        return false;
    int64_t period = check_period(history, stream, bucket, rows);
    int64_t unchecked =
        (history->now - bucket->checked_at) + (history->now - history->previous_now);
    return period == 0 || unchecked >= period - period * slack / 100;
}

static double seconds_in(const History *history, const Bucket *bucket)
{
    return seconds_between(bucket->from, MIN(bucket->to, history->now));
}

/* Rows a second in the buckets that were read just after one. While little is known, the guess errs
 * on the side of short slices. */
static double density_after(const History *history, const StreamBuckets *lane, size_t index)
{
    double rows = 0;
    double seconds = 0;
    int seen = 0;
    for (size_t i = index + 1; i < lane->buckets.count && seen < DENSITY_BUCKETS; i++) {
        const Bucket *bucket = &lane->buckets.items[i];
        if (bucket->detail != DETAIL_NONE && bucket->to - bucket->from > SECOND) {
            rows += (double)bucket->fingerprint.count;
            seconds += seconds_in(history, bucket);
            seen++;
        }
    }
    return seconds < 60 ? 25 : MAX(rows / seconds, 0.15);
}

static double likely_rows(const History *history, const Bucket *bucket, double density)
{
    if (bucket->size == SIZE_COUNTED || bucket->detail != DETAIL_NONE || bucket->is_unverified)
        return (double)bucket_rows(bucket);
    return density * seconds_in(history, bucket);
}

static bool are_alike(const History *history, Stream stream, const Bucket *older)
{
    return wanted_only_for_baselines(history, stream, older) ==
           wanted_only_for_baselines(history, stream, older + 1);
}

bool read_plan_next_check(const History *history, Stream stream, Slice *slice)
{
    const StreamBuckets *lane = &history->streams[stream];
    const Bucket *buckets = lane->buckets.items;
    RowCount rows = count_rows(history, stream);
    size_t end = lane->buckets.count;
    while (end > 0 && !is_check_due(history, stream, &buckets[end - 1], rows, 0))
        end--;
    if (end == 0)
        return false;

    /* Neighbours that are nearly due come along, or each would soon take a statement of its own. */
    size_t first = end - 1;
    double density = density_after(history, lane, first);
    double limit = ROWS_PER_CHECK[stream] * lane->slice_scale;
    double taken = likely_rows(history, &buckets[first], density);
    while (first > 0 && are_alike(history, stream, &buckets[first - 1]) &&
           is_check_due(history, stream, &buckets[first - 1], rows, 25)) {
        taken += likely_rows(history, &buckets[first - 1], density);
        if (taken > limit)
            break;
        first--;
    }
    const Bucket *last = &buckets[end - 1];
    *slice = (Slice){.stream = stream,
                     .first = first,
                     .count = end - first,
                     .is_for_baselines = wanted_only_for_baselines(history, stream, last),
                     .share = taken / limit};
    slice->urgent =
        !slice->is_for_baselines &&
        (rows.in_windows < history->check_everything_below || is_in_last_hour(history, last));
    return true;
}

static Detail detail_to_read(const History *history, Stream stream, const Bucket *bucket)
{
    if (bucket->is_planned || must_be_counted(history, stream, bucket))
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

bool read_plan_next_read(const History *history, Stream stream, Slice *slice)
{
    const StreamBuckets *lane = &history->streams[stream];
    const Bucket *buckets = lane->buckets.items;
    size_t last = most_pressing(history, stream);
    if (last == lane->buckets.count)
        return false;
    Detail detail = detail_to_read(history, stream, &buckets[last]);
    double density = density_after(history, lane, last);
    /* Rows that are passed over cost a third of those that are sent. */
    double limit = ROWS_PER_READ[stream] * lane->slice_scale * (detail < DETAIL_SUMMARY ? 3 : 1);
    size_t first = last;
    double taken = likely_rows(history, &buckets[last], density);
    while (first > 0 && last - first + 1 < MAX_SLICE_BUCKETS && buckets[last].parts.count == 0) {
        const Bucket *next = &buckets[first - 1];
        if (next->parts.count > 0 || detail_to_read(history, stream, next) != detail ||
            !are_alike(history, stream, next))
            break;
        taken += likely_rows(history, next, density);
        if (taken > limit)
            break;
        first--;
    }
    *slice = (Slice){.stream = stream,
                     .first = first,
                     .count = last - first + 1,
                     .detail = detail,
                     .part = buckets[last].parts.read,
                     .parts = buckets[last].parts.count,
                     .urgent = is_read_urgent(history, &buckets[last]),
                     .is_for_baselines = wanted_only_for_baselines(history, stream, &buckets[last]),
                     .share = taken / limit};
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

static bool has_unread(const History *history, Stream stream, bool for_baselines)
{
    EACH (const Bucket, bucket, history->streams[stream].buckets) {
        bool is_under_way =
            bucket->is_planned && !must_be_counted(history, stream, bucket) && !bucket->parts.count;
        if (wanted_only_for_baselines(history, stream, bucket) == for_baselines && !is_under_way &&
            !bucket_holds(bucket, wanted_detail(history, stream, bucket)))
            return true;
    }
    return false;
}

bool read_plan_has_unread(const History *history, Stream stream)
{
    return has_unread(history, stream, false);
}

bool read_plan_lacks_baselines(const History *history)
{
    return has_unread(history, STREAM_JOBS, true);
}

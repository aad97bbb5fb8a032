#include "history/stored.h"

#include "history/wanted.h"

#define PUT_ARRAY(out, array) put_bytes(out, (array).items, (array).count * sizeof *(array).items)
#define TAKE_ARRAY(in, array)                                                                      \
    ((array).items = take_items(in, sizeof *(array).items, &(array).count),                        \
     (void)((array).capacity = (array).count))

static void put_bytes(Buffer *out, const void *bytes, size_t size)
{
    put_number(out, size);
    buffer_append(out, size > 0 ? bytes : "", size);
}

static void *take_items(Reader *in, size_t item_size, size_t *count)
{
    Reader block = take_block(in);
    *count = reader_expect(in, block.size % item_size == 0) ? block.size / item_size : 0;
    return *count > 0 ? memcpy(allocate(*count, item_size), block.bytes, block.size) : NULL;
}

static void take_buffer(Reader *in, Buffer *buffer)
{
    Reader block = take_block(in);
    buffer_append(buffer, block.size > 0 ? block.bytes : "", block.size);
    buffer_shrink(buffer);
}

static void put_summary(Buffer *out, const Summary *summary)
{
    put_number(out, summary != NULL);
    if (!summary)
        return;
    put_near(out, summary->base, 0);
    put_near(out, summary->earliest, summary->base);
    put_near(out, summary->latest, summary->base);
    put_near(out, summary->first_opened_at, summary->base);
    put_near(out, summary->first_tried_at, summary->base);
    put_number(out, summary->entry_count);
    put_number(out, summary->most_rows);
    put_number(out, summary->has_digests);
    put_bytes(out, summary->names.bytes, summary->names.size);
    put_bytes(out, summary->entries.bytes, summary->entries.size);
}

/* These bounds keep sums of instants from overflowing. */
static Instant take_instant(Reader *in, Instant base)
{
    Instant at = take_near(in, base);
    return reader_expect(in, at > -INT64_MAX / 8 && at < INT64_MAX / 8) ? at : 0;
}

static Summary *take_summary(Reader *in)
{
    if (take_number(in) == 0)
        return NULL;
    Summary *summary = allocate(1, sizeof *summary);
    summary->references = 1;
    summary->base = take_instant(in, 0);
    summary->earliest = take_near(in, summary->base);
    summary->latest = take_near(in, summary->base);
    summary->first_opened_at = take_near(in, summary->base);
    summary->first_tried_at = take_near(in, summary->base);
    summary->entry_count = take_number(in);
    summary->most_rows = take_number(in);
    summary->has_digests = take_number(in);
    take_buffer(in, &summary->names);
    take_buffer(in, &summary->entries);
    size_t entries = 0;
    Entry entry;
    Reader rest = summary_read(summary);
    while (summary_take(summary, &rest, &entry))
        entries++;
    reader_expect(in, !rest.damaged && entries == summary->entry_count);
    return summary;
}

static Detail detail_of(const Bucket *bucket)
{
    return MAX(bucket->detail, bucket->detail_if_sound);
}

bool stored_pack(const Bucket *bucket, Stream stream, Buffer *out)
{
    if (stream == STREAM_RECENT || detail_of(bucket) == DETAIL_NONE || bucket->changed ||
        bucket->to == INSTANT_FUTURE)
        return false;
    put_number(out, stream);
    put_near(out, bucket->from, 0);
    put_near(out, bucket->to, bucket->from);
    put_number(out, detail_of(bucket));
    put_near(out, bucket->checked_at, bucket->from);
    put_near(out, bucket->fingerprint.count, 0);
    put_near(out, bucket->fingerprint.offset_sum, 0);
    put_near(out, bucket->earliest, bucket->from);
    /* --once keeps every job, which would be a hundred times the size. */
    Bucket digested = {.summary = summary_retain(bucket->summary)};
    bucket_reduce(&digested, detail_of(bucket), LIVE_EXACT_SAMPLES);
    put_summary(out, digested.summary);
    bucket_free(&digested);
    PUT_ARRAY(out, bucket->omitted);
    PUT_ARRAY(out, bucket->fires);
    PUT_ARRAY(out, bucket->work);
    return true;
}

bool stored_unpack(Reader *in, Stream *stream, Bucket *bucket)
{
    *stream = take_number(in) == STREAM_JOBS ? STREAM_JOBS : STREAM_BUSY;
    Instant from = take_instant(in, 0);
    *bucket = bucket_unread(from, take_instant(in, from));
    uint64_t detail = take_number(in);
    bool is_whole = detail == DETAIL_SUMMARY || detail == DETAIL_ROWS;
    bool is_part = *stream == STREAM_JOBS && (detail == DETAIL_FIRES || detail == DETAIL_SPARSE);
    if (reader_expect(in, (is_whole || is_part) && bucket->to > from && bucket->to - from <= HOUR))
        bucket->detail = (Detail)detail;
    bucket->checked_at = take_instant(in, from);
    bucket->fingerprint.count = take_near(in, 0);
    bucket->fingerprint.offset_sum = take_instant(in, 0);
    reader_expect(in, bucket->fingerprint.count >= 0 && bucket->fingerprint.count <= INT32_MAX);
    bucket->earliest = take_near(in, from);
    bucket->summary = take_summary(in);
    TAKE_ARRAY(in, bucket->omitted);
    TAKE_ARRAY(in, bucket->fires);
    TAKE_ARRAY(in, bucket->work);
    bucket->is_unverified = bucket->is_approximate = true;
    return !in->damaged && in->size == 0;
}

/* Makes a bucket start at the instant, and returns its index. Only an unread one can be cut. */
static bool cut_at(Buckets *held, Instant at, size_t *index)
{
    Bucket *around = bucket_at(held->items, held->count, at);
    if (!around)
        return false;
    *index = (size_t)(around - held->items);
    if (around->from == at)
        return true;
    if (detail_of(around) != DETAIL_NONE || around->parts.count > 0 || around->to == INSTANT_FUTURE)
        return false;
    Bucket later = bucket_unread(at, around->to);
    bucket_free(around);
    *around = bucket_unread(around->from, at);
    buckets_insert(held, ++*index, later);
    return true;
}

static bool is_usable(const History *history, Stream stream, const Bucket *bucket)
{
    return bucket->to <= history->now - RECENT_SPAN && bucket->to > wanted_reach(history, stream);
}

void stored_offer(History *history, Stream stream, Bucket *bucket)
{
    Buckets *held = &history->streams[stream].buckets;
    size_t first = 0;
    size_t end = 0;
    bool is_used = is_usable(history, stream, bucket) && cut_at(held, bucket->from, &first) &&
                   cut_at(held, bucket->to, &end);
    for (size_t i = first; i < end; i++)
        is_used &= detail_of(&held->items[i]) < MIN(bucket->detail, DETAIL_SUMMARY);
    if (!is_used) {
        bucket_free(bucket);
        return;
    }
    for (size_t i = first; i < end; i++) {
        bucket_free(&held->items[first]);
        buckets_remove(held, first);
    }
    /* Another server's clock, or a standby's, may be behind the one that checked it. */
    if (bucket->checked_at > history->now)
        bucket->checked_at = 0;
    bucket->version = ++history->last_version;
    buckets_insert(held, first, *bucket);
    history->sampling.decided_at = 0;
}

static void distrust(Bucket *bucket, size_t exact_limit)
{
    if (exact_limit == ALL_SAMPLES_EXACT) {
        bucket_free(bucket);
        *bucket = bucket_unread(bucket->from, bucket->to);
    } else {
        bucket->detail_if_sound = detail_of(bucket);
        bucket->detail = DETAIL_NONE;
        bucket->size = SIZE_DOUBTED;
    }
}

void stored_distrust(History *history)
{
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        EACH (Bucket, bucket, history->streams[stream].buckets)
            if (!bucket_serves_windows(bucket, history->exact_limit) &&
                !wanted_only_for_baselines(history, stream, bucket))
                distrust(bucket, history->exact_limit);
}

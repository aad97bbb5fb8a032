#include "history/slice.h"

#include <string.h>

#include "history/wanted.h"

#define SMALLEST_SCALE 0.01

enum { PIECES = 16 };

int64_t slice_row_limit(Stream stream, Detail detail)
{
    static const int64_t limits[STREAM_COUNT][DETAIL_ROWS + 1] = {
        [STREAM_JOBS] =
            {[DETAIL_FIRES] = 1000000, [DETAIL_SPARSE] = 1000000, [DETAIL_ROWS] = 250000},
        [STREAM_RECENT] = {[DETAIL_ROWS] = 80000},
        [STREAM_BUSY] = {[DETAIL_SUMMARY] = 1500000, [DETAIL_ROWS] = 300000},
    };
    return detail == DETAIL_NONE ? INT64_MAX : limits[stream][detail];
}

Detail slice_detail_for(const History *history, Stream stream, const Bucket *bucket)
{
    Detail wanted = wanted_detail(history, stream, bucket);
    if (bucket_holds(bucket, wanted) && !bucket->changed)
        return DETAIL_NONE;
    /* Jobs come row by row in any case, so that an edge needs no statement of its own. */
    return stream == STREAM_JOBS && wanted == DETAIL_SUMMARY ? DETAIL_ROWS : wanted;
}

static Bucket *held_by(const History *history, const Slice *slice)
{
    return history->streams[slice->stream].buckets.items + slice->first;
}

Bucket *history_blanks(const History *history, const Slice *slice)
{
    const Bucket *held = held_by(history, slice);
    Bucket *blanks = allocate(slice->count, sizeof *blanks);
    for (size_t i = 0; i < slice->count; i++)
        blanks[i] = bucket_unread(held[i].from, held[i].to);
    return blanks;
}

void history_discard(History *history, const Slice *slice, Bucket *filled)
{
    for (size_t i = 0; i < slice->count; i++) {
        held_by(history, slice)[i].is_planned = false;
        held_by(history, slice)[i].checked_refresh = 0;
        bucket_free(&filled[i]);
    }
    free(filled);
}

/* The index on started_at also counts the attempts that STREAM_RECENT still holds. */
static void leave_out_recent_attempts(const History *history, Bucket *found, size_t count)
{
    EACH (const Bucket, recent, history->streams[STREAM_RECENT].buckets) {
        EACH (const Attempt, attempt, recent->attempts) {
            Bucket *home = bucket_at(found, count, attempt->work.started_at);
            if (home && attempt->work.started_at < home->to)
                bucket_count_rows(home, attempt->work.started_at, -(int64_t)attempt->count);
        }
    }
}

static void make_unread(Bucket *bucket, Size size)
{
    bucket_free(bucket);
    *bucket = bucket_unread(bucket->from, bucket->to);
    bucket->size = size;
}

static void store_check(History *history, Bucket *held, const Bucket *found)
{
    if (held->detail_if_sound != DETAIL_NONE) {
        held->detail = held->detail_if_sound;
        held->detail_if_sound = DETAIL_NONE;
        held->version = ++history->last_version;
    }
    held->changed = held->detail != DETAIL_NONE &&
                    (found->fingerprint.count != held->fingerprint.count ||
                     found->fingerprint.offset_sum != held->fingerprint.offset_sum);
    /* What the cache had may be days out of date, so it does not stand in until the read. */
    if (held->changed && held->is_unverified)
        make_unread(held, SIZE_COUNTED);
    held->is_unverified = false;
    held->counted = found->fingerprint;
    held->counted.count = MAX(held->counted.count, 0);
    held->size = SIZE_COUNTED;
    held->checked_at = history->now;
    held->is_planned = false;
}

/* The bucket stays unread until its last part is in. */
static void store_part(History *history, Bucket *held, Bucket *part)
{
    held->parts.detail =
        held->parts.read == 0 ? part->detail : MIN(held->parts.detail, part->detail);
    bucket_add(held, part, history->exact_limit, held->parts.detail);
    if (++held->parts.read == held->parts.count) {
        bucket_reduce(held, held->parts.detail, history->exact_limit);
        held->parts.count = held->parts.read = 0;
        held->checked_at = history->now;
    }
}

/* It holds only some of its rows, so its fingerprint is that of the count before the read. */
static void mark_as_sparse(const History *history, Bucket *bucket, Fingerprint counted)
{
    bucket->fingerprint = bucket->counted = counted;
    bucket->omitted.count = 0;
    EACH (const MapEntry, actor, history->sampling.omitted_actors.entries) {
        uint64_t hash = 0;
        memcpy(&hash, actor->key, sizeof hash);
        ARRAY_PUSH(bucket->omitted, hash);
    }
}

static void store_read(History *history, const Slice *slice, Bucket *held, Bucket *read)
{
    Fingerprint counted = held->counted;
    Detail wanted = wanted_detail(history, slice->stream, read);
    /* Baselines are then the same whether or not they came from the cache. */
    read->is_approximate = slice->is_for_baselines && !history->is_past;
    bucket_reduce(read, MIN(slice->detail, wanted),
                  read->is_approximate ? LIVE_EXACT_SAMPLES : history->exact_limit);
    if (slice->parts > 1) {
        store_part(history, held, read);
    } else {
        /* A reread stays in step with its neighbours, so that one statement checks them all. */
        bool is_more_detail = held->detail != DETAIL_NONE && !held->changed;
        read->checked_at = is_more_detail ? held->checked_at : history->now;
        bucket_free(held);
        *held = *read;
    }
    if (held->detail == DETAIL_SPARSE)
        mark_as_sparse(history, held, counted);
    held->is_planned = false;
    held->checked_refresh = history->refresh;
    held->version = ++history->last_version;
}

void history_store(History *history, const Slice *slice, Bucket *filled)
{
    StreamBuckets *lane = &history->streams[slice->stream];
    if (slice->stream == STREAM_BUSY && slice->detail == DETAIL_NONE)
        leave_out_recent_attempts(history, filled, slice->count);
    for (size_t i = 0; i < slice->count; i++) {
        if (slice->detail == DETAIL_NONE)
            store_check(history, &held_by(history, slice)[i], &filled[i]);
        else
            store_read(history, slice, &held_by(history, slice)[i], &filled[i]);
    }
    free(filled);
    if (slice->detail != DETAIL_NONE && !slice->urgent)
        lane->slice_scale = MIN(lane->slice_scale * 1.25, 1);
}

bool history_narrow(History *history, const Slice *slice, bool timed_out)
{
    StreamBuckets *lane = &history->streams[slice->stream];
    Bucket *held = held_by(history, slice);
    if (timed_out)
        lane->slice_scale = MAX(lane->slice_scale / 4, SMALLEST_SCALE);
    if (held->to == INSTANT_FUTURE && held->from > history->now)
        return false;
    for (size_t i = 0; i < slice->count && slice->detail != DETAIL_NONE; i++) {
        if (slice->parts > 1)
            make_unread(&held[i], SIZE_DOUBTED);
        held[i].size = SIZE_DOUBTED;
    }
    return true;
}

static void split(Buckets *buckets, size_t index)
{
    Instant from = buckets->items[index].from;
    int64_t span = buckets->items[index].to - from;
    buckets->items[index].to = from + span / PIECES;
    make_unread(&buckets->items[index], SIZE_DOUBTED);
    for (int i = 1; i < PIECES; i++) {
        Bucket piece = bucket_unread(from + span * i / PIECES, from + span * (i + 1) / PIECES);
        piece.size = SIZE_DOUBTED;
        buckets_insert(buckets, index + (size_t)i, piece);
    }
}

static void divide_bucket(History *history, Stream stream, size_t index)
{
    StreamBuckets *lane = &history->streams[stream];
    Bucket *bucket = &lane->buckets.items[index];
    if (bucket->to == INSTANT_FUTURE && bucket->size == SIZE_DOUBTED) {
        bucket->size = SIZE_GUESSED;
        if (bucket->from > history->now)
            return;
        Bucket closed = bucket_unread(bucket->from, history->now + 1);
        closed.size = SIZE_DOUBTED;
        bucket->from = closed.to;
        buckets_insert(&lane->buckets, index, closed);
        return;
    }
    Detail detail = slice_detail_for(history, stream, bucket);
    /* Parts differ in size, and rows may be added meanwhile. */
    double most_rows = 0.7 * (double)slice_row_limit(stream, detail) * lane->slice_scale;
    double rows = (double)bucket_rows(bucket);
    if (rows <= most_rows || bucket->parts.count > 0 || bucket->size == SIZE_DOUBTED ||
        bucket->to == INSTANT_FUTURE)
        return;
    if (bucket->to - bucket->from > SECOND) {
        split(&lane->buckets, index);
    } else {
        Fingerprint counted = bucket->counted;
        make_unread(bucket, SIZE_COUNTED);
        bucket->counted = detail == DETAIL_SPARSE ? counted : (Fingerprint){0};
        bucket->parts.count = (int)(rows / most_rows) + 1;
    }
}

void history_divide(History *history)
{
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        for (size_t i = history->streams[stream].buckets.count; i-- > 0;)
            divide_bucket(history, stream, i);
}

#include "history/bucket.h"

/* So few jobs of a series take no more room one by one than as a digest. */
enum { FEW_ROWS = 48 };
/* A bucket this small, about 300 jobs, keeps them all, so that a small fleet's sizing is exact. */
enum { SMALL_BUCKET_BYTES = 4096 };
/* A larger one's series share this many, so that a busy one does not cost a quiet one its jobs. */
enum { ROWS_PER_BUCKET = 2000 };

Bucket bucket_unread(Instant from, Instant to)
{
    return (Bucket){.from = from, .to = to, .earliest = INSTANT_NONE};
}

void bucket_count_rows(Bucket *bucket, Instant at, int64_t rows)
{
    bucket->fingerprint.count += rows;
    if (bucket->to != INSTANT_FUTURE) /* the open bucket is always reread, never compared */
        bucket->fingerprint.offset_sum += rows * (at - bucket->from);
}

static int compare_workers(const void *a, const void *b)
{
    int64_t left = ((const Work *)a)->worker;
    int64_t right = ((const Work *)b)->worker;
    return (left > right) - (left < right);
}

static void sum_work_by_worker(Bucket *bucket)
{
    if (bucket->work.count == 0)
        return;
    Work *items = bucket->work.items;
    qsort(items, bucket->work.count, sizeof *items, compare_workers);
    size_t kept = 0;
    for (size_t i = 0; i < bucket->work.count; i++) {
        if (kept > 0 && items[kept - 1].worker == items[i].worker)
            items[kept - 1].busy_ms += items[i].busy_ms;
        else
            items[kept++] = (Work){bucket->from, items[i].worker, items[i].busy_ms};
    }
    bucket->work.items = reallocate(items, kept, sizeof *items);
    bucket->work.count = bucket->work.capacity = kept;
}

int64_t bucket_rows(const Bucket *bucket)
{
    return bucket->size == SIZE_COUNTED ? bucket->counted.count : bucket->fingerprint.count;
}

bool bucket_holds(const Bucket *bucket, Detail detail)
{
    return bucket->detail >= detail && !(bucket->detail == DETAIL_SPARSE && detail == DETAIL_FIRES);
}

bool bucket_serves_windows(const Bucket *bucket, size_t exact_limit)
{
    return !bucket->is_unverified && !(bucket->is_approximate && exact_limit == ALL_SAMPLES_EXACT);
}

bool bucket_can_cut(const Bucket *bucket, Instant at)
{
    const Summary *jobs = bucket->summary;
    return !jobs || !jobs->has_digests || at <= jobs->earliest || at > jobs->latest;
}

/* Of each series, once the two are merged. */
static size_t rows_to_keep(const Summary *one, const Summary *other, size_t exact_limit)
{
    size_t bytes = (one ? one->entries.size : 0) + (other ? other->entries.size : 0);
    if (exact_limit == ALL_SAMPLES_EXACT || bytes <= SMALL_BUCKET_BYTES)
        return SIZE_MAX;
    size_t series = MAX(one ? one->entry_count : 1, other ? other->entry_count : 1);
    return MAX(FEW_ROWS, ROWS_PER_BUCKET / MAX(series, 1));
}

void bucket_reduce(Bucket *bucket, Detail detail, size_t exact_limit)
{
    bucket->detail = detail;
    if (detail < DETAIL_SPARSE) {
        summary_release(bucket->summary);
        bucket->summary = NULL;
        bucket->earliest = INSTANT_NONE;
    }
    if (detail < DETAIL_ROWS) {
        bucket->summary = summary_merge(
            bucket->summary, NULL, rows_to_keep(bucket->summary, NULL, exact_limit), exact_limit);
        sum_work_by_worker(bucket);
    }
}

int compare_attempts(const Attempt *left, const Attempt *right)
{
    if (left->finished_at != right->finished_at)
        return left->finished_at < right->finished_at ? -1 : 1;
    return left->failed - right->failed;
}

static int compare_by_actor(const void *a, const void *b)
{
    const Attempt *left = a;
    const Attempt *right = b;
    int order = strcmp(left->actor ? left->actor : "", right->actor ? right->actor : "");
    return order ? order : compare_attempts(left, right);
}

void bucket_order_attempts(Bucket *bucket)
{
    if (bucket->attempts.count > 1)
        qsort(bucket->attempts.items, bucket->attempts.count, sizeof(Attempt), compare_by_actor);
}

static void take_attempts(Bucket *bucket, const Bucket *other)
{
    Arena *text = &bucket->attempt_text;
    const Attempt *previous = NULL;
    Attempt copy = {0};
    EACH (const Attempt, attempt, other->attempts) {
        Attempt names = copy;
        copy = *attempt;
        bool is_alike = previous && attempt->queue && previous->queue == attempt->queue;
        copy.queue = is_alike ? names.queue : arena_string(text, attempt->queue);
        copy.actor = is_alike ? names.actor : arena_string(text, attempt->actor);
        copy.error_class = is_alike ? names.error_class : arena_string(text, attempt->error_class);
        ARRAY_PUSH(bucket->attempts, copy);
        previous = attempt;
    }
}

void bucket_add(Bucket *bucket, Bucket *other, size_t exact_limit, Detail detail)
{
    bucket->fingerprint.count += other->fingerprint.count;
    bucket->fingerprint.offset_sum +=
        other->fingerprint.offset_sum + other->fingerprint.count * (other->from - bucket->from);
    bucket->size = SIZE_GUESSED;
    bucket->to = other->to;
    bucket->changed |= other->changed;
    bucket->is_unverified |= other->is_unverified;
    bucket->is_approximate |= other->is_approximate;
    bucket->checked_at = MIN(bucket->checked_at, other->checked_at);
    bucket->earliest = instant_earlier(bucket->earliest, other->earliest);
    size_t most_rows = detail == DETAIL_ROWS
                           ? SIZE_MAX
                           : rows_to_keep(bucket->summary, other->summary, exact_limit);
    bucket->summary =
        summary_merge(bucket->summary, summary_retain(other->summary), most_rows, exact_limit);
    EACH (const Fire, fire, other->fires)
        ARRAY_PUSH(bucket->fires, *fire);
    take_attempts(bucket, other);
    EACH (const Work, work, other->work)
        ARRAY_PUSH(bucket->work, *work);
    if (detail < DETAIL_ROWS)
        sum_work_by_worker(bucket);
    bucket_free(other);
}

void bucket_free(Bucket *bucket)
{
    summary_release(bucket->summary);
    ARRAY_FREE(bucket->omitted);
    ARRAY_FREE(bucket->fires);
    ARRAY_FREE(bucket->attempts);
    arena_free(&bucket->attempt_text);
    ARRAY_FREE(bucket->work);
}

Bucket *bucket_at(Bucket *buckets, size_t count, Instant at)
{
    if (count == 0 || at < buckets[0].from)
        return NULL;
    while (count > 1) {
        size_t half = count / 2;
        buckets += buckets[half].from <= at ? half : 0;
        count -= half;
    }
    return buckets;
}

void buckets_insert(Buckets *buckets, size_t index, Bucket bucket)
{
    ARRAY_PUSH(*buckets, bucket);
    Bucket *place = buckets->items + index;
    memmove(place + 1, place, (buckets->count - 1 - index) * sizeof *place);
    *place = bucket;
}

void buckets_remove(Buckets *buckets, size_t index)
{
    Bucket *place = buckets->items + index;
    memmove(place, place + 1, (--buckets->count - index) * sizeof *place);
}

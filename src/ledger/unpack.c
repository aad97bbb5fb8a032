#include "ledger/unpack.h"

/* Past this many in a bucket, attempts that are alike are kept as one. */
enum { MANY_ATTEMPTS = 1000 };

Filling filling_begin(Bucket *buckets, size_t count)
{
    Filling into = {.buckets = buckets, .drafts = allocate(count, sizeof(Draft)), .count = count};
    for (size_t i = 0; i < count; i++)
        into.drafts[i].base = buckets[i].from;
    return into;
}

void filling_end(Filling into)
{
    for (size_t i = 0; i < into.count; i++) {
        into.buckets[i].summary = draft_finish(&into.drafts[i]);
        bucket_order_attempts(&into.buckets[i]);
    }
    free(into.drafts);
}

static Bucket *home_of(Filling into, Instant at)
{
    Bucket *home = bucket_at(into.buckets, into.count, at);
    return home && (at < home->to || home->to == INSTANT_FUTURE) ? home : NULL;
}

EarlierWait unpack_earlier_wait(Wire *packed)
{
    Instant due_at = wire_take_finite(packed);
    return (EarlierWait){due_at, wire_take_finite(packed)};
}

void unpack_jobs(Filling into, const Series *series, const Finish *model, bool has_details,
                 Wire packed)
{
    size_t first = into.count;
    size_t end = 0;
    while (packed.size > 0) {
        Finish job = *model;
        job.at = wire_take_integer(&packed, 8);
        job.scheduled_at = wire_take_finite(&packed);
        job.started_at = wire_take_finite(&packed);
        job.created_at = has_details ? wire_take_finite(&packed) : job.scheduled_at;
        if (has_details) {
            job.progress = (uint32_t)wire_take_integer(&packed, 4);
            job.id = wire_take_uuid(&packed);
        }
        if (job.retries > 0)
            job.earlier_wait = unpack_earlier_wait(&packed);
        Bucket *home = home_of(into, job.at);
        if (home)
            bucket_count_rows(home, job.at, 1);
        if (!home || !series)
            continue;
        size_t index = (size_t)(home - into.buckets);
        home->earliest = instant_earlier(home->earliest, job.at);
        draft_add_job(&into.drafts[index], &job);
        first = MIN(first, index);
        end = MAX(end, index + 1);
    }
    for (size_t i = first; i < end; i++)
        draft_close_series(&into.drafts[i], series);
}

void unpack_fires(Filling into, Wire packed)
{
    while (packed.size > 0) {
        Bucket *home = home_of(into, wire_take_integer(&packed, 8));
        Fire fire = {.created_at = wire_take_integer(&packed, 8)};
        fire.schedule = wire_take_integer(&packed, 8);
        if (home)
            ARRAY_PUSH(home->fires, fire);
    }
}

static Work take_work(Wire *packed)
{
    Work work = {.started_at = wire_take_integer(packed, 8)};
    work.worker = wire_take_integer(packed, 8);
    work.busy_ms = wire_take_integer(packed, 8);
    return work;
}

/* A sweep ends any number of attempts at one instant, and none of them has a worker. */
static bool joins_a_mass(const Bucket *home, const Attempt *attempt)
{
    if (home->attempts.count < MANY_ATTEMPTS || attempt->work.worker != 0)
        return false;
    const Attempt *last = ARRAY_LAST(home->attempts);
    return last->queue == attempt->queue && last->work.worker == 0 &&
           last->finished_at == attempt->finished_at &&
           last->work.started_at == attempt->work.started_at;
}

void unpack_attempts(Filling into, const Attempt *model, Wire packed)
{
    /* Each bucket owns its text, and needs one copy of it. */
    Attempt *models = allocate(into.count, sizeof *models);
    while (packed.size > 0) {
        Instant finished_at = wire_take_integer(&packed, 8);
        Bucket *home = home_of(into, finished_at);
        if (!home)
            break;
        Attempt *attempt = &models[home - into.buckets];
        if (attempt->count == 0) {
            *attempt = *model;
            attempt->count = 1;
            attempt->queue = arena_string(&home->attempt_text, model->queue);
            attempt->actor = arena_string(&home->attempt_text, model->actor);
            attempt->error_class = arena_string(&home->attempt_text, model->error_class);
        }
        attempt->finished_at = finished_at;
        attempt->work = take_work(&packed);
        attempt->job = wire_take_uuid(&packed);
        attempt->number = (int)wire_take_integer(&packed, 4);
        attempt->created_at = wire_take_finite(&packed);
        attempt->scheduled_at = wire_take_finite(&packed);
        bucket_count_rows(home, finished_at, 1);
        if (attempt->queue && joins_a_mass(home, attempt))
            ARRAY_LAST(home->attempts)->count++;
        else
            ARRAY_PUSH(home->attempts, *attempt);
    }
    free(models);
}

void unpack_work(Bucket *bucket, Wire packed)
{
    while (packed.size > 0)
        ARRAY_PUSH(bucket->work, take_work(&packed));
}

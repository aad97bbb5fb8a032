#include "ledger/unpack.h"

#include <math.h>

#include "base/text.h"

/* About 30,000 years, so that sums and differences of waits cannot overflow. */
#define LONGEST_WAIT_S 1e12

static int outcome_named(const char *status)
{
    static const char *const names[OUTCOME_COUNT] = {
        [OUTCOME_SUCCEEDED] = "succeeded", [OUTCOME_FAILED] = "failed",
        [OUTCOME_CANCELLED] = "cancelled", [OUTCOME_CRASHED] = "crashed",
        [OUTCOME_ABANDONED] = "abandoned",
    };
    return text_choice(status, names, OUTCOME_COUNT);
}

bool status_is_terminal(const char *status)
{
    return outcome_named(status) >= 0;
}

static Bucket *home_of(Buckets into, Instant at)
{
    Bucket *home = bucket_at(into.buckets, into.count, at);
    return home && (at < home->to || home->to == INSTANT_FUTURE) ? home : NULL;
}

static int64_t wait_from_seconds(double seconds)
{
    if (isnan(seconds))
        return WAIT_UNDEFINED;
    return llround(CLAMP(seconds, -LONGEST_WAIT_S, LONGEST_WAIT_S) * (double)SECOND);
}

void unpack_jobs(Buckets into, const Series *series, const char *status, bool started, Wire packed)
{
    int outcome = outcome_named(status);
    bool has_id = outcome < 0 || outcome_is_failure((Outcome)outcome);
    Run **runs = allocate(into.count, sizeof(Run *));
    while (packed.size > 0) {
        Finish finish = {.at = wire_take_integer(&packed, 8)};
        finish.wait = wait_from_seconds(wire_take_float(&packed));
        Uuid id = has_id ? wire_take_uuid(&packed) : (Uuid){0};
        Bucket *home = home_of(into, finish.at);
        if (!home)
            continue;
        bucket_count_row(home, finish.at);
        if (outcome < 0)
            continue;
        Run **run = &runs[home - into.buckets];
        if (!*run) {
            ARRAY_PUSH(home->runs, (Run){.outcome = (Outcome)outcome, .started = started});
            *run = ARRAY_LAST(home->runs);
            series_encode(series, &(*run)->series_key);
        }
        home->earliest = instant_earlier(home->earliest, finish.at);
        ARRAY_PUSH((*run)->finishes, finish);
        if (has_id)
            ARRAY_PUSH((*run)->ids, id);
    }
    free(runs);
}

void unpack_fires(Buckets into, Wire packed)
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

void unpack_attempts(Buckets into, const Attempt *model, Wire packed)
{
    /* Each bucket owns its text, and needs one copy of it. */
    Attempt *models = allocate(into.count, sizeof *models);
    while (packed.size > 0) {
        Instant finished_at = wire_take_integer(&packed, 8);
        Work work = take_work(&packed);
        Uuid job = wire_take_uuid(&packed);
        Bucket *home = home_of(into, finished_at);
        if (!home)
            continue;
        Attempt *attempt = &models[home - into.buckets];
        if (!attempt->queue) {
            *attempt = *model;
            attempt->queue = arena_string(&home->attempt_text, model->queue);
            attempt->actor = arena_string(&home->attempt_text, model->actor);
            attempt->error_class = arena_string(&home->attempt_text, model->error_class);
        }
        attempt->finished_at = finished_at;
        attempt->work = work;
        attempt->job = job;
        bucket_count_row(home, finished_at);
        ARRAY_PUSH(home->attempts, *attempt);
    }
    free(models);
}

void unpack_work(Bucket *bucket, Wire packed)
{
    while (packed.size > 0)
        ARRAY_PUSH(bucket->work, take_work(&packed));
}

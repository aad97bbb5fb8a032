#include "history/rewind.h"

#include <math.h>

#include "history/wanted.h"

static const Bucket *bucket_before(const History *history, Instant to)
{
    const Buckets *jobs = &history->streams[STREAM_JOBS].buckets;
    const Bucket *bucket = bucket_at(jobs->items, jobs->count, to - 1);
    return bucket && bucket->to >= to ? bucket : NULL;
}

static bool fits(const History *past, const Bucket *bucket, Instant to)
{
    return bucket && bucket->to == to && !bucket->changed && bucket->detail != DETAIL_NONE &&
           bucket_holds(bucket, wanted_detail(past, STREAM_JOBS, bucket)) &&
           (bucket_serves_windows(bucket, past->exact_limit) ||
            wanted_only_for_baselines(past, STREAM_JOBS, bucket));
}

static Bucket share(History *past, const Bucket *original)
{
    Bucket bucket = bucket_unread(original->from, original->to);
    bucket.detail = original->detail;
    bucket.is_unverified = original->is_unverified;
    bucket.is_approximate = original->is_approximate;
    bucket.version = ++past->last_version;
    bucket.fingerprint = original->fingerprint;
    bucket.earliest = original->earliest;
    bucket.summary = summary_retain(original->summary);
    EACH (const uint64_t, hash, original->omitted)
        ARRAY_PUSH(bucket.omitted, *hash);
    EACH (const Fire, fire, original->fires)
        ARRAY_PUSH(bucket.fires, *fire);
    return bucket;
}

/* An unread one keeps to the bounds that the others have, so that the next can be shared. */
static Bucket bucket_ending_at(History *past, const History *live, const History *former,
                               Instant to)
{
    const Bucket *const known[] = {bucket_before(live, to), bucket_before(former, to)};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (fits(past, known[i], to))
            return share(past, known[i]);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i])
            return bucket_unread(known[i]->from, to);
    return bucket_unread(instant_floor(to - 1, history_span_around(past, STREAM_JOBS, to - 1)), to);
}

static bool is_known(const Bucket *bucket)
{
    return bucket->detail >= DETAIL_SUMMARY && !bucket->changed && !bucket->is_unverified &&
           bucket->to != INSTANT_FUTURE;
}

/* The jobs that finished from an instant on, and had been due, or else tried, by another. */
static FinishSpans spans_of_jobs(const History *live, Instant from, Instant by, bool with_retried)
{
    const Buckets *jobs = &live->streams[STREAM_JOBS].buckets;
    Instant known_from = jobs->count > 0 ? MAX(jobs->items[0].from, from) : INSTANT_FUTURE;
    FinishSpans spans = {
        .bounds = {from, known_from}, .count = 1, .rows = known_from > from ? INFINITY : 0};
    EACH (const Bucket, bucket, *jobs) {
        const Summary *summary = bucket->summary;
        bool has_some = summary && (MIN(summary->first_opened_at, summary->earliest) <= by ||
                                    (with_retried && summary->first_tried_at <= by));
        if (bucket->to <= from || (is_known(bucket) && !has_some))
            continue;
        if (bucket->from > spans.bounds[2 * spans.count - 1] && spans.count < MOST_FINISH_SPANS)
            spans.bounds[2 * spans.count++] = bucket->from;
        spans.bounds[2 * spans.count - 1] = bucket->to;
    }
    EACH (const Bucket, bucket, *jobs)
        for (size_t i = 0; i < spans.count && bucket->to != INSTANT_FUTURE; i++)
            if (bucket->to > spans.bounds[2 * i] && bucket->from < spans.bounds[2 * i + 1])
                spans.rows +=
                    bucket->detail == DETAIL_NONE ? INFINITY : (double)bucket_rows(bucket);
    return spans;
}

FinishSpans history_spans_open_at(const History *live, Instant at, bool with_retried)
{
    return spans_of_jobs(live, at, at, with_retried);
}

void history_rewind(History *past, const History *live, Instant at, const Needs *needs)
{
    History former = *past;
    *past = history_new(former.exact_limit);
    past->now = past->previous_now = at;
    past->is_past = true;
    past->needs = *needs;
    past->needs.all_actors_are_busy = live->sampling.is_decided && !live->sampling.has_rare_actors;
    past->archived_until = MAX(live->archived_until, former.archived_until);
    past->needs_attempts = live->needs_attempts || former.needs_attempts;
    past->recent_jobs =
        spans_of_jobs(live, at - RECENT_SPAN - FINISH_SLACK, at + FINISH_SLACK, true);
    past->refresh = 1;
    past->memos = allocate(1, sizeof(Memos));
    past->timelines[needs->widest] = timeline_retain(live->timelines[needs->widest]);

    Buckets *jobs = &past->streams[STREAM_JOBS].buckets;
    Instant reach = wanted_reach(past, STREAM_JOBS);
    for (Instant to = at + 1; to > reach; to = jobs->items[0].from)
        buckets_insert(jobs, 0, bucket_ending_at(past, live, &former, to));
    ARRAY_PUSH(past->streams[STREAM_RECENT].buckets, bucket_unread(at - RECENT_SPAN, at + 1));
    history_forget(&former);
}

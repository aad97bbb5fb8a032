#include "history/tally.h"

/* Pairs are ranked by a hash, which is much smaller than their names. */
enum { PAIR_SLOTS = 1 << 20 };

/* While a span loads, its sum is made anew at each refresh, and gives no verdict. */
enum { ENTRIES_WHILE_LOADING = 20 * 1000 };

typedef struct {
    Tally tally;
    unsigned options;
    Measures measures;
    const uint8_t *kept_pairs; /* a bit for each slot, or NULL for all */
    Buffer key;
} Query;

typedef ARRAY(const Bucket *) BucketList;

static size_t slot_of_pair(const Series *series)
{
    uint64_t queue = hash_bytes(0, series->queue, strlen(series->queue));
    return hash_bytes(queue, series->actor, strlen(series->actor)) % PAIR_SLOTS;
}

static Group *group_of(Query *query, const Series *series)
{
    Series wanted = {
        .queue = query->options & BY_QUEUE ? series->queue : "",
        .actor = query->options & BY_ACTOR ? series->actor : "",
        .error_class = query->options & BY_ERROR ? series->error_class : "",
        .deferred = query->options & BY_SEGMENT && series->deferred,
    };
    if (query->kept_pairs) {
        size_t slot = slot_of_pair(series);
        if (!(query->kept_pairs[slot / 8] >> slot % 8 & 1))
            wanted.actor = OTHER_ACTORS;
    }
    series_to_key(&wanted, &query->key);
    Map *groups = &query->tally.by_key;
    Group *group = map_obtain(groups, query->key.bytes, query->key.size, sizeof *group);
    if (!group->series.queue) {
        wanted.queue = ARRAY_LAST(groups->entries)->key;
        wanted.actor = wanted.queue + strlen(wanted.queue) + 1;
        wanted.error_class = wanted.actor + strlen(wanted.actor) + 1;
        group->series = wanted;
    }
    return group;
}

static void add_summary(Query *query, const Summary *summary, Instant from, Instant to)
{
    Entry entry;
    Reader in = summary_read(summary);
    while (summary_take(summary, &in, &entry)) {
        if (entry.series.is_flow_root && query->options & WITHOUT_ROOTS)
            continue;
        Totals *totals = &group_of(query, &entry.series)->totals;
        reader_expect(&in, entry_add_to(&entry, totals, from, to, &query->measures));
    }
    query->tally.whole &= !in.damaged;
}

/* Counts the jobs in each slot. Returns how many slots are in use. */
static size_t count_pairs(const BucketList *buckets, uint32_t *jobs)
{
    size_t used = 0;
    EACH (const Bucket *, bucket, *buckets) {
        const Summary *summary = (*bucket)->summary;
        Entry entry;
        for (Reader in = summary_read(summary); summary_take(summary, &in, &entry);) {
            Totals totals = {0};
            entry_add_to(&entry, &totals, INSTANT_PAST, INSTANT_FUTURE, &(Measures){0});
            uint32_t *slot = &jobs[slot_of_pair(&entry.series)];
            used += *slot == 0;
            *slot += (uint32_t)totals_finished(&totals);
        }
    }
    return used;
}

/* The smallest size that no more than MAX_PAIRS slots exceed. */
static uint32_t size_to_exceed(const uint32_t *jobs)
{
    uint32_t low = 0;
    for (uint32_t high = UINT32_MAX; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        size_t larger = 0;
        for (size_t slot = 0; slot < PAIR_SLOTS && larger <= MAX_PAIRS; slot++)
            larger += jobs[slot] > middle;
        if (larger <= MAX_PAIRS)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* NULL if there is room for all. */
static uint8_t *choose_pairs(const BucketList *buckets)
{
    size_t entries = 0;
    EACH (const Bucket *, bucket, *buckets)
        entries += (*bucket)->summary->entry_count;
    if (entries <= MAX_PAIRS)
        return NULL;
    uint32_t *jobs = allocate(PAIR_SLOTS, sizeof *jobs);
    uint8_t *kept = NULL;
    if (count_pairs(buckets, jobs) > MAX_PAIRS) {
        kept = allocate(PAIR_SLOTS / 8, 1);
        uint32_t size = size_to_exceed(jobs);
        for (size_t slot = 0; slot < PAIR_SLOTS; slot++)
            kept[slot / 8] |= (uint8_t)((jobs[slot] > size) << slot % 8);
    }
    free(jobs);
    return kept;
}

/* Finds what is remembered of these buckets under a tag, or adds a blank. It may move the others.
 */
static Memo *memo_of(const History *history, const BucketList *buckets, uint64_t tag,
                     bool *is_blank)
{
    uint64_t signature = hash_bytes(0, &tag, sizeof tag);
    EACH (const Bucket *, bucket, *buckets)
        signature = hash_bytes(signature, &(*bucket)->version, sizeof(uint64_t));
    Memo *found = NULL;
    EACH (Memo, memo, *history->memos)
        found = memo->signature == signature ? memo : found;
    *is_blank = !found;
    if (!found) {
        ARRAY_PUSH(*history->memos, (Memo){.signature = signature});
        found = ARRAY_LAST(*history->memos);
    }
    found->used_refresh = history->refresh;
    return found;
}

static const uint8_t *kept_pairs_of(const History *history, const BucketList *buckets)
{
    bool is_blank = false;
    Memo *memo = memo_of(history, buckets, UINT64_MAX, &is_blank);
    if (is_blank)
        memo->kept_pairs = choose_pairs(buckets);
    return memo->kept_pairs;
}

/* Adds buckets that count whole and seldom change, by way of their remembered sum. */
static void add_settled(Query *query, const History *history, const BucketList *buckets)
{
    if (buckets->count == 0)
        return;
    if (query->options & BY_QUEUE && query->options & BY_ACTOR)
        query->kept_pairs = kept_pairs_of(history, buckets);
    /* A sum of exact samples would be a second copy of them all, in a run that is about to end. */
    bool remembers =
        history->exact_limit != ALL_SAMPLES_EXACT || !(query->options & (WITH_WAITS | WITH_RUNS));
    bool is_blank = true;
    Memo *memo = remembers ? memo_of(history, buckets, query->options, &is_blank) : NULL;
    if (memo && !is_blank) {
        add_summary(query, memo->sum, INSTANT_PAST, INSTANT_FUTURE);
        return;
    }
    EACH (const Bucket *, bucket, *buckets)
        add_summary(query, (*bucket)->summary, INSTANT_PAST, INSTANT_FUTURE);
    if (!memo)
        return;
    Draft draft = {0};
    EACH (const MapEntry, entry, query->tally.by_key.entries) {
        const Group *group = entry->record;
        draft_add_digest(&draft, &group->series, &group->totals, &(MinuteCounts){0});
    }
    memo->sum = draft_finish(&draft);
}

static Instant nearest_cut(const History *history, Instant at)
{
    const Buckets *jobs = &history->streams[STREAM_JOBS].buckets;
    const Bucket *bucket = bucket_at(jobs->items, jobs->count, at);
    if (!bucket || at == INSTANT_FUTURE || bucket_can_cut(bucket, at))
        return at;
    Instant end = MIN(bucket->to, history->now + 1);
    return at - bucket->from <= end - at ? bucket->from : bucket->to;
}

static Instant start_of_sample(const History *history, Instant from, Instant to)
{
    const Buckets *jobs = &history->streams[STREAM_JOBS].buckets;
    size_t entries = 0;
    for (size_t i = jobs->count; i-- > 0 && jobs->items[i].from > from;) {
        const Bucket *bucket = &jobs->items[i];
        entries += bucket->summary && bucket->from < to ? bucket->summary->entry_count : 0;
        if (entries > ENTRIES_WHILE_LOADING)
            return bucket->from;
    }
    return from;
}

Tally history_totals(const History *history, Instant from, Instant to, unsigned options)
{
    from = nearest_cut(history, from);
    to = nearest_cut(history, to);
    bool whole = history_has_read(history, from, to);
    if (!whole)
        from = start_of_sample(history, from, to);
    Query query = {
        .tally = {.from = from, .to = to, .whole = whole},
        .options = options,
        .measures = {.waits = options & WITH_WAITS,
                     .runs = options & WITH_RUNS,
                     .exact_limit = history->exact_limit},
    };
    BucketList settled = {0};
    BucketList fresh = {0};
    EACH (const Bucket, bucket, history->streams[STREAM_JOBS].buckets) {
        if (!bucket->summary || bucket->to <= from || bucket->from >= to)
            continue;
        if (bucket->from >= from && bucket->to <= MIN(to, instant_floor(history->now, MINUTE)))
            ARRAY_PUSH(settled, bucket);
        else
            ARRAY_PUSH(fresh, bucket);
    }
    add_settled(&query, history, &settled);
    EACH (const Bucket *, bucket, fresh) {
        const Summary *summary = (*bucket)->summary;
        if (summary->latest >= from && (summary->earliest < to || to == INSTANT_FUTURE))
            add_summary(&query, summary, from, to);
    }
    EACH (const MapEntry, entry, query.tally.by_key.entries)
        if (totals_finished(&((Group *)entry->record)->totals) > 0)
            ARRAY_PUSH(query.tally.groups, entry->record);
    query.tally.has_other_actors = query.kept_pairs != NULL;
    ARRAY_FREE(settled);
    ARRAY_FREE(fresh);
    buffer_free(&query.key);
    return query.tally;
}

Totals *tally_find(const Tally *tally, const char *queue, const char *actor)
{
    Buffer key = {0};
    series_to_key(&(Series){.queue = queue, .actor = actor, .error_class = ""}, &key);
    Group *group = map_find(&tally->by_key, key.bytes, key.size);
    buffer_free(&key);
    return group && totals_finished(&group->totals) > 0 ? &group->totals : NULL;
}

void tally_free(Tally *tally)
{
    EACH (const MapEntry, entry, tally->by_key.entries)
        totals_free(&((Group *)entry->record)->totals);
    ARRAY_FREE(tally->groups);
    map_free(&tally->by_key);
}

#include "history/summary.h"

#include <assert.h>

enum { IS_DEFERRED = 1, IS_DIGEST = 2, IS_FLOW_ROOT = 4 };

static unsigned char flags_of(const Series *series)
{
    return (unsigned char)(series->deferred * IS_DEFERRED + series->is_flow_root * IS_FLOW_ROOT);
}

static Summary *summary_of(Draft *draft)
{
    if (!draft->summary) {
        draft->summary = allocate(1, sizeof(Summary));
        *draft->summary = (Summary){.references = 1,
                                    .base = draft->base,
                                    .earliest = INSTANT_NONE,
                                    .latest = INSTANT_NONE,
                                    .first_opened_at = INSTANT_FUTURE,
                                    .first_tried_at = INSTANT_FUTURE};
    }
    return draft->summary;
}

static void widen(Summary *summary, Instant earliest, Instant latest, Instant opened_at)
{
    summary->first_opened_at = instant_earlier(summary->first_opened_at, opened_at);
    summary->earliest = instant_earlier(summary->earliest, earliest);
    summary->latest = instant_later(summary->latest, latest);
}

static void put_name(Draft *draft, const char *name)
{
    Buffer *names = &draft->summary->names;
    size_t known = draft->offsets.entries.count;
    size_t *offset = map_obtain_text(&draft->offsets, name, sizeof *offset);
    if (draft->offsets.entries.count > known) {
        *offset = names->size;
        buffer_append(names, name, strlen(name) + 1);
    }
    put_number(&draft->summary->entries, *offset);
}

static void put_entry(Draft *draft, const Series *series, bool is_digest)
{
    Summary *summary = summary_of(draft);
    put_number(&summary->entries, flags_of(series) + is_digest * IS_DIGEST);
    put_name(draft, series->error_class);
    put_name(draft, series->actor);
    put_name(draft, series->queue);
    put_block(&summary->entries, &draft->body);
    summary->entry_count++;
    summary->most_rows = MAX(summary->most_rows, draft->rows);
    draft->rows = 0;
    summary->has_digests |= is_digest;
}

void draft_add_job(Draft *draft, const Finish *job)
{
    widen(summary_of(draft), job->at, job->at, instant_earlier(job->scheduled_at, job->started_at));
    if (job->earlier_wait.due_at < job->earlier_wait.started_at)
        widen(draft->summary, job->at, job->at, job->earlier_wait.due_at);
    if (job->retries > 0)
        draft->summary->first_tried_at =
            instant_earlier(draft->summary->first_tried_at, job->created_at);
    finish_pack(job, draft->base, &draft->body);
    draft->rows++;
}

void draft_close_series(Draft *draft, const Series *series)
{
    if (draft->body.size > 0)
        put_entry(draft, series, false);
}

void draft_add_digest(Draft *draft, const Series *series, const Totals *totals,
                      const MinuteCounts *minutes)
{
    totals_pack(totals, &draft->body);
    minute_counts_pack(minutes, &draft->body);
    put_entry(draft, series, true);
}

Summary *draft_finish(Draft *draft)
{
    Summary *summary = draft->summary;
    if (summary) {
        buffer_shrink(&summary->names);
        buffer_shrink(&summary->entries);
    }
    map_free(&draft->offsets);
    buffer_free(&draft->body);
    draft->summary = NULL;
    return summary;
}

Summary *summary_retain(Summary *summary)
{
    if (summary)
        summary->references++;
    return summary;
}

void summary_release(Summary *summary)
{
    if (!summary || --summary->references > 0)
        return;
    buffer_free(&summary->names);
    buffer_free(&summary->entries);
    free(summary);
}

Reader summary_read(const Summary *summary)
{
    if (!summary)
        return (Reader){0};
    return (Reader){.bytes = summary->entries.bytes, .size = summary->entries.size};
}

static const char *take_name(const Summary *summary, Reader *in)
{
    uint64_t offset = take_number(in);
    return reader_expect(in, offset < summary->names.size) ? summary->names.bytes + offset : "";
}

bool summary_take(const Summary *summary, Reader *in, Entry *entry)
{
    if (!summary || in->size == 0)
        return false;
    uint64_t flags = take_number(in);
    *entry = (Entry){.is_digest = flags & IS_DIGEST, .base = summary->base};
    entry->series.deferred = flags & IS_DEFERRED;
    entry->series.is_flow_root = flags & IS_FLOW_ROOT;
    entry->series.error_class = take_name(summary, in);
    entry->series.actor = take_name(summary, in);
    entry->series.queue = take_name(summary, in);
    entry->body = take_block(in);
    return !in->damaged;
}

bool entry_add_to(const Entry *entry, Totals *totals, Instant from, Instant to,
                  const Measures *measures)
{
    Reader in = entry->body;
    if (entry->is_digest)
        totals_unpack(totals, &in, measures);
    while (!entry->is_digest && in.size > 0) {
        Finish job = finish_unpack(&in, entry->base);
        if (job.at >= from && (job.at < to || to == INSTANT_FUTURE))
            totals_add_job(totals, &job, measures);
    }
    return !in.damaged;
}

void series_to_key(const Series *series, Buffer *key)
{
    buffer_truncate(key, 0);
    buffer_append(key, series->queue, strlen(series->queue) + 1);
    buffer_append(key, series->actor, strlen(series->actor) + 1);
    buffer_append(key, series->error_class, strlen(series->error_class) + 1);
    buffer_append(key, &(unsigned char){flags_of(series)}, 1);
}

typedef struct Piece {
    Entry entry;
    struct Piece *next;
} Piece;

/* Chains the entries of each series. */
static void gather(Map *chains, const Summary *summary)
{
    Buffer key = {0};
    Entry entry;
    for (Reader in = summary_read(summary); summary_take(summary, &in, &entry);) {
        series_to_key(&entry.series, &key);
        Piece **first = map_obtain(chains, key.bytes, key.size, sizeof(Piece *));
        Piece *piece = arena_allocate(&chains->arena, sizeof *piece);
        *piece = (Piece){.entry = entry, .next = *first};
        *first = piece;
    }
    buffer_free(&key);
}

/* Gives up at a digest, or past the limit. */
static bool copy_rows(Draft *draft, const Piece *chain, size_t most_rows)
{
    size_t rows = 0;
    assert(chain);
    for (const Piece *piece = chain; piece; piece = piece->next) {
        for (Reader in = piece->entry.body; in.size > 0;) {
            if (piece->entry.is_digest || ++rows > most_rows) {
                buffer_truncate(&draft->body, 0);
                return false;
            }
            Finish job = finish_unpack(&in, piece->entry.base);
            finish_pack(&job, draft->base, &draft->body);
        }
    }
    draft->rows = rows;
    draft_close_series(draft, &chain->entry.series);
    return true;
}

static void digest(Draft *draft, const Piece *chain, size_t exact_limit)
{
    Measures measures = {.waits = true, .runs = true, .exact_limit = exact_limit};
    Totals totals = {0};
    MinuteCounts minutes = {0};
    assert(chain);
    for (const Piece *piece = chain; piece; piece = piece->next) {
        Reader in = piece->entry.body;
        if (piece->entry.is_digest) {
            totals_unpack(&totals, &in, &measures);
            minute_counts_unpack(&minutes, &in, piece->entry.base);
        }
        while (in.size > 0) {
            Finish job = finish_unpack(&in, piece->entry.base);
            totals_add_job(&totals, &job, &measures);
            minute_counts_add_job(&minutes, &job, draft->base);
        }
    }
    draft_add_digest(draft, &chain->entry.series, &totals, &minutes);
    totals_free(&totals);
    minute_counts_free(&minutes);
}

Summary *summary_merge(Summary *first, Summary *second, size_t most_rows, size_t exact_limit)
{
    if (first && !second && first->most_rows <= most_rows)
        return first;
    Summary *const both[] = {first, second};
    Draft draft = {0};
    Map chains = {0};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (!both[i])
            continue;
        draft.base = draft.summary ? draft.base : both[i]->base;
        widen(summary_of(&draft), both[i]->earliest, both[i]->latest, both[i]->first_opened_at);
        draft.summary->first_tried_at = MIN(draft.summary->first_tried_at, both[i]->first_tried_at);
        gather(&chains, both[i]);
    }
    EACH (const MapEntry, entry, chains.entries) {
        const Piece *chain = *(Piece **)entry->record;
        if (!copy_rows(&draft, chain, most_rows))
            digest(&draft, chain, exact_limit);
    }
    map_free(&chains);
    summary_release(first);
    summary_release(second);
    return draft_finish(&draft);
}

#include "history/summary.h"

#include <string.h>

#include "history/varint.h"

typedef struct {
    Totals totals;
    Distribution waits;
} TallyCell;

bool outcome_is_failure(Outcome outcome)
{
    return outcome != OUTCOME_SUCCEEDED && outcome != OUTCOME_CANCELLED;
}

uint64_t totals_failures(const Totals *totals)
{
    return totals->outcomes[OUTCOME_FAILED] + totals->outcomes[OUTCOME_CRASHED] +
           totals->outcomes[OUTCOME_ABANDONED];
}

uint64_t totals_finished(const Totals *totals)
{
    return totals->outcomes[OUTCOME_SUCCEEDED] + totals->outcomes[OUTCOME_CANCELLED] +
           totals_failures(totals);
}

/* Call before counting the failure. */
static void note_failure(Totals *totals, Instant at, const Uuid *job)
{
    if (totals_failures(totals) == 0 || at > totals->last_failed_at) {
        totals->last_failed_at = at;
        totals->last_failed_job = *job;
    }
}

void totals_add(Totals *totals, const Totals *more)
{
    if (totals_failures(more) > 0)
        note_failure(totals, more->last_failed_at, &more->last_failed_job);
    for (int i = 0; i < OUTCOME_COUNT; i++)
        totals->outcomes[i] += more->outcomes[i];
    totals->started += more->started;
}

void series_encode(const Series *series, Buffer *key)
{
    buffer_add(key, series->deferred ? "d" : "c");
    buffer_append(key, series->queue, strlen(series->queue) + 1);
    buffer_append(key, series->actor, strlen(series->actor) + 1);
    buffer_append(key, series->error_class, strlen(series->error_class) + 1);
}

static Series series_decode(const char *key)
{
    Series series = {.deferred = key[0] == 'd', .queue = key + 1};
    series.actor = series.queue + strlen(series.queue) + 1;
    series.error_class = series.actor + strlen(series.actor) + 1;
    return series;
}

void runs_free(Runs *runs)
{
    EACH (Run, run, *runs) {
        buffer_free(&run->series_key);
        ARRAY_FREE(run->finishes);
        ARRAY_FREE(run->ids);
    }
    ARRAY_FREE(*runs);
}

static void add_run(Tally *tally, const Run *run, Instant from, Instant to)
{
    TallyCell *cell = NULL;
    for (size_t i = 0; i < run->finishes.count; i++) {
        const Finish *finish = &run->finishes.items[i];
        if (finish->at < from || (finish->at >= to && to != INSTANT_FUTURE))
            continue;
        if (!cell)
            cell = map_obtain(&tally->by_series, run->series_key.bytes, run->series_key.size,
                              sizeof *cell);
        if (outcome_is_failure(run->outcome))
            note_failure(&cell->totals, finish->at, &run->ids.items[i]);
        cell->totals.outcomes[run->outcome]++;
        cell->totals.started += run->started;
        if (finish->wait != WAIT_UNDEFINED)
            distribution_add(&cell->waits, finish->wait, tally->exact_limit);
    }
}

void tally_add_runs(Tally *tally, const Runs *runs, Instant from, Instant to)
{
    EACH (const Run, run, *runs)
        add_run(tally, run, from, to);
}

void tally_add_summary(Tally *tally, const Buffer *summary)
{
    SummaryEntry entry;
    for (size_t offset = 0; summary_next(summary, &offset, &entry);) {
        TallyCell *cell = map_obtain(&tally->by_series, entry.key, entry.key_size, sizeof *cell);
        totals_add(&cell->totals, &entry.totals);
        distribution_add_packed(&cell->waits, entry.packed_waits, tally->exact_limit);
    }
}

static void put_sized(Buffer *out, const char *bytes, size_t size)
{
    varint_put(out, size);
    buffer_append(out, bytes, size);
}

Buffer tally_finish(Tally *tally)
{
    Buffer summary = {0};
    Buffer waits = {0};
    EACH (const MapEntry, entry, tally->by_series.entries) {
        TallyCell *cell = entry->record;
        put_sized(&summary, entry->key, entry->key_size);
        for (int i = 0; i < OUTCOME_COUNT; i++)
            varint_put(&summary, cell->totals.outcomes[i]);
        varint_put(&summary, cell->totals.started);
        if (totals_failures(&cell->totals) > 0) {
            varint_put(&summary, (uint64_t)cell->totals.last_failed_at);
            buffer_append(&summary, &cell->totals.last_failed_job, sizeof(Uuid));
        }
        buffer_truncate(&waits, 0);
        distribution_pack(&cell->waits, &waits);
        put_sized(&summary, waits.bytes, waits.size);
        distribution_free(&cell->waits);
    }
    buffer_free(&waits);
    map_free(&tally->by_series);
    buffer_shrink(&summary);
    return summary;
}

bool summary_next(const Buffer *summary, size_t *offset, SummaryEntry *entry)
{
    if (*offset >= summary->size)
        return false;
    const char *cursor = summary->bytes + *offset;
    *entry = (SummaryEntry){.key_size = varint_take(&cursor)};
    entry->key = cursor;
    entry->series = series_decode(cursor);
    cursor += entry->key_size;
    for (int i = 0; i < OUTCOME_COUNT; i++)
        entry->totals.outcomes[i] = varint_take(&cursor);
    entry->totals.started = varint_take(&cursor);
    if (totals_failures(&entry->totals) > 0) {
        entry->totals.last_failed_at = (Instant)varint_take(&cursor);
        memcpy(&entry->totals.last_failed_job, cursor, sizeof(Uuid));
        cursor += sizeof(Uuid);
    }
    size_t waits_size = varint_take(&cursor);
    entry->packed_waits = cursor;
    *offset = (size_t)(cursor - summary->bytes) + waits_size;
    return true;
}

#include "ledger/read_history.h"

#include <inttypes.h>

#include "base/format.h"
#include "history/sampling.h"
#include "history/wanted.h"
#include "ledger/fact_reading.h"
#include "ledger/history_rows.h"

/* The stretch that is checked many times a minute, with the bucket at its edge. */
#define WARM_SPAN (2 * HOUR)

/* Passing over so many jobs by their index costs about what a page of attempts does in a scan. */
enum { FEW_LOOKUPS = 25 * 1000, JOBS_PER_PAGE = 20 };

const Part part_of_stream[STREAM_COUNT] = {
    [STREAM_JOBS] = PART_FINISHED,
    [STREAM_RECENT] = PART_RECENT,
    [STREAM_BUSY] = PART_BUSY,
};

Part part_of_slice(const Slice *slice)
{
    return slice->is_for_baselines ? PART_EARLIER : part_of_stream[slice->stream];
}

static const struct {
    const char *statement;
    void (*decode)(Cursor *row, Filling into, Arena *arena);
} METHODS[STREAM_COUNT][DETAIL_ROWS + 1] = {
    [STREAM_JOBS][DETAIL_NONE] = {"jobs_check", decode_check},
    [STREAM_JOBS][DETAIL_FIRES] = {"fires_read", decode_fires},
    [STREAM_JOBS][DETAIL_SPARSE] = {"jobs_read", decode_jobs},
    [STREAM_JOBS][DETAIL_ROWS] = {"jobs_read", decode_jobs},
    [STREAM_RECENT][DETAIL_NONE] = {"recent_check", decode_check},
    [STREAM_RECENT][DETAIL_ROWS] = {"recent_read", decode_attempts},
    [STREAM_BUSY][DETAIL_NONE] = {"busy_check", decode_check},
    [STREAM_BUSY][DETAIL_SUMMARY] = {"busy_read", decode_busy},
    [STREAM_BUSY][DETAIL_ROWS] = {"busy_read", decode_busy},
};

static bool needs_attempts(const Summary *summary)
{
    Entry entry;
    for (Reader in = summary_read(summary); summary_take(summary, &in, &entry);) {
        /* The jobs of one row of the statement share their outcome. */
        Finish job = finish_unpack(&entry.body, entry.base);
        if (job.interrupted || (!*entry.series.error_class && job.outcome == OUTCOME_CRASHED))
            return true;
    }
    return false;
}

static void take_slice(Answer *answer, void *context)
{
    SliceReading *reading = context;
    const Slice *slice = &reading->slice;
    reading->seconds = answer->seconds;
    if (answer->failure) {
        fail(&reading->error, "%s", answer->reason);
        reading->result = answer->failure == FAILURE_TIMEOUT ? READING_TIMED_OUT : READING_FAILED;
        return;
    }
    Arena names = {0};
    Filling into = filling_begin(reading->buckets, slice->count);
    while (cursor_next_row(&answer->rows))
        METHODS[slice->stream][slice->detail].decode(&answer->rows, into, &names);
    filling_end(into);
    arena_free(&names);

    int64_t rows = 0;
    for (size_t i = 0; i < slice->count; i++) {
        rows += reading->buckets[i].fingerprint.count;
        if (!reading->joins_attempts && needs_attempts(reading->buckets[i].summary))
            reading->lacked_attempts = true;
    }
    int64_t limit = slice_row_limit(slice->stream, slice->detail);
    if (rows >= limit) {
        reading->result = READING_TOO_LARGE;
        fail(&reading->error, "more than %s rows are dated in the future",
             format_count((double)limit).text);
    }
}

/* How many archived jobs' attempts to fetch by key, before a scan of them all is better. */
static int64_t most_lookups(const Ledger *ledger, const History *history, Instant from)
{
    /* A lookup costs about what a page of a scan does. No pages means never analysed. */
    int64_t pages = ledger->archived_attempt_pages;
    bool is_small = pages < ledger->settings.small_archive_pages;
    if (history->exact_limit == ALL_SAMPLES_EXACT)
        return is_small ? -1 : pages;
    if (is_small && pages > 0)
        return -1;
    return from > history->now - WARM_SPAN ? INT32_MAX : MAX(pages, FEW_LOOKUPS);
}

/* Long ago, nearly all archived jobs finished later, but the history knows which to look at. */
static bool finds_attempts_by_jobs(const Ledger *ledger, const History *history, const Slice *slice)
{
    return history->is_past && slice->stream == STREAM_RECENT && slice->detail == DETAIL_ROWS &&
           history->recent_jobs.rows < (double)ledger->archived_attempt_pages * JOBS_PER_PAGE;
}

static const char *number(Ledger *ledger, int64_t value)
{
    return arena_printf(&ledger->arena, "%" PRId64, value);
}

void ledger_queue_slice(Ledger *ledger, const History *history, SliceReading *reading)
{
    const Slice *slice = &reading->slice;
    Instant *starts = arena_allocate(&ledger->arena, slice->count * sizeof *starts);
    for (size_t i = 0; i < slice->count; i++)
        starts[i] = reading->buckets[i].from;
    Instant to = reading->buckets[slice->count - 1].to;
    reading->skipped_archive = history->exact_limit != ALL_SAMPLES_EXACT &&
                               starts[0] - FINISH_SLACK > history->archived_until;
    reading->joins_attempts =
        history->needs_attempts && slice->stream == STREAM_JOBS && slice->detail >= DETAIL_SPARSE;
    Texts omitted = slice->detail == DETAIL_SPARSE
                        ? sampling_omitted_actors(history, &ledger->arena)
                        : (Texts){0};
    const char *statement = METHODS[slice->stream][slice->detail].statement;
    const char *job_spans = NULL;
    if (finds_attempts_by_jobs(ledger, history, slice)) {
        statement = "past_attempts";
        job_spans =
            session_instants(ledger, history->recent_jobs.bounds, 2 * history->recent_jobs.count);
    }
    session_queue(
        ledger,
        &(Question){
            .statement = reading->joins_attempts ? "crashed_jobs_read" : statement,
            .part = part_of_slice(slice),
            /* As sql/history/slice.sql lists them. */
            .parameters = {session_instant(ledger, starts[0]),
                           session_instant(ledger, to == INSTANT_FUTURE ? to : to - 1),
                           session_instants(ledger, starts, slice->count),
                           number(ledger, slice_row_limit(slice->stream, slice->detail)),
                           session_instant(ledger, starts[0] - FINISH_SLACK),
                           number(ledger, most_lookups(ledger, history, starts[0])),
                           session_instant(ledger, history_watermark(history)),
                           number(ledger, slice->detail == DETAIL_ROWS),
                           number(ledger, !reading->skipped_archive),
                           number(ledger, MAX(slice->parts, 1)), number(ledger, slice->part),
                           number(ledger, slice->stream == STREAM_BUSY),
                           session_texts(ledger, omitted), job_spans},
            .take = take_slice,
            .context = reading,
        });
}

bool slice_must_be_redone(History *history, const SliceReading *reading)
{
    history->needs_attempts |= reading->lacked_attempts;
    return reading->lacked_attempts ||
           (reading->skipped_archive &&
            reading->buckets[0].from - FINISH_SLACK <= history->archived_until);
}

static void take_archive_end(Answer *answer, void *context)
{
    History *history = context;
    if (history->archived_until == INSTANT_FUTURE)
        history->archived_until = INSTANT_PAST;
    if (!cursor_next_row(&answer->rows))
        history->archived_until = INSTANT_FUTURE;
    else
        history->archived_until =
            instant_later(history->archived_until, wire_instant(cursor_take(&answer->rows)));
}

void ledger_queue_archive_end(Ledger *ledger, History *history)
{
    if (history->exact_limit == ALL_SAMPLES_EXACT)
        return;
    /* The oldest bucket can start up to an hour before it is needed. */
    Instant from = wanted_reach(history, STREAM_JOBS) - HOUR - FINISH_SLACK;
    if (history->archived_until != INSTANT_FUTURE)
        from = MAX(from, history->archived_until);
    session_queue(ledger, &(Question){.statement = "archive_end",
                                      .part = PART_FINISHED,
                                      .parameters = {session_instant(ledger, from)},
                                      .take = take_archive_end,
                                      .context = history});
}

static void take_open_jobs(Answer *answer, void *context)
{
    OpenReading *reading = context;
    for (Cursor *row = &answer->rows; cursor_next_row(row);) {
        OpenJobs jobs = {.queue = wire_text(cursor_take(row), &reading->names)};
        jobs.actor = wire_text(cursor_take(row), &reading->names);
        jobs.due_at = wire_instant(cursor_take(row));
        jobs.started_at = wire_instant(cursor_take(row));
        jobs.count = wire_integer(cursor_take(row));
        jobs.last_due_at = wire_instant(cursor_take(row));
        jobs.is_earlier_wait = wire_flag(cursor_take(row));
        if (jobs.queue && jobs.actor)
            ARRAY_PUSH(reading->jobs, jobs);
    }
    reading->was_read = !answer->failure && reading->jobs.count < strtoul(FACT_ROW_LIMIT, NULL, 10);
}

void ledger_queue_open_jobs(Ledger *ledger, const History *history, OpenReading *reading)
{
    Instants bounds = charts_bounds(history);
    EACH (Instant, bound, bounds)
        ++*bound; /* a step includes its end */
    session_queue(ledger,
                  &(Question){.statement = "open_jobs",
                              .part = PART_NONE,
                              .parameters = {session_instant(ledger, history->now),
                                             session_instants(ledger, bounds.items, bounds.count),
                                             FACT_ROW_LIMIT},
                              .take = take_open_jobs,
                              .context = reading});
    ARRAY_FREE(bounds);
}

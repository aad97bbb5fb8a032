/* Checks or reads one slice of history with one statement. */
#include "ledger/session.h"

#include <inttypes.h>

#include "base/format.h"
#include "base/text.h"
#include "ledger/unpack.h"

/* A job's finish can be stamped a little before its last attempt's times. */
#define FINISH_SLACK MINUTE

const Part stream_parts[STREAM_COUNT] = {
    [STREAM_JOBS] = PART_FINISHED,
    [STREAM_RECENT] = PART_RECENT,
    [STREAM_BUSY] = PART_BUSY,
};

/* Returns the row's bucket. The server's offsets count from the start of the slice. */
static Bucket *read_fingerprint(Cursor *row, Filling into)
{
    Bucket *bucket = &into.buckets[(size_t)(wire_integer(cursor_take(row)) - 1) % into.count];
    int64_t count = wire_integer(cursor_take(row));
    uint64_t offsets = wire_interval(cursor_take(row));
    offsets -= (uint64_t)count * (uint64_t)(bucket->from - into.buckets[0].from);
    bucket->fingerprint = (Fingerprint){count, (int64_t)offsets};
    return bucket;
}

static void read_check(Cursor *row, Filling into, Arena *arena)
{
    (void)arena;
    read_fingerprint(row, into);
}

static void read_fires(Cursor *row, Filling into, Arena *arena)
{
    read_check(row, into, arena);
    unpack_fires(into, cursor_take(row));
}

static void read_busy(Cursor *row, Filling into, Arena *arena)
{
    (void)arena;
    Bucket *bucket = read_fingerprint(row, into);
    unpack_work(bucket, cursor_take(row));
}

static const char *name_or_empty(const char *name)
{
    return name ? name : "";
}

static void read_jobs(Cursor *row, Filling into, Arena *arena)
{
    static const char *const statuses[OUTCOME_COUNT] = {
        [OUTCOME_SUCCEEDED] = "succeeded", [OUTCOME_FAILED] = "failed",
        [OUTCOME_CANCELLED] = "cancelled", [OUTCOME_CRASHED] = "crashed",
        [OUTCOME_ABANDONED] = "abandoned",
    };
    enum { STATUS, IF_DEFERRED, IF_STARTED, ERROR_CLASS, RETRIES, TRAITS };
    static const char *const usual[TRAITS] = {[STATUS] = "succeeded", [IF_STARTED] = ""};
    Series series = {.queue = name_or_empty(wire_text(cursor_take(row), arena))};
    series.actor = name_or_empty(wire_text(cursor_take(row), arena));
    Texts unusual = wire_texts(cursor_take(row), arena);
    const char *const *traits = unusual.count == TRAITS ? unusual.items : usual;
    series.deferred = traits[IF_DEFERRED] != NULL;
    series.error_class = name_or_empty(traits[ERROR_CLASS]);
    /* The archive may hold a job that is not terminal. It comes packed as a failure does. */
    int outcome = text_choice(traits[STATUS], statuses, OUTCOME_COUNT);
    Finish model = {
        .outcome = outcome < 0 ? OUTCOME_FAILED : (Outcome)outcome,
        .started = traits[IF_STARTED] != NULL,
        .retries = (uint32_t)strtoul(name_or_empty(traits[RETRIES]), NULL, 10),
    };
    unpack_jobs(into, outcome < 0 ? NULL : &series, &model, cursor_take(row));
    if (outcome >= 0)
        unpack_fires(into, cursor_take(row));
}

static Ending ending_named(const char *outcome)
{
    static const char *const names[ENDED_DENIED] = {
        [ENDED_SUCCEEDED] = "succeeded", [ENDED_FAILED] = "failed",   [ENDED_CRASHED] = "crashed",
        [ENDED_CANCELLED] = "cancelled", [ENDED_SNOOZED] = "snoozed",
    };
    if (text_equal(outcome, "rate_limit_denied") || text_equal(outcome, "reservation_denied"))
        return ENDED_DENIED;
    int ending = text_choice(name_or_empty(outcome), names, ENDED_DENIED);
    return ending < 0 ? ENDED_OTHER : (Ending)ending;
}

static void read_attempts(Cursor *row, Filling into, Arena *arena)
{
    Attempt model = {.queue = wire_text(cursor_take(row), arena)};
    model.actor = wire_text(cursor_take(row), arena);
    model.ending = ending_named(wire_text(cursor_take(row), arena));
    model.succeeded = model.ending == ENDED_SUCCEEDED;
    model.failed = model.ending == ENDED_FAILED || model.ending == ENDED_CRASHED;
    model.error_class = wire_text(cursor_take(row), arena);
    model.routed = wire_flag(cursor_take(row));
    model.job_is_finished = wire_flag(cursor_take(row));
    unpack_attempts(into, &model, cursor_take(row));
}

typedef struct {
    const char *statement;
    void (*read_row)(Cursor *row, Filling into, Arena *arena);
    int64_t row_limit; /* keeps a statement inside work_mem when a slice is denser than guessed */
} Method;

static const Method METHODS[STREAM_COUNT][DETAIL_ROWS + 1] = {
    [STREAM_JOBS][DETAIL_NONE] = {"jobs_check", read_check, INT64_MAX},
    [STREAM_JOBS][DETAIL_FIRES] = {"fires_read", read_fires, 1000000},
    [STREAM_JOBS][DETAIL_ROWS] = {"jobs_read", read_jobs, 400000},
    [STREAM_RECENT][DETAIL_NONE] = {"recent_check", read_check, INT64_MAX},
    [STREAM_RECENT][DETAIL_ROWS] = {"recent_read", read_attempts, 200000},
    [STREAM_BUSY][DETAIL_NONE] = {"busy_check", read_check, INT64_MAX},
    [STREAM_BUSY][DETAIL_SUMMARY] = {"busy_read", read_busy, 1500000},
    [STREAM_BUSY][DETAIL_ROWS] = {"busy_read", read_busy, 300000},
};

/* As sql/slice.sql lists them. */
static Query slice_parameters(Ledger *ledger, const Slice *slice, Filling into, Instant watermark)
{
    Instant *starts = arena_allocate(&ledger->arena, into.count * sizeof *starts);
    for (size_t i = 0; i < into.count; i++)
        starts[i] = into.buckets[i].from;
    Instant to = into.buckets[into.count - 1].to;
    /* A lookup by key costs about what a page of a scan does. */
    int64_t pages = ledger->archived_attempt_pages;
    int64_t most_lookups = pages < ledger->settings.small_archive_pages ? -1 : pages;
    return (Query){.parameters = {
                       session_instant(ledger, starts[0]),
                       session_instant(ledger, to == INSTANT_FUTURE ? to : to - 1),
                       session_instants(ledger, starts, into.count),
                       arena_printf(&ledger->arena, "%" PRId64,
                                    METHODS[slice->stream][slice->detail].row_limit),
                       session_instant(ledger, starts[0] - FINISH_SLACK),
                       arena_printf(&ledger->arena, "%" PRId64, most_lookups),
                       session_instant(ledger, watermark),
                       slice->detail == DETAIL_ROWS ? "true" : "false",
                   }};
}

SliceResult ledger_read_slice(Ledger *ledger, const Slice *slice, Instant watermark,
                              Bucket *buckets, Buffer *error)
{
    const Method *method = &METHODS[slice->stream][slice->detail];
    Filling into = filling_begin(buckets, slice->count);
    Request request = {
        .statement = method->statement,
        .part = stream_parts[slice->stream],
        .query = slice_parameters(ledger, slice, into, watermark),
    };
    session_run(ledger, &request, 1);
    if (request.failure) {
        filling_end(into);
        fail(error, "%s", request.reason);
        return request.failure == FAILURE_TIMEOUT ? SLICE_TIMED_OUT : SLICE_FAILED;
    }
    Arena names = {0};
    for (Cursor row = {.result = request.query.result}; cursor_next_row(&row);)
        method->read_row(&row, into, &names);
    arena_free(&names);
    filling_end(into);
    request_clear(&request);

    int64_t rows = 0;
    for (size_t i = 0; i < slice->count; i++)
        rows += buckets[i].fingerprint.count;
    if (rows < method->row_limit)
        return SLICE_READ;
    fail(error, "more than the limit of %s rows at one instant",
         format_count((double)method->row_limit).text);
    return SLICE_TOO_LARGE;
}

/* Checks or reads one slice of history with one statement. */
#include "ledger/session.h"

#include <inttypes.h>

#include "base/format.h"
#include "ledger/unpack.h"

/* A job's finish can be stamped a little before its last attempt's times. */
#define FINISH_SLACK MINUTE

const Part stream_parts[STREAM_COUNT] = {
    [STREAM_JOBS] = PART_FINISHED,
    [STREAM_RECENT] = PART_RECENT,
    [STREAM_BUSY] = PART_BUSY,
};

/* Returns the row's bucket. The server's offsets count from the start of the slice. */
static Bucket *read_fingerprint(Cursor *row, Buckets into)
{
    Bucket *bucket = &into.buckets[(size_t)(wire_integer(cursor_take(row)) - 1) % into.count];
    int64_t count = wire_integer(cursor_take(row));
    uint64_t offsets = wire_interval(cursor_take(row));
    offsets -= (uint64_t)count * (uint64_t)(bucket->from - into.buckets[0].from);
    bucket->fingerprint = (Fingerprint){count, (int64_t)offsets};
    return bucket;
}

static void read_check(Cursor *row, Buckets into, Arena *arena)
{
    (void)arena;
    read_fingerprint(row, into);
}

static void read_fires(Cursor *row, Buckets into, Arena *arena)
{
    read_check(row, into, arena);
    unpack_fires(into, cursor_take(row));
}

static void read_busy(Cursor *row, Buckets into, Arena *arena)
{
    (void)arena;
    Bucket *bucket = read_fingerprint(row, into);
    unpack_work(bucket, cursor_take(row));
}

static const char *take_name(Cursor *row, Arena *arena)
{
    const char *name = wire_text(cursor_take(row), arena);
    return name ? name : "";
}

static void read_jobs(Cursor *row, Buckets into, Arena *arena)
{
    Series series = {.queue = take_name(row, arena)};
    series.actor = take_name(row, arena);
    enum { STATUS, IF_DEFERRED, IF_STARTED, ERROR_CLASS, TRAITS };
    static const char *const usual[TRAITS] = {[STATUS] = "succeeded", [IF_STARTED] = ""};
    Texts unusual = wire_texts(cursor_take(row), arena);
    const char *const *traits = unusual.count == TRAITS ? unusual.items : usual;
    const char *status = traits[STATUS];
    series.deferred = traits[IF_DEFERRED] != NULL;
    series.error_class = traits[ERROR_CLASS] ? traits[ERROR_CLASS] : "";
    unpack_jobs(into, &series, status, traits[IF_STARTED] != NULL, cursor_take(row));
    if (status_is_terminal(status))
        unpack_fires(into, cursor_take(row));
}

static void read_attempts(Cursor *row, Buckets into, Arena *arena)
{
    Attempt model = {.queue = wire_text(cursor_take(row), arena)};
    model.actor = wire_text(cursor_take(row), arena);
    model.succeeded = wire_flag(cursor_take(row));
    model.failed = wire_flag(cursor_take(row));
    model.error_class = wire_text(cursor_take(row), arena);
    unpack_attempts(into, &model, cursor_take(row));
}

typedef struct {
    const char *statement;
    void (*read_row)(Cursor *row, Buckets into, Arena *arena);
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
static Query slice_parameters(Ledger *ledger, const Slice *slice, Buckets into, Instant watermark)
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
    Buckets into = {buckets, slice->count};
    Request request = {
        .statement = method->statement,
        .part = stream_parts[slice->stream],
        .query = slice_parameters(ledger, slice, into, watermark),
    };
    session_run(ledger, &request, 1);
    if (request.failure) {
        fail(error, "%s", request.reason);
        return request.failure == FAILURE_TIMEOUT ? SLICE_TIMED_OUT : SLICE_FAILED;
    }
    Arena names = {0};
    for (Cursor row = {.result = request.query.result}; cursor_next_row(&row);)
        method->read_row(&row, into, &names);
    arena_free(&names);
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
